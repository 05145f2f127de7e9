"""frex_terms(), semantic_coherence() and exclusivity(), as R's stm defines them."""

import numpy as np
import pandas as pd
from scipy import sparse

from polisemi._dfm.cells import submatrix, transposed
from polisemi._dfm.checks import check_amounts
from polisemi._dfm.object import Dfm, check_dfm
from polisemi.compute.arrays import Floats, Positions, highest, items_at
from polisemi.interface import check
from polisemi.interface.calls import public
from polisemi.interface.messages import listing
from polisemi.models.categorical import check_categorical, top_terms
from polisemi.models.keyatm.documents import Docs, spelt
from polisemi.stats.confusion import Labelling

_SMOOTHING = 0.01  # added to counts of documents


@public
def frex_terms(
    x: Labelling, n: int = 10, *, weight: float = 0.5, shrink: bool = True
) -> pd.DataFrame:
    """Return each topic's features that are both frequent and exclusive. R: stm's `labelTopics()`.

    FREX is the harmonic mean of a feature's rank by probability in the topic, and its rank by how
    much of it the topic has. The table has a column for each topic.

    Args:
        x: A fitted model, or the result of `classify()`.
        n: How many features to give.
        weight: From 0 to 1, the weight of frequency. The rest goes to exclusivity.
        shrink: Trust the exclusivity of rare features less, as `labelTopics()` does.

    >>> x = ps.dfm(ps.tokens(["the the tax " * 9, "the the war " * 9]))
    >>> seeds = ps.dictionary({"economy": "tax", "defense": "war"})
    >>> model = ps.textmodel_seededlda(x, seeds, seed=1)
    >>> ps.frex_terms(model, 1, weight=0.2)
      economy defense
    0     tax     war
    """
    model, weight = check_categorical(x), check.number("weight", weight, 0, 1)
    phi = model.word_probabilities()
    shares = _shares(phi.to_numpy())
    if shrink:
        shares = shrunk(shares, model.counts().match_features(phi.columns.tolist()).column_sums())
    return top_terms(
        pd.DataFrame(harmonic_rank(phi.to_numpy(), shares, weight), phi.index, phi.columns), n
    )


@public
def exclusivity(
    x: Labelling,
    n: int = 10,
    *,
    weight: float = 0.7,
    M: int | None = None,
    frexw: float | None = None,
) -> "pd.Series[float]":
    """Return how far each topic has its top features to itself. R: stm's `exclusivity()`.

    It is the sum of their FREX scores, so at most `n`.

    Args:
        x: A fitted model, or the result of `classify()`.
        n: How many of the most likely features count.
        weight: From 0 to 1, the weight of exclusivity in FREX. The rest goes to frequency.
        M: R's name for `n`, as `frexw` is for `weight`.

    >>> x = ps.dfm(ps.tokens(["tax tax budget", "war war army"]))
    >>> seeds = ps.dictionary({"economy": "tax", "defense": "war"})
    >>> model = ps.textmodel_seededlda(x, seeds, seed=1)
    >>> ps.exclusivity(model, 1).to_dict()
    {'economy': 1.0, 'defense': 1.0}
    """
    n, weight = n if M is None else M, weight if frexw is None else frexw
    phi = (model := check_categorical(x)).word_probabilities().to_numpy()
    frex = harmonic_rank(_shares(phi), phi, check.number("weight", weight, 0, 1))
    top = _top(model.word_scores(), check.integer("n", n, 1))
    return pd.Series(np.take_along_axis(frex, top, axis=1).sum(axis=1), model.categories)


@public
def semantic_coherence(
    x: Labelling, docs: Docs | int | None = None, n: int = 10, *, newdata: Dfm | None = None
) -> "pd.Series[float]":
    """Return how often each topic's top features occur together. R: stm's `semanticCoherence()`.

    It is the measure of Mimno et al. (2011): over pairs of those features, the sum of the log of
    the share of the first one's documents that also have the second. Nearer to 0 is better.

    Args:
        x: A fitted model, or the result of `classify()`.
        docs: A dfm or the result of `keyATM_read()`, for the measure as R's keyATM has it, which
            adds 1 to each pair's documents. A number in this place is `n`.
        n: How many of the most likely features count.
        newdata: A dfm whose documents to count, in place of the model's own.

    >>> x = ps.dfm(ps.tokens(["tax budget", "tax budget", "tax", "tax"]))
    >>> ps.semantic_coherence(ps.textmodel_lda(x, 1, seed=1), 2).round(2).to_dict()
    {'topic1': -0.69}
    """
    scores = (model := check_categorical(x)).word_scores()
    if np.isscalar(docs):
        docs, n = None, check.integer("n", docs, 2)
    top = _top(scores, check.integer("n", n, 2))
    if docs is not None:
        check.unused("with docs", newdata=newdata is not None)
        counts = spelt(docs).data.match_features(scores.columns.tolist())
        return pd.Series(_in_keyatm(top, counts), model.categories)
    if newdata is not None:
        check_amounts(check_dfm(newdata, "newdata"), "newdata")
    data = (model.counts() if newdata is None else newdata).match_features(scores.columns.tolist())
    return pd.Series(coherence(top, data.matrix), model.categories)


def coherence(top: Positions, counts: sparse.csr_array) -> Floats:
    """Return the coherence of each row of features, in these documents."""
    # stm orders a pair by where its words first appear in any topic's list, not by this topic's.
    places, words = pd.factorize(top.ravel())
    later, earlier = np.tril_indices(top.shape[1], -1)
    logs = np.log(_together(counts, words[np.sort(places.reshape(top.shape))]) + _SMOOTHING)
    return np.asarray((logs[:, later, earlier] - logs[:, earlier, earlier]).sum(axis=1))


def _in_keyatm(top: Positions, x: Dfm) -> Floats:
    together = _together(x.matrix, top)
    earlier, later = np.triu_indices(top.shape[1], 1)
    if len(absent := top[:, :-1][together.diagonal(axis1=1, axis2=2)[:, :-1] == 0]):
        missing = listing(dict.fromkeys(items_at(x.features, absent)))
        raise ValueError(f"docs lacks the top words {missing}: pass the fitted documents")
    ratios = (together[:, earlier, later] + 1) / together[:, earlier, earlier]
    return np.asarray(np.log(ratios).sum(axis=1))


def _together(counts: sparse.csr_array, lists: Positions) -> Positions:
    """For each row of features, count the documents that have each pair of them."""
    words, places = np.unique(lists, return_inverse=True)
    uses = transposed(submatrix(counts, np.arange(counts.shape[0]), words))
    uses.data = uses.data > 0
    uses.eliminate_zeros()
    documents, starts = uses.indices, uses.indptr.tolist()
    result = np.empty((*lists.shape, lists.shape[1]), np.int64)
    for pairs, own in zip(result, places.tolist(), strict=True):
        present = np.zeros((len(own), -(-counts.shape[0] // 64) * 64), np.bool_)
        for flags, word in zip(present, own, strict=True):
            flags[documents[starts[word] : starts[word + 1]]] = True
        bits = np.packbits(present, axis=1).view(np.uint64)
        for row, mask in zip(pairs, bits, strict=True):
            np.bitwise_count(bits & mask).sum(axis=1, out=row)
    return result


def _top(scores: pd.DataFrame, n: int) -> Positions:
    return np.array([highest(row, n) for row in scores.to_numpy()])


def _shares(phi: Floats) -> Floats:
    """Return each topic's share of each feature. One that no topic has is shared equally."""
    totals = phi.sum(axis=0)
    equal = np.full(phi.shape, 1 / len(phi))
    return np.asarray(np.divide(phi, totals, out=equal, where=totals > 0))


def shrunk(shares: Floats, counts: Floats) -> Floats:
    """Move shares towards equality, by James and Stein's estimator."""
    equal = 1 / len(shares)
    noise = (shares * (1 - shares)).sum(axis=0)
    signal = ((shares - equal) ** 2).sum(axis=0) * (counts - 1)
    pull = np.divide(noise, signal, out=np.ones(len(counts)), where=signal > 0).clip(0, 1)
    return np.asarray(pull * equal + (1 - pull) * shares)


def harmonic_rank(first: Floats, second: Floats, weight: float) -> Floats:
    """Return the harmonic mean of two tables' ranks within each row, with `weight` on the first."""
    a, b = (pd.DataFrame(t).rank(axis=1).to_numpy() / t.shape[1] for t in (first, second))
    return np.asarray(1 / (weight / a + (1 - weight) / b))
