"""A fitted classifier with its cleaning, and the tables that it makes of a corpus."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from polisemi._corpus.object import Corpus
from polisemi.core import notebook, strings
from polisemi.core.equality import EqualByFields
from polisemi.core.messages import plural
from polisemi.core.parts import each, is_parted, kept, summed
from polisemi.core.rstream import Seed
from polisemi.methods.prepare import Prepared, prepare_like
from polisemi.methods.seeds.hits import Matching, SeedHits
from polisemi.methods.seeds.screen import screened_own
from polisemi.methods.seeds.smooth import smoothed, top_topics, warn_if_unsplit
from polisemi.methods.unit_table import unit_table
from polisemi.models.base import Model, coef, predict
from polisemi.models.hmm.model import SeededHmmModel
from polisemi.models.lda.model import LdaModel
from polisemi.models.topic_model import ranked_terms, topics
from polisemi.models.word_scores import ranked_classes
from polisemi.patterns.dictionary import Dictionary
from polisemi.stats.units import units_of

_TOP_TERMS = 20


@dataclass(frozen=True, eq=False)
class Classifier(EqualByFields):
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
class Classification(EqualByFields):
    """The result of `classify()`.

    Attributes:
        topics: A row for each unit: doc_id, segment, text, topic, score, then the docvars. For a
            partitioned corpus, it is in partitions too.
        terms: Each topic's top terms: topic, rank, term, score.
        settings: Every choice that was made, including the cut and the seed.
        model: The fitted model.
        coverage: A row for each seed: topic, seed, coverage, afe_change, risky.
        dictionary: The seeds.
    """

    topics: pd.DataFrame
    terms: pd.DataFrame
    settings: dict[str, Any]
    model: Model
    coverage: pd.DataFrame | None = None
    dictionary: Dictionary | None = None

    def __repr__(self) -> str:
        units = plural(len(self.topics), self.settings["unit"][:-1])
        k = len(self.counts)
        return f"Classification of {units} into {plural(k, 'topic')}, by {self.settings['model']}."

    def _repr_html_(self) -> str | None:
        if is_parted(self.topics):
            return None
        return notebook.topic_table(repr(self), self.topics["topic"], self.terms)

    @property
    def counts(self) -> "pd.Series[int]":
        """The number of units that have each topic."""
        return summed(_counts, self.topics)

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
    return summed(_documents, table)


def _documents(table: pd.DataFrame) -> int:
    return len(table["doc_id"].cat.categories)


def coverage_table(prepared: Prepared, dictionary: Dictionary, level: int) -> pd.DataFrame:
    """Return the `coverage` of a classification."""
    return screened_own(prepared.dfm, each(SeedHits, prepared.tokens, dictionary, Matching(level)))


def classified(
    classifier: Classifier,
    prepared: Prepared,
    coverage: pd.DataFrame,
    scores: pd.DataFrame,
    topic: Any,
) -> Classification:
    """Make the tables, from each unit's scores and its topic before any smoothing."""
    model, dictionary, settings = classifier.model, classifier.dictionary, classifier.settings
    table = kept(each(_topic_table, prepared.units, scores, topic, settings["smooth"]))
    if settings["smooth"] and is_parted(table):  # which no one partition can tell
        warn_if_unsplit(len(table), count_documents(table))
    return Classification(table, _term_table(model), settings, model, coverage, dictionary)


def scored(model: Model, *newdata: Any, **options: Any) -> "tuple[pd.DataFrame, pd.Series[Any]]":
    """Return each unit's scores, which are missing where it has no evidence, and its topic."""
    if isinstance(model, LdaModel):
        topic = topics(model)
        return each(_with_gaps, model.theta, topic), topic
    scores = predict(model, *newdata, type="all", **options)
    return scores, each(ranked_classes, scores)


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
    if isinstance(model, SeededHmmModel) and model.directions is not None:
        result = scored(model, x, embeddings=embeddings, texts=prepared.units)
    elif embeddings is not None:
        raise ValueError("the model was fitted without embeddings: leave them out")
    elif isinstance(model, LdaModel):
        from polisemi.models.lda.fit import textmodel_lda  # which loads numba

        options = {"max_iter": settings["max_iter"], "rng": settings["rng"]}
        fit = textmodel_lda(x, model=model, seed=model.seed if seed is None else seed, **options)
        result, settings = scored(fit), settings | {"seed": fit.seed}
    else:
        result = scored(model, x)
    coverage = coverage_table(prepared, saved.dictionary, settings["level"])
    return classified(replace(saved, settings=settings), prepared, coverage, *result)


def _topic_table(units: Corpus, scores: pd.DataFrame, topic: Any, window: int) -> pd.DataFrame:
    documents = units.documents
    if window:
        scores = smoothed(scores, units_of(documents), window)
        topic = top_topics(scores)
    codes = topic.cat.codes.to_numpy()
    score = np.where(codes < 0, np.nan, scores.to_numpy()[np.arange(len(codes)), codes])
    text = strings.to_column(units.texts)
    return unit_table(documents, {"text": text, "topic": topic.array, "score": score})


def _term_table(model: Model) -> pd.DataFrame:
    if isinstance(model, LdaModel):
        return ranked_terms(model.phi, _TOP_TERMS).rename(columns={"probability": "score"})
    rows = [
        (topic, rank, term, score)
        for topic, scores in coef(model, _TOP_TERMS).items()
        for rank, (term, score) in enumerate(scores.items(), start=1)
    ]
    return pd.DataFrame(rows, columns=["topic", "rank", "term", "score"])
