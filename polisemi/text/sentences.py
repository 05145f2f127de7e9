"""Cutting texts into sentences and paragraphs, as quanteda does."""

from collections.abc import Iterator
from string import ascii_letters

import numpy as np
import pyarrow.compute as pc

from polisemi.compute.arrays import Bytes, Flags, Offsets, Positions, offsets_of, row_numbers
from polisemi.compute.jit import linear_kernel
from polisemi.compute.threads import threaded_map
from polisemi.text import strings
from polisemi.text.icu import SENTENCES, breaks
from polisemi.text.strings import Strings

_LF, _CR, _SPACE, _DOT, _BANG, _QUERY = b"\n\r .!?"
_CYRILLIC = 0xD1  # this byte of UTF-8, and the one before it, start such letters
_STARTS_LETTER = np.zeros(256, dtype=np.bool_)
_STARTS_LETTER[[*ascii_letters.encode(), _CYRILLIC - 1, _CYRILLIC]] = True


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
    data, offsets = strings.buffers(texts)
    starts = offsets + np.arange(len(offsets))
    joined, is_sign = np.empty(starts[-1], dtype=np.uint8), np.empty(starts[-1], dtype=np.bool_)
    _unwrap(data, offsets, joined, is_sign)
    signs, outline = np.flatnonzero(is_sign), np.empty_like(joined)
    places, ends = np.zeros((2, len(signs) + 2), dtype=np.int64)
    count = _excerpts(joined, signs, outline, places, ends)
    excerpts = pc.dictionary_encode(strings.from_buffers(outline, ends[: count + 1]))

    # The distinct excerpts, one after the other, are again a text that ICU can read.
    distinct, bounds = strings.buffers(excerpts.dictionary)
    found = np.flatnonzero(breaks(SENTENCES, distinct))
    firsts, numbers = np.searchsorted(found, bounds, side="right"), excerpts.indices.to_numpy()
    before = offsets_of(np.diff(firsts)[numbers])
    rows = row_numbers(before)
    cuts = found[(firsts[numbers] - before[:-1])[rows] + np.arange(len(rows))]
    cuts = np.append(0, cuts + (places[:count] - bounds[numbers])[rows])
    # A break just before the line feed that follows a text would add a sentence.
    cuts = cuts[starts[np.searchsorted(starts, cuts)] != cuts + 1]
    return strings.from_buffers(joined, cuts), np.searchsorted(cuts, starts)


@linear_kernel
def _unwrap(data: Bytes, offsets: Offsets, joined: Bytes, is_sign: Flags) -> None:
    """Copy texts, each followed by a line feed, so that only blank lines force a break in them.

    Flag each byte that may start a sign that ends a sentence.
    """
    for row in range(len(offsets) - 1):
        text = data[offsets[row] : offsets[row + 1]]
        out, size = joined[offsets[row] + row :], len(text)
        for i in range(size - 2):  # with no branch, so that it is done in vectors
            wraps = (text[i + 1] == _LF) & ((text[i] != _LF) | (text[i + 2] == _LF))
            out[i + 1] = _SPACE if wraps else text[i + 1]
        if size:
            ends_blank = size > 1 and text[size - 2] == _LF
            out[0] = _SPACE if text[0] == _LF else text[0]
            out[size - 1] = _SPACE if text[size - 1] == _LF and not ends_blank else text[size - 1]
        out[size] = _LF
    for i in range(len(joined)):
        byte = joined[i]
        stops = (byte == _LF) | (byte == _CR) | (byte == _DOT) | (byte == _BANG) | (byte == _QUERY)
        is_sign[i] = stops | (byte == 0xC2) | (byte >= 0xCA) & (byte | 1 != _CYRILLIC)


@linear_kernel
def _excerpts(text: Bytes, signs: Positions, out: Bytes, places: Positions, ends: Offsets) -> int:
    """Copy the parts of the text, which ends in a line feed, that can move a break. Count them.

    ICU decides by the word that holds a stop, and by what follows up to the next letter. So an
    excerpt runs from the space before one of the `signs` to the first letter after it, unless the
    next sign is in that letter's word. `places` gets where each starts in `text`.
    """
    size, count, start, done = 0, 0, 0, 0
    for sign in signs:
        letter, space = done, sign
        while letter < sign and not _STARTS_LETTER[text[letter]]:
            letter += 1
        while space > letter and text[space] != _SPACE:
            space -= 1
        done = sign + 1
        if space > letter:
            stop = letter + (2 if text[letter] >= 0x80 else 1)
            for i in range(stop - start):
                out[size + i] = text[start + i]
            size, count, start = size + stop - start, count + 1, space
            places[count], ends[count] = start, size
    for i in range(len(text) - start):
        out[size + i] = text[start + i]
    ends[count + 1] = size + len(text) - start
    return count + 1
