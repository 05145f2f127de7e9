"""stopwords()."""

import copy
import json
from functools import cache
from importlib.resources import files
from typing import Any, Literal

from polisemi.interface import check
from polisemi.interface.calls import public
from polisemi.interface.messages import listing, warn

type Source = Literal[
    "snowball", "stopwords-iso", "misc", "smart", "marimo", "ancient", "nltk", "perseus"
]


@public
def stopwords(language: str = "en", source: Source | None = None, *, simplify: bool = True) -> Any:
    """Return a list of stopwords, the same as R's. R: `stopwords()`.

    Args:
        language: An ISO 639-1 code, or the language's name in English.
        source: "snowball" (the default), "stopwords-iso", "misc", "smart", "marimo", "ancient",
            "nltk" or "perseus".
        simplify: If False, give marimo's lists as nested dicts, by part of speech.

    >>> ps.stopwords("de")[:3]
    ['aber', 'alle', 'allem']
    """
    code = language_code(language)
    if source is None and code in ("smart", "ar", "el", "zh"):
        code, source = ("en", "smart") if code == "smart" else (code, "misc")
        warn(f'R has deprecated this call: use stopwords("{code}", source="{source}")')
    source = source or "snowball"
    lists = _load(source)
    if code not in lists:
        others = sources_with(code)
        fix = (
            f"set source to one of {listing(others)}" if others else f"it has {listing(lists, 60)}"
        )
        raise ValueError(f'the source "{source}" has no stopwords for "{language}": {fix}')
    return _flat(lists[code]) if simplify else copy.deepcopy(lists[code])


def language_code(language: str) -> str:
    """Return the code under which a language's lists are kept."""
    name = check.text("language", language).lower()
    return str(_load("languages").get(name, name))


def sources_with(code: str) -> list[Source]:
    """Return the sources that have a list for this language, R's default first."""
    return [source for source in check.literals(Source) if code in _load(source)]


def languages_in(source: str) -> list[str]:
    """Return the codes of the languages for which a source has a list."""
    return list(_load(source))


@cache
def _load(name: str) -> dict[str, Any]:
    return dict(json.loads((files(__package__) / "stopword_lists" / f"{name}.json").read_bytes()))


def _flat(words: Any) -> list[str]:
    if isinstance(words, str) or (isinstance(words, list) and check.are_strings(words)):
        return check.vector(words)
    parts = words.values() if isinstance(words, dict) else words
    return [word for part in parts for word in _flat(part)]
