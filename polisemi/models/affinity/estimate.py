"""affinity(), which works on matrices."""

from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from polisemi._dfm.checks import checked_sparse
from polisemi._dfm.object import Dfm
from polisemi.compute.arrays import Floats
from polisemi.frames.tables import classed
from polisemi.interface import check
from polisemi.interface.calls import public
from polisemi.interface.messages import arg, worded
from polisemi.interface.progress import insist_on_progress
from polisemi.interface.types import OneOrMore
from polisemi.models.affinity.newton import mixtures

type ByFeature = Dfm | pd.DataFrame | pd.Series[float] | np.ndarray | sparse.csr_array | list[float]
"""A matrix with a row for each feature, or one such column."""


@public
def affinity(
    p: ByFeature, x: ByFeature, *, smooth: OneOrMore[float] = 0.5, verbose: bool = False
) -> dict[str, Any]:
    """Return the shares in which documents mix distributions of words. R: `affinity()`.

    The dict has the shares as "coefficients" and their "se", with a row for each document. "cov"
    is an array of classes by classes by documents, and "support" marks the features that count.

    Args:
        p: The probability of each feature (rows) in each class (columns).
        x: The count of each feature (rows) in each document (columns).
        smooth: The tokens that every document is taken to have from each class beforehand.
        verbose: Report progress even where there is no terminal.

    >>> p = pd.DataFrame({"left": [0.8, 0.2], "right": [0.2, 0.8]})
    >>> ps.affinity(p, [30, 10])["coefficients"].round(2)
       left  right
    0  0.87   0.13
    """
    (rates, features, classes), (counts, _, documents) = labelled("p", p), labelled("x", x)
    if counts.shape[0] != len(features):
        raise ValueError(
            f"x must have p's {len(features):,} features as rows, got {counts.shape[0]:,}"
        )
    with insist_on_progress(verbose):
        table = pd.DataFrame(rates.toarray(), features, classes)
        return affinities(table, counts.T.tocsr(), documents, smoothing(smooth, len(classes)))


def affinities(
    p: pd.DataFrame, counts: sparse.csr_array, documents: pd.Index[Any], smooth: Floats
) -> dict[str, Any]:
    """Return what `affinity()` does, for counts with a row for each document."""
    support = (p != 0).any(axis=1)
    shares, cov = mixtures(supported(counts, support), p.to_numpy(np.float64), smooth)
    errors = np.sqrt(cov.diagonal(axis1=1, axis2=2).clip(0))
    return {
        "coefficients": classed(pd.DataFrame(shares, documents, p.columns), "matrix"),
        "se": classed(pd.DataFrame(errors, documents, p.columns), "matrix"),
        "cov": cov.transpose(1, 2, 0),
        "smooth": smooth,
        "support": support,
    }


def supported(counts: sparse.csr_array, support: pd.Series[bool]) -> sparse.csr_array:
    """Return the counts with no cell outside the support."""
    kept = counts.copy()
    kept.data *= np.asarray(support, bool)[kept.indices]
    kept.eliminate_zeros()
    return kept


def smoothing(smooth: object, classes: int) -> Floats:
    """Check for one amount of smoothing, or one for each class."""
    values = [check.number("smooth", value, 0, 1e100) for value in check.vector(smooth)]
    if len(values) not in (1, classes):
        need = f"one value, or one for each of {classes} classes, got {len(values)}"
        raise ValueError(worded(t"{arg('smooth')} must have {need}"))
    return np.resize(np.array(values, np.float64), classes)


def labelled(name: str, x: ByFeature) -> tuple[sparse.csr_array, pd.Index[Any], pd.Index[Any]]:
    """Check for a matrix of amounts, and return it with the labels of its rows and columns."""
    axes: list[pd.Index[Any]]
    if isinstance(x, Dfm):
        matrix, axes = x.matrix, [x.documents.index, x.feature_index]
    elif sparse.issparse(x):
        matrix = checked_sparse(x)
        names = getattr(x, "dimnames", (None, None))  # of one that R saved
        axes = [pd.Index(n or range(size)) for n, size in zip(names, matrix.shape, strict=True)]
    else:
        table = pd.DataFrame(x)
        matrix, axes = sparse.csr_array(table.to_numpy(np.float64)), table.axes
    if not (np.isfinite(matrix.data) & (matrix.data >= 0)).all():
        raise ValueError(f"{name} must have no negative, infinite or missing values")
    return matrix, axes[0], axes[1]
