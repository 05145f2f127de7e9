"""Columns that are no plain vector, such as a matrix or a POSIXlt, with an object for each row.

Each cell knows its column in R and its row there. So however pandas filters, sorts or joins the
table, the column is written as those rows of the original, unless a cell has been edited.
"""

import datetime as dt
import math
import zoneinfo
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
from scipy import sparse

from polisemi.compute.arrays import Positions
from polisemi.interface.r_lists import RDict, RList
from polisemi.objects.base import Collection
from polisemi.objects.equality import same
from polisemi.r.format.nodes import (
    LISTS,
    NA_INTEGER,
    NA_REAL,
    NULL,
    NUMBERS,
    Node,
    Type,
    numbers,
)
from polisemi.r.mapping import patch
from polisemi.r.mapping.columns import ATOMIC, texts, to_column
from polisemi.r.mapping.matrices import dense_node, shape_of
from polisemi.r.mapping.values import RArray, RObject, decode, decodes, encode, unpatched

_RECORDS = {"POSIXlt", "vctrs_rcrd"}  # lists with an item for each part, not for each row
_MAX_OPAQUE_ROWS = 2**24  # which nothing else in the file bounds
_EPOCH = dt.datetime(1970, 1, 1)
_CLOCK = ("year", "mon", "mday", "hour", "min", "sec")


@dataclass(frozen=True, repr=False)
class RRow:
    """One row of a column from R. It is the cell itself where that has no Python form."""

    column: Node = field(compare=False)
    digest: bytes  # of the column
    count: int
    row: int

    def __repr__(self) -> str:
        return f"{repr(self.column)[:-1]}, row {self.row + 1}>"

    def __deepcopy__(self, memo: Any) -> RRow:
        return self


class _Time(dt.datetime):
    """A time with room for its row, or for its patch."""

    foreign: RRow | patch.Patch

    def __reduce_ex__(self, protocol: Any) -> Any:
        return *super().__reduce_ex__(protocol)[:2], vars(self)


def to_cells(node: Node, count: int) -> Any:
    """Return a column of a table with `count` rows, as the array for a Series."""
    if node.type in ATOMIC and math.prod(shape_of(node)[1:]) == 1 and not _row_slots(node, count):
        return to_column(node)  # also a matrix of one column, as scale() gives
    is_table = "dim" in node.attributes or {"data.frame", *_RECORDS}.intersection(node.classes)
    if node.type is Type.LIST and not (is_table or node.is_s4 or "types" in node.attributes):
        return _objects(map(decode, node.value))
    digest, cells = patch.digest(node), _cells(node, count)
    if cells is None:
        size = min(count, _MAX_OPAQUE_ROWS) if node.type is Type.S4 else _length(node)
        return _objects(RRow(node, digest, count, row) for row in range(size))
    for row, cell in enumerate(cells):
        if cell is not None:
            cell.foreign = RRow(node, digest, count, row)
    return _objects(cells)


def _length(node: Node) -> int:
    """Return the number of items in a vector or list, or of rows in a table or record."""
    if node.type is Type.LIST and {"data.frame", *_RECORDS}.intersection(node.classes):
        return max(map(_length, node.value), default=0)
    return (*shape_of(node), len(node.value))[0] if node.type in ATOMIC | LISTS else 0


def _objects(cells: Iterable[Any]) -> pd.Series[Any]:
    return pd.Series(np.fromiter(cells, dtype=object), dtype=object)


def _cells(node: Node, count: int) -> list[Any] | None:
    """Return a Python object for each row, if there is a natural one."""
    if "POSIXlt" in node.classes:
        return _times(node)
    if "vctrs_rcrd" in node.classes and (fields := node.fields()):
        value = pd.DataFrame({k: pd.Series(to_cells(part, count)) for k, part in fields.items()})
    elif node.is_s4 and node.type is not Type.S4:
        return None
    else:
        value = decode(node)
    if isinstance(value, pd.DataFrame) and value.columns.is_unique and value.shape[1]:
        return [
            RDict(zip(list(value.columns), row, strict=True))
            for row in value.itertuples(index=False)
        ]
    if isinstance(value, pd.DataFrame | np.ndarray):
        return [np.array(row).view(RArray) for row in np.asarray(value)]
    if isinstance(value, Collection) and "tokens" in node.classes:
        return [RList(words) for words in value]
    return None


@decodes("POSIXlt")
def _to_times(node: Node) -> Any:
    if not (times := _times(node)):
        return None
    return times[0] if len(times) == 1 and times[0] else pd.Series(times)


def _times(node: Node) -> list[Any] | None:
    """Read a POSIXlt. Without a known zone, a time is what the clock showed."""
    fields = node.fields() or {}
    parts = [fields.get(name, NULL) for name in (*_CLOCK, "isdst")]
    if any(part.type not in (Type.INTEGER, Type.DOUBLE) or not len(part.value) for part in parts):
        return None
    try:
        zone = zoneinfo.ZoneInfo(node.texts("tzone")[0])
    except IndexError, ValueError, OSError, zoneinfo.ZoneInfoNotFoundError:
        zone = None
    times: list[Any] = []
    for year, month, day, hour, minute, second, summer in zip(
        *(np.resize(part.value, _length(node)).tolist() for part in parts), strict=True
    ):
        if year == NA_INTEGER or not math.isfinite(second):
            times.append(None)
            continue
        try:
            clock = dt.datetime(year + 1900, month + 1, day, hour, minute, tzinfo=zone)
            # Rounded as the same time is when it comes as a POSIXct.
            start = (clock.replace(tzinfo=None) - _EPOCH) // dt.timedelta(seconds=1)
            clock += dt.timedelta(microseconds=round((start + second) * 1e6) - start * 10**6)
        except OverflowError, TypeError, ValueError:
            return None  # R lets parts run over, as in the 32nd of a month
        second_time = not summer and bool(clock.dst())  # in the hour that autumn repeats
        times.append(_Time.combine(clock, clock.timetz().replace(fold=int(second_time))))
    return times


def from_cells(column: pd.Series[Any]) -> Node | None:
    """Return the rows of R's column that these cells are, or None if they are anything else."""
    if column.dtype != object or not (known := column.notna().to_numpy()).any():
        return None
    cells = column.to_numpy()[known]
    if (first := _origin(cells[0])) is None:
        return None
    origins = [row for cell in cells if (row := _origin(cell)) and row.digest == first.digest]
    if len(origins) < len(cells):
        return None
    as_read = _cells(first.column, first.count)
    if as_read and not all(
        map(same, cells, (as_read[origin.row] for origin in origins), strict=True)
    ):
        return None
    rows = np.full(len(column), next((i for i, x in enumerate(as_read or ()) if x is None), -1))
    rows[known] = [origin.row for origin in origins]
    return _taken(first.column, rows, first.count)


def _origin(cell: Any) -> RRow | None:
    found = getattr(cell, "foreign", cell)
    return found if isinstance(found, RRow) else None


@unpatched.register
def _from_row(cell: RRow) -> Node:
    return _taken(cell.column, np.array([cell.row]), cell.count)


def _taken(node: Node, rows: Positions, count: int) -> Node:
    """Return these of a value's `count` rows, in which -1 stands for a row of NA."""
    if np.array_equal(rows, np.arange(count)):
        return node
    if node.type is Type.S4 or "types" in node.attributes:
        return _taken_object(node, rows, count)
    if {"data.frame", *_RECORDS}.intersection(node.classes) and node.type is Type.LIST:
        node = replace(node, value=[_taken(part, rows, count) for part in node.value])
        numbered = {"row.names": numbers(Type.INTEGER, [NA_INTEGER, -len(rows)])}
        return node.with_attributes(numbered if "data.frame" in node.classes else {})
    if node.type not in ATOMIC and node.type not in LISTS:
        raise _indivisible(node)
    changed = {name: _taken(slot, rows, count) for name, slot in _row_slots(node, count).items()}
    places = rows % max(len(node.value), 1)  # a part of a POSIXlt may be recycled
    if shape := shape_of(node):
        places = (rows + count * np.arange(math.prod(shape[1:]))[:, None]).ravel()
        changed["dim"] = numbers(Type.INTEGER, [len(rows), *shape[1:]])
        if (names := node.attributes.get("dimnames", NULL)).type is Type.LIST and names.value:
            first, *others = names.value
            first = first if first.type is Type.NULL else _taken(first, rows, count)
            changed["dimnames"] = replace(names, value=[first, *others])
    elif "names" in node.attributes:
        changed["names"] = _taken(node.attributes["names"], rows, count)
    values = _items(node, places, np.resize(rows < 0, len(places)))
    return replace(node, value=values).with_attributes(changed)


def _items(node: Node, places: Positions, missing: Any) -> Any:
    if node.type is Type.CHARACTER:
        return texts(node).take(pa.array(places, mask=missing))
    if node.type in NUMBERS:
        values = node.value[places]
        values[missing] = {Type.DOUBLE: NA_REAL, Type.RAW: 0}.get(node.type, NA_INTEGER)
        return values
    items = list(node.value)
    return [NULL if gone else items[i] for i, gone in zip(places, missing, strict=True)]


def _taken_object(node: Node, rows: Positions, count: int) -> Node:
    value = decode(node)
    if isinstance(value, RObject) and (slots := _row_slots(node, count)):
        return node.with_attributes({k: _taken(slot, rows, count) for k, slot in slots.items()})
    has_rows = isinstance(value, Collection | pd.DataFrame | np.ndarray) or sparse.issparse(value)
    if not has_rows or (rows < 0).any():
        raise _indivisible(node)
    if isinstance(value, pd.DataFrame):
        return dense_node(value.iloc[rows])
    taken = value[rows]
    if hasattr(value, "dimnames"):
        names, columns = value.dimnames
        taken.dimnames = names and [names[i] for i in rows], columns
    return encode(taken)


def _row_slots(node: Node, count: int) -> dict[str, Node]:
    """Return the slots of an S4 value that have an item for each row, as in lubridate's Period."""
    return {
        name: slot
        for name, slot in node.attributes.items()
        if node.is_s4
        and name not in ("class", ".S3Class", "names", "levels", "tzone")
        and (slot.type in ATOMIC or slot.type is Type.LIST)
        and len(slot.value) == count
    }


def _indivisible(node: Node) -> ValueError:
    return ValueError(
        f"only R can rearrange the rows of an {repr(node)[1:-1]}: drop the column, or keep its rows"
    )
