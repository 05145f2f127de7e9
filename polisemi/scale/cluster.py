"""Starting or joining a Dask cluster, and checking that it runs the same polisemi."""

import logging
import pkgutil
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any
from weakref import WeakSet

from polisemi.core.messages import listing
from polisemi.core.version import __version__

_LOOPBACK = "127.0.0.1"
_CONNECTING, _FIRST_WORKER = 5, 60  # seconds to wait for each
_LEAVE_CTRL_C = "import signal; signal.signal(signal.SIGINT, signal.SIG_IGN)"  # to the driver
_checked: WeakSet[Any] = WeakSet()


def library() -> Any:
    """Return the module `dask`."""
    try:
        import dask
        import distributed  # noqa: F401
    except ModuleNotFoundError:
        raise ModuleNotFoundError(
            'partitions need an extra: in a clone of polisemi, pip install ".[dask]"'
        ) from None
    return dask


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
        raise ValueError(f'worker_memory must be 500MB or more, such as 2GB, got "{memory}"')
    with (
        tempfile.TemporaryDirectory(prefix="polisemi-", ignore_cleanup_errors=True) as spill,
        dask.config.set({"temporary-directory": spill}),
        LocalCluster(
            n_workers=workers,
            threads_per_worker=1,
            memory_limit=limit,
            host=_LOOPBACK,
            dashboard_address=f"{_LOOPBACK}:0",  # Dask serves its health there in any case
            scheduler_kwargs={"dashboard": False},
            silence_logs=logging.CRITICAL,
            env={"POLISEMI_THREADS": "1"},
            preload=[_LEAVE_CTRL_C],
        ) as cluster,
        Client(cluster) as client,
    ):
        yield client


@contextmanager
def joined_cluster(address: str) -> Iterator[Any]:
    """Yield a client of the scheduler at `address`, once it has a worker."""
    library()
    from distributed import Client

    try:
        client = Client(address, timeout=_CONNECTING)
    except (OSError, ValueError) as error:
        raise ConnectionError(
            f'no Dask scheduler answers at "{address}": check that it is running, and give the '
            "address that it prints, such as tcp://10.0.0.5:8786"
        ) from error
    with client:
        try:
            client.wait_for_workers(1, timeout=_FIRST_WORKER)
        except TimeoutError:
            raise ConnectionError(
                f'the scheduler at "{address}" has no workers: start some with "dask worker"'
            ) from None
        yield checked_client()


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
    except (ImportError, AttributeError):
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
