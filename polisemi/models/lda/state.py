"""The arrays that a sweep reads and writes, and how topics are laid out in them.

An axis of *slots* is the topic axis, padded to B vectors of eight lanes and transposed: topic t is
lane t // B of vector t % B. A running sum over the vectors then gives the cumulative weights within
each lane, and only the eight lane totals remain to be summed across. Padding has no weight.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from polisemi.compute.arrays import LANES, Floats, aligned_zeros

Singles = NDArray[np.float32]
Counts = NDArray[np.int32]

UNLINKED = -1
UNDERFLOW = np.float32(2.0**-60)  # added to the margin of error: see priors.py
LOOKAHEAD = 4  # how many tokens ahead a word's counts are fetched into the cache
NEXT, AHEAD = np.uint64(1), np.uint64(LOOKAHEAD)  # unsigned indices need no test for a minus sign


class Text(NamedTuple):
    """The tokens of the non-empty documents, in the order that R visits them."""

    words: NDArray[np.uint32]  # per token, and LOOKAHEAD more
    starts: NDArray[np.int64]  # per document, and the end of the last
    links: NDArray[np.int64]  # the length of the document that gamma ties each to, or UNLINKED


class Assignments(NamedTuple):
    """The state of the Markov chain."""

    slots: NDArray[np.uint16]  # per topic: where it lies on an axis of slots
    assigned: NDArray[np.uint16]  # per token, padded as the words are: the slot of its topic
    by_word: Counts  # words x slots
    totals: Counts  # slots; leaves out the current document while that is being sampled
    current: Counts  # slots: the counts of the current document
    previous: Counts  # slots: the counts of the document before it


class Priors(NamedTuple):
    """The terms of R's formula other than the counts, by topic and in float64.

    Only the seeded or fitted words in the text have a row of their own. Row 0, of zeros, is for
    all others.
    """

    rows: NDArray[np.uint32]  # per word
    owners: NDArray[np.intp]  # per row after the first: its word
    seeded: Floats  # rows x topics: seeds plus `settled`, with R's rounding errors
    settled: Counts  # rows x topics: the counts when the current round of sweeps began
    fitted: Floats  # rows x topics
    fitted_totals: Floats
    alpha: Floats
    beta: Floats
    alpha_sum: float
    beta_sum: float
    gamma: float


class Powers(NamedTuple):
    """Gamma's terms, tabulated for short documents."""

    of_count: Floats  # n x topics: (n + alpha) ** gamma
    of_length: Floats  # n x topics: (n + k * alpha) ** -gamma
    alpha: Floats
    gamma: float


class Rounded(NamedTuple):
    """The priors, combined, by slot and in float32."""

    word: Singles  # rows x slots: what is added to a word's counts
    total: Singles  # slots: what is added to the topics' totals
    alpha: Singles  # slots
    powers: Powers
    margin: np.float32  # the share of the total weight by which float32 may misplace a draw


class Room(NamedTuple):
    """Working space of the sweeps."""

    masks: Counts  # from index `slots - s` on lies the row that is -1 in slot s and 0 elsewhere
    others: Singles  # slots: the totals without the current document, plus their priors
    carried: Singles  # slots: the factor that gamma takes from the previous document
    factors: Singles  # slots: the part of a weight that does not depend on the word
    raised: Singles  # slots: the same, if the topic had one more token
    sums: Singles  # a vector of zeros, then slots: the cumulative weights within each lane
    lanes: Singles  # one vector, to read a single lane from
    exact: Floats  # topics: the cumulative weights in float64


# What a sweep returns: the engine's state, how many tokens changed topic, how many needed float64.
Outcome = tuple[int, int, int]


def slot_count(k: int) -> int:
    """Return the length of an axis of slots."""
    return -(-k // LANES) * LANES


def row_shape(k: int) -> tuple[bool, ...]:
    """Return the `shape` of k topics. numba compiles, and caches, a sweep for each length of it."""
    return (True,) * (slot_count(k) // LANES)


def topic_slots(k: int) -> NDArray[np.uint16]:
    """Return the slot of each topic."""
    lane, vector = np.divmod(np.arange(k), slot_count(k) // LANES)
    return np.array(vector * LANES + lane, np.uint16)


def make_room(k: int) -> Room:
    """Return working space for k topics."""
    width = slot_count(k)
    masks = aligned_zeros(np.int32, 2 * width)
    masks[width] = -1
    others, carried, factors, raised = aligned_zeros(np.float32, 4, width)
    carried[:] = 1
    sums, lanes = aligned_zeros(np.float32, LANES + width), aligned_zeros(np.float32, LANES)
    return Room(masks, others, carried, factors, raised, sums, lanes, np.empty(k))
