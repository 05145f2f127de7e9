"""From texts to type ids.

Texts are first cut into chunks: white space and what follows it, up to the next space. No word
rule looks across the start of a chunk, and a corpus has few distinct chunks. So only those go
through ICU and the filters, and their tokens are then copied into place.
"""

from collections.abc import Callable, Sequence

import pyarrow.compute as pc

from polisemi._tokens.chunks import chunked
from polisemi._tokens.rows import expand, renumber
from polisemi._tokens.splitters import Splitter
from polisemi.compute.arrays import Ids, Offsets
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
    chunk_ids, chunk_offsets, chunks = chunked(texts, splitter.first_blank, splitter.unsafe)
    parts, part_offsets, types = numbered(chunks)  # in order of first use, as the chunks are
    return *expand(chunk_ids, chunk_offsets, parts, part_offsets), types
