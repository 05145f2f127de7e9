"""report_spectrum()."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from polisemi.interface.calls import public
from polisemi.interface.messages import listing
from polisemi.methods.spectrum.result import REFERENCES, Spectrum
from polisemi.methods.spectrum.tables import COMPARED, spectrum_tables
from polisemi.plots import report
from polisemi.plots.report.layout import Section
from polisemi.plots.spectrum import choices
from polisemi.plots.spectrum.positions import textplot_spectrum
from polisemi.plots.spectrum.proximity import textplot_spectrum_proximity
from polisemi.plots.spectrum.trend import textplot_spectrum_trend

_PANELS, _AXES, _IN_HEAT_MAP, _MOVERS, _BOUNDED = 4, 6, 40, 20, 15
_HEADINGS = {"average_actor": "average actor"}
_PAPER = (
    "Miller, E., Zhitomirsky-Geffet, M. and Mitrani, M. (2025). A multi-viewpoint spectrum "
    "paradigm for inter-actor relationship analysis in non-social textual corpora: The case of the "
    "UN General Debate Corpus. Journal of Data and Information Science. doi:10.2478/jdis-2025-0026"
)
_EMPHASIS = (
    "A spectrum shows what actors emphasise, not where they stand: two opponents who talk about "
    "the same things have the same position. Positions are not corrected for wrong labels."
)
_METHODS = (
    "An actor's position is the share of its statements on each theme, following Miller, "
    "Zhitomirsky-Geffet and Mitrani (2025). It measures emphasis, not stance. The average actor is "
    "the mean of the positions, and the overall position is the share of all statements. Shrunken "
    "positions come from a Dirichlet-multinomial prior fitted to each period's actors. {} "
    "Proximity is the cosine of two positions. Communities were found by the Louvain method among "
    "pairs that are closer than average, and turning points by a penalised least-squares division "
    "of the years."
)
_CLUSTERED = (
    "They and the 95% intervals allow for the dependence of statements within a document, and an "
    "actor with one document has no interval."
)
_INDEPENDENT = (
    "No documents were known, so the 95% intervals take statements to be independent, and are too "
    "narrow if several come from one text."
)


@public
def report_spectrum(
    x: Spectrum,
    groups: str | Mapping[str, Sequence[str]] | None = None,
    *,
    shrunken: bool = False,
    tables: Mapping[str, pd.DataFrame] | None = None,
    settings: report.Settings | None = None,
) -> report.Report:
    """Return the page of `polisemi spectrum`: positions, their change, and who is close to whom.

    Args:
        x: The result of `spectrum()`.
        groups: With `shrunken`, as in `textplot_spectrum()`.
        tables: What `spectrum_tables()` gave, so that they need not be made again.
        settings: Choices to list under "Methods".

    >>> frame = pd.DataFrame({"country": list("AABB"), "topic": ["talks", "war", "war", "war"]})
    >>> ps.report_spectrum(ps.spectrum(frame)).save(folder / "report.html")
    """
    tables = tables or spectrum_tables(x, shrunken=shrunken)
    picked = np.unique(np.linspace(0, len(x.periods) - 1, min(len(x.periods), _PANELS)).round())
    periods = [x.periods[int(i)] for i in picked]
    present, members = choices.activity(choices.panels(x, periods)), dict[str, list[Any]]()
    for actor, group in choices.memberships(x, groups).items():  # which warns once
        if actor in present.index:
            members.setdefault(group, []).append(actor)
    shown: dict[str, Any] = {"period": periods, "groups": members or None, "shrunken": shrunken}
    axes = list(x.themes)[: 1 if len(x.themes) == 2 else _AXES]
    limits = [
        (len(periods) < len(x.periods), f"The plots show only the periods {listing(periods)}."),
        (len(x.themes) > _AXES, f"Only the first {_AXES} themes are plotted."),
        (
            tables["actors"]["community"].hasnans,
            f"Pairs and communities cover each period's {COMPARED} most active actors.",
        ),
        (x.documents is None, _INDEPENDENT),
    ]
    sizes = {"statements": len(tables["statements"]), "actors": x.labels["actor"].nunique()}
    methods = _METHODS.format(_INDEPENDENT if x.documents is None else _CLUSTERED)
    sizes |= {"themes": len(x.themes)} | ({"periods": len(x.periods)} if len(x.periods) > 1 else {})
    return report.page(
        "Viewpoint spectrum",
        report.facts(sizes),
        report.notice(_EMPHASIS),
        *(report.notice(text) for applies, text in limits if applies),
        report.section(
            "Positions",
            *(report.chart(textplot_spectrum(x, theme, **shown)) for theme in axes),
            report.table(
                tables["references"].drop(columns="prior").rename(columns=_HEADINGS),
                percent=["average actor", "overall"],
            ),
        ),
        report.section(
            "Intervals",
            "How sure the positions of the most active actors are. Where two intervals overlap "
            "widely, their order may be chance.",
            *(
                report.details(
                    theme,
                    report.chart(
                        textplot_spectrum(x, theme, labels=_BOUNDED, intervals=True, **shown)
                    ),
                    opened=theme == axes[0],
                )
                for theme in axes
            ),
        ),
        _change(x, tables),
        report.section(
            "Relations",
            report.chart(textplot_spectrum_proximity(x, n=_IN_HEAT_MAP, **shown)),
            report.table(_communities(tables["actors"])),
        ),
        report.methods(methods, settings=settings, citations=[_PAPER]),
    )


def _change(x: Spectrum, tables: Mapping[str, pd.DataFrame]) -> Section | None:
    parts: list[str] = []
    if len(tables["trend"]):
        has_turns = not tables["turning_points"].empty
        parts.append(report.chart(textplot_spectrum_trend(x, turning_points=has_turns)))
    if len(tables["shifts"]):
        shifts = x.shifts(shrunken=True).stack("theme", future_stack=True).reset_index()
        rises = shifts.sort_values("absolute", ascending=False, kind="stable")
        rises[["absolute", *REFERENCES]] *= 100
        parts += [
            "The largest rises in percentage points, and each less that of a reference point. They "
            "go by shrunken positions, so that actors who say little do not fill the list, and are "
            "not tests: among many actors, some move far by chance.",
            report.table(
                rises.drop_duplicates(["start", "end", "actor"]).head(_MOVERS),
                headings=["from", "to", "actor", "theme", "rise", "less average", "less overall"],
            ),
        ]
    return report.section("Change", *parts) if parts else None


def _communities(actors: pd.DataFrame) -> pd.DataFrame:
    def first(column: str) -> Any:
        ranked = actors.sort_values(column, ascending=False, kind="stable").groupby(keys)["actor"]
        return ranked.agg(lambda names: ", ".join(map(str, names.head(6))))

    keys = [name for name in ("period", "community") if name in actors]
    sizes = actors.groupby(keys, sort=False).size()
    columns = {"most active": first("statements"), "most central": first("centrality")}
    table = sizes.to_frame("actors").assign(**columns).reset_index()
    order = pd.factorize(table["period"])[0] if "period" in table else np.zeros(len(table))
    return table.iloc[np.lexsort((table["community"].to_numpy(int), order))]
