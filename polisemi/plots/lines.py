"""Shares over time, as lines with their intervals."""

from typing import Any

import altair as alt
import pandas as pd

from polisemi.plots import docvars, style
from polisemi.plots.bars import in_panels


def share_lines(
    frame: pd.DataFrame,
    periods: docvars.Split,
    groups: docvars.Split | None,
    colors: dict[str, str],
    *,
    together: bool,
    dotted: bool = True,
    y: alt.Y | None = None,
) -> style.Chart:
    """Draw each `value` at its `time`, with a band from `low` to `top`.

    Args:
        frame: Also has the topic as `panel` with its `order`, any group as `label`, and for
            tooltips `period` and `high`.
        periods: Those of the x axis.
        groups: Those that get a line each.
        colors: Each topic's colour, if there are no groups.
        together: Draw all topics in one panel.
        dotted: Mark each value.
        y: The axis of values that are no shares.
    """
    topics = frame["panel"].unique().tolist()
    name, form = ("share", ".1%") if y is None else ("value", ".3~f")
    if y is None:
        y = alt.Y("value:Q", title=f"Share of {topics[0]}" if len(topics) == 1 else "Share")
        y = y.axis(format="~%", tickCount=5 if together else 3)
    encodings: dict[str, Any] = {
        "x": time_axis(periods, 6 if together else 3),
        "y": y,
        "tooltip": [
            alt.Tooltip("label:N" if groups else "panel:N", title="name"),
            alt.Tooltip("period:N"),
            alt.Tooltip("value:Q", title=name, format=form),
            *(alt.Tooltip(f"{end}:Q", format=form) for end in ("low", "high")),
        ],
    }
    if groups:
        encodings |= style.categories("label", groups.labels, mark="line", title=groups.name)
    else:
        scale = alt.Scale(domain=topics, range=[colors[topic] for topic in topics])
        legend = (
            alt.Legend(title=None, symbolType="stroke") if together and len(topics) > 1 else None
        )
        encodings["color"] = alt.Color("panel:N", scale=scale, legend=legend)
    base = style.chart().encode(**encodings)
    # Outlined dots share the lines' legend, which filled ones would turn into a legend of dots.
    dots = base.mark_point(
        filled=False, size=4 if len(periods.levels) <= 30 else 1, strokeWidth=2.5
    )
    # A band needs neighbours, so where some periods have no interval the others get whiskers.
    bounds = style.chart().encode(encodings["x"], encodings["color"], y="low:Q", y2="top:Q")
    band = bounds.mark_area(opacity=0.16, aria=False, invalid="break-paths-filter-domains")
    has_gaps = frame["low"].hasnans or len(periods.levels) == 1
    whiskers = [bounds.mark_rule(opacity=0.3, aria=False)] * has_gaps
    line = base.mark_line(strokeWidth=1.5, strokeJoin="round")
    plot = alt.layer(line, band, *whiskers, *[dots] * dotted, data=style.data(frame))
    return plot if together else in_panels(plot.properties(width=210, height=120), len(topics))


def time_axis(periods: docvars.Split, ticks: int) -> alt.X:
    """Return the x axis for a frame with the periods' levels as `time`, and labels as `period`."""
    axis = alt.Axis(title=periods.name, grid=False, labelOverlap=True, labelSeparation=6)
    kind = periods.levels.dtype.kind
    if kind == "O":
        axis.labelAngle = 0 if len(" ".join(periods.labels)) < 10 * ticks else -45
        return alt.X("period:O", axis=axis, scale=alt.Scale(domain=periods.labels))
    axis.tickCount = ticks
    if kind == "M":
        # Vega's own labels leave out the year, unless a tick falls on its first day.
        days = (periods.levels[-1] - periods.levels[0]).days
        axis.format = "%Y" if days > 3000 else "%Y-%m" if days > 200 else "%Y-%m-%d"
        return alt.X("time:T", axis=axis)
    axis.format = ".12~g"
    if not (periods.levels.to_numpy() % 1).any():
        axis.tickCount = style.whole_ticks(periods.levels, ticks)
    return alt.X("time:Q", axis=axis, scale=alt.Scale(zero=False, nice=False))
