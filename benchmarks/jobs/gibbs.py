"""110 sweeps on one thread: gibbs.py polisemi|tomotopy SPEECHES UNIT K THETA."""

import json
import sys
import time

import numpy as np
import pandas as pd

import polisemi as ps

library, speeches, unit, k, theta_file = sys.argv[1:]
toks = (
    ps.corpus(pd.read_parquet(speeches))
    .pipe(ps.corpus_reshape, to=unit)
    .pipe(ps.tokens, remove_punct=True, remove_numbers=True)
    .pipe(ps.tokens_remove, ps.stopwords("en"))
)
x = ps.dfm_subset(ps.dfm_trim(ps.dfm(toks), min_termfreq=10), min_ntoken=1)
counts = x.matrix

if library == "polisemi":
    started = time.perf_counter()
    model = ps.textmodel_lda(x, int(k), max_iter=100, seed=1234)  # R's 100 are 110 sweeps
    seconds = time.perf_counter() - started
    theta, phi = model.theta.to_numpy(), model.phi.to_numpy()
    theta.T.tofile(theta_file)
else:
    import tomotopy

    peer = tomotopy.LDAModel(k=int(k), alpha=0.5, eta=0.1, seed=1234)
    peer.optim_interval = 0
    words = np.repeat(np.array(x.features)[counts.indices], counts.data.astype(int))
    for document in np.split(words, np.cumsum(ps.ntoken(x).to_numpy())[:-1]):
        peer.add_doc(document.tolist())
    started = time.perf_counter()  # loading the documents and reading the result are not counted
    peer.train(110, workers=1)
    seconds = time.perf_counter() - started
    theta = np.array([document.get_topic_dist() for document in peer.docs])
    phi = np.array([peer.get_topic_word_dist(topic) for topic in range(peer.k)])
    phi = phi[:, pd.Index(list(peer.used_vocabs)).get_indexer(x.features)]

cells = counts.tocoo()
likelihood = sum(theta[cells.row, topic] * phi[topic, cells.col] for topic in range(int(k)))
perplexity = np.exp(-np.average(np.log(likelihood), weights=cells.data))
print(json.dumps({"seconds": seconds, "perplexity": float(perplexity)}))
