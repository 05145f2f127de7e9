"""From what stands between square brackets to positions."""

from typing import Any

import numpy as np
import pandas as pd
import pyarrow.compute as pc

from polisemi.core import check, strings
from polisemi.core.arrays import Positions
from polisemi.core.messages import listing, plural
from polisemi.core.strings import Strings


def positions(key: Any, names: Strings, noun: str) -> Positions:
    """Resolve a position, a name, a slice, a list of positions or names, or a mask."""
    count = len(names)
    if isinstance(key, slice):
        return np.arange(*key.indices(count))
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
    rows = column.to_numpy(dtype=np.int64)
    if len(outside := rows[(rows < -count) | (rows >= count)]):
        raise IndexError(f"there is no position {outside[0]} in {plural(count, noun)}, from 0")
    return rows % count
