"""Limits on the frequency of features, for the `*_trim` verbs."""

import math
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np

from polisemi.compute.arrays import Flags, Floats
from polisemi.interface import check

type FrequencyType = Literal["count", "prop", "rank", "quantile"]


@dataclass(frozen=True)
class Limits:
    """The arguments `min_<name>`, `max_<name>` and `<name>_type`."""

    name: str
    low: float | None
    high: float | None
    scale: FrequencyType

    def admit(self, frequencies: Any, whole: float) -> Flags:
        """Flag the frequencies that are within the limits. A "prop" is a share of `whole`."""
        values = np.asarray(frequencies, dtype=np.float64)
        if not len(values):
            return np.zeros(0, dtype=np.bool_)
        low, high = {"count": 1, "prop": 0}.get(self.scale, -math.inf), math.inf
        if self.low is not None:
            low = self._frequency("min", self.low, values, whole)
        if self.high is not None:
            high = self._frequency("max", self.high, values, whole)
        return (values >= low) & (values <= high)

    def _frequency(self, side: str, given: float, values: Floats, whole: float) -> float:
        argument = f"{side}_{self.name}"
        if self.scale == "count":
            if 0 < check.number(argument, given, 0) < 1:
                raise ValueError(f'{argument}={given} is not a count: add {self.name}_type="prop"')
            return float(np.trunc(given))
        if self.scale == "rank":
            return _at_rank(values, np.trunc(check.number(argument, given, 1)), side)
        share = check.number(argument, given, 0, 1)
        return share * whole if self.scale == "prop" else _quantile(values, share)


def _at_rank(values: Floats, rank: float, side: str) -> float:
    falling = np.sort(values)[::-1]
    ranks = np.searchsorted(-falling, -falling) + 1  # ties share the best rank
    if side == "min":
        return float(falling[ranks <= rank].min())
    return float(falling[ranks >= rank].max(initial=-math.inf))


def _quantile(values: Floats, share: float) -> float:
    """R's `quantile(type = 1)`."""
    return float(np.sort(values)[max(math.ceil(len(values) * share), 1) - 1])
