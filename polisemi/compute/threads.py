"""Running independent pieces of work on several cores, with results in their usual order.

No thread outlives the call that started it, so a process can fork between calls.
"""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from itertools import chain, islice
from typing import Any, Protocol

from polisemi.compute.arrays import Offsets, batches

_SPAN = 1 << 18
_USEFUL = 4  # beyond this, the parts of a `threaded_map` that hold the GIL set the pace


def thread_count(useful: int | None = None) -> int:
    """Return the environment's POLISEMI_THREADS, or else the cores that this process may use.

    `useful` limits only the latter.
    """
    if not (given := os.environ.get("POLISEMI_THREADS", "").strip()):
        affinity = getattr(os, "sched_getaffinity", None)  # macOS and Windows have none
        cores = len(affinity(0)) if affinity else os.cpu_count() or 1
        return min(cores, useful or cores)
    if not given.isdecimal() or not int(given):
        raise ValueError(f'POLISEMI_THREADS must be a whole number from 1, got "{given}"')
    return int(given)


def threaded_map[T, R](function: Callable[[T], R], items: Iterable[T]) -> Iterator[R]:
    """Like `map`. It works only a few items ahead, so memory stays small and Ctrl-C is prompt."""
    items, threads = iter(items), thread_count(_USEFUL)
    first = list(islice(items, 2))
    if threads == 1 or len(first) < 2:
        yield from map(function, chain(first, items))
        return
    pool = ThreadPoolExecutor(threads)
    try:
        pending: deque[Future[R]] = deque()
        for item in chain(first, items):
            pending.append(pool.submit(function, item))
            if len(pending) > threads:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
    finally:
        pool.shutdown(cancel_futures=True)


def in_spans[R](function: Callable[[slice], R], offsets: Offsets, size: int = 0) -> list[R]:
    """Call `function` with slices of `offsets`, each around rows that hold about `size` values."""
    return list(
        threaded_map(function, (slice(a, b + 1) for a, b in batches(offsets, size or _SPAN)))
    )


class Team(Protocol):
    """Calls a function on every item, and returns the results once all are done."""

    def __call__[T, R](self, function: Callable[[T], R], items: Iterable[T]) -> list[R]: ...


@contextmanager
def team(size: int) -> Iterator[Team]:
    """Yield `size` threads, the caller's among them, for many short bursts of compiled work."""
    with ThreadPoolExecutor(max(1, size - 1)) as pool:

        def run[T, R](function: Callable[[T], R], items: Iterable[T]) -> list[R]:
            waiting = deque(enumerate(items))
            results: list[Any] = [None] * len(waiting)

            def work() -> None:
                while True:
                    try:
                        place, item = waiting.popleft()
                    except IndexError:
                        return
                    results[place] = function(item)

            try:
                helpers = [pool.submit(work) for _ in range(min(size, len(results)) - 1)]
                work()
                for helper in helpers:
                    if not helper.cancel():  # one that has not woken yet has nothing left to do
                        helper.result()
            finally:
                waiting.clear()  # so that after an error or Ctrl-C, the others soon stop
            return results

        yield run
