"""summary() of a corpus, and nsentence()."""

from typing import Unpack

import numpy as np
import pandas as pd
import pyarrow.compute as pc

from polisemi._corpus.create import corpus_of
from polisemi._corpus.object import Corpus
from polisemi._tokens.case import tokens_tolower
from polisemi._tokens.coerce import as_tokens
from polisemi._tokens.counts import ntoken, ntype
from polisemi._tokens.create import tokens
from polisemi._tokens.filters import without_blanks
from polisemi._tokens.object import Tokens
from polisemi.compute.arrays import Positions, offsets_of
from polisemi.frames.tables import classed, has_class
from polisemi.interface import check
from polisemi.interface.calls import forwards_to, public, register
from polisemi.interface.messages import warn
from polisemi.interface.types import Texts, Tokenizer, TokenOptions
from polisemi.objects.generics import summary
from polisemi.objects.immutable import detached
from polisemi.text.sentences import split_texts
from polisemi.text.strings import Strings

__all__ = ["nsentence", "summary"]


@register(summary, Corpus)
@forwards_to(tokens)
def _summary(
    object: Corpus,
    n: int = 100,
    *,
    tolower: bool = False,
    showmeta: bool = True,
    what: Tokenizer = "word",
    **options: Unpack[TokenOptions],
) -> pd.DataFrame:
    shown = object[: check.integer("n", n)]
    words = tokens(shown, what, **options)
    counts = {
        "Text": shown.documents.name_index,
        "Types": ntype(tokens_tolower(words) if tolower else words).to_numpy(),
        "Tokens": np.diff(words.offsets),
        "Sentences": split_texts(shown.texts, "sentences")[1],
    }
    table = pd.DataFrame(counts)
    if showmeta:
        table = pd.concat([table, detached(shown.documents.variables)], axis="columns")
    table = shown.documents.table(table)
    return classed(table, "summary.corpus", ndoc_all=len(object), ndoc_show=len(shown))


@public
def nsentence(x: Texts | Tokens | pd.DataFrame) -> "pd.Series[int]":
    """Return the number of sentences in each document. R: `nsentence()`.

    Args:
        x: A corpus, strings, tokens made with `what="sentence"`, or spacyr's table.

    >>> ps.nsentence({"a": "Mr. Lee spoke. We left."}).to_dict()
    {'a': 2}
    """
    if isinstance(x, pd.DataFrame) and has_class(x, "spacyr_parsed"):
        return ntype(as_tokens(x.assign(token=x["sentence_id"])))
    if isinstance(x, Tokens):
        if x.metadata.object["what"] != "sentence":
            raise ValueError('x must be made with what="sentence": or else pass the texts')
        return ntoken(x)
    source = corpus_of(x)
    if len(source) and not pc.match_substring_regex(source.texts, "[A-Z]").true_count:
        warn("the texts have no capitals, so most sentence ends go unnoticed")
    return source.documents.series(count_sentences(source.texts))


def count_sentences(texts: Strings) -> Positions:
    """Count each text's sentences that are not blank."""
    sentences, counts = split_texts(texts, "sentences")
    return np.diff(np.searchsorted(without_blanks(sentences), offsets_of(counts)))
