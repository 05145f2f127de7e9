"""Putting partitions together as the object that one process would have made."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from polisemi._dfm.concat import concat
from polisemi._dfm.object import Dfm
from polisemi._tokens.object import Tokens
from polisemi.compute.arrays import offsets_of
from polisemi.io.tables import read as tables
from polisemi.objects.base import Collection
from polisemi.objects.stacking import stacked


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
        return pd.concat(_on_same_levels(parts))
    # A table of units numbers its rows, unless they are whole documents. Others have their index.
    numbers = list(first)[:2] == ["doc_id", "segment"] and any(
        part["segment"].gt(1).any() for part in parts
    )
    return _with_factors(pd.concat(parts, ignore_index=numbers), parts)


def below(frames: Sequence[pd.DataFrame]) -> pd.DataFrame:
    """Join tables whose columns may differ in spelling, order and type, as `readtext()` does."""
    return frames[0] if len(frames) == 1 else _with_factors(tables.stacked(frames), frames)


def _with_factors(table: pd.DataFrame, parts: Sequence[pd.DataFrame]) -> pd.DataFrame:
    """Make factors again of those that were, though each part has only its own levels."""
    for name in parts[0].select_dtypes("category"):
        if table[name].dtype != "category" and all(name in part for part in parts):
            table[name] = joined([part[name] for part in parts]).array
    return table


def _on_same_levels(parts: Sequence[Any]) -> Sequence[Any]:
    if any(part.dtype != "category" for part in parts):
        return parts
    first, *rest = [p.cat.categories for p in parts if len(p.cat.categories)] or [pd.Index([])]
    levels = first.append(rest).unique()
    return [part.cat.set_categories(levels) for part in parts]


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
