"""The dictionary-making procedure of Watanabe and Zhou (2020), from start to end."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from polisemi._corpus.object import Corpus
from polisemi._tokens.wordstem import char_wordstem
from polisemi.data.stopwords import language_code
from polisemi.methods.prepare import prepare
from polisemi.methods.seeds.examples import described
from polisemi.methods.seeds.hits import Matching, SeedHits
from polisemi.methods.seeds.screen import candidate_hits, own_seeds
from polisemi.methods.seeds.suggest import suggest_seeds
from polisemi.methods.seeds.tally import Tally
from polisemi.methods.seeds.words import with_seeds
from polisemi.patterns.dictionary import Dictionary

_LINES = 3


@dataclass(frozen=True)
class Review:
    """The result of `review_seeds()`.

    Attributes:
        improved: The dictionary with the candidates that passed.
        seeds: The dictionary's own seeds, screened.
        candidates: The candidates, screened, and whether each was "added".
        suggestions: What `suggest_seeds()` gives.
        topics: Each topic's seeds and coverage, before and after.
        totals: The seeds, coverage and afe of the whole dictionary, in rows "before" and "after".
        units: The number of sentences, or other units.
    """

    improved: Dictionary
    seeds: pd.DataFrame
    candidates: pd.DataFrame
    suggestions: pd.DataFrame
    topics: pd.DataFrame
    totals: pd.DataFrame
    units: int
    settings: dict[str, Any]


def review_seeds(
    x: Corpus,
    dictionary: Dictionary,
    candidates: Dictionary | None,
    *,
    suggest: int,
    accept: bool,
    min_lean: float,
    level: int,
    **cleaning: Any,
) -> Review:
    """Screen a dictionary and its candidates. With `accept`, the suggestions are candidates too.

    A candidate is added if it occurs, is not risky, and is listed under no other topic.
    """
    matching = Matching(level)
    phrases = dictionary if candidates is None else with_seeds(dictionary, candidates, level)
    texts = prepare(x, phrases, **cleaning)
    hits = candidate_hits(texts.tokens, dictionary, candidates, matching)
    hits.warn_of_absent(hits.own, "seed")
    language = _stemmer(cleaning["language"])
    suggestions = suggest_seeds(
        texts.dfm,
        texts.tokens,
        dictionary,
        suggest,
        min_lean=min_lean,
        language=language,
        corpus=texts.units,
        levels=level,
    )
    if accept:
        both = pd.concat([hits.table(hits.candidates), suggestions])
        hits = SeedHits(texts.tokens, dictionary, matching, both)

    before = Tally(texts.dfm, hits, hits.own)
    table = described(hits, before, texts.units, _LINES)
    listed = hits.table(np.arange(len(hits.seeds))).groupby("seed").topic.nunique()
    known = set(hits.seeds[: len(hits.own)])
    new = np.array([hits.seeds[seed] not in known for seed in hits.candidates], dtype=bool)
    added = (new & (table.coverage > 0) & ~table.risky & (table.seed.map(listed) == 1)).to_numpy(
        bool
    )
    table.insert(table.shape[1] - 1, "added", added)
    after = Tally(texts.dfm, hits, np.append(hits.own, hits.candidates[added]))

    topics, totals = pd.DataFrame({"topic": hits.topics}), {}
    for name, tally in {"before": before, "after": after}.items():
        topics[f"seeds_{name}"] = np.bincount(hits.topic_of[tally.chosen], minlength=len(topics))
        topics[f"coverage_{name}"] = tally.members.mean(axis=1)
        totals[name] = {"seeds": tally.chosen.sum(), "coverage": tally.coverage, "afe": tally.afe}
    seeds = own_seeds(texts.dfm, hits)
    seeds.insert(2, "matches", [hits.words(seed) for seed in hits.own])
    choices = {"level": level, "suggest": suggest, "min_lean": min_lean, "accept": accept}
    return Review(
        improved=with_seeds(dictionary, table[added], level),
        seeds=seeds,
        candidates=table,
        suggestions=suggestions,
        topics=topics,
        totals=pd.DataFrame.from_dict(totals, orient="index"),
        units=len(texts.units),
        settings=texts.settings | choices,
    )


def _stemmer(language: str | None) -> str | None:
    """Return the language, if it has a stemmer. Far more languages have stopwords."""
    try:
        if language is not None:
            char_wordstem([], language := language_code(language))
    except ValueError:
        return None
    return language
