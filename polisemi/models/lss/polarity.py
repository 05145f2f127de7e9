"""as_textmodel_lss(), and the step from word vectors to polarity that every fit ends with."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any, TypedDict

import numpy as np
import pandas as pd
from scipy import sparse

from polisemi.compute.arrays import Floats, Positions
from polisemi.interface import check
from polisemi.interface.calls import public
from polisemi.interface.messages import arg, listing, warn, worded
from polisemi.interface.types import OneOrMore
from polisemi.models.base import Call
from polisemi.models.lss.model import VERSION, LssModel, with_vectors
from polisemi.models.lss.seeds import Seeds, Weighted, seed_weights, stored, term_weights
from polisemi.stats import pairs
from polisemi.stats.proximity import Similarity


class Polarity(TypedDict):
    """The fields of a model that follow from its word vectors."""

    beta: "pd.Series[float]"
    similarity: pd.DataFrame


@public
def as_textmodel_lss(
    x: pd.DataFrame | LssModel | pd.Series | Mapping[str, float],
    seeds: Seeds | None = None,
    terms: Weighted | None = None,
    *,
    slice: OneOrMore[int] | None = None,
    simil_method: Similarity = "cosine",
    nested_weight: bool = True,
    verbose: bool = False,
) -> LssModel:
    """Return an LSS model from word vectors or polarity scores. R: `LSX::as.textmodel_lss()`.

    The other arguments are those of `textmodel_lss()`.

    Args:
        x: A table of word vectors with a column for each word, such as those of GloVe or word2vec.
            Or a model, whose vectors are scored anew. Or each word's polarity, as a Series or a
            dict, which needs no seeds.

    >>> vectors = pd.DataFrame({"good": [1, 0], "bad": [-1, 0], "fine": [3, 4]})
    >>> ps.coef(ps.as_textmodel_lss(vectors, {"good": 1, "bad": -1})).to_dict()
    {'good': 2.0, 'fine': 1.2, 'bad': -2.0}
    """
    call = Call.of(as_textmodel_lss, locals())
    if isinstance(x, pd.Series | Mapping):
        given = {"seeds": seeds, "terms": terms, "slice": slice}
        check.unused("with polarity scores", **{k: v is not None for k, v in given.items()})
        if not isinstance(beta := stored("x", x), pd.Series) or not beta.index.is_unique:
            raise ValueError("x must have one finite number for each word")
        return _made(call, beta=beta, terms=beta.index.tolist())

    vectors = _checked(with_vectors(x)[0] if isinstance(x, LssModel) else x)
    if seeds is None:
        raise TypeError(worded(t"word vectors need {arg('seeds', ...)}, to tell the two poles"))
    words, used = vectors.columns.tolist(), dimensions(slice, len(vectors))
    try:
        weights = seed_weights(seeds, words, nested_weight)
    except ValueError as error:
        if len(vectors) > len(words):
            error.add_note("If each row of x is a word, pass x.T.")
        raise
    model = _made(
        call,
        **polarity(vectors, weights, term_weights(terms, words), used, simil_method),
        k=len(vectors),
        slice=used,
        terms=None if terms is None else stored("terms", terms),
        seeds=stored("seeds", seeds),
        seeds_weighted=weights,
        embedding=vectors,
    )
    if not isinstance(x, LssModel):
        return model
    frequency = None
    if x.frequency is not None:
        frequency = x.frequency[~x.frequency.index.duplicated()].reindex(model.beta.index)
    return replace(model, data=x.data, frequency=frequency)


def _made(call: Call, **fields: Any) -> LssModel:
    model = LssModel.from_fields(fields | {"call": call, "version": VERSION})
    assert model is not None
    return model


def _checked(vectors: object) -> pd.DataFrame:
    fix = "pass pd.DataFrame(vectors, columns=words), a model, or each word's polarity"
    table = check.instance("x", vectors, pd.DataFrame, fix)
    if not check.are_strings(table.columns):
        raise ValueError("x must have words as its column names: if each row is a word, pass x.T")
    if not table.columns.is_unique:
        repeated = table.columns[table.columns.duplicated()].unique()
        raise ValueError(f"x has more than one vector for {listing(repeated)}: keep one")
    values = table.to_numpy()
    if values.dtype.kind not in "iuf" or not values.size or not np.isfinite(values).all():
        raise ValueError("x must hold numbers, none of which is missing or infinite")
    return table.astype(np.float64)


def dimensions(chosen: OneOrMore[int] | None, k: int) -> Positions:
    """Return the dimensions that the argument `slice` stands for, counted from 1."""
    numbers = check.integers("slice", k if chosen is None else chosen, 1)
    check.integer("slice", max(numbers), 1, k)
    return np.arange(1, numbers[0] + 1) if len(numbers) == 1 else np.array(numbers, np.int64)


def polarity(
    vectors: pd.DataFrame,
    seeds: "pd.Series[float]",
    terms: "pd.Series[float]",
    used: Positions,
    method: str,
) -> Polarity:
    """Score each term by its weighted similarity to the seed words."""
    are_first = np.array_equal(used, np.arange(1, len(used) + 1))  # which need no copy
    values = vectors.to_numpy()[slice(len(used)) if are_first else used - 1].T
    at_seeds = vectors.columns.get_indexer(seeds.index)
    if len(blank := seeds.index[~values[at_seeds].any(axis=1)].unique()):
        warn(f"these seed words have no part in the dimensions, and say nothing: {listing(blank)}")
    similar = similarities(values, values[at_seeds], method)
    return {
        "beta": terms * (similar @ seeds.to_numpy())[vectors.columns.get_indexer(terms.index)],
        "similarity": pd.DataFrame(similar[at_seeds], seeds.index, seeds.index),
    }


def similarities(words: Floats, seeds: Floats, method: str) -> Floats:
    """Compare each row of `words` with each of `seeds`. A row of zeros is like nothing."""
    if method == "cosine":  # the usual one, for which dense products are far quicker
        lengths = (np.sqrt(np.einsum("ij,ij->i", rows, rows)) for rows in (words, seeds))
        sizes = np.outer(*lengths)
        return np.asarray(words @ seeds.T / np.where(sizes, sizes, 1))
    blocks = pairs.blocks(sparse.csr_array(words), sparse.csr_array(seeds), method, 2)
    return np.nan_to_num(np.vstack([block for _, block in blocks]).T)
