"""The one reader of users' tables."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
import pyarrow.compute as pc

from polisemi.core import check, strings
from polisemi.core.calls import public
from polisemi.core.files import PathLike
from polisemi.core.messages import listing
from polisemi.core.strings import Strings
from polisemi.io import cells, datasets
from polisemi.io.delimited import read_delimited
from polisemi.io.header import Name, header_key, places, spellings
from polisemi.io.json_tables import read_json
from polisemi.io.sources import File, one_file

_DELIMITED = (".csv", ".tsv", ".tab")
_WORKBOOKS = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")
_JSON = (".json", ".jsonl", ".ndjson")
_DATASETS = {
    **dict.fromkeys(datasets.PARQUET_SUFFIXES, datasets.read_parquet),
    **dict.fromkeys((".dta", ".sav", ".zsav"), datasets.read_labelled),
    ".rds": datasets.read_r,
}
TABLE_SUFFIXES = (*_DELIMITED, *_WORKBOOKS, *_JSON, *_DATASETS)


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

    >>> _ = (folder / "codes.csv").write_text("Codes\\n\\nISO Code;Seats\\nNA;96\\n")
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
    result: dict[str, Any] = {}
    for i, label in enumerate(table.frame.columns):
        if i not in names:
            result[unused_name(label, [*result, *names.values()])] = table.values(i)
        elif names[i] in numbers:
            result[names[i]] = table.numbers(i)
        else:
            result[names[i]] = cells.trimmed(table.frame.iloc[:, i])
    return pd.DataFrame(result)


@dataclass(frozen=True)
class Table:
    """A file's table as it is stored. Unless it `is_typed`, all its cells are text."""

    file: File
    frame: pd.DataFrame
    is_typed: bool

    def __post_init__(self) -> None:
        if self.frame.columns.empty:
            raise ValueError(f"{self.file} is empty")

    def has(self, name: Name) -> bool:
        """Tell whether some column has this name."""
        return bool(places(list(self.frame.columns), name))

    def find(self, name: Name, option: str | None = None) -> int:
        """Return the place of a column. `option` is how the user can name another."""
        header = list(self.frame.columns)
        if len(found := places(header, name)) == 1:
            return found[0]
        problem = f'{"several columns" if found else "no column"} named "{spellings(name)[0]}"'
        choices = listing([header[i] for i in found] or header, 20)
        fix = f"choose one of {choices} with {option}" if option else f"rename one of {choices}"
        raise ValueError(f"{self.file} has {problem}: {fix}")

    def values(self, place: int) -> "pd.Series[Any]":
        """Return a column in its own type."""
        column = self.frame.iloc[:, place]
        return column if self.is_typed else cells.typed(column)

    def typed(self) -> pd.DataFrame:
        """Return all columns in their own types, under distinct names."""
        columns: dict[str, Any] = {}
        for place, name in enumerate(self.frame.columns):
            columns[unused_name(name, list(columns))] = self.values(place)
        return pd.DataFrame(columns)

    def numbers(self, place: int) -> "pd.Series[Any]":
        """Return a column that must hold numbers."""
        if (column := self.frame.iloc[:, place]).dtype.kind in "iuf":
            return column
        texts = cells.trimmed(column)
        values = cells.typed(texts, keep_codes=False) if texts.count() else texts.astype(float)
        if values.dtype.kind not in "iuf":
            row = int((texts.notna() & pd.to_numeric(texts, errors="coerce").isna()).argmax())
            raise ValueError(
                f'{self.file}: "{column.name}" must hold plain numbers, such as 1234.5, but row '
                f'{row + 1} below the header has "{texts[row]}"'
            )
        return values


def load_table(
    file: File,
    wanted: Sequence[Name],
    *,
    encoding: str = "utf-8",
    sheet: str | int | None = None,
    ragged: bool = False,
) -> Table:
    """Read a table whose header may name the `wanted` columns. If `ragged`, rows may stop short."""
    if sheet is not None and file.suffix not in _WORKBOOKS:
        raise ValueError(f"{file} is not a workbook, so it has no sheet {sheet!r}: leave that out")
    if file.suffix in _JSON:
        return typed_table(file, read_json(file, encoding, wanted))
    if file.suffix in _DATASETS:
        return typed_table(file, _DATASETS[file.suffix](file, encoding))
    if file.suffix in _WORKBOOKS:
        from polisemi.io.workbook import read_workbook

        frame = stacked([_frame(*part) for part in read_workbook(file, wanted, sheet)])
    elif file.suffix in (*_DELIMITED, ".txt"):  # Excel's name for tab-separated text
        frame = _frame(*read_delimited(file, wanted, encoding, ragged))
    else:
        raise ValueError(
            f"cannot tell the format of the table {file} from its extension: "
            f"use {listing(TABLE_SUFFIXES, 20)}"
        )
    return Table(file, frame.reset_index(drop=True), is_typed=False)


def typed_table(file: File, frame: pd.DataFrame) -> Table:
    """Wrap a table whose file states its types. Names of rows become the column doc_id."""
    frame = frame.rename(columns=lambda name: str(name).strip())
    if frame.index.inferred_type == "string" and not places(list(frame.columns), "doc_id"):
        frame = frame.reset_index(names="doc_id")
    return Table(file, frame.reset_index(drop=True), is_typed=True)


def stacked(frames: Sequence[pd.DataFrame]) -> pd.DataFrame:
    """Put tables below each other. Columns meet whatever the case and spacing of their names."""
    if len(frames) < 2:
        return frames[0] if frames else pd.DataFrame()
    spelt: dict[str, str] = {}
    renamed = []
    for frame in frames:
        names: list[str] = []
        for name in frame.columns:
            first = spelt.setdefault(header_key(name), name)
            names.append(unused_name(name if first in frame.columns else first, names))
        renamed.append(frame.set_axis(names, axis=1))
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
    numbered = (f"{name}.{i}" if i else name for i in range(len(taken) + 1))
    return next(choice for choice in numbered if choice not in taken)


def _frame(header: list[str], columns: list[Strings]) -> pd.DataFrame:
    """Leave out empty rows, empty columns with no name, and the header where it comes again."""
    names = [strings.strip(name) for name in header]
    kept = [i for i, name in enumerate(names) if name or not _is_blank(columns[i]).all()]
    if not kept:
        return pd.DataFrame()
    first = columns[kept[0]]
    blank = np.flatnonzero(_is_blank(first))
    repeated = np.flatnonzero(_equals(first, header[kept[0]]))
    for i in kept[1:]:  # few rows are left after the first column, and mostly none
        if len(blank):
            blank = blank[_is_blank(columns[i].take(blank))]
        if len(repeated):
            repeated = repeated[_equals(columns[i].take(repeated), header[i])]
    frame = pd.DataFrame({i: cells.as_series(columns[i]) for i in kept})
    dropped = np.union1d(blank, repeated) if len(kept) > 1 else blank
    frame = frame.drop(index=dropped.tolist()) if len(dropped) else frame
    return frame.set_axis([names[i] or f"V{i + 1}" for i in kept], axis=1)


def _is_blank(column: Strings) -> Any:
    return pc.utf8_is_space(column).fill_null(True).to_numpy(zero_copy_only=False)


def _equals(column: Strings, cell: str) -> Any:
    return pc.equal(column, cell).fill_null(not cell).to_numpy(zero_copy_only=False)
