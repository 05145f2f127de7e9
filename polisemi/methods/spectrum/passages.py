"""corpus_passages()."""

from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from polisemi._corpus.object import Corpus, check_corpus
from polisemi._corpus.reshape import corpus_reshape
from polisemi._tokens.create import tokens
from polisemi.core import check, strings
from polisemi.core.arrays import offsets_of
from polisemi.core.calls import public


@public
def corpus_passages(x: Corpus, size: int = 100) -> Corpus:
    """Return the texts cut into paragraph-sized runs of whole sentences, with their docvars.

    It stands in for `corpus_reshape(x, "paragraphs")` where paragraph marks are missing or
    unreliable, and later verbs take its passages for paragraphs. A text's passages are about
    equally long, so none is a short remainder. R has no counterpart.

    Args:
        x: A corpus.
        size: About how many words a passage has.

    >>> list(ps.corpus_passages(ps.corpus("We met. We spoke. They left the hall."), 4))
    ['We met. We spoke.', 'They left the hall.']
    """
    if check_corpus(x).metadata.object["unit"] == "sentences":
        raise ValueError("x is already cut into sentences: pass the corpus of whole texts")
    size = check.integer("size", size, 1)
    sentences = corpus_reshape(x.with_docvars({"row": np.arange(len(x))}))
    rows = sentences.documents.variables["row"].to_numpy(np.int64)
    lengths = np.diff(tokens(sentences, remove_punct=True).offsets)

    # Each text is divided evenly, and a sentence goes to the part that holds its middle.
    totals = np.bincount(rows, lengths, len(x))
    parts = np.maximum(np.round(totals / size), 1)[rows]
    middles = np.cumsum(lengths) - lengths / 2 - offsets_of(totals)[rows]
    places = np.minimum(middles * parts // np.maximum(totals[rows], 1), parts - 1)
    starts = np.flatnonzero(np.diff(rows, prepend=-1) | (np.diff(places, prepend=-1) != 0))

    runs = pa.LargeListArray.from_arrays(np.append(starts, len(rows)), sentences.texts)
    return replace(
        x,
        texts=pc.binary_join(runs, pa.scalar(" ", strings.STRING)),
        documents=x.documents.take(rows[starts]),
        metadata=x.metadata.with_settings(unit="paragraphs"),
    )
