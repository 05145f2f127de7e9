"""suggest_seeds(): the frequency-based seeds of Watanabe and Zhou (2020), found from the data."""

from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy.special import rel_entr

from polisemi._corpus.object import Corpus
from polisemi._dfm.lookup import find_features
from polisemi._dfm.object import Dfm
from polisemi._tokens.lookup import LEVELS
from polisemi._tokens.object import Tokens
from polisemi._tokens.wordstem import Language, char_wordstem
from polisemi.compute.arrays import Floats
from polisemi.interface import check
from polisemi.interface.calls import public
from polisemi.interface.types import Levels
from polisemi.methods.language import stemmer_for
from polisemi.methods.recognition import AUTO, is_auto, language_of
from polisemi.methods.seeds.chances import Chances, plausible_features
from polisemi.methods.seeds.examples import described
from polisemi.methods.seeds.hits import Matching, SeedHits, check_toks, key_counts
from polisemi.methods.seeds.screen import chances
from polisemi.methods.seeds.smooth import window_means
from polisemi.methods.seeds.tally import check_features
from polisemi.methods.seeds.words import SeedWord, seeds_of, warn_of_shared
from polisemi.patterns.dictionary import Dictionary
from polisemi.patterns.matcher import Matcher
from polisemi.stats.units import check_same_documents, units_of

_SIGNIFICANT = 10.83  # G-squared at p = 0.001
_DENSE = 0.3  # seeds for each sentence in a passage on their topic
_SHORTEST_PREFIX = 3
_NEGLIGIBLE = 0.03  # the share of a glob's matches that may be lost, or be unrelated words
_SPARE = 4  # words tried for each one wanted, since several can share a glob


@public
def suggest_seeds(
    x: Dfm,
    toks: Tokens,
    dictionary: Dictionary,
    n: int = 10,
    *,
    min_lean: float = 0.25,
    min_termfreq: int = 10,
    m: int = 3,
    language: Language | None = "auto",
    corpus: Corpus | None = None,
    lines: int = 3,
    levels: Levels = LEVELS,
) -> pd.DataFrame:
    """Return frequent words that lean to one topic, as new seeds to check, the best first.

    Watanabe and Zhou (2020) read the most frequent words to find these. Here a word's lean is the
    share of its occurrences that lie among the topic's seeds, and words are ranked by the G-squared
    of that against the share of all words. One with a low `probability` is skipped.
    Forms of a word become one glob, unless it would also match
    unrelated words or another topic's seed. No coded label is used, so read the lines before you
    accept a seed.

    The columns are topic, rank, seed, matches (the words that it matches), lean, those of
    `screen_seeds()` with coverage_change, and context, with keyword-in-context lines.

    Args:
        x: A dfm of features, usually of sentences.
        toks: Tokens of the same documents.
        dictionary: The seeds so far, as globs. No word that they match is suggested.
        n: The most to suggest for each topic.
        min_lean: The lowest lean to accept. Lower it for a topic that gets too few.
        min_termfreq: Skip rarer words.
        m: How many sentences on each side count as around a word, as in `smooth_topics()`.
        language: The stemmer for globs, as in `tokens_wordstem()`, or None for plain words. By
            default that of the language of `corpus`, or else of `x`.
        corpus: The texts of the same documents, so that the lines keep their stopwords.
        lines: How many lines to give, from the documents that the seed would add to its topic.
        levels: The levels of a nested dictionary whose keys are the topics.

    >>> toks = ps.tokens(["tax budget", "tax budgets", "war army", "an army"] * 20)
    >>> seeds = ps.dictionary({"economy": "tax", "defense": "war"})
    >>> ps.suggest_seeds(ps.dfm(toks), toks, seeds)[["topic", "seed", "matches", "coverage_change"]]
         topic     seed          matches  coverage_change
    0  economy  budget*  budget, budgets             0.00
    1  defense     army             army             0.25
    """
    n, m = check.integer("n", n, 0), check.integer("m", m, 0)
    check.number("min_lean", min_lean, 0, 1)
    check.integer("min_termfreq", min_termfreq, 0)
    lines = check.integer("lines", lines, 0)
    check_features(x, check_toks(toks))
    if corpus is not None:
        check.instance("corpus", corpus, Corpus, "pass the corpus that toks was made from")
        check_same_documents(x.documents, corpus.documents, "corpus")
    if is_auto(language):
        language = stemmer_for(language_of(x if corpus is None else corpus, AUTO))
    wanted = Wanted(n, min_lean, language, min_termfreq, m, lines)
    return suggestions(x, toks, corpus, dictionary, levels, wanted)


class Wanted(NamedTuple):
    """The options of `suggest_seeds()`, once they are checked."""

    n: int
    min_lean: float
    language: Language | None
    min_termfreq: int = 10
    m: int = 3
    lines: int = 3


def suggestions(
    x: Dfm,
    toks: Tokens,
    corpus: Corpus | None,
    dictionary: Dictionary,
    levels: Any,
    wanted: Wanted,
    known: Chances | None = None,
) -> pd.DataFrame:
    """Return the table. The model is fitted unless the dictionary's chances are `known`."""
    n, min_lean, language, min_termfreq, m, lines = wanted
    warn_of_shared(seeds := seeds_of(dictionary, levels))
    y = key_counts(toks, dictionary, levels=levels)
    known = known or chances(x, y)
    leaning = _Leaning(x, y, known, seeds, m, min_lean, min_termfreq, language)
    best = [(name, *item) for i, name in enumerate(y.features) for item in leaning.best(i, n)]
    found = pd.DataFrame(best, columns=["topic", "seed", "lean"])
    hits = SeedHits(toks, dictionary, Matching(levels), found)
    table = described(x, hits, known, corpus, lines)
    table.insert(3, "lean", found.lean.astype(np.float64))
    table = table[table.coverage > 0].reset_index(drop=True)  # a stem in x may be no word in toks
    table.insert(1, "rank", table.groupby("topic").cumcount() + 1)
    return table


class _Leaning:
    """How much of each topic's seeds lies around each feature."""

    def __init__(
        self,
        x: Dfm,
        y: Dfm,
        known: Chances,
        seeds: list[SeedWord],
        m: int,
        min_lean: float,
        min_termfreq: int,
        language: Language | None,
    ) -> None:
        shares = window_means(y.matrix.toarray(), units_of(x.documents), m)
        shares /= np.maximum(shares.sum(axis=1, keepdims=True), _DENSE)
        shares = np.column_stack([shares, (1 - shares.sum(axis=1)).clip(0)])  # none of the topics
        self._around: Floats = x.matrix.T @ shares
        self._usual = self._around.sum(axis=0) / max(self._around.sum(), np.finfo(float).tiny)
        self._x, self._min_lean, self._language = x, min_lean, language
        self._totals = x.column_sums()
        self._find = Matcher(x.features, "glob", case_insensitive=True).find

        self._strength = self._measured(self._around)[1][:, :-1]
        self._open = (self._totals >= min_termfreq) & (self._strength.max(axis=1) >= _SIGNIFICANT)
        self._topic = self._strength.argmax(axis=1)
        self._open &= plausible_features(x, known)[np.arange(x.shape[1]), self._topic]
        self._seeded = np.zeros(self._strength.shape, dtype=np.bool_)
        found = find_features(x, (seed.pattern for seed in seeds), "glob", True)
        for topic, pattern in seeds:
            self._seeded[found.get(pattern, []), y.features.index(topic)] = True
        self._open &= ~self._seeded.any(axis=1)

    def best(self, topic: int, n: int) -> list[tuple[str, float]]:
        """Return a topic's strongest seeds, each with its lean."""
        columns = np.flatnonzero(self._open & (self._topic == topic))
        columns = columns[np.argsort(-self._strength[columns, topic], kind="stable")]
        words = (self._x.features[column].lower() for column in columns)
        usable = list(filter(_is_word, words))
        patterns = dict.fromkeys(self._pattern(word, topic) for word in usable[: _SPARE * n])
        globs = [pattern for pattern in patterns if pattern.endswith("*")]
        measured = {
            pattern: self._pooled(pattern, topic)
            for pattern in patterns
            if not any(pattern != glob and pattern.startswith(glob[:-1]) for glob in globs)
        }
        ranked = sorted(measured, key=lambda pattern: -measured[pattern][1])[:n]
        return [(self._spaced(pattern), measured[pattern][0]) for pattern in ranked]

    def _pattern(self, word: str, topic: int) -> str:
        """Return a glob for the forms of a word, if there are several and it is safe."""
        if self._language is None:
            return word
        stem = self._stems([word])[0]
        size = next(i for i in range(len(word), -1, -1) if stem.startswith(word[:i]))
        if size < _SHORTEST_PREFIX:
            return word
        # Take the narrowest pattern that finds nearly all that the stem does.
        choices = [word, *(f"{word[:i]}*" for i in range(len(word), size - 1, -1))]
        counts = [self._totals[self._find(choice)].sum() for choice in choices]
        pattern = choices[np.argmax(np.array(counts) >= (1 - _NEGLIGIBLE) * counts[-1])]

        columns = self._find(pattern)
        if np.delete(self._seeded[columns], topic, axis=1).any():
            return word
        stems = np.array(self._stems([self._x.features[column].lower() for column in columns]))
        derived = np.char.startswith(stems, stem) & (self._strength[columns, topic] > 0)
        unrelated = (stems != stem) & ~derived
        strays = unrelated | (self._open[columns] & (self._topic[columns] != topic))
        totals = self._totals[columns]
        safe = totals[strays].sum() <= _NEGLIGIBLE * totals.sum()
        return pattern if safe and self._pooled(pattern, topic)[1] >= _SIGNIFICANT else word

    def _pooled(self, pattern: str, topic: int) -> tuple[float, float]:
        lean, strength = self._measured(
            self._around[self._find(pattern)].sum(axis=0, keepdims=True)
        )
        return lean[0, topic], strength[0, topic]

    def _measured(self, around: Floats) -> tuple[Floats, Floats]:
        """Return each lean, and its G-squared, which is 0 unless the lean is high enough."""
        totals = around.sum(axis=1, keepdims=True)
        lean = around / np.where(totals > 0, totals, 1)
        divergence = rel_entr(lean, self._usual) + rel_entr(1 - lean, 1 - self._usual)
        high = (lean > self._usual) & (lean >= self._min_lean)
        return lean, 2 * totals * np.where(high, divergence, 0)

    def _stems(self, words: list[str]) -> Any:
        return char_wordstem(words, self._language or "english", check_whitespace=False)

    def _spaced(self, pattern: str) -> str:
        """Spell a compound as a phrase, which matches it whether or not it was compounded."""
        parts = pattern.split(self._x.concatenator or " ")
        return " ".join(parts) if all(part.strip("*") for part in parts) else pattern


def _is_word(feature: str) -> bool:
    """Refuse numbers, wildcards and lone letters. A lone Chinese character is a word."""
    lone = len(feature) == 1 and feature.islower()
    return any(map(str.isalpha, feature)) and not (lone or {"*", "?"} & set(feature))
