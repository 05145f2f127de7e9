"""Variational EM for the structural topic model (Roberts, Stewart and Airoldi 2016)."""

import time
from collections.abc import Callable
from functools import partial, reduce, singledispatch
from typing import Any

import numpy as np
from scipy import sparse
from threadpoolctl import threadpool_limits

from polisemi._dfm.object import Dfm
from polisemi.compute.arrays import Floats, Positions
from polisemi.interface.messages import listing, note, plural, warn
from polisemi.interface.progress import progress
from polisemi.interface.r_lists import RList
from polisemi.models.base import Call
from polisemi.models.stm import content, estep
from polisemi.models.stm.model import StmModel
from polisemi.models.stm.prevalence import Lasso, Pooled
from polisemi.models.stm.settings import MOST_ITERATIONS, Settings
from polisemi.models.stm.starts import State, first_state, resumed_state
from polisemi.rng.draws import draw_from
from polisemi.rng.rstream import RStream


@singledispatch
def inference(source: object, counts: sparse.csr_array) -> estep.Infer:
    """Return the E step of these counts. Where their `source` is in partitions, it runs there."""
    return partial(estep.posteriors, counts)


def fitted(
    x: Dfm,
    settings: Settings,
    call: Call,
    stream: RStream,
    resumed: StmModel | None = None,
    source: object = None,
    *,
    mixes_rows: bool = False,
) -> StmModel:
    """Return the model of these documents and settings.

    `mixes_rows` repeats R's fault of listing the documents by group, so that a check can show it.
    """
    began = time.perf_counter()
    # EM magnifies rounding, and BLAS rounds by how many threads it has. They would slow ours, too.
    with threadpool_limits(1, "blas"):
        counts = x.matrix.astype(float).sorted_indices()
        levels = np.ravel(settings["covariates"]["betaindex"]).astype(np.int64) - 1
        maximize = _m_step(settings)
        if resumed is None:
            state = first_state(counts, settings, stream)
        else:
            state = resumed_state(resumed, settings)
        counts = estep.by_level(counts, levels, settings["dim"]["A"])
        rounds = _Rounds(x, counts, inference(source, counts), settings["ngroups"], stream)
        if mixes_rows:
            maximize = partial(rounds.maximize_by_group, maximize)
        has_converged = _converge(state, partial(rounds.run, state, maximize), settings)

    with np.errstate(divide="ignore"):
        beta: dict[str, Any] = {"logbeta": RList(np.maximum(np.log(state.beta), -1000))}
    ending = {"its": len(state.bounds), "converged": has_converged, "stopits": True}
    return StmModel.of(
        x,
        call,
        mu={"mu": state.mu.T, "gamma": state.gamma},
        sigma=state.sigma,
        beta=beta if state.kappa is None else {"kappa": state.kappa, **beta},
        settings=settings,
        convergence={"bound": np.array(state.bounds), **ending},
        eta=state.eta,
        time=time.perf_counter() - began,
    )


type Maximize = Callable[[State, Floats, Floats], None]


def _m_step(settings: Settings) -> Maximize:
    """Return what updates a state, from the sum of covariances and each topic's expected tokens."""
    rule, weight, x = settings["gamma"], settings["sigma"]["prior"], settings["covariates"]["X"]
    x = x.toarray() if sparse.issparse(x) else np.asarray(x, dtype=float)
    regress: Callable[[Floats], Floats] | None = None
    if rule["mode"] == "Pooled":
        regress = Pooled(x, int(rule["maxits"]))
    elif rule["mode"] == "L1":
        regress = Lasso(x, rule["enet"], rule["ic.k"])

    def maximize(state: State, covariance: Floats, counts: Floats) -> None:
        state.gamma = regress(state.eta) if regress else None
        state.mu = x @ state.gamma if regress else state.eta.mean(axis=0, keepdims=True)
        apart = state.eta - state.mu
        sigma = (apart.T @ apart + covariance) / len(apart)
        state.sigma = weight * np.diag(np.diag(sigma)) + (1 - weight) * sigma
        if state.kappa is None:
            state.beta = counts / counts.sum(axis=2, keepdims=True)
        elif settings["tau"]["mode"] == "L1":
            state.beta, state.kappa = content.by_lasso(counts, settings)
        else:
            state.beta, state.kappa = content.by_jeffreys(counts, state.kappa, settings)

    return maximize


class _Rounds:
    """Passes over random groups of documents. Once all have been seen, an M step follows each."""

    def __init__(
        self, x: Dfm, counts: sparse.csr_array, infer: estep.Infer, groups: int, stream: RStream
    ) -> None:
        self._names, self._infer, self._stream = x.documents.name_index, infer, stream
        self._rows: list[Positions | None] = [None]
        if groups > 1:
            dealt = self._shuffled(len(x)) % groups
            self._rows = [np.flatnonzero(dealt == group) for group in range(int(groups))]
        self._by_word = [
            (counts if rows is None else counts[rows]).T.tocsr() for rows in self._rows
        ]
        self._latest: dict[int, tuple[float, Floats, Floats]] = {}
        self._etas: dict[int, Floats] = {}

    def _shuffled(self, count: int) -> Positions:
        return draw_from(self._stream, count, count)

    def maximize_by_group(
        self, maximize: Maximize, state: State, covariance: Floats, counts: Floats
    ) -> None:
        """Make an M step once the documents' rows are in the order of their groups."""
        state.eta = np.vstack([self._etas[group] for group in sorted(self._etas)])
        maximize(state, covariance, counts)

    def run(self, state: State, maximize: Maximize) -> float:
        """Make one pass, and return its bound."""
        (levels, k, words), state.eta = state.beta.shape, state.eta.copy()
        for group in self._shuffled(len(self._rows)) if len(self._rows) > 1 else [0]:
            rows, priors = self._rows[group], estep.Priors.of(state.beta, state.sigma)
            own = slice(None) if rows is None else rows
            mu = np.broadcast_to(state.mu, state.eta.shape)[own]
            found = self._infer(rows, mu, state.eta[own], priors)
            if (is_lost := ~np.isfinite(found.bounds)).any():
                lost = listing(self._names[own][is_lost], 3)
                raise ValueError(f"no topic can give some words of {lost}: try another start")
            state.eta[own] = self._etas[group] = found.eta
            tokens = estep.topic_counts(self._by_word[group], found.eta, priors.beta)
            self._latest[group] = found.bounds.sum(), found.covariance(), tokens
            if len(self._latest) == len(self._rows):
                parts = zip(*self._latest.values(), strict=True)
                bound, covariance, tokens = (reduce(np.add, part) for part in parts)
                maximize(state, covariance, tokens.reshape(levels, words, k).transpose(0, 2, 1))
        return float(bound)


def _converge(state: State, iterate: Callable[[], float], settings: Settings) -> bool:
    """Iterate until the bound gains too little, and tell whether it came to that."""
    rule, tokens = settings["convergence"], np.sum(settings["dim"]["wcounts"]["x"])
    most, least = int(rule["max.em.its"]), rule["em.converge.thresh"]
    tell = note if settings["verbose"] else lambda message: None
    with progress("Fitting topics", most - len(state.bounds)) as advance:
        while (count := len(state.bounds) + 1) <= most:
            state.bounds = bounds = (*state.bounds, iterate())
            gain = (bounds[-1] - bounds[-2]) / abs(bounds[-2]) if count > 1 else np.inf
            # On short documents the bound often dips at first, which R takes for convergence.
            is_dip = gain <= -least and not (np.diff(bounds) > 0).any()
            may_fall = rule["allow.neg.change"] and not (is_dip and state.must_rise)
            if least and gain < least and (gain > 0 or may_fall):
                if is_dip:
                    tell("The bound fell at once, which ends the fit, as in R. emtol=0 goes on.")
                tell(f"Converged after {count} iterations, with a bound of {bounds[-1]:,.0f}.")
                return True
            if count % settings["topicreportevery"] == 0:
                tell(f"Iteration {count}: the bound is {bounds[-1] / tokens:.4f} for each token.")
            advance(1)
    if least and most:  # a lower limit than the default is often meant to be reached
        message = f"the fit did not converge in {plural(most, 'iteration')}: raise max_em_its"
        (warn if most >= MOST_ITERATIONS else tell)(message)
    return False
