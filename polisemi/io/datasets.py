"""Reading the tables whose files state each column's type: Parquet, JSON, Stata, SPSS and R."""

import io
import json
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import pandas as pd
import pyarrow as pa
import pyarrow.json

from polisemi._corpus.object import Corpus
from polisemi.core import check, strings
from polisemi.core.documents import has_names
from polisemi.core.files import decode
from polisemi.core.foreign import pandas_column, pandas_table
from polisemi.core.messages import listing
from polisemi.core.tables import index_as_columns
from polisemi.io.cells import as_series, cell_text
from polisemi.io.header import Name, places
from polisemi.io.sources import File, for_arrow

_JSON_HEAD = 100_000  # bytes
_JSON_VALUES = (pa.bool_(), pa.int64(), pa.float64())


def read_parquet(file: File, encoding: str) -> pd.DataFrame:
    """Read a Parquet file, or a folder of its parts."""
    import pyarrow.parquet as pq

    with parquet_errors(file):
        if Path(file.path).is_dir():
            return parquet_frame(file, pq.read_table(file.path))
        return parquet_frame(file, pq.ParquetFile(for_arrow(file.read())).read())


def parquet_frame(file: File, stored: Any) -> pd.DataFrame:
    """Convert the Arrow table of a Parquet file, or of some of its rows."""
    with parquet_errors(file):
        stored.validate(full=True)  # the reader does not check UTF-8
        table = pandas_table(stored)
    return index_as_columns(table) if any(table.index.names) else table


@contextmanager
def parquet_errors(file: File) -> Iterator[None]:
    """Reword Arrow's errors, so that they name the file."""
    try:
        yield
    except (pa.ArrowException, OSError) as error:
        raise ValueError(f"{file} is not a valid Parquet file ({error}): export it again") from None


def read_labelled(file: File, encoding: str) -> pd.DataFrame:
    """Read a Stata or SPSS file. Codes that have labels become those labels."""
    import pyreadstat

    read = pyreadstat.read_dta if file.suffix == ".dta" else pyreadstat.read_sav
    try:
        table: Any
        table, about = read(
            io.BytesIO(file.read()),
            encoding=None if encoding == "utf-8" else encoding,  # the file names its own
            dates_as_pandas_datetime=True,
        )
    except (pyreadstat.ReadstatError, pyreadstat.PyreadstatError, UnicodeError) as error:
        raise ValueError(
            f"cannot read {file} ({error}): export it again, or set encoding"
        ) from None
    for name, column in table.items():
        if labels := about.variable_value_labels.get(name):
            codes, values = pd.factorize(column, sort=True)
            names = strings.from_python(labels.get(value) or cell_text(value) for value in values)
            table[name] = strings.categorical(names, codes)
        elif column.dtype.kind == "f" and column.equals(column.clip(-(2**53), 2**53).round()):
            table[name] = column.astype("Int64" if column.hasnans else "int64")  # SPSS has none
        elif isinstance(column.dtype, pd.StringDtype):
            table[name] = column.mask(column == "")  # which is how both spell missing text
    return pd.DataFrame(table)


def read_r(file: File, encoding: str) -> pd.DataFrame:
    """Read a data frame, a corpus or a character vector that R saved."""
    from polisemi.io.convert import convert
    from polisemi.r.files import unserialize
    from polisemi.r.format.source import MAX_BYTES

    try:
        value = unserialize(file.read(), MAX_BYTES)
    except ValueError as error:
        raise ValueError(str(error).replace("the R object", str(file))) from None
    if isinstance(value, Corpus):
        value = convert(value)
    elif isinstance(value, str | list | pd.Series):
        value = pd.Series(value).to_frame("text")
    if not isinstance(value, pd.DataFrame):
        raise ValueError(f"{file} holds a {check.shown(value)}, but a table or a corpus is needed")
    return value if has_names(value.index) else value.reset_index(drop=True)


def read_json(file: File, encoding: str, wanted: Sequence[Name]) -> pd.DataFrame:
    """Read JSON or JSON Lines. Fields inside fields get names such as "user.name"."""
    data = file.read()
    if encoding == "utf-8" and (table := _plain_json_lines(data)) is not None:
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


def _plain_json_lines(data: bytes) -> pd.DataFrame | None:
    """Let Arrow read a long file of flat records, if the first lines show all its fields."""
    if not data.startswith(b"{") or (end := data.find(b"}\n{", _JSON_HEAD)) < 0:
        return None
    try:
        head = pyarrow.json.read_json(for_arrow(data[: end + 1])).schema
        if any(map(pa.types.is_nested, head.types)):
            return None
        # Arrow would take some strings for times.
        fields = [f if f.type in _JSON_VALUES else f.with_type(strings.STRING) for f in head]
        options = pyarrow.json.ParseOptions(pa.schema(fields), unexpected_field_behavior="error")
        stored = pyarrow.json.read_json(for_arrow(data), parse_options=options)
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


def _records(value: Any, file: File, wanted: Sequence[Name]) -> list[Any]:
    """Return the rows of the layouts that pandas, jsonlite and web services write."""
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
        except (OverflowError, pa.ArrowException):
            pass  # whole numbers too long to hold are ids
    texts = cells if kinds <= {str} else [c if c is None else cell_text(c) for c in cells]
    return as_series(pa.array(texts, strings.STRING))
