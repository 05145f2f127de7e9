"""The UN job: un.py SPEECHES SEEDS OUT. Each step's time includes loading what it needs."""

import json
import re
import sys
import time
from pathlib import Path

import pandas as pd

import polisemi as ps

speeches, seed_file, out = map(Path, sys.argv[1:])
frame = pd.read_parquet(speeches)
marks = {"start": time.perf_counter()}

seeds = ps.dictionary(file=seed_file)
sentences = ps.corpus_reshape(ps.corpus(frame), to="sentences")
marks["sentences"] = time.perf_counter()
toks = ps.tokens(sentences, remove_punct=True, remove_numbers=True)
marks["tokens"] = time.perf_counter()
toks = ps.tokens_compound(toks, seeds)
marks["compound"] = time.perf_counter()
toks = ps.tokens_remove(toks, ps.stopwords("en"))
marks["remove"] = time.perf_counter()
y = ps.dfm(ps.tokens_lookup(toks, seeds))
marks["lookup"] = time.perf_counter()
x = ps.dfm_trim(ps.dfm(toks), min_termfreq=10)
marks["dfm"] = time.perf_counter()
topics = ps.predict(ps.textmodel_newsmap(x, y))
marks["newsmap"] = time.perf_counter()
peak = re.findall(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())[0]

out.mkdir(exist_ok=True)
(out / "features.txt").write_text("\n".join(ps.featnames(x)) + "\n")
x.row_sums().tofile(out / "row_sums")
x.column_sums().tofile(out / "column_sums")
(topics.cat.codes.to_numpy("int32") + 1).tofile(out / "topics")
print(json.dumps(pd.Series(marks).diff()[1:].to_dict() | {"memory": int(peak) / 2**20}))
