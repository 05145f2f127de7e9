"""Validation sheets as files for coders."""

from itertools import zip_longest
from pathlib import Path

import pandas as pd

from polisemi.interface import check
from polisemi.interface.calls import public
from polisemi.interface.types import OneOrMore
from polisemi.io.tables.read import read_table
from polisemi.io.tables.write import check_fits_excel, new_workbook, write_table, write_text
from polisemi.methods.findings.codes import code_columns
from polisemi.methods.findings.sheet import SCALE
from polisemi.storage.files import PathLike, as_path, replacing

_WIDTHS = {"number": 9, "doc_id": 18, "segment": 9, "before": 40, "text": 60, "after": 40, "key": 8}
_CELL = 30_000  # characters. Excel holds 32,767, and counts an emoji as two.
_FOR_TOPICS = ('Give each text one of the codes on the left, or "none" if no topic fits.',)
_FOR_POSITIONS = (
    "Before you start, agree on what -2 and 2 stand for. 0 is halfway between them.",
    'Score each text from -2 to 2, or write "none" if it is about something else.',
)
_ADVICE = (
    "The columns before and after are context. Code only the text itself.",
    "Work from the top and skip no row. You may then stop anywhere.",
    "Keep the column key as it is. If you sort, sort whole rows.",
    "Each coder fills in a copy of this file, without seeing the others.",
)


@public
def write_sheet(sheet: pd.DataFrame, path: PathLike) -> None:
    """Save a validation sheet for a coder. A workbook gets a drop-down list and instructions.

    Args:
        sheet: The result of `validation_sheet()`.
        path: A name that ends in .xlsx, .csv or .parquet. It must be new, to keep codes safe.

    >>> units = pd.DataFrame({"doc_id": "a", "text": ["Tax.", "Hi."], "topic": ["economy", None]})
    >>> ps.write_sheet(ps.validation_sheet(units), folder / "sheet.xlsx")
    """
    check.instance("sheet", sheet, pd.DataFrame, "call validation_sheet() first")
    if (target := as_path(path)).exists():
        raise FileExistsError(f"{target} exists, and may hold codes: choose another name")
    save_sheet(sheet, target)


def save_sheet(sheet: pd.DataFrame, target: Path) -> None:
    """Write a sheet over whatever is there, for a command, whose folder keeps edited files."""
    if target.suffix.lower() != ".xlsx":
        write_table(sheet, target)
        return
    sheet = _continued(sheet)
    check_fits_excel(sheet)
    with replacing(target) as draft:
        _write_workbook(sheet, draft)


def _continued(sheet: pd.DataFrame) -> pd.DataFrame:
    """Let a text that is too long for a cell, such as a whole speech, run on in further columns."""
    sheet = sheet.copy()
    for name in sheet.columns.intersection(["before", "text", "after"]):
        whole, place = sheet[name].astype("string"), list(sheet).index(name)
        for start in range(_CELL, max(map(len, whole.dropna()), default=0), _CELL):
            part = start // _CELL
            sheet[name] = whole.str[:_CELL]
            sheet.insert(place + part, f"{name}, part {part + 1}", whole.str[start : start + _CELL])
    return sheet


def _whole(name: object) -> str:
    return str(name).partition(", part ")[0]


def _write_workbook(sheet: pd.DataFrame, path: Path) -> None:
    codes, to_fill = sheet.attrs.get("codes", []), code_columns(sheet)
    with new_workbook(path) as book:
        page, guide = book.add_worksheet("Sheet"), book.add_worksheet("Instructions")
        # As text, a code such as 1-2 or 007 stays as it is typed.
        plain = {"valign": "top", "num_format": "@", "text_wrap": True}
        bold, context = book.add_format({"bold": True}), plain | {"font_color": "#666666"}
        looks = {"text": plain, "key": context | {"text_wrap": False, "align": "fill"}}
        looks |= dict.fromkeys(to_fill, plain | {"bg_color": "#FFF6DD", "border": 4})
        styles = [book.add_format(looks.get(_whole(name), context)) for name in sheet]
        number = book.add_format({"valign": "top", "align": "left"})
        page.freeze_panes(1, 0)
        for place, name in enumerate(map(str, sheet)):
            page.set_column(place, place, _WIDTHS.get(_whole(name), 18))
            write_text(page, 0, place, name, bold)
            if codes and name in to_fill:
                choices = {"validate": "list", "source": f"=Instructions!$A$2:$A${len(codes) + 1}"}
                page.data_validation(1, place, len(sheet), place, choices)
        for row, values in enumerate(sheet.itertuples(index=False), start=1):
            for place, (value, style) in enumerate(zip(values, styles, strict=True)):
                if isinstance(value, int):
                    page.write_number(row, place, value, number)
                elif pd.isna(value) or value == "":
                    page.write_blank(row, place, None, style)
                else:
                    write_text(page, row, place, str(value), style)
        guide.set_column(0, 0, 30)
        guide.write_row(0, 0, ["Codes to choose from", "How to go about it"], bold)
        advice = (_FOR_POSITIONS if codes[:-1] == SCALE else _FOR_TOPICS) + _ADVICE
        for row, texts in enumerate(zip_longest(codes, advice, fillvalue=""), start=1):
            for place, text in enumerate(texts):
                write_text(guide, row, place, text)


@public
def read_sheet(
    path: OneOrMore[PathLike], *, encoding: str = "utf-8", sheet: str | int | None = None
) -> pd.DataFrame:
    """Return a coded validation sheet, however a spreadsheet has sorted or saved it.

    Args:
        path: The file, or a list with each coder's copy, whose rows are put under each other.
        encoding: With `sheet`, as in `read_table()`.

    >>> units = pd.DataFrame({"doc_id": "a", "text": ["Tax.", "Hi."], "topic": ["economy", None]})
    >>> ps.write_sheet(ps.validation_sheet(units).assign(code="none"), folder / "coded.csv")
    >>> ps.read_sheet(folder / "coded.csv").code.tolist()
    ['none', 'none']
    """
    paths = [as_path(one).resolve() for one in check.vector(path)]
    if not paths or len(set(paths)) < len(paths):
        raise ValueError("name each coder's file once")
    names = ["key", "probability", "doc_id", "segment", "text", "code"]
    tables = [
        read_table(one, optional=names, numbers=["probability"], encoding=encoding, sheet=sheet)
        for one in paths
    ]
    return pd.concat(tables, ignore_index=True)
