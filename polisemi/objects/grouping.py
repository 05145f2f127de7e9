"""Which documents go together, for all the verbs that take `groups` or `by`."""

from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
import pandas as pd

from polisemi.compute.arrays import Offsets, Positions, offsets_of
from polisemi.display.labels import as_factor
from polisemi.interface import check
from polisemi.interface.messages import listing, plural, suggestion, warn
from polisemi.objects.documents import Documents, variables_of
from polisemi.objects.immutable import replaced
from polisemi.text import strings
from polisemi.text.strings import Strings

_GLANCE = 1000  # pairs of documents


@dataclass(frozen=True)
class Grouping:
    """Group `i` is named `levels[i]`, and holds the documents `rows[offsets[i]:offsets[i + 1]]`.

    `field` names the categorical docvar that the groups came from, if there is one.
    """

    levels: Strings
    rows: Positions
    offsets: Offsets
    field: str | None = None

    @classmethod
    def from_codes(cls, codes: Any, levels: Strings, *, fill: bool = False) -> Self:
        """Group by each document's place in `levels`. -1 leaves a document out."""
        sizes = np.bincount(codes + 1, minlength=len(levels) + 1)
        # NumPy's stable sort is a radix sort for keys of 16 bits.
        keys = codes.astype(np.int16) if len(levels) < 2**15 else codes
        rows, sizes = np.argsort(keys, kind="stable")[sizes[0] :], sizes[1:]
        if not fill:
            levels, sizes = levels.filter(sizes > 0), sizes[sizes > 0]
        return cls(levels, rows, offsets_of(sizes))

    def __len__(self) -> int:
        return len(self.levels)

    def describe(self, documents: Documents) -> Documents:
        """Describe each group as one document, with the docvars that vary within no group."""
        sizes = np.diff(self.offsets)
        firsts = np.where(sizes > 0, np.append(self.rows, -1)[self.offsets[:-1]], -1)
        leaders = np.repeat(firsts, sizes)
        later = self.rows != leaders
        rows, leaders = self.rows[later], leaders[later]
        columns = {
            name: with_gaps(column, firsts)
            for name, column in documents.columns().items()
            if _equal_at(column, rows, leaders)
        }
        if self.field is not None:
            names = strings.to_index(self.levels)
            columns[self.field] = pd.Series(pd.Categorical(names, names))
        variables = variables_of(columns, len(self))
        labels = documents.labels
        are_originals = (  # so that each group is again one row of the user's table
            labels is not None
            and sizes.all()
            and self.levels.equals(documents.id_levels.take(documents.id_codes[firsts]))
            and labels.take(rows).equals(labels.take(leaders))
        )
        labels = labels.take(firsts) if labels is not None and are_originals else None
        return replaced(Documents.named(self.levels), variables=variables, labels=labels)


def grouping(
    documents: Documents, groups: Any = None, *, fill: bool = False, name: str = "groups"
) -> Grouping:
    """Group by the names of docvars or a value for each document, or else by `docid()`.

    Args:
        documents: The documents to group.
        groups: What the user passed for the argument `name`.
        fill: Keep the categories that no document has.
        name: The argument's name, for messages.
    """
    check.flags(fill=fill)
    if groups is None:
        return Grouping.from_codes(documents.id_codes, documents.id_levels, fill=fill)
    if (
        isinstance(groups, list | tuple)
        and len(groups) > 1
        and all(isinstance(item, str) and item in documents.fields for item in groups)
    ):
        groups = _interaction([documents.variables[str(item)] for item in groups])
    column = per_document(documents, name, groups)
    try:
        codes, levels = as_factor(column)
    except TypeError as error:
        raise TypeError(f"{name} must hold single values of one kind: {error}") from None
    if len(missing := np.flatnonzero(codes < 0)):
        names = listing(documents.names.take(missing).to_pylist(), 3)
        warn(f"left out {plural(len(missing), 'document')} whose group is missing: {names}")
    result = Grouping.from_codes(codes, levels, fill=fill)
    is_docvar = isinstance(groups, str) and groups in documents.fields
    return replace(result, field=groups) if is_docvar and column.dtype == "category" else result


def per_document(documents: Documents, name: str, value: Any) -> "pd.Series[Any]":
    """Check for a docvar's name, or a value for each document."""
    if isinstance(value, str):
        if value in documents.fields:
            return documents.variables[value]
        if value == "docid_":
            return pd.Series(documents.docid)
        if value in ("docname_", "segid_"):
            return pd.Series(documents.segments if value == "segid_" else documents.name_index)
        fix = suggestion(value, documents.fields)
        raise KeyError(f'{name}="{value}" names no docvar: {fix}')
    if not check.is_vector(value) and len(documents) != 1:
        raise TypeError(
            f"{name} must be a docvar's name or a value for each document, got {check.shown(value)}"
        )
    return documents.column(name, value)


def with_gaps(column: "pd.Series[Any]", rows: Positions) -> "pd.Series[Any]":
    """Take these rows, with a missing value for each -1. Integers and flags keep their kind."""
    if column.dtype.kind in "iub" and (rows < 0).any():
        column = column.convert_dtypes()
    return pd.Series(column.array.take(rows, allow_fill=True), dtype=column.dtype, copy=False)


def _equal_at(column: "pd.Series[Any]", rows: Positions, others: Positions) -> bool:
    if isinstance(column.dtype, np.dtype) and column.dtype.kind in "iub":
        values = column.to_numpy()
        return np.array_equal(values[rows], values[others])
    if isinstance(column.dtype, pd.StringDtype):  # where a few pairs often spare hashing them all
        some = slice(None, None, len(rows) // _GLANCE + 1)
        if not column.array.take(rows[some]).equals(column.array.take(others[some])):
            return False
        if len(rows) < _GLANCE:
            return True
    try:
        codes, _ = column.array.factorize()
    except TypeError, NotImplementedError:  # a column of lists, which R never keeps
        return False
    return np.array_equal(codes[rows], codes[others])


def _interaction(columns: "list[pd.Series[Any]]") -> Any:
    """R's `interaction(drop = TRUE)`: joined with dots, and the first column varies fastest."""
    factors = [as_factor(column) for column in columns]
    codes = np.column_stack([found for found, _ in reversed(factors)])
    known = (codes >= 0).all(axis=1)
    combinations, places = np.unique(codes[known], axis=0, return_inverse=True)
    parts = (
        levels.take(found) for (_, levels), found in zip(factors, combinations.T[::-1], strict=True)
    )
    result = np.full(len(codes), -1)
    result[known] = places.ravel()
    return strings.categorical(strings.paste(*parts, separator="."), result)
