"""From what stands between square brackets to positions."""

from typing import Any

import numpy as np
import pandas as pd
import pyarrow.compute as pc

from polisemi.compute.arrays import Positions
from polisemi.frames.alignment import has_names
from polisemi.interface import check
from polisemi.interface.messages import listing, plural
from polisemi.text import strings
from polisemi.text.strings import Strings


def positions(
    key: Any, names: Strings, noun: str, index: "pd.Index[Any] | None" = None
) -> Positions:
    """Resolve a position, a name, a slice, a list of positions or names, or a mask.

    Where results have the user's own `index`, a part of it picks by label: `x[scores.index]`.
    """
    count = len(names)
    if isinstance(key, pd.Index) and index is not None and _are_labels(key, index):
        return _labelled(key, index, noun)
    if isinstance(key, slice):
        return np.arange(*key.indices(count))
    if type(key) is np.ndarray and key.ndim == 1:  # as verbs pass it, with nothing to work out
        if key.dtype == bool and len(key) == count:
            return np.flatnonzero(key)
        if key.dtype.kind == "i":
            return _within(key.astype(np.int64, copy=False), count, noun)
    items = key if isinstance(key, np.ndarray | pd.Series | pd.Index) else check.vector(key)
    column = pd.Series(items)
    kind = pd.api.types.infer_dtype(column)
    if column.empty:
        return np.empty(0, dtype=np.int64)
    if kind == "boolean":
        if len(column) != count:
            raise IndexError(f"a mask for {plural(count, noun)} has {plural(len(column), 'value')}")
        return np.flatnonzero(column.astype("boolean").fillna(False))
    if kind in ("string", "categorical"):
        found = pc.index_in(strings.from_pandas(column.astype(strings.PANDAS_STRING)), names)
        if found.null_count:
            unknown = column[np.asarray(found.is_null())]
            raise KeyError(f"no {noun} is named {listing(unknown)}")
        return np.asarray(found, dtype=np.int64)
    if kind != "integer":
        raise TypeError(f"pick {noun}s by position, name or mask, got {check.shown(key)}")
    return _within(column.to_numpy(dtype=np.int64), count, noun)


def _within(rows: Positions, count: int, noun: str) -> Positions:
    if not len(rows) or (rows.min() >= 0 and rows.max() < count):
        return rows
    if len(outside := rows[(rows < -count) | (rows >= count)]):
        raise IndexError(f"there is no position {outside[0]} in {plural(count, noun)}, from 0")
    return rows % count


def _are_labels(key: "pd.Index[Any]", index: "pd.Index[Any]") -> bool:
    return not (has_names(key) or has_names(index) or key.dtype == bool)


def _labelled(key: "pd.Index[Any]", index: "pd.Index[Any]", noun: str) -> Positions:
    if key.equals(index):
        return np.arange(len(index))
    if index.has_duplicates:
        raise KeyError(f"several {noun}s have the same label: pick them with a mask")
    if (missing := (rows := index.get_indexer(key)) < 0).any():
        raise KeyError(
            f"no {noun} has the label {listing(key[missing])}: to go by position, pass a list"
        )
    return rows
