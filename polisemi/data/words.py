"""English syllables, and the familiar words that readability formulas count."""

import json
import re
from collections.abc import Iterator
from functools import cache
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

_FOLDER = Path(__file__).parent
_ENDINGS = {"dalechall": ("ed", "ing", "er", "est", "ly"), "spache": ("ed", "ing")}


@cache
def syllables() -> pa.Table:
    """Return each "word" of CMUdict, in lower case, with its number of "syllables"."""
    return pq.ParquetFile(_FOLDER / "syllables.parquet").read()


@cache
def familiar(name: str) -> frozenset[str]:
    """Return the words of a list with their regular forms, which the formulas count as well."""
    words = json.loads((_FOLDER / "familiar_words.json").read_text("utf-8"))[name]
    return frozenset(form for word in words for form in _forms(word.rstrip("."), _ENDINGS[name]))


def _forms(word: str, endings: tuple[str, ...]) -> Iterator[str]:
    yield word
    if len(word) == 1:
        return
    with_i = re.sub("(?<=[^aeiou])y$", "i", word)
    yield f"{word}'s"
    yield with_i + ("es" if with_i != word or re.search("([sxzo]|[cs]h)$", word) else "s")
    for ending in endings:
        if ending == "ly":
            yield re.sub("(?<=[^aeiou])le$", "", with_i) + ending
        elif ending == "ing":
            yield re.sub("(?<=.[^e])e$", "", word) + ending
        else:
            yield with_i.removesuffix("e") + ending
        if ending != "ly" and re.search("(^|[^aeiou])[aeiou][^aeiouwxy]$", word):
            yield word + word[-1] + ending
