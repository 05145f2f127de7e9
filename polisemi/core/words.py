"""quanteda 4's word boundaries, from ICU's stock rules.

quanteda gives ICU rules of its own, which icu4py cannot load. So the characters that those rules
treat differently are swapped, one for one, with characters that the stock rules treat in the
wanted way. The boundaries found in that stand-in are then applied to the real text.
"""

from dataclasses import dataclass

import numpy as np
import pyarrow.compute as pc
import regex
from icu4py.breakers import WordBreaker

from polisemi.core import strings
from polisemi.core.arrays import Flags, Offsets, offsets_of
from polisemi.core.strings import Strings

_WALL = "\v"  # ICU breaks on both sides of it, whatever stands there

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
_HASHTAG = r"#[\p{L}\p{N}_][\p{L}\p{M}\p{N}_]*#?"
_PROTECTED = regex.compile(rf"{EMAIL}|{_URL}|@[a-zA-Z0-9_]+|{_HASHTAG}")
_MAY_BE_PROTECTED = r"[@#]|://|www\."


@dataclass(frozen=True)
class WordRules:
    """The options of `tokens()` that move boundaries."""

    split_hyphens: bool = False
    split_tags: bool = False
    split_elisions: bool = False


def split_words(texts: Strings, rules: WordRules) -> tuple[Strings, Offsets]:
    """Cut texts at every word boundary. Return all pieces, and where each text's pieces start."""
    data, offsets = strings.buffers(texts)
    cuts, done = [np.zeros(1, dtype=np.int64)], 0
    for batch in strings.in_batches(texts, "Finding words"):
        cuts.append(done + _piece_ends(batch, rules))
        done += len(strings.buffers(batch)[0])
    ends = np.concatenate(cuts)
    return strings.from_buffers(data, ends), np.searchsorted(ends, offsets)


def _piece_ends(texts: Strings, rules: WordRules) -> Offsets:
    """Return the byte at which each piece of these texts ends."""
    rows: list[str] = texts.to_pylist()
    text = _WALL.join(rows) + _WALL
    starts = offsets_of([len(row) + 1 for row in rows])
    protected = [] if rules.split_tags else _protected_spans(texts, rows, starts)

    stand_in = _stand_in(text, protected, rules)
    lengths = np.fromiter(map(len, WordBreaker(stand_in, "en")), dtype=np.int64)
    boundary = np.zeros(len(text) + 1, dtype=bool)
    boundary[offsets_of(lengths)] = True
    for start, stop in protected:
        boundary[start + 1 : stop] = False
    _split_prefixes(text, boundary, rules)

    ends_piece = np.delete(boundary[1:], starts[1:] - 1)  # less the walls
    data, _ = strings.buffers(texts)
    character_ends = np.append(np.flatnonzero(data & 0xC0 != 0x80), len(data))[1:]
    return np.compress(ends_piece, character_ends)


def _protected_spans(texts: Strings, rows: list[str], starts: Offsets) -> list[tuple[int, int]]:
    """Find the e-mail addresses, URLs, @names and #tags."""
    candidates = np.flatnonzero(pc.match_substring_regex(texts, _MAY_BE_PROTECTED))
    return [
        (start + found.start(), start + found.end())
        for row, start in zip(candidates.tolist(), starts[candidates].tolist(), strict=True)
        for found in _PROTECTED.finditer(rows[row])
    ]


def _stand_in(text: str, protected: list[tuple[int, int]], rules: WordRules) -> str:
    parts, done = [], 0
    for start, stop in protected:
        parts += [text[done:start], _WALL * (stop - start)]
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
