"""predict() and coef(), which call the method of the same name that every model has."""

from typing import Any, Literal, Protocol, overload

import pandas as pd

import polisemi as ps
from polisemi.interface import check
from polisemi.interface.calls import generic
from polisemi.interface.types import Categories, Embeddings
from polisemi.rng.rstream import Seed

type _Classifying = ps.NewsmapModel | ps.SeededHmmModel | ps.TopicModel


# These give each model's own signature to the function that calls its method.
class _Predicts[**P, R](Protocol):
    def predict(self, *args: P.args, **options: P.kwargs) -> R: ...


class _HasCoef[**P, R](Protocol):
    def coef(self, *args: P.args, **options: P.kwargs) -> R: ...


@overload
def predict(
    object: _Classifying, newdata: ps.Dfm | None = None, *, type: Literal["top"] = "top"
) -> pd.Series: ...
@overload
def predict(
    object: _Classifying, newdata: ps.Dfm | None = None, *, type: Literal["all"]
) -> pd.DataFrame: ...
@overload
def predict(
    object: ps.Classifier | ps.Classification,
    newdata: ps.Corpus | None = None,
    *,
    embeddings: Embeddings = None,
    seed: Seed = None,
) -> ps.Classification: ...
@overload
def predict[**P, R](object: _Predicts[P, R], *args: P.args, **options: P.kwargs) -> R: ...
@generic
def predict(object: object, *args: object, **options: object) -> Any:
    """Return each document's class or topic, as a categorical Series. R: `predict()`.

    `predict(model, ...)` is `model.predict(...)`, whose signature shows the options that this
    model takes. A document with no known feature gets no class, except from naive Bayes.

    Args:
        object: A fitted model. Or the result of `classify()`, which takes a corpus as `newdata`
            and returns another such result.
        newdata: A dfm to classify. By default the one that the model was fitted on.
        type: "top" for classes, or "all" for a DataFrame of every class's score.
        confidence: Return a dict of the "class" and its score, "confidence.fit".
        rank: 2 gives the second-best class, and so on.
        rescale: Standardize each class's scores across the documents first.
        min_conf: Give no class where the score is lower than this. It replaces the seeded HMM's
            own rule for leaving a sentence without a topic.
        min_n: Divide by at least this many tokens, which lowers the scores of short documents.
        seed: A number or an `RStream`. LDA samples new documents with it, as
            `textmodel_lda(newdata, model=)` does. Newsmap draws lots with it among scores that
            are within 1e-5 of each other, as R does, and otherwise takes the first.
        groups: With `y`, `embeddings` and `texts`, describes `newdata` as in
            `textmodel_seededhmm()`. Without `y`, only the seeds that the model has met count.
        time: For a dynamic topic model, the times of `newdata`: a docvar's name, one value for
            all, or one for each. By default the docvar that it was fitted with.

    >>> toks = ps.tokens(["tax budget", "army war"])
    >>> seeds = ps.dictionary({"economy": "tax", "defense": "war"})
    >>> model = ps.textmodel_newsmap(ps.dfm(toks), ps.dfm(ps.tokens_lookup(toks, seeds)))
    >>> ps.predict(model, ps.dfm(ps.tokens("a budget"))).tolist()
    ['economy']
    """
    raise TypeError(f"predict() takes a fitted model, got {check.shown(object)}")


@overload
def coef[**P, R](object: _HasCoef[P, R], *args: P.args, **options: P.kwargs) -> R: ...
@overload
def coef(
    object: ps.Classifier | ps.Classification, n: int = 10, *, select: Categories = None
) -> dict[str, pd.Series]: ...
@generic
def coef(object: object, *args: object, **options: object) -> Any:
    """Return a model's highest-scoring features for each class, as a dict. R: `coef()`.

    `coef(model, ...)` is `model.coef(...)`. Where R's has another form, so has ours.

    Args:
        object: A fitted model, or the result of `classify()`.
        n: How many features to give.
        select: The classes to give. By default all.

    >>> toks = ps.tokens(["tax budget", "army war"])
    >>> seeds = ps.dictionary({"economy": "tax", "defense": "war"})
    >>> model = ps.textmodel_newsmap(ps.dfm(toks), ps.dfm(ps.tokens_lookup(toks, seeds)))
    >>> ps.coef(model, 2)["defense"].round(2).to_dict()
    {'army': 0.69, 'war': 0.69}
    """
    raise TypeError(f"coef() takes a fitted model, got {check.shown(object)}")
