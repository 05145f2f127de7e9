"""Work on the rows of a sparse matrix of counts, or of a dense table of scores."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from polisemi.compute.arrays import Floats, Ids, Positions, read_only
from polisemi.compute.jit import linear_kernel
from polisemi.compute.threads import threaded_map

CELLS_AT_ONCE = 2**17  # of a dense table, which then stay in the processor's cache


def by_rows[R](work: Callable[[slice], R], shape: tuple[int, ...]) -> list[R]:
    """Call `work` on runs of the rows of a table of this shape, on several cores."""
    step = max(1, CELLS_AT_ONCE // shape[1])
    return list(threaded_map(work, (slice(i, i + step) for i in range(0, shape[0] or 1, step))))


def rows_of(matrix: sparse.csr_array, rows: slice) -> sparse.csr_array:
    """Return a view of a run of rows. SciPy's slicing and its constructor would copy them."""
    starts = matrix.indptr[rows.start : rows.stop + 1]
    view, cells = sparse.csr_array((len(starts) - 1, matrix.shape[1])), slice(starts[0], starts[-1])
    view.data, view.indices = matrix.data[cells], matrix.indices[cells]
    view.indptr = starts - starts[0]
    return view


def group_sums(
    matrix: sparse.csr_array, rows: NDArray[Any], groups: NDArray[Any], count: int
) -> Floats:
    """Return the sum of each of `count` groups of rows. Rising `rows` are the quickest to read."""
    sums = np.zeros((count, matrix.shape[1]))
    cells = matrix.indptr, matrix.indices, matrix.data
    _add_rows(*cells, read_only(rows, np.int64), read_only(groups, np.int64), sums)
    return sums


@linear_kernel
def _add_rows(
    starts: Ids, columns: Ids, values: Floats, rows: Positions, groups: Positions, sums: Floats
) -> None:
    for i in range(len(rows)):
        # Unsigned positions spare the test for negative ones.
        group, row = np.uint64(groups[i]), rows[i]
        for cell in range(np.uint64(starts[row]), np.uint64(starts[row + 1])):
            sums[group, np.uint32(columns[cell])] += values[cell]
