"""textmodel_seededhmm()."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, Literal

import numpy as np
import pandas as pd

from polisemi._dfm.object import Dfm
from polisemi.interface import check
from polisemi.interface.calls import public
from polisemi.interface.messages import arg, listing, note, plural, suggestion, worded
from polisemi.interface.parts import map_partitions, persisted
from polisemi.interface.types import Embeddings, Groups, Texts
from polisemi.models.base import Call
from polisemi.models.embeddings import model_name
from polisemi.models.hmm import exhaustive as forced
from polisemi.models.hmm import learning
from polisemi.models.hmm.model import SeededHmmModel
from polisemi.models.hmm.presence import cancelled, odds_of, seed_doses
from polisemi.models.hmm.sentences import Sentences
from polisemi.models.hmm.vectors import sentence_vectors
from polisemi.models.newsmap.training import Classes, Training, as_classes


@public
def textmodel_seededhmm(
    x: Dfm,
    y: Classes,
    *,
    exhaustive: bool = False,
    ignore: str | Sequence[str] | None = None,
    groups: Groups | None = None,
    stickiness: float | None = None,
    embeddings: Embeddings = None,
    texts: Texts | None = None,
    label: Literal["all", "max"] = "all",
    smooth: float = 6.0,
    boolean: bool = False,
    verbose: bool = False,
) -> SeededHmmModel:
    """Return a model that classifies sentences by their seeds, their words and their context.

    A sentence that no topic fits has none. Topics follow hidden Markov chains along each document,
    and how long they last is learnt from the data. The model is polisemi's own: R has no
    counterpart. It draws no random numbers.

    Args:
        x: A dfm of sentences, or other short units.
        y: A dfm of seed hits for the same rows, usually `dfm(tokens_lookup(toks, seeds))`, or a
            table or matrix with a column for each topic. Topics with no hit are left out.
        exhaustive: Assume that every sentence has one of the topics.
        ignore: One or more columns of `y` whose seeds mark what is not wanted. They compete with
            the topics, and the sentences that they win have none.
        groups: The document of each row, as a vector or a docvar's name. Its rows are then taken
            in their order. By default they follow `docid()` and `segid()`.
        stickiness: The probability that a sentence carries on the passage before it, from 0 for
            no context to 0.999. By default it is learnt.
        embeddings: Also use sentence embeddings: True for the default model of `embed()`, a
            model's name or folder, or a matrix with a row for each row of `x`.
        texts: What that model embeds: the corpus that `x` was made from, or its strings. By
            default the features of each row, which is less accurate.
        label: Count "all" of a row's seeds, or only those of the topic with the "max" count.
        smooth: Each feature counts this many more times, spread over the topics by their sizes.
        boolean: Count a feature once in each row.
        verbose: Report the size of the model and its stickiness.

    >>> text = "Good morning. Tax is high. Tax hurts. War came. War kills. Thank you."
    >>> toks = ps.tokens(ps.corpus_reshape(ps.corpus(text)), remove_punct=True)
    >>> seeds = ps.dictionary({"economy": "tax", "defense": "war"})
    >>> model = ps.textmodel_seededhmm(ps.dfm(toks), ps.dfm(ps.tokens_lookup(toks, seeds)))
    >>> ps.predict(model).tolist()
    [nan, 'economy', 'economy', 'defense', 'defense', nan]
    """
    call = Call.of(textmodel_seededhmm, locals() | {"embeddings": model_name(embeddings)})
    smooth = check.number("smooth", smooth, 0.001, 1e9)
    if stickiness is not None:
        stickiness = check.number("stickiness", stickiness, 0, 0.999)
    y = as_classes(x, y)
    keys = y.features
    if unwanted := ignored_keys(ignore, keys):
        y = y.take_features(np.argsort([key in unwanted for key in keys], kind="stable"))
    training = Training.of(x, y, label=label, boolean=boolean, drop_label=True)
    words, hits = training.words, training.classes
    if not (k := sum(key not in unwanted for key in training.labels)):
        raise ValueError("only the ignored seeds occur: check that the others are in the texts")
    if embeddings is None or embeddings is False:
        if texts is not None:
            raise ValueError("texts is only for embeddings: pass embeddings=True too")
        vectors = None
    else:
        vectors = persisted(map_partitions(sentence_vectors, x, embeddings, texts))

    sentences = persisted(map_partitions(Sentences.of, x, words, groups, vectors))
    labels, features, boosts = pd.Index(training.labels), pd.Index(training.features), None
    if exhaustive:
        training = replace(training, classes=map_partitions(cancelled, hits, len(labels) - k))
        learnt = forced.fit(x, training, sentences, vectors, stickiness, smooth)
    else:
        doses = persisted(map_partitions(seed_doses, hits, words, len(labels) - k))
        learnt = learning.fit(training, sentences, doses, vectors, stickiness, smooth)
        odds = persisted(map_partitions(odds_of, learnt, sentences, doses))
        boosts = pd.Series(learning.boosts_of(odds), labels)
    weights = pd.DataFrame(learnt.weights.T, labels, features)
    model = SeededHmmModel(
        model=weights.iloc[:k],
        ignored=weights.iloc[k:] if k < len(labels) else None,
        seeds=pd.DataFrame(learnt.seeds.T, labels, features),
        shares=pd.Series(learnt.shares, labels),
        boosts=boosts,
        frequencies=pd.Series(training.totals, features),
        stickiness=learnt.stickiness,
        boolean=boolean,
        probabilities=pd.DataFrame(),
        embeddings=model_name(embeddings),
        directions=learnt.directions,
        plain_vectors=False,
        data=x,
        call=call,
        version=None,
    )
    if verbose:
        note(f"Fitted {plural(len(features), 'feature')} to {listing(labels)}")
        note(f"The stickiness is {learnt.stickiness:.2f}")
    bare = model.without_documents()
    if exhaustive:
        table = map_partitions(bare.probabilities_of, x, sentences)
    else:
        table = map_partitions(bare.from_odds, x, odds, doses)
    return replace(model, probabilities=persisted(table))


def ignored_keys(ignore: Any, keys: Sequence[str]) -> list[str]:
    """Check an `ignore` argument, which must leave at least one of the `keys`."""
    names = [] if ignore is None else list(dict.fromkeys(check.texts("ignore", ignore)))
    for name in names:
        if name not in keys:
            raise ValueError(
                worded(t"{arg('ignore', name)} names no key: {suggestion(name, keys)}")
            )
    if names and len(names) == len(keys):
        raise ValueError("every key is ignored: keep at least one as a topic")
    return names
