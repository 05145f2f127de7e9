"""A case as data: a tree of calls that R and Python both run."""

import hashlib
import json
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from itertools import product
from typing import Any

from polisemi.r.scripts.exports import EXPORTS

# Each of these gets an R of its own, because some replace the methods of other packages.
APART = ("LSX", "stm", "keyATM", "quanteda.sentiment", "quanteda.textplots")
_TOGETHER = {name for package in EXPORTS.keys() - APART for name in EXPORTS[package]}
_OWNERS = {
    name.replace(".", "_"): package for package in APART for name in {*EXPORTS[package]} - _TOGETHER
} | dict.fromkeys(["with_polarity", "with_valence"], "quanteda.sentiment")


class _Link:
    """Lets a chain go on: `x.f(y)` is the call `f(x, y)`."""

    def __getattr__(self, name: str) -> Callable[..., "Call"]:
        if name.startswith("_"):
            raise AttributeError(name)
        return lambda *args, **kwargs: Call(name, (self, *args), kwargs)


@dataclass(frozen=True)
class Call(_Link):
    """A call of a public function, or of one of the runners' helpers."""

    function: str
    args: tuple[Any, ...] = ()
    kwargs: dict[str, Any] = field(default_factory=dict)

    def __repr__(self) -> str:
        parts = [*map(repr, self.args), *(f"{k}={v!r}" for k, v in self.kwargs.items())]
        short = (p if len(p) < 70 or p.endswith(")") else f"{p[:30]}..." for p in parts)
        return f"{self.function}({', '.join(short)})"


class _Start:
    def __getattr__(self, name: str) -> Callable[..., Call]:
        return lambda *args, **kwargs: Call(name, args, kwargs)


R = _Start()  # R.tokens("a b") starts a chain


class each(_Link):
    """Stands for each of several values in turn. A chain with several is a grid."""

    def __init__(self, *values: Any) -> None:
        self.values = values


BOTH = each(False, True)


def expand(node: Any) -> Iterator[Any]:
    """Yield every chain of a grid."""
    if isinstance(node, each):
        for value in node.values:
            yield from expand(value)
    elif isinstance(node, Call):
        for values in product(*map(expand, [*node.args, *node.kwargs.values()])):
            kwargs = dict(zip(node.kwargs, values[len(node.args) :], strict=True))
            yield replace(node, args=values[: len(node.args)], kwargs=kwargs)
    else:
        yield node


def calls(node: Any) -> Iterator[Call]:
    """Yield the calls in a chain."""
    if isinstance(node, Call):
        yield node
        node = [*node.args, *node.kwargs.values()]
    if isinstance(node, list | dict):
        for item in node.values() if isinstance(node, dict) else node:
            yield from calls(item)


def as_json(node: Any) -> Any:
    """Spell a chain out for the R runner."""
    if isinstance(node, Call):
        return {"call": node.function, "args": as_json(list(node.args))} | as_json(node.kwargs)
    if isinstance(node, dict):
        return {"names": list(node), "values": as_json(list(node.values()))}
    return [as_json(item) for item in node] if isinstance(node, list) else node


def key(chain: Call) -> str:
    """Name a chain by its contents, so that a changed case cannot use an old answer."""
    return hashlib.sha256(json.dumps(as_json(chain)).encode()).hexdigest()[:12]


def package(chain: Call) -> str:
    """Return the R package that a chain needs; for seededlda, with the build."""
    if owner := next(filter(None, (_OWNERS.get(call.function) for call in calls(chain))), None):
        return owner
    for call in calls(chain):
        if call.function == "fitted_keyatm":
            return "keyATM"
        if call.function.startswith("textmodel_") and call.function.endswith("lda"):
            return f"seededlda ({call.kwargs.get('rng', 'gcc')})"
        if call.function == "textmodel_wordmap":
            return "wordmap"
        if call.function.startswith(("textmodel_newsmap", "afe", "accuracy")):
            return "newsmap"
        if call.function.startswith(("textmodel_", "affinity")):
            return "quanteda.textmodels"
        if call.function.startswith("textstat_") or call.function == "nscrabble":
            return "quanteda.textstats"
        if call.function == "nsyllable":
            return "nsyllable"
    return "quanteda"


@dataclass(frozen=True)
class Difference:
    """A chain on which we differ from R, under its heading in docs/differences.md.

    `right` is a chain that makes R give our answer, or None if there is none. `like_r` is one that
    makes us give R's. With neither, we refuse the input.
    """

    heading: str
    chain: Call
    right: Call | None
    like_r: Call | None = None
