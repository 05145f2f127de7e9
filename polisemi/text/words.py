"""quanteda 4's word boundaries, from ICU's stock rules.

quanteda gives ICU rules of its own, which icu4py cannot load. So the characters that those rules
treat differently are swapped, one for one, with characters that the stock rules treat in the
wanted way. The boundaries found in that stand-in are then applied to the real text.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial

import numpy as np
import pyarrow.compute as pc
import regex

from polisemi.compute.arrays import Flags, Offsets
from polisemi.text.breaks import WALL, boundaries, split_where
from polisemi.text.icu import WORDS
from polisemi.text.strings import Strings

_ATTACHED = r"[[\p{WB=Extend}--\p{Han}]\p{WB=Format}\p{WB=ZWJ}]"
_LETTER = (
    r"[@[\p{WB=ALetter}--[\p{Han}\p{Hiragana}\p{WB=Katakana}\uac00-\ud7a3]]"
    r"[\p{Line_Break=SA}--\p{WB=Extend}]]"
)
_ALPHANUMERIC = rf"[{_LETTER}\p{{WB=Hebrew_Letter}}\p{{WB=Numeric}}]"

# Starting with the dash lets the engine skip ahead to candidates.
_INNER_DASH = regex.compile(
    rf"(?V1)\p{{Pd}}(?<={_ALPHANUMERIC}{_ATTACHED}*.)(?={_ATTACHED}*{_ALPHANUMERIC})"
)
_ELISION = regex.compile(
    r"(?V1)(?:[lmtnsjdcLMTNSJDC]|(?:[jJ]us|[qQ]uoi|[lL]ors|[pP]uis|[qQ]uel)?[qQ]u)"
    rf"['\u2019](?={_LETTER})"
)
_TAG_SIGN = regex.compile(r"@(?=[a-zA-Z0-9_])|#(?=[\p{L}\p{N}_])")

SCHEME = r"(?:[-a-zA-Z0-9+.]{2,20}://|www\.)"
EMAIL = r"[-+a-zA-Z0-9_.]++@[-a-zA-Z0-9]+(?:\.[-a-zA-Z0-9]+)*\.[a-z]+"
_URL_PART = r"-+a-zA-Z0-9@#:.%~=_&"
_URL = rf"{SCHEME}[{_URL_PART}/]+(?:\.[-a-zA-Z0-9]+)+(?:[/?#][{_URL_PART}]+)*[/?#]?"
_TAG = regex.compile(r"@[a-zA-Z0-9_]+|#[\p{L}\p{N}_][\p{L}\p{M}\p{N}_]*#?")
# An address that fails at one place in a run of its characters fails at every later one, and to try
# them all would take quadratic time. So an e-mail address starts only with its run, and the run of
# a URL that has no dot is passed over.
_PROTECTED = regex.compile(
    rf"(?:\G|(?<![-+a-zA-Z0-9_.])){EMAIL}|{_URL}|{_TAG.pattern}"
    rf"|(?P<no_url>[-a-zA-Z0-9+.]{{2}}://[{_URL_PART}/]*+)"
)
_PROTECTING = ("@", "#", "://", "www.")
_MAY_BE_PROTECTED = "|".join(map(regex.escape, _PROTECTING))


@dataclass(frozen=True)
class WordRules:
    """The options of `tokens()` that move boundaries."""

    split_hyphens: bool = False
    split_tags: bool = False
    split_elisions: bool = False


def split_words(texts: Strings, rules: WordRules) -> tuple[Strings, Offsets]:
    """Cut texts at every word boundary. Return all pieces, and where each text's pieces start."""
    return split_where(texts, partial(_boundaries, rules))


def _boundaries(rules: WordRules, texts: Strings, text: str, starts: Offsets) -> Flags:
    protected = [] if rules.split_tags else _protected_spans(texts, text, starts)
    boundary = boundaries(WORDS, _stand_in(text, protected, rules))
    for start, stop in protected:
        boundary[start + 1 : stop] = False
    _split_prefixes(text, boundary, rules)
    return boundary


def _protected_spans(texts: Strings, text: str, starts: Offsets) -> list[tuple[int, int]]:
    """Find the e-mail addresses, URLs, @names and #tags."""
    if not any(sign in text for sign in _PROTECTING):
        return []
    rows = np.flatnonzero(pc.match_substring_regex(texts, _MAY_BE_PROTECTED))
    return [
        span
        for start, stop in zip(starts[rows].tolist(), starts[rows + 1].tolist(), strict=True)
        for span in _protected_in(text, start, stop)
    ]


def _protected_in(text: str, start: int, stop: int) -> Iterator[tuple[int, int]]:
    while found := _PROTECTED.search(text, start, stop):
        start = found.end()
        if not found.lastgroup:
            yield found.span()
            continue
        for tag in _TAG.finditer(text, found.start(), min(start + 1, stop)):
            whole = _TAG.match(text, tag.start(), stop) or tag  # it may go on in other letters
            start = max(start, whole.end())
            yield whole.span()


def _stand_in(text: str, protected: list[tuple[int, int]], rules: WordRules) -> str:
    parts, done = [], 0
    for start, stop in protected:
        parts += [text[done:start], WALL * (stop - start)]
        done = stop
    text = "".join([*parts, text[done:]])
    if not rules.split_hyphens:
        text = _INNER_DASH.sub("_", text)
    for colon in ":\ufe55\uff1a":  # the stock rules let these join letters
        text = text.replace(colon, "!")
    return text.replace("@", "a")


def _split_prefixes(text: str, boundary: Flags, rules: WordRules) -> None:
    """Add boundaries after "l'" or "@" where one starts a word."""
    prefixes = [_ELISION] * rules.split_elisions + [_TAG_SIGN] * rules.split_tags
    found = (match.span() for p in prefixes for match in p.finditer(text, overlapped=True))
    for start, stop in sorted(found):
        boundary[stop] |= boundary[start]
