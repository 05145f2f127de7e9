"""Lists of seed words: reading them from dictionaries and tables, and add_seeds()."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from polisemi._tokens.lookup import LEVELS
from polisemi.display.labels import label
from polisemi.interface import check
from polisemi.interface.calls import public
from polisemi.interface.messages import arg, listing, plural, suggestion, warn, worded
from polisemi.interface.types import Levels, OneOrMore
from polisemi.patterns.dictionary import Dictionary, check_dictionary
from polisemi.patterns.entries import Entry, parse

_SHOWN = 8


type Candidates = Mapping[str, OneOrMore[str]] | pd.DataFrame  # a dictionary, or topics and seeds


class SeedWord(NamedTuple):
    topic: str
    pattern: str


@public
def add_seeds(
    dictionary: Dictionary, candidates: Candidates, *, levels: Levels = LEVELS
) -> Dictionary:
    """Return the dictionary with more seeds, keeping its nesting and its metadata.

    This is the last step of the procedure of Watanabe and Zhou (2020). `as_yaml()` saves it.

    Args:
        dictionary: Seed words for each topic.
        candidates: The seeds to add, all of them: a dictionary, a dict, or rows of a table from
            `screen_seeds()` or `suggest_seeds()`, such as `table[~table.risky]`.
        levels: The levels of a nested dictionary whose keys are the topics.

    >>> seeds = ps.dictionary({"economy": "tax", "defense": "war"})
    >>> ps.as_list(ps.add_seeds(seeds, {"defense": ["army", "war"]}))
    {'economy': ['tax'], 'defense': ['war', 'army']}
    """
    grown = with_seeds(dictionary, candidates, levels)
    warn_of_shared(seeds_of(grown, levels))
    return grown


def with_seeds(dictionary: Dictionary, candidates: Any, levels: Any) -> Dictionary:
    """Put each new seed under the highest key that has its topic's name."""
    known, counted = set(seeds_of(dictionary, levels)), check.integers("levels", levels, 1)
    waiting: dict[str, list[str]] = defaultdict(list)
    for seed in read_candidates(candidates, dictionary, levels):
        if seed not in known:
            waiting[seed.topic].append(seed.pattern)

    def grown(entry: Entry, path: tuple[str, ...], level: int) -> Entry:
        patterns = (*entry.patterns, *waiting.pop(".".join(path), ()))
        children = {
            key: grown(child, (*path, key) if level in counted else path, level + 1)
            for key, child in entry.children.items()
        }
        return Entry(patterns, children)

    return replace(dictionary, root=grown(dictionary.root, (), 1))


def topic_level(dictionary: Dictionary, level: int | None) -> int:
    """Check a `level` argument. By default a key that only wraps all the others is passed over."""
    if level is not None:
        if not dictionary.flat(level := check.integer("level", level, 1)):
            lower = t"choose a lower {arg('level')}"
            raise ValueError(worded(t"the dictionary has no keys at level {level}: " + lower))
        return level
    keys, level = dictionary.root.children, 1
    while len(keys) == 1 and not (only := next(iter(keys.values()))).patterns and only.children:
        keys, level = only.children, level + 1
    if level > 1:
        warn(
            worded(
                t"the dictionary has one top key, so the topics are those at "
                t"{arg('level', level)}, {listing(keys)}: to make one topic of them all, pass "
                t"{arg('level', 1)}"
            )
        )
    elif len(keys) == 1 and (below := next(iter(keys.values())).children):
        fix = worded(t"pass {arg('level', 2)} for {listing(below)}")
        warn(worded(t"the dictionary has one top key, and so one topic: {fix}"))
    return topic_level(dictionary, level)


def seeds_of(dictionary: Dictionary, levels: Any) -> list[SeedWord]:
    """Return each seed of each topic once."""
    if not (keyed := check_dictionary(dictionary).flat(levels)):
        raise ValueError(f"the dictionary has no keys at levels={levels}")
    return _from_keys(keyed)


def read_candidates(candidates: Any, dictionary: Dictionary, levels: Any) -> list[SeedWord]:
    """Read a `candidates` argument, whose topics must be keys of the dictionary."""
    if isinstance(candidates, pd.DataFrame):
        seeds = _from_table(candidates)
    elif isinstance(candidates, Mapping):
        root = candidates.root if isinstance(candidates, Dictionary) else parse(candidates)
        # A flat list may name the topics of a nested dictionary, as "economy.tax".
        seeds = _from_keys(
            root.flat(check.integers("levels", levels) if root.depth() > 1 else None)
        )
    else:
        raise TypeError(
            "candidates must be a dictionary, a dict of topics and words, or a DataFrame with the "
            f"columns topic and seed, got {check.shown(candidates)}"
        )
    topics = check_dictionary(dictionary).flat(levels)
    if unknown := list(dict.fromkeys(seed.topic for seed in seeds if seed.topic not in topics)):
        raise ValueError(
            f"the candidates have topics that the dictionary lacks, {listing(unknown)}: "
            f"{suggestion(unknown[0], topics)}"
        )
    return seeds


def warn_of_shared(seeds: Iterable[SeedWord]) -> None:
    """Name the seeds that are listed under several topics."""
    topics: dict[str, dict[str, None]] = defaultdict(dict)
    for seed in seeds:
        topics[seed.pattern.lower()][seed.topic] = None
    if shared := [f'"{seed}" ({", ".join(t)})' for seed, t in topics.items() if len(t) > 1]:
        warn(
            f"found {plural(len(shared), 'seed')} under more than one topic, which blurs those "
            f"topics: {first_few(shared)}. Keep each under one"
        )


def warn_of_absent(patterns: Collection[str], noun: str) -> None:
    """Name the seeds that never occur, if there are any."""
    if len(patterns):
        warn(
            f"{plural(len(patterns), noun)} matched nothing in the texts: {listing(patterns)}. "
            "Check the spelling, and compound phrases before removing their stopwords"
        )


def first_few(items: list[str]) -> str:
    """Join the first few items, and count the rest."""
    more = f" and {len(items) - _SHOWN:,} more" if len(items) > _SHOWN else ""
    return ", ".join(items[:_SHOWN]) + more


def _from_keys(keyed: dict[str, list[str]]) -> list[SeedWord]:
    return _distinct(SeedWord(topic, word) for topic, words in keyed.items() for word in words)


def _from_table(table: pd.DataFrame) -> list[SeedWord]:
    if not {"topic", "seed"} <= set(table.columns):
        raise ValueError(
            f"candidates needs the columns topic and seed, got {listing(table.columns)}"
        )
    pairs = table[["topic", "seed"]]
    if len(gaps := np.flatnonzero(pairs.isna().any(axis=1))):
        raise ValueError(f"row {gaps[0] + 1} of the candidates lacks its topic or its seed")
    rows = pairs.itertuples(index=False)
    return _distinct(SeedWord(label(t).strip(), " ".join(label(s).split())) for t, s in rows)


def _distinct(seeds: Iterable[SeedWord]) -> list[SeedWord]:
    return [seed for seed in dict.fromkeys(seeds) if seed.pattern]
