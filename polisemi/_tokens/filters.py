"""The options of tokens() that remove or respell whole types, and normalize_characters()."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pyarrow.compute as pc
import regex

from polisemi.compute.arrays import Positions
from polisemi.interface.calls import public
from polisemi.interface.types import Texts
from polisemi.objects.characters import elementwise
from polisemi.text.strings import Strings
from polisemi.text.words import EMAIL, SCHEME

_SEPARATOR = regex.compile(r"[\p{Z}\p{C}\p{M}]++\Z")
_END = r"[\n-\r\x85\u2028\u2029]?\Z"  # ICU's "$"
_PUNCTUATION = r"\p{P}" + _END
_SYMBOL = r"\p{S}" + _END
_NUMBER = r"\p{Sc}?\p{N}(?:[.,]*+\p{N})*+\p{Sc}?" + _END
_ADDRESS = rf"(?i:{SCHEME}|{EMAIL}{_END})"

_TO_ASCII = (
    dict.fromkeys("\u201c\u201d\u201f", '"')
    | dict.fromkeys("\u2018\u2019\u201b", "'")
    | dict.fromkeys("\u2010\u2011\u2012\u2013\u2014\u2015", "-")
)


@dataclass(frozen=True)
class Filters:
    """Which kinds of token to take out, and how."""

    remove_punct: bool
    remove_symbols: bool
    remove_numbers: bool
    remove_url: bool
    remove_separators: bool
    padding: bool
    normalize: bool

    def apply(self, types: Sequence[str]) -> list[str | None]:
        """Return each type's new spelling: None if it goes, or "" if it leaves padding."""
        kinds = (
            [_PUNCTUATION] * self.remove_punct
            + [_SYMBOL] * self.remove_symbols
            + [_NUMBER] * self.remove_numbers
            + [_ADDRESS] * self.remove_url
        )
        unwanted = regex.compile("|".join(kinds)).match

        def cleaned(word: str) -> str | None:
            starts_in_ascii = "!" <= word < "\x7f"
            if self.remove_separators and not starts_in_ascii and _SEPARATOR.match(word):
                return None
            if kinds and unwanted(word):
                return "" if self.padding else None
            return _plain(word) if self.normalize else word

        if self.remove_url or self.normalize:
            return [word if word.isalpha() else cleaned(word) for word in types]
        return [word if word[:1].isalpha() else cleaned(word) for word in types]


def without_blanks(pieces: Strings) -> Positions:
    """Return the positions of the pieces that are not empty and that `remove_separators` keeps."""
    kept = np.array(pc.match_substring_regex(pieces, "[!-~]"))
    unsure = pieces.filter(~kept).to_pylist()
    kept[~kept] = [bool(piece) and not _SEPARATOR.match(piece) for piece in unsure]
    return np.flatnonzero(kept)


@public
def normalize_characters(x: Texts) -> Any:
    r"""Return strings with ASCII quotes and dashes for curly ones. R: `normalize_characters()`.

    Args:
        x: A string, or a list, dict or Series of them. The result has the same form.

    >>> ps.normalize_characters("1990\u201391")
    '1990-91'
    """
    return elementwise(x, lambda texts: list(map(_plain, texts)))


def _plain(text: str) -> str:
    if not text.isascii():
        for sign, plain in _TO_ASCII.items():  # many times quicker than str.translate
            text = text.replace(sign, plain)
    return text
