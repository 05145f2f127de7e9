"""A fitted Newsmap model, its predictions, its coefficients and its summary."""

import math
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, Self

import numpy as np
import pandas as pd

from polisemi._dfm.checks import check_amounts
from polisemi._dfm.object import Dfm, check_dfm
from polisemi.compute.arrays import Floats
from polisemi.display import printing
from polisemi.interface import check
from polisemi.interface.parts import map_partitions, refuse_on_partitions, sum_partitions
from polisemi.models.base import checked_names, predict
from polisemi.models.rows import by_rows, rows_of
from polisemi.models.word_scores import WordScores, ranked_by_rows, ranked_classes
from polisemi.objects.generics import summary
from polisemi.rng.rstream import Seed, open_stream


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class NewsmapModel(WordScores):
    """The result of `textmodel_newsmap()`.

    Attributes:
        model: The log-likelihood ratio of each feature (columns) for each class (rows).
        weight: What `entropy` multiplies those by, or None.
    """

    weight: pd.DataFrame | None
    entropy: str

    def weighted(self) -> Floats:
        """Return the scores that predictions use."""
        scores: Floats = self.model.to_numpy()
        return scores if self.weight is None else scores * self.weight.to_numpy()

    def with_topic_names(self, names: Any) -> Self:
        names = checked_names(names, len(self.model))
        weight = None if self.weight is None else self.weight.set_axis(names)
        return replace(self, model=self.model.set_axis(names), weight=weight)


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
    check.flags(rescale=rescale)
    check.choice("type", type, ["top", "all"])
    stream = None if seed is None else open_stream(seed)[0]
    data = object.data if newdata is None else check_dfm(newdata, "newdata")
    refuse_on_partitions(
        data, "leave it out, or call compute() on the dfm", rescale=rescale, seed=seed
    )
    if newdata is not None:
        sum_partitions(check_amounts, data, "newdata")
    data, min_n = data.match_features(object.feature), check.integer("min_n", min_n, 0)
    # A last column of ones gives each document's length in the same pass as its scores.
    by_word = np.ascontiguousarray(np.vstack([object.weighted(), np.ones(data.shape[1])]).T)
    model = by_word, min_n, object.model.index
    if type == "top" and not rescale:
        return map_partitions(_classes, data, *model, rank, min_conf, confidence, stream)
    table = map_partitions(_table, data, *model)
    table = (table - table.mean()) / table.std() if rescale else table
    return table if type == "all" else ranked_classes(table, rank, min_conf, confidence, stream)


def _classes(
    data: Dfm, by_word: Floats, min_n: int, classes: "pd.Index[Any]", *options: Any
) -> Any:
    scores_of = partial(_scores, data, by_word, min_n)
    return ranked_by_rows(scores_of, [data.documents.index, classes], *options)


def _table(data: Dfm, by_word: Floats, min_n: int, classes: "pd.Index[Any]") -> pd.DataFrame:
    scores = np.empty((len(data), len(classes)))
    by_rows(lambda rows: _scores(data, by_word, min_n, rows, scores[rows]), scores.shape)
    return pd.DataFrame(scores, data.documents.index, classes, copy=False)


def _scores(
    data: Dfm, by_word: Floats, min_n: int, rows: slice, out: Floats | None = None
) -> Floats:
    sums = rows_of(data.matrix, rows) @ by_word
    lengths = np.where(sums[:, -1] == 0, np.nan, np.maximum(sums[:, -1], min_n))
    return np.asarray(np.divide(sums[:, :-1], lengths[:, None], out=out))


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
