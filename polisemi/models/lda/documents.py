"""How documents follow each other, and what a sweep does between one and the next.

A sweep in R's order counts a document's topics afresh as it enters it, which costs little and saves
an array of documents x topics, and keeps them out of the totals until it leaves.
"""

from typing import Any

import numpy as np
from scipy import sparse

from polisemi.core.arrays import Flags, Positions
from polisemi.core.jit import kernel
from polisemi.models.lda.lanes import full, load, store
from polisemi.models.lda.state import UNLINKED, Chain, Powers, Singles


def document_lengths(counts: sparse.csr_array) -> Positions:
    """Return the tokens in each document, unless there are more than the counters hold."""
    lengths = counts.sum(axis=1)
    if (total := int(lengths.sum())) >= 2**31:
        raise ValueError(f"LDA takes at most {2**31 - 1:,} tokens, got {total:,}")
    return np.asarray(lengths, np.int64)


def document_links(lengths: Positions, first: Flags | None) -> Positions:
    """Return the length of the document that gamma ties each to, or UNLINKED."""
    links = np.full(len(lengths), UNLINKED, np.int64)
    links[1:] = lengths[:-1]
    if first is not None:
        links[np.asarray(first, bool)] = UNLINKED
    return links


@kernel
def leave(chain: Chain, shape: tuple[bool, ...]) -> None:
    """Return the current document's counts to the totals, and keep them for gamma."""
    counts = load(chain.current, 0, shape)
    store(chain.totals, 0, load(chain.totals, 0, shape) + counts)
    store(chain.previous, 0, counts)
    store(chain.current, 0, full(np.int32(0), shape))


@kernel
def carry(chain: Chain, powers: Powers, link: int, out: Singles) -> None:
    """Write the factor by which the previous document, of length `link`, favours each slot."""
    slots, previous = chain.slots, chain.previous
    for topic, slot in enumerate(slots):
        if link == 0:  # an empty document, which the sweep has skipped
            previous[slot] = 0
        out[slot] = 1 if link == UNLINKED else carried_factor(powers, previous[slot], link, topic)


@kernel
def carried_factor(powers: Powers, count: Any, link: Any, topic: Any) -> Any:
    """Return how much a document of length `link` favours a topic that it has `count` times."""
    if np.int64(link) < len(powers.of_count):
        return powers.of_count[count, topic] * powers.of_length[link, topic]
    alpha = powers.alpha[topic]
    return ((count + alpha) / (link + len(powers.alpha) * alpha)) ** powers.gamma
