"""Reading a column as numbers."""

from typing import Any

import pandas as pd

from polisemi.interface.old_pandas import IS_OLD


def to_numbers(values: "pd.Series[Any]") -> "pd.Series[Any]":
    """Return the values as numbers. One that is none is missing."""
    if IS_OLD and values.dtype.kind == "O":  # a hash such as 4e492493924924 ends the process
        values = values.mask(values.astype(str).str.contains(r"[eE][-+]?\d{9}", na=False))
    return pd.to_numeric(values, errors="coerce")  # noqa: TID251
