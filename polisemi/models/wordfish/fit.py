"""textmodel_wordfish()."""

import math
from collections.abc import Iterable
from itertools import islice
from typing import Literal

import numpy as np
import pandas as pd

from polisemi._dfm.checks import check_amounts
from polisemi._dfm.object import Dfm, check_dfm
from polisemi.compute.arrays import Floats
from polisemi.interface import check
from polisemi.interface.calls import public
from polisemi.interface.messages import arg, if_possible, listing, plural, suggestion, warn, worded
from polisemi.interface.progress import progress
from polisemi.models.base import Call
from polisemi.models.wordfish.estimate import (
    CAREFUL,
    Problem,
    State,
    degrees_of_freedom,
    first_dimension,
)
from polisemi.models.wordfish.lines import Steps
from polisemi.models.wordfish.model import WordfishModel

_ROUNDS = 100
_TOL = (1e-6, 1e-8)
_UNSETTLED = 0.05  # a move of theta in the last round, in standard deviations


@public
def textmodel_wordfish(
    x: Dfm,
    *,
    dir: Iterable[int | str] = (1, 2),
    priors: Iterable[float] = (math.inf, math.inf, 3, 1),
    tol: Iterable[float] = _TOL,
    dispersion: Literal["poisson", "quasipoisson"] = "poisson",
    dispersion_level: Literal["feature", "overall"] = "feature",
    dispersion_floor: float = 0,
    abs_err: bool = False,
    residual_floor: float = 0.5,
) -> WordfishModel:
    """Return the one dimension on which documents differ most in their use of words.

    R: `quanteda.textmodels::textmodel_wordfish()`, after Slapin and Proksch (2008). The log of a
    word's expected count in a document is `alpha + psi + beta * theta`.

    Args:
        x: A dfm. Documents and features with no tokens are left out.
        dir: Two documents, of which the first is to get the lower position. They are named, or
            counted from 1 among those that have tokens.
        priors: The standard deviations of the normal priors of alpha, psi, beta and theta.
        tol: Stop when a round gains less than the first in the log posterior. Within a round,
            stop when a step changes an estimate by less than the second.
        dispersion: "quasipoisson" lets counts vary more, or less, than Poisson's do.
        dispersion_level: Estimate that for each feature, or once for all.
        dispersion_floor: The least dispersion of a feature, from 0 to 1.
        abs_err: Go on after a round that lowers the log posterior, for up to 100 rounds in all.
        residual_floor: It has no effect, as in R.

    >>> x = ps.dfm(ps.tokens(ps.data_corpus_inaugural[::15]))
    >>> ps.predict(ps.textmodel_wordfish(x, dir=(1, 4))).round(1).tolist()
    [-0.9, -0.6, 0.0, 1.4]
    """
    call = Call.of(textmodel_wordfish, locals())
    check_amounts(check_dfm(x), "x")
    spreads, limits = _numbers("priors", priors, 4), _numbers("tol", tol, 2)
    if not spreads.all():
        raise ValueError(worded(t"{arg('priors')} must be above 0, and infinite for no prior"))
    floor = check.number("dispersion_floor", dispersion_floor, 0, 1)
    check.number("residual_floor", residual_floor)
    if floor and dispersion == "poisson":
        warn(worded(t"{arg('dispersion_floor')} is ignored with {arg('dispersion', 'poisson')}"))
    x = _without_empty(x)
    low, high = _ends(x, dir)
    level = None if dispersion == "poisson" else dispersion_level
    if level and degrees_of_freedom(*x.shape) <= 0:
        raise ValueError("the dfm has too few documents or features to estimate a dispersion")

    problem = Problem(x.matrix, 1 / spreads**2, level, floor)
    with np.errstate(all="ignore"):  # a fit that breaks down is caught as a whole
        alpha, theta, words, _ = _estimates(problem, *limits, abs_err=abs_err)
        errors = problem.errors(alpha, theta, words)
    sign, features = -1 if theta[low] > theta[high] else 1, x.feature_index
    return WordfishModel(
        data=x,
        dir=np.array([low + 1.0, high + 1.0]),
        dispersion=dispersion,
        priors=spreads,
        tol=None if tuple(limits) == _TOL else limits,
        theta=x.documents.series(sign * theta),
        alpha=x.documents.series(alpha),
        se_theta=x.documents.series(errors),
        beta=pd.Series(sign * words.beta, features),
        psi=pd.Series(words.psi, features),
        phi=pd.Series(words.phi, features),
        call=call,
        version=None,
    )


def _estimates(problem: Problem, gain: float, step: float, *, abs_err: bool) -> State:
    start = first_dimension(problem.counts)
    found = _iterate(problem, start, Steps(10, step, first=0.5), gain, abs_err=abs_err)
    if found is None:
        warn(
            "R's steps break down on this dfm, so shorter ones were taken. Look for a few "
            "documents that lie far from all others: removing them or rare features may help"
        )
        found = _iterate(problem, start, CAREFUL._replace(tolerance=step), gain, abs_err=True)
    if found is None:
        floor = t"raise {arg('dispersion_floor')}"
        fix = worded(floor) if problem.dispersion == "feature" else "give beta a narrower prior"
        raise ValueError(
            worded(t"wordfish did not converge: remove rare features and short documents, or {fix}")
        )
    state, rounds, move = found
    if move > _UNSETTLED:
        more = t"pass {arg('abs_err', True)} to go on, or "
        fix = if_possible(more) if rounds < _ROUNDS and not abs_err else ""
        problem_text = (
            f"stopped after {plural(rounds, 'round')}, of which the last moved a position"
        )
        warn(worded(t"wordfish {problem_text} by {move:.2f}: {fix}remove rare features"))
    return state


def _iterate(
    problem: Problem, start: Floats, steps: Steps, gain: float, *, abs_err: bool
) -> tuple[State, int, float] | None:
    """Return the last estimates, the rounds and the last move, or None if they blew up."""
    states = problem.iterations(start, steps)
    last = next(states)
    absurd = last.log_posterior - problem.counts.sum()  # far worse than having no dimension
    with progress("Fitting wordfish", _ROUNDS) as advance:
        for rounds, state in enumerate(islice(states, _ROUNDS), 1):
            change = state.log_posterior - last.log_posterior
            found = state, rounds, float(np.abs(state.theta - last.theta).max())
            if not (abs(change) if abs_err else change) > gain:
                break
            last = state
            advance(1)
    return found if state.log_posterior > absurd and state.words.phi.min() > 0 else None


def _numbers(name: str, values: object, count: int) -> Floats:
    if len(items := check.vector(values)) != count:
        raise ValueError(worded(t"{arg(name)} must hold {count} numbers, got {len(items)}"))
    return np.array([check.number(name, item, 0) for item in items])


def _without_empty(x: Dfm) -> Dfm:
    rows, columns = x.matrix.sum(axis=1) > 0, x.matrix.sum(axis=0) > 0
    if min(rows.sum(), columns.sum()) < 2:
        raise ValueError("wordfish needs at least two documents and two features that have tokens")
    names = {"document": x.documents.name_index[~rows], "feature": x.feature_index[~columns]}
    for noun, empty in names.items():
        if len(empty):
            warn(f"left out {plural(len(empty), noun)} with no tokens: {listing(empty)}")
    return x if rows.all() and columns.all() else x[rows, columns]


def _ends(x: Dfm, given: object) -> list[int]:
    names, ends = x.documents.name_index, []
    for end in check.vector(given):
        if isinstance(end, str) and end not in names:
            problem = f'names no document that has tokens: "{end}": {suggestion(end, names)}'
            raise KeyError(worded(t"{arg('dir')} {problem}"))
        ends.append(
            names.tolist().index(end)
            if isinstance(end, str)
            else check.integer("dir", end, 1, len(x)) - 1
        )
    if len(ends) != 2 or ends[0] == ends[1]:
        raise ValueError(worded(t"{arg('dir')} must give two different documents"))
    return ends
