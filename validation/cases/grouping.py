"""Grouping, subsetting, trimming and joining documents."""

import operator

from validation.cases.inputs import INAUGURAL, KEYS, PADDED, SENTENCES, SPEECHES, TOKS
from validation.chain import BOTH, Difference, R, each

HELPERS = {"plus": operator.add}

DFM = TOKS.dfm()
PARTS = SPEECHES.corpus_reshape()
VARIED = SPEECHES.assign(
    n=[3, 3, 7, 7],
    side=R.factor(["z", "z", "a", "a"], ["none", "z", "a", "other"]),
    flag=[True, True, False, False],
    gaps=[None, None, 0.5, 0.5],
    half=[None, 1, 2, 2],
)
GROUPS = each(
    *map(R.docvar, ["party", "iso", "year", "n", "flag", "side", "docid_", "segid_"]),
    ["b", "B", "\u00e9", "a"],
    [10, 10, 9, 100000],
    [0.1 + 0.2, 0.3, 1e5, 1 / 3],
)
OTHER = R.corpus(
    R.named({"new": "Tax the rich", "newer": "War, and peace"}),
    docvars=R.frame({"party": ["G", "L"], "year": [True, False], "iso": [1, 2], "extra": [1, 2]}),
)
BARE = R.corpus(R.named({"bare": "No docvars"}))

CASES = [
    VARIED.corpus_group(GROUPS, fill=BOTH),
    VARIED.tokens().tokens_group(GROUPS, fill=BOTH),
    VARIED.tokens().dfm().dfm_group(GROUPS, fill=BOTH),
    each(PARTS, PARTS.rows([5, 0, 1], drop_docid=False)).corpus_group(fill=BOTH, concatenator="|"),
    each(PARTS.tokens(), PADDED, TOKS.tokens_lookup(KEYS)).tokens_group(verbose=True),
    each(PARTS.tokens().dfm(), R.tokens([]).dfm(), R.tokens(["", ""]).dfm()).dfm_group(
        verbose=True
    ),
    R.corpus([]).corpus_group(),
    R.tokens([]).tokens_group(),
    SPEECHES.corpus_group([None] * 4),
    DFM.dfm_group([None] * 4),
    DFM.dfm_weight(each("prop", "logcount")).dfm_group([1, 1, 2, 2]),
    DFM.dfm_tfidf().dfm_group([1, 1, 2, 2], force=True),
    INAUGURAL.tokens().dfm().dfm_group(R.docvar(each("Party", "President"))).ntoken(),
    R.corpus(["tax", "war", "aid"], docvars=R.frame({"p": ["L", None, "L"]}))
    .tokens()
    .dfm()
    .dfm_group(R.docvar("p")),  # a missing group
    TOKS.tokens_subset(R.query("year > 1990", "year > 1990"), drop_docid=BOTH, verbose=True),
    each(TOKS, PADDED).tokens_subset(min_ntoken=each(None, 1, 17), max_ntoken=each(None, 16)),
    TOKS.tokens_subset([True, True, None, False], min_ntoken=1),
    each(TOKS, PADDED, TOKS.tokens_lookup(KEYS), R.tokens("")).tokens_trim(
        min_termfreq=each(None, 2, 99), padding=BOTH
    ),
    TOKS.tokens_trim(max_termfreq=2, min_docfreq=each(None, 2), max_docfreq=2, verbose=True),
    SENTENCES.tokens_trim(min_termfreq=0.004, max_termfreq=0.01, termfreq_type="prop").types(),
    SENTENCES.tokens_trim(min_termfreq=20, max_termfreq=3, termfreq_type="rank").types(),
    SENTENCES.tokens_trim(min_termfreq=0.98, termfreq_type="quantile").types(),
    SENTENCES.tokens_trim(min_docfreq=0.97, max_docfreq=0.99, docfreq_type="quantile").types(),
    SENTENCES.tokens_trim(min_docfreq=0.03, docfreq_type="prop").types(),
    SENTENCES.tokens_trim(min_docfreq=10, docfreq_type="rank").types(),
    each(SPEECHES, TOKS, DFM, KEYS, DFM.fcm(), R.value(list("abcde"))).head(each(2, -1, 9)),
    each(SPEECHES, TOKS, DFM, KEYS, DFM.fcm(), R.value(list("abcde"))).tail(each(2, -1, 9)),
    each(SPEECHES, TOKS, DFM).head(each(0, -9)),
    each(SPEECHES, TOKS, DFM).tail(each(0, -9)),
    DFM.featfreq().head(),
    DFM.featfreq().tail(),
    R.concat(SPEECHES, each(OTHER, BARE, PARTS, R.corpus([]))),
    R.concat(each(BARE, PARTS), OTHER, SPEECHES),
    R.concat(each(SPEECHES, TOKS, KEYS)),
    R.concat(each(TOKS, PADDED, PARTS.tokens()), OTHER.tokens(), BARE.tokens()),
    R.concat(OTHER.tokens(), PADDED.with_docvars(None)),
    R.concat(TOKS.tokens_ngrams(2, skip=[0, 1]), BARE.tokens()),
    R.concat(TOKS.tokens_lookup(KEYS), OTHER.tokens().tokens_lookup(KEYS)).dfm(),
    R.concat(KEYS, R.dictionary({"conflict": ["war", "army"], "world": {"eu": "brussels"}})),
    R.concat(R.dictionary({"a": "x"}), R.dictionary({"b": "y"}), R.dictionary({"a": {"c": "z"}})),
    R.concat(["tax", "war"], "aid", []),
    R.plus(SPEECHES, OTHER),
    R.plus(TOKS, OTHER.tokens()),
]

ERRORS = [
    SPEECHES.corpus_group(each([1, 2], 1, R.docvar("absent"))),
    TOKS.tokens_group([1, 2]),
    DFM.dfm_group([1, 2]),
    DFM.dfm_tfidf().dfm_group(),
    TOKS.dfm_group(),
    TOKS.tokens_trim(min_termfreq=2, termfreq_type="prop"),
    TOKS.tokens_subset(min_ntoken=-1),
    R.concat(SPEECHES, SPEECHES),
    R.concat(TOKS, each(TOKS, BARE, BARE.tokens(concatenator="+"), BARE.tokens(what="character"))),
]

_CLOSE = R.corpus(["a", "b"], docvars=R.frame({"share": [1, 1 + 1e-12], "iso": ["NA", None]}))
DIFFERENCES = [
    Difference(
        "Grouped docvars",
        _CLOSE.corpus_group([1, 1]),
        _CLOSE.with_docvars(None).corpus_group([1, 1]),
    ),
]
