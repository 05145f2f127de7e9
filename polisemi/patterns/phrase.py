"""Patterns as sequences of words."""

from collections.abc import Iterable, Sequence
from typing import Any

from polisemi.core import check
from polisemi.core.calls import public
from polisemi.core.objects import Collection
from polisemi.patterns.dictionary import Dictionary

Words = tuple[str, ...]
Pattern = str | Iterable[str | Sequence[str]] | Dictionary


@public
def phrase(x: str | Iterable[str] | Dictionary, separator: str = " ") -> list[list[str]]:
    """Split patterns into words, so that each matches a run of tokens. R: `phrase()`.

    Args:
        x: One pattern, several, or a dictionary's patterns.
        separator: The character between words. A dictionary's is always the space.

    >>> ps.phrase(["human right*", "peace"])
    [['human', 'right*'], ['peace']]
    """
    if len(check.text("separator", separator)) != 1:
        raise ValueError(f"separator must be one character, got {separator!r}")
    if isinstance(x, Dictionary):
        return [value.split(" ") for value in x.patterns()]
    return [value.split(separator) for value in check.texts("x", x)]


def spellings(value: str, concatenator: str) -> list[Words]:
    """Return the ways to find a dictionary's value: as a run of tokens, and compounded."""
    if " " not in value:
        return [(value,)]
    return [tuple(value.split(" ")), (value.replace(" ", concatenator),)]


def sequences(pattern: Any, concatenator: str) -> list[Words]:
    """Read a `pattern` argument: strings, lists of strings, phrases or a dictionary."""
    if isinstance(pattern, Dictionary):
        return [words for value in pattern.patterns() for words in spellings(value, concatenator)]
    if isinstance(pattern, dict):
        raise TypeError("pattern cannot be a dict: wrap it in dictionary()")
    if isinstance(pattern, Collection):
        raise TypeError(f"pattern cannot be a {check.shown(pattern)}: pass its types or features")
    found = (tuple(check.texts("pattern", item)) for item in check.vector(pattern))
    return [words for words in found if words]
