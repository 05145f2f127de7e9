"""Pairing predicted with true classes, and counting the pairs."""

from abc import ABC, abstractmethod
from typing import Any

import numpy as np
import pandas as pd

from polisemi.compute.arrays import Positions
from polisemi.frames.alignment import as_in_r, by_name
from polisemi.interface import check
from polisemi.objects.documents import has_names, series_of
from polisemi.stats.units import documents_of, is_unit_table
from polisemi.text.collation import sort_key


class Labelling(ABC):
    """A categorical model, or something that stands for one."""

    @abstractmethod
    def as_model(self) -> Any:
        """Return it as a `CategoricalModel`."""


def as_columns(x: Any, y: Any) -> "tuple[pd.Series[Any], pd.Series[Any]]":
    """Check for two vectors of classes. A model or a table of units stands for its topics."""
    x = x.as_model().unit_labels() if isinstance(x, Labelling) else x
    if is_unit_table(x):
        x = documents_of(x).series(x["topic"].array)
    if not all(check.is_vector(v) and not isinstance(v, pd.DataFrame) for v in (x, y)):
        raise TypeError(f"x and y must list classes, got {check.shown(x)} and {check.shown(y)}")
    if isinstance(x, pd.Series):
        x, y = as_in_r(x), by_name(y, x.index, "y")
    return series_of(x), series_of(y)


def paired(predicted: "pd.Series[Any]", true: "pd.Series[Any]") -> "pd.Series[Any]":
    """Return the true classes in the order of the predictions: by name if they share names."""
    if len(predicted) != len(true):
        raise ValueError(f"x and y must be equally long, got {len(predicted):,} and {len(true):,}")
    if has_names(true.index) and true.index.is_unique and true.index.isin(predicted.index).all():
        return true.reindex(predicted.index)
    return true


def classes_of(column: "pd.Series[Any]", *, unused: bool = False) -> list[str]:
    """Return the classes that occur, in the order of a categorical or else of R's `factor()`."""
    if isinstance(column.dtype, pd.StringDtype):
        return sorted(sorted(column.array.factorize()[1].tolist()), key=sort_key)
    values = pd.Categorical(column)
    found = (values if unused else values.remove_unused_categories()).categories
    if column.dtype != "category" and found.inferred_type == "string":
        return sorted(found, key=sort_key)
    return list(dict.fromkeys(map(_label, found)))


def codes_of(column: "pd.Series[Any]", classes: list[str]) -> Positions:
    """Return each value's place in `classes`: -1 if it is missing, `len(classes)` if not there."""
    codes, values = column.array.factorize()
    place = {label: i for i, label in enumerate(classes)}
    places = [place.get(_label(value), len(classes)) for value in values.tolist()]
    return np.asarray(np.array([*places, -1], dtype=np.int64).take(codes))


def confusion_counts(true: Positions, predicted: Positions, k: int) -> Positions:
    """Count `k` true classes (rows) by those predicted, with a last column for the code `k`."""
    return np.bincount(true * (k + 1) + predicted, minlength=k * (k + 1)).reshape(k, k + 1)


def _label(value: Any) -> str:
    """Spell a class as R does when it compares a number with text."""
    return str(int(value)) if isinstance(value, float) and value.is_integer() else str(value)
