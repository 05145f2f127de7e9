"""Reading JSON and JSON Lines, in the layouts that pandas, jsonlite and web services write."""

import json
import re
from collections.abc import Iterator, Sequence
from typing import Any

import pandas as pd
import pyarrow as pa
import pyarrow.json

from polisemi.core import check, strings
from polisemi.core.files import decode
from polisemi.core.foreign import pandas_column, pandas_table
from polisemi.core.messages import listing
from polisemi.io.cells import as_series, cell_text
from polisemi.io.header import Name, places
from polisemi.io.sources import File, for_arrow

_HEAD = 100_000  # bytes
_LARGEST_BLOCK = 2**30
_BETWEEN_RECORDS = {False: re.compile(rb"}\r?\n{"), True: re.compile(rb"},\s*{")}
_VALUES = (pa.bool_(), pa.int64(), pa.float64())


def read_json(file: File, encoding: str, wanted: Sequence[Name]) -> pd.DataFrame:
    """Read JSON or JSON Lines. Fields inside fields get names such as "user.name"."""
    data = file.read()
    if encoding == "utf-8" and (table := _flat_records(data)) is not None:
        return table
    text = decode(data, encoding, file)
    try:
        values = list(_json_values(text))
        records = _records(values[0], file, wanted) if len(values) == 1 else values
        if not all(isinstance(record, dict) for record in records):
            raise ValueError(f'{file} must hold records, such as [{{"text": "..."}}]')
        columns = _flat_columns(records, "")
        return pd.DataFrame({name: _json_column(cells) for name, cells in columns.items()})
    except json.JSONDecodeError as error:
        raise ValueError(f"{file} is not valid JSON at line {error.lineno}: {error.msg}") from None
    except RecursionError:
        raise ValueError(f"{file} nests too deeply to be a table") from None
    except UnicodeEncodeError as error:
        half = ascii(error.object[error.start])
        raise ValueError(f"{file} holds half a character, {half}: export it again") from None


def _flat_records(data: bytes) -> pd.DataFrame | None:
    """Let Arrow read a long file of flat records, if the first ones show all its fields."""
    is_array = data.startswith(b"[")
    if not (is_array or data.startswith(b"{")):
        return None
    if not (gap := _BETWEEN_RECORDS[is_array].search(data, _HEAD)):
        return None
    read = _read_array if is_array else _read_lines
    try:
        head = read(data[: gap.start() + 1] + b"]" * is_array, None).schema
        if any(map(pa.types.is_nested, head.types)):
            return None
        # Arrow would take some strings for times.
        fields = [f if f.type in _VALUES else f.with_type(strings.STRING) for f in head]
        stored = read(data, fields)
        stored.validate(full=True)
    except pa.ArrowException:
        return None
    table = pandas_table(stored)
    return None if table.select_dtypes(float).abs().ge(2**53).any(axis=None) else table


def _read_lines(data: bytes, fields: Any, **reading: Any) -> Any:
    parsing = pyarrow.json.ParseOptions()
    if fields:
        parsing.explicit_schema, parsing.unexpected_field_behavior = pa.schema(fields), "error"
    return pyarrow.json.read_json(for_arrow(data), pyarrow.json.ReadOptions(**reading), parsing)


def _read_array(data: bytes, fields: Any) -> Any:
    """Read the array as the only field of one record, since Arrow reads nothing but records."""
    if len(data) > _LARGEST_BLOCK:
        raise pa.ArrowInvalid
    field = fields and [pa.field("rows", pa.list_(pa.struct(fields)))]
    record = _read_lines(b'{"rows":%b}' % data, field, block_size=len(data) + 100)
    rows = record["rows"][0].values
    if record.shape != (1, 1) or rows.null_count or not pa.types.is_struct(rows.type):
        raise pa.ArrowInvalid
    return pa.Table.from_struct_array(rows)


def _json_values(text: str) -> Iterator[Any]:
    decoder, gap = json.JSONDecoder(strict=False), json.decoder.WHITESPACE.match  # type: ignore[attr-defined]
    at = gap(text).end()
    while at < len(text):
        value, end = decoder.raw_decode(text, at)
        at = gap(text, end).end()
        yield value


def _records(value: Any, file: File, wanted: Sequence[Name]) -> list[Any]:
    """Return the rows of any of the layouts."""
    if not isinstance(value, dict) or not value:
        return [{"text": v} if isinstance(v, str) else v for v in check.vector(value)]
    if value.keys() - {"index"} == {"columns", "data"} and all(
        map(check.is_vector, value.values())
    ):
        return [
            dict(zip(value["columns"], check.vector(row), strict=False)) for row in value["data"]
        ]
    parts = list(value.values())
    named = [parts[i] for name in wanted[:1] for i in places(list(value), name)]
    if named and isinstance(named[0], str):
        return [value]
    lists = [k for k, v in value.items() if isinstance(v, list) and v and isinstance(v[0], dict)]
    if all(isinstance(part, list) for part in parts) and len(lists) < len(parts):
        if len(set(map(len, parts))) == 1:
            return [dict(zip(value, row, strict=True)) for row in zip(*parts, strict=True)]
    elif all(isinstance(part, dict) for part in parts):
        if named or all(key.isdecimal() for key in parts[0]):
            return [{name: part.get(row) for name, part in value.items()} for row in parts[0]]
        return [{"doc_id": key} | part for key, part in value.items()]
    if len(lists) > 1:
        raise ValueError(f"{file} holds several tables, {listing(lists)}: save one on its own")
    return list(value[lists[0]]) if lists else [value]


def _flat_columns(records: list[dict[str, Any]], prefix: str) -> dict[str, list[Any]]:
    columns: dict[str, list[Any]] = {}
    for name in dict.fromkeys(name for record in records for name in record):
        cells = [record.get(name) for record in records]
        if set(map(type, cells)) - {type(None)} == {dict}:
            columns |= _flat_columns([cell or {} for cell in cells], f"{prefix}{name}.")
        else:
            columns[f"{prefix}{name}"] = cells
    return columns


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
