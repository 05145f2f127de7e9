"""How long documents are, how they follow each other, and what gamma carries between them."""

from typing import Any

import numpy as np
from scipy import sparse

from polisemi.compute.arrays import Flags, Positions
from polisemi.compute.jit import inner_kernel
from polisemi.models.lda.state import UNLINKED, Powers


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


@inner_kernel
def carried_factor(powers: Powers, count: Any, link: Any, topic: Any) -> Any:
    """Return how much a document of length `link` favours a topic that it has `count` times."""
    if np.int64(link) < len(powers.of_count):
        return powers.of_count[count, topic] * powers.of_length[link, topic]
    alpha = powers.alpha[topic]
    return ((count + alpha) / (link + len(powers.alpha) * alpha)) ** powers.gamma
