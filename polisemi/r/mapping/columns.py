"""R's atomic vectors and pandas' columns."""

import datetime as dt
import zoneinfo
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from polisemi.compute.arrays import Flags, Floats, Ids
from polisemi.interface.messages import arg, worded
from polisemi.r.format.nodes import (
    NA_INTEGER,
    NA_REAL,
    InvalidData,
    Node,
    Type,
    Undecoded,
    character,
    is_na,
    numbers,
)
from polisemi.text import strings

ATOMIC = {Type.LOGICAL, Type.INTEGER, Type.DOUBLE, Type.COMPLEX, Type.CHARACTER, Type.RAW}
_SECONDS = {"secs": 1, "mins": 60, "hours": 3600, "days": 86400, "weeks": 604800}
_NA_INTEGER64 = -(2**63)
_LATEST = 9e12  # seconds from 1970 that fit a count of microseconds


def texts(node: Node) -> strings.Strings:
    """Return the strings of what must be a character vector."""
    if node.type is not Type.CHARACTER:
        raise InvalidData(f"it is malformed (expected strings, found {node})")
    if isinstance(node.value, Undecoded):
        raise InvalidData(
            worded(
                t"some of its strings are not valid text. If they were saved with no mark of "
                t"their encoding, name it, as in {arg('encoding', 'cp1252')}"
            )
        )
    return node.value


def to_column(node: Node) -> Any:
    """Return an atomic vector as the array for a Series."""
    values, classes = node.value, node.classes
    if node.type is Type.CHARACTER:
        return strings.to_column(texts(node))
    if node.type in (Type.COMPLEX, Type.RAW):
        return values.copy()
    missing = is_na(values) if node.type is Type.DOUBLE else values == NA_INTEGER
    if node.type is Type.LOGICAL:
        return pd.arrays.BooleanArray(values != 0, missing) if missing.any() else values != 0
    if "factor" in classes and node.type is Type.INTEGER:
        return strings.categorical(*levels_and_codes(node), ordered="ordered" in classes)
    if is_integer64(node):
        whole = values.view(np.int64)
        return pd.arrays.IntegerArray(whole.copy(), whole == _NA_INTEGER64)
    if classes and (times := _times(node, np.where(missing, np.nan, values))) is not None:
        return times
    if node.type is Type.INTEGER:
        whole = values.astype(np.int64)
        return pd.arrays.IntegerArray(whole, missing) if missing.any() else whole
    if np.isnan(values[~missing]).any():
        return pd.arrays.FloatingArray(values.copy(), missing)
    return np.where(missing, np.nan, values)


def is_integer64(node: Node) -> bool:
    """Tell bit64's vectors, which keep integers in the bits of doubles."""
    return node.type is Type.DOUBLE and "integer64" in (*node.classes, *node.texts(".S3Class"))


def levels_and_codes(node: Node) -> tuple[strings.Strings, Ids]:
    """Return a factor's levels, and its codes from 0, with -1 for NA."""
    levels, missing = texts(node.attributes.get("levels", character())), node.value == NA_INTEGER
    codes = np.where(missing, 0, node.value) - 1
    if codes.max(initial=-1) >= len(levels) or not np.array_equal(codes < 0, missing):
        raise InvalidData("it is malformed (a factor has a code with no level)")
    return levels, codes


def _times(node: Node, values: Floats) -> Any:
    """Return dates, times or durations, or None if these are none that pandas can hold."""
    classes = node.classes
    scale = _SECONDS.get("".join(node.texts("units")), 0) if "difftime" in classes else 0
    scale = 86400 if "Date" in classes else 1 if "POSIXct" in classes else scale
    missing = np.isnan(values)
    known = np.where(missing, 0, values)
    if not scale or np.abs(known).max(initial=0) > _LATEST / scale:
        return None
    if "Date" in classes:
        days = pa.array(np.floor(known).astype(np.int32), mask=missing)
        return pd.arrays.ArrowExtensionArray(days.cast(pa.date32()))
    micro = np.rint(known * scale * 1e6).astype(np.int64)
    micro[missing] = np.iinfo(np.int64).min  # NaT
    if "difftime" in classes:
        return micro.view("timedelta64[us]")
    in_utc = pd.DatetimeIndex(micro.view("datetime64[us]"), tz="UTC")
    zone = [*node.texts("tzone"), ""][0]
    try:
        return in_utc.tz_convert(zoneinfo.ZoneInfo(zone)).array if zone != "UTC" else in_utc.array
    except ValueError, OSError, zoneinfo.ZoneInfoNotFoundError:
        return in_utc.array  # no zone, which to R is the local one


def from_column(column: "pd.Series[Any]") -> Node | None:
    """Return a column as an atomic vector, or None if it holds objects of several kinds."""
    dtype = column.dtype
    if isinstance(dtype, pd.CategoricalDtype):
        return _from_factor(column)
    if isinstance(dtype, pd.SparseDtype):
        return from_column(pd.Series(np.asarray(column)))
    if isinstance(dtype, np.dtype) and dtype.kind == "O":
        return _from_objects(column)
    if isinstance(dtype, np.dtype) and dtype.kind == "c":
        return numbers(Type.COMPLEX, column)
    if isinstance(dtype, np.dtype) and dtype.kind == "f" and dtype.itemsize <= 8:
        return _doubles(values := column.to_numpy(np.float64), np.isnan(values))
    if isinstance(dtype, np.dtype) and dtype.kind in "biu":
        values = column.to_numpy()
        return numbers(Type.LOGICAL, values) if dtype.kind == "b" else _integers(values, np.False_)
    if isinstance(dtype, pd.StringDtype) and dtype.storage == "pyarrow":
        return Node(Type.CHARACTER, strings.from_pandas(column))
    if isinstance(column.array, pd.arrays.FloatingArray):
        return _doubles(column.to_numpy(np.float64, na_value=0), column.isna().to_numpy())
    try:
        array = pa.chunked_array(pa.array(column)).combine_chunks()
    except pa.ArrowException:
        raise TypeError(f"R has no type for {dtype}: convert it to text or numbers") from None
    return from_arrow(array, str(dtype))


def from_arrow(array: Any, described: str) -> Node | None:
    """Return an Arrow array as an atomic vector, or None if it is a column of lists."""
    kind, missing = array.type, np.asarray(array.is_null())
    if pa.types.is_null(kind) or pa.types.is_boolean(kind):
        flags = array.cast(pa.bool_()).cast(pa.int32())
        return numbers(Type.LOGICAL, flags.fill_null(NA_INTEGER))
    if pa.types.is_integer(kind):
        return _integers(array.fill_null(0).to_numpy(), missing)
    if pa.types.is_floating(kind):
        return _doubles(array.cast(pa.float64()).fill_null(0).to_numpy(), missing)
    if kind in (pa.string(), pa.large_string(), pa.string_view()):
        return Node(Type.CHARACTER, array.cast(strings.STRING))
    if pa.types.is_dictionary(kind):
        return _from_factor(array.to_pandas())
    if pa.types.is_date(kind):
        days = array.cast(pa.date32()).cast(pa.int32()).fill_null(0).to_numpy()
        return _doubles(days, missing).with_attributes({"class": character("Date")})
    if isinstance(kind, pa.TimestampType):
        attributes = {"class": character("POSIXct", "POSIXt"), "tzone": character(_zone(kind.tz))}
        return _seconds(array, missing).with_attributes(attributes)
    if isinstance(kind, pa.DurationType):
        attributes = {"class": character("difftime"), "units": character("secs")}
        return _seconds(array, missing).with_attributes(attributes)
    if pa.types.is_nested(kind):
        return None
    raise TypeError(f"R has no type for {described}: convert it to text or numbers")


def _from_objects(column: "pd.Series[Any]") -> Node | None:
    kind = pd.api.types.infer_dtype(column)
    if kind in ("decimal", "time", "period", "interval"):
        raise TypeError(f"R has no type for {kind} values: convert them to text or numbers")
    present = column.dropna()
    if kind == "date" and any(isinstance(value, dt.datetime) for value in present):
        return None  # Arrow would cut the times down to dates
    if kind == "datetime" and len({str(getattr(value, "tzinfo", None)) for value in present}) > 1:
        raise ValueError("the times have several zones, and R holds one: convert them to UTC")
    if kind in ("mixed", "mixed-integer", "bytes"):
        return None
    if kind in ("datetime", "datetime64", "timedelta", "timedelta64", "complex"):
        typed = pd.Series(column.where(column.notna(), None).tolist())
        return None if typed.dtype == object else from_column(typed)
    try:
        return from_arrow(pa.array(column, from_pandas=True), kind)
    except (OverflowError, pa.ArrowException) as error:
        raise ValueError(f"R cannot hold these values exactly ({error}): make them text") from None


def _from_factor(column: "pd.Series[Any]") -> Node:
    values: Any = column.array
    levels = values.categories.astype(strings.PANDAS_STRING, copy=False)
    if not levels.is_unique:
        raise ValueError("the categories are not distinct as text, which R's levels must be")
    return factor(values.codes, strings.from_pandas(levels), bool(values.ordered))


def factor(codes: Any, levels: strings.Strings, ordered: bool = False) -> Node:
    """Make a factor from codes that count from 0, with -1 for NA."""
    classes = character(*["ordered"] * ordered, "factor")
    node = numbers(Type.INTEGER, np.where(codes < 0, NA_INTEGER, codes.astype(np.int32) + 1))
    return node.with_attributes({"levels": Node(Type.CHARACTER, levels), "class": classes})


def _doubles(values: Any, missing: Flags | np.bool_) -> Node:
    return numbers(Type.DOUBLE, np.where(missing, NA_REAL, values))


def _integers(values: Any, missing: Flags | np.bool_) -> Node:
    largest = max(-int(values.min(initial=0)), int(values.max(initial=0)))
    if largest >= 2**63:
        raise ValueError(
            f"R cannot hold a whole number as large as {largest} exactly: make it text"
        )
    if largest > 2**53:
        return _integer64(values, missing)
    if largest >= 2**31:
        return _doubles(values, missing)
    return numbers(Type.INTEGER, np.where(missing, NA_INTEGER, values.astype(np.int32)))


def _integer64(values: Any, missing: Flags | np.bool_) -> Node:
    bits = np.where(missing, _NA_INTEGER64, values.astype(np.int64)).view(np.float64)
    return numbers(Type.DOUBLE, bits).with_attributes({"class": character("integer64")})


def _seconds(array: Any, missing: Flags) -> Node:
    ticks = array.cast(pa.int64()).fill_null(0).to_numpy()
    per_second = {"s": 1, "ms": 10**3, "us": 10**6, "ns": 10**9}[array.type.unit]
    if per_second == 10**9:
        if (ticks % 1000).any():
            raise ValueError('R cannot hold nanoseconds: round the times with .dt.round("us")')
        ticks, per_second = ticks // 1000, 10**6
    return _doubles(ticks / per_second, missing)


def _zone(name: str | None) -> str:
    """Return R's name for a zone. Arrow spells a fixed offset as "+02:00"."""
    if name is None or name == "+00:00":
        return "UTC"
    if name[0] not in "+-":
        return name
    if not name.endswith(":00"):
        raise ValueError(f"R has no zone with the fixed offset {name}: convert to a named zone")
    return f"Etc/GMT{-int(name[:3]):+d}"  # these names have the sign reversed


def stored_like(original: Node, ours: Node) -> Node:
    """Give changed values the original's 64 bits, or the units of its durations."""
    if is_integer64(original) and not ours.classes and ours.type in (Type.INTEGER, Type.DOUBLE):
        missing = is_na(ours.value) if ours.type is Type.DOUBLE else ours.value == NA_INTEGER
        known = np.where(missing, 0, ours.value)
        if (np.abs(known) <= 2**53).all() and not (known % 1).any():
            return _integer64(known, missing).with_attributes(ours.attributes)
    scale = _SECONDS.get("".join(original.texts("units")))
    if not (scale and ours.classes == original.classes == ["difftime"]):
        return ours
    scaled = _doubles(ours.value / scale, is_na(ours.value))
    return scaled.with_attributes(ours.attributes | {"units": original.attributes["units"]})
