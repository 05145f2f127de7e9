"""Cutting many texts at once where one of ICU's breakers finds boundaries."""

import re
from collections.abc import Callable

import numpy as np
import pyarrow.compute as pc
from icu4py.breakers import CharacterBreaker

from polisemi.compute.arrays import Flags, Offsets, offsets_of
from polisemi.compute.threads import threaded_map
from polisemi.text import strings
from polisemi.text.icu import Breaker, breaks
from polisemi.text.strings import Strings

WALL = "\v"  # ICU breaks after it, and no rule looks across it
_SLOWER = 8  # times than most passes over text, so batches are that much smaller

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


def boundaries(breaker: Breaker, text: str) -> Flags:
    """Flag each place between characters, and at both ends, where the breaker breaks."""
    utf8 = np.frombuffer(text.encode(), np.uint8)
    return breaks(breaker, utf8).compress(np.append(utf8 & 0xC0 != 0x80, True))


def split_by(breaker: Breaker, texts: Strings) -> tuple[Strings, Offsets]:
    """Cut texts by ICU's stock rules. Return all pieces, and where each text's pieces start."""
    return split_where(texts, lambda batch, text, starts: boundaries(breaker, text))


def split_where(
    texts: Strings, find: Callable[[Strings, str, Offsets], Flags]
) -> tuple[Strings, Offsets]:
    """Cut texts at the boundaries that `find` flags.

    It is given some of the texts, the same as one string with a `WALL` after each, and where each
    starts in that string.
    """

    def piece_ends(batch: Strings) -> tuple[Offsets, int]:
        starts = offsets_of(pc.utf8_length(batch).to_numpy() + 1)
        text = strings.join_runs(batch, offsets_of([len(batch)]), WALL)[0].as_py() + WALL
        boundary = find(batch, text, starts)
        walls = starts[1:] - 1
        boundary[walls] = True
        utf8, _ = strings.buffers(batch)
        character_ends = np.flatnonzero(np.append(utf8 & 0xC0 != 0x80, True))[1:]
        return character_ends.compress(np.delete(boundary[1:], walls)), len(utf8)

    data, offsets = strings.buffers(texts)
    cuts, done = [np.zeros(1, dtype=np.int64)], 0
    for ends, size in threaded_map(piece_ends, strings.in_batches(texts, "Finding words", _SLOWER)):
        cuts.append(done + ends)
        done += size
    ends = np.concatenate(cuts)
    return strings.from_buffers(data, ends), np.searchsorted(ends, offsets)
