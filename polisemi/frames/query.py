"""Conditions on docvars, in the syntax of pandas' queries and with R's logic of missing values.

pandas itself takes `party != "L"` to hold where party is missing. R gives no answer there, and
leaves the document out.
"""

import ast
import operator
import re
from collections.abc import Callable, Mapping
from functools import reduce
from typing import Any

import numpy as np
import pandas as pd

from polisemi.interface import check

_PIECE = re.compile(r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*"|`([^`]*)`|@(\w+)|&&?|\|\|?""")
_COMPARISONS: dict[type, Callable[[Any, Any], Any]] = {
    ast.Eq: operator.eq,
    ast.NotEq: operator.ne,
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
}
_FUNCTIONS = {f.__name__: f for f in (abs, np.ceil, np.exp, np.floor, np.log, np.log10, np.sqrt)}


def evaluate(query: str, table: pd.DataFrame, scope: Mapping[str, Any]) -> Any:
    """Return the value of a query on a table's columns. `@name` is looked up in `scope`."""
    columns = {str(name): _comparable(column) for name, column in table.items()}
    names: dict[str, Any] = {"__builtins__": {}, **_FUNCTIONS, **columns}

    def respelt(found: re.Match[str]) -> str:
        if found[0][0] in "&|":  # which bind less tightly than comparisons, as in pandas and R
            return " and " if found[0][0] == "&" else " or "
        if not found.lastindex:
            return found[0]
        known, name = (scope if found[2] else columns), found[found.lastindex]
        if name not in known:
            raise NameError(f"name {name!r} is not defined")
        names[alias := f"_value{len(names)}"] = known[name]
        return alias

    def value(node: ast.expr) -> Any:
        match node:
            case ast.BoolOp(op, operands):
                join = operator.and_ if isinstance(op, ast.And) else operator.or_
                return reduce(join, (logical(value(operand)) for operand in operands))
            case ast.UnaryOp(ast.Not() | ast.Invert(), operand):
                return ~logical(value(operand))
            case ast.Compare(first, ops, rest):
                sides = [value(side) for side in (first, *rest)]
                return reduce(operator.and_, map(compared, ops, sides, sides[1:], strict=False))
        return eval(compile(ast.Expression(node), "query", "eval"), names)

    def logical(flags: Any) -> "pd.Series[Any]":
        return pd.Series(getattr(flags, "array", flags), table.index, dtype="boolean")

    def compared(op: ast.cmpop, left: Any, right: Any) -> "pd.Series[Any]":
        if isinstance(op, ast.In | ast.NotIn) or isinstance(right, list | tuple | set):
            if not isinstance(left, pd.Series):
                left, right = right, left
            items = pd.Series(check.vector(right))
            found = logical(
                left.isin(items.astype(left.dtype) if left.dtype.kind == "M" else items)
            )
            return ~found if isinstance(op, ast.NotIn | ast.NotEq) else found
        if type(op) not in _COMPARISONS:
            raise TypeError('test for missing values with "name.isna()"')
        left, right = (_by_position(side, table.index) for side in (left, right))
        return logical(_COMPARISONS[type(op)](left, right)).mask(
            logical(pd.isna(left) | pd.isna(right))
        )

    return value(ast.parse(_PIECE.sub(respelt, query).strip(), mode="eval").body)


def _comparable(column: "pd.Series[Any]") -> "pd.Series[Any]":
    """Turn dates into times, which pandas can compare with text such as "2020-01-31"."""
    is_date = column.dtype.kind in "MO" and pd.api.types.infer_dtype(column) == "date"
    return column.astype("datetime64[s]") if is_date else column


def _by_position(side: Any, index: "pd.Index[Any]") -> Any:
    if isinstance(side, pd.Series):
        return side.set_axis(index)
    return pd.Timestamp(side) if hasattr(side, "isoformat") else side
