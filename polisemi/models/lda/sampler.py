"""Collapsed Gibbs sampling for LDA on plain arrays, equal to R's seededlda draw for draw."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from polisemi.models.lda.engines import ENGINES, UNSEEDED, Engine, deal, seeded_state
from polisemi.models.lda.lanes import LANES
from polisemi.models.lda.priors import (
    column_sums,
    dense,
    gather_priors,
    ordered_sum,
    round_priors,
    settle,
)
from polisemi.models.lda.state import (
    LOOKAHEAD,
    UNLINKED,
    Chain,
    Floats,
    Text,
    aligned_zeros,
    make_room,
    slot_count,
    topic_slots,
)
from polisemi.models.lda.sweep_few import sweep_few
from polisemi.models.lda.sweep_many import sweep_many

RNGS = tuple(ENGINES)

_ROUND = 10  # R adjusts alpha, and may stop, only between rounds of this many sweeps
_CHECK = 100  # and looks for convergence at multiples of this
_FEW = 16  # with more topics than this, a document's state no longer fits in the registers
_WORK = 2**23  # tokens x topics in one call of a kernel: Ctrl-C is noticed only between calls

_Span = tuple[int, int, int]  # the first token's document, the first token, the end


@dataclass(frozen=True)
class Fit:
    """The estimates, under R's names."""

    theta: Floats  # documents x topics
    phi: Floats  # topics x words
    words: Floats  # words x topics: the final counts, seeds included
    alpha: Floats  # after adjustment
    epsilon: Floats  # the change in a topic's alpha for each token that it gains
    last_iter: int


def planned_sweeps(max_iter: int) -> int:
    """Return how many sweeps run unless `auto_iter` stops them: R does not count its first ten.

    >>> planned_sweeps(2000), planned_sweeps(101)
    (2010, 120)
    """
    return (-(-max_iter // _ROUND) + 1) * _ROUND


def sample(
    counts: sparse.csr_array,
    *,
    alpha: Floats,
    beta: Floats,
    random: int,
    rng: str,
    max_iter: int,
    auto_iter: bool = False,
    gamma: float = 0.0,
    first: NDArray[np.bool_] | None = None,
    adjust_alpha: float = 0.0,
    seeds: sparse.sparray | None = None,
    fitted: sparse.sparray | None = None,
    advance: Callable[[int], None] | None = None,
) -> Fit:
    """Return the estimates that R's seededlda gives with `batch_size = 1`.

    Args:
        counts: Documents x words, whole numbers, with sorted indices.
        alpha: The prior of each topic in a document.
        beta: The prior of a word in each topic.
        random: The number that R draws to seed the starting topics.
        rng: The C++ library to reproduce, one of `RNGS`.
        max_iter: See `planned_sweeps`.
        auto_iter: Whether to stop once the number of tokens that change topic rises.
        gamma: How strongly a document follows the topics of the one before it.
        first: Which documents follow no other. By default only the first.
        adjust_alpha: How far `alpha` follows the sizes of the topics.
        seeds: Words x topics, pseudo-counts.
        fitted: Words x topics, the `words` of an earlier model.
        advance: Called with 1 after each sweep.
    """
    alpha, beta = np.array(alpha, np.float64), np.array(beta, np.float64)
    engine, k, n_words = ENGINES[rng], len(alpha), counts.shape[1]
    lengths = np.asarray(counts.sum(axis=1), np.int64)
    text = _spell_out(counts, lengths, gamma, first)
    spans = _spans(text, k)
    chain = _start_chain(text, spans, n_words, k, engine, random)
    seed_counts, fitted_counts = dense(seeds, (n_words, k)), dense(fitted, (n_words, k))
    sweep = sweep_few if k <= _FEW else sweep_many
    # A tuple's length is part of its type, so numba compiles, and caches, a sweep for each length.
    shape, room = (True,) * (slot_count(k) // LANES), make_room(k)
    state, earlier_changes, is_seeded = UNSEEDED, 0, seed_counts.any()

    # Priors of zero and empty topics give R infinities and NaNs, which are part of its result.
    with np.errstate(all="ignore"):
        priors = gather_priors(chain, alpha, beta, float(gamma), seed_counts, fitted_counts)
        rounded = round_priors(priors, chain)
        sizes = chain.totals[chain.slots]
        epsilon = alpha / sizes * adjust_alpha if adjust_alpha > 0 else np.zeros(k)
        for last_iter in range(0, planned_sweeps(max_iter), _ROUND):
            changes = 0
            for _ in range(_ROUND):
                for span in spans:
                    state, moved, _ = sweep(
                        text, chain, priors, rounded, room, shape, engine, state, *span
                    )
                    changes += moved
                if advance is not None:
                    advance(1)
            settle(priors, chain)
            earlier_sizes, sizes = sizes, chain.totals[chain.slots]
            if adjust_alpha > 0:
                # fmax, like C++'s max(0, x), turns NaN into 0. R leaves alpha_sum as it began.
                priors.alpha[:] = np.fmax(0.0, priors.alpha + epsilon * (sizes - earlier_sizes))
            if adjust_alpha > 0 or is_seeded:
                rounded = round_priors(priors, chain)
            if auto_iter and last_iter and last_iter % _CHECK == 0 and changes > earlier_changes:
                break
            earlier_changes = changes

        words = chain.by_word.take(chain.slots, axis=1) + seed_counts
        words[priors.owners] = priors.seeded[1:]
        # Seeds join the topics' totals only now, after sampling.
        totals = sizes + column_sums(seed_counts) + priors.fitted_totals
        phi = (words + fitted_counts + beta) / (totals + priors.beta_sum)
        theta = _theta(text, chain, spans, lengths, priors.alpha)
    return Fit(theta, np.ascontiguousarray(phi.T), words, priors.alpha, epsilon, last_iter)


def _spell_out(
    counts: sparse.csr_array,
    lengths: NDArray[np.int64],
    gamma: float,
    first: NDArray[np.bool_] | None,
) -> Text:
    """Repeat each word as often as it occurs."""
    if lengths.sum() >= 2**31:
        raise ValueError(f"LDA takes at most {2**31 - 1:,} tokens, got {lengths.sum():,}")
    words = np.repeat(
        np.append(counts.indices.astype(np.uint32), np.uint32(0)),
        np.append(counts.data.astype(np.intp), LOOKAHEAD),
    )
    links = np.full(len(lengths), UNLINKED, np.int64)
    if gamma > 0:
        links[1:] = lengths[:-1]
        if first is not None:
            links[np.asarray(first, bool)] = UNLINKED
    return Text(words, np.append(0, np.cumsum(lengths[lengths > 0])), links[lengths > 0])


def _spans(text: Text, k: int) -> list[_Span]:
    """Cut the tokens into pieces of bounded work, inside a document if need be."""
    n_tokens, step = int(text.starts[-1]), max(1, _WORK // slot_count(k))
    return [
        (int(np.searchsorted(text.starts, begin, "right")) - 1, begin, min(begin + step, n_tokens))
        for begin in range(0, n_tokens, step)
    ]


def _start_chain(
    text: Text, spans: list[_Span], n_words: int, k: int, engine: Engine, random: int
) -> Chain:
    """Give every token a random topic."""
    slots, width = topic_slots(k), slot_count(k)
    assigned = np.zeros(len(text.words), np.uint16)
    by_word = aligned_zeros(np.int32, n_words, width)
    state = seeded_state(int(random))
    for _, begin, end in spans:
        piece = assigned[begin:end]
        state = deal(engine, state, k, piece)
        piece[:] = slots[piece]
        np.add.at(by_word.ravel(), text.words[begin:end] * np.int64(width) + piece, np.int32(1))
    totals, current, previous = aligned_zeros(np.int32, 3, width)
    totals[:] = by_word.sum(axis=0)
    return Chain(slots, assigned, by_word, totals, current, previous)


def _theta(
    text: Text, chain: Chain, spans: list[_Span], lengths: NDArray[np.int64], alpha: Floats
) -> Floats:
    """Return the smoothed share of each topic in each document."""
    k = len(alpha)
    theta = np.zeros((len(lengths), k))
    topics = np.zeros(len(chain.totals), np.int64)
    topics[chain.slots] = np.arange(k)
    offsets = np.flatnonzero(lengths) * k
    for document, begin, end in spans:
        stop = np.searchsorted(text.starts, end)
        within = np.diff(text.starts[document : stop + 1].clip(begin, end))
        cells = np.repeat(offsets[document:stop], within) + topics[chain.assigned[begin:end]]
        np.add.at(theta.ravel(), cells, 1.0)
    theta += alpha
    theta /= (lengths + ordered_sum(alpha))[:, None]
    return theta
