"""accuracy(), and its summary."""

from typing import Any

import numpy as np
import pandas as pd

from polisemi.core import check
from polisemi.core.calls import public
from polisemi.core.collation import sort_key
from polisemi.core.documents import has_names
from polisemi.core.generics import summary
from polisemi.core.tables import classed, has_class

_CLASSES = ("textmodel_newsmap_accuracy", "textmodel_wordmap_accuracy")


@public
def accuracy(x: Any, y: Any) -> pd.DataFrame:
    """Return tp, fp, tn, fn, precision, recall and f1 for each true class. R: `accuracy()`.

    As in R, a document counts nowhere if its prediction or its true class is missing.
    `summary()` of the result averages precision and recall over documents (p and r) and over
    classes (P and R).

    Args:
        x: Predicted classes.
        y: True classes, in the same order. Two Series with the same names are paired by name.

    >>> ps.accuracy(["war", "tax", "tax"], ["war", "war", "tax"])[["tp", "fp", "recall"]]
         tp  fp  recall
    tax   1   1     1.0
    war   1   0     0.5
    """
    if not (check.is_vector(x) and check.is_vector(y)):
        raise TypeError(f"x and y must list classes, got {check.shown(x)} and {check.shown(y)}")
    predicted, true = pd.Series(x), pd.Series(y)
    if len(predicted) != len(true):
        raise ValueError(f"x and y must be equally long, got {len(predicted):,} and {len(true):,}")
    if has_names(true.index) and true.index.is_unique and true.index.isin(predicted.index).all():
        true = true.reindex(predicted.index)

    actual = pd.Categorical(true).remove_unused_categories()
    if true.dtype != "category" and actual.categories.inferred_type == "string":
        actual = actual.reorder_categories(sorted(actual.categories, key=sort_key))
    guessed = pd.Categorical(predicted)
    labels = [_label(value) for value in actual.categories]
    place = {label: i for i, label in enumerate(labels)}
    k = len(labels)  # also stands for a predicted class that is never true
    as_actual = np.array([place.get(_label(value), k) for value in guessed.categories], dtype=int)
    known = (actual.codes >= 0) & (guessed.codes >= 0)
    cells = actual.codes[known].astype(np.int64) * (k + 1) + as_actual[guessed.codes[known]]
    confusion = np.bincount(cells, minlength=k * (k + 1)).reshape(k, k + 1)

    tp = confusion.diagonal()
    fp, fn = confusion.sum(axis=0)[:k] - tp, confusion.sum(axis=1) - tp
    tn = confusion.sum() - tp - fp - fn
    table = pd.DataFrame({"tp": tp, "fp": fp, "tn": tn, "fn": fn}, index=labels)
    precision, recall = table.tp / (tp + fp), table.tp / (tp + fn)
    f1 = 2 * precision * recall / (precision + recall)
    return classed(table.assign(precision=precision, recall=recall, f1=f1), _CLASSES[0])


@summary.register(pd.DataFrame)
def _summary(object: pd.DataFrame) -> "pd.Series[float]":
    if not any(has_class(object, name) for name in _CLASSES):
        raise TypeError("summary() takes only the table from accuracy(): use pandas' describe()")
    sums = object[["tp", "fp", "fn", "precision", "recall"]].sum().astype(np.float64)
    # As in R, a class that was never predicted counts as a precision of 0.
    parts = {"p": sums.tp, "r": sums.tp, "P": sums.precision, "R": sums.recall}
    return pd.Series(parts) / [sums.tp + sums.fp, sums.tp + sums.fn, len(object), len(object)]


def _label(value: Any) -> str:
    """Spell a class as R does when it compares a number with text."""
    return str(int(value)) if isinstance(value, float) and value.is_integer() else str(value)
