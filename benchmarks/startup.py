"""How long a new process takes, on a fresh install and once its kernels are compiled.

A script cuts ten short texts into sentences, counts their words, and computes one result.
"""

import math
import sys
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from benchmarks import corpora
from benchmarks.harness import Figures, Setup, agree, job, table, timed

_TASKS = [
    "dfm",
    "textmodel_newsmap",
    "textstat_collocations",
    "textstat_simil",
    "fcm",
    "textmodel_lda",
]
_COMMANDS = [
    "--help",
    "classify --example --out OUT",
    "classify --example --model newsmap --out OUT",
    "classify --example --model seededlda --out OUT",
    "lattice --example --out OUT",
]


def run(setup: Setup) -> None:
    corpora.write("short", setup.data, setup.scratch / "short")
    table(
        "A script from ten short texts to one result, in seconds",
        ["result", "R", "first run", "ratio", "later runs", "ratio"],
        (_script(setup, task) for task in _TASKS),
    )
    table(
        "Commands, in seconds",
        ["command", "first run", "later runs"],
        (_command(setup, words) for words in _COMMANDS),
    )


def _script(setup: Setup, task: str) -> list[Any]:
    arguments = setup.scratch / "short", task
    first, later = _first_and_later(setup, partial(job, "first.py", *arguments))
    r = setup.medians(r=partial(job, "first.R", *arguments))["r"]
    for ours in (first, later):
        agree(math.isclose(ours["result"], r["result"], rel_tol=1e-9), task)
    cells = ([ours["process"], f"{r['process'] / ours['process']:.1f}"] for ours in (first, later))
    return [f"`{task}()`", r["process"], *(cell for pair in cells for cell in pair)]


def _command(setup: Setup, words: str) -> list[Any]:
    arguments = [setup.scratch / "out" if word == "OUT" else word for word in words.split()]

    def once(**environment: Any) -> Figures:
        return {"process": timed(sys.executable, "-m", "polisemi", *arguments, **environment)[0]}

    runs = _first_and_later(setup, once)
    return [f"`polisemi {words.removesuffix(' --out OUT')}`", *(run["process"] for run in runs)]


def _first_and_later(setup: Setup, start: Callable[..., Figures]) -> tuple[Figures, Figures]:
    """Run something with empty caches, and then again with what it left in them."""
    cache = Path(tempfile.mkdtemp(dir=setup.scratch))
    start = partial(start, NUMBA_CACHE_DIR=cache, XDG_CACHE_HOME=cache)

    def compiled() -> dict[str, int]:
        return {path.name: path.stat().st_mtime_ns for path in cache.rglob("*.nb?")}

    first, before = start(), compiled()
    later = setup.medians(later=start)["later"]
    agree(compiled() == before, "a later run compiled something")
    return first, later
