"""Checks of a matrix's cells, which come before any compiled code reads them."""

from typing import Any, cast

import numpy as np
from scipy import sparse

_MOST_ROWS = 2**31 - 1  # or columns, as in R
_INFINITY = np.float64(np.inf).view(np.uint64)  # NaN and negative numbers have higher bits


def check_amounts(x: Any, name: str, *, signed: bool = False) -> None:
    """Check a dfm that a model is to read as counts, which may be weighted, or even `signed`."""
    matrix, lowest = x.matrix, -np.finfo(np.float64).max if signed else 0
    if matrix.data.view(np.uint64).max(initial=0) < _INFINITY:  # one pass, for all usual counts
        return
    if not (matrix.data.min() >= lowest and matrix.data.max() < np.inf):
        cell = int(np.argmin((matrix.data >= lowest) & (matrix.data < np.inf)))
        document = x.documents.names[int(matrix.indptr.searchsorted(cell, "right")) - 1]
        wrong = "infinite or missing" if signed else "negative, infinite or missing"
        raise ValueError(
            f"{name} must hold counts, but has {wrong} values, such as "
            f'{matrix.data[cell]:g} for "{x.features[matrix.indices[cell]]}" in "{document}": '
            "correct them, or pass the dfm as it was before any weighting"
        )


def check_training(x: Any, *, signed: bool = False) -> None:
    """Check the dfm that a model is to be fitted to."""
    check_amounts(x, "x", signed=signed)
    if is_all_zero(x.matrix):
        raise ValueError("the dfm has no tokens to learn from: keep more tokens, or trim less")


def is_all_zero(matrix: sparse.csr_array) -> bool:
    """Tell whether every cell is zero, which the first usually settles."""
    return not (matrix.data[:1].any() or matrix.data.any())


def checked_sparse(x: Any) -> sparse.csr_array:
    """Return a copy of a user's 2-D sparse matrix, in float64 and with its cells in order.

    SciPy takes a matrix's indices on trust, even to convert it, and crashes on wrong ones.
    """
    if max(x.shape) > _MOST_ROWS:
        raise ValueError(f"a matrix can have {_MOST_ROWS:,} rows or columns, got {max(x.shape):,}")
    try:
        if x.format == "coo":
            x = sparse.coo_array((x.data, x.coords), x.shape)  # which checks them
        elif x.format in ("csr", "csc", "bsr"):
            x = _with_valid_indices(x)
        elif x.format == "lil" and list(map(len, x.rows)) != list(map(len, x.data)):
            raise ValueError("its rows and its data differ in length")
        matrix = sparse.csr_array(x, dtype=np.float64, copy=True)
        matrix = _with_valid_indices(matrix)
    except ValueError as error:
        raise ValueError(f"the sparse matrix is malformed ({error}): build it again") from None
    matrix.sum_duplicates()
    return cast("sparse.csr_array", matrix)


def _with_valid_indices(x: Any) -> Any:
    """Wrap the arrays anew, which also drops what SciPy has noted about their order."""
    if (np.diff(x.indptr) < 0).any():  # which SciPy lets pass if the last is not above 0
        raise ValueError("its index pointers fall")
    result = type(x)((x.data, x.indices, x.indptr), shape=x.shape)
    result.check_format(full_check=True)
    return result
