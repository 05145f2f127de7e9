"""corpus_trim() and char_trim()."""

from typing import TypedDict, Unpack

import numpy as np
import pandas as pd
import pyarrow.compute as pc
import regex

from polisemi._corpus.create import corpus
from polisemi._corpus.object import Corpus, check_corpus
from polisemi._corpus.reshape import corpus_reshape
from polisemi._tokens.splitters import STOCK_WORDS
from polisemi._tokens.tokenizer import tokenize
from polisemi.compute.arrays import Flags
from polisemi.interface import check
from polisemi.interface.calls import forwards_to, public
from polisemi.interface.types import Texts, TextUnit
from polisemi.objects.generics import as_character
from polisemi.patterns.icu_regex import searcher
from polisemi.text import strings
from polisemi.text.strings import Strings

# The pieces that ICU marks as words or numbers, which icu4py does not tell.
_WORD = regex.compile(
    r"(?V1)[[\p{WB=ALetter}\p{WB=Hebrew_Letter}\p{WB=Numeric}\p{WB=Katakana}\p{Hiragana}"
    r"\p{Ideographic}[\p{Line_Break=SA}--\p{M}]]--\u3005]|\p{WB=ExtendNumLet}{2}"
)


class LengthOptions(TypedDict, total=False):
    """The options of `corpus_trim()`."""

    min_ntoken: int
    max_ntoken: int | None
    exclude_pattern: str | None


@public
def corpus_trim(
    x: Corpus,
    what: TextUnit = "sentences",
    *,
    min_ntoken: int = 1,
    max_ntoken: int | None = None,
    exclude_pattern: str | None = None,
) -> Corpus:
    """Return the corpus without its short, long or unwanted parts. R: `corpus_trim()`.

    Args:
        x: A corpus. A document of which nothing is left goes.
        what: The parts: "sentences", "paragraphs" or "documents".
        min_ntoken: The fewest words and numbers that a part may have.
        max_ntoken: The most.
        exclude_pattern: A regular expression. The parts in which it is found go.

    >>> list(ps.corpus_trim(ps.corpus("Page 1. We cut the tax."), min_ntoken=3))
    ['We cut the tax.']
    """
    check_corpus(x)
    low = check.integer("min_ntoken", min_ntoken, 0)
    high = np.inf if max_ntoken is None else check.integer("max_ntoken", max_ntoken)
    if exclude_pattern is not None:
        unwanted = searcher(check.text("exclude_pattern", exclude_pattern, empty=False), False)
    parts = corpus_reshape(x, what)
    if not len(parts):
        return x

    kept = of_length(parts.texts, low, high)
    if exclude_pattern is not None:
        kept &= [not unwanted(text) for text in parts.texts.to_numpy(zero_copy_only=False)]
    result = parts.take(np.flatnonzero(kept))
    return corpus_reshape(result, "documents") if len(result) else result


@public
@forwards_to(corpus_trim)
def char_trim(
    x: Texts, what: TextUnit = "sentences", **options: Unpack[LengthOptions]
) -> "pd.Series[str]":
    """Return a Series of trimmed texts. The arguments are `corpus_trim`'s. R: `char_trim()`.

    >>> ps.char_trim("Applause. We cut the tax.", exclude_pattern="^Applause").tolist()
    ['We cut the tax.']
    """
    return as_character(corpus_trim(corpus(x), what, **options))


def of_length(texts: Strings, low: int, high: float) -> Flags:
    """Flag the texts that have from `low` to `high` words and numbers."""
    # A text with a letter has a word, and none has more words than bytes.
    kept = np.diff(strings.buffers(texts)[1]) <= high
    kept &= low <= np.asarray(pc.match_substring_regex(texts, "[A-Za-z]"), np.int8)
    if len(unsure := np.flatnonzero(~kept)):
        lengths = np.diff(tokenize(texts.take(unsure), STOCK_WORDS, _words_alone)[1])
        kept[unsure] = (lengths >= low) & (lengths <= high)
    return kept


def _words_alone(pieces: list[str]) -> list[str | None]:
    return ["word" if _WORD.search(piece) else None for piece in pieces]
