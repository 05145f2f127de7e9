"""How long installing takes, and then a new process, the first time and later.

polisemi is installed from this folder into a new environment, as the README says. Each first run
starts from the state that this leaves, and "compiled" counts the kernels that it still compiles.

A script cuts ten short texts into sentences, counts their words, and computes one result. Only the
size of stm's is compared, because on so few words the two start from different anchors.
A command reads 40 UN speeches, or the results of a command above it.
"""

import json
import math
import shutil
import statistics
import sys
import tempfile
import venv
from contextlib import chdir
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

import polisemi as ps
from benchmarks import corpora
from benchmarks.harness import Setup, agree, job, program, table, timed

_TASKS = [
    "dfm",
    "textmodel_newsmap",
    "textstat_collocations",
    "textstat_simil",
    "textstat_keyness",
    "fcm",
    "textmodel_lda",
    "textmodel_wordfish",
    "stm",
    "keyATM",
]
_SEEDED = "texts.csv --dictionary seeds.yml"
COMMANDS = [
    "--help",
    "classify --example --out example",
    "classify --example --model newsmap --out newsmap",
    "lattice --example --out lattice",
    f"classify {_SEEDED} --out classified",
    f"classify {_SEEDED} --exhaustive --out exhaustive",
    f"classify {_SEEDED} --model newsmap --smooth --exhaustive --out smoothed",
    f"classify {_SEEDED} --model seededlda --max-iter 100 --seed 1 --out seededlda",
    f"classify {_SEEDED} --model keyatm --max-iter 100 --seed 1 --out keyatm",
    f"seeds {_SEEDED} --out seeds",
    "sample classified --seed 1 --out sample",
    "evaluate classified/topics.csv --labels code --seed 1 --out evaluated",
    "shares classified --by year --out shares",
    "spectrum classified --actor country --out spectrum",
    "scale texts.csv --out wordfish",
    "scale texts.csv --seeds poles.yml --out lss",
    "topics texts.csv --k 10 --max-iter 100 --seed 1 --out lda",
    "topics texts.csv --k 10 --model stm --covariates ~year --seed 1 --out stm",
    "topics texts.csv --k 10 --time year --seed 1 --out dynamic",
    "label lda --codebook seeds.yml --out labels",
    "lattice texts.csv --top 10 --out terms",
    "verify model.rds --seed 1 --rng gcc",
]


def run(setup: Setup) -> None:
    corpora.write("short", setup.data, setup.scratch / "short")
    write_inputs(setup)
    python, seconds = _install(setup.scratch / "venv", XDG_CACHE_HOME=setup.scratch / "cache")
    bare = {"POLISEMI_PRECOMPILE": 0, "XDG_CACHE_HOME": setup.scratch / "other"}
    plain = _install(setup.scratch / "plain", **bare)[1]
    table(
        "Installing, in seconds",
        ["`pip install .`", "with `POLISEMI_PRECOMPILE=0`"],
        [[seconds, plain]],
    )
    with chdir(setup.scratch):
        table(
            "A script from ten short texts to one result, in seconds",
            ["result", "R", "first run", "ratio", "later runs", "ratio", "compiled"],
            (_script(setup, python, task) for task in _TASKS),
        )
        table(
            "Commands, in seconds",
            ["command", "first run", "later runs", "first over later", "compiled"],
            (_command(setup, python, words) for words in COMMANDS),
        )


def write_inputs(setup: Setup) -> None:
    """Write the files that the commands name. The speeches' codes are made up."""
    speeches = pd.read_parquet(setup.speeches(2014, 2017)).sort_values(["country", "year"])[:40]
    seeds = ps.dictionary(file=setup.seeds.copy(setup.scratch / "seeds.yml"))
    speeches["code"] = np.resize(list(seeds), len(speeches))
    speeches.to_csv(setup.scratch / "texts.csv", index=False)
    poles = "calm: [peace*, cooperation]\nalarm: [terror*, war]\n"
    (setup.scratch / "poles.yml").write_text(poles, "utf-8")
    x = ps.dfm(ps.tokens(ps.corpus(speeches)))
    ps.write_rds(ps.textmodel_lda(x, 5, max_iter=100, seed=1), setup.scratch / "model.rds")


def _install(folder: Path, **environment: Any) -> tuple[Path, float]:
    venv.create(folder, with_pip=True)
    python = folder / ("Scripts" if sys.platform == "win32" else "bin") / "python"
    command = python, "-m", "pip", "install", Path(__file__).parents[1]
    return python, timed(*command, PYTHONPATH="", **environment)[0]


def _script(setup: Setup, python: Path, task: str) -> list[Any]:
    _, script = program("first.py")
    first, later, compiled, printed = _first_and_later(setup, python, script, "short", task)
    r = setup.medians(r=partial(job, "first.R", "short", task))["r"]
    agree(math.isclose(json.loads(printed)["result"], r["result"], rel_tol=1e-9), task)
    cells = ([ours, f"{r['process'] / ours:.1f}"] for ours in (first, later))
    return [f"`{task}()`", r["process"], *(cell for pair in cells for cell in pair), compiled]


def _command(setup: Setup, python: Path, words: str) -> list[Any]:
    first, later, compiled, _ = _first_and_later(setup, python, "-m", "polisemi", *words.split())
    return [f"`polisemi {words.split(' --out')[0]}`", first, later, first / later, compiled]


def _first_and_later(setup: Setup, *command: Any) -> tuple[float, float, int, str]:
    """Run something with the caches as installing left them, and then again.

    Return both times, and how many kernels the first run compiled and what it printed.
    """
    cache = Path(tempfile.mkdtemp(dir=setup.scratch))
    shutil.copytree(setup.scratch / "cache" / "polisemi", cache / "polisemi")  # Vega's scripts
    start = partial(timed, *command, NUMBA_CACHE_DIR=cache, XDG_CACHE_HOME=cache, PYTHONPATH="")

    def compiled() -> dict[Path, int]:
        return {path: path.stat().st_mtime_ns for path in cache.rglob("*.nbc")}

    (first, printed), before = start(), compiled()
    later = statistics.median(start()[0] for _ in range(setup.repeat))
    agree(compiled() == before, "a later run compiled something")
    return first, later, len(before), printed
