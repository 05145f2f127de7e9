"""seed_coverage() and keyword_topics(): what the seeds find by themselves."""

from typing import Any, Literal, Unpack

import numpy as np
import pandas as pd

from polisemi._dfm.object import Dfm
from polisemi._tokens.lookup import LEVELS
from polisemi._tokens.object import Tokens
from polisemi.interface.calls import forwards_to, public
from polisemi.interface.types import Levels, MatchOptions, ValueType
from polisemi.methods.seeds.hits import Matching, SeedHits, check_toks, key_counts
from polisemi.methods.seeds.words import seeds_of, warn_of_shared
from polisemi.models.newsmap.training import highest_counts
from polisemi.models.ranking import labelled
from polisemi.models.ties import max_col
from polisemi.patterns.dictionary import Dictionary
from polisemi.rng.rstream import Seed, open_stream


class SeedOptions(MatchOptions, total=False):
    """How seeds are found, as in `seed_coverage()`."""

    levels: Levels


@public
def seed_coverage(
    toks: Tokens,
    dictionary: Dictionary,
    *,
    by: Literal["topic", "seed"] | None = None,
    levels: Levels = LEVELS,
    valuetype: ValueType = "glob",
    case_insensitive: bool = True,
) -> Any:
    """Return the share of documents in which a seed occurs, as in Watanabe and Zhou (2020).

    These are the documents that Newsmap learns from.

    Args:
        toks: Tokens, usually of sentences.
        dictionary: Seed words for each topic.
        by: None for one number. "topic" or "seed" for a DataFrame with the number of documents
            and the coverage of each, and for a seed the words that it matches.
        levels: With `valuetype` and `case_insensitive`, as in `tokens_lookup()`.

    >>> toks = ps.tokens(["tax cuts", "taxes for war", "an army", "good morning"])
    >>> seeds = ps.dictionary({"economy": "tax*", "defense": "war"})
    >>> ps.seed_coverage(toks, seeds)
    0.5
    >>> ps.seed_coverage(toks, seeds, by="seed")
         topic  seed  documents  coverage     matches
    0  economy  tax*          2      0.50  tax, taxes
    1  defense   war          1      0.25         war
    """
    hits = SeedHits(toks, dictionary, Matching(levels, valuetype, case_insensitive))
    warn_of_shared(hits.seeds)
    if by == "seed":
        return hits.table(hits.own).assign(
            documents=hits.documents,
            coverage=hits.documents / len(toks),
            matches=hits.words(hits.own),
        )
    members = hits.members()
    if by is None:
        return float(members.any(axis=0).mean())
    documents = members.sum(axis=1)
    return pd.DataFrame(
        {"topic": hits.topics, "documents": documents, "coverage": documents / len(toks)}
    )


@public
@forwards_to(seed_coverage, "by")
def keyword_topics(
    toks: Tokens, dictionary: Dictionary, *, seed: Seed = None, **options: Unpack[SeedOptions]
) -> "pd.Series[Any]":
    """Return the topic with the most seed words in each document, as a categorical Series.

    This is the plain dictionary classifier, the baseline of Watanabe and Zhou (2020). A document
    with no seed gets no topic. Of equal counts the first wins, unless there is a `seed`.

    Args:
        toks: Tokens.
        dictionary: Keywords for each topic.
        seed: A number or an `RStream`, to draw lots among equal counts as R's `max.col()` does.
        options: `levels`, `valuetype` and `case_insensitive`, as in `tokens_lookup()`.

    >>> toks = ps.tokens(["tax cuts", "a war tax for war", "good morning"])
    >>> ps.keyword_topics(toks, ps.dictionary({"economy": "tax", "defense": "war"})).tolist()
    ['economy', 'defense', nan]
    """
    warn_of_shared(seeds_of(dictionary, options.get("levels", LEVELS)))
    y = key_counts(check_toks(toks), dictionary, **options)
    if seed is None:
        return most_seeds(y)
    best = max_col(y.matrix.toarray(), open_stream(seed)[0])
    return labelled(np.where(y.row_sums() > 0, best, -1), pd.Index(y.features), y)


def most_seeds(y: Dfm) -> "pd.Series[Any]":
    """Return the first of the keys that have the highest count in each document, if any has one."""
    rows, keys = highest_counts(y.matrix).nonzero()
    best = np.full(len(y), y.shape[1])
    np.minimum.at(best, rows, keys)
    return labelled(np.where(best < y.shape[1], best, -1), pd.Index(y.features), y)
