"""textmodel_seededhmm()."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from polisemi._dfm.object import Dfm
from polisemi.core import check
from polisemi.core.arrays import Flags, Floats
from polisemi.core.calls import public
from polisemi.core.messages import listing, note, plural
from polisemi.core.progress import progress
from polisemi.models.base import Call
from polisemi.models.embeddings import model_name
from polisemi.models.hmm.chain import Chain
from polisemi.models.hmm.evidence import SEED_WEIGHT, Sentences, Space, WordCounts, seed_likeness
from polisemi.models.hmm.model import SeededHmmModel, check_counts, infer
from polisemi.models.hmm.vectors import sentence_vectors
from polisemi.models.newsmap.training import Training
from polisemi.stats.units import units_of

_ROUNDS = 1  # of self-training; with more, the topics drift away from their seeds
_GRID = 2.0**20


@public
def textmodel_seededhmm(
    x: Dfm,
    y: Any,
    *,
    groups: Any = None,
    stickiness: float | None = None,
    embeddings: Any = None,
    texts: Any = None,
    label: str = "all",
    smooth: float = 6.0,
    boolean: bool = False,
    verbose: bool = False,
) -> SeededHmmModel:
    """Return a model that classifies sentences by their seeds, their words and their context.

    Topics follow a hidden Markov chain along each document, and how long they last is learnt from
    the data. The model is polisemi's own: R has no counterpart. It draws no random numbers.

    Args:
        x: A dfm of sentences, or other short units.
        y: A dfm of seed hits for the same rows, usually `dfm(tokens_lookup(toks, seeds))`, or a
            table or matrix with a column for each topic. Topics with no hit are left out.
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

    >>> text = "Tax is high. Cut it. Tax less. Tax hurts. War came. It was long. War kills. No war."
    >>> toks = ps.tokens(ps.corpus_reshape(ps.corpus(text)), remove_punct=True)
    >>> seeds = ps.dictionary({"economy": "tax", "defense": "war"})
    >>> model = ps.textmodel_seededhmm(ps.dfm(toks), ps.dfm(ps.tokens_lookup(toks, seeds)))
    >>> ps.predict(model).tolist() == ["economy"] * 4 + ["defense"] * 4
    True
    """
    call = Call.of(textmodel_seededhmm, locals() | {"embeddings": model_name(embeddings)})
    check.flags(verbose=verbose)
    smooth = check.number("smooth", smooth, 0.001, 1e9)
    if stickiness is not None:
        stickiness = check.number("stickiness", stickiness, 0, 0.999)
    training = Training.of(check_counts(x, "x"), y, label=label, boolean=boolean, drop_label=True)
    words, hits = training.words.matrix, check_counts(training.classes, "y").matrix
    chain = Chain.of(units_of(x.documents, groups))
    if embeddings is None or embeddings is False:
        if texts is not None:
            raise ValueError("texts is only for embeddings: pass embeddings=True too")
        vectors = space = None
    else:
        space = Space.of(vectors := sentence_vectors(x, embeddings, texts))

    sentences = Sentences(words, chain, vectors)
    seeds, k = (SEED_WEIGHT * hits).toarray(), hits.shape[1]
    scores, shares = seeds.copy(), np.full(k, 1 / k)
    with progress("Fitting the model", _ROUNDS + 1) as advance:
        for rounds_left in range(_ROUNDS, -1, -1):
            posterior, reached, learnt = infer(scores, shares, chain, stickiness)
            members = _by_certainty(posterior, reached)
            counts = WordCounts.of(words, members, smooth)
            shares, directions = counts.shares, space.directions(members) if space else None
            if rounds_left:
                sums = counts.sums_without_self(words, members)
                scores = sentences.scores(seeds, sums, directions, learnt)
            advance(1)

    topics, features = pd.Index(training.classes.features), pd.Index(training.words.features)
    model = SeededHmmModel(
        model=pd.DataFrame(counts.weights().T, topics, features),
        seeds=pd.DataFrame(seed_likeness(words, seeds).T, topics, features),
        shares=pd.Series(shares, topics),
        frequencies=pd.Series(training.words.column_sums(), features),
        stickiness=learnt,
        boolean=boolean,
        probabilities=pd.DataFrame(),
        embeddings=model_name(embeddings),
        directions=directions,
        data=x,
        call=call,
        version=None,
    )
    if verbose:
        note(f"Fitted {plural(len(features), 'feature')} to {listing(topics)}")
        note(f"The stickiness is {learnt:.2f}")
    return replace(model, probabilities=model.probabilities_of(x, sentences))


def _by_certainty(posterior: Floats, reached: Flags) -> Floats:
    """Scale each row, in place, by its distance from an even spread, so guesses teach little."""
    k = posterior.shape[1]
    spread = np.einsum("ij,ij->i", posterior, posterior) - (1 / k if k > 1 else 0)
    posterior *= (np.sqrt(spread.clip(0)) * reached)[:, None]
    # On this grid, sums over sentences are exact, and so do not depend on their order.
    posterior *= _GRID
    np.rint(posterior, out=posterior)
    posterior /= _GRID
    return posterior
