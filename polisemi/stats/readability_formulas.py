"""The formulas of readability, with R's coefficients."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import replace
from functools import cached_property

import numpy as np
import pyarrow.compute as pc

from polisemi._corpus.object import Corpus
from polisemi._dfm.create import dfm
from polisemi._tokens.create import tokens
from polisemi._tokens.summary import count_sentences
from polisemi.compute.arrays import Floats
from polisemi.data.words import familiar
from polisemi.stats.lexdiv import textstat_lexdiv
from polisemi.stats.scrabble import mean_points
from polisemi.stats.syllables import Syllables, count_syllables

_CONJUNCTIONS = "and but for nor or so yet"
_PREPOSITIONS = """
    a abaft abeam aboard about above absent across afore after against along alongside amid amidst
    among amongst an anenst apropos apud around as aside astride at athwart atop barring before
    behind below beneath beside besides between beyond but by c ca chez circa concerning despite
    down during except excluding failing following for forenenst from given in including inside
    into like mid midst minus modulo near next notwithstanding o' of off on onto opposite out
    outside over pace past per plus pro qua regarding round sans save since than through throughout
    thru thruout times to toward towards under underneath unlike until unto up upon v versus via
    vis-a-vis vs with within without worth
"""
_CLOZE_CRITERION = 35


class Counts:
    """What the formulas count in each text. Shares are of its words."""

    def __init__(
        self,
        x: Corpus,
        split_hyphens: bool,
        syllables: Syllables,
        wordlists: Mapping[str, Collection[str]],
    ) -> None:
        self.sentences: Floats = count_sentences(x.texts).astype(np.float64)
        # Only the case of ASCII letters can move a word's ends, as in "WWW.", so the rest can wait.
        self._lower = replace(x, texts=pc.ascii_lower(x.texts))
        words = tokens(self._lower, remove_punct=True, split_hyphens=split_hyphens)
        self._counts = dfm(words)
        self._syllables, self._wordlists = syllables, wordlists
        self._lengths = np.asarray(pc.utf8_length(self._counts.column_names))
        self.words = self._counts.row_sums()
        self.characters = self._total(self._lengths)
        self.sentence_length = self.words / self.sentences
        self.word_length = self.characters / self.words

    def _total(self, values: object) -> Floats:
        return np.asarray(self._counts.matrix @ np.asarray(values, np.float64))

    @cached_property
    def _beats(self) -> Floats:
        """Each feature's syllables. Numbers and the like have one."""
        return np.asarray(
            count_syllables(self._counts.column_names, self._syllables).clip(1), float
        )

    @property
    def syllables(self) -> Floats:
        return self._total(self._beats)

    def with_syllables(self, least: int, most: float = np.inf) -> Floats:
        """Count the words with so many syllables."""
        return self._total((self._beats >= least) & (self._beats <= most))

    def with_letters(self, least: int) -> Floats:
        """Count the words with at least so many characters."""
        return self._total(self._lengths >= least)

    def among(self, words: Collection[str]) -> Floats:
        """Count the words that are in a list."""
        return self._total(list(map(frozenset(words).__contains__, self._counts.features)))

    def unfamiliar(self, name: str) -> Floats:
        """Count the words that are not in Dale and Chall's list, or in Spache's."""
        given = self._wordlists.get(name)
        return self.words - self.among(familiar(name) if given is None else given)

    def percent(self, counts: Floats) -> Floats:
        """Return counts for each hundred words."""
        return 100 * counts / self.words

    @cached_property
    def one(self) -> Floats:
        """The percentage of words with one syllable."""
        return self.percent(self.with_syllables(1, 1))

    @cached_property
    def three(self) -> Floats:
        """The percentage of words with three syllables or more."""
        return self.percent(self.with_syllables(3))

    @cached_property
    def hard(self) -> Floats:
        """The percentage of words that are not in Dale and Chall's list."""
        return self.percent(self.unfamiliar("dalechall"))

    def type_token_ratio(self) -> Floats:
        """Return that of words with their hyphens, leaving out numbers and symbols."""
        return textstat_lexdiv(tokens(self._lower))["TTR"].to_numpy()

    def scrabble(self) -> Floats:
        """Return the mean value of a letter."""
        return mean_points(self._lower.texts)


def _cloze(x: Counts) -> Floats:
    by_length = np.polyval([-0.000005, 0.000577, -0.21401, 0.886593], x.sentence_length)
    return by_length - 0.08364 * x.word_length + 0.161911 * (x.hard / 100) ** 3


def _grade_placement(x: Counts) -> Floats:
    cloze, criterion = _cloze(x), _CLOZE_CRITERION
    return (
        np.polyval([20.388, -34.934, 12.881, 4.275], cloze)
        + np.polyval([-11.767, -2.046, 0, 0], criterion)
        + 26.194 * x.characters
        + np.polyval([-59.538, 97.620, -44.285, 0], cloze * criterion)
    )


def _cloze_percent(x: Counts) -> Floats:
    return 141.8401 - 21.4590 * x.word_length + 107.9812 / x.sentence_length


def _smog(x: Counts, offset: float = 0) -> Floats:
    return np.sqrt(30 * x.with_syllables(3) / x.sentences + offset)


def _per_blank(x: Counts) -> Floats:
    return x.characters / (x.words - 1)


def _weighted_words(x: Counts) -> Floats:
    """Count a word of three syllables or more as three."""
    return x.words + 2 * x.with_syllables(3)


FORMULAS: dict[str, Callable[[Counts], Floats]] = {
    "ARI": lambda x: 0.5 * x.sentence_length + 4.71 * x.word_length - 21.43,
    "ARI.simple": lambda x: x.sentence_length + 9 * x.word_length,
    "ARI.NRI": lambda x: 0.4 * x.sentence_length + 6 * x.word_length - 27.4,
    "Bormuth.MC": _cloze,
    "Bormuth.GP": _grade_placement,
    "Coleman": lambda x: 1.29 * x.one - 38.45,
    "Coleman.C2": lambda x: 1.16 * x.one + 1.48 * x.percent(x.sentences) - 37.95,
    "Coleman.Liau.ECP": _cloze_percent,
    "Coleman.Liau.grade": lambda x: 23.06395 - 0.274004 * _cloze_percent(x),
    "Coleman.Liau.short": lambda x: 5.88 * x.word_length - 29.6 / x.sentence_length - 15.8,
    "Dale.Chall": lambda x: 64 - 0.95 * x.hard - 0.69 * x.sentence_length,
    "Dale.Chall.old": lambda x: (
        0.1579 * x.hard
        + 0.0496 * x.sentence_length
        + 3.6365 * (x.unfamiliar("dalechall") / x.words > 0.05)
    ),
    "Dale.Chall.PSK": lambda x: 0.1155 * x.hard + 0.0596 * x.sentence_length + 3.2672,
    "Danielson.Bryan": lambda x: (
        1.0364 * _per_blank(x) + 0.0194 * x.characters / x.sentences - 0.6059
    ),
    "Danielson.Bryan.2": lambda x: (
        131.059 - 10.364 * _per_blank(x) + 0.0194 * x.characters / x.sentences
    ),
    "Dickes.Steiwer": lambda x: (
        235.95993
        - 73.021 * x.word_length
        - 12.56438 * x.sentence_length
        - 50.03293 * x.type_token_ratio()
    ),
    "DRP": lambda x: 100 * (1 - _cloze(x)),
    "ELF": lambda x: x.with_syllables(2) / x.sentences,
    "Farr.Jenkins.Paterson": lambda x: 1.599 * x.one - 1.015 * x.sentence_length - 31.517,
    "Flesch": lambda x: 206.835 - 1.015 * x.sentence_length - 84.6 * x.syllables / x.words,
    "Flesch.PSK": lambda x: 0.0778 * x.sentence_length + 4.55 * x.syllables / x.words - 2.2029,
    "Flesch.Kincaid": lambda x: 0.39 * x.sentence_length + 11.8 * x.syllables / x.words - 15.59,
    "FOG": lambda x: 0.4 * (x.sentence_length + x.three),
    "FOG.PSK": lambda x: 3.0680 * 0.0877 * x.sentence_length + 0.0984 * x.three,
    "FOG.NRI": lambda x: (_weighted_words(x) / x.percent(x.sentences) - 3) / 2,
    "FORCAST": lambda x: 20 - 0.15 * x.one,
    "FORCAST.RGL": lambda x: 20.43 - 0.165 * x.one,
    "Fucks": lambda x: x.word_length * x.sentence_length,
    "Linsear.Write": lambda x: 4 * x.three / x.percent(x.sentences),
    "LIW": lambda x: x.sentence_length + x.percent(x.with_letters(7)),
    "nWS": lambda x: (
        0.1935 * x.three
        + 0.1672 * x.sentence_length
        + 0.1297 * x.percent(x.with_letters(6))
        - 0.0327 * x.one
        - 0.875
    ),
    "nWS.2": lambda x: (
        0.2007 * x.three
        + 0.1682 * x.sentence_length
        + 0.1373 * x.percent(x.with_letters(6))
        - 2.779
    ),
    "nWS.3": lambda x: 0.2963 * x.three + 0.1905 * x.sentence_length - 1.1144,
    "nWS.4": lambda x: 0.2744 * x.three + 0.2656 * x.sentence_length - 1.693,
    "RIX": lambda x: x.with_letters(7) / x.sentences,
    "Scrabble": Counts.scrabble,
    "SMOG": lambda x: 1.043 * _smog(x) + 3.1291,
    "SMOG.C": lambda x: 0.9986 * _smog(x, 5) + 2.8795,
    "SMOG.simple": lambda x: _smog(x) + 3,
    "SMOG.de": lambda x: _smog(x) - 2,
    "Spache": lambda x: (
        0.121 * x.sentence_length + 0.082 * x.percent(x.unfamiliar("spache")) + 0.659
    ),
    "Spache.old": lambda x: (
        0.141 * x.sentence_length + 0.086 * x.percent(x.unfamiliar("spache")) + 0.839
    ),
    "Strain": lambda x: 0.3 * x.syllables / x.sentences,
    "Traenkle.Bailer": lambda x: (
        224.6814
        - 79.8304 * x.word_length
        - 12.24032 * x.sentence_length
        - 1.292857 * x.percent(x.among(_PREPOSITIONS.split()))
    ),
    "Traenkle.Bailer.2": lambda x: (
        234.1063
        - 96.11069 * x.word_length
        - 2.05444 * x.percent(x.among(_PREPOSITIONS.split()))
        - 1.02805 * x.percent(x.among(_CONJUNCTIONS.split()))
    ),
    "Wheeler.Smith": lambda x: 10 * x.sentence_length * x.with_syllables(2) / x.words,
    "meanSentenceLength": lambda x: x.sentence_length,
    "meanWordSyllables": lambda x: x.syllables / x.words,
}
