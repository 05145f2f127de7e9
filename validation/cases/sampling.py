"""Samples, in each of the ways in which R draws them."""

import numpy as np

import polisemi as ps
from polisemi.rng.draws import draw_in_runs
from validation.cases.inputs import SENTENCES, SPEECHES, TOKS
from validation.chain import BOTH, Difference, R, each


def _numbered(n: int) -> ps.Corpus:
    return ps.corpus([""] * n, docnames=np.arange(1, n + 1))


def _digest(x: ps.Corpus) -> list[int]:
    drawn = ps.docid(x).astype(int).to_numpy()
    return [*drawn[:5].tolist(), int((drawn * np.arange(1, len(x) + 1) % 9973).sum())]


def _positions(n: int, size: int, *, seed: ps.RStream) -> list[int]:
    drawn = draw_in_runs(seed, np.array([0, n]), np.array([size]), False)
    return [*(drawn[-3:] + 1).tolist(), int(drawn.sum()) + size, seed.index(1000) + 1]


HELPERS = {
    "own_sample": lambda x, *args, seed: ps.RStream(seed).sample(x, *args),
    "numbered": _numbered,
    "sample_digest": _digest,
    "cycle": lambda values, n: np.resize(values, n),
    "sample_positions": _positions,
}

DFM = TOKS.dfm()
STREAM = R.stream(7)
SKEWED = [0.5, 3, 0, 1, 1, 7.25, 1e-9]

CASES = [
    R.own_sample(
        each(7, 7.0, list("abcdefg"), SKEWED), each(0, 3, 6.5), BOTH, each(None, SKEWED), seed=2
    ),
    R.own_sample(each(1, 30, ["only"]), seed=3),
    SPEECHES.corpus_sample(each(None, 0, 1, 2.7), replace=BOTH, seed=each(1, 2)),
    SPEECHES.corpus_sample(each(1, 3), replace=BOTH, prob=[0.1, 0, 2, 2], seed=each(1, 2)),
    SPEECHES.corpus_sample(each(None, 1), replace=BOTH, by=R.docvar(each("party", "iso")), seed=3),
    SPEECHES.corpus_sample([3, 0], replace=True, by=["z", "a", "z", "a"], seed=3),
    SPEECHES.corpus_reshape().corpus_sample(replace=True, by=R.docvar("docid_"), seed=4),
    R.corpus([]).corpus_sample(seed=1),
    TOKS.tokens_sample(3, replace=BOTH, prob=each(None, [1, 2, 3, 4]), seed=5),
    TOKS.tokens_sample(1, by=R.docvar("party"), seed=5),
    DFM.dfm_sample(3, replace=BOTH, prob=each(None, [1, 2, 3, 4]), seed=5, verbose=True),
    DFM.dfm_sample(1, by=R.docvar("party"), seed=5),
    SPEECHES.corpus_reshape().tokens().dfm().bootstrap_dfm(each(0, 2), seed=6, verbose=True),
    SENTENCES.dfm().bootstrap_dfm(3, seed=6).field("dfm_3").topfeatures(),
    DFM.bootstrap_dfm(1, seed=6),
    # A draw takes one word of the stream up to 32,768 items, and two above.
    R.numbered(each(2, 256, 257, 32768, 32769, 70000))
    .corpus_sample(replace=BOTH, seed=STREAM)
    .corpus_sample(2, seed=STREAM)
    .sample_digest(),
    R.numbered(70000).corpus_sample(replace=BOTH, seed=8).sample_digest(),
    R.numbered(5000)
    .corpus_sample(
        each(None, 3), replace=BOTH, by=R.cycle(each([3, 1, 1, 2], list("abcdefg")), 5000), seed=9
    )
    .sample_digest(),
    # With replacement, more than 200 likely items are drawn by the alias method.
    *(
        R.numbered(n)
        .corpus_sample(
            each(1, n // 2), replace=BOTH, prob=R.cycle(each([1], SKEWED), n), seed=STREAM
        )
        .corpus_sample(seed=STREAM)
        .sample_digest()
        for n in (200, 201, 280, 283, 20000)
    ),
    R.numbered(3000).corpus_sample(prob=R.cycle([1e9, 1, 1e-9], 3000), seed=10).sample_digest(),
    # Above ten million items, R draws up to half of them by rejecting repeats.
    R.sample_positions(each(10**7, 10**7 + 1), 20000, seed=STREAM),
]

ERRORS = [
    SPEECHES.corpus_sample(each(5, -1, [1, 2]), seed=1),
    SPEECHES.corpus_sample(
        3, prob=each([1, 2], [1, 1, 0, 0], [0, 0, 0, 0], [1, 1, 1, -1], [1, 1, 1, None]), seed=1
    ),
    SPEECHES.corpus_sample(each(2, [1, 1, 1]), by=R.docvar("party"), seed=1),
    SPEECHES.corpus_sample(1, prob=[1, 1, 1, 1], by=R.docvar("party"), seed=1),
    R.corpus([]).corpus_sample(1, replace=True, seed=1),
    each(TOKS, DFM.dfm_tfidf()).bootstrap_dfm(seed=1),
]

DIFFERENCES = [
    Difference(
        "Verbose samples",
        TOKS.tokens_sample(2, seed=5, verbose=True),
        TOKS.tokens_sample(2, seed=5),
    ),
]
