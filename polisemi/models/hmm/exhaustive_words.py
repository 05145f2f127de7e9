"""What the exhaustive model learns of seeds and other words."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import sparse

from polisemi.compute.arrays import Floats, Ids
from polisemi.compute.jit import linear_kernel
from polisemi.models.rows import by_rows


def seed_likeness(together: Floats, sentences: Floats, with_hit: Floats, total: int) -> Floats:
    """Return how surely each feature (rows) is a seed of each topic, from 0 to 1.

    A seed never occurs without a hit for its topic. This lets a model see the seeds in new
    documents, for which it is given no `y`. The arguments are those of `beside_hits()`.
    """
    chance = with_hit / (total + 1)
    excess = (together - sentences * chance) / ((sentences + 0.5) * (1 - chance))
    return np.asarray(excess.clip(0, 1) ** 4)


def beside_hits(words: sparse.csr_array, hits: Floats) -> tuple[Any, Any, Floats, int]:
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
    def of(cls, counts: Floats, smooth: float) -> "WordCounts":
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
