"""Small line charts, one for each topic, drawn without the plotting libraries."""

from collections.abc import Iterator, Mapping

import numpy as np
from markupsafe import Markup

from polisemi.compute.arrays import Floats
from polisemi.plots.docvars import Split
from polisemi.plots.shares import Shares

_LEFT, _RIGHT, _TOP, _BOTTOM = 40, 292, 8, 118
_TOPS = (0.01, 0.02, 0.04, 0.06, 0.1, 0.16, 0.2, 0.3, 0.4, 0.5, 0.6, 0.8, 1.0)
_PANEL = Markup(
    '<figure style="--topic:{}"><figcaption dir="auto">{}</figcaption>'
    '<svg viewBox="0 0 300 140" role="img" aria-label="{}">{}</svg></figure>'
)
_LEVEL = Markup(
    '<path d="M{0},{1}H{2}"/><text x="{0}" y="{1}" dx="-6" dy="4" text-anchor="end">{3:.3g}%</text>'
)
_TICK = Markup(
    '<path d="M{0:.1f},{1}v4"/><text x="{0:.1f}" y="{1}" dy="17" text-anchor="{2}">{3}</text>'
)
_LINE = Markup('<polyline{} points="{}"/>')
_BAND = Markup('<polygon points="{}"/>')
_POINT = Markup('<circle cx="{:.1f}" cy="{:.1f}"><title>{}: {:.1%}{}</title></circle>')


def trends(
    time: Split, shares: Shares, colors: Mapping[str, str], dashed: Floats | None = None
) -> Markup:
    """Return a panel for each topic's shares in two or more periods, all on one scale.

    `colors` has the topics' titles, in order, and `dashed` other shares to compare.
    """
    kind = time.levels.dtype.kind
    places = np.arange(len(time.levels)) if kind == "O" else time.levels.to_numpy().astype(float)
    xs = np.interp(places, places[[0, -1]], [_LEFT, _RIGHT])
    highest = max(shares.reach, 0 if dashed is None else dashed.max())
    top = next((top for top in _TOPS if top >= highest), 1)

    axes = [
        _LEVEL.format(_LEFT, _BOTTOM + (_TOP - _BOTTOM) * part, _RIGHT, 100 * top * part)
        for part in (0, 0.5, 1)
    ]
    ticks = {0: "start", len(xs) - 1: "end"}
    distances = np.abs(xs - (_LEFT + _RIGHT) / 2)
    if distances.min() < 20 and max(map(len, time.labels)) <= 10:
        ticks[int(distances.argmin())] = "middle"
    axes += [_TICK.format(xs[i], _BOTTOM, side, time.labels[i][:20]) for i, side in ticks.items()]

    def height(values: Floats) -> Floats:
        return np.interp(values, [0, top], [_BOTTOM, _TOP])

    def marks(topic: int) -> Iterator[Markup]:
        share, low, high = (figure[:, topic] for figure in shares)
        bounded = np.flatnonzero(~np.isnan(low))
        for run in filter(len, np.split(bounded, np.flatnonzero(np.diff(bounded) > 1) + 1)):
            back = run[::-1]
            yield _BAND.format(_points(xs[[*run, *back]], height(np.append(high[run], low[back]))))
        if dashed is not None:
            yield _LINE.format(Markup(' class="dashed"'), _points(xs, height(dashed[:, topic])))
        yield _LINE.format("", _points(xs, height(share)))
        for i in np.flatnonzero(~np.isnan(share)):
            interval = "" if np.isnan(low[i]) else f" ({low[i]:.1%} to {high[i]:.1%})"
            yield _POINT.format(xs[i], height(share[i]), time.labels[i], share[i], interval)

    panels = (
        _PANEL.format(
            color, title, f"The share of {title} by {time.name}", Markup().join([*axes, *marks(i)])
        )
        for i, (title, color) in enumerate(colors.items())
    )
    radius = 3 if len(xs) <= 30 else 1.5
    return Markup('<div class="trends" style="--dot:{}px">{}</div>').format(
        radius, Markup().join(panels)
    )


def _points(xs: Floats, ys: Floats) -> str:
    return " ".join(f"{x:.1f},{y:.1f}" for x, y in zip(xs, ys, strict=True) if not np.isnan(y))
