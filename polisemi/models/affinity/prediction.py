"""The affinities that a model predicts, and their residuals."""

from typing import Literal

import numpy as np
import pandas as pd

from polisemi.interface import check
from polisemi.interface.calls import public, register
from polisemi.interface.r_lists import RResult
from polisemi.models.affinity.estimate import labelled
from polisemi.models.verbs import coef


class AffinityPrediction(RResult):
    """What `predict()` returns for an affinity model, as R's list.

    It has the parts that `affinity()` gives, the documents as "newdata", which of them were used
    to "train" the model, the model's "p", and the "level".
    """

    r_class = ("predict.textmodel_affinity", "list")

    def coef(self) -> pd.DataFrame:
        """Return each document's (rows) affinity to each class (columns)."""
        return pd.DataFrame(self["coefficients"])

    def __repr__(self) -> str:
        return f"Affinities:\n{self['coefficients']}\n\nStandard errors:\n{self['se']}"


register(coef, AffinityPrediction)(AffinityPrediction.coef)


def rates_of(name: str, prediction: object) -> pd.DataFrame:
    """Check for predicted affinities, which R may have saved, and return their `p`."""
    if not isinstance(prediction, AffinityPrediction):
        raise TypeError(
            f"{name} must be what predict() returns for textmodel_affinity(), got "
            f"{check.shown(prediction)}"
        )
    rates, features, classes = labelled("p", prediction["p"])
    return pd.DataFrame(rates.toarray(), features, classes)


@public
def residuals(
    object: AffinityPrediction, *, type: Literal["response", "pearson"] = "response"
) -> pd.DataFrame:
    """Return how far each count is from what the affinities imply. R: `residuals()`.

    The table is dense, and missing for features outside the model's support.

    Args:
        object: What `predict()` returns for an affinity model.
        type: "pearson" divides by the root of the expected count.

    >>> x = ps.dfm(ps.tokens(["tax tax war", "war war tax"]))
    >>> ps.residuals(ps.predict(ps.textmodel_affinity(x, ["a", "b"]))).round(2)
            tax   war
    text1  0.42 -0.42
    text2 -0.42  0.42
    """
    p, x = rates_of("object", object), object["newdata"]
    shares = np.asarray(object["coefficients"])
    expected = shares @ p.to_numpy().T * x.matrix.sum(axis=1)[:, None]
    expected[:, ~np.asarray(object["support"], bool)] = np.nan
    gaps = x.matrix.toarray() - expected
    if type == "pearson":
        with np.errstate(invalid="ignore"):  # in a document with no tokens
            gaps /= np.sqrt(expected)
    return pd.DataFrame(gaps, x.documents.index, p.index, copy=False)


@public
def rstandard(model: AffinityPrediction) -> pd.DataFrame:
    """Return `residuals(model, type="pearson")`. R: `rstandard()`.

    Args:
        model: What `predict()` returns for an affinity model.

    >>> x = ps.dfm(ps.tokens(["tax tax war", "war war tax"]))
    >>> ps.rstandard(ps.predict(ps.textmodel_affinity(x, ["a", "b"]))).shape
    (2, 2)
    """
    return residuals(model, type="pearson")
