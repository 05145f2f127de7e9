"""Gibbs sampling on one thread, beside seededlda and tomotopy."""

from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from benchmarks.harness import Setup, agree, job, table

BESIDE_R = (6, 20, 100)
SOME = (5, 6, 8, 9, 16, 17, 20, 32, 33, 48, 64, 65, 100)


def run(setup: Setup) -> None:
    speeches = setup.speeches(2013, 2017)
    for unit, sizes in (
        ("sentences", range(5, 101) if setup.every_k else SOME),
        ("documents", BESIDE_R),
    ):
        table(
            f"110 sweeps over the UN speeches of 2013-2017 as {unit}, in seconds",
            ["k", "polisemi", "tomotopy", "ratio", "seededlda", "ratio"],
            (_row(setup, speeches, unit, k) for k in sizes),
        )
    cache = {"NUMBA_CACHE_DIR": setup.scratch / "cache"}
    fit = partial(job, "gibbs.py", "polisemi", speeches, "sentences", 6, setup.scratch / "theta")
    first, second = fit(**cache)["seconds"], fit(**cache)["seconds"]
    print(f"\nCompiling the sampler adds {first - second:.1f} s to the first run at k = 6.")


def _row(setup: Setup, speeches: Path, unit: str, k: int) -> list[Any]:
    ours, theirs = setup.scratch / "ours", setup.scratch / "theirs"
    contestants = {
        name: partial(job, "gibbs.py", name, speeches, unit, k, ours)
        for name in ("tomotopy", "polisemi")
    }
    contestants["polisemi"]()  # fills the compile cache
    if k in BESIDE_R:
        contestants["r"] = partial(job, "gibbs.R", speeches, unit, k, theirs)
    figures = setup.medians(**contestants)

    # tomotopy draws other numbers, so only the quality of its fit can agree.
    gap = figures["polisemi"]["perplexity"] / figures["tomotopy"]["perplexity"] - 1
    agree(abs(gap) < 0.05, f"perplexity is {gap:+.1%} from tomotopy's at k = {k}")
    if "r" in figures:
        same = np.array_equal(np.fromfile(ours), np.fromfile(theirs))
        agree(same, f"theta at k = {k}; seededlda must be built with libstdc++ 15 or older")

    seconds = figures["polisemi"]["seconds"]
    row = [k, seconds]
    for peer in map(figures.get, ("tomotopy", "r")):
        row += [peer["seconds"], f"{peer['seconds'] / seconds:.1f}"] if peer else ["", ""]
    return row
