"""textplot_mosaic()."""

from typing import Any

import altair as alt
import numpy as np
import pandas as pd

from polisemi.frames.dates import read_times
from polisemi.interface import check
from polisemi.interface.calls import public
from polisemi.interface.messages import NONE_OF_THESE, arg, listing, suggestion, worded
from polisemi.interface.types import OneOrMore, Period
from polisemi.methods.unit_table import HasTopics, unit_topics
from polisemi.plots import style
from polisemi.plots.docvars import Split, groups

_WIDTH, _HEIGHT, _GAP = 640, 200, 3
_MOST_GROUPS, _MOST_PERIODS = 40, 12


@public
def textplot_mosaic(
    x: HasTopics,
    by: str,
    time: str | None = None,
    *,
    breaks: OneOrMore[Period] | None = None,
    select: OneOrMore[str | int] | None = None,
) -> style.Chart:
    """Return a mosaic of topics by group, with a panel for each period.

    This is Figure 8 of Watanabe and Zhou (2020). A tile's height is the topic's share of the
    group's sentences, and its width is the group's share of the period's. Sentences with no topic
    have a grey tile.

    Args:
        x: A fitted model, the result of `classify()`, or a table of units with a column "topic".
        by: The column of groups, such as countries.
        time: The column of periods.
        breaks: The numbers or dates at which new periods start, if `time` is finer than those.
        select: The groups to show. By default all.

    >>> sentences = pd.DataFrame(
    ...     {"topic": ["war", "tax", "tax"], "iso": ["US", "US", "FR"], "year": [1995, 2005, 2005]}
    ... )
    >>> plot = ps.textplot_mosaic(sentences, "iso", "year", breaks=[2002])
    >>> ps.save_plot(plot, folder / "mosaic.svg")
    """
    units = unit_topics(x)
    x = units.variables.assign(topic=units.topic)
    if x["topic"].isna().all():
        raise ValueError("no row of x has a topic")
    if select is not None:
        x = x[_selected(groups(x, by), select)]
    topics, columns, periods = _topics(x), groups(x, by), _periods(x, time, breaks)
    if len(columns.labels) > _MOST_GROUPS:
        raise ValueError(
            f'"{by}" has {len(columns.labels):,} groups, and {_MOST_GROUPS} fit: pass select='
        )
    if len(periods.labels) > _MOST_PERIODS:
        raise ValueError(
            f'"{time}" has {len(periods.labels):,} periods, and {_MOST_PERIODS} fit: join them '
            "with breaks="
        )
    codes = pd.DataFrame({"period": periods.codes, "group": columns.codes, "topic": topics.codes})
    counts = codes[(codes >= 0).all(axis=1)].value_counts().sort_index().reset_index()
    panels = [
        _panel(_tiles(cells), columns, topics, periods.labels[int(cells.period.iloc[0])])
        for _, cells in counts.groupby("period")
    ]
    title = f"Topics by {by}" + (f" and {time}" if time else "")
    return style.finish(alt.vconcat(*panels), title, "Width shows the number of sentences")


def _topics(x: pd.DataFrame) -> Split:
    split = groups(x, "topic")
    if (split.codes >= 0).all():
        return split
    labels = list(dict.fromkeys([*split.labels, NONE_OF_THESE]))
    codes = np.where(split.codes < 0, labels.index(NONE_OF_THESE), split.codes)
    return Split("topic", codes, pd.Index(labels), labels)


def _selected(split: Split, select: Any) -> Any:
    names = [str(name) for name in check.vector(select)]
    if not names:
        raise ValueError("select must name at least one group, or be None")
    for name in names:
        if name not in split.labels:
            raise ValueError(f'"{split.name}" is never "{name}": {suggestion(name, split.labels)}')
    return np.isin(split.codes, [split.labels.index(name) for name in names])


def _periods(x: pd.DataFrame, time: str | None, breaks: Any) -> Split:
    if time is None:
        if breaks is not None:
            raise ValueError("breaks needs a column to cut: name it with time=")
        return Split("", np.zeros(len(x), dtype=np.int64), pd.Index([""]), [""])
    if time not in x:
        raise ValueError(
            worded(t"{arg('time', time)} names no column: {suggestion(time, x.columns)}")
        )
    split = groups(x, time)
    if breaks is None:
        return split
    starts = check.vector(breaks)
    cuts = read_times("breaks", pd.Series(starts))
    times = read_times(f'"{time}"', pd.Series(split.levels))
    if cuts.hasnans or times.hasnans or cuts.dtype != times.dtype:
        raise ValueError(
            f'breaks and "{time}" must both be numbers, or both dates such as 2020-01-31, got '
            f"{listing(starts, 3)} and {listing(split.labels, 3)}"
        )
    places = np.searchsorted(np.sort(cuts), times, side="right")
    used, places = np.unique(places, return_inverse=True)
    spans = [split.levels[places == place] for place in range(len(used))]
    labels = [span[0] if len(span) == 1 else f"{span[0]} to {span[-1]}" for span in spans]
    return Split(time, np.append(places, -1)[split.codes], pd.Index(labels), labels)


def _tiles(cells: pd.DataFrame) -> pd.DataFrame:
    """Place one period's counts: left and right in pixels, top and bottom as shares."""
    sizes = cells.groupby("group")["count"].sum()
    widths = sizes / sizes.sum() * (_WIDTH - _GAP * (len(sizes) - 1))
    right = cells.group.map((widths + _GAP).cumsum() - _GAP)
    share = cells["count"] / cells.group.map(sizes)
    top = 1 - share.groupby(cells.group).cumsum() + share
    left = right - cells.group.map(widths)
    return cells.assign(left=left, right=right, share=share, top=top, bottom=top - share)


def _panel(tiles: pd.DataFrame, columns: Split, topics: Split, title: str) -> Any:
    tiles = tiles.assign(group=columns.levels[tiles.group], topic=topics.levels[tiles.topic])
    across = alt.Scale(domain=[0, _WIDTH], nice=False)
    down = alt.Scale(domain=[0, 1], nice=False)
    rectangles = style.chart(tiles).mark_rect(stroke="white", strokeWidth=0.5)
    rectangles = rectangles.encode(
        x=alt.X("left:Q", scale=across, axis=None),
        x2="right:Q",
        y=alt.Y("bottom:Q", scale=down, title=None, axis=alt.Axis(format="%", grid=False)),
        y2="top:Q",
        tooltip=["group:N", "topic:N", "count:Q", alt.Tooltip("share:Q", format=".1%")],
        **style.categories("topic", topics.labels),
    )
    names = tiles.drop_duplicates("group").assign(middle=lambda t: (t.left + t.right) / 2)
    fits = (names.group.str.len() * 0.65 * style.FONT_SIZE < names.right - names.left).all()
    turned: dict[str, Any] = {} if fits else {"angle": 270, "align": "right", "limit": 140}
    labels = style.chart(names[["group", "middle"]]).mark_text(baseline="middle", **turned)
    labels = labels.encode(x="middle:Q", y=alt.value(_HEIGHT + (12 if fits else 5)), text="group:N")
    heading = alt.Title(title, fontSize=style.FONT_SIZE + 1, offset=4)
    return (rectangles + labels).properties(width=_WIDTH, height=_HEIGHT, title=heading)
