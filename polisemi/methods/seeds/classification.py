"""A fitted classifier with its cleaning, and the tables that it makes of a corpus."""

from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from polisemi._corpus.object import Corpus
from polisemi._dfm.create import dfm
from polisemi._dfm.frequencies import docfreq
from polisemi._dfm.object import Dfm
from polisemi._tokens.lookup import tokens_lookup
from polisemi.display import notebook
from polisemi.interface.messages import arg, plural, worded
from polisemi.interface.parts import is_partitioned, map_partitions, persisted, sum_partitions
from polisemi.methods.prepare import Prepared, prepare_like
from polisemi.methods.seeds.coverage import most_seeds
from polisemi.methods.seeds.cutoffs import cut_off, fitted_cutoffs
from polisemi.methods.seeds.hits import Matching, SeedHits
from polisemi.methods.seeds.screen import screened_own
from polisemi.methods.seeds.smooth import averaged_with_neighbours, top_topics, warn_if_unsplit
from polisemi.methods.unit_table import unit_table
from polisemi.models.base import Model, coef, predict
from polisemi.models.hmm.model import SeededHmmModel
from polisemi.models.lda.model import LdaModel
from polisemi.models.topic_model import ranked_terms, topics
from polisemi.models.word_scores import ranked_classes
from polisemi.objects.equality import EqualByFields
from polisemi.patterns.dictionary import Dictionary
from polisemi.rng.rstream import Seed
from polisemi.stats.units import units_of
from polisemi.text import strings

_TOP_TERMS = 20


class _WithSettings(EqualByFields):
    settings: dict[str, Any]

    def __post_init__(self) -> None:
        if isinstance(key := self.settings.get("ignore"), str):  # as RDS stores a list of one
            object.__setattr__(self, "settings", self.settings | {"ignore": [key]})


@dataclass(frozen=True, eq=False)
class Classifier(_WithSettings):
    """All that is needed to classify more texts, with `predict(classifier, corpus)`.

    Attributes:
        model: The fitted model, without the documents that it was fitted on.
        dictionary: The seeds.
        settings: How the texts were cleaned and the model fitted.
    """

    model: Model
    dictionary: Dictionary
    settings: dict[str, Any]


@dataclass(frozen=True, eq=False)
class Classification(_WithSettings):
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
    model: Model
    coverage: pd.DataFrame | None = None
    dictionary: Dictionary | None = None
    scores: pd.DataFrame | None = None
    keywords: "pd.Series[Any] | None" = None

    def __repr__(self) -> str:
        units = plural(len(self.topics), self.settings["unit"][:-1])
        k = len(self.counts)
        return f"Classification of {units} into {plural(k, 'topic')}, by {self.settings['model']}."

    def _repr_html_(self) -> str | None:
        if is_partitioned(self.topics):
            return None
        return notebook.topic_table(repr(self), self.topics["topic"], self.terms)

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


class SeedCounts(NamedTuple):
    """The seeds of each key in each unit, and the `coverage` of a classification."""

    hits: Dfm
    coverage: pd.DataFrame


def seed_counts(prepared: Prepared, dictionary: Dictionary, settings: dict[str, Any]) -> SeedCounts:
    """Look for the seeds in the prepared texts."""
    level, exhaustive = settings["level"], settings.get("exhaustive", True)
    hits = dfm(tokens_lookup(prepared.tokens, dictionary, levels=level), tolower=False)
    found = map_partitions(SeedHits, prepared.tokens, dictionary, Matching(level))
    return SeedCounts(persisted(hits), screened_own(prepared.dfm, found, exhaustive=exhaustive))


def classified(
    classifier: Classifier,
    prepared: Prepared,
    seeds: SeedCounts,
    scores: pd.DataFrame,
    topic: Any,
) -> Classification:
    """Make the tables, from each unit's scores and its topic before any smoothing."""
    model, dictionary, settings = classifier.model, classifier.dictionary, classifier.settings
    exhaustive = settings.get("exhaustive", True)
    if isinstance(model, LdaModel) and not exhaustive:  # the cutoffs stand in for residual topics
        keys = model.phi.index[: len(model.phi) - (model.residual or 0)]
        scores = persisted(map_partitions(pd.DataFrame.reindex, scores, columns=keys))
        topic = map_partitions(ranked_classes, scores)
    if window := settings["smooth"]:
        scores = persisted(map_partitions(_averaged, prepared.units, scores, window))
        topic = map_partitions(top_topics, scores)
    table = persisted(map_partitions(_topic_table, prepared.units, scores, topic))
    if window and is_partitioned(table):  # which no one partition can tell
        warn_if_unsplit(len(table), count_documents(table))

    terms, ignored = _term_table(model), settings.get("ignore", [])
    names = sum_partitions(_counts, table).index
    if not isinstance(model, SeededHmmModel):
        names = names.difference(ignored, sort=False)
        if not exhaustive and "cutoffs" not in settings:
            seeded = docfreq(seeds.hits)
            settings["cutoffs"] = fitted_cutoffs(
                table, seeds.hits, seeded[seeded.index.isin(names)], bool(window)
            )
        if "cutoffs" in settings or ignored:
            cutoffs = settings.get("cutoffs", dict.fromkeys(names, -np.inf))
            table, names = (
                persisted(map_partitions(cut_off, table, seeds.hits, cutoffs)),
                pd.Index(list(cutoffs)),
            )
            terms = terms[terms["topic"].isin(names)].reset_index(drop=True)
            scores = map_partitions(pd.DataFrame.reindex, scores, columns=names)
    keywords = persisted(map_partitions(_keywords, seeds.hits, names))
    if not is_partitioned(table):
        scores, keywords = scores.set_axis(table.index), keywords.set_axis(table.index)
    tables = table, terms, settings, model, seeds.coverage
    return Classification(*tables, dictionary, scores, keywords)


def _averaged(units: Corpus, scores: pd.DataFrame, window: int) -> pd.DataFrame:
    return averaged_with_neighbours(scores, units_of(units.documents), window)


def _keywords(hits: Dfm, topics: "pd.Index[Any]") -> "pd.Series[Any]":
    return most_seeds(hits).cat.set_categories(topics)


def scored(model: Model, *newdata: Any, **options: Any) -> "tuple[pd.DataFrame, pd.Series[Any]]":
    """Return each unit's scores, which are missing where it has no evidence, and its topic."""
    if isinstance(model, LdaModel):
        topic = topics(model)
        return map_partitions(_with_gaps, model.theta, topic), topic
    scores = persisted(predict(model, *newdata, type="all", **options))
    if isinstance(model, SeededHmmModel):
        return scores, model.topics_of(scores)
    return scores, map_partitions(ranked_classes, scores)


def _with_gaps(theta: pd.DataFrame, topic: "pd.Series[Any]") -> pd.DataFrame:
    return theta.where(topic.notna().to_numpy()[:, None].repeat(theta.shape[1], axis=1))


@predict.register(Classifier)
@predict.register(Classification)
def _predict(
    object: Classifier | Classification,
    newdata: Corpus,
    *,
    embeddings: Any = None,
    seed: Seed = None,
) -> Classification:
    saved = object if isinstance(object, Classifier) else object.classifier
    model, settings = saved.model, {**saved.settings, "applied": True}
    prepared = prepare_like(settings, newdata, saved.dictionary)
    x = prepared.dfm
    if set(x.features).isdisjoint(model.data.features):
        raise ValueError("the texts have no word that the model knows: are they in its language?")
    has_vectors = isinstance(model, SeededHmmModel) and model.directions is not None
    if embeddings is not None and not has_vectors:
        raise ValueError("the model was fitted without embeddings: leave them out")
    if seed is not None and not isinstance(model, LdaModel):
        raise ValueError(worded(t"the model draws no random numbers: leave out {arg('seed', ...)}"))
    seeds = seed_counts(prepared, saved.dictionary, settings)
    if isinstance(model, SeededHmmModel):
        hits, texts = (
            None if model.exhaustive else seeds.hits,
            prepared.units if has_vectors else None,
        )
        result = scored(model, x, y=hits, embeddings=embeddings, texts=texts)
    elif isinstance(model, LdaModel):
        from polisemi.models.lda.fit import textmodel_lda  # which loads numba

        options = {"max_iter": settings["max_iter"], "rng": settings["rng"]}
        fit = textmodel_lda(x, model=model, seed=model.seed if seed is None else seed, **options)
        result, settings = scored(fit), settings | {"seed": fit.seed}
    else:
        result = scored(model, x)
    return classified(replace(saved, settings=settings), prepared, seeds, *result)


def _topic_table(units: Corpus, scores: pd.DataFrame, topic: Any) -> pd.DataFrame:
    codes = topic.cat.codes.to_numpy()
    score = np.where(codes < 0, np.nan, scores.to_numpy()[np.arange(len(codes)), codes])
    text = strings.to_column(units.texts)
    return unit_table(units.documents, {"text": text, "topic": topic.array, "score": score})


def _term_table(model: Model) -> pd.DataFrame:
    if isinstance(model, LdaModel):
        return ranked_terms(model.phi, _TOP_TERMS).rename(columns={"probability": "score"})
    rows = [
        (topic, rank, term, score)
        for topic, scores in coef(model, _TOP_TERMS).items()
        for rank, (term, score) in enumerate(scores.items(), start=1)
    ]
    return pd.DataFrame(rows, columns=["topic", "rank", "term", "score"])
