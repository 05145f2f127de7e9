"""A fitted affinity model."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import pandas as pd

from polisemi._dfm.coerce import Matrix
from polisemi._dfm.object import Dfm
from polisemi.compute.arrays import Floats
from polisemi.display.labels import as_factor
from polisemi.frames.tables import classed
from polisemi.interface.calls import public
from polisemi.interface.messages import listing, plural, warn
from polisemi.models.affinity.estimate import affinities
from polisemi.models.affinity.prediction import AffinityPrediction
from polisemi.models.declaration import Declaration, RClass
from polisemi.models.estimates import check_level, matched, position_table
from polisemi.models.kinds import ScalingModel
from polisemi.text import strings


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class AffinityModel(ScalingModel):
    """The result of `textmodel_affinity()`. R's `model$x` is `data`.

    As a scale, it runs from 0 to 1: a document's position is its affinity to the last class.

    Attributes:
        y: Each document's given class.
        p: The probability of each feature (rows) in each class (columns).
        support: Whether any class has each feature.
        smooth: The smoothing of each class's affinity.
    """

    declaration = Declaration(
        fitted_by=("textmodel_affinity",),
        in_r=RClass(
            package="quanteda.textmodels",
            version="0.9.10",
            classes=("textmodel_affinity",),
            fields="smooth x y p support call",
            renamed={"x": "data"},
            plain=("y",),
        ),
        by_document=("y",),
        arguments=("y", "smooth"),
    )

    smooth: Floats
    y: "pd.Series[Any]"
    p: pd.DataFrame
    support: "pd.Series[bool]"

    @classmethod
    def from_fields(cls, fields: dict[str, Any]) -> Self | None:
        if "data" not in fields:
            return None
        fields["y"] = fields["data"].documents.series(classes_of(fields["y"]))
        fields["smooth"] = np.array(fields["smooth"], np.float64, ndmin=1)
        return super().from_fields(fields)

    def word_weights(self) -> "pd.Series[float]":
        """Return the log of each feature's rate in the last class over its mean in the others."""
        p = self.p[self.support]
        with np.errstate(divide="ignore"):
            return pd.Series(np.log(p.iloc[:, -1] / p.iloc[:, :-1].mean(axis=1)))

    def positions(self, newdata: Dfm | None = None) -> pd.DataFrame:
        """Return each document's affinity to the last class, and its standard error."""
        x = self.data if newdata is None else matched(newdata, self.p.index)
        found = affinities(self.p, x.matrix, x.documents.index, self.smooth)
        last = (found[part].to_numpy()[:, -1] for part in ("coefficients", "se"))
        return position_table(matched(x, self.p.index[self.support]), *last)

    @public
    def predict(  # type: ignore[override]
        self, newdata: Dfm | None = None, *, level: float = 0.95
    ) -> AffinityPrediction:
        """Return each document's affinities, for `coef()`, `influence()` and `residuals()`.

        Args:
            newdata: A dfm, whose features are matched to the model's by name.
            level: It is only kept with the result, as in R.
        """
        x = self.data if newdata is None else matched(newdata, self.p.index)
        train = self.y.notna().to_numpy() if newdata is None else np.zeros(len(x), bool)
        found = affinities(self.p, x.matrix, x.documents.index, self.smooth)
        if len(empty := x.documents.name_index[x.matrix @ self.support.to_numpy() == 0]):
            problem = f"{plural(len(empty), 'document')} cannot be scored, and got only the prior"
            warn(f"{problem}, for want of the model's features: {listing(empty)}")
        support, p = found.pop("support"), classed(self.p.copy(deep=False), "matrix")
        return AffinityPrediction(
            found, newdata=x, train=train, level=check_level(level), p=p, support=support
        )

    def fit_arguments(self, y: Matrix | None) -> dict[str, Any]:
        return super().fit_arguments(y) | {"exclude": ~self.support.to_numpy()}

    def __repr__(self) -> str:
        sizes = ", ".join(f"{k}: {n}" for k, n in self.y.value_counts(sort=False).items())
        return (
            f"{super().__repr__()}\n\nTraining documents per class:{sizes}; "
            f"total training features: {len(self.p)}"
        )


def classes_of(y: Any) -> pd.Categorical:
    """Return classes as R's `factor()` has them."""
    codes, levels = as_factor(pd.Series(y))
    return pd.Categorical.from_codes(codes, strings.to_index(levels))
