"""textmodel_svmlin()."""

import numpy as np
import pandas as pd

from polisemi._dfm.checks import check_training
from polisemi._dfm.object import Dfm, check_dfm
from polisemi.compute.arrays import Floats
from polisemi.interface import check
from polisemi.interface.calls import public
from polisemi.interface.messages import arg, listing, worded
from polisemi.interface.types import PerDocument
from polisemi.models.base import Call
from polisemi.models.rows import group_sums
from polisemi.models.supervised import given_classes
from polisemi.models.svmlin.model import SvmlinModel


@public
def textmodel_svmlin(
    x: Dfm,
    y: PerDocument,
    *,
    intercept: bool = True,
    lambda_: float = 1,
    cp: float = 1,
    cn: float = 1,
    scale: bool = False,
    center: bool = False,
) -> SvmlinModel:
    """Return a linear SVM for two classes. R: `quanteda.textmodels::textmodel_svmlin()`.

    As in R, it separates the two classes' summed counts, and not their single documents.

    Args:
        x: A dfm, which may be weighted.
        y: Each document's class, or the name of a docvar that has them. Documents whose class is
            missing are not learnt from.
        intercept: Add a feature that is always 1.
        lambda_: R's `lambda`, the penalty on the squares of the weights.
        cp: With `cn`, the cost of an error in the second class, and in the first.
        scale: Standardize each feature across the two sums. As in R, this and `center` change the
            weights, and not the documents that are classified.
        center: Take each feature's mean from the two sums.

    >>> x = ps.dfm(ps.tokens(["tax budget", "army war", "a war on the army", "tax"]))
    >>> ps.predict(ps.textmodel_svmlin(x, ["economy", "defense", "defense", None])).tolist()
    ['economy', 'defense', 'defense', 'economy']
    """
    call = Call.of(textmodel_svmlin, locals() | {"y": None})
    check_training(check_dfm(x), signed=True)
    for name, value in {"lambda_": lambda_, "cp": cp, "cn": cn}.items():
        if not 0 < check.number(name, value) < np.inf:
            raise ValueError(worded(t"{arg(name)} must be above 0, got {value}"))
    classes = given_classes(x, y).cat.remove_unused_categories()
    if len(names := classes.cat.categories) > 2:
        raise ValueError(f"y must have two classes, got {listing(names)}: use textmodel_lr()")

    codes = classes.cat.codes.to_numpy()
    sums = group_sums(x.matrix, np.flatnonzero(codes >= 0), codes[codes >= 0], 2)
    if scale or center:
        sums -= sums.mean(axis=0)
    if scale:
        sums = np.sign(sums) / np.sqrt(2)  # which is any two different numbers, standardized
    points = np.column_stack([np.ones((2, int(intercept))), sums])
    weights = _separating(points * [[-1], [1]], lambda_ / np.array([cn, cp]))
    return SvmlinModel(
        data=x,
        y=classes,
        weights=pd.Series(weights, ["intercept"] * intercept + list(x.features)),
        intercept=intercept,
        aligned=intercept or None,
        call=call,
        version=None,
    )


def _separating(signed: Floats, slack: Floats) -> Floats:
    """Return the weights with the least squared hinge loss, from the dual of two unknowns."""
    gram = signed @ signed.T + np.diag(slack)
    pulls = np.linalg.solve(gram, np.ones(2))
    if pulls.min() < 0:  # that point is beyond the margin
        pulls = (pulls > 0) / np.diag(gram)
    return np.asarray(pulls @ signed)
