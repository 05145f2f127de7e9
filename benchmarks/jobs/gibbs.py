"""110 sweeps for each k: gibbs.py polisemi|tomotopy SPEECHES UNIT THREADS THETA K...

On more than one thread, polisemi uses its parallel sampler.
"""

import json
import os
import sys
import time

import numpy as np
import pandas as pd

import polisemi as ps
from polisemi.models.likelihood import log_likelihood

library, speeches, unit, threads, theta_file, *sizes = sys.argv[1:]
os.environ["POLISEMI_THREADS"] = threads
toks = (
    ps.corpus(pd.read_parquet(speeches))
    .pipe(ps.corpus_reshape, to=unit)
    .pipe(ps.tokens, remove_punct=True, remove_numbers=True)
    .pipe(ps.tokens_remove, ps.stopwords("en"))
)
x = ps.dfm_subset(ps.dfm_trim(ps.dfm(toks), min_termfreq=10), min_ntoken=1)
counts = x.matrix


def with_polisemi(k: int) -> tuple[float, np.ndarray, np.ndarray]:
    options = {"max_iter": 100, "seed": 1234}  # R's 100 are 110 sweeps
    options["batch_size"] = 1 if threads == "1" else 0.01
    if threads != "1":
        ps.textmodel_lda(x[:1], k, **options)  # compiles, or loads, the sampler
    started = time.perf_counter()
    model = ps.textmodel_lda(x, k, **options)
    seconds = time.perf_counter() - started
    model.theta.to_numpy().T.tofile(theta_file)
    return seconds, model.theta.to_numpy(), model.phi.to_numpy()


def with_tomotopy(k: int) -> tuple[float, np.ndarray, np.ndarray]:
    import tomotopy

    peer = tomotopy.LDAModel(k=k, alpha=0.5, eta=0.1, seed=1234)
    peer.optim_interval = 0
    words = np.repeat(np.array(x.features)[counts.indices], counts.data.astype(int))
    for document in np.split(words, np.cumsum(ps.ntoken(x).to_numpy())[:-1]):
        peer.add_doc(document.tolist())
    started = time.perf_counter()  # loading the documents and reading the result are not counted
    peer.train(110, workers=int(threads))
    seconds = time.perf_counter() - started
    theta = np.array([document.get_topic_dist() for document in peer.docs], np.float64)
    phi = np.array([peer.get_topic_word_dist(topic) for topic in range(k)], np.float64)
    return seconds, theta, phi[:, pd.Index(list(peer.used_vocabs)).get_indexer(x.features)]


figures = {}
for k in sizes:
    seconds, theta, phi = (with_polisemi if library == "polisemi" else with_tomotopy)(int(k))
    perplexity = np.exp(-log_likelihood(counts, theta, phi) / counts.sum())
    figures |= {f"seconds {k}": seconds, f"perplexity {k}": float(perplexity)}
print(json.dumps(figures))
