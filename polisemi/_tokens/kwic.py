"""kwic()."""

from typing import Any

import numpy as np
import pandas as pd
import pyarrow.compute as pc

from polisemi._tokens.index import is_index, locate
from polisemi._tokens.kwic_table import Kwic, Lengths
from polisemi._tokens.object import Tokens
from polisemi._tokens.rows import as_text
from polisemi.compute.arrays import Positions
from polisemi.frames.tables import classed, has_class, table_of
from polisemi.interface import check
from polisemi.interface.calls import public
from polisemi.interface.types import ValueType
from polisemi.patterns.phrase import Pattern
from polisemi.text import strings


@public
def kwic(
    x: Tokens,
    pattern: Pattern | None = None,
    window: int = 5,
    *,
    valuetype: ValueType = "glob",
    separator: str = " ",
    case_insensitive: bool = True,
    index: pd.DataFrame | None = None,
) -> Kwic:
    """Return a DataFrame of each match with the words around it. R: `kwic()`.

    Its columns are docname, from, to, pre, keyword, post and pattern. Positions count from 1.

    Args:
        x: Tokens.
        pattern: Words, `phrase()`s or a dictionary, whose matches are listed by top key.
        window: The number of tokens on each side.
        valuetype: "glob", "regex" or "fixed".
        separator: What joins the tokens.
        case_insensitive: Ignore case when matching.
        index: Instead of a pattern, rows of what `index()` returned.

    >>> ps.kwic(ps.tokens("We cut the sales tax twice."), "tax*", window=2)
    Keyword-in-context with 1 match.
     [text1, 5] the sales | tax | twice.
    """
    check.instance("x", x, Tokens, "call tokens() first")
    window = min(check.integer("window", window, 0), len(x.ids))
    check.text("separator", separator)
    if pattern is not None:
        rows, table = locate(x, pattern, valuetype, case_insensitive)
    elif is_index(index):
        rows, table = _placed(x, index)
    else:
        raise TypeError(
            f"kwic() needs a pattern, or as index a result of index(), got {check.shown(index)}"
        )

    first, last = x.offsets[rows], x.offsets[rows + 1]
    starts, stops = first + table["from"].to_numpy() - 1, first + table["to"].to_numpy()
    if len(wrong := np.flatnonzero((starts < first) | (stops < starts) | (stops > last))):
        name, start, stop = table.iloc[wrong[0]][["docname", "from", "to"]]
        raise ValueError(f'"{name}" has no tokens {start} to {stop}: make the index from this x')
    spans = {
        "pre": (np.maximum(starts - window, first), starts),
        "keyword": (starts, stops),
        "post": (stops, np.minimum(stops + window, last)),
    }
    words = strings.from_python(["", *x.types])
    columns: dict[str, Any] = {name: table[name].array for name in ("docname", "from", "to")}
    columns |= {name: as_text(x.ids, words, *span, separator) for name, span in spans.items()}
    result = Kwic(table_of(columns | {"pattern": table["pattern"].array}))
    shown = pd.unique(rows)
    names = x.documents.names.take(shown).to_numpy(zero_copy_only=False)
    lengths = Lengths(zip(names, np.diff(x.offsets)[shown].tolist(), strict=True))
    classed(result, "kwic", ntoken=lengths)
    return result


@public
def is_kwic(x: object) -> bool:
    """Return whether `x` is a table that `kwic()` made. R: `is.kwic()`.

    >>> ps.is_kwic(ps.kwic(ps.tokens("Tax less"), "tax"))
    True
    """
    return has_class(x, "kwic")


def _placed(x: Tokens, index: Any) -> tuple[Positions, pd.DataFrame]:
    """Keep the rows of an index whose documents are in `x`, and return those documents' numbers."""
    rows = pc.index_in(strings.from_pandas(index["docname"]), x.documents.names)
    table = index[np.asarray(rows.is_valid())].reset_index(drop=True)
    table = table.astype({"from": np.int64, "to": np.int64})
    return np.asarray(rows.drop_null(), dtype=np.int64), table
