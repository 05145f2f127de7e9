"""Ten dynamic topics on one thread: dtm.py polisemi|tomotopy|topica COUNTS PERIODS SEED PHI."""

import json
import sys
import time

import numpy as np
from scipy import sparse

K = 10

library, counts_file, periods_file, seed, phi_file = sys.argv[1:]
counts, periods = sparse.load_npz(counts_file), np.load(periods_file).tolist()
count = max(periods) + 1
tokens = np.repeat(counts.indices, counts.data.astype(int)).astype(str)
documents = [d.tolist() for d in np.split(tokens, counts.sum(axis=1).astype(int).cumsum()[:-1])]

if library == "polisemi":
    import polisemi as ps

    x = ps.as_dfm(counts)
    ps.textmodel_dtm(x[:20], K, time=[0, 1] * 10, max_iter=1)  # fills the compile cache
    started = time.process_time()
    phi = ps.textmodel_dtm(x, K, time=periods, seed=int(seed)).phi_by_period
    seconds, words = time.process_time() - started, range(counts.shape[1])
elif library == "tomotopy":
    import tomotopy

    peer = tomotopy.DTModel(k=K, t=count, seed=int(seed))
    for document, period in zip(documents, periods, strict=True):
        peer.add_doc(document, timepoint=period)
    started = time.process_time()
    peer.train(200, workers=1)
    seconds, words = time.process_time() - started, peer.used_vocabs
    phi = np.array([[peer.get_topic_word_dist(k, t) for k in range(K)] for t in range(count)])
else:
    import topica

    peer = topica.DTM(K, seed=int(seed))
    started = time.process_time()
    peer.fit(documents, periods)
    seconds, words = time.process_time() - started, peer.vocabulary
    phi = np.array([peer.topic_word(t) for t in range(count)])

np.save(phi_file, phi[:, :, np.argsort(list(map(int, words)))])
print(json.dumps({"seconds": seconds}))
