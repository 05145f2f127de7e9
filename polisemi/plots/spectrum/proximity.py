"""textplot_spectrum_proximity()."""

from typing import Any, Literal

import altair as alt
import numpy as np
import pandas as pd
from scipy.cluster import hierarchy
from scipy.spatial.distance import squareform

from polisemi.display.labels import label
from polisemi.interface import check
from polisemi.interface.calls import public
from polisemi.interface.types import OneOrMore, Period
from polisemi.methods.spectrum.network import mean_proximity
from polisemi.methods.spectrum.result import Spectrum, check_spectrum
from polisemi.plots import style
from polisemi.plots.spectrum import choices

_MAX_ACTORS = 300
_SHADES = ["#F6EBC3", "#9CC5BD", "#2F6690"]  # none is white, which is for no position
_CELL, _LARGEST_CELL = 13, 36
_PAGE = 900  # the width that panels may fill side by side


@public
def textplot_spectrum_proximity(
    x: Spectrum,
    *,
    groups: choices.ActorGroups | None = None,
    order: Literal["group", "cluster"] | None = None,
    period: OneOrMore[Period] | None = None,
    n: int = 250,
    shrunken: bool = False,
) -> alt.ConcatChart:
    """Return a heat map of the cosines between actors, with a panel for each period.

    It is Figure 4 of Miller, Zhitomirsky-Geffet and Mitrani. It grows with the number of actors,
    so every name can be read. All panels have one order, and no position leaves a blank.

    Args:
        x: The result of `spectrum()`.
        groups: Show only these actors: a dict of lists, one list, or a column of the statements.
        order: "group", the default with `groups`, or "cluster", which puts close actors together.
        period: The periods to show, up to 12. By default all.
        n: Show this many of the most active actors, up to 300.
        shrunken: Compare the shrunken positions.

    >>> frame = pd.DataFrame({"country": list("AAB"), "topic": ["peace", "war", "war"]})
    >>> ps.textplot_spectrum_proximity(ps.spectrum(frame)).title.text
    'Who is close to whom'
    """
    order = ("cluster" if groups is None else "group") if order is None else order
    if order == "group" and groups is None:
        raise ValueError('order="group" needs groups, such as {"West": ["USA", "GBR"]}')
    parts, member = choices.panels(check_spectrum(x), period), choices.memberships(x, groups)
    everyone = choices.activity(parts).index
    if groups is not None:
        everyone = everyone[everyone.isin(member)]
    if not len(shown := everyone[: check.integer("n", n, 1, _MAX_ACTORS)]):
        raise ValueError("no actor in groups has a position in these periods: name others")
    if order == "group":
        shown = pd.Index([actor for actor in member if actor in shown])
    else:
        shown = _clustered(mean_proximity(list(parts.values()), shown, shrunken))

    names = [label(actor) for actor in shown]
    cells = {name: _cells(part, shown, shrunken) for name, part in parts.items()}
    lowest = min(table["cosine"].to_numpy().min(initial=0.9) for table in cells.values())
    scale = alt.Scale(range=_SHADES, domain=[float(lowest), 1])
    gap = 14 if member else 4  # which has room for the colours of the groups
    axis: dict[str, Any] = {"labelFontSize": 11, "labelLimit": 180}
    row = style.rows("actor", names).axis(**axis, labelPadding=gap)
    column = alt.X("other:N", scale=alt.Scale(domain=names), title=None).axis(**axis)
    side, charts = max(_CELL * len(shown), min(_LARGEST_CELL * len(shown), 300)), []
    for name, table in cells.items():
        tooltip = ["actor:N", "other:N", alt.Tooltip("cosine:Q", format=".3f")]
        shade = alt.Fill("cosine:Q", scale=scale, title=["Proximity", "(cosine)"])
        heat = style.chart(table).mark_rect()
        layers = [heat.encode(column, row, shade, tooltip=tooltip)]
        if member:
            bands = style.chart(
                pd.DataFrame({"actor": names, "other": names, "group": shown.map(member)})
            ).encode(**style.categories("group", member.values()))
            layers.append(bands.mark_rect(x=-10, x2=-3).encode(row))
            layers.append(bands.mark_rect(y=-10, y2=-3).encode(column))
        title = alt.Title(name, fontSize=13, offset=gap, frame="group")
        charts.append(alt.LayerChart(layer=layers, width=side, height=side, title=title))
    subtitle = choices.subtitle(len(shown), len(everyone), shrunken)
    whole = alt.ConcatChart(concat=charts, columns=max(_PAGE // (side + 60), 1))
    return style.finish(whole, "Who is close to whom", subtitle)


def _clustered(close: pd.DataFrame) -> "pd.Index[Any]":
    if len(close) < 3:
        return close.index
    distances = squareform(1 - close.fillna(close.mean()).fillna(0).to_numpy(), checks=False)
    tree = hierarchy.linkage(np.maximum(distances, 0), "average", optimal_ordering=True)
    return close.index[hierarchy.leaves_list(tree)]


def _cells(part: Spectrum, actors: "pd.Index[Any]", shrunken: bool) -> pd.DataFrame:
    close = part.proximity(actors=actors[actors.isin(part.counts.index)], shrunken=shrunken)
    names = [label(actor) for actor in close.index]
    pairs = pd.MultiIndex.from_product([names, names], names=["actor", "other"])
    return pairs.to_frame(index=False).assign(cosine=close.to_numpy().ravel().round(4))
