"""char_select(), char_keep() and char_remove()."""

from itertools import compress
from typing import Any, Unpack

import numpy as np
import pandas as pd

from polisemi.frames.tables import has_class
from polisemi.interface import check
from polisemi.interface.calls import forwards_to, public
from polisemi.interface.types import MatchOptions, Selection, Texts, ValueType
from polisemi.objects.characters import unpack
from polisemi.patterns.matcher import Matcher
from polisemi.patterns.phrase import Pattern, sequences


@public
def char_select(
    x: Texts,
    pattern: Pattern,
    selection: Selection = "keep",
    *,
    valuetype: ValueType = "glob",
    case_insensitive: bool = True,
) -> Any:
    """Return the strings that match a pattern, or those that do not. R: `char_select()`.

    Args:
        x: Strings. A dict or Series gives a Series, and anything else a list.
        pattern: Strings, a dictionary or collocations. Each is matched against whole strings.
        selection: "keep" or "remove" the matches.
        valuetype: "glob", "regex" or "fixed".
        case_insensitive: Ignore case when matching.

    >>> ps.char_select(["Taxes", "war", "tax"], "tax*")
    ['Taxes', 'tax']
    """
    keep = selection == "keep"
    items, names = unpack(x)
    distinct = list(dict.fromkeys(check.texts("x", items)))
    find = Matcher(distinct, valuetype, case_insensitive).find
    if isinstance(pattern, pd.DataFrame) and has_class(pattern, "collocations"):
        pattern = pattern["collocation"]
    given = sequences(pattern, " ")
    matched = {distinct[i] for first, *rest in given if first and not rest for i in find(first)}
    picked = map((matched if keep else set(distinct) - matched).__contains__, items)
    if names is None and not isinstance(x, pd.Series):
        return list(compress(items, picked))
    whole = x if isinstance(x, pd.Series) else pd.Series(items, names)
    return whole.iloc[np.flatnonzero(list(picked))]


@public
@forwards_to(char_select)
def char_keep(x: Texts, pattern: Pattern, **options: Unpack[MatchOptions]) -> Any:
    """Return only the strings that match. Options are `char_select`'s. R: `char_keep()`.

    >>> ps.char_keep(ps.stopwords("en"), "your*")
    ['your', 'yours', 'yourself', 'yourselves']
    """
    return char_select(x, pattern, "keep", **options)


@public
@forwards_to(char_select)
def char_remove(x: Texts, pattern: Pattern, **options: Unpack[MatchOptions]) -> Any:
    """Return the strings that do not match. Options are `char_select`'s. R: `char_remove()`.

    >>> ps.char_remove(["the", "tax"], ps.stopwords("en"))
    ['tax']
    """
    return char_select(x, pattern, "remove", **options)
