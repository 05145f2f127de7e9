"""Seeded LDA from R, through the R package in r-bridge/, beside seededlda.

Times include conversion both ways. Start-up is paid once in an R session.
"""

import os
import sys
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from benchmarks.harness import Setup, agree, job, table, timed

ITERATIONS = (100, 500)


def run(setup: Setup) -> None:
    library = setup.scratch / "library"
    library.mkdir()
    timed("R", "CMD", "INSTALL", f"--library={library}", Path(__file__).parents[1] / "r-bridge")
    libraries = os.pathsep.join(filter(None, [str(library), os.environ.get("R_LIBS")]))
    dfm = setup.scratch / "dfm.rds"
    size = job("bridge_dfm.R", setup.speeches(2013, 2017), setup.seeds, dfm)

    def fit(package: str, max_iter: int) -> dict[str, float]:
        arguments = package, dfm, max_iter, setup.scratch / package
        return job("bridge.R", *arguments, R_LIBS=libraries, RETICULATE_PYTHON=sys.executable)

    def row(max_iter: int) -> list[Any]:
        packages = ("polisemi", "seededlda")
        ours, theirs = setup.medians(**{p: partial(fit, p, max_iter) for p in packages}).values()
        same = np.array_equal(*(np.fromfile(setup.scratch / package) for package in packages))
        agree(same, f"theta, topics() or R's stream at max_iter = {max_iter}")
        ratio = theirs["seconds"] / ours["seconds"]
        first = (theirs["start"] + theirs["seconds"]) / (ours["start"] + ours["seconds"])
        seconds = [ours["seconds"], theirs["seconds"], f"{ratio:.1f}"]
        return [max_iter, *seconds, ours["start"], theirs["start"], f"{first:.1f}"]

    fit("polisemi", 100)  # fills the compile cache
    fitting = ["max_iter", "polisemi", "seededlda", "ratio"]
    table(
        f"Seeded LDA from R, with k = 6 and {size['tokens']:,} tokens, conversion included, "
        "in seconds. Start-up is paid once in a session.",
        [*fitting, "polisemi's start-up", "seededlda's start-up", "ratio with start-up"],
        map(row, ITERATIONS),
    )
