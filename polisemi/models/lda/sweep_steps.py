"""What both sweeps in R's order do between documents, and where float32 cannot decide a draw.

A sweep counts a document's topics afresh as it enters it, which costs little and saves an array of
documents x topics, and keeps them out of the totals until it leaves.
"""

import numpy as np

from polisemi.compute.arrays import Floats
from polisemi.compute.jit import inner_kernel
from polisemi.compute.lanes import full, load, store
from polisemi.models.lda.documents import carried_factor
from polisemi.models.lda.engines import Engine, uniform
from polisemi.models.lda.state import UNLINKED, Assignments, Powers, Priors, Singles


@inner_kernel
def leave(chain: Assignments, shape: tuple[bool, ...]) -> None:
    """Return the current document's counts to the totals, and keep them for gamma."""
    counts = load(chain.current, 0, shape)
    store(chain.totals, 0, load(chain.totals, 0, shape) + counts)
    store(chain.previous, 0, counts)
    store(chain.current, 0, full(np.int32(0), shape))


@inner_kernel
def carry(chain: Assignments, powers: Powers, link: int, out: Singles) -> None:
    """Write the factor by which the previous document, of length `link`, favours each slot."""
    slots, previous = chain.slots, chain.previous
    for topic, slot in enumerate(slots):
        if link == 0:  # an empty document, which the sweep has skipped
            previous[slot] = 0
        out[slot] = 1 if link == UNLINKED else carried_factor(powers, previous[slot], link, topic)


@inner_kernel
def exact_topic(
    chain: Assignments,
    priors: Priors,
    sums: Floats,
    engine: Engine,
    state: int,
    word: int,
    length: int,
    link: int,
) -> int:
    """Return the topic that the draw at `state` gives a token which is out of the counts.

    `length` and `link` describe its document, and `sums` is room for k numbers. Every operation
    is in R's order, even where a factor is common to all topics, so that it rounds as in R.
    """
    k = len(chain.slots)
    row = priors.rows[word]
    total = 0.0
    for topic in range(k):
        slot, alpha = chain.slots[topic], priors.alpha[topic]
        in_word = priors.seeded[row, topic] + (
            chain.by_word[word, slot] - priors.settled[row, topic]
        )
        in_word = in_word + priors.fitted[row, topic] + priors.beta[topic]
        in_all = chain.totals[slot] + chain.current[slot] + priors.fitted_totals[topic]
        in_document = (chain.current[slot] + alpha) / (length + priors.alpha_sum)
        carried = 1.0 / k
        if priors.gamma > 0 and link != UNLINKED:
            carried = ((chain.previous[slot] + alpha) / (link + k * alpha)) ** priors.gamma
        total += in_word / (in_all + priors.beta_sum) * in_document * carried
        sums[topic] = total
    mark = uniform(engine, state) * total
    for topic in range(k):
        if sums[topic] > mark:
            return topic
    return k - 1  # as in R, when priors of zero make the total 0 or NaN
