"""Reading CSV and its relatives, as spreadsheets and people save them."""

import csv
import io
import re
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import Any

import pandas as pd

from polisemi.core import strings
from polisemi.core.files import read_text
from polisemi.core.messages import plural

_SEPARATORS = ",;\t|"
_QUOTED_CELL = re.compile(r'"(?:[^"]++|"")*+"')
_HEADER_SEARCH = 50  # rows


def header_key(name: object) -> str:
    """Reduce a column's name to what counts when it is looked for: "Doc ID " is doc_id."""
    return "_".join(str(name).replace("-", " ").casefold().split())


def read_delimited(path: Path, known_column: str, encoding: str) -> pd.DataFrame:
    """Return a table of strings, in which only empty cells are missing.

    The header is the first row that names `known_column`, which also settles the separator.
    """
    text = read_text(path, encoding)
    csv.field_size_limit(2**31 - 1)  # a cell may hold a whole speech
    separator, line = _find_header(text, header_key(known_column))
    rows = _rows(text, separator, line, path)
    _, header = next(rows, (0, []))
    while header and not header[-1].strip():
        header.pop()
    columns: list[list[str | None]] = [[] for _ in header]
    for number, row in rows:
        if len(row) < len(header) or any(cell.strip() for cell in row[len(header) :]):
            raise ValueError(
                f"{path}, line {number}: {plural(len(row), 'cell')} under a header of "
                f"{len(header)}. Put quotes around text that holds {separator!r} or a line break, "
                "and remove any notes below the table"
            )
        for column, cell in zip(columns, row, strict=False):
            column.append(cell or None)
    arrays = [pd.array(column, dtype=strings.PANDAS_STRING) for column in columns]
    table = pd.DataFrame(dict(enumerate(arrays))).set_axis(
        [name.strip() for name in header], axis=1
    )
    return table.loc[:, (table.columns != "") | table.notna().any().to_numpy()]


def _find_header(text: str, key: str) -> tuple[str, int]:
    """Return the separator, and the number of lines above the header."""
    lines = list(islice(io.StringIO(text[:1_000_000], newline=""), _HEADER_SEARCH))
    splits = [
        (number, cells, separator)
        for number, line in enumerate(lines)
        for separator in _SEPARATORS
        if any(cells := next(csv.reader([line], delimiter=separator, skipinitialspace=True), []))
    ]
    widths = {(number, separator): sum(map(bool, cells)) for number, cells, separator in splits}

    def could_be_header(number: int, separator: str) -> bool:
        """Titles above a header have fewer cells, or else an empty row below them."""
        above = [widths.get((earlier, separator), 0) for earlier in range(number)]
        return not any(above[-1:]) or max(above) < widths[number, separator]

    named = [
        (number, cells, separator)
        for number, cells, separator in splits
        if key in map(header_key, cells) and could_be_header(number, separator)
    ]
    # A title that is just "Text" is not the header of a table with more columns.
    wide = [split for split in named if len(split[1]) > 1 and split[0] <= named[0][0] + 3]
    number, _, separator = min(
        wide or named or splits, key=lambda split: (split[0], -len(split[1])), default=(0, [], ",")
    )
    return separator, number


def _has_plain_tabs(text: str, skip: int) -> bool:
    """Spot tab-separated text in which each line is a row, and a quote is only a quote."""
    lines = [line for line in re.split(r"\r\n?|\n", text)[skip:] if line.strip()]
    if len({line.count("\t") for line in lines}) != 1 or "\t" not in lines[0]:
        return False
    cells = (cell for line in lines for cell in line.split("\t") if cell.startswith('"'))
    return not all(_QUOTED_CELL.fullmatch(cell) for cell in cells)


def _rows(text: str, separator: str, skip: int, path: Path) -> Iterator[tuple[int, list[str]]]:
    """Yield each row that is not blank, with the line on which it starts."""
    lines = islice(io.StringIO(text, newline=""), skip, None)
    plain = separator == "\t" and _has_plain_tabs(text, skip)
    reader: Any = csv.reader(
        lines,
        delimiter=separator,
        quotechar=None if plain else '"',
        skipinitialspace=True,
        strict=True,
    )
    start = skip + 1
    try:
        for row in reader:
            if any(cell and not cell.isspace() for cell in row):
                yield start, row
            start = skip + reader.line_num + 1
    except csv.Error as error:
        raise ValueError(
            f"{path}, line {start}: a quoted cell does not end properly ({error}). "
            'Put quotes around the whole cell, and write each quote inside it as ""'
        ) from None
