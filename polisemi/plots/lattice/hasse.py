"""textplot_lattice()."""

from collections.abc import Iterator
from typing import Any

import altair as alt
import numpy as np
import pandas as pd

from polisemi.interface import check
from polisemi.interface.calls import public
from polisemi.interface.messages import arg, plural, worded
from polisemi.methods.lattice.context import FormalContext
from polisemi.methods.lattice.labels import abridged, reduced_labels
from polisemi.methods.lattice.lattice import ConceptLattice, check_lattice
from polisemi.plots import palette, style
from polisemi.plots.lattice.boxes import FONT_SIZES, PADDING, Box, Line, listed, wrapped
from polisemi.plots.lattice.layers import Placed, place

MAX_DRAWN = 200
_ON_HOVER = 60  # names, as many as fit in a window
_INHERITED = 3  # attributes that a box with none of its own repeats from above
_LOOKS: dict[str, dict[str, Any]] = {
    "attribute": {"fontWeight": "bold"},
    "words": {},
    "support": {"fontWeight": "bold", "color": "white"},
    "object": {"color": palette.MUTED},
}


@public
def textplot_lattice(
    x: ConceptLattice,
    *,
    max_attributes: int = 6,
    max_objects: int | None = None,
    reduced: bool = True,
    title: str | None = None,
) -> style.Chart:
    """Return the Hasse diagram of a lattice of up to 200 concepts, as an Altair chart.

    A concept's box shows the size of its extent. It has the attributes in bold in it and in all
    boxes above it, and the objects in grey in it and in all boxes below. Hovering lists up to 60.
    Paper: Novokreshchenova et al. (2010), Figures 1 to 3.

    Args:
        x: A lattice, usually from `lattice_prune()`.
        max_attributes: How many attributes a box names before it counts the rest.
        max_objects: The same for objects. By default 3 if they are entities or at most 30, and
            otherwise 0, which leaves them to hovering.
        reduced: Name an attribute only in the highest boxes that have it, and an object only in
            the lowest. Otherwise each box names its whole intent and extent.
        title: By default the number of concepts.

    >>> lattice = ps.concept_lattice(ps.dfm(ps.tokens(["tax war", "tax aid"])))
    >>> ps.save_plot(ps.textplot_lattice(lattice), folder / "lattice.svg")
    """
    if not len(check_lattice(x)):
        fix = worded(t"lower {arg('min_support')} or {arg('min_stability')}")
        raise ValueError(worded(t"the lattice has no concepts: {fix}"))
    if len(x) > MAX_DRAWN:
        raise ValueError(
            f"a diagram holds up to {MAX_DRAWN} concepts, and the lattice has {len(x):,}: "
            "keep the most stable with lattice_prune(x, 30)"
        )
    most = check.integer("max_attributes", max_attributes, 1)
    if max_objects is None:
        max_objects = 3 if len(x.context.objects) <= 30 or _objects(x) == "entities" else 0
    most_objects = check.integer("max_objects", max_objects, 0)
    concepts = x.concepts
    labels = reduced_labels(x) if reduced else concepts[["intent", "extent"]]
    boxes = [
        _box(x, attributes, intent, support, objects, most, most_objects)
        for (attributes, objects), (intent, support) in zip(
            labels.values, concepts[["intent", "support"]].values, strict=True
        )
    ]
    widths, heights = np.array([(box.width, box.height) for box in boxes]).T
    placed = place(widths, heights, x.arrays.covers)

    frames = _corners(placed.x, placed.y, widths, heights)
    edges = pd.DataFrame(
        [
            (edge, step, *point, bool(concepts["support"][x.arrays.covers[edge, 1]]))
            for edge, route in enumerate(placed.routes)
            for step, point in enumerate(route)
        ],
        columns=["edge", "step", "x", "y", "held"],
    )
    lines = pd.DataFrame(_lines(boxes, placed), columns=["role", "text", "x", "y", "width"])
    sizes = lines[lines["role"] == "support"]
    details = _details(concepts, x.context)
    corners = {"x": alt.X("x:Q", scale=None), "y": alt.Y("y:Q", scale=None)}
    rectangle = corners | {"x2": "x2:Q", "y2": "y2:Q"}

    def edge_layer(held: bool, color: str) -> Any:
        paths = style.chart(edges[edges["held"] == held]).mark_line(color=color, strokeWidth=1)
        return paths.encode(**corners, detail="edge:N", order="step:Q")

    plot = alt.layer(
        edge_layer(False, palette.GRID),  # those to a bottom without objects say little
        edge_layer(True, palette.MUTED),
        style.chart(frames)
        .mark_rect(fill="white", stroke=palette.NEUTRAL, cornerRadius=5)
        .encode(**rectangle),
        style.chart(_corners(sizes["x"], sizes["y"], sizes["width"] + 8, 16))
        .mark_rect(cornerRadius=3)
        .encode(**rectangle),
        *(
            style.chart(lines[lines["role"] == role])
            .mark_text(fontSize=size, limit=alt.expr("datum.width + 6"), **_LOOKS[role])
            .encode(**corners, text="text:N")
            for role, size in FONT_SIZES.items()
        ),
        style.chart(frames.join(details))
        .mark_rect(fill="transparent")
        .encode(**rectangle, tooltip=[f"{name}:N" for name in details]),
        width=round(max([frames["x2"].max(), *edges["x"]])),
        height=round(frames["y2"].max()),
    )
    title = _title(x) if title is None else check.text("title", title)
    held = "its attributes and those of all boxes above it" if reduced else "its attributes"
    return style.finish(plot, title, f"A box counts the {_objects(x)} that have {held}.")


def _box(
    x: ConceptLattice,
    attributes: tuple[str, ...],
    intent: tuple[str, ...],
    support: int,
    objects: tuple[str, ...],
    most: int,
    most_objects: int,
) -> Box:
    words = x.context.topic_words
    # An empty bottom gathers the attributes of all the concepts that were pruned.
    if not support and len(attributes) > (most if x.kept is None else 0):
        lines = [Line("words", plural(len(attributes), "more attribute"))]
    elif not attributes and 0 < len(intent) <= _INHERITED:  # or the box would be blank
        first, *others = x.context.spelt(intent)
        lines = [
            line
            for name in (first, *(f"+ {name}" for name in others))
            for line in wrapped("words", [name])
        ]
    elif words and len(attributes) <= 2:
        lines = [
            line
            for name in attributes
            for line in wrapped("attribute", [name]) + wrapped("words", words[name].split(", "))
        ]
    else:
        lines = listed(abridged(x.context.spelt(attributes), most))
    lines.append(Line("support", f"{support:,}"))
    return Box(lines + wrapped("object", abridged(objects, most_objects) if most_objects else []))


def _lines(boxes: list[Box], placed: Placed) -> Iterator[tuple[str, str, float, float, float]]:
    for box, x, y in zip(boxes, placed.x, placed.y, strict=True):
        top = y - box.height / 2 + PADDING / 2
        for line in box.lines:
            yield line.role, line.text, x, top + line.height / 2, line.width
            top += line.height


def _corners(x: Any, y: Any, width: Any, height: Any) -> pd.DataFrame:
    return pd.DataFrame(
        {"x": x - width / 2, "x2": x + width / 2, "y": y - height / 2, "y2": y + height / 2}
    )


def _details(concepts: pd.DataFrame, context: FormalContext) -> pd.DataFrame:
    """Return what hovering shows."""

    def joined(names: tuple[str, ...]) -> str:
        return ", ".join(abridged(names, _ON_HOVER))

    return pd.DataFrame(
        {
            "concept": concepts.index,
            "attributes": concepts["intent"].map(context.described).map(joined),
            "objects": concepts["extent"].map(joined),
            "stability": concepts["stability"].map("{:.4g}".format),
            "log stability": concepts["log_stability"].map("{:.2f}".format),
        }
    )


def _title(x: ConceptLattice) -> str:
    concepts = plural(len(x), "concept" if x.kept is None else "most stable concept")
    return f"The {concepts}"


def _objects(x: ConceptLattice) -> str:
    settings = x.context.settings
    return (
        "entities" if settings.get("kind") == "entity_topics" else settings.get("unit", "objects")
    )
