"""The corpora of R's package tm, as `read_rds()` gives them."""

from typing import Any, NamedTuple

import pandas as pd
import regex

from polisemi.display.labels import label, made_unique
from polisemi.frames.tables import has_class
from polisemi.interface import check
from polisemi.interface.r_lists import named_items

_RESERVED = {"if", "else", "repeat", "while", "function", "for", "in", "next", "break"}
_RESERVED |= {"TRUE", "FALSE", "NULL", "Inf", "NaN", "NA"}


class Parts(NamedTuple):
    """What `corpus()` needs."""

    texts: list[Any]
    names: Any
    docvars: pd.DataFrame | None
    meta: dict[str, Any]


def from_tm(x: Any) -> Parts:
    """Take a VCorpus or a SimpleCorpus apart as quanteda does."""
    is_simple = has_class(x, "SimpleCorpus")
    if not (isinstance(x, dict) and "content" in x and (is_simple or has_class(x, "VCorpus"))):
        raise TypeError(
            f"a tm {x.r_class[0]} does not hold its texts: in R, save a VCorpus or a SimpleCorpus"
        )
    content, meta = x["content"], dict(named_items(x.get("meta")) or ())
    if is_simple:
        named = isinstance(content, pd.Series) and content.index.inferred_type == "string"
        table = x.get("dmeta")
        table = table.reset_index(drop=True) if isinstance(table, pd.DataFrame) else None
        return Parts(check.vector(content), content.index if named else None, table, meta)
    items = named_items(content)
    documents = content if items is None else [document for _, document in items]
    if not all(isinstance(document, dict) and "content" in document for document in documents):
        raise TypeError(
            "a VCorpus must hold plain text documents: in R, convert them with tm_map()"
        )
    return Parts(
        ["\n\n".join(_spelt(document["content"])) for document in documents],
        [name for name, _ in items] if items else None,
        _docvars([_record(document.get("meta")) for document in documents]),
        meta,
    )


def _spelt(values: Any) -> list[str]:
    return (
        [] if values is None else ["NA" if pd.isna(v) else label(v) for v in check.vector(values)]
    )


def _record(meta: Any) -> dict[str, Any]:
    """Give each of a document's fields one value."""
    items = named_items(meta) or []
    record: dict[str, Any] = {}
    for name, (_, value) in zip(made_unique([_valid(k) for k, _ in items]), items, strict=True):
        values = list(value.values()) if isinstance(value, dict) else check.vector(value)
        if len(values) > 1:
            record[name] = " ".join(word for item in values for word in _spelt(item))
        else:
            record[name] = next(iter(values), None)
    return record


def _valid(name: str) -> str:
    """Return R's `make.names(name)`."""
    name = name if regex.match(r"\p{L}|\.(?!\d)", name) else f"X{name}"
    return regex.sub(r"[^\p{L}\p{Nd}._]", ".", name) + "." * (name in _RESERVED)


def _docvars(records: list[dict[str, Any]]) -> pd.DataFrame:
    columns: dict[str, Any] = {}
    for name in dict.fromkeys(name for record in records for name in record):
        column = pd.Series([record.get(name) for record in records], dtype=object)
        kind = pd.api.types.infer_dtype(column)
        if column.isna().all():
            columns[name] = column.astype("boolean")  # R's plain NA
        elif kind == "date":
            columns[name] = column.astype("date32[pyarrow]")
        elif kind in ("integer", "boolean") and column.hasnans:
            columns[name] = column.convert_dtypes()
        elif kind.startswith("mixed") and any(isinstance(value, str) for value in column):
            columns[name] = column.map(label, na_action="ignore").astype("str")
        else:
            column = pd.Series(column.tolist())
            columns[name] = column.dt.as_unit("us") if column.dtype.kind == "M" else column
    return pd.DataFrame(columns, pd.RangeIndex(len(records)))
