"""The counts behind AFE and Newsmap, kept up to date as seeds are added."""

import copy
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from polisemi._dfm.checks import check_amounts
from polisemi._dfm.object import Dfm, check_dfm
from polisemi._tokens.object import Tokens
from polisemi.compute.arrays import Floats, Positions
from polisemi.interface import check
from polisemi.methods.seeds.hits import SeedHits
from polisemi.models.rows import group_sums
from polisemi.stats.units import check_same_documents

_ROUNDING = 1e-13  # what is left when equal sums are taken from each other


class Move(NamedTuple):
    """Documents that gain a topic (`sign` 1) or lose it (-1)."""

    topic: int
    rows: Positions
    sign: int = 1


class Change(NamedTuple):
    """What is added to some totals, each of which comes once. The topics are in rising order."""

    topics: Positions
    features: Positions
    values: Floats


class Totals:
    """The totals of the features (columns) in the documents that have each topic (rows).

    A feature's entropy is log(T) - S/T, where T adds up its smoothed totals c and S adds up
    c log(c). Those two sums are kept, so a change costs nothing for the topics that it leaves.
    """

    def __init__(self, counts: Floats, smooth: float) -> None:
        self.counts, self._smooth = counts, check.number("smooth", smooth, 0)
        self._sums = np.zeros((2, counts.shape[1]))
        for totals in counts:
            self._sums += self._terms(totals)

    @property
    def afe(self) -> float:
        return float(_entropy(self._sums).mean())

    def afe_change(self, change: Change) -> float:
        """Return what this change would add to AFE."""
        features, sums = self._after(change)
        rise = float((_entropy(sums) - _entropy(self._sums[:, features])).sum())
        return rise / self.counts.shape[1] if abs(rise) > _ROUNDING * len(features) else 0.0

    def _after(self, change: Change) -> tuple[Positions, Floats]:
        """Return the features that change, and their new sums."""
        before, features = self.counts[change.topics, change.features], change.features
        rises = self._terms(before + change.values) - self._terms(before)
        if len(features) and change.topics[0] != change.topics[-1]:  # a feature may come again
            features, places = np.unique(features, return_inverse=True)
            rises = np.stack([np.bincount(places, row) for row in rises])
        return features, self._sums[:, features] + rises

    def _terms(self, counts: Floats) -> Floats:
        smoothed = counts + self._smooth
        return np.stack([smoothed, smoothed * _log(smoothed)])


class Tally(Totals):
    """The documents that some seeds give each topic, and the totals of the features in them.

    A seed changes only the totals of the features in the documents that it alone labels, so
    trying one costs a pass over those documents, and not over the corpus.
    """

    def __init__(self, x: Dfm, hits: SeedHits, seeds: Positions, smooth: float = 1) -> None:
        check_features(x, hits.toks)
        self._x, self._hits = x.matrix, hits
        self.chosen = np.isin(np.arange(len(hits.seeds)), seeds)
        self.members = hits.members(self.chosen)
        rows, topics = np.nonzero(self.members.T)
        super().__init__(group_sums(self._x, rows, topics, len(hits.topics)), smooth)
        self._covered = np.asarray(self.members.any(axis=0))

    @property
    def coverage(self) -> float:
        return int(np.count_nonzero(self._covered)) / len(self._covered)

    def copy(self) -> "Tally":
        """Return a tally that grows by itself."""
        twin = copy.copy(self)
        for name in ("chosen", "members", "counts", "_sums", "_covered"):
            setattr(twin, name, getattr(self, name).copy())
        return twin

    def newly_covered(self, seed: int) -> int:
        """Count the documents that have this seed and none of the chosen ones."""
        return int(np.count_nonzero(~self._covered[self._hits.rows(seed)]))

    def removals(self, topic: int) -> Iterator[list[Move]]:
        """Yield, for each of a topic's seeds, the moves that leaving it out would make."""
        seeds = np.flatnonzero(self.chosen & (self._hits.topic_of == topic)).tolist()
        found = [self._hits.rows(seed) for seed in seeds]
        times = np.zeros(len(self._covered), dtype=np.int32)
        for rows in found:
            times[rows] += 1
        for seed, rows in zip(seeds, found, strict=True):
            alone = [Move(topic, rows[times[rows] == 1], -1)]
            yield self._again(seed, False) if self._hits.hiding else alone

    def add(self, seed: int) -> list[int]:
        """Add a seed. Return the topics whose documents it changed."""
        moves = self.adding(seed)
        features, sums = self._after(change := self.change(moves))
        self._sums[:, features] = sums
        self.counts[change.topics, change.features] += change.values
        for move in moves:
            self.members[move.topic, move.rows] = move.sign > 0
        self._covered[self._hits.rows(seed)] = self.chosen[seed] = True
        return list({move.topic for move in moves if len(move.rows)})

    def adding(self, seed: int) -> list[Move]:
        """Return the moves that adding a seed would make."""
        if self._hits.hiding:
            return self._again(seed, True)
        rows, topic = self._hits.rows(seed), self._hits.topic_of[seed]
        return [Move(topic, rows[~self.members[topic, rows]])]

    def _again(self, seed: int, present: bool) -> list[Move]:
        """Label a seed's documents afresh, with or without it."""
        rows, chosen = self._hits.rows(seed), self.chosen.copy()
        chosen[seed] = present
        change = self._hits.members(chosen, rows).astype(np.int8) - self.members[:, rows]
        return [
            Move(int(topic), rows[change[topic] == sign], sign)
            for topic in np.flatnonzero(change.any(axis=1))
            for sign in (1, -1)
        ]

    def change(self, moves: list[Move]) -> Change:
        """Return what these moves, in the order of their topics, add to the totals."""
        totals: dict[int, Floats] = {}
        for topic, rows, sign in moves:
            if len(rows):
                [sums] = group_sums(self._x, rows, np.zeros_like(rows), 1)
                totals[topic] = totals.get(topic, 0) + sign * sums
        table = np.array(list(totals.values())).ravel()
        cells = np.flatnonzero(table != 0)
        places, features = np.divmod(cells, self.counts.shape[1])
        return Change(np.array(list(totals), np.int64)[places], features, table[cells])


def check_features(x: Dfm, toks: Tokens) -> None:
    """Check for a dfm of the documents in which the seeds are looked for."""
    check_same_documents(check_dfm(x).documents, toks.documents, "toks")
    check_amounts(x, "x")
    if not x.features:
        raise ValueError("x has no features: keep more tokens, or trim less")


def _entropy(sums: Floats) -> Floats:
    total, weighted = sums
    return np.asarray(_log(total) - weighted / np.where(total > _ROUNDING, total, 1))


def _log(values: Floats) -> Floats:
    """The logarithm to base 2, but 0 for a count of 0, which `smooth=0` allows."""
    return np.log2(np.where(values > _ROUNDING, values, 1))
