"""Computing on documents that may be held in partitions.

A fit that is written with these functions runs in one process and on a cluster alike. Each
takes a function and its arguments. If none is `InPartitions`, it only calls the function.
Otherwise the function is called for each partition, with that partition of every such argument,
and must not change its arguments. Type hints describe the first case.

Only the fits that add up over documents import this, and pyproject.toml lists them. All else is
written for whole documents, and `polisemi.scale` runs it on each partition.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, Self, cast


class InPartitions(ABC):
    """One value for each run of documents. `polisemi.scale` holds them on Dask.

    No partition is empty, and the segments of a document are all in one.

    Attributes:
        template: For a corpus, tokens or a dfm, the same object with no documents. Otherwise None.
    """

    template: Any

    @abstractmethod
    def _map(self, function: Callable[..., Any], args: Sequence[Any]) -> "InPartitions": ...

    @abstractmethod
    def _reduce(self, join: Callable[[Any, Any], Any]) -> Any: ...

    @abstractmethod
    def _fold[T](self, function: Callable[..., T], value: T, args: Sequence[Any]) -> T: ...

    @abstractmethod
    def _documents_before(self) -> "InPartitions": ...

    @abstractmethod
    def persist(self) -> Self:
        """Return the same, computed once and kept in the workers' memory or on their disks."""


def template_of[T](x: T) -> T:
    """Return what stands for `x` where only its kind, features and metadata matter."""
    return cast("T", x.template) if isinstance(x, InPartitions) and x.template is not None else x


def map_partitions[**P, R](function: Callable[P, R], *args: P.args, **kwargs: P.kwargs) -> R:
    """Return the function's result for each partition, which is computed when it is needed."""
    if (partitioned := _first(args)) is None:
        return function(*args, **kwargs)
    return cast("R", partitioned._map(partial(function, **kwargs), args))


def persisted[T](x: T) -> T:
    """Return partitions that are computed only once, however often they are used."""
    return cast("T", x.persist()) if isinstance(x, InPartitions) else x


def reduce_partitions[T](x: T, join: Callable[[T, T], T]) -> T:
    """Return the partitions' values as one. `join` takes an earlier and a later value."""
    return cast("T", x._reduce(join)) if isinstance(x, InPartitions) else x


def sum_partitions[**P, R](function: Callable[P, R], *args: P.args, **kwargs: P.kwargs) -> R:
    """Return the sum of the function's results: numbers, arrays, tuples of those, or None.

    The sum is the same for any partitions only if it is exact, as one of counts is.
    """
    return reduce_partitions(map_partitions(function, *args, **kwargs), sum_of_two)


def sum_of_two(first: Any, second: Any) -> Any:
    """Add two of the values that `sum_partitions()` takes."""
    if not isinstance(first, tuple):
        return None if first is None else first + second
    return getattr(first, "_make", tuple)(map(sum_of_two, first, second, strict=True))


def fold_partitions[T](function: Callable[..., T], value: T, *args: Any) -> T:
    """Pass a value through `function(value, *args)` for one partition after another.

    That is slower than `sum_partitions()`, but adds floats in the order in which one process would.
    """
    partitioned = _first(args)
    return (
        function(value, *args) if partitioned is None else partitioned._fold(function, value, args)
    )


def documents_before(x: object) -> int:
    """Return, for each partition, how many documents come before it."""
    return cast("int", x._documents_before()) if isinstance(x, InPartitions) else 0


def _first(args: Sequence[Any]) -> InPartitions | None:
    return next((arg for arg in args if isinstance(arg, InPartitions)), None)
