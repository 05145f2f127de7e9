"""Where each seed occurs. The tokens are searched once, however many dictionaries are tried."""

from collections import Counter, defaultdict
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from polisemi._dfm.create import dfm
from polisemi._dfm.object import Dfm
from polisemi._tokens.lookup import LEVELS, find_keys, outermost, tokens_lookup
from polisemi._tokens.object import Tokens
from polisemi._tokens.rows import spell
from polisemi.compute.arrays import Flags, Positions, offsets_of
from polisemi.interface import check
from polisemi.methods.seeds.words import first_few, read_candidates, seeds_of, warn_of_absent
from polisemi.patterns.dictionary import Dictionary


class Matching(NamedTuple):
    """The options of `tokens_lookup()` that say how a dictionary is matched."""

    levels: Any = LEVELS
    valuetype: Any = "glob"
    case_insensitive: bool = True


def check_toks(toks: Tokens) -> Tokens:
    """Check the argument in which seeds are looked for."""
    return check.instance("toks", toks, Tokens, "call tokens() first")


def key_counts(toks: Tokens, dictionary: Dictionary, **matching: Any) -> Dfm:
    """Return how many seeds of each key each document has. The keys keep their case."""
    return dfm(tokens_lookup(toks, dictionary, **matching), tolower=False)


class SeedHits:
    """The matches of a dictionary's seeds, which are numbered first, and then of candidates."""

    def __init__(
        self, toks: Tokens, dictionary: Dictionary, matching: Matching, candidates: Any = None
    ) -> None:
        self.toks = check_toks(toks)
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
        by_seed = np.argsort(narrow, kind="stable")
        seeds, rows = self._seed_at[by_seed], self._found.rows[by_seed]
        is_new = (np.diff(seeds, prepend=-1) != 0) | (np.diff(rows, prepend=-1) != 0)
        self._rows: Positions = rows[is_new]
        self.documents = np.bincount(seeds[is_new], minlength=len(self.seeds))  # that have each
        self._offsets = offsets_of(self.documents)

    def rows(self, seed: int) -> Positions:
        """Return the documents in which a seed occurs, in rising order."""
        return self._rows[self._offsets[seed] : self._offsets[seed + 1]]

    def words(self, seeds: Positions) -> list[str]:
        """List the words that each of these seeds matches, the most frequent first."""
        at = np.flatnonzero(np.isin(self._seed_at, seeds))
        found = self._found.where(at)
        numbers, spelt = spell(self.toks.ids, self.toks.types, found.starts, found.stops, " ")
        words = [word.lower() for word in spelt.to_pylist()]
        pairs = self._seed_at[at].astype(np.int64) * len(words) + numbers
        counts = defaultdict[int, Counter[str]](Counter)
        for pair, count in zip(*np.stack(np.unique_counts(pairs)).tolist(), strict=True):
            counts[pair // len(words)][words[pair % len(words)]] += count
        by_seed = (counts[seed] for seed in seeds.tolist())
        return [
            first_few(sorted(sorted(own), key=own.__getitem__, reverse=True)) for own in by_seed
        ]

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
        warn_of_absent([self.seeds[i].pattern for i in seeds if not self.documents[i]], noun)

    def _in(self, rows: Positions) -> Positions:
        """Return the matches in these documents."""
        starts, stops = np.searchsorted(self._found.rows, [rows, rows + 1])
        offsets = offsets_of(stops - starts)
        return np.asarray(np.arange(offsets[-1]) + np.repeat(starts - offsets[:-1], stops - starts))
