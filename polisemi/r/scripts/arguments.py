"""How an argument of R's is written in Python. Its value is always the one that R had."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from polisemi.interface.r_lists import RList
from polisemi.models.formula.language import Apply, Expression, Name
from polisemi.r.mapping.values import RObject
from polisemi.r.scripts.code import PUBLIC, Code, known, literal, ours, quoted, variable
from polisemi.r.scripts.exports import EXPORTS
from polisemi.r.scripts.forms import as_argument
from polisemi.r.scripts.queries import as_query
from polisemi.r.scripts.record import Argument, Call, Record

_SHORT = 12  # items of a computed vector that are worth spelling out
_LONGEST = 2000  # characters of code, beyond which a name stands for it
_UNNAMED = (".", "*tmp*", "...", "X")  # what pipes, setters and lapply() call a value
_LITERAL = ("c", "list", ":", "-", "(")
_FUNCTIONS = ("sum", "mean", "median", "min", "max")


class NotCheckable(Exception):
    """A call cannot be replayed from its record."""


class Speller:
    """Spells arguments, and remembers the earlier calls that they may be the results of."""

    def __init__(self, record: Record) -> None:
        self._record = record
        self._by_result: dict[int, tuple[str, Code]] = {}
        self._models: set[str] = set()
        self._pictures: dict[str, Code] = {}  # by variable, and the last one under ""

    def remember(self, call: Call, code: Code) -> None:
        """Take note of how a call was written."""
        if call.result and len(code.text) < _LONGEST:
            self._by_result[call.result] = call.name, replace(code, run=lambda: None)
        if call.result is None and call.error is None and call.name != "save_fig":
            self._pictures |= dict.fromkeys((call.target, ""), code)
        if call.name.startswith("textmodel_") or call.name in ("stm", "keyATM", "weightedLDA"):
            self._models.add(call.target)

    def __call__(self, argument: Argument, call: Call) -> Code:
        """Return an argument as code."""
        if argument.failed:
            if argument.docvars is None or not isinstance(argument.code, Name):
                raise NotCheckable(f"R could not evaluate {argument.text}")
            return known(quoted(argument.code.text), argument.code.text)
        value = as_argument(self._record.value(argument.value)) if argument.value else None
        code = argument.code
        if "keyATM_fig" in getattr(value, "r_class", ()) and self._pictures:
            value = self._pictures.get(argument.holder, self._pictures[""]).run()
        if isinstance(value, RObject):
            return _function(argument, value)
        if argument.docvars and code is not None:
            if isinstance(code, Name) and argument.name in ("groups", "by"):
                if not code.text.endswith("_"):  # as R's own docid_ does
                    return known(quoted(code.text), code.text)
            elif argument.name in ("subset", "where") and (
                query := as_query(code, argument.docvars)
            ):
                return known(quoted(query), value)
        if code is not None and _is_literal(code) and (spelt := _constant(value)):
            return spelt
        if written := self._written(argument, call):
            return replace(written, run=lambda: value)
        if (spelt := _constant(value, _SHORT)) and len(spelt.text) < _LONGEST:
            is_computed = isinstance(code, Apply) and not _is_unnamed(argument.text)
            note = f"{spelt.text[:30]}{'...' * (len(spelt.text) > 30)} is `{argument.text}` in R"
            return replace(spelt, notes=(note,) * is_computed)
        name = variable(argument.name or "x")
        source = f"`{argument.text}` in R" if argument.text not in ("", *_UNNAMED) else "R's value"
        return known(name, value, f"{name} is {source}")

    def _written(self, argument: Argument, call: Call) -> Code | None:
        """Return the text that stands for a value, as near to R's as can be."""
        code, made = argument.code, self._by_result.get(argument.value or 0)
        match code:
            case Name(name) if not (_is_unnamed(name) or argument.docvars):
                return known(_data_set(name, argument.package) or variable(name), None)
            case Name("*tmp*") if call.target:
                return known(variable(call.target), None)
            case Apply("::", (Name(package), Name(name))) if package in EXPORTS:
                return known(_data_set(name, package), None)
            case Apply(function) if made and function.rpartition("::")[2] == made[0]:
                return made[1]
            case Apply("$", (Name(owner), Name(part))) if not _is_unnamed(owner):
                key = f".{variable(part)}" if owner in self._models else f"[{quoted(part)}]"
                return known(variable(owner) + key, None)
            case Apply("c", parts) if type(self._record.value(argument.value)) is list:
                if all(found := [_words(part) for part in parts]):
                    return known(f"ps.concat({', '.join(found)})", None)
        if argument.holder and not _is_single(self._record.value(argument.value)):
            return known(variable(argument.holder), None)
        return made[1] if made and not _is_single(self._record.value(argument.value)) else None


def _words(part: Expression) -> str:
    """Spell a part of `c(stopwords("en"), "said", more)`."""
    match part:
        case str():
            return quoted(part)
        case Name(name):
            return variable(name)
        case Apply(function) if function.rpartition("::")[2] == "stopwords":
            given = [(variable(key) + "=" if key else "", _words(v)) for key, v in part.items()]
            if all(value for _, value in given):
                return f"ps.stopwords({', '.join(map(''.join, given))})"
    return ""


def _is_unnamed(name: str) -> bool:
    return name in _UNNAMED or name.startswith("..")


def _is_literal(code: Expression) -> bool:
    if isinstance(code, Apply):
        return code.function in _LITERAL and all(map(_is_literal, code.arguments))
    return not isinstance(code, Name) or code.text in ("T", "F", "NULL")


def _is_single(value: Any) -> bool:
    """Tell a value that another variable may hold by chance."""
    return value is None or np.isscalar(value)


def _data_set(name: str, package: str) -> str:
    if not package:
        return ""
    return f"ps.{name}" if name in PUBLIC else f"ps.r_data({quoted(name)}, {quoted(package)})"


def _function(argument: Argument, value: RObject) -> Code:
    name = argument.text.rpartition("::")[2]
    if name in EXPORTS.get(argument.package, ()) and name in PUBLIC:
        return ours(name)
    if argument.package in ("base", "stats") and name in _FUNCTIONS:
        return known(f"np.{name}", getattr(np, name))
    raise NotCheckable(f"its argument {argument.name} is {value}, which only R can use")


def _constant(value: Any, most: float = np.inf) -> Code | None:
    """Spell a value that R wrote out, which keeps what a Python literal cannot say."""
    if isinstance(value, pd.Series):
        if len(value) > most or not (items := literal(_items(value))):
            return None
        if value.dtype == "category":
            levels = literal(value.cat.categories.tolist())
            return levels and known(f"pd.Categorical({items.text}, {levels.text})", value)
        if isinstance(value.index, pd.RangeIndex):
            return replace(items, run=lambda: value)
        names = literal(value.index.tolist())
        return names and known(f"pd.Series({items.text}, {names.text})", value)
    spelt = literal(value, most)
    return replace(spelt, run=lambda: value) if spelt and isinstance(value, RList) else spelt


def _items(column: "pd.Series[Any]") -> list[Any]:
    return [None if pd.isna(item) else item for item in column.tolist()]
