"""What makes topics distinct: passages of long texts, without the words that all of them share."""

import numpy as np
import pyarrow.compute as pc

from polisemi._corpus.object import Corpus
from polisemi._dfm.create import dfm
from polisemi._dfm.object import Dfm
from polisemi._tokens.chunk import tokens_chunk
from polisemi._tokens.group import tokens_group
from polisemi._tokens.object import Tokens, check_tokens
from polisemi.compute.arrays import Flags, Floats
from polisemi.interface.calls import public

_LONG = 6000  # characters, or about 1,000 words, from which a text has several subjects
_RUN = 50  # tokens, in which a word's repeats are counted
_SHORT = 20  # tokens, below which a text repeats no word, however topical
_FEWEST = 20  # uses of a word that show how it is spread
_FREQUENT = 0.0005  # of all tokens
_MOST_CLUMPED = 1.5  # that of a word which is spread evenly over 40% of the runs
_POOLED = "topics_by_document"  # a note in the metadata, so that a saved model has it


@public
def common_words(x: Tokens) -> list[str]:
    """Return the frequent words that are spread evenly through the texts, the commonest first.

    They are a corpus's own stopwords, such as "international" in UN speeches, and would head most
    topics of a topic model. A word that comes in bursts, such as "climate", marks a subject and is
    not among them, however many texts have it. Titles and other very short texts give none. R has
    no counterpart.

    Args:
        x: Tokens without stopwords. The words are returned in lower case.

    >>> toks = ps.tokens(ps.data_corpus_inaugural, remove_punct=True)
    >>> ps.common_words(ps.tokens_remove(toks, ps.stopwords("en")))[:4]
    ['people', 'government', 'upon', 'great']
    """
    texts = tokens_group(check_tokens(x))
    lengths = np.diff(texts.offsets)
    if not len(texts) or lengths[lengths < _SHORT].sum() >= lengths.sum() / 2:
        return []
    runs = dfm(tokens_chunk(texts, _RUN, use_docvars=False), remove_padding=True)
    totals, clumping = runs.column_sums(), _clumping(runs)
    if not (known := totals >= _FEWEST).any():
        return []
    # Where the texts have only two or three subjects, each one's words are spread widely too.
    usual = np.quantile(clumping[known], 0.5, weights=totals[known], method="inverted_cdf")
    error = np.sqrt(2 * len(runs)) / totals
    is_even = clumping + error < min(_MOST_CLUMPED, usual / 2)
    found = np.flatnonzero(known & is_even & (totals >= _FREQUENT * totals.sum()) & (usual > 1))
    return [runs.features[i] for i in found[np.argsort(-totals[found], kind="stable")]]


def evenly_used(x: Dfm) -> Flags:
    """Flag the frequent features whose rate varies less between texts than its own mean.

    They mark no subject. Few or short texts do not show that, and give none.
    """
    lengths = x.row_sums()
    if len(x) < _FEWEST or np.median(lengths) < 2 * _RUN:
        return np.zeros(len(x.features), np.bool_)
    known, is_even = x.column_sums() >= _FEWEST, _clumping(x) < 1
    return known & is_even & (known & ~is_even).any()  # or else the texts have just one subject


def _clumping(x: Dfm) -> Floats:
    """Return the squared coefficient of variation of each word's rate, beyond that of chance."""
    lengths, totals = x.row_sums(), x.column_sums()
    squares = x.matrix.power(2).T @ (1 / np.maximum(lengths, 1))
    chi_squared = squares * lengths.sum() / totals - totals
    return np.asarray((chi_squared - (len(x) - 1)) / totals)


def are_long(x: Corpus) -> bool:
    """Tell whether most of the corpus is in texts that are too long to have one subject."""
    lengths = pc.utf8_length(x.texts).to_numpy()
    return bool(lengths[lengths > _LONG].sum() > lengths.sum() / 2)


def for_documents(passages: Dfm) -> Dfm:
    """Mark a dfm of passages, so that `unit_table()` gives a row for each of their documents."""
    return passages.with_meta({_POOLED: True})


def is_for_documents(x: Dfm) -> bool:
    """Tell whether `for_documents()` marked this dfm."""
    return bool(x.metadata.user.get(_POOLED))
