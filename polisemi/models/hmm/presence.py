"""The default model: each topic is present in a sentence or not, whatever the other topics are.

docs/hmm.md describes the steps, and how the constants were chosen. Every sum over sentences is
of values on a grid, so that it is exact, and the same in any order and on any partitions.
"""

from typing import Any, NamedTuple

import numpy as np
from scipy import sparse

from polisemi.compute.arrays import Flags, Floats, Positions
from polisemi.models.hmm.context import around, chance_from_context
from polisemi.models.hmm.sentences import COARSE, Parameters, Sentences, discount_style, on_grid
from polisemi.models.hmm.space import along
from polisemi.models.rows import by_rows

CUT = 0.3  # a topic's least probability, between it and none. It makes the shares come out right
_WORDS_TO_A_SEED = 15  # a longer unit needs more seeds, in proportion
_RECALL, _PRECISION = 0.45, 0.65  # of the seeds, for a first guess
_DAMPING = 0.75  # the power of a sentence's length by which its words' weights are divided
_LEVELLING = 0.6, 4.0  # of a sentence's score, and of its neighbours'
_STYLE = 0.6


class Weights(NamedTuple):
    """What each kind of evidence adds to the log odds. A pair is for without a seed, and with.

    A saved model does not hold these, so changing one changes its answers.
    """

    base: float  # with no evidence, from the odds of `CUT`
    seed: tuple[float, float]  # at a stickiness of 0, and of 1
    more_seeds: float
    chain: float
    words: tuple[float, float]
    words_around: tuple[float, float]
    slopes: tuple[float, float]  # that calibrate the sum, below the cut and above it
    vector: tuple[float, float] = 0, 0
    vectors_around: tuple[float, float] = 0, 0


# Where there are no passages, a seed is enough by itself.
PLAIN = Weights(
    base=-2.28,
    seed=(2.53, 1.98),
    more_seeds=1.33,
    chain=0.22,
    words=(2.59, 1.79),
    words_around=(3.58, 2.56),
    slopes=(0.31, 0.67),
)
EMBEDDED = Weights(
    base=-2.69,
    seed=(1.76, 0.36),
    more_seeds=1.65,
    chain=0.12,
    words=(1.42, 1.29),
    words_around=(1.18, 0.7),
    vector=(3.8, 2.48),
    vectors_around=(2.75, 4.46),
    slopes=(0.3, 0.51),
)


def cancelled(hits: sparse.csr_array, ignored: int) -> sparse.csr_array:
    """Return the counts of seeds, less those of the last `ignored` keys, which stay whole."""
    left = hits.astype(np.float64)
    if ignored:
        wanted = left.indices < left.shape[1] - ignored
        unwanted = np.repeat(left[:, -ignored:].sum(axis=1), np.diff(left.indptr))
        left.data = (left.data - wanted * unwanted).clip(0)
    return left


def seed_doses(hits: sparse.csr_array, words: sparse.csr_array, ignored: int) -> sparse.csr_array:
    """Return how many seeds each unit counts as having."""
    doses = cancelled(hits, ignored)
    lengths = np.maximum(words.sum(axis=1) / _WORDS_TO_A_SEED, 1)
    doses.data = on_grid(doses.data / np.repeat(lengths, np.diff(doses.indptr)), COARSE)
    doses.eliminate_zeros()
    return doses


def damping(words: sparse.csr_array) -> Floats:
    """Return what the sum of each sentence's word weights is multiplied by."""
    return np.asarray(np.maximum(words.sum(axis=1), 1) ** -_DAMPING)


def guesses(sentences: Sentences, doses: sparse.csr_array, rates: Floats, stay: float) -> Floats:
    """Return the probability of each topic for each sentence, from the seeds alone."""
    result = np.empty(doses.shape)

    def guess(rows: Positions, opens: Flags) -> None:
        chance, ratios = _from_seeds(np.minimum(doses[rows].toarray(), 1), opens, rates, stay)
        result[rows] = on_grid(chance * ratios / (chance * ratios + 1 - chance))

    sentences.chain.by_documents(guess, len(rates))
    return result


def _prior(rates: Floats) -> Floats:
    odds = rates / (1 - rates) * _PRECISION / _RECALL
    return odds / (1 + odds)


def _from_seeds(seeded: Floats, opens: Flags, rates: Floats, stay: float) -> tuple[Floats, Floats]:
    """Return the chance of a topic from the other sentences' seeds, and the ratio from its own."""
    prior = _prior(rates)
    stray = np.minimum(rates * (1 - _PRECISION) / (1 - prior), _RECALL / 2)
    without = (1 - _RECALL) / (1 - stray)
    ratios = seeded * (_RECALL / stray - without) + without
    return chance_from_context(ratios, opens, prior, stay), ratios


def odds_of(model: Parameters, sentences: Sentences, doses: sparse.csr_array) -> Floats:
    """Return the odds of each topic against its absence, for each sentence."""
    result = np.empty(doses.shape)

    def score(rows: Positions, opens: Flags) -> None:
        result[rows] = _weighed(model, evidence(model, sentences, doses, rows, opens))

    sentences.chain.by_documents(score, doses.shape[1])
    return result


def evidence(
    model: Parameters, sentences: Sentences, doses: sparse.csr_array, rows: Positions, opens: Flags
) -> dict[str, Floats]:
    """Return what the `Weights` of the same names apply to, for the rows of some documents."""
    seeds, words, prior = doses[rows].toarray(), sentences.words[rows], _prior(model.shares)
    seeded, stickiness = np.minimum(seeds, 1), model.stickiness
    chance, _ = _from_seeds(seeded, opens, model.shares, stickiness)
    scores = words @ model.weights * damping(words)[:, None]
    discount_style(scores, np.cumsum(opens) - 1, _STYLE * stickiness)
    found = {
        "seed": seeded,
        "more_seeds": np.log(seeds, out=np.zeros_like(seeds), where=seeds > 1),
        "chain": np.log(chance / (1 - chance) * ((1 - prior) / prior)),
        "words": _levelled(scores, _LEVELLING[0]),
        "words_around": stickiness * _levelled(around(scores, opens), _LEVELLING[1]),
    }
    if sentences.vectors is not None and model.directions is not None:
        found["vector"] = along(sentences.vectors[rows], model.directions)
        found["vectors_around"] = stickiness * around(found["vector"], opens)
    return found


def _weighed(model: Parameters, found: dict[str, Floats]) -> Floats:
    by = PLAIN if model.directions is None else EMBEDDED
    seeded = found.pop("seed")
    total = by.base + np.interp(model.stickiness, [0, 1], by.seed) * seeded
    for name, values in found.items():
        weight = getattr(by, name)
        if isinstance(weight, tuple):
            weight = weight[0] + (weight[1] - weight[0]) * seeded
        total += weight * values
    # The rarer a topic, the less likely it is where nothing points to it.
    below = np.maximum(-by.slopes[0] * np.log(model.shares), by.slopes[1])
    total *= np.where(total < 0, below, by.slopes[1])
    return np.asarray(CUT / (1 - CUT) * np.exp(total.clip(-30, 15)))


def _levelled(scores: Floats, rate: float) -> Floats:
    """Words are far from independent, so a large score grows only as its square root."""
    return np.asarray(scores / np.sqrt(1 + rate * np.abs(scores)))


def competing(odds: Floats, boosts: Floats) -> Floats:
    """Return the probability of each topic, where a sentence has at most one."""
    result = odds * boosts
    result /= 1 + np.einsum("ij->i", result)[:, None]
    return result


def expected_sizes(odds: Floats, boosts: Floats | None) -> Floats:
    """Return how many sentences each topic expects: alone, or competing with its odds boosted."""

    def add(rows: slice) -> Any:
        block = odds[rows]
        chances = block / (1 + block) if boosts is None else competing(block, boosts)
        return np.einsum("ij->j", on_grid(chances))

    return np.asarray(sum(by_rows(add, odds.shape)))
