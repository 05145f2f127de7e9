"""A table as JSON, spelt as R's jsonlite spells it."""

import datetime
import json
import math
import numbers
from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from polisemi.compute.threads import threaded_map
from polisemi.interface import check
from polisemi.text import strings
from polisemi.text.strings import Strings

_DECIMALS = 4
_BATCH_BYTES = 1 << 20
_quoted = json.JSONEncoder(ensure_ascii=False).encode


def json_records(table: pd.DataFrame, pretty: bool) -> str:
    """Return an array with an object for each row, which leaves out missing values."""
    colon, comma = (": ", ",\n    ") if pretty else (":", ",")
    columns = [_members(column, _value(str(name)) + colon) for name, column in table.items()]
    if not len(table):
        return "[]"
    outer, inner = ("\n  ", "\n    ") if pretty else ("", "")

    def spelt(part: slice) -> str:
        members = (column(part) for column in columns)
        rows = pc.binary_join_element_wise(*members, _scalar(comma), null_handling="skip")
        text = strings.buffers(strings.paste(f",{outer}{{{inner}", rows, f"{outer}}}"))[0]
        return str(text[0 if part.start else 1 :].data, "utf-8")

    step = max(1, _BATCH_BYTES * len(table) // int(table.memory_usage().sum()))
    parts = threaded_map(spelt, (slice(i, i + step) for i in range(0, len(table), step)))
    return "".join(["[", *parts, "\n]" if pretty else "]"])


def _scalar(text: str) -> Any:
    return pa.scalar(text, strings.STRING)


def _escaped(texts: Strings) -> Strings:
    data = strings.buffers(texts)[0]
    found = data[(data < ord(" ")) | (data == ord('"')) | (data == ord("\\")) | (data == ord("<"))]
    # Backslashes come first, as the others bring more of them.
    for byte in sorted(np.unique(found).tolist(), key=lambda byte: byte != ord("\\")):
        special = "</" if byte == ord("<") else chr(byte)
        texts = pc.replace_substring(texts, special, _value(special)[1:-1])
    return texts


def _members(column: "pd.Series[Any]", key: str) -> Callable[[slice], Strings]:
    """Return a function that spells `"key":value` for each of some rows that has a value."""
    if isinstance(column.dtype, pd.StringDtype):
        texts = strings.from_pandas(column)
        return lambda part: strings.paste(key + '"', _escaped(texts[part]), '"')
    if column.dtype == object:  # which may hold lists
        codes, values = np.where(column.isna(), -1, np.arange(len(column))), column.tolist()
    else:
        codes, distinct = pd.factorize(column)
        values = distinct.tolist()
    # R gives times of day unless all are midnight.
    if column.dtype.kind == "M" and all(value == value.normalize() for value in values):
        values = [value.date() for value in values]
    members = [None if (text := _value(value)) == "null" else key + text for value in values]
    spelt, places = pa.array(members, strings.STRING), pa.array(codes, mask=codes < 0)
    return lambda part: spelt.take(places[part])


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
