"""What every fitted model has. docs/adding-a-model.md says how to add one."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from inspect import signature
from typing import Any, ClassVar, Self

import numpy as np

import polisemi
from polisemi._dfm.coerce import Matrix
from polisemi._dfm.create import dfm
from polisemi._dfm.object import Dfm
from polisemi._tokens.coerce import as_tokens
from polisemi.display import printing
from polisemi.interface.calls import public, register
from polisemi.models.declaration import Declaration
from polisemi.models.verbs import coef, predict
from polisemi.objects.base import Pipeable
from polisemi.objects.equality import EqualByFields
from polisemi.objects.generics import summary
from polisemi.objects.immutable import Immutable


@dataclass(frozen=True)
class Call(Immutable):
    """The function that fitted a model, and the single values that it was given."""

    function: str
    arguments: dict[str, Any]

    @classmethod
    def of(cls, function: Callable[..., Any], values: dict[str, Any]) -> "Call":
        """Record those of a function's local `values` that are scalars other than the default."""
        given = {
            name: values[name]
            for name, parameter in signature(function).parameters.items()
            if np.isscalar(values.get(name)) and values[name] != parameter.default
        }
        return cls(function.__name__, {k: np.asarray(v).item() for k, v in given.items()})

    def __str__(self) -> str:
        arguments = (f", {name}={value!r}" for name, value in self.arguments.items())
        return f"{self.function}(x{''.join(arguments)})"


class ModelSummary(dict[str, Any]):
    """A model's "call", its "labels" if it has any, and the "data.dimension" if it has its data."""

    @classmethod
    def of(cls, model: "Model", **parts: Any) -> Self:
        size = {"data.dimension": list(model.data.shape)} if model.data.features else {}
        return cls(call=str(model.call), **parts, **size)

    def __repr__(self) -> str:
        parts = [f"Call:\n{self['call']}"]
        if "labels" in self:
            parts.append("\n".join(["Labels:", *printing.string_vector(self["labels"])]))
        if size := self.get("data.dimension"):
            width = len(str(max(size)))
            parts.append(f"Data Dimension:\n[1] {size[0]:{width}} {size[1]:{width}}")
        return "\n\n".join(parts)


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Model(EqualByFields, Pipeable, ABC):
    """A fitted model, whose attributes are the fields of R's list.

    Its methods `predict`, `coef` and `summary` are what the functions of those names call.
    """

    declaration: ClassVar[Declaration] = Declaration()

    data: Dfm
    call: Call
    version: str | None  # of the R package that fitted it, or whose result it equals
    foreign: Any = field(default=None, compare=False)  # whatever else it had in R

    def __init_subclass__(cls) -> None:
        for verb in (predict, coef, summary):
            register(verb, cls)(getattr(cls, verb.__name__))

    @abstractmethod
    def predict(self, newdata: Dfm | None = None) -> Any:
        """Return the model's answer for each of its own documents, or of new ones."""

    @abstractmethod
    def coef(self) -> Any:
        """Return what the model has learnt about features."""

    def summary(self) -> Any:
        """Return the call and the size of the data."""
        return ModelSummary.of(self)

    @classmethod
    def from_fields(cls, fields: dict[str, Any]) -> Self | None:
        """Make the model of what R saved. None leaves one that is of no use as a plain dict."""
        if "data" not in fields:  # it was stripped to save space, and still takes new documents
            fields["data"] = dfm(as_tokens([], concatenator=fields.pop("concatenator", "_")))
        return cls(**fields)

    def fit_arguments(self, y: Matrix | None) -> dict[str, Any]:
        """Return the arguments that are known to have given this model, with these classes."""
        return self.call.arguments | {key: getattr(self, key) for key in self.declaration.arguments}

    def doubts(self, y: Matrix | None) -> list[str]:
        """Return this model's own reasons why those arguments might give another."""
        return []

    @property
    def concatenator(self) -> str:
        """What joins the words of a compound feature."""
        return self.data.concatenator

    def without_documents(self) -> Self:
        """Return the model with no row for any document, to share it or to save it from Dask."""
        empty = {name: table.take([]) for name, table in self._by_document().items()}
        return replace(self, data=self.data.take(np.arange(0)).with_docvars(None), **empty)

    @public
    def by_docname(self) -> Self:
        """Return the model as R has it, in which rows go by name and not by the user's labels."""
        if self.data.documents.own_index is None:
            return self
        documents, tables = replace(self.data.documents, labels=None), self._by_document()
        named = {name: table.set_axis(documents.index) for name, table in tables.items()}
        return replace(self, data=replace(self.data, documents=documents), **named)

    def comparable(self) -> Self:
        """Return what `compare()` looks at: the model without whatever is arbitrary in a fit."""
        return self.by_docname()

    def _by_document(self) -> dict[str, Any]:
        tables = {name: getattr(self, name) for name in self.declaration.by_document}
        return {name: table for name, table in tables.items() if table is not None}

    def __repr__(self) -> str:
        return f"Call:\n{self.call}"


def declared() -> list[type[Model]]:
    """Return every model's class. To be listed here, its public name ends in "Model"."""
    names = (name for name in dir(polisemi) if name.endswith("Model") and name[0].isupper())
    kinds = (getattr(polisemi, name) for name in names)
    return [kind for kind in kinds if kind.declaration.fitted_by]
