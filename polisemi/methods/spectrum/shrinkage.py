"""Positions under a Dirichlet-multinomial prior that is fitted to all actors.

A prior is a mean times a strength, which counts as so many statements. The likelihood alone often
puts the strength at infinity, where intervals would have no width. So it is averaged over, with a
flat prior on the variance between actors, 1 / (1 + strength), and the mean has Jeffreys' prior.
Doubt about both adds to the variance of each share.
"""

from typing import NamedTuple

import numpy as np
from scipy import special

from polisemi.compute.arrays import Floats, Positions

_GRID = 25
_LOG_STRENGTHS = (-9.0, 21.0)
_NEGLIGIBLE = 9.0  # how far the log of a density lies below its peak


class Shrinkage(NamedTuple):
    """The prior's statements on each theme, and each actor's shares with their variances."""

    prior: Floats
    shares: Floats
    variances: Floats

    def betas(self) -> tuple[Floats, Floats]:
        """Return the parameters of the beta distributions that have these moments."""
        size = np.maximum(self.shares * (1 - self.shares) / self.variances - 1, 1e-3)
        return self.shares * size, (1 - self.shares) * size

    def bounds(self, level: float) -> tuple[Floats, Floats]:
        """Return the ends of the central intervals."""
        a, b = self.betas()
        lower, upper = (special.betaincinv(a, b, 0.5 + side * level / 2) for side in (-1, 1))
        return np.asarray(lower), np.asarray(upper)


def shrink(counts: Floats) -> Shrinkage:
    """Fit the prior to counts of actors x themes, which need not be whole, and apply it."""
    totals = counts.sum(axis=1, keepdims=True)
    strengths, weights, means, doubts = _posterior(_coarse(counts))
    middle = np.cumsum(weights) - weights / 2
    strength = np.exp(np.interp(0.5, middle, np.log(strengths)))
    prior = strength * (weights @ means)
    shares = (counts + prior) / (totals + strength)

    variances = np.zeros(counts.shape)
    for size, weight, mean, doubt in zip(strengths, weights, means, doubts, strict=True):
        given = (counts + size * mean) / (totals + size)
        own = given * (1 - given) / (totals + size + 1)
        variances += weight * (own + (size / (totals + size)) ** 2 * doubt + (given - shares) ** 2)
    return Shrinkage(prior, shares, variances)


def _coarse(counts: Floats) -> Floats:
    """Round counts that are not whole by up to 1%, so that many actors have few distinct ones."""
    steps = np.round(np.log(np.where(counts > 0, counts, 1)) * 50)
    return np.where(counts % 1 == 0, counts, np.exp(steps / 50))


def _posterior(counts: Floats) -> tuple[Floats, Floats, Floats, Floats]:
    """Return strengths, their probabilities, and the mean under each with its variance."""
    # The likelihood depends only on how often each count occurs, however many actors there are.
    tallies = [np.unique(theme, return_counts=True) for theme in counts.T]
    totals, repeats = np.unique(counts.sum(axis=1), return_counts=True)
    start = (counts / counts.sum(axis=1, keepdims=True)).sum(axis=0) + 0.5
    low, high = _LOG_STRENGTHS
    while True:
        logs = np.linspace(low, high, _GRID)
        strengths = np.exp(logs)
        means, curvatures, density = _means(tallies, strengths, start / start.sum())
        density -= _rising(strengths[:, None], totals) @ repeats
        density += logs - 2 * np.log1p(strengths)
        first, last = np.flatnonzero(density > density.max() - _NEGLIGIBLE)[[0, -1]]
        if last - first >= _GRID // 2 or high - low < 1e-3:
            break
        low, high = logs[max(first - 1, 0)], logs[min(last + 1, _GRID - 1)]
    free = 1 / curvatures
    doubts = free - free**2 / free.sum(axis=1, keepdims=True)
    return strengths, special.softmax(density), means, doubts


def _means(
    tallies: list[tuple[Floats, Positions]], strengths: Floats, start: Floats
) -> tuple[Floats, Floats, Floats]:
    """Return each strength's best mean, its curvature, and Laplace's integral over the mean."""
    values, repeats = (np.concatenate(part) for part in zip(*tallies, strict=True))
    sizes = [len(found) for found, _ in tallies]
    themes, starts = np.repeat(np.arange(len(sizes)), sizes), np.cumsum(sizes) - sizes
    scale, means = strengths[:, None], np.tile(start, (len(strengths), 1))

    def by_theme(terms: Floats) -> Floats:
        return np.add.reduceat(terms * repeats, starts, axis=1)

    for _ in range(50):  # Newton's method, in steps that keep the sum at 1
        prior = (scale * means)[:, themes]
        slopes = scale * by_theme(special.psi(prior + values) - special.psi(prior)) + 0.5 / means
        bends = special.zeta(2, prior) - special.zeta(2, prior + values)
        curvatures = scale**2 * by_theme(bends) + 0.5 / means**2
        free = 1 / curvatures
        steps = free * (slopes - np.average(slopes, axis=1, weights=free, keepdims=True))
        means = np.maximum(means + steps, means / 4)
        means /= means.sum(axis=1, keepdims=True)
        if (steps**2 * curvatures).max() < 1e-6:
            break
    height = _rising((scale * means)[:, themes], values) @ repeats - np.log(means).sum(axis=1) / 2
    width = np.log(curvatures).sum(axis=1) + np.log(free.sum(axis=1))
    return means, curvatures, height - width / 2


def _rising(base: Floats, steps: Floats) -> Floats:
    """Return log(base (base + 1) ... (base + steps - 1)), precisely even where base is huge."""
    some = np.where(steps > 0, steps, 1)
    return np.where(steps > 0, special.gammaln(some) - special.betaln(base, some), 0)
