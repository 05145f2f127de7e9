"""Each column's total and number of cells. No result depends on the number of threads."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from scipy import sparse

from polisemi.compute.arrays import Flags, Floats, Ids, Offsets, Positions, arrays_of, read_only
from polisemi.compute.jit import linear_kernel
from polisemi.compute.threads import in_shares, threaded_map

_MANY = 1 << 19  # cells, for which it pays to start threads
_EXACT = 2.0**22  # whole numbers below this add up exactly, and so in any order, over 2**31 rows


def column_sums(matrix: sparse.csr_array) -> Floats:
    """Return the total of each column, as adding its cells in order gives it."""
    values, columns = read_only(matrix.data, np.float64), read_only(matrix.indices, np.int32)

    def add(cells: slice) -> Floats | None:
        own, sums = values[cells], np.zeros(matrix.shape[1])
        with np.errstate(all="ignore"):  # for when the kernel runs as plain Python
            return sums if _add(own, columns[cells], len(own) < len(values), sums) else None

    parts: list[Any] = in_shares(add, len(values))
    if any(part is None for part in parts):
        parts = [add(slice(None))]
    return np.asarray(sum(parts[1:], parts[0]))


def column_sums_within(matrix: sparse.csr_array, masks: Iterable[Flags]) -> list[Floats]:
    """Return `column_sums()` of the rows that each mask flags."""
    starts, columns, values = arrays_of(matrix)

    def add(mask: Flags) -> Floats:
        sums, edges = np.zeros(matrix.shape[1]), np.diff(mask, prepend=False, append=False)
        with np.errstate(all="ignore"):
            _add_runs(values, columns, starts[edges], sums)
        return sums

    return list((threaded_map if len(values) > _MANY else map)(add, masks))


def counts_above(matrix: sparse.csr_array, threshold: float) -> Positions:
    """Return the number of stored cells in each column that are above `threshold`."""
    values, columns = read_only(matrix.data, np.float64), read_only(matrix.indices, np.int32)

    def count(cells: slice) -> Positions:
        counts = np.zeros(matrix.shape[1], np.int64)
        _count(values[cells], columns[cells], float(threshold), counts)
        return counts

    first, *rest = in_shares(count, len(values))
    return sum(rest, first)


def column_counts(columns: Ids, ncol: int) -> Positions:
    """Return what `np.bincount()` does, without its wider copy of `columns`."""
    counts = np.zeros(ncol, np.int64)
    _count(read_only(np.empty(0), np.float64), read_only(columns, np.int32), 0.0, counts)
    return counts


@linear_kernel
def _add(values: Floats, columns: Ids, only_exact: bool, sums: Floats) -> bool:
    for cell in range(len(values)):
        value = values[cell]
        if only_exact and not (abs(value) < _EXACT and value == np.floor(value)):
            return False
        sums[np.uint32(columns[cell])] += value
    return True


@linear_kernel
def _add_runs(values: Floats, columns: Ids, edges: Offsets, sums: Floats) -> None:
    for run in range(0, len(edges), 2):
        for cell in range(np.uint64(edges[run]), np.uint64(edges[run + 1])):
            sums[np.uint32(columns[cell])] += values[cell]


@linear_kernel
def _count(values: Floats, columns: Ids, threshold: float, counts: Positions) -> None:
    for cell in range(len(columns)):
        counts[np.uint32(columns[cell])] += values[cell] > threshold if len(values) else True
