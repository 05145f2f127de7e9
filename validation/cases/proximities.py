"""textstat_simil(), textstat_dist() and their results."""

from typing import Any

import polisemi as ps
from validation.cases.inputs import INAUGURAL, TOKS
from validation.chain import BOTH, R, each
from validation.describe import describe

HELPERS = {"shown": repr}


@describe.register(ps.Proximities)
def _describe(x: Any) -> dict[str, Any]:
    kind = x.type + "_symm" * x.symmetric + "_sparse" * (x.min_simil is not None)
    parts = {"matrix": ps.as_matrix(x), "pairs": ps.as_data_frame(x, diag=True)}
    return describe({"class": kind, "method": x.method, "margin": x.margin} | parts)


# With empty, constant and equal documents.
TEXTS = {
    "a": "a a b c",
    "b": "",
    "c": "a b c d e",
    "d": "d d d e",
    "e": "",
    "f": "c c b",
    "g": "b c c",
}
SMALL = R.tokens(R.named(TEXTS)).dfm()
OTHER = R.tokens(R.named({"d": "e z z a", "new": "b y"})).dfm()
ADDRESSES = INAUGURAL.rows(list(range(46, 58))).tokens().dfm().dfm_trim(min_termfreq=20)
WEIGHTED = ADDRESSES.rows([0, 1, 2, 3]).dfm_weight("logcount")

SIMILARITY = each(
    "correlation", "cosine", "jaccard", "ejaccard", "dice", "edice", "hamann", "simple matching"
)
DISTANCE = each("euclidean", "manhattan", "maximum", "canberra", "minkowski")
RESULTS = each(
    SMALL.textstat_simil(method="cosine"),
    SMALL.textstat_simil(min_simil=0.1),
    SMALL.textstat_simil(SMALL.rows([3, 0]), method="jaccard"),
    SMALL.textstat_simil(OTHER, method="cosine", min_simil=0),
    SMALL.textstat_dist(margin="features", method="manhattan"),
    SMALL.textstat_dist(OTHER),
)

CASES = [
    SMALL.textstat_simil(each(None, OTHER), method=SIMILARITY, min_simil=each(None, 0, 1)),
    SMALL.textstat_simil(
        each(None, SMALL.dfm_keep(["e", "a"])), margin="features", method=SIMILARITY
    ),
    each(WEIGHTED, WEIGHTED.scaled(-1)).textstat_simil(method=SIMILARITY),
    SMALL.textstat_simil(SMALL, method="hamman"),
    SMALL.textstat_dist(each(None, OTHER), method=DISTANCE, p=3),
    SMALL.textstat_dist(margin="features", method=DISTANCE),
    WEIGHTED.textstat_dist(WEIGHTED.rows([1]).scaled(each(-1, 0.5)), method=DISTANCE),
    WEIGHTED.textstat_dist(method=each("manhattan", "maximum", "canberra")),
    each(WEIGHTED, ADDRESSES.rows([0, 1, 2])).textstat_dist(method="minkowski", p=each(0.5, 1, 20)),
    SMALL.textstat_simil(selection=each("c", [4, 1], [True] + [False] * 6), method="cosine"),
    SMALL.textstat_dist(selection=each(["e", "a"], 2), margin="features"),
    SMALL.rows([0]).textstat_simil(),
    RESULTS.as_data_frame(),
    RESULTS.as_data_frame(upper=True),
    SMALL.textstat_simil(method="cosine").as_data_frame(upper=True, diag=True),
    RESULTS.as_list(sorted=BOTH, diag=BOTH),
    RESULTS.as_list(n=each(1, 2)),
    RESULTS.head(2),
    RESULTS.tail(2),
    RESULTS.shown(),
    each(
        ADDRESSES.textstat_simil(),
        ADDRESSES.textstat_dist(),
        WEIGHTED.textstat_dist(method="maximum"),
    ).shown(),
    ADDRESSES.textstat_simil(method="cosine", min_simil=0.97).shown(),
    SMALL.textstat_simil(each(None, OTHER), min_simil=0.1).as_matrix(omitted=each(0, -9)),
]

ERRORS = [
    each(TOKS, SMALL.dfm_subset([False] * 7)).textstat_simil(),
    SMALL.textstat_simil(TOKS),
    SMALL.textstat_simil(OTHER, margin="features"),
    SMALL.textstat_simil(method="euclidean"),
    SMALL.textstat_simil(min_simil=2),
    SMALL.textstat_simil(selection=each("absent", 8)),
    SMALL.textstat_dist(method="cosine"),
    SMALL.textstat_dist(method="minkowski", p=0),
    SMALL.textstat_dist().as_list(n=0),
]
