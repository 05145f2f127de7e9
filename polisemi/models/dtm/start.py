"""Where the fit starts, which decides the local optimum that it reaches.

Static LDA on all periods is a good start while the words change slowly. Where they change much, it
cuts a topic into an early and a late one, and the fit never rejoins them. LDA on a short stretch
of time cannot make that mistake, but misses the topics of other times. So both kinds are tried,
on a smaller problem, and held-out tokens choose among them.
"""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
from scipy import sparse

from polisemi.compute.arrays import Flags, Positions
from polisemi.interface.progress import progress
from polisemi.models.dtm.chain import probabilities
from polisemi.models.dtm.em import Estimate, Problem, improve
from polisemi.models.lda.sampler import planned_sweeps, sample
from polisemi.models.likelihood import log_likelihood, thinned
from polisemi.rng.rstream import LARGEST_INTEGER

_TOKENS = 1_500_000  # in the smaller problem
_LENGTH = 300  # its documents are shortened to this on average before any is left out
_PERIODS = 12
_STRETCHES = ((0, 1), (0.4, 0.6), (0.1, 0.3), (0.7, 0.9))  # as quantiles of the tokens in time
_SWEEPS = 100
_ITERATIONS = 12
_HELD_OUT = 0.1


def starting_point(problem: Problem, k: int, rng: np.random.Generator) -> Estimate:
    """Return the best of several short fits."""
    small, merged = _smaller(problem, rng)
    held = thinned(small.counts, _HELD_OUT, rng)
    if held.sum() < small.counts.sum():
        small = replace(small, counts=small.counts - held)

    stretches = [_stretch(small, *quantiles) for quantiles in _STRETCHES]
    work = planned_sweeps(_SWEEPS) + _ITERATIONS * len(small.positions)
    with progress("Trying starting points", work * len(stretches)) as advance:
        firsts = (_from_lda(small, rows, k, rng, advance) for rows in stretches)
        trials = (improve(small, first, _ITERATIONS, advance) for first in firsts)
        best = max(trials, key=lambda trial: _score(small, trial, held))
    theta = np.full((len(problem.periods), k), 1 / k, np.float32)
    return Estimate(best.weights[merged], theta, best.chain_variance)


def _smaller(problem: Problem, rng: np.random.Generator) -> tuple[Problem, Positions]:
    """Return a sample of the tokens in fewer periods, and the place of each period among those."""
    counts, periods = problem.counts, problem.periods
    lengths = counts.sum(axis=1)
    share = min(1, _TOKENS / lengths.sum())
    if share < 1:
        within = np.clip(_LENGTH / lengths[lengths > 0].mean(), share, 1)
        filled = rng.permutation(np.flatnonzero(lengths))
        rows = np.sort(filled[: int(np.ceil(len(filled) * share / within))])
        counts, periods = thinned(counts[rows], within, rng), periods[rows]
    count = len(problem.positions)
    merged = np.arange(count) * min(count, _PERIODS) // count
    positions = np.bincount(merged, problem.positions) / np.bincount(merged)
    return replace(problem, counts=counts, periods=merged[periods], positions=positions), merged


def _stretch(problem: Problem, low: float, high: float) -> Flags:
    """Flag the documents of the periods that hold these quantiles of the tokens."""
    lengths = problem.counts.sum(axis=1)
    first, last = np.quantile(problem.periods, [low, high], weights=lengths, method="inverted_cdf")
    return np.asarray((problem.periods >= first) & (problem.periods <= last))


def _from_lda(
    problem: Problem, rows: Flags, k: int, rng: np.random.Generator, advance: Callable[[int], None]
) -> Estimate:
    lda = sample(
        problem.counts[rows],
        alpha=np.full(k, 0.5),
        beta=np.full(k, 0.1),
        random=int(rng.integers(1, LARGEST_INTEGER)),
        rng="gcc",
        max_iter=_SWEEPS,
        advance=advance,
    )
    weights = np.tile(np.log(lda.phi.T).astype(np.float32), (len(problem.positions), 1, 1))
    theta = np.full((len(problem.periods), k), 1 / k, np.float32)
    theta[rows] = lda.theta
    variance = problem.chain_variance
    return Estimate(
        np.ascontiguousarray(weights),
        theta,
        1 / np.ptp(problem.positions) if variance is None else variance,
    )


def _score(problem: Problem, trial: Estimate, held: sparse.csr_array) -> float:
    return sum(
        log_likelihood(held[rows], trial.theta[rows], probabilities(weights).T)
        for rows, weights in zip(problem.members, trial.weights, strict=True)
    )
