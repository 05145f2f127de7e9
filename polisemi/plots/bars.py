"""Labelled bars, in one panel or several."""

from typing import Any

import altair as alt
import pandas as pd

from polisemi.plots import palette, style

MOST_PANELS, _MOST_BARS = 100, 10_000


def bar_panels(
    frame: pd.DataFrame,
    measure: str,
    *,
    number_format: str = ",.3~r",
    colors: dict[str, str] | None = None,
    same_labels: bool = False,
) -> style.Chart:
    """Draw a bar for each row's `label` and `value`, in order, in a `panel` if the frame has those.

    Args:
        frame: The bars. Shares may have an interval from `low` to `high`.
        measure: What the values are.
        number_format: How to spell a value, in the syntax of d3-format.
        colors: Each panel's colour.
        same_labels: The panels have the same labels, so write them once for each row of panels.
    """
    if len(frame) > _MOST_BARS:
        raise ValueError(
            f"the plot would have {len(frame):,} bars, and can have {_MOST_BARS:,}: select fewer"
        )
    panels = frame["panel"] if "panel" in frame else pd.Series("", frame.index)
    order, names = pd.factorize(panels)
    frame = frame.assign(order=order, rank=frame.groupby(order).cumcount())
    marks = style.chart(frame, width=style.WIDTH if len(names) < 2 else 150).mark_bar()
    bars: alt.Chart = marks.encode(
        x=alt.X("value:Q", title=measure, stack=None).axis(
            format=number_format, tickCount=6 if len(names) < 2 else 3
        ),
        y=alt.Y("label:N", title=None, sort=alt.EncodingSortField("rank", op="min")),
        tooltip=[
            alt.Tooltip("label:N", title="name"),
            alt.Tooltip("value:Q", title=measure, format=number_format.replace("~%", ".1%")),
        ],
    )
    if colors and "panel" in frame:
        scale = alt.Scale(domain=list(names), range=[colors.get(n, palette.NEUTRAL) for n in names])
        bars = bars.encode(color=alt.Color("panel:N", scale=scale, legend=None))
    plot: style.Chart = bars
    if "high" in frame:
        ends = [alt.Tooltip(f"{end}:Q", format=".1%") for end in ("low", "high")]
        whiskers = marks.mark_rule(color=palette.INK, strokeWidth=1.5)
        whiskers = whiskers.encode(x="low:Q", x2="high:Q", y=bars.encoding.y, tooltip=ends)
        plot = alt.layer(bars, whiskers)
    return in_panels(plot, len(names), shared_y=same_labels) if "panel" in frame else plot


def in_panels(plot: Any, count: int, *, shared_y: bool = True) -> alt.FacetChart:
    """Repeat a plot for each of `count` values of the column `panel`, sorted by `order`."""
    if count > MOST_PANELS:
        raise ValueError(
            f"the plot would have {count:,} panels, and can have {MOST_PANELS}: select fewer"
        )
    # The words of "topic1: tax, budget" get a line of their own.
    header = alt.Header(labelExpr=r"split(replace(datum.label, /^(\w+\d): /, '$1\n'), '\n')")
    order = alt.EncodingSortField("order", op="min")
    facet = alt.Facet("panel:N", title=None, sort=order, header=header)
    columns = 2 if count == 4 else 3 if count <= 9 else 4 if count <= 16 else 5
    # With an x axis for each panel, a last row that is not full leaves none adrift.
    resolve = {
        "axis": {"x": "independent"},
        "scale": {"y": "shared" if shared_y else "independent"},
    }
    panels: alt.FacetChart = plot.facet(facet, columns=columns, resolve=resolve)
    return panels
