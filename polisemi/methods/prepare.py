"""The cleaning that the commands share, as in Watanabe and Zhou's study of UN speeches."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from polisemi._corpus.object import Corpus, check_corpus
from polisemi._corpus.reshape import UNITS, corpus_reshape
from polisemi._dfm.create import dfm
from polisemi._dfm.lookup import find_features
from polisemi._dfm.object import Dfm
from polisemi._dfm.trim import dfm_trim
from polisemi._tokens.compound import tokens_compound
from polisemi._tokens.create import tokens
from polisemi._tokens.object import Tokens
from polisemi._tokens.select import tokens_remove
from polisemi.core import check
from polisemi.core.parts import kept
from polisemi.methods.language import stopwords_for
from polisemi.patterns.dictionary import Dictionary

PAPER_CUT = 10
_KEPT_SHARE = 0.9


@dataclass(frozen=True)
class Prepared:
    """Texts cut into units, their tokens, the dfm without rare words, and the choices made."""

    units: Corpus
    tokens: Tokens
    dfm: Dfm
    settings: dict[str, Any]
    vocabulary: Sequence[str]  # rare words included


def prepare(
    x: Corpus,
    dictionary: Dictionary | None = None,
    *,
    unit: str = "sentences",
    language: str | None = "en",
    min_termfreq: int | None = None,
    must_occur: dict[str, list[str]] | None = None,
) -> Prepared:
    """Remove punctuation and numbers, compound phrases, and remove stopwords and rare words.

    Args:
        x: A corpus.
        dictionary: Its phrases are compounded.
        unit: "sentences", "paragraphs" or "documents", or "rows" to leave the corpus as it is.
        language: The language whose stopwords to remove, or None to remove none.
        min_termfreq: Drop rarer words. By default the paper's 10, lowered if that would lose over
            a tenth of the tokens.
        must_occur: Seeds by topic. The default cut is also lowered until each topic keeps one.
    """
    source, removed = stopwords_for(language)
    if language is not None and source is None:
        raise ValueError(
            f'there are no stopwords for the language "{language}": give a code such as "de" '
            'or a name such as "german", or none'
        )
    check.choice("unit", unit, [*UNITS, "rows"])
    units = kept(check_corpus(x) if unit == "rows" else corpus_reshape(check_corpus(x), unit))
    toks = tokens(units, remove_punct=True, remove_numbers=True)
    toks = toks if dictionary is None else tokens_compound(toks, dictionary)
    toks = kept(tokens_remove(toks, removed))
    counts = dfm(toks)
    if not counts.features:
        raise ValueError("the texts have no words: check that the right ones were read")

    if min_termfreq is None:
        min_termfreq = _default_cut(counts, must_occur or {})
    trimmed = dfm_trim(counts, min_termfreq=check.integer("min_termfreq", min_termfreq, 1))
    if not trimmed.features:
        raise ValueError(f"no word occurs {min_termfreq} times: lower min_termfreq")
    settings = {"unit": unit, "language": language, "stopwords": source}
    chosen = settings | {"min_termfreq": int(min_termfreq)}
    return Prepared(units, toks, kept(trimmed), chosen, counts.features)


def _default_cut(x: Dfm, must_occur: dict[str, list[str]]) -> int:
    totals = x.column_sums()
    cuts = range(PAPER_CUT, 0, -1)
    cut = next(c for c in cuts if totals[totals >= c].sum() >= _KEPT_SHARE * totals.sum())
    found = find_features(x, (p for seeds in must_occur.values() for p in seeds), "glob", True)
    for seeds in must_occur.values():
        if columns := [column for pattern in seeds for column in found[pattern]]:
            cut = min(cut, int(totals[columns].max()))
    return cut
