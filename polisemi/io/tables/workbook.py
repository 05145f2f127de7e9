"""Reading Excel and OpenDocument workbooks."""

import io
import zipfile
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any
from xml.etree.ElementTree import ParseError

import pyarrow as pa
from python_calamine import (
    CalamineError,
    CalamineWorkbook,
    CellError,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from polisemi.interface import check
from polisemi.interface.messages import arg, if_possible, listing, suggestion, warn, worded
from polisemi.io.sources import File
from polisemi.io.tables.cells import as_series, cell_text, decimal_marks
from polisemi.io.tables.header import SEARCHED_ROWS, Name, extent, find_header, header_key, places
from polisemi.io.tables.opendocument import special_cells
from polisemi.io.tables.padding import padded_cells
from polisemi.io.tables.rows import Grid
from polisemi.text import strings
from polisemi.text.strings import Strings


@dataclass(frozen=True)
class _Sheet:
    name: str
    header: list[str]
    rows: list[list[Any]]
    named: int  # how many of the wanted columns it has


def read_workbook(file: File, wanted: Sequence[Name], sheet: str | int | None) -> list[Grid]:
    """Return the cells of one sheet, or of each that holds a part of the table."""
    data = file.read()
    try:
        with CalamineWorkbook.from_filelike(io.BytesIO(data)) as book:
            sheets = [_read(book, data, name, wanted) for name in _names(book, sheet, file)]
    except (CalamineError, ParseError, zipfile.BadZipFile) as error:
        raise ValueError(
            f"{file} is not a valid workbook ({error}): save it again as .xlsx, with no password"
        ) from None
    return [Grid(part.header, _columns(part)) for part in _chosen(sheets, file)]


def _names(book: CalamineWorkbook, sheet: str | int | None, file: File) -> list[str]:
    sheets = [s for s in book.sheets_metadata if s.typ == SheetTypeEnum.WorkSheet]
    names = [s.name for s in sheets]
    if sheet is None:
        return [s.name for s in sheets if s.visible == SheetVisibleEnum.Visible]
    if not isinstance(sheet, str):
        return [names[check.integer("sheet", sheet, 1, len(names)) - 1]]
    if not (found := places(names, sheet)):
        raise ValueError(f'{file} has no sheet "{sheet}": {suggestion(sheet, names)}')
    return [names[found[0]]]


def _read(book: CalamineWorkbook, data: bytes, name: str, wanted: Sequence[Name]) -> _Sheet:
    parts = zipfile.ZipFile(io.BytesIO(data)).namelist() if data.startswith(b"PK") else []
    is_ods = "content.xml" in parts
    sheet = book.get_sheet_by_name(name, load_merged_cells=not is_ods)
    rows: list[list[Any]] = sheet.to_python(skip_empty_area=True, preserve_errors=True)
    top, left = sheet.start or (0, 0)

    def is_inside(i: int, j: int) -> bool:
        return 0 <= i - top < len(rows) and 0 <= j - left < len(rows[0])

    merged = [] if is_ods else [(i, j, last) for (i, j), (last, _) in sheet.merged_cell_ranges]
    for i, j, height, shown in special_cells(data, name) if is_ods else ():
        merged.append((i, j, i + height - 1))
        if shown and is_inside(i, j):
            rows[i - top][j - left] = shown
    for i, j, digits in padded_cells(data, name) if "xl/workbook.xml" in parts else ():
        cell = rows[i - top][j - left] if is_inside(i, j) else ""
        if not isinstance(cell, str) and _text(cell).isdecimal():
            rows[i - top][j - left] = _text(cell).zfill(digits)
    head = [list(map(_text, row)) for row in rows[:SEARCHED_ROWS]]
    above, named = find_header(head, wanted)
    for first, column, last in merged:
        # A cell that is merged down a column belongs to each of its rows.
        if above < first - top and is_inside(first, column):
            for row in rows[first - top + 1 : last - top + 1]:
                row[column - left] = rows[first - top][column - left]
    return _Sheet(name, head[above] if head else [], rows[above + 1 :], named)


def _text(cell: Any) -> str:
    return cell.value if type(cell) is CellError else cell_text(cell)


def _chosen(sheets: list[_Sheet], file: File) -> list[_Sheet]:
    """Tell the table's sheets from notes and covers."""
    filled = [sheet for sheet in sheets if extent(sheet.header)]

    def merit(sheet: _Sheet) -> tuple[bool, int, bool]:
        return bool(sheet.rows), sheet.named, not sheet.named and extent(sheet.header) > 1

    best = [sheet for sheet in filled if merit(sheet) == max(map(merit, filled))]
    headers = {frozenset(map(header_key, sheet.header)) - {""} for sheet in best}
    names = listing([sheet.name for sheet in best])
    if len(headers) > 1 and not best[0].named:
        raise ValueError(
            worded(
                t"{file} has different tables in the sheets {names}: save one as a file of its "
                t"own{if_possible(t', or name the sheet with {arg("sheet", ...)}')}"
            )
        )
    if len(headers) > 1:
        warn(f"joined the sheets {names} of {file}, whose columns differ: name a sheet to read one")
    return best


def _columns(sheet: _Sheet) -> list[Strings]:
    columns = zip(*sheet.rows, strict=True) if sheet.rows else [()] * len(sheet.header)
    return [_column(column) for column in columns]


def _column(cells: Sequence[Any]) -> Strings:
    texts = [(cell if type(cell) is str else _text(cell)) or None for cell in cells]
    # Beside "12.345,6" stored as text, a true number such as 1.234 would pass for thousands.
    if {str, float} <= set(map(type, cells)):
        typed = pa.array([cell or None for cell in cells if type(cell) is str], strings.STRING)
        if decimal_marks(as_series(typed)) == {","}:
            texts = [
                text.replace(".", ",") if text and type(cell) is float else text
                for cell, text in zip(cells, texts, strict=True)
            ]
    return pa.array(texts, strings.STRING)
