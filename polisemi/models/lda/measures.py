"""sizes(), divergence() and perplexity(), which describe a fitted topic model."""

from typing import Any, Unpack

import numpy as np
import pandas as pd

from polisemi._dfm.object import Dfm, check_dfm
from polisemi.compute.arrays import Floats
from polisemi.compute.threads import threaded_map
from polisemi.interface import check
from polisemi.interface.calls import forwards_to, public
from polisemi.interface.messages import listing
from polisemi.interface.progress import progress
from polisemi.interface.types import Categories
from polisemi.models.categorical import check_categorical, selected
from polisemi.models.lda.fit import SamplingOptions, textmodel_lda
from polisemi.models.topic_model import TopicModel, check_topic_model
from polisemi.rng.rstream import is_chosen
from polisemi.stats.confusion import Labelling

_FROM_MODEL = ("model", "alpha", "beta", "gamma")


class RefitOptions(SamplingOptions, total=False):
    """The options for fitting new documents to a model."""

    adjust_alpha: float
    update_model: bool


@public
def sizes(x: Labelling) -> "pd.Series[float]":
    """Return each topic's share of the tokens, with the seeds' weights. R: `sizes()`.

    Args:
        x: A fitted model, or the result of `classify()`. A classifier's topic has all the tokens
            of its documents.

    >>> x = ps.dfm(ps.tokens(["tax tax tax tax tax tax", "war war"]))
    >>> seeds = ps.dictionary({"economy": "tax", "defense": "war"})
    >>> ps.sizes(ps.textmodel_seededlda(x, seeds, seed=1)).to_dict()
    {'economy': 0.75, 'defense': 0.25}
    """
    totals = check_categorical(x).topic_tokens()
    return totals / float(totals.to_numpy().sum())


@public
@forwards_to(textmodel_lda, *_FROM_MODEL)
def divergence(
    x: TopicModel,
    *,
    min_size: float = 0.01,
    select: Categories = None,
    regularize: bool = True,
    newdata: Dfm | None = None,
    **options: Unpack[RefitOptions],
) -> float:
    """Return the topics' mean Jensen-Shannon divergence, which a good k raises. R: `divergence()`.

    Args:
        x: A topic model.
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
    floor = check.number("min_size", min_size, 0, 1) ** 2 * regularize
    picked = selected((x := check_topic_model(x)).categories, select)
    if select is not None and len(picked) < 2:
        raise ValueError("select must name at least two topics, or be None")
    x = _applied(x, newdata, options)
    shares = sizes(x).to_numpy()[picked] if regularize else np.full(len(picked), 1 / x.k)
    weights = np.outer(shares, shares) - floor
    return float(2 * np.nansum(_jensen_shannon(x.phi.to_numpy()[picked]) * weights) + floor)


@public
@forwards_to(textmodel_lda, *_FROM_MODEL)
def perplexity(x: TopicModel, newdata: Dfm | None = None, **options: Unpack[RefitOptions]) -> float:
    """Return how surprised a model is by its documents: lower is better. R: `perplexity()`.

    Args:
        x: A topic model.
        newdata: A dfm to apply the model to, and to measure instead. For a dynamic model it
            needs the docvar that gave the times.
        **options: With `newdata`, options of `textmodel_lda()`, such as `max_iter` and `seed`.

    >>> x = ps.dfm(ps.tokens(["tax budget", "war army"]))
    >>> round(ps.perplexity(ps.textmodel_lda(x, 1, seed=1)), 6)
    4.0
    """
    x = _applied(check_topic_model(x), newdata, options)
    with np.errstate(all="ignore"):
        return float(np.exp(-x.log_likelihood(x.data.matrix) / x.data.matrix.data.sum()))


def _applied(x: TopicModel, newdata: Dfm | None, options: RefitOptions) -> TopicModel:
    if newdata is None:
        # R's bridge lends every call its stream, and names its build.
        given = dict.fromkeys(options.keys() - {"rng"}, True)
        check.unused("without newdata", **given | {"seed": is_chosen(options.get("seed"))})
        return x
    if "seed" in x.inputs:  # as in R, with the defaults of textmodel_lda() and not the model's
        return textmodel_lda(check_dfm(newdata, "newdata"), model=x, **options)  # type: ignore[arg-type]
    if options:
        raise TypeError(f"{listing(options)} can be given only for an LDA model")
    return x.applied(newdata)


def _jensen_shannon(phi: Floats) -> Floats:
    """Return the divergence of each pair of rows, above the diagonal."""
    k, step = len(phi), max(1, 2**16 // max(1, phi.shape[1]))  # rows that fit in the cache
    result = np.zeros((k, k))
    with np.errstate(all="ignore"), progress("Comparing topics", k * (k - 1) // 2) as advance:
        # Adding the smallest float changes only zeros, whose terms then vanish as they should.
        phi = phi / phi.sum(axis=1, keepdims=True) + np.finfo(np.float64).tiny
        own = _entropies(phi)

        @np.errstate(all="ignore")  # which each thread has for itself
        def compare(i: int) -> int:
            for begin in range(i + 1, k, step):
                others = slice(begin, begin + step)
                mixed = _entropies((phi[i] + phi[others]) / 2)
                result[i, others] = mixed - (own[i] + own[others]) / 2
            return k - 1 - i

        each: Any = threaded_map if phi.size > 2**16 else map
        for done in each(compare, range(k)):
            advance(done)
    return result


def _entropies(rows: Floats) -> Floats:
    return np.asarray(-(rows * np.log(rows)).sum(axis=1))
