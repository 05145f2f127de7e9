"""Estimates from units that were sampled with known, unequal probabilities.

Their intervals are for the figure that all units would give. The mistakes that matter most, those
of units that were unlikely to be drawn, are often absent from a sample, whose variance is then too
low as well. So each limit allows for half of one more such unit, as Jeffreys' interval does.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
from scipy import special

from polisemi.compute.arrays import Floats, Positions
from polisemi.stats.clustered import summing

_TINY = 1e-12


def draw(sizes: Floats, n: int, generator: np.random.Generator) -> tuple[Any, Floats]:
    """Return `n` positions in random order, and the probability that each had of being drawn.

    Probabilities are in proportion to `sizes`, as far as they stay below 1. The draws are evenly
    spaced, so every run of positions gets its due.
    """
    chances = sizes * n / sizes.sum()
    is_sure = np.zeros(len(sizes), dtype=bool)
    while (chances[~is_sure] > 1 - _TINY).any():
        is_sure = chances > 1 - _TINY
        rest = sizes[~is_sure].sum() or 1.0
        chances = np.where(is_sure, 1.0, sizes * (n - is_sure.sum()) / rest)
    others = np.flatnonzero(~is_sure)
    points = np.arange(n - is_sure.sum()) + generator.random()
    drawn = others[np.searchsorted(np.cumsum(chances[others])[:-1], points, side="right")]
    rows = generator.permutation(np.append(np.flatnonzero(is_sure), drawn))
    return rows, chances[rows]


def means(
    values: Floats, weights: Floats, probabilities: Floats, groups: Positions, size: int
) -> tuple[Floats, Floats, Floats]:
    """Estimate each group's (rows) weighted means from the `values` of its sampled units.

    Also return their variances, and the weight that the units stand for. All are 0 with no unit.
    """
    add, expanded = summing(groups, size), (weights / probabilities)[:, None]
    stood_for = add @ expanded
    part = expanded / np.maximum(stood_for[groups], _TINY)
    found = add @ (part * values)
    spread = (part * (values - found[groups])) ** 2 / np.maximum(1 - part, 1e-9)
    return found, add @ (spread * (1 - probabilities[:, None])), stood_for


def unseen(probabilities: Floats, sizes: Floats) -> Floats:
    """Return how much one more sampled unit typically adds, for each column of `sizes`.

    That is the size of the unsampled units that it stands for. Heavy ones count for more.
    """
    weighted = sizes / probabilities[:, None]
    return np.asarray((weighted * (weighted - sizes)).sum(axis=0) / (weighted.sum(axis=0) + _TINY))


def share_limits(
    share: Floats, variance: Floats, fall: Floats, rise: Floats, level: float
) -> tuple[Floats, Floats]:
    """Return limits from 0 to 1. One more unit would move the share by `fall` or `rise`."""
    low = _beta_quantile(share - fall / 2, variance + fall**2 / 2, (1 - level) / 2)
    high = _beta_quantile(share + rise / 2, variance + rise**2 / 2, (1 + level) / 2)
    return np.minimum(low, share), np.maximum(high, share)


def _beta_quantile(mean: Floats, variance: Floats, probability: float) -> Floats:
    inside = np.clip(mean, _TINY, 1 - _TINY)
    size = np.maximum(inside * (1 - inside) / np.maximum(variance, _TINY) - 1, _TINY)
    found = special.betaincinv(inside * size, (1 - inside) * size, probability)
    return np.where(variance > _TINY, found, np.clip(mean, 0, 1)).round(12)


def measured(
    measure: Callable[[Floats], Floats],
    counts: Floats,
    probabilities: Floats,
    additions: Floats,
    level: float,
) -> Floats:
    """Return the estimate, low and high (first axis) of measures that lie from 0 to 1.

    Args:
        measure: Takes totals of counts, with a first axis for several such totals.
        counts: What each sampled unit (first axis) counts for.
        probabilities: Those of the units.
        additions: What each kind of unit that the sample may lack would add to the totals.
        level: The confidence level.
    """
    weighted = (counts.T / probabilities).T
    totals = weighted.sum(axis=0)
    estimate = measure(totals[None])[0]
    # The jackknife. Rounding must not leave a trace of the unit that is taken out.
    moves = np.nan_to_num(measure((totals - weighted).round(6)) - estimate)
    variance = (moves.T**2 @ (1 - probabilities)).T
    changes = np.nan_to_num(measure(totals + additions) - estimate)
    fall, rise = -changes.min(axis=0, initial=0), changes.max(axis=0, initial=0)
    return np.stack([estimate, *share_limits(estimate, variance, fall, rise, level)])
