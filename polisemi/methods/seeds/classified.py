"""A classification in the form of a model, so that whatever reads a model reads it too."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

import pandas as pd

from polisemi._corpus.create import corpus
from polisemi._dfm.object import Dfm
from polisemi.interface.messages import quietly
from polisemi.interface.types import TopicNames
from polisemi.methods.prepare import Prepared, prepare_like, symbols_in
from polisemi.methods.seeds.hits import key_counts
from polisemi.methods.unit_table import UnitTopics, are_whole, read_units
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
        dictionary: With `settings`, the classification's own.
    """

    source: CategoricalModel
    names: "pd.Index[Any]"
    dictionary: Any
    settings: dict[str, Any]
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
        if self.table is None:
            return self.data.documents
        own, fitted = self._units.documents, self.data.documents
        if len(own) != len(fitted):  # as new texts were classified
            return replace(own, split=not are_whole(own))
        return replace(fitted, variables=own.variables)

    @property
    def texts(self) -> Strings | None:
        """The units' texts."""
        return self._units.texts

    @property
    def categories(self) -> "pd.Index[Any]":
        return self.names

    def word_scores(self) -> pd.DataFrame:
        scores = self.source.word_scores().loc[self.names]
        if self.settings.get("exhaustive", True):  # whose lists are R's
            return scores
        # "$" helps to classify, but makes a poor top term unless the user chose it as a seed.
        keys = {} if self.dictionary is None else self.dictionary.flat(self.settings["level"])
        seeds = {seed for patterns in keys.values() for seed in patterns}
        return scores.drop(columns=list(set(symbols_in(scores.columns.tolist())) - seeds))

    def unit_scores(self) -> pd.DataFrame:
        if self.scores is None:
            return pd.get_dummies(self.unit_labels(), dtype=float)
        return self.scores.set_axis(self.documents.index)

    def unit_labels(self) -> "pd.Series[Any]":
        return self._units.topic.set_axis(self.documents.index).rename(None)

    def best(self, scores: pd.DataFrame) -> "pd.Series[Any]":
        if not self.source.exhaustive:  # so it has its own rule for giving no topic
            return self.source.best(scores)
        return UnitTopics(self.documents, self.unit_labels(), self.unit_scores()).best(scores)

    def counts(self) -> Dfm:
        if len(self.data) == len(self.documents):
            return super().counts()
        return replace(self._prepared.dfm, documents=self.documents).match_features(
            self.data.features
        )

    def seed_hits(self) -> Dfm:
        """Return the seeds of each key in each unit, from which the source learnt."""
        with quietly():
            hits = key_counts(self._prepared.tokens, self.dictionary, levels=self.settings["level"])
        return replace(hits, documents=self.documents)

    @cached_property
    def _prepared(self) -> Prepared:
        """The units' texts, cleaned again: neither the seeds' nor new texts' counts are kept."""
        if self.dictionary is None or (texts := self.texts) is None:
            raise ValueError("the classification lacks its seeds or texts: call classify() again")
        units = corpus(texts.to_pylist())
        return prepare_like(self.settings | {"unit": "rows"}, units, self.dictionary)

    def applied(self, newdata: Dfm) -> CategoricalModel:
        if "cutoffs" in self.settings:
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
