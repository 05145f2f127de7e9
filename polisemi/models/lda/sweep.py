"""The inner loop of the Gibbs sampler."""

import numpy as np

from polisemi.core.jit import kernel
from polisemi.models.lda.engines import Engine, next_draw, uniform
from polisemi.models.lda.exact import exact_topic
from polisemi.models.lda.state import Chain, Priors, Rounded, Text


@kernel
def resample(
    text: Text,
    chain: Chain,
    priors: Priors,
    rounded: Rounded,
    engine: Engine,
    state: int,
    document: int,
    begin: int,
    end: int,
) -> tuple[int, int, int]:
    """Draw new topics for tokens `begin` to `end`, of which the first is in `document`."""
    words, starts, links = text
    slots, assigned, by_word, totals, current, previous = chain
    sums = np.empty(len(slots))
    changes = 0
    while begin < end:
        start, stop = starts[document], starts[document + 1]
        if begin == start:
            if links[document] == 0:
                previous[:] = 0
            for token in range(start, stop):
                current[assigned[token]] += 1
                totals[assigned[token]] -= 1
        for token in range(begin, min(stop, end)):
            word, old = words[token], assigned[token]
            by_word[word, old] -= 1
            current[old] -= 1
            state = next_draw(engine, state)
            draw = uniform(engine, state)
            new = slots[exact_topic(chain, priors, word, stop - start, links[document], draw, sums)]
            by_word[word, new] += 1
            current[new] += 1
            assigned[token] = new
            changes += new != old
        if stop <= end:
            for slot in range(len(totals)):
                totals[slot] += current[slot]
                previous[slot] = current[slot]
                current[slot] = 0
        begin = stop
        document += 1
    return state, changes, 0
