"""A table as JSON, spelt as R's jsonlite spells it."""

import datetime
import json
import math
import numbers
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from polisemi.core import check, strings
from polisemi.core.strings import Strings

_DECIMALS = 4
_ESCAPED = r'["\\\x00-\x1f]|</'
_quoted = json.JSONEncoder(ensure_ascii=False).encode


def json_records(table: pd.DataFrame, pretty: bool) -> str:
    """Return an array with an object for each row, which leaves out missing values."""
    colon, comma = (": ", ",\n    ") if pretty else (":", ",")
    columns = [_members(column, _value(str(name)) + colon) for name, column in table.items()]
    if not len(table):
        return "[]"
    rows = pc.binary_join_element_wise(*columns, _scalar(comma), null_handling="skip")
    outer, inner = ("\n  ", "\n    ") if pretty else ("", "")
    between = f"{outer}}},{outer}{{{inner}"
    whole = pc.binary_join(pa.LargeListArray.from_arrays([0, len(rows)], rows), _scalar(between))
    end = "\n]" if pretty else "]"
    return f"[{outer}{{{inner}{whole[0].as_py()}{outer}}}{end}"


def _scalar(text: str) -> Any:
    return pa.scalar(text, strings.STRING)


def _members(column: "pd.Series[Any]", key: str) -> Strings:
    """Spell `"key":value` for each row that has a value."""
    if isinstance(column.dtype, pd.StringDtype):
        texts = strings.from_pandas(column)
        special = pc.match_substring_regex(texts, _ESCAPED).fill_null(False)
        escaped = (_value(text)[1:-1] for text in texts.filter(special).to_pylist())
        texts = pc.replace_with_mask(texts, special, strings.from_python(escaped))
        return strings.paste(key + '"', texts, '"')
    if column.dtype == object:  # which may hold lists
        codes, values = np.where(column.isna(), -1, np.arange(len(column))), column.tolist()
    else:
        codes, distinct = pd.factorize(column)
        values = distinct.tolist()
    # R gives times of day unless all are midnight.
    if column.dtype.kind == "M" and all(value == value.normalize() for value in values):
        values = [value.date() for value in values]
    members = [None if (text := _value(value)) == "null" else key + text for value in values]
    return pa.array(members, strings.STRING).take(pa.array(codes, mask=codes < 0))


def _value(value: Any) -> str:
    if isinstance(value, str):
        return _quoted(value).replace("</", "<\\/")
    if isinstance(value, bool | np.bool_):
        return str(value).lower()
    if isinstance(value, numbers.Real):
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
    if isinstance(value, numbers.Integral):
        return str(value)
    if not math.isfinite(value):
        return "null"
    if 1e-5 < abs(value) < 2**31 - 1:
        return f"{value:.{_DECIMALS}f}".rstrip("0").rstrip(".")
    digits = math.log10(max(abs(value), 10)) + _DECIMALS
    return f"{value:.{min(math.ceil(digits), 17)}g}"
