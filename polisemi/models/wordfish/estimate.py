"""Wordfish's estimates, by R's own iterations, on a matrix that stays sparse."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np
from scipy import sparse
from scipy.sparse.linalg import LinearOperator, eigsh

from polisemi.compute.arrays import Floats
from polisemi.models.wordfish.lines import Lines, Steps

CAREFUL = Steps(most=2000, tolerance=1e-10, longest=1.0)  # steps this short never overshoot


class Words(NamedTuple):
    """Each feature's intercept, slope and dispersion."""

    psi: Floats
    beta: Floats
    phi: Floats


class State(NamedTuple):
    """The estimates after an iteration, and the log of their posterior density."""

    alpha: Floats
    theta: Floats
    words: Words
    log_posterior: float


@dataclass(frozen=True)
class Problem:
    """Counts with no empty row or column, and the priors' precisions in R's order."""

    counts: sparse.csr_array
    precisions: Floats
    dispersion: Literal["feature", "overall"] | None = None
    floor: float = 0.0

    def iterations(self, theta: Floats, steps: Steps) -> Iterator[State]:
        """Yield the start, and then the estimates after each round over words and documents."""
        counts, transposed, precisions = self.counts, self.counts.T, self.precisions
        sizes, totals = counts.sum(axis=1), counts.sum(axis=0)
        alpha, psi = np.log(sizes / sizes.mean()), np.log(totals / len(sizes))
        beta, phi = np.zeros_like(psi), np.ones_like(psi)
        while True:
            lines, moments = Lines(theta, alpha), transposed @ theta
            sums = lines.sums(psi, beta)
            squares = [np.sum(values**2) for values in (alpha, psi, beta, theta)]
            observed = np.sum(alpha * sizes) + np.sum(psi * totals + beta * moments)
            density = observed - sums[0].sum() - precisions @ squares / 2
            yield State(alpha, theta, Words(psi, beta, phi), float(density))

            # To divide a word's likelihood by its dispersion is to multiply its priors.
            start, priors = np.array([psi, beta]), np.outer(precisions[1:3], phi)
            psi, beta = lines.fitted(start, sums, np.array([totals, moments]), priors, steps)
            weighted = sizes if self.dispersion is None else counts @ (1 / phi)
            start, words = np.array([alpha, theta]), Words(psi, beta, phi)
            alpha, theta = self._documents(words, weighted, start, steps)
            if self.dispersion is not None:
                phi = self._dispersions(alpha, theta, words, totals)
            alpha, theta, steps = (
                alpha - alpha.mean(),
                standardized(theta),
                steps._replace(first=1.0),
            )

    def placed(self, words: Words) -> tuple[Floats, Floats]:
        """Return the likeliest alpha and theta of each document, given the words."""
        sizes = self.counts @ (1 / words.phi)
        alpha = np.log(sizes / np.sum(np.exp(words.psi) / words.phi))
        return self._documents(words, sizes, np.array([alpha, np.zeros_like(alpha)]), CAREFUL)

    def errors(self, alpha: Floats, theta: Floats, words: Words) -> Floats:
        """Return the standard errors of theta, which take the words as known."""
        aa, ab, bb = _lines(words).sums(alpha, theta)
        aa, bb = aa + self.precisions[0], bb + self.precisions[3]
        return np.asarray(np.sqrt(aa / (aa * bb - ab**2)))

    def _documents(
        self, words: Words, sizes: Floats, start: Floats, steps: Steps
    ) -> tuple[Floats, Floats]:
        observed = np.array([sizes, self.counts @ (words.beta / words.phi)])
        priors = np.outer(self.precisions[[0, 3]], np.ones_like(sizes))
        lines = _lines(words)
        return lines.fitted(start, lines.sums(*start), observed, priors, steps)

    def _dispersions(self, alpha: Floats, theta: Floats, words: Words, totals: Floats) -> Floats:
        """Pearson's (y - mu)**2 / mu is y**2 / mu - 2 * y + mu, whose first term is sparse."""
        counts, (psi, beta, _) = self.counts, words
        lengths, (rows, columns) = np.diff(counts.indptr), counts.shape
        terms = np.repeat(-theta, lengths) * beta[counts.indices] - np.repeat(alpha, lengths)
        terms = np.exp(terms - psi[counts.indices]) * counts.data**2
        pearson = np.bincount(counts.indices, terms, columns) - 2 * totals
        pearson += Lines(theta, alpha).sums(psi, beta)[0]
        phi = pearson * columns / degrees_of_freedom(rows, columns)
        if self.dispersion == "overall":
            return np.full(columns, phi.mean())
        return np.asarray(np.maximum(phi, self.floor))


def _lines(words: Words) -> Lines:
    return Lines(words.beta, words.psi - np.log(words.phi))


def degrees_of_freedom(rows: int, columns: int) -> int:
    """Return the number of cells less that of parameters."""
    return rows * columns - 2 * rows - 2 * columns


def standardized(values: Floats) -> Floats:
    """Return values with the mean 0 and the standard deviation 1."""
    return np.asarray((values - values.mean()) / values.std(ddof=1))


def first_dimension(counts: sparse.csr_array) -> Floats:
    """Return the documents' places on the first axis of a correspondence analysis."""
    sizes, totals = counts.sum(axis=1), counts.sum(axis=0)
    roots, transposed = np.sqrt(sizes), counts.T
    trivial = roots / math.sqrt(sizes.sum())

    def product(vector: Floats) -> Floats:
        """Adding the vector itself moves no axis, and spares ARPACK a matrix of zeros."""
        profile = counts @ (transposed @ (vector / roots) / totals) / roots
        return np.asarray(profile - trivial * np.sum(trivial * vector) + vector)

    operator = LinearOperator((len(sizes), len(sizes)), product, dtype=np.float64)
    value, vector = eigsh(operator, 1, which="LA", v0=np.sin(np.arange(1.0, len(sizes) + 1)))
    if value[0] < 1 + 1e-12:
        raise ValueError("all documents use the features at the same rates, so there is no scale")
    return standardized(vector[:, 0] / roots)
