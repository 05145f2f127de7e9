"""Handing work to Dask, which does all the scheduling, spilling and retrying."""

import dataclasses
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import cache, reduce
from typing import Any, TypeAlias

import pyarrow as pa

from polisemi.core.documents import Documents
from polisemi.core.messages import note, quietly
from polisemi.core.objects import Collection
from polisemi.core.progress import progress
from polisemi.core.version import __version__
from polisemi.models.hmm.chain import Chain
from polisemi.models.lda.partition import Partition
from polisemi.scale.cluster import checked_client, library, mismatch

Task: TypeAlias = Any  # a dask.delayed value

_FAN_IN = 4  # values that one task joins
_POLL = 0.5  # seconds between looks at the progress


@dataclasses.dataclass(frozen=True)
class _Call:
    """A function, and those of its arguments that all partitions share, by their places."""

    function: Callable[..., Any]
    shared: dict[int, Any]
    version: str


def task_maker(function: Callable[..., Any], shared: dict[int, Any] | None = None) -> Any:
    """Return a function that makes a task from the arguments that are not `shared`.

    The shared ones are one node of the graph, so each worker receives them only once.
    """
    delayed = library().delayed
    call = delayed(_Call(function, shared or {}, __version__), traverse=False)
    return lambda *own: delayed(_run)(call, *own)


def constant(value: Any) -> Task:
    """Return a value as a task. The scheduler keeps it, so it outlives any worker."""
    return library().delayed(value, traverse=False)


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

    sizeof.register((Collection, Documents, Chain, Partition), of_fields)
    sizeof.register(pa.Array, lambda x: x.nbytes)


def persisted(tasks: Sequence[Task]) -> list[Task]:
    """Start the tasks, and keep their results for as long as the returned ones are in use."""
    with _running():
        return list(library().persist(*tasks))


def computed(tasks: Sequence[Task], label: str | None = None) -> list[Any]:
    """Return the results of all the tasks."""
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
    client, started = checked_client(), deque[Task]()
    ahead = 1 if client is None else 2 * sum(client.nthreads().values())
    with progress(label, len(tasks)) as advance:
        for i in range(len(tasks)):
            started += persisted(tasks[i + len(started) : i + max(ahead, 1)])
            yield _result(started.popleft(), [], None)
            advance(1)


def _joined(join: Callable[[Any, Any], Any], *values: Any) -> Any:
    return reduce(join, values)


def _result(task: Task, steps: Sequence[Task], label: str | None) -> Any:
    """Compute a task. With a `label`, show how many of the `steps` before it are done."""
    with _running() as client:
        if client is None:
            return task.compute()
        from distributed import wait

        # Ahead of what was persisted earlier, so that each step runs as soon as it can.
        result, *pending = client.compute([task, *(steps if label else [])], priority=1)
        staffed = True
        with progress(label or "", len(pending)) as advance:
            while not result.done():
                with suppress(TimeoutError):
                    wait(result, _POLL)
                    break
                # Letting go of a step lets the workers forget it, once it is used.
                count, pending = len(pending), [step for step in pending if not step.done()]
                advance(count - len(pending))
                was, staffed = staffed, bool(client.nthreads())
                if was and not staffed:
                    note("The Dask cluster has no workers: waiting for one to join.")
        return result.result()


@contextmanager
def _running() -> Iterator[Any]:
    """Yield the current client, if any, and say plainly why a cluster gave up."""
    client = checked_client()
    from distributed import KilledWorker
    from distributed.client import FutureCancelledError

    # Models, and a corpus that the driver holds, are meant to be in the graph.
    with library().config.set({"distributed.admin.large-graph-warning-threshold": "1TB"}):
        try:
            yield client
        except KilledWorker as error:
            raise ChildProcessError(
                "one partition ended every worker that took it, most likely for want of memory: "
                "give the workers more, or use more partitions"
            ) from error
        except FutureCancelledError as error:
            raise ConnectionError(
                "the Dask cluster that held the partitions is gone: connect, and start again from "
                "partition()"
            ) from error
