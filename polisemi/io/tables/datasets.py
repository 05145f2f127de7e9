"""Reading the tables whose files state each column's type: Parquet, Stata, SPSS and R."""

import io
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from polisemi._corpus.create import corpus
from polisemi._corpus.object import Corpus
from polisemi.frames.foreign import pandas_table
from polisemi.frames.tables import has_class, index_as_columns
from polisemi.interface import check
from polisemi.interface.extras import import_extra
from polisemi.io.sources import File
from polisemi.io.tables.cells import as_series, cell_text, empty_as_missing, side_by_side
from polisemi.objects.documents import has_names
from polisemi.text import strings

PARQUET_SUFFIXES: tuple[str, ...] = (".parquet", ".pq")

# Stata counts each of these from the start of 1960: NumPy's unit, and how many make one.
_STATA_UNITS = {"c": ("ms", 1), "d": ("D", 1), "m": ("M", 1), "q": ("M", 3), "h": ("M", 6)}


def read_parquet(file: File, encoding: str) -> pd.DataFrame:
    """Read a Parquet file, or a folder of its parts."""
    import pyarrow.parquet as pq

    with parquet_errors(file):
        if Path(file.path).is_dir():
            return parquet_frame(file, _without_null_levels(pq.read_table(file.path)))
        return parquet_frame(file, pq.ParquetFile(file.for_arrow()).read())


def _without_null_levels(table: Any) -> Any:
    """Mend the columns from folder names, in which Arrow makes a level of the missing value."""
    for i, column in enumerate(table.columns):
        if pa.types.is_dictionary(column.type) and any(
            c.dictionary.null_count for c in column.chunks
        ):
            levels = column.cast(column.type.value_type).dictionary_encode()
            table = table.set_column(i, table.column_names[i], levels)
    return table


def is_empty_parquet(file: File) -> bool:
    """Tell a part with no rows, which Spark and Dask write beside the others."""
    if file.suffix not in PARQUET_SUFFIXES or not Path(file.path).is_file():
        return False
    import pyarrow.parquet as pq

    with parquet_errors(file):
        return not pq.read_metadata(file.path).num_rows


def parquet_frame(file: File, stored: Any) -> pd.DataFrame:
    """Convert the Arrow table of a Parquet file, or of some of its rows."""
    with parquet_errors(file):
        stored.validate(full=True)  # the reader does not check UTF-8
        table = pandas_table(stored)
    return index_as_columns(table) if any(table.index.names) else table


@contextmanager
def parquet_errors(file: File) -> Iterator[None]:
    """Reword Arrow's errors, so that they name the file."""
    try:
        yield
    except (pa.ArrowException, OSError) as error:
        raise ValueError(f"{file} is not a valid Parquet file ({error}): export it again") from None


def read_labelled(file: File, encoding: str) -> pd.DataFrame:
    """Read a Stata or SPSS file. Categories get their labels, and missing codes are missing."""
    pyreadstat = import_extra("pyreadstat", "stata-spss", f"reading {file}")
    read = pyreadstat.read_dta if file.suffix == ".dta" else pyreadstat.read_sav
    is_default = encoding.lower().startswith("utf-8")
    try:
        table, about = read(
            io.BytesIO(file.read()),
            encoding=None if is_default else encoding,  # the file names its own
            dates_as_pandas_datetime=True,
        )
    except (pyreadstat.ReadstatError, pyreadstat.PyreadstatError, UnicodeError) as error:
        raise ValueError(
            f"cannot read {file} ({error}): export it again, or set encoding"
        ) from None
    return side_by_side(
        {
            name: _as_meant(
                column,
                about.variable_value_labels.get(name, {}),
                about.original_variable_types[name] or "",
            )
            for name, column in table.items()
        }
    )


def _as_meant(column: "pd.Series[Any]", labels: dict[Any, str], form: str) -> "pd.Series[Any]":
    """Give a column the type that its labels, its display format or its values show."""
    shown = re.match(r"%-?(?:t([cCdwmqh])|(d))", form)
    if shown and column.dtype.kind in "iufO" and pd.api.types.infer_dtype(column) != "string":
        return _stata_dates(column, (shown[1] or shown[2]).lower())
    if _are_categories(column, labels):
        codes, values = pd.factorize(column, sort=True)
        spelt = (labels.get(value) or cell_text(value) for value in values)
        names = pa.array([text or None for text in spelt], strings.STRING)
        return pd.Series(strings.categorical(names, codes))
    if isinstance(column.dtype, pd.StringDtype):  # both programs spell missing text as ""
        return as_series(empty_as_missing(strings.from_pandas(column)))
    if column.dtype == object and pd.api.types.infer_dtype(column) == "integer":
        return column.astype("Int64")
    if column.dtype.kind == "f":  # SPSS has no type for whole numbers
        numbers = column.to_numpy()
        if np.array_equal(numbers, numbers.clip(-(2**53), 2**53).round(), equal_nan=True):
            return column.astype("Int64" if np.isnan(numbers).any() else "int64")
    return column


def _are_categories(column: "pd.Series[Any]", labels: dict[Any, str]) -> bool:
    """Tell codes from amounts, of which only special values or the ends of a scale have labels."""
    if not labels or isinstance(column.dtype, pd.StringDtype):
        return bool(labels)
    has_label = [value in labels for value in sorted(column.dropna().unique())]
    named = sum(has_label)
    # A code that was added later may lack its label.
    is_added = all(has_label[:named]) and 2 * named > len(has_label)
    return is_added or 4 * named > 3 * len(has_label)


def _stata_dates(counts: "pd.Series[Any]", unit: str) -> "pd.Series[Any]":
    """Return the dates in the formats that pyreadstat leaves as numbers."""
    steps: Any = counts.astype(float).fillna(0).to_numpy(np.int64)
    if unit == "w":  # each year has 52 weeks, of which the last is longer
        dates = np.datetime64("1960") + steps // 52 + (steps % 52 * 7).astype("timedelta64[D]")
    else:
        name, size = _STATA_UNITS[unit]
        dates = np.datetime64("1960") + (steps * size).astype(f"timedelta64[{name}]")
    return pd.Series(dates.astype("datetime64[us]"), counts.index).where(counts.notna())


def read_r(file: File, encoding: str) -> pd.DataFrame:
    """Read a data frame, a corpus or a character vector that R saved."""
    from polisemi.io.convert import convert
    from polisemi.r.files import unserialize
    from polisemi.r.format.source import MAX_BYTES

    try:
        value = unserialize(file.read(), MAX_BYTES)
    except ValueError as error:
        raise ValueError(str(error).replace("the R object", str(file))) from None
    if isinstance(value, Corpus) or has_class(value, "Corpus"):  # or tm's
        value = convert(value if isinstance(value, Corpus) else corpus(value))
    elif isinstance(value, str | list | pd.Series):
        value = pd.Series(value).to_frame("text")
    if not isinstance(value, pd.DataFrame):
        raise ValueError(f"{file} holds a {check.shown(value)}, but a table or a corpus is needed")
    return value if has_names(value.index) else value.reset_index(drop=True)
