"""Expectation-maximization for the dynamic topic model, on plain arrays."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from polisemi.core.arrays import Floats, Positions
from polisemi.core.threads import threaded_map
from polisemi.models.dtm.chain import Chain, probabilities
from polisemi.models.dtm.shares import expected_counts
from polisemi.models.lda.state import Singles
from polisemi.models.periods import members

_TOLERANCE = 5e-5  # the change in the log likelihood of a token below which a fit has converged
# The variance settles in this many iterations. After that it only creeps up, as topics take in
# words that single documents repeat, and new documents are predicted worse.
_LEARNING = 10
_MOST_VARIANCE = 4.0  # for one step. Beyond it the periods would hardly be tied together.


@dataclass(frozen=True)
class Problem:
    """Documents x words, each document's period, and where the periods lie in time."""

    counts: sparse.csr_array
    periods: Positions
    positions: Floats
    alpha: float
    chain_variance: float | None  # for one unit of time, or None to estimate it

    @property
    def members(self) -> list[Positions]:
        """The documents of each period."""
        return members(self.periods, len(self.positions))


@dataclass(frozen=True)
class Estimate:
    """A state of the fit."""

    weights: Singles  # periods x words x topics, logs of unnormalized probabilities
    theta: Singles
    chain_variance: float
    iterations: int = 0
    converged: bool = False


def improve(
    problem: Problem, start: Estimate, max_iter: int, advance: Callable[[int], None]
) -> Estimate:
    """Iterate from `start`, whose arrays change in place. `advance` hears of each period done."""
    totals, gaps, rows = problem.counts.sum(axis=0), np.diff(problem.positions), problem.members
    chain = Chain(start.weights, np.log((totals + 0.5) / totals.sum()))

    def expect(period: int) -> tuple[Singles, Singles, float]:
        table = probabilities(chain.weights[period])
        return table, *expected_counts(
            problem.counts, rows[period], table, start.theta, problem.alpha
        )

    variance, history, converged = start.chain_variance, [], False
    while len(history) < max_iter and not converged:
        steps, likelihood = variance * gaps, 0.0
        for period, (table, counts, part) in enumerate(threaded_map(expect, range(len(rows)))):
            chain.observe(period, counts, table, steps)
            likelihood += part
            advance(1)
        factor = chain.smooth(steps)
        if problem.chain_variance is None and len(history) < _LEARNING:
            variance = min(variance * float(np.clip(factor, 0.5, 2)), _MOST_VARIANCE)
        history.append(likelihood / totals.sum())
        # Three values, because the likelihood may also stand still where it turns.
        converged = len(history) > 2 and bool(np.ptp(history[-3:]) < 2 * _TOLERANCE)
    return Estimate(start.weights, start.theta, variance, len(history), converged)
