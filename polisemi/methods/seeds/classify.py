"""Classifying texts from seed words, by the steps of Watanabe and Zhou (2020)."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from polisemi._corpus.object import Corpus
from polisemi._dfm.create import dfm
from polisemi._dfm.object import Dfm
from polisemi._tokens.lookup import tokens_lookup
from polisemi._tokens.object import Tokens
from polisemi.core import check, strings
from polisemi.core.arrays import Floats
from polisemi.core.calls import public
from polisemi.core.messages import listing, plural, warn
from polisemi.core.metadata import Metadata
from polisemi.methods.prepare import prepare
from polisemi.models.base import Model, coef, predict
from polisemi.models.lda.model import LdaModel, terms, topics
from polisemi.models.lda.seeded import textmodel_seededlda
from polisemi.models.newsmap.fit import textmodel_newsmap
from polisemi.patterns.dictionary import Dictionary, check_dictionary
from polisemi.patterns.entries import Entry

_TOP_TERMS = 20


@dataclass(frozen=True, eq=False)
class Classification:
    """The result of `classify()`.

    Attributes:
        topics: A row for each unit: doc_id, segment, text, topic, score, then the docvars.
        terms: Each topic's top terms: topic, rank, term, score.
        settings: Every choice that was made, including the cut and the seed.
        model: The fitted model.
    """

    topics: pd.DataFrame
    terms: pd.DataFrame
    settings: dict[str, Any]
    model: Model


@public
def classify(
    x: Corpus,
    dictionary: Dictionary,
    *,
    model: str = "newsmap",
    unit: str = "sentences",
    language: str | None = "en",
    min_termfreq: int | None = None,
    level: int = 1,
    residual: int = 0,
    max_iter: int = 2000,
    allow_unseeded: bool = False,
    seed: int | None = None,
    rng: str = "gcc",
) -> Classification:
    """Return a topic for each sentence, learnt from seed words. The command is `polisemi classify`.

    Punctuation and numbers are removed, the dictionary's phrases compounded, and stopwords and rare
    words removed, as in Watanabe and Zhou's study of UN speeches.

    Args:
        x: A corpus.
        dictionary: Seed words for each topic.
        model: "newsmap" or "seededlda".
        unit: Classify "sentences", "paragraphs" or "documents".
        language: The language whose stopwords to remove, or None to remove none.
        min_termfreq: Drop rarer words. By default the paper's 10, lowered if that would lose over
            a tenth of the tokens, or all of a topic's seeds in seeded LDA.
        level: The level of a nested dictionary whose keys are the topics.
        residual: With `max_iter`, `allow_unseeded`, `seed` and `rng`, as in
            `textmodel_seededlda()`. Newsmap has no use for them.

    >>> texts = ps.corpus("The tax rose. The army won the war. A tax hurts the budget.")
    >>> seeds = ps.dictionary({"economy": "tax", "defense": "war"})
    >>> ps.classify(texts, seeds).topics.topic.tolist()
    ['economy', 'defense', 'economy']
    """
    check.choice("model", model, ["newsmap", "seededlda"])
    keyed = check_dictionary(dictionary).flat(check.integer("level", level, 1))
    if not keyed:
        raise ValueError(f"the dictionary has no keys at level {level}: choose a lower level")
    prepared = prepare(
        x,
        dictionary,
        unit=unit,
        language=language,
        min_termfreq=min_termfreq,
        must_occur=keyed if model == "seededlda" else None,
    )
    units, toks, trimmed = prepared.units, prepared.tokens, prepared.dfm
    settings = {"model": model, **prepared.settings, "level": level}

    if model == "newsmap":
        _warn_of_unused_seeds(toks, keyed)
        result = _by_newsmap(
            trimmed, dfm(tokens_lookup(toks, dictionary, levels=level), tolower=False)
        )
    else:
        options: dict[str, Any] = {"residual": residual, "max_iter": max_iter, "rng": rng}
        options["allow_unseeded"] = allow_unseeded
        lda = textmodel_seededlda(trimmed, dictionary, levels=level, seed=seed, **options)
        settings |= options | {"seed": lda.seed}
        result = _by_lda(lda)
    return Classification(_topic_table(units, result), _term_table(result), settings, result.model)


class _Result(NamedTuple):
    model: Model
    topic: "pd.Series[Any]"
    score: Floats
    top_terms: "dict[str, pd.Series[float]]"


def _by_newsmap(x: Dfm, y: Dfm) -> _Result:
    model = textmodel_newsmap(x, y)
    topic, score = predict(model, confidence=True).values()
    return _Result(model, topic, score.to_numpy(), coef(model, _TOP_TERMS))


def _by_lda(model: LdaModel) -> _Result:
    topic = topics(model)
    shares = model.theta.to_numpy()[np.arange(len(topic)), topic.cat.codes]
    top = {str(name): model.phi[words].T[name] for name, words in terms(model, _TOP_TERMS).items()}
    return _Result(model, topic, np.where(topic.isna(), np.nan, shares), top)


def _warn_of_unused_seeds(toks: Tokens, keyed: dict[str, list[str]]) -> None:
    seeds = {pattern: Entry((pattern,)) for words in keyed.values() for pattern in words if pattern}
    each = Dictionary(root=Entry((), seeds), metadata=Metadata())
    found = tokens_lookup(toks, each)
    counts = np.bincount(found.ids, minlength=len(seeds) + 1)[1:]
    if missing := [pattern for pattern, count in zip(seeds, counts, strict=True) if not count]:
        warn(f"{plural(len(missing), 'seed')} matched nothing in the texts: {listing(missing)}")


def _topic_table(units: Corpus, result: _Result) -> pd.DataFrame:
    documents = units.documents
    columns: dict[str, Any] = {
        "doc_id": documents.docid,
        "segment": documents.segments,
        "text": pd.array(units.texts, dtype=strings.PANDAS_STRING),
        "topic": result.topic.array,
        "score": result.score,
    }
    for name in documents.variables:
        label = str(name)
        while label in columns or (label != name and label in documents.variables):
            label += "_input"
        columns[label] = documents.variables[name]
    return pd.DataFrame(columns)


def _term_table(result: _Result) -> pd.DataFrame:
    rows = [
        (topic, rank, term, score)
        for topic, scores in result.top_terms.items()
        for rank, (term, score) in enumerate(scores.items(), start=1)
    ]
    return pd.DataFrame(rows, columns=["topic", "rank", "term", "score"])
