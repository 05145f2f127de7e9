"""R stores a sparse matrix by column, and we store it by row."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any

import numpy as np
from scipy import sparse

from polisemi._dfm.cells import transposed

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
    if known:
        return known[1]
    if not (_address(matrix) and matrix.shape[1] < 2**31 and matrix.has_canonical_format):
        return sparse.csc_array(matrix, dtype=np.float64)
    columns: sparse.csc_array = transposed(matrix).T
    columns.has_canonical_format = True
    return columns


def _address(matrix: Any) -> tuple[Any, ...]:
    """Identify a matrix by its values' place in memory, since objects hand out views of it."""
    return (matrix.shape, matrix.data.ctypes.data) if getattr(matrix, "format", "") == "csr" else ()


def by_row(matrix: sparse.csc_array) -> sparse.csr_array:
    """Return a matrix with checked and sorted indices in our layout."""
    rows = transposed(matrix.T)
    _originals.get({})[_address(rows)] = rows, matrix  # holding `rows` keeps its address its own
    return rows
