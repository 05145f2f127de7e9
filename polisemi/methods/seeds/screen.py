"""screen_seeds()."""

from typing import Any

import numpy as np
import pandas as pd

from polisemi._dfm.object import Dfm
from polisemi._tokens.lookup import LEVELS
from polisemi._tokens.object import Tokens
from polisemi.core.calls import public
from polisemi.core.progress import progress
from polisemi.methods.seeds.hits import Matching, SeedHits
from polisemi.methods.seeds.tally import Tally
from polisemi.methods.seeds.words import warn_of_shared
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
    hits = candidate_hits(toks, dictionary, candidates, matching)
    if candidates is None:
        hits.warn_of_absent(hits.own, "seed")
        return own_seeds(x, hits, smooth)
    return screened(hits, Tally(x, hits, hits.own, smooth)).drop(columns="coverage_change")


def own_seeds(x: Dfm, hits: SeedHits, smooth: float = 1) -> pd.DataFrame:
    """Screen each of the dictionary's own seeds, by leaving it out."""
    tally, changes = Tally(x, hits, hits.own, smooth), np.zeros(len(hits.own))
    with progress("Screening", len(changes)) as advance:
        for topic in range(len(hits.topics)):
            for seed, change in tally.contributions(topic):
                changes[seed] = change
                advance(1)
    coverage = np.array(hits.coverage(hits.own))
    return hits.table(hits.own).assign(coverage=coverage, afe_change=changes, risky=changes > 0)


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
