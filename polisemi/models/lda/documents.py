"""What a sweep does between one document and the next.

A sweep counts a document's topics afresh as it enters it, which costs little and saves an array of
documents x topics, and keeps them out of the totals until it leaves.
"""

import numpy as np

from polisemi.core.jit import kernel
from polisemi.models.lda.lanes import full, load, store
from polisemi.models.lda.state import UNLINKED, Chain, Priors, Rounded, Singles


@kernel
def leave(chain: Chain, shape: tuple[bool, ...]) -> None:
    """Return the current document's counts to the totals, and keep them for gamma."""
    counts = load(chain.current, 0, shape)
    store(chain.totals, 0, load(chain.totals, 0, shape) + counts)
    store(chain.previous, 0, counts)
    store(chain.current, 0, full(np.int32(0), shape))


@kernel
def carry(chain: Chain, priors: Priors, rounded: Rounded, link: int, out: Singles) -> None:
    """Write the factor by which the previous document, of length `link`, favours each slot."""
    k = len(chain.slots)
    for topic in range(k):
        slot, alpha = chain.slots[topic], priors.alpha[topic]
        if link == 0:  # an empty document, which the sweep has skipped
            chain.previous[slot] = 0
        count = chain.previous[slot]
        if link == UNLINKED:
            out[slot] = 1
        elif link < len(rounded.count_powers):
            out[slot] = rounded.count_powers[count, topic] * rounded.length_powers[link, topic]
        else:
            out[slot] = ((count + alpha) / (link + k * alpha)) ** priors.gamma
