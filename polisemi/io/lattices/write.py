"""Saving a lattice as a table of concepts, or as a graph for Graphviz."""

import re
from typing import Any

import pandas as pd

from polisemi.interface.calls import public
from polisemi.io.tables.write import write_table
from polisemi.methods.lattice.labels import abridged, reduced_labels
from polisemi.methods.lattice.lattice import ConceptLattice, check_lattice
from polisemi.storage.files import PathLike, as_path, replacing

_NAMES_IN_DOT = 20
_CONTROL = re.compile(r"[\0-\x1f\x7f]")
# In a quoted label Graphviz still reads escapes such as \N, and entities such as &lt;.
_DOT_ESCAPES = str.maketrans({"\\": "\\\\", '"': '\\"', "&": "&amp;"})


@public
def write_lattice(x: ConceptLattice, path: PathLike) -> None:
    """Save a lattice as a table with a row for each concept, or as a graph in Graphviz's DOT.

    The table has the columns of `x.concepts`, with "; " between names, and the numbers of each
    concept's `upper` and `lower` covers. The graph has reduced labels and the sizes of extents.

    Args:
        x: A lattice.
        path: A name that ends in .csv, .xlsx or .parquet, or in .dot or .gv.

    >>> lattice = ps.concept_lattice(ps.dfm(ps.tokens(["tax", "tax war"])))
    >>> ps.write_lattice(lattice, folder / "concepts.csv")
    >>> print((folder / "concepts.csv").read_text("utf-8"))
    "concept","extent","intent","support","stability","log_stability","upper","lower"
    0,"text1; text2","tax",2,0.5,1,"","1"
    1,"text2","tax; war",1,1,inf,"0",""
    """
    check_lattice(x)
    if (target := as_path(path)).suffix.lower() in (".dot", ".gv"):
        with replacing(target) as draft:
            draft.write_text(_dot(x), "utf-8", newline="")
    else:
        write_table(_table(x), path)


def _table(x: ConceptLattice) -> pd.DataFrame:
    above: list[list[str]] = [[] for _ in range(len(x))]
    below: list[list[str]] = [[] for _ in range(len(x))]
    for upper, lower in x.arrays.covers.tolist():
        above[lower].append(str(upper))
        below[upper].append(str(lower))
    table = x.concepts
    lists: dict[str, Any] = {**table[["extent", "intent"]], "upper": above, "lower": below}
    return table.assign(**{name: list(map("; ".join, rows)) for name, rows in lists.items()})


def _dot(x: ConceptLattice) -> str:
    lines = ["digraph lattice {", "  node [shape=box, style=rounded];", "  edge [dir=none];"]
    labels = reduced_labels(x).itertuples()
    for (concept, attributes, objects), support in zip(labels, x.arrays.supports, strict=True):
        parts = [*abridged(attributes, _NAMES_IN_DOT), f"[{support}]"]
        parts += abridged(objects, _NAMES_IN_DOT)
        label = "\\n".join(_CONTROL.sub(" ", part).translate(_DOT_ESCAPES) for part in parts)
        lines.append(f'  {concept} [label="{label}"];')
    lines += [f"  {upper} -> {lower};" for upper, lower in x.arrays.covers.tolist()]
    return "\n".join([*lines, "}", ""])
