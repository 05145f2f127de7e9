"""Cell-by-cell arithmetic on sparse matrices, which fills only the cells that it must."""

import operator
from collections.abc import Callable
from typing import Any

import numpy as np
from scipy import sparse

from polisemi._dfm.cells import from_dense
from polisemi.compute.arrays import Flags

Operation = Callable[[Any, Any], Any]


def with_values(matrix: sparse.csr_array, values: Any) -> sparse.csr_array:
    """Return a matrix with other values in the same cells. As in R, zeros among them are stored."""
    cells = np.asarray(values, dtype=np.float64), matrix.indices, matrix.indptr
    result = sparse.csr_array(cells, shape=matrix.shape)
    result.has_canonical_format = matrix.has_canonical_format
    return result


def combined(
    operation: Operation, matrix: sparse.csr_array, other: Any, reflected: bool = False
) -> sparse.csr_array:
    """Apply an operation to a matrix and a sparse one, or a 2-D array that broadcasts to it."""

    def apply(ours: Any, theirs: Any) -> Any:
        with np.errstate(all="ignore"):  # R gives NaN and Inf without a word
            return operation(theirs, ours) if reflected else operation(ours, theirs)

    if isinstance(other, sparse.csr_array):
        if operation in (operator.add, operator.sub, operator.mul, operator.lt, operator.gt):
            return sparse.csr_array(apply(matrix, other), dtype=np.float64).sorted_indices()
        if operation in (np.logical_and, np.logical_or):
            both = (matrix != 0).astype(np.int8) + (other != 0).astype(np.int8)
            return sparse.csr_array(both > (operation is np.logical_and), dtype=np.float64)
        other = other.toarray()
    filled = apply(np.float64(0), other) != 0
    if filled.all():
        return from_dense(apply(matrix.toarray(), other))
    if filled.any():
        matrix = _storing(matrix, filled)
    if other.size > 1:
        cells = matrix.tocoo(copy=False).coords
        other = np.broadcast_to(other, matrix.shape)[cells]
    return with_values(matrix, apply(matrix.data, other.ravel()))


def _storing(matrix: sparse.csr_array, wanted: Flags) -> sparse.csr_array:
    """Store zeros in the cells that `wanted` flags, be it a column, a row or a whole matrix."""
    repeats = [1 if n == size else size for n, size in zip(wanted.shape, matrix.shape, strict=True)]
    extra = sparse.kron(sparse.coo_array(wanted), np.ones(repeats), format="coo")
    ours = matrix.tocoo(copy=False)
    rows, columns = np.append(ours.row, extra.row), np.append(ours.col, extra.col)
    values = np.append(ours.data, np.zeros(extra.nnz))
    return sparse.csr_array((values, (rows, columns)), shape=matrix.shape)
