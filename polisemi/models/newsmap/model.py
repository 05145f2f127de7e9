"""A fitted Newsmap model, and its predictions."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, Self

import numpy as np
import pandas as pd

from polisemi._dfm.checks import check_amounts
from polisemi._dfm.coerce import Matrix
from polisemi._dfm.object import Dfm, check_dfm
from polisemi.compute.arrays import Floats
from polisemi.interface import check
from polisemi.interface.calls import public
from polisemi.interface.types import Prediction, TopicNames
from polisemi.models.categorical import CategoricalModel, checked_names
from polisemi.models.declaration import Declaration, RClass
from polisemi.models.newsmap.training import as_classes
from polisemi.models.ranking import ranked_by_rows, ranked_classes
from polisemi.models.rows import by_rows, multiplier
from polisemi.rng.rstream import Seed, open_stream

R_VERSION = "0.9.2"  # of newsmap


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class NewsmapModel(CategoricalModel):
    """The result of `textmodel_newsmap()`.

    Attributes:
        model: The log-likelihood ratio of each feature (columns) for each class (rows).
        weight: What `entropy` multiplies those by, or None.
    """

    declaration = Declaration(
        fitted_by=("textmodel_newsmap",),
        in_r=RClass(
            package="newsmap",
            version=R_VERSION,
            classes=("textmodel_newsmap",),
            fields="model entropy data weight feature concatenator call version",
        ),
        on_partitions=True,
        arguments=("entropy",),
    )

    model: pd.DataFrame
    weight: pd.DataFrame | None = None
    entropy: str = "none"

    def __post_init__(self) -> None:
        if self.weight is not None and self.weight.shape != self.model.shape:
            raise ValueError("the size of its weights")

    def fit_arguments(self, y: Matrix | None) -> dict[str, Any]:
        kept_all = set(as_classes(self.data, y).features) <= set(self.categories)
        return super().fit_arguments(y) | {"drop_label": not kept_all}

    def doubts(self, y: Matrix | None) -> list[str]:
        if self.call.arguments.get("label") != "max" or as_classes(self.data, y).row_sums().all():
            return []
        return ['R\'s label = "max" goes wrong after a document that has no class.']

    @property
    def feature(self) -> list[str]:
        """The features that the model knows."""
        return self.model.columns.tolist()

    def word_scores(self) -> pd.DataFrame:
        weight = self.weight
        return self.model if weight is None else self.model * weight.to_numpy()

    def unit_scores(self) -> pd.DataFrame:
        scores: pd.DataFrame = self.predict(type="all")
        return scores

    def unit_labels(self) -> "pd.Series[Any]":
        labels: pd.Series[Any] = self.predict()
        return labels

    @public
    def applied(self, newdata: Dfm) -> CategoricalModel:
        check_amounts(check_dfm(newdata, "newdata"), "newdata")
        return super().applied(newdata)

    @public
    def predict(
        self,
        newdata: Dfm | None = None,
        *,
        confidence: bool = False,
        rank: int = 1,
        type: Prediction = "top",
        rescale: bool = False,
        min_conf: float = -math.inf,
        min_n: int = 0,
        seed: Seed = None,
    ) -> Any:
        """Return each document's class, or with `type="all"` its scores."""
        stream = None if seed is None else open_stream(seed)[0]
        data = self.data if newdata is None else self.applied(newdata).data
        min_n, table = check.integer("min_n", min_n, 0), self.word_scores()
        data = data.match_features(table.columns.tolist())
        # A last column of ones gives each document's length in the same pass as its scores.
        by_word = np.vstack([table.to_numpy(), np.ones(data.shape[1])]).T
        scores_of = partial(_scores, multiplier(data.matrix, by_word), min_n)
        axes = [data.documents.index, table.index]
        if type == "top" and not rescale:
            return ranked_by_rows(scores_of, axes, rank, min_conf, confidence, stream)
        scores = np.empty((len(data), len(table)))
        by_rows(lambda rows: scores_of(rows, scores[rows]), scores.shape)
        table = pd.DataFrame(scores, axes[0], axes[1], copy=False)
        table = (table - table.mean()) / table.std() if rescale else table
        return table if type == "all" else ranked_classes(table, rank, min_conf, confidence, stream)

    def with_topic_names(self, names: TopicNames) -> Self:
        names = checked_names(names, len(self.model))
        weight = None if self.weight is None else self.weight.set_axis(names)
        return replace(self, model=self.model.set_axis(names), weight=weight)


def _scores(
    sums_of: Callable[[slice], Floats], min_n: int, rows: slice, out: Floats | None = None
) -> Floats:
    sums = sums_of(rows)
    lengths = np.where(sums[:, -1] == 0, np.nan, np.maximum(sums[:, -1], min_n))
    return np.asarray(np.divide(sums[:, :-1], lengths[:, None], out=out))
