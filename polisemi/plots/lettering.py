"""Placing words so that none overlaps another. All measures are pixels, and y runs down."""

from collections.abc import Sequence
from typing import Any

import altair as alt
import numpy as np
import pandas as pd

from polisemi.compute.arrays import Flags, Floats
from polisemi.plots import palette, render, style

_SLACK = 1.04  # for a browser whose font is a little wider
_BATCH = 64
_SIDES = np.array([(0, -1), (0, 1), (1, 0), (-1, 0), (1, -1), (-1, -1), (1, 1), (-1, 1)])
_GAPS = np.arange(1, 80, 4)[:, None, None]


def boxes(words: Sequence[str], sizes: Any, font: str = palette.FONT) -> Floats:
    """Return the width and height that each word needs at its size."""
    sizes = np.broadcast_to(sizes, len(words))
    return np.column_stack([render.text_widths(words, font) * sizes * _SLACK + 3, sizes + 1.0])


class Spots:
    """Places to try in turn, each with its distances across and down to a box that is in the way.

    Those rule most places out for the next box, without a look at all the boxes.
    """

    def __init__(self, centres: Floats) -> None:
        self.centres, self.room = centres, np.full((2, len(centres)), np.inf)


class Board:
    """A plane on which boxes are put one by one."""

    def __init__(self) -> None:
        self.lows, self.highs = np.empty((0, 2)), np.empty((0, 2))

    def put(self, centre: Floats, box: Floats) -> None:
        """Take up the room of a box."""
        self.lows = np.vstack([self.lows, centre - box / 2])
        self.highs = np.vstack([self.highs, centre + box / 2])

    def room(self, box: Floats, centres: Floats) -> Floats:
        """Return the distances (2 x centres) to what is most in the way of a box at each centre."""
        low, high = centres.min(axis=0) - box, centres.max(axis=0) + box
        if not (near := ((self.highs > low) & (self.lows < high)).all(axis=1)).any():
            return np.full((2, len(centres)), np.inf)
        across, down = (
            np.maximum(low - at[:, None], at[:, None] - high)
            for at, low, high in zip(centres.T, self.lows[near].T, self.highs[near].T, strict=True)
        )
        worst = np.arange(len(centres)), np.maximum(across, down * (box[0] / box[1])).argmin(axis=1)
        return np.array([across[worst], down[worst]])

    def place(self, box: Floats, spots: Spots) -> Floats | None:
        """Put a box at the first of `spots` where it fits, and return that centre."""
        hopeful = np.flatnonzero(fits(box, spots.room))
        for start in range(0, len(hopeful), _BATCH):
            tried = hopeful[start : start + _BATCH]
            spots.room[:, tried] = room = self.room(box, spots.centres[tried])
            if len(free := tried[fits(box, room)]):
                self.put(centre := spots.centres[free[0]], box)
                return np.asarray(centre)
        return None


def fits(box: Floats, room: Floats) -> Flags:
    """Flag the places whose `room` is enough for a box."""
    return np.asarray((room[0] >= box[0] / 2) | (room[1] >= box[1] / 2))


def in_pixels(values: Floats, size: Any, margin: float, least: Any) -> tuple[Floats, Floats]:
    """Return where points fall in a plot of this size, and the low and high end of each axis.

    Labels are placed in pixels, so the scales must be known before anything is drawn. Each has a
    `margin`, as a share of the points' range, which counts as `least` if it is less.
    """
    spare = margin * np.ptp(values, axis=0).clip(least)
    low, high = values.min(axis=0) - spare, values.max(axis=0) + spare
    return abs([0, 1] - (values - low) / (high - low)) * size, np.column_stack([low, high])


def point_labels(points: pd.DataFrame, font: str = palette.FONT) -> list[alt.Chart]:
    """Draw each row's word as near to its point (x, y, diameter) as the others leave room.

    A line leads from the point to a word that is not close by.
    """
    if points.empty:
        return []
    places, diameters = points[["x", "y"]].to_numpy(float), points["diameter"].to_numpy(float)
    needed = boxes(points["word"].tolist(), points["size"].to_numpy(), font)
    board, centres = Board(), np.empty_like(places)
    for place, diameter in zip(places, diameters, strict=True):
        board.put(place, np.full(2, diameter))
    for i, box in enumerate(needed):
        tried = (places[i] + _SIDES * ((box + diameters[i]) / 2 + _GAPS)).reshape(-1, 2)
        found = board.place(box, Spots(tried))
        centres[i] = tried[0] if found is None else found

    ends = places.clip(centres - needed / 2, centres + needed / 2)
    far = np.hypot(*(ends - places).T) > diameters + 4
    leaders = pd.DataFrame(np.hstack([places, ends])[far], columns=["x", "y", "x2", "y2"])
    labels = points[["word", "size", "color"]].assign(x=centres[:, 0], y=centres[:, 1])
    halo = words(labels, font, stroke="white", strokeWidth=3, strokeJoin="round", aria=False)
    return [
        lines(leaders, color=palette.MUTED, strokeWidth=0.5, aria=False),
        halo,
        words(labels, font),
    ]


def as_given(**fields: str) -> dict[str, Any]:
    """Return encodings whose fields hold pixels, degrees or colours, and so need no scale."""
    encodings: dict[str, Any] = {}
    for channel, field in fields.items():
        encodings[channel] = {"field": field}
        if channel not in ("x2", "y2"):
            kind = "nominal" if channel == "color" else "quantitative"
            guide = "axis" if channel in ("x", "y") else "legend"
            encodings[channel] |= {"type": kind, "scale": None, guide: None}
    return {name: style.channel_class(name)(**own) for name, own in encodings.items()}


def lines(frame: pd.DataFrame, **look: Any) -> alt.Chart:
    """Draw a line from (x, y) to (x2, y2) for each row."""
    marks: alt.Chart = style.chart(frame).mark_rule(**look)
    return marks.encode(**as_given(x="x", y="y", x2="x2", y2="y2"))


def words(frame: pd.DataFrame, font: str = palette.FONT, **look: Any) -> alt.Chart:
    """Draw each row's word around (x, y), in its size and color."""
    marks: alt.Chart = style.chart(frame).mark_text(font=font, baseline="middle", **look)
    return marks.encode(text="word:N", **as_given(x="x", y="y", size="size", color="color"))
