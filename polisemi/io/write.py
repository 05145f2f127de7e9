"""Writing tables that are safe to open in a spreadsheet."""

from pathlib import Path
from typing import Any

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from polisemi.core import strings
from polisemi.core.progress import progress

_ROWS_AT_ONCE = 50_000
_FORMULA = r"^(?:\s*[-+=@]|[\t\r])"
_NUMBER = r"^[-+]?[0-9.,]*(?:[0-9][eE][-+]?[0-9]+)?%?$"


def write_csv(table: pd.DataFrame, path: Path) -> None:
    """Write UTF-8 CSV. Text is quoted and a missing value is empty, so "NA" stays text.

    Text that a spreadsheet would run as a formula gets an apostrophe in front.
    """
    names = _defused(strings.from_python([str(name) for name in table.columns])).to_pylist()
    with path.open("wb") as file, progress("Writing the table", len(table)) as advance:
        for start in range(0, max(len(table), 1), _ROWS_AT_ONCE):
            part = table.iloc[start : start + _ROWS_AT_ONCE]
            columns = [_cells(column) for _, column in part.items()]
            options = pyarrow.csv.WriteOptions(include_header=start == 0)
            pyarrow.csv.write_csv(pa.table(columns, names), file, options)
            advance(len(part))


def _cells(column: "pd.Series[Any]") -> Any:
    if column.dtype.kind in "biuf":
        return pa.array(column, from_pandas=True)
    if column.dtype == object:
        column = column.map(str, na_action="ignore")
    return _defused(strings.from_pandas(column.astype(strings.PANDAS_STRING)))


def _defused(texts: strings.Strings) -> strings.Strings:
    risky = pc.and_not(
        pc.match_substring_regex(texts, _FORMULA), pc.match_substring_regex(texts, _NUMBER)
    )
    return pc.if_else(risky, strings.paste("'", texts), texts) if risky.true_count else texts
