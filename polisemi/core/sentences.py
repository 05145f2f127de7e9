"""Cutting texts into sentences and paragraphs, as quanteda does."""

from itertools import chain

import numpy as np
import pyarrow.compute as pc
from icu4py.breakers import SentenceBreaker

from polisemi.core import strings
from polisemi.core.arrays import Bytes, Offsets, Positions, batches
from polisemi.core.jit import kernel
from polisemi.core.progress import progress
from polisemi.core.strings import Strings

LOCALE = "en_US@ss=standard"  # "ss" keeps "Mr." and the like from ending a sentence
_BATCH_BYTES = 1 << 20
_LF, _SPACE = 10, 32


def split_paragraphs(texts: Strings) -> tuple[Strings, Positions]:
    """Return the paragraphs of all texts, and how many each text has."""
    parts = pc.split_pattern_regex(texts, r"\n\n+")
    return strings.trim(parts.flatten()), np.asarray(parts.value_lengths(), dtype=np.int64)


def split_sentences(texts: Strings) -> tuple[Strings, Positions]:
    """Return the sentences of all texts, and how many each text has. An empty text has one."""
    data, offsets = strings.buffers(texts)
    parts, counts = [], np.empty(len(texts), dtype=np.int64)
    with progress("Finding sentences", len(data)) as advance:
        for first, last in batches(offsets, _BATCH_BYTES):
            # One breaker serves many texts, because making it takes as long as reading a speech.
            joined, starts = _unwrap(data, offsets[first : last + 1])
            segments = SentenceBreaker(str(joined.data, "utf-8"), LOCALE).segments()
            ends = np.fromiter(chain.from_iterable(segments), dtype=np.int64)[1::2].copy()
            cuts = _cuts(joined, starts, ends)
            parts.append(strings.trim(strings.from_buffers(joined, cuts)))
            counts[first:last] = np.diff(np.searchsorted(cuts, starts))
            advance(int(offsets[last] - offsets[first]))
    return strings.concatenate(parts), counts


@kernel
def _unwrap(data: Bytes, offsets: Offsets) -> tuple[Bytes, Offsets]:
    """Copy texts, each followed by a line feed, so that only blank lines force a break in them."""
    starts = offsets - offsets[0] + np.arange(len(offsets))
    joined = np.empty(starts[-1], dtype=np.uint8)
    for row in range(len(offsets) - 1):
        text = data[offsets[row] : offsets[row + 1]]
        out = joined[starts[row] : starts[row + 1]]
        size = len(text)
        for i in range(size):
            out[i] = _SPACE if text[i] == _LF else text[i]
        for i in range(1, size):
            if text[i] == _LF and text[i - 1] == _LF and (i + 1 == size or text[i + 1] != _LF):
                out[i] = _LF
        out[size] = _LF
    return joined, starts


@kernel
def _cuts(joined: Bytes, starts: Offsets, ends: Positions) -> Offsets:
    """Turn ICU's sentence ends, which count UTF-16 units, into byte offsets.

    A break just before the line feed that follows a text would add a sentence, so it is dropped.
    """
    cuts = np.zeros(len(ends) + 1, dtype=np.int64)
    count, byte, unit, row = 1, 0, 0, 0
    for end in ends:
        while unit < end:
            # A unit takes at least one byte, so this stretch cannot pass the end.
            stretch = joined[byte : byte + end - unit]
            for i in range(len(stretch)):
                unit += ((stretch[i] & 0xC0) != 0x80) + (stretch[i] >= 0xF0)
            byte += len(stretch)
        while byte < len(joined) and joined[byte] & 0xC0 == 0x80:
            byte += 1
        if byte == starts[row + 1]:
            row += 1
        elif byte == starts[row + 1] - 1:
            continue
        cuts[count] = byte
        count += 1
    return cuts[:count]
