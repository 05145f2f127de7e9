"""The report of `polisemi scale`."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from polisemi._corpus.object import Corpus
from polisemi.interface.calls import public
from polisemi.interface.messages import listing, plural
from polisemi.methods.findings.codes import Sheets
from polisemi.methods.positions.correlates import LENGTH, correlates
from polisemi.methods.positions.groups import FEWEST_CODED, Evidence
from polisemi.methods.positions.result import ScaledTexts, pole_words, too_few_words, word_table
from polisemi.methods.unit_positions import HasPositions, unit_positions
from polisemi.models.kinds import ScalingModel
from polisemi.objects.grouping import grouping
from polisemi.plots import docvars, report
from polisemi.plots.findings.report import noted_table
from polisemi.plots.report import guesses, passages
from polisemi.plots.report.layout import Part, Section

_MODELS = {
    "wordfish": (
        "We placed the documents by Wordfish (Slapin and Proksch 2008), which finds the dimension "
        "on which their words differ most.",
        "Slapin, J. B. and Proksch, S.-O. (2008). A scaling model for estimating time-series party "
        "positions from texts. American Journal of Political Science, 52(3), 705–722.",
    ),
    "wordscores": (
        "We placed the documents by their raw Wordscores (Laver, Benoit and Garry 2003), which lie "
        "closer together than the reference scores. The model gives the reference documents no "
        "position, since it has learnt from them.",
        "Laver, M., Benoit, K. and Garry, J. (2003). Extracting policy positions from political "
        "texts using words as data. American Political Science Review, 97(2), 311–331.",
    ),
    "lss": (
        "We placed the documents by latent semantic scaling (Watanabe 2021), which weights each "
        "word by its nearness to the seed words.",
        "Watanabe, K. (2021). Latent semantic scaling: A semisupervised text analysis technique "
        "for new domains and languages. Communication Methods and Measures, 15(2), 81–102.",
    ),
    "counts": ("We placed each document by the mean polarity of the seed words in it.", ""),
}
_WORDS, _PASSAGES = 30, 6
_MUCH = 0.5  # of the variance
_CLOSE, _SURE = 0.8, 0.5  # a correlation, and the weak end of its interval
_MOST_DRAWN = 40  # documents


@public
def report_positions(
    x: HasPositions,
    *,
    by: str | None = None,
    time: str | None = None,
    coded: Sheets | None = None,
    texts: Corpus | None = None,
) -> report.Report:
    """Return the page of `polisemi scale`: what a dimension follows, its ends, and the positions.

    Args:
        x: The result of `scale_texts()`, a scaling model, or a table of units with a "position".
        by: The docvar of the groups. By default one that looks as if it is.
        time: That of years or dates, likewise.
        coded: The sheet from `validation_sheet()`, to check and correct the positions.
        texts: The corpus that a model came from, to quote from.

    >>> units = pd.DataFrame({"party": list("AABB"), "position": [-1.0, -0.8, 0.4, 0.8]})
    >>> ps.report_positions(units).save(folder / "report.html")
    """
    return Findings.of(x, by, time, coded, texts).page()


@dataclass(frozen=True)
class Findings:
    """What the report shows. `tables` has the positions by "groups", "periods" and so on."""

    x: HasPositions
    evidence: Evidence
    by: str | None
    time: str | None
    tables: dict[str, pd.DataFrame]
    follows: pd.DataFrame

    @classmethod
    def of(
        cls,
        x: HasPositions,
        by: str | None,
        time: str | None,
        coded: Sheets | None,
        texts: Corpus | None = None,
    ) -> "Findings":
        evidence = Evidence.of(unit_positions(x, texts), coded)
        documents, variables = evidence.x.units.documents, evidence.x.units.variables
        count, own = len(documents.id_levels), grouping(documents).describe(documents).variables
        time = guesses.likely_time(own) if time is None else time
        by = guesses.likely_group(own, count, time) if by is None else by
        group = [] if by is None else [_values(docvars.groups(variables, by))]
        period = [] if time is None else [_values(docvars.periods(variables, time))]
        splits = {"groups": group, "periods": period, "trends": group and period and group + period}
        tables = {name: evidence.table(split) for name, split in splits.items() if split}
        tables["documents"] = evidence.table("doc_id")
        return cls(x, evidence, by, time, tables, correlates(evidence.x))

    @property
    def verdict(self) -> str:
        """Whether the scale was checked against a person's scores, and with what result."""
        if self.evidence.coded is None:
            return (
                "This scale is not validated: it may follow the period, the style or the subject "
                "of the texts, and not their position. Before you publish it, score the sheet of "
                "polisemi sample, and run polisemi scale again with --coded."
            )
        placed = self.evidence.coded[0].placed
        none = f' ({(placed == 0).sum():,} of them "none")' * (not placed.all())
        text = (
            f"Positions are corrected by {plural(len(placed), 'coded unit')}{none}, "
            "and are on the coders' scale."
        )
        n, correlation = self.evidence.agreement("doc_id").to_numpy()[1]
        compared = "documents"
        if np.isnan(correlation) and self.by is not None:
            n, correlation = self.evidence.agreement(self.by).to_numpy()[1]
            compared = f"groups by {self.by}"
        if np.isnan(correlation):
            return (
                f"{text} The model's own are still not validated, since too few documents or "
                f"groups have {FEWEST_CODED} scored units."
            )
        middle = np.arctanh(np.clip(correlation, -0.999, 0.999))
        low, high = np.tanh(middle + np.array([-1.96, 1.96]) / np.sqrt(n - 3))  # Fisher's limits
        ending = ", which is too unsure to rely on" * bool(max(low, -high) < _SURE)
        if abs(correlation) < _CLOSE:
            ending = ", so do not use those in their place"
        return (
            f"{text} Over {n:,.0f} {compared}, the model's own correlate with them at "
            f"{correlation:.2f} (95% interval {low:.2f} to {high:.2f}){ending}."
        )

    def page(self, settings: report.Settings | None = None) -> report.Report:
        """Return the report, with further `settings` to list."""
        x, units, tables = self.x, self.evidence.x.units, self.tables
        facts = {"documents": len(tables["documents"]), "units": len(units.documents)}
        if is_coded := self.evidence.coded is not None:
            facts["scored units"] = tables["documents"]["coded"].sum()
        meaning = (
            "Each document counts equally, less the part of it that takes no position. The 95% "
            "intervals are for the mean that scoring every unit of these documents would give."
            if is_coded
            else "Each document counts equally. The 95% intervals take the documents as a sample "
            "and the words' weights as given. They do not say that the scale measures a position."
        )
        own = x.settings if isinstance(x, ScaledTexts) else {}
        caution = too_few_words(x.documents) if isinstance(x, ScaledTexts) else None
        text, cited = _methods(own, is_coded)
        titles = {"groups": f"By {self.by}", "periods": f"By {self.time}"}
        titles |= {"trends": f"By {self.by} and {self.time}", "documents": "By document"}
        return report.page(
            "Positions",
            report.facts(facts),
            report.notice(self.verdict),
            report.notice(caution) if caution else None,
            self._follows(),
            self._ends(own),
            *(
                report.section(titles[name], None if place else meaning, *_shown(name, table))
                for place, (name, table) in enumerate(tables.items())
            ),
            report.methods(
                f"{text} {meaning}", settings={**(settings or {}), **own}, citations=cited
            ),
        )

    def _follows(self) -> Section | None:
        if (follows := self.follows).empty:
            return None
        is_aside = follows["variable"].isin([self.time, LENGTH, "salience"])
        alarms = [
            report.notice(
                f"The model's dimension mostly follows {name}, which explains {share:.0%} of its "
                "variance. Words that come and go with that can pass for a position."
            )
            for name, share, *_ in follows[is_aside & (follows["explained"] >= _MUCH)].to_numpy()
        ]
        return report.section(
            "What the dimension follows",
            "How much of the variance in the model's positions each variable explains by itself "
            "(adjusted R²).",
            *alarms[:1],
            report.table(
                follows,
                percent=["explained"],
                bars=["explained"],
                bar_end=1,
                headings=["variable", "explained", "correlation", "documents"],
            ),
        )

    def _ends(self, settings: dict[str, Any]) -> Section | None:
        x, found = self.x, self.evidence.x
        words = x.words if isinstance(x, ScaledTexts) else None
        words = word_table(x, x.data) if isinstance(x, ScalingModel) else words
        if words is None and found.units.texts is None:
            return None
        parts: list[Part] = []
        for place, (end, sign) in enumerate({"lower": -1, "upper": 1}.items()):
            seeds = [w for w, value in settings.get("seed_words", {}).items() if value * sign > 0]
            shown = [
                report.note(f"Seeds: {listing(seeds, _WORDS)}") if seeds else None,
                None if words is None else f"Words: {', '.join(pole_words(words, _WORDS)[place])}",
                None
                if found.units.texts is None
                else passages.furthest(found.units, sign * found.lean, _PASSAGES),
            ]
            parts.append(report.details(f"The {end} end", *shown, opened=True))
        return report.section(
            "The two ends",
            "The words and passages that pull furthest on the model's own scale. If they differ in "
            "subject or style, and not in what they want, the dimension is no position.",
            *parts,
        )


def _values(split: docvars.Split) -> "pd.Series[Any]":
    """Return each unit's group or period, as values that sort in their order."""
    values = pd.Series(pd.Categorical.from_codes(split.codes, split.levels), name=split.name)
    if split.levels.dtype.kind not in "fM":
        return values
    values = values.astype(split.levels.dtype)
    are_whole = values.dtype.kind == "f" and (values % 1 == 0).all()
    return values.astype(np.int64) if are_whole else values


def _shown(name: str, table: pd.DataFrame) -> list[Part]:
    from polisemi.plots.findings.charts import textplot_positions  # as Altair is slow to load

    rows = table.drop(columns="basis").rename(columns={"clusters": "documents", "coded": "scored"})
    if name == "documents":
        rows = rows.sort_values("position")
        if "scored" not in rows:
            rows = rows.drop(columns=["low", "high", "documents"]).assign(note="")
    listed = noted_table(rows, [])
    if table["position"].isna().all() or (name == "documents" and len(table) > _MOST_DRAWN):
        return [report.details("The figures", *listed)]
    drawn = report.chart(textplot_positions(table))
    return [drawn, report.details("The figures", *listed, opened=name == "groups")]


def _methods(settings: dict[str, Any], is_coded: bool) -> tuple[str, list[str]]:
    sentences, cited = [], []
    if settings:
        if topics := settings.get("topic"):
            sentences.append(f"We scaled only the units that had the topic {listing(topics)}.")
        about, source = _MODELS.get(settings["model"], ("We applied a fitted model.", ""))
        sentences += [report.cleaning(settings), about]
        sentences += ["It used the words of at least two documents."] * ("min_docfreq" in settings)
        cited += [report.citations.QUANTEDA, *filter(None, [source])]
    if is_coded:
        sentences.append(
            "We scored a probability sample of the units, and estimated the groups' mean scores by "
            "a cross-fitted difference estimator (Egami et al. 2023)."
        )
        return " ".join(sentences), [*cited, report.citations.DESIGN_BASED]
    sentences.append(
        "The scale was not validated against human judgment. Intervals are t limits from the "
        "cluster jackknife, with Bell and McCaffrey's (2002) degrees of freedom, and widened by "
        "the most influential document."
    )
    return " ".join(sentences), [*cited, report.citations.CLUSTERED]
