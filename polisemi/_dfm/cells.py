"""Moving the cells of a sparse matrix to other columns, with each row left in column order."""

from typing import Any

import numpy as np
from scipy import sparse

from polisemi.compute.arrays import Floats, Ids, Offsets, read_only
from polisemi.compute.jit import linear_kernel
from polisemi.compute.threads import in_spans

NOWHERE = -1  # in place of a column: the cell is left out
_CELLS = 1 << 16  # in one batch, which then stays in the cache


def from_rows(values: Floats, columns: Ids, starts: Offsets, ncol: int) -> sparse.csr_array:
    """Wrap rows that are in column order, without the copy that mixed integer types would cost."""
    narrow = starts.astype(sparse.get_index_dtype(maxval=starts[-1]))
    matrix = sparse.csr_array((values, columns, narrow), shape=(len(starts) - 1, ncol))
    matrix.has_canonical_format = True
    return matrix


def counted(ids: Ids, offsets: Offsets, column_of: Any, ncol: int) -> sparse.csr_array:
    """Count each row's ids in their columns."""
    return _collected(np.empty(0), ids, offsets, column_of, ncol, in_order=False)


def moved(matrix: sparse.csr_array, column_of: Any, ncol: int) -> sparse.csr_array:
    """Put each column's cells into the column `column_of` it, and add up those that then meet.

    No row may store a column twice.
    """
    kept = column_of[column_of != NOWHERE]
    in_order = bool((np.diff(kept) > 0).all() and matrix.has_canonical_format)
    return _collected(matrix.data, matrix.indices, matrix.indptr, column_of, ncol, in_order)


def in_column_order(matrix: sparse.csr_array) -> sparse.csr_array:
    """Return what `matrix.sorted_indices()` does, sooner."""
    ncol = matrix.shape[1]
    return matrix if matrix.has_sorted_indices else moved(matrix, np.arange(ncol), ncol)


def _collected(
    values: Any, columns: Any, starts: Any, column_of: Any, ncol: int, in_order: bool
) -> sparse.csr_array:
    values, columns = read_only(values, np.float64), read_only(columns, np.int32)
    starts, column_of = read_only(starts, np.int64), read_only(column_of, np.int32)

    def count(rows: slice) -> None:
        last_row = np.zeros(ncol + 1, dtype=np.int32)
        _count_cells(columns, starts[rows], column_of, last_row, new_starts[rows])

    def fill(rows: slice) -> None:
        own = values, columns, starts[rows], column_of
        if in_order:
            return _copy(*own, new_values, new_columns, new_starts[rows])
        size = starts[rows][-1] - starts[rows][0]
        scratch = np.zeros(ncol + 2, np.int32), np.empty(size, np.int64), np.empty(size)
        return _sort(*own, *scratch, new_values, new_columns, new_starts[rows] - 1)

    batch = max(_CELLS, 2 * ncol)
    if len(values) and _is_one_to_one(column_of):
        new_starts = starts.copy()
    else:
        new_starts = np.zeros(len(starts), dtype=np.int64)
        in_spans(count, starts, batch)
        np.cumsum(new_starts, out=new_starts)
    new_values, new_columns = np.empty(new_starts[-1]), np.empty(new_starts[-1], dtype=np.int32)
    in_spans(fill, starts, batch)
    return from_rows(new_values, new_columns, new_starts, ncol)


def _is_one_to_one(column_of: Ids) -> bool:
    return bool(column_of.min() != NOWHERE and np.bincount(column_of).max() == 1)


# The kernels index with unsigned integers, which spares numba's test for counting from the end.


@linear_kernel
def _count_cells(
    columns: Ids, starts: Offsets, column_of: Ids, last_row: Ids, sizes: Offsets
) -> None:
    """Put the number of distinct new columns in the `row`th row, from 1, into `sizes[row]`."""
    for row in range(1, len(starts)):
        size, last_row[0] = 0, row
        for column in columns[starts[row - 1] : starts[row]]:
            slot = np.uint32(column_of[np.uint32(column)] + 1)
            size += last_row[slot] != row
            last_row[slot] = row
        sizes[row] = size


@linear_kernel
def _copy(
    values: Floats,
    columns: Ids,
    starts: Offsets,
    column_of: Ids,
    new_values: Floats,
    new_columns: Ids,
    new_starts: Offsets,
) -> None:
    size, cell = new_starts[0], starts[0]
    while size < new_starts[-1]:
        column = column_of[np.uint32(columns[np.uint64(cell)])]
        new_values[np.uint64(size)], new_columns[np.uint64(size)] = values[np.uint64(cell)], column
        size, cell = size + (column != NOWHERE), cell + 1


@linear_kernel
def _sort(
    values: Floats,
    columns: Ids,
    starts: Offsets,
    column_of: Ids,
    places: Ids,
    keys: Offsets,
    listed: Floats,
    new_values: Floats,
    new_columns: Ids,
    cursors: Offsets,
) -> None:
    """List the cells column by column, and deal them back to their rows. No values means ones.

    `cursors` starts just before each new row. This takes linear time, and never has to guess at a
    branch, which is what makes a sort of each row slow.
    """
    for column in columns[starts[0] : starts[-1]]:
        places[np.uint32(column_of[np.uint32(column)] + 2)] += 1
    for slot in range(1, len(places)):
        places[slot] += places[slot - 1]
    for row in range(len(starts) - 1):
        for cell in range(np.uint64(starts[row]), np.uint64(starts[row + 1])):
            column = np.int64(column_of[np.uint32(columns[cell])])
            place = np.uint32(places[np.uint32(column + 1)])
            places[np.uint32(column + 1)] = place + 1
            keys[place], listed[place] = column << 32 | row, values[cell] if len(values) else 1.0
    previous, total = -1, 0.0
    for entry in range(np.uint64(places[0]), np.uint64(len(keys))):
        key = keys[entry]
        total = total + listed[entry] if key == previous else listed[entry]
        at = cursors[np.uint32(key & 0xFFFFFFFF)] + (key != previous)
        cursors[np.uint32(key & 0xFFFFFFFF)], previous = at, key
        new_values[np.uint64(at)], new_columns[np.uint64(at)] = total, key >> 32
