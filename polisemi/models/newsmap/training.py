"""Scoring features by class. Newsmap and wordmap differ only in how they smooth the counts."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from itertools import compress
from typing import Any, Literal

import numpy as np
import pandas as pd
from scipy import sparse

from polisemi._dfm.checks import check_amounts
from polisemi._dfm.coerce import Matrix, as_dfm
from polisemi._dfm.object import Dfm, check_dfm
from polisemi._dfm.totals import column_sums
from polisemi.compute.arrays import Floats, Positions
from polisemi.compute.jit import linear_kernel
from polisemi.display import labels
from polisemi.frames.alignment import has_names, places
from polisemi.interface import check
from polisemi.interface.messages import arg, if_possible, listing, note, plural, warn, worded
from polisemi.interface.parts import (
    fold_partitions,
    map_partitions,
    sum_partitions,
)
from polisemi.models.rows import group_sums
from polisemi.stats.units import check_same_documents

# Takes counts to smooth, and the counts within each class. Both are classes x features.
Smoother = Callable[[Floats, Floats], Floats]


type Classes = Matrix | pd.Categorical
type Entropy = Literal["none", "global", "local", "average"]


@dataclass(frozen=True)
class Training:
    """The features and the classes that a model learns from. The matrices may be in partitions."""

    words: sparse.csr_array
    features: tuple[str, ...]
    totals: Floats  # of `words`
    classes: sparse.csr_array
    labels: tuple[str, ...]
    size: int

    @classmethod
    def of(
        cls,
        x: Dfm,
        y: Dfm,
        *,
        label: str,
        boolean: bool,
        drop_label: bool,
        residual: str | None = None,
    ) -> "Training":
        """Prepare `x`, and a `y` from `as_classes()`. `residual` is a class for rows with none."""
        totals = x.column_sums()
        kept = x.take_features(np.flatnonzero(totals >= 1))
        if not kept.features:
            raise ValueError("x has no feature that occurs: keep more tokens, or trim less")
        words = map_partitions(word_matrix, kept, boolean)
        totals = sum_partitions(column_sums, words) if boolean else totals[totals >= 1]
        return cls(words, kept.features, totals, *_classes(y, label, drop_label, residual), len(x))

    def fit(self, smoothed: Smoother, entropy: Entropy, verbose: bool) -> dict[str, Any]:
        """Return the scores and their weights, as the fields of a model."""
        check.flags(verbose=verbose)
        inside = sum_partitions(counts_by_class, self.words, self.classes)
        outside = self.totals - inside
        with np.errstate(all="ignore"):  # smooth=0 gives infinities, as in R
            scores = _log_shares(smoothed(inside, inside)) - _log_shares(smoothed(outside, inside))
        names: dict[str, Any] = {"index": list(self.labels), "columns": list(self.features)}
        weight = None
        if entropy != "none":
            weight = pd.DataFrame(self._weights(entropy, inside), **names)
        if verbose:
            note(f"Fitted {plural(len(self.features), 'feature')} to {listing(self.labels)}")
        return {"model": pd.DataFrame(scores, **names), "weight": weight, "entropy": entropy}

    def _weights(self, entropy: str, inside: Floats) -> Floats:
        if entropy == "global":
            sums = fold_partitions(add_entropy, np.zeros_like(self.totals), self.words, self.totals)
            with np.errstate(all="ignore"):
                return np.broadcast_to(sums / np.log(self.size), inside.shape)
        start = np.zeros_like(inside), np.zeros(len(inside))
        sums, sizes = fold_partitions(_add_local_entropy, start, self.words, self.classes, inside)
        weights = np.full(inside.shape, 0 if entropy == "local" else np.nan, dtype=np.float64)
        for i in np.flatnonzero(sizes > 1):
            weights[i] = sums[i] / np.log(sizes[i])
        if entropy == "local":
            return weights
        return np.broadcast_to(pd.DataFrame(weights).mean().to_numpy(), inside.shape)


def word_matrix(x: Dfm, boolean: bool = False) -> sparse.csr_array:
    """Return the counts, or if `boolean` 1 for each that is positive."""
    return (x.matrix > 0).astype(np.float64) if boolean else x.matrix


def counts_by_class(words: sparse.csr_array, classes: sparse.csr_array) -> Floats:
    """Return the totals of the features (columns) in the documents that have each class."""
    members = (classes > 0).tocoo()
    return group_sums(words, members.row, members.col, classes.shape[1])


def totals_by_class(x: Dfm, y: Dfm) -> Floats:
    """Return the `counts_by_class()` of two dfms."""
    words, classes = map_partitions(word_matrix, x), map_partitions(word_matrix, y)
    return sum_partitions(counts_by_class, words, classes)


def as_classes(x: Dfm, y: Any) -> Dfm:
    """Return `y` as a dfm of the documents of `x`. Rows without names go by position."""
    if isinstance(y, pd.Categorical):  # a class for each document
        classes = pd.get_dummies(y.rename_categories(labels.label), dtype=float)
        y = classes.set_axis(x.documents.index)
    if not check.is_kind(y, Dfm) and len(getattr(y, "shape", ())) == 2:
        index = y.index if isinstance(y, pd.DataFrame) else None
        named = index is not None and has_names(index)
        if len(y := as_dfm(y)) != len(check_dfm(x)):
            raise ValueError(
                f"y needs a row for each of {plural(len(x), 'document')}, got {len(y):,}"
            )
        if not named:
            order = None if index is None else places(x.documents.index, index, "y")
            y = replace(y if order is None else y.take(order), documents=x.documents)
    check_pair(x, y)
    return check_dfm(y, "y")


def check_pair(x: Dfm, y: Dfm) -> None:
    sum_partitions(_check_partition, check_dfm(x), check_dfm(y, "y"))


def _check_partition(x: Dfm, y: Dfm) -> None:
    check_same_documents(x.documents, y.documents, "y")
    check_amounts(x, "x")
    check_amounts(y, "y")


def _classes(
    y: Dfm, label: str, drop_label: bool, residual: str | None
) -> tuple[sparse.csr_array, tuple[str, ...]]:
    matrix, labels = map_partitions(word_matrix, y), y.features
    matrix = map_partitions(highest_counts, matrix) if label == "max" else matrix
    occurs = sum_partitions(column_sums, matrix) >= 1
    if not (residual or (occurs.any() if drop_label else labels)):
        raise ValueError(
            "no class in y occurs in any document: check that the seed words are in the texts, "
            "and in their language"
        )
    if drop_label and not occurs.all():
        absent = [name for name, found in zip(labels, occurs, strict=True) if not found]
        warn(f"left out {plural(len(absent), 'topic')} whose seeds never occur: {listing(absent)}")
        matrix = map_partitions(_columns, matrix, np.flatnonzero(occurs))
        labels = tuple(compress(labels, occurs))
    if residual:
        if residual in labels:
            fix = if_possible(t"pass another {arg('residual_name')}", "rename the dictionary's key")
            raise ValueError(worded(t'y has a class "{residual}" already: {fix}'))
        matrix, labels = map_partitions(_with_residual, matrix), (*labels, residual)
    if len(repeated := (names := pd.Index(labels))[names.duplicated()]):
        raise ValueError(
            f"y has the classes {listing(repeated)} twice: if the dictionary's keys differ only "
            "in case, make y with dfm(tolower=False)"
        )
    return matrix, labels


def highest_counts(matrix: sparse.csr_array) -> sparse.csr_array:
    """Keep only the highest counts of each row."""
    top = matrix.copy()
    if top.nnz:
        top.data[top.data < np.repeat(top.max(axis=1).toarray(), np.diff(top.indptr))] = 0
    return top


def _columns(matrix: sparse.csr_array, columns: Positions) -> sparse.csr_array:
    return sparse.csr_array(matrix[:, columns])


def _with_residual(matrix: sparse.csr_array) -> sparse.csr_array:
    unlabelled = sparse.csr_array((matrix.sum(axis=1) == 0)[:, None].astype(np.float64))
    return sparse.hstack([matrix, unlabelled], format="csr")


def _log_shares(counts: Floats) -> Floats:
    shares = np.divide(counts, counts.sum(axis=1, keepdims=True), order="C")
    _take_logs(shares.ravel())
    return np.asarray(shares)


@linear_kernel
def _take_logs(values: Floats) -> None:
    """The C library's log, as in R. NumPy's can differ in the last bit, and so reorder ties."""
    for i in range(len(values)):
        values[i] = math.log(values[i]) if values[i] > 0 else np.log(values[i])


def add_entropy(sums: Floats, counts: sparse.csr_array, totals: Floats) -> Floats:
    """Return `sums` plus what these rows add to the entropy of each column, given its total."""
    sums = sums.copy()
    with np.errstate(all="ignore"):
        shares = counts.data / totals[counts.indices]
        np.add.at(sums, counts.indices, np.where(shares == 0, 0, -shares * np.log(shares)))
    return sums


def _add_local_entropy(
    before: tuple[Floats, Floats],
    words: sparse.csr_array,
    classes: sparse.csr_array,
    inside: Floats,
) -> tuple[Floats, Floats]:
    """Add to each class's entropies, and to its number of documents."""
    members = (classes > 0).tocsc()
    by_class = zip(before[0], np.split(members.indices, members.indptr[1:-1]), inside, strict=True)
    sums = [add_entropy(own, words[rows], totals) for own, rows, totals in by_class]
    return np.array(sums), before[1] + np.diff(members.indptr)
