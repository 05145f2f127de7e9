"""The exact sampler, which visits the tokens in R's order and makes R's draws."""

from collections.abc import Callable

import numpy as np
from scipy import sparse

from polisemi.compute.arrays import Flags, Floats, Positions, aligned_zeros
from polisemi.models.lda.documents import document_lengths, document_links
from polisemi.models.lda.engines import ENGINES, UNSEEDED, starting_topics
from polisemi.models.lda.priors import round_priors
from polisemi.models.lda.state import (
    LOOKAHEAD,
    Assignments,
    Counts,
    Priors,
    Rounded,
    Text,
    make_room,
    row_shape,
    slot_count,
    topic_slots,
)
from polisemi.models.lda.sweep_few import sweep_few
from polisemi.models.lda.sweep_many import sweep_many

_FEW = 32  # with more topics than this, a document's state no longer fits in the registers
_WORK = 2**23  # tokens x topics in one call of a kernel: Ctrl-C is noticed only between calls

_Span = tuple[int, int, int]  # the first token's document, the first token, the end


class OrderedSampler:
    """A `Sampler` on one thread. `sample()` describes the arguments."""

    def __init__(
        self, counts: sparse.csr_array, k: int, *, random: int, rng: str, first: Flags | None
    ) -> None:
        self.lengths = document_lengths(counts)
        self._engine, self._state = ENGINES[rng], UNSEEDED
        self._text = _spell_out(counts, self.lengths, first)
        self._spans = _spans(self._text, k)
        self._chain = self._start_chain(counts.shape[1], k, random)
        self._room = make_room(k)
        self._rounded: Rounded | None = None

    def sizes(self) -> Counts:
        """Return the tokens in each topic."""
        return self._chain.totals[self._chain.slots]

    def word_counts(self, words: Positions | slice) -> Counts:
        """Return the tokens of some words (rows) in each topic (columns)."""
        return self._chain.by_word[words].take(self._chain.slots, axis=1)

    def document_counts(self) -> Floats:
        """Return the tokens of each document (rows) in each topic (columns)."""
        starts, chain = self._text.starts, self._chain
        k = len(chain.slots)
        counts = np.zeros((len(self.lengths), k))
        topics = np.zeros(len(chain.totals), np.int64)
        topics[chain.slots] = np.arange(k)
        offsets = np.flatnonzero(self.lengths) * k
        for document, begin, end in self._spans:
            stop = np.searchsorted(starts, end)
            within = np.diff(starts[document : stop + 1].clip(begin, end))
            cells = np.repeat(offsets[document:stop], within) + topics[chain.assigned[begin:end]]
            np.add.at(counts.ravel(), cells, 1.0)
        return counts

    def run(self, priors: Priors, sweeps: int, advance: Callable[[int], None]) -> int:
        """Sweep, tell `advance` of the sweeps done, and return how often a token changed topic."""
        chain, rounded, changes = self._chain, self._round(priors), 0
        sweep = sweep_few if len(chain.slots) <= _FEW else sweep_many
        fixed = self._text, chain, priors, rounded, self._room, row_shape(len(chain.slots))
        for _ in range(sweeps):
            for span in self._spans:
                self._state, moved, _ = sweep(*fixed, self._engine, self._state, *span)
                changes += moved
            advance(1)
        return changes

    def _round(self, priors: Priors) -> Rounded:
        """Round the priors again if they can have changed, as only alpha and the seeds do."""
        if (
            self._rounded is None
            or (priors.alpha != self._rounded.powers.alpha).any()
            or (priors.seeded != priors.settled).any()
        ):
            self._rounded = round_priors(priors, self._chain)
        return self._rounded

    def _start_chain(self, n_words: int, k: int, random: int) -> Assignments:
        """Give every token a random topic."""
        words, slots, width = self._text.words, topic_slots(k), slot_count(k)
        assigned = starting_topics(self._engine, random, k, len(words))
        assigned[-LOOKAHEAD:] = 0
        by_word = aligned_zeros(np.int32, n_words, width)
        for _, begin, end in self._spans:
            piece = assigned[begin:end]
            piece[:] = slots[piece]
            np.add.at(by_word.ravel(), words[begin:end] * np.int64(width) + piece, np.int32(1))
        totals, current, previous = aligned_zeros(np.int32, 3, width)
        totals[:] = by_word.sum(axis=0)
        return Assignments(slots, assigned, by_word, totals, current, previous)


def _spell_out(counts: sparse.csr_array, lengths: Positions, first: Flags | None) -> Text:
    """Repeat each word as often as it occurs."""
    words = np.repeat(
        np.append(counts.indices.astype(np.uint32), np.uint32(0)),
        np.append(counts.data.astype(np.intp), LOOKAHEAD),
    )
    links = document_links(lengths, first)
    return Text(words, np.append(0, np.cumsum(lengths[lengths > 0])), links[lengths > 0])


def _spans(text: Text, k: int) -> list[_Span]:
    """Cut the tokens into pieces of bounded work, inside a document if need be."""
    n_tokens, step = int(text.starts[-1]), max(1, _WORK // slot_count(k))
    return [
        (int(np.searchsorted(text.starts, begin, "right")) - 1, begin, min(begin + step, n_tokens))
        for begin in range(0, n_tokens, step)
    ]
