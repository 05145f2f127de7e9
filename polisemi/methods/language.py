"""What the `language` argument of a method brings: stopwords, and a stemmer."""

from polisemi._tokens.wordstem import has_stemmer
from polisemi.data.stopwords import language_code, sources_with, stopwords


def stopwords_for(language: str | None) -> tuple[str | None, list[str]]:
    """Return the first source that has the language and its list, or None and no words."""
    sources = [] if language is None else sources_with(language_code(language))
    return (sources[0], stopwords(language, sources[0])) if language and sources else (None, [])


def stemmer_for(language: str | None) -> str | None:
    """Return the language's code if Snowball stems it. Far more languages have stopwords."""
    code = None if language is None else language_code(language)
    return code if code and has_stemmer(code) else None
