"""keyATM beside R's package and topica. R's draws must be ours, and topica makes its own.

Reading the documents is timed only for polisemi. The slowest fits in R get fewer iterations.
"""

import json
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

import polisemi as ps
from benchmarks.harness import Setup, agree, job, table

HEADER = ["model", "k", "iterations", "polisemi", "topica", "ratio", "keyATM", "ratio"]
KEYWORDS = {
    "security": ["security", "peace", "terrorism", "weapons"],
    "development": ["development", "poverty", "economic"],
    "rights": ["rights", "human", "women"],
    "climate": ["climate", "environment"],
}
FITS = {
    ("documents", 2015): [
        ("base", 10, 100),
        ("base", 20, 100),
        ("base", 100, 50),
        ("covariates", 10, 100),
        ("dynamic", 10, 100),
    ],
    ("sentences", 2017): [("base", 10, 100), ("base", 20, 50), ("base", 100, 5)],
}


def run(setup: Setup) -> None:
    for (unit, first), fits in FITS.items():
        x = _counts(setup.speeches(first, 2017), unit)
        ps.write_rds(x, setup.scratch / "x.rds", compress=False)
        title = f"keyATM on {len(x):,} {unit} of the UN speeches from {first} to 2017, in seconds"
        table(title, HEADER, (_row(setup, *fit) for fit in fits))


def _counts(speeches: Path, unit: str) -> ps.Dfm:
    frame = pd.read_parquet(speeches).sort_values("year", kind="stable", ignore_index=True)
    toks = (
        ps.corpus(frame.assign(period=frame["year"] - frame["year"].min() + 1))
        .pipe(ps.corpus_reshape, to=unit)
        .pipe(ps.tokens, remove_punct=True, remove_numbers=True)
        .pipe(ps.tokens_remove, ps.stopwords("en"))
    )
    return ps.dfm_subset(ps.dfm_trim(ps.dfm(toks), min_termfreq=10), min_ntoken=1)


def _row(setup: Setup, model: str, k: int, iterations: int) -> list[Any]:
    fit = setup.scratch, model, k, iterations, json.dumps(KEYWORDS)
    figures = setup.medians(
        polisemi=partial(job, "keyatm.py", "polisemi", *fit),
        topica=partial(job, "keyatm.py", "topica", *fit),
        r=partial(job, "keyatm.R", *fit),
    )
    ours, theirs = (np.fromfile(setup.scratch / name) for name in ("ours", "theirs"))
    agree(np.allclose(ours, theirs, rtol=1e-9, atol=0), f"theta of the {model} model at k = {k}")
    own, *peers = (found["seconds"] for found in figures.values())
    return [model, k, iterations, own, *(c for peer in peers for c in (peer, f"{peer / own:.1f}"))]
