"""The Gibbs sweep for many topics, which updates only the vectors that a token leaves and joins.

Each token's weights depend on the topic just drawn, and waiting for it would leave the processor
idle. So they are summed while the previous token is still *pending*, out of the counts. Its topic
then gains some weight, and instead of summing again we move the draw: one that falls below that
topic stays, one above it drops by the gain, and one within it goes to the topic's middle.

The weights are float32. A draw too near a boundary for them to be trusted is made in R's float64.
"""

from typing import Any

import numpy as np

from polisemi.compute import lanes
from polisemi.compute.arrays import LANES
from polisemi.compute.jit import bare_kernel, inner_kernel
from polisemi.compute.lanes import VECTOR, floats, full, load, store
from polisemi.models.lda.engines import Engine, next_draw
from polisemi.models.lda.state import (
    AHEAD,
    NEXT,
    UNDERFLOW,
    Assignments,
    Outcome,
    Priors,
    Room,
    Rounded,
    Singles,
    Text,
)
from polisemi.models.lda.sweep_steps import carry, exact_topic, leave

_UNITS = np.eye(LANES, dtype=np.int32)
_ZERO_ONE = np.array([0, 1], np.float32)  # converting a bool would compile to an unpredictable jump


@bare_kernel
def sweep_many(
    text: Text,
    chain: Assignments,
    priors: Priors,
    rounded: Rounded,
    room: Room,
    shape: tuple[bool, ...],
    engine: Engine,
    state: int,
    document: int,
    begin: int,
    end: int,
) -> Outcome:
    """Draw new topics for tokens `begin` to `end`, of which the first is in `document`."""
    words, starts, links = text
    slots, assigned, by_word, totals, current, _ = chain
    _, others, carried, factors, raised, sums, lane, exact = room
    rows, word_priors, alpha = priors.rows, rounded.word, rounded.alpha
    k, width, scale = len(slots), len(shape) * LANES, np.float32(engine.scale)
    changes = rechecks = 0

    def spread(value: Any) -> Any:
        return full(np.float32(value), VECTOR)

    def add(word: Any, slot: Any, sign: int) -> None:
        _add(chain, room, alpha, word * width, slot, np.int32(sign))

    while begin < end:
        start, stop, link = starts[document], starts[document + 1], links[document]
        if begin == start:
            for i in range(np.uint64(start), np.uint64(stop)):
                current[assigned[i]] += 1
            store(totals, 0, load(totals, 0, shape) - load(current, 0, shape))
        if priors.gamma > 0:
            carry(chain, rounded.powers, link, carried)
        for at in range(0, width, LANES):
            store(others, at, floats(load(totals, at, VECTOR)) + load(rounded.total, at, VECTOR))
            _set_counts(chain, room, alpha, at, load(current, at, VECTOR))
        low, high = np.uint64(begin), np.uint64(min(stop, end))
        pending_word, pending = words[low], assigned[low]
        add(pending_word, pending, -1)
        token: Any = low
        clear = True

        for token in range(low, high):
            word, row = words[token], rows[words[token]]
            lanes.prefetch(by_word, words[token + AHEAD] * width, shape)
            state = next_draw(engine, state)
            running = spread(-0.0)  # adding this is free, unlike 0.0
            for at in range(0, width, LANES):
                in_word = floats(load(by_word, word * width + at, VECTOR))
                smoothed = in_word + load(word_priors, row * width + at, VECTOR)
                running = smoothed * load(factors, at, VECTOR) + running
                store(sums, LANES + at, running)
            before, total = lanes.scan(running)
            draw = spread(np.float32(state) * scale)
            marks, gain = draw * total - before, spread(0)

            if token > low:
                store(lane, 0, before)
                ends = spread(sums[pending] + sums[pending + LANES])
                middle = ends * spread(0.5) + spread(lane[pending % LANES]) - before
                smoothed = spread(by_word[word, pending]) + spread(word_priors[row, pending])
                factor, repeated = (
                    spread(raised[pending]),
                    _ZERO_ONE[np.uint8(word == pending_word)],
                )
                gain = smoothed * (factor - spread(factors[pending])) + factor * spread(repeated)
                marks = lanes.clip(middle, (draw - spread(1)) * gain + marks, draw * gain + marks)
                add(pending_word, pending, 1)
            # Taken out now, the next token has its divisions done by the time that it needs them.
            add(words[token + NEXT], assigned[token + NEXT], -1)

            topic = 0
            for at in range(0, width, LANES):
                topic += lanes.count_below(load(sums, LANES + at, VECTOR), marks)
            new = slots[np.uint64(min(topic, k - 1))]
            store(lane, 0, marks)
            mark, doubt = lane[new % LANES], lanes.first(total + gain) * rounded.margin + UNDERFLOW
            clear = (mark - sums[new] > doubt) & (sums[new + LANES] - mark > doubt)
            # A topic can lose weight by gaining a token, if it hardly occurs in other documents.
            clear &= lanes.first(gain) >= 0
            pending_word = word
            if not lanes.likely(clear):  # settled below, so that this loop keeps its registers
                break
            changes += new != assigned[token]
            assigned[token] = pending = new

        add(words[token + NEXT], assigned[token + NEXT], 1)  # taken out, but not drawn
        if not clear:
            word = pending_word
            new = slots[exact_topic(chain, priors, exact, engine, state, word, stop - start, link)]
            changes, rechecks = changes + (new != assigned[token]), rechecks + 1
            assigned[token] = pending = new
        add(pending_word, pending, 1)
        begin = int(np.int64(token)) + 1
        if begin == stop:
            leave(chain, shape)
            document += 1
    return state, changes, rechecks


@inner_kernel
def _add(
    chain: Assignments, room: Room, alpha: Singles, row: int, slot: int, sign: np.int32
) -> None:
    """Count a token of the current document in, or out. Its word's counts start at `row`."""
    # Whole vectors are written, because loading one stalls after a store to part of it.
    at = slot & -LANES
    step = load(_UNITS, slot % LANES * LANES, VECTOR) * full(sign, VECTOR)
    _set_counts(chain, room, alpha, at, load(chain.current, at, VECTOR) + step)
    store(chain.by_word, row + at, load(chain.by_word, row + at, VECTOR) + step)


@inner_kernel
def _set_counts(chain: Assignments, room: Room, alpha: Singles, at: int, counts: Any) -> None:
    """Write one vector of the current document's counts, and the factors that follow from it."""
    top = floats(counts) + load(alpha, at, VECTOR)
    bottom = floats(counts) + load(room.others, at, VECTOR)
    lift, one = load(room.carried, at, VECTOR), full(np.float32(1), VECTOR)
    store(chain.current, at, counts)
    store(room.factors, at, top * lift / bottom)
    store(room.raised, at, (top + one) * lift / (bottom + one))
