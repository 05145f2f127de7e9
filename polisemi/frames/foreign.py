"""Tables and columns of Arrow, polars and other libraries, as those of pandas."""

from typing import Any

import pandas as pd
import pyarrow as pa

from polisemi.text import strings


def from_foreign(x: Any) -> Any:
    """Convert a table or column that has Arrow's interface. Return anything else as it is."""
    if isinstance(x, pd.DataFrame | pd.Series) or not hasattr(x, "__arrow_c_stream__"):
        return x
    if isinstance(x, pa.Table):
        return pandas_table(x)
    stream = pa.chunked_array(x)
    if pa.types.is_struct(stream.type):
        return pandas_table(pa.Table.from_struct_array(stream))
    return pandas_column(stream)


def pandas_table(table: Any) -> pd.DataFrame:
    """Convert an Arrow table. Its columns are as from `pandas_column()`."""
    fields = [field.with_type(_readable(field.type)) for field in table.schema]
    table = table.cast(pa.schema(fields, table.schema.metadata))
    frame: pd.DataFrame = table.to_pandas()
    for name, column in zip(table.column_names, table.columns, strict=True):
        if _needs_mask(column) and name in frame:
            frame[name] = pandas_column(column).array
    return frame


def pandas_column(values: Any) -> "pd.Series[Any]":
    """Convert an Arrow array. Whole numbers and flags stay so beside missing values."""
    masked = _MASKED.get if _needs_mask(values) else None
    column: pd.Series[Any] = values.cast(_readable(values.type)).to_pandas(types_mapper=masked)
    return column


_MASKED = {pa.bool_(): pd.BooleanDtype()} | {
    pa.type_for_alias(f"{sign}Int{bits}"): pd.api.types.pandas_dtype(f"{sign}Int{bits}")
    for sign in ("", "U")
    for bits in (8, 16, 32, 64)
}


def _needs_mask(values: Any) -> bool:
    return bool(values.null_count) and (
        pa.types.is_integer(values.type) or values.type == pa.bool_()
    )


def _readable(kind: Any) -> Any:
    """Replace the types of polars that Arrow cannot give to pandas."""
    if pa.types.is_dictionary(kind):
        # Left alone where it can be, as a cast drops the levels of a column with no rows.
        index = kind.index_type if pa.types.is_signed_integer(kind.index_type) else pa.int32()
        return pa.dictionary(index, _readable(kind.value_type), kind.ordered)
    return strings.STRING if kind == pa.string_view() else kind
