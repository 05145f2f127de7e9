"""The stems of Snowball 2.2, which are R's.

That version has no compiled package for this Python, and snowballstemmer takes thirty times as
long as PyStemmer, which has Snowball 3.2. So PyStemmer gets the words that no revision touches.
"""

from collections.abc import Callable, Sequence
from functools import cache
from importlib import import_module
from typing import Any

import numpy as np
import pyarrow.compute as pc
import Stemmer

from polisemi.text.strings import from_python

_NONE = r"$a"  # which matches nothing

# Found in every word to which a rule that differs between the versions' sources may apply.
REVISED = {
    "english": (
        "^'?(?:emerg|inter|later|organ|univers|[aeo]..(?:ed|ing)|.ying|(?:exc|proc|succ)eed"
        "|(?:cann|earr|even|herr|inn|out)ing)|ogist|past"
    ),
    "french": "^ni|'|ais|oux",
    "german": "[aou]e|'|erin|et|ln|system",
    "italian": "'|^divan",
    "porter": _NONE,
    "portuguese": _NONE,
    "russian": _NONE,
    "spanish": "[au]cion",
}


def snowball(language: str) -> Callable[[Sequence[str]], list[str]]:
    """Return a function from words to their stems, for one thread."""

    @cache
    def in_python() -> Any:
        # snowballstemmer.stemmer() would return PyStemmer's.
        module = import_module(f"snowballstemmer.{language}_stemmer")
        return getattr(module, f"{language.title()}Stemmer")()

    def stems(words: Sequence[str]) -> list[str]:
        if language not in REVISED:
            return list(map(in_python().stemWord, words))
        # A cache only slows words that come once.
        result: list[str] = Stemmer.Stemmer(language, 0).stemWords(words)
        revised = pc.match_substring_regex(from_python(words), f"(?s){REVISED[language]}")
        for i in np.flatnonzero(revised).tolist():
            result[i] = in_python().stemWord(words[i])
        return result

    return stems
