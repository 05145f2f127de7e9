"""textplot_spectrum_trend()."""

from typing import Any

import altair as alt
import pandas as pd

from polisemi.interface.calls import public
from polisemi.methods.spectrum.result import Spectrum, check_spectrum
from polisemi.plots import style
from polisemi.plots.palette import MUTED


@public
def textplot_spectrum_trend(x: Spectrum, *, turning_points: bool = True) -> alt.LayerChart:
    """Return a chart of each theme's share of the statements by year, with its interval.

    It is Figure 2 of Miller, Zhitomirsky-Geffet and Mitrani.

    Args:
        x: The result of `spectrum()`, from statements that have a time.
        turning_points: Mark the years that `x.turning_points()` finds.

    >>> frame = pd.DataFrame({"country": "A", "year": [1990, 1991], "topic": ["war", "peace"]})
    >>> ps.textplot_spectrum_trend(ps.spectrum(frame)).title.text
    'The overall position'
    """
    trend = check_spectrum(x).trend().rename_axis("time")
    whole: dict[str, Any] = {}
    if trend.index.dtype.kind in "iu":
        whole = {"format": "d", "tickCount": style.whole_ticks(trend.index, 10)}
    time = alt.X("time:Q", title=x.time).scale(zero=False, nice=False).axis(grid=False, **whole)
    rows = x.trend_intervals()[["share", "lower", "upper"]].rename_axis(["time", "theme"])
    base = style.chart(rows.reset_index())
    lines = base.encode(
        time,
        alt.Y("share:Q", title="share of statements").axis(format="%", titlePadding=10),
        tooltip=["theme:N", "time:Q", alt.Tooltip("share:Q", format=".1%")],
        **style.categories("theme", x.themes, mark="line"),
    )
    band = base.mark_area(opacity=0.16, aria=False, invalid="break-paths-filter-domains")
    layers = [
        lines.mark_line(point=len(trend) == 1),
        band.encode(time, lines.encoding.color, y="lower:Q", y2="upper:Q"),
    ]
    subtitle = ["Bands are 95% intervals"] * bool(rows["lower"].notna().any())
    if turning_points and len(turns := x.turning_points()):
        marks = style.chart(pd.DataFrame({"time": turns.index})).encode(time)
        names = marks.mark_text(baseline="bottom", dy=-3).encode(y=alt.value(0), text="time:N")
        layers += [marks.mark_rule(color=MUTED, strokeDash=[4, 3]), names]
        subtitle.append("Dashed lines are turning points")
    return style.finish(
        alt.LayerChart(layer=layers, width=640), "The overall position", ". ".join(subtitle)
    )
