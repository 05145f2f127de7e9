"""Cutting texts into chunks, and numbering the distinct ones.

A chunk is white space and what follows it, up to the next space.
"""

import numpy as np
import pyarrow.compute as pc

from polisemi.compute.arrays import Bytes, Flags, Ids, Offsets
from polisemi.compute.jit import linear_kernel
from polisemi.compute.threads import threaded_map
from polisemi.text import strings
from polisemi.text.numbering import KEY, Table
from polisemi.text.strings import Strings

_WIDE_SPACES = [
    int.from_bytes(chr(code).encode()) for code in (0x1680, 0x205F, 0x3000, *range(0x2000, 0x200B))
]


def chunked(texts: Strings, first_blank: int, unsafe: str | None) -> tuple[Ids, Offsets, Strings]:
    """Return the texts as rows of chunk numbers, and the distinct chunks in order of first use.

    White space is the bytes from `first_blank` to the space. A text in which the regular expression
    `unsafe` is found is one chunk.
    """
    # Each chunk but a text's first has white space before it, so two bytes make one at most.
    ids = np.empty(len(strings.buffers(texts)[0]) // 2 + len(texts), dtype=np.int32)
    offsets, size, table = [np.zeros(1, dtype=np.int64)], 0, Table()
    batches = strings.in_batches(texts, "Tokenizing", 4)
    for data, cuts, ends in threaded_map(lambda batch: _cut(batch, first_blank, unsafe), batches):
        table.number(data, cuts, ids[size : size + len(cuts) - 1])
        offsets.append(size + ends)
        size += len(cuts) - 1
    return ids[:size], np.concatenate(offsets), table.distinct()


def _cut(texts: Strings, first_blank: int, unsafe: str | None) -> tuple[Bytes, Offsets, Offsets]:
    """Return the padded bytes, the offsets of their chunks, and how many end with each text."""
    data, starts = strings.buffers(texts)
    padded, is_cut = np.empty(len(data) + KEY, np.uint8), np.empty(len(data) + 1, np.bool_)
    if _flag_cuts(data, first_blank, padded, is_cut):
        # ICU keeps a run of spaces together, of whatever kind.
        places = np.flatnonzero(data[:-3] - np.uint8(0xE1) <= 2)
        places = places[data[places + 3] == ord(" ")]
        codes = data[places[:, None] + np.arange(3)] @ np.array([1 << 16, 1 << 8, 1])
        is_cut[places[np.isin(codes, _WIDE_SPACES)] + 3] = False
    if unsafe and (whole := pc.match_substring_regex(texts, unsafe)).true_count:
        is_cut[:-1] &= np.repeat(~np.asarray(whole), np.diff(starts))
    is_cut[starts] = True
    cuts = np.flatnonzero(is_cut)
    return padded, cuts, cuts.searchsorted(starts[1:])


@linear_kernel
def _flag_cuts(data: Bytes, first_blank: int, copy: Bytes, is_cut: Flags) -> bool:
    """Flag where white space starts. Tell whether a wider kind of space may stand before any."""
    for i in range(len(data)):
        copy[i] = data[i]
    lowest, doubtful = np.uint8(first_blank), False
    for i in range(len(data) - 1):
        was_blank = (data[i] <= 32) & (data[i] >= lowest)
        is_cut[i + 1] = (data[i + 1] <= 32) & (data[i + 1] >= lowest) & ~was_blank
    for i in range(len(data) - 3):
        ends_so = (data[i + 2] <= 0x8A) | (data[i + 1] == 0x81)
        doubtful |= (data[i] >= 0xE1) & (data[i] <= 0xE3) & ends_so & (data[i + 3] == 32)
    return doubtful
