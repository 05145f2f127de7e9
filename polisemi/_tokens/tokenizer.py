"""From texts to type ids.

Texts are first cut into chunks: white space and what follows it, up to the next space. No word
rule looks across the start of a chunk, and a corpus has few distinct chunks. So only those go
through ICU and the filters, and their tokens are then copied into place.
"""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import pyarrow.compute as pc

from polisemi._tokens.rows import expand, renumber
from polisemi._tokens.splitters import Splitter
from polisemi.compute.arrays import Bytes, Flags, Ids, Offsets, offsets_of
from polisemi.compute.jit import linear_kernel
from polisemi.compute.threads import threaded_map
from polisemi.text import strings
from polisemi.text.strings import Strings


def tokenize(
    texts: Strings, splitter: Splitter, clean: Callable[[list[str]], Sequence[str | None]]
) -> tuple[Ids, Offsets, tuple[str, ...]]:
    """Return ids, offsets and types. `clean` respells types, or drops them with None."""

    def numbered(rows: Strings) -> tuple[Ids, Offsets, tuple[str, ...]]:
        pieces, offsets = splitter.split(rows)
        encoded = pc.dictionary_encode(pieces)
        words = splitter.restore(encoded.dictionary.to_numpy(zero_copy_only=False).tolist())
        types = [new if word else None for word, new in zip(words, clean(words), strict=True)]
        return renumber(encoded.indices.to_numpy() + 1, offsets, types)

    if splitter.first_blank is None:
        return numbered(texts)
    chunk_ids, chunk_offsets, chunks = _chunks(texts, splitter.first_blank, splitter.unsafe)
    parts, part_offsets, types = numbered(chunks)  # in order of first use, as the chunks are
    return *expand(chunk_ids, chunk_offsets, parts, part_offsets), types


def _chunks(texts: Strings, first_blank: int, unsafe: str | None) -> tuple[Ids, Offsets, Strings]:
    """Return the texts as rows of chunk numbers, and the distinct chunks."""
    # Each chunk but a text's first has white space before it, so two bytes make one at most.
    ids = np.empty(len(strings.buffers(texts)[0]) // 2 + len(texts), dtype=np.int32)
    offsets, parts, distinct, size = [np.zeros(1, dtype=np.int64)], [], [], 0

    def chunked(batch: Strings) -> tuple[Offsets, Any]:
        data, starts = strings.buffers(batch)
        whole = np.zeros(len(batch), dtype=np.bool_)
        if unsafe:
            whole |= np.asarray(pc.match_substring_regex(batch, unsafe))
        cuts = np.empty(len(data) + 1, dtype=np.int64)
        cuts = cuts[: _chunk_starts(data, starts, first_blank, whole, cuts) + 1]
        return cuts.searchsorted(starts[1:]), pc.dictionary_encode(strings.from_buffers(data, cuts))

    for ends, encoded in threaded_map(chunked, strings.in_batches(texts, "Tokenizing")):
        parts.append(ids[size : size + len(encoded)])
        parts[-1][:] = encoded.indices
        distinct.append(encoded.dictionary)
        offsets.append(size + ends)
        size += len(encoded)

    encoded = pc.dictionary_encode(strings.concatenate(distinct))
    numbers, firsts = encoded.indices.to_numpy(), offsets_of(list(map(len, distinct)))

    def renumbered(batch: int) -> None:
        numbers[firsts[batch] :].take(parts[batch], out=parts[batch])

    list(threaded_map(renumbered, range(len(parts))))
    return ids[:size], np.concatenate(offsets), encoded.dictionary


@linear_kernel
def _chunk_starts(
    data: Bytes, starts: Offsets, first_blank: int, whole: Flags, cuts: Offsets
) -> int:
    count = 0
    for row in range(len(starts) - 1):
        first, was_blank, signs = count, True, 0
        cuts[count] = starts[row]
        count += starts[row] < starts[row + 1]
        if whole[row]:
            continue
        # Unsigned indices spare the check for wrapping.
        for position in range(np.uint64(starts[row]), np.uint64(starts[row + 1])):
            blank = (data[position] <= 32) & (data[position] >= first_blank)
            cuts[np.uint64(count)] = position
            count += blank > was_blank
            was_blank, signs = blank, signs | data[position]
        if signs >= 0x80:  # ICU keeps a run of spaces together, of whatever kind
            last, count = count, first + 1
            for cut in cuts[first + 1 : last]:
                cuts[count] = cut
                count += not (
                    data[cut] == 32
                    and cut >= 3
                    and data[cut - 1] >= 0x80
                    and _is_wide_space(data[cut - 3], data[cut - 2], data[cut - 1])
                )
    cuts[count] = len(data)
    return count


@linear_kernel
def _is_wide_space(first: int, second: int, third: int) -> bool:
    if first & 0xF0 != 0xE0:
        return False
    code = (np.int64(first) & 15) << 12 | (np.int64(second) & 63) << 6 | np.int64(third) & 63
    return bool(0x2000 <= code <= 0x200A or code in (0x1680, 0x205F, 0x3000))
