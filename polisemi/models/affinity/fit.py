"""textmodel_affinity()."""

from collections.abc import Mapping
from typing import Any, TypedDict, Unpack, overload

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from polisemi._dfm.checks import check_amounts
from polisemi._dfm.object import Dfm, check_dfm
from polisemi.frames.tables import classed
from polisemi.interface import check
from polisemi.interface.calls import public
from polisemi.interface.messages import arg, listing, worded
from polisemi.interface.progress import insist_on_progress, progress
from polisemi.interface.types import OneOrMore, PerDocument
from polisemi.models.affinity.estimate import smoothing
from polisemi.models.affinity.model import AffinityModel, classes_of
from polisemi.models.affinity.prediction import AffinityPrediction
from polisemi.models.base import Call
from polisemi.models.rows import group_sums
from polisemi.models.supervised import as_classes, given_values

type Excluded = OneOrMore[str | int | np.bool_] | None


class _Options(TypedDict, total=False):
    exclude: Excluded
    smooth: OneOrMore[float]
    ref_smooth: float
    verbose: bool


@overload
def textmodel_affinity(x: Dfm, y: PerDocument, **options: Unpack[_Options]) -> AffinityModel: ...
@overload
def textmodel_affinity(
    x: Mapping[str, Dfm], y: PerDocument, **options: Unpack[_Options]
) -> AffinityPrediction: ...
@public
def textmodel_affinity(
    x: Dfm | Mapping[str, Dfm],
    y: PerDocument,
    *,
    exclude: Excluded = None,
    smooth: OneOrMore[float] = 0.5,
    ref_smooth: float = 0.5,
    verbose: bool = False,
) -> AffinityModel | AffinityPrediction:
    """Return a model of documents as mixtures of a few known classes' words.

    R: `quanteda.textmodels::textmodel_affinity()`, after Perry and Benoit (2017).

    Args:
        x: A dfm. With the result of `bootstrap_dfm()`, what is returned is the prediction for the
            original documents, with the spread over the resamples as its "se".
        y: Each document's class, or the name of a docvar that has them. Documents whose class is
            missing are not learnt from.
        exclude: Features to ignore: by name, by a flag for each, or counted from 1.
        smooth: The tokens that every document is taken to have from each class beforehand.
        ref_smooth: What is added to each feature's count in each class.
        verbose: Report progress even where there is no terminal.

    >>> x = ps.dfm(ps.tokens(["tax cuts", "public services", "tax tax tax services"]))
    >>> ps.coef(ps.predict(ps.textmodel_affinity(x, ["right", "left", None]))).round(2).tail(1)
           left  right
    text3  0.27   0.73
    """
    call = Call.of(textmodel_affinity, locals() | {"y": None})
    if isinstance(x, Mapping):
        with insist_on_progress(verbose):
            return _bootstrapped(x, y, exclude=exclude, smooth=smooth, ref_smooth=ref_smooth)
    check_amounts(check_dfm(x), "x")
    given = classes_of(as_classes(given_values(x, y)))
    used, rows = given.remove_unused_categories(), np.flatnonzero(given.codes >= 0)
    classes, features = used.categories, x.feature_index
    if len(classes) < 2:
        raise ValueError("y must have at least two different classes that are not missing")
    counts = group_sums(x.matrix, rows, used.codes[rows], len(classes))
    counts[:, _excluded(features, exclude)] = 0
    if len(empty := classes[~counts.any(axis=1)]):
        raise ValueError(f"there are no tokens to learn from in the class {listing(empty)}")
    support = counts.any(axis=0)
    counts[:, support] += check.number("ref_smooth", ref_smooth, 0, 1e100)
    return AffinityModel(
        data=x,
        y=x.documents.series(given),
        p=pd.DataFrame(counts.T / counts.sum(axis=1), features, classes),
        support=pd.Series(support, features),
        smooth=smoothing(smooth, len(classes)),
        call=call,
        version=None,
    )


def _excluded(features: pd.Index[str], exclude: Excluded) -> NDArray[np.bool_]:
    items = [] if exclude is None else check.vector(exclude)
    if check.are_strings(items):
        return features.isin(items)
    if all(isinstance(item, bool | np.bool_) for item in items):
        if len(items) != len(features):
            need = f"a flag for each of {len(features):,} features, got {len(items):,}"
            raise ValueError(worded(t"{arg('exclude')} must have {need}"))
        return np.array(items)
    numbers = [check.integer("exclude", item, 1, len(features)) for item in items]
    return np.isin(np.arange(1, len(features) + 1), numbers)


def _bootstrapped(samples: Mapping[str, Dfm], y: PerDocument, **options: Any) -> AffinityPrediction:
    if len(samples) < 2:
        raise ValueError("x must be a dfm, or bootstrap_dfm()'s result with at least one resample")
    original, *others = (check_dfm(sample) for sample in samples.values())
    classes = given_values(original, y).array
    prediction = textmodel_affinity(original, classes, **options).predict()
    shares = [prediction.coef()]
    with progress("Fitting the resamples", len(others)) as advance:
        for sample in others:
            shares.append(textmodel_affinity(sample, classes, **options).predict().coef())
            advance(1)
    spread = np.std(shares, axis=0, ddof=1)
    prediction["se"] = classed(pd.DataFrame(spread, shares[0].index, shares[0].columns), "matrix")
    return prediction
