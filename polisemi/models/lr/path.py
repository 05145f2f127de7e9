"""The fits along a falling sequence of penalties, which starts and ends where glmnet's does."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy import sparse

from polisemi.compute.arrays import Floats, Ids, Offsets, arrays_of
from polisemi.models.lr.descent import descend, steepness

_PASSES = 100_000  # for one path
_STEEPEST = 0.7  # Newton's method is safe from the fit at a penalty this near
# After this many fits, glmnet stops at this share of the deviance, or at a gain below this.
_FEWEST, _SATURATED, _STALLED = 5, 0.999, 1e-5


class Fit(NamedTuple):
    """The model at one penalty. Its arrays change when the path goes on."""

    penalty: float
    intercepts: Floats
    coefficients: Floats
    links: Floats  # also for the documents that have no weight
    explained: float


@dataclass(frozen=True)
class Problem:
    """The data and settings. `outcomes` has a row for each class, or one for the second of two."""

    counts: sparse.csc_array
    outcomes: Floats
    alpha: float
    lambdas: Floats | None
    nlambda: int
    min_ratio: float | None
    standardize: bool
    intercept: bool
    thresh: float

    @cached_property
    def columns(self) -> tuple[Offsets, Ids, Floats]:
        return arrays_of(self.counts)


class Path:
    """The fits for documents with these weights, of which 0 holds one out."""

    def __init__(self, problem: Problem, weights: Floats) -> None:
        self._problem, self._weights = problem, weights / weights.sum()
        by_feature, outcomes = problem.counts.T, problem.outcomes
        squares = by_feature.power(2) @ self._weights
        variances = squares - (by_feature @ self._weights) ** 2
        self._varies = variances > 1e-12 * squares
        self._scales = np.sqrt(np.where(self._varies & problem.standardize, variances, 1))

        intercepts, shares = np.zeros(len(outcomes)), outcomes @ self._weights
        if problem.intercept:
            intercepts += np.log(shares if len(shares) > 1 else shares / (1 - shares))
        self._links = np.repeat(intercepts[:, None], len(weights), axis=1)
        self._intercepts, self._odds = intercepts, np.exp(self._links)
        self._coefficients = np.zeros((len(outcomes), len(squares)))
        self.null_deviance, self._slopes = self._measured()
        self.passes, self.converged = 0, True

    def __iter__(self) -> Iterator[Fit]:
        problem = self._problem
        last = highest = float(self._slopes.max()) / max(problem.alpha, 1e-3)
        explained, lambdas = 0.0, problem.lambdas
        if lambdas is None:
            is_wide = np.count_nonzero(self._weights) < len(self._scales)
            ratio = problem.min_ratio or (0.01 if is_wide else 1e-4)
            lambdas = highest * np.geomspace(1, ratio, problem.nlambda)
        for done, penalty in enumerate(lambdas.tolist(), start=1):
            before = explained
            if done > 1 or problem.lambdas is not None:
                while penalty < (step := last * _STEEPEST) and step > highest * 1e-6:
                    self._solve(step, last)
                    last = step
                explained = 1 - self._solve(penalty, last) / self.null_deviance
                if not self.converged:
                    return
            last = min(last, penalty)
            yield Fit(penalty, self._intercepts, self._coefficients, self._links, explained)
            is_over = explained > _SATURATED or explained - before < _STALLED
            if is_over and done >= _FEWEST and problem.lambdas is None:
                return

    def _solve(self, penalty: float, last: float) -> float:
        """Go from the fit at the `last` penalty to that at this one, and return its deviance."""
        problem, alpha = self._problem, self._problem.alpha
        penalties = penalty * np.array([alpha * self._scales, (1 - alpha) * self._scales**2])
        # The strong rule of Tibshirani et al. (2012) guesses the features that can enter.
        likely = self._varies & (self._slopes > alpha * (2 * penalty - last))
        working = likely | (self._coefficients != 0)
        state = self._intercepts, self._coefficients, self._links, self._odds
        data = problem.columns, problem.outcomes, self._weights
        while True:
            limits = problem.thresh * self.null_deviance / 2, _PASSES - self.passes
            left = descend(*data, penalties, working, state, problem.intercept, *limits)
            deviance, self._slopes = self._measured()
            self.passes, self.converged = _PASSES - left, bool(left and np.isfinite(deviance))
            missed = (self._slopes > alpha * penalty) & ~working
            if not (self.converged and missed.any()):
                return deviance
            working |= missed

    def _measured(self) -> tuple[float, Floats]:
        """Return the mean deviance, and its steepness along each scaled feature."""
        outcomes, weights = self._problem.outcomes, self._weights
        totals = self._odds.sum(axis=0) + (len(outcomes) == 1)
        deviance = 2 * weights @ (np.log(totals) - (outcomes * self._links).sum(axis=0))
        residuals = weights * (outcomes - self._odds / totals)
        slopes = np.empty_like(self._coefficients)
        steepness(self._problem.columns, residuals, self._scales, slopes)
        return float(deviance), slopes * self._varies
