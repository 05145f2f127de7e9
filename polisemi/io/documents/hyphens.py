"""Telling a hyphen that broke a word at the end of a line from one that belongs to the text."""

import re
from collections import Counter

import regex

_WORD = r"[\p{L}\p{M}\p{N}]++"
_BREAK = regex.compile(rf"([-\u2010\xad]) *\n *(?=({_WORD})(-?)(\.? {_WORD}-)?)")
_BEFORE = regex.compile(rf"(?r)(-?)({_WORD.removesuffix('+')})")

# Words that follow a hyphen which stands for the end of a later word, as in "pre- and post-war".
_CONJUNCTIONS = {"and", "bzw", "eller", "oder", "och", "og", "respektive", "sowie", "und", "vagy"}
_DUTCH = {"en", "of"}
_BEFORE_A_COMPOUND = {"als", "bis", "or", "to", "wie"}  # these are common syllables too
# Parts of English compounds that are hardly ever written solid.
_FIRST_PARTS = {
    *("anti", "cross", "half", "non", "self", "socio", "well"),
    *("twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety"),
}
_LAST_PARTS = {"based", "driven", "oriented", "owned", "related", "scale", "term"}
_LINKS = {"and", "by", "for", "in", "of", "on", "the", "to"}  # as in "day-to-day"
_TELLING_LINES = 100


def mend_words(text: str) -> str:
    """Join the lines that end in a hyphen, and keep the hyphen unless it broke a word.

    The rest of the document is the dictionary: it shows how its author spells the word.
    """
    breaks = [
        (before, found)
        for found in _BREAK.finditer(text)
        if (before := _BEFORE.match(text, max(found.start() - 80, 0), found.start()))
    ]
    if not breaks:
        return text.replace("\xad", "")
    spelling = _Spelling(text, [(before[2], found[2]) for before, found in breaks])
    pieces, done = [], 0
    for before, found in breaks:
        joint = "" if found[1] == "\xad" else spelling.joint(before, found)
        pieces += [text[done : found.start()], joint]
        done = found.end()
    return "".join([*pieces, text[done:]]).replace("\xad", "")


class _Spelling:
    """The words and compounds that a document has away from the ends of its lines."""

    def __init__(self, text: str, breaks: list[tuple[str, str]]) -> None:
        self._words = Counter(regex.findall(_WORD, text.lower()))
        self._words.subtract(part.lower() for parts in breaks for part in parts)
        self._pairs = Counter(re.findall(r"\b(\w+)[-\u2010](?=(\w+))", text.lower()))
        self._firsts = {first for first, _ in self._pairs}
        self._lasts = {last for _, last in self._pairs}
        # Word processors break no words unless told to, and then every such hyphen is the text's.
        lines = text.count("\n")
        is_rare = lines >= _TELLING_LINES and len(breaks) * 20 < lines
        self._breaks_words = not is_rare or any(self._has(a + b) for a, b in breaks)

    def joint(self, before: regex.Match[str], after: regex.Match[str]) -> str:
        """Return what stands between the two parts: nothing, a hyphen, or that and a space."""
        left, right = before[2], after[2]
        first, last = left.lower(), right.lower()
        solid, hyphenated = self._words[first + last], self._pairs[first, last]
        if solid > 0 or hyphenated:
            return "-" if hyphenated >= solid else ""
        if not after[3] and (
            last in _CONJUNCTIONS
            or (last in _DUTCH and self._has("het"))
            or (last in _BEFORE_A_COMPOUND and after[4])
        ):
            return "- "
        is_compound = (
            not self._breaks_words
            or left[-1].isdigit()
            or right[0].isdigit()
            or right[0].isupper() != left.isupper()
            or len(left) == 1
            or first in _FIRST_PARTS
            or last in _LAST_PARTS
            or (last in _LINKS and bool(after[3]))
            or (first in _LINKS and bool(before[1]))
            or (self._stands_alone(first, last) and (first in self._firsts or last in self._lasts))
        )
        return "-" if is_compound else ""

    def _has(self, word: str) -> bool:
        return self._words[word.lower()] > 0

    def _stands_alone(self, *parts: str) -> bool:
        return all(len(part) > 3 and self._has(part) for part in parts)
