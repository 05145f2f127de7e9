"""The Gibbs sweep over tokens, which all variants of keyATM and weighted LDA share.

Topics lie in slots as in `lda/state.py`. Counts are weighted, and so are kept in float64, where a
draw differs from R's only if it falls within about 1e-15 of a boundary. As in `lda/sweep_many.py`,
a token's weights are summed while the token before it is still *pending*, out of the counts, and
the weight that its topic then gains is allowed for in the comparison.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from polisemi.compute import lanes
from polisemi.compute.arrays import LANES, Bytes, Flags, Floats, Offsets, Positions
from polisemi.compute.jit import bare_kernel, inner_kernel
from polisemi.compute.lanes import VECTOR, full, load, store
from polisemi.compute.prefetch import prefetch
from polisemi.models.lda.state import LOOKAHEAD
from polisemi.rng.twister import Twister, draw

# A topic's tokens from its ordinary words and from its keywords, the priors of those two sources,
# the priors of all its keywords, and the factor that these give to an ordinary word.
TOPIC = np.dtype(
    [
        (name, np.float64)
        for name in ("plain", "keyed", "plain_prior", "keyed_prior", "keywords_prior", "factor")
    ],
    align=True,
)

_UNITS = np.eye(LANES)
_STEPS = np.triu(np.ones((LANES + 1, LANES)))  # row i is 1 from lane i on


class Text(NamedTuple):
    """The tokens, and what is known of each word."""

    words: NDArray[np.uint32]  # per token
    starts: Offsets  # per document, and the end of the last
    weights: Floats  # per word
    key_rows: NDArray[np.uint32]  # per word: its row in `is_key`, or 0 if it is no keyword
    is_key: Flags  # rows x slots
    slots: NDArray[np.uint16]  # per topic


class Counts(NamedTuple):
    """The assignments of the tokens, and their weighted counts."""

    assigned: NDArray[np.uint16]  # per token: the slot of its topic
    switched: Bytes  # per token: 1 if it comes from its topic's keywords
    by_word: Floats  # words x slots, flat: the other tokens, plus beta
    by_keyword: Floats  # rows x slots: those tokens, plus beta_s
    by_document: Floats  # documents x slots, flat
    by_topic: NDArray[np.void]  # slots: a TOPIC


class Prior(NamedTuple):
    """The priors that are not part of the counts."""

    alpha: Floats  # rows x slots, flat
    rows: Positions  # per document
    words_prior: float  # beta, summed over the words


class Room(NamedTuple):
    """Working space."""

    order: Positions  # the tokens of a document, and LOOKAHEAD more
    factors: Floats  # slots: the part of a weight that does not depend on the word
    sums: Floats  # slots: the cumulative weights within each lane


@bare_kernel
def shuffle(order: Positions, first: int, count: int, twister: Twister) -> None:
    """Write `count` numbers from `first` on, in the order of keyATM's shuffle."""
    position = twister.position[0]
    for i in range(count):
        order[i] = first + i
    for i in range(count - 1):
        uniform, position = draw(twister, position)
        other = np.uint64(i + int(uniform * (count - i)))
        order[i], order[other] = order[other], order[i]
    twister.position[0] = position


@bare_kernel
def sweep(
    text: Text, counts: Counts, prior: Prior, room: Room, twister: Twister, documents: Positions
) -> None:
    """Draw a topic for each token of these documents, and a source for each keyword."""
    words, starts, weights, key_rows, _, slots = text
    assigned, switched, by_word, by_keyword, by_document, by_topic = counts
    order, factors, sums = room
    width, last = np.uint64(len(factors)), np.uint64(len(slots) - 1)
    vectors = width // np.uint64(LANES)

    for i, document in enumerate(documents):
        following = documents[min(i + 1, len(documents) - 1)]
        prefetch(words, starts[following])
        prefetch(assigned, starts[following])
        prefetch(switched, starts[following])
        for line in range(0, len(factors), LANES):
            prefetch(by_document, following * len(factors) + line)
            prefetch(prior.alpha, prior.rows[following] * len(factors) + line)
        length = starts[document + 1] - starts[document]
        shuffle(order, starts[document], length, twister)
        position = twister.position[0]
        place = np.uint64(document) * width, np.uint64(prior.rows[document]) * width
        for slot in range(width):
            factors[slot] = by_topic[slot].factor * _in_document(counts, prior, place, slot)
        pending, pending_row, pending_plain, pending_weight = np.uint64(0), np.uint64(0), 0.0, 0.0

        for j in range(length):
            token, ahead = np.uint64(order[j]), words[np.uint64(order[j + LOOKAHEAD])] * width
            word, old, source = words[token], np.uint64(assigned[token]), switched[token]
            row, weight, key_row = word * width, weights[word], key_rows[word]
            plain = weight
            if source:
                by_keyword[key_row, old] -= weight
                by_topic[old].keyed -= weight
                plain = 0.0
            _move(counts, prior, factors, place, row, old, -plain, -weight)

            running = full(-0.0, VECTOR)  # adding this is free, unlike 0.0
            for vector in range(vectors):
                at = vector * np.uint64(LANES)
                lanes.prefetch(by_word, ahead + at, VECTOR)
                running = load(by_word, row + at, VECTOR) * load(factors, at, VECTOR) + running
                store(sums, at, running)
            before, total = lanes.scan(running)
            uniform, position = draw(twister, position)
            marks = full(uniform, VECTOR) * total - before

            lost = by_word[row + pending] * factors[pending]
            factor = _move(
                counts, prior, factors, place, pending_row, pending, pending_plain, pending_weight
            )
            gain = full(by_word[row + pending] * factor - lost, VECTOR)
            below = 0
            for vector in range(vectors):
                at = vector * np.uint64(LANES)
                lane = np.int64(pending) % LANES + (vector < pending // np.uint64(LANES))
                moved = gain * (full(uniform, VECTOR) - load(_STEPS, lane * LANES, VECTOR))
                below += lanes.count_below(load(sums, at, VECTOR), marks + moved)
            new = np.uint64(slots[min(np.uint64(below), last)])

            plain = weight
            if key_row:
                if source:
                    new = _keyword_topic(text, counts, prior, place, key_row, uniform)
                if text.is_key[key_row, new]:
                    uniform, position = draw(twister, position)
                    switched[token] = uniform <= _keyed_share(counts, prior, row, key_row, new)
                    if switched[token]:
                        by_keyword[key_row, new] += weight
                        by_topic[new].keyed += weight
                        plain = 0.0
            assigned[token] = new
            pending, pending_row, pending_plain, pending_weight = new, row, plain, weight

        _move(counts, prior, factors, place, pending_row, pending, pending_plain, pending_weight)
        twister.position[0] = position


@inner_kernel
def _in_document(counts: Counts, prior: Prior, place: Any, slot: Any) -> Any:
    """Return a topic's weight in the document whose counts and alpha start at `place`."""
    return counts.by_document[place[0] + slot] + prior.alpha[place[1] + slot]


@inner_kernel
def _move(
    counts: Counts,
    prior: Prior,
    factors: Floats,
    place: Any,
    row: Any,
    slot: Any,
    plain: float,
    weight: float,
) -> float:
    """Add `weight` to a document's topic, and `plain` to its word. Return the topic's factor."""
    topic = counts.by_topic[slot]
    topic.plain += plain
    ordinary = topic.factor = _ordinary_factor(topic, prior.words_prior)
    counts.by_document[place[0] + slot] += weight
    factor: float = ordinary * _in_document(counts, prior, place, slot)
    # Whole vectors are written, because loading one stalls after a store to part of it.
    lane = slot % np.uint64(LANES)
    at, unit = slot - lane, load(_UNITS, lane * np.uint64(LANES), VECTOR)
    in_word = load(counts.by_word, row + at, VECTOR)
    store(counts.by_word, row + at, unit * full(plain, VECTOR) + in_word)
    others = load(factors, at, VECTOR) * (full(1.0, VECTOR) - unit)
    store(factors, at, unit * full(factor, VECTOR) + others)
    return factor


def ordinary_factor(topic: Any, words_prior: float) -> Any:
    """Return the chance of a topic's ordinary words, for each unit of a word's count."""
    rest = topic.keyed + topic.keyed_prior + topic.plain_prior
    return (topic.plain + topic.plain_prior) / ((topic.plain + words_prior) * (topic.plain + rest))


_ordinary_factor = inner_kernel(ordinary_factor)


@inner_kernel
def _keyed(counts: Counts, key_row: Any, slot: Any) -> Any:
    """Return the weight of a keyword's coming from its topic's keywords."""
    topic = counts.by_topic[slot]
    in_topic = counts.by_keyword[key_row, slot] / (topic.keyed + topic.keywords_prior)
    return in_topic * (topic.keyed + topic.keyed_prior)


@inner_kernel
def _keyed_share(counts: Counts, prior: Prior, row: Any, key_row: Any, slot: Any) -> Any:
    """Return the chance that a keyword of this topic comes from its keywords."""
    topic, keyed = counts.by_topic[slot], _keyed(counts, key_row, slot)
    in_topic = counts.by_word[row + slot] / (topic.plain + prior.words_prior)
    return keyed / (keyed + in_topic * (topic.plain + topic.plain_prior))


@inner_kernel
def _keyword_topic(
    text: Text, counts: Counts, prior: Prior, place: Any, key_row: Any, uniform: float
) -> Any:
    """Return the slot that a draw gives a token which comes from some topic's keywords."""
    mark, chosen = np.inf, np.uint64(0)
    for _ in range(2):  # once for the total, and once to find the mark
        total = 0.0
        for slot in text.slots:
            if text.is_key[key_row, slot]:
                topic, chosen = counts.by_topic[slot], np.uint64(slot)
                size = topic.keyed + topic.keyed_prior + topic.plain + topic.plain_prior
                weight = _in_document(counts, prior, place, chosen)
                total += _keyed(counts, key_row, chosen) / size * weight
                if mark < total:
                    break
        mark = uniform * total
    return chosen
