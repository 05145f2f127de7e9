"""Running independent pieces of work on several cores, with results in their usual order.

No thread outlives the call that started it, so a process can fork between calls.
"""

import os
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from itertools import chain, islice
from typing import Any

from polisemi.compute.arrays import Offsets, batches

_SPAN = 1 << 18
_USEFUL = 4  # beyond this, the parts of a `threaded_map` that hold the GIL set the pace

# Calls a function on every item, and returns the results once all are done.
type Team = Callable[[Callable[[Any], Any], Iterable[Any]], list[Any]]


def thread_count(useful: int | None = None) -> int:
    """Return the environment's POLISEMI_THREADS, or else the cores that this process may use.

    `useful` limits only the latter.
    """
    if not (given := os.environ.get("POLISEMI_THREADS", "").strip()):
        cores = os.process_cpu_count() or 1
        return min(cores, useful or cores)
    if not given.isdecimal() or not int(given):
        raise ValueError(f'POLISEMI_THREADS must be a whole number from 1, got "{given}"')
    return int(given)


def threaded_map[T, R](
    function: Callable[[T], R], items: Iterable[T], ahead: int = 1
) -> Iterator[R]:
    """Like `map`. Each thread is given only `ahead` items, so memory stays small."""
    items = iter(items)
    first = list(islice(items, 2))
    if len(first) < 2 or (threads := thread_count(_USEFUL)) == 1:
        yield from map(function, chain(first, items))
        return
    with ThreadPoolExecutor(threads) as pool:
        yield from pool.map(function, chain(first, items), buffersize=threads * ahead)


def in_spans[R](function: Callable[[slice], R], offsets: Offsets, size: int = 0) -> list[R]:
    """Call `function` with slices of `offsets`, each around rows that hold about `size` values."""
    spans = (slice(a, b + 1) for a, b in batches(offsets, size or _SPAN))
    return list(threaded_map(function, spans, ahead=4))  # so that no thread waits for another


def share_of(total: int) -> int:
    """Return the size of a piece, for work in which each piece has a large table of its own."""
    least = 2 * _SPAN
    return least if total <= least else max(least, total // thread_count(_USEFUL) + 1)


def in_shares[R](function: Callable[[slice], R], total: int) -> list[R]:
    """Call `function` with slices of `range(total)`: one, or one for each thread that helps."""
    size = share_of(total)
    return list(threaded_map(function, (slice(i, i + size) for i in range(0, total or 1, size))))


@contextmanager
def team(size: int) -> Iterator[Team]:
    """Yield `size` threads that stay ready for many short bursts of compiled work."""
    with ThreadPoolExecutor(size) as pool:

        def run(function: Callable[[Any], Any], items: Iterable[Any]) -> list[Any]:
            items = list(items)
            # If each item has a thread, the caller is one of them, and so need not be woken.
            own = len(items) if size == 1 else int(len(items) <= size)
            others = pool.map(function, items[own:])
            return [*map(function, items[:own]), *others]

        yield run
