"""textmodel_lda(), and the fitting that every kind of LDA goes through."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import singledispatch
from typing import Any, TypedDict, Unpack

import numpy as np
import pandas as pd
from scipy import sparse

from polisemi._dfm.object import Dfm, check_dfm
from polisemi.compute.arrays import Flags, Floats
from polisemi.interface import check
from polisemi.interface.calls import forwards_to, public
from polisemi.interface.messages import warn
from polisemi.interface.progress import insist_on_progress, progress
from polisemi.interface.types import Rng
from polisemi.models.base import Call
from polisemi.models.lda.model import R_VERSION, LdaModel
from polisemi.models.lda.partition import DEALER
from polisemi.models.lda.sampler import RNGS, Fit, Topics, planned_sweeps, sample
from polisemi.models.topic_model import check_counts
from polisemi.rng.rstream import LARGEST_INTEGER, RStream, Seed, open_stream
from polisemi.text.strings import index_of

MAX_TOPICS = 1000


class SamplingOptions(TypedDict, total=False):
    """The options of `textmodel_lda()` that every function which calls it passes on."""

    max_iter: int
    auto_iter: bool
    batch_size: float
    seed: Seed
    rng: Rng
    verbose: bool


class PriorOptions(SamplingOptions, total=False):
    """Those and the priors."""

    alpha: float | Sequence[float]
    beta: float | Sequence[float]


class SeqldaOptions(PriorOptions, total=False):
    """The options of `textmodel_seqlda()`."""

    model: LdaModel | None


@dataclass(frozen=True)
class Sampling:
    """The arguments that control the sampler, as `textmodel_lda()` describes them."""

    max_iter: int
    auto_iter: bool
    alpha: Any
    beta: Any
    gamma: float
    adjust_alpha: float
    batch_size: float
    seed: Seed
    rng: str
    verbose: bool

    def checked(self, k: int) -> dict[str, Any]:
        """Return those that `train()` takes, for k topics."""
        check.flags(auto_iter=self.auto_iter, verbose=self.verbose)
        return {
            "max_iter": check.integer("max_iter", self.max_iter, 100, LARGEST_INTEGER),
            "auto_iter": bool(self.auto_iter),
            "alpha": per_topic("alpha", self.alpha, k),
            "beta": per_topic("beta", self.beta, k),
            "gamma": check.number("gamma", self.gamma, 0, 1),
            "adjust_alpha": check.number("adjust_alpha", self.adjust_alpha, 0, 1),
        }


@public
def textmodel_lda(
    x: Dfm,
    k: int = 10,
    *,
    max_iter: int = 2000,
    auto_iter: bool = False,
    alpha: float | Sequence[float] = 0.5,
    beta: float | Sequence[float] = 0.1,
    gamma: float = 0,
    adjust_alpha: float = 0.0,
    model: LdaModel | None = None,
    update_model: bool = False,
    batch_size: float = 1.0,
    seed: Seed = None,
    rng: Rng = "gcc",
    verbose: bool = False,
) -> LdaModel:
    """Return an LDA model, by default R's draw for draw. R: `seededlda::textmodel_lda()`.

    Args:
        x: A dfm of whole counts.
        k: The number of topics, up to 1,000.
        max_iter: The number of sweeps, at least 100. As in R, ten more are run.
        auto_iter: Stop early, once the number of tokens that change topic no longer falls.
        alpha: The prior of a topic in a document: one value, or one for each topic.
        beta: The prior of a word in a topic: one value, or one for each topic.
        gamma: From 0 to 1, how much a sentence follows the topics of the one before it.
        adjust_alpha: From 0 to 1, how far `alpha` follows the sizes of the topics.
        model: A fitted model whose topics to apply to `x`. It sets k, alpha, beta and gamma.
        update_model: With `model`, use the features of `x` rather than the model's.
        batch_size: 1 for R's own draws, on one core. Any smaller value selects a faster sampler
            that uses every core, and gives one result for a seed on any number of them.
        seed: R's `set.seed(seed)` just before the call, or an `RStream`. By default one is drawn,
            and kept as the model's `seed`.
        rng: The C++ library of the R build to reproduce: "gcc" (libstdc++ up to 15), "gcc16",
            or "clang" (libc++, as on macOS). It has no effect if `batch_size` is below 1.
        verbose: Report progress even where there is no terminal.

    >>> ps.textmodel_lda(ps.dfm(ps.tokens(["tax tax budget", "war war army"])), k=2, seed=1)
    Call:
    textmodel_lda(x, k=2, seed=1)
    2 topics; 2 documents; 4 features.
    """
    call = Call.of(textmodel_lda, locals())
    check_dfm(x)
    labels = [f"topic{i + 1}" for i in range(check.integer("k", k, 1, MAX_TOPICS))]
    fitted = None
    if model is not None:
        check.instance("model", model, LdaModel, "fit one with textmodel_lda()")
        if call.arguments.keys() & {"k", "alpha", "beta", "gamma"}:
            warn("k, alpha, beta and gamma are overwritten by those of the fitted model")
        labels, gamma = model.phi.index.tolist(), model.gamma
        alpha, beta = model.alpha.tolist(), model.beta.tolist()
        if update_model:
            words = model.words[~model.words.index.duplicated()].reindex(x.features, fill_value=0)
            fitted = sparse.csr_array(words.to_numpy())
        else:
            x = x.match_features(model.words.index.tolist())
            fitted = sparse.csr_array(model.words.to_numpy())
    sampling = Sampling(
        max_iter, auto_iter, alpha, beta, gamma, adjust_alpha, batch_size, seed, rng, verbose
    )
    return fit(x, labels, sampling, call, fitted=fitted)


@public
@forwards_to(textmodel_lda, "gamma", "adjust_alpha", "update_model")
def textmodel_seqlda(x: Dfm, k: int = 10, **options: Unpack[SeqldaOptions]) -> LdaModel:
    """Return an LDA model in which a sentence follows the one before. R: `textmodel_seqlda()`.

    It is `textmodel_lda()` with `gamma=0.5`.

    Args:
        x: A dfm of sentences, in their order.
        k: The number of topics.
        **options: Those of `textmodel_lda()`, except gamma, adjust_alpha and update_model.

    >>> text = ps.corpus(["Tax the budget. Cut it.", "Send the army. Stop it."])
    >>> ps.textmodel_seqlda(ps.dfm(ps.tokens(ps.corpus_reshape(text))), 2, seed=1).gamma
    0.5
    """
    gamma = 0.5 if options.get("model") is None else 0  # a fitted model brings its own
    model = textmodel_lda(x, k, gamma=gamma, **options)
    return replace(model, call=Call.of(textmodel_seqlda, {"k": k, **options}))


@singledispatch
def fit(
    x: Dfm,
    labels: list[str],
    sampling: Sampling,
    call: Call,
    *,
    seeds: sparse.sparray | None = None,
    fitted: sparse.sparray | None = None,
) -> LdaModel:
    """Check the counts and the settings, run the sampler, and name its results."""
    check_whole_counts(x)
    if fitted is None and not x.column_sums().any():
        check_counts(x.take(np.arange(0)))
    settings = sampling.checked(len(labels))
    rng = check.choice("rng", sampling.rng, RNGS)
    if not (batch_size := check.number("batch_size", sampling.batch_size, 0, 1)):
        raise ValueError("batch_size must be above 0: pass 0.01 for every core, or 1 for R's draws")
    if sampling.gamma and not count_following(x):
        warn("gamma has no effect when every docid is unique: use corpus_reshape() first")

    stream, seed = open_stream(sampling.seed)
    with (
        insist_on_progress(sampling.verbose),
        progress("Sampling topics", planned_sweeps(settings["max_iter"])) as advance,
    ):
        topics, theta = sampled(
            x,
            labels,
            random=sampler_seed(stream),
            rng=rng,
            parallel=batch_size < 1,
            seeds=seeds,
            fitted=fitted,
            advance=advance,
            **settings,
        )
    return LdaModel(
        k=len(labels),
        batch_size=batch_size,
        rng=rng if batch_size == 1 else DEALER,
        seed=seed,
        stream=stream.copy(),
        data=x,
        call=call,
        version=R_VERSION,
        **settings | topic_estimates(topics, x, labels),
        theta=theta,
    )


@singledispatch
def sampled(x: Dfm, labels: list[str], **options: Any) -> tuple[Fit | Topics, pd.DataFrame]:
    """Return the topics, and theta. Options are those of `sample()`."""
    result = sample(x.matrix, first=first_segments(x), **options)
    return result, pd.DataFrame(result.theta, x.documents.index, labels, copy=False)


@singledispatch
def check_whole_counts(x: Dfm) -> None:
    """Check for whole counts, of which there need be none."""
    check_counts(x, may_be_empty=True)


@singledispatch
def count_following(x: Dfm) -> int:
    """Return how many documents follow another of their docid."""
    return int(np.count_nonzero(~first_segments(x)))


def sampler_seed(stream: RStream) -> int:
    """Draw the one number that a fit takes from R's stream."""
    return stream.index(LARGEST_INTEGER) + 1


def first_segments(x: Dfm) -> Flags:
    """Tell which documents are the first of their docid, and so follow no other."""
    return ~pd.Series(x.documents.id_codes).duplicated().to_numpy()


def estimates(result: Fit, x: Dfm, labels: list[str]) -> dict[str, Any]:
    """Return the sampler's results as the fields of a model."""
    theta = pd.DataFrame(result.theta, x.documents.index, labels, copy=False)
    return topic_estimates(result, x, labels) | {"theta": theta}


def topic_estimates(result: Fit | Topics, x: Dfm, labels: list[str]) -> dict[str, Any]:
    """Return those of the fields that do not grow with the documents."""
    features = index_of(x.features)  # which partitions have too
    return {
        "last_iter": result.last_iter,
        "alpha": result.alpha,
        "epsilon": result.epsilon,
        "phi": pd.DataFrame(result.phi, labels, features, copy=False),
        "words": pd.DataFrame(result.words, features, labels, copy=False),
    }


def per_topic(name: str, value: Any, k: int, high: float = np.inf) -> Floats:
    """Check for one number that is not negative, or one for each topic."""
    values = np.array([check.number(name, item, 0, high) for item in check.vector(value)])
    if len(values) not in (1, k):
        raise ValueError(
            f"{name} must be one number, or one for each of {k} topics, got {len(values)}"
        )
    if not np.isfinite(values).all():
        raise ValueError(f"{name} must be finite")
    return np.resize(values, k)
