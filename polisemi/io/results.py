"""read_results()."""

from collections.abc import Sequence

import pandas as pd

from polisemi.interface import check
from polisemi.interface.calls import public
from polisemi.interface.messages import listing, warn
from polisemi.io.tables.cells import folded
from polisemi.io.tables.read import read_table
from polisemi.methods.spectrum.build import statement_table
from polisemi.storage.files import PathLike, as_path


@public
def read_results(
    path: PathLike,
    *,
    topic_field: str = "topic",
    groups: str | Sequence[str] = (),
    encoding: str = "utf-8",
    sheet: str | int | None = None,
) -> pd.DataFrame:
    """Return a row for each unit, with its topic and docvars, from a table or a saved model.

    Args:
        path: A table such as topics.csv, or an RDS file.
        topic_field: The column of topics.
        groups: Columns that must be there, and name groups. In these and among the topics, names
            that differ only in case or a final stop get their commonest spelling.
        encoding: With `sheet`, as in `read_table()`.

    >>> _ = (folder / "topics.csv").write_text("Country;Topic\\nNA;war\\nUS;tax\\n")
    >>> ps.read_results(folder / "topics.csv", groups="country")
      country topic
    0      NA   war
    1      US   tax
    """
    if as_path(path).suffix.lower() == ".rds":
        from polisemi.r.files import read_rds

        check.unused("with an RDS file", sheet=sheet, encoding=encoding != "utf-8")
        return statement_table(read_rds(path), topic_field)
    names = [*check.texts("groups", groups), topic_field]
    table = read_table(path, names, encoding=encoding, sheet=sheet)
    return table.assign(**{name: _one_spelling(table[name]) for name in names})


def _one_spelling(column: "pd.Series[str]") -> "pd.Series[str]":
    """Give "Namibia", "NAMIBIA" and "Namibia." the commonest of their spellings."""
    names = column.value_counts().index.to_series()
    usual = names.groupby(folded(names)).transform("first")
    if (odd := usual[usual != names]).empty:
        return column
    warn(f'in "{column.name}", {listing(odd.index, 3)} count as {listing(odd, 3)}')
    return column.map(usual)
