"""textplot_labels()."""

import altair as alt
import numpy as np
import pandas as pd

from polisemi.interface.calls import public
from polisemi.methods.labelling.result import TopicLabels, check_labels
from polisemi.plots import palette, style

_COLORS = {
    "clear match": palette.PRIMARY,
    "to review": palette.CONTRAST,
    "overridden": palette.NEUTRAL,
}


@public
def textplot_labels(labels: TopicLabels) -> style.Chart:
    """Return a chart of each topic's label, its score and the runner-up's score.

    Args:
        labels: The result of `label_topics()`. An overridden topic is grey, and its runner-up is
            the automatic label.

    >>> book = ps.codebook({"Health": "hospitals and doctors", "Defense": "the army at war"})
    >>> labels = ps.label_topics({"a": ["doctor", "hospital"], "b": ["war", "doctor"]}, book)
    >>> ps.save_plot(ps.textplot_labels(labels), folder / "labels.html")
    """
    table = check_labels(labels).table
    states = np.select([table["override"].notna(), table["review"]], [2, 1], 0)
    frame = pd.DataFrame(
        {
            "topic": table["topic"] + ": " + table["name"].fillna("no label"),
            "score": table["score"],
            "second": table["score"] - table["margin"],
            "automatic": table["automatic"].map(labels.label_names),
            "runner_up": table["runner_up"].map(labels.label_names),
            "shared": table["shared"],
            "state": np.array(list(_COLORS))[states],
        }
    )
    shown = [state for state in _COLORS if state in set(frame["state"])]
    scale = alt.Scale(domain=shown, range=[_COLORS[state] for state in shown])
    base = style.chart().encode(
        y=style.rows("topic", frame["topic"]),
        tooltip=[
            alt.Tooltip("automatic:N", title="Automatic label"),
            alt.Tooltip("score:Q", title="Score", format=".2f"),
            alt.Tooltip("runner_up:N", title="Runner-up"),
            alt.Tooltip("shared:N", title="Shared words"),
        ],
    )
    title = f"Score ({labels.settings['method']})"
    bars = base.mark_bar().encode(
        x=alt.X("score:Q", title=title), color=alt.Color("state:N", scale=scale, title=None)
    )
    ticks = base.mark_tick(color=palette.INK, thickness=2, opacity=1).encode(x="second:Q")
    plot = alt.layer(bars, ticks.transform_filter("datum.second > 0"), data=style.data(frame))
    return style.finish(plot, "Labels from the codebook", "The black mark is the runner-up's score")
