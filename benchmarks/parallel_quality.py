"""The parallel sampler's held-out perplexity beside the exact sampler's, after equal sweeps.

Every tenth speech is held out, and so is a random tenth of the tokens in the others.
"""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

import polisemi as ps
from benchmarks.harness import Setup, table

SEEDS = range(1, 6)
SETTINGS = {
    "sentences": [(6, 0), (20, 0), (50, 0), (100, 0), (500, 0), (20, 0.5)],  # k and gamma
    "documents": [(6, 0), (20, 0), (50, 0), (100, 0), (500, 0)],
}


def run(setup: Setup) -> None:
    speeches = ps.corpus(pd.read_parquet(setup.speeches(2016, 2017)))
    for unit, settings in SETTINGS.items():
        toks = ps.tokens(ps.corpus_reshape(speeches, unit), remove_punct=True, remove_numbers=True)
        x = ps.dfm_trim(ps.dfm(ps.tokens_remove(toks, ps.stopwords("en"))), min_termfreq=5)
        parts = _split(x)
        table(
            f"Perplexity after 110 sweeps over the UN speeches of 2016-2017 as {unit}, "
            f"the mean of {len(SEEDS)} seeds",
            ["k", "gamma", "new speeches, exact", "parallel", "held-out tokens, exact", "parallel"],
            (_row(*parts, k, gamma) for k, gamma in settings),
        )


def _split(x: ps.Dfm) -> tuple[ps.Dfm, ps.Dfm, sparse.csr_array]:
    is_new = ps.docid(x).cat.codes.to_numpy() % 10 == 0
    known = x[~is_new]
    held = known.matrix.copy()
    held.data[:] = np.random.default_rng(1).binomial(held.data.astype(int), 0.1)
    return replace(known, matrix=known.matrix - held), x[is_new], held


def _row(known: ps.Dfm, new: ps.Dfm, held: sparse.csr_array, k: int, gamma: float) -> list[Any]:
    def perplexities(seed: int, batch_size: float) -> list[float]:
        options = {"max_iter": 100, "seed": seed}
        model = ps.textmodel_lda(known, k, gamma=gamma, batch_size=batch_size, **options)
        of_tokens = np.exp(-model.log_likelihood(held) / held.sum())
        return [ps.perplexity(model, new, **options), of_tokens]

    exact, ours = (np.mean([perplexities(s, size) for s in SEEDS], axis=0) for size in (1, 0.01))
    cells = [(f"{a:,.0f}", f"{b / a - 1:+.2%}") for a, b in zip(exact, ours, strict=True)]
    return [k, f"{gamma:g}", *cells[0], *cells[1]]
