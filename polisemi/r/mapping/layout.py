"""R stores a sparse matrix by column, and we store it by row."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any

import numpy as np
from scipy import sparse

from polisemi.compute.arrays import Floats, Ids
from polisemi.compute.jit import linear_kernel

_BAND_VALUES = 1 << 15  # whose places in the result fit the cache
_originals: ContextVar[dict[Any, tuple[sparse.csr_array, sparse.csc_array]]] = ContextVar("read")


@contextmanager
def remembering_columns() -> Iterator[None]:
    """While reading, spare the search for a patch from turning each matrix back."""
    token = _originals.set({})
    try:
        yield
    finally:
        _originals.reset(token)


def by_column(matrix: Any) -> sparse.csc_array:
    """Return any sparse matrix in R's layout."""
    known = _originals.get({}).get(_address(matrix))
    return known[1] if known else sparse.csc_array(matrix, dtype=np.float64)


def _address(matrix: Any) -> tuple[Any, ...]:
    """Identify a matrix by its values' place in memory, since objects hand out views of it."""
    return (matrix.shape, matrix.data.ctypes.data) if getattr(matrix, "format", "") == "csr" else ()


def by_row(matrix: sparse.csc_array) -> sparse.csr_array:
    """Return a matrix with checked and sorted indices in our layout."""
    nrow, ncol = matrix.shape
    bands = max(1, matrix.nnz // max(_BAND_VALUES, 8 * ncol))  # each band visits every column
    data, indices = np.empty_like(matrix.data), np.empty_like(matrix.indices)
    indptr = np.zeros(nrow + 1, dtype=matrix.indptr.dtype)
    _turn(matrix.data, matrix.indices, matrix.indptr, nrow // bands + 1, data, indices, indptr)
    rows = sparse.csr_array((data, indices, indptr), shape=matrix.shape)
    _originals.get({})[_address(rows)] = rows, matrix  # holding `rows` keeps its address its own
    return rows


@linear_kernel
def _turn(
    values: Floats, rows: Ids, starts: Ids, band: int, data: Floats, indices: Ids, indptr: Ids
) -> None:
    """Fill a band of rows at a time. SciPy scatters over all rows, which misses the cache."""
    for row in rows:
        indptr[row + 1] += 1
    for row in range(1, len(indptr)):
        indptr[row] += indptr[row - 1]
    free, unread = indptr.copy(), starts.copy()
    for end in range(band, len(indptr) + band, band):
        for column in range(len(starts) - 1):
            i = unread[column]
            while i < starts[column + 1] and rows[i] < end:
                data[free[rows[i]]], indices[free[rows[i]]] = values[i], column
                free[rows[i]] += 1
                i += 1
            unread[column] = i
