"""A fitted wordfish model, and its predictions."""

from dataclasses import dataclass, field, replace
from typing import Any, Literal, Self

import numpy as np
import pandas as pd

from polisemi._dfm.coerce import Matrix
from polisemi._dfm.object import Dfm
from polisemi.compute.arrays import Floats
from polisemi.interface import check
from polisemi.interface.calls import public
from polisemi.models.declaration import Declaration, RClass
from polisemi.models.estimates import Estimates, Interval, estimates, matched, position_table
from polisemi.models.kinds import ScalingModel
from polisemi.models.summary import Summary

_BY_DOCUMENT, _BY_FEATURE = ("theta", "alpha", "se_theta"), ("beta", "psi", "phi")


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class WordfishModel(ScalingModel):
    """The result of `textmodel_wordfish()`. R's `model$x` is `data`.

    Attributes:
        theta: Each document's position, with the mean 0 and the standard deviation 1.
        se_theta: Its standard error, which takes the features' estimates as known.
        alpha: The log of each document's relative length.
        beta: How strongly each feature points to the upper end.
        psi: The log of each feature's count in a document in the middle.
        phi: Each feature's dispersion.
        tol: The argument, if it was not the default.
        standards: In a model without documents, what standardized their alpha and theta.
    """

    declaration = Declaration(
        fitted_by=("textmodel_wordfish",),
        in_r=RClass(
            package="quanteda.textmodels",
            version="0.9.10",
            classes=("textmodel_wordfish", "textmodel", "list"),
            fields="x docs features dir dispersion priors theta beta psi alpha phi se.theta call",
            renamed={"x": "data", "se.theta": "se_theta"},
            plain=("theta", "beta", "psi", "alpha", "phi", "se.theta"),
            extras=("tol", "standards"),
        ),
        by_document=_BY_DOCUMENT,
        arguments=("dir", "priors", "dispersion"),
        # Nudging the counts by 1e-13 moved R's estimates by up to 4e-13 of the largest, in four
        # sets of speeches. So the usual 1e-9 holds, but not for each beta that is near 0.
        tolerance=1e-9,
    )
    position_title = "Estimated theta"

    dir: Floats
    dispersion: str
    priors: Floats
    theta: "pd.Series[float]"
    se_theta: "pd.Series[float]"
    alpha: "pd.Series[float]"
    beta: "pd.Series[float]"
    psi: "pd.Series[float]"
    phi: "pd.Series[float]"
    tol: Floats | None = field(default=None, compare=False)
    standards: Floats | None = field(default=None, compare=False)

    @classmethod
    def from_fields(cls, fields: dict[str, Any]) -> Self | None:
        if "data" not in fields:
            return None
        x = fields["data"]
        for name in _BY_DOCUMENT + _BY_FEATURE:
            index = x.documents.index if name in _BY_DOCUMENT else x.feature_index
            fields[name] = pd.Series(np.array(fields[name], np.float64, ndmin=1), index)
        for name in "dir", "priors":
            fields[name] = np.array(fields[name], np.float64)
        return super().from_fields(fields)

    @property
    def docs(self) -> list[str]:
        """The documents' names."""
        return self.data.documents.name_index.tolist()

    @property
    def features(self) -> list[str]:
        """The features."""
        return list(self.data.features)

    def word_weights(self) -> "pd.Series[float]":
        return self.beta

    def word_places(self) -> pd.DataFrame:
        return pd.DataFrame({"Estimated beta": self.beta, "Estimated psi": self.psi})

    def positions(self, newdata: Dfm | None = None) -> pd.DataFrame:
        """Return theta and its error. New documents are placed with the features held fixed."""
        if newdata is None:
            return pd.DataFrame({"position": self.theta, "error": self.se_theta})
        x = matched(newdata, self.beta.index)
        rows, found = x.matrix.sum(axis=1) > 0, np.full((2, len(x)), np.nan)
        if rows.any():
            (problem, words), (length, centre, spread) = self._problem(x[rows]), self._standards()
            alpha, theta = problem.placed(words)
            theta = (theta - centre) / spread
            found[:, rows] = theta, problem.errors(alpha - length, theta, words)
        return position_table(x, *found)

    @public
    def predict(
        self,
        newdata: Dfm | None = None,
        *,
        se_fit: bool = False,
        interval: Interval = "none",
        level: float = 0.95,
    ) -> Estimates:
        """Return each document's position, or a dict of the "fit" and its "se.fit".

        Args:
            newdata: A dfm to place on the model's scale, which R cannot do.
            se_fit: Add the standard errors.
            interval: "confidence" makes the "fit" a table with the bounds "lwr" and "upr".
            level: The share of cases that the interval is to cover.
        """
        return estimates(self.positions(newdata), se_fit, interval, level)

    @public
    def coef(  # type: ignore[override]
        self, margin: Literal["both", "documents", "features"] = "both"
    ) -> pd.DataFrame | dict[str, pd.DataFrame]:
        """Return theta and alpha of the "documents", beta and psi of the "features", or both."""
        both = {
            "documents": pd.DataFrame({"theta": self.theta, "alpha": self.alpha}),
            "features": pd.DataFrame({"beta": self.beta, "psi": self.psi}),
        }
        return both if margin == "both" else both[margin]

    def summary(self, n: int = 30) -> Summary:
        """Return the call, the positions, and the estimates for the first `n` features."""
        documents = pd.DataFrame({"theta": self.theta, "se": self.se_theta})
        first = pd.DataFrame({"beta": self.beta, "psi": self.psi}).head(check.integer("n", n))
        parts = {"estimated.document.positions": documents, "estimated.feature.scores": first}
        return Summary({"call": str(self.call)} | parts)

    def fit_arguments(self, y: Matrix | None) -> dict[str, Any]:
        known: dict[str, Any] = {} if self.tol is None else {"tol": self.tol}
        # R's call may name a variable for the floor, but no estimate is so round a number.
        if round(least := float(self.phi.min()), 6) == least and self.dispersion != "poisson":
            known["dispersion_floor"] = min(least, 1)
        return known | super().fit_arguments(y)

    def doubts(self, y: Matrix | None) -> list[str]:
        return ["The model was changed after the fit, or had another tol, which R does not store."]

    def without_documents(self) -> Self:
        return replace(super().without_documents(), standards=self._standards())

    def _standards(self) -> Floats:
        """A fit ends by standardizing its documents, so new ones are moved as those were."""
        if self.standards is not None:
            return self.standards
        problem, words = self._problem(self.data)
        alpha, theta = problem.placed(words)
        return np.array([alpha.mean(), theta.mean(), theta.std(ddof=1)])

    def _problem(self, x: Dfm) -> tuple[Any, Any]:
        from polisemi.models.wordfish.estimate import Problem, Words

        words = Words(*np.array([self.psi, self.beta, self.phi]))
        if not np.isfinite(words).all():
            raise ValueError("the model did not converge in R: fit it again here")
        return Problem(x.matrix, 1 / self.priors**2), words

    def __repr__(self) -> str:
        (low, high), (documents, features) = self.dir, self.data.shape
        return (
            f"{super().__repr__()}\n\nDispersion: {self.dispersion}; "
            f"direction: {low:.0f} < {high:.0f}; {documents} documents; {features} features."
        )
