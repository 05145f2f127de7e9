"""Newsmap's F1 on coded sentences, for one dictionary after another.

A topic's scores depend only on its own counts and the corpus's. So a new seed changes one topic's
scores, and only the coded sentences need them.
"""

import copy
from collections.abc import Iterable
from typing import Any

import numpy as np

from polisemi._dfm.object import Dfm
from polisemi.compute.arrays import Floats, Positions
from polisemi.methods.seeds.hits import SeedHits
from polisemi.methods.seeds.tally import Tally, check_features
from polisemi.stats.coded import Coded, label_column, micro_f1


class Bench:
    """What every fit shares: the features, the seeds' matches and the coded sentences."""

    def __init__(self, x: Dfm, hits: SeedHits, labels: Any) -> None:
        check_features(x, hits.toks)
        self.x, self.hits = x, hits
        self.coded = Coded.of(label_column(labels, x.documents), hits.topics.tolist())
        self._features = np.flatnonzero(x.column_sums() >= 1)  # those that Newsmap keeps
        self._totals = x.column_sums()[self._features]
        self._words = x.matrix[self.coded.rows][:, self._features]
        self.empty = np.asarray(self._words.sum(axis=1) == 0)

    def fit(self, seeds: Positions) -> "Fit":
        return Fit(self, Tally(self.x, self.hits, seeds))

    def scores(self, counts: Floats) -> Floats:
        """Return the coded sentences' scores for the topic with these counts of features."""
        inside = counts[self._features] + 1
        outside = self._totals - counts[self._features] + 1
        ratios = np.log(inside / inside.sum()) - np.log(outside / outside.sum())
        return np.asarray(self._words @ ratios)


class Fit:
    """Newsmap with its default settings, on one set of seeds."""

    def __init__(self, bench: Bench, tally: Tally) -> None:
        self._bench, self.tally = bench, tally
        self._scores = np.empty((len(bench.coded.rows), len(tally.counts)))
        self._update(range(len(tally.counts)))

    def copy(self) -> "Fit":
        twin = copy.copy(self)
        twin.tally, twin._scores = self.tally.copy(), self._scores.copy()
        return twin

    def figures(self) -> dict[str, Any]:
        tally, f1 = self.tally, float(micro_f1(self.counts)[0])
        seeds = len({self._bench.hits.seeds[seed] for seed in np.flatnonzero(tally.chosen)})
        return {"seeds": seeds, "coverage": tally.coverage, "afe": tally.afe, "f1": f1}

    def add(self, seed: int) -> dict[str, Any]:
        """Add a seed. Return the new figures, and how they changed."""
        before = self.figures()
        self._update(self.tally.add(seed))
        after = self.figures()
        return after | {f"{n}_change": after[n] - before[n] for n in ("coverage", "afe", "f1")}

    def _update(self, topics: Iterable[int]) -> None:
        for topic in topics:
            occurs = self.tally.members[topic].any()  # Newsmap drops a topic that does not
            self._scores[:, topic] = (
                self._bench.scores(self.tally.counts[topic]) if occurs else -np.inf
            )
        best = self._scores.argmax(axis=1)
        unanswered = self._bench.empty | (self.tally.coverage == 0)
        self.counts = self._bench.coded.counts(np.where(unanswered, -1, best))
