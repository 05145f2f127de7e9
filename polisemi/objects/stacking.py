"""The names and variables of several objects' documents, one after another."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from polisemi.compute.arrays import offsets_of
from polisemi.display.labels import label
from polisemi.objects.documents import Documents, variables_of
from polisemi.objects.grouping import with_gaps
from polisemi.text import strings


def stacked(parts: Sequence[Documents]) -> Documents:
    """Join documents as R's `rbind()` does. A docvar is missing where a part lacks it."""
    levels = pa.concat_arrays([part.id_levels for part in parts]).dictionary_encode()
    starts = offsets_of([len(part.id_levels) for part in parts])
    codes = np.concatenate([p.id_codes + start for p, start in zip(parts, starts, strict=False)])
    tables = [(part.columns(), len(part)) for part in parts]
    fields = dict.fromkeys(name for table, _ in tables for name in table)
    return Documents(
        pa.concat_arrays([part.names for part in parts]),
        levels.dictionary,
        levels.indices.to_numpy()[codes],
        np.concatenate([part.segments for part in parts]),
        variables_of({name: _column(tables, name) for name in fields}, len(codes)),
        _labels([part.labels for part in parts if len(part)] or [parts[0].labels]),
        any(part.split for part in parts if len(part)),
    )


def _labels(parts: "list[Any]") -> "pd.Index[Any] | None":
    """Join the parts' labels as `pd.concat()` would, if all have labels of as many levels."""
    if any(part is None or part.nlevels != parts[0].nlevels for part in parts):
        return None
    joined: pd.Index[Any] = parts[0].append(parts[1:])
    return joined


def _column(tables: Sequence[tuple[dict[Any, Any], int]], name: Any) -> "pd.Series[Any]":
    present = [table[name] for table, _ in tables if name in table]
    typed = [c for c in present if c.dtype != object or c.notna().any()] or present
    model = next((column for column in typed if len(column)), typed[0])
    columns = [
        table[name]
        if name in table and (table[name].dtype == model.dtype or table[name].notna().any())
        else with_gaps(model, np.full(count, -1))
        for table, count in tables
    ]
    if any(column.dtype != model.dtype for column in columns):
        columns = _of_one_kind(columns)
    joined: pd.Series[Any] = pd.concat(columns, ignore_index=True)
    return joined


def _of_one_kind(columns: list["pd.Series[Any]"]) -> list["pd.Series[Any]"]:
    """A factor that comes first takes in the rest. Text wins over numbers, and those over flags."""
    kinds = {pd.api.types.infer_dtype(column) for column in columns}
    if columns[0].dtype == "category":
        first, *rest = (
            c.cat.categories if c.dtype == "category" else pd.Index(c.dropna().unique())
            for c in columns
        )
        levels = pd.CategoricalDtype(first.append([part for part in rest if len(part)]).unique())
        return [column.astype(object).astype(levels) for column in columns]
    if kinds & {"string", "categorical"}:
        spelt = (column.astype(object).map(label, na_action="ignore") for column in columns)
        return [column.astype(strings.PANDAS_STRING) for column in spelt]
    if "boolean" in kinds and kinds & {"integer", "floating"}:
        return [c.astype("Int64") if c.dtype.kind == "b" else c for c in columns]
    return columns
