"""LSA, correspondence analysis, logistic regression and the linear SVM, beside R."""

from benchmarks.calls import Call

OBJECTS = {
    "ca_counts": "dfm_trim(dfm(tokens(few, remove_punct=True)), min_termfreq=10)",
    "ca_full": "ca_counts[ntoken(ca_counts).to_numpy() > 0]",
    "two_sides": "['ab'[i % 2] for i in range(len(ca_full))]",
}


def _timed(code: str, field: str) -> Call:
    in_r = code.replace(", seed=1", "").replace("True", "TRUE").replace("False", "FALSE")
    return Call(f"{code}.{field}", r=f"{in_r}${field}", label=code)


CALLS = [
    _timed("textmodel_lsa(ca_full, 50)", "sk"),
    _timed("textmodel_ca(ca_full)", "sv"),
    _timed("textmodel_ca(ca_full, nd=2, sparse=True)", "sv"),
    _timed("textmodel_svmlin(ca_full, two_sides, intercept=False)", "weights"),
    _timed("textmodel_lr(ca_full, two_sides, seed=1)", "classnames"),
]
