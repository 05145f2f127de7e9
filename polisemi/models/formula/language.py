"""The part of R's language that formulas and calls are written in. Nothing here runs any of it."""

from collections.abc import Iterator
from dataclasses import dataclass

import regex as re

from polisemi.display.labels import label

_DEEPEST = 200
# How tightly each operator binds, between two operands and before one.
_BETWEEN = {"~": 1, "|": 2, "&": 3, "+": 6, "-": 6, "*": 7, "/": 7, "%in%": 8, "%%": 8, "%/%": 8}
_BETWEEN |= dict.fromkeys(("==", "!=", "<", "<=", ">", ">="), 5)
_BETWEEN |= {":": 9, "^": 11, "$": 12, "::": 12}
_BEFORE = {"~": 1, "!": 4, "+": 10, "-": 10}
_UNSPACED = {"/", "%%", "%/%", ":", "^", "$", "::"}
_FLAGS = {"TRUE": True, "FALSE": False, "True": True, "False": False}
_NAME = r"(?:\p{L}|\.(?!\d))[\w.]*"
_PATH = rf"{_NAME}(?:::{_NAME})?"  # with its package
_TOKEN = re.compile(
    rf"""(?P<number>(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?L?)|(?P<name>{_PATH}|`[^`]+`)"""
    r"""|(?P<text>"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*')|(?P<sign>%\S*?%|[=!<>]=|\*\*|\S)"""
)


@dataclass(frozen=True)
class Name:
    """A variable."""

    text: str


@dataclass(frozen=True)
class Apply:
    """A function, an operator or a bracket, with its arguments and the names that they have."""

    function: str
    arguments: tuple["Expression", ...]
    names: tuple[str | None, ...] = ()

    def items(self) -> Iterator[tuple[str | None, "Expression"]]:
        """Yield each argument's name, or None, and its value."""
        return zip(self.names or [None] * len(self.arguments), self.arguments, strict=True)


type Expression = Name | Apply | float | str | bool


def parse(text: str) -> Expression:
    """Read an expression, or raise a SyntaxError."""
    parser = _Parser(text)
    result = parser.expression(0, 0)
    parser.expect("")
    return result


class _Parser:
    def __init__(self, text: str) -> None:
        found = [(m.lastgroup, "^" if m[0] == "**" else m[0]) for m in _TOKEN.finditer(text)]
        self._left = [("sign", ""), ("sign", ""), *reversed(found)]

    def _takes(self, sign: str) -> bool:
        return self._left[-1] == ("sign", sign) and bool(self._left.pop())

    def expect(self, sign: str) -> None:
        if not self._takes(sign):
            raise _unexpected(self._left[-1][1])

    def expression(self, floor: int, depth: int) -> Expression:
        left = self._operand(depth)
        while (power := _BETWEEN.get(sign := self._left[-1][1], 0)) > floor:
            self._left.pop()
            depth += 1
            right = self.expression(power - (sign == "^"), depth)
            left = Apply(sign, (left, right))
        return left

    def _operand(self, depth: int) -> Expression:
        if depth > _DEEPEST:
            raise SyntaxError(f"it may have at most {_DEEPEST} operators or brackets in a row")
        kind, text = self._left.pop()
        if kind == "number":
            return float(text.removesuffix("L"))
        if kind == "text":
            return re.sub(r"\\(.)", r"\1", text[1:-1])
        if kind == "name" and self._takes("("):
            return self._call(text.strip("`"), depth + 2)
        if kind == "name":
            return _FLAGS.get(text, Name(text.strip("`")))
        if text in _BEFORE:
            return Apply(text, (self.expression(_BEFORE[text], depth + 1),))
        if text != "(":
            raise _unexpected(text)
        inner = self.expression(0, depth + 2)
        self.expect(")")
        return Apply("(", (inner,))

    def _call(self, function: str, depth: int) -> Apply:
        names: list[str | None] = []
        values: list[Expression] = []
        while not self._takes(")"):
            if values:
                self.expect(",")
            is_named = self._left[-1][0] == "name" and self._left[-2] == ("sign", "=")
            names.append(self._left.pop()[1].strip("`") if is_named else None)
            if is_named:
                self._left.pop()
            values.append(self.expression(0, depth))
        return Apply(function, tuple(values), tuple(names) if any(names) else ())


def _unexpected(token: str) -> SyntaxError:
    return SyntaxError(f"{token} is out of place" if token else "it ends too soon")


def deparse(expression: Expression) -> str:
    """Spell an expression as R does."""
    match expression:
        case Name(text):
            return text if re.fullmatch(_PATH, text) and text not in _FLAGS else f"`{text}`"
        case Apply("(", (inner,)):
            return f"({deparse(inner)})"
        case Apply(sign, (left, right)) if sign in _BETWEEN:
            return ("" if sign in _UNSPACED else " ").join([deparse(left), sign, deparse(right)])
        case Apply(sign, (inner,)) if sign in _BEFORE:
            return sign + deparse(inner)
        case Apply(function):
            parts = (
                (f"{deparse(Name(name))} = " if name else "") + deparse(value)
                for name, value in expression.items()
            )
            return f"{deparse(Name(function))}({', '.join(parts)})"
        case str():
            return '"' + re.sub(r'(["\\])', r"\\\1", expression) + '"'
    return label(expression)


def names_in(expression: Expression) -> list[str]:
    """Return the variables of an expression in order, as R's `all.vars()` does."""
    if isinstance(expression, Apply):
        return list(dict.fromkeys(n for part in expression.arguments for n in names_in(part)))
    return [expression.text] if isinstance(expression, Name) else []
