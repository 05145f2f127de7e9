"""The word tokenizers of quanteda 1 to 3, which run ICU's stock rules.

They hide hyphens, tags and addresses inside stand-ins that those rules keep within a word.
"""

from collections.abc import Sequence

import regex

from polisemi.compute.arrays import Offsets
from polisemi.text import strings
from polisemi.text.breaks import split_by
from polisemi.text.icu import WORDS
from polisemi.text.strings import Strings
from polisemi.text.words import WordRules

# Dropping these can join words across a space.
DROPPED_MARKS = r"[\x{FE00}-\x{FE0F}]|[\s\v\x{85}\p{Z}][\x{300}-\x{36F}]"

_SELECTOR = regex.compile(r"[\ufe00-\ufe0f]")
_LOOSE_ACCENT = regex.compile(r"\p{White_Space}[\u0300-\u036f]")


def without_marks(text: str) -> str:
    """Drop variation selectors, and each accent that follows a space along with that space."""
    data = text.encode(errors="surrogatepass")  # in which the marks' first bytes are quick to find
    if not any(start in data for start in (b"\xcc", b"\xcd", b"\xef")):
        return text
    return _LOOSE_ACCENT.sub("", _SELECTOR.sub("", text))


class _Hiding:
    """Cuts texts after `_hide`. Its `restore` turns the pieces back."""

    def _hide(self, text: str) -> str:
        raise NotImplementedError

    def split(self, texts: Strings) -> tuple[Strings, Offsets]:
        """Return all pieces, and where each text's pieces start."""
        hidden = [without_marks(self._hide(text)) for text in texts.to_pylist()]
        return split_by(WORDS, strings.from_python(hidden))


class Word1(_Hiding):
    """Version 1: dashes after a word, and every # and @, act as letters."""

    _DASHES = regex.compile(r"\p{Pd}(?<=\w.)\p{Pd}*")
    # To ICU, U+FE33 is one more underscore. Texts do not have it around a single letter.
    _DASH, _HASH, _AT = "\ufe33d\ufe33", "\ufe33h\ufe33", "\ufe33a\ufe33"

    def __init__(self, rules: WordRules) -> None:
        self._rules = rules

    def _hide(self, text: str) -> str:
        if not self._rules.split_hyphens:
            text = self._DASHES.sub(self._DASH, text)
        if not self._rules.split_tags:
            text = text.replace("#", self._HASH).replace("@", self._AT)
        return text

    def restore(self, pieces: Sequence[str]) -> list[str]:
        """Spell the pieces as in the text, but with one hyphen for any run of dashes."""
        return [
            piece.replace(self._DASH, "-").replace(self._HASH, "#").replace(self._AT, "@")
            for piece in pieces
        ]


class Word2(_Hiding):
    """Versions 2 and 3: each address, tag and dash acts as a letter followed by digits."""

    _ADDRESS = (
        r"(?:https?://(?:www\.)?|@)[-a-zA-Z0-9@:%._+~#=]{1,256}\.[a-z]{2,4}\b"
        r"[-a-zA-Z0-9@:%_+.~#?&/=]*"
    )
    _TAGS = (r"@[a-zA-Z0-9_]+", r"#[\p{L}\p{N}_]+#?")
    _STAND_IN = regex.compile("\u100000[0-9]+\u100001")

    def __init__(self, rules: WordRules) -> None:
        kinds = [self._ADDRESS]
        kinds += [] if rules.split_hyphens else [r"\p{Pd}"]
        kinds += [] if rules.split_tags else self._TAGS
        self._special = regex.compile("|".join(kinds))
        self._stand_ins: dict[str, str] = {}

    def _stand_in(self, found: regex.Match[str]) -> str:
        return self._stand_ins.setdefault(found[0], f"\u100000{len(self._stand_ins)}\u100001")

    def _hide(self, text: str) -> str:
        return self._special.sub(self._stand_in, text)

    def restore(self, pieces: Sequence[str]) -> list[str]:
        """Spell the pieces as in the text."""
        hidden = {stand_in: text for text, stand_in in self._stand_ins.items()}
        return [
            self._STAND_IN.sub(lambda found: hidden.get(found[0], found[0]), piece)
            if "\u1000" in piece
            else piece
            for piece in pieces
        ]
