"""Cutting texts into sentences and paragraphs, as quanteda does."""

from collections.abc import Iterator
from string import ascii_letters

import numpy as np
import pyarrow.compute as pc
from icu4py.breakers import SentenceBreaker

from polisemi.compute.arrays import Bytes, Offsets, Positions
from polisemi.compute.jit import linear_kernel
from polisemi.compute.threads import threaded_map
from polisemi.text import strings
from polisemi.text.strings import Strings

LOCALE = "en_US@ss=standard"  # "ss" keeps "Mr." and the like from ending a sentence
_LF, _SPACE = 10, 32

# What a byte of UTF-8 starts: surely a letter, perhaps a sign that ends a sentence, or neither.
_LETTER, _STOP = 1, 2
_KINDS = np.zeros(256, dtype=np.uint8)
_KINDS[[*b"\n\r.!?\xc2", *range(0xCA, 0x100)]] = _STOP
_KINDS[[*ascii_letters.encode(), 0xD0, 0xD1]] = _LETTER  # the last two start Cyrillic ones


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

    return strings.concatenate(parts(), texts.nbytes), np.concatenate(counts)


def _paragraphs(texts: Strings) -> tuple[Strings, Offsets]:
    parts = pc.split_pattern_regex(texts, r"\n\n+")
    return parts.flatten(), parts.offsets.to_numpy()


def _sentences(texts: Strings) -> tuple[Strings, Offsets]:
    # One breaker serves many texts, because making it takes as long as reading a speech.
    data, offsets = strings.buffers(texts)
    starts = offsets + np.arange(len(offsets))
    joined = np.empty(starts[-1], dtype=np.uint8)
    _unwrap(data, offsets, joined)
    outline, places = np.empty_like(joined), np.empty(len(joined) + 1, dtype=np.int64)
    size = _outline(joined, _KINDS, outline, places)
    found = SentenceBreaker(str(outline[:size].data, "utf-8"), LOCALE)
    cuts = np.append(0, places[np.fromiter(map(len, found), dtype=np.int64).cumsum()])
    # A break just before the line feed that follows a text would add a sentence.
    cuts = cuts[starts[np.searchsorted(starts, cuts)] != cuts + 1]
    return strings.from_buffers(joined, cuts), np.searchsorted(cuts, starts)


@linear_kernel
def _unwrap(data: Bytes, offsets: Offsets, joined: Bytes) -> None:
    """Copy texts, each followed by a line feed, so that only blank lines force a break in them."""
    for row in range(len(offsets) - 1):
        text = data[offsets[row] : offsets[row + 1]]
        out, size = joined[offsets[row] + row :], len(text)
        for i in range(size):
            out[i] = _SPACE if text[i] == _LF else text[i]
        for i in range(1, size):
            if text[i] == _LF and text[i - 1] == _LF and (i + 1 == size or text[i + 1] != _LF):
                out[i] = _LF
        out[size] = _LF


@linear_kernel
def _outline(text: Bytes, kinds: Bytes, out: Bytes, places: Positions) -> int:
    """Copy the text, which ends in a line feed, without the words that cannot move a break.

    ICU decides by the word that holds a stop, and by what follows up to the next word. So between
    two signs that might be stops, only the first and the last word are kept. `places` gets each
    character's position in `text`. Return the number of bytes.
    """
    size, count, start = 0, 0, 0
    while start < len(text):
        sign = start
        while kinds[text[sign]] != _STOP:
            sign += 1
        head, tail = start, sign
        while head < sign and kinds[text[head]] != _LETTER:
            head += 1
        while head < sign and text[head] != _SPACE:
            head += 1
        while tail > head and text[tail] != _SPACE:
            tail -= 1
        while start <= sign:
            start = tail if start == head else start
            out[size], places[count] = text[start], start
            size, count = size + 1, count + int(text[start] & 0xC0 != 0x80)
            start += 1
    places[count] = len(text)
    return size
