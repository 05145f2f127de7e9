"""Reading Excel and OpenDocument workbooks."""

import io
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any
from xml.etree.ElementTree import ParseError

import pyarrow as pa
from python_calamine import (
    CalamineError,
    CalamineSheet,
    CalamineWorkbook,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from polisemi.core import check, strings
from polisemi.core.messages import listing, suggestion, warn
from polisemi.core.strings import Strings
from polisemi.io.cells import cell_text
from polisemi.io.header import SEARCHED_ROWS, Name, extent, find_header, header_key, places
from polisemi.io.padding import padded_cells
from polisemi.io.sources import File


@dataclass(frozen=True)
class _Sheet:
    name: str
    header: list[str]
    rows: list[list[Any]]
    named: int  # how many of the wanted columns it has


def read_workbook(
    file: File, wanted: Sequence[Name], sheet: str | int | None
) -> list[tuple[list[str], list[Strings]]]:
    """Return the header and columns of one sheet, or of each that holds a part of the table."""
    data = file.read()
    is_xlsx = file.suffix in (".xlsx", ".xlsm") and data.startswith(b"PK")
    try:
        with CalamineWorkbook.from_filelike(io.BytesIO(data)) as book:
            merged = file.suffix != ".ods"
            sheets = [
                _read(
                    book.get_sheet_by_name(name, load_merged_cells=merged),
                    wanted,
                    padded_cells(data, name) if is_xlsx else (),
                )
                for name in _names(book, sheet, file)
            ]
    except (CalamineError, ParseError) as error:
        raise ValueError(
            f"{file} is not a valid workbook ({error}): save it again as .xlsx, with no password"
        ) from None
    return [(part.header, _columns(part)) for part in _chosen(sheets, file)]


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


def _read(
    sheet: CalamineSheet, wanted: Sequence[Name], padded: Iterable[tuple[int, int, int]]
) -> _Sheet:
    rows: list[list[Any]] = sheet.to_python()
    top, left = sheet.start or (0, 0)
    for i, j, digits in padded:
        if 0 <= i - top < len(rows) and 0 <= j - left < len(rows[0]):
            cell = rows[i - top][j - left]
            if not isinstance(cell, str) and cell_text(cell).isdecimal():
                rows[i - top][j - left] = cell_text(cell).zfill(digits)
    head = [list(map(cell_text, row)) for row in rows[:SEARCHED_ROWS]]
    above, named = find_header(head, wanted)
    for (first, column), (last, _) in sheet.merged_cell_ranges or ():
        # A cell that is merged down a column belongs to each of its rows.
        if above < first - top < len(rows) and 0 <= column - left < len(rows[0]):
            for row in rows[first - top + 1 : last - top + 1]:
                row[column - left] = rows[first - top][column - left]
    return _Sheet(sheet.name, head[above] if head else [], rows[above + 1 :], named)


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
            f"{file} has different tables in the sheets {names}: save one as a file of its own, "
            "or name the sheet"
        )
    if len(headers) > 1:
        warn(f"joined the sheets {names} of {file}, whose columns differ: name a sheet to read one")
    return best


def _columns(sheet: _Sheet) -> list[Strings]:
    columns = zip(*sheet.rows, strict=True) if sheet.rows else [()] * len(sheet.header)
    return [pa.array([cell_text(c) or None for c in column], strings.STRING) for column in columns]
