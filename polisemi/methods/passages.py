"""Cutting texts into units, and into paragraphs even where no blank lines mark them."""

from dataclasses import replace
from functools import singledispatch
from itertools import chain
from typing import Any

import numpy as np
import pyarrow.compute as pc
import regex

from polisemi._corpus.object import Corpus, check_corpus
from polisemi._corpus.reshape import corpus_reshape
from polisemi._tokens.create import tokens
from polisemi.compute.arrays import offsets_of
from polisemi.interface import check
from polisemi.interface.calls import public
from polisemi.interface.messages import arg, worded
from polisemi.interface.types import TextUnit
from polisemi.methods.language import UNSPACED
from polisemi.text import strings

_SIZE = 100  # words in a passage
_LONG = 3 * _SIZE  # words, past which a block is more likely a page than a paragraph
_UNCUT = 4000  # characters, past which a sentence or paragraph is more likely a whole text
_BLANK_LINES = regex.compile(r"\n\n+")  # as in corpus_reshape(), so that the units get its names
# The stop after an initial or a title ends no sentence. The search is quick if it starts at the
# line's end and looks back.
_SENTENCE_END = (
    r"\n(?<=[\p{Sentence_Terminal}…][\p{Pe}\p{Pf}\"']?(?<!\b(?:\p{Lu}|Mrs?|Ms|Dr|St)\.)"
    r"[^\S\n]*\n)"
)
_BEFORE_INDENT = regex.compile(_SENTENCE_END + r"\s+")
_AT_LINE_END = regex.compile(_SENTENCE_END)


@public
def corpus_passages(x: Corpus, size: int = _SIZE) -> Corpus:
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

    return replace(
        x,
        texts=strings.join_runs(sentences.texts, np.append(starts, len(rows)), " "),
        documents=x.documents.take(rows[starts]),
        metadata=x.metadata.with_settings(unit="paragraphs"),
    )


def cut(x: Corpus, unit: Any) -> Corpus:
    """Return the corpus in this unit, or for "rows" as it is. Refuse texts with no sentences."""
    present = check_corpus(x).metadata.object["unit"]
    if unit in ("rows", present):
        return x
    if check.choice("unit", unit, [*check.literals(TextUnit), "rows"]) == "documents":
        return corpus_reshape(x, unit)
    if unit == "paragraphs" and present != "sentences":
        x = with_blank_lines(x)
    units = corpus_reshape(x, unit).persist()
    uncut, total = uncut_length(units)
    if uncut > 0.8 * total:
        raise ValueError(
            worded(
                t"the texts cannot be cut into {unit}, as they lack full stops or capital "
                t"letters: use the texts as they were written, or take each whole with "
                t"{arg('unit', 'documents')}"
            )
        )
    return units


@singledispatch
def uncut_length(units: Corpus) -> tuple[int, int]:
    """Return the characters in sentences that are too long to be one, and in all the units."""
    lengths = pc.utf8_length(units.texts).to_numpy()
    long = units[lengths > _UNCUT]
    sentences = pc.utf8_length(corpus_reshape(long).texts).to_numpy()
    return int(sentences[sentences > _UNCUT].sum()), int(lengths.sum())


@singledispatch
def with_blank_lines(x: Corpus) -> Corpus:
    """Put them at a text's marks of paragraphs, or between passages if it has none."""
    blocks = [_blocks(text) for text in x]
    bare = [row for row, found in enumerate(blocks) if _is_unmarked(found)]
    if bare:
        runs = corpus_passages(x[bare].with_docvars({"row": bare}))
        for row in bare:
            blocks[row].clear()
        for row, text in zip(runs.documents.variables["row"], runs, strict=True):
            blocks[row].append(text)
    return replace(x, texts=strings.from_python(["\n\n".join(found) for found in blocks]))


def _blocks(text: str) -> list[str]:
    """Split at blank lines, and then at other marks if there are none or they only part pages."""
    blocks = _BLANK_LINES.split(text.strip())
    mark = _BEFORE_INDENT if any(map(_BEFORE_INDENT.search, blocks)) else _AT_LINE_END
    parts = (mark.split(b) if len(blocks) == 1 or _is_long(b) else [b] for b in blocks)
    return [block for block in chain.from_iterable(parts) if block.strip()]


def _is_unmarked(blocks: list[str]) -> bool:
    """Tell whether a long text is one block, but for a title or a greeting."""
    body = max(blocks, key=len, default="")
    limit = _LONG if len(blocks) == 1 else 2 * _LONG
    return len(body) > 0.9 * sum(map(len, blocks)) and _is_long(body, limit)


def _is_long(text: str, limit: int = _LONG) -> bool:
    unspaced = 0 if text.isascii() else len(UNSPACED.findall(text))
    return len(text.split()) + unspaced // 2 > limit
