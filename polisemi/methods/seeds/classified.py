"""A classification in the form of a model, so that whatever reads a model reads it too."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

import pandas as pd

from polisemi._dfm.object import Dfm
from polisemi.interface.types import TopicNames
from polisemi.methods.unit_table import UnitTopics, read_units
from polisemi.models.categorical import CategoricalModel
from polisemi.objects.documents import Documents
from polisemi.text.strings import Strings


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Classified(CategoricalModel):
    """The words of `source`, with the topics that its units have after smoothing and cutoffs.

    Attributes:
        names: The topics, which leave out ignored keys and what stands in for no topic.
        table: The classification's `topics`, unless only its classifier is known.
        scores: Its `scores`, which a saved one may lack.
        has_cutoffs: Whether the source alone would give more units a topic.
    """

    source: CategoricalModel
    names: "pd.Index[Any]"
    has_cutoffs: bool
    table: pd.DataFrame | None = None
    scores: pd.DataFrame | None = None

    def __post_init__(self) -> None:
        scale = "scores" if self.source.scale == "scores" else "probabilities"
        vars(self).update(scale=scale, word_measure=self.source.word_measure)

    @cached_property
    def _units(self) -> UnitTopics:
        if self.table is None:
            raise ValueError("a classifier has no documents: apply it to some with predict()")
        if not isinstance(self.table, pd.DataFrame):
            raise TypeError("the classification is in partitions: pass its topics.compute()")
        return read_units(self.table)

    @property
    def documents(self) -> Documents:
        own, fitted = self._units.documents, self.data.documents
        if len(own) != len(fitted):  # as new texts were classified
            return own
        return replace(fitted, variables=own.variables)

    @property
    def texts(self) -> Strings | None:
        """The units' texts."""
        return self._units.texts

    @property
    def categories(self) -> "pd.Index[Any]":
        return self.names

    def word_scores(self) -> pd.DataFrame:
        return self.source.word_scores().loc[self.names]

    def unit_scores(self) -> pd.DataFrame:
        index = self.documents.index
        if self.scores is None:
            return pd.get_dummies(self.unit_labels(), dtype=float)
        return self.scores.set_axis(index)

    def unit_labels(self) -> "pd.Series[Any]":
        return self.documents.series(self._units.topic.array)

    def best(self, scores: pd.DataFrame) -> "pd.Series[Any]":
        return self.source.best(scores)

    def counts(self) -> Dfm:
        if len(self.data) != len(self.documents):
            raise ValueError("the words of new texts are not kept: classify() them afresh for this")
        return self.data

    def applied(self, newdata: Dfm) -> CategoricalModel:
        if self.has_cutoffs:
            raise ValueError(
                f"{self.call.function.removeprefix('textmodel_')} would give a topic to every "
                "document of newdata: classify with the default model, or with exhaustive=True if "
                "each does have one"
            )
        return self.source.applied(newdata)

    def predict(self, newdata: Dfm | None = None) -> "pd.Series[Any]":
        return (self if newdata is None else self.applied(newdata)).unit_labels()

    def with_topic_names(self, names: TopicNames) -> Self:
        raise TypeError("rename the topics of the classification itself")
