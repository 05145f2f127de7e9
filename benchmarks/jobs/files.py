"""Reading R's files and writing them again: files.py polisemi|rdata FOLDER METHOD."""

import json
import sys
import time
import warnings
from pathlib import Path

import polisemi as ps

library, folder, method = sys.argv[1:]
# Load the library first, as R has loaded quanteda.
ps.write_rds(ps.dfm(ps.as_tokens([["a"]])), Path(folder, "small.rds"))
ps.read_rds(Path(folder, "small.rds"))
if library == "rdata":
    import rdata

    warnings.simplefilter("ignore")  # it does not know quanteda's classes

figures = {}
for name in ("tokens", "dfm"):
    started = time.perf_counter()
    x = (rdata if library == "rdata" else ps).read_rds(Path(folder, f"{name}-{method}.rds"))
    figures[f"read {name}"] = time.perf_counter() - started
    if library == "polisemi":
        started = time.perf_counter()
        ps.write_rds(x, Path(folder, f"{name}-ours.rds"), compress=method)
        figures[f"write {name}"] = time.perf_counter() - started
print(json.dumps(figures))
