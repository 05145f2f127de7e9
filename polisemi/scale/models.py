"""A fitted model's answers for documents in partitions.

A model's methods are written for whole documents. Here they run on each partition, on a copy of
the model that has only that partition's rows of its `data` and of its tables `by_document`.
"""

import inspect
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

import polisemi as ps
from polisemi._dfm.object import check_dfm
from polisemi.interface import check
from polisemi.models.topic_model import TopicModel
from polisemi.rng.rstream import RStream
from polisemi.scale.guards import check_arguments, refuse, unsupported
from polisemi.scale.partitioned import Partitioned, mapped

type Method = Callable[..., Any]

_BY_DOCUMENT = ("applied", "best", "predict", "topics", "unit_labels", "unit_scores")


def on_model(name: str, function: Method, model: Any, /, *args: Any, **options: Any) -> Any:
    """Run a call on a model whose data, or whose other arguments, are in partitions."""
    if name == "smooth_topics":
        return _smoothed(model, *args, **options)
    if name == "by_docname":  # the rows of partitions are not relabelled
        return model
    if name not in _BY_DOCUMENT or not hasattr(model, "declaration"):
        return function(model, *args, **options)
    if not model.declaration.on_partitions:
        raise unsupported(name)
    # A topic model samples new documents all together, in a fit of their own.
    if isinstance(model, TopicModel) and name in ("applied", "predict"):
        return function(model, *args, **options)

    options |= dict(zip(list(inspect.signature(function).parameters)[1:], args, strict=False))
    check_arguments("newdata", options)
    rows = options.get("newdata", options.get("scores"))
    if rows is not None and not isinstance(rows, Partitioned):
        return function(model, **options)
    if name == "predict":
        fix = "leave it out, or call compute() on the dfm"
        refuse(fix, rescale=options.get("rescale"), seed=options.get("seed"))

    method, bare = getattr(type(model), name), model.without_documents()
    if rows is None:
        method(bare, **options)  # a trial on no documents checks the arguments at once
        own = {field: getattr(model, field) for field in ("data", *model.declaration.by_document)}
        return _answers(method, bare, own, options)
    if name == "best":
        return _answers(method, bare, {}, options)
    check_dfm(options["newdata"], "newdata")
    if name == "predict":
        return _answers(method, bare, {}, options).persist()
    tables = {
        field: _answers(partial(_field_of, field, method), bare, {}, options).persist()
        for field in model.declaration.by_document
    }
    return replace(model, data=rows, **tables)


def _answers(
    method: Method, bare: Any, fields: dict[str, Any], options: dict[str, Any]
) -> Partitioned:
    """Call a method on each partition, with the model's `fields` and the `options` cut to it."""
    given = fields | options
    return mapped(_answer, method, bare, list(fields), list(given), *given.values())


def _answer(method: Method, bare: Any, fields: list[str], names: list[str], *values: Any) -> Any:
    given = dict(zip(names, values, strict=True))
    model = replace(bare, **{field: given.pop(field) for field in fields})
    if isinstance(stream := given.get("seed"), RStream):  # each partition must find it as it was
        given["seed"] = stream.copy()
    return method(model, **given)


def _field_of(field: str, method: Method, model: Any, **options: Any) -> Any:
    return getattr(method(model, **options), field)


def _smoothed(model: Any, m: int = 3, *, groups: Any = None, type: str = "all") -> Any:
    table = ps.smooth_topics(model.unit_scores(), check.integer("m", m, 0), groups=groups)
    return table if type == "all" else model.best(table)
