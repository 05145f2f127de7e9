"""R's `sample()`, for a script's own draws."""

from collections.abc import Set
from typing import Any

import numpy as np
import pandas as pd

from polisemi.compute.arrays import Floats, Positions
from polisemi.interface import check
from polisemi.rng.draws import draw_from
from polisemi.rng.rstream import LARGEST_INTEGER, RStream
from polisemi.rng.weighted_draws import draw_weighted


def sample(stream: RStream, x: Any, size: float | None, replace: bool, prob: Any) -> Any:
    """Do `RStream.sample()`."""
    check.flags(replace=replace)
    if not check.is_vector(x):
        count = int(check.number("x", x, 1, LARGEST_INTEGER))
        return _positions(stream, count, size, replace, prob) + 1
    if isinstance(x, pd.DataFrame | Set):
        raise TypeError(
            f"x must be a number or a sequence, got {check.shown(x)}: draw from a list of its "
            "names, or from range(len(x))"
        )
    picked = _positions(stream, len(x), size, replace, prob)
    if isinstance(x, pd.Series | pd.Index):
        return x.take(picked)
    if hasattr(x, "documents"):  # a corpus, tokens or a dfm
        return x[picked]
    return np.asarray(x)[picked] if isinstance(x, np.ndarray | range) else [x[i] for i in picked]


def _positions(
    stream: RStream, count: int, size: float | None, replace: bool, prob: Any
) -> Positions:
    size = count if size is None else int(check.number("size", size, 0, LARGEST_INTEGER))
    weights = None if prob is None else _weights(prob, count)
    possible = count if weights is None else int(np.count_nonzero(weights))
    if size > possible and not (replace and possible):
        fix = "lower size, or pass replace=True"
        raise ValueError(f"cannot draw {size:,} from {possible:,} that can be drawn: {fix}")
    if weights is None:
        return draw_from(stream, count, size, replace)
    return draw_weighted(stream, weights, size, replace)


def _weights(prob: Any, count: int) -> Floats:
    weights = np.asarray(prob, np.float64)
    if weights.shape != (count,) or not (0 < weights.sum() < np.inf and weights.min() >= 0):
        raise ValueError(f"prob must be {count:,} finite numbers from 0 up, not all of them 0")
    return weights
