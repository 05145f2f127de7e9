"""The rows that the seeded HMM reads, and the steps that both of its forms take."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse

from polisemi._dfm.object import Dfm
from polisemi.compute.arrays import Floats, Positions
from polisemi.models.embeddings import Vectors
from polisemi.models.hmm.chain import SentenceOrder
from polisemi.stats.units import units_of

_LONG = 20  # sentences, at which a document loses half of the share of its style
FINE, COARSE = 2.0**20, 2.0**8  # steps to 1. Products of coarse values still add up exactly


class Parameters(NamedTuple):
    """The arrays of a `SeededHmmModel`, with its ignored keys. Tables are features by topics."""

    weights: Floats
    seeds: Floats
    shares: Floats
    stickiness: float
    directions: Floats | None


@dataclass(frozen=True)
class Sentences:
    """The rows that a model learns from or labels."""

    words: sparse.csr_array
    chain: SentenceOrder
    vectors: Vectors | None

    @classmethod
    def of(
        cls, x: Dfm, words: sparse.csr_array, groups: Any, vectors: Vectors | None
    ) -> "Sentences":
        """Describe the rows of `x`, whose `words` are the model's features."""
        return cls(words, SentenceOrder.of(units_of(x.documents, groups)), vectors)


def discount_style(scores: Floats, documents: Positions, share: float) -> None:
    """Take a share of each long document's mean from its sentences' scores, unless they are 0.

    What all its sentences have in common is mostly their speaker and their time. The chain would
    add that up until whole speeches had one topic, and the topics had turned into periods.
    """
    telling = np.einsum("ij->i", scores != 0)  # any(axis=1), which is slow on short rows
    members = sparse.csc_array(
        (telling.astype(float), documents, np.arange(len(scores) + 1)),
        shape=(documents.max(initial=0) + 1, len(scores)),
    )
    parts = share / (np.bincount(documents, telling, members.shape[0]) + _LONG)
    scores -= members.T @ (parts[:, None] * (members @ scores))


def count_words(words: sparse.csr_array, members: Floats) -> Floats:
    """Return how often each feature (rows) occurs in each topic."""
    return np.asarray(words.T @ members)


def on_grid(values: Floats, steps: float = FINE) -> Floats:
    """Round in place, so that sums over sentences are exact, and do not depend on their order."""
    values *= steps
    np.rint(values, out=values)
    values /= steps
    return values
