"""Scoring predictions against coded labels, with intervals from resampling documents."""

import warnings
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from polisemi.compute.arrays import Floats, Positions
from polisemi.interface import check
from polisemi.interface.messages import arg, listing, plural, warn, worded
from polisemi.interface.progress import progress
from polisemi.objects.documents import has_names
from polisemi.objects.equality import EqualByFields
from polisemi.patterns.dictionary import Dictionary
from polisemi.rng.rstream import RStream, Seed, is_chosen, open_stream
from polisemi.stats.coded import (
    OVERALL,
    Coded,
    UnrelatedLabels,
    aligned,
    likeliest_keys,
    means_none,
    overall_measures,
    topic_measures,
)
from polisemi.stats.confusion import as_columns, classes_of, codes_of, confusion_counts
from polisemi.stats.units import units_by_name, units_of

NO_ANSWER = "(none)"
_MOST_TOPICS = 2000
_MOST_RESAMPLES = 100_000
_BATCH = 2**20  # weights drawn at a time


@dataclass(frozen=True, eq=False, repr=False)
class Evaluation(EqualByFields):
    """The result of `evaluate_topics()`.

    Attributes:
        overall: The estimate, low and high of accuracy, and of micro and macro precision, recall
            and F1, in rows named like "micro_f1". With `keywords`, a column of that name has
            the estimates for keyword matching.
        topics: For each topic, the rows that were coded with it, predicted, and right; then
            precision, recall and f1, each with its _low and _high. With `keywords`, also
            keywords_predicted and keywords_f1.
        confusion: Coded topics (rows) by predicted topics (columns). The last column, "(none)",
            counts the rows that were given no topic. Those coded with none, if there are any, are
            in a last row of that name.
        documents: How many documents have coded rows.
        level: The confidence level of the intervals.
        seed: The number that repeats the intervals, unless they drew from an `RStream`.
        codes: For a validation sheet, how many of its units were coded. The counts in the tables
            are then estimates for all units, except for those in a column "codes".
        agreement: For a sheet with several coders, how often two of them agree, and their kappa
            with its low and high: for each topic against the rest, and in a last row "(all)".
    """

    overall: pd.DataFrame
    topics: pd.DataFrame
    confusion: pd.DataFrame
    documents: int
    level: float
    seed: int | None
    codes: int | None = None
    agreement: pd.DataFrame | None = None

    def __repr__(self) -> str:
        rows, unanswered = self.confusion.to_numpy().sum(), self.confusion.iloc[:, -1].sum()
        about = f"{unanswered:,} given no topic"
        if self.codes is not None:
            rows, about = self.codes, "weighted to stand for all units"
        coders = "" if self.agreement is None else f"\nThe coders:\n{self.agreement.round(3)}"
        return (
            f"{plural(rows, 'coded row')} in {plural(self.documents, 'document')}, {about}. "
            f"Intervals are {self.level * 100:g}%.\n{self.overall.round(3)}{coders}"
        )


def evaluate_labels(
    x: Any,
    y: Any,
    dictionary: Any,
    keywords: Any,
    groups: Any,
    resamples: int,
    level: float,
    seed: Seed,
) -> Evaluation:
    """Do what `evaluate_topics()` does for a vector of labels."""
    resamples = check.integer("resamples", resamples, 0, _MOST_RESAMPLES)
    if not resamples:
        check.unused(
            worded(t"with {arg('resamples', 0)}"), level=level != 0.95, seed=is_chosen(seed)
        )
    stream, recorded = open_stream(seed)
    predicted, labels = as_columns(x, y)
    if (count := max(predicted.nunique(), labels.nunique())) > _MOST_TOPICS:
        raise ValueError(
            f"there are {count:,} different topics or labels, and the limit is {_MOST_TOPICS:,}: "
            "check that they are topics, and not texts or scores"
        )
    labels = aligned(labels, predicted.index, "y")
    coded, guessed = _scored_rows(predicted, labels, dictionary)

    names = predicted.index if has_names(predicted.index) else labels.index
    units = units_by_name(names) if groups is None else units_of(names, groups)
    documents = pd.factorize(coded.rows if units is None else units.codes[coded.rows])[0]
    counts = coded.counts(guessed)
    samples = _resampled(coded, guessed, documents, resamples, stream)

    baseline = None
    if keywords is not None:
        matched = aligned(as_columns(x, keywords)[1], predicted.index, "keywords")
        found = codes_of(matched, coded.topics)[coded.rows]
        baseline = coded.counts(np.where(found < len(coded.topics), found, -1))
    overall, by_topic = tables_of_figures(
        coded.topics,
        counts,
        _intervals(overall_measures(counts), overall_measures(samples), level),
        _intervals(topic_measures(counts), topic_measures(samples), level),
        baseline,
    )
    classes = [*coded.topics, NO_ANSWER]
    width = len(classes)
    cells = confusion_counts(coded.codes % width, guessed % width, width)[:, :-1]
    confusion = pd.DataFrame(cells, classes, classes)
    return Evaluation(
        overall=overall,
        topics=by_topic,
        confusion=confusion if cells[-1].any() else confusion.iloc[:-1],
        documents=int(documents.max()) + 1,
        level=level,
        seed=recorded,
    )


def tables_of_figures(
    topics: list[str], counts: Floats, overall: Floats, by_topic: Floats, baseline: Floats | None
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Return an evaluation's `overall` and `topics`. `baseline` has the counts for keywords."""
    whole = counts[::-1, 0, :-1].round().astype(int)
    columns = dict(zip(["coded", "predicted", "right"], whole, strict=True))
    for name, (estimate, low, high) in zip(["precision", "recall", "f1"], by_topic, strict=True):
        columns |= {name: estimate, f"{name}_low": low, f"{name}_high": high}
    table = pd.DataFrame(overall, list(OVERALL), ["estimate", "low", "high"])
    if baseline is not None:
        table["keywords"] = overall_measures(baseline)[:, 0]
        columns["keywords_predicted"] = baseline[1, 0, :-1].round().astype(int)
        columns["keywords_f1"] = topic_measures(baseline)[2, 0]
    return table, pd.DataFrame(columns, topics)


def _scored_rows(
    predicted: "pd.Series[Any]", labels: "pd.Series[Any]", dictionary: Any
) -> tuple[Coded, Positions]:
    """Return the rows to score, and the topic that was predicted for each, or -1."""
    predicted = predicted.mask(predicted.isin([""]))
    used, given = classes_of(predicted), classes_of(labels)
    if dictionary is None:
        possible = classes_of(predicted, unused=True)
        given = [name for name in given if name in possible or not means_none(name)]
        unused = set(possible).difference(used, given)
        topics = [name for name in possible + given if name not in unused]
    else:
        possible = _topics_in(dictionary, used + given)
        topics = possible + used  # a residual topic has no key
    topics = list(dict.fromkeys(topics))
    if dictionary is None and used and (unknown := [n for n in given if n not in possible]):
        if unknown == given:
            raise UnrelatedLabels.of(given, possible)
        warn(
            worded(
                t"the coded labels {listing(unknown)} are never predicted, so they count as "
                t"topics that were missed: if they are not in the dictionary, pass "
                t"{arg('dictionary', ...)}"
            )
        )
    coded = Coded.of(labels, topics)
    return coded, codes_of(predicted, topics)[coded.rows]


def _topics_in(dictionary: Any, names: list[str]) -> list[str]:
    """Return the topics of a dictionary, or of a list."""
    if not isinstance(dictionary, Dictionary):
        topics = list(
            dict.fromkeys(dictionary if isinstance(dictionary, dict) else check.vector(dictionary))
        )
        return classes_of(pd.Series(pd.Categorical(topics, topics)))
    return list(likeliest_keys(dictionary, names))


def _resampled(
    coded: Coded, guessed: Positions, documents: Positions, resamples: int, stream: RStream
) -> Floats:
    """Return the counts of each resample of the documents."""
    k, size = len(coded.topics) + 1, int(documents.max()) + 1
    if size == 1 or not resamples:
        return np.empty((3, 0, k))
    if size == len(documents):  # one row each, so those in one cell can be drawn together
        _, first, copies = np.unique(
            coded.codes * k + guessed, return_index=True, return_counts=True
        )
        coded, guessed = Coded(coded.topics, first, coded.codes[first]), guessed[first]
        documents = np.arange(len(first))
    else:
        copies = np.ones(size, dtype=np.intp)
    counts = coded.counts(guessed, documents, len(copies))
    generator = np.random.default_rng(stream.words(4))
    samples = np.empty((3, resamples, k))
    step = max(_BATCH // len(copies), 1)
    with progress("Resampling", resamples) as advance:
        for start in range(0, resamples, step):
            weights = generator.multinomial(size, copies / size, min(step, resamples - start))
            samples[:, start : start + step] = weights.astype(np.float64) @ counts
            advance(len(weights))
    return samples


def _intervals(estimates: Floats, samples: Floats, level: float) -> Floats:
    """Put the low and the high percentile after each estimate, along the second axis."""
    bounds = np.full((2, *estimates[:, 0].shape), np.nan)
    if samples.size:
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "All-NaN slice")  # a topic that is never predicted
            bounds = np.nanquantile(samples, [(1 - level) / 2, (1 + level) / 2], axis=1)
    return np.stack([estimates[:, 0], *bounds], axis=1)
