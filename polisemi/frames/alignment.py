"""Pairing the rows of pandas' tables with documents, by name or by the user's own labels."""

from typing import Any

import numpy as np
import pandas as pd
import pyarrow.compute as pc

from polisemi.compute.arrays import Positions
from polisemi.interface.messages import listing
from polisemi.text import strings
from polisemi.text.strings import Strings

_NAME_COLUMNS = ("document", "doc_id", "Text")  # with which R's tables of documents begin


def has_names(index: "pd.Index[Any]") -> bool:
    """Tell an index of names from one of row numbers or anything else."""
    labels = index.categories if isinstance(index, pd.CategoricalIndex) else index
    return labels.inferred_type == "string"


def standing_for(labels: "pd.Index[Any]", names: Strings) -> "pd.Index[Any]":
    """Return a copy of the user's labels that remembers the names of their documents.

    pandas leaves the names behind whenever it makes another index, so they never go stale.
    """
    index = labels.copy(deep=True)
    vars(index)["docnames"] = names
    return index


def names_of(index: "pd.Index[Any]") -> "pd.Index[Any] | None":
    """Return the names of the documents that an index holds or stands for, if it has any."""
    if "docnames" in vars(index):
        return strings.to_index(vars(index)["docnames"])
    return index if has_names(index) else None


def is_named_twice(table: "pd.DataFrame | pd.Series[Any]") -> bool:
    """Tell whether a table's index stands for the names that its first column has."""
    return (
        isinstance(table, pd.DataFrame)
        and next(iter(table), None) in _NAME_COLUMNS
        and (names := names_of(table.index)) is not None
        and names.name is None
        and names.equals(pd.Index(table.iloc[:, 0]))
    )


def named_by_column(table: pd.DataFrame) -> pd.DataFrame:
    """Undo `as_in_r()` for a table whose first column has the documents' names."""
    if next(iter(table), None) not in _NAME_COLUMNS or table.iloc[:, 0].hasnans:
        return table
    return table.set_axis(pd.Index(table.iloc[:, 0].array, dtype=strings.PANDAS_STRING))


def as_in_r(table: Any) -> Any:
    """Label a result's rows as R does: by name, or by number if the first column has the names."""
    if is_named_twice(table):
        return table.reset_index(drop=True)
    for axis, index in enumerate(table.axes):
        if "docnames" in vars(index):
            table = table.set_axis(names_of(index), axis=axis)
    return table


def places(rows: "pd.Index[Any]", given: "pd.Index[Any]", name: str) -> Positions | None:
    """Return where each of `rows` is in an index as long, or None if they go by position.

    Args:
        rows: The index of some documents.
        given: The index of the user's argument.
        name: That argument, for messages.
    """
    if given.equals(rows):
        return None
    if not has_names(given) and _same_labels(rows, given):
        if rows.has_duplicates or _only_counts(given) or _only_counts(rows):
            fix = "" if rows.has_duplicates else ", or .loc[docvars(x).index] to go by label"
            raise ValueError(
                f"{name} has the documents' index in another order, so it is unclear which value "
                f"is whose: add .to_numpy() to go by position{fix}"
            )
        return given.get_indexer(rows)
    ours, theirs = names_of(rows), names_of(given)
    if ours is None or theirs is None or theirs.equals(ours):
        return None
    wanted, offered = (strings.from_pandas(i.astype(strings.PANDAS_STRING)) for i in (ours, theirs))
    found = pc.index_in(wanted, offered)
    if 0 < found.null_count < len(found):
        raise ValueError(
            f"{name} is labelled by document, but not by "
            f"{listing(wanted.filter(found.is_null()).to_pylist(), 3)}: "
            "correct its index, or pass a list to go by position"
        )
    if not found.null_count and ours.has_duplicates:
        raise ValueError(
            f"{name} has the same names in another order, but some repeat: make them unique"
        )
    return None if found.null_count else np.asarray(found, dtype=np.int64)


def reordering(ours: "pd.Index[Any]", theirs: "pd.Index[Any]", name: str) -> Positions | None:
    """Return `places()` for two objects' rows if these are the same, and otherwise None."""
    if ours.equals(theirs):
        return None
    a, b = names_of(ours), names_of(theirs)
    same_names = a is not None and b is not None and _same_labels(a, b)
    return places(ours, theirs, name) if same_names or _same_labels(ours, theirs) else None


def by_name(values: Any, rows: "pd.Index[Any]", name: str) -> Any:
    """Label a Series for all or some of `rows` as `as_in_r()` labels those. Leave anything else."""
    if not isinstance(values, pd.Series) or has_names(values.index) or has_names(rows):
        return values
    names = rows if (known := names_of(rows)) is None else known
    if len(values) == len(rows):
        order = places(rows, values.index, name)
        return (values if order is None else values.take(order)).set_axis(names)
    if rows.is_unique and not _only_counts(values.index) and values.index.isin(rows).all():
        return values.set_axis(names.take(rows.get_indexer(values.index)))
    return values


def _only_counts(index: "pd.Index[Any]") -> bool:
    """Tell the index that pandas gives to any new Series, which may mean nothing."""
    is_default = isinstance(index, pd.RangeIndex) and index.equals(pd.RangeIndex(len(index)))
    return is_default and names_of(index) is None


def _same_labels(a: "pd.Index[Any]", b: "pd.Index[Any]") -> bool:
    return (len(a), a.nlevels) == (len(b), b.nlevels) and bool(a.isin(b).all() and b.isin(a).all())
