"""A dictionary's poles and valences, which are settings in its metadata, as in R."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from polisemi.interface import check
from polisemi.interface.messages import plural, suggestion
from polisemi.patterns.entries import Entry

type Poles = Mapping[str, str | list[str]]
"""The keys that count as "pos", as "neg" and perhaps as "neut"."""
type Valences = Mapping[str, float | list[float] | Mapping[str, float] | pd.Series] | pd.Series
"""For each key: one number, a number for each of its patterns, or numbers by pattern."""


def checked_poles(root: Entry, poles: Any) -> dict[str, str | list[str]]:
    """Return the keys of each pole, if the dictionary has them."""
    if not isinstance(poles, Mapping):
        raise TypeError(f"polarity must be a dict of keys by pole, got {check.shown(poles)}")
    found = {}
    for pole, keys in poles.items():
        names = [_key(root, key) for key in check.texts("polarity", keys)]
        found[check.choice("polarity", pole, ["pos", "neg", "neut"])] = names
    return {pole: keys[0] if len(keys) == 1 else keys for pole, keys in found.items()}


def checked_valences(root: Entry, valences: Any) -> dict[str, "pd.Series[float]"]:
    """Return a number for each pattern of the given keys."""
    if not isinstance(valences, Mapping | pd.Series) or not len(valences):
        raise TypeError(f"valence must be a dict of numbers by key, got {check.shown(valences)}")
    if root.depth() > 1:
        raise ValueError("a dictionary with valences cannot be nested: keep one level of its keys")
    return {
        str(key): _by_pattern(str(key), root.children[_key(root, key)].patterns, values)
        for key, values in valences.items()
    }


def _key(root: Entry, key: Any) -> str:
    if key not in root.children:
        raise ValueError(
            f'the dictionary has no key "{key}": {suggestion(str(key), root.children)}'
        )
    return str(key)


def _by_pattern(key: str, patterns: tuple[str, ...], values: Any) -> "pd.Series[float]":
    given = pd.Series(values if isinstance(values, Mapping | pd.Series) else check.vector(values))
    if (
        given.dtype.kind not in "iuf"
        or not np.isfinite(given.to_numpy(float, na_value=np.nan)).all()
    ):
        raise ValueError(f'the valences of "{key}" must be numbers, with none missing')
    if len(given) not in (1, len(patterns)):
        raise ValueError(
            f'"{key}" has {plural(len(patterns), "pattern")}, so give it one valence or as many, '
            f"got {len(given):,}"
        )
    if check.are_strings(given.index):
        return given
    return pd.Series(np.broadcast_to(given, len(patterns)).copy(), list(patterns))
