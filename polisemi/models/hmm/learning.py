"""Fitting the default model: what its seeds' places, words and embeddings teach."""

from functools import reduce
from typing import NamedTuple

import numpy as np
from scipy import sparse

from polisemi.compute.arrays import Flags, Floats, Ids, Positions
from polisemi.compute.jit import linear_kernel
from polisemi.interface.parts import map_partitions, persisted, sum_of_two, sum_partitions
from polisemi.interface.progress import progress
from polisemi.models.embeddings import Vectors
from polisemi.models.hmm.context import around
from polisemi.models.hmm.presence import damping, expected_sizes, guesses
from polisemi.models.hmm.seeds import times_first
from polisemi.models.hmm.sentences import COARSE, Parameters, Sentences, count_words, on_grid
from polisemi.models.hmm.space import Space, moments, topic_sums
from polisemi.models.newsmap.training import Training, counts_by_class

_STICKIEST = 0.97
_CLUSTERED = 0.08  # the correlation of seeds with their neighbours at which passages are longest
_CHANCE = 0.005  # one that sentences in random order may have
# The score of a typical sentence of a topic: a least value, and parts of `Clustering.excess` and
# of the score of the other words of its seeds' sentences.
_TYPICAL = 0.04, 0.7, 0.4
_BALANCING = 4  # rounds
_SPHERE = 1.5
_TYPICAL_VECTOR = 0.5, 1.0


class Clustering(NamedTuple):
    """How each topic's seeds are spread. The fields are sums over sentences."""

    sentences: int
    seeded: Floats
    squares: Floats
    reach: float  # the weight of each one's neighbours
    reach_of_seeded: Floats
    seeds_around_seeded: Floats

    @classmethod
    def of(cls, sentences: Sentences, doses: sparse.csr_array) -> "Clustering":
        def count(rows: Positions, opens: Flags) -> Clustering:
            seeded = np.minimum(doses[rows].toarray(), 1)
            reach = on_grid(around(np.ones((len(rows), 1)), opens), COARSE)
            near = on_grid(seeded * around(seeded, opens))
            sums = (np.einsum("ij->j", v) for v in (seeded, seeded**2, seeded * reach, near))
            return cls(len(rows), next(sums), next(sums), reach.sum(), *sums)

        return reduce(sum_of_two, sentences.chain.by_documents(count, doses.shape[1]))

    @property
    def rates(self) -> Floats:
        return (self.seeded + 0.5) / (self.sentences + 1)

    @property
    def excess(self) -> Floats:
        """How many more seeds lie around the seeds than chance would put there."""
        return self.seeds_around_seeded - self.rates * self.reach_of_seeded

    @property
    def stickiness(self) -> float:
        spread = (self.squares / self.sentences - (self.seeded / self.sentences) ** 2).sum()
        correlation = self.excess.sum() / (self.reach * spread + 10)
        return round(float(np.interp(correlation, [_CHANCE, _CLUSTERED], [0, _STICKIEST])), 4)


def fit(
    training: Training,
    sentences: Sentences,
    doses: sparse.csr_array,
    vectors: Vectors | None,
    stickiness: float | None,
    smooth: float,
) -> Parameters:
    """Fit all but the competition between topics."""
    words, totals = training.words, training.totals
    with progress("Fitting the model", 3) as advance:
        clustering = sum_partitions(Clustering.of, sentences, doses)
        stickiness = clustering.stickiness if stickiness is None else stickiness
        advance(1)

        members = persisted(map_partitions(guesses, sentences, doses, clustering.rates, stickiness))
        counts = sum_partitions(count_words, words, members)
        usual = counts.sum(axis=0) / totals.sum()
        # A rare word mostly hands a sentence's first guess back to it.
        trust = (1 - 1 / totals) ** 2 / (totals + smooth)
        weights = (counts - np.outer(totals, usual)) * trust[:, None]
        advance(1)

        # Sentences are measured against those with a seed, so few seeds do not make a topic small.
        seeds = seed_features(words, training.classes, totals)
        others = sum_partitions(
            _beside_seeds, sentences, doses, members, weights, trust, usual, seeds
        )
        least, of_context, of_words = _TYPICAL
        typical = of_context * clustering.excess.clip(0) * (stickiness > 0)
        typical += of_words * others.clip(0)
        weights /= least + typical / (clustering.seeded + 2)
        directions = None if vectors is None else _directions(vectors, doses)
        advance(1)
    return Parameters(weights, seeds.T, clustering.rates, stickiness, directions)


def seed_features(words: sparse.csr_array, hits: sparse.csr_array, totals: Floats) -> Floats:
    """Return 1 where a feature (columns) is a seed of a topic (rows), and otherwise 0.

    A seed never occurs without a hit for its topic. A rare word may do that too, so a feature
    must also be the most frequent of such words in some sentence.
    """
    possible = np.isclose(sum_partitions(counts_by_class, words, hits), totals, rtol=1e-9) * totals
    return np.asarray(sum_partitions(times_first, words, hits, possible) > 0, dtype=np.float64)


def boosts_of(odds: Floats) -> Floats:
    """Return the factors of the odds that make up for most of what topics lose by competing."""
    alone = sum_partitions(expected_sizes, odds, None) + 1
    boosts = np.ones(len(alone))
    for _ in range(_BALANCING * (len(alone) > 1)):
        boosts = boosts * alone / (sum_partitions(expected_sizes, odds, boosts) + 1)
    return boosts


def _directions(vectors: Vectors, doses: sparse.csr_array) -> Floats:
    """Return directions along which the mean sentence with a seed lies at about 1."""
    space = Space.of(*sum_partitions(moments, vectors), _SPHERE)
    seeded = map_partitions(_seeded, doses)
    directions, distances = space.directions(*sum_partitions(topic_sums, vectors, seeded))
    return np.asarray(directions / (_TYPICAL_VECTOR[0] + _TYPICAL_VECTOR[1] * distances)[:, None])


def _seeded(doses: sparse.csr_array) -> Floats:
    return np.asarray(np.minimum(doses.toarray(), 1))


def _beside_seeds(
    sentences: Sentences, doses: sparse.csr_array, members: Floats, *model: Floats
) -> Floats:
    """Add up the score of the other words of each seed's sentence, as if it had not been seen."""
    words, hits = sentences.words, doses.tocoo()
    scores, own = np.zeros(hits.nnz), members[hits.row, hits.col]
    _add_unseen(words.indptr, words.indices, words.data, hits.row, hits.col, own, scores, *model)
    scores *= damping(words)[hits.row] * np.minimum(hits.data, 1)
    return np.asarray(np.bincount(hits.col, on_grid(scores), doses.shape[1]), np.float64)


@linear_kernel
def _add_unseen(
    starts: Ids,
    features: Ids,
    times: Floats,
    rows: Ids,
    topics: Ids,
    own: Floats,
    scores: Floats,
    weights: Floats,
    trust: Floats,
    usual: Floats,
    seeds: Floats,
) -> None:
    for hit in range(len(rows)):
        topic = topics[hit]
        for cell in range(starts[rows[hit]], starts[rows[hit] + 1]):
            word, count = features[cell], times[cell]
            if not seeds[topic, word]:
                taught = count * (own[hit] - usual[topic]) * trust[word]
                scores[hit] += count * (weights[word, topic] - taught)
