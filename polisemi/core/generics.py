"""Verbs that mean something for several kinds of object."""

from typing import Any

from polisemi.core import check
from polisemi.core.calls import generic


@generic
def as_list(x: Any, **options: Any) -> dict[str, Any]:
    """Return the contents as a plain dict. R: `as.list()`.

    Args:
        x: Tokens give each document's name and list of strings. A Dictionary gives nested
            dicts of patterns; where a key has both, its own patterns are under "".
        flatten: For a Dictionary, join nested keys with dots.
        levels: With `flatten`, the levels of keys to keep, from 1.

    >>> ps.as_list(ps.tokens({"a": "Tax less."}))
    {'a': ['Tax', 'less', '.']}
    """
    raise TypeError(f"as_list() takes Tokens or a Dictionary, got {check.shown(x)}")


@generic
def as_character(x: Any, **options: Any) -> Any:
    """Return the texts of a corpus, or all tokens in a row. R: `as.character()`.

    Args:
        x: A Corpus or Tokens.
        use_names: True gives a Series labelled by document, and False a list. The default is
            True for a corpus and False for tokens.

    >>> ps.as_character(ps.tokens(["Tax less.", "Spend"]))
    ['Tax', 'less', '.', 'Spend']
    """
    raise TypeError(f"as_character() takes a Corpus or Tokens, got {check.shown(x)}")
