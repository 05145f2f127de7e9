"""Plots of the seed word experiments, after Watanabe and Zhou (2020)."""

from typing import Any

import altair as alt
import pandas as pd

from polisemi.interface import check
from polisemi.interface.calls import public
from polisemi.interface.messages import listing, plural
from polisemi.plots import palette, style

_MOST_ROWS = 150
_MOST_POINTS = 10_000
_PERCENT = alt.Axis(format="~%")
_FREE = alt.Scale(zero=False, padding=8)


@public
def textplot_coverage(x: pd.DataFrame) -> style.Chart:
    """Return a plot of F1 against coverage, as in Figure 1 of Watanabe and Zhou (2020).

    Args:
        x: The result of `experiment_coverage()`.

    >>> runs = pd.DataFrame({"size": [1, 2], "coverage": [0.04, 0.1], "f1": [0.4, 0.5]})
    >>> ps.save_plot(ps.textplot_coverage(runs), folder / "coverage.svg")
    """
    table = _table(x, ["size", "coverage", "f1"], "experiment_coverage()")
    shades = alt.Scale(scheme=alt.SchemeParams("viridis", extent=[0.9, 0]))
    points = style.chart(_thinned(table)).mark_point(opacity=0.8)
    plot: style.Chart = points.encode(
        x=alt.X("coverage:Q", title="Coverage", axis=_PERCENT),
        y=alt.Y("f1:Q", title="F1", scale=_FREE),
        color=alt.Color("size:O", title="Seeds per topic", scale=shades),
        tooltip=["size:O", *_figures("coverage", "f1")],
    )
    subtitle = f"{len(table):,} random dictionaries{_correlation(table, 'coverage', 'f1')}"
    return style.finish(plot, "Seed coverage and F1", subtitle)


@public
def textplot_afe(x: pd.DataFrame, *, run: int | None = None) -> style.Chart:
    """Return a plot of the changes in AFE that seeds make, against those in F1 where known.

    These are Figures 2 to 4 of Watanabe and Zhou (2020).

    Args:
        x: The result of `experiment_afe()`, or the "candidates" of `experiment_selection()`, for
            a point for each row. That of `screen_seeds()` or `suggest_seeds()` gives bars.
        run: Follow coverage, AFE and F1 through this one run of `experiment_afe()` instead.

    >>> seeds = pd.DataFrame({"topic": "war", "seed": ["army", "us"], "afe_change": [-0.02, 0.01]})
    >>> ps.save_plot(ps.textplot_afe(seeds), folder / "afe.svg")
    """
    if run is not None:
        return _one_run(x, check.integer("run", run, 1))
    table = _table(x, ["topic", "seed", "afe_change"], "screen_seeds() or experiment_afe()")
    risky = table.afe_change > 0
    if "risky" in x:  # which need not go by AFE
        risky[:] = x["risky"].to_numpy(bool, na_value=False)
    table = table.assign(verdict=risky.map({False: "safe", True: "risky"}))
    across = alt.X("afe_change:Q", title="Change in AFE")
    colors = alt.Scale(domain=["safe", "risky"], range=[palette.PRIMARY, palette.ALERT])
    shared: dict[str, Any] = {
        "x": across,
        "color": alt.Color("verdict:N", scale=colors, title=None),
        "tooltip": ["topic:N", "seed:N", alt.Tooltip("afe_change:Q", format=".2~g")],
    }
    if "f1_change" not in x:
        largest = table.afe_change.abs().nlargest(_MOST_ROWS).index.sort_values()
        shown = table.loc[largest].assign(row=lambda t: t.topic + ": " + t.seed)
        down = style.rows("row", shown.row)
        plot: style.Chart = style.chart(shown).mark_bar().encode(y=down, **shared)
        cut = f"The {len(shown)} largest of {len(table):,}. " if len(shown) < len(table) else ""
        return style.finish(plot, "What each seed does to AFE", f"{cut}A rise blurs the topics")

    table = table.assign(f1_change=x.f1_change.to_numpy())
    subtitle = plural(len(table), "added seed") + _correlation(table, "afe_change", "f1_change")
    many = len(table) > _MOST_ROWS
    points = style.chart(_thinned(table))
    points = points.mark_point(size=16 if many else 50, opacity=0.4 if many else 0.9)
    zero = style.chart(pd.DataFrame({"zero": [0]})).mark_rule(color=palette.MUTED)
    layers = alt.layer(
        zero.encode(x="zero:Q"),
        zero.encode(y="zero:Q"),
        points.encode(y=alt.Y("f1_change:Q", title="Change in F1"), **shared),
    )
    return style.finish(layers, "Changes in AFE and F1", subtitle)


@public
def textplot_smoothing(x: pd.DataFrame) -> style.Chart:
    """Return a plot of each document's F1 before and after smoothing.

    This is Figure 6 of Watanabe and Zhou (2020).

    Args:
        x: The "documents" of `experiment_smoothing()`, for one window size.

    >>> speeches = pd.DataFrame({"document": ["a"], "m": 3, "raw": [0.55], "smoothed": [0.76]})
    >>> ps.save_plot(ps.textplot_smoothing(speeches), folder / "smoothing.svg")
    """
    columns = ["document", "m", "raw", "smoothed"]
    table = _table(x, columns, 'experiment_smoothing()["documents"]').astype({"document": str})
    if table.m.nunique() > 1:
        raise ValueError(f"x has several windows: choose one, as in x[x.m == {table.m.max()}]")
    _check_rows(table, "documents")
    down = style.rows("document", table.document)
    lines = style.chart(table).mark_rule(color=palette.NEUTRAL).encode(x="raw:Q", x2="smoothed:Q")
    ends = table.melt("document", ["raw", "smoothed"], "scores", "f1")
    points = style.chart(ends).mark_point()
    points = points.encode(
        x=alt.X("f1:Q", title="F1", scale=_FREE),
        y=down,
        tooltip=["document:N", "scores:N", *_figures("f1")],
        **style.categories("scores", ["smoothed", "raw"]),
    )
    better = int((table.smoothed > table.raw).sum())
    subtitle = f"With m = {table.m.iloc[0]}, {better:,} of {len(table):,} improve"
    plot: style.Chart = lines.encode(y=down) + points
    return style.finish(plot, "Smoothing, by document", subtitle)


def _one_run(x: pd.DataFrame, run: int) -> style.Chart:
    measures = {"coverage": "Coverage", "afe": "AFE", "f1": "F1"}
    table = _table(x, ["run", "step", "topic", "seed", *measures], "experiment_afe()")
    steps = table[table.run == run]
    if steps.empty:
        raise ValueError(f"x has no run {run}: its runs are {listing(table.run.unique())}")
    _check_rows(steps, "steps")
    steps = steps.assign(row=steps.step.astype(str) + ". " + steps.seed)
    down = style.rows("row", steps.row)
    panels = [
        style.chart(steps, width=170)
        .mark_line(point=True, orient="horizontal")
        .encode(
            x=alt.X(f"{name}:Q", title=title, scale=_FREE, axis=alt.Axis(tickCount=3)),
            y=down if name == "coverage" else down.axis(labels=False),
            order="step:Q",
            tooltip=["topic:N", "seed:N", *_figures(name)],
        )
        for name, title in measures.items()
    ]
    return style.finish(alt.hconcat(*panels), "Adding seeds one by one", f"Run {run}")


def _table(x: Any, columns: list[str], source: str) -> pd.DataFrame:
    if not isinstance(x, pd.DataFrame) or not set(columns) <= set(x.columns):
        raise TypeError(f"x must be a table from {source}, with the columns {listing(columns)}")
    if x.empty:
        raise ValueError("x has no rows to plot")
    return (
        x[columns].reset_index(drop=True).astype(dict.fromkeys({"topic", "seed"} & {*columns}, str))
    )


def _thinned(table: pd.DataFrame) -> pd.DataFrame:
    return table.iloc[:: (len(table) - 1) // _MOST_POINTS + 1]


def _check_rows(table: pd.DataFrame, noun: str) -> None:
    if len(table) > _MOST_ROWS:
        raise ValueError(f"x has {len(table):,} {noun}, and {_MOST_ROWS} fit: pass fewer rows")


def _figures(*names: str) -> list[alt.Tooltip]:
    return [alt.Tooltip(f"{name}:Q", format=".3f") for name in names]


def _correlation(table: pd.DataFrame, first: str, second: str) -> str:
    varied = len(table) > 2 and (table[[first, second]].nunique() > 1).all()
    return f", r = {table[first].corr(table[second]):.2f}" if varied else ""
