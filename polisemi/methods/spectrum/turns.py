"""The times at which a series of counts changes its shares."""

import numpy as np
import pandas as pd
from scipy import special

from polisemi.compute.arrays import Floats
from polisemi.methods.spectrum.geometry import shares

MAX_TIMES = 1000
_FALSE_ALARMS = 0.01


def changes(yearly: pd.DataFrame, evidence: Floats, min_length: int) -> pd.DataFrame:
    """Return how each share changes at each turning point of counts by time and theme.

    `evidence` is as many independent statements as those counts are worth.
    """
    if len(yearly) > MAX_TIMES:
        raise ValueError(
            f'column "{yearly.index.name}" has {len(yearly):,} values, and turning points take '
            f"up to {MAX_TIMES:,}: give a coarser column as time"
        )
    starts = _starts(evidence, min_length)
    stretches = shares(np.add.reduceat(yearly.to_numpy(), [0, *starts]))
    return pd.DataFrame(np.diff(stretches, axis=0), yearly.index[starts], yearly.columns)


def _starts(counts: Floats, min_length: int) -> list[int]:
    """Return the rows of times x themes that start a new stretch, in the best division of all.

    Each further stretch must raise a normal likelihood by more than chance would at any of the
    times. The noise is estimated from the series, because in a large corpus any two years differ
    by more than the sampling of statements explains.
    """
    counts = counts[:, counts.any(axis=0)]
    length, free = len(counts), counts.shape[1] - 1
    if length < 2 * min_length or not free:
        return []
    totals = counts.sum(axis=1)
    # On this scale, sampling gives each of the `free` directions a variance of 1 / total.
    points = counts / totals[:, None] / np.sqrt(counts.sum(axis=0) / totals.sum())
    jumps = (np.diff(points, axis=0) ** 2).sum(axis=1) / special.chdtri(free, 0.5)
    extra = max(float(np.median(jumps - 1 / totals[1:] - 1 / totals[:-1])) / 2, 0)
    weights = 1 / (1 / totals + extra)
    costs = _costs(points, weights, min_length)

    best, origins, residuals = costs[0], [], [costs[0, -1]]
    for _ in range(length // min_length - 1):
        joined = best[:, None] + costs
        origins.append(joined.argmin(axis=0))
        best = joined.min(axis=0)
        residuals.append(best[-1])
    turns, sums = np.arange(len(residuals)), np.array(residuals)
    noise = np.maximum(sums / (length * free), np.mean(weights / totals))
    penalty = special.chdtri(free, _FALSE_ALARMS / length)
    chosen = np.argmin(length * free * np.log(noise) + sums / noise + turns * penalty)

    starts = [length]
    for origin in reversed(origins[:chosen]):
        starts.append(int(origin[starts[-1]]))
    return starts[:0:-1]


def _costs(points: Floats, weights: Floats, min_length: int) -> Floats:
    """Return the weighted sum of squares about its mean of each stretch [row, column)."""

    def spans(values: Floats) -> Floats:
        running = np.append(0, np.cumsum(values))
        return np.asarray(running - running[:, None])

    squares = spans(weights * (points**2).sum(axis=1))
    explained = sum(spans(weights * theme) ** 2 for theme in points.T)
    allowed = spans(np.ones(len(points))) >= min_length
    return np.where(allowed, squares - explained / np.where(allowed, spans(weights), 1), np.inf)
