"""Runs a chain with polisemi. run.R is its counterpart."""

import tempfile
import warnings
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any

import pandas as pd

import polisemi as ps
from polisemi.interface.r_lists import RList
from validation.cases import GROUPS, part
from validation.chain import Call
from validation.describe import describe


class _Helpers:
    """What is an operator or a built-in in one of the languages. One instance serves one chain."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._stream: ps.RStream | None = None

    def value(self, x: Any) -> Any:
        return x

    def named(self, x: dict[str, Any]) -> Any:
        return pd.Series(x)

    def lists(self, x: list[str]) -> Any:
        return [[item] for item in x]

    def factor(self, x: list[Any], levels: list[str]) -> Any:
        return pd.Series(pd.Categorical(x, levels))

    def frame(self, columns: dict[str, Any], index: list[str] | None = None) -> Any:
        return pd.DataFrame(columns, index=index)

    def data(self, name: str) -> Any:
        return getattr(ps, name)

    def field(self, x: Any, name: str) -> Any:
        return x[name] if isinstance(x, dict | ps.Dictionary) else getattr(x, name)

    def query(self, python: str, r: str) -> str:
        return python

    def docvar(self, name: str) -> str:
        return name

    def formula(self, text: str) -> str:
        return text

    def stream(self, seed: int) -> Any:
        self._stream = self._stream or ps.RStream(seed)
        return self._stream

    def rows(self, x: Any, i: Any, **options: Any) -> Any:
        return x.take(i, **options) if options else x[i]

    def cells(self, x: Any, i: Any, j: Any) -> Any:
        return x[i, j]

    def scaled(self, x: ps.Dfm, by: float) -> Any:
        return replace(x, matrix=x.matrix * by)

    def printed(self, x: Any, **options: Any) -> str:
        return x.format(**options) if options else repr(x)

    def yaml(self, text: str) -> Path:
        path = self._folder / "dictionary.yml"
        path.write_bytes(text.encode())
        return path


@cache
def _group_helpers() -> dict[str, Any]:
    return {name: f for group in GROUPS for name, f in dict(part(group, "HELPERS")).items()}


def _run(node: Any, helpers: _Helpers) -> Any:
    if isinstance(node, list):
        items = [_run(item, helpers) for item in node]
        return RList(items) if any(isinstance(item, list | Call) for item in node) else items
    if isinstance(node, dict):
        return {name: _run(item, helpers) for name, item in node.items()}
    if not isinstance(node, Call):
        return node
    args, kwargs = _run(list(node.args), helpers), _run(node.kwargs, helpers)
    function = getattr(helpers, node.function, None) or _group_helpers().get(node.function)
    function = function or getattr(ps, node.function, None)
    return (function or getattr(type(args[0]), node.function))(*args, **kwargs)


def result(chain: Call) -> Any:
    """Return a chain's result."""
    with tempfile.TemporaryDirectory() as folder, warnings.catch_warnings():
        warnings.simplefilter("ignore", ps.PolisemiWarning)
        return _run(chain, _Helpers(Path(folder)))


def answer(chain: Call) -> Any:
    """Return the description of a chain's result, or of its error."""
    try:
        found = result(chain)
    except (ValueError, TypeError, LookupError) as error:
        return {"error": str(error)}
    return describe(found)
