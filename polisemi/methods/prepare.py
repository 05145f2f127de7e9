"""The cleaning that the commands share, as in Watanabe and Zhou's study of UN speeches."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal

import regex

from polisemi._corpus.object import Corpus, check_corpus
from polisemi._corpus.reshape import corpus_reshape
from polisemi._corpus.subset import corpus_subset
from polisemi._dfm.create import dfm
from polisemi._dfm.lookup import find_features
from polisemi._dfm.object import Dfm
from polisemi._dfm.trim import dfm_trim
from polisemi._tokens.case import tokens_tolower
from polisemi._tokens.compound import tokens_compound
from polisemi._tokens.create import tokens
from polisemi._tokens.dictionary import dictionary as dictionary_of
from polisemi._tokens.object import Tokens
from polisemi._tokens.select import tokens_remove
from polisemi._tokens.wordstem import char_wordstem, tokens_wordstem
from polisemi.data.stopwords import language_code
from polisemi.interface import check
from polisemi.interface.calls import public
from polisemi.interface.messages import arg, worded
from polisemi.interface.types import OneOrMore, Subset
from polisemi.methods.language import cut_like_texts, elided, required_stopwords
from polisemi.methods.passages import cut
from polisemi.methods.recognition import language_of
from polisemi.patterns.dictionary import Dictionary
from polisemi.patterns.matcher import Matcher

PAPER_CUT = 10
_KEPT_SHARE = 0.9
_SYMBOL = regex.compile(r"(?!\p{Emoji_Presentation})\p{S}")


type Unit = Literal["sentences", "paragraphs", "documents", "rows"]
type Words = OneOrMore[str]


@dataclass(frozen=True)
class Prepared:
    """The result of `prepare_texts()`.

    Attributes:
        units: The texts, cut into units.
        tokens: Their words, without what was removed.
        counted: The same tokens, or with `stem` their stems.
        dfm: The counts of those, without the rare ones.
        settings: The choices that were made.
        vocabulary: Every word, rare or not.
    """

    units: Corpus
    tokens: Tokens
    counted: Tokens
    dfm: Dfm
    settings: dict[str, Any]
    vocabulary: Sequence[str]

    def as_counted(self, keyed: dict[str, list[str]]) -> dict[str, list[str]]:
        """Return seeds for a model that finds them in the dfm: the stems of what they match."""
        find = Matcher(self.vocabulary, "glob", case_insensitive=True).find
        language = language_code(self.settings["language"])

        def stems(seed: str) -> list[str]:
            words = [self.vocabulary[i] for i in find(seed.replace(" ", "_"))]
            return list(char_wordstem(words, language)) if words else [seed]

        return {
            key: [stem for seed in seeds for stem in stems(seed)] for key, seeds in keyed.items()
        }


@public
def prepare_texts(
    x: Corpus,
    dictionary: Dictionary | None = None,
    *,
    subset: Subset = None,
    unit: Unit = "sentences",
    language: str | None = "auto",
    stopwords: Words | None = None,
    remove: Words | None = None,
    stem: bool = False,
    min_termfreq: int | None = None,
    must_occur: dict[str, list[str]] | None = None,
) -> Prepared:
    """Remove punctuation and numbers, compound phrases, and remove stopwords and rare words.

    This is how `classify()`, `review_seeds()`, `find_topics()` and their commands clean texts.

    Args:
        x: A corpus.
        dictionary: Its phrases are compounded.
        subset: Use only these documents, as in `corpus_subset()`.
        unit: "sentences", "paragraphs" or "documents", or "rows" to leave the corpus as it is.
        language: The language whose stopwords to remove, "auto" for that of the texts, or None.
        stopwords: Your own list, in place of the language's.
        remove: Further words, phrases or stems to leave out. `*` is a wildcard.
        stem: Count the stems of the words. Seeds still match the words as they are written.
        min_termfreq: Drop rarer words. By default the paper's 10, lowered if that would lose over
            a tenth of the tokens.
        must_occur: Seeds by topic. The default cut is also lowered until each topic keeps one.

    >>> ps.featnames(ps.prepare_texts(ps.corpus("The taxes rose by 5%."), stem=True).dfm)
    ['tax', 'rose']
    """
    if stem and language is None:
        raise ValueError(worded(t"{arg('stem', True)} needs a {arg('language')}"))
    own = None if stopwords is None else check.texts("stopwords", stopwords)
    unwanted = [] if remove is None else check.texts("remove", remove)
    units = cut(subset_of(x, subset), unit).persist()
    language = (
        language_of(units, language) if own is None or stem else _any_language(units, language)
    )
    source, removed = required_stopwords(language) if own is None else ("own", own)
    settings: dict[str, Any] = {"unit": unit, "language": language, "stopwords": source}
    settings |= {"paragraphs": "found"} if unit == "paragraphs" else {}
    settings |= {"elisions": True} if elided(language, removed) else {}
    more = {"own_stopwords": own, "remove": unwanted, "stem": stem, **recorded(subset)}
    settings |= {name: value for name, value in more.items() if value}
    return _cleaned(units, dictionary, settings, min_termfreq, must_occur or {})


def symbols_in(features: Iterable[str]) -> list[str]:
    """Return those such as "$" and "°". Emoji are not among them, since they stand for words."""
    return list(filter(_SYMBOL.fullmatch, features))


def subset_of(x: Corpus, subset: Subset) -> Corpus:
    """Return the documents that a `subset` argument picks, which must be some."""
    if subset is not None and not len(x := corpus_subset(x, subset)):
        raise ValueError(worded(t"{arg('subset')} picks no text: check its values and their case"))
    return x


def recorded(subset: Subset) -> dict[str, str]:
    """Return the setting for a `subset`, if it is a query."""
    return {"subset": subset} if isinstance(subset, str) else {}


def _any_language(units: Corpus, language: str | None) -> str | None:
    """With stopwords of the user's own, a language that cannot be told does no harm."""
    try:
        return language_of(units, language)
    except ValueError:
        return None


def prepare_like(settings: Mapping[str, Any], x: Corpus, dictionary: Dictionary) -> Prepared:
    """Cut and clean more texts by a saved model's settings, and keep their rare words."""
    unit = settings["unit"]
    # Without the setting "paragraphs", only blank lines part them.
    is_plain = unit != "rows" and "paragraphs" not in settings
    units = corpus_reshape(check_corpus(x), unit) if is_plain else cut(x, unit)
    return _cleaned(units.persist(), dictionary, settings, 1, {})


def _cleaned(
    units: Corpus,
    dictionary: Dictionary | None,
    settings: Mapping[str, Any],
    min_termfreq: int | None,
    must_occur: dict[str, list[str]],
) -> Prepared:
    # RDS stores a list of one word as that word.
    own, unwanted = (check.vector(settings.get(name, [])) for name in ("own_stopwords", "remove"))
    is_own = settings.get("stopwords") == "own"
    removed = own if is_own else required_stopwords(settings["language"])[1]
    removed += elided(settings["language"], removed) if "elisions" in settings else []
    toks = tokens(units, remove_punct=True, remove_numbers=True)
    toks = toks if dictionary is None else tokens_compound(toks, dictionary)
    toks = tokens_remove(_without(toks, unwanted), removed).persist()
    counts = dfm(toks)
    if not counts.features:
        raise ValueError("the texts have no words: check that the right ones were read")

    if min_termfreq is None:
        min_termfreq = _default_cut(counts, must_occur)
    counted, vocabulary = toks, counts.features
    if settings.get("stem"):
        lower = tokens_tolower(toks)  # or "Education" gets a stem of its own
        counted = _without(tokens_wordstem(lower, language_code(settings["language"])), unwanted)
        counts = dfm(counted)
    trimmed = dfm_trim(counts, min_termfreq=check.integer("min_termfreq", min_termfreq, 1))
    if not trimmed.features:
        raise ValueError(
            worded(t"no word occurs {min_termfreq} times: lower {arg('min_termfreq')}")
        )
    settings = {**settings, "min_termfreq": int(min_termfreq)}
    return Prepared(units, toks, counted, trimmed.persist(), settings, vocabulary)


def _without(toks: Tokens, unwanted: list[str]) -> Tokens:
    if not unwanted:
        return toks
    patterns = cut_like_texts(dictionary_of({"unwanted": unwanted}))
    return tokens_remove(toks, patterns)


def _default_cut(x: Dfm, must_occur: dict[str, list[str]]) -> int:
    totals = x.column_sums()
    cuts = range(PAPER_CUT, 0, -1)
    least = next(c for c in cuts if totals[totals >= c].sum() >= _KEPT_SHARE * totals.sum())
    found = find_features(x, (p for seeds in must_occur.values() for p in seeds), "glob", True)
    for seeds in must_occur.values():
        if columns := [column for pattern in seeds for column in found[pattern]]:
            least = min(least, int(totals[columns].max()))
    return least
