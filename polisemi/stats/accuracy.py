"""accuracy(), and its summary."""

from collections.abc import Iterable

import numpy as np
import pandas as pd

from polisemi.frames.tables import classed, has_class
from polisemi.interface.calls import public, register
from polisemi.objects.generics import summary
from polisemi.stats.confusion import as_columns, classes_of, codes_of, confusion_counts, paired

_CLASSES = ("textmodel_newsmap_accuracy", "textmodel_wordmap_accuracy")


@public
def accuracy(x: Iterable[object], y: Iterable[object]) -> pd.DataFrame:
    """Return tp, fp, tn, fn, precision, recall and f1 for each true class. R: `accuracy()`.

    As in R, a document counts nowhere if its prediction or its true class is missing.
    `summary()` of the result averages precision and recall over documents (p and r) and over
    classes (P and R). `evaluate_topics()` counts no answer as wrong, and gives intervals.

    Args:
        x: Predicted classes.
        y: True classes, in the same order. Two Series with the same names are paired by name.

    >>> ps.accuracy(["war", "tax", "tax"], ["war", "war", "tax"])[["tp", "fp", "recall"]]
         tp  fp  recall
    tax   1   1     1.0
    war   1   0     0.5
    """
    predicted, true = as_columns(x, y)
    true = paired(predicted, true)
    labels = classes_of(true)
    k = len(labels)  # also stands for a predicted class that is never true
    actual, guessed = codes_of(true, labels), codes_of(predicted, labels)
    known = (actual >= 0) & (guessed >= 0)
    confusion = confusion_counts(actual[known], guessed[known], k)

    tp = confusion.diagonal()
    fp, fn = confusion.sum(axis=0)[:k] - tp, confusion.sum(axis=1) - tp
    tn = confusion.sum() - tp - fp - fn
    with np.errstate(invalid="ignore"):
        precision, recall = tp / (tp + fp), tp / (tp + fn)
        f1 = 2 * precision * recall / (precision + recall)
    counts = {"tp": tp, "fp": fp, "tn": tn, "fn": fn}
    table = pd.DataFrame(counts | {"precision": precision, "recall": recall, "f1": f1}, labels)
    return classed(table, _CLASSES[0])


@register(summary, pd.DataFrame)
def _summary(object: pd.DataFrame) -> "pd.Series[float]":
    if not any(has_class(object, name) for name in _CLASSES):
        raise TypeError("summary() takes only the table from accuracy(): use pandas' describe()")
    sums = object[["tp", "fp", "fn", "precision", "recall"]].astype(np.float64).sum()
    # As in R, a class that was never predicted counts as a precision of 0.
    parts = {"p": sums.tp, "r": sums.tp, "P": sums.precision, "R": sums.recall}
    return pd.Series(parts) / [sums.tp + sums.fp, sums.tp + sums.fn, len(object), len(object)]
