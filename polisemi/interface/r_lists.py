"""Lists that were read from R, which have more to them than a list or a dict can say."""

from collections.abc import Mapping, Sequence
from typing import Any, Self


class RList(list[Any]):
    """An R list without usable names, which must not come back as a vector."""

    names: list[str] | None = None  # R's, where some are empty or repeated
    r_class: Sequence[str] = ()


class RDict(dict[str, Any]):
    """An R list in which each item has a name of its own."""

    r_class: Sequence[str] = ()


class ClassedDict(RDict):
    """A list that was made here for R, where it has the class `r_class`."""

    @classmethod
    def of(cls, items: Mapping[str, Any], *r_class: str) -> Self:
        made = cls(items)
        made.r_class = r_class
        return made


class RResult(ClassedDict):
    """A result that is a list with a class in R. Its items are attributes too, with _ for a dot.

    Each subclass names its `r_class`, and is listed in `r/mapping/kinds.py`.
    """

    def __getattr__(self, name: str) -> Any:
        for key in name, name.replace("_", "."):
            if key in self:
                return self[key]
        raise AttributeError(f'{type(self).__name__} has no "{name}", only {", ".join(self)}')


class RFormula(str):
    """A model's formula or call, which must not come back as a string."""


def named_items(x: object) -> list[tuple[Any, Any]] | None:
    """Return the names and items of a dict or of an R list, or None if `x` has no names."""
    if isinstance(x, Mapping):
        return list(x.items())
    if isinstance(x, RList) and x.names is not None:
        return list(zip([*x.names, *[""] * len(x)], x, strict=False))
    return None
