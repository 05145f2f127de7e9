"""The names of places in one language, from CLDR, GeoNames and the lists in names/."""

import tomllib
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from importlib import resources
from typing import Any

import regex

from polisemi.interface.extras import import_extra
from polisemi.methods.geo.cities import City, main_cities
from polisemi.methods.geo.inflection import plural_demonym
from polisemi.methods.geo.regions import CODES

# Which of GeoNames' other names can be told by their letters to be in a language. Short ones are
# too often common words.
_SCRIPTS = {
    "ar": "[\u0621-\u063a\u0641-\u064a ]{5,}",
    "he": "[\u05d0-\u05ea' ]{5,}",
    "ja": r"[\p{Katakana}ー・]{3,}",
    "ru": "[А-Я][а-яёА-Я -]{4,}",
    "zh": r"\p{Han}{2,}",
}
_HAN_COUNTRIES = ("CN", "HK", "JP", "KP", "KR", "MO", "TW")

Name = tuple[str, str]  # a country's code, and a name


@dataclass(frozen=True)
class Names:
    """The names of one language, and the exceptions that names/README.md explains."""

    language: str
    countries: list[Name]
    cities: list[Name]
    cased: list[str]
    dropped: list[str]
    ignored: list[str]


def names_in(lang: str) -> Names:
    """Gather the names for a language code."""
    locale = _locale(lang)
    traditional = locale.script == "Hant"
    own = _lists(f"{locale.language}_hant" if traditional else locale.language)
    locales = [locale, *map(_locale, own.get("locales", []))]
    countries = [
        (code, one.territories[code])
        for one in locales
        for code in CODES
        if code in one.territories
    ]
    if len(countries) < len(CODES) / 2:
        raise ValueError(f'CLDR names few countries in the language "{lang}": choose another')
    countries += _by_country(own.get("countries", {}))
    for code, word in _by_country(own.get("demonyms", {})):
        countries += [(code, form) for form in (word, *plural_demonym(word))]

    unfit = _items(_lists("all")["cities"])
    cities = [city for city in main_cities() if city.name not in unfit]
    named = [(city.country, name) for city in cities for name in _city_names(city, locales)]
    return Names(
        locale.language,
        countries,
        named + _by_country(own.get("cities", {})),
        *(_items(own.get(part, "")) for part in ("cased", "dropped", "ignored")),
    )


def _babel() -> Any:
    return import_extra("babel.core", "geo", "geo_dictionary()")


def _locale(lang: str) -> Any:
    babel = _babel()
    try:
        return babel.Locale.parse(lang.replace("-", "_"))
    except babel.UnknownLocaleError, ValueError:
        raise ValueError(
            f'lang must be a language code such as "en", "ru" or "zh_cn", got "{lang}"'
        ) from None


def _lists(name: str) -> dict[str, Any]:
    file = resources.files(__package__) / "names" / f"{name}.toml"
    return tomllib.loads(file.read_text("utf-8")) if file.is_file() else {}


def _items(text: str) -> list[str]:
    return [item for part in regex.split("[,\n]", text) if (item := part.strip())]


def _by_country(table: dict[str, str]) -> list[Name]:
    return [(code, name) for code, text in table.items() for name in _items(text)]


@cache
def _zones() -> dict[str, list[str]]:
    """Return each country's time zones, also under the older names that CLDR files them by."""
    countries = _babel().get_global("zone_territories")
    zones: dict[str, list[str]] = {code: [] for code in CODES}
    for name, zone in [
        *zip(countries, countries, strict=True),
        *_babel().get_global("zone_aliases").items(),
    ]:
        zones.get(countries.get(zone, ""), []).append(name)
    return zones


def _city_names(city: City, locales: list[Any]) -> Iterator[str]:
    language = locales[0].language
    latin = regex.match(r"\p{Latin}", locales[0].territories.get("FR", ""))
    if latin:
        yield city.name
    # CLDR translates the cities that time zones are named after.
    for zone in _zones()[city.country]:
        english = zone.rpartition("/")[2].replace("_", " ")
        if "/" in zone and (english == city.name or english in city.other_names):
            for locale in locales:
                if name := locale.time_zones.get(zone, {}).get("city", english if latin else None):
                    yield name
    script = _SCRIPTS.get("zh" if language == "ja" and city.country in _HAN_COUNTRIES else "")
    for pattern in filter(None, (script, _SCRIPTS.get(language))):
        for name in filter(regex.compile(pattern).fullmatch, city.other_names):
            if name.count(" ") <= city.name.count(" "):  # more words make a nickname
                yield name
