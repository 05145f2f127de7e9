"""The dictionary-making procedure of Watanabe and Zhou (2020), from start to end."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from polisemi._corpus.object import Corpus
from polisemi.compute.arrays import Flags
from polisemi.methods.language import cut_like_texts, stemmer_for, without_idle_forms
from polisemi.methods.prepare import prepare
from polisemi.methods.seeds.examples import described
from polisemi.methods.seeds.hits import Matching, SeedHits
from polisemi.methods.seeds.screen import candidate_hits, dictionary_chances, screened_own
from polisemi.methods.seeds.suggest import suggest_seeds
from polisemi.methods.seeds.tally import Tally
from polisemi.methods.seeds.words import topic_level, with_seeds
from polisemi.objects.immutable import Immutable
from polisemi.patterns.dictionary import Dictionary

_LINES = 3


@dataclass(frozen=True)
class Review(Immutable):
    """The result of `review_seeds()`.

    Attributes:
        improved: The dictionary with the candidates that passed.
        seeds: The dictionary's own seeds, screened.
        candidates: The candidates, screened, and whether each was "added".
        suggestions: What `suggest_seeds()` gives, once the user's candidates are added.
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
    level: int | None,
    **cleaning: Any,
) -> Review:
    """Screen a dictionary and its candidates. With `accept`, the suggestions are candidates too.

    A word that was a candidate is not suggested.
    """
    level = topic_level(dictionary, level)
    matching, dictionary = Matching(level), cut_like_texts(dictionary)
    candidates = None if candidates is None else cut_like_texts(candidates)
    phrases = dictionary if candidates is None else with_seeds(dictionary, candidates, level)
    texts = prepare(x, phrases, **cleaning)
    dictionary = without_idle_forms(dictionary, texts.vocabulary)
    candidates = None if candidates is None else without_idle_forms(candidates, texts.vocabulary)
    hits = candidate_hits(texts.tokens, dictionary, candidates, matching)
    hits.warn_of_absent(hits.own, "seed")
    known = dictionary_chances(texts.dfm, texts.tokens, dictionary, matching)
    table = described(texts.dfm, hits, known, texts.units, _LINES)
    suggestions = suggest_seeds(
        texts.dfm,
        texts.tokens,
        with_seeds(dictionary, table[_passed(hits, table)], level),
        suggest,
        min_lean=min_lean,
        language=stemmer_for(texts.settings["language"]),
        corpus=texts.units,
        levels=level,
    )
    is_new = ~suggestions.seed.isin(table.seed.str.lower())
    suggestions = suggestions[is_new].reset_index(drop=True)
    suggestions["rank"] = suggestions.groupby("topic").cumcount() + 1
    if accept:
        hits = SeedHits(texts.tokens, dictionary, matching, pd.concat([table, suggestions]))
        table = described(texts.dfm, hits, known, texts.units, _LINES)

    added = _passed(hits, table)
    table.insert(table.shape[1] - 1, "added", added)
    before = Tally(texts.dfm, hits, hits.own)
    after = Tally(texts.dfm, hits, np.append(hits.own, hits.candidates[added]))

    topics, totals = pd.DataFrame({"topic": hits.topics}), {}
    for name, tally in {"before": before, "after": after}.items():
        topics[f"seeds_{name}"] = np.bincount(hits.topic_of[tally.chosen], minlength=len(topics))
        topics[f"coverage_{name}"] = tally.members.mean(axis=1)
        totals[name] = {"seeds": tally.chosen.sum(), "coverage": tally.coverage, "afe": tally.afe}
    seeds = screened_own(texts.dfm, hits)
    seeds.insert(2, "matches", hits.words(hits.own))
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


def _passed(hits: SeedHits, table: pd.DataFrame) -> Flags:
    """Mark the candidates that are new, occur, are not risky, and are under no other topic."""
    listed = hits.table(np.arange(len(hits.seeds)))
    words = listed.seed.str.lower()
    fit = ~words.duplicated() & (listed.topic.groupby(words).transform("nunique") == 1)
    return np.asarray(fit.to_numpy()[hits.candidates] & (table.coverage > 0) & ~table.risky, bool)
