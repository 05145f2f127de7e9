"""Screening candidate seeds: screen.py SPEECHES SEEDS CANDIDATES OUT."""

import json
import re
import sys
import time
from pathlib import Path

import pandas as pd

import polisemi as ps

speeches, seed_file, candidate_file, out = sys.argv[1:]
seeds, candidates = ps.dictionary(file=seed_file), ps.dictionary(file=candidate_file)
toks = (
    ps.corpus_reshape(ps.corpus(pd.read_parquet(speeches)), to="sentences")
    .pipe(ps.tokens, remove_punct=True, remove_numbers=True)
    .pipe(ps.tokens_compound, ps.add_seeds(seeds, candidates))
    .pipe(ps.tokens_remove, ps.stopwords("en"))
)
x = ps.dfm_trim(ps.dfm(toks), min_termfreq=10)

started = time.perf_counter()
table = ps.screen_seeds(x, toks, seeds, candidates, exhaustive=True)
seconds = time.perf_counter() - started
peak = re.findall(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())[0]
table.afe_change.to_numpy().tofile(out)
print(json.dumps({"seconds": seconds, "memory": int(peak) / 2**20}))
