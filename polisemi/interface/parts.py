"""Computing on documents that may be held in partitions.

A method that is written with these functions runs in one process and on a cluster alike. Each
takes a function and its arguments. If none is `Parted`, it only calls the function. Otherwise the
function is called for each partition, with that partition of every `Parted` argument, and must
not change its arguments. Type hints describe the first case.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, Self, cast


class Parted(ABC):
    """One value for each run of documents. `polisemi.scale` holds them on Dask.

    No partition is empty, and the segments of a document are all in one.

    Attributes:
        header: For a corpus, tokens or a dfm, the same object with no documents. Otherwise None.
    """

    header: Any

    @abstractmethod
    def _each(self, function: Callable[..., Any], args: Sequence[Any]) -> "Parted": ...

    @abstractmethod
    def _combined(self, join: Callable[[Any, Any], Any]) -> Any: ...

    @abstractmethod
    def _folded[T](self, function: Callable[..., T], value: T, args: Sequence[Any]) -> T: ...

    @abstractmethod
    def _starts(self) -> "Parted": ...

    @abstractmethod
    def persist(self) -> Self:
        """Return the same, computed once and kept in the workers' memory or on their disks."""


def is_parted(x: object) -> bool:
    """Tell whether `x` is held in partitions."""
    return isinstance(x, Parted)


def header[T](x: T) -> T:
    """Return what stands for `x` where only its kind, features and metadata matter."""
    return cast("T", x.header) if isinstance(x, Parted) and x.header is not None else x


def each[**P, R](function: Callable[P, R], *args: P.args, **kwargs: P.kwargs) -> R:
    """Return the function's result for each partition, which is computed when it is needed."""
    if (parted := _first(args)) is None:
        return function(*args, **kwargs)
    return cast("R", parted._each(partial(function, **kwargs), args))


def kept[T](x: T) -> T:
    """Return partitions that are computed only once, however often they are used."""
    return cast("T", x.persist()) if isinstance(x, Parted) else x


def combined[T](x: T, join: Callable[[T, T], T]) -> T:
    """Return the partitions' values as one. `join` takes an earlier and a later value."""
    return cast("T", x._combined(join)) if isinstance(x, Parted) else x


def summed[**P, R](function: Callable[P, R], *args: P.args, **kwargs: P.kwargs) -> R:
    """Return the sum of the function's results: numbers, arrays, tuples of those, or None.

    The sum is the same for any partitions only if it is exact, as one of counts is.
    """
    return combined(each(function, *args, **kwargs), added)


def added(first: Any, second: Any) -> Any:
    """Add two of the values that `summed()` takes."""
    if not isinstance(first, tuple):
        return None if first is None else first + second
    return getattr(first, "_make", tuple)(map(added, first, second, strict=True))


def folded[T](function: Callable[..., T], value: T, *args: Any) -> T:
    """Pass a value through `function(value, *args)` for one partition after another.

    That is slower than `summed()`, but adds floats in the order in which one process would.
    """
    parted = _first(args)
    return function(value, *args) if parted is None else parted._folded(function, value, args)


def starts(x: object) -> int:
    """Return, for each partition, how many documents come before it."""
    return cast("int", x._starts()) if isinstance(x, Parted) else 0


def check_whole(x: object, fix: str, **options: Any) -> None:
    """Refuse the options that are set, if `x` is in partitions."""
    for name, value in options.items():
        if isinstance(x, Parted) and value is not None and value is not False:
            raise ValueError(f"{name} cannot be used on partitions: {fix}")


def check_together(x: object, other: object, name: str) -> None:
    """Check that the argument `name` is in partitions if, and only if, `x` is."""
    if is_parted(x) != is_parted(other):
        raise TypeError(
            f"only {'x' if is_parted(x) else name} is partitioned: make x and {name} from the "
            "same partitioned corpus"
        )


def _first(args: Sequence[Any]) -> Parted | None:
    return next((arg for arg in args if isinstance(arg, Parted)), None)
