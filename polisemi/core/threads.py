"""Running independent pieces of work on several cores, with results in their usual order."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from itertools import chain, islice
from typing import TypeVar

T = TypeVar("T")
R = TypeVar("R")

_USEFUL = 4  # beyond this, the parts that hold the GIL set the pace


def thread_count() -> int:
    """Return the number in the environment's POLISEMI_THREADS, or else a default."""
    given = os.environ.get("POLISEMI_THREADS")
    if given is None:
        return min(os.cpu_count() or 1, _USEFUL)
    if not given.isdecimal() or not int(given):
        raise ValueError(f'POLISEMI_THREADS must be a whole number from 1, got "{given}"')
    return int(given)


def threaded_map(function: Callable[[T], R], items: Iterable[T]) -> Iterator[R]:
    """Like `map`. It works only a few items ahead, so memory stays small and Ctrl-C is prompt."""
    items, threads = iter(items), thread_count()
    first = list(islice(items, 2))
    if threads == 1 or len(first) < 2:
        yield from map(function, chain(first, items))
        return
    with ThreadPoolExecutor(threads) as pool:
        pending: deque[Future[R]] = deque()
        for item in chain(first, items):
            pending.append(pool.submit(function, item))
            if len(pending) > threads:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
