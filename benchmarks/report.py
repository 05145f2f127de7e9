"""What its report adds to `polisemi classify`."""

from collections.abc import Iterator
from functools import partial
from typing import Any

from benchmarks.harness import Setup, job, table


def run(setup: Setup) -> None:
    out, seeds = setup.scratch / "report", ["--dictionary", setup.seeds]
    inputs = {
        "the example": ["--example"],
        "UN speeches of 1991-2017": [setup.speeches(1991, 2017), *seeds],
        "all UN speeches": [setup.speeches(1946, 2024), *seeds],
    }
    job("report.py", "--example", "--out", out)  # compiles the kernels

    def rows() -> Iterator[list[Any]]:
        for name, arguments in inputs.items():
            figures = setup.medians(run=partial(job, "report.py", *arguments, "--out", out))["run"]
            whole, report = figures["process"], figures["report"]
            size = (out / "report.html").stat().st_size / 1e6
            yield [name, whole, report, f"{report / (whole - report):.0%}", size]

    table("The report of classify", ["input", "command, s", "report, s", "added", "MB"], rows())
