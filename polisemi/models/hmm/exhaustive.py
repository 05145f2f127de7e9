"""The exhaustive model, in which every sentence has one of the topics.

Words are far from independent, so each kind of evidence is damped. docs/hmm.md has the steps.
"""

from typing import NamedTuple

import numpy as np
from scipy import sparse

from polisemi._dfm.object import Dfm
from polisemi.compute.arrays import Flags, Floats
from polisemi.compute.threads import threaded_map
from polisemi.interface.parts import (
    documents_before,
    map_partitions,
    persisted,
    reduce_partitions,
    sum_partitions,
)
from polisemi.interface.progress import progress
from polisemi.models.embeddings import Vectors
from polisemi.models.hmm.chain import Sample, SentenceOrder
from polisemi.models.hmm.exhaustive_words import WordCounts, beside_hits, seed_likeness
from polisemi.models.hmm.sentences import (
    Parameters,
    Sentences,
    count_words,
    discount_style,
    on_grid,
)
from polisemi.models.hmm.space import Space, along, moments, topic_sums
from polisemi.models.newsmap.training import Training
from polisemi.models.rows import by_rows

_SEED_WEIGHT = float(np.log(61))  # a seed is 61 times as likely in its topic as in another
_WORD_WEIGHT = 1.4  # over the square root of the sentence's length
_VECTOR_WEIGHT = 1.4
_BESIDE_VECTORS = 0.6  # an embedding already reflects the seeds and the words
_STYLE = 0.8
_SPHERE = 0.5
# Powers of the topics' shares, in the chain's prior and in each sentence's likelihood.
_IN_PRIOR, _IN_LIKELIHOOD = 0.7, 0.38
_ROUNDS = 1  # of self-training; with more, the topics drift away from their seeds


def fit(
    x: Dfm,
    training: Training,
    sentences: Sentences,
    vectors: Vectors | None,
    stickiness: float | None,
    smooth: float,
) -> Parameters:
    """Learn from the seeds, and then once more from the first guesses."""
    words, seeds = training.words, map_partitions(_seed_scores, training.classes)
    space = None if vectors is None else Space.of(*sum_partitions(moments, vectors), _SPHERE)
    evidence, directions = map_partitions(_from_seeds, sentences, seeds), None
    with progress("Fitting the model", _ROUNDS + 1) as advance:
        for rounds_left in range(_ROUNDS, -1, -1):
            evidence = persisted(evidence)
            learnt = _likeliest_stickiness(evidence, x) if stickiness is None else stickiness
            members = persisted(map_partitions(_members, evidence, learnt))
            counts = WordCounts.of(sum_partitions(count_words, words, members), smooth)
            if space and vectors is not None:
                directions, _ = space.directions(*sum_partitions(topic_sums, vectors, members))
            if rounds_left:
                evidence = map_partitions(
                    _from_all, sentences, seeds, members, counts, directions, learnt
                )
            advance(1)
    likeness = seed_likeness(*sum_partitions(beside_hits, words, seeds))
    return Parameters(counts.weights(), likeness, counts.shares, learnt, directions)


def probabilities(model: Parameters, sentences: Sentences) -> Floats:
    """Return the probability of each topic, which is missing where nothing bears on a sentence."""
    tables = _SEED_WEIGHT * model.seeds, model.weights
    seeds, sums = threaded_map(lambda table: sentences.words @ table, tables)
    scores = _scores(sentences, seeds, sums, model.directions, model.stickiness)
    result, reached = Evidence.of(scores, model.shares, sentences.chain).infer(model.stickiness)
    by_rows(lambda rows: _calibrate(result[rows], reached[rows]), result.shape)
    return result


def _scores(
    sentences: Sentences, seeds: Floats, sums: Floats, directions: Floats | None, stickiness: float
) -> Floats:
    """Return each sentence's log score for each topic. `sums`, of word weights, is overwritten."""
    scores, lengths = sums, sentences.words.sum(axis=1)
    scores *= (_WORD_WEIGHT / np.sqrt(np.where(lengths > 0, lengths, 1)))[:, None]
    if sentences.vectors is not None and directions is not None:
        scores *= _BESIDE_VECTORS
        scores += _VECTOR_WEIGHT * along(sentences.vectors, directions)
        seeds = _BESIDE_VECTORS * seeds
    if stickiness:
        discount_style(scores, sentences.chain.documents, _STYLE * stickiness)
    scores += seeds
    return scores


class Evidence(NamedTuple):
    """The likelihood of each topic for each sentence, and the sentences that tell anything."""

    likelihoods: Floats
    telling: Flags
    prior: Floats
    chain: SentenceOrder

    @classmethod
    def of(cls, scores: Floats, shares: Floats, chain: SentenceOrder) -> "Evidence":
        """Weigh log scores, which are overwritten, by the topics' shares of the words."""
        # A few topics seldom cover the texts. The rest falls to the broadest, and inflates it.
        sizes = np.log(shares) * max(1 - 2 / len(shares), 0)
        prior = np.exp(_IN_PRIOR * sizes) / np.exp(_IN_PRIOR * sizes).sum()
        telling = np.empty(len(scores), dtype=np.bool_)

        def exponentiate(rows: slice) -> None:
            """Scale each sentence's likelihoods to a mean of 1 under the prior."""
            block = scores[rows].T.copy()
            telling[rows] = block.any(axis=0)
            block += _IN_LIKELIHOOD * sizes[:, None]
            block -= block.max(axis=0)
            np.exp(block, out=block)
            np.divide(block, sum(block * prior[:, None]), out=scores[rows].T)

        by_rows(exponentiate, scores.shape)
        return cls(scores, telling, prior, chain)

    def sample(self, start: int, total: int) -> Sample:
        """Return what the stickiness is chosen on, as `SentenceOrder.sample()` describes."""
        return self.chain.sample(self.likelihoods, self.prior, start, total)

    def infer(self, stickiness: float) -> tuple[Floats, Flags]:
        """Return the posterior, and the rows that any evidence bears on."""
        posterior = self.chain.posterior(self.likelihoods, self.prior, stickiness)
        return posterior, self.chain.reached(self.telling, stickiness)


def _calibrate(posterior: Floats, reached: Flags) -> None:
    """Allow, in place, for misleading seeds and repetitive sentences, as the posterior does not.

    Its large log odds shrink more than its small ones, and their order stays.
    """
    block = np.maximum(posterior.T, 1e-300, order="C")
    block = 1 + np.log(block.max(axis=0) / block) / 9
    block = 1 / (block * np.square(np.square(block)))
    np.divide(block, np.where(reached, sum(block), np.nan), out=posterior.T)


def _seed_scores(hits: sparse.csr_array) -> Floats:
    return np.asarray((_SEED_WEIGHT * hits).toarray())


def _from_seeds(sentences: Sentences, seeds: Floats) -> Evidence:
    k = seeds.shape[1]
    return Evidence.of(seeds.copy(), np.full(k, 1 / k), sentences.chain)


def _from_all(
    sentences: Sentences,
    seeds: Floats,
    members: Floats,
    counts: WordCounts,
    directions: Floats | None,
    stickiness: float,
) -> Evidence:
    sums = counts.sums_without_self(sentences.words, members)
    scores = _scores(sentences, seeds, sums, directions, stickiness)
    return Evidence.of(scores, counts.shares, sentences.chain)


def _likeliest_stickiness(evidence: Evidence, x: Dfm) -> float:
    samples = map_partitions(Evidence.sample, evidence, documents_before(x), len(x))
    return reduce_partitions(samples, Sample.followed_by).likeliest_stickiness()


def _members(evidence: Evidence, stickiness: float) -> Floats:
    """Scale each row's posterior by its distance from an even spread, so guesses teach little."""
    posterior, reached = evidence.infer(stickiness)
    k = posterior.shape[1]
    spread = np.einsum("ij,ij->i", posterior, posterior) - (1 / k if k > 1 else 0)
    posterior *= (np.sqrt(spread.clip(0)) * reached)[:, None]
    return on_grid(posterior)
