"""The dictionary-making procedure of Watanabe and Zhou (2020), from start to end."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from polisemi._corpus.object import Corpus
from polisemi._dfm.create import dfm
from polisemi.compute.arrays import Flags
from polisemi.display import printing
from polisemi.interface import check
from polisemi.interface.calls import public
from polisemi.interface.messages import plural
from polisemi.interface.types import Subset
from polisemi.methods.language import cut_like_texts, stemmer_for, without_idle_forms
from polisemi.methods.prepare import Unit, Words, prepare_texts
from polisemi.methods.seeds.examples import described
from polisemi.methods.seeds.hits import Matching, SeedHits
from polisemi.methods.seeds.screen import candidate_hits, dictionary_chances, screened_own
from polisemi.methods.seeds.suggest import Wanted, suggestions
from polisemi.methods.seeds.tally import Tally
from polisemi.methods.seeds.words import first_few, topic_level, with_seeds
from polisemi.objects.immutable import Immutable
from polisemi.patterns.dictionary import Dictionary, check_dictionary

_LINES, _TOPICS_SHOWN = 3, 25


@dataclass(frozen=True, eq=False, repr=False)
class SeedReview(Immutable):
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

    @property
    def waiting(self) -> pd.DataFrame:
        """The suggestions that have not been taken as candidates."""
        return self.suggestions[~self.suggestions.seed.isin(self.candidates.seed)]

    def __repr__(self) -> str:
        before, after = self.totals.to_dict("records")
        table, unit = self.candidates, self.settings["unit"]
        verb = "covers" if before["seeds"] == 1 else "cover"
        lines = [
            f"The dictionary's {plural(before['seeds'], 'seed')} {verb} {before['coverage']:.1%} "
            f"of {plural(self.units, unit[:-1])}, with an AFE of {before['afe']:z.3f}.",
            f"With {table.added.sum():,} of {plural(len(table), 'candidate')} added, that is "
            f"{after['coverage']:.1%} and {after['afe']:z.3f}."
            if len(table)
            else "There were no candidates to add, so it is unchanged.",
        ]
        kinds = {
            "added": table[table.added],
            "risky": table[table.risky],
            "suggested": self.waiting,
        }
        for topic in self.topics.topic[:_TOPICS_SHOWN]:
            words = {kind: rows.seed[rows.topic == topic].tolist() for kind, rows in kinds.items()}
            said = [f"  {kind}: {first_few(seeds)}" for kind, seeds in words.items() if seeds]
            lines += ["", topic, *said] if said else []
        return "\n".join(map(printing.escaped, lines))


@public
def review_seeds(
    x: Corpus,
    dictionary: Dictionary,
    candidates: Dictionary | None = None,
    *,
    suggest: int = 10,
    accept: bool = False,
    min_lean: float = 0.25,
    level: int | None = None,
    subset: Subset = None,
    unit: Unit = "sentences",
    language: str | None = "auto",
    stopwords: Words | None = None,
    remove: Words | None = None,
    stem: bool = False,
    min_termfreq: int | None = None,
) -> SeedReview:
    """Screen a dictionary's seeds and some candidates, suggest more, and improve the dictionary.

    This is the procedure of Watanabe and Zhou (2020). The command is `polisemi seeds`.

    Args:
        x: A corpus.
        dictionary: Seed words for each topic.
        candidates: Seeds to screen, and to add if they pass. None of them is suggested.
        suggest: The most seeds to suggest for a topic.
        accept: Take the suggestions as candidates too.
        min_lean: As in `suggest_seeds()`.
        level: As in `classify()`.
        subset: With the options after it, as in `prepare_texts()`.

    >>> texts = ps.corpus(["The tax hit the budget.", "The army won the war."] * 20)
    >>> review = ps.review_seeds(texts, ps.dictionary({"economy": "tax", "defense": "war"}))
    >>> review.suggestions.seed.tolist()
    ['hit', 'budget', 'army', 'won']
    """
    check.integer("suggest", suggest, 0)
    check.number("min_lean", min_lean, 0, 1)
    check_dictionary(dictionary)
    candidates = None if candidates is None else check_dictionary(candidates)
    level = topic_level(dictionary, level)
    matching, dictionary = Matching(level), cut_like_texts(dictionary)
    candidates = None if candidates is None else cut_like_texts(candidates)
    phrases = dictionary if candidates is None else with_seeds(dictionary, candidates, level)
    texts = prepare_texts(
        x,
        phrases,
        subset=subset,
        unit=unit,
        language=language,
        stopwords=stopwords,
        remove=remove,
        stem=stem,
        min_termfreq=min_termfreq,
    )
    dictionary = without_idle_forms(dictionary, texts.vocabulary)
    candidates = None if candidates is None else without_idle_forms(candidates, texts.vocabulary)
    hits = candidate_hits(texts.tokens, dictionary, candidates, matching)
    hits.warn_of_absent(hits.own, "seed")
    known = dictionary_chances(texts.dfm, texts.tokens, dictionary, matching)
    table = described(texts.dfm, hits, known, texts.units, _LINES)
    passed = table[_passed(hits, table)]
    extended = with_seeds(dictionary, passed, level)
    found = suggestions(
        dfm(texts.tokens) if stem else texts.dfm,  # seeds are made of words
        texts.tokens,
        texts.units,
        extended,
        level,
        Wanted(suggest, min_lean, stemmer_for(texts.settings["language"])),
        known if passed.empty else dictionary_chances(texts.dfm, texts.tokens, extended, matching),
    )
    found = found[~found.seed.isin(table.seed.str.lower())].reset_index(drop=True)
    found["rank"] = found.groupby("topic").cumcount() + 1
    if accept:
        hits = SeedHits(texts.tokens, dictionary, matching, pd.concat([table, found]))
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
    return SeedReview(
        improved=with_seeds(dictionary, table[added], level),
        seeds=seeds,
        candidates=table,
        suggestions=found,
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
