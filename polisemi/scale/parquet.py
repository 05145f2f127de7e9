"""Cutting Parquet files into runs of rows, which the workers read as `readtext()` would."""

import json
from collections.abc import Iterator
from itertools import groupby, islice, pairwise
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from polisemi.compute.arrays import Offsets, offsets_of
from polisemi.io.sources import File, find_files
from polisemi.io.tables import cells
from polisemi.io.tables.datasets import PARQUET_SUFFIXES, parquet_errors, parquet_frame
from polisemi.io.tables.read import Table, typed_table
from polisemi.io.texts import Field, file_names, readable, text_columns, texts_in
from polisemi.scale.join import below
from polisemi.storage.files import PathLike
from polisemi.text import strings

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
    total: int  # the rows of its table
    name: str | None  # of its table, if documents with no id are named after that
    prefixed: bool = False  # whether ids too begin with the name, because they repeat


Span = tuple[RowGroup, int, int]


def parquet_tables(path: PathLike) -> list[File]:
    """Return what `readtext()` would read, if that is all plain Parquet, or else nothing."""
    files = sorted(readable(find_files(path)), key=lambda file: file.path.as_posix())
    plain = all(f.suffix in PARQUET_SUFFIXES and Path(f.path).exists() for f in files)
    return files if plain else []


def row_groups(tables: list[File]) -> list[RowGroup]:
    """List the row groups, from the files' footers alone."""
    groups = []
    for table, name in zip(tables, file_names(tables), strict=True):
        whole = Path(table.path).absolute()
        with parquet_errors(table):
            stored = list(_footers(whole))
        *firsts, total = offsets_of([group.num_rows for _, group, _ in stored]).tolist()
        # One file that is named itself need not be repeated in the name of each of its rows.
        label = name if tables[1:] or table.root or total == 1 else None
        for (path, group, keys), first in zip(stored, firsts, strict=True):
            place = path, group.id, group.num_rows, group.total_byte_size
            groups.append(RowGroup(*place, whole, keys, first, total, label))
    return [group for group in groups if group.rows]


def _footers(table: Path) -> Iterator[tuple[Path, Any, dict[str, Any]]]:
    """Yield each row group's file, its description, and the values that its folders give."""
    from pyarrow.dataset import get_partition_keys

    dataset = pq.ParquetDataset(table)
    for part in dataset.fragments:
        given = get_partition_keys(part.partition_expression)
        fields = [field for field in dataset.schema if field.name in given]
        keys = {
            f.name: pa.scalar(given[f.name], getattr(f.type, "value_type", f.type)) for f in fields
        }
        yield from ((Path(part.path), group, keys) for group in part.row_groups)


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
    (table,) = _tables([(first, 0, min(first.rows, _ROWS_TO_GUESS))])
    return table.header[text_columns(table, text_field, docid_field)[0]]


def read_runs(runs: list[list[Span]], text_field: Field, docid_field: Field) -> list[pd.DataFrame]:
    """Return the text, any doc_id, and the docvars of runs of rows that follow each other."""
    every = [span for run in runs for span in run]
    frames = (
        _texts(table, *span, text_field, docid_field)
        for span, table in zip(every, _tables(every), strict=True)
    )
    return [below(list(islice(frames, len(run)))) for run in runs]


def _texts(table: Table, group: RowGroup, low: int, high: int, *fields: Field) -> pd.DataFrame:
    frame = texts_in(table, *fields)
    if "doc_id" in frame:
        if group.prefixed:
            frame["doc_id"] = f"{group.name}/" + frame["doc_id"]
    elif group.total == 1:
        frame["doc_id"] = group.name
    elif group.name:
        numbers = np.arange(low, high) + group.first + 1
        frame["doc_id"] = cells.as_series(strings.paste(group.name, numbers, separator="."))
    return frame


def _tables(wanted: list[Span]) -> Iterator[Table]:
    """Yield the table of each span, going through each row group once."""
    for group, own in groupby(wanted, lambda span: span[0]):
        if not group.path.exists():
            raise FileNotFoundError(
                f"a worker cannot find {group.path}: give the texts one path on all workers"
            )
        bounds = [span[1:] for span in own]
        for (low, _), stored in zip(bounds, _rows(group, bounds), strict=True):
            yield _table(group, group.first + low, stored)


def _rows(group: RowGroup, bounds: list[tuple[int, int]]) -> Iterator[Any]:
    """Yield parts of a row group, which may be larger than a worker's memory."""
    step = max(1, min(bounds[-1][1], _BATCH_BYTES * group.rows // max(group.size, 1)))
    with (
        parquet_errors(File(group.path, group.path.read_bytes)),
        pq.ParquetFile(group.path, buffer_size=2**20, pre_buffer=False) as file,
    ):
        batches = file.iter_batches(step, [group.number], use_threads=False)
        start, batch = 0, next(batches)
        for low, high in bounds:
            kept = []
            while True:
                if start + len(batch) > low:
                    kept.append(batch[max(low - start, 0) : high - start])
                if start + len(batch) >= high:
                    break
                start, batch = start + len(batch), next(batches)
            yield pa.Table.from_batches(kept).combine_chunks()


def _table(group: RowGroup, first: int, stored: Any) -> Table:
    """Describe some rows of a group, which begin at the row `first` of its table."""
    for name, value in group.keys.items():
        if name not in stored.column_names:
            stored = stored.append_column(name, pa.repeat(value, len(stored)).dictionary_encode())
    # pandas stores an index that counts evenly as its ends, which are those of the whole file.
    if (layout := stored.schema.pandas_metadata) and group.path == group.table:
        for index in (item for item in layout["index_columns"] if isinstance(item, dict)):
            start = index["start"] + first * index["step"]
            index.update(start=start, stop=start + len(stored) * index["step"])
        stored = stored.replace_schema_metadata({"pandas": json.dumps(layout)})
    where = f"{group.table} (from row {first + 1:,})" if first else group.table
    file = File(Path(where), group.path.read_bytes)
    return typed_table(file, parquet_frame(file, stored))
