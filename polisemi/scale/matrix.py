"""A dfm in partitions, whose vocabulary is on the driver."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, NamedTuple, Self

import numpy as np
import pyarrow as pa
from scipy import sparse

from polisemi._dfm.frequencies import document_frequencies
from polisemi._dfm.object import Dfm
from polisemi.compute.arrays import Floats, Positions
from polisemi.objects.documents import Documents
from polisemi.scale import tasks
from polisemi.scale.partitioned import Partitioned, mapped
from polisemi.scale.tasks import Task
from polisemi.text.strings import Strings


class _Vocabulary(NamedTuple):
    """Features in order of first use, with their totals and their numbers of documents."""

    names: Strings
    counts: Floats  # features x 2

    @classmethod
    def of(cls, x: Dfm) -> "_Vocabulary":
        counts = np.column_stack([x.column_sums(), document_frequencies(x)])
        return cls(x.column_names, counts)

    def followed_by(self, later: "_Vocabulary") -> "_Vocabulary":
        if self.names.equals(later.names):  # as a dictionary's keys are, even if they repeat
            return _Vocabulary(self.names, self.counts + later.counts)
        merged = pa.concat_arrays([self.names, later.names]).dictionary_encode()
        counts = np.zeros((len(merged.dictionary), 2))
        np.add.at(counts, merged.indices.to_numpy(), np.vstack([self.counts, later.counts]))
        return _Vocabulary(merged.dictionary, counts)


@dataclass(frozen=True, eq=False, repr=False)
class PartitionedDfm(Partitioned):
    """It answers what a `Dfm` does about its features, without asking the workers.

    The partitions that are `held` have only their own features, and get the template's when used.
    So trimming costs nothing, and the rare words of the whole corpus never go to a worker.
    """

    counts: Floats = field(kw_only=True)  # each feature's total, and its number of documents
    matched: bool = field(default=False, kw_only=True)  # those held have the template's features

    @classmethod
    def of(cls, dfms: Partitioned, model: Dfm) -> Self:
        """Count the features of a dfm in each partition. `model` gives docvars and metadata."""
        dfms = dfms.persist()
        own = mapped(_Vocabulary.of, dfms).parts
        found = tasks.reduced(own, _Vocabulary.followed_by, "Counting words")
        features = tuple(found.names.to_pylist())
        empty = replace(model, matrix=sparse.csr_array((0, len(features))), features=features)
        x = cls(dfms.parts, dfms.sizes, empty, counts=found.counts)
        # Padding is the first feature, in whichever partition it first occurs.
        return x.take_features(np.argsort([name != "" for name in features], kind="stable"))

    @cached_property
    def parts(self) -> Sequence[Task]:
        if self.matched:
            return self.held
        return mapped(Dfm.match_features, Partitioned(self.held, self.sizes), self.features).parts

    def persist(self) -> Self:
        return replace(super().persist(), matched=True)

    @property
    def features(self) -> tuple[str, ...]:
        return tuple(self.template.features)

    @property
    def shape(self) -> tuple[int, int]:
        return len(self), len(self.features)

    @property
    def concatenator(self) -> str:
        return str(self.template.concatenator)

    def by_feature(self, values: Any) -> Any:
        return self.template.by_feature(values)

    def column_sums(self) -> Floats:
        return self.counts[:, 0].copy()

    def as_one_document(self) -> Dfm:
        """Return an ordinary dfm whose one row holds the totals."""
        row = sparse.csr_array(self.column_sums()[None])
        result: Dfm = replace(self.template, matrix=row, documents=Documents.create(1))
        return result

    def take_features(self, columns: Positions) -> Self:
        if (template := self.template.take_features(columns)) is self.template:
            return self
        by_name = len(set(self.features)) == len(self.features)
        held = self.held if by_name else mapped(Dfm.take_features, self, columns).parts
        return replace(
            self, held=held, template=template, counts=self.counts[columns], matched=False
        )

    def match_features(self, features: Sequence[str]) -> Self:
        if tuple(features) == self.features:
            return self
        table = replace(self.template, matrix=sparse.csr_array(self.counts.T))
        counts = table.match_features(features).matrix.toarray().T
        # A new feature has zeros, even if it is one that was trimmed away.
        held = self.held if set(features) <= set(self.features) else self.parts
        template = self.template.match_features(features)
        return replace(self, held=held, template=template, counts=counts, matched=False)

    def __repr__(self) -> str:
        return super().__repr__().replace(", in", f" and {len(self.features):,} features, in")
