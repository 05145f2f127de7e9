"""What the sentences around a sentence say of it, for each topic apart.

Every table has a column for each topic, and a row for each sentence in reading order. `opens`
marks the first sentence of each document.
"""

import numpy as np

from polisemi.compute.arrays import Flags, Floats
from polisemi.compute.jit import linear_kernel

ASIDE = 0.03  # the chance that a sentence does not follow its passage
DECAY = 0.75  # what a neighbour weighs beside the one that is a step nearer


def chance_from_context(ratios: Floats, opens: Flags, prior: Floats, stickiness: float) -> Floats:
    """Return the probability that a sentence has a topic, given all the others of its document.

    Each topic is on or off. A passage keeps that state with the probability `stickiness`, and
    otherwise draws one from `prior`. `ratios` are the likelihoods of on over off.
    """
    result = np.empty_like(ratios)
    _two_states(ratios, opens, prior, stickiness, np.zeros(len(prior)), result)
    return result


def around(values: Floats, opens: Flags) -> Floats:
    """Return the weighted mean of each sentence's neighbours. Beyond its document they are 0."""
    result = np.empty_like(values)
    _around(values, opens, np.zeros(values.shape[1]), result)
    return result


@linear_kernel
def _two_states(
    ratios: Floats, opens: Flags, prior: Floats, stickiness: float, belief: Floats, out: Floats
) -> None:
    """Such a chain is the same backwards, so one filter serves for both directions."""
    n = len(out)
    for step in range(2 * n):
        i = step if step < n else 2 * n - 1 - step
        afresh = opens[i] if step < n else step == n or opens[i + 1]
        stay = 0.0 if afresh else stickiness
        for j in range(len(prior)):
            expected = stay * belief[j] + (1 - stay) * prior[j]
            aside = ASIDE * (prior[j] * ratios[i, j] + 1 - prior[j])
            on = expected * ((1 - ASIDE) * ratios[i, j] + aside)
            belief[j] = on / (on + (1 - expected) * (1 - ASIDE + aside))
            if step < n:
                out[i, j] = expected
            else:
                on = out[i, j] * expected * (1 - prior[j])
                off = (1 - out[i, j]) * (1 - expected) * prior[j]
                out[i, j] = (1 - ASIDE) * on / (on + off) + ASIDE * prior[j]


@linear_kernel
def _around(values: Floats, opens: Flags, running: Floats, out: Floats) -> None:
    for i in range(len(out)):
        kept = 0.0 if opens[i] else 1.0
        for j in range(len(running)):
            out[i, j] = kept * running[j]
            running[j] = DECAY * out[i, j] + values[i, j]
    for i in range(len(out) - 1, -1, -1):
        kept = 0.0 if i == len(out) - 1 or opens[i + 1] else 1.0
        for j in range(len(running)):
            out[i, j] = (out[i, j] + kept * running[j]) * ((1 - DECAY) / 2)
            running[j] = DECAY * kept * running[j] + values[i, j]
