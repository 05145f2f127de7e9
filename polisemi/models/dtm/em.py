"""Expectation-maximization for the dynamic topic model, on plain arrays."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from scipy import sparse

from polisemi.compute.arrays import Floats, Positions
from polisemi.compute.threads import threaded_map
from polisemi.models.dtm.chain import RandomWalks, probabilities
from polisemi.models.dtm.shares import expected_counts
from polisemi.models.lda.state import Singles
from polisemi.models.periods import members

_TOLERANCE = 2e-4  # the change in the log likelihood of a token below which a fit has converged
# The variance settles in this many iterations. After that it only creeps up, as topics take in
# words that single documents repeat, and new documents are predicted worse.
_LEARNING = 8
_THREADED = 2**18  # cells times topics, below which starting threads takes longer than the work
_MOST_VARIANCE = 4.0  # for one step. Beyond it the periods would hardly be tied together.


@dataclass(frozen=True)
class Problem:
    """Documents x words, each document's period, and where the periods lie in time."""

    counts: sparse.csr_array
    periods: Positions
    positions: Floats
    alpha: float
    chain_variance: float | None  # for one unit of time, or None to estimate it

    @cached_property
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


def solve(
    problem: Problem, start: Estimate, max_iter: int, advance: Callable[[int], None]
) -> Estimate:
    """Settle the variance, and then fit with less trust in the words that come in bursts."""
    first = improve(problem, start, min(max_iter, _LEARNING), advance)
    settled = replace(problem, chain_variance=first.chain_variance)
    trust = 1 / _dispersions(problem, first)
    second = improve(settled, first, max_iter - first.iterations, advance, trust)
    return replace(second, iterations=first.iterations + second.iterations)


def _dispersions(problem: Problem, estimate: Estimate) -> Floats:
    """Return each word's squared residuals over what they would be by chance, and at least 1."""
    lengths, squares = problem.counts.sum(axis=1), np.zeros(problem.counts.shape[1])
    for rows, weights in zip(problem.members, estimate.weights, strict=True):
        counts, tokens = problem.counts[rows], lengths[rows, None] * estimate.theta[rows]
        # The square is multiplied out, so that cells with no count need no visit.
        table = probabilities(weights)
        squares += counts.power(2).sum(axis=0)
        squares += (table * (table @ (tokens.T @ tokens) - 2 * (counts.T @ tokens))).sum(axis=1)
    return np.asarray(np.maximum(1, squares / np.maximum(1, problem.counts.sum(axis=0))))


def improve(
    problem: Problem,
    start: Estimate,
    max_iter: int,
    advance: Callable[[int], None],
    trust: Floats | float = 1.0,
) -> Estimate:
    """Iterate from `start`, whose arrays change in place. `advance` hears of each period done."""
    totals, gaps, rows = problem.counts.sum(axis=0), np.diff(problem.positions), problem.members
    walks = RandomWalks(start.weights, np.log((totals + 0.5) / totals.sum()), trust)

    def expect(period: int) -> tuple[Singles, Singles, float]:
        table = probabilities(walks.weights[period])
        return table, *expected_counts(
            problem.counts, rows[period], table, start.theta, problem.alpha
        )

    mapped = threaded_map if problem.counts.nnz * start.theta.shape[1] > _THREADED else map
    variance, converged = start.chain_variance, False
    history: list[float] = []
    while len(history) < max_iter and not converged:
        steps, likelihood = variance * gaps, 0.0
        for period, (table, counts, part) in enumerate(mapped(expect, range(len(rows)))):
            walks.observe(period, counts, table, steps)
            likelihood += part
            advance(1)
        factor = walks.solve_backwards(steps)
        if problem.chain_variance is None:
            variance = min(variance * float(np.clip(factor, 0.5, 2)), _MOST_VARIANCE)
        history.append(likelihood / totals.sum())
        # Three values, because the likelihood may also stand still where it turns.
        converged = len(history) > 2 and bool(np.ptp(history[-3:]) < 2 * _TOLERANCE)
    return Estimate(start.weights, start.theta, variance, len(history), converged)
