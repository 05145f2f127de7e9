"""LDA on partitions, each of which samples on its own between merges of the word counts.

This is the approximate distributed LDA of Newman, Asuncion, Smyth and Welling (2009).
"""

import copy
from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from polisemi._dfm.object import Dfm
from polisemi.compute.arrays import Floats, Positions
from polisemi.interface import check
from polisemi.interface.parts import sum_of_two, sum_partitions
from polisemi.models.lda.fit import Sampling, first_segments, fit, sampled
from polisemi.models.lda.partition import Partition, make_partition
from polisemi.models.lda.sampler import Topics, shares, train
from polisemi.models.lda.state import Counts, Priors
from polisemi.scale import tasks
from polisemi.scale.matrix import PartitionedDfm
from polisemi.scale.partitioned import Partitioned, mapped

_EARLY = 100  # sweeps, in which the topics form and so are merged after each
_LATER = 5  # sweeps between merges from then on


def _fit(x: Any, labels: list[str], sampling: Sampling, *args: Any, **options: Any) -> Any:
    """R's draws come one after another, which partitions cannot do."""
    if check.number("batch_size", sampling.batch_size, 0, 1) == 1:
        sampling = replace(sampling, batch_size=0.01)
    return fit.dispatch(Dfm)(x, labels, sampling, *args, **options)


def _sampled(
    x: Any, labels: list[str], *, random: int, rng: str, parallel: bool, **options: Any
) -> tuple[Topics, Any]:
    """Return the topics, and theta in partitions. Options are those of `sample()`."""
    numbers = Partitioned(range(len(x.sizes)), x.sizes)
    sampler = _Merging(mapped(_dealt, x, len(labels), random, numbers))
    topics = train(sampler, **options)
    return topics, mapped(_theta, x, sampler.partitions, topics.alpha, labels).persist()


class _Merging:
    """A `Sampler` whose tokens are on the workers.

    So are the merged counts, as tasks: the scheduler would have to keep each copy that we sent.
    """

    def __init__(self, partitions: Any) -> None:
        self.partitions, self._sweeps = partitions.persist(), 0
        self._counts = sum_partitions(_word_counts, self.partitions)
        self._state = tasks.constant((self._counts, 0))

    def sizes(self) -> Any:
        return self._counts.sum(axis=0)

    def word_counts(self, words: Positions | slice) -> Any:
        return self._counts[words]

    def run(self, priors: Priors, sweeps: int, advance: Callable[[int], None]) -> int:
        parts, state = self.partitions.parts, self._state
        step = sweeps if len(parts) == 1 else 1 if self._sweeps < _EARLY else _LATER
        sweep = tasks.task_maker(_round, {2: copy.deepcopy(priors), 3: step})
        state = tasks.task_maker(_restarted)(state)
        for _ in range(sweeps // step):
            rounds = [sweep(part, state) for part in parts]
            parts = [result[0] for result in rounds]
            state = tasks.tree([state, *(result[1] for result in rounds)], sum_of_two)
        self._state, *parts = tasks.persisted([state, *parts])
        self.partitions = Partitioned(parts, self.partitions.sizes)
        ((self._counts, moved),) = tasks.computed([self._state])
        self._sweeps += sweeps
        advance(sweeps)
        return int(moved)


def _dealt(x: Dfm, k: int, random: int, number: int) -> Partition:
    # The engine starts alike from neighbouring seeds, so those of later partitions are spread out.
    own = np.random.SeedSequence([random, number]).generate_state(1)[0] >> 1 if number else random
    return make_partition(x.matrix, k, random=int(own), first=first_segments(x))


def _word_counts(partition: Partition) -> Any:
    return partition.word_counts().astype(np.int64)


def _restarted(state: tuple[Counts, int]) -> tuple[Counts, int]:
    return state[0], 0


def _round(
    partition: Partition, state: tuple[Counts, int], priors: Priors, sweeps: int
) -> tuple[Partition, tuple[Counts, int]]:
    from polisemi.models.lda.parallel import run_round  # which starts numba

    partition, change, moved = run_round(partition, state[0], priors, sweeps)
    return partition, (change, moved)


def _theta(x: Dfm, partition: Partition, alpha: Floats, labels: list[str]) -> pd.DataFrame:
    theta = shares(partition.document_counts(), partition.lengths, alpha)
    return pd.DataFrame(theta, x.documents.index, labels, copy=False)


fit.register(PartitionedDfm, _fit)
sampled.register(PartitionedDfm, _sampled)
