"""Which document each row of a result belongs to, and the order of the rows within it."""

from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import pyarrow.compute as pc

from polisemi.compute.arrays import Positions
from polisemi.frames.alignment import has_names, places
from polisemi.interface import check
from polisemi.interface.messages import listing, plural
from polisemi.objects.documents import Documents
from polisemi.objects.grouping import per_document
from polisemi.text import strings

_SEGMENT_NAME = r"(?s)^(?P<document>.+)\.(?P<segment>[0-9]{1,9})$"


class Units(NamedTuple):
    """Row `i` is in the document `names[codes[i]]`. `order` lists the rows as they are read."""

    names: "pd.Index[Any]"
    codes: Positions
    order: Positions


def units_of(rows: "Documents | pd.Index[Any]", groups: Any = None) -> Units:
    """Place rows by a `groups` argument, or else by their docid or names such as "speech.1"."""
    if groups is not None:
        return _units(_group_column(rows, groups), np.arange(len(rows)))
    if isinstance(rows, Documents):
        return _units(rows.docid, rows.segments)
    if (units := units_by_name(rows)) is None:
        raise ValueError(
            'the rows do not have names such as "speech.1" that tell their documents: '
            "pass groups=docid(x), or another vector with each row's document"
        )
    return units


def units_by_name(rows: "pd.Index[Any]") -> Units | None:
    """Place rows by names like those of `corpus_reshape()`, or by a name that they share."""
    if not has_names(rows):
        return None
    if rows.has_duplicates and not rows.hasnans:
        return _units(rows, np.arange(len(rows)))
    parts = pc.extract_regex(strings.from_pandas(rows.astype(strings.PANDAS_STRING)), _SEGMENT_NAME)
    if parts.null_count:
        return None
    segments = pc.cast(parts.field("segment"), "int64").to_numpy()
    return _units(strings.to_index(parts.field("document")), segments)


def is_unit_table(x: object) -> bool:
    """Tell a table of units from other tables and objects."""
    return isinstance(x, pd.DataFrame) and "topic" in x and "doc_id" in [*x, *x.index.names]


def documents_of(table: pd.DataFrame) -> Documents:
    """Describe the rows of a table of units, so that results for them have its index."""
    ids = [name for name in ("doc_id", "segment") if name in {*table.index.names} - {*table}]
    return replace(_documents(table.reset_index(ids)), labels=table.index, split=False)


def _documents(table: pd.DataFrame) -> Documents:
    """Without doc_id, names such as "speech.1" tell the documents, or else each row is one."""
    segments: Any
    if "doc_id" in table:
        if table["doc_id"].hasnans:
            raise ValueError("doc_id is missing in some rows: give each unit its document")
        (codes, names), segments = pd.factorize(table["doc_id"]), table.get("segment")
    elif (units := units_by_name(table.index)) is not None:
        codes, names, segments = units.codes, units.names, np.argsort(units.order)
    else:
        return Documents.create(len(table))
    levels = strings.from_pandas(pd.Index(np.asarray(names)).astype(strings.PANDAS_STRING))
    ids = codes.astype(np.int32)
    is_numbered = segments is not None and segments.dtype.kind in "iu"
    places = np.asarray(segments if is_numbered else np.arange(len(table)), np.int32)
    documents = Documents(levels.take(ids), levels, ids, places, pd.DataFrame())
    if "doc_id" in table and is_numbered:  # the numbers stay, if only some units are there
        parts = strings.paste(documents.names, places, separator=".")
        return documents if (places == 1).all() else replace(documents, names=parts)
    numbered = documents.numbered()
    return numbered.named_by_docid() if len(levels) == len(table) else numbered


def check_same_documents(x: Documents, other: Documents, name: str) -> None:
    """Check that the argument `name` has the documents of `x`, in the same order."""
    if x.names.equals(other.names):
        return
    unshared = [
        f"only {side} has {listing(extra, 3)}"
        for side, a, b in (("x", x.names, other.names), (name, other.names, x.names))
        if (extra := a.filter(pc.invert(pc.is_in(a, b))).to_pylist())
    ]
    raise ValueError(
        f"x and {name} must have the same documents, but "
        f"{' and '.join(unshared) or 'the order differs'}: make both from the same tokens, or "
        f"align them with {name}[docnames(x)]"
    )


def _group_column(rows: "Documents | pd.Index[Any]", groups: Any) -> "pd.Series[Any]":
    if not isinstance(rows, Documents):
        if not check.is_vector(groups):
            raise TypeError(f"groups must list each row's document, got {check.shown(groups)}")
        if isinstance(groups, pd.Series) and len(groups) == len(rows) and rows.is_unique:
            order = places(rows, groups.index, "groups")
            groups = groups if order is None else groups.take(order)
        groups, rows = list(groups), Documents.create(len(rows))
    column = per_document(rows, "groups", groups)
    if missing := int(column.isna().sum()):
        raise ValueError(f"groups is missing for {plural(missing, 'row')}: give each a document")
    return column


def _units(documents: Any, segments: Any) -> Units:
    codes, names = pd.factorize(documents)
    return Units(pd.Index(np.asarray(names)), codes, np.lexsort((segments, codes)))
