"""Putting partitions together as the object that one process would have made."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from pandas.api.types import union_categoricals
from scipy import sparse

from polisemi._dfm.bind import concat
from polisemi._dfm.object import Dfm
from polisemi._tokens.object import Tokens
from polisemi.core.arrays import offsets_of
from polisemi.core.objects import Collection
from polisemi.core.stacking import stacked


def joined(parts: Sequence[Any]) -> Any:
    """Join corpora, tokens, dfms of the same features, tables, Series, or dicts of those."""
    first = parts[0]
    if len(parts) == 1:
        return first
    if isinstance(first, dict):
        return {key: joined([part[key] for part in parts]) for key in first}
    if isinstance(first, Collection):
        return _collection(parts)
    if isinstance(first, pd.Series):
        return _column(parts)
    table = pd.concat(parts, ignore_index=isinstance(first.index, pd.RangeIndex))
    for name in first.select_dtypes("category"):
        table[name] = _column([part[name] for part in parts]).array
    return table


def _column(parts: Sequence[Any]) -> Any:
    """Join Series. Factors stay factors, though each partition has only its own levels."""
    if all(part.dtype == "category" for part in parts):
        used = [part for part in parts if len(part.cat.categories)] or parts
        kind = union_categoricals([part.iloc[:0] for part in used]).dtype
        parts = [part.cat.set_categories(kind.categories) for part in parts]
    return pd.concat(parts)


def _collection(parts: Sequence[Any]) -> Any:
    first = parts[0]
    if isinstance(first, Dfm):
        matrix = sparse.vstack([part.matrix for part in parts], format="csr")
        return replace(first, matrix=matrix, documents=stacked([p.documents for p in parts]))
    if isinstance(first, Tokens) and not first.tidy:  # every key of a dictionary, found or not
        return replace(
            first,
            ids=np.concatenate([part.ids for part in parts]),
            offsets=offsets_of(np.concatenate([np.diff(part.offsets) for part in parts])),
            documents=stacked([part.documents for part in parts]),
        )
    return replace(concat(*parts), metadata=first.metadata)
