"""What a sentence's seeds, words and embedding say of its topic, as log scores.

Words are far from independent, so each kind of evidence is damped. docs/hmm.md tells how the
constants were chosen.
"""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from scipy import sparse

from polisemi._dfm.object import Dfm
from polisemi.core.arrays import Floats, Ids, Positions
from polisemi.core.jit import linear_kernel
from polisemi.core.parts import check_whole, each, summed
from polisemi.models.embeddings import Vectors
from polisemi.models.hmm.chain import Chain
from polisemi.models.rows import by_rows
from polisemi.stats.units import units_of

SEED_WEIGHT = float(np.log(61))  # a seed is 61 times as likely in its topic as in another
_WORD_WEIGHT = 1.4  # over the square root of the sentence's length
_VECTOR_WEIGHT = 1.4
_STYLE, _LONG = 0.8, 20  # of the discount, a document of _LONG sentences gets half
_UNIT = 2.0**16  # sums over embeddings count in its inverse, so that they are exact in any order
_ROWS_AT_ONCE = 2**12
_BESIDE_VECTORS = 0.6  # an embedding already reflects the seeds and the words


def seed_likeness(words: sparse.csr_array, hits: Floats) -> Floats:
    """Return how surely each feature (rows) is a seed of each topic, from 0 to 1.

    A seed never occurs without a hit for its topic. This lets a model see the seeds in new
    documents, for which it is given no `y`.
    """
    together, sentences, with_hit, total = summed(_beside_hits, words, hits)
    chance = with_hit / (total + 1)
    excess = (together - sentences * chance) / ((sentences + 0.5) * (1 - chance))
    return np.asarray(excess.clip(0, 1) ** 4)


def _beside_hits(words: sparse.csr_array, hits: Floats) -> tuple[Any, Any, Floats, int]:
    """Count the sentences that have a feature and a topic's seed, either one, and anything."""
    present = sparse.csr_array((np.sign(words.data), words.indices, words.indptr), words.shape)
    hit = np.sign(hits)
    return present.T @ hit, present.sum(axis=0)[:, None], hit.sum(axis=0), len(hit)


@dataclass(frozen=True)
class WordCounts:
    """How often each feature (rows) occurs in each topic, and the topics' shares of all that."""

    counts: Floats
    shares: Floats
    smooth: float

    @classmethod
    def of(cls, words: sparse.csr_array, members: Floats, smooth: float) -> "WordCounts":
        """Count the words, where `members` holds how far each sentence belongs to each topic."""
        counts = summed(_count_words, words, members)
        totals = counts.sum(axis=0) + 1
        return cls(counts, totals / totals.sum(), smooth)

    def weights(self) -> Floats:
        """Return the log of each feature's rate in each topic over its rate in all."""
        overall = self.counts.sum(axis=1, keepdims=True)
        return np.asarray(
            np.log((self.counts / self.shares + self.smooth) / (overall + self.smooth))
        )

    def sums_without_self(self, words: sparse.csr_array, members: Floats) -> Floats:
        """Sum the `weights()` in each sentence, as they would be without that sentence.

        Otherwise a rare word would only hand a sentence's first guess back to it.
        """
        sums = np.zeros_like(members)
        model = self.counts, 1 / self.shares, self.smooth

        def add(rows: slice) -> None:
            starts = words.indptr[rows.start : rows.stop + 1]
            text, above = (starts, words.indices, words.data), np.ones(len(self.shares))
            _add_without_self(*text, *model, members[rows], above, sums[rows])

        by_rows(add, sums.shape)
        return sums


def _count_words(words: sparse.csr_array, members: Floats) -> Floats:
    return np.asarray(words.T @ members)


@linear_kernel
def _add_without_self(
    starts: Ids,
    features: Ids,
    times: Floats,
    counts: Floats,
    inverse: Floats,
    smooth: float,
    members: Floats,
    above: Floats,
    sums: Floats,
) -> None:
    """Logarithms are dear, so the ratios of words that occur once are multiplied first.

    `inverse` is 1 over each topic's share. `above` holds those products, and starts as ones.
    """
    k, below = len(above), 1.0
    for i in range(len(sums)):
        for cell in range(starts[i], starts[i + 1]):
            word, count, overall = np.uint32(features[cell]), times[cell], smooth
            if count == 1:
                for j in range(k):
                    others = max(counts[word, j] - members[i, j], 0.0)
                    above[j] *= others * inverse[j] + smooth
                    overall += others
                below *= overall
            else:
                for j in range(k):
                    overall += max(counts[word, j] - count * members[i, j], 0.0)
                for j in range(k):
                    others = max(counts[word, j] - count * members[i, j], 0.0)
                    sums[i, j] += count * math.log((others * inverse[j] + smooth) / overall)
            if cell == starts[i + 1] - 1 or (cell - starts[i]) % 16 == 15:
                for j in range(k):
                    sums[i, j] += math.log(above[j] / below)
                    above[j] = 1
                below = 1.0


@dataclass(frozen=True)
class Space:
    """The sentences' embeddings, their mean, and their covariance, shrunk towards a sphere."""

    vectors: Vectors
    mean: Floats
    covariance: Floats

    @classmethod
    def of(cls, vectors: Vectors) -> "Space":
        count, sums, products = summed(_moments, vectors)
        mean = sums[0] / _UNIT**2 / max(count, 1)
        covariance = products / _UNIT**2 / max(count, 1) - np.outer(mean, mean)
        spread = max(covariance.trace() / len(mean), 1e-6)
        return cls(vectors, mean, covariance + spread / 2 * np.eye(len(mean)))

    def directions(self, members: Floats) -> Floats:
        """Return a linear discriminant for each topic (rows), with its intercept last."""
        sums, sizes = summed(_topic_sums, self.vectors, members)
        centres = sums / _UNIT**2 - np.outer(sizes, self.mean)
        slopes = np.linalg.solve(self.covariance, centres.T).T
        slopes /= np.sqrt(np.maximum((slopes * centres).sum(axis=1), 1e-6))[:, None]
        return np.column_stack([slopes, -slopes @ self.mean])


def _moments(vectors: Vectors) -> tuple[int, Positions, Positions]:
    worded = vectors.any(axis=1, keepdims=True)  # a sentence with no words has zeros
    return int(worded.sum()), _products(worded, vectors), _products(vectors, vectors)


def _topic_sums(vectors: Vectors, members: Floats) -> tuple[Positions, Floats]:
    members = members * vectors.any(axis=1, keepdims=True)
    return _products(members, vectors), members.sum(axis=0)


def _products(left: Any, right: Any) -> Positions:
    """Return `left.T @ right` times `_UNIT` squared, for values from -1 to 1."""
    total = np.zeros((left.shape[1], right.shape[1]), np.int64)
    for start in range(0, len(left), _ROWS_AT_ONCE):
        rows = slice(start, start + _ROWS_AT_ONCE)
        a, b = (np.rint(side[rows] * np.float64(_UNIT)) for side in (left, right))
        total += (a.T @ b).astype(np.int64)
    return total


@dataclass(frozen=True)
class Sentences:
    """The rows that a model learns from or labels."""

    words: sparse.csr_array
    chain: Chain
    vectors: Vectors | None

    @classmethod
    def of(
        cls, x: Dfm, words: sparse.csr_array, groups: Any, vectors: Vectors | None
    ) -> "Sentences":
        """Describe the rows of `x`, whose `words` are the model's features."""
        check_whole(
            x, "give the rows of a document one id, with unique_docnames=False", groups=groups
        )
        return each(cls, words, each(_chain, x, groups), vectors)

    @cached_property
    def _damping(self) -> Floats:
        lengths = self.words.sum(axis=1)
        return np.asarray(_WORD_WEIGHT / np.sqrt(np.where(lengths > 0, lengths, 1)))[:, None]

    def scores(
        self, seeds: Floats, word_sums: Floats, directions: Floats | None, stickiness: float
    ) -> Floats:
        """Return each sentence's log score for each topic. `word_sums` is overwritten."""
        scores = word_sums
        scores *= self._damping
        if self.vectors is not None and directions is not None:
            # Unlike BLAS, einsum rounds a row alike wherever it lies in the matrix.
            slopes = directions[:, :-1].astype(np.float32, order="C")
            along = np.einsum("ij,kj->ik", self.vectors, slopes) + directions[:, -1]
            scores *= _BESIDE_VECTORS
            scores += _VECTOR_WEIGHT * along * self.vectors.any(axis=1, keepdims=True)
            seeds = _BESIDE_VECTORS * seeds
        if stickiness:
            _discount_style(scores, self.chain.documents, _STYLE * stickiness)
        scores += seeds
        return scores


def _chain(x: Dfm, groups: Any) -> Chain:
    return Chain.of(units_of(x.documents, groups))


def _discount_style(scores: Floats, documents: Positions, share: float) -> None:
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
