"""A fitted Newsmap model, its predictions, its coefficients and its summary."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from polisemi._dfm.object import Dfm, check_dfm
from polisemi._tokens.dictionary import as_dictionary
from polisemi.core import check, printing
from polisemi.core.arrays import Floats, Positions
from polisemi.core.generics import as_list, summary
from polisemi.core.rstream import RStream, Seed, open_stream
from polisemi.models.base import Model, coef, highest, labelled, predict, selected
from polisemi.models.ties import max_col
from polisemi.patterns.dictionary import Dictionary


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class NewsmapModel(Model):
    """The result of `textmodel_newsmap()`.

    Attributes:
        model: The log-likelihood ratio of each feature (columns) for each class (rows).
        weight: What `entropy` multiplies those by, or None.
    """

    model: pd.DataFrame
    weight: pd.DataFrame | None
    entropy: str

    @property
    def feature(self) -> list[str]:
        """The features that the model knows."""
        return self.model.columns.tolist()

    def weighted(self) -> Floats:
        """Return the scores that predictions use."""
        scores: Floats = self.model.to_numpy()
        return scores if self.weight is None else scores * self.weight.to_numpy()


@predict.register(NewsmapModel)
def _predict(
    object: NewsmapModel,
    newdata: Dfm | None = None,
    *,
    confidence: bool = False,
    rank: int = 1,
    type: str = "top",
    rescale: bool = False,
    min_conf: float = -math.inf,
    min_n: int = 0,
    seed: Seed = None,
) -> Any:
    check.flags(confidence=confidence, rescale=rescale)
    check.choice("type", type, ["top", "all"])
    check.number("min_conf", min_conf)
    stream = None if seed is None else open_stream(seed)[0]
    classes = object.model.index
    rank = check.integer("rank", rank, 1, len(classes))
    data = object.data if newdata is None else check_dfm(newdata, "newdata")
    data = data.match_features(object.feature)

    lengths = data.row_sums()
    scores = data.matrix @ object.weighted().T
    divisor = np.where(lengths == 0, np.nan, np.maximum(lengths, check.integer("min_n", min_n, 0)))
    scores /= divisor[:, None]
    if rescale or type == "all":
        table = pd.DataFrame(scores, data.documents.index, classes, copy=False)
        table = (table - table.mean()) / table.std() if rescale else table
        if type == "all":
            return table
        scores = table.to_numpy()

    best, fit = _ranked(scores, rank, stream)
    if stream and (confidence or min_conf > -math.inf):
        _, fit = _ranked(scores, rank, stream)  # R draws its lots again for the score
    result = labelled(np.where(fit >= min_conf, best, -1), classes, data)
    return (
        {"class": result, "confidence.fit": pd.Series(fit, result.index)} if confidence else result
    )


def _ranked(scores: Floats, rank: int, stream: RStream | None) -> tuple[Positions, Floats]:
    """Return each document's class of this rank, and its score."""
    rows = np.arange(len(scores))
    if stream:
        scores = scores.copy()
        for _ in range(rank - 1):
            best = max_col(scores, stream)
            scores[rows[best >= 0], best[best >= 0]] = -math.inf
        best = max_col(scores, stream)
    elif rank == 1:
        best = scores.argmax(axis=1)
    else:
        best = np.argsort(-scores, kind="stable")[:, rank - 1]
    return best, np.where(np.isnan(scores).any(axis=1), np.nan, scores[rows, best])


@coef.register(NewsmapModel)
def _coef(
    object: NewsmapModel, n: int = 10, *, select: Any = None
) -> "dict[str, pd.Series[float]]":
    n = check.integer("n", n, 0)
    scores, result = object.weighted(), {}
    for row in selected(object.model.index, select):
        columns = np.flatnonzero(abs(scores[row]) > 0)  # R lists neither zeros nor NaN
        columns = columns[highest(scores[row, columns], n)]
        result[object.model.index[row]] = pd.Series(
            scores[row, columns], object.model.columns[columns]
        )
    return result


@as_list.register(NewsmapModel)
def _as_list(x: NewsmapModel, n: int = 10, *, select: Any = None) -> dict[str, list[str]]:
    return {name: scores.index.tolist() for name, scores in _coef(x, n, select=select).items()}


@as_dictionary.register(NewsmapModel)
def _as_dictionary(
    x: NewsmapModel, *, n: int = 10, select: Any = None, separator: str | None = None
) -> Dictionary:
    return x.word_dictionary(_as_list(x, n, select=select), separator)


class ModelSummary(dict[str, Any]):
    """A model's "call", its "labels", and the "data.dimension" if it has its data."""

    def __repr__(self) -> str:
        parts = [
            f"Call:\n{self['call']}",
            "\n".join(["Labels:", *printing.string_vector(self["labels"])]),
        ]
        if size := self.get("data.dimension"):
            width = len(str(max(size)))
            parts.append(f"Data Dimension:\n[1] {size[0]:{width}} {size[1]:{width}}")
        return "\n\n".join(parts)


@summary.register(NewsmapModel)
def _summary(object: NewsmapModel, n: int = 10) -> ModelSummary:
    check.integer("n", n, 0)  # R takes it, and has no use for it
    result = ModelSummary(call=str(object.call), labels=object.model.index.tolist())
    if object.data.features:
        result["data.dimension"] = list(object.data.shape)
    return result
