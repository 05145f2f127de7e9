"""The Middle East study beside gensim, and the spectrum step on ever more statements.

polisemi cleans the text for all. Higher coherence is better. One pass is gensim's default.
"""

import time
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

import polisemi as ps
from benchmarks.harness import Setup, job, table
from examples.middle_east import PERIODS

_ONE_THREAD = dict.fromkeys(("POLISEMI_THREADS", "OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS"), 1)


def run(setup: Setup) -> None:
    study = partial(job, "two_stages.py", setup.speeches(1970, 2018), setup.scratch)
    study = partial(study, PYTHONPATH=Path(__file__).parents[1], **_ONE_THREAD)
    passes = {"polisemi": [], "gensim, 10 passes": [10], "gensim, 1 pass": [1]}
    figures = setup.medians(**{name: partial(study, *given) for name, given in passes.items()})
    totals = {name: found["text"] + found["topics"] for name, found in figures.items()}
    table(
        "The Middle East study from text on one thread, in CPU seconds. polisemi cleans the text "
        "for all. Higher semantic coherence is better",
        ["library", "text", "two stages", "ratio in all", "GB", "coherence 1", "coherence 2"],
        (
            [
                name,
                found["text"],
                found["topics"],
                f"{totals[name] / totals['polisemi']:.1f}",
                found["memory"],
                found["first coherence"],
                found["second coherence"],
            ]
            for name, found in figures.items()
        ),
    )
    _counting(1000)  # loads the modules
    table(
        "A spectrum of 200 actors in three overlapping periods, in CPU seconds",
        ["statements", "positions", "intervals, proximity, shifts and turning points"],
        ([f"{size:,}", *_counting(size)] for size in (10**5, 10**6, 10**7)),
    )


def _counting(size: int) -> list[Any]:
    rng = np.random.default_rng(1)
    levels = {
        "country": [f"state {i}" for i in range(200)],
        "topic": list("abcdefghijkl"),
        "year": list(range(1970, 2019)),
    }
    frame = pd.DataFrame(
        {name: pd.Index(pool).take(rng.choice(len(pool), size)) for name, pool in levels.items()}
    )
    started = time.process_time()
    result = ps.spectrum(frame, themes={"x": list("abc"), "y": list("def")}, period=PERIODS)
    assert len(result.positions)
    counted = time.process_time()
    for step in (result.intervals, result.proximity, result.shifts, result.turning_points):
        step()
    return [f"{counted - started:.3f}", f"{time.process_time() - counted:.3f}"]
