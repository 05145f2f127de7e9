"""Fitting a saved model again from what it holds, and explaining a result that differs."""

from collections.abc import Callable
from inspect import Parameter, signature
from itertools import product
from keyword import iskeyword
from typing import Any, NamedTuple

import polisemi
from polisemi.interface import check
from polisemi.interface.messages import arg, quietly, worded
from polisemi.models.base import Model
from polisemi.models.categorical import CategoricalModel

type Compare = Callable[[Any, Any], Any]  # `compare()`, whose result is true if the two are equal


class Outcome(NamedTuple):
    """The fields of a `Verification`, after the first."""

    rng: str | None
    causes: tuple[str, ...]
    comparison: Any = None
    refit: Model | None = None


def refit(model: Model, compare: Compare, **given: Any) -> Outcome:
    """Fit again with the known arguments, and with each choice that R's call left open."""
    names, in_r = model.declaration.fitted_by, model.declaration.in_r
    function = getattr(polisemi, model.call.function if model.call.function in names else names[0])
    _, *parameters = signature(function).parameters.values()
    taken = {parameter.name for parameter in parameters}
    check.unused(f"with {function.__name__}()", **{name: name not in taken for name in given})
    if "y" in taken - {*given, *model.declaration.arguments}:
        fix = t"pass the dfm that it was fitted to, as {arg('y', ...)}"
        raise ValueError(worded(t"the model does not store its classes: {worded(fix)}"))
    # R's `lambda.min.ratio` is lambda_min_ratio here, and its `lambda` is lambda_.
    stored = {k.replace(".", "_"): v for k, v in model.fit_arguments(given.get("y")).items()}
    stored = {f"{k}_" if iskeyword(k) else k: v for k, v in stored.items()}
    known = {k: v for k, v in stored.items() if k in taken} | given
    # R's call may name a variable where ours has the value, or shorten a choice.
    tried = {
        parameter.name: choices
        for parameter in parameters
        if in_r and (choices := _choices(parameter)) and known.get(parameter.name) not in choices
    }
    first, refusals = None, []
    for values in product(*tried.values()):
        try:
            with quietly():
                again = function(model.data, **known | dict(zip(tried, values, strict=True)))
        except ValueError as error:  # which says only that this guess was wrong
            refusals.append(error)
            continue
        if isinstance(model, CategoricalModel) and "y" not in taken:  # labels may have renamed them
            again = again.with_topic_names(model.categories)
        if comparison := compare(model, again):
            return Outcome(None, (), comparison, again)
        first = first or (comparison, again)
    if first is None:
        raise refusals[0]

    causes = model.doubts(given.get("y"))
    if "y" in given:
        causes.append("Another y: the model was fitted to other classes, or to other seed words.")
    if in_r and "smooth" in taken - known.keys():
        causes.append("Another smooth: the call gives no number, so the default was used.")
    if in_r and "version" in in_r.fields.split() and model.version != in_r.version:
        causes.append(f"Another version: {made_by(model, in_r.package)}, not {in_r.version}.")
    otherwise = "The model was changed after the fit, or had an argument that it does not store."
    return Outcome(None, tuple(causes or [otherwise]), *first)


def _choices(parameter: Parameter) -> list[Any]:
    """Return the values that a flag or a choice can have, with its default first."""
    if parameter.annotation is bool and parameter.name != "verbose":
        return [parameter.default, not parameter.default]
    values = check.members(parameter.annotation)
    is_choice = all(isinstance(value, str) for value in values)
    return sorted(values, key=lambda value: value != parameter.default) if is_choice else []


def made_by(model: Model, package: str) -> str:
    """Name the R package that fitted a model."""
    return f"{package} {model.version}" if model.version else f"an early {package}"
