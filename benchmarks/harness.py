"""Running each contestant in a process of its own, and printing tables."""

import json
import os
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pandas as pd

_FOLDER = Path(__file__).parent
Figures = dict[str, Any]


@dataclass(frozen=True)
class Setup:
    """The command's options, and a folder for the files that contestants exchange."""

    data: Path
    scratch: Path
    repeat: int
    thorough: bool
    only: str
    inputs: list[str]

    @property
    def seeds(self) -> Path:
        return self.data / "dictionaries" / "un_topics_watanabe_zhou.yml"

    def speeches(self, first: int, last: int) -> Path:
        """Write the UN speeches of these years to a Parquet file."""
        years = [("year", ">=", first), ("year", "<=", last)]
        path = self.scratch / f"speeches-{first}-{last}.parquet"
        pd.read_parquet(self.data / "ungdc" / "ungdc.parquet", filters=years).to_parquet(path)
        return path

    def medians(self, **contestants: Callable[[], Figures]) -> dict[str, Figures]:
        """Run the contestants in turn, several times. Return the median of each figure."""
        rounds = [{name: run() for name, run in contestants.items()} for _ in range(self.repeat)]
        return {
            name: {key: statistics.median(r[name][key] for r in rounds) for key in figures}
            for name, figures in rounds[0].items()
        }


def timed(*command: Any, **environment: Any) -> tuple[float, str]:
    """Return a command's wall time and what it printed."""
    env = os.environ | {name: str(value) for name, value in environment.items()}
    started = time.perf_counter()
    done = subprocess.run([*map(str, command)], env=env, capture_output=True, text=True)
    if done.returncode:
        sys.exit(f"{command[:2]} failed:\n{done.stderr}")
    return time.perf_counter() - started, done.stdout


def program(script: str) -> list[Any]:
    """Return the command that runs a script in jobs/."""
    return ["Rscript" if script.endswith(".R") else sys.executable, _FOLDER / "jobs" / script]


def job(script: str, *arguments: Any, **environment: Any) -> Figures:
    """Run a script in jobs/. Return the figures that it prints as JSON, and its wall time."""
    seconds, output = timed(*program(script), *arguments, **environment)
    return json.loads(output.splitlines()[-1]) | {"process": seconds}


def agree(condition: Any, what: str) -> None:
    """Stop before any ratio is printed if the contestants' results differ."""
    if not condition:
        sys.exit(f"The results differ, so no ratio is given: {what}")


def table(title: str, header: list[str], rows: Iterable[list[Any]]) -> None:
    """Print a Markdown table, each row as soon as it is known."""
    print(f"\n{title}\n\n| {' | '.join(header)} |\n|{'---|' * len(header)}", flush=True)
    for row in rows:
        cells = (f"{cell:.2f}" if isinstance(cell, float) else str(cell) for cell in row)
        print(f"| {' | '.join(cells)} |", flush=True)
