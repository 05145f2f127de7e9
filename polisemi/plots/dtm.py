"""textplot_word_path() and textplot_period_terms(), the plots of a dynamic topic model."""

import altair as alt
import numpy as np
import pandas as pd

from polisemi.interface import check
from polisemi.interface.calls import public
from polisemi.interface.types import OneOrMore, Period
from polisemi.models.dtm.model import DtmModel, check_dtm
from polisemi.models.dtm.paths import period_terms, word_path
from polisemi.models.periods import spelt
from polisemi.plots import docvars, lettering, palette, style
from polisemi.plots.lines import time_axis

_MOST_WORDS = 24
_COLUMNS, _MOST_COLUMNS = 6, 100


@public
def textplot_word_path(x: DtmModel, topic: str, words: OneOrMore[str] | None = None) -> style.Chart:
    """Return a chart of words' probabilities in a topic over time, as in Blei and Lafferty (2006).

    Args:
        x: A dynamic topic model.
        topic: The name of a topic.
        words: Up to 24 of the model's features. By default the six that drift most.

    >>> x = ps.dfm(ps.tokens(["tariff tariff deficit", "tariff deficit deficit"]))
    >>> model = ps.textmodel_dtm(x, 1, time=[1900, 2000], seed=1)
    >>> ps.save_plot(ps.textplot_word_path(model, "topic1", "tariff"), folder / "path.svg")
    """
    paths = word_path(x, topic, words)
    if (count := paths.shape[1]) > _MOST_WORDS:
        raise ValueError(f"the plot can have {_MOST_WORDS} words, got {count:,}: give fewer")
    periods = docvars.own_periods(x.periods, x.time_field)
    frame = pd.DataFrame(
        {
            "time": periods.levels.repeat(count),
            "period": np.repeat(periods.labels, count),
            "word": np.tile(paths.columns, len(periods.labels)),
            "probability": paths.groupby(periods.codes).mean().to_numpy().ravel(),
        }
    )
    dots = {"size": 24} if len(periods.labels) <= 30 else False
    lines = style.chart(frame).mark_line(point=dots, strokeWidth=2, strokeJoin="round")
    plot: style.Chart = lines.encode(
        x=time_axis(periods, 6),
        y=alt.Y("probability:Q", title="Probability in the topic").axis(format="~%"),
        tooltip=["word:N", "period:N", alt.Tooltip("probability:Q", format=".3~%")],
        **style.categories("word", paths.columns, mark="line"),
    )
    return style.finish(plot, topic)


@public
def textplot_period_terms(
    x: DtmModel, topic: str, n: int = 10, *, periods: OneOrMore[Period] | None = None
) -> style.Chart:
    """Return a chart of a topic's top terms, period by period, as in Blei and Lafferty (2006).

    A term stands out where the column before does not have it.

    Args:
        x: A dynamic topic model.
        topic: The name of a topic.
        n: The number of terms in each column, up to 100.
        periods: The periods to show. By default up to six, from the first to the last.

    >>> x = ps.dfm(ps.tokens(["tariff tariff deficit", "tariff deficit deficit"]))
    >>> model = ps.textmodel_dtm(x, 1, time=[1900, 2000], seed=1)
    >>> ps.save_plot(ps.textplot_period_terms(model, "topic1"), folder / "terms.svg")
    """
    names = np.array(spelt(check_dtm(x).periods))
    if periods is None:
        places = np.unique(np.linspace(0, len(names) - 1, _COLUMNS).round().astype(int))
    else:
        places = np.unique([x.place_of(period) for period in check.vector(periods)])
    if not 1 <= len(places) <= _MOST_COLUMNS:
        raise ValueError(f"periods must give 1 to {_MOST_COLUMNS} periods, got {len(places):,}")
    frame = period_terms(x, check.integer("n", n, 1, 100), select=check.text("topic", topic))
    column = x.periods[places].get_indexer(pd.Index(frame["period"]))
    frame = frame.assign(column=column, period=names[places][column])[column >= 0]
    is_new = (frame["column"] > 0) & (frame.groupby("term")["column"].diff() != 1)

    texts = [*frame["term"], *names[places]]
    widest = lettering.boxes(texts, np.full(len(texts), style.FONT_SIZE), palette.FONT)[:, 0].max()
    headings = alt.Axis(orient="top", labelAngle=0, labelFontWeight="bold", title=None)
    position = {
        "x": alt.X("period:N", scale=alt.Scale(domain=names[places].tolist()), axis=headings),
        "y": alt.Y("rank:O", title=None),
        "text": "term:N",
        "tooltip": ["term:N", "period:N", alt.Tooltip("probability:Q", format=".3~%")],
    }
    plot = alt.layer(
        style.chart(frame[~is_new]).mark_text().encode(**position),
        style.chart(frame[is_new])
        .mark_text(color=palette.PRIMARY, fontWeight="bold")
        .encode(**position),
    ).properties(width=alt.Step(float(widest) * 1.1 + 12))
    return style.finish(plot, topic, "Terms in bold are new since the column before")
