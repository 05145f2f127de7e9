"""The topics of documents that a keyATM has not seen, for which R has no function.

The sampler's step is replaced by its expectation (collapsed variational Bayes of order zero), with
the topics' words held fixed. So nothing is drawn, and no document depends on the others.
"""

from collections.abc import Mapping
from typing import Any

import numpy as np
from scipy import sparse

from polisemi.compute.arrays import Floats, Ids, Offsets, arrays_of, read_only
from polisemi.compute.jit import kernel
from polisemi.compute.threads import in_spans

_PASSES = 100
_SETTLED = 1e-4  # the share of a document's tokens that still moves in a pass
_CELLS = 1 << 15  # between two chances to stop


def word_weights(counts: Floats, options: Mapping[str, Any]) -> Floats:
    """Return what a token of each word counts for, given how many it has: rare ones weigh more."""
    if not options.get("use_weights", True):
        return np.ones(len(counts))
    kind, total = options.get("weights_type", "information-theory"), (counts + 1).sum()
    weights = total / (counts + 1)
    if kind.startswith("information-theory"):
        weights = np.log2(weights)
    return np.asarray(weights * total / (weights @ counts) if "normalized" in kind else weights)


def topic_counts(counts: sparse.csr_array, phi: Floats, alpha: Floats, weights: Floats) -> Floats:
    """Return the expected tokens of each document (rows) in each topic (columns)."""
    weighted = phi * weights  # as the sampler counts, which phi does not
    weighted /= weighted.sum(axis=1, keepdims=True)
    by_word = np.ascontiguousarray(np.nan_to_num(weighted).T)  # R's empty topics have NaN
    starts, words, cells = arrays_of(counts)
    fixed = [read_only(a, np.float64) for a in (by_word, alpha, weights)]
    parts = in_spans(lambda rows: _fold_in(starts[rows], words, cells, *fixed), starts, _CELLS)
    return np.concatenate([np.zeros((0, len(phi))), *parts])


@kernel
def _fold_in(
    starts: Offsets, words: Ids, counts: Floats, by_word: Floats, alpha: Floats, weights: Floats
) -> Floats:
    k = len(alpha)
    tokens, held, new = np.zeros((len(starts) - 1, k)), np.zeros(k), np.zeros(k)
    for document in range(len(tokens)):
        first, end = starts[document], starts[document + 1]
        shares, length = np.zeros((end - first, k)), 0.0
        held[:] = 0.0
        for step in range(_PASSES):
            moved = 0.0
            for cell in range(first, end):
                word, own, total = words[cell], shares[cell - first], 0.0
                for topic in range(k):
                    # The first pass ignores the other tokens, so that their order favours no topic.
                    others = max(held[topic] - weights[word] * own[topic], 0.0) if step else 0.0
                    new[topic] = by_word[word, topic] * (alpha[topic] + others)
                    total += new[topic]
                for topic in range(k):
                    change = new[topic] / total - own[topic]
                    own[topic] += change
                    held[topic] += change * counts[cell] * weights[word]
                    tokens[document, topic] += change * counts[cell]
                    moved += abs(change) * counts[cell]
                length += 0.0 if step else counts[cell]
            if moved <= _SETTLED * length:
                break
    return tokens
