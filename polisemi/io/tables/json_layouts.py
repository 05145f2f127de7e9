"""Finding the rows in JSON, in the layouts that pandas, jsonlite and web services write."""

import re
from collections.abc import Sequence
from typing import Any

from polisemi.interface import check
from polisemi.interface.messages import arg, listing, worded
from polisemi.io.sources import File
from polisemi.io.tables.header import Name, header_key, places, spellings
from polisemi.io.tables.platforms import platform_of, posts_in

type Columns = dict[str, list[Any]]

# The names under which services return their records, and under which a record has its text.
_FOR_ROWS = re.compile(
    r"data|results?|(ordered)?items|records|rows|value|entries|hits|docs|documents|articles|news"
    r"|posts|feed|statuses|tweets|messages|responses"
)
_FOR_TEXT = re.compile(r"body|content|(full|self|body)text|article|abstract|speech|transcript")
_FOR_NOTICES = ("copyright", "license", "message", "status", "query", "q")
_FOR_COLLECTION = re.compile(
    r"(meta|metadata|info)\..*|title|name|description|notes?|source|citation"
)
_FOR_REACTIONS = ("comments", "replies", "answers", "reviews", "annotations")
_PROSE = re.compile(r"\S\s+\S|[^\x00-\x7f]")
_SENTENCE = re.compile(r"[。！？]|^\S*+\s(?:.*[.!?]$|.{100})", re.DOTALL)


def asks_for_text(wanted: Sequence[Name]) -> bool:
    """Tell whether the column that matters most is the one named text."""
    return bool(wanted) and "text" in spellings(wanted[0])


def json_columns(values: list[Any], file: File, wanted: Sequence[Name]) -> Columns:
    """Return the cells of a file's table. Fields inside fields get names such as "user.name"."""
    is_single = len(values) == 1 and isinstance(values[0], dict)
    if is_single and (rows := _from_pandas(values[0], wanted)) is not None:
        return _flat(rows)
    items = [item for value in values for item in (value if isinstance(value, list) else [value])]
    records = [record for item in items for record in _records(item)]
    if not all(isinstance(record, dict) for record in records):
        raise ValueError(f'{file} must hold records, such as [{{"text": "..."}}]')
    columns = _flat(records)
    if _has(columns, wanted):
        return columns
    return _inner_table(columns, len(records) == 1 and is_single, file, wanted) or columns


def _records(item: Any) -> list[Any]:
    if isinstance(item, str):
        return [{"text": item}]
    if isinstance(item, dict) and len(item) == 1:
        [(key, inner)] = item.items()
        if key.isdecimal() and isinstance(inner, dict):  # LimeSurvey puts each under its number
            return [inner]
    return [item] if (posts := posts_in(item)) is None else posts


def _from_pandas(value: dict[str, Any], wanted: Sequence[Name]) -> list[Any] | None:
    """Return the rows of an object that holds columns, or rows under their names."""
    parts = list(value.values())
    named = any(places(list(value), name) for name in wanted[:1])
    if not parts or posts_in(value) is not None:
        return None
    if all(isinstance(part, list) for part in parts):
        if value.keys() - {"index"} == {"columns", "data"}:
            names = list(map(str, value["columns"]))
            return [dict(zip(names, check.vector(row), strict=False)) for row in value["data"]]
        if len(set(map(len, parts))) == 1 and (named or not any(map(_holds_rows, parts))):
            return [dict(zip(value, row, strict=True)) for row in zip(*parts, strict=True)]
    elif all(isinstance(part, dict) for part in parts):
        if named or (parts[0] and all(key.isdecimal() for key in parts[0])):
            rows = dict.fromkeys(row for part in parts for row in part)
            return [{name: part.get(row) for name, part in value.items()} for row in rows]
        are_alike = len(parts) > 1 and parts[0].keys() & parts[1].keys()
        inside = _flat(parts)
        if (
            are_alike
            or _has(inside, wanted)
            or not any(any(map(_holds_rows, c)) for c in inside.values())
        ):
            return [{"doc_id": key} | part for key, part in value.items()]
    return None


def _inner_table(
    outer: Columns, is_single: bool, file: File, wanted: Sequence[Name]
) -> Columns | None:
    """Return the records in a wrapper or in pages, or None if the outer ones are the rows."""
    tables = {
        path: _flat(
            [r for cell in cells if _holds_rows(cell) for row in cell for r in _records(row)]
        )
        for path, cells in outer.items()
        if any(map(_holds_rows, cells))
    }
    for path, table in tables.items():  # a text_field such as "comments.text"
        if wanted and places(names := [f"{path}.{name}" for name in table], wanted[0]):
            return dict(zip(names, table.values(), strict=True)) | _parents(outer, path)
    if "data" in outer:  # X lists beside it the posts and users that it refers to
        tables = {path: table for path, table in tables.items() if not path.startswith("includes.")}
    named = [path for path, table in tables.items() if _has(table, wanted)]
    usual = [path for path in named or tables if _FOR_ROWS.fullmatch(_last(path))]
    if not (paths := usual or named or list(tables) * is_single):
        return None
    is_asked = bool(named) and isinstance(wanted[0], str)
    is_collection = is_single and named and _last(paths[0]) not in _FOR_REACTIONS
    fields = {
        name: cells
        for name, cells in outer.items()
        if not (is_collection and _FOR_COLLECTION.fullmatch(name.lower()))
    }
    if not is_asked and (
        own := _own_text(fields, bool(usual), bool(named) or not wanted, is_single)
    ):
        if not named and (_FOR_TEXT.fullmatch(_last(own)) or not is_single):
            return None
        raise ValueError(
            worded(
                t'{file} has text in "{own}", and records in "{paths[0]}": say which are the '
                t'documents with {arg("text_field")}, as "{own}" or '
                t'"{_example(paths[0], tables, wanted)}"'
            )
        )
    path, *others = (path for path in paths if path.count(".") == min(p.count(".") for p in paths))
    if others:
        raise ValueError(
            worded(
                t"{file} holds several tables, {listing([path, *others])}: save one on its own, or "
                t"name its texts with {arg('text_field')}, as in "
                t'"{_example(path, tables, wanted)}"'
            )
        )
    if any(name.startswith(f"{path}.") for name in outer) or any(
        cell and not _holds_rows(cell) for cell in outer[path]
    ):
        raise ValueError(f'{file}: "{path}" is not a list of records on every page: correct that')
    return tables[path] if usual else tables[path] | _parents(outer, path)


def _own_text(outer: Columns, is_usual: bool, is_named: bool, is_single: bool) -> str | None:
    """Return a field that shows the outer records to be documents rather than wrappers.

    It takes more if the inner ones have a usual name or the wanted column, since a collection may
    have a title or a description.
    """
    sign = _SENTENCE if is_usual or (is_named and is_single) else _PROSE
    found = None
    for name, cells in outer.items():
        texts = {part for cell in cells for part in check.vector(cell) if isinstance(part, str)}
        if texts and _FOR_TEXT.fullmatch(_last(name)):
            return name
        is_notice = _last(name) in _FOR_NOTICES or (is_usual and is_named and len(texts) < 2)
        if not (found or is_notice) and any(map(sign.search, texts)):
            found = name
    return found


def _parents(outer: Columns, path: str) -> Columns:
    """Repeat for each inner record the plain fields of the one that holds it, if those differ."""
    sizes = [len(cell) if _holds_rows(cell) else 0 for cell in outer[path]]
    return {
        f"parent.{name}": [
            cell for cell, size in zip(cells, sizes, strict=True) for _ in range(size)
        ]
        for name, cells in outer.items()
        if len(cells) > 1 and not any(isinstance(cell, list) for cell in cells)
    }


def _example(path: str, tables: dict[str, Columns], wanted: Sequence[Name]) -> str:
    names = list(tables[path]) or ["text"]
    return f"{path}.{names[next((i for n in wanted[:1] for i in places(names, n)), 0)]}"


def _has(columns: Columns, wanted: Sequence[Name]) -> bool:
    """Tell whether records have the column that matters most."""
    plain = [name for name, cells in columns.items() if not _holds_rows(cells[0])]
    is_platform = asks_for_text(wanted) and platform_of(columns.keys()) is not None
    return is_platform or any(places(plain, name) for name in wanted[:1])


def _holds_rows(cell: Any) -> bool:
    return isinstance(cell, list) and bool(cell) and all(isinstance(row, dict) for row in cell)


def _last(path: str) -> str:
    return header_key(path.rpartition(".")[2])


def _flat(records: list[dict[str, Any]], prefix: str = "") -> Columns:
    columns: Columns = {}
    for name in dict.fromkeys(name for record in records for name in record):
        cells = [record.get(name) for record in records]
        kinds = set(map(type, cells)) - {type(None)}
        if kinds != {dict}:
            plain = (
                [None if type(cell) is dict else cell for cell in cells] if dict in kinds else cells
            )
            columns[f"{prefix}{name}"] = plain
        if dict in kinds:
            columns |= _flat(
                [cell if type(cell) is dict else {} for cell in cells], f"{prefix}{name}."
            )
    return columns
