"""The Gibbs sweep for a few topics, with the state of a document held in vector registers.

Each token's weights depend on the topic just drawn, so speed is set by the latency from one draw to
the next. Here no division, memory or scalar lies on that path: the comparison that finds the topic
is itself the mask that picks the next token's factors from two rows computed beforehand.

The weights are float32. A draw too near a boundary for them to be trusted is made in R's float64.
"""

from typing import Any

import numpy as np

from polisemi.compute import lanes
from polisemi.compute.arrays import LANES
from polisemi.compute.jit import bare_kernel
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
    Text,
)
from polisemi.models.lda.sweep_steps import carry, exact_topic, leave


@bare_kernel
def sweep_few(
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
    masks, _, carried, _, _, _, _, exact = room
    rows, word_priors, alpha = priors.rows, rounded.word, rounded.alpha
    width, scale = len(shape) * LANES, np.float32(engine.scale)
    one = full(np.int32(1), shape)
    changes = rechecks = 0

    def factors_of(counts: Any, others: Any) -> Any:
        n = floats(counts)
        return (n + load(alpha, 0, shape)) * load(carried, 0, shape) / (n + others)

    # A mask is -1 where set: adding one takes a token out, and subtracting one puts it in.
    while begin < end:
        start, stop, link = starts[document], starts[document + 1], links[document]
        if begin == start:
            counts = full(np.int32(0), shape)
            for i in range(np.uint64(start), np.uint64(stop)):
                counts = counts - load(masks, width - assigned[i], shape)
            store(current, 0, counts)
            store(totals, 0, load(totals, 0, shape) - counts)
        if priors.gamma > 0:
            carry(chain, rounded.powers, link, carried)
        others = floats(load(totals, 0, shape)) + load(rounded.total, 0, shape)
        own = load(masks, width - assigned[begin], shape)
        counts = load(current, 0, shape) + own
        factors = factors_of(counts, others)

        token: Any = np.uint64(begin)
        clear = True
        for token in range(np.uint64(begin), np.uint64(min(stop, end))):
            word = words[token]
            lanes.prefetch(by_word, words[token + AHEAD] * width, shape)
            state = next_draw(engine, state)
            in_word = load(by_word, word * width, shape) + own
            smoothed = floats(in_word) + load(word_priors, rows[word] * width, shape)
            cumulative = lanes.accumulate(smoothed * factors)
            # By the next token, only its own topic can have lost one, and any other gained one.
            own = load(masks, width - assigned[token + NEXT], shape)
            if_changed = factors_of(counts + (own | one), others)

            before, total = lanes.scan(cumulative)
            marks = full(np.float32(state) * scale, VECTOR) * total - before
            chosen = lanes.crossing(cumulative, marks)

            # Nothing waits for this check, since the processor predicts that it passes.
            doubt = total * full(rounded.margin, VECTOR) + full(UNDERFLOW, VECTOR)
            clear = lanes.apart(cumulative, marks, doubt)
            if not lanes.likely(clear):  # settled below, so that this loop keeps its registers
                store(by_word, word * width, in_word)
                break

            store(by_word, word * width, in_word - chosen)
            factors = lanes.where(chosen ^ own, if_changed, factors)
            counts = counts + own - chosen
            new = slots[np.uint64(lanes.count_below(cumulative, marks))]
            changes += new != assigned[token]
            assigned[token] = new

        if clear:
            store(current, 0, counts - own)  # the last token taken out is not ours
        else:
            store(current, 0, counts)
            word = words[token]
            new = slots[exact_topic(chain, priors, exact, engine, state, word, stop - start, link)]
            current[new] += 1
            by_word[word, new] += 1
            changes, rechecks = changes + (new != assigned[token]), rechecks + 1
            assigned[token] = new
        begin = int(np.int64(token)) + 1
        if begin == stop:
            leave(chain, shape)
            document += 1
    return state, changes, rechecks
