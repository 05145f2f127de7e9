"""textplot_scale1d() and textplot_influence()."""

from collections.abc import Mapping
from typing import Any

import altair as alt
import numpy as np
import pandas as pd

from polisemi.compute.arrays import Floats
from polisemi.display.labels import as_factor
from polisemi.interface import check
from polisemi.interface.calls import public
from polisemi.interface.messages import listing, warn
from polisemi.interface.types import Margin, OneOrMore, PerDocument
from polisemi.models.affinity.influence import Influence, InfluenceSummary
from polisemi.models.estimates import Estimates
from polisemi.models.kinds import DecompositionModel, ScalingModel
from polisemi.objects.documents import Documents
from polisemi.objects.grouping import per_document
from polisemi.plots import lettering, options, palette, style

_Z = 1.96
_MOST_ROWS = 300  # beyond which documents are too many to label
_MOST_LABELS = 100  # beyond which words stand at their points, and may overlap
_SIZE = style.WIDTH, round(1.4 * style.HEIGHT)
_FAINT = "#b3b3b3"


@public
def textplot_scale1d(
    x: ScalingModel | DecompositionModel | Estimates | pd.DataFrame,
    *,
    margin: Margin | None = None,
    doclabels: PerDocument | None = None,
    sort: bool = True,
    groups: PerDocument | None = None,
    highlighted: OneOrMore[str] | None = None,
    alpha: float = 0.7,
    highlighted_color: str = "black",
) -> style.Chart:
    """Return a chart of documents or features along one scale. R: `textplot_scale1d()`.

    Documents have 95% intervals where their errors are known. Beyond 300, only their tooltips
    name them.

    Args:
        x: A scaling model, its `positions()`, what `predict()` returns for wordscores or wordfish,
            or a decomposition, whose first dimension is shown.
        margin: "documents" or "features". By default features for a wordscores model, as in R,
            and otherwise documents.
        doclabels: A label for each document, or the name of a model's docvar.
        sort: Put the highest positions first, and the groups in the order of their medians.
        groups: Each document's group, or the name of a model's docvar. Each gets a panel.
        highlighted: Features to stand out.
        alpha: The opacity of the other features.
        highlighted_color: The colour of those that stand out.

    >>> model = ps.textmodel_wordfish(ps.dfm(ps.tokens(ps.data_corpus_inaugural[-6:])))
    >>> ps.save_plot(ps.textplot_scale1d(model, groups="Party"), folder / "positions.svg")
    """
    if (margin or (x.plotted_margin if isinstance(x, ScalingModel) else None)) == "features":
        if not isinstance(x, ScalingModel):
            raise ValueError('margin="features" takes a fitted scaling model, such as wordscores')
        chosen = [] if highlighted is None else check.texts("highlighted", highlighted)
        color = options.color("highlighted_color", highlighted_color)
        return _features(x.word_places(), chosen, check.number("alpha", alpha, 0, 1), color)

    table = _intervals(x)
    documents = Documents.of_rows(table.index, unique=table.index.is_unique)
    if isinstance(x, ScalingModel | DecompositionModel) and len(x.data) == len(table):
        documents = x.data.documents
    labels = table.index if doclabels is None else per_document(documents, "doclabels", doclabels)
    frame = table.reset_index(drop=True).assign(label=list(map(str, labels)))
    order: list[str] = []
    if groups is not None:
        codes, levels = as_factor(per_document(documents, "groups", groups))
        order = [*levels.to_pylist(), "NA"]
        frame["group"] = np.array(order)[codes]
        if sort:
            medians = frame.groupby("group")["position"].median()
            order = medians.sort_values(ascending=False, kind="stable").index.tolist()
    frame = frame[np.isfinite(frame["position"])]
    if frame.empty:
        raise ValueError("no document has a position to plot")
    if sort:
        frame = frame.sort_values("position", ascending=False, kind="stable")
    title = x.position_title if isinstance(x, ScalingModel) else ScalingModel.position_title
    return _documents(frame.assign(row=np.arange(len(frame))), order, title)


def _intervals(x: object) -> pd.DataFrame:
    """Return each document's "position", with the "lower" and "upper" bound if they are known."""
    fit: Any = x
    error: Any = np.nan
    if isinstance(x, ScalingModel):
        table = x.positions()
        fit, error = table["position"], table["error"]
    elif isinstance(x, DecompositionModel):
        fit = x.coordinates().iloc[:, 0]
    elif isinstance(x, pd.DataFrame) and "position" in x:
        fit, error = x["position"], x.get("error", np.nan)
    elif isinstance(x, Mapping) and "fit" in x:
        fit, error = x["fit"], x.get("se.fit", np.nan)
        if isinstance(fit, pd.DataFrame):
            return fit[["fit", "lwr", "upr"]].set_axis(["position", "lower", "upper"], axis=1)
    if not (isinstance(fit, pd.Series) and pd.api.types.is_numeric_dtype(fit)):
        raise TypeError(f"x must be a scaling model or its predictions, got {check.shown(x)}")
    reach = _Z * np.asarray(error)
    return pd.DataFrame({"position": fit, "lower": fit - reach, "upper": fit + reach})


def _documents(frame: pd.DataFrame, groups: list[str], title: str) -> style.Chart:
    named, numbers = len(frame) <= _MOST_ROWS, ["position", "lower", "upper"]
    y = alt.Y("label:N" if named else "row:O", title=None).sort(field="row", op="min")
    base = style.chart().encode(
        y=y.axis(grid=True, gridDash=[1, 3]) if named else y.axis(None),
        tooltip=["label:N", *(alt.Tooltip(f"{name}:Q", format=".3~f") for name in numbers)],
    )
    x = alt.X("position:Q", title=title).scale(zero=False).axis(grid=False)
    layers = [base.mark_point(size=36 if named else 8).encode(x=x)]
    if frame["lower"].notna().any():
        layers.insert(0, base.mark_rule(color=palette.MUTED).encode(x="lower:Q", x2="upper:Q"))
    height = alt.Step(style.ROW if named else 2 * style.HEIGHT / len(frame))
    plot = alt.layer(*layers, data=style.data(frame)).properties(width=style.WIDTH, height=height)
    if not groups:
        return style.finish(plot)
    header = alt.Header(labelAngle=0, labelAlign="left")
    panels = alt.Row("group:N", sort=groups, title=None, header=header)
    whole: style.Chart = style.finish(
        plot.facet(row=panels, spacing=14).resolve_scale(y="independent")
    )
    return whole


def _features(places: pd.DataFrame, chosen: list[str], alpha: float, color: str) -> style.Chart:
    frame = places.set_axis(["x", "y"], axis=1).assign(feature=places.index)
    frame = frame[np.isfinite(frame["x"]) & np.isfinite(frame["y"])]
    if frame.empty:
        raise ValueError("no feature can be plotted: the model was saved without its documents")
    marked = frame["feature"].isin(chosen)
    if absent := [word for word in chosen if word not in frame.index]:
        warn(f"the model has no place for the highlighted {listing(absent)}")
    layers = [
        _scatter(frame[~marked], *places.columns).mark_text(color=_FAINT, opacity=alpha),
        _scatter(frame[marked], *places.columns).mark_text(color=color, fontWeight="bold"),
    ]
    plot = alt.layer(*(layer.encode(text="feature:N") for layer in layers))
    return style.finish(plot.properties(width=_SIZE[0], height=_SIZE[1]))


def _scatter(frame: pd.DataFrame, across: str, up: str, ends: Floats | None = None) -> alt.Chart:
    """Place rows by "x" and "y". `ends` has a row for each axis."""
    x: dict[str, Any] = {"padding": 40} if ends is None else {"domain": ends[0].tolist()}
    y: dict[str, Any] = {"padding": 12} if ends is None else {"domain": ends[1].tolist()}
    numbers = {"x": across, "y": up}
    tips: list[Any] = [alt.Tooltip(f"{k}:Q", title=v, format=".3~f") for k, v in numbers.items()]
    return style.chart(frame).encode(
        x=alt.X("x:Q", title=across).scale(zero=False, nice=False, **x).axis(grid=False),
        y=alt.Y("y:Q", title=up).scale(zero=False, nice=False, **y).axis(grid=False),
        tooltip=["feature:N", *tips],
    )


@public
def textplot_influence(x: Influence | InfluenceSummary, *, n: int | None = 30) -> style.Chart:
    """Return a chart of each word's influence against its rate. R: `textplot_influence()`.

    A word has the colour of the class that it favours.

    Args:
        x: The result of `influence()`, or its summary.
        n: How many of the most influential words to spell out. None spells out all.

    >>> x = ps.dfm(ps.tokens(ps.data_corpus_inaugural[-4:]))
    >>> found = ps.influence(ps.predict(ps.textmodel_affinity(x, ["a", "b", None, None])))
    >>> ps.save_plot(ps.textplot_influence(found), folder / "influence.svg")
    """
    if not isinstance(x, Influence | InfluenceSummary):
        raise TypeError(f"x must be the result of influence(), got {check.shown(x)}")
    words = (x.summary() if isinstance(x, Influence) else x).to_pandas()
    words = words[words["count"] > 0].sort_values("median", ascending=False, kind="stable")
    columns = {"x": np.log10(words["rate"]), "y": 100 * words["median"], "side": words["direction"]}
    frame = pd.DataFrame(columns).assign(feature=words.index)
    if frame.empty:
        raise ValueError("the documents have none of the model's features")
    count = len(frame) if n is None else check.integer("n", n, 0)
    places, ends = lettering.in_pixels(frame[["x", "y"]].to_numpy(), _SIZE, 0.08, 1e-3)
    sides, titles = (
        words["direction"].cat.categories,
        ("log10(median rate)", "Median influence × 100"),
    )
    rest, front = (
        _scatter(part, *titles, ends).encode(**style.categories("side", sides, mark="point"))
        for part in (frame[count:], frame[:count])
    )
    layers = [rest.mark_point(size=12, opacity=0.6), front.mark_point(size=24)]
    if count > _MOST_LABELS:
        layers[1] = front.mark_text().encode(text="feature:N")
    else:
        colors = frame["side"].astype(str).map(palette.colors(sides))
        looks: dict[str, Any] = {"diameter": 6, "size": style.FONT_SIZE, "color": colors}
        labels = frame.assign(x=places[:, 0], y=places[:, 1], word=frame["feature"], **looks)
        layers += lettering.point_labels(labels[:count])
    return style.finish(alt.layer(*layers).properties(width=_SIZE[0], height=_SIZE[1]))
