"""nscrabble()."""

from collections.abc import Callable
from itertools import pairwise
from typing import Any, Literal

import numpy as np
import pandas as pd
import pyarrow.compute as pc
import regex

from polisemi._corpus.object import Corpus
from polisemi.compute.arrays import Bytes, Floats, Offsets
from polisemi.compute.jit import linear_kernel
from polisemi.interface import check
from polisemi.interface.calls import public
from polisemi.interface.types import Texts
from polisemi.stats.tables import plain_texts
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
    texts, index = plain_texts(x)
    if function is np.mean:
        return pd.Series(mean_points(texts), index=index)
    data, offsets = strings.buffers(_without_marked_letters(texts))
    if function in (sum, np.sum):
        totals = _totals(data, offsets, _POINTS)
        return pd.Series(pd.arrays.IntegerArray(totals, totals == 0), index=index)
    rows = (_POINTS[data[start:stop]] for start, stop in pairwise(offsets.tolist()))
    values = [function(row[row > 0].tolist()) or None if row.any() else None for row in rows]
    return pd.Series(values, index=index, dtype=np.float64)


def mean_points(texts: Strings) -> Floats:
    """Return the mean value of each text's letters, which is NaN if it has none."""
    data, offsets = strings.buffers(_without_marked_letters(texts))
    letters = _totals(data, offsets, _POINTS.clip(max=1))
    return np.asarray(_totals(data, offsets, _POINTS) / np.where(letters, letters, np.nan))


def _totals(data: Bytes, offsets: Offsets, points: Bytes) -> Offsets:
    totals = np.zeros(len(offsets) - 1, dtype=np.int64)
    _add_up(data, offsets, points, totals)
    return totals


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
