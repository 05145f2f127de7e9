"""One fit: keyatm.py polisemi|topica FOLDER MODEL K ITERATIONS KEYWORDS"""

import json
import sys
import time
from pathlib import Path

import polisemi as ps

library, folder, model, k, iterations, keywords = sys.argv[1:]
k, iterations, keywords = int(k), int(iterations), json.loads(keywords)
x = ps.read_rds(Path(folder) / "x.rds")
periods = ps.docvars(x, "period").to_numpy()


def with_polisemi() -> float:
    settings = {
        "covariates": {"covariates_formula": "~ period", "standardize": "all"},
        "dynamic": {"time_index": periods, "num_states": 2},
    }
    for count in 1, iterations:  # the first compiles, or loads, the kernels
        started, options = time.perf_counter(), {"seed": 7, "iterations": count}
        fit = ps.keyATM(
            x,
            model,
            k - len(keywords),
            keywords,
            model_settings=settings.get(model),
            options=options,
        )
    seconds = time.perf_counter() - started
    fit.theta.to_numpy().T.tofile(Path(folder) / "ours")
    return seconds


def with_topica() -> float:
    import topica

    documents = list(ps.keyATM_read(x)["W_raw"])
    settings = {
        "covariates": {"covariates": periods[:, None].astype(float)},
        "dynamic": {"timestamps": periods.tolist(), "num_states": 2},
    }
    peer = topica.KeyATM(keywords, num_topics=k, seed=7)
    started = time.perf_counter()
    peer.fit(documents, iters=iterations, keep_theta_draws=False, **settings.get(model, {}))
    return time.perf_counter() - started


print(json.dumps({"seconds": (with_polisemi if library == "polisemi" else with_topica)()}))
