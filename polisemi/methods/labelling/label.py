"""label_topics()."""

from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

import numpy as np
import pandas as pd

from polisemi.compute.arrays import Floats
from polisemi.interface import check
from polisemi.interface.calls import public
from polisemi.interface.messages import arg, listing, warn, worded
from polisemi.interface.types import OneOrMore
from polisemi.methods.labelling import scores
from polisemi.methods.labelling.codebook import Codebook, check_codebook
from polisemi.methods.labelling.result import TopicLabels
from polisemi.methods.labelling.word_lists import word_lists
from polisemi.models.embeddings import DEFAULT_MODEL, model_name
from polisemi.storage.files import PathLike

if TYPE_CHECKING:
    from polisemi.methods.seeds.classification import Classification, Classifier
    from polisemi.models.base import Model

type TopicWords = Model | Classifier | Classification | Mapping[Any, Iterable[str]] | pd.DataFrame
"""A fitted model or what holds one, or a dict or table of each topic's words."""


class _Defaults(NamedTuple):
    n: int
    n_codebook: int | None
    min_score: float
    min_margin: float


# The limits flag the matches that were mostly wrong on topics of coded texts.
METHODS = {
    "weighted": _Defaults(100, None, 0.1, 0.25),
    "jaccard": _Defaults(20, 20, 0.05, 0.25),
    "embedding": _Defaults(100, None, 0.4, 0.05),
}
_KEPT_WORDS = 20
_CHANCE_OVERLAP = 0.2  # names and loanwords give even two languages some stems in common
_ONE_LANGUAGE = "check that both are on one subject, in the language that the codebook was given"


@public
def label_topics(
    topics: TopicWords,
    codebook: Codebook,
    *,
    method: Literal["weighted", "jaccard", "embedding"] = "weighted",
    overrides: Mapping[Any, Any] | pd.DataFrame | None = None,
    new_labels: OneOrMore[str] = (),
    n: int | None = None,
    n_codebook: int | None = None,
    min_score: float | None = None,
    min_margin: float | None = None,
    embedding_model: PathLike = DEFAULT_MODEL,
) -> TopicLabels:
    """Return the codebook's best label for each topic, as in Herzog et al. (2018).

    Several topics may get one label, and of equal scores the codebook's first wins. A topic that
    shares no stem with the codebook gets none. A match is marked for review if its score or its
    margin is low, or if it rests on a single word.

    Args:
        topics: A fitted model. Or a dict from each topic to its words, best first, or to a dict of
            their weights. Or a table: of `terms()`, of "topic" and "words", or of "topic", "term"
            and "probability".
        codebook: The result of `codebook()`.
        method: "weighted" counts a shared stem by its weight on both sides. "jaccard" is the
            paper's share of stems in common. "embedding" adds the similarity of the words'
            meanings to "weighted", and needs the extra `embed`.
        overrides: A person's labels for some topics, as in `TopicLabels.with_overrides()`.
        new_labels: Those of them that are meant, although they look like misspelt labels.
        n: How many of each topic's words to use. By default 100, and 20 for "jaccard".
        n_codebook: How many of each label's stems to use. By default all, and 20 for "jaccard".
        min_score: Mark a lower score for review. By default 0.1, 0.05 or 0.4, by method.
        min_margin: Mark a lead over the runner-up that is less than this share of the score. By
            default 0.25, and 0.05 for "embedding".
        embedding_model: For "embedding", the model, as in `embed()`.

    >>> book = ps.codebook({"Health": "hospitals and doctors", "Defense": "the army at war"})
    >>> ps.label_topics({"a": ["doctor", "hospital", "bed"], "b": ["tax"]}, book)["label"].tolist()
    ['Health', nan]
    """
    default = METHODS[method]
    if method != "embedding":
        check.unused(
            worded(t"with {arg('method', method)}"),
            embedding_model=embedding_model != DEFAULT_MODEL,
        )
    check.unused("without overrides", new_labels=overrides is None and check.vector(new_labels))
    book = check_codebook(codebook)
    settings: dict[str, Any] = {"method": method, "language": book.language, **default._asdict()}
    for name, count in {"n": n, "n_codebook": n_codebook}.items():
        if count is not None:
            settings[name] = check.integer(name, count, 1)
    for name, limit in {"min_score": min_score, "min_margin": min_margin}.items():
        if limit is not None:
            settings[name] = check.number(name, limit, 0, 1)

    lists = word_lists(topics, settings["n"])
    sides = scores.Sides.of(lists, book, settings["n_codebook"])
    overlap = _overlap(sides, book)
    if method == "embedding":
        values = scores.embedding(sides, embedding_model)
        settings["embedding_model"] = model_name(embedding_model)
    else:
        values = scores.jaccard(sides) if method == "jaccard" else scores.weighted(sides)

    matches = _matches(list(lists), book.labels, values, sides, settings)
    if overlap < _CHANCE_OVERLAP and matches["review"].mean() > 0.5:
        warn(
            f"the codebook shares few words with the topics ({overlap:.0%}), and most matches are "
            f"weak: {_ONE_LANGUAGE}"
        )
    result = TopicLabels(
        matches=matches,
        overrides={},
        scores=pd.DataFrame(values, index=list(lists), columns=book.labels),
        words={topic: list(words)[:_KEPT_WORDS] for topic, words in lists.items()},
        label_names=book.names,
        settings=settings,
    )
    return result if overrides is None else result.with_overrides(overrides, new_labels=new_labels)


def _overlap(sides: scores.Sides, book: Codebook) -> float:
    """Return the shared stems as a share of the smaller vocabulary. There must be some."""
    ours, theirs = set(sides.topics["stem"].unique()), set(book.words["stem"].unique())
    if ours.isdisjoint(theirs):
        words = listing(sides.topics["word"].unique()[:3]) or "none"
        raise ValueError(
            f"the codebook shares no words with the topics, which have {words} "
            f"where it has {listing(book.words['stem'].unique()[:3])}: {_ONE_LANGUAGE}"
        )
    return len(ours & theirs) / min(len(ours), len(theirs))


def _matches(
    topics: list[str],
    labels: list[str],
    values: Floats,
    sides: scores.Sides,
    settings: dict[str, Any],
) -> pd.DataFrame:
    # The last columns stand for no label. Rounding keeps the order of sums from breaking a tie.
    names = np.array([*labels, None, None], dtype=object)
    values = np.pad(values, ((0, 0), (0, 2)))
    order = np.argsort(-values.round(12), axis=1, kind="stable")[:, :2]
    order[np.take_along_axis(values, order, axis=1) == 0] = -1
    # With no stem in common there is no label, but the nearest in meaning is still the runner-up.
    apart = ~sides.overlap().any(axis=1)
    order[apart] = np.column_stack([np.full(apart.sum(), -1), order[apart, 0]])
    score, second = np.take_along_axis(values, order, axis=1).T
    margin = np.maximum(score - second, 0)

    chosen = sides.topics.assign(label=names[order[sides.topics["row"], 0]]).dropna()
    common = chosen.astype({"label": "str"}).merge(sides.labels[["label", "stem"]])
    shared = common.groupby("row")["word"].agg(list).to_dict()
    words = [shared.get(row, []) for row in range(len(topics))]
    weak = (score < settings["min_score"]) | (margin < settings["min_margin"] * score)
    return pd.DataFrame(
        {
            "topic": topics,
            "score": score,
            "runner_up": pd.array(names[order[:, 1]], dtype="str"),
            "margin": margin,
            "review": weak | [len(found) < 2 for found in words],
            "shared": [", ".join(found) for found in words],
            "automatic": pd.array(names[order[:, 0]], dtype="str"),
        }
    )
