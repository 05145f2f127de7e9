"""The dynamic model, in which periods pass through states in order, each with its own alpha.

It is the change-point model of Chib (1998): a period has the state of the one before it or the
next state, and the last period has the last.
"""

from itertools import pairwise
from typing import Any

import numpy as np

from polisemi.compute.arrays import Floats, Positions, row_numbers
from polisemi.compute.jit import linear_kernel
from polisemi.interface.r_lists import RList
from polisemi.models.keyatm.chain import Cells
from polisemi.models.keyatm.prevalence import Shared
from polisemi.models.keyatm.rising import rising
from polisemi.rng.distributions import rbeta
from polisemi.rng.rstream import RStream

_FIRST_ALPHA = 50  # summed over the topics


class States(Shared):
    """A state for each period, and for each state its alpha and the chance of staying in it."""

    def __init__(
        self,
        k: int,
        keyword_k: int,
        settings: Any,
        priors: Any,
        keep_all: bool,
        stored: dict[str, Any],
        stream: RStream,
    ) -> None:
        count, self._periods = (
            int(settings["num_states"]),
            np.atleast_1d(settings["time_index"]) - 1,
        )
        self._key = "P_iter" if keep_all else "P_last"
        if stored.get("R_iter"):
            alpha = np.reshape(stored["alpha_iter"][-1], (count, k))
            self._states = np.array(stored["R_iter"][-1], np.int64, ndmin=1)
            self._stay = np.diag(stored[self._key][-1]).copy()
        else:
            alpha = np.full((count, k), _FIRST_ALPHA / k)
            marks = stream.runif(self._periods[-1] + 1 - count)
            more = np.searchsorted(1 / count * np.arange(1, count), marks, side="right")
            self._states = np.sort(np.append(np.arange(count), more))
            self._stay = np.array([*(rbeta(stream, 1, 1) for _ in range(count - 1)), 1.0])
        super().__init__(alpha, 0, keyword_k, settings, priors, drawn=True)
        self.rows = self._states[self._periods]

    def draw(self, cells: Cells, stream: RStream) -> None:
        ends = self.rows.searchsorted(np.arange(len(self.alpha) + 1))
        for alpha, (first, end) in zip(self.alpha, pairwise(ends), strict=True):
            self._draw_row(alpha, cells, first, end, stream)
        topics, periods = row_numbers(cells.starts), self._periods[cells.documents]
        fits = np.empty((len(self._states), len(self.alpha)))
        for state, alpha in enumerate(self.alpha):
            whole = rising(np.full(len(self.rows), alpha.sum()), cells.lengths)
            fits[:, state] = np.bincount(periods, rising(alpha[topics], cells.counts))
            fits[:, state] -= np.bincount(self._periods, whole)
        _draw_states(fits, self._stay, stream.runif(len(fits) - 1), self._states)
        self.rows = self._states[self._periods]
        self._stay[:-1] = [rbeta(stream, n, 2) for n in np.bincount(self._states)[:-1].tolist()]

    def store(self, stored: dict[str, Any]) -> None:
        stored.setdefault("alpha_iter", RList()).append(self.alpha.copy())
        stored.setdefault("R_iter", RList()).append(self._states.astype(np.float64))
        if self._key == "P_last" or self._key not in stored:
            stored[self._key] = RList()
        stored[self._key].append(np.diag(self._stay) + np.diag(1 - self._stay[:-1], 1))

    def log_prior(self) -> float:
        return float(np.log(self._stay[self._states]).sum())


@linear_kernel
def _draw_states(fits: Floats, stay: Floats, uniforms: Floats, states: Positions) -> None:
    """Filter forwards, turning the log likelihoods `fits` into chances, and draw backwards."""
    periods, count = fits.shape
    for state in range(count):
        fits[0, state] = state == 0
    for t in range(1, periods):
        top, total = -np.inf, 0.0
        for state in range(count):
            reach = fits[t - 1, state] * stay[state]
            reach += fits[t - 1, state - 1] * (1 - stay[state - 1]) if state else 0.0
            fits[t, state] += np.log(reach) if reach > 0 else -np.inf
            top = max(top, fits[t, state])
        for state in range(count):
            fits[t, state] = np.exp(fits[t, state] - top)
            total += fits[t, state]
        for state in range(count):
            fits[t, state] /= total

    state = states[periods - 1] = count - 1
    for t in range(periods - 2, -1, -1):
        if state:
            earlier, same = fits[t, state - 1] * (1 - stay[state - 1]), fits[t, state] * stay[state]
            # If both have underflowed, the likely states are all earlier ones. R then skips some.
            if not earlier + same or uniforms[periods - 2 - t] < earlier / (earlier + same):
                state -= 1
        states[t] = state
