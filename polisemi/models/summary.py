"""The summary of a model, as quanteda.textmodels and LSX print it."""

from collections.abc import Collection, Mapping
from typing import Any

import numpy as np
import pandas as pd

from polisemi.display import printing
from polisemi.interface import check

_DIGITS = 4


class Summary(dict[str, Any]):
    """A dict of R's parts, such as "call", each of which is printed under its name.

    A part is a text, one or more numbers, a Series or a DataFrame. One with "feature" in its name
    is printed transposed. `heads` names the Series that R announces as its "first n elements".
    """

    def __init__(self, parts: Mapping[str, Any], heads: Collection[str] = ()) -> None:
        super().__init__(parts)
        self.heads = heads

    def __repr__(self) -> str:
        return "\n\n".join("\n".join(self._lines(name)) for name in self)

    def _lines(self, name: str) -> list[str]:
        part = self[name]
        lines = [" ".join(word.capitalize() for word in name.replace(".", " ").split()) + ":"]
        if name in self.heads:
            lines.append(f"(showing first {len(part)} elements)")
        if "feature" in name:
            part = (part.to_frame("[1,]") if isinstance(part, pd.Series) else part).T
        if isinstance(part, pd.DataFrame):
            return lines + table_lines(part)
        if isinstance(part, pd.Series):
            return lines + _named(list(map(str, part.index)), _cells(part, _DIGITS))
        if isinstance(part, str):
            return [*lines, part]
        if isinstance(part, list) and check.are_strings(part):
            return lines + printing.string_vector(part)
        cells = printing.format_numbers(np.atleast_1d(part).tolist(), _DIGITS)
        size = max(map(len, cells))
        return lines + printing.string_vector([cell.rjust(size) for cell in cells], quote=False)


def table_lines(table: pd.DataFrame, digits: int = _DIGITS) -> list[str]:
    """Return the lines that R prints for a data frame or a matrix with names."""
    columns = [_cells(column, digits) for _, column in table.items()]
    return printing.table(None, list(map(str, table.index)), list(map(str, table)), columns)


def _cells(values: pd.Series[Any], digits: int) -> list[str]:
    if not pd.api.types.is_numeric_dtype(values):
        return ["<NA>" if pd.isna(value) else str(value) for value in values]
    cells = printing.format_numbers(values.tolist(), digits) if len(values) else []
    return ["NA" if cell == "NaN" else cell for cell in cells]


def _named(names: list[str], cells: list[str]) -> list[str]:
    """Return the lines of a vector with names, whose columns all have one width."""
    if not names:
        return ["named numeric(0)"]
    texts = [list(map(printing.escaped, names)), cells]
    size = max(printing.width(text) for row in texts for text in row)
    step = max(1, printing.WIDTH // (size + 1))
    return [
        "".join(f"{' ' * (size - printing.width(text))}{text} " for text in row[i : i + step])
        for i in range(0, len(names), step)
        for row in texts
    ]
