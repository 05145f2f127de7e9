"""22 dynamic topics, a period for each year: dtm_size.py SPEECHES un|paper."""

import json
import re
import sys
import time
from pathlib import Path

import numpy as np
import pandas as pd

import polisemi as ps

speeches, size = sys.argv[1:]
x = (
    ps.corpus(pd.read_parquet(speeches))
    .pipe(ps.tokens, remove_punct=True, remove_numbers=True)
    .pipe(ps.tokens_remove, ps.stopwords("en"))
    .pipe(ps.dfm)
    .pipe(ps.dfm_trim, min_termfreq=10)
)
if size == "paper":  # the speeches, repeated to the size of Herzog et al.'s House of Commons
    x = ps.dfm_sort(x)[:, :19_185][np.resize(np.arange(len(x)), 47_524)]

started = time.perf_counter()
model = ps.textmodel_dtm(x, 22, time="year", seed=1)
seconds = time.perf_counter() - started
peak = re.findall(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())[0]
figures = {
    "documents": len(x),
    "words": x.shape[1],
    "tokens": int(x.sum()),
    "periods": len(model.periods),
    "iterations": model.last_iter,
    "seconds": seconds,
    "peak GB": int(peak) / 2**20,
}
print(json.dumps(figures))
