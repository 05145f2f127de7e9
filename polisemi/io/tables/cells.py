"""Turning cells into text, and text into numbers where that loses nothing."""

import datetime
import re
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from polisemi.compute.arrays import Bytes
from polisemi.frames.dates import MONTHS_LIKE_DECIMALS
from polisemi.frames.foreign import pandas_column
from polisemi.text import strings
from polisemi.text.strings import Strings

_MISSING = r"(?i:n/?a|nan|null|\.|#[a-z/0]+[!?]|#n/a)"  # only among numbers
_LETTER = np.uint8(ord("A"))
_EMPTY = pa.scalar("", strings.STRING)
_TRUE, _FALSE = "TRUE|True|true", "FALSE|False|false"
_WHOLE = r"-?[0-9]{1,18}"
_CODE = r"-?0[0-9].*|\+[0-9]+|[0-9]+[eE][0-9]+"  # 007, +4420 and 12E3
MAY_BE_VALUE = re.compile(rf"[\W\de]*|\W*(inf|true|false|{_MISSING})\W*", re.IGNORECASE)
_SPACES = " '\xa0\u202f"  # between thousands
_PLAIN_SIGNS = str.maketrans("−－．，０１２３４５６７８９", "--.,0123456789")

# How a cross table says that a row has what a column names, or does not.
YES = ("x", "×", "✓", "1", "1.0", "1,0", "true", "yes", "y")
NO = ("", ".", "-", "0", "0.0", "0,0", "false", "no", "n")

# Given the decimal marks with which a column can be read, and whether it has a comma, returns
# the mark to read it with, or None if the column is to stay text.
type MarkChooser = Callable[[set[str], bool], str | None]


def cell_text(value: Any) -> str:
    """Spell a cell as a spreadsheet shows it: 6.0 is "6", and a day has no time."""
    if isinstance(value, str):
        return value
    if isinstance(value, float):
        return str(int(value)) if value.is_integer() and abs(value) < 1e18 else f"{value:.15g}"
    if pd.api.types.is_bool(value):
        return str(value).upper()
    if isinstance(value, datetime.datetime) and value.time() == datetime.time():
        return value.date().isoformat()
    return str(value)


def as_text(column: "pd.Series[Any]") -> "pd.Series[Any]":
    """Return any column as strings. Missing values stay missing."""
    if column.dtype == strings.PANDAS_STRING:
        return column
    if not isinstance(column.dtype, pd.StringDtype):
        column = column.astype(object).map(cell_text, na_action="ignore")
    return column.astype(strings.PANDAS_STRING)


def as_series(texts: Any) -> "pd.Series[Any]":
    """View Arrow strings as a column."""
    return pd.Series(strings.to_column(texts), copy=False)


def side_by_side(columns: Mapping[str, "pd.Series[Any]"]) -> pd.DataFrame:
    """Make a table of columns whose rows are numbered alike, and so need not be aligned."""
    # pandas would guess anew the type of a bare array of objects.
    return pd.DataFrame({k: c if c.dtype == object else c.array for k, c in columns.items()})


def nullable(table: pd.DataFrame) -> pd.DataFrame:
    """Give whole numbers and flags the types in which they stay so beside missing values."""
    plain = [name for name, kind in table.dtypes.items() if kind.kind in "iub"]
    return table.astype(table[plain].convert_dtypes().dtypes.to_dict())


def trimmed(column: "pd.Series[Any]") -> "pd.Series[Any]":
    """Return a column as strings without space around them. Those left empty are missing."""
    return as_series(_trimmed(_chunks(as_text(column))))


def _trimmed(texts: Strings) -> Strings:
    edges = np.minimum(edge_bytes(texts).view(np.int8), edge_bytes(texts, last=True).view(np.int8))
    if len(places := np.flatnonzero(edges <= ord(" "))):  # a space, or what is not ASCII
        few = texts.take(places) if 8 * len(places) < len(texts) else None
        if few is None or not strings.trim(few).equals(few):
            texts = strings.trim(whole(texts))
    return empty_as_missing(texts)


def empty_as_missing(texts: Strings) -> Strings:
    """Make missing the texts that have no characters."""
    empty = pc.equal(texts, _EMPTY)
    return pc.if_else(empty, None, texts) if pc.any(empty).as_py() else texts


def edge_bytes(texts: Strings, *, last: bool = False) -> Bytes:
    """Return the first or the last byte of each text. An empty one may give its neighbour's.

    That rules out most columns far sooner than any of Arrow's searches.
    """
    parts = [np.empty(0, np.uint8)]
    for chunk in texts.chunks if isinstance(texts, pa.ChunkedArray) else [texts]:
        _, offsets, data = chunk.buffers()
        if not (data and len(chunk)):
            parts.append(np.full(len(chunk), _LETTER))
            continue
        places = np.frombuffer(offsets, np.int64, len(chunk), 8 * (chunk.offset + last))
        parts.append(
            np.frombuffer(data, np.uint8).take(places - 1 if last else places, mode="clip")
        )
    return np.concatenate(parts)


def whole(array: Any) -> Any:
    """Return an Arrow array in one piece."""
    return array.combine_chunks() if isinstance(array, pa.ChunkedArray) else array


def _chunks(column: "pd.Series[Any]") -> Any:
    """Return a column of strings in the pieces that Arrow has it in."""
    return pa.array(column.array).cast(strings.STRING)


def folded(names: "pd.Series[str]") -> "pd.Series[str]":
    """Return what "Civil rights", "CIVIL  RIGHTS" and "civil rights." have in common."""
    plain = names.str.normalize("NFKC").str.casefold()
    return plain.str.replace(r"\s+", " ", regex=True).str.rstrip(".,;: ")


def lone_mark(marks: set[str], has_comma: bool) -> str | None:
    """Choose the decimal mark of a column of which nothing else is known."""
    return min(marks) if len(marks) == 1 else None if has_comma else "."


def typed(
    column: "pd.Series[Any]", *, keep_codes: bool = True, choose: MarkChooser = lone_mark
) -> "pd.Series[Any]":
    """Return a column of strings as numbers or as True and False, if all its cells are.

    "NA" is a missing value only among those. Codes such as 007 stay text, and so do months
    (11.2019), numbers that would become equal (1.1 and 1.10), and those for which `choose` finds
    no decimal mark (1,234).
    """
    texts = _chunks(as_text(column))
    first = strings.strip(texts[0].as_py() or "") if len(texts) else ""
    if not MAY_BE_VALUE.fullmatch(first[:100]):  # which spares most columns of words
        return as_series(_trimmed(texts))
    encoded = whole(texts).dictionary_encode()
    distinct = _trimmed(encoded.dictionary)
    values = _values(distinct, keep_codes, choose)
    if values is None:
        return as_series(distinct.take(encoded.indices))
    return pandas_column(values.take(encoded.indices))


def decimal_marks(column: "pd.Series[Any]") -> set[str]:
    """Return the decimal mark that a column of strings shows beyond doubt, if it shows one."""
    shown: set[str] = set()
    typed(column, choose=lambda marks, _: shown.update(marks if len(marks) == 1 else ()))
    return shown


def _matching(texts: Strings, pattern: str) -> Any:
    return pc.match_substring_regex(texts, f"^(?:{pattern})$")


def _all_match(texts: Strings, pattern: str) -> bool:
    return not _matching(texts, pattern).false_count


def _values(texts: Strings, keep_codes: bool, choose: MarkChooser) -> Any:
    """Return an array of values, or None if the texts are to stay as they are."""
    if pc.ascii_is_decimal(texts).false_count:
        texts = pc.if_else(_matching(texts, _MISSING), None, texts)
    if pc.string_is_ascii(texts).false_count and _all_match(texts, r"[\pN\pP\pS\pZe]+"):
        texts = pa.array([t and t.translate(_PLAIN_SIGNS) for t in texts.to_pylist()], texts.type)
    if texts.null_count == len(texts) or (keep_codes and _matching(texts, _CODE).true_count):
        return None
    if _all_match(texts, _WHOLE):
        return texts.cast(pa.int64())
    if _all_match(texts, f"{_TRUE}|{_FALSE}"):
        return _matching(texts, _TRUE)
    if any(
        _all_match(texts, every) and _matching(texts, one).true_count
        for every, one in MONTHS_LIKE_DECIMALS
    ):
        return None
    marks = {mark for mark, other in (".,", ",.") if _all_match(texts, _decimal(mark, other))}
    has_point, has_comma = (bool(pc.match_substring(texts, sign).true_count) for sign in ".,")
    if not marks or not (mark := choose(marks, has_comma) if has_point or has_comma else "."):
        return None
    plain = pc.replace_substring_regex(texts, f"[{_SPACES}{',' if mark == '.' else '.'}]", "")
    if _all_match(plain, _WHOLE):
        return plain.cast(pa.int64())
    values = pc.replace_substring(plain, ",", ".").cast(pa.float64())
    numbering = _matching(texts, r"[0-9]+\.[0-9]+").fill_null(False)
    if keep_codes and pc.count_distinct(values.filter(numbering)) != pc.count_distinct(
        texts.filter(numbering)
    ):
        return None
    return values


def _decimal(point: str, thousands: str) -> str:
    units = f"[0-9]{{1,15}}|[1-9][0-9]{{0,2}}([{_SPACES}{thousands}][0-9]{{3}}){{1,4}}"
    return f"[-+]?((({units})([{point}][0-9]+)?|[{point}][0-9]+)([eE][-+]?[0-9]{{1,3}})?|[iI]nf)"


def spelt_alike(names: "pd.Series[str]") -> "pd.Series[str]":
    """Give "Economy", "economy" and "economy." the spelling that comes first."""
    return names.str.normalize("NFC").groupby(folded(names), dropna=False).transform("first")
