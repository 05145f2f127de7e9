"""report_seeds()."""

from typing import Any

import numpy as np
import pandas as pd
from markupsafe import Markup

from polisemi.interface import check
from polisemi.interface.calls import public
from polisemi.interface.messages import plural
from polisemi.methods.seeds.review import SeedReview
from polisemi.methods.seeds.words import first_few
from polisemi.plots import report

_MOST_ROWS = 500
_MOST_OPEN = 30
NEXT_STEP = (
    "Suggestions come from the data alone, so read their context. Delete from their table those "
    "that do not mean their topic, and pass it as --candidates."
)
_CONTEXT = Markup("<p>… {} …</p>")
_SHARES = ["lean", "probability", "coverage", "coverage_change"]


@public
def report_seeds(x: SeedReview) -> report.Report:
    """Return the page of `polisemi seeds`, on which to check seeds, candidates and suggestions.

    Args:
        x: The result of `review_seeds()`.

    >>> texts = ps.corpus(["The tax hit the budget.", "The army won the war."] * 20)
    >>> review = ps.review_seeds(texts, ps.dictionary({"economy": "tax", "defense": "war"}))
    >>> ps.report_seeds(review).save(folder / "report.html")
    """
    settings = check.instance("x", x, SeedReview, "call review_seeds() first").settings
    before, after = x.totals.to_dict("records")
    unit = settings["unit"]
    added = x.candidates[x.candidates.added]
    topics = x.topics if len(added) else x.topics.iloc[:, :3]
    headings = ["topic", "seeds", "coverage", "improved: seeds", "improved: coverage"]

    def changed(name: str, spec: str) -> str:
        return format(before[name], spec) + (f" → {after[name]:{spec}}" if len(added) else "")

    return report.page(
        "Seed words",
        report.facts(
            {
                unit: x.units,
                "seeds": changed("seeds", ","),
                "coverage": changed("coverage", ".1%"),
                "AFE": changed("afe", "z.3f"),
            }
        ),
        report.section(
            "Topics",
            f"Coverage is the share of {unit} in which a seed occurs. A model learns from those.",
            report.table(
                topics,
                percent=topics.columns[2::2].tolist(),
                headings=headings[: topics.shape[1]],
                max_rows=_MOST_ROWS,
            ),
        ),
        report.section(
            "Candidates",
            "The probability is that of a candidate's topic, where it would add that topic. It is "
            "risky if that is well below where the model finds the topic without a seed. Average "
            "feature entropy (AFE) rises when words spread more evenly over the topics. The "
            "improved dictionary has those that occur, are not risky, and are under one topic.",
            None if x.candidates.empty else _chart(x.candidates),
            *_listed(x.candidates),
        ),
        report.section(
            "Suggestions",
            "These frequent words lean to one topic: the lean is the share of their occurrences "
            "that lie among its seeds.",
            report.notice(NEXT_STEP),
            *_listed(x.suggestions),
        ),
        report.section(
            "The dictionary's own seeds",
            "The change in AFE is that with the seed, less that without it. A seed is risky if "
            f"the {unit} that it alone finds are unlike the rest of its topic. It is "
            "kept, since it may define its topic.",
            *_listed(x.seeds),
        ),
        report.methods(
            f"{report.cleaning(settings)} Following Watanabe and Zhou (2020), we screened "
            f"{plural(len(x.candidates), 'candidate')} by the probability of their topic "
            "in the units that each would add to a dictionary "
            f"of {plural(before['seeds'], 'seed word')}, and added "
            f"{len(added):,}. Coverage went from {before['coverage']:.1%} to "
            f"{after['coverage']:.1%} of {plural(x.units, unit[:-1])}.",
            settings=settings,
            citations=[report.citations.QUANTEDA, report.citations.SEED_WORDS],
        ),
    )


def _chart(candidates: pd.DataFrame) -> Markup:
    from polisemi.plots.seeds import textplot_afe  # only now, since Altair is slow to load

    return report.chart(textplot_afe(candidates))


def _listed(table: pd.DataFrame) -> list[Any]:
    """Return a table of seeds for each topic, open if there are few seeds."""
    if table.empty:
        return [report.note("There are none.")]
    shown = table[[name for name in ["seed", *_SHARES] if name in table]]
    shown["change in AFE"] = table.afe_change
    shown["verdict"] = np.select([table.risky, table.get("added", False)], ["risky", "added"], "")
    lines: Any = table["context"].str.split("\n") if "context" in table else [[]] * len(table)
    evidence = [
        Markup("<em>{}</em>").format(words) + Markup().join(map(_CONTEXT.format, context))
        for words, context in zip(table.matches, lines, strict=True)
    ]
    shown["matches"] = pd.Series(evidence, table.index, dtype=object)
    shown = shown if shown["verdict"].any() else shown.drop(columns="verdict")
    headings = [str(name).replace("_", " ") for name in shown]
    percent = [name for name in _SHARES if name in shown]
    return [
        report.details(
            f"{topic}: {first_few(rows.seed.tolist())}",
            report.table(rows, percent=percent, headings=headings, max_rows=_MOST_ROWS),
            opened=len(table) <= _MOST_OPEN,
        )
        for topic, rows in shown.groupby(table.topic, sort=False)
    ]
