"""Cutting codebooks and topics into words and stems in the same way."""

import unicodedata
from collections.abc import Collection, Sequence

import regex

from polisemi._tokens.create import tokens
from polisemi._tokens.wordstem import char_wordstem
from polisemi.methods.language import stemmer_for, stopwords_for

_JOINTS = regex.compile(r"[_'’ʼ]")  # of compounds, possessives and elisions
_WORD = regex.compile(r"(?!\p{Ll}$).*\p{L}")  # one letter is a word only in a script without case


def split_words(texts: Sequence[str]) -> list[list[str]]:
    """Return each text's words in lower case, without numbers or single letters."""
    spaced = [_JOINTS.sub(" ", unicodedata.normalize("NFKC", text)).lower() for text in texts]
    toks = tokens(spaced, remove_punct=True, remove_url=True, split_hyphens=True, split_tags=True)
    return [list(filter(_WORD.match, words)) for words in toks]


def stems_of(words: Sequence[str], language: str | None) -> list[str]:
    """Return the stem of each word, or the word itself if the language has no stemmer."""
    code = stemmer_for(language)
    return list(char_wordstem(list(words), code, check_whitespace=False) if code else words)


def matched_stems(words: Sequence[str], known: Collection[str], language: str | None) -> list[str]:
    """Return the stems of words that may be stems already.

    A second stemming would cut "univers" to "univ", so one of the `known` stems stays as it is.
    """
    stems = stems_of(words, language)
    return [word if word in known else stem for word, stem in zip(words, stems, strict=True)]


def ignored_words(language: str | None) -> set[str]:
    """Return the language's stopwords. An unknown language is refused."""
    source, words = stopwords_for(language)
    if not (language is None or source or stemmer_for(language)):
        raise ValueError(
            f'there is no stemmer and no list of stopwords for the language "{language}": give a '
            'code such as "de" or a name such as "german", or none'
        )
    return {part for word in words for part in _JOINTS.split(word)}
