"""Work on the rows of a sparse matrix of counts, or of a dense table of scores."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from polisemi.compute.arrays import (
    LANES,
    Floats,
    Ids,
    Positions,
    aligned_zeros,
    arrays_of,
    read_only,
)
from polisemi.compute.jit import linear_kernel
from polisemi.compute.threads import threaded_map

CELLS_AT_ONCE = 2**17  # of a dense table, which then stay in the processor's cache


def by_rows[R](work: Callable[[slice], R], shape: tuple[int, ...]) -> list[R]:
    """Call `work` on runs of the rows of a table of this shape, on several cores."""
    step = max(1, CELLS_AT_ONCE // shape[1])
    return list(threaded_map(work, (slice(i, i + step) for i in range(0, shape[0] or 1, step))))


def multiplier(matrix: sparse.csr_array, table: Floats) -> Callable[[slice], Floats]:
    """Return a function that gives `matrix[rows] @ table`, added up in the order of the cells."""
    height, width = table.shape
    from polisemi.compute.blocks import multiply  # which starts numba

    padded = aligned_zeros(np.float64, height, -(-width // LANES) * LANES)
    padded[:, :width] = table
    starts, columns, values = arrays_of(matrix)

    def product(rows: slice) -> Floats:
        own = starts[rows.start : rows.stop + 1]
        multiply(own, columns, values, padded, result := np.empty((len(own) - 1, padded.shape[1])))
        return result[:, :width]

    return product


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
