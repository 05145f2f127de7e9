"""The UN job, from text to predicted topics, beside quanteda and newsmap.

Each of polisemi's steps includes importing what it needs, most of which falls on the first. The
whole process also starts the language and reads the file.
"""

from pathlib import Path

import numpy as np

from benchmarks.harness import Setup, agree, job, table

STEPS = ["sentences", "tokens", "compound", "remove", "lookup", "dfm", "newsmap"]


def run(setup: Setup) -> None:
    speeches = setup.speeches(1991, 2017)
    ours, theirs = setup.scratch / "ours", setup.scratch / "theirs"
    cache = {"NUMBA_CACHE_DIR": setup.scratch / "cache"}
    first = job("un.py", speeches, setup.seeds, ours, **cache)
    figures = setup.medians(
        r=lambda: job("un.R", speeches, setup.seeds, theirs),
        warm=lambda: job("un.py", speeches, setup.seeds, ours, **cache),
    )
    _compare(ours, theirs)

    r, warm = figures["r"], figures["warm"]
    for times in (r, warm, first):
        times["all steps"] = sum(times[step] for step in STEPS)
    names = {"process": "whole process", "memory": "peak memory, GB"}
    table(
        "The UN job, in seconds",
        ["step", "R", "polisemi", "R / polisemi", "polisemi, first run"],
        (
            [names.get(key, key), r[key], warm[key], f"{r[key] / warm[key]:.1f}", first[key]]
            for key in [*STEPS, "all steps", "process", "memory"]
        ),
    )


def _compare(ours: Path, theirs: Path) -> None:
    for name in ("features.txt", "row_sums", "column_sums"):
        agree((ours / name).read_bytes() == (theirs / name).read_bytes(), f"the dfm's {name}")
    a, b = (np.fromfile(folder / "topics", np.int32) for folder in (ours, theirs))
    # R picks at random among scores within 1e-5 of the best.
    agree(np.mean(a != b) < 1e-4, f"{np.sum(a != b)} predicted topics")
