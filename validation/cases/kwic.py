"""index() and kwic(), and what becomes of their tables."""

from validation.cases.inputs import INAUGURAL, KEYS, PADDED, SPEECHES, TOKS
from validation.chain import BOTH, R, each

PATTERNS = each(
    "tax*",
    ["war", "zebra", "tax", "ta?", "tax"],
    R.phrase(["united nations *", "united", "nations united", "the *"]),
    KEYS,
    "zebra",
    "",
    [],
)
TAXES = TOKS.kwic("tax*", 2)
WIDE = R.tokens(R.named({"a": '\u65e5\u672c\u8a9e "tax" a\\b , c', "long name": "taxes"}))

CASES = [
    PADDED.index(PATTERNS),
    PADDED.kwic(PATTERNS),
    R.tokens("a b c d e f").index(R.phrase(["a b c", "d e f", "c d", "b c", "e", "a b c"])),
    TOKS.index("^[A-Z]+$", valuetype="regex", case_insensitive=False),
    each(TOKS, PADDED).kwic(
        ["TAX", "."],
        each(0, 1, 100),
        valuetype="fixed",
        separator=each("", "+"),
        case_insensitive=BOTH,
    ),
    TOKS.kwic(TOKS.textstat_collocations(), 1, case_insensitive=BOTH),
    TOKS.tokens_compound(KEYS).kwic(KEYS, 1),
    SPEECHES.corpus_reshape().tokens().kwic("tax"),
    R.tokens(["", ""]).kwic("a"),
    each(TOKS, TOKS.rows([3, 0])).kwic(index=TOKS.index("tax*"), window=2),
    TAXES.as_data_frame(),
    each(TAXES, TOKS.index("tax"), TAXES.as_data_frame(), TOKS).is_kwic(),
    each(TAXES, TOKS.index("tax"), TOKS).is_index(),
    TAXES.corpus(split_context=BOTH, extract_keyword=BOTH, concatenator=each(" ", "|")),
    TOKS.kwic("nato").corpus(split_context=BOTH),
    TAXES.corpus(split_context=False, meta={"title": "Taxes"}),
    TAXES.printed(max_nrow=each(-1, 0, 1, 4), show_summary=BOTH),
    TOKS.kwic(each("zebra", "nato", KEYS), each(0, 3)).printed(),
    WIDE.kwic("tax*").printed(),
    INAUGURAL.rows([0]).tokens().kwic("nation*", each(3, 4, 5, 6, 12, 20)).printed(),
]

ERRORS = [
    TOKS.kwic(),
    SPEECHES.kwic("tax"),
    SPEECHES.index("tax"),
    TOKS.kwic("tax", -1),
    TOKS.kwic(index=TAXES),
    TOKS.tokens_keep("tax").kwic(index=TOKS.index("tax")),
]
