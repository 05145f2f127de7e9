"""A fitted linear support vector machine, and its predictions."""

from dataclasses import dataclass, replace
from typing import Any, Literal, Self

import numpy as np
import pandas as pd

from polisemi._dfm.coerce import Matrix
from polisemi._dfm.object import Dfm
from polisemi.compute.arrays import Floats
from polisemi.interface import check
from polisemi.interface.calls import public
from polisemi.interface.messages import warn
from polisemi.interface.types import TopicNames
from polisemi.models.categorical import checked_names
from polisemi.models.declaration import Declaration, RClass
from polisemi.models.ranking import labelled
from polisemi.models.summary import Summary
from polisemi.models.supervised import SupervisedModel

_MISALIGNED = (
    "R fitted this model with an intercept, and so filed each weight under the feature before its "
    "own. Its predictions are R's, and no better than chance: fit it again here"
)


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class SvmlinModel(SupervisedModel):
    """The result of `textmodel_svmlin()`. R's `model$x` is `data`.

    Attributes:
        y: Each document's given class.
        weights: How far the "intercept" and each feature point to the second class.
        intercept: Whether there is one.
        aligned: True if there is one and the weights have the right names, which R's have not.
    """

    declaration = Declaration(
        fitted_by=("textmodel_svmlin",),
        in_r=RClass(
            package="quanteda.textmodels",
            version="0.9.10",
            classes=("textmodel_svmlin", "textmodel", "list"),
            fields="x y weights intercept call",
            renamed={"x": "data"},
            extras=("aligned",),
        ),
        by_document=("y",),
        arguments=("y", "intercept"),
    )

    weights: "pd.Series[float]"
    intercept: bool
    aligned: bool | None = None

    @property
    def categories(self) -> "pd.Index[Any]":
        classes: pd.Index[Any] = self.y.cat.categories
        return classes

    def word_scores(self) -> pd.DataFrame:
        weights = self.weights.iloc[int(self.intercept) :]
        return pd.DataFrame(np.outer([-1, 1], weights), self.categories, weights.index)

    def unit_scores(self) -> pd.DataFrame:
        return self._table(self.data, np.outer(self._margins(self.data), [-1, 1]))

    def unit_labels(self) -> "pd.Series[Any]":
        return self._classes(self.data)

    def with_topic_names(self, names: TopicNames) -> Self:
        return replace(self, y=self.y.cat.rename_categories(list(checked_names(names, 2))))

    def doubts(self, y: Matrix | None) -> list[str]:
        return [f"{_MISALIGNED}."] if self.intercept and not self.aligned else []

    @public
    def predict(
        self,
        newdata: Dfm | None = None,
        *,
        type: Literal["class", "top", "all"] = "class",
        force: bool = False,
    ) -> Any:
        """Return each document's class. An SVM has no probabilities.

        Args:
            newdata: A dfm with the model's features, in their order.
            type: "top" is "class", and "all" gives a table of how far into each class it lies.
            force: Match any other features to the model's first.
        """
        x = self._conformed(newdata, force)
        return replace(self, data=x).unit_scores() if type == "all" else self._classes(x)

    def coef(self) -> "pd.Series[float]":  # type: ignore[override]
        """Return the `weights`."""
        return self.weights

    def summary(self, n: int = 30) -> Summary:
        """Return the call, and the first `n` weights."""
        first = {"estimated.feature.scores": self.weights.head(check.integer("n", n))}
        return Summary({"call": str(self.call)} | first, heads=first)

    def _margins(self, x: Dfm) -> Floats:
        if self.doubts(None):
            warn(_MISALIGNED)
        base, weights = np.split(self.weights.to_numpy(), [int(self.intercept)])
        return np.asarray(x.matrix @ weights + base.sum())

    def _classes(self, x: Dfm) -> "pd.Series[Any]":
        margins = self._margins(x)
        return labelled(np.where(np.isnan(margins), -1, margins >= 0), self.categories, x)

    def __repr__(self) -> str:
        return (
            f"{super().__repr__()}\n\n{self.y.count()} training documents; "
            f"{len(self.weights) - self.intercept} fitted features."
        )
