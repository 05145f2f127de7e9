"""textplot_spectrum()."""

from typing import Any

import altair as alt
import numpy as np
import pandas as pd

from polisemi.compute.arrays import Floats
from polisemi.display.labels import label
from polisemi.interface import check
from polisemi.interface.calls import public
from polisemi.interface.types import OneOrMore, Period
from polisemi.methods.spectrum import scopes
from polisemi.methods.spectrum.result import Spectrum, check_spectrum
from polisemi.plots import lettering, style
from polisemi.plots.palette import INK, MUTED, NEUTRAL
from polisemi.plots.spectrum import choices

_MAX_ACTORS = 1000
_WIDTH, _MARGIN = 760, 14
_RADII = (2.0, 11.0)
_ROWS_WIDTH, _ROW = 520, 18
_PILE = 30
_FONT_SIZE, _LONGEST = 11, 28
_BOUNDS = {
    True: "95% intervals by document, of which an actor needs two",
    False: "95% intervals, as if statements were independent",
}
_REFERENCES = {"average actor": [5, 3], "overall": [1, 0]}


@public
def textplot_spectrum(
    x: Spectrum,
    theme: str | None = None,
    *,
    groups: choices.ActorGroups | None = None,
    period: OneOrMore[Period] | None = None,
    labels: int = 30,
    n: int = 300,
    shrunken: bool = False,
    intervals: bool = False,
) -> alt.VConcatChart:
    """Return a chart of the actors along one theme's share, with a panel for each period.

    It shows what they emphasise, not where they stand.

    It is Figure 3 of Miller, Zhitomirsky-Geffet and Mitrani, with their diagonal laid flat. A
    dot's area shows the actor's statements, and lines mark both reference points. Height means
    nothing: it keeps the names apart.

    Args:
        x: The result of `spectrum()`.
        theme: The theme whose share is the axis. By default the first.
        groups: The actors to colour and name: a dict of lists, one list, or a column of the
            statements.
        period: The periods to show, up to 12. By default all.
        labels: Name further actors, from the most active down, until this many have names.
        n: Show this many of the most active actors, up to 1,000. Those in `groups` come first.
        shrunken: Show the shrunken positions.
        intervals: Give each named actor a row with its 95% interval, and leave out the others.

    >>> frame = pd.DataFrame({"country": list("AAB"), "topic": ["peace", "war", "war"]})
    >>> ps.textplot_spectrum(ps.spectrum(frame), groups={"West": ["A"]}).title.text
    'Between war and peace'
    """
    themes = pd.Index(list(check_spectrum(x).themes))
    theme = themes[0 if theme is None else scopes.place("theme", theme, themes)]
    parts, member = choices.panels(x, period), choices.memberships(x, groups)
    everyone = choices.activity(parts).index
    grouped = everyone.isin(member)
    shown = everyone[np.argsort(~grouped, kind="stable")][: check.integer("n", n, 1, _MAX_ACTORS)]
    named = shown[: max(check.integer("labels", labels, 0), grouped.sum())]
    shown = named if intervals else shown
    most = max(part.counts.sum(axis=1).max() for part in parts.values())

    charts = []
    for name, part in parts.items():
        shares = (part.shrunken if shrunken else part.positions)[theme]
        dots = pd.DataFrame({"share": shares, "statements": part.counts.sum(axis=1)})
        dots = dots.loc[shown[shown.isin(dots.index)]]
        dots["actor"] = [label(actor) for actor in dots.index]
        dots["group"] = [member.get(actor) for actor in dots.index]
        dots["name"] = dots["actor"].map(_shortened).where(dots.index.isin(named), "")
        references = [part.average_actor[theme], part.overall[theme]]
        if intervals:
            bounds = part.intervals().xs(theme, level="theme")[["lower", "upper", "documents"]]
            dots = dots.join(bounds).sort_values("share", kind="stable")
        else:
            dots = _arranged(dots, most)
        panel = _panel(dots, references, list(member.values()), most, theme)
        charts.append(panel.properties(title=alt.Title(name, fontSize=13, offset=4)))

    others = themes.drop(theme)
    title = f"Between {others[0]} and {theme}" if len(others) == 1 else f"The share of {theme}"
    subtitle = choices.subtitle(len(shown), len(everyone), shrunken)
    if intervals:
        subtitle = "; ".join(filter(None, [subtitle, _BOUNDS[x.documents is not None]]))
    return style.finish(alt.VConcatChart(vconcat=charts), title, subtitle)


def _shortened(name: str) -> str:
    return name if len(name) <= _LONGEST else f"{name[: _LONGEST - 1]}…"


def _arranged(dots: pd.DataFrame, most: int) -> pd.DataFrame:
    """Add each dot's height in pixels, and where its name goes."""
    small, large = _RADII
    radii = np.sqrt(small**2 + (large**2 - small**2) * dots["statements"].to_numpy() / most)
    centres = dots["share"].to_numpy() * (_WIDTH - 2 * _MARGIN)
    widths = lettering.boxes(dots["name"].tolist(), _FONT_SIZE)[:, 0]
    widths = np.where(dots["name"] != "", widths + 1, 0)
    flipped = centres + radii + widths > _WIDTH - _MARGIN
    heights = _stacked(
        centres - radii - widths * flipped - 1,
        centres + radii + widths * ~flipped + 1,
        np.where(widths > 0, np.maximum(radii, _FONT_SIZE / 2 + 0.5), radii) + 0.5,
    )
    # A pile of nameless dots, as at 0% and 100%, is pressed together beyond the last name.
    band = abs(heights[widths > 0]).max(initial=_PILE) + 2 * large
    beyond = np.maximum(abs(heights) - band, 0)
    heights -= np.sign(heights) * beyond * (1 - _PILE / beyond.max(initial=_PILE))
    beside = (centres + np.where(flipped, -1, 1) * (radii + 2)) / (_WIDTH - 2 * _MARGIN)
    return dots.assign(height=heights, beside=beside, flipped=flipped)


def _stacked(lefts: Floats, rights: Floats, halves: Floats) -> Floats:
    """Put each box in turn at the height nearest to zero where it covers no earlier one."""
    heights = np.zeros(len(lefts))
    for i in range(1, len(lefts)):
        near = np.flatnonzero((lefts[:i] < rights[i]) & (rights[:i] > lefts[i]))
        others, gaps = heights[near], halves[near] + halves[i]
        tried = np.concatenate([[0], others + gaps, others - gaps])
        free = tried[(abs(tried[:, None] - others) >= gaps - 1e-6).all(axis=1)]
        heights[i] = free[abs(free).argmin()]
    return heights


def _panel(
    dots: pd.DataFrame, references: list[float], groups: list[str], most: int, theme: str
) -> alt.LayerChart:
    if in_rows := "lower" in dots:
        height, tall = style.rows("actor", dots["actor"]), _ROW * max(len(dots), 1)
    else:
        reach = max(abs(dots["height"].to_numpy()).max(initial=0) + _RADII[1] + 4, 40)
        heights, tall = alt.Scale(domain=[-reach, reach], nice=False), round(2 * reach)
        height = alt.Y("height:Q", scale=heights, axis=None)
    along = alt.Scale(domain=[0, 1], padding=_MARGIN, nice=False)
    axis = alt.Axis(format="%", grid=False)
    share = alt.X("share:Q", scale=along, axis=axis, title=f"share of statements on {theme}")
    # Vega's size is the area of the square around a circle.
    areas = alt.Scale(domain=[0, int(most)], range=[4 * radius**2 for radius in _RADII])
    steps = sorted({1, max(int(most) // 4, 1), int(most)})
    key = alt.Legend(symbolFillColor=NEUTRAL, values=steps, format=",d")
    size = alt.Size("statements:Q", scale=areas, legend=key)
    tooltip = ["actor:N", alt.Tooltip("share:Q", format=".1%"), "statements:Q"]

    dashes = alt.Scale(domain=list(_REFERENCES), range=list(_REFERENCES.values()))
    lines = style.chart(pd.DataFrame({"reference": list(_REFERENCES), "share": references}))
    dash = alt.StrokeDash("reference:N", scale=dashes, title=None)
    layers = [lines.mark_rule(color=INK, opacity=0.6).encode(share, dash, tooltip=tooltip[1])]
    if in_rows:
        ends = [
            *(alt.Tooltip(f"{end}:Q", format=".1%") for end in ("lower", "upper")),
            "documents:Q",
        ]
        bars = style.chart(dots).mark_rule(color=MUTED, strokeWidth=1.5)
        layers.append(bars.encode(alt.X("lower:Q"), height, x2="upper:Q", tooltip=ends))
    for is_grouped, rows in dots.groupby(dots["group"].notna()):
        colour = style.categories("group", groups) if is_grouped else {}
        circles = style.chart(rows).mark_circle(color=NEUTRAL, opacity=1)
        layers.append(circles.encode(share, height, size, tooltip=tooltip, **colour))
    for flipped, rows in [] if in_rows else dots[dots["name"] != ""].groupby("flipped"):
        names = style.chart(rows.assign(share=rows["beside"])).encode(share, height, text="name:N")
        look: dict[str, Any] = {"align": "right" if flipped else "left", "fontSize": _FONT_SIZE}
        halo = names.mark_text(stroke="white", strokeWidth=3, aria=False, **look)
        layers[1:1] = [halo, names.mark_text(aria=False, **look)]
    return alt.LayerChart(layer=layers, width=_ROWS_WIDTH if in_rows else _WIDTH, height=tall)
