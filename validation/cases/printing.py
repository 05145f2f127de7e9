"""What objects print."""

from validation.cases.inputs import AWKWARD, INAUGURAL, KEYS, PADDED, SPEECHES, TOKS
from validation.chain import BOTH, R, each

MANY = INAUGURAL.tokens()
DFM = TOKS.dfm()
PLAIN = R.named({name: text for name, text in AWKWARD.items() if name not in ("marks", "emoji")})

CASES = [
    each(INAUGURAL, SPEECHES, R.corpus([]), R.corpus("One"), INAUGURAL.corpus_reshape()).printed(),
    SPEECHES.printed(max_ndoc=each(0, 3, -1), max_nchar=each(0, 10, -1), show_summary=BOTH),
    PLAIN.corpus().printed(max_ndoc=-1),
    each(MANY, PADDED, R.tokens(""), R.tokens([])).printed(),
    TOKS.printed(max_ndoc=each(0, 3, -1), max_ntoken=each(0, 3, -1), show_summary=BOTH),
    PLAIN.tokens(remove_separators=False).printed(max_ndoc=-1, max_ntoken=-1, quote=BOTH),
    each(MANY.dfm(), DFM, PADDED.dfm(), R.tokens("").dfm(), R.tokens([]).dfm()).printed(),
    DFM.printed(max_ndoc=each(0, 1, -1), max_nfeat=each(0, 3, -1), show_summary=BOTH),
    DFM.scaled(each(0.5, 1 / 3, 1e5, 1e-7, 123456.789, -1)).printed(),
    R.tokens(R.named({"a": "\u65e5\u672c\u8a9e caf\u00e9", "b": "x"})).dfm().printed(),
    MANY.dfm().rows([0, 1]).printed(max_nfeat=120),
    each(
        KEYS, R.dictionary({"k": "a"}), R.dictionary({"a": {"": "own", "b": "x"}, "c": []})
    ).printed(),
    KEYS.printed(max_nkey=each(0, 1, 2, -1), max_nval=each(0, 2, -1), show_summary=BOTH),
]
