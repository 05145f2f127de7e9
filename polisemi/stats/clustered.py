"""Means and regressions whose units come in clusters, such as the sentences of speeches.

Errors are CR2, with the degrees of freedom of Bell and McCaffrey (2002). Without weights, both
equal those of R's clubSandwich. With weights, they are those of its regression on rows that are
scaled by the roots of the weights.
"""

from typing import Any, NamedTuple

import numpy as np
import scipy  # which loads `linalg` only if it is used
from scipy import sparse, special

from polisemi.compute.arrays import Floats, Positions

_NEGLIGIBLE = 1e-8
ROUNDING = 1e-12
_FEW_COLUMNS = 32


class Cells(NamedTuple):
    """The units that share a cluster and a group, taken together. `means` is cells by outcomes."""

    groups: Positions
    clusters: Positions
    weights: Floats
    means: Floats


class Estimates(NamedTuple):
    """Estimates (rows) for each outcome (columns). `se` is NaN where one cluster decides it.

    A cluster's pull is how far the estimate is from that without it. `jackknife` is the root of the
    sum of their squares, and `fall` and `rise` are the strongest pulls down and up.
    """

    estimate: Floats
    se: Floats
    df: Floats
    jackknife: Floats
    fall: Floats
    rise: Floats


def summing(groups: Positions, size: int, weights: Any = 1.0) -> Any:
    """Return the sparse matrix whose product with a table sums its rows in each group."""
    entries = np.broadcast_to(np.asarray(weights, np.float64), len(groups)).copy()
    return sparse.csc_array((entries, groups, np.arange(len(groups) + 1)), (size, len(groups)))


def cells_of(values: Any, groups: Positions, clusters: Positions, weights: Floats) -> Cells:
    """Average a dense or sparse table of units by outcomes. Units without weight are left out."""
    width = int(clusters.max(initial=0)) + 1
    pairs, cells = np.unique(groups.astype(np.int64) * width + clusters, return_inverse=True)
    totals = np.bincount(cells, weights, len(pairs))
    sums = summing(cells, len(pairs), weights) @ values
    sums, used = sums.toarray() if sparse.issparse(sums) else sums, totals > 0
    pairs, totals = pairs[used], totals[used]
    return Cells(pairs // width, pairs % width, totals, sums[used] / totals[:, None])


def group_means(cells: Cells, size: int) -> Estimates:
    """Return the means of `size` groups, as a `Regression` on each group alone would."""
    groups, total = cells.groups, summing(cells.groups, size)
    counts = np.bincount(groups, minlength=size)[:, None]
    part = (cells.weights / (total @ cells.weights)[groups])[:, None]
    rest = np.where(counts[groups] > 1, 1 - part, np.nan)
    means = np.where(counts, total @ (part * cells.means), np.nan)
    pulls = part * (cells.means - means[groups]) / rest
    odds = total @ (part**2 / rest)
    inverse_df = total @ part**2 + odds**2 - total @ (part**2 / rest) ** 2
    fall, rise = np.zeros((2, *means.shape))
    np.fmax.at(fall, groups, -pulls)
    np.fmax.at(rise, groups, pulls)
    se, inverse_df = (
        np.where(counts > 1, x, np.nan) for x in (np.sqrt(total @ (pulls**2 * rest)), inverse_df)
    )
    return Estimates(means, se, 1 / inverse_df, np.sqrt(total @ pulls**2), fall, rise)


class Regression:
    """Weighted least squares of each outcome on `design`, which has a row for each group.

    The design must have full rank.
    """

    def __init__(self, design: Floats, cells: Cells) -> None:
        self._root = np.sqrt(cells.weights)[:, None]
        scaled = design[cells.groups] * self._root
        self._q, r = scipy.linalg.qr(scaled, mode="economic")
        self._inverse = scipy.linalg.solve_triangular(r, np.eye(len(r)))
        effects = self._q.T @ (cells.means * self._root)
        self.coefficients = self._inverse @ effects
        self._residuals = cells.means * self._root - self._q @ effects
        self._clusters = np.unique(cells.clusters, return_inverse=True)[1]
        self._total = summing(self._clusters, int(self._clusters.max()) + 1)
        (self._adjusted, self._left_out), self._alone = _adjusted(self._q, self._clusters)
        # A wide design is mostly dummies, so that its own columns are far quicker than those of q.
        is_wide = len(r) > _FEW_COLUMNS
        self._basis: Any = sparse.csr_array(scaled) if is_wide else self._q
        self._gram_inverse = self._inverse @ self._inverse.T if is_wide else np.eye(len(r))

    def loadings(self, contrasts: Floats) -> Floats:
        """Return what the mean of each cell (columns) counts for in each contrast (rows)."""
        return np.asarray(contrasts @ self._inverse @ (self._q * self._root).T)

    def estimates(self, contrasts: Floats) -> Estimates:
        """Return the sums of the coefficients that the rows of `contrasts` give weights for."""
        directions = contrasts @ self._inverse
        se, jackknife, fall, rise = np.full((4, len(contrasts), self._residuals.shape[1]), np.nan)
        df = np.full((len(contrasts), 1), np.nan)
        unknown = ((directions @ self._alone.T) ** 2).sum(axis=1)
        rows = np.flatnonzero(unknown < _NEGLIGIBLE * (directions**2).sum(axis=1))
        every = (directions[rows] @ x.T for x in (self._adjusted, self._left_out))
        for row, loads, left_out in zip(rows, *every, strict=True):
            total = summing(self._clusters, self._total.shape[0], loads)
            se[row] = np.sqrt(((total @ self._residuals) ** 2).sum(axis=0))
            pulls = self._total @ (self._residuals * left_out[:, None])
            jackknife[row] = np.sqrt((pulls**2).sum(axis=0))
            fall[row], rise[row] = -pulls.min(axis=0, initial=0), pulls.max(axis=0, initial=0)
            df[row] = self._df(self._total @ loads**2, total @ self._basis)
        return Estimates(contrasts @ self.coefficients, se, df, jackknife, fall, rise)

    def _df(self, squares: Floats, sums: Any) -> float:
        """Return trace(m)² / trace(m²), where m is diag(squares) - sums @ gram_inverse @ sums.T."""
        shared = (sums.T @ sums) @ self._gram_inverse
        crossed = ((sums.T @ (sparse.diags_array(squares) @ sums)) * self._gram_inverse).sum()
        spread = squares @ squares - 2 * crossed + (shared * shared.T).sum()
        return float((squares.sum() - shared.trace()) ** 2 / spread)


def _adjusted(q: Floats, clusters: Positions) -> tuple[Floats, Floats]:
    """Multiply each cluster's rows by (I - H)^(-1/2) and (I - H)^-1, for its block H of q @ q.T.

    Also return the directions that one cluster fits alone, in which its residuals show nothing.
    """
    sizes = np.bincount(clusters)
    order, adjusted, alone = np.argsort(clusters, kind="stable"), np.empty((2, *q.shape)), []
    for size in np.unique(sizes):
        rows = order[sizes[clusters[order]] == size].reshape(-1, size)
        u, s, vt = np.linalg.svd(q[rows], full_matrices=False)
        is_free = 1 - s**2 > _NEGLIGIBLE
        for own, power in zip(adjusted, (0.5, 1), strict=True):
            own[rows] = u * (is_free * s / np.where(is_free, 1 - s**2, 1) ** power)[:, None] @ vt
        alone.append(vt[~is_free])
    return adjusted, np.concatenate(alone)


def limits(x: Estimates, level: float) -> tuple[Floats, Floats]:
    """Return t limits from the jackknife, each with the strongest pull on its side taken twice.

    A few documents often hold most of a topic. A small sample tends to lack them, and then its
    error is too low as well, so that the plain t interval covers too seldom.
    """
    t = special.stdtrit(x.df, (1 + level) / 2)
    below, above = (t * np.hypot(x.jackknife, pull) for pull in (x.fall, x.rise))
    return x.estimate - below, x.estimate + above


def p_values(x: Estimates) -> Floats:
    """Return one minus the level at which `limits()` reach zero."""
    error = np.hypot(x.jackknife, np.where(x.estimate > 0, x.fall, x.rise))
    with np.errstate(divide="ignore", invalid="ignore"):
        return np.asarray(2 * special.stdtr(x.df, -abs(x.estimate) / error))


def share_limits(x: Estimates, level: float, concentration: Any = 1.0) -> tuple[Floats, Floats]:
    """Return Korn and Graubard's (1998) limits for shares, with the strongest pulls added.

    They are binomial limits, for as many independent units as would give the same error. Where
    clusters do not differ, as when a share is 0, each counts as 1 / `concentration` units.
    """
    tail, furthest = (1 - level) / 2, np.maximum(x.fall, x.rise)
    shrink = (special.ndtri(tail) / special.stdtrit(x.df, tail)) ** 2
    varies = x.se > ROUNDING
    with np.errstate(divide="ignore", invalid="ignore"):
        # A fitted line may cross 0 or 1, and its limits are then no more skewed than at this edge.
        edge = np.where(varies, np.minimum(x.se**2 / furthest / 2, 0.5), 0)
        share = np.clip(x.estimate, edge, 1 - edge)
        below, above = (
            shrink
            * np.where(
                varies, share * (1 - share) / (x.se**2 + pull**2), (x.df + 1) / concentration
            )
            for pull in (x.fall, x.rise)
        )
    low = np.where(share > 0, special.betaincinv(share * below, (1 - share) * below + 1, tail), 0)
    high = special.betaincinv(share * above + 1, (1 - share) * above, 1 - tail)
    moved = np.where(np.isnan(x.se), np.nan, np.clip(x.estimate, 0, 1) - share)
    return np.clip(low + moved, 0, 1), np.clip(np.where(share < 1, high, 1) + moved, 0, 1)
