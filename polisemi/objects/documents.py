"""The names and variables of documents, which Corpus, Tokens and Dfm share."""

from collections.abc import Mapping, Sized
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from polisemi.compute.arrays import Flags, Ids, Positions, offsets_of
from polisemi.display.labels import label, made_unique
from polisemi.frames.alignment import has_names as has_names
from polisemi.frames.alignment import names_of, places, standing_for
from polisemi.frames.tables import table_of
from polisemi.interface import check
from polisemi.interface.messages import listing, plural
from polisemi.objects.immutable import Immutable, detached, replaced
from polisemi.text import strings
from polisemi.text.strings import Strings

SYSTEM_FIELDS = ("docname_", "docid_", "segid_")


@dataclass(frozen=True, eq=False)
class Documents(Immutable):
    """quanteda's docvars: `docname_`, `docid_` as levels and codes, `segid_`, and the user's.

    Attributes:
        labels: Each one's label in the index of the pandas table that it came from. R has no such
            thing, so labels are neither saved nor compared.
        split: Whether some rows of that table are now several documents. Their labels are then
            kept only for when they are joined again.
    """

    names: Strings
    id_levels: Strings
    id_codes: Ids
    segments: Ids
    variables: pd.DataFrame
    labels: "pd.Index[Any] | None" = None
    split: bool = False

    @classmethod
    def create(cls, count: int, names: Any = None, *, unique: bool = True) -> "Documents":
        """Describe `count` documents. Unless `unique`, equal names mark parts of one document."""
        if names is None:
            documents = cls._whole(strings.paste("text", np.arange(1, count + 1)))
            return documents if unique else documents.numbered()
        encoded = pc.dictionary_encode(strings.compose(_as_names(names, count)))
        levels, codes = encoded.dictionary, encoded.indices.to_numpy()
        if unique and len(levels) < count:
            repeated = levels.filter(np.bincount(codes) > 1).to_pylist()
            raise ValueError(
                f"document names must be unique, but {listing(repeated)} repeat: rename them, or "
                "pass unique_docnames=False to treat them as segments of one document"
            )
        if unique:
            return cls._whole(levels)
        segments = np.ones(count, dtype=np.int32)
        return cls(levels, levels, codes, segments, variables_of({}, count)).numbered()

    @classmethod
    def named(cls, distinct: Strings) -> "Documents":
        """Do what `create()` does, for names that are known to differ."""
        is_composed = strings.compose(distinct) is distinct
        return cls._whole(distinct) if is_composed else cls.create(len(distinct), distinct)

    @classmethod
    def _whole(cls, names: Strings) -> "Documents":
        codes, segments = np.arange(len(names), dtype=np.int32), np.ones(len(names), dtype=np.int32)
        return cls(names, names, codes, segments, variables_of({}, len(names)))

    @classmethod
    def of_rows(
        cls, index: "pd.Index[Any]", names: Any = None, *, unique: bool = True
    ) -> "Documents":
        """Describe the rows of a pandas table. `names` are its index, if that is to give names."""
        names = names_of(index) if names is None else names
        documents = cls.create(len(index), names, unique=unique)
        are_names = has_names(index) and index.equals(documents.name_index)
        if are_names or (names is not None and not unique):
            return documents
        return replaced(documents, labels=index.copy(deep=True), split=False)

    def __len__(self) -> int:
        return len(self.names)

    def __eq__(self, other: object) -> bool:
        return (
            isinstance(other, Documents)
            and self.names.equals(other.names)
            and self.id_levels.equals(other.id_levels)
            and np.array_equal(self.id_codes, other.id_codes)
            and np.array_equal(self.segments, other.segments)
            and list(ours := self.variables) == list(theirs := other.variables)
            and all(ours[name].equals(theirs[name]) for name in ours)
        )

    @property
    def fields(self) -> "pd.Index[Any]":
        """The names of the user's variables, which take less time to read than `variables`."""
        columns: pd.Index[Any] = vars(self)["variables"].columns
        return columns.view()

    def columns(self) -> dict[Any, "pd.Series[Any]"]:
        """Return the user's variables without a copy, for code that only reads them."""
        return dict(vars(self)["variables"].items())

    @property
    def index(self) -> "pd.Index[Any]":
        """The index of every result that has a row for each document: labels, or else names."""
        labels = self.own_index
        return self.name_index if labels is None else standing_for(labels, self.names)

    @property
    def own_index(self) -> "pd.Index[Any] | None":
        """The labels, if results show them."""
        return None if self.split else self.labels

    @property
    def name_index(self) -> "pd.Index[str]":
        """The names, for a column of a table or to look documents up."""
        return strings.to_index(self.names)

    @cached_property
    def docid(self) -> Any:
        """The original document of each, as a pandas Categorical."""
        return pd.Categorical.from_codes(self.id_codes, strings.to_index(self.id_levels))

    def series(self, values: Any) -> "pd.Series[Any]":
        """Label one value for each document."""
        return pd.Series(values, index=self.index)

    def table(self, table: pd.DataFrame) -> pd.DataFrame:
        """Label a table that has a row for each document."""
        return table.set_axis(self._index_for(table))

    def _index_for(self, table: pd.DataFrame) -> "pd.Index[Any]":
        index = self.index
        # pandas would refuse to group or sort by a name that both a level and a column have.
        if any(name is not None for name in index.names):
            index.names = [None if name is None or name in table else name for name in index.names]
        return index

    def docvars(self, fields: list[str] | None = None) -> pd.DataFrame:
        """Return the variables as a table that the user may change."""
        own = vars(self)["variables"]
        table: pd.DataFrame = detached(own if fields is None else own[fields])
        table.index = self._index_for(table)
        return table

    def take(self, rows: Positions, *, drop_docid: bool = True) -> "Documents":
        """Pick documents. If a name then repeats, all are renamed `docid.1`, `docid.2` ..."""
        levels, codes = self.id_levels, self.id_codes[rows]
        if drop_docid and not (used := np.bincount(codes, minlength=len(levels)) > 0).all():
            levels, codes = levels.filter(used), (np.cumsum(used, dtype=np.int32) - 1)[codes]
        variables = vars(self)["variables"].take(rows)
        variables.index = pd.RangeIndex(len(rows))
        labels = None if self.labels is None else self.labels.take(rows)
        segments = self.segments[rows]
        repeats = not (rows[1:] > rows[:-1]).all() and np.bincount(rows).max() > 1
        names = self.names if repeats else self.names.take(rows)
        taken = Documents(names, levels, codes, segments, variables, labels, self.split)
        if repeats:
            return taken.numbered()
        if self._names_repeat and taken._names_repeat:
            return replaced(taken.numbered(), split=self.split)
        return taken

    @cached_property
    def _names_repeat(self) -> bool:
        """Whether two documents share a name, as they can after `rbind()`."""
        in_order = (np.diff(self.id_codes.astype(np.int64) << 32 | self.segments) > 0).all()
        return not in_order and pc.count_distinct(self.names).as_py() < len(self)

    def named_by_docid(self) -> "Documents":
        """Name each document after its original."""
        return replaced(self, names=self.id_levels.take(self.id_codes), split=False)

    def numbered(self) -> "Documents":
        """Name the documents docid.1, docid.2 ..."""
        order = np.argsort(self.id_codes.astype(np.int64) << 32 | self.segments, kind="stable")
        starts = offsets_of(np.bincount(self.id_codes))
        segments = np.empty(len(order), dtype=np.int32)
        segments[order] = np.arange(1, len(order) + 1) - starts[self.id_codes[order]]
        names = strings.paste(self.id_levels.take(self.id_codes), segments, separator=".")
        return replaced(self, names=names, segments=segments, split=True)

    def with_variables(self, table: Any, *, recycle: bool = False) -> "Documents":
        """Replace all the user's variables by a DataFrame, a dict of columns, a matrix or None."""
        bare = replaced(self, variables=variables_of({}, len(self)))
        if table is None:
            return bare
        if isinstance(table, np.ndarray) and table.ndim == 2:
            table = pd.DataFrame(table).infer_objects().rename(columns=lambda i: f"V{i + 1}")
        elif isinstance(getattr(table, "documents", None), Documents) and hasattr(
            table, "features"
        ):
            table = table.to_pandas()  # a dfm
        if not isinstance(table, pd.DataFrame | Mapping):
            raise TypeError(f"docvars must be a DataFrame or a dict, got {check.shown(table)}")
        names = made_unique([str(name) for name in table.keys()])  # noqa: SIM118
        columns = dict(zip(names, (column for _, column in table.items()), strict=True))
        return bare.assign(columns, recycle=recycle)

    def assign(self, columns: Mapping[str, Any], *, recycle: bool = False) -> "Documents":
        """Add or change variables. None removes one. With `recycle`, a few values may fill one."""
        merged = self.columns()
        for name, value in columns.items():
            if name in SYSTEM_FIELDS:
                raise ValueError(f'"{name}" is reserved: give the docvar another name')
            if value is None:
                merged.pop(name, None)
            else:
                values = _recycled(value, len(self)) if recycle else value
                merged[name] = self.column(f'docvar "{name}"', values)
        return replaced(self, variables=detached(variables_of(merged, len(self))))

    def column(self, name: str, value: Any) -> "pd.Series[Any]":
        """Check for a value for each document, or one for all.

        Values go by position, as in R, unless a Series has these documents' labels or names.
        """
        if not check.is_vector(value):
            if isinstance(value, Mapping):
                raise TypeError(f"{name} must be a list or a Series, got {check.shown(value)}")
            return pd.Series(value, index=pd.RangeIndex(len(self)))
        column = series_of(value)
        if len(column) != len(self):
            raise ValueError(
                f"{name} must have one value for each of {plural(len(self), 'document')}, "
                f"got {len(column):,}"
            )
        if not isinstance(value, pd.Series):
            return column
        if (rows := places(self.index, column.index, name)) is not None:
            column = column.take(rows)
        return column.reset_index(drop=True)

    def mask(self, name: str, value: Any) -> Flags:
        """Check for True or False for each document. A missing value counts as False."""
        if value is True or (
            type(value) is np.ndarray and (value.dtype, value.shape) == (bool, (len(self),))
        ):
            return np.full(len(self), value)
        column = self.column(name, value)
        if pd.api.types.infer_dtype(column) != "boolean" and column.notna().any():
            raise TypeError(f"{name} must hold True or False for each document, got {column.dtype}")
        return np.array(column.astype("boolean").fillna(False), dtype=bool)


def series_of(values: Any) -> "pd.Series[Any]":
    """Return the values as a Series. Arrow reads a list of strings several times sooner."""
    if type(values) is list and values and type(values[0]) is str:
        with suppress(pa.ArrowTypeError):
            return pd.Series(strings.to_column(strings.from_python(values)), copy=False)
    return values if isinstance(values, pd.Series) else pd.Series(values)


def variables_of(columns: Mapping[Any, Any], count: int) -> pd.DataFrame:
    """Make a table of variables from columns of `count` rows, which it may share."""
    if not columns:
        return pd.DataFrame(np.empty((count, 0)), copy=False)
    return table_of(columns, pd.RangeIndex(count))


def _recycled(value: Any, count: int) -> Any:
    """Repeat values that go into `count` evenly, as R does, unless they belong to certain rows."""
    if not (check.is_vector(value) and isinstance(value, Sized)):
        return value
    if not 0 < len(value) < count or count % len(value):
        return value
    column = pd.Series(value)
    if not column.index.equals(pd.RangeIndex(len(column))) or names_of(column.index) is not None:
        return value
    return column.take(np.arange(count) % len(column)).reset_index(drop=True)


def _as_names(names: Any, count: int) -> Strings:
    if isinstance(names, pa.LargeStringArray):
        return names
    if type(names) in (list, tuple) and len(names) == count and check.are_strings(names):
        return strings.from_python(names)
    column = pd.Series(names if check.is_vector(names) else [names])
    if len(column) != count:
        raise ValueError(f"docnames must name {plural(count, 'document')}, got {len(column):,}")
    if len(missing := np.flatnonzero(column.array.isna())):
        raise ValueError(f"document {missing[0] + 1} has no name: fill in the missing names")
    if column.dtype == strings.PANDAS_STRING:
        return strings.from_pandas(column)
    if column.dtype.kind == "f" and (column % 1 == 0).all():
        column = column.astype(np.int64)  # ids that were read as 1.0, 2.0 ...
    values = column.cat.categories if column.dtype == "category" else column
    if pd.api.types.infer_dtype(values) == "boolean":
        return strings.from_python(map(label, column))
    return strings.from_pandas(column.astype(strings.PANDAS_STRING))
