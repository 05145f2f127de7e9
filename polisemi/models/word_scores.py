"""What the classifiers that score each feature for each class share."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from polisemi._tokens.dictionary import as_dictionary
from polisemi.compute.arrays import Floats, Positions, highest
from polisemi.interface import check
from polisemi.models.base import Model, coef, selected
from polisemi.models.rows import by_rows
from polisemi.models.ties import max_col
from polisemi.objects.generics import as_list
from polisemi.patterns.dictionary import Dictionary
from polisemi.rng.rstream import RStream


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class WordScores(Model):
    """A model whose `model` holds a score for each feature (columns) and class (rows)."""

    model: pd.DataFrame

    @property
    def feature(self) -> list[str]:
        """The features that the model knows."""
        return self.model.columns.tolist()

    def weighted(self) -> Floats:
        """Return the scores by which `coef()` ranks the features."""
        return self.model.to_numpy()


def ranked_classes(
    table: pd.DataFrame,
    rank: int = 1,
    min_conf: float = -math.inf,
    confidence: bool = False,
    stream: RStream | None = None,
) -> Any:
    """Return the result of `predict(type="top")`, given each document's score for each class."""
    scores = table.to_numpy()
    return ranked_by_rows(scores.__getitem__, table.axes, rank, min_conf, confidence, stream)


def ranked_by_rows(
    scores_of: Callable[[slice], Floats],
    axes: "list[pd.Index[Any]]",
    rank: int,
    min_conf: float,
    confidence: bool,
    stream: RStream | None = None,
) -> Any:
    """Like `ranked_classes()`, for a table of documents x classes that need never be whole."""
    documents, classes = axes
    check.flags(confidence=confidence)
    check.number("min_conf", min_conf)
    rank = check.integer("rank", rank, 1, len(classes))
    if stream:
        best, fit = _ranked(scores := scores_of(slice(0, len(documents))), rank, stream)
        if confidence or min_conf > -math.inf:
            _, fit = _ranked(scores, rank, stream)  # R draws its lots again for the score
    else:
        parts = by_rows(lambda rows: _ranked(scores_of(rows), rank), (len(documents), len(classes)))
        best, fit = map(np.concatenate, zip(*parts, strict=True))
    codes = np.where(fit >= min_conf, best, -1)
    result = pd.Series(pd.Categorical.from_codes(codes, classes), documents)
    return (
        {"class": result, "confidence.fit": pd.Series(fit, result.index)} if confidence else result
    )


def _ranked(scores: Floats, rank: int, stream: RStream | None = None) -> tuple[Positions, Floats]:
    """Return each document's class of this rank, and its score."""
    rows = np.arange(len(scores))
    if stream:
        scores = scores.copy()
        for _ in range(rank - 1):
            best = max_col(scores, stream)
            scores[rows[best >= 0], best[best >= 0]] = -math.inf
        best = max_col(scores, stream)
    elif rank == 1:
        best = scores.argmax(axis=1)  # which stops at a NaN
        return best, scores[rows, best]
    else:
        best = np.argsort(-scores, kind="stable")[:, rank - 1]
    return best, np.where(np.isnan(scores).any(axis=1), np.nan, scores[rows, best])


@coef.register(WordScores)
def _coef(object: WordScores, n: int = 10, *, select: Any = None) -> "dict[str, pd.Series[float]]":
    n = check.integer("n", n, 0)
    scores, result = object.weighted(), {}
    classes, features = object.model.axes
    for row in selected(classes, select):
        columns = np.flatnonzero(abs(scores[row]) > 0)  # R lists neither zeros nor NaN
        columns = columns[highest(scores[row, columns], n)]
        result[classes[row]] = pd.Series(scores[row, columns], features.take(columns), copy=False)
    return result


@as_list.register(WordScores)
def _as_list(x: WordScores, n: int = 10, *, select: Any = None) -> dict[str, list[str]]:
    return {name: scores.index.tolist() for name, scores in _coef(x, n, select=select).items()}


@as_dictionary.register(WordScores)
def _as_dictionary(
    x: WordScores, *, n: int = 10, select: Any = None, separator: str | None = None
) -> Dictionary:
    return x.word_dictionary(_as_list(x, n, select=select), separator)
