"""Classified texts in a report: examples of each topic, and one document in colour."""

import re
from collections.abc import Iterable, Mapping
from itertools import groupby
from typing import Any

import numpy as np
import pandas as pd
from markupsafe import Markup

from polisemi._corpus.object import Corpus
from polisemi.compute.arrays import Floats, Positions, highest
from polisemi.interface.messages import NONE_OF_THESE, suggestion
from polisemi.methods.unit_table import UnitTopics
from polisemi.plots.palette import NEUTRAL

MOST_UNITS = 300  # of a document in colour

_EXAMPLES, _DRAWN = 3, 8
_READABLE = 80, 400  # characters of a good example
_LONGEST = 1000
_HANDY = 80  # units of a document that is quickly read
_POOL = 200
_EXTREME = 100  # one unit in so many may stand for a pole
_WORD = 30  # characters that a cut may give up to end at a space
_LEAD = 150  # characters in which to look back for the start of a sentence


def topic_label(name: str, colors: Mapping[str, str]) -> Markup:
    """Return a topic's name after a patch of its colour."""
    template = Markup('<span class="topic" style="--topic:{}">{}</span>')
    return template.format(colors.get(name, NEUTRAL), name)


def examples(units: pd.DataFrame, code: int) -> tuple[Markup, Markup]:
    """Return a topic's highest-scoring units, and others drawn at random, the same each time."""
    rows = np.flatnonzero(units["topic"].cat.codes.to_numpy() == code)
    order = highest(units["score"].to_numpy()[rows], 10 * _POOL)
    best = units[["doc_id", "text"]].iloc[rows[order]]
    best = best.iloc[np.argsort(~best["text"].str.len().between(*_READABLE), kind="stable")]
    best = best.head(_POOL).drop_duplicates("text")
    best = best.iloc[np.argsort(best["doc_id"].duplicated(), kind="stable")].head(_EXAMPLES)
    drawn = np.random.default_rng(code).choice(
        rows, min(len(rows), _EXAMPLES + _DRAWN), replace=False
    )
    others = units[["doc_id", "text"]].iloc[drawn]
    return _quoted(best), _quoted(others[~others["text"].isin(best["text"])].head(_DRAWN))


def typical(texts: Corpus, shares: Floats, words: list[str]) -> Markup:
    """Return the texts of different documents that have most of a topic, where its `words` are."""
    found = texts[highest(np.nan_to_num(shares), _POOL)]
    best = pd.DataFrame({"doc_id": found.documents.docid, "text": found.texts.to_pylist()})
    best = best.drop_duplicates("text")
    best = best.iloc[np.argsort(best["doc_id"].duplicated(), kind="stable")].head(_EXAMPLES)
    # A word may be a stem, whose last letter need not be in the text.
    starts = (re.escape(word[:-1] if len(word) > 4 else word) for word in words)
    pattern = re.compile("|".join(starts), re.IGNORECASE)
    return _quoted(best.assign(text=[_excerpt(text, pattern) for text in best["text"]]))


def furthest(units: UnitTopics, lean: Floats, count: int) -> Markup:
    """Return the texts that lean furthest, of a readable length and from different documents."""
    rows = highest(np.nan_to_num(lean, nan=-np.inf), _POOL)
    rows = rows[: max(count, len(lean) // _EXTREME)]
    texts = [] if units.texts is None else units.texts.take(rows).to_pylist()
    best = pd.DataFrame({"doc_id": units.documents.docid[rows], "text": texts})
    best = best.drop_duplicates("text")
    is_short = best["text"].str.len() < _READABLE[0] // 2
    order = np.lexsort([best["doc_id"].duplicated(), is_short])
    return _quoted(best.iloc[order[:count]])


def _excerpt(text: str, pattern: re.Pattern[str]) -> str:
    """Return a long text from about the place where the pattern is densest."""
    text, length = " ".join(text.split()), _READABLE[1]
    hits = np.array([match.start() for match in pattern.finditer(text)])
    if len(text) <= length or not len(hits):
        return text
    first = hits[(np.searchsorted(hits, hits + length - _LEAD) - np.arange(len(hits))).argmax()]
    if first < _LEAD:
        return text
    if (stop := text.rfind(". ", first - _LEAD, first)) >= 0:
        return text[stop + 2 :]
    return "…" + text[max(text.rfind(" ", 0, first) + 1, first - _LEAD) :]


def _quoted(units: pd.DataFrame) -> Markup:
    quote = Markup('<blockquote dir="auto">{} <cite>{}</cite></blockquote>')
    texts = (_shortened(text, _READABLE[1]) for text in units["text"])
    return Markup().join(map(quote.format, texts, units["doc_id"], strict=True))


def _shortened(text: str, most: int) -> str:
    text = " ".join(text.split())
    if len(text) <= most:
        return text
    space = text.rfind(" ", most - _WORD, most + 1)
    return f"{text[: most if space < 0 else space]}…"


def document_rows(units: pd.DataFrame, name: str | None) -> Positions:
    """Return the rows of the named document, or of one that is short and has many topics."""
    documents, names = pd.factorize(units["doc_id"])
    if name is None:
        topics = units["topic"].cat.codes.to_numpy(np.int64)
        pairs = pd.unique((topics * len(names) + documents)[topics >= 0])
        variety = np.bincount(pairs % len(names), minlength=len(names))
        sizes = np.bincount(documents)
        chosen = np.lexsort([abs(sizes - _HANDY / 2), -variety, sizes > _HANDY, variety < 2])[0]
    elif name in names:
        chosen = list(names).index(name)
    else:
        raise ValueError(f'there is no document "{name}": {suggestion(name, list(names))}')
    rows = np.flatnonzero(documents == chosen)
    return rows[np.argsort(units["segment"].to_numpy()[rows], kind="stable")]


def colored(units: pd.DataFrame, colors: Mapping[str, str]) -> Markup:
    """Return running text in its topics' colours. Each stretch starts with its topic's name."""
    stretch = Markup('<span{} style="--topic:{}"><b>{}</b> {}</span> ')
    shown = units.head(MOST_UNITS)
    pairs: Iterable[Any] = zip(
        shown["topic"].astype(object).fillna(NONE_OF_THESE), shown["text"], strict=True
    )
    parts = (
        stretch.format(
            Markup(' class="none"' if topic == NONE_OF_THESE else ""),
            colors.get(topic, NEUTRAL),
            topic,
            " ".join(_shortened(text, _LONGEST) for _, text in run),
        )
        for topic, run in groupby(pairs, key=lambda pair: str(pair[0]))
    )
    return Markup('<p class="speech" dir="auto">{}</p>').format(Markup().join(parts))
