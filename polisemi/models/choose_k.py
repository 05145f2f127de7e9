"""choose_k()."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from polisemi._dfm.object import Dfm, check_dfm
from polisemi.compute.arrays import Floats
from polisemi.interface import check
from polisemi.interface.calls import public
from polisemi.interface.types import OneOrMore, PerDocument
from polisemi.models.dtm.fit import textmodel_dtm
from polisemi.models.lda.fit import MAX_TOPICS, sampler_seed, textmodel_lda
from polisemi.models.lda.measures import divergence
from polisemi.models.likelihood import thinned
from polisemi.models.quality import exclusivity, semantic_coherence
from polisemi.models.topic_model import TopicModel, check_counts, check_topic_model
from polisemi.rng.rstream import Seed, is_chosen, open_stream
from polisemi.stats.confusion import Labelling

# The measures, and whether a higher value is better.
MEASURES = {
    "coherence": True,
    "exclusivity": True,
    "cao": False,
    "deveaud": True,
    "divergence": True,
    "perplexity": False,
}


@public
def choose_k(
    x: Dfm | Sequence[TopicModel] | Mapping[Any, TopicModel],
    k: OneOrMore[int] | None = None,
    *,
    time: PerDocument | None = None,
    holdout: float = 0.1,
    seed: Seed = None,
    **options: object,
) -> pd.DataFrame:
    """Return a row of measures for each number of topics. R: stm's `searchK()`, and ldatuning.

    Higher is better for coherence and exclusivity (the topics' means), for deveaud (Deveaud et al.
    2014) and for `divergence()`. Lower is better for cao (Cao et al. 2009) and perplexity.

    Args:
        x: A dfm to fit models to. Or else a list of fitted topic models of any kind, whose
            perplexity is then that of their own documents.
        k: The numbers of topics to try, each at least 2.
        time: Fit `textmodel_dtm()` with these times, rather than `textmodel_lda()`.
        holdout: The share of the tokens that the fits do not see, and perplexity is measured on.
            With 0 it is measured on the fitted tokens, where it nearly always favours more topics.
        seed: A number or an `RStream`. Every fit has the same seed, kept as `attrs["seed"]`.
        **options: Options of the function that fits, such as `max_iter`.

    >>> x = ps.dfm(ps.tokens(["tax budget " * 20, "war army " * 20, "wheat farm " * 20] * 3))
    >>> table = ps.choose_k(x, [2, 3, 4], max_iter=100, seed=1)
    >>> int(table.set_index("k")["divergence"].idxmax())
    3
    """
    if isinstance(x, Labelling | list | tuple | Mapping):
        if k is not None or time is not None or options:
            raise ValueError("k, time and options are for fitting: pass a dfm, or only the models")
        check.unused("with fitted models", holdout=holdout not in (0, 0.1), seed=is_chosen(seed))
        return pd.DataFrame([_measures(model, model.data.matrix) for model in _models(x)])

    check_counts(x := check_dfm(x))
    if k is None:
        raise ValueError("k must give the numbers of topics to try, as in k=[5, 10, 20]")
    sizes = sorted({check.integer("k", size, 2, MAX_TOPICS) for size in check.integers("k", k)})
    stream, seed = open_stream(seed)
    seed = sampler_seed(stream) if seed is None else seed
    scored = x.matrix
    if check.number("holdout", holdout, 0, 0.5):
        scored = thinned(x.matrix, holdout, np.random.default_rng(sampler_seed(stream)))
        if not 0 < scored.sum() < x.matrix.sum():
            raise ValueError("the dfm has too few tokens to hold some out: pass holdout=0")
        x = replace(x, matrix=x.matrix - scored)
    fit: Any = textmodel_lda if time is None else textmodel_dtm
    options |= {"seed": seed} if time is None else {"seed": seed, "time": time}
    table = pd.DataFrame([_measures(fit(x, size, **options), scored) for size in sizes])
    table.attrs["seed"] = seed
    return table


def _models(x: Any) -> Iterator[TopicModel]:
    if not (given := check.vector(x.values() if isinstance(x, Mapping) else x)):
        raise ValueError("x must be a dfm, or hold at least one topic model")
    for model in given:
        if (model := check_topic_model(model, "each item of x")).k < 2:
            raise ValueError("the measures compare topics, so each model needs at least two")
        yield model


def _measures(model: TopicModel, scored: sparse.csr_array) -> dict[str, float]:
    phi = model.phi.to_numpy()
    return {
        "k": model.k,
        "coherence": semantic_coherence(model).mean(),
        "exclusivity": exclusivity(model).mean(),
        "cao": _cao(phi),
        "deveaud": _deveaud(phi),
        "divergence": divergence(model),
        "perplexity": np.exp(-model.log_likelihood(scored) / scored.sum()),
    }


def _cao(phi: Floats) -> float:
    """Return the mean cosine of two topics."""
    units = phi / np.linalg.norm(phi, axis=1, keepdims=True)
    return float((units @ units.T)[np.triu_indices(len(phi), 1)].mean())


def _deveaud(phi: Floats) -> float:
    """Return the topics' symmetric Kullback-Leibler divergence, summed over pairs, / k (k - 1)."""
    k, phi = len(phi), phi + np.finfo(np.float64).tiny
    cross = phi @ np.log(phi).T
    return float((k * np.trace(cross) - cross.sum()) / (2 * k * (k - 1)))
