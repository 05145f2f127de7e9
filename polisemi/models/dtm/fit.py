"""textmodel_dtm()."""

from typing import Any

import numpy as np
import pandas as pd

from polisemi._dfm.object import Dfm, check_dfm
from polisemi.compute.arrays import Floats
from polisemi.interface import check
from polisemi.interface.calls import public
from polisemi.interface.messages import arg, plural, warn, worded
from polisemi.interface.progress import insist_on_progress, progress
from polisemi.interface.types import PerDocument
from polisemi.models import periods as when
from polisemi.models.base import Call
from polisemi.models.dtm.chain import probabilities
from polisemi.models.dtm.em import Estimate, Problem, solve
from polisemi.models.dtm.model import DtmModel
from polisemi.models.dtm.shares import settled_shares
from polisemi.models.dtm.start import starting_point
from polisemi.models.lda.fit import MAX_TOPICS, sampler_seed
from polisemi.models.lda.state import Singles
from polisemi.models.topic_model import check_counts
from polisemi.rng.rstream import Seed, open_stream

MAX_PERIODS = 5000
_MANY_PERIODS = 250  # more than this are usually days that were meant as years
MAX_WEIGHTS = 400_000_000  # periods x topics x features, each of which takes 12 bytes to fit


@public
def textmodel_dtm(
    x: Dfm,
    k: int = 10,
    *,
    time: PerDocument,
    interval: when.Interval = None,
    chain_variance: float | None = None,
    alpha: float = 0.1,
    max_iter: int = 100,
    seed: Seed = None,
    verbose: bool = False,
) -> DtmModel:
    """Return a dynamic topic model, whose topics' words drift. Blei and Lafferty (2006).

    The log weight of each word in each topic takes a Gaussian random walk through time. The fit
    is the posterior mode, found by EM with a Kalman smoother, from the best of several LDA fits.
    A word that documents repeat in bursts counts for less, as in a quasi-Poisson model. Topics are
    numbered from the largest.

    Args:
        x: A dfm of whole counts.
        k: The number of topics, up to 1,000.
        time: A docvar's name, or a value for each document: numbers such as years, dates, or an
            ordered factor. Each distinct value is a period. Words drift further over a longer gap.
        interval: Makes longer periods: a width such as 10 for numbers, or "year", "quarter",
            "month", "week" or "day" for dates.
        chain_variance: How far words drift: the variance of a walk over the median gap between
            periods. By default it is estimated. Blei and Lafferty's program fixes it at 0.005.
        alpha: The tokens of each topic that a document is taken to have before its own.
        max_iter: The most iterations. The fit stops sooner if the likelihood settles.
        seed: A number or an `RStream`. By default one is drawn, and kept as the model's `seed`.
        verbose: Report progress even where there is no terminal.

    >>> x = ps.dfm(ps.tokens(["tax tariff", "war cavalry", "tax deficit", "war drones"]))
    >>> ps.textmodel_dtm(x, 2, time=[1900, 1900, 2000, 2000], seed=1)
    Call:
    textmodel_dtm(x, k=2, seed=1)
    2 topics; 4 documents; 6 features; 2 periods from 1900 to 2000.
    """
    call = Call.of(textmodel_dtm, locals())
    check_counts(check_dfm(x))
    k, max_iter = check.integer("k", k, 1, MAX_TOPICS), check.integer("max_iter", max_iter, 1)
    alpha = check.number("alpha", alpha, 0.0001, 1000)
    if chain_variance is not None:
        chain_variance = check.number("chain_variance", chain_variance, 0, 100)
    times = when.floored(when.document_times(x, time), interval)
    codes, periods = when.distinct(times)
    _check_size(periods, k, len(x.features))
    places = when.positions(periods)
    problem = Problem(x.matrix, codes, places / np.median(np.diff(places)), alpha, chain_variance)

    stream, seed = open_stream(seed)
    with insist_on_progress(verbose):
        start = starting_point(problem, k, np.random.default_rng(sampler_seed(stream)))
        with progress("Fitting topics", max_iter * len(periods)) as advance:
            estimate = solve(problem, start, max_iter, advance)
        by_period, theta = _results(problem, estimate)
    labels = [f"topic{i + 1}" for i in range(k)]
    return DtmModel(
        k=k,
        phi=pd.DataFrame(_overall(problem, by_period, theta), labels, x.feature_index),
        phi_by_period=by_period,
        theta=pd.DataFrame(theta, x.documents.index, labels),
        time=times,
        time_field=time if isinstance(time, str) else None,
        interval=interval,
        alpha=alpha,
        chain_variance=estimate.chain_variance,
        max_iter=max_iter,
        last_iter=estimate.iterations,
        converged=estimate.converged,
        seed=seed,
        data=x,
        call=call,
        version=None,
    )


def _check_size(periods: "pd.Index[Any]", k: int, features: int) -> None:
    if len(periods) < 2:
        raise ValueError(
            f'all documents are in a single period, "{when.spelt(periods)[0]}", and a dynamic '
            "model needs at least two: give finer times, or fit textmodel_lda()"
        )
    longer = {"dates": arg("interval", "year"), "numbers": arg("interval", 10)}
    how = longer.get(when.kind_of(periods), "fewer levels")
    advice = worded(t"make longer periods, as with {how}")
    if len(periods) > MAX_PERIODS:
        raise ValueError(
            worded(t"there are {len(periods):,} periods, over {MAX_PERIODS:,}: {advice}")
        )
    weights = len(periods) * k * features
    size = f"{len(periods):,} periods x {plural(k, 'topic')} x {features:,} features"
    advice = worded(t"drop rare features, or {advice}")
    if weights > MAX_WEIGHTS:
        raise ValueError(worded(t"{size} is over the limit of {MAX_WEIGHTS:,}: {advice}"))
    if weights > MAX_WEIGHTS / 4 and len(periods) > _MANY_PERIODS:
        cost = f"{weights * 12e-9:.1f} GB and some minutes"
        warn(worded(t"{size} take {cost}. For a quicker fit, {advice}"))


def _results(problem: Problem, estimate: Estimate) -> tuple[Singles, Floats]:
    """Return periods x topics x words and documents x topics, with the largest topic first."""
    count, words, k = estimate.weights.shape
    tables = map(probabilities, estimate.weights)
    theta = settled_shares(problem.counts, problem.members, tables, k, problem.alpha)
    order = np.argsort(-(problem.counts.sum(axis=1) @ theta), kind="stable")
    by_period = np.empty((count, k, words), np.float32)
    for table, weights in zip(by_period, estimate.weights, strict=True):
        table[:] = probabilities(weights).T[order]
    return by_period, theta[:, order]


def _overall(problem: Problem, by_period: Singles, theta: Floats) -> Floats:
    lengths, phi = problem.counts.sum(axis=1), np.zeros(by_period.shape[1:])
    for rows, table in zip(problem.members, by_period, strict=True):
        phi += (lengths[rows] @ theta[rows])[:, None] * table
    return np.asarray(phi / phi.sum(axis=1, keepdims=True))
