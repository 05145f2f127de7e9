"""From a name to the runs of tokens that it can appear as."""

import re
from collections.abc import Callable, Iterable, Iterator
from itertools import accumulate

from polisemi._tokens.create import tokens
from polisemi.methods.geo.cities import unaccented

_HAMZA = str.maketrans("أإآ", "ااا")
_VOWEL_SIGNS = re.compile("[\u064b-\u0652]")
_FUNCTION_WORD = re.compile(r"(?<= )(of|the|and)(?= )")

Change = Callable[[str], str]
_ANY_LANGUAGE: list[Change] = [
    lambda name: re.sub(r"\s*[(（].*", "", name),
    lambda name: re.sub(" [-—] ", "-", name),
    lambda name: re.sub(r"(?<=\w)-(?=\w)", " ", name),
    lambda name: re.sub("[’‘׳]", "'", name).replace("״", '"'),
    lambda name: name.replace("'", "’"),
]
_CHANGES: dict[str, list[Change]] = {
    "ar": [lambda name: _VOWEL_SIGNS.sub("", name), lambda name: name.translate(_HAMZA)],
    "en": [
        unaccented,
        lambda name: name.replace("&", "and"),
        lambda name: re.sub(r"\bSt\.? ", "Saint ", name),
        lambda name: name.replace("Saint ", "St. "),
        # Stop words are often removed before a lookup, with or without padding.
        lambda name: " ".join(_FUNCTION_WORD.sub("", name).split()),
    ],
    "ja": [lambda name: name.replace("・", "")],
    "ru": [lambda name: name.replace("ё", "е"), lambda name: name.replace("иненн", "инённ")],
}

# Without spaces, where a name is cut depends on its neighbours. These are the usual ones.
_CONTEXTS = {
    "ja": ["{}の", "{}は", "{}人", "{}語", "{}軍", "{}政府", "{}国内", "{}産", "の{}", "在{}"],
    "zh": ["{}的", "{}人", "{}人民", "{}政府", "{}是", "{}在", "{}和", "在{}", "和{}", "与{}"],
}


def variants(name: str, language: str) -> list[str]:
    """Return a name, and the other ways in which it is typed."""
    found = {name: None}
    for change in [*_ANY_LANGUAGE, *_CHANGES.get(language, [])]:
        found |= dict.fromkeys(filter(None, map(change, list(found))))
    return list(found)


def as_patterns(names: Iterable[str], language: str) -> dict[str, list[str]]:
    """Cut names as `tokens()` does under its usual options. Join the words with spaces."""
    found: dict[str, dict[str, None]] = {name: {} for name in names}
    for split in (False, True):
        for bare in (False, True):
            cut = tokens(list(found), remove_punct=bare, split_hyphens=split, split_elisions=split)
            for patterns, words in zip(found.values(), cut, strict=True):
                patterns[" ".join(words)] = None
    for name, pattern in _in_contexts(list(found), _CONTEXTS.get(language, [])):
        found[name][pattern] = None
    if language == "en":
        for patterns in found.values():
            patterns |= dict.fromkeys([_FUNCTION_WORD.sub("", pattern) for pattern in patterns])
    return {name: list(filter(None, patterns)) for name, patterns in found.items()}


def _in_contexts(names: list[str], contexts: list[str]) -> Iterator[tuple[str, str]]:
    """Yield each name with the tokens that overlap it in each context."""
    names = [name for name in names if " " not in name]
    for context in contexts:
        start = context.index("{")
        cut = tokens([context.format(name) for name in names])
        for name, words in zip(names, cut, strict=True):
            ends = zip(words, accumulate(map(len, words)), strict=True)
            kept = [w for w, end in ends if start < end and end - len(w) < start + len(name)]
            yield name, " ".join(kept)
