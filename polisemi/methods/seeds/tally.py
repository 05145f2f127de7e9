"""The counts behind AFE and Newsmap, kept up to date as seeds are added."""

import copy
from typing import Any, NamedTuple

import numpy as np
from scipy.special import entr

from polisemi._dfm.object import Dfm, check_dfm
from polisemi.core import check
from polisemi.core.arrays import Floats, Positions
from polisemi.core.jit import kernel
from polisemi.methods.seeds.hits import SeedHits
from polisemi.stats.units import check_same_documents


class Move(NamedTuple):
    """Documents that gain a topic (`sign` 1) or lose it (-1)."""

    topic: int
    rows: Positions
    sign: int = 1


class Tally:
    """The documents that some seeds give each topic, and the totals of the features in them.

    A new seed changes only the totals of the features in the documents that it newly labels, so
    trying one costs a pass over those documents, and not over the corpus.
    """

    def __init__(self, x: Dfm, hits: SeedHits, seeds: Positions, smooth: float = 1) -> None:
        self._x, self._hits = check_features(x, hits).matrix, hits
        self._smooth = check.number("smooth", smooth, 0)
        self.seeds = seeds
        self.members = hits.members(seeds)
        self.counts = np.zeros((len(hits.topics), len(x.features)))
        for topic, flags in enumerate(self.members):
            self._count(Move(topic, np.flatnonzero(flags)), self.counts[topic])
        self._covered = self.members.any(axis=0)
        self._entropy = self._entropies(self.counts)

    @property
    def afe(self) -> float:
        return float(self._entropy.mean())

    @property
    def coverage(self) -> float:
        return np.count_nonzero(self._covered) / len(self._covered)

    def copy(self) -> "Tally":
        """Return a tally that grows by itself."""
        twin = copy.copy(self)
        for name in ("members", "counts", "_covered", "_entropy"):
            setattr(twin, name, getattr(self, name).copy())
        return twin

    def trial(self, seed: int) -> tuple[float, float]:
        """Return the changes in coverage and in AFE that adding a seed would make."""
        features, counts = self._after(self._moves(seed))
        change = (self._entropies(counts) - self._entropy[features]).sum() / len(self._entropy)
        return np.count_nonzero(~self._covered[self._hits.rows(seed)]) / len(self._covered), change

    def add(self, seed: int) -> list[int]:
        """Add a seed. Return the topics whose counts it changed."""
        moves = self._moves(seed)
        features, counts = self._after(moves)
        self.counts[:, features], self._entropy[features] = counts, self._entropies(counts)
        for move in moves:
            self.members[move.topic, move.rows] = move.sign > 0
        self._covered[self._hits.rows(seed)] = True
        self.seeds = np.append(self.seeds, seed)
        return [move.topic for move in moves]

    def _moves(self, seed: int) -> list[Move]:
        rows, topic = self._hits.rows(seed), self._hits.topic_of[seed]
        if not self._hits.hiding:
            return [Move(topic, rows[~self.members[topic, rows]])]
        after = self._hits.members(np.append(self.seeds, seed), rows)
        change = after.astype(np.int8) - self.members[:, rows]
        return [
            Move(int(topic), rows[change[topic] == sign], sign)
            for topic in np.flatnonzero(change.any(axis=1))
            for sign in (1, -1)
        ]

    def _after(self, moves: list[Move]) -> tuple[Positions, Floats]:
        """Return the features whose totals these moves change, and their new totals."""
        changes = np.zeros((len(moves), self.counts.shape[1]))
        for move, change in zip(moves, changes, strict=True):
            self._count(move, change)
        features = np.flatnonzero(changes.any(axis=0))
        counts = self.counts[:, features]
        for move, change in zip(moves, changes, strict=True):
            counts[move.topic] += change[features]
        return features, counts

    def _count(self, move: Move, totals: Floats) -> None:
        _add_rows(self._x.indptr, self._x.indices, self._x.data, move.rows, move.sign, totals)

    def _entropies(self, counts: Floats) -> Floats:
        counts = counts + self._smooth
        totals = counts.sum(axis=0)
        counts /= np.where(totals == 0, 1, totals)
        return np.asarray(entr(counts, out=counts).sum(axis=0) / np.log(2))


def check_features(x: Dfm, hits: SeedHits) -> Dfm:
    """Check for a dfm of the documents in which the seeds were looked for."""
    check_same_documents(check_dfm(x).documents, hits.toks.documents, "toks")
    if not x.features:
        raise ValueError("x has no features: keep more tokens, or trim less")
    return x


@kernel
def _add_rows(
    offsets: Any, columns: Any, values: Floats, rows: Positions, sign: int, totals: Floats
) -> None:
    for row in rows:
        for i in range(offsets[row], offsets[row + 1]):
            totals[columns[i]] += sign * values[i]
