"""A table as JSON, spelt as R's jsonlite spells it."""

import datetime
import math
from json.encoder import encode_basestring
from typing import Any

import numpy as np
import pandas as pd
import pyarrow.compute as pc

from polisemi.interface import check
from polisemi.text import strings

_DECIMALS = 4


def json_records(table: pd.DataFrame, pretty: bool) -> str:
    """Return an array with an object for each row, which leaves out missing values."""
    if not len(table):
        return "[]"
    colon, outer, inner = (": ", "\n  ", "\n    ") if pretty else (":", "", "")
    # The texts are copied only once, when all pieces are joined.
    pieces = np.full((len(table), 2 * table.shape[1] + 1), "", object)
    begun = np.zeros(len(table), np.intp)
    for i, (name, column) in enumerate(table.items()):
        key = inner + _value(str(name)) + colon
        values = _values(column)
        has = values != "null"
        keys = np.array([f"{outer}{{{key}", f",{key}"], object)
        pieces[has, 2 * i], pieces[has, 2 * i + 1] = keys[begun[has]], values[has]
        begun[has] = 1
    pieces[:, -1] = np.array([f"{outer}{{{outer}}},", f"{outer}}},"], object)[begun]
    pieces[-1, -1] = pieces[-1, -1][:-1] + outer[:1] + "]"
    return "".join(["[", *pieces.ravel().tolist()]).replace("</", "<\\/")


def _values(column: "pd.Series[Any]") -> Any:
    """Spell each row's value."""
    if isinstance(column.dtype, pd.StringDtype):
        texts = strings.from_pandas(column)
        data = strings.buffers(texts)[0]
        # A search for each sign that is there takes far less than a look at each character.
        for sign in "\\", '"', *map(chr, np.unique(data[data < ord(" ")])):
            if (data == ord(sign)).any():
                texts = pc.replace_substring(texts, sign, encode_basestring(sign)[1:-1])
        return strings.paste('"', texts, '"').fill_null("null").to_numpy(zero_copy_only=False)
    if column.dtype == object:
        return np.array(list(map(_value, column.tolist())), object)
    # R gives times of day unless all are midnight.
    if column.dtype.kind == "M" and column.equals(column.dt.normalize()):
        column = column.dt.date
    codes, values = pd.factorize(column)
    return np.array([*map(_value, values.tolist()), "null"], object)[codes]


def _value(value: Any) -> str:
    if isinstance(value, str):
        return encode_basestring(value)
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
