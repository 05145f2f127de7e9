"""textplot_prevalence()."""

from typing import Any

import numpy as np
import pandas as pd

from polisemi.interface.calls import public
from polisemi.interface.messages import NONE_OF_THESE, plural, warn
from polisemi.interface.types import Categories
from polisemi.methods.unit_table import HasTopics, unit_topics
from polisemi.models.categorical import selected
from polisemi.plots import docvars, palette, style
from polisemi.plots.bars import bar_panels
from polisemi.plots.lines import share_lines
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
        frame = frame.dropna(subset="value")
        together = frame["panel"].nunique() <= (1 if groups else _MOST_LINES)
        lines = share_lines(frame, periods, groups, colors, together=together)
        return style.finish(lines, _TITLE, notes)
    if not groups:
        frame = frame.rename(columns={"panel": "label"})
        frame = frame.sort_values("value", ascending=False, kind="stable")
    bars = bar_panels(frame, "Share", number_format="~%", colors=colors, same_labels=True)
    return style.finish(bars, _TITLE, notes)
