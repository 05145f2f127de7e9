"""Each document's shares of the topics, given the words of its period's topics."""

from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from polisemi.compute.arrays import LANES, Floats, Positions, batches, offsets_of
from polisemi.compute.jit import kernel
from polisemi.compute.lanes import VECTOR, accumulate, first, full, load, scan, store
from polisemi.compute.threads import threaded_map
from polisemi.interface.progress import progress
from polisemi.models.lda.state import Singles

_PASSES = 3  # over a document while the topics are still changing
_MOST_PASSES = 300
_WORK = 2**29  # cells x topics x passes between two chances for Ctrl-C
_SETTLED = np.float32(2e-5)  # a pass that moves no share further than this is the last
_ZERO = np.float32(0)


def settled_shares(
    counts: sparse.csr_array,
    members: list[Positions],
    tables: Iterable[Singles],
    k: int,
    alpha: float,
) -> Floats:
    """Return documents x topics, given the documents and the words x topics of each period."""
    theta = np.full((counts.shape[0], k), 1 / k, np.float32)
    jobs = (
        (rows[begin:end], padded)
        for rows, padded in zip(members, map(_padded, tables), strict=True)
        for begin, end in _pieces(counts, rows, k * _MOST_PASSES)
    )

    def settle(job: tuple[Positions, Singles]) -> int:
        _run(counts, *job, theta, alpha, _MOST_PASSES, np.empty(0, np.float32))
        return len(job[0])

    with progress("Finding the documents' topics", len(theta)) as advance:
        for done in threaded_map(settle, jobs):
            advance(done)
    return np.asarray(theta / theta.sum(axis=1, keepdims=True, dtype=np.float64))


def expected_counts(
    counts: sparse.csr_array, rows: Positions, table: Singles, theta: Singles, alpha: float
) -> tuple[Singles, float]:
    """Improve these `rows` of `theta` a little, and share their tokens out among the topics.

    Returns the tokens of words x topics, and the log likelihood of the documents.
    """
    padded = _padded(table)
    tally, likelihood = np.zeros_like(padded), 0.0
    for begin, end in _pieces(counts, rows, table.shape[1] * _PASSES):
        chances, tokens = _run(counts, rows[begin:end], padded, theta, alpha, _PASSES, tally)
        likelihood += float((np.log(chances) * tokens).sum(dtype=np.float64))
    return tally[: table.size].reshape(table.shape), likelihood


def _padded(table: Singles) -> Singles:
    """A word's row is read as whole vectors, so it runs on into the next, where shares are 0."""
    return np.append(table, np.zeros(LANES, np.float32))


def _pieces(counts: sparse.csr_array, rows: Positions, cost: int) -> Iterator[tuple[int, int]]:
    return batches(offsets_of(counts.indptr[rows + 1] - counts.indptr[rows]), _WORK // cost)


def _run(
    counts: sparse.csr_array,
    rows: Positions,
    table: Singles,
    theta: Singles,
    alpha: float,
    passes: int,
    tally: Singles,
) -> Singles:
    """Improve `theta`. Given a `tally`, return the probability and the count of each cell."""
    size = (counts.indptr[rows + 1] - counts.indptr[rows]).sum() if len(tally) else 0
    cells, shape = np.empty((2, size), np.float32), (True,) * -(-theta.shape[1] // LANES)
    text = counts.indptr, counts.indices, counts.data
    room = np.zeros((2, len(shape) * LANES), np.float32)
    _improve(*text, rows, table, theta, np.float32(alpha), passes, shape, room, tally, cells)
    return cells


@kernel
def _improve(
    starts: NDArray[Any],
    words: NDArray[Any],
    counts: Floats,
    rows: Positions,
    table: Singles,
    theta: Singles,
    alpha: np.float32,
    passes: int,
    shape: tuple[bool, ...],
    room: Singles,
    tally: Singles,
    cells: Singles,
) -> None:
    """Run EM on each document. Given a `tally`, the last pass fills it and `cells`."""
    k, filled = theta.shape[1], 0
    current, gained = room[0], room[1]
    for row in rows:
        for topic in range(k):
            current[topic] = theta[row, topic]
        for left in range(passes, 0, -1):
            shares, total = load(current, 0, shape), full(_ZERO, shape)
            is_tallied = left == 1 and len(tally) > 0
            for cell in range(starts[row], starts[row + 1]):
                at, count = np.int64(words[cell]) * k, np.float32(counts[cell])
                joint = shares * load(table, at, shape)
                chance = scan(accumulate(joint))[1]
                split = joint * full(first(full(count, VECTOR) / chance), shape)
                total = total + split
                if is_tallied:
                    store(tally, at, load(tally, at, shape) + split)
                    cells[0, filled], cells[1, filled] = first(chance), count
                    filled += 1
            store(gained, 0, total)
            whole, change = _ZERO, _ZERO
            for topic in range(k):
                whole += gained[topic] + alpha
            for topic in range(k):
                share = (gained[topic] + alpha) / whole
                change = max(change, abs(share - current[topic]))
                current[topic] = share
            if change < _SETTLED and not len(tally):
                break
        for topic in range(k):
            theta[row, topic] = current[topic]
