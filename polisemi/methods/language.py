"""What the methods need to know of a language: its stopwords, its stemmer, and its words."""

from dataclasses import replace

import regex

from polisemi._tokens.create import tokens
from polisemi._tokens.wordstem import has_stemmer
from polisemi.data.stopwords import language_code, sources_with, stopwords
from polisemi.patterns.dictionary import Dictionary

# Chinese and Japanese, and the scripts of South-East Asia.
_UNSPACED = regex.compile(r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Line_Break=Complex_Context}]")
_LITERAL = regex.compile(r"[^*?]+")


def stopwords_for(language: str | None) -> tuple[str | None, list[str]]:
    """Return the first source that has the language and its list, or None and no words."""
    sources = [] if language is None else sources_with(language_code(language))
    return (sources[0], stopwords(language, sources[0])) if language and sources else (None, [])


def stemmer_for(language: str | None) -> str | None:
    """Return the language's code if Snowball stems it. Far more languages have stopwords."""
    code = None if language is None else language_code(language)
    return code if code and has_stemmer(code) else None


def cut_like_texts(dictionary: Dictionary) -> Dictionary:
    """Cut seeds in scripts without spaces into words, for else the longer ones match nothing.

    Unlike `dictionary_tokenize()`, it leaves other seeds, and those that have been cut, alone.
    """
    seeds = {p for p in dictionary.root.all_patterns() if " " not in p and _UNSPACED.search(p)}
    if not seeds:
        return dictionary
    pieces = list({piece for seed in seeds for piece in _LITERAL.findall(seed)})
    words = dict(zip(pieces, map(" ".join, tokens(pieces, remove_punct=True)), strict=True))
    cut = {seed: _LITERAL.sub(lambda found: words[found[0]] or found[0], seed) for seed in seeds}
    return replace(dictionary, root=dictionary.root.map(lambda seed: cut.get(seed, seed)))
