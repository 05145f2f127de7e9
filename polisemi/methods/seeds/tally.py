"""The counts behind AFE and Newsmap, kept up to date as seeds are added."""

import copy
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from polisemi._dfm.object import Dfm, check_dfm
from polisemi.core import check
from polisemi.core.arrays import Floats, Positions
from polisemi.core.jit import kernel
from polisemi.methods.seeds.hits import SeedHits
from polisemi.stats.units import check_same_documents

_ROUNDING = 1e-13  # what is left when equal sums are taken from each other


class Move(NamedTuple):
    """Documents that gain a topic (`sign` 1) or lose it (-1)."""

    topic: int
    rows: Positions
    sign: int = 1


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

    def afe_change(self, changes: dict[int, Floats]) -> float:
        """Return what adding these to some topics' totals would add to AFE."""
        features, _, sums = self._after(changes)
        change = float((_entropy(sums) - _entropy(self._sums[:, features])).sum())
        return change / self.counts.shape[1] if abs(change) > _ROUNDING * len(features) else 0.0

    def _after(self, changes: dict[int, Floats]) -> tuple[Positions, dict[int, Floats], Floats]:
        """Return the features that change, their new totals by topic, and their sums."""
        features = np.flatnonzero(np.any(list(changes.values()), axis=0))
        counts, sums = {}, self._sums[:, features]
        for topic, change in changes.items():
            before = self.counts[topic, features]
            counts[topic] = before + change[features]
            sums += self._terms(counts[topic]) - self._terms(before)
        return features, counts, sums

    def _terms(self, counts: Floats) -> Floats:
        smoothed = counts + self._smooth
        return np.stack([smoothed, smoothed * _log(smoothed)])


class Tally(Totals):
    """The documents that some seeds give each topic, and the totals of the features in them.

    A seed changes only the totals of the features in the documents that it alone labels, so
    trying one costs a pass over those documents, and not over the corpus.
    """

    def __init__(self, x: Dfm, hits: SeedHits, seeds: Positions, smooth: float = 1) -> None:
        self._x, self._hits = check_features(x, hits).matrix, hits
        self.chosen = np.isin(np.arange(len(hits.seeds)), seeds)
        self.members = hits.members(self.chosen)
        counts = np.zeros((len(hits.topics), len(x.features)))
        for topic, flags in enumerate(self.members):
            self._count(Move(topic, np.flatnonzero(flags)), counts[topic])
        super().__init__(counts, smooth)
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

    def trial(self, seed: int) -> tuple[float, float]:
        """Return the changes in coverage and in AFE that adding a seed would make."""
        gained = int(np.count_nonzero(~self._covered[self._hits.rows(seed)]))
        return gained / len(self._covered), self.afe_change(self.changes(self.adding(seed)))

    def removals(self, topic: int) -> Iterator[tuple[int, list[Move]]]:
        """Yield each of a topic's seeds, and the moves that leaving it out would make."""
        seeds = np.flatnonzero(self.chosen & (self._hits.topic_of == topic)).tolist()
        found = [self._hits.rows(seed) for seed in seeds]
        times = np.zeros(len(self._covered), dtype=np.int32)
        for rows in found:
            times[rows] += 1
        for seed, rows in zip(seeds, found, strict=True):
            alone = [Move(topic, rows[times[rows] == 1], -1)]
            yield seed, self._again(seed, False) if self._hits.hiding else alone

    def add(self, seed: int) -> list[int]:
        """Add a seed. Return the topics whose counts it changed."""
        moves = self.adding(seed)
        features, counts, sums = self._after(self.changes(moves))
        self._sums[:, features] = sums
        for topic, totals in counts.items():
            self.counts[topic, features] = totals
        for move in moves:
            self.members[move.topic, move.rows] = move.sign > 0
        self._covered[self._hits.rows(seed)] = self.chosen[seed] = True
        return list(counts)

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

    def changes(self, moves: list[Move]) -> dict[int, Floats]:
        """Return what these moves add to the totals of each topic that they touch."""
        changes = {move.topic: np.zeros(self.counts.shape[1]) for move in moves}
        for move in moves:
            self._count(move, changes[move.topic])
        return changes

    def _count(self, move: Move, totals: Floats) -> None:
        _add_rows(self._x.indptr, self._x.indices, self._x.data, move.rows, move.sign, totals)


def check_features(x: Dfm, hits: SeedHits) -> Dfm:
    """Check for a dfm of the documents in which the seeds were looked for."""
    check_same_documents(check_dfm(x).documents, hits.toks.documents, "toks")
    if not x.features:
        raise ValueError("x has no features: keep more tokens, or trim less")
    return x


def _entropy(sums: Floats) -> Floats:
    total, weighted = sums
    return np.asarray(_log(total) - weighted / np.where(total > _ROUNDING, total, 1))


def _log(values: Floats) -> Floats:
    """The logarithm to base 2, but 0 for a count of 0, which `smooth=0` allows."""
    return np.log2(np.where(values > _ROUNDING, values, 1))


@kernel
def _add_rows(
    offsets: Any, columns: Any, values: Floats, rows: Positions, sign: int, totals: Floats
) -> None:
    for row in rows:
        for i in range(offsets[row], offsets[row + 1]):
            totals[columns[i]] += sign * values[i]
