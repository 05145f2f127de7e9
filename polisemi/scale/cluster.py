"""Starting or joining a Dask cluster, and checking that it runs the same polisemi."""

import logging
import pkgutil
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any
from weakref import WeakSet

from polisemi.interface.extras import import_extra
from polisemi.interface.messages import arg, listing, note, worded
from polisemi.version import __version__

_LOOPBACK = "127.0.0.1"
_CONNECTING, _UNSTAFFED = 5, 20  # seconds to wait for a scheduler, and for a worker
_RESTARTS = 3  # of one worker in one step, as many as Dask allows a task
# Ctrl-C is left to the driver. The collector would go through the libraries again and again.
_WORKER_START = """
import gc, signal
signal.signal(signal.SIGINT, signal.SIG_IGN)
gc.freeze()
gc.set_threshold(100_000)
"""
_LOCAL = {
    # These feed only the dashboard, and would wake each process hundreds of times a second.
    "distributed.worker.profile.enabled": False,
    "distributed.admin.tick.interval": "1s",
    "distributed.admin.system-monitor.interval": "5s",
    "distributed.admin.system-monitor.gil.enabled": False,
    "distributed.admin.system-monitor.disk": False,
    "distributed.deploy.cluster-repr-interval": "1h",
    "distributed.client.scheduler-info-interval": "1h",
    # Dask would move a partition to spare a worker half a second that most tasks never take.
    "distributed.scheduler.unknown-task-duration": "20ms",
    # With Dask's own limit, glibc hands back every small array, and faults its pages in again.
    "distributed.nanny.pre-spawn-environ.MALLOC_TRIM_THRESHOLD_": 2**25,
    "distributed.nanny.pre-spawn-environ.MALLOC_MMAP_THRESHOLD_": 2**23,
}
_checked: WeakSet[Any] = WeakSet()


def library() -> Any:
    """Return the module `dask`."""
    import_extra("distributed", "dask", "partitioning")
    return import_extra("dask", "dask", "partitioning")


@contextmanager
def local_cluster(workers: int, memory: str | None = None) -> Iterator[Any]:
    """Yield a client of new worker processes, each with one thread and at most `memory`."""
    dask = library()
    from distributed import Client, LocalCluster

    try:
        limit: Any = "auto" if memory is None else dask.utils.parse_bytes(memory)
    except ValueError:
        limit = 0
    if limit != "auto" and limit < 5e8:
        raise ValueError(
            worded(t'{arg("worker_memory")} must be 500MB or more, such as 2GB, got "{memory}"')
        )
    with (
        _shared_imports(),
        tempfile.TemporaryDirectory(prefix="polisemi-", ignore_cleanup_errors=True) as spill,
        dask.config.set(_LOCAL | {"temporary-directory": spill}),
        LocalCluster(
            n_workers=workers,
            threads_per_worker=1,
            memory_limit=limit,
            host=_LOOPBACK,
            dashboard_address=f"{_LOOPBACK}:0",  # Dask serves its health there in any case
            scheduler_kwargs={"dashboard": False},
            silence_logs=logging.CRITICAL,
            env={"POLISEMI_THREADS": "1"},
            preload=[_WORKER_START],
        ) as cluster,
        Client(cluster, direct_to_workers=True) as client,
    ):
        yield client


@contextmanager
def _shared_imports() -> Iterator[None]:
    """On Linux, where that is safe, fork the workers from a process that has the libraries."""
    from distributed.utils import get_mp_context

    method = "forkserver" if sys.platform == "linux" else "spawn"
    with library().config.set({"distributed.worker.multiprocessing-method": method}):
        get_mp_context().set_forkserver_preload(["polisemi.scale.preload"])
        yield


@contextmanager
def joined_cluster(address: str) -> Iterator[Any]:
    """Yield a client of the scheduler at `address`, once it has a worker."""
    library()
    from distributed import Client
    from distributed.utils import silence_logging_cmgr

    try:
        client = Client(address, timeout=_CONNECTING)
    except (OSError, ValueError) as error:
        raise ConnectionError(
            f'no Dask scheduler answers at "{address}": check that it is running, and give the '
            "address that it prints, such as tcp://10.0.0.5:8786"
        ) from error
    with silence_logging_cmgr(logging.CRITICAL), client:  # or tracebacks would bury our error
        try:
            client.wait_for_workers(1, timeout=_patience())
        except TimeoutError:
            raise ConnectionError(
                f'the scheduler at "{address}" has no workers: start some with "dask worker"'
            ) from None
        yield checked_client()


def _patience() -> float:
    """Return the seconds for which a cluster may have no worker. Dask has a setting for it."""
    dask = library()
    given = dask.config.get("distributed.scheduler.no-workers-timeout", None)
    return float(dask.utils.parse_timedelta(given or _UNSTAFFED))


def watchman(client: Any) -> Callable[[], None]:
    """Return a function to call while waiting, which raises once the work cannot go on.

    Dask itself would wait forever for a worker to join, or for one to get its memory back. And it
    starts over without end if workers die between tasks.
    """
    since: float | None = None
    lives: dict[str, set[str]] = defaultdict(set)

    def look() -> None:
        nonlocal since
        workers = client.scheduler_info(n_workers=-1).get("workers", {})
        for address, worker in workers.items():
            lives[worker["nanny"] or address].add(address)
        if any(len(addresses) > _RESTARTS + 1 for addresses in lives.values()):
            raise short_of_memory("a worker has ended again and again, most likely")
        if any(map(_is_working, workers.values())):
            since = None
        elif since is None:
            since = time.monotonic()
            if not workers:
                note(f"The Dask cluster has no workers: waiting {_patience():g} s for one to join.")
        elif time.monotonic() - since > _patience():
            raise short_of_memory("every worker has paused") if workers else no_workers()

    return look


def no_workers() -> ConnectionError:
    """Return the error for a cluster that has lost all its workers."""
    return ConnectionError(
        "the Dask cluster has no worker left to do the work: see their logs for why, start new "
        "ones, and run this again"
    )


def short_of_memory(what: str) -> ChildProcessError:
    """Return the error for `what` happened to the workers."""
    return ChildProcessError(
        f"{what} for want of memory: give the workers more, or use more partitions"
    )


def _is_working(worker: dict[str, Any]) -> bool:
    return worker["status"] != "paused" or "executing" in worker["metrics"].get("task_counts", {})


def checked_client() -> Any:
    """Return Dask's current client, or None. A new one's cluster is checked first."""
    library()
    from distributed import default_client

    try:
        client = default_client()
    except ValueError:
        return None
    if client not in _checked:
        versions = _versions(client)
        if others := {name: found for name, found in versions.items() if found != __version__}:
            raise mismatch(others, __version__)
        _checked.add(client)
    return client


def _versions(client: Any) -> dict[str, str | None]:
    """Ask through the standard library, since the other side may not be able to run our code."""
    question = pkgutil.resolve_name, "polisemi:__version__"
    answers = client.run(*question, on_error="return")
    found = {f"the worker {address}": answer for address, answer in answers.items()}
    try:
        found["the scheduler"] = client.run_on_scheduler(*question)
    except ImportError, AttributeError:
        found["the scheduler"] = None
    return {name: answer if isinstance(answer, str) else None for name, answer in found.items()}


def mismatch(others: Mapping[str, str | None], wanted: str) -> ImportError:
    """Return the error for parts of a cluster that have another version of polisemi, or none."""
    (name, version), *more = others.items()
    also = f" (see also {listing([name for name, _ in more], 3)})" if more else ""
    return ImportError(
        f"{name} has {f'polisemi {version}' if version else 'no polisemi'}, but the driver has "
        f"{wanted}{also}: install that version there, and restart it"
    )
