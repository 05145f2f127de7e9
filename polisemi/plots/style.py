"""The one look of all plots.

A plot starts with `chart(frame)` and ends with `finish(...)`. Name the frame's columns yourself,
and put a user's column names only in titles: Vega-Lite reads dots and brackets in a field's name
as a path. Nothing here changes Altair's global settings.
"""

import json
from collections.abc import Callable, Iterable
from itertools import cycle, islice
from typing import Any, cast

import altair as alt
import pandas as pd

from polisemi.plots.escaping import as_text
from polisemi.plots.palette import COLORS, DISTINCT, FONT, GRID, INK, MUTED, PRIMARY, colors

Chart = (
    alt.Chart
    | alt.LayerChart
    | alt.FacetChart
    | alt.ConcatChart
    | alt.HConcatChart
    | alt.VConcatChart
)

WIDTH, HEIGHT = 520, 320
ROW = 18  # the height of a labelled row, such as a bar
FONT_SIZE = 12

# Neither length divides the number of colours, so a colour comes back with another shape or dash.
_SHAPES = ("circle", "square", "triangle-up", "diamond", "cross", "triangle-down", "triangle-left")
_DASHES = ([1, 0], [7, 3], [2, 2], [9, 3, 2, 3])
_LINE_KEY: dict[str, Any] = {"symbolType": "stroke", "symbolSize": 400, "symbolStrokeWidth": 2}

_JOINTS = ("concat", "hconcat", "vconcat")
_LABELS = {"labelColor": INK, "labelFontSize": FONT_SIZE, "labelLimit": 280}
_TITLES = {"titleColor": MUTED, "titleFontSize": FONT_SIZE, "titleFontWeight": "normal"}
_LOOK: dict[str, Any] = {
    "font": FONT,
    "background": "white",
    "padding": 12,
    "view": {"stroke": None, "continuousWidth": WIDTH, "continuousHeight": HEIGHT, "step": ROW},
    "title": {
        "anchor": "start",
        "color": INK,
        "fontSize": 15,
        "subtitleColor": MUTED,
        "offset": 12,
    },
    "axis": {**_LABELS, **_TITLES, "gridColor": GRID, "domainColor": MUTED, "tickColor": MUTED},
    "axisDiscrete": {"ticks": False, "domain": False, "labelPadding": 6},
    "axisQuantitative": {"tickCount": 6},
    "legend": {**_LABELS, **_TITLES, "symbolLimit": 60, "symbolOpacity": 1},
    "header": {**_LABELS, **_TITLES, "labelFontWeight": "bold"},
    "mark": {"color": PRIMARY},
    "text": {"color": INK, "fontSize": FONT_SIZE},
    "point": {"filled": True, "size": 50, "opacity": 1},
    "range": {
        "category": list(COLORS),
        "symbol": list(_SHAPES),
        "heatmap": {"scheme": "blues"},
        "ramp": {"scheme": "blues"},
        "diverging": {"scheme": "blueorange"},
    },
}
_CONFIG = alt.Config(**_LOOK)


class _Joinable:
    """Lets finished charts be joined by `|` and `&`, and resized, where Altair would refuse."""

    def __or__(self, other: Any) -> Any:
        return _joined(alt.hconcat, self, other)

    def __and__(self, other: Any) -> Any:
        return _joined(alt.vconcat, self, other)

    def properties(self, **properties: Any) -> Any:
        """Set properties. In a chart of several panels, `width` and `height` are each panel's."""
        size = {name: properties.pop(name) for name in properties.keys() & {"width", "height"}}
        return _sized(alt.Chart.properties(cast("Any", self), **properties), size)


def _sized(plot: Any, size: dict[str, Any]) -> Any:
    plot = plot.copy(deep=False)
    if isinstance(plot, alt.FacetChart):
        plot.spec = _sized(plot.spec, size)
    elif joint := next((key for key in _JOINTS if plot._get(key) is not alt.Undefined), None):
        plot[joint] = [_sized(part, size) for part in plot[joint]]
    else:
        plot = alt.Chart.properties(plot, **size)
    return plot


def _channel(name: str, value: Any) -> Any:
    if isinstance(value, list):
        return [_channel(name, item) for item in value]
    return kind(value) if isinstance(value, str) and (kind := channel_class(name)) else value


def channel_class(name: str) -> Any:
    """Return Altair's class for a channel such as "strokeWidth", if it has one."""
    return getattr(alt, name[0].upper() + name[1:], None)


# Under their own names in this module, so that they can be pickled.
class _Single(_Joinable, alt.Chart):
    def encode(self, *args: Any, **channels: Any) -> Any:
        """Altair would go through its whole schema to find the class of each plain value."""
        return super().encode(*args, **{name: _channel(name, v) for name, v in channels.items()})


class _Layers(_Joinable, alt.LayerChart): ...


class _Facets(_Joinable, alt.FacetChart): ...


class _Grid(_Joinable, alt.ConcatChart): ...


class _Row(_Joinable, alt.HConcatChart): ...


class _Column(_Joinable, alt.VConcatChart): ...


def _joined(join: Callable[..., Any], *charts: Any) -> Any:
    parts = [part.copy(deep=False) for part in charts]
    for part in parts:
        part.config = alt.Undefined
    own = dict.fromkeys(("color", "shape", "size", "strokeDash", "opacity"), "independent")
    whole = finish(join(*parts, spacing=40).resolve_scale(**own))
    whole.config = charts[0].config
    return whole


def data(frame: pd.DataFrame) -> dict[str, Any]:
    """Return a table as inline data, to which Altair's limit of 5,000 rows does not apply."""
    rows = frame.to_json(orient="records", date_format="iso", double_precision=15)
    return {"values": tuple(json.loads(rows))}  # which Altair does not copy at every step


def chart(frame: pd.DataFrame | None = None, **properties: Any) -> alt.Chart:
    """Start a chart of a table, or a layer that shares one. State each type, as in "share:Q"."""
    return _Single(alt.Undefined if frame is None else data(frame), **properties)


def categories(
    field: str,
    levels: Iterable[object],
    *,
    mark: str = "bar",
    title: str | None = None,
    legend: bool = True,
) -> dict[str, Any]:
    """Return the encodings that tell apart the `levels` of a column of strings, in their order.

    Use it as `.encode(**categories("topic", topics, mark="line"))`. Beyond seven levels, a "point"
    also gets a shape and a "line" a dash. Other marks get only a colour, so with that many levels
    name them on an axis, or give each its own panel.
    """
    chosen = colors(levels)

    def encoding(kind: Any, values: Iterable[Any]) -> Any:
        scale = alt.Scale(domain=list(chosen), range=list(islice(cycle(values), len(chosen))))
        key = alt.Legend(**(_LINE_KEY if mark == "line" else {})) if legend else None
        return kind(field=field, type="nominal", scale=scale, title=title, legend=key)

    encodings = {"color": encoding(alt.Color, chosen.values())}
    if len(chosen) > DISTINCT and mark == "point":
        encodings["shape"] = encoding(alt.Shape, _SHAPES)
    if len(chosen) > DISTINCT and mark == "line":
        encodings["strokeDash"] = encoding(alt.StrokeDash, _DASHES)
    return encodings


def whole_ticks(values: "pd.Index[Any]", most: int) -> int:
    """Return a count of ticks that fall on whole numbers, which tickMinStep does not ensure."""
    return int(min(most, max(values.max() - values.min(), 1))) if len(values) else most


def rows(field: str, levels: Iterable[object], title: str | None = None) -> alt.Y:
    """Return a y axis with a row for each level, from the top. Unlike `sort=`, it takes many."""
    domain = list(dict.fromkeys(map(str, levels)))
    return alt.Y(field=field, type="nominal", scale=alt.Scale(domain=domain), title=title)


def finish[C: Chart](
    plot: C, title: str | None = None, subtitle: str | list[str] | None = None
) -> C:
    """Give a whole chart, after any layering or faceting, its look and its title."""
    finished = cast("C", plot.copy(deep=True, ignore=["data"]))  # as_text() copies those
    for kind in _Joinable.__subclasses__():
        if type(plot) in kind.__bases__:
            object.__setattr__(finished, "__class__", kind)
    finished.config = _CONFIG.copy()
    if title is not None:
        finished.title = alt.Title(title, subtitle=subtitle or alt.Undefined)
    as_text(finished)
    return finished
