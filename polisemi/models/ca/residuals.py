"""The standardized residuals of a table, which are dense, as an operator that is not.

Where a count is 0, the residual depends only on the masses of its row and column. So the matrix is
a sparse one plus a background of low rank. The background falls as a column's mass rises, so the
cells of a row that are too near 0 to be kept are one run of the columns in order of their mass.
"""

import numpy as np
from scipy import sparse
from scipy.sparse.linalg import LinearOperator

from polisemi.compute.arrays import Floats, row_numbers
from polisemi.models.rows import multiplier


class Residuals:
    """Those of `counts + smooth`, with 0 for any whose Pearson residual is at most `floor`.

    Every row and column must have some mass.
    """

    def __init__(self, counts: sparse.csr_array, smooth: float, floor: float) -> None:
        height, width = self.shape = counts.shape
        total = counts.sum() + smooth * height * width
        self.rows: Floats = (counts.sum(axis=1) + smooth * width) / total
        self.columns: Floats = (counts.sum(axis=0) + smooth * height) / total
        self._base, floor = smooth / total, floor / np.sqrt(total)

        # With m the root of the expected share, the background is base / m - m.
        middle = np.sqrt(floor**2 / 4 + self._base)
        limits = np.square([middle - floor / 2, middle + floor / 2])
        self._order = np.argsort(self.columns, kind="stable")
        self._place = np.argsort(self._order)
        first, last = np.searchsorted(self.columns[self._order], limits[:, None] / self.rows)
        ends = np.column_stack([first, last]).ravel()
        # Times the running sums of a vector, this gives its sum over each row's dropped run.
        self._runs = sparse.csr_array(
            (np.tile([-1.0, 1.0], height), ends, np.arange(0, len(ends) + 1, 2)),
            (height, width + 1),
        )
        self._runs.sum_duplicates()
        self._runs.eliminate_zeros()

        row, place = row_numbers(counts.indptr), self._place[counts.indices]
        root = np.sqrt(self.rows[row] * self.columns[counts.indices])
        background = self._base / root - root
        cells = counts.data / total / root + background
        cells[np.abs(cells) <= floor] = 0
        background[(first[row] <= place) & (place < last[row])] = 0
        layout = counts.indices, counts.indptr
        self._cells = sparse.csr_array((cells - background, *layout), self.shape)
        self._squares = sparse.csr_array((cells**2 - background**2, *layout), self.shape)

    def operator(self) -> LinearOperator[np.float64]:
        """Return the matrix as something to multiply blocks of columns by."""
        terms, turned = [(self._base, -0.5), (-1.0, 0.5)], self._cells.T.tocsr()
        rows, columns = (slice(0, size) for size in self.shape)

        def times(block: Floats) -> Floats:
            cells = multiplier(self._cells, block)(rows)
            return np.asarray(cells + self._background(terms, block, turned=False))

        def turned_times(block: Floats) -> Floats:
            cells = multiplier(turned, block)(columns)
            return np.asarray(cells + self._background(terms, block, turned=True))

        return LinearOperator(
            self.shape,
            lambda vector: times(vector.reshape(-1, 1)),
            matmat=times,
            rmatmat=turned_times,
            dtype=np.float64,
        )

    def inertia(self, axis: int) -> Floats:
        """Return the sums of the squares along an axis."""
        terms = [(self._base**2, -1.0), (-2 * self._base, 0.0), (1.0, 1.0)]
        rest = self._background(terms, np.ones((self.shape[axis], 1)), turned=axis == 0)
        return np.asarray(np.maximum(self._squares.sum(axis=axis) + rest[:, 0], 0))

    def _background(self, terms: list[tuple[float, float]], block: Floats, turned: bool) -> Floats:
        """Multiply by the kept cells of the sum of each `factor * (row * column) ** power`."""
        outer, inner = (self.columns, self.rows) if turned else (self.rows, self.columns)
        result = np.zeros((len(outer), block.shape[1]))
        for factor, power in terms:
            if factor:
                sums = self._kept_sums(block * inner[:, None] ** power, turned)
                result += (factor * outer[:, None] ** power) * sums
        return result

    def _kept_sums(self, block: Floats, turned: bool) -> Floats:
        sums: Floats = np.ones((1, len(block))) @ block
        if not self._runs.nnz:
            return sums
        if turned:
            return np.asarray(sums + np.cumsum(self._runs.T @ block, axis=0)[self._place])
        running = np.cumulative_sum(block[self._order], axis=0, include_initial=True)
        return np.asarray(sums - self._runs @ running)
