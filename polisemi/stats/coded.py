"""Coded sentences, against which predictions are scored. Every one of them counts."""

from dataclasses import dataclass
from typing import Any, cast

import numpy as np
import pandas as pd

from polisemi.compute.arrays import Floats, Positions
from polisemi.frames.alignment import by_name, names_of
from polisemi.interface import check
from polisemi.interface.messages import NONE_OF_THESE, listing, warn
from polisemi.objects.documents import Documents, has_names
from polisemi.objects.grouping import per_document
from polisemi.patterns.dictionary import Dictionary
from polisemi.stats.confusion import classes_of, codes_of

BLANKS = ("NA", "N/A", "#N/A", "NaN", "nan", "?")  # as other programs, and coders, write nothing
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
    """The rows that have a label, and the place of each one's in `topics`, or -1 for none."""

    topics: list[str]
    rows: Positions
    codes: Positions

    @classmethod
    def of(cls, labels: "pd.Series[Any]", topics: list[str]) -> "Coded":
        """Take the labels that are not among a dictionary's `topics` for none of them."""
        codes = codes_of(labels, topics)
        if not len(rows := np.flatnonzero(codes >= 0)):
            raise ValueError("every coded label is missing, so there is nothing to score against")
        outside = codes == len(topics)
        if others := [name for name in classes_of(labels[outside]) if not means_none(name)]:
            if outside[rows].all():
                raise UnrelatedLabels.of(others, topics)
            known = {topic.casefold(): topic for topic in topics}
            if alike := [n for n in others if n.strip().casefold() in known]:
                raise ValueError(
                    f'the coded label "{alike[0]}" is not spelt as the topic '
                    f'"{known[alike[0].strip().casefold()]}": make them the same'
                )
            warn(f"the coded labels {listing(others)} are not topics, so they count as none")
        return cls(topics, rows, np.where(outside, -1, codes)[rows])

    def counts(self, predicted: Positions, groups: Any = 0, size: int = 1) -> Floats:
        """Count, for each of `size` groups of the rows and each topic: right, predicted, coded.

        `predicted` has a topic for each coded row, or -1. None comes after the topics.
        """
        width = len(self.topics) + 1
        coded, guessed = (groups * width + codes % width for codes in (self.codes, predicted))
        parts = coded[coded == guessed], guessed, coded
        counted = [np.bincount(part, minlength=size * width) for part in parts]
        return np.stack(counted, dtype=np.float64).reshape(3, size, width)


def means_none(label: str) -> bool:
    """Tell whether a coder's label says that a unit has none of the topics."""
    return label.casefold().strip("() ") in ("none", NONE_OF_THESE, "no topic")


class UnrelatedLabels(ValueError):
    """No label is a topic, so the two must be spelt in different ways."""

    @classmethod
    def of(cls, labels: list[str], topics: list[str]) -> "UnrelatedLabels":
        return cls(
            f"none of the coded labels ({listing(labels)}) is a topic ({listing(topics)}): "
            "spell the labels as the dictionary's keys"
        )


def likeliest_keys(dictionary: Dictionary, names: list[str]) -> dict[str, list[str]]:
    """Return the seeds by topic. Of nested keys, take the level that has most of the `names`."""
    return max(key_lists(dictionary), key=lambda keys: len(keys.keys() & names), default={})


def key_lists(dictionary: Dictionary) -> list[dict[str, list[str]]]:
    """Return the topics of each way to read a dictionary: down to a level, or at one level."""
    depths = range(1, dictionary.root.depth() + 1)
    readings = [*(list(range(1, depth + 1)) for depth in depths), *([depth] for depth in depths)]
    return [dictionary.flat(levels) for levels in readings]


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
    return labels.mask(labels.isin([name for name in labels.unique() if not str(name).strip()]))


def topic_measures(counts: Floats) -> Floats:
    """Return precision, recall and F1 from what `Coded.counts()` gives, missing where 0/0."""
    return _measures(counts[..., :-1])


def _measures(counts: Floats) -> Floats:
    right, predicted, coded = counts
    with np.errstate(invalid="ignore"):
        return np.stack([right / predicted, right / coded, 2 * right / (predicted + coded)])


def micro_f1(counts: Floats) -> Floats:
    """Return the F1 of each group over all its topics, which is the paper's measure."""
    return np.asarray(_measures(counts[..., :-1].sum(axis=-1))[2])


def overall_measures(counts: Floats) -> Floats:
    """Return the measures in `OVERALL` for each group.

    As in R's summary of `accuracy()`, a macro average is over the topics that were coded, and one
    that was never predicted has a precision of 0.
    """
    accuracy, micro = _measures(counts.sum(axis=-1))[1:2], _measures(counts[..., :-1].sum(axis=-1))
    coded = counts[2, ..., :-1] > 0
    with np.errstate(invalid="ignore"):
        macro = (np.nan_to_num(topic_measures(counts)) * coded).sum(axis=-1) / coded.sum(axis=-1)
    return np.concatenate([accuracy, micro, macro])
