"""textplot_frequency()."""

import pandas as pd

from polisemi._dfm.object import Dfm
from polisemi.interface import check
from polisemi.interface.calls import public
from polisemi.interface.types import Groups
from polisemi.plots import style
from polisemi.plots.bars import bar_panels
from polisemi.stats.frequency import textstat_frequency


@public
def textplot_frequency(
    x: Dfm | pd.DataFrame, n: int = 20, groups: Groups | None = None
) -> style.Chart:
    """Return a chart of the most frequent features, with a panel for each group.

    It draws what R's `textstat_frequency()` counts.

    Args:
        x: A dfm, or the result of `textstat_frequency()`.
        n: The number of features in each panel.
        groups: For a dfm, a docvar's name or a value for each document.

    >>> x = ps.dfm(ps.tokens(["tax and spend", "tax tax"]))
    >>> ps.save_plot(ps.textplot_frequency(x, 2), folder / "frequency.svg")
    """
    n = check.integer("n", n, 1)
    if isinstance(x, Dfm):
        x = textstat_frequency(x, n + 1, groups, force=True)  # one more, in case of padding
    elif not (isinstance(x, pd.DataFrame) and {"feature", "frequency", "group"} <= set(x)):
        raise TypeError(
            f"x must be a dfm or the result of textstat_frequency(), got {check.shown(x)}"
        )
    elif groups is not None:
        raise ValueError("x is already counted: pass groups to textstat_frequency() instead")
    top = x[x["feature"] != ""].sort_values("frequency", ascending=False, kind="stable")
    top = top.groupby("group").head(n)
    if top.empty:
        raise ValueError("x has no features to plot")
    frame = pd.DataFrame({"label": top["feature"], "value": top["frequency"]})
    if list(order := x["group"].unique()) != ["all"]:
        frame["panel"] = pd.Categorical(top["group"], order)
        frame = frame.sort_values("panel", kind="stable")
    return style.finish(bar_panels(frame, "Frequency", number_format=",.6~r"))
