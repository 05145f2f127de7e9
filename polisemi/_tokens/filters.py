"""The options of tokens() that remove or respell whole types."""

from collections.abc import Sequence
from dataclasses import dataclass

import regex

from polisemi.core.words import EMAIL, SCHEME

_SEPARATOR = regex.compile(r"[\p{Z}\p{C}\p{M}]++\Z")
_PUNCTUATION = r"\p{P}\Z"
_SYMBOL = r"\p{S}\Z"
_NUMBER = r"\p{Sc}?\p{N}(?:[.,]*+\p{N})*+\p{Sc}?\Z"
_ADDRESS = rf"(?i:{SCHEME}|{EMAIL}\Z)"

_TO_ASCII = str.maketrans(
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
        unwanted = regex.compile("|".join(kinds) or "(?!)").match

        def cleaned(word: str) -> str | None:
            if self.remove_separators and _SEPARATOR.match(word):
                return None
            if unwanted(word):
                return "" if self.padding else None
            return word.translate(_TO_ASCII) if self.normalize else word

        return [word if word.isascii() and word.isalpha() else cleaned(word) for word in types]
