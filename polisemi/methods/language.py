"""What the methods need to know of a language: its stopwords, its stemmer, and its words."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import regex

from polisemi._tokens.create import tokens
from polisemi._tokens.wordstem import has_stemmer
from polisemi.data.stopwords import language_code, sources_with, stopwords
from polisemi.patterns.dictionary import Dictionary
from polisemi.patterns.entries import Entry
from polisemi.patterns.matcher import Matcher

# Chinese and Japanese, and the scripts of South-East Asia.
UNSPACED = regex.compile(r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Line_Break=Complex_Context}]")
_GAPS = regex.compile(r"(?V1)[[ \p{P}]--[*?]]")
_LITERAL = regex.compile(r"[^*?]+")
_ELIDED = {
    "fr": "c d j l m n s t qu jusqu lorsqu puisqu",
    "it": "c d l m n s t v un all dall dell nell sull",
    "ca": "d l m n s t",
}


def stopwords_for(language: str | None) -> tuple[str | None, list[str]]:
    """Return the first source that has the language and its list, or None and no words."""
    sources = [] if language is None else sources_with(language_code(language))
    return (sources[0], stopwords(language, sources[0])) if language and sources else (None, [])


def required_stopwords(language: str | None) -> tuple[str | None, list[str]]:
    """The same as `stopwords_for()`, but a language with no list is refused."""
    source, removed = stopwords_for(language)
    if language is not None and source is None:
        raise ValueError(
            f'there are no stopwords for the language "{language}": give a code such as "de" '
            'or a name such as "german", or none'
        )
    return source, removed


def elided(language: str | None, words: list[str]) -> list[str]:
    """Return stopwords with an elided word before them, as in "c'est", if the language has such."""
    starts = _ELIDED.get(language_code(language), "").split() if language else []
    return [f"{start}{mark}{word}" for start in starts for mark in "'’" for word in words]


def stemmer_for(language: str | None) -> str | None:
    """Return the language's code if Snowball stems it. Far more languages have stopwords."""
    code = None if language is None else language_code(language)
    return code if code and has_stemmer(code) else None


def cut_like_texts(dictionary: Dictionary, *, remove_punct: bool = True) -> Dictionary:
    """Cut seeds in scripts without spaces into words, for else the longer ones match nothing.

    Unlike `dictionary_tokenize()`, it leaves other seeds, and those that have been cut, alone.
    A seed with a wildcard is kept whole as well, since it may be part of one word.
    """
    seeds = {p for p in dictionary.root.all_patterns() if " " not in p and UNSPACED.search(p)}
    if not seeds:
        return dictionary
    pieces = list({piece for seed in seeds for piece in _LITERAL.findall(seed)})
    words = dict(zip(pieces, map(" ".join, tokens(pieces, remove_punct=remove_punct)), strict=True))
    cut = {seed: _LITERAL.sub(lambda found: words[found[0]] or found[0], seed) for seed in seeds}
    whole = {seed for seed in seeds if not _LITERAL.fullmatch(seed)}
    return _respelt(dictionary, lambda seed: [seed] * (seed in whole) + [cut.get(seed, seed)])


def without_idle_forms(dictionary: Dictionary, words: Sequence[str]) -> Dictionary:
    """Of a seed's whole and cut forms, drop one that is not among the `words` if the other is."""
    seeds = [p for p in dictionary.root.all_patterns() if UNSPACED.search(p)]
    if not seeds:
        return dictionary
    find = Matcher(words, "glob", case_insensitive=True).find
    used = {seed for seed in seeds if find(seed.replace(" ", "_"))}
    spelt = {_GAPS.sub("", seed) for seed in used}
    idle = {seed for seed in seeds if seed not in used and _GAPS.sub("", seed) in spelt}
    return _respelt(dictionary, lambda seed: [seed] * (seed not in idle))


def _respelt(dictionary: Dictionary, forms: Callable[[str], list[str]]) -> Dictionary:
    def changed(entry: Entry) -> Entry:
        patterns = dict.fromkeys(form for seed in entry.patterns for form in forms(seed))
        return Entry(tuple(patterns), {key: changed(e) for key, e in entry.children.items()})

    return replace(dictionary, root=changed(dictionary.root))
