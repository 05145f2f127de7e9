"""Concept lattices, beside the packages concepts and caspailleur.

caspailleur needs scikit-learn below 1.6, so both peers live in an environment of their own:

    python -m venv peers && peers/bin/pip install concepts caspailleur "scikit-learn<1.6"
    POLISEMI_FCA_PYTHON=peers/bin/python python -m benchmarks lattices --data DATA
"""

import json
import os
import statistics
import sys
from pathlib import Path
from typing import Any

from benchmarks.harness import Figures, Setup, agree, job, table, timed

_RACES = [
    ("bob-ross", "covers", "concepts"),
    ("segments", "covers", "concepts"),
    ("mushroom", "concepts", "caspailleur"),
]
_STEPS = {
    "seconds": "listing the concepts",
    "prune": "finding the 30 most stable",
    "covers": "all covers",
    "stability": "the stability of all",
    "table": "then the table with all names",
}


def run(setup: Setup) -> None:
    if not (python := os.environ.get("POLISEMI_FCA_PYTHON")):
        sys.exit(f"Set POLISEMI_FCA_PYTHON to the peers' interpreter.\n\n{__doc__}")
    job("lattices.py", "polisemi", _file(setup, "digits"), "all")  # fills the compile cache
    header = ["context", "concepts", "work", "polisemi", "first call", "MB"]
    table(
        "Concept lattices on one thread, in seconds. A process's first call loads compiled code.",
        [*header, "peer", "its time", "its MB", "ratio", "at first call"],
        (_race(setup, python, *race) for race in _RACES),
    )
    figures = _ours(setup, "mushroom", "all")
    rows = ([step, figures[name]] for name, step in _STEPS.items())
    table("The lattice of mushroom, in seconds", ["step", "polisemi"], rows)


def _file(setup: Setup, name: str) -> Path:
    return setup.data / "fca" / f"{name}.cxt"


def _ours(setup: Setup, name: str, work: str) -> Figures:
    runs = [job("lattices.py", "polisemi", _file(setup, name), work) for _ in range(setup.repeat)]
    return {key: statistics.median_low(run[key] for run in runs) for key in runs[0]}


def _race(setup: Setup, python: str, name: str, work: str, peer: str) -> list[Any]:
    ours = _ours(setup, name, work)
    script = Path(__file__).parent / "jobs" / "lattices.py"
    theirs = json.loads(timed(python, script, peer, _file(setup, name), work)[1].splitlines()[-1])
    agree(ours["digest"] == theirs["digest"], f"the {work} of {name}")
    return [
        *(name, f"{ours['count']:,}", "with covers" if work == "covers" else "listing"),
        *(f"{ours['seconds']:.3f}", ours["first"], round(ours["mb"])),
        *(peer, theirs["seconds"], round(theirs["mb"])),
        *(f"{theirs['seconds'] / ours[key]:,.0f}" for key in ("seconds", "first")),
    ]
