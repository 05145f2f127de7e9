"""textplot_speech()."""

import altair as alt
import numpy as np
import pandas as pd

from polisemi._dfm.object import Dfm
from polisemi.interface import check
from polisemi.interface.calls import public
from polisemi.interface.messages import suggestion
from polisemi.interface.types import OneOrMore, PerDocument
from polisemi.methods.seeds.smooth import averaged_with_neighbours, scores_of, topics_for
from polisemi.methods.unit_table import HasTopics
from polisemi.models.categorical import selected
from polisemi.plots import palette, style
from polisemi.stats.units import Units, units_of

_WIDTH = 640
_MOST_POINTS = 1000  # on a line


@public
def textplot_speech(
    x: HasTopics | Dfm,
    document: str | int,
    *,
    m: int = 3,
    select: OneOrMore[str] | None = None,
    groups: PerDocument | None = None,
) -> style.Chart:
    """Return a plot of the topics' scores along one document, under a strip of the best topic.

    This is Figure 5 of Watanabe and Zhou (2020), with the first and last sentences kept. In a
    document of over 1,000 sentences, each point is the mean of a stretch of them.

    Args:
        x: A model, a classification or their scores. With `groups`, as in `smooth_topics()`.
        document: The document's name.
        m: The window of `smooth_topics()`. Pass 0 for the scores as they are, which suits a
            model that has used the context already.
        select: The topics to draw. By default all, or the seven that lead most often.

    >>> scores = pd.DataFrame({"tax": [3, 0, 3], "war": [0, 1, 0]}, index=["a.1", "a.2", "a.3"])
    >>> ps.save_plot(ps.textplot_speech(scores, "a", m=1), folder / "speech.svg")
    """
    m = check.integer("m", m, 0)
    scores, described = scores_of(x)
    units = units_of(described, groups)
    names, document = [str(name) for name in units.names], str(document)
    if document not in names:
        raise ValueError(f'there is no document "{document}": {suggestion(document, names)}')
    rows = units.order[units.codes[units.order] == names.index(document)]
    alone = Units(pd.Index([document]), np.zeros_like(rows), np.arange(len(rows)))
    table = averaged_with_neighbours(scores.iloc[rows], alone, m).rename(columns=str)
    step = (len(rows) - 1) // _MOST_POINTS + 1
    table = table.groupby(np.arange(len(rows)) // step * step + 1).mean().rename_axis("sentence")

    best = topics_for(x, table)
    topics = table.columns[selected(table.columns, select)]
    if select is None:
        topics = topics[topics.isin(best.value_counts().index[: palette.DISTINCT])]
    long = table[topics].set_axis(range(len(topics)), axis=1).stack(future_stack=True).reset_index()
    long = long.set_axis(["sentence", "topic", "score"], axis=1)
    long["topic"] = topics[long.topic]
    leading = best[best.isin(topics)].astype(str).rename("topic").reset_index()

    stops = (leading.sentence + step).clip(upper=len(rows) + 1)
    along = alt.Scale(domain=[0.5, len(rows) + 0.5], nice=False, zero=False)
    strip = (
        style.chart(leading.assign(start=leading.sentence - 0.5, stop=stops - 0.5))
        .mark_rect()
        .encode(
            x=alt.X("start:Q", scale=along, axis=None),
            x2="stop:Q",
            tooltip=["sentence:Q", "topic:N"],
            **style.categories("topic", topics, legend=False),
        )
        .properties(width=_WIDTH, height=14)
    )
    lines = (
        style.chart(long, width=_WIDTH, height=260)
        .mark_line(strokeWidth=1.5, point=len(rows) == 1)
        .encode(
            x=alt.X("sentence:Q", title="Sentence", scale=along, axis=alt.Axis(tickMinStep=1)),
            y=alt.Y("score:Q", title="Score"),
            **style.categories("topic", topics, mark="line"),
        )
    )
    notes = [f"Smoothed with m = {m}"] if m else []
    if step > 1:
        notes.append(f"Means of {step:,} sentences")
    if len(topics) < table.shape[1]:
        notes.append(f"{len(topics)} of {table.shape[1]} topics")
    plot: style.Chart = alt.vconcat(strip, lines, spacing=6).resolve_scale(color="independent")
    return style.finish(plot, f"Topics along {document}", ". ".join(notes))
