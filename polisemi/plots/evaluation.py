"""textplot_evaluation()."""

import altair as alt

from polisemi.interface import check
from polisemi.interface.calls import public
from polisemi.plots import style
from polisemi.stats.evaluation import Evaluation

_MOST_ROWS = 150


@public
def textplot_evaluation(x: Evaluation) -> style.Chart:
    """Return a plot of each coded topic's F1, with its interval.

    Args:
        x: The result of `evaluate_topics()`.

    >>> result = ps.evaluate_topics(["war", "tax", "tax"], ["war", "war", "tax"], seed=1)
    >>> ps.save_plot(ps.textplot_evaluation(result), folder / "f1.svg")
    """
    topics = check.instance("x", x, Evaluation, "call evaluate_topics()").topics
    coded = topics[topics.coded > 0]
    shown = coded.nlargest(_MOST_ROWS, "coded").sort_values("f1", ascending=False, kind="stable")
    table = shown[["coded", "f1", "f1_low", "f1_high"]].assign(topic=shown.index)
    rows = style.chart(table).encode(y=style.rows("topic", table.topic))
    ranges = rows.mark_rule().encode(x="f1_low:Q", x2="f1_high:Q")
    plot: style.Chart = ranges + rows.mark_point().encode(
        x=alt.X("f1:Q", title="F1", scale=alt.Scale(domain=[0, 1])),
        tooltip=["topic:N", "coded:Q", alt.Tooltip("f1:Q", format=".3f")],
    )
    notes = [f"The {len(shown)} most often coded"] if len(shown) < len(coded) else []
    if table.f1_low.notna().any():
        source = f"{x.codes:,} coded units" if x.codes else f"resampling {x.documents:,} documents"
        notes.append(f"{x.level * 100:g}% intervals from {source}")
    return style.finish(plot, "F1 by topic", ". ".join(notes))
