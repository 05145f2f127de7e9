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
from polisemi.core import check
from polisemi.core.arrays import Floats, Positions, offsets_of
from polisemi.core.calls import public
from polisemi.core.parts import added, check_together, combined, each, header
from polisemi.core.progress import progress
from polisemi.methods.seeds.hits import Matching, SeedHits
from polisemi.methods.seeds.tally import Change, Move, Tally, Totals
from polisemi.methods.seeds.words import read_candidates, seeds_of, warn_of_absent, warn_of_shared
from polisemi.patterns.dictionary import Dictionary


@public
def screen_seeds(
    x: Dfm,
    toks: Tokens,
    dictionary: Dictionary,
    candidates: Any = None,
    *,
    smooth: float = 1,
    levels: Any = LEVELS,
    valuetype: str = "glob",
    case_insensitive: bool = True,
) -> pd.DataFrame:
    """Return a row for each candidate seed: topic, seed, coverage, afe_change and risky.

    This is the diagnostic of Watanabe and Zhou (2020). Each candidate is added to the dictionary
    alone. afe_change is `afe(x, dfm(tokens_lookup(toks, dictionary)))` with it, less that without
    it, so it is 0 for one that gives no new document its topic. A candidate is risky if AFE
    rises. coverage is the share of all documents in which the candidate occurs.

    Nearly every seed of a small topic raises AFE, only by enlarging the topic. So one of the
    dictionary's own seeds is risky only if, as well, the documents that it alone finds are less
    like the topic's other documents than the average one is.

    Args:
        x: A dfm of features, usually of sentences.
        toks: Tokens of the same documents, in which to look for the seeds.
        dictionary: The seeds that define the topics.
        candidates: More seeds for those topics: a dictionary, a dict, or a DataFrame with the
            columns topic and seed. Without any, the dictionary's own seeds are screened, each by
            leaving it out.
        smooth: As in `afe()`.
        levels: With `valuetype` and `case_insensitive`, as in `tokens_lookup()`.

    >>> toks = ps.tokens(["tax budget", "budget deficit", "war army", "army people", "people war"])
    >>> seeds = ps.dictionary({"economy": "tax", "defense": "war"})
    >>> ps.screen_seeds(ps.dfm(toks), toks, seeds, {"economy": ["budget", "people"]}).round(3)
         topic    seed  coverage  afe_change  risky
    0  economy  budget       0.4      -0.031  False
    1  economy  people       0.4       0.049   True
    """
    matching = Matching(levels, valuetype, case_insensitive)
    check_together(x, toks, "toks")
    check.instance("toks", header(toks), Tokens, "call tokens() first")
    more = [] if candidates is None else read_candidates(candidates, dictionary, levels)
    warn_of_shared(seeds_of(dictionary, levels) + more)
    hits = each(SeedHits, toks, dictionary, matching, candidates)
    if candidates is None:
        table = screened_own(x, hits, smooth)
    else:
        table = screened(x, hits, smooth).drop(columns="coverage_change")
    warn_of_absent(table.seed[table.coverage == 0], "seed" if candidates is None else "candidate")
    return table


def screened(x: Dfm, hits: SeedHits, smooth: float = 1) -> pd.DataFrame:
    """Screen each candidate, by adding it alone."""
    effects = combined(each(_effects, x, hits, False), _Effects.plus)
    changes = effects.afe_changes(smooth)
    return effects.seeds.assign(
        coverage=effects.found / len(x),
        coverage_change=effects.gained / len(x),
        afe_change=changes,
        risky=changes > 0,
    )


def screened_own(x: Dfm, hits: SeedHits, smooth: float = 1) -> pd.DataFrame:
    """Screen each of the dictionary's own seeds, by leaving it out."""
    effects = combined(each(_effects, x, hits, True), _Effects.plus)
    changes, totals = 0 - effects.afe_changes(smooth), x.column_sums()
    risky = changes > 0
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
        return _Effects(self.seeds, self.topics, *added(self[2:], other[2:]))

    def afe_changes(self, smooth: float) -> Floats:
        totals, changes = Totals(self.counts, smooth), np.zeros(len(self.seeds))
        for seed in np.flatnonzero(np.diff(self.changes.indptr)).tolist():
            changes[seed] = totals.afe_change(self._change_of(seed))
        return changes

    def is_stray(self, seed: int, totals: Floats) -> bool:
        """Tell whether the words that a seed brings are, on average, rarer in the rest of its topic
        than in all documents, whose `totals` these are. A topic's only seed is not.
        """
        topic, change = self.topics[seed], self._change_of(seed)
        own = (change.topics == topic) & (totals[change.features] != 0)
        features, brought = change.features[own], -change.values[own]
        rest = self.counts[topic, features] - brought
        usual = (self.counts[topic].sum() - brought.sum()) / totals.sum()
        return bool(np.sum(brought * (rest / totals[features] - usual)) < 0)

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
