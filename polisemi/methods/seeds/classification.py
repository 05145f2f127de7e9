"""A fitted classifier with its cleaning, and the tables that it makes of a corpus."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import singledispatch
from typing import Any, NamedTuple, Self

import numpy as np
import pandas as pd

from polisemi._corpus.object import Corpus
from polisemi._dfm.frequencies import docfreq
from polisemi._dfm.object import Dfm
from polisemi.display import notebook
from polisemi.interface import check
from polisemi.interface.calls import register
from polisemi.interface.messages import arg, plural, quietly, worded
from polisemi.interface.parts import (
    map_partitions,
    persisted,
    reduce_partitions,
    sum_partitions,
)
from polisemi.interface.types import TopicNames
from polisemi.methods.prepare import Prepared, prepare_like
from polisemi.methods.seeds.classified import Classified
from polisemi.methods.seeds.coverage import most_seeds
from polisemi.methods.seeds.cutoffs import cut_off, fitted_cutoffs, won_units
from polisemi.methods.seeds.hits import Matching, SeedHits, key_counts
from polisemi.methods.seeds.screen import screened_own
from polisemi.methods.seeds.smooth import averaged_with_neighbours, warn_if_unsplit
from polisemi.methods.unit_table import laid_out, score_of
from polisemi.models.categorical import CategoricalModel, checked_names, term_table
from polisemi.models.ranking import ranked_classes, top_categories
from polisemi.models.verbs import coef, predict
from polisemi.objects.equality import EqualByFields
from polisemi.objects.generics import summary
from polisemi.patterns.dictionary import Dictionary
from polisemi.patterns.entries import Entry
from polisemi.rng.rstream import Seed, is_chosen
from polisemi.stats.confusion import Labelling
from polisemi.stats.units import units_of
from polisemi.text import strings

_TOP_TERMS = 20


class _Seeded(EqualByFields, Labelling):
    """What a classification shares with its classifier."""

    model: CategoricalModel
    settings: dict[str, Any]
    dictionary: Any

    def __post_init__(self) -> None:
        if isinstance(key := self.settings.get("ignore"), str):  # as RDS stores a list of one
            object.__setattr__(self, "settings", self.settings | {"ignore": [key]})

    def as_model(self) -> Classified:
        model, settings = self.model, self.settings
        return Classified(
            source=model,
            names=_topics_of(model, settings),
            dictionary=self.dictionary,
            settings=settings,
            data=model.data,
            call=model.call,
            version=None,
        )

    def with_topic_names(self, names: TopicNames) -> Self:
        """Return the same with a new name for each topic, in their order."""
        old = _topics_of(self.model, self.settings)
        new = dict(zip(old, checked_names(names, len(old)), strict=True))
        return replace(self, **self._renamed(new))  # type: ignore[type-var]

    def _renamed(self, new: dict[str, str]) -> dict[str, Any]:
        model, settings, seeds = self.model, self.settings, self.dictionary
        if "cutoffs" in settings:
            settings["cutoffs"] = {new[key]: value for key, value in settings["cutoffs"].items()}
        if seeds is not None:
            flat = seeds.flat(settings["level"]).items()
            keys = {new.get(key, key): Entry(tuple(patterns)) for key, patterns in flat}
            seeds, settings["level"] = replace(seeds, root=Entry((), keys)), 1
        model = model.with_topic_names(_keys(model.categories, new))
        return {"model": model, "settings": settings, "dictionary": seeds}


def _keys(keys: Iterable[str], new: dict[str, str]) -> list[str]:
    return [new.get(key, key) for key in keys]


def _topics_of(model: CategoricalModel, settings: dict[str, Any]) -> "pd.Index[Any]":
    """Leave out the ignored keys, and the residual topics if they count as none."""
    unwanted = [] if settings.get("exhaustive", True) else model.residual_categories.tolist()
    return model.categories.difference([*unwanted, *settings.get("ignore", [])], sort=False)


@dataclass(frozen=True, eq=False)
class Classifier(_Seeded):
    """All that is needed to classify more texts, with `predict(classifier, corpus)`.

    Attributes:
        model: The fitted model, without the documents that it was fitted on.
        dictionary: The seeds.
        settings: How the texts were cleaned and the model fitted.
    """

    model: CategoricalModel
    dictionary: Dictionary
    settings: dict[str, Any]


@dataclass(frozen=True, eq=False)
class Classification(_Seeded):
    """The result of `classify()`.

    Attributes:
        topics: A row for each unit: doc_id, segment, text, topic, score, then the docvars. The
            topic is missing where none fits. For a partitioned corpus, it is in partitions too.
        terms: Each topic's top terms: topic, rank, term, score.
        settings: Every choice that was made, including the cut and the seed.
        model: The fitted model.
        coverage: A row for each seed: topic, seed, coverage, afe_change, risky.
        dictionary: The seeds.
        scores: Each unit's (rows) score for each topic (columns). The HMM's are probabilities.
        keywords: Each unit's topic by plain keyword matching, as in `keyword_topics()`.
    """

    topics: pd.DataFrame
    terms: pd.DataFrame
    settings: dict[str, Any]
    model: CategoricalModel
    coverage: pd.DataFrame | None = None
    dictionary: Dictionary | None = None
    scores: pd.DataFrame | None = None
    keywords: "pd.Series[Any] | None" = None

    def as_model(self) -> Classified:
        return replace(super().as_model(), table=self.topics, scores=self.scores)

    def _renamed(self, new: dict[str, str]) -> dict[str, Any]:
        def with_topics(table: Any) -> Any:
            return None if table is None else table.assign(topic=_keys(table["topic"], new))

        return super()._renamed(new) | {
            "topics": self.topics.assign(topic=self.topics["topic"].cat.rename_categories(new)),
            "terms": with_topics(self.terms),
            "coverage": with_topics(self.coverage),
            "scores": None if self.scores is None else self.scores.rename(columns=new),
            "keywords": None if self.keywords is None else self.keywords.cat.rename_categories(new),
        }

    def __repr__(self) -> str:
        units = plural(len(self.topics), self.settings["unit"][:-1])
        k = len(self.counts)
        return f"Classification of {units} into {plural(k, 'topic')}, by {self.settings['model']}."

    def _repr_html_(self) -> str:
        return notebook.topic_table(repr(self), self.counts, len(self.topics), self.terms)

    @property
    def counts(self) -> "pd.Series[int]":
        """The number of units that have each topic."""
        return sum_partitions(_counts, self.topics)

    @property
    def classifier(self) -> Classifier:
        """The part to save and share. It holds no text, no docvar and no document's words."""
        if self.dictionary is None:
            raise ValueError("the classification has no dictionary: call classify() again")
        return Classifier(self.model.without_documents(), self.dictionary, self.settings)


def _counts(table: pd.DataFrame) -> "pd.Series[int]":
    return table["topic"].value_counts(sort=False)


def count_documents(table: pd.DataFrame) -> int:
    """Return the number of documents that the rows of a classification's `topics` are from."""
    return sum_partitions(_documents, table)


def _documents(table: pd.DataFrame) -> int:
    return len(table["doc_id"].cat.categories)


def score_table(x: Classification) -> pd.DataFrame:
    """Return each unit's doc_id and segment, and then its score for each topic."""
    return map_partitions(_score_table, x.topics, x.scores)


def _score_table(topics: pd.DataFrame, scores: Any) -> pd.DataFrame:
    places = topics[["doc_id", "segment"]]
    named = scores.rename(columns={name: f"{name}_score" for name in places})
    return places.assign(**{name: column.array for name, column in named.items()})


class SeedCounts(NamedTuple):
    """The seeds of each key in each unit, and the `coverage` of a classification."""

    hits: Dfm
    coverage: pd.DataFrame


def seed_counts(prepared: Prepared, dictionary: Dictionary, settings: dict[str, Any]) -> SeedCounts:
    """Look for the seeds in the prepared texts."""
    level, exhaustive = settings["level"], settings.get("exhaustive", True)
    hits = key_counts(prepared.tokens, dictionary, levels=level)
    found = map_partitions(SeedHits, prepared.tokens, dictionary, Matching(level))
    return SeedCounts(persisted(hits), screened_own(prepared.dfm, found, exhaustive=exhaustive))


def classified(
    classifier: Classifier, prepared: Prepared, seeds: SeedCounts, applied: CategoricalModel
) -> Classification:
    """Make the tables, from the classifier's model as it is `applied` to the prepared texts."""
    model, dictionary, settings = classifier.model, classifier.dictionary, classifier.settings
    names, scores = _topics_of(model, settings), persisted(applied.unit_scores())
    # A model that cannot leave a unit without a topic gets cutoffs, in place of residual topics.
    needs_cutoffs = model.exhaustive and not settings.get("exhaustive", True)
    if needs_cutoffs:
        keys = model.categories.difference(model.residual_categories, sort=False)
        scores = persisted(map_partitions(pd.DataFrame.reindex, scores, columns=keys))
    if window := settings["smooth"]:
        scores = persisted(map_partitions(_averaged, prepared.units, scores, window))
        topic = map_partitions(top_categories, scores)
    else:
        topic = map_partitions(ranked_classes, scores) if needs_cutoffs else applied.unit_labels()
    table = persisted(map_partitions(_topic_table, prepared.units, scores, topic))
    if window:
        warn_if_unsplit(len(table), count_documents(table))

    if needs_cutoffs and "cutoffs" not in settings:
        seeded = docfreq(seeds.hits)
        seeded = seeded[seeded.index.isin(names)]
        won = reduce_partitions(
            map_partitions(won_units, table, seeds.hits), lambda *two: pd.concat(two)
        )
        settings["cutoffs"] = fitted_cutoffs(
            won, seeded, bool(window), settings.get("least_score", 0)
        )
    if needs_cutoffs or len(names) < len(model.categories):
        cutoffs = settings.get("cutoffs", dict.fromkeys(names, -np.inf))
        table = persisted(map_partitions(cut_off, table, seeds.hits, cutoffs))
        scores = map_partitions(pd.DataFrame.reindex, scores, columns=names)
    keywords = persisted(map_partitions(_keywords, seeds.hits, names))
    scores, keywords = labelled_like(scores, table), labelled_like(keywords, table)
    terms = term_table(classifier.as_model().word_scores(), _TOP_TERMS)
    return Classification(
        table, terms, settings, model, seeds.coverage, dictionary, scores, keywords
    )


@singledispatch
def labelled_like(rows: Any, table: pd.DataFrame) -> Any:
    """Return a table or a Series with the row labels of the table of topics."""
    return rows.set_axis(table.index)


def _averaged(units: Corpus, scores: pd.DataFrame, window: int) -> pd.DataFrame:
    with quietly():  # only all the units together show whether anything was smoothed
        return averaged_with_neighbours(scores, units_of(units.documents), window)


def _keywords(hits: Dfm, topics: "pd.Index[Any]") -> "pd.Series[Any]":
    return most_seeds(hits).cat.set_categories(topics)


@register(predict, Classifier, Classification)
def _predict(
    object: Classifier | Classification,
    newdata: Corpus | None = None,
    *,
    embeddings: Any = None,
    seed: Seed = None,
) -> Classification:
    if newdata is None:
        if isinstance(object, Classifier):
            raise ValueError("a classifier has no documents: pass a corpus as newdata")
        check.unused("without newdata", embeddings=embeddings is not None, seed=is_chosen(seed))
        return object
    saved = object if isinstance(object, Classifier) else object.classifier
    model, settings = saved.model, {**saved.settings, "applied": True}
    settings.pop("subset", None)  # which picked from other texts
    prepared = prepare_like(settings, newdata, saved.dictionary)
    x = prepared.dfm
    if set(x.features).isdisjoint(model.data.features):
        raise ValueError("the texts have no word that the model knows: are they in its language?")
    if embeddings is not None and "embeddings" not in model.inputs:
        raise ValueError("the model was fitted without embeddings: leave them out")
    if is_chosen(seed) and "seed" not in model.inputs:
        raise ValueError(worded(t"the model draws no random numbers: leave out {arg('seed', ...)}"))
    seeds = seed_counts(prepared, saved.dictionary, settings)
    offered = {"y": seeds.hits, "texts": prepared.units, "embeddings": embeddings, "seed": seed}
    offered |= {"rng": settings.get("rng"), "batch_size": 1}
    applied = model.applied(x, **{name: offered[name] for name in model.inputs})
    if "seed" in model.inputs:
        settings["seed"] = applied.seed  # type: ignore[attr-defined]
    return classified(replace(saved, settings=settings), prepared, seeds, applied)


@register(coef, _Seeded)
def _coef(object: _Seeded, n: int = 10, *, select: Any = None) -> "dict[str, pd.Series[float]]":
    return object.as_model().top_words(n, select)


@register(summary, _Seeded)
def _summary(object: _Seeded) -> Any:
    return object.as_model().summary()


def _topic_table(units: Corpus, scores: pd.DataFrame, topic: Any) -> pd.DataFrame:
    results = {"text": strings.to_column(units.texts), "topic": topic.array}
    return laid_out(units.documents, results | {"score": score_of(topic, scores)})
