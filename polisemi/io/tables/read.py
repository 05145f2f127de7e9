"""The one reader of users' tables."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import pandas as pd

from polisemi.frames.numbers import to_numbers
from polisemi.interface import check
from polisemi.interface.calls import public
from polisemi.interface.messages import arg, listing, worded
from polisemi.io.sources import File, one_file
from polisemi.io.tables import cells, datasets
from polisemi.io.tables.delimited import read_delimited
from polisemi.io.tables.header import Name, distinct_names, header_key, places, spellings
from polisemi.io.tables.json_tables import read_json
from polisemi.io.tables.platforms import X_ARCHIVE
from polisemi.io.tables.rows import Grid, is_qualtrics, only_data
from polisemi.storage.files import PathLike

_DELIMITED = (".csv", ".tsv", ".tab")
_WORKBOOKS = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")
_JSON = (".json", ".jsonl", ".ndjson")
_DATASETS = {
    **dict.fromkeys(datasets.PARQUET_SUFFIXES, datasets.read_parquet),
    **dict.fromkeys((".dta", ".sav", ".zsav"), datasets.read_labelled),
    ".rds": datasets.read_r,
}
TABLE_SUFFIXES = (*_DELIMITED, *_WORKBOOKS, *_JSON, *_DATASETS)
_LISTED = 20  # columns in an error


@public
def read_table(
    path: PathLike,
    columns: Sequence[Name] = (),
    *,
    optional: Sequence[Name] = (),
    numbers: Sequence[str] = (),
    encoding: str = "utf-8",
    sheet: str | int | None = None,
) -> pd.DataFrame:
    """Return a table from CSV, TSV, Excel, JSON, JSON Lines, Parquet, Stata, SPSS or RDS.

    The columns that are asked for get the names that they are asked by, and hold trimmed text
    whatever the format: 6.0 in Excel is "6". Only an empty cell is missing. Other columns keep
    their names, and in CSV and Excel become numbers where that loses nothing.

    Args:
        path: The file. Its extension tells the format.
        columns: Columns that must be there, whatever the case and spacing of their names. They
            also show which row is the header. A tuple is a name and other names for it.
        optional: Columns that may be there.
        numbers: Those of `columns` and `optional` that must hold numbers.
        encoding: The encoding of CSV and JSON.
        sheet: A workbook's sheet, by name or from 1. By default those that have the columns.

    >>> _ = (folder / "codes.csv").write_text("Codes\\n\\nISO Code;Seats\\nNA;96\\n", "utf-8")
    >>> ps.read_table(folder / "codes.csv", ["iso_code"])
      iso_code  Seats
    0       NA     96
    """
    columns, optional, numbers = map(check.vector, (columns, optional, numbers))
    file = one_file(path)
    table = load_table(file, [*columns, *optional], encoding=encoding, sheet=sheet)
    names: dict[int, str] = {}
    for name in (*columns, *optional):
        if name in columns or table.has(name):
            names[table.find(name)] = spellings(name)[0]
    labels = [label for i, label in enumerate(table.header) if i not in names]
    others = iter(distinct_names(labels, names.values()))
    result: dict[str, Any] = {}
    for i in range(len(table.header)):
        if i not in names:
            result[next(others)] = table.values(i)
        elif names[i] in numbers:
            result[names[i]] = table.numbers(i)
        else:
            result[names[i]] = cells.trimmed(table.column(i))
    return cells.side_by_side(result)


@dataclass(frozen=True)
class Table:
    """A file's table as it is stored. Unless it `is_typed`, all its cells are text."""

    file: File
    stored: pd.DataFrame | Grid  # of which a DataFrame is made only on demand, as that is slow
    is_typed: bool
    separator: str = ""  # of a CSV file

    def __post_init__(self) -> None:
        if not self.header:
            raise ValueError(f"{self.file} is empty")

    @cached_property
    def header(self) -> list[str]:
        """The names of the columns."""
        return self.stored.header if isinstance(self.stored, Grid) else self.stored.columns.tolist()

    @cached_property
    def frame(self) -> pd.DataFrame:
        """All columns as they are stored."""
        return self.stored.frame() if isinstance(self.stored, Grid) else self.stored

    def column(self, place: int) -> "pd.Series[Any]":
        """Return a column as it is stored."""
        if isinstance(self.stored, Grid):
            return cells.as_series(self.stored.columns[place])
        return self.stored.iloc[:, place]

    def has(self, name: Name) -> bool:
        """Tell whether some column has this name."""
        return bool(places(self.header, name))

    def find(self, name: Name, option: str | None = None) -> int:
        """Return the place of a column. `option` is how the user can name another."""
        header = self.header
        if len(found := places(header, name)) == 1:
            return found[0]
        problem = f'{"several columns" if found else "no column"} named "{spellings(name)[0]}"'
        if not found and len(header) > _LISTED:  # as in exports, whose texts may come last
            lengths = [_length(column) for _, column in self.frame.head(100).items()]
            found = sorted(range(len(header)), key=lambda i: -lengths[i])
        choices = listing([header[i] for i in found] or header, _LISTED)
        fix = f"rename one of {choices}"
        if option:
            fix = worded(t"choose one of {choices} with {arg(option)}")
        raise ValueError(worded(t"{self.file} has {problem}: {fix}"))

    def values(self, place: int) -> "pd.Series[Any]":
        """Return a column in its own type."""
        column = self.column(place)
        return column if self.is_typed else cells.typed(column, choose=self._decimal_mark)

    def typed(self) -> pd.DataFrame:
        """Return all columns in their own types, under distinct names."""
        names = distinct_names(self.header)
        return cells.side_by_side({name: self.values(place) for place, name in enumerate(names)})

    def numbers(self, place: int) -> "pd.Series[Any]":
        """Return a column that must hold numbers."""
        if (column := self.column(place)).dtype.kind in "iuf":
            return column
        texts = cells.trimmed(column)
        if not texts.count():
            return texts.astype(float)
        values = cells.typed(texts, keep_codes=False, choose=self._number_mark)
        if values.dtype.kind not in "iuf":
            row = int((texts.notna() & to_numbers(texts).isna()).argmax())
            raise ValueError(
                f'{self.file}: "{self.header[place]}" must hold plain numbers, such as 1234.5, but '
                f'row {row + 1} below the header has "{texts[row]}"'
            )
        return values

    @cached_property
    def _shown_marks(self) -> set[str]:
        if self.separator != ";" and is_qualtrics(self.header):
            return {"."}
        columns = self.frame.items() if self.separator else ()
        return {mark for _, column in columns for mark in cells.decimal_marks(column)}

    def _number_mark(self, marks: set[str], has_comma: bool) -> str | None:
        """Read 1.234 and 1,234 as the table's other columns write numbers."""
        if len(marks) == 1:
            return min(marks)
        if len(marks := self._shown_marks) == 1:
            # Between commas, "1,3" may list choices, and so is too weak to make 1.234 a thousand.
            return None if (marks, self.separator, has_comma) == ({","}, ",", False) else min(marks)
        # Semicolons are the separator of places that write a decimal comma.
        return None if marks or has_comma or self.separator == ";" else "."

    def _decimal_mark(self, marks: set[str], has_comma: bool) -> str | None:
        """Keep as text a list of choices such as "1,3", in a table that has decimal points."""
        is_list = marks == {","} and self.separator != ";" and "." in self._shown_marks
        return None if is_list else self._number_mark(marks, has_comma)


def _length(column: "pd.Series[Any]") -> int:
    """Count the words in a column."""
    return sum(len(cell.split()) for cell in column if isinstance(cell, str))


def load_table(
    file: File,
    wanted: Sequence[Name],
    *,
    encoding: str = "utf-8",
    sheet: str | int | None = None,
    only_words: bool = False,
) -> Table:
    """Read a table whose header may name the `wanted` columns.

    In a table of `only_words`, rows may stop short, and any row below the header is data.
    """
    if sheet is not None and file.suffix not in _WORKBOOKS:
        raise ValueError(f"{file} is not a workbook, so it has no sheet {sheet!r}: leave that out")
    if file.suffix in _JSON or is_script(file):
        return typed_table(file, read_json(file, encoding, wanted))
    if file.suffix in _DATASETS:
        return typed_table(file, _DATASETS[file.suffix](file, encoding))
    if file.suffix in _WORKBOOKS:
        from polisemi.io.tables.workbook import read_workbook

        grids = read_workbook(file, wanted, sheet)
    elif file.suffix in (*_DELIMITED, ".txt", ".dicx"):  # Excel's and LIWC's names for CSV
        grids = [read_delimited(file, wanted, encoding, ragged=only_words)]
    else:
        raise ValueError(
            f"cannot tell the format of the table {file} from its extension: "
            f"use {listing(TABLE_SUFFIXES, 20)}"
        )
    grids = [only_data(grid, file, wanted, only_words) for grid in grids]
    stored = grids[0] if len(grids) == 1 else stacked([grid.frame() for grid in grids])
    return Table(file, stored, is_typed=False, separator=grids[0].separator if grids else "")


def is_script(file: File) -> bool:
    """Tell a table from X's archive, such as tweets.js."""
    return file.suffix == ".js" and bool(X_ARCHIVE.match(file.read()))


def typed_table(file: File, frame: pd.DataFrame) -> Table:
    """Wrap a table whose file states its types. Names of rows become the column doc_id."""
    names = frame.columns.tolist()
    if (plain := [str(name).strip() for name in names]) != names:
        frame = frame.set_axis(plain, axis=1)
    if frame.index.inferred_type == "string" and not places(plain, "doc_id"):
        frame = frame.reset_index(names="doc_id")
    return Table(file, frame.reset_index(drop=True), is_typed=True)


def stacked(frames: Sequence[pd.DataFrame]) -> pd.DataFrame:
    """Put tables below each other. Columns meet whatever the case and spacing of their names."""
    if len(frames) < 2:
        return frames[0] if frames else pd.DataFrame()
    spelt: dict[str, str] = {}
    renamed = []
    for frame in frames:
        firsts = {name: spelt.setdefault(header_key(name), name) for name in frame.columns}
        names = (name if firsts[name] in firsts else firsts[name] for name in frame.columns)
        renamed.append(frame.set_axis(distinct_names(names), axis=1))
    if len({frozenset(frame.columns) for frame in renamed}) > 1:
        renamed = list(map(cells.nullable, renamed))
    table = pd.concat(renamed, ignore_index=True)
    worded = {
        str(name) for frame in renamed for name, kind in frame.dtypes.items() if kind == "str"
    }
    for name in worded:  # which may be numbers in some of the tables
        table[name] = cells.as_text(table[name])
    return table


def unused_name(name: str, taken: Sequence[str]) -> str:
    """Return the name, or else as in R name.1, name.2 ..."""
    return distinct_names([name], taken)[0]
