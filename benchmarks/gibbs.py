"""Gibbs sampling on one thread, beside seededlda and tomotopy.

The sampler works on 8 topics at a time, so the values of k include those just past such a step.
"""

from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from benchmarks.harness import Figures, Setup, agree, job, table

HEADER = ["k", "polisemi", "tomotopy", "ratio", "seededlda", "ratio"]
BESIDE_R = (6, 20, 100)
SOME = (6, 9, 17, 20, 33, 65, 100)


def run(setup: Setup) -> None:
    speeches = setup.speeches(2013, 2017)
    for unit, sizes in (
        ("sentences", range(5, 101) if setup.thorough else SOME),
        ("documents", BESIDE_R),
    ):
        table(
            f"110 sweeps over the UN speeches of 2013-2017 as {unit}, in seconds",
            HEADER,
            (_row(setup, speeches, unit, k) for k in sizes),
        )
    cache = {"NUMBA_CACHE_DIR": setup.scratch / "cache"}
    fit = partial(job, "gibbs.py", "polisemi", speeches, "sentences", 1, setup.scratch / "theta", 6)
    first, second = fit(**cache)["seconds 6"], fit(**cache)["seconds 6"]
    print(f"\nCompiling the sampler adds {first - second:.1f} s to the first run at k = 6.")


def _row(setup: Setup, speeches: Path, unit: str, k: int) -> list[Any]:
    ours, theirs = setup.scratch / "ours", setup.scratch / "theirs"
    contestants = {
        name: partial(job, "gibbs.py", name, speeches, unit, 1, ours, k)
        for name in ("tomotopy", "polisemi")
    }
    contestants["polisemi"]()  # fills the compile cache
    if k in BESIDE_R:
        contestants["r"] = partial(job, "gibbs.R", speeches, unit, 1, theirs, k)
    figures = setup.medians(**contestants)
    if "r" in figures:
        same = np.array_equal(np.fromfile(ours), np.fromfile(theirs))
        agree(same, f"theta at k = {k}; seededlda must be built with libstdc++ 15 or older")

    return beside_peers(figures, k)


def beside_peers(figures: dict[str, Figures], k: int) -> list[Any]:
    """Return a row under `HEADER`."""
    # tomotopy draws other numbers, so only the quality of its fit can agree.
    gap = figures["polisemi"][f"perplexity {k}"] / figures["tomotopy"][f"perplexity {k}"] - 1
    agree(abs(gap) < 0.05, f"perplexity is {gap:+.1%} from tomotopy's at k = {k}")
    seconds = {name: found[f"seconds {k}"] for name, found in figures.items()}
    row = [k, seconds["polisemi"]]
    for peer in map(seconds.get, ("tomotopy", "r")):
        row += [peer, f"{peer / seconds['polisemi']:.1f}"] if peer else ["", ""]
    return row
