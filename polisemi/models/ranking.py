"""From each document's scores to its best category."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

from polisemi._dfm.object import Dfm
from polisemi.compute.arrays import Floats, Positions, read_only
from polisemi.compute.jit import linear_kernel
from polisemi.interface import check
from polisemi.models.rows import by_rows
from polisemi.models.ties import max_col
from polisemi.rng.rstream import RStream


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
        return highest_scores(scores)
    else:
        best = np.argsort(-scores, kind="stable")[:, rank - 1]
    return best, np.where(np.isnan(scores).any(axis=1), np.nan, scores[rows, best])


def highest_scores(scores: Floats) -> tuple[Positions, Floats]:
    """Return each row's first highest column and its score, which is NaN if any in the row is."""
    best, highest = np.empty(len(scores), np.int64), np.empty(len(scores))
    _find_highest(read_only(scores, np.float64), best, highest)
    return best, highest


@linear_kernel
def _find_highest(scores: Floats, best: Positions, highest: Floats) -> None:
    for row in range(len(scores)):
        place, top, is_missing = 0, -np.inf, False
        for column in range(scores.shape[1]):
            score = scores[row, np.uint64(column)]
            place = column if score > top else place
            top = score if score > top else top
            is_missing |= score != score
        best[row], highest[row] = place, np.nan if is_missing else top


def top_categories(scores: pd.DataFrame) -> "pd.Series[Any]":
    """Return each row's best column, or none where the scores are missing or all equal."""
    values = scores.to_numpy(dtype=np.float64, na_value=np.nan)

    def top(rows: slice) -> Positions:
        by_topic = np.fmax(values[rows].T, -np.inf, order="C")  # which has no NaN
        floor = by_topic.min(axis=0) if len(by_topic) > 1 else -np.inf
        return np.where(by_topic.max(axis=0) > floor, by_topic.argmax(axis=0), -1)

    codes = np.concatenate(by_rows(top, values.shape))
    return pd.Series(pd.Categorical.from_codes(codes, scores.columns), scores.index)


def labelled(codes: Any, labels: "pd.Index[Any]", x: Dfm) -> "pd.Series[Any]":
    """Return one topic for each document of `x`; a code of -1 is missing."""
    return x.documents.series(pd.Categorical.from_codes(codes, labels))
