"""geo_dictionary()."""

import re
from collections import defaultdict
from collections.abc import Iterable
from functools import cache

from polisemi.interface import check
from polisemi.interface.calls import public
from polisemi.methods.geo.inflection import hyphenated, inflected
from polisemi.methods.geo.regions import REGIONS
from polisemi.methods.geo.sources import Name, Names, names_in
from polisemi.methods.geo.spelling import as_patterns, variants
from polisemi.objects.metadata import Metadata
from polisemi.patterns.dictionary import Dictionary
from polisemi.patterns.entries import Entry, merged
from polisemi.patterns.rules import Rules


@public
def geo_dictionary(lang: str = "en") -> Dictionary:
    """Return a dictionary of countries for Newsmap. R: `data_dictionary_newsmap_en` and so on.

    Its three levels are region, subregion and ISO code. The patterns are the names of countries
    (from Unicode's CLDR), their capitals and main cities (from GeoNames), and model-written short
    names and English demonyms. `tokens_lookup()` takes the longest name at each place, and heeds
    case only in names that are also words, such as "US". So look up before lowering the case.
    It needs the extra `geo`.

    Args:
        lang: A language code. These have inflected forms and short names: "ar", "de", "en", "es",
            "fr", "he", "it", "ja", "pt", "ru", "tr", "zh_cn" and "zh_tw". Other languages of
            CLDR have only its names.

    >>> toks = ps.tokens("Let us visit Turkey, South Sudan and the U.S.")
    >>> ps.as_character(ps.tokens_lookup(toks, ps.geo_dictionary("en"), levels=3))
    ['TR', 'SS', 'US']
    """
    root, rules = _built(check.text("lang", lang))
    settings = {"valuetype": "glob", "separator": " "} | rules.settings()
    return Dictionary(root=root, metadata=Metadata(object=settings))


@cache
def _built(lang: str) -> tuple[Entry, Rules]:
    names = names_in(lang)
    forms = _Forms(names)
    countries, cities = forms.plain(names.countries), forms.plain(names.cities)
    owners = _owners([countries, cities, forms.derived(countries), forms.derived(cities)])
    by_country: defaultdict[str, list[str]] = defaultdict(list)
    for pattern, code in owners.items():
        by_country[code].append(pattern)

    cased = forms.words(forms.plain(("", name) for name in names.cased))
    if names.language != "en":  # only the English names of cities were checked against words
        cased |= forms.words(cities) - forms.words(countries)
    cased &= {word for pattern in owners for word in pattern.split(" ") if word != word.lower()}
    ignored = forms.plain(("", name) for name in names.ignored)
    phrases = dict.fromkeys(pattern for _, pattern in ignored + forms.derived(ignored))

    def part(codes: str) -> Entry:
        return merged((code, Entry(tuple(by_country[code]))) for code in codes.split())

    root = merged(
        (region, merged((name, part(codes)) for name, codes in parts.items()))
        for region, parts in REGIONS.items()
    )
    return root, Rules(frozenset(cased), tuple(phrases), "dictionary")


class _Forms:
    """Turns the names of one language into patterns."""

    def __init__(self, names: Names) -> None:
        self._language = names.language
        self._dropped = set(names.dropped)
        self._capitals = {name: [name, name.upper()] for name in names.cased}
        texts = [name for _, name in names.countries + names.cities] + names.cased + names.ignored
        self._variants = {text: self._typed(text) for text in texts}
        spelt = (variant for found in self._variants.values() for variant in found)
        self._patterns = as_patterns(spelt, self._language)
        # "Guinea-*" would claim Guinea-Bissau.
        compounds = (p for _, p in self.plain(names.countries) if re.search(r"\w-\w", p))
        self._parts = {part for pattern in compounds for part in pattern.split("-")}

    def _typed(self, name: str) -> list[str]:
        found = [] if name in self._dropped else variants(name, self._language)
        return [way for variant in found for way in self._capitals.get(variant, [variant])]

    def plain(self, names: Iterable[Name]) -> list[Name]:
        """Return the patterns for names as they stand in a list."""
        found = (
            (code, pattern)
            for code, name in names
            for variant in self._variants[name]
            if variant not in self._dropped
            for pattern in self._patterns[variant]
        )
        return list(dict.fromkeys(found))

    def derived(self, patterns: list[Name]) -> list[Name]:
        """Return the inflected and hyphenated forms of plain patterns."""
        found = []
        for code, pattern in patterns:
            if "(" in pattern:  # beside a wildcard, R would read it as a regular expression
                continue
            forms = inflected(pattern, self._language)
            if pattern not in self._parts or " " in pattern:
                forms += hyphenated(pattern, self._language)
            found += [(code, form) for form in forms if form not in self._dropped]
        return found

    def words(self, patterns: list[Name]) -> set[str]:
        """Return the words in all forms of plain patterns."""
        return {w for _, pattern in patterns + self.derived(patterns) for w in pattern.split(" ")}


def _owners(ranks: list[list[Name]]) -> dict[str, str]:
    """Give each pattern to the country that claims it at the best rank, or to none in a tie."""
    owners: dict[str, str] = {}
    settled: dict[str, set[str]] = {}
    for claims in ranks:
        claimants: defaultdict[str, set[str]] = defaultdict(set)
        for code, pattern in claims:
            claimants[pattern.lower()].add(code)
        settled = claimants | settled
        owners |= {pattern: code for code, pattern in claims if settled[pattern.lower()] == {code}}
    return owners
