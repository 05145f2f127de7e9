"""The Partitioned object."""

from collections.abc import Callable, Sequence, Sized
from dataclasses import dataclass, replace
from operator import methodcaller
from typing import TYPE_CHECKING, Any, Literal, NoReturn, Self, cast

import pandas as pd

from polisemi.compute.arrays import offsets_of
from polisemi.interface.messages import plural
from polisemi.interface.old_pandas import AsOnPandas3
from polisemi.interface.parts import InPartitions, map_partitions, sum_partitions
from polisemi.objects.base import Pipeable
from polisemi.objects.equality import check_comparable
from polisemi.scale import tasks
from polisemi.scale.join import joined
from polisemi.scale.tasks import Task

if TYPE_CHECKING:  # which then lets partitions into every verb, as the object that they hold
    from typing import Any as _AnyObject
else:
    _AnyObject = object


@dataclass(frozen=True, eq=False, repr=False)
class Partitioned(InPartitions, Pipeable, AsOnPandas3, _AnyObject):  # type: ignore[misc]
    """A corpus, tokens, a dfm, or a result with a row for each document, held by Dask.

    Make one with `partition()`, and pass it to the usual verbs. `len(x)` counts its documents.

    Attributes:
        sizes: The number of documents in each partition.
    """

    held: Sequence[Task]
    sizes: Sequence[int]
    template: Any = None

    @property
    def parts(self) -> Sequence[Task]:
        """The partitions, as `dask.delayed` objects."""
        return self.held

    @property
    def metadata(self) -> Any:
        """That of the whole corpus, tokens or dfm."""
        return self.template.metadata

    def compute(self) -> Any:
        """Return the whole as one ordinary object, which must fit the driver's memory."""
        return joined(list(tasks.in_turn(self.parts, "Gathering")))

    def persist(self) -> Self:
        return replace(self, held=tasks.persisted(self.parts))

    def to_dask(self) -> Any:
        """Return a table or a Series as Dask's, whose `to_parquet()` the workers write."""
        from dask import config
        from dask.dataframe import from_delayed
        from dask.dataframe.utils import clear_known_categories

        (empty,) = tasks.computed(mapped(_no_rows, self).parts[:1])
        with config.set({"dataframe.convert-string": False}):  # or any object would become text
            return from_delayed(list(self.parts), clear_known_categories(empty), verify_meta=False)

    def take(self, rows: Sized) -> Any:
        """Return the ordinary object with no documents. No other `rows` can be taken."""
        if len(rows):
            raise TypeError("rows cannot be taken from partitions: call compute() first")
        if self.template is not None:
            return self.template
        return tasks.computed(mapped(methodcaller("take", []), self).parts[:1])[0]

    def set_axis(self, labels: object, *, axis: Literal["columns"]) -> "Partitioned":
        """Return a table with new names for its columns."""
        return mapped(pd.DataFrame.set_axis, self, labels, axis=axis)

    def value_counts(self, *, sort: Literal[False]) -> Any:
        """Return how often a categorical Series has each of its categories."""
        return sum_partitions(pd.Series.value_counts, self, sort=sort)

    def __len__(self) -> int:
        return sum(self.sizes)

    def __eq__(self, other: object) -> bool:
        if isinstance(other, Partitioned) and other is not self:
            raise TypeError("== and != do not run on partitions: call compute() first")
        check_comparable(self, other, "call compute() or to_dask() first")
        return other is self

    __hash__ = object.__hash__

    def __repr__(self) -> str:
        kind = "result" if self.template is None else type(self.template).__name__
        documents, parts = plural(len(self), "document"), plural(len(self.sizes), "partition")
        return f"Partitioned {kind} of {documents}, in {parts}."

    if not TYPE_CHECKING:  # which would then accept any name

        def __getattr__(self, name: str) -> NoReturn:
            raise AttributeError(
                f'partitions have no "{name}": call compute() for the whole object, if it fits in '
                "memory, or to_dask() for a table"
            )

    def _map(self, function: Callable[..., Any], args: Sequence[Any]) -> "Partitioned":
        make, rows = self._zipped(function, args)
        return Partitioned([make(*row) for row in rows], self.sizes)

    def _reduce(self, join: Callable[[Any, Any], Any]) -> Any:
        return tasks.reduced(self.parts, join)

    def _fold[T](self, function: Callable[..., T], value: T, args: Sequence[Any]) -> T:
        make, rows = self._zipped(function, args, first=1)
        task = tasks.constant(value)
        for row in rows:
            task = make(task, *row)
        result: T = tasks.computed([task])[0]
        return result

    def _documents_before(self) -> "Partitioned":
        return Partitioned(offsets_of(self.sizes)[:-1].tolist(), self.sizes)

    def _zipped(
        self, function: Callable[..., Any], args: Sequence[Any], first: int = 0
    ) -> tuple[Any, list[tuple[Task, ...]]]:
        """Return a maker of tasks, and each partition's own arguments for it."""
        partitioned = [arg for arg in args if isinstance(arg, Partitioned)]
        if any(list(other.sizes) != list(self.sizes) for other in partitioned):
            raise ValueError(
                "the arguments have different partitions: make all from one partitioned corpus"
            )
        shared = {i: a for i, a in enumerate(args, first) if not isinstance(a, Partitioned)}
        rows = zip(*(arg.parts for arg in partitioned), strict=True)
        return tasks.task_maker(function, shared), list(rows)


def mapped(function: Callable[..., Any], *args: Any, **options: Any) -> Partitioned:
    """The same as `map_partitions()`, for arguments of which one is known to be in partitions."""
    return cast("Partitioned", map_partitions(function, *args, **options))


def _no_rows(table: Any) -> Any:
    if not isinstance(table, pd.DataFrame | pd.Series):
        raise TypeError(f"to_dask() needs a table or a Series, got {type(table).__name__}")
    return table.iloc[:0].copy()
