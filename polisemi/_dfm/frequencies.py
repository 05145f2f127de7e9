"""docfreq(), featfreq(), topfeatures() and sparsity()."""

import math
from functools import singledispatch
from typing import Any, Literal

import numpy as np
import pandas as pd

from polisemi._dfm.arithmetic import with_values
from polisemi._dfm.group import dfm_group
from polisemi._dfm.matrix import FeatureMatrix, check_matrix
from polisemi._dfm.object import check_dfm
from polisemi._dfm.totals import counts_above
from polisemi.compute.arrays import Floats, Positions, highest
from polisemi.interface import check
from polisemi.interface.calls import public
from polisemi.interface.messages import warn
from polisemi.interface.types import Groups
from polisemi.objects.ends import leading
from polisemi.text import strings

type DocumentScheme = Literal["count", "inverse", "inversemax", "inverseprob", "unary"]


@public
def docfreq(
    x: FeatureMatrix,
    scheme: DocumentScheme = "count",
    *,
    base: float = 10,
    smoothing: float = 0,
    k: float = 0,
    threshold: float = 0,
) -> "pd.Series[Any]":
    """Return the number of documents that each feature is in, or a weight from it. R: `docfreq()`.

    Args:
        x: A dfm or an fcm.
        scheme: With `df` for the "count" among `N` documents, "inverse" is
            `log(smoothing + N / (k + df))`, "inversemax" has the largest `df` in place of `N`,
            "inverseprob" is `max(0, log((N - df) / (k + df)))`, and "unary" is 1.
        base: The base of the logarithm.
        smoothing: Added before the logarithm is taken.
        k: Added to the count in the denominator.
        threshold: A document counts if its value is above this.

    >>> ps.docfreq(ps.dfm(ps.tokens(["tax tax war", "tax"]))).to_dict()
    {'tax': 2, 'war': 1}
    """
    if not scheme.startswith("inverse") and (base, smoothing, k) != (10, 0, 0):
        warn(f'base, smoothing and k have no effect with scheme="{scheme}"')
    weights = document_weights(check_matrix(x), scheme, base, smoothing, k, threshold)
    return x.by_feature(weights) if len(x) else x.by_feature(weights)[:0]


def document_weights(
    x: FeatureMatrix,
    scheme: str,
    base: float,
    smoothing: float = 0,
    k: float = 0,
    threshold: float = 0,
) -> Any:
    """Return the values of `docfreq()`."""
    smoothing, k = check.number("smoothing", smoothing), check.number("k", k, 0)
    scale = log_of_base(base)
    counts = document_frequencies(x, check.number("threshold", threshold))
    if scheme in ("count", "unary"):
        return counts if scheme == "count" else np.ones(len(counts))
    with np.errstate(all="ignore"):  # a feature in no document gets Inf, as in R
        if scheme == "inverseprob":
            return np.maximum(0, np.log((len(x) - counts) / (k + counts)) / scale)
        most = len(x) if scheme == "inverse" else counts.max(initial=0)
        return np.log(smoothing + most / (k + counts)) / scale


def log_of_base(base: float) -> float:
    """Check the base of a logarithm, and return what a natural one is divided by."""
    if check.number("base", base) <= 0 or base == 1:
        raise ValueError(f"base must be positive and not 1, got {check.shown(base)}")
    return math.log(base)


@singledispatch
def document_frequencies(x: FeatureMatrix, threshold: float = 0) -> Positions:
    """Return the number of documents in which each feature's value is above `threshold`."""
    matrix = x.matrix
    if threshold >= 0:
        return counts_above(matrix, threshold)
    # Below zero the cells that are not stored count too, so count those that fail instead.
    return len(x) - counts_above(with_values(matrix, matrix.data <= threshold), 0)


@public
def featfreq(x: FeatureMatrix) -> "pd.Series[float]":
    """Return the total of each feature in a dfm or an fcm. R: `featfreq()`.

    >>> ps.featfreq(ps.dfm(ps.tokens(["tax tax war", "tax"]))).to_dict()
    {'tax': 3.0, 'war': 1.0}
    """
    return check_matrix(x).by_feature(x.column_sums())


@public
def topfeatures(
    x: FeatureMatrix,
    n: float = 10,
    *,
    decreasing: bool = True,
    scheme: Literal["count", "docfreq"] = "count",
    groups: Groups | None = None,
) -> Any:
    """Return the most frequent features with their frequencies, as a Series. R: `topfeatures()`.

    Args:
        x: A dfm or an fcm.
        n: The number of features. A negative one leaves out that many.
        decreasing: False gives the least frequent.
        scheme: Rank by total "count", or by "docfreq".
        groups: A docvar's name or a value for each document, to get a dict with a Series for
            each group. As in R, a group is then one document, so its "docfreq" is 1 or 0.

    >>> ps.topfeatures(ps.dfm(ps.tokens("to be or not to be")), 2).to_dict()
    {'to': 2.0, 'be': 2.0}
    """
    size = leading(n, check_matrix(x).shape[1])
    if 0 in x.shape:
        return x.by_feature(0.0)[:0]

    def top(values: Any) -> "pd.Series[Any]":
        picked = ranked(values, decreasing, size)
        picked = picked[~np.isnan(values[picked])]
        return pd.Series(values[picked], strings.to_index(x.column_names.take(picked)), copy=False)

    if groups is None:
        return top(x.column_sums() if scheme == "count" else document_frequencies(x))
    grouped = dfm_group(check_dfm(x), groups, force=True)
    rows = (grouped.matrix[i : i + 1].toarray()[0] for i in range(len(grouped)))
    tops = (top(row if scheme == "count" else (row > 0).astype(np.int64)) for row in rows)
    return dict(zip(grouped.documents.names.to_pylist(), tops, strict=True))


def ranked(values: Floats, decreasing: bool, size: int | None = None) -> Positions:
    """Return R's `order(values)`, or the first `size` of it: ties stay, and NaN goes last."""
    return highest(values if decreasing else -values, size)


@public
def sparsity(x: FeatureMatrix) -> float:
    """Return the share of the cells of a dfm or an fcm that are empty. R: `sparsity()`.

    As in R, a count that weighting turned to zero does not leave its cell empty.

    >>> ps.sparsity(ps.dfm(ps.tokens(["tax war", "tax"])))
    0.25
    """
    cells = math.prod(check_matrix(x).shape)
    return 1 - x.matrix.nnz / cells if cells else math.nan
