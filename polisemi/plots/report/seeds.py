"""The report of `polisemi seeds`, and its summary for the console."""

from typing import Any

import pandas as pd
from markupsafe import Markup

from polisemi.core.messages import plural
from polisemi.methods.seeds.review import Review
from polisemi.methods.seeds.words import first_few
from polisemi.plots import report
from polisemi.plots.seeds import textplot_afe

_MOST_ROWS = 500
_TOPICS_SHOWN = 25
_UNCHECKED = (
    "The candidates are suggestions, found from the data alone. Read their context, delete from "
    "the table of suggestions those that do not mean their topic, and pass it as --candidates."
)
_SHARES = ["coverage", "coverage_change", "lean"]


def report_seeds(x: Review, settings: dict[str, Any]) -> report.Report:
    """Return the page on which to check a dictionary's seeds, its candidates and suggestions."""
    before, after = x.totals.to_dict("records")
    unit, given = settings["unit"], not x.suggested
    added = x.candidates[x.candidates.added]
    return report.page(
        "Seed words",
        report.facts(
            {
                unit: x.units,
                "seeds": f"{before['seeds']:,} → {after['seeds']:,}",
                "coverage": f"{before['coverage']:.1%} → {after['coverage']:.1%}",
                "AFE": f"{before['afe']:.3f} → {after['afe']:.3f}",
            }
        ),
        report.section(
            "Topics",
            f"Coverage is the share of {unit} in which a seed occurs. A model learns from those.",
            report.table(
                x.topics,
                percent=["coverage_before", "coverage_after"],
                headings=["topic", "seeds", "coverage", "improved: seeds", "improved: coverage"],
                max_rows=_MOST_ROWS,
            ),
        ),
        report.section(
            "Candidates",
            "Each candidate was added to the dictionary alone. Average feature entropy (AFE) rises "
            "when words spread more evenly over the topics, so a seed that raises it is risky. The "
            "improved dictionary has those that occur, are not risky, and are under one topic.",
            None if given else report.notice(_UNCHECKED),
            None if x.candidates.empty else report.chart(textplot_afe(x.candidates)),
            _listed(x.candidates),
        ),
        report.section(
            "Suggestions",
            "These frequent words lean to one topic: the lean is that topic's share of the seeds "
            "around the word. They are not in the improved dictionary unless they were candidates.",
            _listed(x.suggestions),
        )
        if given
        else None,
        report.section(
            "The dictionary's own seeds",
            "The change in AFE is that with the seed, less that without it. A risky seed is kept, "
            "since it may define its topic.",
            _listed(x.seeds),
        ),
        report.methods(
            f"{report.cleaning(settings)} Following Watanabe and Zhou (2020), we screened "
            f"{plural(len(x.candidates), 'candidate')} by the change in average feature entropy "
            f"that each made to a dictionary of {plural(before['seeds'], 'seed word')}, and added "
            f"{len(added):,}. Coverage went from {before['coverage']:.1%} to "
            f"{after['coverage']:.1%} of {x.units:,} {unit}.",
            settings=settings,
            citations=[report.citations.QUANTEDA, report.citations.SEED_WORDS],
        ),
    )


def summary_of(x: Review) -> list[str]:
    """Return the lines that tell what was added to each topic, and what was refused."""
    before, after = x.totals.to_dict("records")
    table = x.candidates
    lines = [
        f"Added {table.added.sum():,} of {plural(len(table), 'candidate')} to "
        f"{plural(before['seeds'], 'seed')}. Coverage of {x.units:,} {x.settings['unit']}: "
        f"{before['coverage']:.1%} to {after['coverage']:.1%}. "
        f"AFE: {before['afe']:.3f} to {after['afe']:.3f}.",
    ]
    for topic, rows in list(table.groupby("topic", sort=False))[:_TOPICS_SHOWN]:
        parts = {"added": rows.seed[rows.added], "risky": rows.seed[rows.risky]}
        said = [
            f"{name} {first_few(words.tolist())}" for name, words in parts.items() if len(words)
        ]
        lines.append(f"  {topic}: {'; '.join(said) or 'nothing added'}")
    return lines + (["", _UNCHECKED] if x.suggested and table.added.any() else [])


def _listed(table: pd.DataFrame) -> Any:
    if table.empty:
        return report.note("There are none.")
    shown = table.drop(columns=["rank"], errors="ignore")
    shown["afe_change"] = shown.afe_change.map("{:+.5f}".format)
    for name in {"risky", "added"}.intersection(shown):
        shown[name] = shown[name].map({True: name, False: ""})
    if "context" in shown:
        lines = [Markup("<br>").join(text.splitlines()) for text in shown.context]
        shown["context"] = pd.Series(lines, shown.index, dtype=object)
    return report.table(
        shown,
        percent=[name for name in _SHARES if name in shown],
        headings=[str(name).replace("_", " ").replace("afe", "AFE") for name in shown],
        max_rows=_MOST_ROWS,
    )
