"""colSums(), rowSums(), colMeans(), rowMeans() and t()."""

from dataclasses import replace
from typing import overload

import numpy as np
import pandas as pd

from polisemi._dfm import fcm_object
from polisemi._dfm.arithmetic import with_values
from polisemi._dfm.cells import transposed
from polisemi._dfm.coerce import bare_dfm
from polisemi._dfm.fcm_object import Fcm
from polisemi._dfm.matrix import FeatureMatrix, check_matrix
from polisemi._dfm.object import Dfm
from polisemi.compute.arrays import Floats
from polisemi.interface.calls import public
from polisemi.objects.metadata import Metadata


@public
def colSums(x: FeatureMatrix, *, na_rm: bool = False) -> "pd.Series[float]":
    """Return the total of each column of a dfm or an fcm. R: `colSums()`.

    Args:
        x: A dfm or an fcm.
        na_rm: Leave out cells that are NaN.

    >>> ps.colSums(ps.dfm(ps.tokens(["tax war", "tax"]))).to_dict()
    {'tax': 2.0, 'war': 1.0}
    """
    return check_matrix(x).by_feature(_totals(x, 0, na_rm))


@public
def rowSums(x: FeatureMatrix, *, na_rm: bool = False) -> "pd.Series[float]":
    """Return the total of each row. The arguments are `colSums`'s. R: `rowSums()`.

    >>> ps.rowSums(ps.dfm(ps.tokens(["tax war", "tax"]))).to_dict()
    {'text1': 2.0, 'text2': 1.0}
    """
    return check_matrix(x).rows.series(_totals(x, 1, na_rm))


@public
def colMeans(x: FeatureMatrix, *, na_rm: bool = False) -> "pd.Series[float]":
    """Return the mean of each column. The arguments are `colSums`'s. R: `colMeans()`.

    >>> ps.colMeans(ps.dfm(ps.tokens(["tax war", "tax"]))).to_dict()
    {'tax': 1.0, 'war': 0.5}
    """
    return check_matrix(x).by_feature(_means(x, 0, na_rm))


@public
def rowMeans(x: FeatureMatrix, *, na_rm: bool = False) -> "pd.Series[float]":
    """Return the mean of each row. The arguments are `colSums`'s. R: `rowMeans()`.

    >>> ps.rowMeans(ps.dfm(ps.tokens(["tax war", "tax"]))).to_dict()
    {'text1': 1.0, 'text2': 0.5}
    """
    return check_matrix(x).rows.series(_means(x, 1, na_rm))


def _totals(x: FeatureMatrix, axis: int, na_rm: bool) -> Floats:
    if na_rm:
        values = x.matrix.data
        x = replace(x, matrix=with_values(x.matrix, np.where(np.isnan(values), 0, values)))
    return x.row_sums() if axis else x.column_sums()


def _means(x: FeatureMatrix, axis: int, na_rm: bool) -> Floats:
    totals = _totals(x, axis, na_rm)
    gaps = with_values(x.matrix, np.isnan(x.matrix.data)).sum(axis=1 if axis else 0) if na_rm else 0
    with np.errstate(invalid="ignore"):  # the mean of nothing is NaN
        return np.asarray(totals / (x.shape[axis] - gaps))


@overload
def t(x: Fcm) -> Fcm: ...
@overload
def t(x: Dfm) -> Dfm: ...
@public
def t(x: FeatureMatrix) -> FeatureMatrix:
    """Return a dfm or an fcm with rows and columns swapped, without docvars or metadata. R: `t()`.

    >>> ps.t(ps.dfm(ps.tokens("tax war tax"))).to_pandas()
         text1
    tax    2.0
    war    1.0
    """
    if isinstance(x, Fcm):
        return replace(x.transposed(), metadata=Metadata(object=dict(fcm_object.SETTINGS)))
    return bare_dfm(transposed(check_matrix(x).matrix), x.features, x.rows.names.to_pylist())
