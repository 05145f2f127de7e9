"""bootstrap_lss(), optimize_lss() and cohesion(): how a scale depends on its seeds and its size."""

from collections.abc import Iterator
from contextlib import nullcontext
from dataclasses import replace
from typing import Any, Literal, TypedDict, Unpack, cast

import numpy as np
import pandas as pd
from scipy.cluster import hierarchy

from polisemi._dfm.object import Dfm
from polisemi.compute.arrays import Positions
from polisemi.interface import check
from polisemi.interface.calls import forwards_to, public
from polisemi.interface.messages import quietly
from polisemi.interface.progress import insist_on_progress, progress
from polisemi.interface.types import OneOrMore
from polisemi.models.lss.model import LssModel, with_vectors
from polisemi.models.lss.polarity import dimensions, polarity, similarities
from polisemi.models.lss.seeds import Seeds, seed_weights, term_weights
from polisemi.stats.proximity import Similarity

type Linkage = Literal[
    "ward.D2", "ward.D", "single", "complete", "average", "mcquitty", "median", "centroid"
]

_IN_SCIPY = {"ward.D2": "ward", "ward.D": "ward", "mcquitty": "weighted"}
_ON_SQUARES = ("ward.D", "median", "centroid")  # for which R takes distances to be squared already
_QUARTILE = 0.3706506  # R's ksmooth() puts the normal kernel's quartiles at a quarter bandwidth


class BootstrapOptions(TypedDict, total=False):
    """The options of `bootstrap_lss()` that `optimize_lss()` passes on."""

    remove: bool
    from_: int
    to: int | None
    by: int
    verbose: bool
    newdata: Dfm | None
    min_n: int
    slice: OneOrMore[int] | None
    simil_method: Similarity
    nested_weight: bool


@public
def bootstrap_lss(
    x: LssModel,
    what: Literal["seeds", "k"] = "seeds",
    mode: Literal["terms", "coef", "predict"] = "terms",
    *,
    remove: bool = False,
    from_: int = 100,
    to: int | None = None,
    by: int = 50,
    verbose: bool = False,
    newdata: Dfm | None = None,
    rescale: bool = True,
    min_n: int = 0,
    slice: OneOrMore[int] | None = None,
    simil_method: Similarity = "cosine",
    nested_weight: bool = True,
) -> pd.DataFrame:
    """Return a column of results for each seed word, or each size. R: `LSX::bootstrap_lss()`.

    The model's own word vectors are scored anew. `newdata`, `rescale` and `min_n` are as in
    `predict()`, and the last three arguments as in `textmodel_lss()`.

    Args:
        x: A model that has word vectors.
        what: Take each of the "seeds" alone, or the first "k" dimensions.
        mode: Give the "terms" in order of polarity, that polarity ("coef"), or the documents'
            scores ("predict").
        remove: Take all seed words but that one, each with its sign.
        from_: The least k, with `to` the greatest and `by` the step. By default `to` is all.
        verbose: Report progress even where there is no terminal.

    >>> vectors = pd.DataFrame({"good": [1, 0], "bad": [-1, 0], "fine": [3, 4]})
    >>> ps.bootstrap_lss(ps.as_textmodel_lss(vectors, {"good": 1, "bad": -1}))
       good   bad
    0  good   bad
    1  fine  fine
    2   bad  good
    """
    vectors, weights = with_vectors(x)
    words, k = vectors.columns.tolist(), len(vectors)
    terms = term_weights(x.terms, words)

    def variants() -> Iterator[tuple[str, "pd.Series[float]", OneOrMore[int] | None]]:
        if what == "k":
            check.unused('with what="k"', slice=slice is not None)
            last = k if to is None else check.integer("to", to, 1, k)
            seeds = seed_weights(cast("Seeds", x.seeds), words, nested_weight)
            first, step = check.integer("from_", from_, 1, last), check.integer("by", by, 1)
            yield from ((str(size), seeds, size) for size in range(first, last + 1, step))
            return
        signs = weights.groupby(level=0, sort=False).sum().map(np.sign)
        if remove and len(signs) < 2:
            raise ValueError("the model has only one seed word, which cannot be removed")
        for word in signs.index:
            kept = signs.drop(word) if remove else pd.Series({word: 1.0})
            yield word, kept / kept.groupby(kept).transform("size"), slice

    tried = list(variants())
    columns: dict[str, Any] = {}
    with insist_on_progress(verbose), progress("Scoring", len(tried)) as advance:
        for name, seeds, size in tried:
            model = replace(x, **polarity(vectors, seeds, terms, dimensions(size, k), simil_method))
            if mode == "predict":
                with quietly() if columns else nullcontext():  # each has the same documents
                    columns[name] = model.predict(newdata, rescale=rescale, min_n=min_n)
            else:
                columns[name] = model.beta if mode == "coef" else model.coef().index.array
            advance(1)
    return pd.DataFrame(columns)


@public
@forwards_to(bootstrap_lss, "rescale")
def optimize_lss(
    x: LssModel, what: Literal["seeds", "k"] = "seeds", **options: Unpack[BootstrapOptions]
) -> "pd.Series[float]":
    """Return how well each seed word, or each size, tells documents apart. R: `optimize_lss()`.

    That is the variance of the documents' scores over that of the terms'. The options are
    `bootstrap_lss`'s.

    >>> vectors = pd.DataFrame({"good": [1, 0], "bad": [-1, 0], "fine": [3, 4]})
    >>> model = ps.as_textmodel_lss(vectors, ["good", "fine"])
    >>> ps.optimize_lss(model, newdata=ps.dfm(ps.tokens(["good", "bad"]))).round(2).to_dict()
    {'good': 1.79, 'fine': 1.04}
    """
    documents = bootstrap_lss(x, what, "predict", rescale=False, **options)
    return documents.var() / bootstrap_lss(x, what, "coef", **options).var()


@public
def cohesion(x: LssModel, bandwidth: float = 10) -> pd.DataFrame:
    """Return how much each dimension agrees with those before it. R: `LSX::cohesion()`.

    "raw" is the log of the mean size of its products with them, over the seed words. The first
    dimension has none, and as in R "smoothed" is NaN wherever its window reaches that one.

    Args:
        x: A model that has word vectors.
        bandwidth: The width of the normal kernel that smooths it.

    >>> vectors = pd.DataFrame({"good": [1, 2, 1], "bad": [-1, 0, 3]})
    >>> ps.cohesion(ps.as_textmodel_lss(vectors, ["good", "bad"]))["raw"].round(2).tolist()
    [nan, 0.69, 0.69]
    """
    vectors, weights = with_vectors(x)
    if not 0 < check.number("bandwidth", bandwidth) < np.inf:
        raise ValueError(f"bandwidth must be above 0, got {bandwidth}")
    seeds, k = vectors[weights.index].to_numpy(), np.arange(1, len(vectors) + 1)
    gaps = np.abs(k - k[:, None]) / (_QUARTILE * bandwidth)
    kernel = np.exp(-0.5 * gaps**2)
    with np.errstate(divide="ignore", invalid="ignore"):
        raw = np.log(np.abs(np.tril(seeds @ seeds.T, -1)).sum(axis=1) / (k - 1))
        smoothed = np.sum(kernel * raw, axis=1, where=gaps <= 4) / kernel.sum(1, where=gaps <= 4)
    return pd.DataFrame({"k": k, "raw": raw, "smoothed": smoothed})


def dimension_clusters(x: LssModel, n: int, method: Linkage) -> Positions:
    """Return each dimension's cluster, from 1, by how it tells the seed words apart."""
    vectors, weights = with_vectors(x)
    seeds = vectors[weights.index].to_numpy()
    n = check.integer("n", n, 2, k := len(seeds))
    distances = (1 - np.abs(similarities(seeds, seeds, "cosine"))).clip(0)[np.triu_indices(k, 1)]
    linkage: Any = _IN_SCIPY.get(method, method)
    tree = hierarchy.linkage(np.sqrt(distances) if method in _ON_SQUARES else distances, linkage)
    tree[:, 2] = np.arange(k - 1)  # cut by the order of merging, as some heights fall
    return pd.factorize(hierarchy.cut_tree(tree, n).ravel())[0] + 1
