"""The leading zeros that Excel shows through a number format, which calamine does not report."""

import io
import re
import zipfile
from collections.abc import Iterator
from xml.etree import ElementTree

_ZEROS = re.compile("00+")
_CELL = re.compile(r"([A-Z]+)(\d+)")


def padded_cells(workbook: bytes, sheet: str) -> Iterator[tuple[int, int, int]]:
    """Yield the row, the column and the digits of each cell with a format such as 00000."""
    with zipfile.ZipFile(io.BytesIO(workbook)) as package:
        if "xl/styles.xml" not in package.namelist() or not (digits := _digits(package)):
            return
        with package.open(_part(package, sheet)) as stream:
            for _, element in ElementTree.iterparse(stream):
                if element.tag.endswith("}c") and (width := digits.get(element.get("s", "0"))):
                    if place := _CELL.fullmatch(element.get("r", "")):
                        letters = enumerate(reversed(place[1]))
                        column = sum((ord(letter) - 64) * 26**i for i, letter in letters)
                        yield int(place[2]) - 1, column - 1, width
                elif element.tag.endswith("}row"):
                    element.clear()


def _digits(package: zipfile.ZipFile) -> dict[str, int]:
    """Return the digits that each style pads to, by the style's number."""
    styles = ElementTree.fromstring(package.read("xl/styles.xml"))
    formats = {
        each.get("numFmtId"): len(code)
        for each in styles.iterfind("{*}numFmts/{*}numFmt")
        if _ZEROS.fullmatch(code := each.get("formatCode", ""))
    }
    used = (style.get("numFmtId") for style in styles.iterfind("{*}cellXfs/{*}xf"))
    return {str(i): formats[number] for i, number in enumerate(used) if number in formats}


def _part(package: zipfile.ZipFile, sheet: str) -> str:
    sheets = ElementTree.fromstring(package.read("xl/workbook.xml")).iterfind(".//{*}sheet")
    links = ElementTree.fromstring(package.read("xl/_rels/workbook.xml.rels"))
    entry = {each.get("name"): each for each in sheets}[sheet]
    link = next(value for name, value in entry.items() if name.endswith("}id"))
    target = {each.get("Id"): each.get("Target", "") for each in links}[link]
    return target[1:] if target.startswith("/") else f"xl/{target}"
