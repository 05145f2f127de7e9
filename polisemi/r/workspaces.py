"""Refitting every model of an .RData file, with the data that lies beside it."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from inspect import signature
from pkgutil import resolve_name
from typing import Any

import polisemi
from polisemi._dfm.object import Dfm
from polisemi.interface.messages import message_of, plural
from polisemi.interface.progress import progress
from polisemi.methods.seeds.classification import Classification
from polisemi.models.base import Model
from polisemi.models.keyatm.documents import KeyatmDocs
from polisemi.patterns.dictionary import Dictionary
from polisemi.r.mapping.values import RObject
from polisemi.r.refitting import Verification, verify_model

_MOST_TRIED = 10  # of the objects that could be a model's data


@dataclass(frozen=True, repr=False)
class WorkspaceVerification:
    """The result of `verify()` on an .RData file, which is true if all its models are reproduced.

    Attributes:
        models: By its name in R, each model's `Verification`, or why it cannot be checked.
    """

    models: Mapping[str, Verification | str]

    @property
    def status(self) -> int:
        """0 if all are reproduced, 3 if one is not, or else 1 if one cannot be checked."""
        return max(1 if isinstance(one, str) else one.status for one in self.models.values())

    def __bool__(self) -> bool:
        return self.status == 0

    def __repr__(self) -> str:
        parts = [
            f"{name}: {f'Not checked: {one}' if isinstance(one, str) else one}"
            for name, one in self.models.items()
        ]
        good = sum(isinstance(one, Verification) and bool(one) for one in self.models.values())
        return "\n\n".join([*parts, f"{good} of {plural(len(parts), 'model')} reproduced."])


def verify_workspace(objects: Mapping[str, Any], **given: Any) -> WorkspaceVerification:
    """Check each model, also within lists. Each gets those of the `given` options that it takes."""
    everything = dict(_within("", objects))
    models = {name: x for name, x in everything.items() if _is_model(x)}
    if not models:
        raise ValueError("the file holds no fitted model: for other objects, use compare()")
    found: dict[str, Verification | str] = {}
    with progress("Refitting", len(models)) as advance:
        for name, model in models.items():
            found[name] = _checked(model, everything, given)
            advance(1)
    return WorkspaceVerification(found)


def _within(name: str, x: Any) -> Iterator[tuple[str, Any]]:
    yield name, x
    if isinstance(x, Mapping) and not (isinstance(x, Dictionary) or _is_model(x)):
        for key, item in x.items():
            yield from _within(f"{name}${key}" if name else key, item)
    elif isinstance(x, list) and not (x and isinstance(x[0], str) and type(x) is list):
        for place, item in enumerate(x, 1):
            yield from _within(f"{name}[[{place}]]", item)


def _is_model(x: Any) -> bool:
    """Tell a model, also one that is not ported or that has lost some fields."""
    classes = x.node.classes if isinstance(x, RObject) else getattr(x, "r_class", ())
    is_rs = any(c.startswith(("textmodel", "keyATM_output")) or c == "STM" for c in classes)
    return is_rs or isinstance(x, Model | Classification)


def _checked(model: Any, others: Mapping[str, Any], given: dict[str, Any]) -> Verification | str:
    if isinstance(model, RObject | Mapping):
        return "it is of a kind that is not ported, or was saved without some of its fields"
    options = {key: value for key, value in given.items() if key in _taken(model)}
    if getattr(model, "seed", None) is not None:
        options.pop("seed", None)
    outcomes: list[Verification | str] = []
    for guess in _guesses(model, others, options)[:_MOST_TRIED] or [{}]:
        try:
            outcomes.append(verify_model(model, **options | guess))
        except (ValueError, TypeError) as error:
            outcomes.append(message_of(error))
            continue
        if outcomes[-1]:
            return outcomes[-1]
    return min(outcomes, key=lambda outcome: isinstance(outcome, str))


def _taken(model: Any) -> set[str]:
    """Return the options of `verify()` that a model may need."""
    if not (isinstance(model, Model) and model.declaration.fitted_by):
        return set()
    if model.declaration.refit:
        return {*signature(resolve_name(model.declaration.refit)).parameters}
    names = {*signature(getattr(polisemi, model.declaration.fitted_by[0])).parameters}
    return names - {*model.declaration.arguments} | (set() if model.data.features else {"data"})


def _guesses(model: Any, others: Mapping[str, Any], given: dict[str, Any]) -> list[dict[str, Any]]:
    """List the objects that could be the classes or the documents that R did not store."""
    missing = _taken(model) - given.keys()
    if "y" in missing:
        fitting = [x for x in others.values() if isinstance(x, Dfm) and len(x) == len(model.data)]
        return [{"y": x} for x in fitting if {*model.categories} <= {*x.features}]
    if "data" in missing and not model.data.features:
        return [{"data": x} for x in others.values() if _is_documents(x)]
    return []


def _is_documents(x: Any) -> bool:
    is_stms = isinstance(x, Mapping) and {"documents", "vocab"} <= x.keys()
    return is_stms or isinstance(x, Dfm | KeyatmDocs)
