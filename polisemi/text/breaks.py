"""Cutting many texts at once where one of ICU's breakers finds boundaries."""

import re
from collections.abc import Callable
from functools import lru_cache
from itertools import pairwise
from typing import Any

import numpy as np
import regex
from icu4py.breakers import CharacterBreaker, WordBreaker

from polisemi.compute.arrays import Flags, Offsets, offsets_of
from polisemi.text import strings
from polisemi.text.strings import Strings

WALL = "\v"  # ICU breaks after it, and no rule looks across it

# ICU leaves a run in these scripts whole if it is under four units long. R counts bytes, and so
# cuts runs of two or three characters, where icu4py does not. Behind one of these words, which
# nothing extends, a run is long enough and is cut as in R.
_LEADING_WORDS = {
    "Myanmar": "\u1000\u1031\u102c\u1036",
    "Lao": "\u0e82\u0ebb\u0ec9\u0e99",
    "Khmer": "\u179a\u179c\u17b6\u1784",
}
_IN_THOSE_SCRIPTS = re.compile("[\u0e80-\u0eff\u1000-\u109f\u1780-\u17ff]")
_SHORT_RUN = regex.compile(
    "|".join(
        rf"(?<!{letter})(?!\p{{M}})(?P<{script}>{letter}{{2,3}})(?!{letter})"
        for script in _LEADING_WORDS
        for letter in [rf"[\p{{{script}}}&&\p{{Line_Break=SA}}]"]
    ),
    regex.V1,
)
# All but Latin, Greek and Cyrillic letters, punctuation, kana and ideographs, which stand alone.
MAY_JOIN = re.compile(
    "[^\t\n -\u02ff\u0370-\u0482\u2010-\u2027\u3000-\u3029\u3041-\u3096\u30a0-\u30ff"
    "\u4e00-\u9fff\uff01-\uff5e]"
)


def characters(text: str) -> list[str]:
    """Cut a text into what a reader takes for characters."""
    found: list[str] = []
    for line in text.splitlines(keepends=True):
        found += CharacterBreaker(line, "en") if MAY_JOIN.search(line) else line
    return found


def stock_words(text: str) -> list[str]:
    """Cut one text by ICU's own rules for words."""
    if not _IN_THOSE_SCRIPTS.search(text):
        return list(WordBreaker(text, "en"))
    return [text[a:b] for a, b in pairwise(np.flatnonzero(boundaries(WordBreaker, text)))]


def boundaries(breaker: Any, text: str) -> Flags:
    """Flag each place between characters, and at both ends, where a kind of breaker breaks."""
    lengths = np.fromiter(map(len, breaker(text, "en")), dtype=np.int64)
    boundary = np.zeros(len(text) + 1, dtype=bool)
    boundary[offsets_of(lengths)] = True
    if breaker is WordBreaker and _IN_THOSE_SCRIPTS.search(text):
        for run in _SHORT_RUN.finditer(text):
            boundary[run.start() + 1 : run.end()] = _inner_boundaries(run[0], str(run.lastgroup))
    return boundary


@lru_cache(maxsize=2**16)
def _inner_boundaries(run: str, script: str) -> Flags:
    lead = _LEADING_WORDS[script]
    return boundaries(WordBreaker, lead + run)[len(lead) + 1 : -1]


def split_by(breaker: Any, texts: Strings) -> tuple[Strings, Offsets]:
    """Cut texts by ICU's stock rules. Return all pieces, and where each text's pieces start."""
    return split_where(texts, lambda batch, text, starts: boundaries(breaker, text))


def split_where(
    texts: Strings, find: Callable[[Strings, str, Offsets], Flags]
) -> tuple[Strings, Offsets]:
    """Cut texts at the boundaries that `find` flags.

    It is given some of the texts, the same as one string with a `WALL` after each, and where each
    starts in that string.
    """
    data, offsets = strings.buffers(texts)
    cuts, done = [np.zeros(1, dtype=np.int64)], 0
    for batch in strings.in_batches(texts, "Finding words"):
        rows: list[str] = batch.to_pylist()
        starts = offsets_of([len(row) + 1 for row in rows])
        boundary = find(batch, WALL.join(rows) + WALL, starts)
        walls = starts[1:] - 1
        boundary[walls] = True
        utf8, _ = strings.buffers(batch)
        character_ends = np.append(np.flatnonzero(utf8 & 0xC0 != 0x80), len(utf8))[1:]
        cuts.append(done + np.compress(np.delete(boundary[1:], walls), character_ends))
        done += len(utf8)
    ends = np.concatenate(cuts)
    return strings.from_buffers(data, ends), np.searchsorted(ends, offsets)
