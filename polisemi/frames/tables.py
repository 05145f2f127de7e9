"""DataFrames that stand for an R data frame with a class of its own, such as collocations."""

from typing import Any

import pandas as pd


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
