"""How long it takes to start, and to run the example."""

import sys
from functools import partial
from typing import Any

from benchmarks.harness import Figures, Setup, agree, table, timed


def run(setup: Setup) -> None:
    cache = setup.scratch / "cache"

    def python(*arguments: Any) -> Figures:
        return {"seconds": timed(sys.executable, *arguments, NUMBA_CACHE_DIR=cache)[0]}

    def compiled() -> dict[str, int]:
        return {path.name: path.stat().st_mtime_ns for path in cache.rglob("*.nb?")}

    commands = {
        "import pandas": partial(python, "-c", "import pandas"),
        "import polisemi": partial(python, "-c", "import polisemi"),
        "polisemi --help": partial(python, "-m", "polisemi", "--help"),
    }
    figures = setup.medians(**commands)
    for model in ("seededhmm", "newsmap", "seededlda"):
        options = ["--example", "--model", model, "--out", setup.scratch / "out"]
        example = partial(python, "-m", "polisemi", "classify", *options)
        figures[f"the example with {model}, first run"] = example()
        before = compiled()
        figures |= setup.medians(**{f"the example with {model}, later runs": example})
        agree(compiled() == before, "the second run compiled something")
    base = figures["import pandas"]["seconds"]
    table(
        "Starting up",
        ["command", "seconds", "times `import pandas`"],
        ([name, f["seconds"], f["seconds"] / base] for name, f in figures.items()),
    )
