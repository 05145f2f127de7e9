"""Fitting the seeded HMM, beside tokenizing the same sentences."""

import time
from collections.abc import Iterator
from functools import partial
from typing import Any

import pandas as pd

import polisemi as ps
from benchmarks.harness import Setup, table


def run(setup: Setup) -> None:
    table("Seconds on the UN speeches", ["years", "sentences", "tokens()", "fit"], _speed(setup))


def _speed(setup: Setup) -> Iterator[list[Any]]:
    seeds = ps.dictionary(file=setup.seeds)
    for first, last in (2015, 2017), (1991, 2017), (1946, 2024):
        sentences = ps.corpus_reshape(ps.corpus(pd.read_parquet(setup.speeches(first, last))))
        times = setup.medians(job=partial(_timed, sentences, seeds))["job"]
        yield [f"{first}-{last}", f"{len(sentences):,}", times["tokens"], times["fit"]]


def _timed(sentences: ps.Corpus, seeds: ps.Dictionary) -> dict[str, float]:
    started = time.perf_counter()
    toks = ps.tokens(sentences, remove_punct=True, remove_numbers=True)
    seconds = time.perf_counter() - started
    toks = ps.tokens_remove(ps.tokens_compound(toks, seeds), ps.stopwords("en"))
    x, y = ps.dfm_trim(ps.dfm(toks), min_termfreq=10), ps.dfm(ps.tokens_lookup(toks, seeds))
    started = time.perf_counter()
    ps.textmodel_seededhmm(x, y)
    return {"tokens": seconds, "fit": time.perf_counter() - started}
