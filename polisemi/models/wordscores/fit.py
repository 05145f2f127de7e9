"""textmodel_wordscores()."""

from typing import Literal

import numpy as np
import pandas as pd

from polisemi._dfm.checks import check_amounts
from polisemi._dfm.object import Dfm, check_dfm
from polisemi.compute.arrays import Floats
from polisemi.interface import check
from polisemi.interface.calls import public
from polisemi.interface.messages import arg, listing, plural, warn, worded
from polisemi.interface.types import PerDocument
from polisemi.models.base import Call
from polisemi.models.supervised import given_values
from polisemi.models.wordscores.model import WordscoresModel


@public
def textmodel_wordscores(
    x: Dfm, y: PerDocument, *, scale: Literal["linear", "logit"] = "linear", smooth: float = 0
) -> WordscoresModel:
    """Return scores for words, learnt from documents whose positions are known.

    R: `quanteda.textmodels::textmodel_wordscores()`, after Laver, Benoit and Garry (2003).

    Args:
        x: A dfm.
        y: Each document's position, or the name of a docvar that has them. Documents whose
            position is missing are not learnt from, and `predict()` places them with the rest.
        scale: "linear" scores a word by the mean position of its uses. "logit" takes the log of
            the ratio of its rates in two reference documents.
        smooth: What is added to each feature's count in each reference document.

    >>> x = ps.dfm(ps.tokens(["tax cuts", "public services", "tax tax tax services"]))
    >>> ps.predict(ps.textmodel_wordscores(x, [1, -1, None])).tolist()
    [1.0, -1.0, 0.5]
    """
    call = Call.of(textmodel_wordscores, locals() | {"y": None})
    check_amounts(check_dfm(x), "x")
    smooth, scores = check.number("smooth", smooth, 0), _scores(x, y)
    rows = np.flatnonzero(~np.isnan(scores))
    counts = x.matrix[rows]
    sizes = counts.sum(axis=1)
    if len(np.unique(scores[rows][sizes > 0])) < 2:
        need = "different scores to at least two documents that have tokens"
        raise ValueError(worded(t"{arg('y')} must give {need}"))
    if not sizes.all():
        empty = x.documents.name_index[rows[sizes == 0]]
        warn(f"reference documents have no tokens: {listing(empty)}")
    sizes += smooth * x.shape[1]
    per_token = np.divide(1, sizes, out=np.zeros(len(rows)), where=sizes > 0)

    def rates(weights: Floats) -> Floats:
        """Return the weighted sum of each feature's rates in the reference documents."""
        return np.asarray((weights * per_token) @ counts + smooth * (weights @ per_token))

    with np.errstate(invalid="ignore", divide="ignore"):
        if scale == "linear":
            words = rates(scores[rows]) / rates(np.ones(len(rows)))
        else:
            scores[rows] = _poles(scores[rows])
            words = np.log(rates(scores[rows].clip(0))) - np.log(rates((-scores[rows]).clip(0)))
    if infinite := int(np.isinf(words).sum()):
        problem = f"{plural(infinite, 'feature')} of only one document got infinite scores"
        warn(worded(t"{problem}: pass {arg('smooth', 0.5)}"))
    return WordscoresModel(
        data=x,
        y=x.documents.series(scores),
        wordscores=pd.Series(words, x.feature_index).dropna(),
        scale=scale,
        call=call,
        version=None,
    )


def _scores(x: Dfm, y: PerDocument) -> Floats:
    given = given_values(x, y)
    known = given.dropna().astype(object)
    if pd.api.types.infer_dtype(known) not in (
        "integer",
        "floating",
        "mixed-integer-float",
        "empty",
    ):
        odd = next((v for v in known if isinstance(v, str)), known.iloc[0])
        raise TypeError(worded(t"{arg('y')} must hold numbers, got {check.shown(odd)}"))
    scores = given.astype(object).to_numpy(na_value=np.nan).astype(np.float64)
    if np.isinf(scores).any():
        raise ValueError(worded(t"{arg('y')} must hold finite numbers or missing values"))
    return scores


def _poles(scores: Floats) -> Floats:
    if len(scores) != 2:
        raise ValueError(
            worded(t"{arg('scale', 'logit')} takes two reference documents, got {len(scores)}")
        )
    poles = np.sign(scores - scores[::-1])
    if (poles != scores).any():
        warn("for the logit scale, the reference scores were rescaled to -1 and 1")
    return poles
