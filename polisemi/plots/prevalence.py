"""textplot_prevalence()."""

from collections.abc import Callable
from typing import Any

import altair as alt
import numpy as np
import pandas as pd

from polisemi.compute.arrays import Floats, Positions
from polisemi.interface import check
from polisemi.interface.calls import public
from polisemi.interface.messages import NONE_OF_THESE, plural, warn
from polisemi.methods.seeds.classification import Classification
from polisemi.models.base import Model, predict, selected
from polisemi.models.dtm.model import DtmModel
from polisemi.models.prevalence import prevalence
from polisemi.models.topic_model import TopicModel
from polisemi.plots import docvars, palette, style
from polisemi.plots.bars import bar_panels, in_panels
from polisemi.plots.shares import docvars_of, shares

_MOST_LINES = 4  # topics in one panel
_MOST_POINTS = 50_000
_Measure = Callable[[Positions, int], Floats]  # from each row's level to levels x topics


@public
def textplot_prevalence(
    x: Classification | Model, *, by: str | None = None, time: str | None = None, select: Any = None
) -> style.Chart:
    """Return a chart of the topics' shares: overall, by group, over time, or by both.

    For a topic model, a share is that of `prevalence()`. Otherwise it is the share of sentences,
    or other units, that were given the topic, and the rest are "none of these". R has no
    counterpart.

    Args:
        x: The result of `classify()`, or a fitted model.
        by: The name of a docvar whose groups to compare.
        time: The name of a docvar of years, dates or ordered periods, which may be text. Many
            dates are joined into months or years. A dynamic model has its own periods, which are
            drawn unless only `by` is given.
        select: The topics to draw. By default all.

    >>> seeds = ps.dictionary({"economy": "tax*", "defense": "war"})
    >>> result = ps.classify(ps.data_corpus_inaugural[:20], seeds)
    >>> ps.save_plot(ps.textplot_prevalence(result, time="Year"), folder / "shares.svg")
    """
    topics, variables, measure = _source(x)
    groups = None if by is None else docvars.groups(variables, by)
    periods = None if time is None else docvars.periods(variables, time)
    if isinstance(x, DtmModel) and by is None and time is None:
        periods = docvars.own_periods(x.time, x.time_field)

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
    frame = pd.DataFrame(
        {
            "panel": np.repeat(np.take(topics, chosen), count),
            "order": np.repeat(chosen, count),
            "value": measure(codes, count)[:, chosen].T.ravel(),
        }
    )
    levels = np.tile(np.arange(count), len(chosen))
    if groups:
        frame["label"] = np.take(groups.labels, levels // (count // len(groups.levels)))
    colors = palette.colors(topics)
    # A line or a panel for the rest would flatten the topics', which are often small.
    rest = 1 - measure(np.zeros_like(codes), 1).sum() if select is None else 0
    has_rest = rest > 1e-9 and not isinstance(x, TopicModel)
    heading = ("Share of each topic", f"In all, {NONE_OF_THESE}: {rest:.1%}") if has_rest else ()
    if periods:
        places = levels % len(periods.levels)
        frame = frame.assign(time=periods.levels[places], period=np.take(periods.labels, places))
        return style.finish(_lines(frame.dropna(subset="value"), periods, groups, colors), *heading)
    if not groups:
        frame = frame.rename(columns={"panel": "label"})
        frame = frame.sort_values("value", ascending=False, kind="stable")
        if has_rest:
            last = pd.DataFrame({"label": [NONE_OF_THESE], "value": [rest]})
            frame, heading = pd.concat([frame[["label", "value"]], last], ignore_index=True), ()
    bars = bar_panels(frame, "Share", number_format=".0%", colors=colors, same_labels=True)
    return style.finish(bars, *heading)


def _source(x: Any) -> tuple[list[str], pd.DataFrame, _Measure]:
    """Return the topics, the docvars, and how to work out shares."""
    if isinstance(x, Classification):
        topic, variables = x.topics["topic"], docvars_of(x)
    elif not isinstance(x, Model):
        raise TypeError(
            f"x must be a fitted model or the result of classify(), got {check.shown(x)}"
        )
    elif not len(x.data):
        raise ValueError("the model was saved without its documents: apply it to some first")
    elif isinstance(x, TopicModel):

        def measure(codes: Positions, count: int) -> Floats:
            return prevalence(x, codes).reindex(range(count)).to_numpy()

        return list(map(str, x.theta.columns)), x.data.documents.variables, measure
    else:
        topic, variables = predict(x), x.data.documents.variables
    return list(map(str, topic.cat.categories)), variables, lambda *split: shares(topic, *split)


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
    base = style.chart(frame).encode(**encodings)
    # Outlined dots share the lines' legend, which filled ones would turn into a legend of dots.
    dots = base.mark_point(
        filled=False, size=4 if len(periods.levels) <= 30 else 1, strokeWidth=2.5
    )
    plot = alt.layer(base.mark_line(strokeWidth=1.5, strokeJoin="round"), dots)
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
