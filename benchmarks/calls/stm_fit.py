"""Fitting structural topic models. The suite `stm` has whole fits, beside R and topica."""

from benchmarks.calls import Call

OBJECTS = {"stm_brief": "stm(x, K=10, max_em_its=2, verbose=False)"}

CALLS = [
    Call("stm(x, K=10, max_em_its=2, verbose=False)"),
    Call("fitNewDocuments(stm_brief, x, verbose=False)"),
    Call("optimizeDocument([[1, 2], [9, 1]], [0], [0], [[0.9, 0.1], [0.1, 0.9]], [[1]])"),
]
