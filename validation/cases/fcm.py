"""Feature co-occurrence matrices."""

from validation.cases.inputs import COUNTS, KEYS, PADDED, SENTENCES, TOKS
from validation.chain import BOTH, Difference, R, each

SHORT = R.tokens(["b a A a c b a", "", "c c NATO b", "A"])
GAPPED = SHORT.tokens_remove("c", padding=True)
EMPTY = each(R.tokens(["", ""]), R.tokens([]))
FCM = SHORT.fcm()
KINDS = each(
    FCM, SHORT.fcm(tri=False), SHORT.fcm("window", ordered=True), FCM.cells([2, 0], [3, 1, 0])
)
TOP = COUNTS.dfm_trim(min_termfreq=12).featnames()

CASES = [
    each(SHORT, GAPPED, SHORT.dfm(), EMPTY).fcm(
        count=each("frequency", "boolean"), ordered=BOTH, tri=BOTH
    ),
    each(SHORT, GAPPED).fcm(
        "window",
        count=each("frequency", "boolean", "weighted"),
        window=each(1, 3, 20),
        ordered=BOTH,
        tri=BOTH,
    ),
    SHORT.fcm(
        "window", count=each("weighted", "frequency"), window=3, weights=[4, 0, -0.5], ordered=BOTH
    ),
    TOKS.tokens_lookup(KEYS).fcm(),
    each(PADDED, TOKS.tokens_compound(KEYS)).fcm(each("document", "window")),
    EMPTY.fcm("window"),
    each(
        SHORT.dfm().dfm_weight("prop"), SHORT.dfm().dfm_tfidf(), SHORT.dfm().dfm_match(["b", "z"])
    ).fcm(),
    SENTENCES.fcm(each("document", "window"), count=each("frequency", "boolean"), tri=BOTH)
    .fcm_keep(TOP)
    .as_matrix(),
    each(*KINDS.values[:3]).fcm_select(
        each(None, "a", ["b", "n*"], "absent"), each("keep", "remove")
    ),
    FCM.fcm_select("^A", valuetype=each("regex", "fixed"), case_insensitive=BOTH, verbose=True),
    FCM.fcm_select(min_nchar=each(None, 2), max_nchar=each(None, 1)),
    TOKS.tokens_compound(KEYS).fcm().fcm_keep(KEYS),
    FCM.fcm_remove("a", case_insensitive=False),
    each(
        FCM, SHORT.fcm(tri=False), SHORT.fcm("window", ordered=BOTH), FCM.fcm_tolower()
    ).fcm_sort(),
    each(FCM, SHORT.dfm().cells([0, 2], [0, 1, 0]).fcm(tri=BOTH)).fcm_compress(),
    SHORT.fcm(tri=BOTH).fcm_tolower(keep_acronyms=BOTH, verbose=True),
    SHORT.fcm(tri=BOTH).fcm_toupper(verbose=True),
    KINDS,
    FCM.cells("a", ["c", "b"]),
    FCM.dfm_sort(margin="both"),
    *(
        getattr(KINDS, verb)()
        for verb in (
            "featnames",
            "nfeat",
            "ndoc",
            "docnames",
            "featfreq",
            "docfreq",
            "sparsity",
            "ntoken",
            "ntype",
        )
    ),
    each(
        KINDS, SENTENCES.fcm("window", count="weighted"), FCM.fcm_keep(each("b", "absent"))
    ).printed(),
    FCM.printed(max_nfeat=each(0, 2, 4, -1), show_summary=BOTH),
]

ERRORS = [
    SHORT.fcm(count="weighted"),
    SHORT.dfm().fcm("window"),
    SHORT.dfm().dfm_tfidf().fcm(count="boolean"),
    SHORT.fcm("window", window=0),
    SHORT.fcm("window", count="weighted", weights=[1, 2]),
    each(R.corpus("a b"), R.value("a b")).fcm(),
    SHORT.fcm("window").fcm_compress(),
    SHORT.fcm("window").fcm_tolower(),
    SHORT.dfm().fcm_sort(),
    FCM.fcm_select("(", valuetype="regex"),
]

_KEYS = R.tokens("war war tax").tokens_lookup(R.dictionary({"economy": "tax", "conflict": "war"}))
_NAMES = ["economy", "conflict"]
DIFFERENCES = [
    Difference(
        "Keys in windows",
        _KEYS.fcm("window", tri=False).cells(_NAMES, _NAMES).as_matrix(),
        _KEYS.rows([0]).fcm("window", tri=False).cells(_NAMES, _NAMES).as_matrix(),
    ),
    Difference("Top features of an fcm", FCM.topfeatures(2), FCM.dfm_sort().featfreq().head(2)),
]
