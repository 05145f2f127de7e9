"""Each unit's chance of being coded with each topic, or with none, which is the last column.

No estimate rests on these chances being right. The better they are, the narrower its interval.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
import scipy  # which loads `linalg` only if it is used
from scipy import special

from polisemi.compute.arrays import Floats, Positions
from polisemi.methods.findings.codes import Codes
from polisemi.methods.findings.keys import reading_order
from polisemi.methods.unit_table import UnitTopics

type Features = Callable[[Positions], Any]
"""Gives further predictors for some rows, as a sparse matrix."""

FOLDS = 10
_SUREST = 0.998
_RIGHT = 0.45, 0.9  # how often labels are taken to be right, from the lowest score to the highest
_PENALTIES = 1.0, 10.0  # for shifting and for stretching the model's log odds
_STEPS = 4  # of Newton's method, after which little changes
_COMPONENTS = 400


def prior_chances(units: UnitTopics) -> Floats:
    """Return the model's own probabilities or shares, or else a guess from its labels."""
    codes, width = units.topic.cat.codes.to_numpy(), len(units.topic.cat.categories) + 1
    if units.scores is not None and units.scale != "scores":
        scores = np.nan_to_num(units.scores.to_numpy(np.float64)).clip(0, 1)
        return np.column_stack([scores, (1 - scores.sum(axis=1)).clip(0)])
    rank = np.full(len(codes), 0.5)
    if units.scores is not None:
        best = units.scores.max(axis=1) * np.where(codes < 0, -1, 1)
        rank = best.groupby(codes).rank(pct=True).fillna(0.5).to_numpy()
    right = np.interp(rank, (0, 1), _RIGHT)
    shares = np.bincount(codes.astype(int) % width, minlength=width) / len(codes)
    chances: Floats = np.outer(1 - right, shares)
    chances[np.arange(len(codes)), codes] += right
    return chances


def fitted_chances(
    units: UnitTopics,
    codes: Codes,
    features: Features | None = None,
    advance: Callable[[int], object] = lambda _: None,
) -> Floats:
    """Return the chances after a ridge logistic regression of the codes on the model's log odds.

    It is cross-fitted: all units, coded or not, are dealt into folds, and each fold is predicted
    from the codes of the others. So the errors on coded units are as large as on the rest.
    """
    odds = special.logit(prior_chances(units).clip(1 - _SUREST, _SUREST))
    folds = folds_of(units)
    coded = None if features is None else features(codes.rows)
    chances = np.empty_like(odds)
    for fold in range(FOLDS):
        own, train = np.flatnonzero(folds == fold), folds[codes.rows] != fold
        known, guess = odds[codes.rows[train]], odds[own]
        if train.any():
            components, back = _components(None if coded is None else coded[train], len(known))
            centre = known.mean(axis=0)
            shift, stretch, *rest = _logistic(
                known, known - centre, components, codes.shares[train]
            )
            guess = guess + shift + stretch * (guess - centre)
            if features is not None and coded is not None and rest:
                guess += features(own) @ (coded[train].T @ (back @ rest))
        chances[own] = special.expit(guess)
        advance(1)
    chances /= chances.sum(axis=1, keepdims=True)
    return chances


def folds_of(units: UnitTopics) -> Positions:
    """Deal the units into folds, in the same way however they are sorted."""
    folds = np.empty(len(order := reading_order(units.documents)), dtype=np.int64)
    # Unlike NumPy's newer generators, this one draws the same in every release.
    folds[order] = np.random.RandomState(0).randint(FOLDS, size=len(order))
    return folds


def _components(features: Any, count: int) -> tuple[Floats, Floats]:
    """Return principal components, and what turns their coefficients into weights of the rows.

    Ridge regression on all of them equals that on the features, of which there are far more.
    """
    if features is None:
        return np.empty((count, 0)), np.empty((count, 0))
    largest = max(count - _COMPONENTS, 0), count - 1
    values, vectors = scipy.linalg.eigh((features @ features.T).toarray(), subset_by_index=largest)
    roots, vectors = np.sqrt(values[values > 1e-6]), vectors[:, values > 1e-6]
    return vectors * roots, vectors / roots


def _logistic(odds: Floats, own: Floats, shared: Floats, y: Floats) -> Floats:
    """Return each class's (columns) coefficients: a constant, its `own` column, the `shared`."""
    penalties = np.append(_PENALTIES, np.ones(shared.shape[1]))
    x = np.stack([np.column_stack([np.ones(len(y)), column, shared]) for column in own.T])
    coefficients = np.zeros((len(x), len(penalties)))
    for _ in range(_STEPS):
        p = special.expit(odds.T + np.einsum("kij,kj->ki", x, coefficients))
        # Newton's steps overshoot from odds that are sure and wrong, unless they are damped.
        curvature = np.maximum(p * (1 - p), abs(y.T - p) / 4)
        slope = np.einsum("ki,kij->kj", y.T - p, x) - penalties * coefficients
        hessian = (x.mT * curvature[:, None]) @ x + np.diag(penalties)
        coefficients += np.linalg.solve(hessian, slope[..., None])[..., 0]
    return coefficients.T
