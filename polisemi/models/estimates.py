"""Positions with their errors, in the forms that R's `predict()` gives them."""

from statistics import NormalDist
from typing import Any, Literal

import numpy as np
import pandas as pd

from polisemi._dfm.checks import check_amounts
from polisemi._dfm.object import Dfm, check_dfm
from polisemi.compute.arrays import Flags, Floats
from polisemi.frames.tables import classed
from polisemi.interface import check
from polisemi.interface.messages import arg, listing, plural, warn, worded
from polisemi.interface.r_lists import RResult
from polisemi.text import strings

type Interval = Literal["none", "confidence"]
type Estimates = Any
"""A Series of positions or, as the options decide, an `Estimated`."""


class Estimated(RResult):
    """Positions as "fit", which with an interval is a table, and perhaps their "se.fit"."""

    r_class = ("predict.textmodel_wordscores", "list")  # which R gives to wordfish's too

    def __repr__(self) -> str:
        return "\n\n".join(f"{name}:\n{part}" for name, part in self.items())


def matched(newdata: Dfm, features: pd.Index[str], *, signed: bool = False) -> Dfm:
    """Check new documents, and give them a model's features."""
    check_amounts(check_dfm(newdata, "newdata"), "newdata", signed=signed)
    is_same = strings.from_pandas(features).equals(newdata.column_names)
    return newdata if is_same else newdata.match_features(features.tolist())


def position_table(x: Dfm, position: Floats, error: Floats) -> pd.DataFrame:
    """Return what `positions()` does, and name the documents that had no words to go by."""
    name_unscored(x, empty := x.row_sums() == 0)
    values = np.where(empty, np.nan, [position, error]).T
    return pd.DataFrame(values, x.documents.index, strings.index_of(["position", "error"]))


def name_unscored(x: Dfm, empty: Flags) -> None:
    """Warn of the documents that have none of a model's features."""
    if empty.any():
        names = x.documents.name_index[empty]
        warn(
            f"{plural(len(names), 'document')} cannot be scored, for want of the model's "
            f"features: {listing(names)}"
        )


def check_level(level: float) -> float:
    """Check for the share of cases that an interval is to cover."""
    if not 0 < check.number("level", level) < 1:
        raise ValueError(worded(t"{arg('level')} must be between 0 and 1, got {level}"))
    return float(level)


def estimates(table: pd.DataFrame, se_fit: bool, interval: Interval, level: float) -> Estimates:
    """Lay out a table of positions as R does."""
    z = NormalDist().inv_cdf(1 - (1 - check_level(level)) / 2)
    fit, error = table["position"].rename(None), table["error"].rename(None)
    if not se_fit and interval == "none":
        return fit
    bounds = pd.DataFrame({"fit": fit, "lwr": fit - z * error, "upr": fit + z * error})
    errors = {"se.fit": error} if se_fit else {}
    return Estimated(fit=fit if interval == "none" else classed(bounds, "matrix"), **errors)
