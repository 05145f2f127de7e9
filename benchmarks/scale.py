"""polisemi classify on Dask workers: beside one process, with one lost, and on ten UN corpora."""

import hashlib
import math
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

import pandas as pd
import pyarrow.csv

import polisemi as ps
from benchmarks.harness import Figures, Setup, agree, table
from polisemi.models.likelihood import log_likelihood

_CLUSTER = ["--workers", "2", "--worker-memory", "2GB"]
_YEARS, _COPIES = (1946, 2024), 10


def run(setup: Setup) -> None:
    header = ["corpus", "run", "seconds", "CPU seconds", "driver, GB", "largest worker, GB"]
    table("The seeded HMM, from Parquet to the same topics.csv", header, _rows(setup))
    header = ["partitions", "perplexity"]
    table("LDA with 20 topics, after 400 sweeps of every 16th UN speech", header, _lda(setup))


def _lda(setup: Setup) -> Iterator[list[Any]]:
    speeches = ps.corpus(pd.read_parquet(setup.speeches(1991, 2017)).iloc[::16])
    for count in (1, 8):
        toks = ps.tokens(ps.corpus_reshape(ps.partition(speeches, count)), remove_punct=True)
        x = ps.dfm_trim(ps.dfm(ps.tokens_remove(toks, ps.stopwords("en"))), min_termfreq=5)
        model = ps.textmodel_lda(x, 20, max_iter=400, seed=1)
        counts, theta = x.compute().matrix, model.theta.compute().to_numpy()
        yield [count, math.exp(-log_likelihood(counts, theta, model.phi.to_numpy()) / counts.sum())]


def _rows(setup: Setup) -> Iterator[list[Any]]:
    once = setup.speeches(1991, 2017)
    runs = {"one process": _classified(setup, once, [])}
    runs["2 workers of 2 GB"] = both = _classified(setup, once, _CLUSTER)
    runs["one killed halfway"] = _classified(setup, once, _CLUSTER, both["seconds"] / 2)
    yield from _agreeing("1991-2017", runs)

    speeches, tenfold = pd.read_parquet(setup.speeches(*_YEARS)), setup.scratch / "tenfold.parquet"
    copies = (speeches.assign(doc_id=speeches.doc_id + f"-{i}") for i in range(_COPIES))
    pd.concat(copies, ignore_index=True).to_parquet(tenfold)  # one row group, the hardest case
    runs = {"2 workers of 2 GB": _classified(setup, tenfold, _CLUSTER)}
    _check_copies(setup, len(ps.corpus_reshape(ps.corpus(speeches))))
    if setup.thorough:  # which takes minutes more, and about 14 GB
        runs["one process"] = _classified(setup, tenfold, [])
    yield from _agreeing(f"all years x {_COPIES}", runs)


def _agreeing(name: str, runs: dict[str, Figures]) -> list[list[Any]]:
    agree(len({figures.pop("digest") for figures in runs.values()}) == 1, "topics.csv")
    return [[name, label, *figures.values()] for label, figures in runs.items()]


def _check_copies(setup: Setup, sentences: int) -> None:
    """Every copy must be whole and have the same results, though each is cut in other places."""
    with pyarrow.csv.open_csv(
        setup.scratch / "classified" / "topics.csv",
        parse_options=pyarrow.csv.ParseOptions(newlines_in_values=True),
        convert_options=pyarrow.csv.ConvertOptions(include_columns=["segment", "topic", "score"]),
    ) as file:
        found = file.read_all().to_pandas()
    copies = [
        found.iloc[i : i + sentences].reset_index(drop=True)
        for i in range(0, len(found), sentences)
    ]
    agree(len(copies) == _COPIES and all(map(copies[0].equals, copies)), "the copies' topics")


def _classified(setup: Setup, source: Path, options: list[str], kill_at: float = 0) -> Figures:
    """Run the command, and watch the memory of its processes."""
    import psutil

    out, started = setup.scratch / "classified", time.perf_counter()
    command = ["-m", "polisemi", "classify", source, "--dictionary", setup.seeds, "--out", out]
    driver = psutil.Popen([sys.executable, *command, *options], stdout=subprocess.DEVNULL)
    peaks: dict[int, int] = {}
    seconds: dict[int, float] = {}
    while driver.poll() is None:
        with suppress(psutil.Error):
            workers = driver.children(recursive=True)
            for process in (driver, *workers):
                peaks[process.pid] = max(peaks.get(process.pid, 0), process.memory_info().rss)
                seconds[process.pid] = sum(process.cpu_times()[:2])
            if kill_at and time.perf_counter() - started > kill_at:
                max(workers, key=lambda worker: peaks[worker.pid]).kill()
                kill_at = 0
        time.sleep(0.1)
    elapsed = time.perf_counter() - started
    agree(driver.returncode == 0 and not kill_at, "the command failed, or ended before the kill")
    with (out / "topics.csv").open("rb") as file:
        digest = hashlib.file_digest(file, "sha256").hexdigest()
    return {
        "seconds": elapsed,
        "cpu": sum(seconds.values()),
        "driver": peaks.pop(driver.pid) / 1e9,
        "worker": max(peaks.values()) / 1e9 if options else "",
        "digest": digest,
    }
