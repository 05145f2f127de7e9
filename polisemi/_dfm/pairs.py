"""Counting pairs of features, one row of the result at a time.

A row is added up in one dense vector that stays in the cache, and is then written out in order.
So no list of all pairs is ever made, and memory grows only with the result.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
from numba.cpython.unsafe.numbers import trailing_zeros
from scipy import sparse

from polisemi._dfm.arithmetic import with_values
from polisemi._dfm.cells import from_rows, transposed
from polisemi._dfm.totals import column_sums
from polisemi.compute.arrays import (
    Floats,
    Ids,
    Offsets,
    Positions,
    arrays_of,
    batches,
    offsets_of,
    write_at,
)
from polisemi.compute.jit import kernel
from polisemi.compute.prefetch import prefetch
from polisemi.compute.threads import threaded_map
from polisemi.interface.progress import progress

_BATCH = 1 << 20  # pairs between returns to Python
_ROOM = 1 << 25  # cells to start with. Pages that are never written cost no memory
_AHEAD = 8  # a feature's tokens lie far apart, so each is fetched this many steps early

# A row's totals, a bit for each that is in use, and a bit for each word of those that is.
Row = tuple[Floats, Positions, Positions]
Output = tuple[Floats, Ids, Offsets]  # the arrays of a CSR matrix


def in_windows(
    ids: Ids,
    offsets: Offsets,
    totals: Positions,
    weights: Floats,
    *,
    boolean: bool,
    ordered: bool,
    upper: bool,
) -> sparse.csr_array:
    """Add `weights[d - 1]` for each pair of tokens that are `d` apart in a document.

    Args:
        ids: Type ids, of which 0 is padding.
        offsets: Where the documents start.
        totals: The number of tokens of each type.
        weights: One for each distance.
        boolean: Count a pair once in a document.
        ordered: Count only in the row of the earlier token.
        upper: Leave out the cells below the diagonal.
    """
    starts = offsets_of(totals)
    places = np.empty(starts[-1], dtype=np.int32 if len(ids) < 2**31 else np.int64)
    documents = np.empty(starts[-1], dtype=np.int32)
    _locate(ids, offsets, starts.copy(), places, documents)
    index = starts, places, documents

    def fill(first: int, last: int, row: Row, out: Output) -> None:
        last_seen = np.full(len(totals) if boolean else 0, -1)
        _window_rows(ids, offsets, index, weights, ordered, upper, last_seen, first, last, row, out)

    return _by_rows(totals * len(weights) * (1 if ordered else 2), fill)


def in_documents(counts: sparse.csr_array, diagonal: Floats, *, upper: bool) -> sparse.csr_array:
    """Return `counts.T @ counts` with the given diagonal; if `upper`, with nothing below it."""
    by_row, sizes = arrays_of(counts), np.diff(counts.indptr)
    by_column = arrays_of(transposed(with_values(counts, np.arange(float(counts.nnz)))))
    work = column_sums(with_values(counts, np.repeat(sizes, sizes))).astype(np.int64)

    def fill(first: int, last: int, row: Row, out: Output) -> None:
        _document_rows(by_row, by_column, diagonal, work, upper, first, last, row, out)

    return _by_rows(work, fill)


def _by_rows(work: Positions, fill: Callable[[int, int, Row, Output], None]) -> sparse.csr_array:
    """Build a square matrix in batches of rows. `work` is the most pairs that each row can have."""
    size, done = len(work), offsets_of(work)

    def computed(batch: tuple[int, int]) -> tuple[int, int, Output]:
        first, last = batch
        bits, words = np.zeros(size // 64 + 1, np.int64), np.zeros(size // 4096 + 1, np.int64)
        room = work[first:last].clip(max=size).sum()
        out = np.empty(room), np.empty(room, np.int32), np.zeros(last - first + 1, np.int64)
        fill(first, last, (np.zeros(size), bits, words), out)
        return first, last, out

    room = min(work.clip(max=size).sum(), _ROOM)
    values, indices, indptr = np.empty(room), np.empty(room, np.int32), np.zeros(size + 1, np.int64)
    with progress("Counting pairs", int(done[-1])) as advance:
        for first, last, (own_values, own_indices, starts) in threaded_map(
            computed, batches(done, _BATCH)
        ):
            indptr[first : last + 1] = indptr[first] + starts
            write_at(values, indptr[first], own_values[: starts[-1]])
            write_at(indices, indptr[first], own_indices[: starts[-1]])
            advance(int(done[last] - done[first]))
    for array in values, indices:
        array.resize(indptr[-1], refcheck=False)
    return from_rows(values, indices, indptr, size)


@kernel
def _locate(ids: Ids, offsets: Offsets, cursors: Offsets, places: Ids, documents: Ids) -> None:
    """List the place and the document of every token, type by type."""
    for document in range(len(offsets) - 1):
        for i in range(offsets[document], offsets[document + 1]):
            if ids[i]:
                slot = cursors[ids[i] - 1]
                places[slot], documents[slot] = i, document
                cursors[ids[i] - 1] = slot + 1


@kernel
def _window_rows(
    ids: Ids,
    offsets: Offsets,
    index: tuple[Offsets, Ids, Ids],
    weights: Floats,
    ordered: bool,
    upper: bool,
    last_seen: Positions,
    first: int,
    last: int,
    row: Row,
    out: Output,
) -> None:
    """`last_seen` is empty unless counts are boolean. It holds each column's last `visit`."""
    starts, places, documents = index
    totals, bits, words = row
    for feature in range(first, last):
        for slot in range(starts[feature], starts[feature + 1]):
            soon = min(slot + _AHEAD, len(places) - 1)
            prefetch(ids, places[soon] - 4)
            prefetch(ids, places[soon] + 4)
            prefetch(offsets, documents[soon])
            i, document = places[slot], documents[slot]
            visit = feature * len(offsets) + document
            start = i if ordered else max(i - len(weights), offsets[document])
            for j in range(start, min(i + len(weights) + 1, offsets[document + 1])):
                token = ids[np.uint64(j)]  # unsigned indices need no test for counting from the end
                if token == 0 or j == i:
                    continue
                column, weight = np.uint32(token - 1), weights[np.uint64(abs(j - i) - 1)]
                if len(last_seen):
                    weight *= last_seen[column] != visit
                    last_seen[column] = visit
                totals[column] += weight
                bits[column >> 6] |= 1 << (column & 63)
                words[column >> 12] |= 1 << (column >> 6 & 63)
        if len(last_seen) and not ordered:
            totals[feature] *= 2  # R counts a type beside itself from both ends, even here
        _write(row, out, feature - first, feature if upper else 0)


@kernel
def _document_rows(
    by_row: Any,
    by_column: Any,
    diagonal: Floats,
    work: Positions,
    upper: bool,
    first: int,
    last: int,
    row: Row,
    out: Output,
) -> None:
    """`by_column` has, in place of each count, where it is in `by_row`."""
    offsets, columns, counts = by_row
    starts, documents, places = by_column
    totals, bits, words = row
    for feature in range(first, last):
        crowded = work[feature] > 4 * len(totals)  # so that one scan is cheaper than marking
        for slot in range(starts[feature], starts[feature + 1]):
            soon = min(slot + _AHEAD, len(documents) - 1)
            prefetch(offsets, documents[soon])
            prefetch(columns, int(places[soon]))
            prefetch(counts, int(places[soon]))
            prefetch(counts, int(places[soon]) + 8)
            document, own = documents[slot], int(places[slot])
            own_count, start = counts[own], own if upper else offsets[document]
            for cell in range(np.uint64(start), np.uint64(offsets[document + 1])):
                column = np.uint32(columns[cell])
                if not crowded:
                    bits[column >> 6] |= 1 << (column & 63)
                    words[column >> 12] |= 1 << (column >> 6 & 63)
                totals[column] += own_count * counts[cell]
        for other in range(len(totals) if crowded else 0):
            bits[other >> 6] |= (totals[other] != 0) << (other & 63)
            words[other >> 12] |= 1 << (other >> 6 & 63)
        totals[feature] = diagonal[feature]
        _write(row, out, feature - first, 0)


@kernel
def _write(row: Row, out: Output, number: int, lowest: int) -> None:
    """Move a row's totals into the matrix, from the column `lowest` on, and clear the row."""
    totals, bits, words = row
    values, indices, indptr = out
    size = indptr[number]
    for page in range(len(words)):
        while words[page]:
            word = page * 64 + trailing_zeros(words[page])
            words[page] &= words[page] - 1
            while bits[word]:
                column = word * 64 + trailing_zeros(bits[word])
                bits[word] &= bits[word] - 1
                values[size], indices[size] = totals[column], column
                size += (totals[column] != 0) & (column >= lowest)
                totals[column] = 0
    indptr[number + 1] = size
