"""screen_seeds()."""

from collections.abc import Iterable
from itertools import chain
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy import sparse

from polisemi._dfm.object import Dfm
from polisemi._tokens.lookup import LEVELS
from polisemi._tokens.object import Tokens
from polisemi.compute.arrays import Floats, Positions, offsets_of
from polisemi.interface.calls import public
from polisemi.interface.parts import (
    map_partitions,
    persisted,
    reduce_partitions,
    sum_of_two,
    sum_partitions,
)
from polisemi.interface.progress import progress
from polisemi.interface.types import Levels, ValueType
from polisemi.methods.seeds.chances import (
    Chances,
    by_key,
    candidate_sums,
    fitted_table,
    unit_weights,
    unseeded_sums,
)
from polisemi.methods.seeds.hits import Matching, SeedHits, check_toks, key_counts
from polisemi.methods.seeds.tally import Change, Move, Tally, Totals, check_features
from polisemi.methods.seeds.words import (
    Candidates,
    read_candidates,
    seeds_of,
    warn_of_absent,
    warn_of_shared,
)
from polisemi.patterns.dictionary import Dictionary


@public
def screen_seeds(
    x: Dfm,
    toks: Tokens,
    dictionary: Dictionary,
    candidates: Candidates | None = None,
    *,
    exhaustive: bool = False,
    smooth: float = 1,
    levels: Levels = LEVELS,
    valuetype: ValueType = "glob",
    case_insensitive: bool = True,
) -> pd.DataFrame:
    """Return a row for each candidate: topic, seed, coverage, probability, afe_change, risky.

    coverage is the share of all documents in which the candidate occurs. probability is the
    topic's, by the seeded HMM, in the documents that the candidate would add to it. A candidate is
    risky if that is under half the probability of a typical one that the model finds
    without a seed.

    afe_change is the diagnostic of Watanabe and Zhou (2020): `afe(x, dfm(tokens_lookup(toks,
    dictionary)))` with the candidate, less that without it. It compares the topics with each other,
    and so misleads where they leave most of the texts out.

    One of the dictionary's own seeds has no probability. It is risky if the documents that it alone
    finds are less like the topic's other documents than the average one is.

    Args:
        x: A dfm of features, usually of sentences.
        toks: Tokens of the same documents, in which to look for the seeds.
        dictionary: The seeds that define the topics.
        candidates: More seeds for those topics: a dictionary, a dict, or a DataFrame with the
            columns topic and seed. Without any, the dictionary's own seeds are screened, each by
            leaving it out.
        exhaustive: Judge as the paper does, for topics that cover all the texts. There is then no
            probability. A candidate is risky if AFE rises, and an own seed only if it does.
        smooth: As in `afe()`.
        levels: With `valuetype` and `case_insensitive`, as in `tokens_lookup()`.

    >>> texts = ["tax budget", "budget deficit", "war army", "good people", "people rejoice"]
    >>> toks, seeds = ps.tokens(texts * 5), ps.dictionary({"economy": "tax", "defense": "war"})
    >>> table = ps.screen_seeds(ps.dfm(toks), toks, seeds, {"economy": ["budget", "people"]})
    >>> table[["seed", "coverage", "risky"]]
         seed  coverage  risky
    0  budget       0.4  False
    1  people       0.4   True
    """
    matching = Matching(levels, valuetype, case_insensitive)
    check_toks(toks)
    more = [] if candidates is None else read_candidates(candidates, dictionary, levels)
    warn_of_shared(seeds_of(dictionary, levels) + more)
    hits = map_partitions(SeedHits, toks, dictionary, matching, candidates)
    if candidates is None:
        table = screened_own(x, hits, smooth, exhaustive=exhaustive)
    else:
        known = None if exhaustive else dictionary_chances(x, toks, dictionary, matching)
        table = screened(x, hits, known, smooth).drop(columns="coverage_change")
    warn_of_absent(table.seed[table.coverage == 0], "seed" if candidates is None else "candidate")
    return table


def dictionary_chances(x: Dfm, toks: Tokens, dictionary: Dictionary, matching: Matching) -> Chances:
    """Return what the seeded HMM makes of the dictionary as it is."""
    sum_partitions(check_features, x, toks)
    return chances(x, key_counts(toks, dictionary, **matching._asdict()).persist())


def chances(x: Dfm, y: Dfm) -> Chances:
    """Fit the seeded HMM to features and seed hits."""
    probabilities = persisted(map_partitions(by_key, fitted_table(x, y), y.features))
    weights = persisted(map_partitions(unit_weights, y))
    squares, sums = sum_partitions(unseeded_sums, probabilities, weights)
    return Chances(probabilities, weights, squares / np.where(sums > 0, sums, 1))


def screened(x: Dfm, hits: SeedHits, known: Chances | None, smooth: float = 1) -> pd.DataFrame:
    """Screen each candidate alone: by the probabilities that are `known`, or else by AFE."""
    effects = reduce_partitions(map_partitions(_effects, x, hits, False), _Effects.plus)
    changes = effects.afe_changes(smooth)
    table = effects.seeds.assign(
        coverage=effects.found / len(x), coverage_change=effects.gained / len(x)
    )
    if known is None:
        return table.assign(afe_change=changes, risky=changes > 0)
    totals, counted = sum_partitions(candidate_sums, hits, known.probabilities, known.weights)
    found = totals / np.where(counted > 0, counted, np.nan)
    risky = found < known.typical[effects.topics] / 2
    return table.assign(probability=found, afe_change=changes, risky=risky)


def screened_own(
    x: Dfm, hits: SeedHits, smooth: float = 1, *, exhaustive: bool = False
) -> pd.DataFrame:
    """Screen each of the dictionary's own seeds, by leaving it out."""
    effects = reduce_partitions(map_partitions(_effects, x, hits, True), _Effects.plus)
    changes, totals = 0 - effects.afe_changes(smooth), x.column_sums()
    risky = changes > 0 if exhaustive else effects.found > 0
    risky[risky] = [effects.is_stray(seed, totals) for seed in np.flatnonzero(risky).tolist()]
    return effects.seeds.assign(coverage=effects.found / len(x), afe_change=changes, risky=risky)


def candidate_hits(
    toks: Tokens, dictionary: Dictionary, candidates: Any, matching: Matching
) -> SeedHits:
    """Find the user's seeds and candidates, and warn of those that look like mistakes."""
    hits = SeedHits(toks, dictionary, matching, candidates)
    warn_of_shared(hits.seeds)
    hits.warn_of_absent(hits.candidates, "candidate")
    return hits


class _Effects(NamedTuple):
    """What adding or leaving out each seed does in some documents. Those of others add to it."""

    seeds: pd.DataFrame
    topics: Positions
    found: Positions  # the documents in which each occurs
    gained: Positions  # those among them that have no seed of the dictionary
    counts: Floats  # topics x features, with the dictionary as it is
    changes: sparse.csr_array  # a row for each seed: what it adds to the flattened counts

    def plus(self, other: "_Effects") -> "_Effects":
        return _Effects(self.seeds, self.topics, *sum_of_two(self[2:], other[2:]))

    def afe_changes(self, smooth: float) -> Floats:
        totals, changes = Totals(self.counts, smooth), np.zeros(len(self.seeds))
        for seed in np.flatnonzero(np.diff(self.changes.indptr)).tolist():
            changes[seed] = totals.afe_change(self._change_of(seed))
        return changes

    def is_stray(self, seed: int, totals: Floats) -> bool:
        """Tell whether the words that a seed brings are, on average, rarer in the rest of its topic
        than in all other documents. `totals` are those of all. A topic's only seed is not stray.
        """
        topic, change = self.topics[seed], self._change_of(seed)
        features, brought = (
            change.features[change.topics == topic],
            -change.values[change.topics == topic],
        )
        rest, elsewhere = self.counts[topic, features] - brought, totals[features] - brought
        if not (known := elsewhere > 0).any():
            return False
        usual = (self.counts[topic].sum() - brought.sum()) / (totals.sum() - brought.sum())
        return bool(np.sum(brought[known] * (rest[known] / elsewhere[known] - usual)) < -1e-9)

    def _change_of(self, seed: int) -> Change:
        cells = slice(*self.changes.indptr[seed : seed + 2])
        topics, features = np.divmod(self.changes.indices[cells], self.counts.shape[1])
        return Change(topics, features, self.changes.data[cells])


def _effects(x: Dfm, hits: SeedHits, leave_out: bool) -> _Effects:
    tally, seeds = Tally(x, hits, hits.own), hits.own if leave_out else hits.candidates
    trials: Iterable[list[Move]] = map(tally.adding, seeds.tolist())
    if leave_out:  # the dictionary lists its seeds topic by topic
        trials = chain.from_iterable(map(tally.removals, range(len(hits.topics))))
    cells, values = [np.zeros(0, np.int64)], [np.zeros(0)]
    with progress("Screening", len(seeds)) as advance:
        for change in map(tally.change, trials):
            cells.append(change.topics * x.shape[1] + change.features)
            values.append(change.values)
            advance(1)
    stored = np.concatenate(values), np.concatenate(cells), offsets_of(list(map(len, cells[1:])))
    return _Effects(
        hits.table(seeds),
        hits.topic_of[seeds],
        hits.documents[seeds],
        np.array([tally.newly_covered(seed) for seed in seeds.tolist()], dtype=np.int64),
        tally.counts,
        sparse.csr_array(stored, shape=(len(seeds), tally.counts.size)),
    )
