"""A fitted naive Bayes model, and its predictions."""

import sys
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any, ClassVar, Literal, Self

import numpy as np
import pandas as pd
from scipy import sparse

from polisemi._dfm.object import Dfm
from polisemi.compute.arrays import Floats, Positions
from polisemi.display import printing
from polisemi.interface import check
from polisemi.interface.calls import public
from polisemi.interface.types import TopicNames
from polisemi.models.categorical import Scale, checked_names
from polisemi.models.declaration import Declaration, RClass
from polisemi.models.ranking import highest_scores, labelled
from polisemi.models.rows import by_rows, multiplier
from polisemi.models.summary import Summary
from polisemi.models.supervised import SupervisedModel, probabilities

type Distribution = Literal["multinomial", "Bernoulli"]


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class NaiveBayesModel(SupervisedModel):
    """The result of `textmodel_nb()`. R's `model$x` is `data`.

    Attributes:
        y: Each document's given class.
        priors: Each class's probability beforehand.
        param: The probability of each feature (columns) in each class (rows).
    """

    declaration = Declaration(
        fitted_by=("textmodel_nb",),
        in_r=RClass(
            package="quanteda.textmodels",
            version="0.9.10",
            classes=("textmodel_nb", "textmodel", "list"),
            fields="call x y distribution smooth priors param",
            renamed={"x": "data", "Pc": "priors", "PwGc": "param"},  # the last two are older
        ),
        by_document=("y",),
        arguments=("y", "smooth", "distribution"),
    )
    scale: ClassVar[Scale] = "probabilities"
    signed = False
    word_measure = "distinctiveness"

    distribution: str
    smooth: float
    priors: "pd.Series[float]"
    param: pd.DataFrame

    @classmethod
    def from_fields(cls, fields: dict[str, Any]) -> Self | None:
        fields["priors"] = pd.Series(
            np.asarray(fields["priors"], np.float64), fields["param"].index
        )
        return super().from_fields(fields)

    def word_scores(self) -> pd.DataFrame:
        """Return each feature's part in how far a class's words diverge from the classes' mean."""
        param = self.param
        return param * np.log((param / param.mean()).where(param > 0))

    def unit_scores(self) -> pd.DataFrame:
        return self._table(self.data, probabilities(self._log_posterior(self.data)))

    def unit_labels(self) -> "pd.Series[Any]":
        return self._classes(self.data)

    def with_topic_names(self, names: TopicNames) -> Self:
        names = checked_names(names, len(self.param))
        tables = {"priors": self.priors.set_axis(names), "param": self.param.set_axis(names)}
        return replace(self, y=self.y.cat.rename_categories(names), **tables)  # type: ignore[arg-type]

    @property
    def categories(self) -> "pd.Index[Any]":
        return self.param.index

    @public
    def predict(
        self,
        newdata: Dfm | None = None,
        *,
        type: Literal["class", "probability", "logposterior", "top", "all"] = "class",
        force: bool = False,
    ) -> Any:
        """Return each document's likeliest class, or a table with a column for each class.

        Args:
            newdata: A dfm with the model's features, in their order.
            type: As for other models, "top" is "class" and "all" is "probability".
            force: Match any other features to the model's first.
        """
        x = self._conformed(newdata, force)
        if type in ("class", "top"):
            return self._classes(x)
        logs = self._log_posterior(x)
        return self._table(x, logs if type == "logposterior" else probabilities(logs))

    def coef(self) -> pd.DataFrame:  # type: ignore[override]
        """Return the probability of each feature (rows) in each class (columns)."""
        return self.param.T

    def summary(self, n: int = 30) -> Summary:
        """Return the call, the priors, and the probabilities of the first `n` features."""
        first = self.coef().head(check.integer("n", n))
        parts = {"class.priors": self.priors, "estimated.feature.scores": first}
        return Summary({"call": str(self.call)} | parts, heads=["class.priors"])

    def _log_posterior(self, x: Dfm, then: Callable[[Floats], Any] = np.asarray) -> Any:
        """Work on runs of rows that fit the cache, to each of which `then` is applied."""
        param = self.param.to_numpy().T
        with np.errstate(divide="ignore"):
            weights, base = np.log(param, order="C"), np.log(self.priors.to_numpy())
            if self.distribution != "multinomial":
                absent = np.log(1 - param)
                for logs in weights, absent:  # one feature must not rule a class out
                    logs[np.isinf(logs)] = np.log(sys.float_info.epsilon)
                weights, base = weights - absent, base + absent.sum(axis=0)
        sums_of = multiplier(evidence(x, self.distribution), weights)
        runs = by_rows(lambda rows: then(sums_of(rows) + base), (len(x), len(base)))
        return np.concatenate(runs)

    def _classes(self, x: Dfm) -> "pd.Series[Any]":
        return labelled(self._log_posterior(x, _likeliest), self.categories, x)

    def _features(self) -> "pd.Index[str]":
        return self.param.columns

    def __repr__(self) -> str:
        priors = " ".join(printing.format_numbers([value])[0] for value in self.priors)
        return (
            f"{super().__repr__()}\n\n Distribution: {self.distribution} ; priors: {priors} ; "
            f"smoothing value: {self.smooth:.7g} ; {self.y.count()} training documents; "
            f"{self.param.shape[1]} fitted features."
        )


def evidence(x: Dfm, distribution: str) -> sparse.csr_array:
    """Return the counts, or for Bernoulli's distribution whether there are any."""
    return x.matrix if distribution == "multinomial" else x.matrix.sign()


def _likeliest(logs: Floats) -> Positions:
    best, highest = highest_scores(logs)
    return np.where(np.isnan(highest), -1, best)
