"""textstat_collocations() and is_collocations()."""

from collections.abc import Iterator, Sequence
from typing import Any, Literal, Unpack

import numpy as np
import pandas as pd

from polisemi._corpus.object import Corpus
from polisemi._tokens.case import tokens_tolower
from polisemi._tokens.create import tokens
from polisemi._tokens.object import Tokens
from polisemi.compute.arrays import Bytes, Flags
from polisemi.frames.tables import has_class
from polisemi.interface import check
from polisemi.interface.calls import forwards_to, public
from polisemi.interface.types import (
    Texts,
    TokenOptions,
)
from polisemi.patterns.matcher import Matcher
from polisemi.stats.sequences import Sequences, interactions, room
from polisemi.stats.tables import Vocabulary, best_first, textstat
from polisemi.text import strings

_LARGEST_SIZE = 16  # each collocation has a table of 2 ** size cells
_NUMBERS = {
    "count": np.int64,
    "count_nested": np.int64,
    "length": float,
    "lambda": float,
    "z": float,
}


@public
@forwards_to(tokens)
def textstat_collocations(
    x: Tokens | Corpus | Texts,
    *,
    method: Literal["lambda"] = "lambda",
    size: int | Sequence[int] = 2,
    min_count: int = 2,
    smoothing: float = 0.5,
    tolower: bool = True,
    recursive: bool = True,
    **options: Unpack[TokenOptions],
) -> pd.DataFrame:
    """Return sequences of words, most strongly associated first. R: `textstat_collocations()`.

    The score `lambda` is the highest interaction in a log-linear model of the words (Blaheta and
    Johnson 2001), and `z` is its Wald statistic. `count_nested` counts the uses that lie inside a
    sequence of a larger `size`. No sequence spans punctuation or padding, so remove words with
    `padding=True`. The table serves as a pattern, as in `tokens_compound(x, table)`.

    Args:
        x: Tokens, a Corpus or texts.
        method: "lambda", the only one.
        size: The number of words, or several such numbers.
        min_count: The fewest times that a sequence must occur.
        smoothing: What is added to each cell of a sequence's table of counts.
        tolower: Lower the case of all words but acronyms.
        recursive: Accepted for R's sake, where it has no effect either.
        **options: Options of `tokens()`.

    >>> ps.textstat_collocations("Free trade, fair trade and free trade").round(2)
      collocation  count  count_nested  length  lambda     z
    0  free trade      2             0     2.0    2.12  1.14
    """
    sizes = sorted(
        {check.integer("size", n, 2, _LARGEST_SIZE) for n in check.integers("size", size)}
    )
    least = max(1, int(np.ceil(check.number("min_count", min_count, 0, 2**31))))
    smoothing = check.number("smoothing", smoothing, 0)
    if not isinstance(x, Tokens):
        x, options = tokens(x, **options), {}
    if tolower:
        x = tokens_tolower(x, keep_acronyms=True)
    if options:
        x = tokens(x, **options)
    if len(x.ids) >= 2**31:
        raise ValueError("x must have fewer than 2,147,483,648 tokens: take a sample of it")

    parts = list(_scored(x, sizes, least, smoothing))
    names = strings.concatenate(part["collocation"] for part in parts)
    numbers = {
        name: np.concatenate([np.empty(0, kind), *(part[name] for part in parts)])
        for name, kind in _NUMBERS.items()
    }
    order = best_first(numbers["z"], names)
    columns = {
        name: column.take(order) for name, column in ({"collocation": names} | numbers).items()
    }
    return textstat("collocations", columns, types=Vocabulary(x.types))


def _scored(x: Tokens, sizes: list[int], least: int, smoothing: float) -> Iterator[dict[str, Any]]:
    """Yield the columns for each size that has collocations."""
    stops = np.zeros(len(x.types) + 1, dtype=np.bool_)
    stops[1:][Matcher(x.types, "regex", False).find(r"^\p{P}+$")] = True
    sequences = Sequences(x.ids, room(x.ids, x.offsets, stops), len(x.types), least)
    stops[0] = True
    words_ahead = room(x.ids, x.offsets, stops)
    examples, nested = {}, {}
    for size, (members, bounds) in sequences.frequent(sizes[-1]):
        if size in sizes:
            examples[size] = members[bounds[:-1]]
            inside = _nested(words_ahead, size, next((n for n in sizes if n > size), None))
            nested[size] = np.add.reduceat(inside[members], bounds[:-1], dtype=np.int64)
    if not examples:
        return
    margins = sequences.margins(examples)

    types = strings.from_python(["", *x.types])
    for size, starts in examples.items():
        words = (types.take(x.ids[starts + i]) for i in range(size))
        columns = {
            "collocation": strings.paste(*words, separator=" "),
            "count": margins[size][-1].astype(np.int64),
            "count_nested": nested[size],
            "length": np.full(len(starts), size),
        }
        columns["lambda"], columns["z"] = interactions(margins.pop(size), smoothing)
        yield columns


def _nested(words_ahead: Bytes, size: int, larger: int | None) -> Flags:
    """Flag where a window of `size` words would lie inside one of `larger` words."""
    if larger is None:
        return np.zeros(len(words_ahead), dtype=np.bool_)
    starts = words_ahead >= larger
    nested = starts.copy()
    for shift in range(1, larger - size + 1):
        nested[shift:] |= starts[:-shift]
    return nested


@public
def is_collocations(x: object) -> bool:
    """Tell whether `x` is a table from `textstat_collocations()`. R: `is.collocations()`.

    >>> ps.is_collocations(ps.textstat_collocations("free trade and free trade"))
    True
    """
    return has_class(x, "collocations")
