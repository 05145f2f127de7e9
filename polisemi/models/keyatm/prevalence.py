"""The documents' side of the chain: alpha, the prior of their topics, and its base model."""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import Any

import numpy as np

from polisemi.compute.arrays import Floats, Positions, row_numbers
from polisemi.interface.r_lists import RList
from polisemi.models.keyatm.chain import Cells, shuffled
from polisemi.models.keyatm.rising import rising, rising_sum
from polisemi.rng.rstream import RStream

_TRIES = 200


class Prevalence(ABC):
    """Gives each document one of the `rows` of `alpha`, which has a column for each topic."""

    alpha: Floats
    rows: Positions
    is_drawn = True
    is_beyond_r = False  # whether a value was tried at which rounding decides R's draws

    @abstractmethod
    def draw(self, cells: Cells, stream: RStream) -> None:
        """Draw the parameters again, given the documents' topics."""

    @abstractmethod
    def store(self, stored: dict[str, Any]) -> None:
        """Add the parameters to R's lists of them, from whose ends a fit is resumed."""

    def log_prior(self) -> float:
        """Return what R's likelihood counts for the parameters themselves."""
        return 0.0

    def log_likelihood(self, cells: Cells) -> float:
        """Return the log probability of the documents' topics, and `log_prior()`."""
        own = self.alpha[self.rows[cells.documents], row_numbers(cells.starts)]
        whole = rising(self.alpha.sum(axis=1)[self.rows], cells.lengths)
        return float(rising(own, cells.counts).sum() - whole.sum() + self.log_prior())


def slice_draw(
    density: Callable[[float], float],
    now: float,
    bounds: tuple[float, float],
    stream: RStream,
    narrowest: float = 0,
) -> float:
    """Draw from a log density by slice sampling, shrinking the bounds towards `now` (Neal 2003)."""
    level, (low, high) = density(now) + math.log(stream.next_uniform()), bounds
    for _ in range(_TRIES):
        new = low + (high - low) * stream.next_uniform()
        if level < density(new):
            break
        if abs(high - low) < narrowest:
            return now
        low, high = (low, new) if now < new else (new, high)
    return new


class Shared(Prevalence):
    """The base model, in which all documents have one alpha, with a gamma prior."""

    def __init__(
        self, alpha: Floats, count: int, keyword_k: int, settings: Any, priors: Any, drawn: bool
    ) -> None:
        self.alpha, self.rows = np.array(alpha, np.float64, ndmin=2), np.zeros(count, np.int64)
        self.is_drawn = drawn
        self._bounds = _odds_to_share(settings["slice_min"]), _odds_to_share(settings["slice_max"])
        self._gamma = [(priors["eta_1"], priors["eta_2"])] * keyword_k
        self._gamma += [(priors["eta_1_regular"], priors["eta_2_regular"])] * self.alpha.shape[1]

    def draw(self, cells: Cells, stream: RStream) -> None:
        self._draw_row(self.alpha[0], cells, 0, len(self.rows), stream)

    def store(self, stored: dict[str, Any]) -> None:
        if self.is_drawn:
            stored.setdefault("alpha_iter", RList()).append(self.alpha[0].copy())

    def _draw_row(self, alpha: Floats, cells: Cells, first: int, end: int, stream: RStream) -> None:
        """Draw the alpha of the documents from `first` up to `end`."""
        lengths = cells.lengths[first:end]

        def draw_one(topic: int) -> float:
            counts, documents = cells.of(topic)
            counts = counts[slice(*documents.searchsorted((first, end)))]
            (shape, scale), now, alpha[topic] = self._gamma[topic], float(alpha[topic]), 0
            others = float(alpha.sum())

            def density(share: float) -> float:
                value = share / (1 - share)
                prior = (shape - 1) * math.log(value) - value / scale - 2 * math.log(1 - share)
                return float(
                    prior + rising_sum(value, counts) - rising_sum(others + value, lengths)
                )

            share = slice_draw(density, _odds_to_share(now), self._bounds, stream)
            return share / (1 - share)

        for topic in shuffled(stream, len(alpha))[0].tolist():
            alpha[topic] = draw_one(topic)


def _odds_to_share(odds: float) -> float:
    return odds / (1 + odds)
