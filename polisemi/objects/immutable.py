"""Keeping the arrays and tables inside an object out of the reach of those who read them."""

import copy
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from polisemi.compute.arrays import frozen
from polisemi.interface.old_pandas import IS_OLD, AsOnPandas3
from polisemi.rng.rstream import RStream

_SMALL = 50_000  # cells, which take no time to copy
_PLAIN = frozenset({str, int, float, bool, tuple, type(None)})
_CONTAINERS = (list, dict, set, np.ndarray)
_SPARSE_PARTS = ("data", "indices", "indptr")


class Immutable(AsOnPandas3):
    """A base for frozen dataclasses, whose fields and cached properties are `lent()` when read.

    So read a field once before a long loop. Names that begin with an underscore are left alone.
    """

    if not TYPE_CHECKING:  # which would then accept any name

        def __getattribute__(self, name: str) -> Any:
            value = object.__getattribute__(self, name)
            if type(value) in _PLAIN or name[0] == "_":
                return value
            return lent(value) if name in object.__getattribute__(self, "__dict__") else value


def lent(value: Any) -> Any:
    """Return a stand-in through which `value` cannot be changed: a locked view, or a copy."""
    if type(value) in _PLAIN:
        return value
    if isinstance(value, np.ndarray):
        if isinstance(value.base, np.ndarray):
            frozen(value.base)  # or else the view could be unlocked
        return frozen(value).view()
    if isinstance(value, dict | list):
        result: Any = copy.copy(value)  # of the same class, with whatever it has from R
        for key, item in value.items() if isinstance(value, dict) else enumerate(value):
            if type(item) not in _PLAIN:
                result[key] = lent(item)
        return result
    if isinstance(value, pd.DataFrame | pd.Series):
        return detached(value) if value.size <= _SMALL or IS_OLD else _lazy_copy(value)
    if isinstance(value, pd.Index | pd.Categorical | set | RStream):
        return value.copy()
    if "indptr" in getattr(value, "__dict__", ()):  # sparse, without the cost of importing SciPy
        view = copy.copy(value)  # as `*=` and `resize()` put other arrays into a matrix
        vars(view).update({part: lent(getattr(value, part)) for part in _SPARSE_PARTS})
        return view
    return value


def detached(table: Any) -> Any:
    """Return a table that shares nothing with this one, not even the lists in its cells."""
    result = table.copy()
    result.index = table.index.copy(deep=True)
    vars(result.index).update(_notes(table.index))
    if isinstance(result, pd.Series):
        if _holds_containers(result):
            result[:] = _cells(result)
    elif object in result.dtypes.tolist():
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
        if not all(isinstance(kind, np.dtype) for kind in set(table.dtypes.to_numpy())):
            for place, (_, column) in enumerate(table.items()):
                if not isinstance(column.dtype, np.dtype | pd.StringDtype):
                    result.isetitem(place, column.array.copy())
    vars(result.index).update(_notes(table.index))
    return result


def _notes(index: "pd.Index[Any]") -> dict[str, Any]:
    """Return the names that `Documents.index` has left on an index."""
    return {"docnames": vars(index)["docnames"]} if "docnames" in vars(index) else {}


def _holds_containers(column: "pd.Series[Any]") -> bool:
    return column.dtype == object and any(
        issubclass(kind, _CONTAINERS) for kind in set(map(type, column.to_numpy()))
    )


def _cells(column: "pd.Series[Any]") -> Any:
    return np.fromiter(map(copy.deepcopy, column.to_numpy()), object, len(column))
