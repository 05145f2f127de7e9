"""The one writer of tables, whose files are safe to open in a spreadsheet."""

import math
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from polisemi.compute.threads import threaded_map
from polisemi.frames.alignment import is_named_twice
from polisemi.frames.tables import index_as_columns
from polisemi.interface import check
from polisemi.interface.calls import public
from polisemi.interface.messages import listing
from polisemi.interface.progress import progress
from polisemi.io.tables.formulas import defused
from polisemi.io.tables.typeset import write_latex, write_word
from polisemi.storage.files import PathLike, as_path, replacing
from polisemi.text import strings

_ROWS_AT_ONCE = 20_000
_EXCEL_ROWS, _EXCEL_COLUMNS, _EXCEL_CHARACTERS = 1_048_575, 16_384, 32_767  # below the header
_EXCEL_EXACT = 10**15
_EXCEL_FIRST_DAY = pd.Timestamp("1900-03-01")


@public
def write_table(table: pd.DataFrame, path: PathLike) -> None:
    """Save a table as CSV, Parquet, Excel, LaTeX or Word, in which text stays text.

    CSV is UTF-8, with text in quotes and missing values empty, so "NA" stays text. Text that a
    spreadsheet would run gets an apostrophe in front, which `readtext()` takes off again. A table
    that Excel cannot hold whole is an error. R: `write.csv()`.

    LaTeX and Word are for a paper, so their numbers are rounded, to three digits of each column's
    largest. LaTeX needs the package booktabs, and from 41 rows longtable. Word needs the extra
    `documents`.

    Args:
        table: A DataFrame. Its index is saved too, unless it only numbers the rows.
        path: A name that ends in .csv, .parquet, .xlsx, .tex or .docx. An older file there stays
            whole until the new one is complete.

    >>> ps.write_table(pd.DataFrame({"text": ["=1+1"], "iso": ["NA"]}), folder / "table.csv")
    >>> print((folder / "table.csv").read_text("utf-8"))
    "text","iso"
    "'=1+1","NA"
    """
    check.instance("table", table, pd.DataFrame, "make one with pd.DataFrame() or convert()")
    target = as_path(path)
    if (write := _WRITERS.get(target.suffix.lower())) is None:
        raise ValueError(f"cannot tell the format of {target}: end it in {listing(_WRITERS)}")
    with replacing(target) as draft:
        write(as_written(table), draft)


def as_written(table: pd.DataFrame) -> pd.DataFrame:
    """Return a table whose columns hold all that is saved of it."""
    if is_named_twice(table):
        table = table.reset_index(drop=True)
    has_labels = any(table.index.names) or table.index.dtype.kind not in "iu"
    return index_as_columns(table) if has_labels else table


def check_fits_excel(table: pd.DataFrame) -> None:
    """Refuse a table of which Excel would lose a part."""
    fix = "save it as CSV or Parquet"
    for size, most, what in zip(
        table.shape, (_EXCEL_ROWS, _EXCEL_COLUMNS), ("rows", "columns"), strict=True
    ):
        if size > most:
            raise ValueError(f"the table has {size:,} {what}, but Excel holds {most:,}: {fix}")
    for name, column in table.items():
        if column.dtype.kind in "biufM":
            continue
        texts = _texts(column)
        for text in texts.filter(pc.greater(pc.binary_length(texts), _EXCEL_CHARACTERS)):
            if (size := len(text.as_py().encode("utf-16-le")) // 2) > _EXCEL_CHARACTERS:
                raise ValueError(
                    f'a cell of "{name}" has {size:,} characters, but one in Excel holds '
                    f"{_EXCEL_CHARACTERS:,}: {fix}"
                )


def _texts(column: "pd.Series[Any]") -> strings.Strings:
    if column.dtype == strings.PANDAS_STRING:
        return strings.from_pandas(column)
    if column.dtype == "category" and column.cat.categories.dtype == "str":
        codes = column.cat.codes.to_numpy()
        return strings.from_pandas(column.cat.categories).take(pa.array(codes, mask=codes < 0))
    if column.dtype == object:
        column = column.map(str, na_action="ignore")
    return strings.from_pandas(column.astype(strings.PANDAS_STRING))


def _write_csv(table: pd.DataFrame, path: Path) -> None:
    with path.open("wb") as file:
        file.writelines(csv_lines(table))


def csv_lines(table: pd.DataFrame, *, header: bool = True) -> Iterator[Any]:
    """Yield the bytes of a CSV file, many lines at a time."""
    names = defused(strings.from_python([str(name) for name in table.columns])).to_pylist()
    # pandas shows times of day only if a column has some, which a part of it may not.
    if times := {name: "str" for name, kind in table.dtypes.items() if kind.kind == "M"}:
        table = table.astype(times)

    def spelt(start: int) -> tuple[Any, int]:
        part = table.iloc[start : start + _ROWS_AT_ONCE]
        cells = pa.table([_csv_cells(column) for _, column in part.items()], names)
        lines = pa.BufferOutputStream()
        options = pyarrow.csv.WriteOptions(include_header=header and start == 0)
        pyarrow.csv.write_csv(cells, lines, options)
        return lines.getvalue(), len(part)

    with progress("Writing the table", len(table)) as advance:
        for lines, count in threaded_map(spelt, range(0, max(len(table), 1), _ROWS_AT_ONCE)):
            yield lines
            advance(count)


def _csv_cells(column: "pd.Series[Any]") -> Any:
    if column.dtype.kind in "biuf":
        return pa.array(column, from_pandas=True)
    return defused(_texts(column))


def _write_parquet(table: pd.DataFrame, path: Path) -> None:
    import pyarrow.parquet as pq

    with path.open("wb") as file:
        pq.write_table(for_parquet(table), file)


def for_parquet(table: pd.DataFrame) -> Any:
    """Return the Arrow table that a Parquet file is to hold."""
    table = table.rename(columns=str)
    table.attrs = {}
    for name in table.columns[table.dtypes == "object"]:
        if pd.api.types.infer_dtype(table[name]) in ("mixed", "mixed-integer"):
            try:
                pa.array(table[name], from_pandas=True)
            except pa.ArrowException:  # a column has one type
                table[name] = table[name].map(str, na_action="ignore")
    return pa.Table.from_pandas(table, preserve_index=False)


@contextmanager
def new_workbook(path: Path) -> Iterator[Any]:
    """Open a workbook of xlsxwriter, whose rows must be written in order."""
    import xlsxwriter

    # xlsxwriter leaves its temporary files behind if it fails, and wraps the system's error.
    with TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        options = {"constant_memory": True, "use_zip64": True, "tmpdir": scratch}
        try:
            with xlsxwriter.Workbook(path, options) as book:
                yield book
        except xlsxwriter.exceptions.FileCreateError as error:
            raise error.args[0] from None


def _write_excel(table: pd.DataFrame, path: Path) -> None:
    check_fits_excel(table)
    with (
        new_workbook(path) as book,
        progress("Writing the table", len(table)) as advance,
    ):
        sheet, bold = book.add_worksheet(), book.add_format({"bold": True})
        day = book.add_format({"num_format": "yyyy-mm-dd"})
        time = book.add_format({"num_format": "yyyy-mm-dd hh:mm:ss"})

        def write(row: int, place: int, value: Any, *style: Any) -> None:
            if isinstance(value, bool):
                sheet.write_boolean(row, place, value)
            elif _is_excel_number(value):
                sheet.write_number(row, place, value)
            elif isinstance(value, pd.Timestamp) and not value.tz and value >= _EXCEL_FIRST_DAY:
                sheet.write_datetime(row, place, value, day if value == value.normalize() else time)
            else:
                write_text(sheet, row, place, str(value), *style)

        sheet.freeze_panes(1, 0)
        for place, (name, column) in enumerate(table.items()):
            longest = max(len(str(value)) for value in [name, *column.iloc[:100]])
            sheet.set_column(place, place, min(longest + 2, 80))
            write(0, place, str(name), bold)
        rows = zip(
            table.itertuples(index=False, name=None),
            table.notna().to_numpy().tolist(),
            strict=False,
        )
        for row, (values, filled) in enumerate(rows, start=1):
            for place, value in enumerate(values):
                if filled[place]:
                    write(row, place, value.item() if isinstance(value, np.generic) else value)
            advance(1)


def write_text(sheet: Any, row: int, place: int, text: str, *style: Any) -> None:
    """Write a cell of a worksheet that stays text."""
    if text.startswith("<r>") and text.endswith("</r>"):  # xlsxwriter would take it for its XML
        sheet.write_rich_string(row, place, text[0], text[1], text[2:], *style)
    else:
        sheet.write_string(row, place, text, *style)


def _is_excel_number(value: object) -> bool:
    if isinstance(value, int):
        return abs(value) < _EXCEL_EXACT
    return isinstance(value, float) and math.isfinite(value)


_WRITERS: dict[str, Callable[[pd.DataFrame, Path], None]] = {
    ".csv": _write_csv,
    ".parquet": _write_parquet,
    ".xlsx": _write_excel,
    ".tex": write_latex,
    ".docx": write_word,
}
