"""Where each seed occurs. The tokens are searched once, however many dictionaries are tried."""

from collections import Counter
from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from polisemi._tokens.lookup import LEVELS, find_keys, outermost
from polisemi._tokens.object import Tokens
from polisemi._tokens.rows import spell
from polisemi.core import check
from polisemi.core.arrays import Flags, Positions, offsets_of
from polisemi.methods.seeds.words import first_few, read_candidates, seeds_of, warn_of_absent
from polisemi.patterns.dictionary import Dictionary


class Matching(NamedTuple):
    """The options of `tokens_lookup()` that say how a dictionary is matched."""

    levels: Any = LEVELS
    valuetype: str = "glob"
    case_insensitive: bool = True


class SeedHits:
    """The matches of a dictionary's seeds, which are numbered first, and then of candidates."""

    def __init__(
        self, toks: Tokens, dictionary: Dictionary, matching: Matching, candidates: Any = None
    ) -> None:
        self.toks = check.instance("toks", toks, Tokens, "call tokens() first")
        if not len(toks):
            raise ValueError("toks has no documents")
        own = seeds_of(dictionary, matching.levels)
        added = (
            [] if candidates is None else read_candidates(candidates, dictionary, matching.levels)
        )
        self.topics = pd.Index(list(dictionary.flat(matching.levels)))
        self.seeds = own + added
        self.own, self.candidates = np.split(np.arange(len(self.seeds)), [len(own)])
        self.topic_of = self.topics.get_indexer(pd.Index([seed.topic for seed in self.seeds]))
        # Under this rule a longer match hides those within it, so a seed can take a label away.
        self.hiding = dictionary.rules.nested_scope == "dictionary"

        patterns = [[seed.pattern] for seed in self.seeds]
        self._found, seed_of = find_keys(
            toks, patterns, dictionary.rules, matching.valuetype, matching.case_insensitive, None
        )
        self._seed_at = seed_of[self._found.patterns]
        narrow = self._seed_at.astype(np.min_scalar_type(len(self.seeds)))  # for a radix sort
        self._by_seed = np.argsort(narrow, kind="stable")
        self._offsets = offsets_of(np.bincount(self._seed_at, minlength=len(self.seeds)))

    def rows(self, seed: int) -> Positions:
        """Return the documents in which a seed occurs, in rising order."""
        rows = self._found.rows[self._matches(seed)]
        return rows[np.diff(rows, prepend=-1) > 0]

    def coverage(self, seeds: Iterable[int]) -> list[float]:
        """Return the share of documents in which each seed occurs."""
        return [len(self.rows(seed)) / len(self.toks) for seed in seeds]

    def words(self, seed: int) -> str:
        """List the words that a seed matches, the most frequent first."""
        if not len(matches := self._matches(seed)):
            return ""
        found = self._found.where(matches)
        numbers, spelt = spell(self.toks.ids, self.toks.types, found.starts, found.stops, " ")
        counts = Counter[str]()
        for word, count in zip(spelt.to_pylist(), np.bincount(numbers).tolist(), strict=True):
            counts[word.lower()] += count
        return first_few(sorted(counts, key=lambda word: (-counts[word], word)))

    def members(self, chosen: Flags | None = None, within: Positions | None = None) -> Flags:
        """Flag for each topic (rows) the documents that the `chosen` seeds give it.

        By default those are all the seeds. `within` limits the documents, in rising order.
        """
        at = np.arange(len(self._seed_at)) if within is None else self._in(within)
        at = at if chosen is None else at[chosen[self._seed_at[at]]]
        rows, topics = self._found.rows[at], self.topic_of[self._seed_at[at]].astype(np.int32)
        if self.hiding:
            kept, _ = outermost(self.toks, self._found.where(at), topics, "dictionary")
            rows, topics = rows[kept], topics[kept]
        width = len(self.toks if within is None else within)
        members = np.zeros((len(self.topics), width), dtype=np.bool_)
        members[topics, rows if within is None else np.searchsorted(within, rows)] = True
        return members

    def table(self, seeds: Positions) -> pd.DataFrame:
        """Start a table with a row for each of these seeds."""
        return pd.DataFrame([self.seeds[i] for i in seeds], columns=["topic", "seed"], dtype=str)

    def warn_of_absent(self, seeds: Positions, noun: str) -> None:
        """Name those of these seeds that never occur."""
        warn_of_absent([self.seeds[i].pattern for i in seeds if not len(self._matches(i))], noun)

    def _in(self, rows: Positions) -> Positions:
        """Return the matches in these documents."""
        starts, stops = np.searchsorted(self._found.rows, [rows, rows + 1])
        offsets = offsets_of(stops - starts)
        return np.asarray(np.arange(offsets[-1]) + np.repeat(starts - offsets[:-1], stops - starts))

    def _matches(self, seed: int) -> Positions:
        return self._by_seed[self._offsets[seed] : self._offsets[seed + 1]]
