"""Fitting keyATM and weighted LDA, beside R. The suite `keyatm` times longer fits, and topica."""

from benchmarks.calls import Call

OBJECTS = {
    "keyatm_x": "dfm_subset(lda_x, ntoken(lda_x) > 0)",
    "keyatm_words": "list(topfeatures(keyatm_x, 6).index)",
}

_OPTIONS = "options={'seed': 1, 'iterations': 50}", "options = list(seed = 1, iterations = 50)"
_DOCS = "keyATM::keyATM_read(keyatm_x)"
_INPUTS = ("short", "un", "long")  # R reads documents in time that grows with their square

CALLS = [
    Call(
        "keyATM_read(keyatm_x)['wd_names']",
        r=f"{_DOCS}$wd_names",
        label="keyATM_read(x)",
        inputs=_INPUTS,
    ),
    Call(
        f"keyATM(keyatm_x, 'base', 8, [keyatm_words[:3], keyatm_words[3:]], {_OPTIONS[0]})"
        ".theta.iloc[:, 0]",
        r=f"keyATM::keyATM({_DOCS}, 'base', 8, list(keyatm_words[1:3], keyatm_words[4:6]), "
        f"{_OPTIONS[1]})$theta[, 1]",
        label="keyATM(x, 'base', 8, keywords)",
        inputs=_INPUTS,
    ),
    Call(
        f"weightedLDA(keyatm_x, 'base', 10, {_OPTIONS[0]}).theta.iloc[:, 0]",
        r=f"keyATM::weightedLDA({_DOCS}, 'base', 10, {_OPTIONS[1]})$theta[, 1]",
        label="weightedLDA(x, 'base', 10)",
        inputs=_INPUTS,
    ),
]
