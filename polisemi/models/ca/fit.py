"""textmodel_ca()."""

import math
from typing import Any

import numpy as np
import pandas as pd

from polisemi._dfm.checks import check_training
from polisemi._dfm.object import Dfm, check_dfm
from polisemi.compute.arrays import Floats
from polisemi.compute.svd import signs, truncated_svd
from polisemi.interface import check
from polisemi.interface.calls import public
from polisemi.interface.messages import listing, plural, warn
from polisemi.interface.progress import progress
from polisemi.models.base import Call
from polisemi.models.ca.model import CaModel
from polisemi.models.ca.residuals import Residuals
from polisemi.models.kinds import dimension_names

_ROUNDING = 1e-7  # of singular values, which lie between 0 and 1


@public
def textmodel_ca(
    x: Dfm,
    *,
    smooth: float = 0,
    nd: int | None = None,
    sparse: bool = False,
    residual_floor: float = 0.1,
) -> CaModel:
    """Return a correspondence analysis. R: `quanteda.textmodels::textmodel_ca()`.

    In each dimension, the feature that lies furthest from 0 is on the positive side.

    Args:
        x: A dfm. Empty documents and unused features get missing coordinates, with a warning.
        smooth: What is added to every count.
        nd: The number of dimensions, of which the dfm may have fewer. By default three times the
            log of the number of documents or features, whichever is smaller.
        sparse: Take small residuals to be 0, as R does to save memory. Here neither way makes the
            dfm dense, so this serves only to get R's numbers.
        residual_floor: With `sparse`, the largest Pearson residual that counts as small.

    >>> x = ps.dfm(ps.tokens(["tax tax budget", "tax war", "army war war"]))
    >>> ps.coef(ps.textmodel_ca(x))["coef_feature"].round(2).to_dict()
    {'tax': 0.87, 'budget': 1.31, 'war': -0.87, 'army': -1.31}
    """
    call = Call.of(textmodel_ca, locals())
    check_training(check_dfm(x))
    smooth, floor = (
        check.number("smooth", smooth, 0),
        check.number("residual_floor", residual_floor, 0),
    )
    counts = x.matrix
    rows, columns = (np.flatnonzero(counts.sum(axis=axis) + smooth) for axis in (1, 0))
    if (shorter := min(len(rows), len(columns))) < 2:
        raise ValueError("correspondence analysis needs two documents and two features with counts")
    if (len(rows), len(columns)) != x.shape:
        _name_the_empty(x.documents.name_index.delete(rows), "empty document")
        _name_the_empty(x.feature_index.delete(columns), "unused feature")
        counts = counts[rows][:, columns]
    wanted = int(3 * math.log(shorter)) if nd is None else check.integer("nd", nd, 1)
    wanted = min(wanted, shorter - 1)

    residuals = Residuals(counts, smooth, floor if sparse else 0)
    with progress("Decomposing", wanted) as advance:
        svd = truncated_svd(residuals.operator(), wanted, advance)
    if not len(sv := svd.values[svd.values > _ROUNDING]):
        raise ValueError("all documents use the features in the same proportions: none differs")
    if abs(sv[0] - 1) < _ROUNDING:
        warn(
            "some documents share no feature with the rest, and the first dimension shows only "
            "that: drop those at its far end, or trim rare features"
        )
    row_places = svd.left[:, : len(sv)] / np.sqrt(residuals.rows[:, None])
    column_places = svd.right[:, : len(sv)] / np.sqrt(residuals.columns[:, None])
    turns = signs(column_places)

    fields: dict[str, Any] = {}
    for side, index, kept, mass, inertia, places in (
        ("row", x.documents.index, rows, residuals.rows, residuals.inertia(1), row_places),
        (
            "col",
            x.feature_index,
            columns,
            residuals.columns,
            residuals.inertia(0),
            column_places,
        ),
    ):
        fields |= {
            f"{side}mass": _spread(mass, kept, index, 0),
            f"{side}dist": _spread(np.sqrt(inertia / mass), kept, index),
            f"{side}inertia": _spread(inertia, kept, index, 0),
            f"{side}coord": dimension_names(_spread(places * turns, kept, index)),
        }
    return CaModel(data=x, sv=sv, **fields, call=call, version=None)


def _name_the_empty(names: "pd.Index[Any]", what: str) -> None:
    if len(names):
        warn(f"no coordinates for {plural(len(names), what)}: {listing(names)}")


def _spread(values: Floats, kept: Any, index: "pd.Index[Any]", fill: float = np.nan) -> Any:
    """Label the values of the `kept` rows, with `fill` for the others."""
    full = np.full((len(index), *values.shape[1:]), float(fill))
    full[kept] = values
    return pd.Series(full, index) if full.ndim == 1 else pd.DataFrame(full, index)
