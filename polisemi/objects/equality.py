"""Equality of the values that objects hold, where `==` would compare item by item."""

from dataclasses import fields
from numbers import Number
from typing import Any

import numpy as np
import pandas as pd

from polisemi.frames.alignment import as_in_r
from polisemi.interface.check import shown
from polisemi.objects.immutable import Immutable


def same(a: Any, b: Any) -> bool:
    """Tell whether two values are equal throughout. Missing values equal each other."""
    if isinstance(a, dict) and isinstance(b, dict):
        return a.keys() == b.keys() and all(same(a[key], b[key]) for key in a)
    if isinstance(a, list | tuple) and isinstance(b, list | tuple):
        return len(a) == len(b) and all(map(same, a, b, strict=True))
    if isinstance(a, pd.Series | pd.DataFrame) or isinstance(b, pd.Series | pd.DataFrame):
        return type(a) is type(b) and bool(a.equals(b) or as_in_r(a).equals(as_in_r(b)))
    if isinstance(a, np.ndarray) or isinstance(b, np.ndarray):
        return np.shape(a) == np.shape(b) and bool(np.all((a == b) | (pd.isna(a) & pd.isna(b))))
    if hasattr(a, "nnz") and hasattr(b, "nnz"):  # sparse, without the cost of importing SciPy
        rows, columns = (a != b).nonzero() if a.shape == b.shape else (None, None)
        return rows is not None and (not len(rows) or same(a[rows, columns], b[rows, columns]))
    return a is b or (a == b) is True or (a == b) is np.True_ or (_is_nan(a) and _is_nan(b))


def is_plain(value: object) -> bool:
    """Tell a number, a string or a run of those, to which R would apply `==` item by item."""
    runs = list, tuple, np.ndarray, pd.Series, pd.DataFrame
    return isinstance(value, (str, Number, np.generic, *runs))


def check_comparable(x: object, other: object, fix: str) -> None:
    """Refuse `x == other` where one False could pass for the answer about each item of `x`."""
    if is_plain(other):
        raise TypeError(
            f"== and != compare whole objects, not {type(x).__name__} with {shown(other)}: {fix}"
        )


class EqualByFields(Immutable):
    """A base for frozen dataclasses with `eq=False` whose fields hold arrays or tables."""

    def __eq__(self: Any, other: object) -> bool:
        if hasattr(self, "__len__") or hasattr(self, "shape"):
            check_comparable(self, other, "compare one of its tables")
        compared = [item.name for item in fields(self) if item.compare]
        return type(other) is type(self) and all(
            same(getattr(self, name), getattr(other, name)) for name in compared
        )


def _is_nan(value: Any) -> bool:
    return isinstance(value, float) and value != value
