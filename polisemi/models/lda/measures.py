"""sizes(), divergence() and perplexity(), which describe a fitted LDA model."""

from typing import Any

import numpy as np
import pandas as pd

from polisemi._dfm.object import Dfm, check_dfm
from polisemi.core import check
from polisemi.core.arrays import Floats, Ids
from polisemi.core.calls import forwards_to, public
from polisemi.core.jit import kernel
from polisemi.core.progress import progress
from polisemi.models.base import selected
from polisemi.models.lda.fit import textmodel_lda
from polisemi.models.lda.model import LdaModel

_FROM_MODEL = ("model", "alpha", "beta", "gamma")
_WORK = 2**24  # products or logarithms between two chances for Ctrl-C


@public
def sizes(x: LdaModel) -> "pd.Series[float]":
    """Return each topic's share of the tokens, with the seeds' weights. R: `sizes()`.

    Args:
        x: An LDA model.

    >>> x = ps.dfm(ps.tokens(["tax tax tax tax tax tax", "war war"]))
    >>> seeds = ps.dictionary({"economy": "tax", "defense": "war"})
    >>> ps.sizes(ps.textmodel_seededlda(x, seeds, seed=1)).to_dict()
    {'economy': 0.75, 'defense': 0.25}
    """
    totals = _checked(x).words.to_numpy().sum(axis=0)
    return pd.Series(totals / totals.sum(), x.phi.index)


@public
@forwards_to(textmodel_lda, *_FROM_MODEL)
def divergence(
    x: LdaModel,
    *,
    min_size: float = 0.01,
    select: Any = None,
    regularize: bool = True,
    newdata: Dfm | None = None,
    **options: Any,
) -> float:
    """Return the topics' mean Jensen-Shannon divergence, which a good k raises. R: `divergence()`.

    Args:
        x: An LDA model.
        min_size: With `regularize`, topics with a smaller share than this lower the result.
        select: Two or more topics to limit it to.
        regularize: Weight each pair of topics by their sizes.
        newdata: A dfm to apply the model to first.
        **options: With `newdata`, options of `textmodel_lda()`, such as `max_iter` and `seed`.

    >>> x = ps.dfm(ps.tokens(["tax tax budget", "war war army"]))
    >>> seeds = ps.dictionary({"economy": "tax", "defense": "war"})
    >>> round(ps.divergence(ps.textmodel_seededlda(x, seeds, seed=1)), 2)
    0.27
    """
    check.flags(regularize=regularize)
    floor = check.number("min_size", min_size, 0, 1) ** 2 * regularize
    picked = selected(_checked(x).phi.index, select)
    if select is not None and len(picked) < 2:
        raise ValueError("select must name at least two topics, or be None")
    x = _applied(x, newdata, options)
    shares = sizes(x).to_numpy()[picked] if regularize else np.full(len(picked), 1 / x.k)
    weights = np.outer(shares, shares) - floor
    return float(2 * np.nansum(_jensen_shannon(x.phi.to_numpy()[picked]) * weights) + floor)


@public
@forwards_to(textmodel_lda, *_FROM_MODEL)
def perplexity(x: LdaModel, newdata: Dfm | None = None, **options: Any) -> float:
    """Return how surprised a model is by its documents: lower is better. R: `perplexity()`.

    Args:
        x: An LDA model.
        newdata: A dfm to apply the model to, and to measure instead.
        **options: With `newdata`, options of `textmodel_lda()`, such as `max_iter` and `seed`.

    >>> x = ps.dfm(ps.tokens(["tax budget", "war army"]))
    >>> round(ps.perplexity(ps.textmodel_lda(x, 1, seed=1)), 6)
    4.0
    """
    x = _applied(_checked(x), newdata, options)
    counts = x.data.matrix
    theta, by_word = np.ascontiguousarray(x.theta), np.ascontiguousarray(x.phi.to_numpy().T)
    rows = np.repeat(np.arange(len(theta), dtype=np.int32), np.diff(counts.indptr))
    total, step = np.float64(0), _WORK // x.k
    with np.errstate(all="ignore"), progress("Scoring tokens", counts.nnz) as advance:
        for begin in range(0, counts.nnz, step):
            cells = slice(begin, begin + step)
            chances = _chances(theta, by_word, rows[cells], counts.indices[cells])
            total += (np.log(chances) * counts.data[cells]).sum()
            advance(len(chances))
        return float(np.exp(-total / counts.data.sum()))


def _checked(x: object) -> LdaModel:
    return check.instance("x", x, LdaModel, "fit one with textmodel_lda()")


def _applied(x: LdaModel, newdata: Dfm | None, options: dict[str, Any]) -> LdaModel:
    if newdata is None:
        return x
    return textmodel_lda(check_dfm(newdata, "newdata"), model=x, **options)


@kernel
def _chances(theta: Floats, by_word: Floats, rows: Ids, words: Ids) -> Floats:
    """Return the probability of each of `words` in the document beside it in `rows`."""
    chances = np.empty(len(rows))
    for i in range(len(rows)):
        shares, likelihoods, chance = theta[rows[i]], by_word[words[i]], 0.0
        for topic in range(len(shares)):
            chance += shares[topic] * likelihoods[topic]
        chances[i] = chance
    return chances


def _jensen_shannon(phi: Floats) -> Floats:
    """Return the divergence of each pair of rows, above the diagonal."""
    k, step = len(phi), max(1, 2**16 // max(1, phi.shape[1]))  # rows that fit in the cache
    result = np.zeros((k, k))
    with np.errstate(all="ignore"), progress("Comparing topics", k * (k - 1) // 2) as advance:
        # Adding the smallest float changes only zeros, whose terms then vanish as they should.
        phi = phi / phi.sum(axis=1, keepdims=True) + np.finfo(np.float64).tiny
        own = _entropies(phi)
        for i in range(k):
            for begin in range(i + 1, k, step):
                others = slice(begin, begin + step)
                mixed = _entropies((phi[i] + phi[others]) / 2)
                result[i, others] = mixed - (own[i] + own[others]) / 2
            advance(k - 1 - i)
    return result


def _entropies(rows: Floats) -> Floats:
    return np.asarray(-(rows * np.log(rows)).sum(axis=1))
