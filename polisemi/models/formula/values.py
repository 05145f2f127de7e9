"""The value of a formula's factor. Only what is listed here can be computed."""

import operator
from collections.abc import Callable
from inspect import signature
from typing import Any

import numpy as np
import pandas as pd

from polisemi.compute.arrays import Positions
from polisemi.display.labels import as_factor, label
from polisemi.interface.messages import listing, suggestion
from polisemi.models.formula import bases
from polisemi.models.formula.language import Apply, Expression, Name, deparse

_EPOCH = pd.Timestamp("1970-01-01")


def covariate(column: "pd.Series[Any]") -> Any:
    """Return numbers and flags as they are, dates in days, and anything else as a factor."""
    column = column.infer_objects()
    if column.dtype.kind == "M" or pd.api.types.infer_dtype(column) == "date":
        days = (pd.to_datetime(column).dt.tz_localize(None) - _EPOCH) / pd.Timedelta(days=1)
        return days.to_numpy(np.float64)
    if column.dtype.kind in "biuf":
        return column.to_numpy(bool if column.dtype.kind == "b" else np.float64)
    return factor(column)


def factor(x: Any, levels: Any = None, ordered: bool | None = None) -> pd.Categorical:
    """Return categories that are spelt and ordered as R's are."""
    codes, found = as_factor(column := pd.Series(x))
    ordered = getattr(column.dtype, "ordered", False) if ordered is None else ordered
    result: pd.Categorical = pd.Categorical.from_codes(
        codes, pd.Index(found.to_pylist(), dtype=str), bool(ordered)
    )
    if levels is not None:
        result = result.set_categories([*map(label, np.ravel(levels))])
    return result


def _used_factor(x: Any, levels: Any = None, ordered: bool | None = None) -> pd.Categorical:
    result = factor(x, levels, ordered)
    return result.remove_unused_categories() if levels is None else result


def _relevel(x: Any, ref: Any) -> pd.Categorical:
    levels = (found := factor(x)).categories.tolist()
    if (first := label(ref)) not in levels:
        raise ValueError(f'no unit has "{first}": {suggestion(first, levels)}')
    return found.reorder_categories([first, *(level for level in levels if level != first)])


def _numbers(x: Any) -> Any:
    if isinstance(x, pd.Categorical | str):
        raise ValueError("it needs numbers, and got text or categories")
    return np.asarray(x, dtype=np.float64)


def _arithmetic(function: Callable[..., Any]) -> Callable[..., Any]:
    return lambda x, y: function(_numbers(x), _numbers(y))


def _comparison(function: Callable[..., Any]) -> Callable[..., Any]:
    def compare(x: Any, y: Any) -> Any:
        if any(isinstance(side, pd.Categorical | str) for side in (x, y)):
            x, y = (label(side) if np.isscalar(side) else factor(side) for side in (x, y))
        return np.asarray(function(x, y))

    return compare


def _of_numbers(function: Callable[..., Any]) -> Callable[..., Any]:
    return lambda x: function(_numbers(x))


def _sequence(x: Any, y: Any) -> Any:
    if np.ndim(x) or np.ndim(y) or not abs(y - x) <= 10**5:
        raise ValueError("a range is two numbers, such as 1:3")
    return x + np.arange(int(abs(y - x)) + 1) * (1.0 if y >= x else -1.0)


_OPERATORS: dict[str, Callable[..., Any]] = {
    "(": lambda x: x,
    "+": lambda x, y=0: _numbers(x) + _numbers(y),
    "-": lambda x, y=None: -_numbers(x) if y is None else _numbers(x) - _numbers(y),
    "*": _arithmetic(np.multiply),
    "/": _arithmetic(np.divide),
    "^": _arithmetic(np.power),
    "%%": _arithmetic(np.mod),
    "%/%": _arithmetic(np.floor_divide),
    "&": _arithmetic(np.logical_and),
    "|": _arithmetic(np.logical_or),
    "!": _of_numbers(np.logical_not),
    "==": _comparison(operator.eq),
    "!=": _comparison(operator.ne),
    "<": _comparison(operator.lt),
    "<=": _comparison(operator.le),
    ">": _comparison(operator.gt),
    ">=": _comparison(operator.ge),
    "%in%": lambda x, y: factor(x).isin([*map(label, np.ravel(y))]),
    ":": _sequence,
}
_PLAIN: dict[str, Callable[..., Any]] = {
    "I": lambda x: x,
    "c": lambda *items: np.concatenate([np.ravel(item) for item in items]),
    "factor": _used_factor,
    "as.factor": lambda x: factor(x),
    "relevel": _relevel,
    # As Python's libraries spell those two: C(party) and C(party, Treatment("left")).
    "C": lambda x, first=None: _used_factor(x) if first is None else _relevel(x, first),
    "Treatment": lambda reference: reference,
    "as.numeric": lambda x: x.codes + 1.0 if isinstance(x, pd.Categorical) else _numbers(x),
    "log": lambda x, base=np.e: np.log(_numbers(x)) / np.log(base),
    **{n: _of_numbers(getattr(np, n)) for n in ("log2", "log10", "log1p", "exp", "sqrt", "abs")},
}
_LEARNING = {name: getattr(bases, name) for name in ("s", "bs", "ns", "poly", "scale", "center")}
SPLITTING = ("factor", "as.factor", "relevel", "C")


class Evaluator:
    """Computes factors. The knots, means and levels of its first data hold for all later data."""

    def __init__(self, repeats: Positions | None = None) -> None:
        self._repeats = repeats
        self._learnt: dict[Expression, Callable[[Any], Any]] = {}

    def value(self, part: Expression, data: pd.DataFrame) -> Any:
        """Return a single value, a vector, a matrix or a factor."""
        if isinstance(part, Name):
            return self._as_at_first(part, covariate(data[part.text]))
        if not isinstance(part, Apply):
            return part
        called = part.function.rpartition("::")[2]
        if (function := (_OPERATORS | _PLAIN | _LEARNING).get(called)) is None:
            allowed = listing([*_LEARNING, *_PLAIN], 30)
            raise ValueError(f"{part.function}() is not one of {allowed}: make a docvar of it")
        given = [(name, self.value(value, data)) for name, value in part.items()]
        values = [value for name, value in given if name is None]
        options = {name.replace(".", "_"): value for name, value in given if name}
        try:
            first = signature(function).bind(*values, **options).args[0]
            if called in _LEARNING:
                x = _numbers(first).reshape(len(data))
                if part not in self._learnt:
                    if not np.isfinite(x).all():
                        raise ValueError("its numbers are not all finite")
                    every = x if self._repeats is None else x.repeat(self._repeats)
                    options.pop("x", None)
                    self._learnt[part] = function(every, *values[1:], **options)
                result = self._learnt[part](x)
                return result[:, 0] if called in ("scale", "center") else result
            if called in SPLITTING and part in self._learnt:
                return self._learnt[part](first)
            return self._as_at_first(part, function(*values, **options))
        except (TypeError, ValueError, IndexError) as error:
            raise ValueError(f"cannot compute {deparse(part)}: {error}") from None

    def _as_at_first(self, part: Expression, value: Any) -> Any:
        """Give a factor the levels that it had in the first data."""
        if part in self._learnt:
            return self._learnt[part](value)
        if isinstance(value, pd.Categorical):
            levels, ordered = value.categories, value.ordered

            def recoded(new: Any) -> pd.Categorical:
                if len(unknown := _used_factor(new).categories.difference(levels)):
                    advice = suggestion(unknown[0], levels)
                    raise ValueError(f'{deparse(part)} had no level "{unknown[0]}": {advice}')
                return factor(new, levels, ordered)

            self._learnt[part] = recoded
        return value
