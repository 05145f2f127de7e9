"""Small line charts, one for each topic, drawn without the plotting libraries."""

from collections.abc import Mapping

import numpy as np
from markupsafe import Markup

from polisemi.compute.arrays import Floats
from polisemi.plots.docvars import Split

_LEFT, _RIGHT, _TOP, _BOTTOM = 40, 292, 8, 118
_TOPS = (0.01, 0.02, 0.04, 0.06, 0.1, 0.16, 0.2, 0.3, 0.4, 0.5, 0.6, 0.8, 1.0)
_PANEL = Markup(
    '<figure style="--topic:{}"><figcaption dir="auto">{}</figcaption>'
    '<svg viewBox="0 0 300 140" role="img" aria-label="{}">'
    "{}{}{}</svg></figure>"
)
_LEVEL = Markup(
    '<path d="M{0},{1}H{2}"/><text x="{0}" y="{1}" dx="-6" dy="4" text-anchor="end">{3:.3g}%</text>'
)
_TICK = Markup(
    '<path d="M{0:.1f},{1}v4"/><text x="{0:.1f}" y="{1}" dy="17" text-anchor="{2}">{3}</text>'
)
_LINE = Markup('<polyline{} points="{}"/>')
_POINT = Markup('<circle cx="{:.1f}" cy="{:.1f}"><title>{}: {:.1%}</title></circle>')


def trends(
    time: Split,
    shares: Mapping[str, Floats],
    colors: Mapping[str, str],
    dashed: Mapping[str, Floats] | None = None,
) -> Markup:
    """Return a panel for each topic's shares in two or more periods, all on one scale.

    `dashed` has other shares of the same topics, to compare.
    """
    kind = time.levels.dtype.kind
    places = np.arange(len(time.levels)) if kind == "O" else time.levels.to_numpy().astype(float)
    xs = np.interp(places, places[[0, -1]], [_LEFT, _RIGHT])
    highest = max(values.max() for values in (*shares.values(), *(dashed or {}).values()))
    top = next(top for top in _TOPS if top >= highest)

    axes = [
        _LEVEL.format(_LEFT, _BOTTOM + (_TOP - _BOTTOM) * part, _RIGHT, 100 * top * part)
        for part in (0, 0.5, 1)
    ]
    ticks = {0: "start", len(xs) - 1: "end"}
    distances = np.abs(xs - (_LEFT + _RIGHT) / 2)
    if distances.min() < 20 and max(map(len, time.labels)) <= 10:
        ticks[int(distances.argmin())] = "middle"
    axes += [_TICK.format(xs[i], _BOTTOM, side, time.labels[i][:20]) for i, side in ticks.items()]

    def drawn(values: Floats, attribute: str = "") -> Markup:
        ys = np.interp(values, [0, top], [_BOTTOM, _TOP])
        points = " ".join(map("{:.1f},{:.1f}".format, xs, ys, strict=True))
        return _LINE.format(Markup(attribute), points)

    panels = []
    for topic, values in shares.items():
        ys = np.interp(values, [0, top], [_BOTTOM, _TOP])
        line = (drawn(dashed[topic], ' class="dashed"') if dashed else Markup()) + drawn(values)
        points = Markup().join(map(_POINT.format, xs, ys, time.labels, values, strict=True))
        label = f"The share of {topic} by {time.name}"
        panels.append(_PANEL.format(colors[topic], topic, label, Markup().join(axes), line, points))
    radius = 3 if len(xs) <= 30 else 1.5
    return Markup('<div class="trends" style="--dot:{}px">{}</div>').format(
        radius, Markup().join(panels)
    )
