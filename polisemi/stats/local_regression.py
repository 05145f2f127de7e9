"""Local polynomial regression on one variable, as R's loess and locfit compute it.

Both fit a polynomial with tricube weights only at some vertices, and join those by cubics that
keep each fit's value and slope. They differ in where the vertices are, and in their errors. Cases
at one point are taken together, so the work grows with the number of distinct points.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from itertools import pairwise
from typing import Literal, NamedTuple

import numpy as np
from scipy import sparse

from polisemi.compute.arrays import Floats, Positions

type Engine = Literal["loess", "locfit"]
type _Curve = Callable[[Floats], Floats]

_LOESS_CELL = 0.2  # the most cases between two vertices, as a share of those in one fit
_LOCFIT_CUT = 0.8  # the longest way between two vertices, as a share of their bandwidths


class TooNarrowError(ValueError):
    """The span or the points leave no curve."""


class _LocalFit(NamedTuple):
    """Each has a row for the fit's value, and one for its slope."""

    weights: Floats  # of a case at each point
    least_squares: Floats  # the same, without locfit's start. The errors come from these.
    influence: Floats  # of a case where the fit is


@dataclass(frozen=True)
class _Sample:
    points: Floats  # distinct, and rising
    counts: Positions
    span: float
    degree: int
    engine: Engine

    def bandwidth(self, at: float) -> float:
        """Return the distance within which a share `span` of the cases lie."""
        size, is_loess = int(self.counts.sum()), self.engine == "loess"
        nearest = min(size, int(size * self.span + (1e-5 if is_loess else 1e-12)))
        if not nearest:
            raise TooNarrowError
        distances = np.abs(self.points - at)
        order = distances.argsort(kind="stable")
        reach = distances[order[self.counts[order].cumsum().searchsorted(nearest)]]
        return float(reach * max(self.span, 1) ** (0.5 if is_loess else 1))

    def local_fit(self, at: float) -> _LocalFit:
        """Fit one polynomial. Of many that fit as well, take the least, with terms of one length.

        locfit measures that from the cases' mean, and loess from 0.
        """
        reach, rows = self.bandwidth(at), np.zeros((2, len(self.points)))
        if not reach and self.engine == "locfit":  # which keeps the cases at the point itself
            reach = np.diff(self.points).min() / 2
        near = np.flatnonzero(np.abs(self.points - at) < reach)
        if not len(near):  # for which loess takes 0, whatever the cases are
            raise TooNarrowError
        offsets, counts = (self.points[near] - at) / reach, self.counts[near]
        roots = np.sqrt((1 - np.abs(offsets) ** 3) ** 3 * counts)
        design = np.vander(offsets, self.degree + 1, True) * roots[:, None]
        lengths = np.where(design.any(axis=0), np.linalg.norm(design, axis=0), 1)
        solved = (np.linalg.pinv(design / lengths) / lengths[:, None])[:2]
        left = np.eye(2, self.degree + 1) - solved @ design  # 0, if only one polynomial fits
        solved[1] /= reach
        left[1] /= reach
        rows[:, near] = solved * roots / counts
        weights = rows.copy()
        if self.engine == "locfit":
            weights[:, near] += np.outer(left[:, 0], roots**2 / counts / (roots @ roots))
        return _LocalFit(weights, rows, solved @ solved[0] + left[:, 0] / lengths[0] ** 2)


def smoothed(
    x: Floats, y: Floats, at: Floats, span: float, degree: int, engine: Engine
) -> tuple[Floats, Floats]:
    """Return the curve and its standard error `at` some points. loess gives NaN beyond `x`.

    The errors are NaN if no degree of freedom is left.
    """
    points, place, counts = np.unique(x, return_inverse=True, return_counts=True)
    if len(points) < 2:
        raise TooNarrowError
    sample, size = _Sample(points, counts, span, degree, engine), len(x)
    vertices = _loess_vertices(sample) if engine == "loess" else _locfit_vertices(sample)
    weights, rows, influences = zip(*map(sample.local_fit, vertices), strict=True)
    local = np.vstack(rows)
    sums = np.bincount(place, y)
    fits, products = np.vstack(weights) @ sums, (local * counts) @ local.T
    own, new = _blend(vertices, points), _blend(vertices, at)

    if engine == "loess":
        variances = [blend.multiply(blend @ products).sum(axis=1) for blend in (own, new)]
        freedom = size - (2 * own.multiply(local.T).sum(axis=1) - variances[0]) @ counts
        known = np.where((at < points[0]) | (at > points[-1]), np.nan, 1)
        curve, spread = known * (new @ fits), known * np.sqrt(variances[1])
    else:
        # locfit interpolates how far each thing is from what one polynomial for all cases gives.
        terms = partial(_terms, sample)
        inverse = np.linalg.pinv((terms(points)[:, 0].T * counts) @ terms(points)[:, 0])
        polynomial = inverse @ (sums @ terms(points)[:, 0])

        def around(overall: _Curve, own_values: Floats) -> _Curve:
            rest = own_values.ravel() - overall(vertices).ravel()
            return lambda where: _blend(vertices, where) @ rest + overall(where)[:, 0]

        def overall_root(where: Floats) -> Floats:
            return _root(np.matvec(terms(where), terms(where)[:, 0] @ inverse))

        squares = np.column_stack([products.diagonal()[::2], products.diagonal(1)[::2]])
        lengths = around(overall_root, _root(squares))
        leverage = around(overall_root, _root(np.array(influences)))
        freedom = size - (2 * leverage(points) ** 2 - lengths(points) ** 2) @ counts
        curve = around(lambda where: terms(where) @ polynomial, fits)(at)
        spread = np.abs(lengths(at))
    if not freedom > 1e-6:
        return curve, np.full(len(at), np.nan)
    return curve, spread * np.sqrt(np.square(y - (own @ fits)[place]).sum() / freedom)


def _blend(vertices: Floats, at: Floats) -> sparse.csr_array:
    """Return Hermite's weights, for each point, of the value and the slope at each vertex.

    Beyond the vertices they give a straight line.
    """
    cell = (vertices.searchsorted(at) - 1).clip(0, len(vertices) - 2)
    width = np.diff(vertices)[cell]
    way = (at - vertices[cell]) / width
    v = 1 - (u := way.clip(0, 1))
    before, after = (u * v * v + np.minimum(way, 0)), (np.maximum(way - 1, 0) - u * u * v)
    weights = v * v * (1 + 2 * u), before * width, u * u * (1 + 2 * v), after * width
    columns = 2 * cell[:, None] + np.arange(4)
    cells = np.column_stack(weights).ravel(), columns.ravel(), 4 * np.arange(len(at) + 1)
    return sparse.csr_array(cells, shape=(len(at), 2 * len(vertices)))


def _terms(sample: _Sample, at: Floats) -> Floats:
    """Return, for each point, the values and the slopes of a polynomial's terms."""
    width, powers = np.ptp(sample.points), np.arange(sample.degree + 1)
    values = ((at[:, None] - sample.points.mean()) / width) ** powers
    return np.stack([values, np.roll(values, 1, axis=1) * powers / width], axis=1)


def _root(variances: Floats) -> Floats:
    """From each row's value and half its slope, return the value and slope of the square root."""
    return np.asarray(variances / np.sqrt(variances[:, :1]))


def _loess_vertices(sample: _Sample) -> Floats:
    """Halve the cases until each part is small, if possible between two that differ."""
    x = sample.points.repeat(sample.counts)
    most, margin = int(len(x) * sample.span * _LOESS_CELL), 0.005 * np.ptp(x)
    vertices = [x[0] - margin, x[-1] + margin]
    parts = [(0, len(x) - 1, *vertices)]
    while parts:
        first, last, low, high = parts.pop()
        if last - first < most:
            continue
        cut = (first + last) // 2
        above, below = x.searchsorted(x[cut], "right") - 1, x.searchsorted(x[cut]) - 1
        nearer = above if above - cut <= cut - below else below
        if first <= nearer < last:
            cut = nearer
        if low < x[cut] < high:
            vertices.append(x[cut])
            parts += [(first, cut, low, x[cut]), (cut + 1, last, x[cut], high)]
    return np.sort(vertices)


def _locfit_vertices(sample: _Sample) -> Floats:
    """Halve the range until each part is short beside the bandwidths at its ends."""
    vertices, width = sample.points[[0, -1]].tolist(), np.ptp(sample.points)
    reach: dict[float, float] = {}
    while True:
        reach |= {at: _LOCFIT_CUT * sample.bandwidth(at) for at in vertices if at not in reach}
        wide = [
            (a + b) / 2
            for a, b in pairwise(vertices)
            if b - a > min(filter(None, (reach[a], reach[b])), default=_LOCFIT_CUT * width / 2)
        ]
        if not wide:
            return np.array(vertices)
        if np.diff(vertices).min() < 1e-9 * width:  # towards a point that has all of a fit's cases
            raise TooNarrowError
        vertices = sorted(vertices + wide)
