"""The Gibbs sweep of the parallel sampler, which draws a bundle of tokens at a time.

One draw is a long chain of steps that each wait for the last. So the tokens of a bundle, which come
from far apart in their block, leave the counts together and go through each step together.

Topic t is lane t % 8 of vector t // 8. A draw picks a lane by its total weight, and then a vector
by bisection. No product is fused with a sum, so processors with and without that round alike.
"""

from typing import Any, NamedTuple

import numpy as np

from polisemi.compute import lanes
from polisemi.compute.arrays import LANES, Positions
from polisemi.compute.jit import bare_kernel, inner_kernel
from polisemi.compute.lanes import VECTOR, floats, full, load, scratch, store
from polisemi.models.lda.documents import carried_factor
from polisemi.models.lda.partition import WIDEST, Tokens
from polisemi.models.lda.state import NEXT, UNLINKED, Counts, Powers, Singles

_ONE, _WHOLE = np.float32(1), np.int32(0)
_LANE_NUMBERS = np.arange(LANES, dtype=np.int32)
_SQUARE, _BUNDLE = (True,) * LANES, (True,) * WIDEST


class Tables(NamedTuple):
    """The terms of a token's weights. Topics are padded to whole vectors, with no weight."""

    by_word: Singles  # words x topics: counts plus priors
    by_document: Singles  # documents x topics: counts plus priors
    totals: Counts  # groups of documents x topics: the partition's, as each group has seen them
    other_totals: Singles  # topics: priors, and the tokens of other partitions


class Sequence(NamedTuple):
    """What gamma adds."""

    carried: Singles  # documents x topics: the factor taken from the previous document
    onward: Positions  # per document: its length if the next in its group follows it, or UNLINKED
    powers: Powers


@bare_kernel
def sweep_blocks(
    tokens: Tokens,
    tables: Tables,
    sequence: Sequence | None,
    shape: tuple[bool, ...],
    stride: tuple[bool, ...],
    k: int,
    key: int,
    block: int,
    begin: int,
    end: int,
) -> int:
    """Draw new topics for the bundles that start from token `begin`, in `block`, until `end`.

    A token's random number is a hash of its position plus `key`. Return how many changed topic.
    `shape` is that of the tables' rows, and `stride` that of the weights between two kept sums.
    """
    words, documents, topics, starts, bundles, groups = tokens
    by_word, by_document, all_totals, other_totals = tables
    width, last = len(shape) * LANES, np.uint64(len(words) - 1)
    reach, kept, strided = len(stride) * LANES, width // len(stride), len(stride) > 1
    if sequence is not None:
        carried, onward, powers = sequence
        movers, moves = scratch(_WHOLE, VECTOR, _BUNDLE), scratch(_WHOLE, VECTOR, _BUNDLE)
    totals, inverse = scratch(_WHOLE, shape, VECTOR), scratch(_ONE, shape, VECTOR)
    sums, ends = scratch(_ONE, shape, _BUNDLE), scratch(_ONE, VECTOR, _BUNDLE)
    drawn, rests = scratch(_WHOLE, VECTOR, _BUNDLE), scratch(_ONE, VECTOR, _BUNDLE)
    changes = 0

    def count(token: Any, topic: Any, step: int) -> None:
        lanes.add_to(by_word, words[token] * width + topic, np.float32(step))
        lanes.add_to(by_document, documents[token] * width + topic, np.float32(step))
        totals[topic] += step
        if strided:
            inverse[topic] = _ONE / (np.float32(totals[topic]) + other_totals[topic])

    def invert() -> None:
        for at in range(0, width, LANES):
            total = floats(load(totals, at, VECTOR)) + load(other_totals, at, VECTOR)
            store(inverse, at, full(_ONE, VECTOR) / total)

    def rows(token: Any) -> tuple[int, int]:
        return words[token] * width, documents[token] * width

    def weigh(running: Any, own: tuple[int, int], coming: tuple[int, int], at: int) -> Any:
        for ahead in range(at, at + reach, LANES):
            if ahead % (2 * LANES) == 0:  # a line of the cache
                lanes.prefetch(by_word, coming[0] + ahead, VECTOR)
                lanes.prefetch(by_document, coming[1] + ahead, VECTOR)
                if sequence is not None:
                    lanes.prefetch(carried, coming[1] + ahead, VECTOR)
                    lanes.prefetch(carried, coming[1] + width + ahead, VECTOR)
        weights = load(by_word, own[0] + at, stride) * load(inverse, at, stride)
        weights = weights * load(by_document, own[1] + at, stride)
        if sequence is not None:
            weights = weights * load(carried, own[1] + at, stride)
        return lanes.plus(running, weights)

    while block < len(bundles) and starts[block] < end:
        start, stop, bundle = starts[block], starts[block + 1], bundles[block]
        store(totals, 0, load(all_totals, groups[block] * width, shape))
        if strided:  # from here on, count() keeps them current
            invert()
        for first in range(max(start, begin + (start - begin) % bundle), min(stop, end), bundle):
            low, size = np.uint64(first), np.uint64(min(bundle, stop - first))
            for token in range(low, low + size):
                count(token, topics[token], -1)
            if not strided:
                invert()

            # Two tokens at a time, as each sum waits for the one before.
            for i in range(0, np.int64(size), 2):
                one, two = np.uint64(first + i), min(np.uint64(first + i + 1), last)
                rows_one, next_one = rows(one), rows(min(one + size, last))
                rows_two, next_two = rows(two), rows(min(two + size, last))
                sum_one = sum_two = full(np.float32(-0.0), VECTOR)  # adding this is free, unlike 0
                for at in range(0, width, reach):
                    sum_one = weigh(sum_one, rows_one, next_one, at)
                    sum_two = weigh(sum_two, rows_two, next_two, at)
                    store(sums, i * kept + at // len(stride), sum_one)
                    store(sums, i * kept + kept + at // len(stride), sum_two)
                store(ends, i * LANES, sum_one)
                store(ends, i * LANES + LANES, sum_two)

            for at in range(0, np.int64(size), LANES):
                numbers = full(np.int32(key + first + at), VECTOR) + load(_LANE_NUMBERS, 0, VECTOR)
                lane, rest = lanes.pick(load(ends, at * LANES, _SQUARE), lanes.uniform(numbers))
                store(drawn, at, lane)
                store(rests, at, rest)
            vectors = kept // LANES
            while vectors > 1:
                step = vectors // 2 * LANES
                for i in range(size):
                    below = sums[np.uint64(np.int64(i) * kept + drawn[i] + step - LANES)]
                    drawn[i] += (below < rests[i]) * step
                vectors -= vectors // 2
            # The sums within a stride were not kept, so those of one lane are made again.
            for i in range(size if strided else np.uint64(0)):
                word, document = words[low + i], documents[low + i]
                place, lane = np.uint64(drawn[i]), np.uint64(drawn[i] & (LANES - 1))
                running = sums[np.uint64(max(np.int64(i) * kept + drawn[i] - LANES, 0))]
                running *= np.float32(place != lane)
                top = (place - lane) * np.uint64(len(stride)) + lane
                found = np.int64(top)
                for vector in range(len(stride) - 1):
                    slot = top + np.uint64(vector * LANES)
                    weight = by_word[word, slot] * inverse[slot] * by_document[document, slot]
                    if sequence is not None:
                        weight *= carried[document, slot]
                    running += weight
                    found += (running < rests[i]) * LANES
                drawn[i] = min(found, (k - 1) // LANES * LANES + np.int64(lane))

            moved = 0
            for i in range(size):
                old, new = topics[low + i], np.uint16(min(drawn[i], k - 1))  # never the padding
                count(low + i, new, 1)
                topics[low + i] = new
                if sequence is not None:  # a list of those that moved, made without a jump
                    moves[2 * moved], moves[2 * moved + 1] = old, new
                    movers[moved] = documents[low + i]
                moved += new != old
            changes += moved
            if sequence is not None:
                for i in range(moved):
                    document = np.uint32(movers[i])
                    link = onward[document]
                    if link != UNLINKED:
                        for topic in (np.uint16(moves[2 * i]), np.uint16(moves[2 * i + 1])):
                            factor = _factor(
                                powers, by_document[document, topic], link, np.int64(topic)
                            )
                            carried[document + NEXT, topic] = factor
        store(all_totals, groups[block] * width, load(totals, 0, shape))
        block += 1
    return changes


@bare_kernel
def carry_into(
    documents: Positions, links: Positions, by_document: Singles, sequence: Sequence
) -> None:
    """Work out afresh what some documents take from the ones before them."""
    carried, _, powers = sequence
    for document in documents:
        link = links[document]
        if link != UNLINKED:
            for topic in range(len(powers.alpha)):
                smoothed = by_document[document - 1, topic]
                carried[document, topic] = _factor(powers, smoothed, link, topic)


@inner_kernel
def _factor(powers: Powers, smoothed: float, link: int, topic: Any) -> Any:
    """Return `carried_factor` for a count that has its prior added."""
    count = min(np.uint64(int(smoothed - powers.alpha[topic] + 0.5)), np.uint64(link))
    return carried_factor(powers, count, np.uint64(link), np.uint64(topic))
