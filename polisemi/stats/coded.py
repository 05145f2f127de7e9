"""Coded sentences, against which predictions are scored. No answer counts as wrong."""

from dataclasses import dataclass
from typing import Any, cast

import numpy as np
import pandas as pd

from polisemi.core import check
from polisemi.core.alignment import by_name, names_of
from polisemi.core.arrays import Floats, Positions
from polisemi.core.documents import Documents, has_names
from polisemi.core.grouping import per_document
from polisemi.core.messages import listing, plural, warn
from polisemi.patterns.dictionary import Dictionary
from polisemi.stats.confusion import classes_of, codes_of

OVERALL = (
    "accuracy",
    "micro_precision",
    "micro_recall",
    "micro_f1",
    "macro_precision",
    "macro_recall",
    "macro_f1",
)


@dataclass(frozen=True)
class Coded:
    """The rows that have a label, and the place of each one's label in `topics`."""

    topics: list[str]
    rows: Positions
    codes: Positions

    @classmethod
    def of(cls, labels: "pd.Series[Any]", topics: list[str]) -> "Coded":
        """Keep the rows whose label is one of a dictionary's `topics`, and name the others."""
        codes = codes_of(labels, topics)
        outside = codes == len(topics)
        rows = np.flatnonzero((codes >= 0) & ~outside)
        if outside.any():
            names = classes_of(labels[outside])
            if not len(rows):
                raise UnrelatedLabels.of(names, topics)
            warn(
                f"left out {plural(int(outside.sum()), 'row')} whose coded label is not in the "
                f"dictionary: {listing(names)}"
            )
        elif not len(rows):
            raise ValueError("every coded label is missing, so there is nothing to score against")
        return cls(topics, rows, codes[rows])

    def counts(self, predicted: Positions, groups: Any = 0, size: int = 1) -> Floats:
        """Count, for each of `size` groups of the rows and each topic: right, predicted, coded.

        `predicted` has a topic for each coded row, or -1.
        """
        k = len(self.topics)
        parts = (np.where(predicted == self.codes, predicted, -1), predicted, self.codes)
        counted = [np.bincount((groups * k + p)[p >= 0], minlength=size * k) for p in parts]
        return np.stack(counted, dtype=np.float64).reshape(3, size, k)


class UnrelatedLabels(ValueError):
    """No label is a topic, so the two must be spelt in different ways."""

    @classmethod
    def of(cls, labels: list[str], topics: list[str]) -> "UnrelatedLabels":
        return cls(
            f"none of the coded labels ({listing(labels)}) is a topic ({listing(topics)}): "
            "spell the labels as the dictionary's keys"
        )


def key_lists(dictionary: Dictionary) -> list[list[str]]:
    """Return the topics of each way to read a dictionary: down to a level, or at one level."""
    depths = range(1, dictionary.root.depth() + 1)
    readings = [*(list(range(1, depth + 1)) for depth in depths), *([depth] for depth in depths)]
    return [list(dictionary.flat(levels)) for levels in readings]


def label_column(labels: Any, rows: "Documents | pd.Index[Any]") -> "pd.Series[Any]":
    """Check a `labels` argument: a docvar's name, or a vector for `aligned()`."""
    if isinstance(rows, Documents) and isinstance(labels, str):
        labels = per_document(rows, "labels", labels)
    elif not check.is_vector(labels) or isinstance(labels, pd.DataFrame):
        raise TypeError(f"labels must list the coded labels, got {check.shown(labels)}")
    elif isinstance(labels, pd.Series):
        labels = by_name(labels, rows.index if isinstance(rows, Documents) else rows, "labels")
    names = rows.name_index if isinstance(rows, Documents) else names_of(rows)
    return aligned(
        pd.Series(labels), cast("pd.Index[Any]", rows) if names is None else names, "labels"
    )


def aligned(labels: "pd.Series[Any]", names: "pd.Index[Any]", name: str) -> "pd.Series[Any]":
    """Return a label for each of `names`. Labels with names may be of a sample, in any order."""
    if has_names(labels.index) and has_names(names) and not labels.index.equals(names):
        if len(unknown := labels.index[~labels.index.isin(names)]):
            raise ValueError(
                f"x and {name} must have the same documents, but only {name} has "
                f"{listing(unknown, 3)}, while those of x are {listing(names, 3)}: correct the "
                "names, or pass a list to go by position"
            )
        if len(repeated := labels.index[labels.index.duplicated()].unique()):
            raise ValueError(f"{name} has several labels for {listing(repeated, 3)}: keep one each")
        labels = labels.astype("category").reindex(names)
    elif len(labels) != len(names):
        raise ValueError(
            f"x and {name} must be equally long, got {len(names):,} and {len(labels):,}: "
            "to score a sample, pass a Series indexed by document name"
        )
    return labels.mask(labels.isin([""]))


def topic_measures(counts: Floats) -> Floats:
    """Return precision, recall and F1 from what `Coded.counts()` gives, missing where 0/0."""
    right, predicted, coded = counts
    with np.errstate(invalid="ignore"):
        return np.stack([right / predicted, right / coded, 2 * right / (predicted + coded)])


def micro_f1(counts: Floats) -> Floats:
    """Return the F1 of each group over all its topics, which is the paper's measure."""
    return np.asarray(topic_measures(counts.sum(axis=-1))[2])


def overall_measures(counts: Floats) -> Floats:
    """Return the measures in `OVERALL` for each group.

    As in R's summary of `accuracy()`, a macro average is over the topics that were coded, and one
    that was never predicted has a precision of 0.
    """
    micro = topic_measures(counts.sum(axis=-1))
    coded = counts[2] > 0
    macro = (np.nan_to_num(topic_measures(counts)) * coded).sum(axis=-1) / coded.sum(axis=-1)
    return np.concatenate([micro[1:2], micro, macro])
