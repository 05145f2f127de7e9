"""Dynamic topics: on text with known drift, and on UN speeches beside tomotopy and topica."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

import polisemi as ps
from benchmarks import drift
from benchmarks.harness import Setup, job, table

YEARS = {"1975-2020, every fifth": range(1975, 2025, 5), "2008-2017": range(2008, 2018)}
_ONE_THREAD = dict.fromkeys(
    ["POLISEMI_THREADS", "RAYON_NUM_THREADS", "OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS"], 1
)


def run(setup: Setup) -> None:
    table(
        "Five topics with known drift, in 480 documents and 8 periods: means of five seeds",
        ["drift", "distance from the truth", "LDA's", "held-out log likelihood", "LDA's", "true"],
        (
            _generated(name, step)
            for name, step in (("none", 0), ("0.2", 0.2), ("0.6", 0.6), ("all words", None))
        ),
    )
    speeches = pd.read_parquet(setup.data / "ungdc" / "ungdc.parquet")
    for name, years in YEARS.items():
        table(
            f"Ten topics in 600 UN speeches of {name}, and 150 held out: means over seeds",
            ["", "CPU seconds", "held-out log likelihood", "coherence", "NPMI", "distinct words"],
            _beside_peers(setup, speeches[speeches["year"].isin(years)]),
        )


def _generated(name: str, step: float | None) -> list[Any]:
    rows = []
    for seed in range(1, 6):
        rng = np.random.default_rng(seed)
        truth = drift.sliding() if step is None else drift.walking(step, rng)
        (counts, periods), new = drift.written(truth, 60, rng), drift.written(truth, 20, rng)
        x = ps.as_dfm(counts)
        dynamic = ps.textmodel_dtm(x, drift.TOPICS, time=periods, seed=seed).phi_by_period
        lda = ps.textmodel_lda(x, drift.TOPICS, max_iter=500, seed=seed)
        static = np.broadcast_to(lda.phi, truth.shape)
        distances = [drift.distance(truth, phi) for phi in (dynamic, static)]
        rows.append(distances + [drift.completion(phi, *new) for phi in (dynamic, static, truth)])
    return [name, *(f"{value:.3f}" for value in np.mean(rows, axis=0))]


def _beside_peers(setup: Setup, speeches: pd.DataFrame) -> Iterator[list[Any]]:
    speeches = speeches.groupby("year").sample(75, random_state=1).reset_index(drop=True)
    x = (
        ps.corpus(speeches)
        .pipe(ps.tokens, remove_punct=True, remove_numbers=True, remove_symbols=True)
        .pipe(ps.tokens_remove, ps.stopwords("en"))
        .pipe(ps.dfm)
        .pipe(ps.dfm_trim, min_termfreq=10, min_docfreq=5)
    )
    periods, is_new = pd.factorize(speeches["year"], sort=True)[0], np.arange(len(x)) % 5 == 0
    counts = x.matrix[:, x.matrix[~is_new].sum(axis=0) > 0]
    files = [setup.scratch / name for name in ("counts.npz", "periods.npy", "phi.npy")]
    sparse.save_npz(files[0], counts[~is_new])
    np.save(files[1], periods[~is_new])
    for library in ("polisemi", "tomotopy", "topica"):
        rows = []
        for seed in range(1, setup.repeat + 1):
            seconds = job("dtm.py", library, *files[:2], seed, files[2], **_ONE_THREAD)["seconds"]
            phi = np.load(files[2]).astype(float)
            held_out = drift.completion(phi, counts[is_new], periods[is_new])
            rows.append([seconds, held_out, *drift.coherence(phi, counts[~is_new]).values()])
        places = (1, 3, 1, 3, 2)
        yield [library, *(f"{v:.{n}f}" for v, n in zip(np.mean(rows, axis=0), places, strict=True))]
