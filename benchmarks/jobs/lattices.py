"""One context's concepts: lattices.py polisemi|concepts|caspailleur FILE concepts|covers|all."""

import hashlib
import json
import re
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np

library, file, work = sys.argv[1:]
lines = Path(file).read_text("utf-8").splitlines()
cells = np.array([[mark == "X" for mark in row] for row in lines[-int(lines[2]) :]])
figures = {}


def timed(name: str, function: Callable[[], Any]) -> Any:
    started = time.perf_counter()
    result = function()
    figures[name] = time.perf_counter() - started
    if name == "seconds":
        peak = re.findall(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())[0]
        figures["mb"] = int(peak) / 1024
    return result


def digest(items: list[Any]) -> str:
    return hashlib.sha256(repr(sorted(items)).encode()).hexdigest()


if library == "polisemi":
    import pandas as pd

    from polisemi import concept_lattice, lattice_prune

    def build() -> tuple[Any, Any]:
        lattice = concept_lattice(pd.DataFrame(cells))
        return lattice, lattice.covers if work == "covers" else None

    timed("first", build)  # which also loads the compiled code
    lattice, covers = timed("seconds", build)
    if work == "all":
        timed("prune", lambda: lattice_prune(lattice, 30).concepts)
        timed("covers", lambda: lattice.covers)
        timed("stability", lambda: lattice.arrays.stabilities)
        timed("table", lambda: lattice.concepts)
    intents = [tuple(row) for row in lattice.arrays.intents.tolil().rows]
    edges = [] if covers is None else [(intents[a], intents[b]) for a, b in covers.to_numpy()]
elif library == "concepts":
    from concepts import Context

    objects, attributes = [f"g{i}" for i in range(len(cells))], map(str, range(cells.shape[1]))
    lattice = timed("seconds", lambda: Context(objects, attributes, cells.tolist()).lattice)
    numbered = {concept: tuple(map(int, concept.intent)) for concept in lattice}
    intents = list(numbered.values())
    edges = [(numbered[a], numbered[b]) for a in lattice for b in a.lower_neighbors]
else:
    from bitarray import frozenbitarray
    from caspailleur.mine_equivalence_classes import list_intents_via_LCM

    rows = [frozenbitarray(row) for row in cells.tolist()]
    found = timed("seconds", lambda: list_intents_via_LCM(rows))
    intents, edges = [tuple(intent.search(1)) for intent in found], []

print(json.dumps(figures | {"count": len(intents), "digest": digest(intents) + digest(edges)}))
