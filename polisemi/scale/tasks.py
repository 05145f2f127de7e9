"""Handing work to Dask, which does all the scheduling, spilling and retrying."""

import asyncio
import dataclasses
import inspect
import uuid
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent import futures
from contextlib import contextmanager
from functools import cache, partial, reduce
from typing import Any

import pyarrow as pa

from polisemi.compute.threads import thread_count
from polisemi.interface.messages import quietly
from polisemi.interface.old_pandas import as_on_pandas_3
from polisemi.interface.progress import progress
from polisemi.models.hmm.chain import SentenceOrder
from polisemi.models.hmm.sentences import Sentences
from polisemi.models.lda.partition import Partition
from polisemi.objects.base import Collection
from polisemi.objects.documents import Documents
from polisemi.scale.cluster import (
    checked_client,
    library,
    mismatch,
    no_workers,
    short_of_memory,
    watchman,
)
from polisemi.version import __version__

type Task = Any  # a dask.delayed value

_FAN_IN = 4  # values that one task joins
_POLL = 0.5  # seconds between looks at the progress


class _Call:
    """A function, and those of its arguments that all partitions share, by their places.

    It is no dataclass, as Dask would take one apart.
    """

    def __init__(self, function: Callable[..., Any], shared: dict[int, Any], version: str) -> None:
        self.function, self.shared, self.version = function, shared, version


def task_maker(function: Callable[..., Any], shared: dict[int, Any] | None = None) -> Any:
    """Return a function that makes a task from the arguments that are not `shared`.

    The shared ones are one node of the graph, so each worker receives them only once. If they are
    small, they go with each task, which is quicker than fetching them from another worker.
    """
    delayed = library().delayed
    call = _Call(function, shared or {}, __version__)
    if not all(map(_is_small, [function, *call.shared.values()])):
        call = delayed(call, traverse=False)
    # Dask learns how long tasks take by their names, and from that whether to move their data.
    name, run = getattr(getattr(function, "func", function), "__name__", "call"), delayed(_run)
    return lambda *own: run(call, *own, dask_key_name=f"{name}-{uuid.uuid4().hex}")


def _is_small(value: Any) -> bool:
    if isinstance(value, partial):
        return all(map(_is_small, [value.func, *value.args, *value.keywords.values()]))
    is_plain = inspect.isfunction(value) and "<locals>" not in value.__qualname__
    return is_plain or value is None or isinstance(value, int | float | type)


def constant(value: Any) -> Task:
    """Return a value as a task. The scheduler keeps it, so it outlives any worker."""
    return library().delayed(value, traverse=False)


@as_on_pandas_3
def _run(call: _Call, *own: Any) -> Any:
    if call.version != __version__:  # of a worker that joined after the cluster was checked
        raise mismatch({"a worker": __version__}, call.version)
    _register_sizes()
    rest = iter(own)
    places = range(len(own) + len(call.shared))
    with quietly():  # the driver gives each warning once
        return call.function(*(call.shared[i] if i in call.shared else next(rest) for i in places))


@cache
def _register_sizes() -> None:
    """Tell Dask how much memory our objects take, or it would never spill them."""
    from dask.sizeof import sizeof

    def of_fields(x: Any) -> int:
        return sum(sizeof(getattr(x, field.name)) for field in dataclasses.fields(x))

    sizeof.register((Collection, Documents, SentenceOrder, Sentences, Partition), of_fields)
    sizeof.register(pa.Array, lambda x: x.nbytes)


def persisted(tasks: Sequence[Task]) -> list[Task]:
    """Start the tasks, and keep their results for as long as the returned ones are in use."""
    with _running():
        return list(library().persist(*tasks))


def width() -> int:
    """Return how many tasks run at once."""
    with _running() as client:
        return thread_count() if client is None else max(sum(client.nthreads().values()), 1)


def computed(tasks: Sequence[Task], label: str | None = None) -> list[Any]:
    """Return the results of all the tasks. They meet on one worker, so they must be small."""
    return list(_result(library().delayed(list(tasks)), tasks, label))


def tree(tasks: Sequence[Task], join: Callable[[Any, Any], Any]) -> Task:
    """Return a task that joins the results in their order, a few at a time."""
    level, make = list(tasks), task_maker(_joined, {0: join})
    while len(level) > 1:
        level = [make(*level[i : i + _FAN_IN]) for i in range(0, len(level), _FAN_IN)]
    return level[0]


def reduced(
    tasks: Sequence[Task], join: Callable[[Any, Any], Any], label: str | None = None
) -> Any:
    """Return the results joined in their order. Only that comes to the driver."""
    return _result(tree(tasks, join), tasks, label)


def in_turn(tasks: Sequence[Task], label: str) -> Iterator[Any]:
    """Yield each result in order, while the workers prepare the next few."""
    started, ahead = deque[Task](), 2 * width()
    with progress(label, len(tasks)) as advance:
        for i in range(len(tasks)):
            started += persisted(tasks[i + len(started) : i + ahead])
            yield _result(started.popleft(), [], None)
            advance(1)


def _joined(join: Callable[[Any, Any], Any], *values: Any) -> Any:
    return reduce(join, values)


def _result(task: Task, steps: Sequence[Task], label: str | None) -> Any:
    """Compute a task. With a `label`, show how many of the `steps` before it are done."""
    with _running() as client:
        if client is None:
            return task.compute()
        from distributed import futures_of

        started = [future for future in futures_of(task) if future.key == task.key]
        # Ahead of what was persisted earlier, so that each step runs as soon as it can.
        result, *pending = started or client.compute([task, *(steps if label else [])], priority=1)
        # Fetching is watched too, since the last worker can die with the result in its hands.
        fetched = asyncio.run_coroutine_threadsafe(_fetch(result), client.loop.asyncio_loop)
        look = watchman(client)
        try:
            with progress(label or "", len(pending)) as advance:
                while not futures.wait([fetched], _POLL).done:
                    # Letting go of a step lets the workers forget it, once it is used.
                    count, pending = len(pending), [step for step in pending if not step.done()]
                    advance(count - len(pending))
                    look()
            return fetched.result()
        finally:
            fetched.cancel()


async def _fetch(future: Any) -> Any:
    return await future


@contextmanager
def _running() -> Iterator[Any]:
    """Yield the current client, if any, and say plainly why a cluster gave up."""
    client = checked_client()
    from distributed import KilledWorker
    from distributed.comm import CommClosedError
    from distributed.scheduler import NoWorkerError

    # Models, and a corpus that the driver holds, are meant to be in the graph.
    settings = {"distributed.admin.large-graph-warning-threshold": "1TB"}
    with library().config.set(settings, num_workers=thread_count()):
        try:
            yield client
        except KilledWorker as error:
            cause = "one partition ended every worker that took it, most likely"
            raise short_of_memory(cause) from error
        except NoWorkerError as error:  # from a scheduler that has a time limit of its own
            raise no_workers() from error
        except (futures.CancelledError, CommClosedError) as error:
            raise ConnectionError(
                "the Dask cluster that held the partitions is gone: connect, and start again from "
                "partition()"
            ) from error
