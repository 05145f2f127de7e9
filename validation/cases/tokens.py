"""Selecting, compounding and looking up tokens."""

from validation.cases.inputs import KEYS, PADDED, TOKS
from validation.chain import BOTH, R, each

SELECTION = each("keep", "remove")
PHRASES = R.phrase(["united nations", "nations security council", "fair tax*", "war on", "on war"])
MASK = [True, False, True, None]

CASES = [
    each(TOKS, PADDED).tokens_select(
        each(None, [], "tax*", "", "*", PHRASES, KEYS, [["a", "fair"], ["war"]], [["", "tax"]]),
        SELECTION,
        padding=BOTH,
    ),
    PADDED.tokens_select(
        each("tax", PHRASES), SELECTION, window=each(1, [0, 2], [50, 0]), padding=BOTH
    ),
    PADDED.tokens_select(
        each(None, "t*", PHRASES), SELECTION, min_nchar=each(None, 4), max_nchar=each(None, 6)
    ),
    TOKS.tokens_select(
        each("*", PHRASES), SELECTION, startpos=each(0, 3, -9, [1, 5]), endpos=each(-1, 9, -4, 99)
    ),
    TOKS.tokens_select("*", SELECTION, endpos=each(0, 1, -99), window=each(0, 1)),
    TOKS.tokens_select("the", SELECTION, apply_if=MASK, padding=BOTH, verbose=True),
    TOKS.tokens_select("^T", valuetype="regex", case_insensitive=BOTH),
    TOKS.tokens_keep("tax*", window=1),
    TOKS.tokens_remove(R.stopwords("en"), min_nchar=2),
    each(TOKS, PADDED).tokens_compound(
        each(PHRASES, KEYS, "tax*", R.phrase("* *"), []),
        join=BOTH,
        keep_unigrams=BOTH,
        window=each(0, 1, [0, 3]),
    ),
    TOKS.tokens_compound(PHRASES, concatenator=each(" ", ""), case_insensitive=BOTH, verbose=True),
    TOKS.tokens_compound(PHRASES, apply_if=MASK, valuetype=each("glob", "fixed")),
    TOKS.tokens_compound(R.phrase(r"^\p{Lu} ^\p{Lu}"), valuetype="regex", case_insensitive=False),
    TOKS.tokens_compound(PHRASES).tokens(concatenator="+").tokens_compound(R.phrase("* met")),
    TOKS.tokens_lookup(
        KEYS,
        levels=each(1, 2, 3, [1, 3], [1, 2, 3], 4),
        nested_scope=each("key", "dictionary"),
        exclusive=BOTH,
    ),
    each(PADDED, TOKS.tokens_compound(KEYS)).tokens_lookup(
        KEYS, exclusive=BOTH, capkeys=BOTH, nomatch=each(None, "none")
    ),
    TOKS.tokens_lookup(
        KEYS, exclusive=BOTH, apply_if=MASK, nomatch=each(None, "none"), verbose=True
    ),
    TOKS.tokens_lookup(KEYS, valuetype=each("glob", "regex", "fixed"), case_insensitive=BOTH),
    TOKS.tokens_lookup(KEYS, append_key=True, exclusive=False, separator="+", concatenator="~"),
    TOKS.tokens_lookup(
        KEYS,
        append_key=True,
        levels=each(1, 2),
        nomatch=each(None, "none"),
        nested_scope=each("key", "dictionary"),
    ).as_list(),
    TOKS.tokens_lookup(R.dictionary({"none": "zebra"}), exclusive=BOTH),
    TOKS.tokens_lookup(KEYS).rows([0, 1]),
    TOKS.tokens_lookup(KEYS).tokens_tolower(),
    R.tokens("Papua New Guinea signed")  # a name inside a longer one
    .tokens_lookup(KEYS, levels=3, nested_scope=each("key", "dictionary"))
    .as_character(),
]
