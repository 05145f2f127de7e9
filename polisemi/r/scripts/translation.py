"""A recorded call as Python code."""

import inspect
from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path, PurePath
from types import MappingProxyType
from typing import Any

import numpy as np
import pandas as pd

import polisemi
from polisemi._dfm.fcm_object import Fcm
from polisemi.interface import check
from polisemi.interface.calls import dispatch
from polisemi.objects.base import Described, Pipeable
from polisemi.r.scripts import indexing
from polisemi.r.scripts.arguments import NotCheckable, Speller
from polisemi.r.scripts.code import (
    OPERATORS,
    PUBLIC,
    Code,
    known,
    literal,
    ours,
    quoted,
    refused,
    variable,
)
from polisemi.r.scripts.exports import DEFAULTS, EXPORTS, NOT_APPLICABLE, NOT_PORTED, PLOTS
from polisemi.r.scripts.record import Argument, Call, Record

# R's generics, for which the packages have methods, and the function for each here.
_ALIKE = """summary predict coef head tail rbind cbind t influence residuals rstandard terms as.list
    as.matrix as.character as.data.frame colSums rowSums colMeans rowMeans"""
_GENERICS = {
    **{name: name for name in _ALIKE.split()},
    "c": "concat",
    "concat": "concatenator",
    "lengths": "ntoken",
    "unlist": "as.character",
    "coefficients": "coef",
    "resid": "residuals",
    "plot.estimateEffect": "textplot_estimateEffect",
}
_PLOTTED = {"STM": "plot.STM", "strata_doctopic": "plot_strata_doctopic"}
_SIGNS = {sign: sign for sign in OPERATORS} | {"^": "**", "%%": "%", "%/%": "//"}
_BRACKETS = ("[", "[[", "$", "[<-", "[[<-", "$<-")
_SETTERS = {
    **dict.fromkeys(("docnames<-", "names<-", "rownames<-"), "with_docnames"),
    "polarity<-": "with_polarity",
    "valence<-": "with_valence",
}
_EXPORTED = {name for names in EXPORTS.values() for name in names}
# R's global options, each with the argument that stands for it and the end of its functions' names.
_OPTIONS = {
    "quanteda_language_stemmer": ("language", "_wordstem"),
    "quanteda_tokens_tokenizer_word": ("what", "tokens"),
    "seededlda_residual_name": ("residual_name", "_seededlda"),
    "wordmap_residual_name": ("residual_name", "_wordmap"),
}
_UNUSED = ("verbose", "env", "cache", "netverbose")  # none changes a result
_UNUSED_BY: dict[str, tuple[str, ...]] = dict.fromkeys(
    ("lengths", "unlist"), ("use.names", "recursive")
)
_UNUSED_BY |= {  # words are measured and find their own place
    "textplot_network": ("offset",),
    "textplot_wordcloud": ("adjust", "labeloffset", "fixed_aspect", "fixed.asp", "use.r.layout"),
}
_RENAMED = {  # most are old names, which R still takes
    ("save_plot", "filename"): "path",
    ("predict", "confidence.fit"): "confidence",
    ("textplot_wordcloud", "min.freq"): "min_count",
    ("textplot_wordcloud", "rot.per"): "rotation",
    ("textplot_wordcloud", "colors"): "color",
    ("textplot_wordcloud", "ordered.colors"): "ordered_color",
    ("textplot_wordcloud", "title.size"): "labelsize",
}


class NotPorted(Exception):
    """polisemi has nothing for a call."""


@dataclass(frozen=True)
class Translation:
    """A call's code, which `options` can add a seed to."""

    name: str
    args: tuple[Code, ...]
    kwargs: Mapping[str, Code]
    parameters: Mapping[str, inspect.Parameter]
    fixed: Code | None = None  # in place of the rest, for an operator or a setter

    def takes(self, option: str) -> bool:
        """Tell whether the function has this option, and R's call left it open."""
        return option in self.parameters and option not in self.kwargs

    def code(self, **options: Code) -> Code:
        """Return the call. A long nest of calls reads better as a pipe."""
        if self.fixed:
            return self.fixed
        function, kwargs = ours(self.name), {**self.kwargs, **options}
        nested = function.call(*self.args, **kwargs)
        first = self.args[0] if self.args else None
        if first and first.text.count("ps.") > 1 and isinstance(first.run(), Pipeable):
            return replace(
                nested, text=first.dot("pipe").call(function, *self.args[1:], **kwargs).text
            )
        return nested


class Translator:
    """Translates the calls of one record, in order."""

    def __init__(self, record: Record, folder: Path) -> None:
        self._record, self._folder = record, folder
        self.speller = Speller(record)

    def __call__(self, call: Call) -> Translation:
        """Return a call as it is written here, or raise `NotPorted` or `NotCheckable`."""
        name = self._name(call)
        arguments = [
            a for a in call.arguments if a.name not in (*_UNUSED, *_UNUSED_BY.get(call.name, ()))
        ]
        unnamed = iter(range(1, len(arguments) + 1))
        places = [_RENAMED.get((name, a.name), a.name) or str(next(unnamed)) for a in arguments]
        given = {
            key: (argument, self._spelt(argument, call))
            for key, argument in zip(places, arguments, strict=True)
            if argument.value
        }
        if not name:
            return Translation(call.name, (), {}, {}, _operation(call, given))
        codes = {key: code for key, (_, code) in given.items()}
        if name == "summary" and any(
            "keyATM_docs" in getattr(c.run(), "r_class", ()) for c in codes.values()
        ):
            raise NotPorted('it only prints the number and lengths of `docs["W_raw"]`')
        if "options" in codes and (codes["options"].run() or {}).get("iterations") == 0:
            raise NotPorted("with no iterations, keyATM returns its inner state, not a model")
        return _bound(name, codes, self._record.value(call.settings))

    def _name(self, call: Call) -> str:
        """Return the public function for a call, or "" for an operator or a setter."""
        name = call.name
        if name in (*_BRACKETS, *_SETTERS, *_SIGNS, "docvars<-", "meta<-", "as.tokens_xptr"):
            return ""
        if name == "plot" and call.arguments and call.arguments[0].value:
            kind = next(iter(self._record.node(call.arguments[0].value).classes), "")
            name = _PLOTTED.get(kind, f"plot.{kind}")
        name = "coef" if name.startswith("coefficients.") else name
        if reason := NOT_PORTED.get(name) or NOT_APPLICABLE.get(name):
            raise NotPorted(reason)
        is_rs = name in _EXPORTED or name in _GENERICS or name in _PLOTTED.values()
        spelling = (PLOTS.get(name) or _GENERICS.get(name, name)).replace(".", "_")
        if not (is_rs or name in PLOTS) or spelling not in PUBLIC:
            raise NotPorted(f"polisemi has nothing for {call.package}'s `{name}`")
        return spelling

    def _spelt(self, argument: Argument, call: Call) -> Code:
        code = self.speller(argument, call)
        if argument.contents is None:
            return code
        copy = self._folder / f"attached{PurePath(str(code.run())).suffix[:12]}"
        copy.write_bytes(self._record.value(argument.contents))
        return replace(code, run=lambda: copy)


def _operation(call: Call, given: indexing.Given) -> Code:
    codes = {key: code for key, (_, code) in given.items()}
    if not codes:
        raise NotCheckable("it has no arguments")
    x, *others = codes.values()
    nothing = known("None", None)
    value, field = codes.get("value", nothing), codes.get("field") or codes.get("name")
    if not isinstance(x.run(), Described | pd.DataFrame) and call.name not in _SIGNS:
        return refused(x.text, f"`{call.name}` takes one of quanteda's objects")
    match call.name:
        case "$" | "$<-" if isinstance(x.run(), Fcm):
            return refused(x.text, "an fcm has no docvars")
        case "[":
            return indexing.single_brackets(x, dict(list(given.items())[1:]), call.count)
        case "[[":
            return indexing.double_brackets(x, dict(list(given.items())[1:]))
        case "$" if isinstance(x.run(), Mapping):
            return x.dot("get").call(others[0])
        case "$" if others[0].run() in ours("docvars").call(x).run():
            return ours("docvars").call(x, others[0])
        case "$":
            return ours("docvars").call(x).dot("get").call(others[0])
        case "docvars<-" | "meta<-" if field is None or field.run() is None:
            return x.dot(f"with_{call.name[:-2]}").call(value)
        case "$<-" | "docvars<-" | "meta<-" if field:
            method = x.dot("with_meta" if call.name == "meta<-" else "assign")
            return method.call(**_by_field(field.run(), value))
        case "[<-" | "[[<-":
            return refused(f"{x.atom}[...] = ...", "tokens cannot be assigned to")
        case "as.tokens_xptr":
            return ours("as_tokens").call(x)
        case sign if sign in _SIGNS and others:
            return x.operate(_SIGNS[sign], others[0])
        case "rownames<-" if isinstance(x.run(), Fcm):
            raise NotPorted("an Fcm's rows keep their names. `with_featnames()` renames both sides")
        case setter if setter in _SETTERS:
            options = {key: codes[key] for key in codes.keys() & {"unique_docnames"}}
            return x.dot(_SETTERS[setter]).call(value, **options)
    raise NotPorted(f"polisemi has nothing for this use of `{call.name}`")


def _by_field(names: Any, value: Code) -> dict[str, Code]:
    """Pair each field with its values: all of them, or its column of a table."""
    if not hasattr(value.run(), "columns"):
        return dict.fromkeys(map(str, check.vector(names)), value)
    return {
        str(name): value.dot("iloc").item(indexing.ALL, known(str(i), i))
        for i, name in enumerate(check.vector(names))
    }


def _bound(name: str, given: Mapping[str, Code], settings: Mapping[str, str]) -> Translation:
    """Pass by position what Python takes so, and all else by its name here."""
    function = getattr(polisemi, name)
    first = next(iter(given.values()), None)
    method = dispatch(function, first.run() if first else None)
    parameters = inspect.signature(method).parameters
    slots = [p.name for p in parameters.values() if p.kind <= p.POSITIONAL_OR_KEYWORD]
    is_open = any(p.kind is p.VAR_POSITIONAL for p in parameters.values())
    args: list[Code] = []
    kwargs: dict[str, Code] = {}
    for key, code in _named(given, list(parameters), is_open).items():
        slot = slots[len(args)] if len(args) < len(slots) and not kwargs else None
        if key == slot or key.isdigit():
            args.append(_as_taken(code, parameters.get(slot or "")))
        else:
            kwargs[key] = _as_taken(code, parameters.get(key))
    if name == "tokens" and len(args) > 1 and args[1].run() == "word":  # which an option defines
        args.pop()
    left = parameters.keys() - {*slots[: len(args)], *kwargs}
    for option, (key, ending) in _OPTIONS.items():
        value = settings.get(option, DEFAULTS[option])
        if value != DEFAULTS[option] and key in left and name.endswith(ending):
            kwargs[key] = known(quoted(value), value)
    options = kwargs["options"].run() if "options" in kwargs else None
    if name == "by_strata_DocTopic" or "seed" in (options or ()):  # keyATM has its own seed
        parameters = MappingProxyType({key: p for key, p in parameters.items() if key != "seed"})
    return Translation(name, tuple(args), kwargs, parameters)


def _named(given: Mapping[str, Code], names: list[str], is_open: bool) -> dict[str, Code]:
    """Give each argument its full name here. Those that stay positional have digits for keys."""
    if is_open:  # as cbind() is, whose other names are those of columns
        first = next(iter(given), "")
        return {
            "0" if key == first and key in ("x", "object") else key: code
            for key, code in given.items()
            if key != "deparse.level"
        }
    keys = {key: key if key.isdigit() else variable(key) for key in given}
    for place, (key, spelt) in enumerate(keys.items()):
        free = [name for name in names if name not in keys.values()]
        longer = [name for name in free if name.startswith(spelt)]
        if spelt not in names and free and (place == 0 or key.isdigit()):
            keys[key] = free[0]
        elif spelt not in names and len(longer) == 1:
            keys[key] = longer[0]
    return {keys[key]: code for key, code in given.items()}


def _as_taken(code: Code, parameter: inspect.Parameter | None) -> Code:
    """Spell out a choice that R lets one shorten, and a flag that R takes as a number."""
    if parameter is None:
        return code
    value, members = code.run(), check.members(parameter.annotation)
    choices = check.literals(parameter.annotation)
    if parameter.name == "apply_if" and np.asarray(value).dtype.kind in "fi":
        return code.operate(">", known("0", 0)) if np.nanmin(value, initial=0) >= 0 else code
    if set(members) - {None} == {bool} and type(value) in (int, float):
        return known(str(bool(value)), bool(value))
    if type(value) is bool and members == (float,):
        return known(str(int(value)), int(value))
    if (
        isinstance(value, list)
        and value
        and {*members} - {None} == {*choices} >= {*map(str, value)}
    ):
        value = value[0]  # R's whole default
    if value is None and choices and {*members} == {*choices}:  # match.arg() takes the default
        value = parameter.default
    if isinstance(value, str) and value and value not in choices:
        fitting = [choice for choice in choices if choice.startswith(value)]
        value = fitting[0] if len(fitting) == 1 else value
    return code if value is code.run() else literal(value) or code
