"""What every object can do, and what those made of documents can do besides."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any, Concatenate, NoReturn, Protocol, Self

import pandas as pd

import polisemi
from polisemi.compute.arrays import Positions
from polisemi.interface import check
from polisemi.interface.calls import P, R
from polisemi.interface.messages import note
from polisemi.interface.types import Docvars, OneOrMore, Picks
from polisemi.objects.documents import Documents
from polisemi.objects.immutable import Immutable, replaced
from polisemi.objects.indexing import positions
from polisemi.objects.metadata import Metadata


class _Formats[**P](Protocol):
    def format(self, *args: P.args, **options: P.kwargs) -> str: ...


class Printable:
    """An object whose `format()` has options."""

    def print[**P](self: _Formats[P], *args: P.args, **options: P.kwargs) -> None:
        """Print the object with the options of `format`. R: `print(x, ...)`."""
        print(self.format(*args, **options))


class Pipeable:
    """An object that can start a chain of calls."""

    def pipe(
        self, function: Callable[Concatenate[Self, P], R], /, *args: P.args, **kwargs: P.kwargs
    ) -> R:
        """Return `function(self, *args, **kwargs)`, as R's `|>` does."""
        return function(self, *args, **kwargs)

    def persist(self) -> Self:
        """Return the object itself. A `Partitioned` one is first computed, and kept."""
        return self


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Described(Immutable, Pipeable, Printable, ABC):
    """An immutable value that has metadata, and prints as it does in quanteda."""

    metadata: Metadata

    def with_meta(self, meta: Mapping[str, Any] | None = None, /, **fields: object) -> Self:
        """Replace the user's metadata by `meta`, or set single `fields`. None removes a field.

        R: `meta(x) <- meta` and `meta(x, "field") <- value`.
        """
        base = self.metadata if meta is None else self.metadata.with_notes(meta)
        notes = {key: value for key, value in (base.user | fields).items() if value is not None}
        return replace(self, metadata=base.with_notes(notes))

    @abstractmethod
    def format(self) -> str:
        """Return what R prints for this object."""

    def __repr__(self) -> str:
        return self.format()


class MadeOfWords(Described):
    """Tokens, or a matrix of their counts."""

    @property
    def concatenator(self) -> str:
        """What joins the words of a compound."""
        return str(vars(self.metadata)["object"]["concatenator"])

    @abstractmethod
    def size_in_words(self) -> str:
        """Return the size, as a verb with `verbose=True` reports it."""


def reported[W: "MadeOfWords"](verb: str, before: MadeOfWords, after: W, verbose: bool) -> W:
    """Return `after`, and if asked, say how a verb changed the size."""
    if verbose:
        note(f"{verb}() changed from {before.size_in_words()} to {after.size_in_words()}")
    return after


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Collection(Described):
    """Documents in some form, with their names and variables."""

    documents: Documents

    @abstractmethod
    def _take(self, rows: Positions, documents: Documents) -> Self:
        """Return the contents of `rows`, described by `documents`."""

    def take(self, rows: Picks, *, drop_docid: bool = True) -> Self:
        """Pick documents by position, name or mask. R: `x[i, drop_docid = ...]`."""
        check.flags(drop_docid=drop_docid)
        if isinstance(rows, pd.Series) and rows.dtype.kind == "b":
            rows = self.documents.mask("the mask", rows)
        picked = positions(rows, self.documents.names, "document", self.documents.own_index)
        return self._take(picked, self.documents.take(picked, drop_docid=drop_docid))

    def __getitem__(self, key: Picks) -> Self:
        return self.take(key)

    def __len__(self) -> int:
        return len(self.documents)

    def __add__(self, other: Self) -> Self:
        # The public namespace loads the verb on first use, so this imports no higher layer.
        return polisemi.concat(self, other)

    if not TYPE_CHECKING:  # which would then accept any name

        def __getattr__(self, name: str) -> NoReturn:
            known = "documents" in vars(self) and name in self.documents.fields
            hint = f': for the docvar, use docvars(x, "{name}")' if known else ""
            raise AttributeError(f'a {type(self).__name__} has no attribute "{name}"{hint}')

    def compute(self) -> Self:
        """Return the object itself, so that a script for Dask also runs in memory."""
        return self

    persist = compute

    def _same_description(self, other: "Collection") -> bool:
        return self.documents == other.documents and self.metadata == other.metadata

    def assign(self, /, **variables: object) -> Self:
        """Add or change docvars. None removes one. R: `x$name <- value`.

        As in R, values that go evenly into the number of documents are recycled.
        """
        return replace(self, documents=self.documents.assign(variables, recycle=True))

    def with_docvars(self, docvars: Docvars | None) -> Self:
        """Replace all docvars by a table, dict, matrix, dfm or None. R: `docvars(x) <- value`."""
        return replace(self, documents=self.documents.with_variables(docvars))

    def with_docnames(self, docnames: OneOrMore[Hashable], *, unique_docnames: bool = True) -> Self:
        """Rename the documents. R: `docnames(x) <- value`."""
        check.flags(unique_docnames=unique_docnames)
        renamed = Documents.create(len(self), docnames, unique=unique_docnames)
        return replace(self, documents=replaced(renamed, variables=self.documents.variables))


class Fitted(Protocol):
    """A model, which has the dfm that it was fitted to."""

    @property
    def data(self) -> Collection: ...


def data_of(x: object) -> object:
    """Return a model's dfm, if it has kept that, or else `x` itself."""
    if isinstance(x, Described):
        return x
    data = getattr(x, "data", None)
    features = getattr(data, "features", ()) if isinstance(data, Collection) else ()
    return data if features else x
