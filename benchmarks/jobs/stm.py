"""One fit, or only its start: stm.py polisemi|topica|start DFM K UNIT THETA"""

import json
import resource
import sys
import time

import numpy as np
import pandas as pd

import polisemi as ps

library, path, k, unit, theta_file = sys.argv[1:]
x = ps.read_rds(path)

if library == "topica":
    import topica

    words = np.repeat(np.array(x.features)[x.matrix.indices], x.matrix.data.astype(int))
    documents = [part.tolist() for part in np.split(words, ps.ntoken(x).cumsum().to_numpy()[:-1])]
    years = pd.get_dummies(ps.docvars(x, "year"), drop_first=True).to_numpy(float)
    peer, corpus = topica.STM(int(k)), topica.Corpus.from_documents(documents)
    started = time.perf_counter()
    peer.fit(corpus, years)
    figures = {"seconds": time.perf_counter() - started, "bound": peer.bound}
else:
    small = ps.dfm_trim(x[:30], min_termfreq=2).pipe(ps.dfm_subset, min_ntoken=1)
    # This loads the code, as R's library() does, and compiles or loads the kernels.
    ps.stm(small.assign(i=range(len(small))), K=3, prevalence="~ i", max_em_its=1, verbose=False)
    options = {"max_em_its": 0} if library == "start" else {"prevalence": "~ factor(year)"}
    options["control"] = {"recoverEG": unit == "speeches"}
    started = time.perf_counter()
    model = ps.stm(x, K=int(k), verbose=False, **options)
    figures = {"seconds": time.perf_counter() - started}
    if library == "start":
        unit_size = 1 if sys.platform == "darwin" else 1024
        figures["memory"] = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit_size / 1e9
    else:
        figures["bound"] = model.convergence["bound"][-1]
        model.theta.to_numpy().T.tofile(theta_file)
print(json.dumps(figures))
