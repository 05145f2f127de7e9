"""Making DataFrames, and marking those that have a class of their own in R."""

from collections.abc import Mapping
from typing import Any

import pandas as pd
import pyarrow as pa

from polisemi.compute.arrays import Positions
from polisemi.text import strings


def table_of(columns: Mapping[Any, Any], index: "pd.Index[Any] | None" = None) -> pd.DataFrame:
    """Make a table that may share these columns, of which those from Arrow hold text.

    pandas would spend most of the time on finding the type of their names.
    """
    arrays = (strings.to_column(c) if isinstance(c, pa.Array) else c for c in columns.values())
    table = pd.DataFrame(dict(enumerate(arrays)), index, copy=False)
    if columns:
        table.columns = strings.index_of(list(columns))
    return table


def word_table(words: "pd.Index[Any]", places: Positions, columns: "pd.Index[Any]") -> pd.DataFrame:
    """Make a table that has in each of `columns` the `words` at one row of `places`."""
    size, flat = places.shape[1], strings.from_pandas(words).take(places.ravel())
    parts = (flat.slice(i * size, size) for i in range(len(places)))
    return table_of(dict(enumerate(parts))).set_axis(columns, axis=1)


def classed(table: pd.DataFrame, *classes: str, **attributes: Any) -> pd.DataFrame:
    """Mark a table with the classes that precede "data.frame" in R, and with R's attributes.

    pandas keeps the marks through subsetting. It saves them as JSON, so they must be plain values.
    """
    table.attrs |= {"r_class": list(classes), "r_attributes": attributes}
    return table


def has_class(value: object, name: str) -> bool:
    """Tell whether a table, list or sparse matrix has this R class, made here or read from R."""
    marks = value.attrs if isinstance(value, pd.DataFrame) else getattr(value, "__dict__", {})
    return name in marks.get("r_class", ())


def index_as_columns(table: pd.DataFrame) -> pd.DataFrame:
    """Move an index into columns, except the levels that are columns already."""
    levels = [i for i, name in enumerate(table.index.names) if name is None or name not in table]
    return (table.reset_index(level=levels) if levels else table).reset_index(drop=True)
