"""textmodel_nb()."""

from typing import Literal

import numpy as np
import pandas as pd

from polisemi._dfm.checks import check_training
from polisemi._dfm.object import Dfm, check_dfm
from polisemi.interface import check
from polisemi.interface.calls import public
from polisemi.interface.messages import listing, warn
from polisemi.interface.types import PerDocument
from polisemi.models.base import Call
from polisemi.models.naive_bayes.model import Distribution, NaiveBayesModel, evidence
from polisemi.models.rows import group_sums
from polisemi.models.supervised import given_classes


@public
def textmodel_nb(
    x: Dfm,
    y: PerDocument,
    *,
    smooth: float = 1,
    prior: Literal["uniform", "docfreq", "termfreq"] = "uniform",
    distribution: Distribution = "multinomial",
) -> NaiveBayesModel:
    """Return a naive Bayes classifier. R: `quanteda.textmodels::textmodel_nb()`.

    Args:
        x: A dfm, which may be weighted.
        y: Each document's class, or the name of a docvar that has them. Documents whose class is
            missing are not learnt from, and `predict()` classifies them with the rest.
        smooth: What is added to each feature's count in each class.
        prior: The classes are equally likely beforehand, or as frequent as their documents
            ("docfreq") or their tokens ("termfreq").
        distribution: "multinomial" counts a feature's tokens, and "Bernoulli" only its presence.

    >>> x = ps.dfm(ps.tokens(["tax budget", "army war", "a tax on war budgets", "tax"]))
    >>> ps.predict(ps.textmodel_nb(x, ["economy", "defense", "defense", None])).tolist()
    ['economy', 'defense', 'defense', 'economy']
    """
    call = Call.of(textmodel_nb, locals() | {"y": None})
    check_training(check_dfm(x))
    smooth, given = check.number("smooth", smooth, 0), given_classes(x, y)
    codes, classes = given.cat.codes.to_numpy(), given.cat.categories
    coded = np.flatnonzero(codes >= 0)
    documents = np.bincount(codes[coded], minlength=len(classes))
    if not documents.all():
        warn(
            f"no document has the class {listing(classes[documents == 0])}, which may be predicted "
            "all the same: call y.cat.remove_unused_categories() first"
        )

    counts = group_sums(evidence(x, distribution), coded, codes[coded], len(classes))
    with np.errstate(invalid="ignore"):  # a class with no tokens, and no smoothing
        if distribution == "multinomial":
            counts += smooth
            param = counts / counts.sum(axis=1, keepdims=True)
        else:
            param = (counts + smooth) / (documents[:, None] + 2 * smooth)
    sizes = {"uniform": np.ones(len(classes)), "docfreq": documents, "termfreq": counts.sum(axis=1)}
    return NaiveBayesModel(
        data=x,
        y=given,
        distribution=distribution,
        smooth=smooth,
        priors=pd.Series(sizes[prior] / sizes[prior].sum(), classes),
        param=pd.DataFrame(param, classes, x.feature_index, copy=False),
        call=call,
        version=None,
    )
