"""Cutting many texts at once where one of ICU's breakers finds boundaries."""

from collections.abc import Callable
from typing import Any

import numpy as np

from polisemi.core import strings
from polisemi.core.arrays import Flags, Offsets, offsets_of
from polisemi.core.strings import Strings

WALL = "\v"  # ICU breaks after it, and no rule looks across it


def boundaries(breaker: Any, text: str) -> Flags:
    """Flag each place between characters, and at both ends, where a kind of breaker breaks."""
    lengths = np.fromiter(map(len, breaker(text, "en")), dtype=np.int64)
    boundary = np.zeros(len(text) + 1, dtype=bool)
    boundary[offsets_of(lengths)] = True
    return boundary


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
