"""textplot_keyness()."""

from typing import Any

import altair as alt
import numpy as np
import pandas as pd

from polisemi.interface import check
from polisemi.interface.calls import public
from polisemi.interface.types import OneOrMore
from polisemi.plots import options, palette, render, style

_MEASURES = {
    "chi2": "Chi-squared",
    "G2": "Likelihood ratio (G²)",
    "pmi": "Pointwise mutual information",
    "exact": "Log odds ratio",
}
_MOST = 500


@public
def textplot_keyness(
    x: pd.DataFrame,
    *,
    show_reference: bool = True,
    show_legend: bool = True,
    n: int = 20,
    min_count: float = 2,
    margin: float = 0.05,
    color: OneOrMore[str] = (palette.PRIMARY, palette.NEUTRAL),
    labelcolor: str = palette.INK,
    labelsize: float = 4,
    font: str | None = None,
) -> style.Chart:
    """Return a chart of the features most typical of each side. R: `textplot_keyness()`.

    Odds ratios are drawn as logarithms. An infinite one has a full bar and the mark ∞.

    Args:
        x: The result of `textstat_keyness()`.
        show_reference: Also show the features of the reference, to the left.
        show_legend: Name the two sides.
        n: The number of features on each side.
        min_count: Leave out features that occur less often on both sides together.
        margin: The least room for the labels, as a share of the range of the bars.
        color: The colours of the target and the reference.
        labelcolor: The colour of the features' names.
        labelsize: Their size, and so that of the bars, in millimetres as in R.
        font: Their font.

    >>> x = ps.dfm(ps.tokens({"left": "wage wage wage tax", "right": "tax tax tax war"}))
    >>> ps.save_plot(ps.textplot_keyness(ps.textstat_keyness(x)), folder / "keyness.svg")
    """
    check.number("margin", margin, 0)
    size = check.number("labelsize", labelsize, 1, 100) * options.MILLIMETRE
    font, fills = options.font("font", font), (options.colors("color", color) * 2)[:2]
    frame = key_features(x, check.integer("n", n, 1, _MOST), min_count, show_reference)
    measure, sides = measure_of(x), sides_of(x)

    infinite = np.isinf(frame["keyness"])
    full = 1.1 * np.abs(frame["keyness"][~infinite].to_numpy()).max(initial=0) or 1.0
    frame["keyness"] = frame["keyness"].clip(-full, full)
    frame["label"] = frame["feature"].mask(infinite, frame["feature"] + " (∞)")
    frame["row"] = np.arange(len(frame))

    low, high = min(frame["keyness"].min(), 0), max(frame["keyness"].max(), 0)
    unit = (high - low or 1) / style.WIDTH  # of keyness in a pixel
    room = np.maximum(
        (render.text_widths(frame["label"], font) * size + 8) * unit, 2 * margin * full
    )
    ends = frame["keyness"] + np.where(frame["side"] == sides[0], room, -room)
    domain = [min(ends.min(), 0), max(ends.max(), 0)]

    base = style.chart(frame).encode(
        x=alt.X("keyness:Q", title=_MEASURES[measure]).scale(domain=domain, nice=False),
        y=alt.Y("row:O", axis=None),
        tooltip=[
            "feature:N",
            alt.Tooltip("score:Q", title=measure, format=".3~f"),
            "n_target:Q",
            "n_reference:Q",
        ],
    )
    legend = alt.Legend(orient="top", title=None) if show_legend and show_reference else None
    fill = alt.Color("side:N", scale=alt.Scale(domain=sides, range=fills), legend=legend)
    look = {"color": options.color("labelcolor", labelcolor), "fontSize": size, "font": font}
    looks: list[Any] = [look | {"align": "left", "dx": 4}, look | {"align": "right", "dx": -4}]
    labels = [
        base.transform_filter(alt.FieldEqualPredicate(field="side", equal=side))
        .mark_text(**lettering)
        .encode(text="label:N")
        for side, lettering in zip(sides, looks, strict=True)
    ]
    plot = alt.layer(base.mark_bar().encode(color=fill), *labels)
    width = round((domain[1] - domain[0]) / unit)
    return style.finish(plot.properties(width=width, height=alt.Step(size * 1.4)))


def measure_of(x: Any) -> str:
    """Check for a table of keyness, and return the name of its column of scores."""
    if isinstance(x, pd.DataFrame) and {"feature", "n_target", "n_reference"} <= set(x):
        for name in _MEASURES:
            if name in x:
                return name
    raise TypeError(f"x must be the result of textstat_keyness(), got {check.shown(x)}")


def sides_of(x: pd.DataFrame) -> list[str]:
    """Return the names of the target and the reference."""
    names = list(map(str, x.attrs.get("r_attributes", {}).get("groups", ())))
    return names if len(set(names)) == 2 else ["target", "reference"]


def key_features(x: pd.DataFrame, n: int, min_count: float, reference: bool) -> pd.DataFrame:
    """Return each side's `n` most typical features, from the highest keyness to the lowest."""
    measure = measure_of(x)
    frame = x[["feature", "n_target", "n_reference"]].assign(score=x[measure])
    with np.errstate(divide="ignore"):
        frame["keyness"] = np.log(x[measure]) if measure == "exact" else x[measure]
    counts = frame["n_target"] + frame["n_reference"]
    frame = frame[(counts >= check.number("min_count", min_count, 0)) & (frame["feature"] != "")]
    frame = frame.sort_values("keyness", ascending=False, kind="stable")
    target, other = sides_of(x)
    right = frame[frame["keyness"] >= 0].head(n).assign(side=target)
    left = frame[frame["keyness"] < 0].tail(n if reference else 0).assign(side=other)
    if right.empty and left.empty:
        raise ValueError(f"no feature to plot occurs {min_count:g} times or more: lower min_count")
    return pd.concat([right, left], ignore_index=True)
