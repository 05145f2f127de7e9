"""textmodel_newsmap() and afe(), which both count features by class."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
import pyarrow.compute as pc
from scipy import sparse

from polisemi._dfm.object import Dfm, check_dfm
from polisemi.core import check
from polisemi.core.arrays import Floats
from polisemi.core.calls import public
from polisemi.core.jit import kernel
from polisemi.core.messages import listing, note, plural, warn
from polisemi.models.base import Call
from polisemi.models.newsmap.model import NewsmapModel

R_VERSION = "0.9.2"  # of newsmap


@public
def textmodel_newsmap(
    x: Dfm,
    y: Dfm,
    *,
    label: str = "all",
    smooth: float = 1.0,
    boolean: bool = False,
    drop_label: bool = True,
    entropy: str = "none",
    verbose: bool = False,
) -> NewsmapModel:
    """Return a Newsmap model, which scores features by the classes they occur with.

    R: `textmodel_newsmap()`.

    Args:
        x: A dfm of features.
        y: A dfm of classes for the same documents, usually `dfm(tokens_lookup(toks, seeds))`.
        label: A document belongs to "all" of its classes, or only to those with the "max" count.
        smooth: What is added to every count.
        boolean: Count a feature once in each document.
        drop_label: Leave out the classes that never occur.
        entropy: Weight features by how evenly they spread over all documents ("global"), over
            those of each class ("local"), or the "average" of that.
        verbose: Report the size of the model.

    >>> toks = ps.tokens(["tax budget", "army war", "the budget"])
    >>> seeds = ps.dictionary({"economy": "tax", "defense": "war"})
    >>> model = ps.textmodel_newsmap(ps.dfm(toks), ps.dfm(ps.tokens_lookup(toks, seeds)))
    >>> ps.predict(model).tolist()
    ['economy', 'defense', 'economy']
    """
    call = Call.of(textmodel_newsmap, locals())
    _check_pair(x, y)
    check.choice("label", label, ["all", "max"])
    check.choice("entropy", entropy, ["none", "global", "local", "average"])
    check.number("smooth", smooth, 0)
    check.flags(boolean=boolean, drop_label=drop_label, verbose=verbose)

    words = x.take_features(np.flatnonzero(x.column_sums() >= 1))
    if not words.features:
        raise ValueError("x has no feature that occurs: keep more tokens, or trim less")
    if boolean:
        words = replace(words, matrix=(words.matrix > 0).astype(np.float64))
    y = _classes(y, label, drop_label)

    inside = counts_by_class(words, y)
    with np.errstate(all="ignore"):  # smooth=0 gives infinities, as in R
        scores = _log_shares(inside + smooth) - _log_shares(words.column_sums() - inside + smooth)
    names: dict[str, Any] = {"index": list(y.features), "columns": list(words.features)}
    weight = None if entropy == "none" else pd.DataFrame(_weights(words, y, entropy), **names)
    if verbose:
        note(f"Newsmap fitted {plural(len(words.features), 'feature')} to {listing(y.features)}")
    model = pd.DataFrame(scores, **names)
    return NewsmapModel(
        model=model, weight=weight, entropy=entropy, data=x, call=call, version=R_VERSION
    )


@public
def afe(x: Dfm, y: Dfm, *, smooth: float = 1) -> float:
    """Return the average feature entropy, which rises with a seed that blurs classes. R: `afe()`.

    Args:
        x: A dfm of features.
        y: A dfm of classes for the same documents.
        smooth: What is added to every count.

    >>> toks = ps.tokens(["tax budget", "army war"])
    >>> seeds = ps.dictionary({"economy": "tax", "defense": "war"})
    >>> round(ps.afe(ps.dfm(toks), ps.dfm(ps.tokens_lookup(toks, seeds))), 4)
    0.9183
    """
    _check_pair(x, y)
    if not (x.features and y.features):
        raise ValueError(f"{'y' if x.features else 'x'} has no features")
    counts = counts_by_class(x, y) + check.number("smooth", smooth, 0)
    return float(_entropy(sparse.csr_array(counts), 2).mean())


def counts_by_class(x: Dfm, y: Dfm) -> Floats:
    """Return, for each class, the totals of the features in the documents that have it."""
    return np.asarray(((y.matrix > 0).T.tocsr() @ x.matrix).toarray())


def _check_pair(x: Dfm, y: Dfm) -> None:
    ours, theirs = check_dfm(x).documents.names, check_dfm(y, "y").documents.names
    if ours.equals(theirs):
        return
    unshared = [
        f"only {side} has {listing(extra, 3)}"
        for side, a, b in (("x", ours, theirs), ("y", theirs, ours))
        if (extra := a.filter(pc.invert(pc.is_in(a, b))).to_pylist())
    ]
    raise ValueError(
        f"x and y must have the same documents, but {' and '.join(unshared) or 'the order differs'}"
        ": make both from the same tokens, or align them with y[docnames(x)]"
    )


def _classes(y: Dfm, label: str, drop_label: bool) -> Dfm:
    if label == "max" and y.matrix.nnz:
        top = y.matrix.copy()
        top.data[top.data < np.repeat(top.max(axis=1).toarray(), np.diff(top.indptr))] = 0
        y = replace(y, matrix=top)
    occurs = y.column_sums() >= 1
    if not (occurs.any() if drop_label else y.features):
        raise ValueError(
            "no class in y occurs in any document: check that the seed words are in the texts, "
            "and in their language"
        )
    if drop_label and not occurs.all():
        absent = [name for name, found in zip(y.features, occurs, strict=True) if not found]
        warn(f"left out {plural(len(absent), 'topic')} whose seeds never occur: {listing(absent)}")
        y = y.take_features(np.flatnonzero(occurs))
    if len(repeated := (names := pd.Index(y.features))[names.duplicated()]):
        raise ValueError(
            f"y has the classes {listing(repeated)} twice: if the dictionary's keys differ only "
            "in case, make y with dfm(tolower=False)"
        )
    return y


def _log_shares(counts: Floats) -> Floats:
    return _log(np.ascontiguousarray(counts / counts.sum(axis=1, keepdims=True)))


@kernel
def _log(values: Floats) -> Floats:
    """The C library's log, as in R. NumPy's can differ in the last bit, and so reorder ties."""
    return np.log(values)


def _entropy(counts: sparse.csr_array, base: float) -> Floats:
    """Return the entropy of each column's spread over the rows."""
    columns, width = counts.indices, counts.shape[1]
    shares = counts.data / np.bincount(columns, counts.data, width)[columns]
    with np.errstate(all="ignore"):
        terms = np.where(shares == 0, 0, -shares * np.log(shares))
        return np.asarray(np.bincount(columns, terms, width) / np.log(base))


def _weights(x: Dfm, y: Dfm, entropy: str) -> Floats:
    shape = y.shape[1], x.shape[1]
    if entropy == "global":
        return np.broadcast_to(_entropy(x.matrix, len(x)), shape)
    members = (y.matrix > 0).tocsc()
    weights = np.full(shape, 0 if entropy == "local" else np.nan, dtype=np.float64)
    for i, rows in enumerate(np.split(members.indices, members.indptr[1:-1])):
        if len(rows) > 1:
            weights[i] = _entropy(x.matrix[rows], len(rows))
    if entropy == "local":
        return weights
    return np.broadcast_to(pd.DataFrame(weights).mean().to_numpy(), shape)
