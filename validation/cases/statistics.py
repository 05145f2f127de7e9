"""Frequency, keyness, entropy, lexical diversity, summaries, selection and Scrabble."""

from validation.cases.inputs import AWKWARD, INAUGURAL, KEYS, PADDED, SPEECHES, TOKS
from validation.chain import BOTH, Difference, R, each

HELPERS = {
    "table_attribute": lambda x, name: list(x.attrs["r_attributes"][name]),
    "table_classes": lambda x: [*x.attrs["r_class"], "data.frame"],
    "table_column": lambda x, name: x[name].tolist(),
}

DFM = TOKS.dfm()
PAIR = DFM.rows([0, 1])  # with features that occur in neither
NOTHING = DFM.dfm_keep("zebra")
ADDRESSES = INAUGURAL.rows([43, 48, 56]).tokens()
COMMON = ADDRESSES.dfm().dfm_trim(min_termfreq=12)
MIXED = R.tokens(
    [
        "The well-known tax, the well known TAX: 10 % of $ 5 on tax-free www.a.example goods!",
        "War - war and more war, in 1990-91 and 2003; see a@b.example or #war + the rest",
    ]
)
UNEVEN = R.tokens(["a a a b b c d e f a", "", "one", "x x x x", "a b c d", "!"])
ODD = R.corpus(R.named({k: v for k, v in AWKWARD.items() if k not in ("marks", "bom")}))
FREQUENCIES = DFM.textstat_frequency()
KEYNESS = DFM.textstat_keyness()
TIES = each("min", "average", "first", "max")

CASES = [
    DFM.textstat_frequency(groups=each(R.docvar("party"), [10, 9, 9, 10]), ties_method=TIES),
    each(DFM, PAIR, PADDED.dfm()).textstat_frequency(each(None, 0, 3, 99, -2)),
    DFM.textstat_frequency(2, groups=each(R.docvar("iso"), R.docvar("year"), ["b", "a", "c", "b"])),
    DFM.textstat_frequency(ties_method="random", seed=each(1, 7)),
    DFM.textstat_frequency(4, groups=R.docvar("party"), ties_method="random", seed=3),
    DFM.textstat_frequency(1, groups=R.docvar("party"), fill=True, verbose=True),
    DFM.dfm_weight("prop").textstat_frequency(5),
    DFM.dfm_tfidf().textstat_frequency(5, force=True),
    R.tokens(["a b", "a c c", "a d"])
    .dfm()
    .dfm_tfidf()
    .textstat_frequency(groups=each(["x", "x", "x"], [1, 2, 2], [3, 2, 1]), force=True),
    each(PAIR, COMMON).textstat_keyness(
        measure=each("chi2", "lr"), correction=each("default", "yates", "williams", "none")
    ),
    each(DFM, PAIR, COMMON).textstat_keyness(2, measure=each("exact", "pmi")),
    DFM.textstat_keyness(each("abe", ["lee", "abe"], [2, 4], [True, True, False, False])),
    DFM.textstat_keyness(3, measure=each("chi2", "lr", "pmi", "exact")),
    DFM.textstat_keyness(sort=False, measure=each("chi2", "exact"), correction="yates"),
    COMMON.scaled(0.371).textstat_keyness(measure=each("chi2", "exact")),
    each(DFM, PAIR).textstat_keyness(each(1, 2)).table_attribute("groups"),
    DFM.textstat_keyness([1, 2]).table_attribute("groups"),
    each(DFM, PAIR, NOTHING, DFM.scaled(0.3)).textstat_entropy(base=each(2, 10)),
    each(DFM, PAIR).textstat_entropy(margin="features", base=each(2, 2.5)),
    each(TOKS, DFM, PADDED, UNEVEN.dfm()).textstat_lexdiv(),
    each(UNEVEN, DFM, ADDRESSES.dfm(), MIXED.dfm(tolower=False)).textstat_lexdiv(
        each(["Maas", "K", "I", "D", "Vm"], ["TTR", "C", "R", "CTTR", "U", "S"])
    ),
    each(ADDRESSES, COMMON).textstat_lexdiv("all", log_base=each(10, 2, 3)),
    each(MIXED, MIXED.dfm()).textstat_lexdiv(
        ["TTR", "K"],
        remove_numbers=BOTH,
        remove_punct=BOTH,
        remove_symbols=BOTH,
        remove_hyphens=BOTH,
    ),
    each(MIXED, MIXED.tokens_remove("the", padding=True)).textstat_lexdiv(
        ["MSTTR", "TTR", "MATTR"], MATTR_window=each(2, 4), MSTTR_segment=each(3, 100)
    ),
    MIXED.textstat_lexdiv(["MATTR", "MSTTR"], remove_punct=False, MATTR_window=5, MSTTR_segment=5),
    MIXED.textstat_lexdiv("MATTR"),
    each(SPEECHES, TOKS, PADDED, DFM, ODD, MIXED).textstat_summary(),
    each(SPEECHES, PADDED).textstat_summary(tolower=False, remove_padding=True),
    FREQUENCIES.textstat_select(each("tax*", ["war", "t*", "the"], "TAX"), each("keep", "remove")),
    FREQUENCIES.textstat_select(each(None, "zebra")),
    KEYNESS.textstat_select("^T|s$", valuetype="regex", case_insensitive=BOTH),
    KEYNESS.textstat_select("tax", valuetype="fixed").table_attribute("groups"),
    TOKS.textstat_collocations().textstat_select("fair *"),
    each(FREQUENCIES, KEYNESS, DFM.textstat_entropy(), DFM.textstat_lexdiv()).table_classes(),
    R.nscrabble(
        each(["Quixotic", "", "10 %", "caf\u00e9 cafe\u0301", None], R.named({"a": "Jazz"}))
    ),
    R.nscrabble(["muzjiks", "tax law", "!"], each("sum", "mean", "median")),
    R.nscrabble(["muzjiks", "tax law"], FUN=each("min", "max")),
    SPEECHES.nscrabble(),
]

ERRORS = [
    each(TOKS, NOTHING, DFM.dfm_tfidf()).textstat_frequency(),
    DFM.textstat_frequency(ties_method="last"),
    DFM.textstat_frequency(groups=["a", "b"]),
    each(TOKS, NOTHING, DFM.rows([0]), DFM.dfm_tfidf()).textstat_keyness(),
    DFM.textstat_keyness(each(0, 5, "absent", [True, False], [1, 2, 3, 4], [False] * 4)),
    DFM.textstat_keyness(measure="dice"),
    TOKS.textstat_entropy(),
    each(SPEECHES, NOTHING, DFM.dfm_keep(".")).textstat_lexdiv(),
    DFM.textstat_lexdiv(each("MATTR", "absent")),
    TOKS.textstat_lexdiv(each("MATTR", "MSTTR")),
    MIXED.textstat_lexdiv("MATTR", MATTR_window=0),
    KEYS.textstat_summary(),
    DFM.textstat_select("a"),
    FREQUENCIES.textstat_select("(", valuetype="regex"),
    R.nscrabble([1, 2]),
]

_PARTS = ["A b a b. C d e c.", "F f f g."]
DIFFERENCES = [
    Difference(
        "Dense ranks",
        R.tokens("a a a b b c c d")
        .dfm()
        .textstat_frequency(ties_method="dense")
        .table_column("rank"),
        R.value([1, 2, 2, 3]),
    ),
    Difference("Removing no rows", FREQUENCIES.textstat_select("zebra", "remove"), FREQUENCIES),
    Difference(
        "Segments of sentences",
        R.corpus(_PARTS)
        .corpus_reshape()
        .tokens()
        .textstat_lexdiv("MSTTR", MSTTR_segment=4)
        .table_column("MSTTR"),
        R.value([0.5, 0.75, 0.5]),
    ),
    Difference(
        "Moving windows",
        R.as_tokens([["new york", "new deal", "new york"]])
        .textstat_lexdiv("MATTR", MATTR_window=2)
        .table_column("MATTR"),
        R.value(1),
    ),
    Difference(
        "Moving windows",
        R.tokens("a b c")
        .tokens_remove("b", padding=True)
        .textstat_lexdiv("MATTR", MATTR_window=1)
        .table_column("MATTR"),
        R.value(1),
    ),
    Difference(
        "Herdan's Vm",
        R.tokens("a b c d e f g h i j k l m n o p q r s").textstat_lexdiv("Vm").table_column("Vm"),
        R.value(0),
    ),
]
