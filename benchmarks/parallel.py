"""The parallel sampler on two threads, beside tomotopy and seededlda on two."""

from collections.abc import Iterator
from functools import partial
from typing import Any

from benchmarks.gibbs import HEADER, beside_peers
from benchmarks.harness import Setup, job, table

THREADS = 2
FIRST_YEARS = {2015: (6, 20, 50, 100), 2017: (500,)}  # fewer speeches keep R's time bearable


def run(setup: Setup) -> None:
    for unit in ("sentences", "documents"):
        table(
            f"110 sweeps on {THREADS} threads over the UN speeches as {unit}, in seconds",
            ["years", *HEADER],
            _rows(setup, unit),
        )


def _rows(setup: Setup, unit: str) -> Iterator[list[Any]]:
    for first, sizes in FIRST_YEARS.items():
        arguments = setup.speeches(first, 2017), unit, THREADS, setup.scratch / "theta", *sizes
        figures = setup.medians(
            polisemi=partial(job, "gibbs.py", "polisemi", *arguments),
            tomotopy=partial(job, "gibbs.py", "tomotopy", *arguments),
            r=partial(job, "gibbs.R", *arguments),
        )
        years = f"{first}-2017".removeprefix("2017-")
        yield from ([years, *beside_peers(figures, k)] for k in sizes)
