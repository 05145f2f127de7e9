"""corpus_chunk()."""

from dataclasses import replace

import numpy as np
import pyarrow.compute as pc

from polisemi._corpus.object import Corpus, check_corpus
from polisemi.compute.arrays import offsets_of
from polisemi.interface import check
from polisemi.interface.calls import public
from polisemi.interface.messages import note, plural
from polisemi.text import strings
from polisemi.text.breaks import split_by
from polisemi.text.icu import LINES
from polisemi.text.wrap import wrap


@public
def corpus_chunk(
    x: Corpus, size: int, *, truncate: bool = False, use_docvars: bool = True, verbose: bool = False
) -> Corpus:
    """Return the texts cut between words into parts of about equal length. R: `corpus_chunk()`.

    Args:
        x: A corpus.
        size: About how many words a part has. It is turned into a number of characters by each
            text's mean word length.
        truncate: Keep only each text's first part.
        use_docvars: Give each part its document's variables.
        verbose: Report the new number of documents.

    >>> list(ps.corpus_chunk(ps.corpus("We cut the sales tax twice"), 3))
    ['We cut the', 'sales tax', 'twice']
    """
    check_corpus(x)
    size = check.integer("size", size, 0, 2**31 - 1)
    parts, counts = [], [np.empty(0, dtype=np.int64)]
    for batch in strings.in_batches(x.texts, "Cutting texts"):
        words = np.maximum(np.diff(split_by(LINES, batch)[1]), 1)
        widths = size * (pc.utf8_length(batch).to_numpy() / words)
        lines, count = wrap(batch, np.minimum(widths, 2**31 - 1).astype(np.int64))
        parts.append(lines.take(offsets_of(count)[:-1]) if truncate else lines)
        counts.append(np.ones_like(count) if truncate else count)
    documents = (x if use_docvars else x.with_docvars(None)).documents
    documents = documents.take(
        np.repeat(np.arange(len(x)), np.concatenate(counts)), drop_docid=False
    )
    if verbose:
        note(f"corpus_chunk() cut {plural(len(x), 'document')} into {len(documents):,}")
    return replace(x, texts=strings.concatenate(parts), documents=documents)
