"""The matcher: globs, fixed strings, and ICU's regular expressions."""

from validation.chain import BOTH, R, each

# fmt: off
WORDS = R.as_tokens([[
    "tax", "Tax", "taxes", "TAXI", "syntax", "t", "ta", "?", "*", "a*", "a?c", "abc", "a.c", "[a]",
    "(a)", "a|b", "a-b", "a_b", "a b", "a\\b", "a\tb", "end\n", "a\rb", "$", "+", "^", "~", "!",
    ".", "\u00bf", "\u20ac", "12", "\u0663", "\u00b2", "\u2167", "fF", "caf\u00e9", "CAF\u00c9",
    "cafe\u0301s", "stra\u00dfe", "STRASSE", "\u039f\u0394\u039f\u03a3", "\u0130", "\u4e2d\u6587",
    "\u30ab\u30ca", "\u0301", "\u00a0", "\u200b", "\x1c", "\U0001f600", "aa", "k\u0131z", "kiz",
]])

GLOBS = [
    "tax", "tax*", "*tax", "*ax*", "t?x", "ta?", "?ax", "??", "?", "*", "t*s", "t*?", "a?c", "a.c",
    "[a]*", "*(a*", "caf\u00e9*", "cafe\u0301", "\u03bf\u03b4\u03bf\u03c2", "\u0130", "a b",
    "\u4e2d?", "strasse", "",
]

REGEXES = [
    "ax", "^tax$", "^t.$", r"^\w+$", r"\W", r"\d", r"\s", r"^\S+$", r"\btax", r"\Bax", "d$", "a.b",
    r"d\z", r"d\Z", r"\h", r"\v", r"\R", r"^\X$", r"\x{4e2d}", r"\u4e2d", r"\U0001F600", r"\x41",
    r"\0101", r"\cI", r"\Qa*\E", r"^\Q(a)", r"\N{EURO SIGN}", r"(?<x>a)\k<x>", r"(a)\1",
    "(?i)^tax$", "(?-i)^tax", "(?s)a.b", "(?x) t a x", r"(?<=a)x", r"ta(?!x)", "a{2}", "a++b",
    "strasse", r"\m", r"\p{L}", r"^\p{Lu}", r"^\p{Ll}+$", r"\P{L}", r"\p{P}", r"\p{S}", r"\p{N}",
    r"\p{Han}", r"\p{script=Katakana}", r"\p{Emoji_Presentation}", r"\p{Uppercase_Letter}{2}",
    r"\p{Pd}", "[[:punct:]]", "[:punct:]", "[[:alpha:]]", "^[[:alnum:]]+$", "[[:digit:]]",
    "^[[:xdigit:]]+$", "[[:space:]]", "[[:blank:]]", "[[:cntrl:]]", "[[:upper:]]", "^[[:lower:]]+$",
    "^[[:graph:]]+$", "^[[:print:]]+$", "[^[:alpha:][:digit:]]", "[[:^alpha:]]", "^[a-z]+$",
    r"^[\p{L}--[a-z]]", r"^[\p{L}&&\p{ASCII}]+$", r"[\[\]]", "[]]", "[|~.$]", "[a||]b", r"[\s\d]",
    "[-+]", "^(t|ta)$", "^KIZ", "k\u0131z", "\u0130", "[^a-z]",
]
# fmt: on

VALUETYPES = each("glob", "regex", "fixed")
SIGNS = R.as_tokens([["free", "trade", "Free", "Trade", "a*", "b", "ab", "b", "carefree", "trade"]])
COLLOCATIONS = R.as_tokens([["free", "trade"], ["a*", "b"]] * 2).textstat_collocations()

CASES = [
    R.as_tokens([["\ufb01t", "fit"]])
    .tokens_keep("^fit", valuetype="regex", case_insensitive=BOTH)
    .types(),
    WORDS.tokens_keep(each(*GLOBS), valuetype=each("glob", "fixed"), case_insensitive=BOTH).types(),
    WORDS.tokens_keep(each(*REGEXES), valuetype="regex", case_insensitive=BOTH).types(),
    R.phrase(each("a b", ["a  b", "c", ""], R.dictionary({"k": ["a b", "c"], "l": {"m": "d e"}}))),
    R.phrase("a_b c", separator="_"),
    R.as_phrase(each([["a", "b c"], ["d"]], R.dictionary({"k": ["a b", "c"]}))),
    SIGNS.tokens_compound(R.tokens(["free trade", "ab b"]).as_phrase()),
    each(COLLOCATIONS.phrase(separator="_"), COLLOCATIONS.as_phrase()),
    SIGNS.tokens_compound(COLLOCATIONS, valuetype=VALUETYPES, case_insensitive=BOTH),
    SIGNS.tokens_keep(COLLOCATIONS, valuetype=VALUETYPES, case_insensitive=BOTH),
    SIGNS.tokens_compound(COLLOCATIONS.phrase()),
    R.stopwords(),
    R.stopwords(each("de", "Russian", "english")),
    R.stopwords("en", each("stopwords-iso", "smart", "marimo", "nltk")),
    R.stopwords(each("ar", "smart")),
    R.stopwords(each("ja", "zh_cn"), source="marimo", simplify=BOTH),
    R.stopwords("grc", "perseus"),
]

ERRORS = [R.as_phrase("a b"), R.as_phrase([[1, 2]])]
