"""A fitted logistic regression, and its predictions."""

import copy
from dataclasses import dataclass, field, replace
from typing import Any, ClassVar, Literal, Self

import numpy as np
import pandas as pd

from polisemi._dfm.coerce import Matrix
from polisemi._dfm.object import Dfm
from polisemi.compute.arrays import Floats
from polisemi.interface import check
from polisemi.interface.calls import public
from polisemi.interface.types import TopicNames
from polisemi.models.categorical import Scale, checked_names
from polisemi.models.declaration import Declaration, RClass
from polisemi.models.ranking import labelled
from polisemi.models.summary import Summary
from polisemi.models.supervised import SupervisedModel, probabilities
from polisemi.text.strings import index_of

type Penalty = Literal["lambda.1se", "lambda.min"] | float


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class LogisticModel(SupervisedModel):
    """The result of `textmodel_lr()`. R's `model$x` is `data`.

    Attributes:
        y: Each document's given class.
        lrfitted: R's cv.glmnet object, as a dict. It has the penalties ("lambda"), their mean loss
            ("cvm"), the two that are chosen ("lambda.min", "lambda.1se"), and the coefficients at
            every penalty ("glmnet.fit").
        seed: The number that drew the folds, if one did.
        vectors: The "foldid", "weights" and any "lambda_" of the fit, which R does not keep.
    """

    declaration = Declaration(
        fitted_by=("textmodel_lr",),
        in_r=RClass(
            package="quanteda.textmodels",
            version="0.9.10",
            classes=("textmodel_lr", "textmodel", "list"),
            fields="x y algorithm type classnames lrfitted call",
            renamed={"x": "data"},
            extras=("seed", "vectors"),
        ),
        by_document=("y",),
        arguments=("y",),
        # Going on from thresh=1e-7 to 1e-13 moved glmnet's probabilities by up to 0.006, on film
        # reviews and inaugural sentences. We stop as far short, so the gap can be twice that.
        tolerance=0.02,
    )
    scale: ClassVar[Scale] = "probabilities"

    lrfitted: dict[str, Any]
    seed: int | None = None
    vectors: dict[str, Any] | None = field(default=None, compare=False)

    @classmethod
    def from_fields(cls, fields: dict[str, Any]) -> Self | None:
        fit = fields["lrfitted"]["glmnet.fit"]
        if fit["offset"]:
            return None
        model = super().from_fields(fields)
        return model and replace(model, y=model.y.cat.set_categories(model.categories))

    @property
    def classnames(self) -> list[str]:
        """The classes, in order."""
        return list(self._fit["classnames"])

    @property
    def type(self) -> str:
        """ "binomial" for two classes, and "multinomial" for more."""
        return "binomial" if len(self.classnames) == 2 else "multinomial"

    @property
    def algorithm(self) -> str:
        """The name of the method."""
        return f"{self.type} logistic regression"

    @property
    def categories(self) -> "pd.Index[Any]":
        return pd.Index(self.classnames)

    def word_scores(self) -> pd.DataFrame:
        """Return the positive coefficients. Most are 0, and those must not pass for top terms."""
        table = self.coef().iloc[1:].T
        if len(table) == 1:
            table = pd.concat([-table, table])
        return table.where(table > 0).set_axis(self.categories)

    def unit_scores(self) -> pd.DataFrame:
        return self._table(self.data, probabilities(self._links(self.data)))

    def unit_labels(self) -> "pd.Series[Any]":
        return labelled(self._links(self.data).argmax(axis=1), self.categories, self.data)

    def with_topic_names(self, names: TopicNames) -> Self:
        new = checked_names(names, len(self.classnames)).tolist()
        fitted = copy.copy(self.lrfitted)
        fit = fitted["glmnet.fit"] = copy.copy(fitted["glmnet.fit"])
        fit["classnames"] = new
        if len(new) > 2:
            fit["beta"] = dict(zip(new, fit["beta"].values(), strict=True))
            fit.update({name: fit[name].set_axis(new) for name in ("a0", "dfmat")})
        return replace(self, y=self.y.cat.rename_categories(new), lrfitted=fitted)

    def fit_arguments(self, y: Matrix | None) -> dict[str, Any]:
        given = super().fit_arguments(y)
        measure = {"type_measure": self.lrfitted["name"].index[0]}
        return {"standardize": True, "intercept": True} | given | measure | (self.vectors or {})

    def doubts(self, y: Matrix | None) -> list[str]:
        return [] if self.vectors else ["Other folds: pass the seed that R had, as seed=."]

    def comparable(self) -> Self:
        """Keep what the data decide. Features that always occur together can trade coefficients."""
        kept = {name: self.lrfitted[name] for name in ("lambda.min", "lambda.1se")}
        model = self.by_docname()
        return replace(model, lrfitted=kept | {"probabilities": model.unit_scores()})

    @public
    def predict(
        self,
        newdata: Dfm | None = None,
        *,
        type: Literal["class", "probability", "top", "all"] = "class",
        force: bool = True,
        s: Penalty = "lambda.1se",
    ) -> Any:
        """Return each document's likeliest class, or a table with a column for each class.

        Args:
            newdata: A dfm. By default the one that was fitted.
            type: As in R, "probability" puts the second of two classes first. "all" keeps their
                order, and "top" is "class".
            force: Match its features to the model's, and do not refuse others.
            s: The penalty. "lambda.min" had the least loss, and "lambda.1se" is the highest within
                one standard error of that.
        """
        x = self._conformed(newdata, force)
        links = self._links(x, s)
        if type in ("class", "top"):
            return labelled(links.argmax(axis=1), self.categories, x)
        table = self._table(x, probabilities(links))
        return table.iloc[:, ::-1] if type == "probability" and self.type == "binomial" else table

    @public
    def coef(self, *, s: Penalty = "lambda.1se") -> pd.DataFrame:  # type: ignore[override]
        """Return the "(Intercept)" and each feature (rows), for each class or the second of two."""
        values = self._coefficients(s)
        rows = ["(Intercept)", *self._features()]
        return pd.DataFrame(values, rows, self.categories[-values.shape[1] :])

    def summary(self, n: int = 30) -> Summary:
        """Return the call, the two chosen penalties, and the first `n` coefficients."""
        chosen = {f"lambda {key}": self.lrfitted[f"lambda.{key}"] for key in ("min", "1se")}
        first = {"estimated.feature.scores": self.coef().head(check.integer("n", n))}
        return Summary({"call": str(self.call)} | chosen | first)

    @property
    def _fit(self) -> Any:
        return vars(self)["lrfitted"]["glmnet.fit"]  # which is slow to lend

    def _betas(self) -> list[Any]:
        beta = self._fit["beta"]
        return list(beta.values()) if isinstance(beta, dict) else [beta]

    def _features(self) -> "pd.Index[str]":
        return index_of(self._betas()[0].dimnames[0])

    def _coefficients(self, s: Penalty) -> Floats:
        if isinstance(s, str):
            s = vars(self)["lrfitted"][check.choice("s", s, ("lambda.1se", "lambda.min"))]
        shares = between(np.atleast_1d(self._fit["lambda"]), check.number("s", s, 0))
        slopes = np.column_stack([beta @ shares for beta in self._betas()])
        return np.vstack([np.atleast_2d(self._fit["a0"]) @ shares, slopes])

    def _links(self, x: Dfm, s: Penalty = "lambda.1se") -> Floats:
        values = self._coefficients(s)
        return class_links((x.matrix @ values[1:] + values[0]).T).T

    def __repr__(self) -> str:
        return (
            f"{super().__repr__()}\n\n{len(self.data):,} training documents; "
            f"{len(self._features()):,} fitted features.\nMethod: {self.algorithm}"
        )


def between(lambdas: Floats, penalty: float) -> Floats:
    """Return each fit's share in the model at a penalty, which lies on a line between two."""
    steps = np.arange(len(lambdas))
    return np.asarray(np.maximum(1 - abs(steps - np.interp(-penalty, -lambdas, steps)), 0))


def class_links(links: Floats) -> Floats:
    """Return a row for each class: of two, only the second has a linear predictor of its own."""
    return np.vstack([np.zeros_like(links), links]) if len(links) == 1 else links
