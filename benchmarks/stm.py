"""The structural topic model, beside R's stm and topica, with prevalence by year.

All run until their bound gains less than 1e-5 of itself. topica starts otherwise, so its bound is
shown. On sentences R's default start is chaotic, so those rows have `recoverEG = FALSE`. `--only`
picks rows by name, as in "speeches-20".
"""

import re
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

import polisemi as ps
from benchmarks.harness import Setup, agree, job, table

HEADER = ["row", "polisemi", "R", "ratio", "topica", "ratio", "gap in theta"]
HEADER += ["bound", "R's bound", "topica's bound"]
SENTENCES = 3000


def run(setup: Setup) -> None:
    rows = [(unit, k) for unit in ("speeches", "sentences") for k in (10, 20, 100)]
    table(
        f"Fits to the UN speeches of 2015-2017, or to {SENTENCES:,} of their sentences, in seconds",
        HEADER,
        (_row(setup, unit, k) for unit, k in rows if re.search(setup.only, f"{unit}-{k}")),
    )
    if re.search(setup.only, "start"):
        x = _counts(ps.corpus(pd.read_parquet(setup.data / "ungdc" / "ungdc.parquet")))
        x = ps.dfm_keep(x, ps.topfeatures(x, 20_000).index.tolist(), valuetype="fixed")
        ps.write_rds(x, path := setup.scratch / "all.rds", compress=False)
        found = job("stm.py", "start", path, 20, "speeches", setup.scratch / "theta")
        print(
            f"\nThe spectral start for K = 20, on {len(x):,} speeches and {x.shape[1]:,} features, "
            f"takes {found['seconds']:.1f} s. The process peaks at {found['memory']:.1f} GB."
        )


def _counts(texts: ps.Corpus) -> ps.Dfm:
    toks = ps.tokens(texts, remove_punct=True, remove_numbers=True)
    return ps.dfm_trim(ps.dfm(ps.tokens_remove(toks, ps.stopwords("en"))), min_termfreq=10)


def _input(setup: Setup, unit: str) -> Path:
    if not (path := setup.scratch / f"{unit}.rds").exists():
        texts = ps.corpus(pd.read_parquet(setup.speeches(2015, 2017)))
        if unit == "sentences":
            texts = ps.corpus_sample(ps.corpus_reshape(texts), SENTENCES, seed=1)
        ps.write_rds(ps.dfm_subset(_counts(texts), min_ntoken=1), path)
    return path


def _row(setup: Setup, unit: str, k: int) -> list[Any]:
    given = _input(setup, unit), k, unit
    ours, theirs = setup.scratch / "ours", setup.scratch / "theirs"
    figures = setup.medians(
        polisemi=partial(job, "stm.py", "polisemi", *given, ours),
        r=partial(job, "stm.R", *given, theirs),
        topica=partial(job, "stm.py", "topica", *given, ours),
    )
    bounds = [found["bound"] for found in figures.values()]
    agree(bounds[0] > bounds[1] - 1e-4 * abs(bounds[1]), f"the bounds are {bounds[:2]}")
    row: list[Any] = [f"{unit}-{k}", seconds := figures["polisemi"]["seconds"]]
    for peer in "r", "topica":
        row += [figures[peer]["seconds"], f"{figures[peer]['seconds'] / seconds:.1f}"]
    gap = np.abs(np.fromfile(ours) - np.fromfile(theirs)).max()
    return [*row, f"{gap:.4f}", *(f"{bound:,.0f}" for bound in bounds)]
