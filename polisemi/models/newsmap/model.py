"""A fitted Newsmap model, its predictions and its coefficients."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from polisemi._dfm.object import Dfm, check_dfm
from polisemi.core import check
from polisemi.core.arrays import Floats
from polisemi.models.base import Model, coef, highest, labelled, predict, selected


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
) -> Any:
    check.flags(confidence=confidence, rescale=rescale)
    check.choice("type", type, ["top", "all"])
    check.number("min_conf", min_conf)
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

    best = scores.argmax(axis=1) if rank == 1 else np.argsort(-scores, kind="stable")[:, rank - 1]
    fit = np.where(np.isnan(scores).any(axis=1), np.nan, scores[np.arange(len(best)), best])
    result = labelled(np.where(fit >= min_conf, best, -1), classes, data)
    return (
        {"class": result, "confidence.fit": pd.Series(fit, result.index)} if confidence else result
    )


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
