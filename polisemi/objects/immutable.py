"""Keeping the arrays and tables inside an object out of the reach of those who read them."""

import copy
import math
from collections.abc import Callable
from dataclasses import fields
from functools import cache
from typing import TYPE_CHECKING, Any, cast

import numpy as np
import pandas as pd

from polisemi.compute.arrays import frozen
from polisemi.interface.old_pandas import IS_OLD, AsOnPandas3
from polisemi.rng.rstream import RStream

_SMALL = 50_000  # cells, which take no time to copy
_PLAIN = frozenset({str, int, float, bool, tuple, type(None)})
_CONTAINERS = (list, dict, set, np.ndarray)
_SPARSE_PARTS = ("data", "indices", "indptr")
_read = object.__getattribute__


class Immutable(AsOnPandas3):
    """A base for frozen dataclasses, whose fields and cached properties are `lent()` when read.

    So read a field once before a long loop. Names that begin with an underscore are left alone.
    """

    if not TYPE_CHECKING:  # which would then accept any name

        def __getattribute__(self, name: str) -> Any:
            value = _read(self, name)
            lend = _lender(type(value))
            if lend is None or name[0] == "_" or name not in _read(self, "__dict__"):
                return value
            return lend(value)


def replaced[T: Immutable](x: T, **changes: Any) -> T:
    """Do `dataclasses.replace()`, without lending each field that stays only to store it again."""
    own = vars(x)
    return type(x)(**{name: own[name] for name in _field_names(cast("type", type(x)))} | changes)


@cache
def _field_names(kind: Any) -> list[str]:
    return [field.name for field in fields(kind)]


def lent(value: Any) -> Any:
    """Return a stand-in through which `value` cannot be changed: a locked view, or a copy."""
    lend = _lender(cast("type", type(value)))
    return value if lend is None else lend(value)


@cache  # as pandas' classes are slow to ask
def _lender(kind: type) -> Callable[[Any], Any] | None:
    if issubclass(kind, np.ndarray):
        return _locked_view
    if issubclass(kind, dict | list):
        return _with_lent_items
    if issubclass(kind, pd.DataFrame | pd.Series):
        return _lent_table
    if issubclass(kind, pd.Index | pd.Categorical | set | RStream):
        return kind.copy
    return _with_lent_arrays if hasattr(kind, "tocsr") else None  # as importing SciPy takes time


def _locked_view(array: Any) -> Any:
    if isinstance(array.base, np.ndarray):
        frozen(array.base)  # or else the view could be unlocked
    return frozen(array).view()


def _with_lent_items(items: Any) -> Any:
    result = copy.copy(items)  # of the same class, with whatever it has from R
    if isinstance(items, list) and _PLAIN.issuperset(map(type, items)):
        return result
    for key, item in items.items() if isinstance(items, dict) else enumerate(items):
        if type(item) not in _PLAIN:
            result[key] = lent(item)
    return result


def _lent_table(table: Any) -> Any:
    return detached(table) if IS_OLD or math.prod(table.shape) <= _SMALL else _lazy_copy(table)


def _with_lent_arrays(matrix: Any) -> Any:
    if "indptr" not in (own := vars(matrix)):
        return matrix
    view = object.__new__(type(matrix))  # as `*=` and `resize()` put other arrays into a matrix
    vars(view).update(own, **{part: _locked_view(own[part]) for part in _SPARSE_PARTS})
    return view


def detached(table: Any) -> Any:
    """Return a table that shares nothing with this one, not even the lists in its cells."""
    result = table.copy()
    if not isinstance(table.index, pd.RangeIndex):
        result.index = table.index.copy(deep=True)
    vars(result.index).update(_notes(table.index))
    if isinstance(result, pd.Series):
        if _holds_containers(result):
            result[:] = _cells(result)
    elif any(kind.type is np.object_ for kind in _kinds(table)):
        for place, (_, column) in enumerate(table.items()):
            if _holds_containers(column):
                result.isetitem(place, _cells(column))
    return result


def _lazy_copy(table: Any) -> Any:
    """pandas copies a column before it is changed, unless a factor's `.values` are written to."""
    if isinstance(table, pd.Series):
        result = table.copy(deep=not isinstance(table.dtype, np.dtype))
    else:
        result = table.copy(deep=False)
        if not all(isinstance(kind, np.dtype) for kind in _kinds(table)):
            for place, (_, column) in enumerate(table.items()):
                if not isinstance(column.dtype, np.dtype | pd.StringDtype):
                    result.isetitem(place, column.array.copy())
    vars(result.index).update(_notes(table.index))
    return result


def _kinds(table: Any) -> list[Any]:
    """Return the types of a table's columns. `dtypes` would list them for each of many features."""
    return [block.dtype for block in table._mgr.blocks]


def _notes(index: "pd.Index[Any]") -> dict[str, Any]:
    """Return the names that `Documents.index` has left on an index."""
    return {"docnames": vars(index)["docnames"]} if "docnames" in vars(index) else {}


def _holds_containers(column: "pd.Series[Any]") -> bool:
    return column.dtype == object and any(
        issubclass(kind, _CONTAINERS) for kind in set(map(type, column.to_numpy()))
    )


def _cells(column: "pd.Series[Any]") -> Any:
    return np.fromiter(map(copy.deepcopy, column.to_numpy()), object, len(column))
