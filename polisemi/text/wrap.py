"""Wrapping texts into lines of even width, as R's stringi does."""

import numpy as np
import pyarrow.compute as pc
import regex

from polisemi.compute.arrays import Flags, Offsets, Positions
from polisemi.compute.jit import linear_kernel
from polisemi.text import strings
from polisemi.text.breaks import split_by
from polisemi.text.icu import LINES
from polisemi.text.strings import Strings

_GAP = r"[ \t-\r\x{85}\x{2028}\x{2029}]"
_ODD_GAP = rf"{_GAP}{{2,}}|[\t-\r\x{{85}}\x{{2028}}\x{{2029}}]"
_LAST_SPACE = r"\p{Zs}$"

# Marks, controls, the tail of a Hangul syllable, and all but the first part of an emoji.
_NO_WIDTH = regex.compile(
    r"(?V1)[[\p{Mn}\p{Me}\p{Cf}\p{Cc}\p{GCB=V}\p{GCB=T}\p{Emoji_Modifier}]--\xad]"
    r"|(?<=\u200d)\p{Extended_Pictographic}|\p{Regional_Indicator}\K\p{Regional_Indicator}"
)
_DOUBLE_WIDTH = regex.compile(r"[\p{EA=W}\p{EA=F}\p{So}\p{Emoji_Presentation}]")


def wrap(texts: Strings, widths: Positions) -> tuple[Strings, Positions]:
    """Return the lines of all texts, and how many each text has. An empty text has one."""
    texts = strings.trim(pc.replace_substring_regex(texts, _ODD_GAP, " "))
    pieces, offsets = split_by(LINES, texts)
    encoded = pc.dictionary_encode(pieces)
    numbers, distinct = encoded.indices.to_numpy(), encoded.dictionary
    bare = pc.replace_substring_regex(distinct, _LAST_SPACE, "")
    ends_line = _line_ends(_widths(distinct)[numbers], _widths(bare)[numbers], offsets, widths)

    data, bytes_before = strings.buffers(pieces)
    ends = np.flatnonzero(ends_line) + 1
    counts = np.diff(np.searchsorted(ends, offsets, side="right"))
    cuts = bytes_before[np.sort(np.concatenate([[0], ends, offsets[1:][counts == 0]]))]
    lines = pc.replace_substring_regex(strings.from_buffers(data, cuts), _LAST_SPACE, "")
    return lines, np.maximum(counts, 1)


def _widths(pieces: Strings) -> Positions:
    widths = np.array(pc.utf8_length(pieces), dtype=np.int64)
    unusual = pc.match_substring_regex(pieces, "[^ -~]")
    visible = (_NO_WIDTH.sub("", piece) for piece in pieces.filter(unusual).to_pylist())
    widths[np.asarray(unusual)] = [len(v) + len(_DOUBLE_WIDTH.findall(v)) for v in visible]
    return widths


@linear_kernel
def _line_ends(full: Positions, bare: Positions, offsets: Offsets, widths: Positions) -> Flags:
    """Flag the pieces that end a line, so that the squares of the room left add up to the least.

    A piece is `bare` wide at the end of a line. The last line, and a piece too wide for any, are
    free. Of equally good lines, the longest is taken.
    """
    ends_line = np.zeros(len(full), dtype=np.bool_)
    cost = np.zeros(len(full) + 1, dtype=np.int64)
    line_start = np.zeros(len(full), dtype=np.int64)
    before = np.zeros(len(full) + 1, dtype=np.int64)
    for i in range(len(full)):
        before[i + 1] = before[i] + full[i]
    for row in range(len(widths)):
        first, stop = offsets[row], offsets[row + 1]
        cost[first], earliest = 0, first
        for last in range(first, stop):
            spare = widths[row] - before[last] - bare[last]
            while earliest < last and spare + before[earliest] < 0:
                earliest += 1
            best, best_start = -1, earliest
            for start in range(earliest, first + 1 if earliest == first else last + 1):
                room = max(spare + before[start], 0) if last + 1 < stop else 0
                if 0 <= best <= room * room:
                    break  # later starts only leave more room
                if best < 0 or cost[start] + room * room < best:
                    best, best_start = cost[start] + room * room, start
            cost[last + 1], line_start[last] = best, best_start
        while stop > first:
            ends_line[stop - 1] = True
            stop = line_start[stop - 1]
    return ends_line
