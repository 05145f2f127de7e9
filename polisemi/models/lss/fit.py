"""textmodel_lss()."""

import hashlib
import os
from pathlib import Path
from typing import Literal

import numpy as np
import pandas as pd
from scipy import sparse

from polisemi._dfm.checks import check_amounts
from polisemi._dfm.create import dfm
from polisemi._dfm.fcm_object import Fcm
from polisemi._dfm.group import dfm_group
from polisemi._dfm.object import Dfm, check_dfm
from polisemi._dfm.weight import TermScheme, dfm_weight
from polisemi._tokens.coerce import as_tokens
from polisemi._tokens.object import Tokens
from polisemi.compute.arrays import Floats
from polisemi.compute.svd import truncated_svd
from polisemi.interface import check
from polisemi.interface.calls import public
from polisemi.interface.messages import arg, listing, note, warn, worded
from polisemi.interface.progress import insist_on_progress, progress
from polisemi.interface.types import OneOrMore
from polisemi.models.base import Call
from polisemi.models.lss.model import VERSION, LssModel
from polisemi.models.lss.polarity import dimensions, polarity
from polisemi.models.lss.seeds import Seeds, Weighted, seed_weights, stored, term_weights
from polisemi.stats.proximity import Similarity
from polisemi.storage.files import PathLike, as_path, replacing

_NOISE = 1e-9  # the length of a word's vector, of at most 1, that rounding alone can give


@public
def textmodel_lss(
    x: Dfm,
    seeds: Seeds,
    terms: Weighted | None = None,
    k: int = 300,
    *,
    slice: OneOrMore[int] | None = None,
    weight: TermScheme = "count",
    cache: bool | PathLike = False,
    simil_method: Similarity = "cosine",
    engine: Literal["RSpectra", "irlba", "rsvd"] = "RSpectra",
    nested_weight: bool = True,
    include_data: bool = False,
    group_data: bool = False,
    verbose: bool = False,
) -> LssModel:
    """Return a model that scores words by their nearness to seed words. R: `LSX::textmodel_lss()`.

    Latent semantic scaling (Watanabe 2021) takes word vectors from the singular value
    decomposition of a dfm. `predict()` then gives each document the mean polarity of its words.

    Args:
        x: A dfm, best of sentences.
        seeds: Glob patterns with their polarity, as from `as_seedwords()`. Case counts. A list of
            patterns gives a scale with one pole.
        terms: Patterns of the words to score, as from `char_context()`, or words with weights by
            which their scores are multiplied. By default all features.
        k: The number of dimensions.
        slice: Use only so many of them, or those in a list, counted from 1.
        weight: The scheme of `dfm_weight()` that is applied first.
        cache: A folder in which to keep the vectors for later fits of the same dfm. True is
            "lss_cache" in the working folder.
        simil_method: The measure of `textstat_simil()` by which vectors are compared.
        engine: R's solver. Here each gives the exact vectors, which the last two approximate in R.
        nested_weight: Share a pattern's weight among the words that it matches.
        include_data: Keep the dfm in the model, so that `predict()` needs no `newdata`.
        group_data: Keep it with the sentences of each document added up.
        verbose: Report progress even where there is no terminal.

    >>> x = ps.dfm(ps.tokens(["good fair deal", "fair deal", "bad cruel war", "cruel war"]))
    >>> model = ps.textmodel_lss(x, {"good": 1, "bad": -1}, k=2)
    >>> new = ps.dfm(ps.tokens(["a fair deal", "war"]))
    >>> ps.predict(model, new, rescale=False).round(2).tolist()
    [1.0, -1.0]
    """
    call = Call.of(textmodel_lss, locals() | {"cache": None})  # a folder may name its owner
    if isinstance(x, Fcm | Tokens):
        raise TypeError(
            "textmodel_lss() takes a dfm, and does not train GloVe on an fcm or word2vec on "
            "tokens: call dfm() first, or pass vectors from elsewhere to as_textmodel_lss()"
        )
    check_amounts(check_dfm(x), "x")
    if not isinstance(cache, bool | str | os.PathLike):
        raise TypeError(f"cache must be True, False or a folder, got {check.shown(cache)}")
    if len(repeated := (names := x.feature_index)[names.duplicated()]):
        raise ValueError(f"the dfm repeats {listing(repeated)}: call dfm_compress() first")
    if (k := check.integer("k", k, 2)) > min(x.shape):
        size = f"{x.shape[0]:,} documents and {x.shape[1]:,} features"
        raise ValueError(worded(t"a dfm of {size} has no {k} dimensions: lower {arg('k')}"))
    if group_data and not include_data:
        warn("group_data has no effect without include_data=True")
    used = dimensions(slice, k)
    weights = seed_weights(seeds, x.features, nested_weight)
    scored = term_weights(terms, x.features)

    matrix = x.matrix if weight == "count" else dfm_weight(x, weight).matrix
    with insist_on_progress(verbose):
        if cache is False:
            vectors = _word_vectors(matrix, k)
        else:
            vectors = _cached(matrix, k, as_path("lss_cache" if cache is True else cache))
    if (rank := int(vectors.any(axis=0).sum())) < k:
        warn(f"the dfm has only {rank} dimensions, so the other {k - rank} are left empty")
    words = scored.index.append(weights.index).unique()
    embedding = pd.DataFrame(vectors[names.get_indexer(words)].T, columns=words, copy=False)
    no_data = dfm(as_tokens([], concatenator=x.concatenator))
    return LssModel(
        data=(dfm_group(x) if group_data else x) if include_data else no_data,
        **polarity(embedding, weights, scored, used, simil_method),
        k=k,
        slice=used,
        frequency=x.by_feature(x.column_sums())[scored.index],
        terms=None if terms is None else stored("terms", terms),
        seeds=stored("seeds", seeds),
        seeds_weighted=weights,
        embedding=embedding,
        type="svd",
        call=call,
        version=VERSION,
    )


def _word_vectors(matrix: sparse.csr_array, k: int) -> Floats:
    """Return a row for each feature."""
    if not matrix.data.any():
        raise ValueError("the dfm has no tokens to learn from: keep more tokens, or trim less")
    with progress("Finding word vectors", k) as advance:
        vectors = truncated_svd(matrix, k, advance).right
    # A word that shares no document with the rest has only rounding errors, whose cosine is large.
    vectors[np.einsum("ij,ij->i", vectors, vectors) < _NOISE**2] = 0
    return vectors


def _cached(matrix: sparse.csr_array, k: int, folder: Path) -> Floats:
    digest = hashlib.sha256(repr((matrix.shape, k)).encode())
    for part in matrix.indptr, matrix.indices, matrix.data:
        digest.update(np.ascontiguousarray(part))
    path = folder / f"svd_{digest.hexdigest()[:32]}.npy"
    try:
        vectors: Floats = np.load(path)
    except FileNotFoundError, ValueError, EOFError:  # a damaged file is written anew
        folder.mkdir(parents=True, exist_ok=True)
        vectors = _word_vectors(matrix, k)
        with replacing(path) as draft:
            np.save(draft, vectors)
        note(f"Wrote the word vectors to {path}")
    return vectors
