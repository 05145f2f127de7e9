"""screen_seeds()."""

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
from polisemi.methods.seeds.tally import Tally, Totals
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
    table = _one_by_one(x, hits, smooth, leave_out=candidates is None)
    warn_of_absent(table.seed[table.coverage == 0], "seed" if candidates is None else "candidate")
    return table


def own_seeds(x: Dfm, hits: SeedHits, smooth: float = 1) -> pd.DataFrame:
    """Screen each of the dictionary's own seeds, by leaving it out."""
    return _one_by_one(x, hits, smooth, leave_out=True)


class _Effects(NamedTuple):
    """What adding or leaving out each seed does in some documents. Those of others add to it."""

    seeds: pd.DataFrame
    found: Positions  # the documents in which each occurs
    counts: Floats  # topics x features, with the dictionary as it is
    changes: sparse.csr_array  # a row for each seed: what it adds to the flattened counts

    def plus(self, other: "_Effects") -> "_Effects":
        return _Effects(self.seeds, *added(self[1:], other[1:]))

    def changes_of(self, seed: int) -> dict[int, Floats]:
        cells, width = slice(*self.changes.indptr[seed : seed + 2]), self.counts.shape[1]
        topics, features = np.divmod(self.changes.indices[cells], width)
        values = self.changes.data[cells]
        return {
            topic: np.bincount(features, values * (topics == topic), width).astype(np.float64)
            for topic in np.flatnonzero(np.bincount(topics)).tolist()
        }


def _one_by_one(x: Dfm, hits: SeedHits, smooth: float, *, leave_out: bool) -> pd.DataFrame:
    effects = combined(each(_effects, x, hits, leave_out), _Effects.plus)
    totals, changes = Totals(effects.counts, smooth), np.zeros(len(effects.seeds))
    for seed in np.flatnonzero(np.diff(effects.changes.indptr)).tolist():
        changes[seed] = totals.afe_change(effects.changes_of(seed))
    changes = 0 - changes if leave_out else changes
    coverage = effects.found / len(x)
    return effects.seeds.assign(coverage=coverage, afe_change=changes, risky=changes > 0)


def _effects(x: Dfm, hits: SeedHits, leave_out: bool) -> _Effects:
    tally, seeds = Tally(x, hits, hits.own), hits.own if leave_out else hits.candidates
    if leave_out:  # the dictionary lists its seeds topic by topic
        trials = (moves for topic in range(len(hits.topics)) for _, moves in tally.removals(topic))
    else:
        trials = (tally.adding(seed) for seed in seeds)
    cells, values, sizes = [np.zeros(0, np.int64)], [np.zeros(0)], np.zeros(len(seeds), np.int64)
    with progress("Screening", len(seeds)) as advance:
        for row, moves in enumerate(trials):
            for topic, change in tally.changes([move for move in moves if len(move.rows)]).items():
                features = np.flatnonzero(change != 0)
                cells.append(topic * len(change) + features)
                values.append(change[features])
                sizes[row] += len(features)
            advance(1)
    stored = np.concatenate(values), np.concatenate(cells), offsets_of(sizes)
    changes = sparse.csr_array(stored, shape=(len(seeds), tally.counts.size))
    found = np.array([len(hits.rows(seed)) for seed in seeds], dtype=np.int64)
    return _Effects(hits.table(seeds), found, tally.counts, changes)


def candidate_hits(
    toks: Tokens, dictionary: Dictionary, candidates: Any, matching: Matching
) -> SeedHits:
    """Find the user's seeds and candidates, and warn of those that look like mistakes."""
    hits = SeedHits(toks, dictionary, matching, candidates)
    warn_of_shared(hits.seeds)
    hits.warn_of_absent(hits.candidates, "candidate")
    return hits


def screened(hits: SeedHits, tally: Tally) -> pd.DataFrame:
    """Try each candidate alone."""
    changes = np.zeros((len(hits.candidates), 2))
    with progress("Screening", len(changes)) as advance:
        for row, seed in enumerate(hits.candidates):
            changes[row] = tally.trial(seed)
            advance(1)
    return hits.table(hits.candidates).assign(
        coverage=np.array(hits.coverage(hits.candidates)),
        coverage_change=changes[:, 0],
        afe_change=changes[:, 1],
        risky=changes[:, 1] > 0,
    )
