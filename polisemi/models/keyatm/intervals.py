"""Credible intervals from a sampler's draws."""

import math
from typing import Literal

import numpy as np
import pandas as pd

from polisemi.compute.arrays import Floats
from polisemi.interface import check
from polisemi.interface.messages import warn

type Interval = Literal["hdi", "eti"]
type Point = Literal["mean", "median"]


def intervals(draws: Floats, ci: float, method: Interval, point: Point) -> pd.DataFrame:
    """Return the "Lower", "Point" and "Upper" values of each column of draws, in a row each."""
    count, inside = len(draws), math.ceil(check.number("ci", ci, 0, 1) * len(draws))
    if method == "hdi" and 2 <= inside < count:
        ordered, columns = np.sort(draws, axis=0), np.arange(draws.shape[1])
        start = (ordered[inside:] - ordered[:-inside]).argmin(axis=0)
        low, high = ordered[start, columns], ordered[start + inside, columns]
    else:
        if method == "hdi":
            warn(
                f"{count} draws are too few for the shortest interval that holds {ci:g} of them, "
                "so it has equal tails instead: fit with more iterations"
            )
        low, high = np.quantile(draws, [(1 - ci) / 2, (1 + ci) / 2], axis=0)
    middle = draws.mean(axis=0) if point == "mean" else np.median(draws, axis=0)
    return pd.DataFrame({"Lower": low, "Point": middle, "Upper": high})
