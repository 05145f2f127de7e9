"""The report of `polisemi shares`."""

import pandas as pd

from polisemi.display.numbers import cell_text
from polisemi.interface import check
from polisemi.interface.calls import public
from polisemi.interface.messages import plural
from polisemi.methods.findings.effects import Effects
from polisemi.methods.findings.measures import CORRECTED
from polisemi.methods.findings.shares import grouping_of
from polisemi.plots import report
from polisemi.plots.report.layout import Part, Section

_PROPORTIONS = (
    "Korn, E. L. and Graubard, B. I. (1998). Confidence intervals for proportions with small "
    "expected number of positive counts estimated from survey data. Survey Methodology, 24(2), "
    "193–201."
)
_HEADINGS = {
    "n": "units",
    "coded": "coded units",
    "se": "standard error",
    "df": "degrees of freedom",
}


@public
def report_shares(
    x: pd.DataFrame, effects: Effects | None = None, *, settings: report.Settings | None = None
) -> report.Report:
    """Return the page of `polisemi shares`: shares with their intervals, and what those mean.

    Args:
        x: The result of `topic_shares()`.
        effects: That of `topic_effects()`, for a further section.
        settings: Choices to list under "Methods".

    >>> units = pd.DataFrame({"doc_id": list("aabbcc"), "topic": ["tax", "war", "tax"] * 2})
    >>> ps.report_shares(ps.topic_shares(units)).save(folder / "shares.html")
    """
    from polisemi.plots.findings.charts import textplot_shares  # as Altair is slow to load

    by, groups = grouping_of(x), x[x["topic"] == x["topic"].iloc[0]]
    facts = {"units": groups["n"].sum(), "topics": x["topic"].nunique()}
    facts |= {"groups": len(groups)} if by else {}
    intervals = f"{x.attrs['level'] * 100:g}% intervals" if "level" in x.attrs else "Intervals"
    weight = f", with each {x.attrs['weight']} counting equally" if "weight" in x.attrs else ""
    if is_corrected := x["basis"].iloc[0] == CORRECTED:
        facts["coded units"] = groups["coded"].sum()
        meaning = (
            f"{intervals} are for the share that coding every unit of these documents would give."
        )
        text = (
            f"We coded a probability sample of {plural(facts['coded units'], 'unit')}, and "
            f"corrected the model's shares{weight}{weight and ','} by a cross-fitted difference "
            f"estimator (Egami et al. 2023). {meaning}"
        )
        cited = [report.citations.DESIGN_BASED]
    else:
        meaning = (
            f"{intervals} take the documents as a sample, and allow for the likeness of units "
            "within a cluster, but not for the model's errors."
        )
        measure = "mean topic proportions (theta)" if "theta" in x["basis"].iloc[0] else "labels"
        text = (
            f"Shares are those of the model's {measure}{weight}, and are not corrected for its "
            f"errors. {meaning} They are those of Korn and Graubard (1998), from CR2 errors (Bell "
            "and McCaffrey 2002), and widened by the most influential cluster."
        )
        cited = [report.citations.CLUSTERED, _PROPORTIONS]
    sections = []
    if effects is not None:
        sections = [_effects(check.instance("effects", effects, Effects, "call topic_effects()"))]
        text += (
            f" We regressed each topic's share ({effects.basis}) on {effects.formula.strip('~ ')} "
            f"by least squares, with CR2 errors from {plural(effects.clusters, 'cluster')} (Bell "
            "and McCaffrey 2002). Intervals and p-values use the cluster jackknife, with the most "
            "influential cluster taken twice."
        )
        cited.append(report.citations.CLUSTERED)
    return report.page(
        "Shares of topics",
        report.facts(facts),
        None
        if is_corrected
        else report.notice(
            "These shares are uncorrected: they are off by whatever the model gets wrong. To "
            "correct them, code the sheet of polisemi sample, and pass it with --coded."
        ),
        report.section(
            "Shares",
            f"Units with no topic count in the total. {meaning}",
            report.chart(textplot_shares(x)),
            *noted_table(x.drop(columns="basis"), ["share", "low", "high"]),
        ),
        *sections,
        report.methods(text, settings=settings, citations=cited),
    )


def _effects(x: Effects) -> Section:
    from polisemi.plots.findings.charts import textplot_effects

    # Terms differ in scale, so each figure gets three digits of its own.
    scales = {"estimate": 100, "se": 100, "low": 100, "high": 100, "p": 1}
    points = {name: (x.coefficients[name] * by).map(cell_text) for name, by in scales.items()}
    points["p"] = points["p"].mask(x.coefficients["p"] < 0.001, "<0.001")
    also = " and for the choice of coded units" if x.coded else ""
    return report.section(
        "Effects",
        f"A linear regression on {x.formula.strip('~ ')}. A predicted share is the one if all "
        f"units had that value. Intervals allow for the choice of documents{also}.",
        *(report.chart(textplot_effects(x, name)) for name in x.predicted["variable"].unique()),
        "The coefficients are in percentage points.",
        *noted_table(x.coefficients.assign(**points), []),
    )


def noted_table(frame: pd.DataFrame, percent: list[str]) -> list[Part]:
    """Return a table, with each of its notes once below it."""
    shown = frame.drop(columns="note")
    headings = [_HEADINGS.get(name, name) for name in shown.columns]
    notes = [report.note(f"Some rows have {note}.") for note in frame["note"].unique() if note]
    return [report.table(shown, percent=percent, headings=headings), *notes]
