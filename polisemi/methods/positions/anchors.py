"""What gives a scale its meaning: documents with known scores, or the seed words of two poles."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from polisemi._dfm.lookup import find_features
from polisemi._tokens.dictionary import dictionary
from polisemi.frames.numbers import to_numbers
from polisemi.interface import check
from polisemi.interface.messages import arg, listing, suggestion, warn, worded
from polisemi.methods.language import cut_like_texts
from polisemi.methods.prepare import Prepared
from polisemi.models.lss.seeds import as_seedwords
from polisemi.objects.documents import Documents
from polisemi.patterns.dictionary import Dictionary
from polisemi.text.strings import nfc

type Anchors = Mapping[str, float] | pd.Series
"""A number for each of some names."""


def found_among(option: str, wanted: Sequence[Any], names: Sequence[str], what: str) -> list[str]:
    """Return the names that a user meant, whatever their case, spacing or file extension."""
    alike: dict[str, list[str]] = {}
    for name in names:
        alike.setdefault(_loosely(name), []).append(name)
    found, exact = [], set(names)
    for name in map(str, wanted):
        if len(meant := [name] if name in exact else alike.get(_loosely(name), [])) != 1:
            fix = suggestion(name, names)
            raise ValueError(worded(t'{arg(option)} has "{name}", which names no {what}: {fix}'))
        if meant[0] in found:
            raise ValueError(worded(t'{arg(option)} names "{meant[0]}" twice'))
        found += meant
    return found


def _loosely(name: str) -> str:
    bare = re.sub(r"\.(txt|docx?|pdf|html?|odt|rtf|md)$", "", nfc(name).casefold().strip())
    return re.sub(r"[\s_]+", " ", bare)


def reference_scores(reference: Anchors | str, documents: Documents) -> "pd.Series[float]":
    """Check a `reference` argument, and return a score or NaN for each document, by name."""
    names = documents.name_index
    if isinstance(reference, str):
        if reference not in (variables := documents.variables):
            fix = suggestion(reference, variables.columns)
            raise ValueError(worded(t"{arg('reference', reference)} names no docvar: {fix}"))
        reference = variables[reference].set_axis(names)
    scores = _numbers("reference", reference)
    scores.index = pd.Index(found_among("reference", list(scores.index), list(names), "document"))
    if scores.nunique() < 2:
        raise ValueError(worded(t"{arg('reference')} must give two documents different scores"))
    if len(scores) == len(names):
        raise ValueError(worded(t"{arg('reference')} scores every document, so none is left"))
    return scores.reindex(names)


def _numbers(option: str, given: Any) -> "pd.Series[float]":
    if not isinstance(given, Mapping | pd.Series):
        raise TypeError(f"{option} must be a dict or a Series, got {check.shown(given)}")
    values = pd.Series(given, dtype=object).dropna()
    if len(odd := values[~np.isfinite(numbers := to_numbers(values).astype(float))]):
        raise ValueError(worded(t"{arg(option)} must hold numbers, but has {listing(odd, 3)}"))
    return numbers


def seed_scores(seeds: Any, poles: Sequence[str] | None) -> dict[str, float]:
    """Check a `seeds` argument, and return each pattern's polarity. Phrases keep their spaces."""
    is_keyed = isinstance(seeds, Mapping) and not any(
        isinstance(value, int | float) for value in seeds.values()
    )
    if not is_keyed:
        check.unused("with seeds that have scores", poles=poles is not None)
        scores = _numbers("seeds", seeds)
    else:
        keyed: Any = seeds if isinstance(seeds, Dictionary) else dictionary(seeds)
        while len(keyed) == 1 and isinstance(inner := keyed[next(iter(keyed))], Mapping):
            keyed = inner
        if poles is None and len(keyed) != 2:
            raise ValueError(
                worded(
                    t"{arg('seeds')} must have a key for each of two poles, but has "
                    t"{listing(list(keyed))}: keep two, or choose them with {arg('poles')}"
                )
            )
        keys = list(keyed)[::-1] if poles is None else poles
        lower, upper = found_among("poles", keys, list(keyed), "key of the seeds")
        scores = as_seedwords(keyed, upper, lower, concatenator=" ")
    if len(both := scores.index[scores.groupby(level=0).transform("nunique") > 1]):
        raise ValueError(f"the seeds {listing(both.unique())} are at both poles: keep each at one")
    if not scores.min() < 0 < scores.max():
        raise ValueError(worded(t"{arg('seeds')} needs words at both poles, above and below 0"))
    return {nfc(str(word).lower()): score for word, score in scores.items() if score}


def as_patterns(seeds: dict[str, float]) -> Dictionary:
    """Return a key for each seed, whose pattern is cut into words as texts are."""
    return cut_like_texts(dictionary({seed: seed for seed in seeds}))


def seed_matches(seeds: dict[str, float], prepared: Prepared) -> "pd.Series[Any]":
    """Return the words of the dfm that each seed matches, in a row for each."""
    keyed = {seed: list(words) for seed, words in as_patterns(seeds).items()}
    keyed = prepared.as_counted(keyed) if prepared.settings.get("stem") else keyed
    keyed = {seed: [word.replace(" ", "_") for word in words] for seed, words in keyed.items()}
    found = find_features(prepared.dfm, (w for own in keyed.values() for w in own), "glob", True)
    features = prepared.dfm.features
    matches = {
        seed: sorted({features[column] for word in words for column in found[word]})
        for seed, words in keyed.items()
    }
    for sign, end in (-1, "lower"), (1, "upper"):
        if not any(matches[seed] for seed in seeds if seeds[seed] * sign > 0):
            lost = listing([seed for seed in seeds if seeds[seed] * sign > 0])
            raise ValueError(
                f"the texts have no seed of the {end} pole ({lost}), once stopwords and rare "
                "words are removed: add some"
            )
    if lost_seeds := [seed for seed, words in matches.items() if not words]:
        warn(f"the seeds {listing(lost_seeds)} are not in the texts, or are stopwords or too rare")
    return _closest(pd.Series(matches, dtype=object).explode().dropna(), seeds)


def _closest(matches: "pd.Series[Any]", seeds: dict[str, float]) -> "pd.Series[Any]":
    """A word that both poles match goes to the longer seed: "tax cut*" and not "tax*"."""
    own = matches.index.to_series()
    lengths, words = own.str.replace("*", "").str.len(), matches.to_numpy()
    is_upper = (own.map(seeds) > 0).to_numpy()
    longest = lengths.groupby([words, is_upper]).transform("max").to_numpy()
    return pd.Series(matches[longest == lengths.groupby(words).transform("max").to_numpy()])


def phrases_of(words: Sequence[str], stem: bool) -> Dictionary | None:
    """Return the phrases among a model's words, which new texts need to have joined too."""
    phrases = [word.replace("_", " ") for word in words if re.fullmatch(r"[^_]+(_[^_]+)+", word)]
    # A phrase was stemmed as one word, which may have changed its last letter.
    phrases = [f"{phrase.removesuffix('i')}*" for phrase in phrases] if stem else phrases
    return dictionary({"phrases": phrases}) if phrases else None
