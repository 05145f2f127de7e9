"""Weighting, reshaping, binding and converting a dfm."""

import operator
from typing import Any

import numpy as np
from scipy import sparse

from validation.cases.inputs import AWKWARD, COUNTS, KEYS, PADDED, SPEECHES, TOKS
from validation.chain import BOTH, Difference, R, each

_OPERATORS = {"+": "add", "-": "sub", "*": "mul", "/": "truediv", "^": "pow", ">": "gt", "<=": "le"}
_OPERATORS |= {"==": "eq", "!=": "ne", "&": "and_", "|": "or_"}


def _flat_documents(x: dict[str, Any]) -> dict[str, Any]:
    return x | {"documents": {name: cells.ravel("F") for name, cells in x["documents"].items()}}


HELPERS = {
    "operate": lambda x, sign, y: getattr(operator, _OPERATORS[sign])(x, y),
    "transposed": lambda x: x.T,
    "overall_mean": lambda x: x.mean(),
    "cells_as_numbers": lambda x: x.to_pandas(),
    "negated": operator.neg,
    "array": lambda values, nrow: np.reshape(values, (nrow, -1), order="F"),
    "sparse": sparse.csc_array,
    "flat_documents": _flat_documents,
}

DFM = TOKS.dfm()
FULL = DFM.rows([0, 1, 3])
CASED = TOKS.dfm(tolower=False)
BY_SENTENCE = SPEECHES.corpus_reshape().tokens().dfm(tolower=False)
SMALL = (
    R.corpus(
        R.named({"a": "tax war war", "b": "", "c": "aid tax tax tax"}),
        docvars=R.frame({"n": [1, 2, 3]}),
    )
    .tokens()
    .dfm()
)
OTHER = (
    R.corpus(
        R.named({"a": "war peace", "d": "peace", "e": "Tax"}),
        docvars=R.frame({"n": [1, 5, 6], "s": list("xyz")}),
    )
    .tokens()
    .dfm()
)
EMPTY = each(R.tokens(["", ""]).dfm(), R.tokens([]).dfm(), SMALL.head(0))
UNUSED = SMALL.dfm_match(["war", "none", "tax"])
NAN_ROW = R.operate(SMALL, "/", SMALL.rowSums())
SCHEMES = each("count", "prop", "propmax", "logcount", "boolean", "augmented", "logave")
BY_DOCUMENT = each("count", "inverse", "inversemax", "inverseprob", "unary")
ANYTHING = each(SPEECHES, TOKS, DFM, DFM.fcm(), KEYS, R.value("tax"))
TABLE = R.frame({"tax": [2, 0], "war": [0.5, 1]}, each(None, ["a", "b"]))

CASES = [
    SMALL.operate(each("&", "|"), each(0, [0, 2, 0], SMALL.operate(">", 1))).cells_as_numbers(),
    SMALL.transposed(),
    SMALL.overall_mean(),
    FULL.dfm_weight(SCHEMES),
    SMALL.dfm_weight(each("prop", "boolean", "logcount", "logave"), base=2, smoothing=1),
    FULL.dfm_weight("augmented", k=each(0, 0.2)),
    FULL.dfm_weight("prop").dfm_weight(each("count", "propmax", "logcount"), force=True),
    SMALL.dfm_tfidf().dfm_weight(each("logcount", "boolean"), force=True),
    each(SMALL, SMALL.dfm_weight("prop")).dfm_weight(
        weights=R.named({"war": 0.5, "none": 2, "aid": 0})
    ),
    EMPTY.dfm_weight("prop"),
    FULL.dfm_tfidf(each("count", "prop", "logave"), BY_DOCUMENT),
    UNUSED.dfm_tfidf(base=2, smoothing=0.5, k=1),
    SMALL.dfm_tfidf(scheme_df="count", threshold=1),
    SMALL.dfm_weight("prop").dfm_tfidf(force=True),
    FULL.dfm_tfidf().printed(),
    EMPTY.dfm_tfidf(),
    each(SMALL, SMALL.dfm_smooth(0.5), EMPTY).dfm_smooth(each(1, 0, -1)),
    each(UNUSED, DFM, EMPTY).docfreq(BY_DOCUMENT),
    UNUSED.docfreq(each("inverse", "inversemax", "inverseprob"), base=2, smoothing=1, k=0.5),
    SMALL.docfreq(threshold=each(-1, 1, 2.5)),
    each(DFM, PADDED.dfm(), EMPTY).featfreq(),
    DFM.topfeatures(each(0, 5, -25, 99), decreasing=BOTH, scheme=each("count", "docfreq")),
    DFM.topfeatures(3, groups=R.docvar("party"), scheme=each("count", "docfreq"), decreasing=BOTH),
    each(COUNTS, COUNTS.dfm_tfidf(), NAN_ROW, EMPTY).topfeatures(),
    each(DFM, FULL.dfm_tfidf(), SMALL.dfm_smooth(), NAN_ROW, EMPTY).sparsity(),
    each(PADDED.dfm(), SMALL.dfm_tfidf(), EMPTY).ntype(remove_padding=BOTH),
    each(SMALL, SMALL.dfm_tfidf(), R.tokens(["", ""]).dfm()).dfm_match(
        each([], "war", ["tax", "war"], ["tax", "war", "aid", "new"], ["aid", "TAX", "aid", ""]),
        verbose=True,
    ),
    each(DFM, EMPTY).dfm_sort(decreasing=BOTH, margin=each("features", "documents", "both")),
    CASED.dfm_replace(
        ["TAX", "Taxes", "war", "tax"], ["levy", "levy", "the", "no"], case_insensitive=BOTH
    ),
    BY_SENTENCE.dfm_replace(each("absent", "tax*"), "x", verbose=True),
    SMALL.dfm_replace([], []),
    each(CASED, BY_SENTENCE, EMPTY).dfm_tolower(keep_acronyms=BOTH, verbose=True),
    each(CASED, R.tokens(AWKWARD["accents"]).dfm(), EMPTY).dfm_toupper(verbose=True),
    BY_SENTENCE.dfm(),
    each(R.rbind(SMALL, OTHER), R.cbind(SMALL, SMALL), BY_SENTENCE, EMPTY).dfm_compress(
        each("both", "documents", "features"), verbose=True
    ),
    R.rbind(each(SMALL, SMALL.dfm_weight("prop"), EMPTY), each(OTHER, EMPTY)),
    R.rbind(OTHER, DFM, SMALL),
    R.rbind(SMALL),
    R.rbind(SMALL, OTHER).rows(each([0, 1, 3], [3, 4])),
    R.cbind(SMALL, each(OTHER, SMALL, 2, [1, 0, 2.5], SMALL.as_matrix(), SMALL.dfm_match([]))),
    R.cbind(each(1, [1, 2, 3]), SMALL, OTHER),
    R.cbind(SMALL, R.array([1, 2, 3, 4, 5, 6], 3)),
    R.cbind(SMALL, SMALL.cells([], [])),
    R.cbind(SMALL, length=SMALL.ntoken()),
    R.cbind(SMALL),
    *(
        getattr(each(SMALL, NAN_ROW, SMALL.fcm(), EMPTY), verb)()
        for verb in ("colSums", "rowSums", "colMeans", "rowMeans")
    ),
    *(
        getattr(NAN_ROW, verb)(na_rm=True)
        for verb in ("colSums", "rowSums", "colMeans", "rowMeans")
    ),
    each(SMALL, SMALL.dfm_tfidf(), SMALL.fcm(), R.tokens(["", ""]).dfm()).t(),
    R.operate(SMALL, each(*"+-*/^"), each(0, 2, [2, 0, -1])),
    R.operate(SMALL, each(*"+*/"), list(range(9))),
    R.operate(each(0, 2, [2, 0, -1]), each(*"+-*/^"), SMALL),
    R.operate(
        SMALL, each(*"+-*/^"), each(SMALL.dfm_tfidf(), R.array(list(range(9)), 3))
    ).as_matrix(),
    R.operate(SMALL, each(">", "<="), each(1, [2, 0, -1], SMALL.dfm_smooth())).rowSums(),
    R.operate(SMALL, each("==", "!="), each(0, 1, [2, 0, 1])).rowSums(),
    R.operate(SMALL.fcm(), each(*"+*"), 2),
    NAN_ROW,
    SMALL.negated(),
    each(TABLE, SMALL, SMALL.as_matrix(), R.array([0, 1, 2, 0, 4, 5], 2)).as_dfm(),
    R.array([0, 1, 2, 0, 4, 5], 2).sparse().as_dfm(),
    each(SMALL.fcm(), SMALL.fcm().as_matrix(), R.array([0, 1, 2, 0], 2)).as_fcm(),
    each(SMALL, SMALL.fcm()).as_matrix(),
    *(
        getattr(ANYTHING, f"is_{kind}")()
        for kind in ("corpus", "tokens", "dfm", "fcm", "dictionary")
    ),
    each(SMALL, SMALL.scaled(0), SMALL.fcm()).convert(each("data.frame", "matrix", "tripletlist")),
    SMALL.convert("data.frame", docid_field="name"),
    SMALL.convert("matrix", omit_empty=False),
    each(DFM, CASED, UNUSED).convert("stm").flat_documents(),  # stm drops empty documents
    SMALL.convert("stm", docvars=R.frame({"side": list("LRL")})).flat_documents(),
    each(SPEECHES, R.corpus([])).convert("data.frame"),
    each(
        SPEECHES,
        R.corpus([]),
        R.corpus(R.named(AWKWARD)),
        SPEECHES.assign(
            w=[1 / 3, 1e-7, 1e20, -1234567.891234],
            y=[1.5e-5, 1e5, 123456789012.345, 0.0],
            z=[True, None, False, True],
            html='</a href="\\">',
        ),
    ).convert("json", pretty=BOTH),
]

ERRORS = [
    SMALL.dfm_weight("frequency"),
    SMALL.dfm_weight("augmented", k=2),
    each(SMALL.dfm_weight("prop"), SMALL.dfm_tfidf()).dfm_weight(each("count", "boolean")),
    SMALL.dfm_tfidf().dfm_tfidf(),
    SMALL.docfreq("inverse", k=-1),
    SMALL.topfeatures("ten"),
    SMALL.dfm_replace(["a", "b"], "c"),
    R.rbind(SMALL, TOKS),
    R.cbind(SMALL, each(DFM, "tax")),
    R.cbind(SMALL, SMALL).t(),
    each(TOKS, R.value("tax")).as_dfm(),
    SMALL.as_matrix().as_fcm(),
    SMALL.convert(each("json", "xml")),
    SMALL.convert("data.frame", docid_field="tax"),
    SMALL.dfm_weight("prop").convert("stm"),
    SMALL.convert("stm", docvars=R.frame({"side": ["L"]})),
    each(SPEECHES, TOKS).convert("stm"),
]

_GAPPED = R.tokens(
    R.named({"a": "tax tax aid", "b": "", "c": "war", "d": "war war war war aid"})
).dfm()
_TWICE = R.cbind(SMALL, SMALL)
DIFFERENCES = [
    *(  # after an empty document
        Difference(
            "Largest counts",
            _GAPPED.dfm_weight(scheme).rows([0, 2, 3]),
            _GAPPED.rows([0, 2, 3]).dfm_weight(scheme),
        )
        for scheme in ("propmax", "augmented")
    ),
    Difference("Fractional counts", FULL.dfm_tfidf().textmodel_lda(2, max_iter=100, seed=1), None),
    Difference("Weights without names", SMALL.dfm_weight(weights=[1, 2, 3]), None),
    Difference(
        "Thresholds of inverse frequencies",
        SMALL.docfreq("inverse", threshold=1),
        R.tokens(["tax", "war", ""]).dfm().dfm_match(["tax", "war", "aid"]).docfreq("inverse"),
    ),
    Difference(
        "Names of bound columns", R.cbind(SMALL, a=1, b=2), R.cbind(R.cbind(SMALL, a=1), b=2)
    ),
    Difference(
        "Bound features of one name", R.rbind(_TWICE, OTHER), R.rbind(_TWICE.dfm_compress(), OTHER)
    ),
    Difference(
        "Bound documents in another order",
        R.cbind(SMALL, SMALL.dfm_toupper().rows([2, 0, 1])),
        R.cbind(SMALL, SMALL.dfm_toupper()),
    ),
    Difference(
        "Arithmetic in another order",
        R.operate(SMALL, "*", SMALL.cells([2, 0, 1], [1, 2, 0])).as_matrix(),
        R.operate(SMALL, "*", SMALL).as_matrix(),
    ),
    Difference("Arithmetic in another order", R.operate(SMALL, "+", OTHER).as_matrix(), None),
    Difference(
        "Numbers as names",
        R.frame({"doc_id": [101, 102], "tax": [1, 0]}).as_dfm().as_matrix(),
        R.frame({"tax": [1, 0]}, ["101", "102"]).as_dfm().as_matrix(),
    ),
    Difference("Fractional counts for topic models", SMALL.scaled(0.5).convert("stm"), None),
]
