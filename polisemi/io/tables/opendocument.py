"""What calamine does not report of an OpenDocument sheet: merged cells, zeros and errors."""

import io
import re
import zipfile
from collections.abc import Iterator
from xml.etree import ElementTree

_TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"
_OFFICE = "{urn:oasis:names:tc:opendocument:xmlns:office:1.0}"
_CALC = "{urn:org:documentfoundation:names:experimental:calc:xmlns:calcext:1.0}"
_SIGNS = re.compile(rb'rows-spanned="(?!1")|integer-digits="(?![01]")|value-type="error"')
_PADDED = re.compile(r"0\d+")


def special_cells(workbook: bytes, sheet: str) -> Iterator[tuple[int, int, int, str | None]]:
    """Yield each such cell's row, column and height, and its text if that is not its value."""
    with zipfile.ZipFile(io.BytesIO(workbook)) as package:
        content = package.read("content.xml")
    if not _SIGNS.search(content):
        return
    row, is_wanted = 0, False
    for event, element in ElementTree.iterparse(io.BytesIO(content), ("start", "end")):
        if event == "start" and element.tag == f"{_TABLE}table":
            row, is_wanted = 0, element.get(f"{_TABLE}name") == sheet
        elif event == "end" and element.tag == f"{_TABLE}table-row":
            rows = range(row, row := row + _count(element, "rows-repeated"))
            column = 0
            for cell in element if is_wanted else ():
                columns = range(column, column := column + _count(cell, "columns-repeated"))
                height, shown = _count(cell, "rows-spanned"), _shown(cell)
                if shown or height > 1:
                    yield from ((i, j, height, shown) for i in rows for j in columns)
            element.clear()


def _count(element: ElementTree.Element, what: str) -> int:
    return int(element.get(f"{_TABLE}number-{what}", 1))


def _shown(cell: ElementTree.Element) -> str | None:
    text = cell.findtext("{*}p", "")
    if cell.get(f"{_CALC}value-type") == "error":
        return text if text.startswith("#") else "#VALUE!"  # for Err:502 and the like
    is_padded = _PADDED.fullmatch(text) and cell.get(f"{_OFFICE}value") == str(int(text))
    return text if is_padded else None
