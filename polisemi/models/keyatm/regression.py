"""The covariate model, in which alpha is the exponential of a regression on each document."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np
from scipy import special

from polisemi.compute.arrays import Floats
from polisemi.interface.r_lists import RList
from polisemi.models.keyatm.chain import Cells, shuffled
from polisemi.models.keyatm.prevalence import Prevalence, slice_draw
from polisemi.models.keyatm.rising import rising
from polisemi.rng.distributions import rnorm
from polisemi.rng.rstream import RStream

_FIRST_SPREAD, _STEP_SPREAD = 0.3, 0.4  # of the starting coefficients, and of Metropolis proposals
_NARROWEST = 1e-9
_LARGEST_LOG = 600.0  # of alpha, so that sums and products of it stay finite
_BEYOND_R = 1e16  # an alpha to which adding a count changes nothing, so that R's likelihood fails


class Regression(Prevalence):
    """Coefficients for each topic (rows) and covariate (columns), with standard normal priors."""

    def __init__(
        self, k: int, settings: Any, slope: float, stored: dict[str, Any], stream: RStream
    ) -> None:
        self._columns = np.array(
            np.asarray(settings["covariates_data_use"], np.float64).T, order="C"
        )
        self._affected = [np.flatnonzero(column) for column in self._columns]
        self._slope, self._by_proposals = slope, settings["mh_use"]
        self._bounds = self._share(settings["slice_min"]), self._share(settings["slice_max"])
        shape = k, len(self._columns)
        if stored.get("Lambda_iter"):
            self._coefficients = np.array(stored["Lambda_iter"][-1], np.float64).reshape(shape)
        else:
            self._coefficients = _FIRST_SPREAD * rnorm(stream, math.prod(shape)).reshape(shape)
        self._by_topic = np.array([_exp(self._logs(topic)) for topic in range(k)])
        self.alpha, self.rows = self._by_topic.T, np.arange(self._columns.shape[1])

    def draw(self, cells: Cells, stream: RStream) -> None:
        topics, covariates = shuffled(stream, *self._coefficients.shape)
        for topic in topics:
            self._by_topic[topic] = 0
            others, counts = self._by_topic.sum(axis=0), np.zeros(len(self.rows))
            amounts, documents = cells.of(topic)
            counts[documents] = amounts
            own = self._coefficients[topic]
            for covariate in covariates:
                now, own[covariate] = float(own[covariate]), 0
                at = self._affected[covariate]  # the terms of other documents do not change
                parts = self._columns[covariate], self._logs(topic), others, counts, cells.lengths
                density = self._density(*(part[at] for part in parts))
                own[covariate] = self._drawn(density, now, stream)
            self._by_topic[topic] = _exp(self._logs(topic))

    def store(self, stored: dict[str, Any]) -> None:
        stored.setdefault("Lambda_iter", RList()).append(self._coefficients.copy())

    def log_prior(self) -> float:
        return float(-(self._coefficients**2 + math.log(2 * math.pi)).sum() / 2)

    def _logs(self, topic: int) -> Floats:
        """Return the log of a topic's alpha. BLAS could round it by the number of threads."""
        return np.asarray(np.einsum("c,cd->d", self._coefficients[topic], self._columns))

    def _share(self, value: float) -> float:
        return float(special.expit(self._slope * value).clip(1e-300, 1 - 1e-16))

    def _drawn(self, density: Callable[[float], float], now: float, stream: RStream) -> float:
        if self._by_proposals:
            new = now + _STEP_SPREAD * float(rnorm(stream, 1)[0])
            return new if math.log(stream.next_uniform()) < density(new) - density(now) else now

        def value(share: float) -> float:
            return -math.log(1 / share - 1) / self._slope

        def of_share(share: float) -> float:
            return density(value(share)) - math.log(share * (1 - share))

        return value(slice_draw(of_share, self._share(now), self._bounds, stream, _NARROWEST))

    def _density(self, *parts: Floats) -> Callable[[float], float]:
        """Return a coefficient's log density, given `logs` without it and the `others`' alpha."""
        column, logs, others, counts, lengths = parts
        present = np.flatnonzero(counts)
        steps, size = np.append(lengths, counts[present]), len(lengths)
        reach = (math.log(_BEYOND_R) - logs.max()) / np.abs(column).max()

        def density(value: float) -> float:
            alpha = _exp(logs + value * column)
            if abs(value) > reach and alpha.max() > _BEYOND_R:
                self.is_beyond_r = True
            terms = rising(np.concatenate((others + alpha, alpha[present])), steps)
            return float(np.add.reduce(terms[size:]) - np.add.reduce(terms[:size])) - value**2 / 2

        return density


def _exp(logs: Floats) -> Floats:
    return np.asarray(np.exp(np.maximum(np.minimum(logs, _LARGEST_LOG), -_LARGEST_LOG)))
