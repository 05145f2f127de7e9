"""nscrabble()."""

from collections.abc import Callable, Mapping
from itertools import pairwise
from typing import Any, Literal

import numpy as np
import pandas as pd
import pyarrow.compute as pc
import regex

from polisemi._corpus.object import Corpus
from polisemi.compute.arrays import Bytes, Offsets
from polisemi.compute.jit import linear_kernel
from polisemi.interface import check
from polisemi.interface.calls import public
from polisemi.interface.types import Texts
from polisemi.text import strings
from polisemi.text.strings import Strings

type Summary = Literal["sum", "mean", "median", "min", "max"]

_TILES = {1: "aeilnorstu", 2: "dg", 3: "bcmp", 4: "fhvwy", 5: "k", 8: "jx", 10: "qz"}
_POINTS = np.zeros(256, dtype=np.uint8)
for _value, _letters in _TILES.items():
    _POINTS[list((_letters + _letters.upper()).encode())] = _value

_MAY_BE_MARKED = r"[a-zA-Z][^\x{0}-\x{2FF}\x{2010}-\x{2027}]"
_MARKED = regex.compile(r"[a-zA-Z](?=[\p{GCB=Extend}\p{GCB=SpacingMark}\p{GCB=ZWJ}])")
_NAMED: dict[str, Callable[[Any], Any]] = {
    "sum": sum,
    "mean": np.mean,
    "median": np.median,
    "min": min,
    "max": max,
}


@public
def nscrabble(
    x: Corpus | Texts, FUN: Summary | Callable[[list[int]], float] = sum
) -> "pd.Series[float]":
    """Return the value of each text's letters in English Scrabble. R: `nscrabble()`.

    Only the letters A to Z score, in either case. A text with none has a missing value.

    Args:
        x: Strings, or a Corpus. A dict or a Series keeps its names.
        FUN: What sums up a text's list of points: a function, or one of "sum", "mean",
            "median", "min" and "max".

    >>> ps.nscrabble(["quiz", "tax"]).tolist()
    [22, 10]
    """
    function = FUN if callable(FUN) else _NAMED[check.choice("FUN", FUN, Summary)]
    texts, index = _texts(x)
    data, offsets = strings.buffers(_without_marked_letters(texts))
    totals = np.zeros(len(texts), dtype=np.int64)
    _add_up(data, offsets, _POINTS, totals)
    if function in (sum, np.sum):
        return pd.Series(pd.arrays.IntegerArray(totals, totals == 0), index=index)
    rows = (_POINTS[data[start:stop]] for start, stop in pairwise(offsets.tolist()))
    values = [function(row[row > 0].tolist()) or None if row.any() else None for row in rows]
    return pd.Series(values, index=index, dtype=np.float64)


def _texts(x: Any) -> tuple[Strings, "pd.Index[Any]"]:
    if isinstance(x, Corpus):
        return x.texts, x.documents.index
    column = pd.Series(x if isinstance(x, Mapping | pd.Series) else check.vector(x))
    if column.dtype != strings.PANDAS_STRING:
        check.texts("x", column.dropna())
    return strings.from_pandas(column.astype(strings.PANDAS_STRING)).fill_null(""), column.index


def _without_marked_letters(texts: Strings) -> Strings:
    """Drop each letter that has a combining accent, since it scores no more than "é" does."""
    candidates = pc.match_substring_regex(texts, _MAY_BE_MARKED)
    if not candidates.true_count:
        return texts
    cleaned = [_MARKED.sub("", text) for text in texts.filter(candidates).to_pylist()]
    return pc.replace_with_mask(texts, candidates, strings.from_python(cleaned))


@linear_kernel
def _add_up(data: Bytes, offsets: Offsets, points: Bytes, totals: Offsets) -> None:
    for row in range(len(totals)):
        for i in range(offsets[row], offsets[row + 1]):
            totals[row] += points[data[i]]
