"""The E step: every document's posterior, on threads, and the tokens that each topic then gets.

Counts have a column for each word at each level of the content covariate, level after level.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from scipy import sparse

from polisemi.compute.arrays import Floats, Offsets, Positions, arrays_of, batches
from polisemi.compute.threads import threaded_map
from polisemi.models.stm.model import shares_of
from polisemi.models.stm.posterior import Desk, assign, infer
from polisemi.models.stm.vectors import padded, padded_copy

RELTOL = float(np.sqrt(np.finfo(float).eps))  # optim()'s
_BATCH = 1 << 18  # cells times topics in one piece of work


class Priors(NamedTuple):
    """What all documents share, and how far their search goes."""

    beta: Floats  # the columns of the counts by topics
    precision: Floats
    entropy: float
    maxit: int = 500
    reltol: float = RELTOL

    @classmethod
    def of(cls, beta: Floats, sigma: Floats) -> "Priors":
        """Take `beta` as levels by topics by words."""
        by_word = beta.transpose(0, 2, 1).reshape(-1, beta.shape[1])
        return cls(padded_copy(by_word), np.linalg.inv(sigma), np.linalg.slogdet(sigma)[1] / 2)


class Posteriors(NamedTuple):
    """The documents' modes and bounds, and the sum of their covariances as `infer()` keeps it."""

    eta: Floats
    bounds: Floats
    sums: Floats

    @classmethod
    def joined(cls, parts: list["Posteriors"]) -> "Posteriors":
        eta, bounds, sums = zip(*parts, strict=True)
        return cls(np.concatenate(eta), np.concatenate(bounds), np.sum(sums, axis=0))

    def covariance(self) -> Floats:
        lower = np.tril(self.sums.sum(axis=0)[:, : self.eta.shape[1]])
        return np.asarray(lower + np.tril(lower, -1).T)


# Gives the posteriors of these rows, or of all, from their prior means and starting points.
type Infer = Callable[[Positions | None, Floats, Floats, Priors], Posteriors]


def by_level(counts: sparse.csr_array, levels: Positions, count: int) -> sparse.csr_array:
    """Return the counts with each document's words among the columns of its level."""
    columns = counts.indices + np.repeat(levels * counts.shape[1], np.diff(counts.indptr))
    shape = counts.shape[0], counts.shape[1] * count
    cells = counts.data.astype(float), columns.astype(np.int32), counts.indptr.astype(np.int32)
    return sparse.csr_array(cells, shape=shape)


def posteriors(
    counts: sparse.csr_array,
    rows: Positions | None,
    mu: Floats,
    eta: Floats,
    priors: Priors,
    *,
    with_spread: bool = True,
) -> Posteriors:
    """An `Infer`, once it has its counts. Without the spread, bounds only tell what is finite."""
    offsets, words, cells = arrays_of(counts if rows is None else counts[rows])
    n, longest = eta.shape[1], int(np.diff(offsets).max(initial=1))
    mu, eta = np.array(np.broadcast_to(mu, eta.shape), order="C"), np.array(eta, order="C")
    bounds, precision = np.empty(len(eta)), padded_copy(priors.precision)
    beta = np.require(priors.beta, requirements=["C", "W"])

    def run(span: tuple[int, int]) -> Floats:
        own, sums = slice(*span), padded(2 * with_spread, n, n)
        infer(
            offsets[span[0] : span[1] + 1],
            words,
            cells,
            beta,
            mu[own],
            precision,
            priors.maxit,
            priors.reltol,
            Desk.of(n + 1, longest),
            eta[own],
            bounds[own],
            sums,
        )
        return sums

    work = (offsets + 4 * n * np.arange(len(offsets))) * n
    sums = sum(threaded_map(run, batches(work, _BATCH)), padded(2 * with_spread, n, n))
    return Posteriors(eta, bounds - priors.entropy, sums)


def topic_counts(by_word: sparse.csr_array, eta: Floats, beta: Floats) -> Floats:
    """Return the expected tokens of each word (rows) in each topic, from the transposed counts."""
    (offsets, documents, cells), theta = arrays_of(by_word), padded_copy(shares_of(eta))
    out = padded(*beta.shape)

    def run(span: tuple[int, int]) -> None:
        own: Offsets = offsets[span[0] : span[1] + 1]
        assign(own, documents, cells, theta, beta[slice(*span)], out[slice(*span)])

    list(threaded_map(run, batches(offsets * theta.shape[1], 8 * _BATCH)))
    return out[:, : eta.shape[1] + 1]
