"""spacyr's tables, and docvars in the shapes that R takes."""

import numpy as np

from polisemi.frames.tables import classed
from validation.cases.inputs import SPEECHES, TOKS
from validation.chain import BOTH, Call, Difference, R, each

HELPERS = {
    "classed": classed,
    "headed": lambda table, names: table.set_axis(names, axis="columns"),
    "bare_matrix": lambda values, rows: np.reshape(values, (rows, -1), order="F"),
}


def _parsed(documents: object) -> Call:
    columns = {
        "doc_id": documents,
        "sentence_id": [1, 1, 2, 2, 1, 1],
        "token": ["Taxes", "rose", "Taxes", "\n", "Nato", None],
        "lemma": ["tax", "rise", "tax", "\n", "na", ""],
        "pos": ["NOUN", "VERB", "NOUN", "SPACE", "PROPN", None],
        "tag": ["NNS", "VBD", "NNS", "_SP", "NNP", "XX"],
    }
    return R.frame(columns).classed("spacyr_parsed")


PARSED = _parsed(list("aaaabb"))
UNSORTED = _parsed(["text2"] * 4 + ["text10"] * 2)
COUNTS = TOKS.dfm().dfm_keep(["the", "tax"])
FOUR = ["a", "b", "c", "d"]

CASES = [
    PARSED.as_tokens(use_lemma=BOTH, include_pos=each("none", "pos", "tag")),
    PARSED.as_tokens(include_pos="pos", concatenator="+"),
    each(
        UNSORTED, _parsed([7, 3, 7, 3, 7, 1]), _parsed(R.factor(list("bbbbaa"), FOUR))
    ).as_tokens(),
    *(Call(name, (PARSED,)) for name in ("docnames", "ndoc", "ntoken", "ntype", "nsentence")),
    R.corpus(FOUR, docvars=each(R.frame({"n": [1], "s": ["x"]}), R.frame({"n": [1, 2]}))),
    each(SPEECHES, TOKS, COUNTS).assign(half=each([1, 2], R.factor(["b", "a"], FOUR))),
    SPEECHES.with_docvars(each(COUNTS, R.bare_matrix(FOUR * 2, 4), R.bare_matrix([1, 2, 3, 4], 4))),
    R.frame({"text": FOUR, "a": FOUR, "b": [1, 2, 3, 4]})
    .headed(each(["text", "", "V1"], ["text", None, None], ["text", "a", "a"]))
    .corpus(),
    R.tokens("1990 2.5 TRUE").dfm(tolower=False).dfm_match(each([2.5, 1990, 7], [True, False])),
]

ERRORS = [
    R.frame({"doc_id": FOUR, "text": FOUR}).as_tokens(),
    SPEECHES.with_docvars(R.frame({"half": [1, 2]})),
    SPEECHES.assign(third=[1, 2, 3]),
    R.corpus(FOUR, docvars=R.frame({"n": [1, 2, 3]})),
]

DIFFERENCES = [
    Difference("Counts of parsed texts", UNSORTED.ntoken(), UNSORTED.as_tokens().ntoken()),
]
