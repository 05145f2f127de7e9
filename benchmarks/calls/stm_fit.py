"""Fitting structural topic models. The suite `stm` has whole fits, beside R and topica."""

from benchmarks.calls import Call, alone, with_library

OBJECTS = {"stm_brief": "stm(dfm_some, K=10, max_em_its=2, verbose=False)"}

_INPUTS = ("short", "un")


def _fit(start: str) -> Call:
    given = f"stm_documents, stm_vocab, K=10, init_type='{start}', max_em_its=2, seed=1"
    in_r = given.replace("init_type", "init.type").replace("max_em_its", "max.em.its")
    return Call(
        f"stm({given}, verbose=False).theta.iloc[:, 0]",
        r=f"stm({in_r}, verbose=FALSE)$theta[, 1]",
        label=f"stm(documents, vocab, K=10, init_type='{start}', max_em_its=2)",
        agrees=start != "Spectral",  # which on sentences is chaotic in R: see docs/stm.md
        inputs=_INPUTS,
    )


_BESIDE_R = [
    _fit("Spectral"),
    _fit("Random"),
    Call(
        "fitNewDocuments(stm_model, stm_documents, verbose=False)['theta'][:, 0]",
        r="fitNewDocuments(stm_model, stm_documents, verbose=FALSE)$theta[, 1]",
        label="fitNewDocuments(stm_model, stm_documents)",
        inputs=_INPUTS,
    ),
]

CALLS = [
    *with_library("stm", _BESIDE_R),
    *alone("""
        stm(dfm_some, K=10, max_em_its=2, verbose=False)
        fitNewDocuments(stm_brief, dfm_some, verbose=False)
        optimizeDocument([[1, 2], [9, 1]], [0], [0], [[0.9, 0.1], [0.1, 0.9]], [[1]])
    """),
]
