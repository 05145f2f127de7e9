"""Alphabetical order, as R sorts text in an English locale: a, b, B, c, and not B, a, b, c.

R uses ICU's root collation, which icu4py lacks. This follows its three levels: letters, then
accents, then case. Scripts, and the letters within each, go by code point.
"""

import unicodedata
from collections import Counter
from collections.abc import Sequence

import numpy as np

from polisemi.compute.arrays import Positions

_SIGNS = (
    "\t\n\v\f\r _-\u2010\u2012\u2013\u2014\u2015,\u060c\u3001;:!\xa1?\xbf.\u3002\u0964\xb7"
    "'\"\xab\xbb()[]{}\xa7\xb6@*/\\&#%"
    "`^\xb0\xa9\xae+\xb1\xf7\xd7<=>\xac|\xa6~\xa4\xa2$\xa3\xa5"
)
_ACCENTS = (
    "\u0301\u0300\u0306\u0302\u030c\u030a\u0308\u030b\u0303\u0307\u0338\u0327\u0328\u0304\u0335"
)
# Characters that count as an accented or variant form of others, though Unicode does not say so.
_VARIANTS = str.maketrans(
    {"\xf8": "o\u0338", "\u0142": "l\u0335", "\u0111": "d\u0335", "\u0127": "h\u0335"}
    | {"\xe6": "a\u0332e", "\u0153": "o\u0332e", "\xf0": "d\u0332", "\xdf": "s\u0332s"}
    | {"\u03c2": "\u03c3", "\u0491": "\u0433\u0332"}
    | {quote: "'" + chr(0x330 + i) for i, quote in enumerate("\u2018\u2019\u201a\u201b")}
    | {quote: '"' + chr(0x330 + i) for i, quote in enumerate("\u201c\u201d\u201e\u201f")}
    # A dotless i, and Cyrillic letters, that follow all words with the letter before them.
    | {"\u0131": "i\U0010fffe", "\u0454": "\u0435\U0010fffe", "\u0439": "\u0438\U0010ffff"}
    | {"\u0456": "\u0438\U0010fffe", "\u0457": "\u0438\U0010fffe\u0308"}
)


class _Weights(dict[int, str]):
    """A table for `str.translate` of each character's weight at one level, filled on demand."""

    def __init__(self, level: int) -> None:
        self._level = level

    def __missing__(self, code: int) -> str:
        char = chr(code)
        parts = unicodedata.normalize("NFKD", char.lower().translate(_VARIANTS))
        self[code] = "".join(_weights(part, char)[self._level] for part in parts)
        return self[code]


def _weights(part: str, original: str) -> tuple[str, str, str]:
    kind = unicodedata.category(part)
    if part in _ACCENTS:
        return "", chr(1 + _ACCENTS.index(part)), ""
    if unicodedata.combining(part) in (1, 8, *range(10, 36), *range(200, 241)):
        return "", part, ""
    if part in _SIGNS:
        letter = chr(_SIGNS.index(part)) + "\0"
    elif kind in ("Cc", "Cf"):
        return "", "", ""
    elif kind[0] in "PS":
        letter = (
            chr(_SIGNS.index("%" if kind[0] == "P" else "\xa5" if kind == "Sc" else "~")) + part
        )
    else:
        letter = "\x7f" + (chr(unicodedata.digit(part)) if kind == "Nd" else part)
    return (
        letter,
        "\0",
        chr(2 * original.isupper() + (part != original.lower() and not original.isalpha())),
    )


_LEVELS = [_Weights(level) for level in range(3)]


def sort_key(text: str) -> tuple[str, ...]:
    """Return what to sort a string by."""
    return tuple(map(text.translate, _LEVELS))


def alphabetical(texts: Sequence[str]) -> Positions:
    """Return the positions of the strings in R's order. R: `order(texts)`."""
    letters = [text.translate(_LEVELS[0]) for text in texts]
    uses, order = Counter(letters), list(range(len(letters)))
    if len(uses) < len(letters):  # accents and case only part words with the same letters
        tied = sorted((i for i in order if uses[letters[i]] > 1), key=lambda i: sort_key(texts[i]))
        order = [i for i in order if uses[letters[i]] == 1] + tied
    return np.array(sorted(order, key=letters.__getitem__), dtype=np.int64)
