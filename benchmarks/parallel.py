"""The parallel sampler on two threads, beside tomotopy and seededlda on two.

`--only` picks rows by a name such as "documents k=500", and leaves out seededlda, which is slow.
"""

import re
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
    for first, all_sizes in FIRST_YEARS.items():
        sizes = [k for k in all_sizes if re.search(setup.only, f"{unit} k={k}")]
        if not sizes:
            continue
        arguments = setup.speeches(first, 2017), unit, THREADS, setup.scratch / "theta", *sizes
        contestants = {
            name: partial(job, "gibbs.py", name, *arguments) for name in ("polisemi", "tomotopy")
        }
        if not setup.only:
            contestants["r"] = partial(job, "gibbs.R", *arguments)
        figures = setup.medians(**contestants)
        years = f"{first}-2017".removeprefix("2017-")
        yield from ([years, *beside_peers(figures, k)] for k in sizes)
