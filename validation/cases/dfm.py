"""Making, trimming, selecting from and looking up in a dfm."""

from validation.cases.inputs import AWKWARD, COUNTS, KEYS, PADDED, TOKS
from validation.chain import BOTH, R, each

DFM = TOKS.dfm()
CASED = TOKS.tokens_compound(KEYS).dfm(tolower=False)
WITH_PADDING = PADDED.dfm()
FALLING = R.tokens("p p p p p q q q q r r r s s t").dfm()
EMPTY = R.tokens(["", ""]).dfm()

CASES = [
    each(TOKS, PADDED, PADDED.dfm(tolower=False)).dfm(tolower=BOTH, remove_padding=BOTH),
    R.tokens(each(R.named(AWKWARD), "", [])).dfm(verbose=True),
    TOKS.tokens_lookup(KEYS, nomatch=each(None, "none"), exclusive=BOTH).dfm(tolower=BOTH),
    TOKS.tokens_lookup(R.dictionary({"K": "tax", "k": "war"})).dfm(),
    DFM.cells(each(0, [3, 1]), each(2, [5, 0], ["war", "the"])),
    each(DFM, WITH_PADDING, EMPTY).nfeat(),
    each(DFM, WITH_PADDING).featnames(),
    each(DFM, WITH_PADDING, DFM.scaled(0.5)).ntoken(),
    each(DFM, WITH_PADDING, DFM.rows([0, 2]), EMPTY).dfm_trim(
        min_termfreq=each(None, 0, 2, 2.5, 99)
    ),
    DFM.scaled(0.4).dfm_trim(verbose=True),
    DFM.dfm_trim(
        max_termfreq=each(None, 2), min_docfreq=each(None, 2), max_docfreq=each(None, 1, 2)
    ),
    COUNTS.dfm_trim(
        min_termfreq=each(None, 0.005, 0.01), max_termfreq=each(None, 0.02), termfreq_type="prop"
    ).featnames(),
    COUNTS.dfm_trim(
        min_termfreq=each(None, 1, 20, 999),
        max_termfreq=each(None, 1, 10, 999),
        termfreq_type="rank",
    ).featnames(),
    COUNTS.dfm_trim(
        min_docfreq=each(None, 0, 0.03, 0.5),
        max_docfreq=each(None, 0.1, 0.9, 1),
        docfreq_type=each("prop", "quantile"),
    ).featnames(),
    COUNTS.dfm_trim(min_docfreq=30, max_docfreq=each(None, 5), docfreq_type="rank").featnames(),
    COUNTS.dfm_trim(sparsity=each(0.9, 0.97)).featnames(),
    # A quantile is where to cut, and not the share of features to keep.
    FALLING.dfm_trim(min_termfreq=each(0.2, 0.6, 0.8), termfreq_type="quantile"),
    each(CASED, WITH_PADDING).dfm_select(
        each(None, [], "tax*", "", "*", KEYS, R.phrase(["fair tax", "war"])),
        each("keep", "remove"),
        padding=BOTH,
    ),
    CASED.dfm_select(
        each("TAX", "^T"), valuetype=each("glob", "regex", "fixed"), case_insensitive=BOTH
    ),
    WITH_PADDING.dfm_select(
        each(None, "t*"), each("keep", "remove"), min_nchar=each(None, 4), max_nchar=6, verbose=True
    ),
    DFM.dfm_keep("tax*", padding=True),
    DFM.dfm_remove(R.stopwords("en"), min_nchar=2),
    EMPTY.dfm_select("a"),
    each(DFM, CASED).dfm_lookup(KEYS, levels=each(1, 2, [1, 3]), exclusive=BOTH, capkeys=BOTH),
    each(CASED, WITH_PADDING).dfm_lookup(KEYS, nomatch="none", verbose=True),
    CASED.dfm_lookup(KEYS, valuetype=each("regex", "fixed"), case_insensitive=BOTH),
    each(DFM, EMPTY).dfm_lookup(R.dictionary({"none": "zebra"}), exclusive=BOTH),
    R.tokens("The European Union met")
    .dfm()
    .dfm_lookup(R.dictionary({"eu": "European Union"})),  # a phrase matches no single word
    DFM.dfm_subset(R.query("year > 1990", "year > 1990"), drop_docid=BOTH, verbose=True),
    DFM.dfm_subset(min_ntoken=each(None, 1, 17), max_ntoken=each(None, 16)),
    DFM.dfm_subset([True, True, None, False], min_ntoken=1),
]
