"""Moving the cells of a sparse matrix to other rows and columns, with each row left in order."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from scipy import sparse

from polisemi._dfm.totals import column_counts
from polisemi.compute.arrays import (
    Floats,
    Ids,
    Offsets,
    Positions,
    arrays_of,
    offsets_of,
    read_only,
)
from polisemi.compute.jit import linear_kernel
from polisemi.compute.threads import in_spans, share_of

NOWHERE = -1  # in place of a column: the cell is left out
_CELLS = 1 << 16  # in a batch that is sorted as a whole, which then stays in the cache
_LONG = 100  # cells in a row, from which it is quicker to sort each row by itself
_DIGIT = 9  # bits that one pass of the radix sort takes at most

type Parts = tuple[Offsets, Ids, Floats]


def from_rows(values: Floats, columns: Ids, starts: Offsets, ncol: int) -> sparse.csr_array:
    """Wrap rows that are in column order, without the copy that mixed integer types would cost."""
    narrow: Any = starts.astype(np.int32 if starts[-1] < 2**31 else np.int64)
    matrix = sparse.csr_array((values, columns, narrow), shape=(len(starts) - 1, ncol))
    matrix.has_canonical_format = True
    return matrix


def counted(ids: Ids, offsets: Offsets, column_of: Any, ncol: int) -> sparse.csr_array:
    """Count each row's ids in their columns."""
    parts = read_only(offsets, np.int64), read_only(ids, np.int32), read_only(np.empty(0), float)
    return _Plan(parts, column_of, ncol).merged()


def moved(
    matrix: sparse.csr_array, column_of: Any, ncol: int, *, zeros: bool = True
) -> sparse.csr_array:
    """Put each column's cells into the column `column_of` it, and add up those that then meet.

    No row may store a column twice. Unless `zeros`, the result stores none.
    """
    kept = np.flatnonzero(column_of != NOWHERE)
    if 8 * len(kept) < len(column_of) and not _rises(column_of[kept]):  # so that few are sorted
        places = np.full(len(column_of), NOWHERE)
        places[kept] = np.arange(len(kept))
        matrix, column_of = moved(matrix, places, len(kept)), column_of[kept]
    return _Plan(arrays_of(matrix), column_of, ncol).of(matrix, zeros)


def _rises(numbers: Any) -> bool:
    return bool((numbers[1:] > numbers[:-1]).all())


def submatrix(
    matrix: sparse.csr_array, rows: Positions, columns: Positions | None = None
) -> sparse.csr_array:
    """Return these rows, with all their columns or with these, of which none may repeat."""
    if columns is None:
        result: sparse.csr_array = matrix[rows]
        result.has_canonical_format = matrix.has_canonical_format  # or a pass would find out
        return result
    column_of, ncol = np.full(matrix.shape[1], NOWHERE), len(columns)
    column_of[columns] = np.arange(ncol)
    return _Plan(arrays_of(matrix), column_of, ncol, rows).of(matrix, zeros=True)


def added_up(
    matrix: sparse.csr_array, rows: Positions, bounds: Offsets, *, zeros: bool = False
) -> sparse.csr_array:
    """Return a row for each run `rows[bounds[i]:bounds[i + 1]]`, with the totals of those rows.

    With `zeros`, a cell that any of them stores is stored, whatever its total.
    """
    ncol = matrix.shape[1]
    return _Plan(arrays_of(matrix), np.arange(ncol), ncol, rows, bounds).merged(zeros)


def in_column_order(matrix: sparse.csr_array) -> sparse.csr_array:
    """Return what `matrix.sorted_indices()` does, sooner."""
    ncol = matrix.shape[1]
    return matrix if matrix.has_sorted_indices else moved(matrix, np.arange(ncol), ncol)


def side_by_side(matrices: Sequence[sparse.csr_array]) -> sparse.csr_array:
    """Return what `sparse.hstack()` does, with one copy of the cells and not two."""
    ends = offsets_of([matrix.shape[1] for matrix in matrices]).tolist()
    starts = np.sum([matrix.indptr for matrix in matrices], axis=0, dtype=np.int64)
    values, columns, cursors = np.empty(starts[-1]), np.empty(starts[-1], np.int32), starts[:-1]
    for matrix, first, last in zip(matrices, ends, ends[1:], strict=False):
        stops = cursors + np.diff(matrix.indptr)
        _Plan(arrays_of(matrix), np.arange(first, last), last).copy(values, columns, cursors, stops)
        cursors = stops
    return from_rows(values, columns, starts, ends[-1])


def transposed(matrix: sparse.csr_array) -> sparse.csr_array:
    """Return what `matrix.T.tocsr()` does. Each thread deals out the cells of some rows."""
    (starts, columns, values), (nrow, ncol) = arrays_of(matrix), matrix.shape
    size = share_of(len(values))

    def count(span: slice) -> tuple[int, Positions]:
        return span.start, column_counts(columns[starts[span][0] : starts[span][-1]], ncol)

    def deal(span: slice) -> None:
        _deal(values, columns, starts[span], span.start, cursors[span.start], new_values, new_rows)

    counts = dict(in_spans(count, starts, size))
    new_starts = offsets_of(sum(counts.values(), np.zeros(ncol, np.int64)))
    cursors, reached = {}, new_starts[:-1].copy()
    for first, sizes in counts.items():
        cursors[first], reached = reached, reached + sizes
    new_values, new_rows = np.empty(len(values)), np.empty(len(values), np.int32)
    in_spans(deal, starts, size)
    return from_rows(new_values, new_rows, new_starts, nrow)


def from_dense(values: Any) -> sparse.csr_array:
    """Store the cells that are not zero. SciPy's own way takes several times the memory."""
    if values.flags.f_contiguous and not values.flags.c_contiguous:  # as pandas keeps a table
        return transposed(from_dense(values.T))
    values = read_only(values, np.float64)
    size = np.count_nonzero(values != 0)
    stored, columns = np.empty(size + 1), np.empty(size + 1, np.int32)
    starts = np.zeros(len(values) + 1, np.int64)
    _store(values, stored, columns, starts)
    return from_rows(stored[:size], columns[:size], starts, values.shape[1])


class _Plan:
    """New row `i` has the cells of `rows[bounds[i]:bounds[i + 1]]`, in the columns `column_of`."""

    def __init__(
        self, parts: Parts, column_of: Any, ncol: int, rows: Any = None, bounds: Any = None
    ) -> None:
        self._parts, self._column_of, self._ncol = parts, read_only(column_of, np.int32), ncol
        starts = parts[0]
        self._work = starts if rows is None else offsets_of(starts[1:][rows] - starts[rows])
        self._work = self._work if bounds is None else self._work[bounds]
        each = np.arange(len(self._work))
        self._rows = read_only(each if rows is None else rows, np.int64)
        self._bounds = read_only(each if bounds is None else bounds, np.int64)
        self._batch = 4 * max(_CELLS, ncol)

    def of(self, matrix: sparse.csr_array, zeros: bool) -> sparse.csr_array:
        """Return the new rows if each has only one source, with no more work than they need."""
        kept = self._column_of[self._column_of != NOWHERE]
        rising = _rises(kept)
        apart = bool(rising or np.bincount(kept).max() == 1)
        starts = self._work if apart and len(kept) == matrix.shape[1] else self._starts(apart)
        if not (rising and matrix.has_canonical_format):
            return self.merged(zeros, starts)
        values, columns = np.empty(starts[-1]), np.empty(starts[-1], np.int32)
        has_zeros = self.copy(values, columns, starts[:-1], starts[1:])
        return self._matrix(values, columns, starts, has_zeros and not zeros)

    def copy(self, values: Floats, columns: Ids, firsts: Offsets, stops: Offsets) -> bool:
        """Write each new row from `firsts` to `stops`. Tell whether that may have stored a zero."""
        firsts, stops = read_only(firsts, np.int64), read_only(stops, np.int64)

        def fill(span: slice) -> int:
            own = slice(span.start, span.stop - 1)
            old = *self._parts, self._column_of, self._rows[own]
            return _copy(*old, firsts[own], stops[own], columns, values)

        return any(in_spans(fill, self._work, self._batch))

    def merged(self, zeros: bool = True, starts: Offsets | None = None) -> sparse.csr_array:
        """Return the new rows, with the cells that meet added up. `starts` saves counting them."""
        starts = read_only(self._starts() if starts is None else starts, np.int64)
        values, columns = np.empty(starts[-1]), np.empty(starts[-1], np.int32)
        slots, is_long = self._ncol + 1, self._work[-1] > _LONG * (len(starts) - 1)
        passes = -(-slots.bit_length() // _DIGIT)
        digit = -(-slots.bit_length() // passes)

        def fill(span: slice) -> int:
            own = *self._parts, self._column_of, self._rows, self._bounds[span]
            with np.errstate(all="ignore"):  # for when a kernel runs as plain Python
                size = self._work[span][-1] - self._work[span][0]
                if size <= _LONG * (span.stop - span.start - 1):
                    lists = np.zeros(slots + 1, np.int32), np.empty(size, np.int64), np.empty(size)
                    return _sort_batch(*own, *lists, starts[span] - 1, columns, values)
                found = np.empty(2 * np.diff(starts[span]).max() + 2, np.int32)
                # Adding to a negative zero leaves any number as it is, even another one.
                row = np.full(slots, -0.0), np.zeros(slots, np.int32), found
                radix = np.empty(1 << digit, np.int32), digit, passes
                return _sort_rows(*own, *row, *radix, starts[span], columns, values)

        has_zeros = any(in_spans(fill, self._work, self._batch // (1 if is_long else 3)))
        return self._matrix(values, columns, starts, has_zeros and not zeros)

    def _starts(self, apart: bool = False) -> Offsets:
        starts = np.zeros(len(self._work), dtype=np.int64)

        def count(span: slice) -> None:
            old, columns, _ = self._parts
            if apart and self._work is old:
                before = np.empty(old[span][-1] - old[span][0] + 1, np.int32)
                return _count_kept(old[span], columns, self._column_of, before, starts[span])
            own = old, columns, self._column_of, self._rows, self._bounds[span]
            return _count_cells(*own, np.zeros(self._ncol + 1, np.int32), starts[span])

        in_spans(count, self._work, self._batch)
        return np.cumsum(starts, out=starts)

    def _matrix(
        self, values: Floats, columns: Ids, starts: Offsets, thin: bool
    ) -> sparse.csr_array:
        matrix = from_rows(values, columns, starts, self._ncol)
        if thin:
            matrix.eliminate_zeros()
        return matrix


# The kernels index with unsigned integers, which spares numba's test for counting from the end.
# A new column's slot is its number plus one, so that the cells left out all go to slot 0.


@linear_kernel
def _count_cells(
    starts: Offsets,
    columns: Ids,
    column_of: Ids,
    rows: Positions,
    bounds: Offsets,
    last_row: Ids,
    sizes: Offsets,
) -> None:
    """Put the number of distinct columns in the `new`th new row, from 1, into `sizes[new]`."""
    for new in range(1, len(bounds)):
        size, last_row[0] = 0, new
        for member in range(bounds[new - 1], bounds[new]):
            row = rows[member]
            for cell in range(np.uint64(starts[row]), np.uint64(starts[row + 1])):
                slot = np.uint32(column_of[np.uint32(columns[cell])] + 1)
                size += last_row[slot] != new
                last_row[slot] = new
        sizes[new] = size


@linear_kernel
def _count_kept(starts: Offsets, columns: Ids, column_of: Ids, before: Ids, sizes: Offsets) -> None:
    """Do what `_count_cells` does where no cells meet and no rows move, in one run."""
    count, first = 0, starts[0]
    for i in range(len(before) - 1):
        before[i] = count
        count += column_of[np.uint32(columns[np.uint64(first + i)])] != NOWHERE
    before[-1] = count
    for row in range(1, len(starts)):
        sizes[row] = before[starts[row] - first] - before[starts[row - 1] - first]


@linear_kernel
def _copy(
    starts: Offsets,
    columns: Ids,
    values: Floats,
    column_of: Ids,
    rows: Positions,
    firsts: Offsets,
    stops: Offsets,
    new_columns: Ids,
    new_values: Floats,
) -> int:
    """Return the number of zeros seen. A cell that is left out is overwritten by the next."""
    zeros, new = 0, 0
    while new < len(rows):
        at, cell, new = firsts[new], starts[rows[new]], new + 1
        # Rows that follow on are one run, as the end of each would cost a wrong guess at a branch.
        while new < len(rows) and rows[new] == rows[new - 1] + 1:
            if not at < stops[new - 1] == firsts[new] < stops[new]:
                break
            new += 1
        stop = stops[new - 1]
        while at < stop:
            column, value = column_of[np.uint32(columns[np.uint64(cell)])], values[np.uint64(cell)]
            new_values[np.uint64(at)], new_columns[np.uint64(at)] = value, column
            at, cell, zeros = at + (column != NOWHERE), cell + 1, zeros + (value == 0)
    return zeros


@linear_kernel
def _sort_batch(
    starts: Offsets,
    columns: Ids,
    values: Floats,
    column_of: Ids,
    rows: Positions,
    bounds: Offsets,
    places: Ids,
    keys: Offsets,
    listed: Floats,
    cursors: Offsets,
    new_columns: Ids,
    new_values: Floats,
) -> int:
    """List the cells column by column, and deal them back to their rows. No values means ones.

    `cursors` starts just before each new row. This takes linear time, and never has to guess at a
    branch, which is what makes the usual sorts slow. Return the number of zeros seen.
    """
    member = bounds[0]
    while member < bounds[-1]:
        first, member = starts[rows[member]], member + 1
        while member < bounds[-1] and rows[member] == rows[member - 1] + 1:
            member += 1
        for cell in range(np.uint64(first), np.uint64(starts[rows[member - 1] + 1])):
            places[np.uint32(column_of[np.uint32(columns[cell])] + 2)] += 1
    for slot in range(1, len(places)):
        places[slot] += places[slot - 1]
    for new in range(len(bounds) - 1):
        for member in range(bounds[new], bounds[new + 1]):
            for cell in range(np.uint64(starts[rows[member]]), np.uint64(starts[rows[member] + 1])):
                column = np.int64(column_of[np.uint32(columns[cell])])
                place = np.uint32(places[np.uint32(column + 1)])
                places[np.uint32(column + 1)], keys[place] = place + 1, column << 32 | new
                if len(values):
                    listed[place] = values[cell]
    previous, total, zeros = -1, 0.0, 0
    for entry in range(np.uint64(places[0]), np.uint64(len(keys))):
        key, value = keys[entry], listed[entry] if len(values) else 1.0
        total = total + value if key == previous else value
        at = cursors[np.uint32(key & 0xFFFFFFFF)] + (key != previous)
        cursors[np.uint32(key & 0xFFFFFFFF)], previous = at, key
        new_values[np.uint64(at)], new_columns[np.uint64(at)] = total, key >> 32
        zeros += total == 0
    return zeros


@linear_kernel
def _sort_rows(
    starts: Offsets,
    columns: Ids,
    values: Floats,
    column_of: Ids,
    rows: Positions,
    bounds: Offsets,
    totals: Floats,
    last_row: Ids,
    found: Ids,
    places: Ids,
    digit: int,
    passes: int,
    new_starts: Offsets,
    new_columns: Ids,
    new_values: Floats,
) -> int:
    """Do what `_sort_batch` does, by adding up each new row in `totals` before it is sorted.

    A radix sort of the slots in use goes to and fro between the halves of `found`.
    """
    zeros, mask = 0, len(places) - 1
    for new in range(1, len(bounds)):
        size, last_row[0] = 0, new
        for member in range(bounds[new - 1], bounds[new]):
            row = rows[member]
            for cell in range(np.uint64(starts[row]), np.uint64(starts[row + 1])):
                slot = np.uint32(column_of[np.uint32(columns[cell])] + 1)
                totals[slot] += values[cell] if len(values) else 1.0
                found[np.uint64(size)] = slot
                size += last_row[slot] != new
                last_row[slot] = new
        here, there = 0, len(found) // 2
        for shift in range(0, digit * passes if size > 1 else 0, digit):
            for i in range(len(places)):
                places[i] = 0
            for i in range(np.uint64(here), np.uint64(here + size)):
                places[np.uint32(found[i] >> shift & mask)] += 1
            reached = there
            for i in range(len(places)):
                places[i], reached = reached, reached + places[i]
            for i in range(np.uint64(here), np.uint64(here + size)):
                key = np.uint32(found[i] >> shift & mask)
                found[np.uint32(places[key])] = found[i]
                places[key] += 1
            here, there = there, here
        for i in range(size):
            slot, at = np.uint32(found[np.uint64(here + i)]), np.uint64(new_starts[new - 1] + i)
            total, totals[slot] = totals[slot], -0.0
            new_values[at], new_columns[at] = total, slot - 1
            zeros += total == 0
    return zeros


@linear_kernel
def _deal(
    values: Floats,
    columns: Ids,
    starts: Offsets,
    first: int,
    cursors: Offsets,
    new_values: Floats,
    new_rows: Ids,
) -> None:
    """Write each cell where its column's cursor is. `first` is the number of the first row."""
    for row in range(len(starts) - 1):
        for cell in range(np.uint64(starts[row]), np.uint64(starts[row + 1])):
            column = np.uint32(columns[cell])
            at = cursors[column]
            new_values[np.uint64(at)], new_rows[np.uint64(at)] = values[cell], first + row
            cursors[column] = at + 1


@linear_kernel
def _store(dense: Floats, values: Floats, columns: Ids, starts: Offsets) -> None:
    size = 0
    for row in range(dense.shape[0]):
        for column in range(dense.shape[1]):
            value = dense[row, column]
            values[np.uint64(size)], columns[np.uint64(size)] = value, column
            size += value != 0
        starts[row + 1] = size
