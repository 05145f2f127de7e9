"""textplot_xray()."""

from typing import Any, Literal

import altair as alt
import pandas as pd

from polisemi._tokens.kwic import is_kwic
from polisemi.interface import check
from polisemi.interface.calls import public
from polisemi.plots import palette, style
from polisemi.text.collation import alphabetical

_LIMITS = {"matches": 50_000, "documents": 500, "patterns": 30}


@public
def textplot_xray(
    *x: pd.DataFrame, scale: Literal["absolute", "relative"] | None = None, sort: bool = False
) -> style.Chart:
    """Return a chart of where in each document some patterns occur. R: `textplot_xray()`.

    Each document that has a match is a row, and each pattern a panel. With one document, the rows
    are the patterns.

    Args:
        *x: One or more results of `kwic()`, with up to 50,000 matches in 500 documents.
        scale: "absolute" counts tokens, and "relative" gives every document the same length. The
            default is "absolute" for one document and "relative" for several.
        sort: Order the documents by name.

    >>> toks = ps.tokens({"a": "tax and spend and tax", "b": "war and tax"})
    >>> ps.save_plot(ps.textplot_xray(ps.kwic(toks, "tax")), folder / "xray.svg")
    """
    frame = _matches(x)
    documents = frame["document"].unique()
    patterns = list(
        dict.fromkeys(str(p) for found in x for p in found["pattern"].sort_values().unique())
    )
    counts = {"matches": len(frame), "documents": len(documents), "patterns": len(patterns)}
    for what, count in counts.items():
        if count > _LIMITS[what]:
            raise ValueError(
                f"x has {count:,} {what}, and the plot can show {_LIMITS[what]:,}: call kwic() on "
                "fewer documents or patterns"
            )
    several = len(documents) > 1
    relative = several if scale is None else scale == "relative"
    frame["position"] = frame["token"] / frame["length"] if relative else frame["token"]
    frame["end"] = 1 if relative else frame["length"]

    # Every document has its strip in every panel, also where that pattern is absent.
    ends = frame.drop_duplicates("document")[["document", "end"]]
    strips = ends.merge(pd.DataFrame({"pattern": patterns}), how="cross")
    both = pd.concat([strips, frame.drop(columns=["end", "length"])])
    order = documents[alphabetical(documents.tolist())] if sort else documents
    rows = style.rows("document", order) if several else style.rows("pattern", patterns)
    axis: dict[str, Any] = {
        "title": "Position in the document" if relative else "Token",
        "scale": alt.Scale(domain=[0, float(ends["end"].max())], nice=False),
        "axis": alt.Axis(format=".0%" if relative else ",d", grid=False, tickCount=4),
    }
    base = style.chart().encode(y=rows)
    plot = alt.layer(
        base.mark_bar(color=palette.GRID, height=14).encode(x=alt.X("end:Q", stack=None, **axis)),
        base.mark_tick(size=14, thickness=1, opacity=1).encode(
            x=alt.X("position:Q", **axis), tooltip=["token:Q", "context:N"]
        ),
        data=style.data(both),
    ).properties(width=max(160, style.WIDTH // len(patterns)) if several else style.WIDTH)
    if not several:
        return style.finish(plot, str(documents[0]))
    return style.finish(plot.facet(column=alt.Column("pattern:N", title=None, sort=patterns)))


def _matches(kwics: tuple[pd.DataFrame, ...]) -> pd.DataFrame:
    parts = []
    for found in kwics or [None]:
        if found is None or not is_kwic(found):
            raise TypeError(
                f"x must be one or more results of kwic(), got {check.shown(found)}: pass each "
                "by itself, and do not join them first"
            )
        if found.empty:
            continue
        lengths = dict(found.attrs["r_attributes"]["ntoken"])
        columns = {
            "document": found["docname"].astype(str),
            "pattern": found["pattern"].astype(str),
            "token": found["from"],
            "length": found["docname"].map(lengths),
            "context": found["pre"].str[-40:]
            + " ["
            + found["keyword"]
            + "] "
            + found["post"].str[:40],
        }
        parts.append(pd.DataFrame(columns))
    if not parts:
        raise ValueError("x has no matches to plot: check the pattern that kwic() was given")
    return pd.concat(parts, ignore_index=True)
