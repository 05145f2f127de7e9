"""A table as JSON, spelt as R's jsonlite spells it."""

import datetime
import json
import math
from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd

from polisemi.interface import check

_DECIMALS = 4
_quoted = json.JSONEncoder(ensure_ascii=False).encode


def json_records(table: pd.DataFrame, pretty: bool) -> str:
    """Return an array with an object for each row, which leaves out missing values."""
    if not len(table):
        return "[]"
    colon, outer, inner = (": ", "\n  ", "\n    ") if pretty else (":", "", "")
    columns = [
        _members(column, inner + _value(str(name)) + colon) for name, column in table.items()
    ]
    rows = (",".join(filter(None, members)) for members in zip(*columns, strict=True))
    return "[" + ",".join(f"{outer}{{{row}{outer}}}" for row in rows) + outer[:1] + "]"


def _members(column: "pd.Series[Any]", key: str) -> Iterable[str | None]:
    """Spell `"key":value` for each row that has a value."""
    # R gives times of day unless all are midnight.
    if column.dtype.kind == "M" and column.equals(column.dt.normalize()):
        column = column.dt.date
    may_hold_lists = column.dtype == object
    codes, values = (range(len(column)), column) if may_hold_lists else pd.factorize(column)
    members = [None if text == "null" else key + text for text in map(_value, values.tolist())]
    return np.array([*members, None], object)[codes]


def _value(value: Any) -> str:
    if isinstance(value, str):
        return _quoted(value).replace("</", "<\\/")
    if isinstance(value, bool | np.bool_):
        return str(value).lower()
    if isinstance(value, int | float | np.number):
        return _number(value)
    if isinstance(value, dict):
        return "{" + ",".join(f"{_value(str(k))}:{_value(v)}" for k, v in value.items()) + "}"
    if check.is_vector(value):
        return "[" + ",".join(map(_value, value)) + "]"
    if pd.isna(value):
        return "null"
    is_time = isinstance(value, datetime.datetime)
    return _value(f"{value:%Y-%m-%d %H:%M:%S}" if is_time else str(value))


def _number(value: Any) -> str:
    if isinstance(value, int | np.integer):
        return str(value)
    if not math.isfinite(value):
        return "null"
    if 1e-5 < abs(value) < 2**31 - 1:
        return f"{value:.{_DECIMALS}f}".rstrip("0").rstrip(".")
    digits = math.log10(max(abs(value), 10)) + _DECIMALS
    return f"{value:.{min(math.ceil(digits), 17)}g}"
