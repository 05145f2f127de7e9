"""Plain strings as the `char_*` functions take and return them."""

from collections.abc import Callable, Mapping
from typing import Any

import pandas as pd

from polisemi.frames.alignment import names_of
from polisemi.interface import check
from polisemi.objects.base import Collection


def unpack(x: Any) -> tuple[list[Any], Any]:
    """Return the items of a string, list, dict, Series or corpus, and their names if any."""
    if isinstance(x, Mapping):
        return list(x.values()), list(x)
    if isinstance(x, Collection):
        return check.vector(x), x.documents.name_index
    if isinstance(x, pd.DataFrame):
        raise TypeError("x must be strings, got a DataFrame: pass one of its columns")
    return check.vector(x), names_of(x.index) if isinstance(x, pd.Series) else None


def is_missing(item: Any) -> bool:
    """Tell None, NaN and NA from any other value."""
    return not isinstance(item, str) and pd.isna(item) is True


def elementwise(x: Any, change: Callable[[list[str]], list[str]]) -> Any:
    """Change the strings that are not missing, and return them in the form that `x` has."""
    items, names = unpack(x)
    if check.are_strings(items):
        items = change(items)
    else:
        present = [i for i, item in enumerate(items) if not is_missing(item)]
        changed = change(check.texts("x", [items[i] for i in present]))
        for i, text in zip(present, changed, strict=True):
            items[i] = text
    if isinstance(x, pd.Series):
        return pd.Series(items, index=x.index, name=x.name)
    if isinstance(x, Collection):
        return x.documents.series(items)
    if names is not None:
        return pd.Series(items, index=names)
    return items if check.is_vector(x) else items[0]
