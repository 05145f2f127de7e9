"""Python code as it is shown, beside what it does. The text is never run."""

import json
import keyword
import math
import operator
import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

import polisemi

PUBLIC: list[str] = vars(polisemi)["__all__"]
OPERATORS: dict[str, Callable[[Any, Any], Any]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.truediv,
    "**": operator.pow,
    "%": operator.mod,
    "//": operator.floordiv,
    "==": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}


@dataclass(frozen=True)
class Code:
    """An expression. `notes` say what a name in it stands for."""

    text: str
    run: Callable[[], Any]
    notes: tuple[str, ...] = ()
    is_atom: bool = True  # needs no brackets before a dot

    @property
    def atom(self) -> str:
        """The text, in brackets if it needs them."""
        return self.text if self.is_atom else f"({self.text})"

    def call(self, /, *args: "Code", **kwargs: "Code") -> "Code":
        """`self(*args, **kwargs)`"""

        def run() -> Any:
            options = {key: value.run() for key, value in kwargs.items()}
            return self.run()(*(value.run() for value in args), **options)

        parts = [value.text for value in args]
        for key, value in kwargs.items():
            is_plain = key.isidentifier() and not keyword.iskeyword(key)
            parts.append(
                f"{key}={value.text}" if is_plain else f"**{{{quoted(key)}: {value.text}}}"
            )
        return Code(f"{self.atom}({', '.join(parts)})", run, _notes(self, *args, *kwargs.values()))

    def dot(self, name: str) -> "Code":
        """`self.name`"""
        return Code(f"{self.atom}.{name}", lambda: getattr(self.run(), name), self.notes)

    def item(self, *keys: "Code") -> "Code":
        """`self[keys]`"""

        def run() -> Any:
            found = tuple(key.run() for key in keys)
            return self.run()[found if len(keys) > 1 else found[0]]

        return Code(f"{self.atom}[{', '.join(key.text for key in keys)}]", run, _notes(self, *keys))

    def operate(self, sign: str, other: "Code") -> "Code":
        """`self + other` and the like."""
        return Code(
            f"{self.atom} {sign} {other.atom}",
            lambda: OPERATORS[sign](self.run(), other.run()),
            _notes(self, other),
            is_atom=False,
        )


def _notes(*parts: Code) -> tuple[str, ...]:
    return tuple(dict.fromkeys(note for part in parts for note in part.notes))


def known(text: str, value: Any, *notes: str) -> Code:
    """Return code whose value is already there."""
    return Code(text, lambda: value, notes)


def refused(text: str, reason: str) -> Code:
    """Return code for what neither language can do."""

    def run() -> Any:
        raise TypeError(reason)

    return Code(text, run)


def ours(name: str) -> Code:
    """`ps.name`"""
    return known(f"ps.{name}", getattr(polisemi, name))


def variable(name: str) -> str:
    """Spell one of R's names as Python's: `my.dfm` is my_dfm, and `in` is in_."""
    name = re.sub(r"\W", "_", name, flags=0 if name.replace(".", "_").isidentifier() else re.ASCII)
    name = name if name.isidentifier() else f"_{name}"
    return f"{name}_" if keyword.iskeyword(name) else name


def quoted(text: str) -> str:
    """Spell a string, with escapes for whatever cannot be seen."""
    escaped = (
        c if c.isprintable() else ascii(c)[1:-1] for c in json.dumps(text, ensure_ascii=False)
    )
    return "".join(escaped)


def literal(value: Any, most: float = math.inf) -> Code | None:
    """Spell a plain value of at most `most` items. Whole numbers become integers."""
    if isinstance(value, np.ndarray) and value.ndim == 1 and len(value) <= most:
        value = value.tolist()
    match value:
        case float() if value.is_integer() and abs(value) < 2**53:
            return known(str(int(value)), int(value))
        case float() if not math.isfinite(value):
            return known(f'float("{value}")', value)
        case None | bool() | int() | float():
            return known(repr(value), value)
        case str():
            return known(quoted(value), value)
        case list() | dict() if len(value) <= most and not getattr(value, "names", None):
            return _collection(value, most)
    return None


def _collection(value: list[Any] | dict[str, Any], most: float) -> Code | None:
    if getattr(value, "r_class", None):
        return None
    found = [literal(item, most) for item in (value.values() if isinstance(value, dict) else value)]
    items = [item for item in found if item]
    if len(items) < len(found):
        return None
    if isinstance(value, list):
        return known(f"[{', '.join(item.text for item in items)}]", [item.run() for item in items])
    pairs = dict(zip(value, items, strict=True))
    text = ", ".join(f"{quoted(key)}: {item.text}" for key, item in pairs.items())
    return known(f"{{{text}}}", {key: item.run() for key, item in pairs.items()})
