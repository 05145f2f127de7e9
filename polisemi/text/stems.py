"""The stems of Snowball 2.2, which are R's.

That version has no compiled package for this Python, and snowballstemmer takes thirty times as
long as PyStemmer, which has Snowball 3.2. So PyStemmer gets the words that no revision touches.
"""

import re
from collections.abc import Callable
from functools import cache
from importlib import import_module

import Stemmer

_NONE = "(?!)"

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


def snowball(language: str) -> Callable[[str], str]:
    """Return a function from a word to its stem, for one thread."""

    @cache
    def in_python() -> Callable[[str], str]:
        # snowballstemmer.stemmer() would return PyStemmer's.
        module = import_module(f"snowballstemmer.{language}_stemmer")
        stem: Callable[[str], str] = getattr(module, f"{language.title()}Stemmer")().stemWord
        return stem

    if language not in REVISED:
        return in_python()
    is_revised = re.compile(REVISED[language], re.DOTALL).search
    compiled = Stemmer.Stemmer(language, 0).stemWord  # a cache only slows words that come once
    return lambda word: in_python()(word) if is_revised(word) else compiled(word)
