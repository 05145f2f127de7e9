"""Computing on a sparse matrix a few rows at a time, on threads, and within the cache."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse

from polisemi._dfm.arithmetic import with_values
from polisemi.compute.arrays import Floats, Offsets, batches, read_only
from polisemi.compute.jit import linear_kernel
from polisemi.compute.threads import in_spans

_CELLS = 1 << 17  # in one batch


class Rows(NamedTuple):
    """Some rows of a matrix, whose cells are `values[starts[i]:starts[i + 1]]` and `columns`."""

    values: Floats
    columns: Any
    starts: Offsets

    def sums(self, values: Any = None) -> Floats:
        """Add up each row's values in order, or else these, which stand for them."""
        sums = np.empty(len(self.starts) - 1)
        _add(read_only(self.values if values is None else values, np.float64), self.starts, sums)
        return sums

    def largest(self) -> Floats:
        """Return each row's largest stored value, or 0 if it has none."""
        result, filled = np.zeros(len(self.starts) - 1), np.diff(self.starts) > 0
        result[filled] = np.maximum.reduceat(self.values, self.starts[:-1][filled])
        return result

    def spread(self, values: Floats) -> Floats:
        """Repeat each row's value for each of its cells."""
        return np.repeat(values, np.diff(self.starts))


def per_row(matrix: sparse.csr_array, function: Callable[[Rows], Any]) -> Floats:
    """Return the number that `function` gives for each row."""
    result = np.empty(matrix.shape[0])

    def fill(rows: Rows, own: slice, _: slice) -> None:
        result[own] = function(rows)

    _in_batches(matrix, fill)
    return result


def revalued(matrix: sparse.csr_array, function: Callable[[Rows], Any]) -> sparse.csr_array:
    """Return a matrix with the number that `function` gives for each stored cell."""
    result = np.empty(len(matrix.data))

    def fill(rows: Rows, _: slice, cells: slice) -> None:
        result[cells] = function(rows)

    _in_batches(matrix, fill)
    return with_values(matrix, result)


def _in_batches(matrix: sparse.csr_array, fill: Callable[[Rows, slice, slice], None]) -> None:
    offsets = read_only(matrix.indptr, np.int64)

    def work(span: slice) -> None:
        with np.errstate(all="ignore"):  # R gives NaN and Inf without a word
            for first, last in batches(offsets[span], _CELLS):
                starts = offsets[span][first : last + 1]
                cells = slice(starts[0], starts[-1])
                rows = Rows(matrix.data[cells], matrix.indices[cells], starts - starts[0])
                fill(rows, slice(span.start + first, span.start + last), cells)

    in_spans(work, offsets, 4 * _CELLS)


@linear_kernel
def _add(values: Floats, starts: Offsets, sums: Floats) -> None:
    for row in range(len(sums)):
        total = 0.0
        for cell in range(np.uint64(starts[row]), np.uint64(starts[row + 1])):
            total += values[cell]
        sums[row] = total
