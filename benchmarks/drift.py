"""Text with known drift, and the measures that every dynamic topic model is scored by.

The measures take only a model's periods x topics x words, and use none of polisemi's code.
"""

import numpy as np
from scipy import sparse, special
from scipy.optimize import linear_sum_assignment

TOPICS, PERIODS, WORDS = 5, 8, 400


def walking(step: float, rng: np.random.Generator) -> np.ndarray:
    """Return topics from the model itself, whose walks have this standard deviation."""
    walks = rng.normal(0, step, (PERIODS, TOPICS, WORDS)).cumsum(axis=0)
    return special.softmax(rng.normal(0, 2, (TOPICS, WORDS)) + walks, axis=2)


def sliding() -> np.ndarray:
    """Return topics that each move through their own words, and keep none of the first."""
    centres = np.arange(TOPICS) + (np.arange(PERIODS)[:, None] + 0.5) / PERIODS
    distances = np.arange(WORDS) * TOPICS / WORDS - centres[:, :, None]
    is_own = np.arange(WORDS) * TOPICS // WORDS == np.arange(TOPICS)[:, None]
    weights = np.exp(-32 * distances**2) * is_own + 1e-4
    return weights / weights.sum(axis=2, keepdims=True)


def written(
    phi: np.ndarray, documents: int, rng: np.random.Generator
) -> tuple[sparse.csr_array, np.ndarray]:
    """Return the counts and periods of this many documents of 80 tokens in each period."""
    periods = np.repeat(np.arange(len(phi)), documents)
    theta = rng.dirichlet(np.full(phi.shape[1], 0.2), len(periods))
    counts = rng.multinomial(80, np.einsum("dk,dkw->dw", theta, phi[periods]))
    return sparse.csr_array(counts.astype(float)), periods


def distance(truth: np.ndarray, phi: np.ndarray) -> float:
    """Return the total variation distance of the worst topic from its match, over all periods."""
    apart = np.abs(truth[:, :, None] - phi[:, None]).sum(axis=3).mean(axis=0) / 2
    return float(apart[linear_sum_assignment(apart)].max())


def completion(phi: np.ndarray, counts: sparse.csr_array, periods: np.ndarray) -> float:
    """Return the log likelihood of a token in half of a document, given the other half."""
    rng, total, tokens = np.random.default_rng(0), 0.0, 0
    for row, period in enumerate(periods):
        cells = slice(*counts.indptr[row : row + 2])
        table, whole = phi[period][:, counts.indices[cells]], counts.data[cells].astype(int)
        seen = rng.binomial(whole, 0.5)
        theta = np.ones(len(table))
        for _ in range(100):
            theta = theta * (table @ (seen / (theta @ table))) + 0.1
        total += (whole - seen) @ np.log(theta @ table / theta.sum())
        tokens += (whole - seen).sum()
    return float(total / tokens)


def coherence(phi: np.ndarray, counts: sparse.csr_array) -> dict[str, float]:
    """Return means over periods and topics of three measures of the ten likeliest words.

    "mimno" is semantic coherence, "npmi" the pairs' normalized pointwise mutual information, and
    "distinct" the share of a period's top words that are not repeats from another topic.
    """
    present, tops = (counts > 0).astype(float).tocsc(), np.argsort(-phi, axis=2)[:, :, :10]
    later, earlier = np.tril_indices(10, -1)
    mimno, npmi = [], []
    for top in tops.reshape(-1, 10):
        both = (present[:, top].T @ present[:, top]).toarray()
        mimno.append(np.log((both[later, earlier] + 0.01) / (both[earlier, earlier] + 0.01)).sum())
        logs = np.log((both + 1e-9) / (counts.shape[0] + 1e-6))
        shared = logs[later, earlier]
        npmi.append(np.mean((logs[later, later] + logs[earlier, earlier]) / shared - 1))
    distinct = np.mean([len(np.unique(top)) / top.size for top in tops])
    return {"mimno": np.mean(mimno), "npmi": np.mean(npmi), "distinct": distinct}
