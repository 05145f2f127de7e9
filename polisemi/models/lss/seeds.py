"""Seed words with their polarity, and the terms that a model scores."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, Literal

import numpy as np
import pandas as pd

from polisemi.interface import check
from polisemi.interface.calls import public
from polisemi.interface.messages import arg, listing, warn, worded
from polisemi.interface.types import OneOrMore
from polisemi.patterns.dictionary import Dictionary
from polisemi.patterns.matcher import Matcher
from polisemi.text.strings import index_of

type Weighted = Mapping[str, float] | pd.Series | OneOrMore[str]
"""Words or glob patterns, each of which has a number if they are a dict or a Series."""

type Seeds = Weighted | Dictionary
"""Patterns with their polarity. Those that have no number count 1."""

_STOCK = {
    "sentiment": (
        "good nice excellent positive fortunate correct superior",
        "bad nasty poor negative unfortunate wrong inferior",
    ),
    "ideology": (
        "deficit austerity unstable recession inflation currency workforce",
        "poor poverty free benefits prices money workers",
    ),
}


@public
def seedwords(
    type: Literal["sentiment", "ideology", "pos-neg", "left-right"],
) -> "pd.Series[float]":
    """Return 14 English seed words with their polarity. R: `LSX::seedwords()`.

    Args:
        type: "sentiment" or "pos-neg" for those of Turney and Littman (2003), and "ideology" or
            "left-right" for LSX's words about the economy.

    >>> ps.seedwords("sentiment")[["good", "bad"]].tolist()
    [1.0, -1.0]
    """
    poles = _STOCK["sentiment" if type in ("sentiment", "pos-neg") else "ideology"]
    return as_seedwords([words.split() for words in poles])


@public
def as_seedwords(
    x: Dictionary | Mapping[str, OneOrMore[str]] | Sequence[OneOrMore[str]],
    upper: OneOrMore[int | str] | None = 1,
    lower: OneOrMore[int | str] | None = 2,
    *,
    concatenator: str = "_",
) -> "pd.Series[float]":
    """Return 1 for the words of one pole and -1 for the other's. R: `LSX::as.seedwords()`.

    Args:
        x: A dictionary, or a dict or list of lists of words.
        upper: The keys of the upper pole, by name or by position from 1. None leaves it out.
        lower: Those of the lower pole.
        concatenator: What joins the words of a phrase, as in `tokens_compound()`.

    >>> ps.as_seedwords({"market": ["free trade"], "state": ["union*"]}).to_dict()
    {'free_trade': 1.0, 'union*': -1.0}
    """
    if not isinstance(x, Mapping | list | tuple):
        raise TypeError(f"x must be a dictionary, a dict or a list, got {check.shown(x)}")
    check.text("concatenator", concatenator)
    keys = list(x) if isinstance(x, Mapping) else []
    groups = list(x.values() if isinstance(x, Mapping) else x)

    def pole(name: str, chosen: Any) -> list[str]:
        places = [
            keys.index(check.choice(name, key, keys))
            if isinstance(key, str)
            else check.integer(name, key, 1, len(groups)) - 1
            for key in ([] if chosen is None else check.vector(chosen))
        ]
        words = dict.fromkeys(word for place in places for word in _flat(groups[place]))
        return [word.replace(" ", concatenator) for word in words]

    high, low = pole("upper", upper), pole("lower", lower)
    return pd.Series([1.0] * len(high) + [-1.0] * len(low), index_of(high + low), np.float64)


def _flat(group: Any) -> list[str]:
    if isinstance(group, Dictionary):
        return group.patterns()
    if isinstance(group, Mapping):
        return [word for inner in group.values() for word in _flat(inner)]
    return check.texts("x", group)


def stored(name: str, given: Seeds) -> "pd.Series[float] | list[str] | Dictionary":
    """Check seeds or terms, and return them in the form that R can be given."""
    if isinstance(given, Dictionary):
        return given
    is_numbers = isinstance(given, pd.Series) and pd.api.types.is_numeric_dtype(given)
    if not (is_numbers or isinstance(given, Mapping)):
        return check.texts(name, sorted(given) if isinstance(given, set | frozenset) else given)
    numbers = pd.Series(given)
    if not (
        check.are_strings(numbers.index)
        and pd.api.types.is_numeric_dtype(numbers)
        and np.isfinite(values := numbers.to_numpy(np.float64, na_value=np.nan)).all()
    ):
        fix = ": for lists of words, call as_seedwords() first" if name == "seeds" else ""
        raise ValueError(worded(t"{arg(name)} must have one finite number for each word{fix}"))
    return pd.Series(values, numbers.index.rename(None))


def patterns_of(given: Seeds) -> list[str]:
    """Return the patterns of seeds or terms, without their numbers."""
    kept = stored("terms", given)
    if isinstance(kept, Dictionary):
        return kept.patterns()
    return kept.index.tolist() if isinstance(kept, pd.Series) else kept


def seed_weights(seeds: Seeds, features: Sequence[str], nested: bool) -> "pd.Series[float]":
    """Return the weight of each feature that a seed matches. One that two match is there twice."""
    if isinstance(seeds, Dictionary) and len(seeds) > 1:
        warn("all keys of the dictionary count as one pole: for two, call as_seedwords() first")
    patterns = patterns_of(given := stored("seeds", seeds))
    polarity = given.to_numpy() if isinstance(given, pd.Series) else np.ones(len(patterns))
    matches = list(map(Matcher(features, "glob", case_insensitive=False).find, patterns))
    sizes = np.array([len(found) for found in matches], dtype=np.int64)
    if not sizes.any():
        raise ValueError(
            f"no seed word is among the features (case counts): {listing(patterns) or 'none given'}"
        )
    for sign, pole in (1, "upper"), (-1, "lower"):
        if (at_pole := np.sign(polarity) == sign).any() and not sizes[at_pole].any():
            warn(f"no seed word of the {pole} pole is among the features, so the scale has one end")

    # A pole's weight is shared by its patterns, even those that match nothing, or by its words.
    side = (polarity > 0).astype(np.intp)
    shares = np.bincount(side)[side] * sizes if nested else np.bincount(side, sizes)[side]
    words = [features[i] for found in matches for i in found]
    return pd.Series(np.repeat(polarity, sizes) / np.repeat(shares, sizes), words)


def term_weights(terms: Weighted | None, features: Sequence[str]) -> "pd.Series[float]":
    """Return the features to score, each with the number by which its score is multiplied."""
    words: Iterable[str] = filter(None, features)
    if terms is not None:
        if isinstance(given := stored("terms", terms), pd.Series):
            if (given < 0).any() or not given.index.is_unique:
                raise ValueError("terms must have one weight for each word, which is not negative")
            if len(unknown := given.index.difference(list(features))):
                raise ValueError(f"terms has words that are not features: {listing(unknown)}")
            return given
        find = Matcher(features, "glob", case_insensitive=False).find
        words = (features[i] for pattern in patterns_of(given) for i in find(pattern))
    if not (unique := list(dict.fromkeys(words))):
        raise ValueError(worded(t"{arg('terms')} matches no feature (case counts)"))
    return pd.Series(1.0, unique)
