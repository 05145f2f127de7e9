"""Times Python code: timer.py FOLDER DATA TASKS. See `benchmarks.calls` for what the code can use.

TASKS is a JSON file with the "codes" to time, and the code "for_r", whose objects are saved.
A line is printed as each timing starts, and one with its figures as it ends.
"""

import ctypes
import gc
import json
import re
import statistics
import subprocess
import sys
import tempfile
import time
import traceback
import warnings
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
from numba.core import event

import polisemi as ps
from polisemi.compute import jit

sys.path.append(str(Path(__file__).parents[2]))
from benchmarks.calls import all_objects, areas, names_in

ENOUGH = 0.1  # seconds for which a quick call is repeated, as in timer.R
OBJECTS = all_objects()
folder, data, task_file = map(Path, sys.argv[1:])
command_peaks = [0.0]


def megabytes(field: str, process: object = "self") -> float:
    return (
        int(re.findall(rf"{field}:\s*(\d+)", Path(f"/proc/{process}/status").read_text())[0]) / 1024
    )


def run(*command: object) -> None:
    """Run a program to its end, and watch its peak memory."""
    with tempfile.TemporaryFile("w+") as log:
        process = subprocess.Popen([*map(str, command)], stdout=log, stderr=log)
        while process.poll() is None:
            with suppress(IndexError, OSError):  # it has just ended
                command_peaks.append(megabytes("VmHWM", process.pid))
            time.sleep(0.01)
        if process.returncode:
            log.seek(0)
            raise RuntimeError(log.read())


scope = {name: value for area in areas() for name, value in vars(area).items()}
scope |= {"pd": pd, "np": np, "name": folder.name, "folder": folder, "data": data, "run": run}
made: set[str] = set()


def prepare(code: str) -> None:
    """Make the objects, and load the functions, that some code names."""
    for name in names_in(code):
        if name in OBJECTS and name not in made:
            prepare(OBJECTS[name])
            scope[name] = eval(OBJECTS[name], scope)
            made.add(name)
        elif name in ps.__all__:
            scope.setdefault(name, getattr(ps, name))


def say(line: str) -> None:
    print(f"\ntimer: {line}", flush=True)


def sizes(result: Any) -> list[float]:
    """Sum a result up in a few numbers, as timer.R does."""
    if isinstance(result, ps.Corpus):
        return [len(result), ps.as_character(result).str.len().sum()]
    if isinstance(result, ps.Tokens):
        return [len(result), len(result.ids), len(result.types)]
    if isinstance(result, ps.Dfm | ps.Fcm):
        return [*result.shape, result.matrix.sum()]
    if isinstance(result, ps.Proximities):
        result = ps.as_matrix(result)
    if isinstance(result, str | int | float | np.generic):
        result = pd.Series([result])
    if isinstance(result, list) and all(isinstance(item, str) for item in result):
        result = pd.Series(result, dtype="str")
    if isinstance(result, pd.Series) and pd.api.types.is_string_dtype(result.dtype):
        return [len(result), result.str.len().sum()]
    if isinstance(result, pd.DataFrame | pd.Series | np.ndarray):
        numbers = pd.DataFrame(result).select_dtypes("number").to_numpy(float, na_value=np.nan)
        return [len(result), np.abs(numbers[np.isfinite(numbers)]).sum()]
    return [len(result)] if isinstance(result, Mapping | list) else []


def measure(code: str, warm_up: bool) -> dict[str, Any]:
    """Return the seconds of a call, the memory that it added at its peak, and its `sizes`."""
    compiled = compile(code, "call", "eval")
    if warm_up:
        eval(compiled, scope)
    pa.default_memory_pool().release_unused()
    ctypes.CDLL(None).malloc_trim(0)
    Path("/proc/self/clear_refs").write_text("5")  # resets the peak
    before, command_peaks[:] = megabytes("VmRSS"), [0.0]
    times: list[float] = []
    say("started")
    while sum(times) < ENOUGH and len(times) < 100:
        result = None
        started = time.perf_counter()
        result = eval(compiled, scope)
        times.append(time.perf_counter() - started)
        if len(times) == 1:
            memory = max(megabytes("VmHWM") - before, *command_peaks)
    return {"seconds": statistics.median(times), "memory": memory, "sizes": sizes(result)}


jit.ALLOWANCE = 0  # the suite `startup` times first calls
warnings.simplefilter("ignore", ps.PolisemiWarning)
tasks = json.loads(task_file.read_text())
for code in tasks["codes"]:
    try:
        prepare(code)
        with event.install_recorder("numba:compiler_lock") as compiling:
            figures = measure(code, warm_up=folder.name == "short")
        if compiling.buffer and folder.name != "short" and figures["seconds"] < 5:
            figures = measure(code, warm_up=False)
    except Exception:
        figures = {"error": traceback.format_exc(limit=-3)}
    say(json.dumps(figures, default=float))
    gc.collect()
    gc.freeze()  # so that no call pays for looking through the objects of the others
for name in OBJECTS.keys() & {name for code in tasks["for_r"] for name in names_in(code)}:
    prepare(name)
    ps.write_rds(scope[name], folder / f"{name}.rds", compress=False)
