"""textmodel_seededhmm()."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from polisemi._dfm.object import Dfm
from polisemi.core import check
from polisemi.core.arrays import Floats
from polisemi.core.calls import public
from polisemi.core.messages import listing, note, plural
from polisemi.core.parts import combined, each, kept, starts, summed
from polisemi.core.progress import progress
from polisemi.models.base import Call
from polisemi.models.embeddings import model_name
from polisemi.models.hmm.chain import Sample
from polisemi.models.hmm.evidence import SEED_WEIGHT, Sentences, Space, WordCounts, seed_likeness
from polisemi.models.hmm.model import Evidence, SeededHmmModel, check_frequencies, check_values
from polisemi.models.hmm.vectors import sentence_vectors
from polisemi.models.newsmap.training import Training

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
    training = Training.of(
        check_frequencies(x, "x"), y, label=label, boolean=boolean, drop_label=True
    )
    words, hits = training.words, training.classes
    summed(check_values, hits, "y")
    if embeddings is None or embeddings is False:
        if texts is not None:
            raise ValueError("texts is only for embeddings: pass embeddings=True too")
        vectors = space = None
    else:
        space = Space.of(vectors := sentence_vectors(x, embeddings, texts))

    sentences, seeds = kept(Sentences.of(x, words, groups, vectors)), each(_seed_scores, hits)
    evidence = each(_from_seeds, sentences, seeds)
    with progress("Fitting the model", _ROUNDS + 1) as advance:
        for rounds_left in range(_ROUNDS, -1, -1):
            evidence = kept(evidence)
            learnt = _likeliest_stickiness(evidence, x) if stickiness is None else stickiness
            members = kept(each(_members, evidence, learnt))
            counts = WordCounts.of(words, members, smooth)
            directions = space.directions(members) if space else None
            if rounds_left:
                evidence = each(_from_all, sentences, seeds, members, counts, directions, learnt)
            advance(1)

    topics, features = pd.Index(training.labels), pd.Index(training.features)
    model = SeededHmmModel(
        model=pd.DataFrame(counts.weights().T, topics, features),
        seeds=pd.DataFrame(seed_likeness(words, seeds).T, topics, features),
        shares=pd.Series(counts.shares, topics),
        frequencies=pd.Series(training.totals, features),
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
    return replace(model, probabilities=kept(model.probabilities_of(x, sentences)))


def _seed_scores(hits: sparse.csr_array) -> Floats:
    return np.asarray((SEED_WEIGHT * hits).toarray())


def _from_seeds(sentences: Sentences, seeds: Floats) -> Evidence:
    k = seeds.shape[1]
    return Evidence.of(seeds.copy(), np.full(k, 1 / k), sentences.chain)


def _from_all(
    sentences: Sentences,
    seeds: Floats,
    members: Floats,
    counts: WordCounts,
    directions: Floats | None,
    stickiness: float,
) -> Evidence:
    sums = counts.sums_without_self(sentences.words, members)
    scores = sentences.scores(seeds, sums, directions, stickiness)
    return Evidence.of(scores, counts.shares, sentences.chain)


def _likeliest_stickiness(evidence: Evidence, x: Dfm) -> float:
    samples = each(Evidence.sample, evidence, starts(x), len(x))
    return combined(samples, Sample.followed_by).likeliest_stickiness()


def _members(evidence: Evidence, stickiness: float) -> Floats:
    """Scale each row's posterior by its distance from an even spread, so guesses teach little."""
    posterior, reached = evidence.infer(stickiness)
    k = posterior.shape[1]
    spread = np.einsum("ij,ij->i", posterior, posterior) - (1 / k if k > 1 else 0)
    posterior *= (np.sqrt(spread.clip(0)) * reached)[:, None]
    # On this grid, sums over sentences are exact, and so do not depend on their order.
    posterior *= _GRID
    np.rint(posterior, out=posterior)
    posterior /= _GRID
    return posterior
