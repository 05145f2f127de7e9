"""The parallel sampler, which gives one result for a seed on any number of threads.

A token sees the current counts of its word and of its document, as in the exact sampler. Only two
things wait for the end of a stage, a quarter of a sweep: what other groups of documents did to the
topics' totals, and what gamma carries from the last document of a group into the next group.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import partial

import numpy as np

from polisemi.compute.arrays import LANES, Floats, Positions, aligned_zeros
from polisemi.compute.threads import Team, team, thread_count
from polisemi.models.lda.partition import Partition, block_numbers, z_order
from polisemi.models.lda.priors import combine, tabulate_powers
from polisemi.models.lda.state import UNLINKED, Counts, Priors, row_shape, slot_count
from polisemi.models.lda.sweep_blocks import Sequence, Tables, carry_into, sweep_blocks

_STAGES = 4  # in a sweep. With fewer, the totals lag enough to spread the topics' sizes
_FEW = 128  # topics. With more, all the running sums would not fit the nearest cache
_WORK = 2**27  # tokens x topics in one call of a kernel: Ctrl-C is noticed only between calls
# In float32, a smaller prior would be lost beside a count, and larger ones could overflow.
_PRIOR_RANGE = 2.0**-20, 2.0**40

_Span = tuple[int, int, int]  # the first token's block, the first token, the end
_Phase = list[_Span]  # which can run at the same time


def run_round(
    partition: Partition, counts: Counts, priors: Priors, sweeps: int, threads: int | None = None
) -> tuple[Partition, Counts, int]:
    """Sweep one partition of a corpus while the others stand still. No argument is changed.

    Returns the new partition, what to add to `counts`, and how often a token changed topic.

    Args:
        partition: From `make_partition()`, or from the last round.
        counts: Words x topics, of the whole corpus: this partition's tokens are among them.
        priors: Those that `train()` passes to its sampler.
        sweeps: How many to run.
        threads: By default `thread_count()`. The result does not depend on it.
    """
    with parallel_sampler(partition, threads) as sampler:
        before = sampler.word_counts(slice(None))
        moved = sampler.run(priors, sweeps, lambda sweeps: None, others=counts - before)
        return sampler.partition, sampler.word_counts(slice(None)) - before, moved


@contextmanager
def parallel_sampler(
    partition: Partition, threads: int | None = None
) -> Iterator["ParallelSampler"]:
    """Yield a sampler that starts from a partition, with its threads."""
    threads = min(threads or thread_count(), partition.side)
    with team(threads) as run:
        yield ParallelSampler(partition, run, _stages(partition, threads))


class ParallelSampler:
    """A `Sampler` for one partition. `partition` is its own copy, which it keeps current."""

    def __init__(self, partition: Partition, run: Team, stages: list[list[_Phase]]) -> None:
        tokens = partition.tokens._replace(topics=partition.tokens.topics.copy())
        self.partition = replace(partition, tokens=tokens)
        self._team, self._stages, self._blocks = run, stages, block_numbers(partition.side)
        n_features, width = len(partition.features), _layout(partition.k)[0]
        self._tables = Tables(
            by_word=aligned_zeros(np.float32, n_features, width),
            by_document=aligned_zeros(np.float32, len(partition.lengths), width),
            totals=aligned_zeros(np.int32, partition.side, width),
            other_totals=np.ones(width, np.float32),  # padding must weigh 0 / 1, not 0 / 0
        )
        self._counts = np.empty((n_features + 1, partition.k), np.int32)
        self._places = np.full(partition.n_words, n_features)  # absent words share a row of zeros
        self._places[partition.features] = np.arange(n_features)
        self._recount()
        self._sizes = np.zeros(width, np.int32)
        self._sizes[: partition.k] = self._counts.sum(axis=0)

    def sizes(self) -> Counts:
        """Return the tokens in each topic."""
        return self._sizes[: self.partition.k].copy()

    def word_counts(self, words: Positions | slice) -> Counts:
        """Return the tokens of some words (rows) in each topic (columns)."""
        return self._counts.take(self._places[words], axis=0)

    def run(
        self,
        priors: Priors,
        sweeps: int,
        advance: Callable[[int], None],
        others: Counts | None = None,
    ) -> int:
        """Sweep, tell `advance` of the sweeps done, and return how often a token changed topic.

        `others` are the counts of words x topics in the rest of the corpus.
        """
        part, tables, moved = self.partition, self._tables, 0
        alpha = priors.alpha.clip(*_PRIOR_RANGE)
        sequence = self._sequence(alpha, priors.gamma) if priors.gamma else None
        self._fill_words(priors, others)
        self._team(partial(self._fill_documents, alpha, sequence), range(part.side))
        heads = part.cuts[part.cuts < len(part.lengths)]
        shape, stride = map(row_shape, _layout(part.k))

        def sweep(key: int, span: _Span) -> int:
            return sweep_blocks(part.tokens, tables, sequence, shape, stride, part.k, key, *span)

        for number in range(part.sweeps, part.sweeps + sweeps):
            key = int(np.random.SeedSequence([part.random, number]).generate_state(1)[0])
            for stage in self._stages:
                tables.totals[:] = self._sizes
                if sequence is not None:
                    carry_into(heads, part.links, tables.by_document, sequence)
                for phase in stage:
                    moved += sum(self._team(partial(sweep, key), phase))
                self._sizes += (tables.totals - self._sizes).sum(axis=0, dtype=np.int32)
            advance(1)
        self.partition = replace(part, sweeps=part.sweeps + sweeps)
        self._recount()
        return moved

    def _recount(self) -> None:
        """Count from the tokens, because the tables round."""
        self._counts[:] = 0
        part = self.partition
        self._team(partial(part.tally, part.tokens.words, table=self._counts), self._blocks.T)

    def _fill_words(self, priors: Priors, others: Counts | None) -> None:
        k, features = self.partition.k, self.partition.features
        word, total = combine(priors)
        added = word.clip(*_PRIOR_RANGE).astype(np.float32)[priors.rows[features]]
        if others is not None:
            added += others[features]
            total = total + others.sum(axis=0)
        np.add(added, self._counts[:-1], out=self._tables.by_word[:, :k], dtype=np.float32)
        self._tables.other_totals[:k] = total.clip(*_PRIOR_RANGE)

    def _fill_documents(self, alpha: Floats, sequence: Sequence | None, group: int) -> None:
        part, table = self.partition, self._tables.by_document
        begin, end = part.cuts[group : group + 2]
        padded = np.zeros(table.shape[1], np.float32)
        padded[: part.k] = alpha
        table[begin:end] = padded
        part.tally(part.tokens.documents, self._blocks[group], table)
        if sequence is not None:
            sequence.carried[begin:end] = 1
            carry_into(np.arange(begin + 1, end), part.links, table, sequence)

    def _sequence(self, alpha: Floats, gamma: float) -> Sequence:
        links = np.append(self.partition.links, UNLINKED)
        links[self.partition.cuts] = UNLINKED  # another thread may be reading the next group
        carried = aligned_zeros(np.float32, *self._tables.by_document.shape)
        return Sequence(carried, links[1:], tabulate_powers(alpha, gamma))


def _layout(k: int) -> tuple[int, int]:
    """Return the width of the tables, and how many topics lie between two sums that are kept."""
    stride = LANES if k <= _FEW else 4 * LANES
    return -(-k // stride) * stride, stride


def _stages(partition: Partition, threads: int) -> list[list[_Phase]]:
    """Cut a sweep into stages, which the data alone decides, and those into phases."""
    n_stages = min(_STAGES, partition.side)
    side = 1 << (threads - 1).bit_length()
    if side != threads:
        side *= 2  # smaller spans are shared out more evenly
    joined = 2 if side < n_stages else 1  # in a step, each pair of runs lies together
    side = min(max(side, n_stages), partition.side)
    order = z_order(side)
    if len(partition.features) > len(partition.lengths):
        # Each thread keeps its words, so that the smaller table is the one to change caches.
        steps, places = np.indices(order.shape)
        order = order[steps, places ^ steps & -joined]
    return [
        [phase for runs in stage for phase in _phases(partition, runs, joined)]
        for stage in np.split(order, n_stages)
    ]


def _phases(partition: Partition, runs: Positions, joined: int) -> Iterator[_Phase]:
    """Cut the runs of blocks of one step into phases of bounded work, `joined` runs to a span."""
    starts = partition.tokens.starts
    bounds = starts[:: (partition.side // len(runs)) ** 2]
    begins = bounds[runs[::joined]]
    lengths = bounds[runs[::joined] + joined] - begins
    pieces = -(-int(lengths.max()) * slot_count(partition.k) // _WORK)
    for piece in range(pieces):
        low, high = (begins + lengths * n // pieces for n in (piece, piece + 1))
        spans = np.column_stack([np.searchsorted(starts, low, "right") - 1, low, high])
        yield [tuple(span) for span in spans[low < high].tolist()]
