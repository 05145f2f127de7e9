"""From texts to type ids.

Texts are first cut into chunks: white space and what follows it, up to the next space. No word
rule looks across the start of a chunk, and a corpus has few distinct chunks. So only those go
through ICU and the filters, and their tokens are then copied into place.
"""

from collections.abc import Callable, Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from polisemi._tokens.rows import expand, renumber
from polisemi.core import strings
from polisemi.core.arrays import Bytes, Ids, Offsets, batches
from polisemi.core.jit import kernel
from polisemi.core.progress import progress
from polisemi.core.strings import Strings
from polisemi.core.words import WordRules, split_words

_BATCH_BYTES = 1 << 20


def tokenize(
    texts: Strings, rules: WordRules, clean: Callable[[list[str]], Sequence[str | None]]
) -> tuple[Ids, Offsets, tuple[str, ...]]:
    """Return ids, offsets and types. `clean` respells types, or drops them with None."""
    chunk_ids, chunk_offsets, chunks = _chunks(texts)
    pieces, piece_offsets = split_words(chunks, rules)
    encoded = pc.dictionary_encode(pieces)
    # Chunks are in order of first use, so their tokens are too.
    parts, part_offsets, types = renumber(
        encoded.indices.to_numpy() + 1, piece_offsets, clean(encoded.dictionary.to_pylist())
    )
    return *expand(chunk_ids, chunk_offsets, parts, part_offsets), types


def _chunks(texts: Strings) -> tuple[Ids, Offsets, Strings]:
    """Return the texts as rows of chunk numbers, and the distinct chunks."""
    data, offsets = strings.buffers(texts)
    if not len(data):
        return np.empty(0, dtype=np.int32), offsets, strings.from_python([])
    parts, chunk_offsets = [], np.zeros(len(offsets), dtype=np.int64)
    with progress("Tokenizing", len(data)) as advance:
        for first, last in batches(offsets, _BATCH_BYTES):
            batch = data[offsets[first] : offsets[last]]
            starts = offsets[first : last + 1] - offsets[first]
            cuts = _chunk_starts(batch, starts)
            chunk_offsets[first : last + 1] = chunk_offsets[first] + np.searchsorted(cuts, starts)
            parts.append(pc.dictionary_encode(strings.from_buffers(batch, cuts)))
            advance(len(batch))
    unified = pa.chunked_array(parts).unify_dictionaries().chunks
    del parts
    return (
        np.concatenate([p.indices.to_numpy() for p in unified]),
        chunk_offsets,
        unified[0].dictionary,
    )


@kernel
def _chunk_starts(data: Bytes, starts: Offsets) -> Offsets:
    cuts = np.empty(len(data) + 1, dtype=np.int64)
    count = 0
    for row in range(len(starts) - 1):
        text = data[starts[row] : starts[row + 1]]
        cuts[count] = starts[row]
        count += len(text) > 0
        for i in range(1, len(text)):
            cuts[count] = starts[row] + i
            count += (text[i] <= 32) & (text[i - 1] > 32)
            if text[i - 1] >= 0x80 and text[i] == 32 and _is_wide_space(text[i - 3 : i]):
                count -= 1  # ICU keeps a run of spaces together, of whatever kind
    cuts[count] = len(data)
    return cuts[: count + 1]


@kernel
def _is_wide_space(utf8: Bytes) -> bool:
    if len(utf8) < 3 or utf8[0] & 0xF0 != 0xE0:
        return False
    code = (utf8[0] & 0x0F) << 12 | (utf8[1] & 0x3F) << 6 | utf8[2] & 0x3F
    return bool(0x2000 <= code <= 0x200A or code in (0x1680, 0x205F, 0x3000))
