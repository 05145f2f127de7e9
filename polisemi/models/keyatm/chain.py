"""The tokens' side of keyATM's Markov chain: their assignments, counts and likelihood."""

from typing import Any, NamedTuple

import numpy as np

from polisemi.compute.arrays import (
    Bytes,
    Floats,
    Offsets,
    Positions,
    aligned_zeros,
    batches,
    offsets_of,
    row_numbers,
)
from polisemi.models.keyatm.documents import Spelt
from polisemi.models.keyatm.rising import rising, rising_sum
from polisemi.models.keyatm.sweep import (
    TOPIC,
    Counts,
    Prior,
    Room,
    Text,
    ordinary_factor,
    shuffle,
    sweep,
)
from polisemi.models.lda.state import LOOKAHEAD, slot_count, topic_slots
from polisemi.rng.rstream import RStream
from polisemi.rng.twister import lent

_WORK = 2**26  # tokens x topics in one call of the kernel: Ctrl-C is noticed only between calls


class Cells(NamedTuple):
    """The weighted counts of the topics in the documents, other than zeros, topic by topic."""

    counts: Floats
    documents: Positions  # per cell, rising within a topic
    starts: Offsets  # per topic
    lengths: Floats  # per document: all its weighted tokens

    def of(self, topic: int) -> tuple[Floats, Positions]:
        """Return the counts and the documents of one topic."""
        part = slice(self.starts[topic], self.starts[topic + 1])
        return self.counts[part], self.documents[part]


def shuffled(stream: RStream, *counts: int) -> list[Positions]:
    """Return, for each count, the numbers below it in the order of keyATM's shuffle."""
    orders = [np.empty(count, np.int64) for count in counts]
    with lent(stream) as twister:
        for order in orders:
            shuffle(order, 0, len(order), twister)
    return orders


class Chain:
    """Tokens with a topic each, which they got from its keywords where they are `switched`."""

    def __init__(
        self,
        text: Spelt,
        weights: Floats,
        keywords: list[Positions],
        priors: dict[str, Any],
        k: int,
        topics: Positions,
        switched: Bytes,
    ) -> None:
        slots, width, n_words = topic_slots(k), slot_count(k), len(text.vocab)
        self._beta, self._beta_s = priors["beta"], priors.get("beta_s", 0.0)
        self._keyed_slots, self._words_prior = slots[: len(keywords)], n_words * self._beta
        self._zero = weights.min() / 2  # a count below this is what rounding left of none
        self._topic_of = np.zeros(width, np.uint16)
        self._topic_of[slots] = np.arange(k)

        self._keywords = np.unique(np.concatenate([np.empty(0, np.int64), *keywords]))
        key_rows = np.zeros(n_words, np.uint32)
        key_rows[self._keywords] = np.arange(len(self._keywords)) + 1
        is_key = np.zeros((len(self._keywords) + 1, width), np.bool_)
        for slot, own in zip(slots, keywords, strict=False):
            is_key[key_rows[own], slot] = True
        self._text = Text(
            text.words.astype(np.uint32), text.starts, weights, key_rows, is_key, slots
        )

        assigned, weight = slots[topics], weights[text.words]
        plain, keyed = np.where(switched, 0.0, weight), np.flatnonzero(switched)

        def table(rows: Any, count: int, values: Floats, at: Any = slice(None)) -> Floats:
            out = aligned_zeros(np.float64, count * width)
            np.add.at(out, rows * np.int64(width) + assigned[at], values[at])
            return out

        by_topic: Any = np.zeros(width, TOPIC).view(np.recarray)
        by_topic.plain, by_topic.keyed = table(0, 1, plain), table(0, 1, weight, keyed)
        by_topic.plain_prior = 1  # any number gives a topic with no keywords all to its other words
        if keywords:
            gamma, own_slots = priors["gamma"][: len(keywords)], self._keyed_slots
            by_topic.keyed_prior[own_slots], by_topic.plain_prior[own_slots] = gamma.T
            by_topic.keywords_prior[own_slots] = [len(own) * self._beta_s for own in keywords]
        by_topic.factor[slots] = ordinary_factor(by_topic[slots], self._words_prior)
        by_word = table(text.words, n_words, plain)
        by_word += self._beta
        by_keyword = table(key_rows[text.words[keyed]], len(is_key), weight, keyed) + self._beta_s
        by_document = table(row_numbers(text.starts), len(text.starts) - 1, weight)
        self._by_topic: Any = by_topic
        self._counts = Counts(
            assigned,
            switched.copy(),
            by_word,
            by_keyword.reshape(-1, width),
            by_document,
            np.asarray(by_topic).view(TOPIC),
        )
        self.lengths: Floats = by_document.reshape(-1, width).sum(axis=1)
        order = np.zeros(np.diff(text.starts).max() + LOOKAHEAD, np.int64)
        self._room = Room(order, *aligned_zeros(np.float64, 2, width))

    def sweep(self, alpha: Floats, rows: Positions, stream: RStream) -> None:
        """Draw every token again. Each document has one of the `rows` of `alpha` as its prior."""
        text, width = self._text, len(self._topic_of)
        by_slot = np.zeros((len(alpha), width))
        by_slot[:, text.slots] = alpha
        prior = Prior(by_slot.ravel(), rows, self._words_prior)
        (documents,) = shuffled(stream, len(rows))
        with lent(stream) as twister:
            for a, b in batches(offsets_of(np.diff(text.starts)[documents]), _WORK // width):
                sweep(text, self._counts, prior, self._room, twister, documents[a:b])

    def assignments(self) -> tuple[Positions, Bytes]:
        """Return each token's topic, and whether it comes from that topic's keywords."""
        return self._topic_of[self._counts.assigned].astype(np.int64), self._counts.switched.copy()

    def cells(self) -> Cells:
        """Return the weighted counts of the documents."""
        table, k = self._counts.by_document, len(self._text.slots)
        found = np.flatnonzero(table > self._zero)
        documents = found // len(self._topic_of)
        topics = self._topic_of[found - documents * len(self._topic_of)]
        order, starts = np.argsort(topics, kind="stable"), np.bincount(topics, minlength=k)
        return Cells(table[found[order]], documents[order], offsets_of(starts), self.lengths)

    def keyed_shares(self) -> Floats:
        """Return the expected share of each topic's weighted tokens that its keywords give."""
        topics = self._by_topic[self._text.slots]
        keyed = topics.keyed + topics.keyed_prior
        return np.asarray(keyed / (keyed + topics.plain + topics.plain_prior))

    def log_likelihood(self, weigh_keywords: bool) -> float:
        """Return the log probability of the words and of their sources, given their topics."""
        plain = self._counts.by_word[self._counts.by_word > self._beta + self._zero] - self._beta
        total = rising_sum(self._beta, plain)
        total -= rising_sum(self._words_prior, self._by_topic.plain[self._text.slots])
        if not len(topics := self._by_topic[self._keyed_slots]):
            return total
        keyed = self._counts.by_keyword[1:] - self._beta_s
        if not weigh_keywords:
            keyed /= self._text.weights[self._keywords, None]
        total += rising_sum(
            self._beta_s, keyed[self._counts.by_keyword[1:] > self._beta_s + self._zero]
        )
        terms = [
            (-1, topics.keywords_prior, topics.keyed),
            (1, topics.keyed_prior, topics.keyed),
            (1, topics.plain_prior, topics.plain),
            (-1, topics.keyed_prior + topics.plain_prior, topics.keyed + topics.plain),
        ]
        return total + sum(sign * rising(np.array(x), np.array(n)).sum() for sign, x, n in terms)
