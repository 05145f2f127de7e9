"""Cutting Parquet files into runs of rows, which the workers read as `readtext()` would."""

import json
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from polisemi.core import strings
from polisemi.core.arrays import Offsets, offsets_of
from polisemi.core.files import PathLike
from polisemi.io import cells
from polisemi.io.datasets import parquet_errors as parquet_errors
from polisemi.io.datasets import parquet_frame
from polisemi.io.sources import File, find_files
from polisemi.io.tables import Table, stacked, typed_table
from polisemi.io.texts import Field, file_names, readable, text_columns, texts_in

_BATCH_BYTES = 2**22  # decoded at once, on the way to a run that starts inside a row group
_ROWS_TO_GUESS = 500


class RowGroup(NamedTuple):
    """Where some rows are stored. `table` is their file, or the folder of which that is a part."""

    path: Path
    number: int
    rows: int
    size: int
    table: Path
    keys: dict[str, Any]  # the columns that folders such as year=1990 give
    first: int  # the row's place in its table
    names: str | None  # what documents with no id are named after, if there are several tables


Span = tuple[RowGroup, int, int]


def parquet_tables(path: PathLike) -> list[File]:
    """Return what `readtext()` would read, if that is all plain Parquet, or else nothing."""
    files = sorted(readable(find_files(path)), key=lambda file: file.path.as_posix())
    plain = all(f.suffix in (".parquet", ".pq") and Path(f.path).exists() for f in files)
    return files if plain else []


def row_groups(tables: list[File]) -> list[RowGroup]:
    """List the row groups, from the files' footers alone."""
    from pyarrow.dataset import get_partition_keys

    groups = []
    for table, name in zip(tables, file_names(tables), strict=True):
        first, whole = 0, Path(table.path).absolute()
        with parquet_errors(table):
            for part in pq.ParquetDataset(whole).fragments:
                keys = get_partition_keys(part.partition_expression)
                order = sorted(keys, key=lambda key: part.path.rfind(f"/{key}="))
                for group in part.row_groups:
                    stored = Path(part.path), group.id, group.num_rows, group.total_byte_size
                    described = {key: keys[key] for key in order}, first
                    groups.append(
                        RowGroup(*stored, whole, *described, name if tables[1:] else None)
                    )
                    first += group.num_rows
    return [group for group in groups if group.rows]


def spans(groups: list[RowGroup], cuts: Offsets) -> Iterator[list[Span]]:
    """Yield the parts of row groups that lie between each cut and the next."""
    starts = offsets_of([group.rows for group in groups])
    for low, high in pairwise(cuts.tolist()):
        touched = range(starts.searchsorted(low, "right") - 1, starts.searchsorted(high))
        yield [
            (groups[i], int(max(low - starts[i], 0)), int(min(high - starts[i], groups[i].rows)))
            for i in touched
        ]


def text_column(first: RowGroup, text_field: Field, docid_field: Field) -> str:
    """Name the column of texts once, since partitions might each guess another."""
    table = _table(first, 0, min(first.rows, _ROWS_TO_GUESS))
    return str(table.frame.columns[text_columns(table, text_field, docid_field)[0]])


def read_spans(run: list[Span], text_field: Field, docid_field: Field) -> pd.DataFrame:
    """Return the text, any doc_id, and the docvars of these rows."""
    return stacked([_texts(*span, text_field, docid_field) for span in run])


def _texts(group: RowGroup, low: int, high: int, *fields: Field) -> pd.DataFrame:
    frame = texts_in(_table(group, low, high), *fields)
    if group.names and "doc_id" not in frame:
        numbers = np.arange(low, high) + group.first + 1
        frame["doc_id"] = cells.as_series(strings.paste(group.names, numbers, separator="."))
    return frame


def _table(group: RowGroup, low: int, high: int) -> Table:
    if not group.path.exists():
        raise FileNotFoundError(
            f"a worker cannot find {group.path}: keep the texts where every worker has that path"
        )
    first = group.first + low
    where = f"{group.table} (from row {first + 1:,})" if first else group.table
    file = File(Path(where), group.path.read_bytes)
    with parquet_errors(file):
        stored = _rows(group, low, high)
    # pandas stores an index that counts evenly as its ends, which are those of the whole file.
    if (layout := stored.schema.pandas_metadata) and group.path == group.table:
        for index in (item for item in layout["index_columns"] if isinstance(item, dict)):
            start = index["start"] + first * index["step"]
            index.update(start=start, stop=start + len(stored) * index["step"])
        stored = stored.replace_schema_metadata({"pandas": json.dumps(layout)})
    return typed_table(file, parquet_frame(file, stored))


def _rows(group: RowGroup, low: int, high: int) -> Any:
    """Read part of a row group, which may be larger than a worker's memory."""
    step, batches = max(1, min(high, _BATCH_BYTES * group.rows // max(group.size, 1))), []
    with pq.ParquetFile(group.path, buffer_size=2**20, pre_buffer=False) as file:
        start = 0
        for batch in file.iter_batches(step, [group.number], use_threads=False):
            if start + len(batch) > low:
                batches.append(batch[max(low - start, 0) : high - start])
            if (start := start + len(batch)) >= high:
                break
    table = pa.Table.from_batches(batches).combine_chunks()
    for name, value in group.keys.items():
        if name not in table.column_names:
            table = table.append_column(name, pa.repeat(value, len(table)).dictionary_encode())
    return table
