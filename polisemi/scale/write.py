"""write_table() for partitions. The workers encode them, and the driver holds one at a time."""

from pathlib import Path
from typing import Any

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from polisemi.interface import check
from polisemi.interface.parts import documents_before
from polisemi.io.tables.write import (
    as_written,
    check_fits_excel,
    csv_lines,
    for_parquet,
    write_table,
)
from polisemi.scale import tasks
from polisemi.scale.partitioned import Partitioned, mapped
from polisemi.storage.files import PathLike, as_path, replacing

_LABEL = "Writing the table"


def write_partitions(table: Partitioned, path: PathLike) -> None:
    """Write one file, which replaces an older one only when it is complete."""
    target = as_path(path)
    if write := {".csv": _write_csv, ".parquet": _write_parquet}.get(target.suffix.lower()):
        with replacing(target) as draft:
            write(table, draft)
    elif target.suffix.lower() == ".xlsx":
        check_fits_excel(pd.DataFrame(index=pd.RangeIndex(len(table))))
        write_table(table.compute(), target)
    else:
        write_table(pd.DataFrame(), target)  # which names the formats


def _write_csv(table: Partitioned, path: Path) -> None:
    table = table.persist()
    times = tasks.reduced(mapped(_finest_times, table).parts, _finest_of_both)
    with path.open("wb") as file:
        file.writelines(
            tasks.in_turn(mapped(_csv, table, times, documents_before(table)).parts, _LABEL)
        )


def _csv(table: pd.DataFrame, times: dict[Any, Any], start: int) -> bytes:
    table = table.copy(deep=False)
    for name, finest in times.items():
        spelt = pd.concat([table[name], finest]).astype("str")
        table[name] = spelt.array[: len(table)]
    return b"".join(csv_lines(as_written(table), header=not start))


def _finest_times(table: pd.DataFrame) -> dict[Any, Any]:
    """pandas spells all the times in a column as precisely as the finest needs, so find those."""
    check.instance("table", table, pd.DataFrame, "call compute() first")
    timed = table.select_dtypes(["datetime", "datetimetz", "timedelta"]).items()
    return {name: _finest(column.dropna()) for name, column in timed}


def _finest_of_both(first: dict[Any, Any], second: dict[Any, Any]) -> dict[Any, Any]:
    return {name: _finest(pd.concat([first[name], second[name]])) for name in first}


def _finest(times: Any) -> Any:
    plain = (times.dt.tz_convert(None) if hasattr(times.dtype, "tz") else times).to_numpy()
    kinds = (f"{plain.dtype.kind}8[{unit}]" for unit in ("D", "s", "ms", "us"))
    return pd.concat([times[plain != plain.astype(kind)].iloc[:1] for kind in kinds])


def _write_parquet(table: Partitioned, path: Path) -> None:
    stored = mapped(_arrow, table).persist()
    schema = tasks.reduced(mapped(getattr, stored, "schema").parts, _widened)
    with pq.ParquetWriter(path, schema) as file:
        for part in tasks.in_turn(stored.parts, _LABEL):
            file.write_table(part.cast(schema))


def _arrow(table: pd.DataFrame) -> Any:
    check.instance("table", table, pd.DataFrame, "call compute() first")
    return for_parquet(as_written(table))


def _widened(first: Any, second: Any) -> Any:
    """Return a schema that holds both, as a factor with more levels needs wider codes."""
    return pa.unify_schemas([first, second], promote_options="permissive")
