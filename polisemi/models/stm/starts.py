"""Where a fit starts, with R's draws."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import sparse

from polisemi.compute.arrays import Floats, Ids, Offsets, arrays_of
from polisemi.compute.jit import bare_kernel
from polisemi.interface.messages import note
from polisemi.interface.progress import progress
from polisemi.models.stm.content import Kappa, first_kappa
from polisemi.models.stm.model import StmModel
from polisemi.models.stm.settings import Settings
from polisemi.models.stm.spectral import projected_topics, spectral_topics
from polisemi.rng.gamma import rgamma
from polisemi.rng.rstream import RStream


@dataclass
class State:
    """The estimates of a fit as it stands."""

    beta: Floats  # levels by topics by words
    eta: Floats
    mu: Floats  # a row for each document, or one for all
    sigma: Floats
    gamma: Floats | None = None
    kappa: Kappa | None = None
    bounds: tuple[float, ...] = ()
    must_rise: bool = False  # a fall of the bound ends the fit only once it has risen


def first_state(counts: sparse.csr_array, settings: Settings, stream: RStream) -> State:
    """Return the start that the settings ask for, and fill in their "recoverEG" if it is None."""
    (n, words), k, start = counts.shape, settings["dim"]["K"], settings["init"]
    shape = settings["dim"]["A"], k, words
    eta, sigma = np.zeros((n, k - 1)), 20 * np.eye(k - 1)
    asked = start["recoverEG"]
    is_gradient = asked is not False
    match start["mode"]:
        case "Spectral" | "SpectralRP" if k >= words:
            raise ValueError(f"the spectral start needs K below the {words} features, got {k}")
        case "Spectral":
            beta, is_gradient = spectral_topics(counts, k, int(start.get("maxV", 0)), asked)
        case "SpectralRP":
            size = int(start["p"])
            beta, is_gradient = projected_topics(counts, k, start["s"], size, asked, stream)
        case "LDA":
            if n < k:
                raise ValueError(f"the LDA start needs at least K documents, got {n}: lower K")
            beta, eta = _sampled(counts, k, start, stream)
            sigma = np.atleast_2d(np.cov(eta.T))
        case mode:  # R draws for a custom start too
            beta = rgamma(stream, np.full(words * k, 0.1)).reshape(words, k).T
            beta /= beta.sum(axis=1, keepdims=True)
            if mode == "Custom":
                beta = _custom(start.get("custom"), shape)
    start["recoverEG"] = is_gradient
    is_changed = asked is None and not is_gradient
    if is_changed and settings["verbose"]:
        note(
            "R's default start would depend on rounding here, so this one is solved exactly. In R, "
            "control = list(recoverEG = FALSE) starts the same."
        )
    kappa = None if settings["kappa"]["LDAbeta"] else first_kappa(settings)
    mu = eta.mean(axis=0, keepdims=True)
    return State(np.broadcast_to(beta, shape), eta, mu, sigma, kappa=kappa, must_rise=is_changed)


def resumed_state(model: StmModel, settings: Settings) -> State:
    """Return the state in which a model's fit ended."""
    size, beta = settings["dim"], np.exp(model.logbeta)
    found = {"K": model.k, "documents": len(model.eta), "levels of content": len(beta)}
    for (name, count), key in zip(found.items(), "KNA", strict=True):
        if count != size[key]:
            raise ValueError(f"model cannot be resumed with other {name}: it has {count}")
    if not np.array_equal(model.word_counts, size["wcounts"]["x"]):
        raise ValueError("model cannot be resumed with other documents than it was fitted to")
    bounds = tuple(np.ravel(model.convergence.get("bound", [])).tolist())
    if settings["convergence"]["max.em.its"] <= len(bounds):
        raise ValueError(f"max_em_its counts the model's {len(bounds)} iterations too: raise it")
    settings["init"]["recoverEG"] = model.settings.get("init", {}).get("recoverEG", True)
    kappa = model.beta.get("kappa") or {}
    if "kappasum" not in kappa:  # only Jeffreys' prior goes on from the last kappa
        kappa = first_kappa(settings)
    mu, sigma = np.asarray(model.mu["mu"]).T, np.atleast_2d(model.sigma)
    return State(
        beta, model.eta, mu, sigma, None, None if settings["kappa"]["LDAbeta"] else kappa, bounds
    )


def _custom(given: Any, shape: tuple[int, int, int]) -> Floats:
    parts = list(given.values()) if isinstance(given, Mapping) else given
    if (
        not isinstance(parts, list | tuple | np.ndarray)
        or [*map(np.shape, parts)] != [shape[1:]] * shape[0]
    ):
        raise ValueError(
            f'a custom start needs control["custom.beta"]: a list of {shape[0]} matrices, each of '
            f"{shape[1]} topics by {shape[2]} features"
        )
    logbeta = np.array(parts, dtype=float)
    if not (logbeta <= 0).all():
        raise ValueError('control["custom.beta"] must hold the logarithms of probabilities')
    return np.asarray(np.exp(logbeta))


def _sampled(
    counts: sparse.csr_array, k: int, start: dict[str, Any], stream: RStream
) -> tuple[Floats, Floats]:
    """Return beta and eta from the sampler of R's lda, which moves a word's tokens together."""
    cells, topics = arrays_of(counts), np.full(counts.nnz, -1, np.int32)
    by_document, by_word = np.zeros((counts.shape[0], k)), np.zeros((counts.shape[1], k))
    kept, priors = np.zeros_like(by_document), (float(start["alpha"]), float(start["eta"]))
    if start["burnin"] >= start["nits"]:
        raise ValueError('control["burnin"] must be below control["nits"]')
    with progress("Sampling a start", int(start["nits"])) as advance:
        for sweep in range(int(start["nits"])):
            draws, by_topic = np.array(stream.runif(counts.nnz)), np.zeros((3, k))
            by_topic[0] = by_word.sum(axis=0)
            _sweep(*cells, draws, *priors, topics, by_document, by_word, by_topic)
            if sweep >= start["burnin"]:
                kept += by_document
            advance(1)
    beta, odds = by_word.T + start["eta"], np.log(np.maximum(kept, 0.01))
    return beta / beta.sum(axis=1, keepdims=True), odds[:, :-1] - odds[:, -1:]


@bare_kernel
def _sweep(
    offsets: Offsets,
    words: Ids,
    counts: Floats,
    draws: Floats,
    alpha: float,
    eta: float,
    topics: Ids,
    by_document: Floats,
    by_word: Floats,
    by_topic: Floats,
) -> None:
    sizes, inverses, sums = by_topic[0], by_topic[1], by_topic[2]
    k, smoothing = len(sizes), len(by_word) * eta
    for topic in range(k):
        inverses[topic] = 1 / (sizes[topic] + smoothing)
    for document in range(len(by_document)):
        own = by_document[document]
        for cell in range(offsets[document], offsets[document + 1]):
            word, count, topic = by_word[words[cell]], counts[cell], topics[cell]
            if topic < 0:
                topic = int(draws[cell] * k)
            else:
                own[topic], word[topic] = own[topic] - count, word[topic] - count
                sizes[topic] -= count
                inverses[topic], mass = 1 / (sizes[topic] + smoothing), 0.0
                for other in range(k):
                    mass += (own[other] + alpha) * (word[other] + eta) * inverses[other]
                    sums[other] = mass
                topic, mark = 0, draws[cell] * mass
                for other in range(k - 1):
                    topic += sums[other] <= mark
            own[topic], word[topic], topics[cell] = own[topic] + count, word[topic] + count, topic
            sizes[topic] += count
            inverses[topic] = 1 / (sizes[topic] + smoothing)
