"""What a saved LDA model gives away about the fit that made it, without fitting again."""

import numpy as np

from polisemi.compute.arrays import Flags, Floats, Ids
from polisemi.compute.jit import kernel
from polisemi.models.lda.engines import (
    ENGINES,
    UNSEEDED,
    Engine,
    next_draw,
    skip_draws,
    starting_topics,
)
from polisemi.models.lda.model import LdaModel
from polisemi.models.lda.priors import ordered_sum

_ROUNDING = 1e-6  # far above the error of a count that is worked back from a probability
_LARGEST_OFFSET = 1000
_EVIDENCE = 2**24  # cells of the dfm x topics that are examined: more would tell nothing new


def is_whole(counts: Floats) -> Flags:
    """Tell which values are counts, but for rounding."""
    return np.asarray((abs(counts - counts.round()) < _ROUNDING) & (counts > -_ROUNDING))


def earlier_words(model: LdaModel) -> Floats:
    """Return the `words` of the model that was passed as `model=`, or zeros if there was none.

    R does not store them, but a topic's phi is (its words + those + beta) / some total.
    """
    own, phi = model.words.to_numpy() + model.beta, model.phi.to_numpy().T
    earlier = np.zeros(own.shape)
    for topic in range(model.k):
        if len(known := np.flatnonzero(phi[:, topic] > 0)):
            earlier[known, topic] = _added(own[known, topic], phi[known, topic])
    return np.where(is_whole(earlier), earlier.round(), earlier)


def _added(own: Floats, phi: Floats) -> Floats:
    """Find the total from the word with the least added, which is nearly always nothing."""
    anchor = (own / phi).argmax()
    for offset in range(_LARGEST_OFFSET):
        added: Floats = phi * ((own[anchor] + offset) / phi[anchor]) - own
        if is_whole(added).mean() > 0.75:
            return added
    return np.asarray(phi * (own[anchor] / phi[anchor]) - own)


def starting_alpha(model: LdaModel, sizes: Floats, engine: Engine, random: int) -> Floats | None:
    """Return alpha before `adjust_alpha` moved it, or None if the fit did not start this way.

    `sizes` are the topics' final sizes. epsilon is the first alpha / the first size * adjust_alpha,
    and alpha has since moved by epsilon for each token that its topic gained.
    """
    if not model.adjust_alpha:
        return model.alpha
    start = np.zeros(model.k)
    np.add.at(start, starting_topics(engine, random, model.k, round(sizes.sum())), 1.0)
    with np.errstate(all="ignore"):
        alpha = model.epsilon * start / model.adjust_alpha
        final = alpha + model.epsilon * (sizes - start)
    dealt = np.isfinite(model.epsilon)
    if (dealt != (start > 0)).any() or not np.allclose(final[dealt], model.alpha[dealt]):
        return None
    # A topic that was dealt no token has lost its alpha, which was most likely that of the others.
    return np.where(dealt, alpha, np.median(alpha[dealt]))


def last_sweep_scores(
    model: LdaModel, words: Floats, priors: Floats, sweeps: int
) -> dict[str, float]:
    """Return the evidence, in standard deviations, that each engine made the fit's last sweep.

    R never seeds the sampling engine, so the last draw for each token is known whatever the seed.
    The final counts suggest whether that draw was high or low, best for rare words and short
    documents. For an engine that had no part in the fit, the score is standard normal.

    Args:
        model: The fitted model.
        words: Its words x topics, without the seeds.
        priors: What the sampler added to those.
        sweeps: How many sweeps it ran.
    """
    counts, n_cells = model.data.matrix, _EVIDENCE // model.k
    rows = np.repeat(np.arange(len(model.data), dtype=np.int32), np.diff(counts.indptr))[:n_cells]
    columns, repeats = counts.indices[:n_cells], counts.data[:n_cells]
    totals = model.data.row_sums() + ordered_sum(model.alpha)
    documents = (model.theta.to_numpy() * totals[:, None] - model.alpha).round()
    sizes = (words + priors).sum(axis=0)
    words, priors, documents = map(np.ascontiguousarray, (words, priors, documents))
    leanings = _leanings(words, priors, documents, model.alpha, sizes, rows, columns)
    leanings[~np.isfinite(leanings)] = 0
    spread = np.sqrt(leanings**2 @ repeats / 12) or np.inf
    earlier = (sweeps - 1) * round(counts.data.sum())
    return {
        rng: _weighted_draws(engine, skip_draws(engine, UNSEEDED, earlier), leanings, repeats)
        / spread
        for rng, engine in ENGINES.items()
    }


@kernel
def _leanings(
    words: Floats,
    priors: Floats,
    documents: Floats,
    alpha: Floats,
    sizes: Floats,
    rows: Ids,
    columns: Ids,
) -> Floats:
    """Estimate, for each cell of the dfm, how far above one half its tokens' last draws were."""
    leanings, weights = np.zeros(len(rows)), np.empty(len(alpha))
    for cell in range(len(rows)):
        word, prior, document = words[columns[cell]], priors[columns[cell]], documents[rows[cell]]
        total = below = odds = 0.0
        for k in range(len(alpha)):
            weights[k] = (word[k] + prior[k]) * (document[k] + alpha[k]) / sizes[k]
            total += weights[k]
        for k in range(len(alpha)):
            # If the token is in topic k, the draw fell in k's share, weighed without the token.
            chance = word[k] * document[k] / sizes[k]
            own = (word[k] - 1 + prior[k]) * (document[k] - 1 + alpha[k]) / sizes[k]
            if chance > 0:
                leanings[cell] += chance * ((below + own / 2) / (total - weights[k] + own) - 0.5)
                odds += chance
            below += weights[k]
        leanings[cell] /= odds
    return leanings


@kernel
def _weighted_draws(engine: Engine, state: int, weights: Floats, repeats: Floats) -> float:
    total = 0.0
    for cell in range(len(weights)):
        for _ in range(int(repeats[cell])):
            state = next_draw(engine, state)
            total += weights[cell] * (state * engine.scale - 0.5)
    return total
