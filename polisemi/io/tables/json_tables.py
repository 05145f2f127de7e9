"""Reading JSON and JSON Lines."""

import json
import re
from collections.abc import Iterator, Sequence
from typing import Any

import pandas as pd
import pyarrow as pa
import pyarrow.json

from polisemi.frames.foreign import pandas_column, pandas_table
from polisemi.io.sources import File, for_arrow
from polisemi.io.tables.cells import as_series, cell_text, side_by_side
from polisemi.io.tables.header import Name
from polisemi.io.tables.json_layouts import asks_for_text, json_columns
from polisemi.io.tables.platforms import X_ARCHIVE, with_texts
from polisemi.storage.files import decode
from polisemi.text import strings

_HEAD = 100_000  # bytes
_BETWEEN_LINES, _BETWEEN_ITEMS = re.compile(rb"}\r?\n{"), re.compile(rb"}, ?{")
_VALUES = (pa.bool_(), pa.int64(), pa.float64())


def read_json(file: File, encoding: str, wanted: Sequence[Name]) -> pd.DataFrame:
    """Read JSON or JSON Lines. Fields inside fields get names such as "user.name"."""
    data = file.read()
    if script := X_ARCHIVE.match(data):
        data = data[script.end() :]
    if encoding != "utf-8" or (table := _flat_lines(_as_lines(data))) is None:
        table = _table(decode(data, encoding, file), file, wanted)
    if script:
        table = table.rename(columns=lambda name: name.removeprefix("tweet."))
    return with_texts(table) if asks_for_text(wanted) else table


def _table(text: str, file: File, wanted: Sequence[Name]) -> pd.DataFrame:
    try:
        columns = json_columns(list(_json_values(text)), file, wanted)
        return side_by_side({name: _json_column(cells) for name, cells in columns.items()})
    except json.JSONDecodeError as error:
        raise ValueError(f"{file} is not valid JSON at line {error.lineno}: {error.msg}") from None
    except RecursionError:
        raise ValueError(f"{file} nests too deeply to be a table") from None
    except UnicodeEncodeError as error:
        half = ascii(error.object[error.start])
        raise ValueError(f"{file} holds half a character, {half}: export it again") from None


def _as_lines(data: bytes) -> bytes:
    """Give each record of an array a line. A break in any other place makes the JSON invalid."""
    if not (data.startswith(b"[{") and (end := re.search(rb"}]\s*\Z", data[-10:]))):
        return data
    return _BETWEEN_ITEMS.sub(b"}\n{", memoryview(data)[1 : 1 - len(end[0])])


def _flat_lines(data: bytes) -> pd.DataFrame | None:
    """Let Arrow read long JSON Lines, six times as fast, if the first records show every field."""
    if not (data.startswith(b"{") and (gap := _BETWEEN_LINES.search(data, _HEAD))):
        return None
    try:
        head = pyarrow.json.read_json(for_arrow(data[: gap.start() + 1])).schema
        if any(map(pa.types.is_nested, head.types)):
            return None
        # Arrow would take some strings for times.
        fields = pa.schema(f if f.type in _VALUES else f.with_type(strings.STRING) for f in head)
        known = pyarrow.json.ParseOptions(fields, unexpected_field_behavior="error")
        stored = pyarrow.json.read_json(for_arrow(data), parse_options=known)
        stored.validate(full=True)
    except pa.ArrowException:
        return None
    table = pandas_table(stored)
    return None if table.select_dtypes(float).abs().ge(2**53).any(axis=None) else table


def _json_values(text: str) -> Iterator[Any]:
    decoder, gap = json.JSONDecoder(strict=False), json.decoder.WHITESPACE.match  # type: ignore[attr-defined]
    at = gap(text).end()
    while at < len(text):
        value, end = decoder.raw_decode(text, at)
        at = gap(text, end).end()
        yield value


def _json_column(cells: list[Any]) -> "pd.Series[Any]":
    kinds = set(map(type, cells)) - {type(None)}
    if kinds & {list, dict}:
        return pd.Series(cells, dtype=object)
    if kinds in ({bool}, {int}, {float}, {int, float}):
        try:
            return pandas_column(pa.array(cells))
        except OverflowError, pa.ArrowException:
            pass  # whole numbers too long to hold are ids
    texts = cells if kinds <= {str} else [c if c is None else cell_text(c) for c in cells]
    return as_series(pa.array(texts, strings.STRING))
