"""Poisson lasso regressions on columns of 0 and 1, one for each word, as glmnet solves them.

The columns are collinear, and stm ends the descent early and then counts the coefficients that are
not zero. So its choice of a penalty depends on the method: coordinate descent within reweighted
least squares, from warm starts and with strong rules (Friedman et al. 2010).
"""

import math
from typing import NamedTuple

import numpy as np
from scipy import special

from polisemi.compute.arrays import LANES, Floats, Offsets, Positions, offsets_of
from polisemi.compute.jit import bare_kernel, called_kernel
from polisemi.compute.lanes import store
from polisemi.compute.threads import threaded_map
from polisemi.models.stm.vectors import at, dot, exp, padded, padded_copy

_WORDS = 64  # in one piece of work


class Path(NamedTuple):
    """Which penalties are tried, how closely each is solved, and what a coefficient must earn."""

    length: int
    last_ratio: float
    l1_ratio: float
    cost: float
    tolerance: float
    most_passes: int
    has_intercept: bool


class _Fit(NamedTuple):
    """One word's regression as it stands."""

    starts: Offsets  # the design: each column's rows that are 1
    rows: Positions
    centres: Floats  # each column's mean, if there is an intercept
    linear: Floats  # by row
    means: Floats
    residuals: Floats
    slopes: Floats  # by column
    former: Floats
    masses: Floats
    pulls: Floats
    ranks: Positions  # 0 if it is screened out, 1 if it is tried, and 2 once it has moved
    moved: Positions  # in the order in which they first did
    explained: Floats  # by penalty


def poisson_lasso(
    columns: list[Positions], counts: Floats, offsets: Floats, path: Path
) -> tuple[Floats, bool]:
    """Return each word's intercept and coefficients, and whether all paths were finished.

    `counts` and `offsets` have a row for each word.
    """
    n, sizes = counts.shape[1], np.array([len(column) for column in columns])
    design = offsets_of(sizes), np.concatenate(columns), sizes / n * path.has_intercept
    saturated = (special.xlogy(counts, counts) - counts).sum(axis=1)
    counts, offsets = padded_copy(counts), padded_copy(offsets)
    offsets[:, n:] = -1000  # so that the padding adds nothing
    out = np.zeros((len(counts), 1 + len(columns)))

    def run(start: int) -> bool:
        by_column = *np.zeros((4, len(columns))), *np.zeros((2, len(columns)), np.int64)
        fit = _Fit._make([*design, *padded(3, n), *by_column, np.zeros(path.length)])
        own = slice(start, start + _WORDS)
        return _solve(counts[own], offsets[own], saturated[own], n, path, fit, out[own])

    return out, all(list(threaded_map(run, range(0, len(counts), _WORDS))))


@called_kernel
def _expect(y: Floats, offset: Floats, level: float, count: int, fit: _Fit) -> float:
    """Set the means, the residuals and each column's sums. Return the sum of the means."""
    linear, means, residuals, rows, starts = (
        fit.linear,
        fit.means,
        fit.residuals,
        fit.rows,
        fit.starts,
    )
    for i in range(len(y)):
        linear[i] = offset[i] + level
    for column in fit.moved[:count]:
        for cell in range(starts[column], starts[column + 1]):
            linear[rows[cell]] += fit.slopes[column]
    for i in range(0, len(y), LANES):
        store(means, i, exp(at(linear, i)))
        store(residuals, i, at(y, i) - at(means, i))
    mass = missed = 0.0
    for i in range(len(y)):
        mass, missed = mass + means[i], missed + residuals[i]
    for column in range(len(fit.slopes)):
        own_mass = own_missed = 0.0
        for cell in range(starts[column], starts[column + 1]):
            own_mass, own_missed = own_mass + means[rows[cell]], own_missed + residuals[rows[cell]]
        fit.masses[column] = own_mass
        fit.pulls[column] = abs(own_missed - fit.centres[column] * missed)
    return mass


@called_kernel
def _least_squares(
    penalty: float, mass: float, limit: float, count: int, path: Path, fit: _Fit
) -> tuple[float, int, int, float]:
    """Descend on the weighted problem.

    Return the shift in the level, how many columns have moved, the passes, and the largest change.
    """
    slopes, residuals, rows, starts = fit.slopes, fit.residuals, fit.rows, fit.starts
    lasso, ridge = penalty * path.l1_ratio, penalty * (1 - path.l1_ratio)
    missed = shift = intercept = 0.0
    for residual in residuals:
        missed += residual
    for column in range(len(slopes)):
        fit.former[column] = slopes[column]
    passes, is_full = 0, True
    while passes < path.most_passes:
        passes, largest = passes + 1, 0.0
        for place in range(len(slopes) if is_full else count):
            column = place if is_full else fit.moved[place]
            if not fit.ranks[column]:
                continue
            own, centre = fit.masses[column], fit.centres[column]
            spread = own + (mass * centre - 2 * own) * centre
            pull = slopes[column] * spread - shift * own - centre * missed
            for cell in range(starts[column], starts[column + 1]):
                pull += residuals[rows[cell]]
            slope = math.copysign(max(abs(pull) - lasso, 0.0), pull) / (spread + ridge)
            change = slope - slopes[column]
            if change == 0:
                continue
            if fit.ranks[column] == 1:
                fit.ranks[column], fit.moved[count], count = 2, column, count + 1
            slopes[column], largest = slope, max(largest, spread * change**2)
            for cell in range(starts[column], starts[column + 1]):
                residuals[rows[cell]] -= change * fit.means[rows[cell]]
            shift, missed = shift - change * centre, missed - change * (own - centre * mass)
        if path.has_intercept:
            change, missed = missed / mass, 0.0
            shift, intercept = shift + change, intercept + change
            largest = max(largest, mass * change**2)
        if is_full and largest < limit:
            break
        is_full = largest < limit
    largest = mass * intercept**2
    for column in fit.moved[:count]:
        own, centre = fit.masses[column], fit.centres[column]
        spread = own + (mass * centre - 2 * own) * centre
        largest = max(largest, spread * (slopes[column] - fit.former[column]) ** 2)
    return shift, count, passes, largest


@called_kernel
def _admit(least: float, fit: _Fit) -> bool:
    """Try the columns that pull harder than this from now on, and tell whether any is new."""
    is_any = False
    for column in range(len(fit.ranks)):
        if not fit.ranks[column] and fit.pulls[column] > least:
            fit.ranks[column], is_any = 1, True
    return is_any


@bare_kernel
def _solve(
    counts: Floats, offsets: Floats, saturated: Floats, n: int, path: Path, fit: _Fit, out: Floats
) -> bool:
    slopes, explained, is_finished = fit.slopes, fit.explained, True
    ratio = max(path.last_ratio, 1e-6) ** (1 / (path.length - 1))
    for word in range(len(counts)):
        y, offset, chosen = counts[word], offsets[word], out[word]
        for column in range(len(slopes)):
            slopes[column], fit.ranks[column] = 0.0, 0
        level, count, passes = 0.0, n - n, 1  # with a plain 0, callees would be compiled twice
        mass = _expect(y, offset, level, count, fit)
        if path.has_intercept:
            level = math.log(1 + fit.residuals.sum() / mass)
            mass = _expect(y, offset, level, count, fit)
        null = saturated[word] + mass - dot(y, fit.linear, n)  # half the deviance
        penalty, best, chosen[0], explained[0] = 0.0, 2 * null, level, 0.0
        for pull in fit.pulls:
            penalty = max(penalty, pull / max(path.l1_ratio, 1e-3))
        for step in range(1, path.length if null > 0 else 0):
            _admit(path.l1_ratio * penalty * (2 * ratio - 1), fit)
            penalty, limit = penalty * ratio, path.tolerance * null
            while passes <= path.most_passes:
                shift, count, more, change = _least_squares(penalty, mass, limit, count, path, fit)
                level, passes = level + shift, passes + more
                mass = _expect(y, offset, level, count, fit)
                if change <= limit and not _admit(path.l1_ratio * penalty, fit):
                    break
            if passes > path.most_passes:
                is_finished = False
                break
            left, used = saturated[word] + mass - dot(y, fit.linear, n), 0
            for column in fit.moved[:count]:
                used += slopes[column] != 0
            if 2 * left + path.cost * used < best:
                best, chosen[0] = 2 * left + path.cost * used, level
                for column in range(len(slopes)):
                    chosen[1 + column] = slopes[column]
            elif (
                step == 1
            ):  # where stm chooses no coefficient, it reads the next one that is stored
                for column in range(len(slopes)):
                    chosen[1 + column] = slopes[column]
                    if slopes[column]:
                        break
            explained[step] = share = 1 - left / null
            if step >= 4 and (share - explained[step - 4] < 1e-4 * share or share > 0.999):
                break
    return is_finished
