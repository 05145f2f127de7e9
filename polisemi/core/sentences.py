"""Cutting texts into sentences and paragraphs, as quanteda does."""

from collections.abc import Iterator
from itertools import chain

import numpy as np
import pyarrow.compute as pc
from icu4py.breakers import SentenceBreaker

from polisemi.core import strings
from polisemi.core.arrays import Bytes, Offsets, Positions
from polisemi.core.jit import kernel
from polisemi.core.strings import Strings
from polisemi.core.threads import threaded_map

LOCALE = "en_US@ss=standard"  # "ss" keeps "Mr." and the like from ending a sentence
_LF, _SPACE = 10, 32


def split_texts(
    texts: Strings, unit: str, *, keep_indent: bool = False
) -> tuple[Strings, Positions]:
    """Return the "sentences" or "paragraphs" of all texts, and how many each text has.

    An empty text has one, which is empty. White space goes from their ends, and unless
    `keep_indent`, from their starts.
    """
    split = _sentences if unit == "sentences" else _paragraphs
    counts = [np.empty(0, dtype=np.int64)]

    def trimmed(batch: Strings) -> tuple[Strings, Offsets]:
        found, starts = split(strings.unix_line_ends(batch))  # an old corpus may lack them
        return strings.trim_right(found) if keep_indent else strings.trim(found), starts

    def parts() -> Iterator[Strings]:
        for found, starts in threaded_map(trimmed, strings.in_batches(texts, f"Finding {unit}")):
            counts.append(np.diff(starts))
            yield found

    return strings.concatenate(parts()), np.concatenate(counts)


def _paragraphs(texts: Strings) -> tuple[Strings, Offsets]:
    parts = pc.split_pattern_regex(texts, r"\n\n+")
    return parts.flatten(), parts.offsets.to_numpy()


def _sentences(texts: Strings) -> tuple[Strings, Offsets]:
    # One breaker serves many texts, because making it takes as long as reading a speech.
    joined, starts = _unwrap(*strings.buffers(texts))
    segments = SentenceBreaker(str(joined.data, "utf-8"), LOCALE).segments()
    ends = np.fromiter(chain.from_iterable(segments), dtype=np.int64)[1::2].copy()
    cuts = _cuts(joined, starts, ends)
    return strings.from_buffers(joined, cuts), np.searchsorted(cuts, starts)


@kernel
def _unwrap(data: Bytes, offsets: Offsets) -> tuple[Bytes, Offsets]:
    """Copy texts, each followed by a line feed, so that only blank lines force a break in them."""
    starts = offsets + np.arange(len(offsets))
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
