"""Tables for a paper, in LaTeX and Word: three rules, with rounded numbers that line up."""

import re
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from polisemi.compute.arrays import Floats
from polisemi.display.numbers import cell_text, speller
from polisemi.interface.extras import import_extra
from polisemi.interface.progress import progress

_MOST_CELLS, _MOST_COLUMNS = 50_000, 63  # the latter is Word's limit
_PAGE_ROWS = 40
_LINE, _GAP, _NARROWEST = 72, 2.5, 10  # in letters
_UNPRINTABLE = re.compile(r"[\s\x00-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]+")
# pandas leaves these. LaTeX's first font lacks three, and a row's end takes [ and * for its own.
_LATEX = str.maketrans(
    {"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}", "[": "{[}", "*": "{*}"}
)


def write_latex(table: pd.DataFrame, path: Path) -> None:
    """Write a tabular to `\\input`, or a longtable if it would not fit a page."""
    cells, are_numbers, widths = _laid_out(table)
    columns = [
        "r" if is_number else "l" if np.isnan(width) else rf"p{{{width:.2f}\linewidth}}"
        for is_number, width in zip(are_numbers, widths, strict=True)
    ]
    cells.loc[:, are_numbers] = cells.loc[:, are_numbers].replace("^-", "−", regex=True)

    def finished(escaped: Any) -> str:
        return re.sub("-(?=-)", "-{}", escaped.translate(_LATEX)).replace("−", "$-$")

    styled = cells.style.hide().format(finished, escape="latex")
    text = styled.format_index(finished, escape="latex", axis=1).to_latex(
        column_format="".join(columns),
        hrules=True,
        environment="longtable" if len(cells) > _PAGE_ROWS else None,
    )
    path.write_bytes(text.encode())


def write_word(table: pd.DataFrame, path: Path) -> None:
    """Write a document that holds the table, whose heading is repeated on every page."""
    docx = import_extra("docx", "documents", "writing a Word file")
    cells, are_numbers, widths = _laid_out(table)
    document = docx.Document()
    document.core_properties.author = document.core_properties.comments = ""
    page = document.sections[0]
    line = page.page_width - page.left_margin - page.right_margin
    widths = np.where(np.isnan(widths), (_lengths(cells) + _GAP) / _LINE, widths + _GAP / _LINE)
    grid = document.add_table(0, cells.shape[1], "Normal Table")
    for column, width in zip(grid.columns, widths / max(widths.sum(), 1), strict=True):
        column.width = int(width * line)

    def add(parent: Any, tag: str, **values: str) -> Any:
        attributes = {docx.oxml.ns.qn(f"w:{name}"): value for name, value in values.items()}
        parent.append(element := docx.oxml.OxmlElement(f"w:{tag}", attributes))
        return element

    body = document.styles["Normal"]
    body.font.size = docx.shared.Pt(10)
    body.paragraph_format.space_before = body.paragraph_format.space_after = docx.shared.Pt(2)
    with progress("Writing the table", len(cells) + 1) as advance:
        for number, texts in enumerate([cells.columns, *cells.to_numpy()]):
            row = grid.add_row()
            rules = ["top"] * (number == 0) + ["bottom"] * (number in (0, len(cells)))
            for cell, text, is_number in zip(row.cells, texts, are_numbers, strict=True):
                (paragraph,) = cell.paragraphs
                paragraph.add_run(text)
                if is_number:
                    paragraph.alignment = docx.enum.text.WD_ALIGN_PARAGRAPH.RIGHT
                if rules:  # python-docx has no call for borders, nor for a heading
                    borders = add(cell._tc.get_or_add_tcPr(), "tcBorders")
                    for side in rules:
                        add(borders, side, val="single", sz="6")
            if number == 0:
                add(row._tr.get_or_add_trPr(), "tblHeader")
            advance(1)
    document.save(str(path))


def _laid_out(table: pd.DataFrame) -> tuple[pd.DataFrame, list[bool], Floats]:
    """Return the cells as text, which columns are numbers, and the widths of those that wrap.

    A width is a share of the line, and is missing where a column can be as wide as its cells.
    """
    if table.size > _MOST_CELLS or not 0 < table.shape[1] <= _MOST_COLUMNS:
        raise ValueError(
            f"a table for a paper has 1 to {_MOST_COLUMNS} columns and up to {_MOST_CELLS:,} "
            f"cells, got {len(table):,} rows of {table.shape[1]:,}: take a part, or save it as CSV"
        )
    columns = [
        ["" if pd.isna(value) is True else _tidy(spell(value)) for value in values]
        for _, values in table.items()
        for spell in [speller(values)]
    ]
    cells = pd.DataFrame(dict(enumerate(columns)), dtype=object)
    names = [_tidy(cell_text(name)).rstrip(",") for name in table.columns]  # a level may be empty
    cells.columns = pd.Index(names, dtype=object)
    are_numbers = [kind.kind in "iuf" for kind in table.dtypes]
    lengths = _lengths(cells)
    wraps = ~np.array(are_numbers) & (lengths > 2 * _NARROWEST)
    room = _LINE - _GAP * len(lengths) - lengths[~wraps].sum()
    if lengths[wraps].sum() <= room:
        return cells, are_numbers, np.full(len(lengths), np.nan)
    parts = np.sqrt(lengths) / max(np.sqrt(lengths[wraps]).sum(), 1)
    return cells, are_numbers, np.where(wraps, np.maximum(parts * room, _NARROWEST), np.nan) / _LINE


def _lengths(cells: pd.DataFrame) -> Floats:
    return np.array([max(map(len, [str(name), *texts])) for name, texts in cells.items()], float)


def _tidy(text: str) -> str:
    return _UNPRINTABLE.sub(" ", text).strip()
