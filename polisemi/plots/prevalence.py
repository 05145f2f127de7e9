"""textplot_prevalence()."""

from typing import Any

import altair as alt
import numpy as np
import pandas as pd

from polisemi.interface.calls import public
from polisemi.interface.messages import NONE_OF_THESE, plural, warn
from polisemi.interface.types import Categories
from polisemi.methods.unit_table import HasTopics, unit_topics
from polisemi.models.categorical import selected
from polisemi.plots import docvars, palette, style
from polisemi.plots.bars import bar_panels, in_panels
from polisemi.plots.shares import INTERVALS, ONE_DOCUMENT, UNCORRECTED, Shares, with_words

_TITLE = "Share of each topic"
_MOST_LINES = 4  # topics in one panel
_MOST_POINTS = 50_000


@public
def textplot_prevalence(
    x: HasTopics, *, by: str | None = None, time: str | None = None, select: Categories = None
) -> style.Chart:
    """Return a chart of the topics' shares: overall, by group, over time, or by both.

    Shares and their 95% intervals are those of `topic_shares()`, and are not corrected for the
    model's errors. For a topic model, a share is the mean of theta. Otherwise it is the share of
    units that were given the topic, and the rest are "none of these". R has no counterpart.

    Args:
        x: A fitted model, the result of `classify()`, or a table of units.
        by: The name of a docvar whose groups to compare.
        time: The name of a docvar of years, dates or ordered periods, which may be text. Many
            dates are joined into months or years. A dynamic model has its own periods, which are
            drawn unless only `by` is given.
        select: The topics to draw. By default all.

    >>> seeds = ps.dictionary({"economy": "tax*", "defense": "war"})
    >>> result = ps.classify(ps.data_corpus_inaugural[:20], seeds)
    >>> ps.save_plot(ps.textplot_prevalence(result, time="Year"), folder / "shares.svg")
    """
    units = unit_topics(x)
    topics, variables = list(map(str, units.topic.cat.categories)), units.variables
    groups = None if by is None else docvars.groups(variables, by)
    periods = None if time is None else docvars.periods(variables, time)
    model: Any = units.model
    if by is None and time is None and model is not None and model.periods is not None:
        periods = docvars.own_periods(model.time, model.time_field)

    codes, count = np.zeros(len(variables), np.int64), 1
    for split in filter(None, (groups, periods)):
        if missing := int((split.codes < 0).sum()):
            warn(f'left out {plural(missing, "row")} without a usable "{split.name}"')
        codes = np.where(
            (codes < 0) | (split.codes < 0), -1, codes * len(split.levels) + split.codes
        )
        count *= len(split.levels)
    if groups and periods and len(groups.levels) > len(palette.COLORS):
        raise ValueError(
            f'"{by}" has {len(groups.levels):,} groups, and a panel can have {len(palette.COLORS)} '
            "lines: keep fewer groups, or leave out time"
        )

    chosen = selected(topics, select)
    if periods and count * len(chosen) > _MOST_POINTS:
        raise ValueError(
            f"the plot would have {count * len(chosen):,} points, and can have {_MOST_POINTS:,}: "
            f'select fewer topics, or join the {len(periods.levels):,} periods of "{periods.name}"'
        )
    shares, topics = Shares.of(x, codes, count).only(chosen), with_words(model, topics)
    frame = pd.DataFrame(
        {"panel": np.repeat(np.take(topics, chosen), count), "order": np.repeat(chosen, count)}
    )
    frame[["value", "low", "high"]] = np.column_stack([figure.T.ravel() for figure in shares])
    levels = np.tile(np.arange(count), len(chosen))
    if groups:
        frame["label"] = np.take(groups.labels, levels // (count // len(groups.levels)))
    colors = palette.colors(topics)
    # A line or a panel for the rest would flatten the topics', which are often small.
    rest = 1 - units.mean_shares(np.zeros_like(codes), 1).sum() if select is None else 0
    has_rest = rest > 1e-9 and units.scale != "shares"
    notes = [UNCORRECTED] + [INTERVALS] * bool(frame["low"].notna().any())
    notes = ["; ".join(notes)] + [ONE_DOCUMENT] * shares.lacks_interval
    notes += [f"In all, {NONE_OF_THESE}: {rest:.1%}"] * bool(has_rest)
    if periods:
        places = levels % len(periods.levels)
        frame = frame.assign(time=periods.levels[places], period=np.take(periods.labels, places))
        frame["top"] = frame["high"].clip(upper=shares.reach)
        lines = _lines(frame.dropna(subset="value"), periods, groups, colors)
        return style.finish(lines, _TITLE, notes)
    if not groups:
        frame = frame.rename(columns={"panel": "label"})
        frame = frame.sort_values("value", ascending=False, kind="stable")
    bars = bar_panels(frame, "Share", number_format="~%", colors=colors, same_labels=True)
    return style.finish(bars, _TITLE, notes)


def _lines(
    frame: pd.DataFrame,
    periods: docvars.Split,
    groups: docvars.Split | None,
    colors: dict[str, str],
) -> style.Chart:
    topics = frame["panel"].unique().tolist()
    together = len(topics) <= (1 if groups else _MOST_LINES)
    encodings: dict[str, Any] = {
        "x": time_axis(periods, 6 if together else 3),
        "y": alt.Y("value:Q", title=f"Share of {topics[0]}" if len(topics) == 1 else "Share").axis(
            format="~%", tickCount=5 if together else 3
        ),
        "tooltip": [
            alt.Tooltip("label:N" if groups else "panel:N", title="name"),
            alt.Tooltip("period:N"),
            alt.Tooltip("value:Q", title="share", format=".1%"),
            *(alt.Tooltip(f"{end}:Q", format=".1%") for end in ("low", "high")),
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
    plot = alt.layer(line, band, *whiskers, dots, data=style.data(frame))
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
        axis.tickMinStep = 1
    return alt.X("time:Q", axis=axis, scale=alt.Scale(zero=False, nice=False))
