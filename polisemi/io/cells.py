"""Turning cells into text, and text into numbers where that loses nothing."""

import datetime
from typing import Any

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from polisemi.core import strings
from polisemi.core.foreign import pandas_column
from polisemi.core.strings import Strings

_MISSING = ["NA", "N/A", "#N/A", "NaN", "nan", "NULL", "."]  # only among numbers
_TRUE, _FALSE = ["TRUE", "True", "true"], ["FALSE", "False", "false"]
_WHOLE = r"-?[0-9]{1,18}"
_DECIMAL = r"[-+]?([0-9]{1,15}([.,][0-9]*)?|[.,][0-9]+)([eE][-+]?[0-9]{1,2})?"
_CODE = r"-?0[0-9].*|\+[0-9]+|[0-9]+[eE][0-9]+"  # 007, +4420 and 12E3
_MAY_BE_THOUSANDS = r"-?[1-9][0-9]{0,2}(,[0-9]{3})?"


def cell_text(value: Any) -> str:
    """Spell a cell as a spreadsheet shows it: 6.0 is "6", and a day has no time."""
    if isinstance(value, str):
        return value
    if pd.api.types.is_bool(value):
        return str(value).upper()
    if isinstance(value, float):
        return str(int(value)) if value.is_integer() and abs(value) < 1e18 else f"{value:.15g}"
    if isinstance(value, datetime.datetime) and value.time() == datetime.time():
        return value.date().isoformat()
    return str(value)


def as_text(column: "pd.Series[Any]") -> "pd.Series[Any]":
    """Return any column as strings. Missing values stay missing."""
    if not isinstance(column.dtype, pd.StringDtype):
        column = column.astype(object).map(cell_text, na_action="ignore")
    return column.astype(strings.PANDAS_STRING)


def as_series(texts: Any) -> "pd.Series[Any]":
    """View Arrow strings as a column."""
    return pd.Series(pd.array(texts, dtype=strings.PANDAS_STRING))


def nullable(table: pd.DataFrame) -> pd.DataFrame:
    """Give whole numbers and flags the types in which they stay so beside missing values."""
    plain = [name for name, kind in table.dtypes.items() if kind.kind in "iub"]
    return table.astype(table[plain].convert_dtypes().dtypes.to_dict())


def trimmed(column: "pd.Series[Any]") -> "pd.Series[Any]":
    """Return a column as strings without space around them. Those left empty are missing."""
    texts = strings.trim(strings.from_pandas(as_text(column)))
    empty = pc.equal(texts, "")
    return as_series(pc.if_else(empty, None, texts) if empty.true_count else texts)


def typed(column: "pd.Series[Any]", *, keep_codes: bool = True) -> "pd.Series[Any]":
    """Return a column of strings as numbers or as True and False, if all its cells are.

    "NA" is a missing value only among those. Codes such as 007 stay text, and so do numbers
    that could be read in two ways (1,234) or that would become equal (1.1 and 1.10).
    """
    # One cell is enough to rule out most columns of words.
    if _values(strings.from_pandas(trimmed(column[:1])), False) is False:
        return trimmed(column)
    encoded = strings.from_pandas(column).dictionary_encode()
    distinct = strings.from_pandas(trimmed(as_series(encoded.dictionary)))
    values = _values(distinct, keep_codes)
    if values is False or values is None or _is_ambiguous(distinct, values):
        return as_series(distinct.take(encoded.indices))
    return pandas_column(values.take(encoded.indices))


def _matching(texts: Strings, pattern: str) -> Any:
    return pc.match_substring_regex(texts, f"^(?:{pattern})$")


def _values(texts: Strings, keep_codes: bool) -> Any:
    """Return an array of values, None if all are missing, or False if some are words."""
    texts = pc.if_else(pc.is_in(texts, strings.from_python(_MISSING)), None, texts)
    if texts.null_count == len(texts):
        return None
    if not _matching(texts, "|".join(_TRUE + _FALSE)).false_count:
        return _matching(texts, "|".join(_TRUE))
    if keep_codes and _matching(texts, _CODE).true_count:
        return False
    if not _matching(texts, _WHOLE).false_count:
        return texts.cast(pa.int64())
    if _matching(texts, _DECIMAL).false_count:
        return False
    return pc.replace_substring(texts, ",", ".").cast(pa.float64())


def _is_ambiguous(texts: Strings, values: Any) -> bool:
    if values.type != pa.float64():
        return False
    if pc.match_substring(texts, ",").true_count:
        spelt = texts.filter(values.is_valid())
        if pc.match_substring(spelt, ".").true_count:
            return True
        return not _matching(spelt, _MAY_BE_THOUSANDS).false_count
    pointed = pc.and_(values.is_valid(), _matching(texts, r"[0-9]+\.[0-9]+"))
    return bool(
        pc.count_distinct(values.filter(pointed)) != pc.count_distinct(texts.filter(pointed))
    )
