"""The Proximities object."""

from dataclasses import dataclass, field
from itertools import pairwise
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from scipy import sparse

from polisemi.compute.arrays import Floats, Positions, highest, offsets_of, row_numbers
from polisemi.display import printing
from polisemi.frames.alignment import standing_for
from polisemi.frames.tables import table_of
from polisemi.interface import check
from polisemi.interface.calls import public, register
from polisemi.interface.messages import warn
from polisemi.objects.base import Pipeable, Printable
from polisemi.objects.equality import check_comparable
from polisemi.objects.generics import as_data_frame, as_list, as_matrix
from polisemi.objects.immutable import Immutable
from polisemi.objects.indexing import positions
from polisemi.text import strings
from polisemi.text.strings import Strings


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Proximities(Immutable, Pipeable, Printable):
    """Similarities or distances. Make them with `textstat_simil()` or `textstat_dist()`.

    `matrix` has a row for each of `rows` and a column for each of `columns`. It is a NumPy array,
    or with `min_simil` a SciPy CSC array of the values that reach it or are NaN. Read it with
    `as_matrix()`, `as_data_frame()` or `as_list()`. `x[i]` and `x[i, j]` give part of the matrix.
    """

    matrix: Floats | sparse.csc_array
    rows: Strings
    columns: Strings
    type: str  # "textstat_simil" or "textstat_dist"
    method: str
    margin: str
    symmetric: bool
    min_simil: float | None = None
    labels: Any = field(default=(None, None), compare=False)  # each axis's `own_index`

    def axis(self, axis: int, picked: slice | Positions = slice(None)) -> "pd.Index[Any]":
        """Return the index of some rows (0) or columns (1), as `docvars()` has it."""
        names, labels = (self.rows, self.columns)[axis], self.labels[axis]
        names = names[picked] if isinstance(picked, slice) else names.take(picked)
        return strings.to_index(names) if labels is None else standing_for(labels[picked], names)

    @property
    def shape(self) -> tuple[int, int]:
        """The numbers of rows and columns. R: `dim(x)`."""
        return len(self.rows), len(self.columns)

    def __len__(self) -> int:
        return len(self.rows)

    def __getitem__(self, key: Any) -> pd.DataFrame:
        pair = key if isinstance(key, tuple) else (key, slice(None))
        if len(pair) != 2:
            raise IndexError(f"there are two dimensions, got {len(key)}: put positions in a list")
        i = positions(pair[0], self.rows, "row", self.axis(0))
        j = positions(pair[1], self.columns, "column", self.axis(1))
        return _labelled(self.matrix[i][:, j], self.axis(0, i), self.axis(1, j), np.nan)

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> Floats:
        return np.asarray(_as_matrix(self), dtype=dtype)

    __iter__ = __reversed__ = None  # or Python would go through tables of one row

    def __eq__(self, other: object) -> bool:
        check_comparable(self, other, "compare as_matrix(x)")
        fields = ("type", "method", "margin", "symmetric", "min_simil", "rows", "columns")
        return (
            isinstance(other, Proximities)
            and all(getattr(self, name) == getattr(other, name) for name in fields)
            and all(
                np.array_equal(ours, theirs, equal_nan=True)
                for ours, theirs in zip(self.cells(), other.cells(), strict=True)
            )
        )

    def cells(self, *, both_halves: bool = False) -> tuple[Positions, Positions, Floats]:
        """Return the rows, columns and values of the stored or else nonzero cells, by column.

        Of a symmetric matrix that is the upper half, unless `both_halves`.
        """
        half = self.symmetric and not both_halves
        if isinstance(self.matrix, np.ndarray):
            filled = self.matrix.T != 0
            filled = np.tril(filled) if half else filled
            columns, rows = np.nonzero(filled)
            return rows, columns, self.matrix.T[filled]
        rows, columns = self.matrix.indices.astype(np.int64), row_numbers(self.matrix.indptr)
        kept = rows <= columns if half else slice(None)
        return rows[kept], columns[kept], self.matrix.data[kept]

    @public
    def format(self, *, max_print: int = 99_999) -> str:
        """Return what R prints: the rows that hold `max_print` cells, where -1 shows all."""
        nrow, ncol = self.shape
        count = min(
            nrow, max(1, printing.limit("max_print", max_print, nrow * ncol) // max(ncol, 1))
        )
        lines = [f'{self.type} object; method = "{self.method}"']
        if count and ncol:
            top = self.matrix[:count]
            if isinstance(top, np.ndarray):
                values, shown, blank = top, top != 0, "0"
            else:
                values, shown, blank = top.toarray(), np.zeros(top.shape, dtype=np.bool_), "."
                shown[top.indices, row_numbers(top.indptr)] = True
            cells = [
                np.where(flags, printing.format_numbers(column.tolist(), 3), blank).tolist()
                for column, flags in zip(values.T, shown.T, strict=True)
            ]
            lines += printing.table(
                None, self.rows[:count].to_pylist(), self.columns.to_pylist(), cells
            )
        return "\n".join(lines + printing.omitted(("max_print", nrow - count, "row")))

    def __repr__(self) -> str:
        return self.format()


def mirrored(upper: sparse.csc_array) -> sparse.csc_array:
    """Complete a symmetric matrix. Adding the transpose would lose the stored zeros."""
    cells = upper.indices, row_numbers(upper.indptr).astype(upper.indices.dtype), upper.data
    rows, columns, values = _with_mirror_images(*cells)
    return sparse.csc_array((values, (rows, columns)), shape=upper.shape)


def _with_mirror_images(rows: Any, columns: Any, values: Floats) -> tuple[Any, Any, Floats]:
    """Follow each cell that is off the diagonal with its mirror image."""
    kept = np.column_stack([np.ones(len(rows), dtype=np.bool_), rows != columns])
    places = np.column_stack([rows, columns])
    return places[kept], places[:, ::-1][kept], np.repeat(values, 1 + kept[:, 1])


def _labelled(matrix: Any, rows: Any, columns: Any, omitted: float) -> pd.DataFrame:
    if not isinstance(matrix, np.ndarray):
        matrix = matrix.toarray()
        matrix[matrix == 0] = omitted
    return pd.DataFrame(matrix, rows, columns, copy=False)


def _pairs(x: Proximities, diag: bool, both_halves: bool) -> tuple[Positions, Positions, Floats]:
    """Return the cells that are not NaN, nor unless `diag` an item's value with itself."""
    rows, columns, values = x.cells(both_halves=both_halves)
    kept = ~np.isnan(values)
    if not diag:
        itself = columns
        if not x.symmetric:
            itself = np.asarray(pc.index_in(x.columns, x.rows).fill_null(-1))[columns]
        kept &= rows != itself
    return rows[kept], columns[kept], values[kept]


@register(as_matrix, Proximities)
def _as_matrix(x: Proximities, *, omitted: Any = None) -> pd.DataFrame:
    missing = omitted is None or omitted is pd.NA or omitted != omitted
    omitted = np.nan if missing else check.number("omitted", omitted)
    return _labelled(x.matrix.copy(), x.axis(0), x.axis(1), omitted)


@register(as_data_frame, Proximities)
def _as_data_frame(x: Proximities, *, diag: bool = False, upper: bool = False) -> pd.DataFrame:
    check.flags(diag=diag, upper=upper)
    if upper and not x.symmetric:
        warn("upper=True has no effect when y is given")
    rows, columns, values = _pairs(x, diag, upper and not diag)
    if x.symmetric and upper and diag:  # only then are R's pairs not in order of column
        rows, columns, values = _with_mirror_images(rows, columns, values)
    names = pa.concat_arrays([x.columns, x.rows])
    table = {
        f"{x.margin[:-1]}1": strings.categorical(names, rows + len(x.columns)),
        f"{x.margin[:-1]}2": strings.categorical(names, columns),
        x.method: values,
    }
    return table_of(table)


@register(as_list, Proximities)
def _as_list(
    x: Proximities, *, sorted: bool = True, n: int | None = None, diag: bool = False
) -> dict[str, "pd.Series[float]"]:
    check.flags(sorted=sorted, diag=diag)
    most = None if n is None else check.integer("n", n, 1)
    if most and not sorted:
        warn("n has no effect when sorted=False")
    if len(pc.unique(x.columns)) < len(x.columns):
        raise ValueError(f"as_list() needs {x.margin} with unique names: call dfm_compress() first")
    rows, columns, values = _pairs(x, diag, True)
    spans = pairwise(offsets_of(np.bincount(columns, minlength=len(x.columns))).tolist())
    result, index = {}, strings.to_index(x.rows)
    for name, (start, stop) in zip(x.columns.to_pylist(), spans, strict=True):
        if start < stop:
            order = start + highest(values[start:stop], most) if sorted else np.arange(start, stop)
            result[name] = pd.Series(values[order], index.take(rows[order]), copy=False)
    return result
