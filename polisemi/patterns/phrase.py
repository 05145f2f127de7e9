"""Patterns as sequences of words."""

from collections.abc import Container, Iterable, Sequence
from itertools import chain
from typing import Any, cast

import pandas as pd
import regex

from polisemi.frames.tables import has_class
from polisemi.interface import check
from polisemi.interface.calls import public
from polisemi.interface.messages import listing
from polisemi.interface.r_lists import RDict, RList
from polisemi.objects.base import Collection
from polisemi.objects.generics import as_list
from polisemi.patterns.dictionary import Dictionary
from polisemi.patterns.matcher import Cased, Verbatim

Words = tuple[str, ...]
Pattern = str | Iterable[str | Sequence[str]] | Dictionary | pd.DataFrame

_SPACE = regex.compile(r"\p{Z}")


class Phrase(list[str]):
    """Words that are meant to follow each other, unlike those of a plain list."""

    __slots__ = ()


@public
def phrase(
    x: str | Iterable[str] | Dictionary | pd.DataFrame, separator: str = " "
) -> list[list[str]]:
    """Split patterns into words, so that each matches a run of tokens. R: `phrase()`.

    Args:
        x: One pattern, several, a dictionary's patterns, or the result of
            `textstat_collocations()`.
        separator: The character between words. In a dictionary and in collocations it is
            always the space.

    >>> ps.phrase(["human right*", "peace"])
    [['human', 'right*'], ['peace']]
    """
    if len(check.text("separator", separator)) != 1:
        raise ValueError(f"separator must be one character, got {separator!r}")
    if isinstance(x, Dictionary):
        return [Phrase(value.split(" ")) for value in x.patterns()]
    if isinstance(x, pd.DataFrame):
        return [Phrase(value.split(" ")) for value in _collocations("x", x)]
    return [Phrase(value.split(separator)) for value in check.texts("x", x)]


@public
def as_phrase(
    x: Iterable[Iterable[str]] | Collection | Dictionary | pd.DataFrame,
) -> list[list[str]]:
    """Return runs of words as phrases, without splitting them further. R: `as.phrase()`.

    Args:
        x: Lists of words, in a list or a dict; tokens, each document of which is a phrase; a
            dictionary; or the result of `textstat_collocations()`.

    >>> ps.as_phrase(ps.tokens(["human rights", "peace"]))
    [['human', 'rights'], ['peace']]
    """
    if isinstance(x, Dictionary | pd.DataFrame):
        return phrase(x)
    if isinstance(x, Collection):
        x = as_list(cast("Any", x))
    items = list(x.values()) if isinstance(x, dict) else check.vector(x)
    if items and not isinstance(x, dict) and not any(map(check.is_vector, items)):
        raise TypeError(
            f"x must hold lists of words, got {check.shown(items[0])}: "
            "to split strings into words, call phrase()"
        )
    rows = list(map(check.vector, items))
    check.texts("x", chain.from_iterable(rows))
    return list(map(Phrase, rows))


def _collocations(name: str, table: pd.DataFrame) -> list[str]:
    if not has_class(table, "collocations") or "collocation" not in table:
        raise TypeError(
            f"{name} can be a DataFrame only if it comes from textstat_collocations(): "
            "pass one column, or call as_dictionary()"
        )
    return check.texts(name, table["collocation"])


def spellings(value: str, concatenator: str, cased: Container[str] = ()) -> list[Words]:
    """Return the ways to find a dictionary's value: as a run of tokens, and compounded."""
    if " " not in value:
        return [(Cased(value) if value in cased else value,)]
    ways = value.split(" "), [value.replace(" ", concatenator)]
    return [tuple(Cased(word) if word in cased else word for word in words) for words in ways]


def sequences(pattern: Any, concatenator: str, *, lists: bool = False) -> list[Words]:
    """Read a `pattern` argument: strings, phrases, a dictionary or collocations.

    `[a, b]` is how one would write R's `c(a, b)` as well as its `list(a, b)`. So plain lists of
    words count as phrases only if they come from R, or with `lists`, where nothing else is meant.
    """
    if isinstance(pattern, Dictionary):
        cased = pattern.rules.cased
        return [w for value in pattern.patterns() for w in spellings(value, concatenator, cased)]
    if isinstance(pattern, pd.DataFrame):
        values = _collocations("pattern", pattern)
        return [tuple(map(Verbatim, _SPACE.split(value))) for value in values]
    if isinstance(pattern, RDict):  # whose names R ignores
        pattern = as_phrase(pattern)
    if isinstance(pattern, dict):
        raise TypeError("pattern cannot be a dict: wrap it in dictionary(), or in as_phrase()")
    if isinstance(pattern, Collection):
        raise TypeError(f"pattern cannot be a {check.shown(pattern)}: pass its types or features")
    items = check.vector(pattern)
    found = [tuple(check.texts("pattern", item)) for item in items]
    if not (lists or isinstance(pattern, RList)):
        for item, words in zip(items, found, strict=True):
            if len(words) > 1 and not isinstance(item, Phrase):
                raise TypeError(
                    f"pattern holds a list of words ({listing(words, 3)}), which may be several "
                    "patterns or one phrase: join lists of patterns with concat(a, b), and mark "
                    "phrases with phrase() or as_phrase()"
                )
    return [words for words in found if words]
