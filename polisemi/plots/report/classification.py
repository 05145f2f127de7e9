"""report_classification()."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import singledispatch
from typing import Any

import numpy as np
import pandas as pd
from markupsafe import Markup

from polisemi._corpus.object import Corpus
from polisemi.interface import check
from polisemi.interface.calls import public
from polisemi.interface.messages import NONE_OF_THESE, listing, plural, warn
from polisemi.methods.seeds.classification import Classification
from polisemi.methods.unit_table import read_units
from polisemi.plots import docvars, palette
from polisemi.plots.report import guesses, passages
from polisemi.plots.report.classification_methods import described
from polisemi.plots.report.layout import (
    Report,
    Section,
    details,
    facts,
    note,
    notice,
    page,
    section,
)
from polisemi.plots.report.splits import MOST_ROWS, OPEN_ROWS, Splits, largest
from polisemi.plots.report.tables import table
from polisemi.plots.shares import INTERVALS, ONE_DOCUMENT, Shares

# These limits keep the page small, whatever the corpus and the dictionary.
_MOST_SEEDS = 2000
_MOST_CHECKED = 10**6  # documents whose docvars are looked at beforehand
_WORST = 10
_TERMS = 12
_FORCED = (
    "The model assumed that all {} have one of these topics. If many are about something else, the "
    "shares are far too high: classify them without that assumption."
)
_UNCHECKED = (
    "The shares count the model's labels, and are not corrected for its errors. To correct them, "
    "code a sample of the {}: see polisemi sample and polisemi shares."
)


@public
def report_classification(
    x: Classification,
    *,
    by: str | None = None,
    time: str | None = None,
    document: str | None = None,
) -> Report:
    """Return the page that `polisemi classify` writes as report.html. Its `save()` writes it.

    It has the topics' shares, terms and examples, the seeds' coverage, the shares by a docvar and
    over time, one document in colour, and a methods paragraph.

    Args:
        x: The result of `classify()`.
        by: The docvar to compare. By default one that names a party, a country or a speaker, or
            else the one with the fewest groups.
        time: The docvar of dates, years or periods. By default one that holds dates or years.
        document: The name of the document to colour. By default a short one with many topics.

    >>> texts = ps.corpus("The tax rose. The army won the war. A tax hurts the budget.")
    >>> result = ps.classify(texts, ps.dictionary({"economy": "tax", "defense": "war"}))
    >>> ps.report_classification(result).save(folder / "report.html")
    """
    check.instance("x", x, Classification, "call classify() first")
    if document is not None:
        check.text("document", document)
    if (topics := gathered(x.topics)) is None:
        warn("the texts are too many for a full report, so it has only topics and seeds")
        return _outline(x)
    x = replace(x, topics=topics, keywords=gathered(x.keywords))
    variables, documents = read_units(x.topics).variables, x.topics["doc_id"].nunique()
    own = variables.drop(columns="doc_id")
    time = guesses.likely_time(own) if time is None else time
    by = guesses.likely_group(own, documents, time) if by is None else by
    if by is None and 1 < documents < len(x.topics):
        by = "doc_id"

    view = _View.of(x)
    counts = {"documents": documents, view.units: len(x.topics), "topics": len(view.counts)}
    headline = {name[:-1] if count == 1 else name: count for name, count in counts.items()}
    return page(
        f"Topics of {plural(documents, 'document')}",
        facts(headline | {"with a topic": f"{view.counts.sum() / len(x.topics):.1%}"}),
        _topics(view),
        _seeds(view),
        _examples(view),
        None if by is None else view.splits.by_group(docvars.groups(variables, by)),
        None
        if time is None
        else view.splits.over_time(docvars.periods(variables, time), view.keywords),
        _document(view, document) if documents < len(x.topics) or document else None,
        described(x, documents),
    )


def check_splits(texts: Corpus, *, by: str | None, time: str | None) -> None:
    """Find out before the long work whether the report can be split by these docvars."""
    if (by, time) != (None, None):
        sample = sampled_docvars(texts, len(texts) // _MOST_CHECKED + 1)
        docvars.check_docvars(sample, by=by, time=time)


@singledispatch
def sampled_docvars(texts: Corpus, step: int) -> pd.DataFrame:
    """Return the docvars of one document in every `step`."""
    return texts.documents.variables.iloc[::step]


@singledispatch
def gathered(rows: Any) -> Any:
    """Return a table or a Series in this process's memory, or None if it is too large for that."""
    return rows


def _outline(x: Classification) -> Report:
    """Return the sections that need only counts, for texts that are too many to gather."""
    view = _View.of(x)
    headline = {view.units: len(x.topics), "topics": len(view.counts)}
    return page(
        f"Topics of {plural(len(x.topics), view.units[:-1])}",
        facts(headline | {"with a topic": f"{view.counts.sum() / len(x.topics):.1%}"}),
        note("The texts are too many for examples, groups and trends. See the table of topics."),
        _topics(view),
        _seeds(view),
    )


@dataclass(frozen=True)
class _View:
    """A classification, with what all sections need."""

    result: Classification
    units: str
    counts: "pd.Series[int]"
    colors: Mapping[str, str]

    @classmethod
    def of(cls, x: Classification) -> "_View":
        counts = x.counts
        counts.index = counts.index.astype(str)
        return cls(x, x.settings["unit"], counts, palette.colors(counts.index))

    @property
    def splits(self) -> Splits:
        shown, meaning = largest(self.counts), f"The share of {self.units} that have each topic"
        colors = {name: self.colors[name] for name in shown}
        labels = self.result.topics[["doc_id", "topic"]]
        return Splits(labels, self.units, shown, len(self.counts), colors, meaning)

    @property
    def keywords(self) -> "pd.Series[Any] | None":
        """The topics by keyword matching, unless the table of topics has been changed since."""
        keywords, topics = self.result.keywords, self.result.topics
        if keywords is None or len(keywords) != len(topics):
            return None
        return keywords if keywords.take([]).dtype == topics.take([])["topic"].dtype else None

    def labels(self, names: Any) -> "pd.Series[Any]":
        return pd.Series([passages.topic_label(name, self.colors) for name in names], dtype=object)


def _topics(view: _View) -> Section:
    total, terms = len(view.result.topics), view.result.terms
    top = terms[terms["rank"] <= _TERMS].groupby("topic", observed=True)["term"].agg(", ".join)
    counts = view.counts.sort_values(ascending=False, kind="stable")
    rows = [(name, count, top.get(name, "")) for name, count in counts.items()]
    if unlabelled := total - counts.sum():
        rows.append((NONE_OF_THESE, unlabelled, ""))
    names, sizes, words = zip(*rows, strict=True)
    frame = pd.DataFrame(
        {"topic": view.labels(names), "share": np.divide(sizes, total), view.units: sizes}
    )
    if (keywords := view.keywords) is not None:
        found = keywords.value_counts(sort=False).rename(index=str)
        matched = [*found[counts.index], total - found.sum()][: len(frame)]
        frame["by keywords"] = np.divide(matched, total)
    frame["top terms"] = words
    intervals, bounds = {}, None
    if isinstance(view.result.topics, pd.DataFrame):
        shares = Shares.of(view.splits.x).only(view.counts.index.get_indexer(counts.index))
        low, high = (np.append(ends, np.nan)[: len(frame)] for ends in shares[1:])
        intervals["share"] = low, high
        bounds = ONE_DOCUMENT if shares.lacks_interval else f"Small figures are {INTERVALS}"
    forced = view.result.settings.get("exhaustive", True)
    return section(
        "Topics",
        f"Each topic's share of the {view.units}, and the words that point to it most strongly."
        + " Beside it is the share that plain keyword matching gives." * (keywords is not None),
        table(
            frame,
            percent=["share", "by keywords"],
            bars=["share"],
            intervals=intervals,
            max_rows=MOST_ROWS,
            bar_rows=len(counts),
        ),
        bounds and note(f"{bounds}."),
        notice(_FORCED.format(view.units)) if forced else None,
        notice(_UNCHECKED.format(view.units)),
    )


def _seeds(view: _View) -> Section | None:
    seeds = view.result.coverage
    if seeds is None or seeds.empty:
        return None
    unmatched = (seeds["coverage"] == 0).to_numpy()
    risky = seeds["risky"].fillna(False).to_numpy(bool) & ~unmatched
    frame = pd.DataFrame(
        {
            "topic": view.labels(seeds["topic"]),
            "seed": seeds["seed"].to_numpy(),
            "coverage": seeds["coverage"].to_numpy(),
            "change in AFE": seeds["afe_change"].to_numpy(),
            "check": np.select([unmatched, risky], ["unmatched", "risky"], ""),
        }
    )

    def listed(rows: pd.DataFrame, most: int) -> Markup:
        rows = rows if rows["check"].any() else rows.drop(columns="check")
        return table(rows, percent=["coverage"], bars=["coverage"], max_rows=most)

    def warning(rows: pd.DataFrame, text: str) -> Markup | None:
        count = f"{len(rows):,} of {plural(len(seeds), 'seed')}"
        return notice(text.format(count, listing(rows["seed"], 20))) if len(rows) else None

    worst = frame[risky].sort_values("change in AFE", ascending=False, kind="stable")
    return section(
        "Seeds",
        f"Coverage is the share of {view.units} in which a seed occurs. A seed is risky if the "
        f"{view.units} that it alone finds are unlike the rest of its topic. Average feature "
        "entropy (AFE) rises when words spread more evenly over the topics.",
        warning(frame[unmatched], "Unmatched ({}): {}. Check their spelling, or end them in *."),
        warning(
            worst, "Risky ({}, the worst first): {}. Read them in context before you keep them."
        ),
        None if (unmatched | risky).any() else "Every seed occurs, and none is risky.",
        listed(worst, _WORST) if len(worst) and len(frame) > OPEN_ROWS else None,
        details("All seeds", listed(frame, _MOST_SEEDS), opened=len(frame) <= OPEN_ROWS),
    )


def _examples(view: _View) -> Section:
    parts: list[Markup] = []
    for name, code in view.splits.shown.items():
        if view.counts[name]:
            best, drawn = passages.examples(view.result.topics, code)
            quotes = [note("Among the highest scores"), best, drawn and note("At random"), drawn]
            parts.append(
                details(passages.topic_label(name, view.colors), *quotes, opened=not parts)
            )
    return section(
        "Examples",
        f"High scores show a topic at its clearest. The {view.units} drawn at random are the "
        "better guide to how often the model is right.",
        view.splits.cut(),
        *parts,
    )


def _document(view: _View, name: str | None) -> Section:
    units = view.result.topics.iloc[passages.document_rows(view.result.topics, name)]
    part = f"The first {passages.MOST_UNITS} of the" if len(units) > passages.MOST_UNITS else "The"
    return section(
        "One document",
        f'{part} {plural(len(units), view.units[:-1])} of "{units["doc_id"].iloc[0]}", by topic.',
        passages.colored(units, view.colors),
    )
