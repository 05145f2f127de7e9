"""Checks of arguments. Each returns the value in its plain form, or says what was expected."""

import math
import numbers
from annotationlib import Format, ForwardRef, call_evaluate_function
from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from itertools import repeat
from types import NoneType, UnionType
from typing import Any, Literal, TypeAliasType, cast, get_args, get_origin

import numpy as np

from polisemi.interface.messages import arg, listing, worded
from polisemi.interface.parts import template_of
from polisemi.interface.r_lists import RDict, RList


def shown(value: object) -> str:
    """Describe a bad value briefly."""
    if isinstance(value, np.generic):
        value = value.item()
    if value is None or isinstance(value, str | numbers.Number):
        return f"{value!r:.60}"
    kind = type(value)
    return (kind.__mro__[1] if kind in (RDict, RList) else kind).__name__


def instance[T](name: str, value: object, kind: type[T], fix: str) -> T:
    """Check for an object of class `kind`; `fix` tells how to get one."""
    if not is_kind(value, kind):
        raise TypeError(
            worded(t"{arg(name)} must be a {kind.__name__} object, got {shown(value)}: {fix}")
        )
    return cast("T", value)


def is_kind(value: object, kind: type) -> bool:
    """Tell whether `value` is of class `kind`, or holds such objects in partitions."""
    return isinstance(template_of(value), kind)


def flags(**values: object) -> None:
    """Check that each named value is True or False."""
    for name, value in values.items():
        if not isinstance(value, bool | np.bool_):
            raise TypeError(worded(t"{arg(name)} must be True or False, got {shown(value)}"))


def unused(reason: str, **given: object) -> None:
    """Refuse the options that are marked as given. The reason follows their names."""
    if names := [name for name, is_given in given.items() if is_given]:
        options = arg(names[0], ...)
        for name in names[1:]:
            options = worded(t"{options} and {arg(name, ...)}")
        them = "them" if names[1:] else "it"
        raise ValueError(worded(t"{options} cannot be used {reason}: leave {them} out"))


def text(name: str, value: object, *, empty: bool = True) -> str:
    """Check for one string."""
    if not isinstance(value, str):
        raise TypeError(worded(t"{arg(name)} must be a string, got {shown(value)}"))
    if not (value or empty):
        raise ValueError(worded(t"{arg(name)} must not be empty"))
    return str(value)


@cache
def members(kind: object) -> tuple[object, ...]:
    """Return what a type allows: the values of its `Literal`s, and its other types."""
    if isinstance(kind, TypeAliasType):  # which may name what only a type checker imports
        return members(call_evaluate_function(kind.evaluate_value, Format.FORWARDREF))
    if get_origin(kind) is Literal:
        return get_args(kind)
    if isinstance(kind, UnionType):
        return tuple(member for part in get_args(kind) for member in members(part))
    return (None if kind is NoneType else ForwardRef(kind) if isinstance(kind, str) else kind,)


def literals(kind: object) -> list[Any]:
    """Return the strings that a type spells out."""
    return [member for member in members(kind) if isinstance(member, str)]


def choice(name: str, value: object, choices: Sequence[str] | TypeAliasType) -> str:
    """Check for one of `choices`, spelt in full. They may be the alias of a `Literal`."""
    if isinstance(choices, TypeAliasType):
        choices = literals(choices)
    if not isinstance(value, str) or value not in choices:
        raise ValueError(
            worded(t"{arg(name)} must be one of {listing(choices, 24)}, got {shown(value)}")
        )
    return value


def number(name: str, value: object, low: float = -math.inf, high: float = math.inf) -> float:
    """Check for one number from `low` to `high`."""
    if isinstance(value, bool) or not isinstance(value, numbers.Real) or value != value:
        raise TypeError(worded(t"{arg(name)} must be a number, got {shown(value)}"))
    if not low <= float(value) <= high:
        span = f"at least {low}" if high == math.inf else f"between {low} and {high}"
        raise ValueError(worded(t"{arg(name)} must be {span}, got {shown(value)}"))
    return float(value)


def integer(name: str, value: object, low: float = -math.inf, high: float = math.inf) -> int:
    """Check for one whole number from `low` to `high`."""
    checked = number(name, value, low, high)
    if not checked.is_integer():
        raise ValueError(worded(t"{arg(name)} must be a whole number, got {shown(value)}"))
    return int(checked)


def is_vector(value: object) -> bool:
    """Tell a list, array, range or Series from a single value."""
    if type(value) in (list, str):  # an abstract class is slow to ask
        return type(value) is list
    return isinstance(value, Iterable) and not isinstance(value, str | bytes | Mapping)


def vector(value: Any) -> list[Any]:
    """Return the items of a vector, where a single value is a vector of one, as in R."""
    return list(value) if is_vector(value) else [value]


def integers(name: str, value: object, low: float = -math.inf) -> list[int]:
    """Check for one or more whole numbers."""
    if not (items := vector(value)):
        raise ValueError(worded(t"{arg(name)} must hold at least one number"))
    return [integer(name, item, low) for item in items]


def are_strings(items: Iterable[object]) -> bool:
    """Tell whether every item is a string."""
    return all(map(issubclass, set(map(type, items)), repeat(str)))


def texts(name: str, value: object) -> list[str]:
    """Check for one string or any number of them."""
    if type(value) is str:
        return [value]
    items = vector(value)
    if not are_strings(items):
        item = next(item for item in items if not isinstance(item, str))
        raise TypeError(worded(t"{arg(name)} must hold only strings, got {shown(item)}"))
    return items
