"""Cross-validation of a path: how well each penalty predicts documents that were held out."""

from typing import Literal

import numpy as np
import pandas as pd

from polisemi.compute.arrays import Floats, Positions
from polisemi.models.lr.model import between, class_links
from polisemi.models.supervised import probabilities

type Measure = Literal["default", "deviance", "class", "auc", "mse", "mae"]

NAMES = {
    "class": "Misclassification Error",
    "auc": "AUC",
    "mse": "Mean-Squared Error",
    "mae": "Mean Absolute Error",
}
_SUREST = 1e-5  # how near to 0 or 1 glmnet lets a probability come


def losses(
    measure: Measure, own: Floats, links: Floats, lambdas: Floats, codes: Positions, weights: Floats
) -> Floats:
    """Return a loss for each of `lambdas` (rows) and each document, from a fold's `own` path.

    `links` has the held-out documents' linear predictors at each step of that path. The area under
    the curve is one number, which is given for every document.
    """
    by_class = links.swapaxes(0, 1)
    logs = np.hstack([class_links(between(own, penalty) @ by_class) for penalty in lambdas])
    chances = probabilities(logs.T).reshape(len(lambdas), len(codes), -1)
    match measure:
        case "class":
            return np.asarray(chances.argmax(axis=2) != codes, np.float64)
        case "auc":
            areas = [_area(table[:, 1], codes, weights) for table in chances]
            return np.repeat(np.array(areas)[:, None], len(codes), axis=1)
        case "mse" | "mae":
            errors = chances - (codes[:, None] == np.arange(chances.shape[2]))
            return np.asarray((np.abs(errors) ** (2 if measure == "mse" else 1)).sum(axis=2))
    right = chances[:, np.arange(len(codes)), codes]
    return np.ascontiguousarray(-2 * np.log(right.clip(_SUREST, 1 - _SUREST)))


def _area(scores: Floats, codes: Positions, weights: Floats) -> float:
    """Return how often one of the second class scores above one of the first, with ties as half."""
    ranks = pd.factorize(scores, sort=True)[0]
    first, second = (np.bincount(ranks, weights * (codes == code)) for code in (0, 1))
    return float(second @ (first.cumsum() - first / 2) / (first.sum() * second.sum()))


def mean_and_error(
    parts: list[Floats], weights: list[Floats], grouped: bool
) -> tuple[Floats, Floats]:
    """Return the mean loss at each penalty and its standard error, over folds or over documents."""
    if grouped:
        parts = [(part @ w / w.sum())[:, None] for part, w in zip(parts, weights, strict=True)]
        weights = [w.sum(keepdims=True) for w in weights]
    table, shares = np.hstack(parts), np.concatenate(weights)
    mean = np.average(table, axis=1, weights=shares)
    spread = np.average((table - mean[:, None]) ** 2, axis=1, weights=shares)
    return mean, np.sqrt(spread / (len(shares) - 1))
