"""The options that put a command's work on Dask."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any

from typer import BadParameter

import polisemi as ps
from polisemi.cli.inputs import Reading, is_results
from polisemi.cli.options import Options, panel

_dask = panel("On Dask")


@dataclass(frozen=True, kw_only=True)
class Cluster(Options):
    """A cluster to start or join. With no option given, the work stays in this process."""

    workers: Annotated[int | None, _dask("Start this many worker processes.", min=1)] = None
    worker_memory: Annotated[str | None, _dask("The limit for each, such as 2GB.", "SIZE")] = None
    scheduler: Annotated[str | None, _dask("Or join a cluster.", "ADDRESS")] = None
    partitions: Annotated[
        int | None, _dask("Parts to cut INPUT into.", default="by size", min=1)
    ] = None

    def __post_init__(self) -> None:
        if self.workers and self.scheduler is not None:
            raise BadParameter("give either --workers or --scheduler, not both")
        if self.worker_memory is not None and not self.workers:
            raise BadParameter("--worker-memory limits the workers of --workers: give that too")
        if self.partitions and not self.workers and self.scheduler is None:
            raise BadParameter("--partitions needs --workers or --scheduler")

    @contextmanager
    def texts(self, source: Path | None, reading: Reading, unit: str) -> Iterator[Any]:
        """Yield the corpus, which on a cluster is in partitions. The workers read Parquet."""
        if not self.given():
            yield reading.corpus(source, unit)
            return
        from polisemi.scale.cluster import joined_cluster, local_cluster
        from polisemi.scale.parquet import parquet_tables

        fields = reading.given()
        with (
            local_cluster(self.workers, self.worker_memory)
            if self.workers
            else joined_cluster(str(self.scheduler))
        ):
            if (
                source
                and fields.keys() <= {"text_field", "docid_field"}
                and not is_results(source)
                and parquet_tables(source)
            ):
                yield ps.partition(
                    source, self.partitions, unique_docnames=unit != "rows", **fields
                )
            else:
                yield ps.partition(reading.corpus(source, unit), self.partitions)
