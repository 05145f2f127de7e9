"""The shares in which documents mix given distributions of words, by R's own Newton steps.

The documents of a batch step together. Each has a point: its shares, followed by the multiplier
that keeps their sum at 1.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy import sparse

from polisemi.compute.arrays import Flags, Floats, Positions, batches
from polisemi.compute.threads import threaded_map
from polisemi.interface.progress import progress

_TOLERANCE = 1e-8
_MOST_STEPS, _MOST_HALVINGS = 500, 60
_VALUES_AT_ONCE = 2**17


@dataclass(frozen=True)
class _Batch:
    counts: sparse.csr_array
    p: Floats  # a row for each feature
    cell_p: Floats  # a row for each class, and a column for each cell of the counts

    @classmethod
    def of(cls, counts: sparse.csr_array, p: Floats) -> Self:
        return cls(counts, p, np.ascontiguousarray(p.take(counts.indices, axis=0).T))

    def take(self, rows: Positions) -> Self:
        return self if len(rows) == self.counts.shape[0] else self.of(self.counts[rows], self.p)

    def _ratios(self, shares: Floats, power: int) -> sparse.csr_array:
        """Divide each count by a power of its word's expected rate."""
        counts = self.counts
        rates = np.einsum("kc,kc->c", self.cell_p, shares.T.repeat(np.diff(counts.indptr), axis=1))
        cells = counts.data / rates**power, counts.indices, counts.indptr
        return sparse.csr_array(cells, counts.shape)

    def residuals(self, points: Floats, prior: Floats) -> Floats:
        shares, multiplier = points[:, :-1], points[:, -1:]
        gradient = -(self._ratios(shares, 1) @ self.p) - prior / shares
        return np.column_stack([gradient + multiplier, shares.sum(axis=1) - 1])

    def inverse_hessian(self, shares: Floats, prior: Floats) -> Floats:
        ratios = self._ratios(shares, 2)
        hessian = np.stack([ratios @ (self.p * column[:, None]) for column in self.p.T], axis=1)
        return np.linalg.inv(hessian + (prior / shares**2)[:, None] * np.eye(len(prior)))

    def optimize(self, points: Floats, prior: Floats) -> None:
        """Move the points, each until it is at its optimum or rounding keeps it from nearing it."""
        residuals = self.residuals(points, prior)
        batch, rows = self, np.arange(len(points))
        going = np.linalg.norm(residuals, axis=1) > _TOLERANCE
        for _ in range(_MOST_STEPS):
            if not going.any():
                return
            batch, rows, residuals = (
                batch.take(np.flatnonzero(going)),
                rows[going],
                residuals[going],
            )
            points[rows], moved = batch._stepped(points[rows], residuals, prior)
            going = moved & (np.linalg.norm(residuals, axis=1) > _TOLERANCE)
        raise ValueError("the affinities did not converge: smooth the counts more")

    def _stepped(self, points: Floats, residuals: Floats, prior: Floats) -> tuple[Floats, Flags]:
        """Return the points after a step and whether each moved, and update the residuals."""
        inverse = self.inverse_hessian(points[:, :-1], prior)
        ones, pull = inverse.sum(axis=2), np.matvec(inverse, residuals[:, :-1])
        dual = (residuals[:, -1] - pull.sum(axis=1)) / ones.sum(axis=1)
        steps = np.column_stack([-ones * dual[:, None] - pull, dual])
        sizes = np.where(steps < 0, -points / steps, 1)[:, :-1].min(axis=1).clip(max=1)
        norms, rows = np.linalg.norm(residuals, axis=1), np.arange(len(points))
        for _ in range(_MOST_HALVINGS):
            trial = points[rows] + sizes[rows, None] * steps[rows]
            found = self.take(rows).residuals(trial, prior)
            good = np.linalg.norm(found, axis=1) < (1 - 0.01 * sizes[rows]) * norms[rows]
            good &= (trial[:, :-1] > 0).all(axis=1)
            points[rows[good]], residuals[rows[good]] = trial[good], found[good]
            if not len(rows := rows[~good]):
                break
            sizes /= 2
        return points, np.isin(np.arange(len(points)), rows, invert=True)


def mixtures(counts: sparse.csr_array, p: Floats, smooth: Floats) -> tuple[Floats, Floats]:
    """Return each document's shares and their covariances. Every counted feature has a `p`."""
    barriers = [0.0] if smooth.all() else [100.0]  # which keeps the shares off 0, and fades
    while barriers[-1] >= 1e-8:
        barriers.append(0.1 * barriers[-1])

    def fitted(span: tuple[int, int]) -> tuple[Floats, Floats]:
        batch = _Batch.of(counts[slice(*span)], p)
        points = np.tile([*[1 / len(smooth)] * len(smooth), 0], (span[1] - span[0], 1))
        with np.errstate(all="ignore"):  # at trial points on the edge
            for barrier in barriers:
                batch.optimize(points, smooth + barrier)
        inverse = batch.inverse_hessian(points[:, :-1], smooth + barriers[-1])
        ones = inverse.sum(axis=2, keepdims=True)
        return points[:, :-1], inverse - ones * ones.mT / ones.sum(axis=1, keepdims=True)

    shares, covariances = [np.empty((0, len(smooth)))], [np.empty((0, len(smooth), len(smooth)))]
    spans = batches(counts.indptr.astype(np.int64), max(_VALUES_AT_ONCE // len(smooth), len(p)))
    with progress("Estimating affinities", counts.shape[0]) as advance:
        for some, theirs in threaded_map(fitted, spans):
            shares.append(some)
            covariances.append(theirs)
            advance(len(some))
    return np.concatenate(shares), np.concatenate(covariances)
