"""The forms that a name takes in a sentence.

Forms are spelt out, since a wildcard at the end of "India" would also match "Indiana". A wildcard
stands only beyond an apostrophe or a hyphen, where the name has certainly ended.
"""

import re
from collections.abc import Callable, Iterator

_APOSTROPHES = "'’"

# Endings, and what replaces each in the genitive, dative, accusative, instrumental and
# prepositional. The first row that fits a word applies, and "/" parts alternatives.
_RUSSIAN = [
    ("ая", "ой ой ую ой ой"),
    ("ые", "ых ым ые ыми ых"),
    ("ие", "их им ие ими их"),
    ("ое", "ого ому ое ым ом"),
    ("ый", "ого ому ый ым ом"),
    ("ий", "ого ому ий им ом"),
    ("ия", "ии ии ию ией ии"),
    ("ии", "ий иям ии иями иях"),
    ("(?<=[оО]стров)а", "ов ам а ами ах"),
    ("(?<=ств)о", "а у о ом е"),
    ("(?<=[гкхжчшщ])а", "и е у ой/ей е"),
    ("(?<![аеиоуэ])а", "ы е у ой/ей е"),
    ("я", "и е ю ей е"),
    ("ы", "ов/ ам ы ами ах"),
    ("й", "я ю й ем е"),
    ("ь", "я/и ю/и ь ем/ью е/и"),
    ("(?<=Егип)ет", "та ту ет том те"),
    ("(?<=[бвгджзклмнпрстфхцчшщ])", "а у / ом/ем е"),
]


def _english(name: str) -> Iterator[str]:
    return (f"{name}{mark}s" for mark in _APOSTROPHES)


def _elided(name: str) -> Iterator[str]:
    """French "l'Espagne" and Italian "dell'Italia" are one token each."""
    if name[0].lower() in "aeiouhyâåéèêîï":
        yield from (f"*{mark}{name}" for mark in _APOSTROPHES)


def _german(name: str) -> Iterator[str]:
    declined = [name]
    if adjectives := re.match(r"((?:\w+(?:ig?t|isch|lich|ig)e[rs]? )+)(.+)", name):
        declined += [
            re.sub(r"e[rs]? ", end, adjectives[1]) + adjectives[2] for end in ("e ", "en ")
        ]
    for form in declined:
        yield form
        if form.endswith(("lande", "Emirate", "gebiete")):
            yield f"{form}n"
        elif form[-1].islower() and form[-1] not in "sxz":
            yield f"{form}s"


def _turkish(name: str) -> Iterator[str]:
    """Case endings follow an apostrophe. The ending for inhabitants follows the last vowel."""
    yield from (f"{name}{mark}*" for mark in _APOSTROPHES)
    if vowels := re.findall("[aıeiouöü]", name):
        vowel = "ııiiuuüü"["aıeiouöü".index(vowels[-1])]
        yield f"{name}l{vowel}"
        yield f"{name}l{vowel}l{'a' if vowel in 'ıu' else 'e'}r"


def _russian(name: str) -> Iterator[str]:
    words = name.split(" ")
    declined = [_declined(word) for word in words]
    for case in range(5):
        for pick in (0, -1):
            forms = [cases[case][pick] for cases in declined]
            # Words after the head noun stay as they are, as in "Республики Корея".
            for count in range(1, len(words) + 1):
                yield " ".join(forms[:count] + words[count:])
            yield " ".join(words[:-1] + forms[-1:])


def _declined(word: str) -> list[list[str]]:
    for ending, endings in _RUSSIAN if len(word) > 2 else []:
        if found := re.search(f"{ending}$", word):
            stem = word[: found.start()]
            return [[stem + end for end in case.split("/")] for case in endings.split()]
    return [[word]] * 5


def _arabic(name: str) -> Iterator[str]:
    """Conjunctions and prepositions join the word, and "li" takes the article's first letter."""
    for prefix in ("و", "ف", "ب", "ل", "وب", "ول"):
        yield prefix + (name[1:] if prefix.endswith("ل") and name.startswith("ال") else name)


def _hebrew(name: str) -> Iterator[str]:
    """Prefixes join the word. After "be" and "le", an article is dropped."""
    for prefix in ("ב", "ל", "מ", "ו", "ש", "וב", "ול", "ומ", "שב"):
        yield prefix + name
        if prefix[-1] in "בל" and re.match(r"ה\S+ ה", name):
            yield prefix + name[1:]


_RULES: dict[str, Callable[[str], Iterator[str]]] = {
    "ar": _arabic,
    "de": _german,
    "en": _english,
    "fr": _elided,
    "he": _hebrew,
    "it": _elided,
    "ru": _russian,
    "tr": _turkish,
}


def inflected(name: str, language: str) -> list[str]:
    """Return a name's other forms."""
    return list(_RULES[language](name)) if language in _RULES and name[-1].isalpha() else []


def hyphenated(name: str, language: str) -> list[str]:
    """Return the patterns for a name as part of a token, such as "US-led"."""
    joins = language in ("de", "en") and name[-1].isalpha()
    return [f"{name}-*", f"*-{name}"] if joins else []


def plural_demonym(word: str) -> list[str]:
    """Return the English plural, which "Chinese" and "French" lack."""
    return [] if word.endswith(("ese", "sh", "ch", "s", "x", "ic", "gasy")) else [f"{word}s"]
