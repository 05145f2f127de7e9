"""Putting the cells of each row of a sparse matrix in the order of their columns."""

from scipy import sparse

from polisemi.core.arrays import batches
from polisemi.core.threads import threaded_map

_CELLS = 1 << 18


def in_column_order(matrix: sparse.csr_array) -> sparse.csr_array:
    """Do `matrix.sort_indices()` on several cores, and return the matrix."""

    def sort(rows: tuple[int, int]) -> None:
        starts = matrix.indptr[rows[0] : rows[1] + 1]
        cells = slice(starts[0], starts[-1])
        pieces = matrix.data[cells], matrix.indices[cells], starts - starts[0]
        part = sparse.csr_array(pieces, shape=(len(starts) - 1, matrix.shape[1]))
        part.sort_indices()
        matrix.data[cells], matrix.indices[cells] = part.data, part.indices

    if not matrix.has_sorted_indices:
        list(threaded_map(sort, batches(matrix.indptr.astype("int64"), _CELLS)))
        matrix.has_sorted_indices = True
    return matrix
