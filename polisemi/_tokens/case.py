"""Changing the case of tokens and of strings."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import numpy as np
import regex

from polisemi._tokens.object import Tokens, check_tokens
from polisemi.interface.calls import public
from polisemi.interface.types import Texts
from polisemi.objects.characters import elementwise

_LONG, _OPENING = 2000, 10  # characters
_ACRONYM = regex.compile(r"\p{Lu}[\p{Lu}\d]+")
_AROUND_ACRONYM = regex.compile(rf"\b({_ACRONYM.pattern})\b")


@public
def tokens_tolower(x: Tokens, *, keep_acronyms: bool = False) -> Tokens:
    """Return the tokens in lower case. R: `tokens_tolower()`.

    Args:
        x: Tokens.
        keep_acronyms: Leave words such as "NATO" and "G7" as they are.

    >>> ps.types(ps.tokens_tolower(ps.tokens("The G7 Summit"), keep_acronyms=True))
    ['the', 'G7', 'summit']
    """
    return check_tokens(x).rebuilt(types=lowered(x.types, keep_acronyms))


@public
def tokens_toupper(x: Tokens) -> Tokens:
    """Return the tokens in upper case. R: `tokens_toupper()`.

    >>> ps.types(ps.tokens_toupper(ps.tokens("Tax or tax")))
    ['TAX', 'OR']
    """
    return check_tokens(x).rebuilt(types=[word.upper() for word in x.types])


@public
def char_tolower(x: Texts, *, keep_acronyms: bool = False) -> Any:
    """Return strings in lower case. R: `char_tolower()`.

    Args:
        x: A string, or a list, dict or Series of them. The result has the same form.
        keep_acronyms: Leave words such as "NATO" and "G7" as they are.

    >>> ps.char_tolower("The G7 Summit", keep_acronyms=True)
    'the G7 summit'
    """
    lower = _lower_around_acronyms if keep_acronyms else partial(_recased, str.lower, "A")
    return elementwise(x, lambda texts: list(map(lower, texts)))


@public
def char_toupper(x: Texts) -> Any:
    """Return a string, or a list, dict or Series of them, in upper case. R: `char_toupper()`.

    >>> ps.char_toupper(["tax", None])
    ['TAX', None]
    """
    return elementwise(x, lambda texts: list(map(partial(_recased, str.upper, "a"), texts)))


def _recased(change: Callable[[str], str], first: str, text: str) -> str:
    """Do `change(text)`, which one curly quote makes several times slower for a whole speech.

    `first` is the first of the ASCII letters that it changes.
    """
    if len(text) > _LONG and not text.isascii() and text[:_OPENING].isascii():
        units = np.frombuffer(text.encode("utf-16-le", "surrogatepass"), "<u2")
        rest = units[units > 127].tobytes().decode("utf-16-le", "surrogatepass")
        if rest == change(rest):
            flips = (units - ord(first) < 26).astype("<u2") * (ord("a") - ord("A"))
            return str((units ^ flips).data, "utf-16-le", "surrogatepass")
    return change(text)


def _lower_around_acronyms(text: str) -> str:
    parts = _AROUND_ACRONYM.split(text)
    parts[::2] = map(str.lower, parts[::2])
    return "".join(parts)


def lowered(types: Sequence[str], keep_acronyms: bool = False) -> list[str]:
    """Lower the case of types or features."""
    if not keep_acronyms:
        return list(map(str.lower, types))
    return [word if _ACRONYM.fullmatch(word) else word.lower() for word in types]
