"""Scoring features by class. Newsmap and wordmap differ only in how they smooth the counts."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from polisemi._dfm.coerce import as_dfm
from polisemi._dfm.object import Dfm, check_dfm
from polisemi.core import check
from polisemi.core.arrays import Floats
from polisemi.core.documents import has_names
from polisemi.core.jit import kernel
from polisemi.core.messages import listing, note, plural, warn
from polisemi.stats.units import check_same_documents

# Takes counts to smooth, and the counts within each class. Both are classes x features.
Smoother = Callable[[Floats, Floats], Floats]


@dataclass(frozen=True)
class Training:
    """The features and the classes that a model learns from."""

    words: Dfm
    classes: Dfm

    @classmethod
    def of(
        cls,
        x: Dfm,
        y: Any,
        *,
        label: str,
        boolean: bool,
        drop_label: bool,
        residual: str | None = None,
    ) -> "Training":
        """Check and prepare `x` and `y`. `residual` names a class for documents that have none."""
        y = as_classes(x, y)
        check.choice("label", label, ["all", "max"])
        check.flags(boolean=boolean, drop_label=drop_label)
        words = x.take_features(np.flatnonzero(x.column_sums() >= 1))
        if not words.features:
            raise ValueError("x has no feature that occurs: keep more tokens, or trim less")
        if boolean:
            words = replace(words, matrix=(words.matrix > 0).astype(np.float64))
        return cls(words, _classes(y, label, drop_label, residual))

    def fit(self, smoothed: Smoother, entropy: str, verbose: bool) -> dict[str, Any]:
        """Return the scores and their weights, as the fields of a model."""
        check.choice("entropy", entropy, ["none", "global", "local", "average"])
        check.flags(verbose=verbose)
        x, y = self.words, self.classes
        inside = counts_by_class(x, y)
        outside = x.column_sums() - inside
        with np.errstate(all="ignore"):  # smooth=0 gives infinities, as in R
            scores = _log_shares(smoothed(inside, inside)) - _log_shares(smoothed(outside, inside))
        names: dict[str, Any] = {"index": list(y.features), "columns": list(x.features)}
        weight = None if entropy == "none" else pd.DataFrame(_weights(x, y, entropy), **names)
        if verbose:
            note(f"Fitted {plural(len(x.features), 'feature')} to {listing(y.features)}")
        return {"model": pd.DataFrame(scores, **names), "weight": weight, "entropy": entropy}


def counts_by_class(x: Dfm, y: Dfm) -> Floats:
    """Return, for each class, the totals of the features in the documents that have it."""
    return np.asarray(((y.matrix > 0).T.tocsr() @ x.matrix).toarray())


def as_classes(x: Dfm, y: Any) -> Dfm:
    """Return `y` as a dfm of the documents of `x`. Rows without names go by position."""
    if not isinstance(y, Dfm) and len(getattr(y, "shape", ())) == 2:
        named = isinstance(y, pd.DataFrame) and has_names(y.index)
        if len(y := as_dfm(y)) != len(check_dfm(x)):
            raise ValueError(
                f"y needs a row for each of {plural(len(x), 'document')}, got {len(y):,}"
            )
        y = y if named else replace(y, documents=x.documents)
    check_pair(x, y)
    return check_dfm(y, "y")


def check_pair(x: Dfm, y: Dfm) -> None:
    check_same_documents(check_dfm(x).documents, check_dfm(y, "y").documents, "y")


def _classes(y: Dfm, label: str, drop_label: bool, residual: str | None) -> Dfm:
    if label == "max" and y.matrix.nnz:
        top = y.matrix.copy()
        top.data[top.data < np.repeat(top.max(axis=1).toarray(), np.diff(top.indptr))] = 0
        y = replace(y, matrix=top)
    occurs = y.column_sums() >= 1
    if not (residual or (occurs.any() if drop_label else y.features)):
        raise ValueError(
            "no class in y occurs in any document: check that the seed words are in the texts, "
            "and in their language"
        )
    if drop_label and not occurs.all():
        absent = [name for name, found in zip(y.features, occurs, strict=True) if not found]
        warn(f"left out {plural(len(absent), 'topic')} whose seeds never occur: {listing(absent)}")
        y = y.take_features(np.flatnonzero(occurs))
    if residual:
        if residual in y.features:
            raise ValueError(f'y has a class "{residual}" already: pass another residual_name')
        unlabelled = sparse.csr_array((y.row_sums() == 0)[:, None].astype(np.float64))
        matrix = sparse.hstack([y.matrix, unlabelled], format="csr")
        y = replace(y, matrix=matrix, features=(*y.features, residual))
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


def column_entropy(counts: sparse.csr_array, base: float) -> Floats:
    """Return the entropy of each column's spread over the rows."""
    columns, width = counts.indices, counts.shape[1]
    shares = counts.data / np.bincount(columns, counts.data, width)[columns]
    with np.errstate(all="ignore"):
        terms = np.where(shares == 0, 0, -shares * np.log(shares))
        return np.asarray(np.bincount(columns, terms, width) / np.log(base))


def _weights(x: Dfm, y: Dfm, entropy: str) -> Floats:
    shape = y.shape[1], x.shape[1]
    if entropy == "global":
        return np.broadcast_to(column_entropy(x.matrix, len(x)), shape)
    members = (y.matrix > 0).tocsc()
    weights = np.full(shape, 0 if entropy == "local" else np.nan, dtype=np.float64)
    for i, rows in enumerate(np.split(members.indices, members.indptr[1:-1])):
        if len(rows) > 1:
            weights[i] = column_entropy(x.matrix[rows], len(rows))
    if entropy == "local":
        return weights
    return np.broadcast_to(pd.DataFrame(weights).mean().to_numpy(), shape)
