"""n-grams, stems, replacing, splitting, segmenting and annotating, and the char_* functions."""

from validation.cases.inputs import AWKWARD, KEYS, PADDED, SPEECHES, TOKS
from validation.chain import BOTH, Difference, R, each

SHORT = R.tokens(["a b c a b d e", "", "b", "c , a b ."])
GAPPED = SHORT.tokens_remove(["d", ","], padding=True)
GLUED = R.as_tokens([["a_b", "c", "a", "b_c", "a", "b"], ["a", "b", "c"]])
EMPTY = R.tokens(["", ""])
SOME = [True, True, False, False]
SIDES = each("before", "after")
WORDS = ["Taxes", "tax", "fair tax", "war", "tax", "NATO"]

# One language's own stopwords make a sample of its words.
LANGUAGES = {
    "arabic": "ar ara",
    "basque": "eu eus baq",
    "catalan": "ca cat",
    "danish": "da dan",
    "dutch": "nl nld dut",
    "english": "en eng porter",
    "finnish": "fi fin",
    "french": "fr fra fre",
    "german": "de deu ger",
    "greek": "el ell gre",
    "hindi": "hi hin",
    "hungarian": "hu hun",
    "indonesian": "id ind",
    "irish": "ga gle",
    "italian": "it ita",
    "lithuanian": "lt lit",
    "norwegian": "no nor",
    "portuguese": "pt por",
    "romanian": "ro ron rum",
    "russian": "ru rus",
    "spanish": "es spa esl",
    "swedish": "sv swe",
    "turkish": "tr tur",
}

CASES = [
    each(SHORT, GAPPED).tokens_ngrams(
        each(1, 2, 3, [1, 2], [3, 1, 3], 9), each(0, 1, [0, 1, 2], [2, 0])
    ),
    GLUED.tokens_ngrams(each(2, [1, 2, 3]), concatenator=each("_", "", "_b_", " ")),
    GAPPED.tokens_ngrams(each(2, [1, 3]), apply_if=SOME, verbose=True),
    each(PADDED, EMPTY, TOKS.tokens_lookup(KEYS)).tokens_ngrams(),
    PADDED.tokens_ngrams([1, 2]).dfm(),
    GAPPED.tokens_skipgrams(3, [0, 1], concatenator="+", apply_if=SOME, verbose=True),
    R.char_ngrams(each(["a", "b", "", "c"], "a", []), each(1, [2, 3]), [0, 1], concatenator="-"),
    # Among n-grams, a phrase can be counted twice.
    R.tokens("a fair tax now")
    .tokens_ngrams(n=[1, 2], concatenator=each(" ", "_"))
    .tokens_lookup(R.dictionary({"k": "fair tax"})),
    R.tokens("reform helps farmers")
    .tokens_ngrams(n=[1, 2, 3])
    .tokens_lookup(R.dictionary({"k": "reform*"}))
    .ntoken(),
    # Stopwords survive if stemming comes first.
    R.tokens("because very many don\u2019t vote")
    .tokens_wordstem()
    .tokens_remove(R.stopwords("en")),
    R.tokens("because very many don\u2019t vote")
    .tokens_remove(R.stopwords("en"))
    .tokens_wordstem(),
    each(PADDED, EMPTY, TOKS.tokens_ngrams([1, 2]), TOKS.tokens_lookup(KEYS)).tokens_wordstem(
        each("english", "porter"), verbose=True
    ),
    R.named(AWKWARD).tokens().tokens_wordstem(),
    R.tokens("s as it's").tokens_wordstem("porter").as_list(),
    each(PADDED, EMPTY, TOKS.tokens_ngrams(), SPEECHES.corpus_reshape().tokens())
    .dfm()
    .dfm_wordstem(each("en", "french"), verbose=True),
    *(
        R.stopwords(codes[:2], source="stopwords-iso").char_wordstem(
            each(name, *codes.split()), check_whitespace=False
        )
        for name, codes in LANGUAGES.items()
    ),
    R.char_wordstem(
        [
            "\u0928\u0947\u092a\u093e\u0932\u0915\u094b",
            "\u0bae\u0bb0\u0b99\u0bcd\u0b95\u0bb3\u0bcd",
        ],
        each("nepali", "ne", "nep", "tamil", "ta", "tam"),
    ),
    R.char_wordstem(each("taxes", ["running", None, ""], [])),
    PADDED.tokens_replace(
        ["tax*", "taxes", "WAR", "", "."],
        ["levy", "never", "a", "GAP", ""],
        valuetype=each("glob", "fixed"),
        case_insensitive=BOTH,
        apply_if=each(None, SOME),
        verbose=True,
    ),
    TOKS.tokens_replace(["^t", "s$"], ["T", "S"], valuetype="regex"),
    GAPPED.tokens_replace(
        each(R.phrase(["a b", "b c", "b"]), R.phrase(["a", "a *", "* b"]), ["a", "b", "zebra"]),
        each(R.phrase(["x y z", "b", "w"]), [["x"], [], ["a", "a"]]),
        apply_if=each(None, SOME),
    ),
    SHORT.tokens_replace(R.dictionary({"k": "a", "l": "e"}), ["x", "y"]),
    each(SHORT, EMPTY).tokens_replace([], []),
    EMPTY.tokens_replace("a", "b").as_list(),
    R.as_tokens([["a-b", "-", "a b", "-a--B-", "c"], [], ["a-b"], ["b.c"]]).tokens_split(
        each(" ", "-", "b", "."),
        valuetype=each("fixed", "regex"),
        remove_separator=BOTH,
        apply_if=each(None, SOME),
        verbose=True,
    ),
    R.tokens("camelCase a1b22").tokens_split(each(r"(\d)+", r"(?=\p{Lu})"), valuetype="regex"),
    PADDED.tokens_segment(
        each([".", "!", ";"], R.phrase("united nations"), "zebra"),
        extract_pattern=BOTH,
        pattern_position=SIDES,
    ),
    GAPPED.tokens_segment(
        each("^[AB]$", r"\p{P}"),
        valuetype="regex",
        case_insensitive=BOTH,
        extract_pattern=BOTH,
        pattern_position=SIDES,
    ),
    SHORT.tokens_segment(R.phrase(["a b", "b c", "a"])),
    TOKS.tokens_segment(R.dictionary({"k": "fair tax"}), use_docvars=False, verbose=True),
    EMPTY.tokens_segment("a", extract_pattern=BOTH).ndoc(),
    PADDED.tokens_chunk(each(3, 7, 100), overlap=each(0, 2), use_docvars=BOTH, verbose=True),
    SHORT.tokens_chunk(3).tokens_chunk(2),
    EMPTY.tokens_chunk(2).ndoc(),
    each(PADDED, R.named(AWKWARD).tokens(), TOKS.tokens_lookup(KEYS)).tokens_toupper(),
    PADDED.tokens_annotate(KEYS, levels=each([1, 2, 3], 1), nested_scope=each("key", "dictionary")),
    TOKS.tokens_annotate(
        KEYS,
        valuetype="fixed",
        case_insensitive=BOTH,
        marker=each("", ["<", ">"]),
        capkeys=False,
        apply_if=SOME,
        verbose=True,
    ),
    each(SHORT, EMPTY).tokens_annotate(KEYS),
    R.char_tolower(
        each(
            ["The G7 and g7, NATO's U.S. UN-led", None, "A b"],
            R.named({"a": "\u0130 \u039f\u03a3"}),
        ),
        keep_acronyms=BOTH,
    ),
    R.char_toupper(each("a", ["stra\u00dfe", None], R.named({"a": "\u01c6 \ufb01"}), [])),
    R.char_select(
        each(WORDS, R.named({"a": "tax", "b": "war"})),
        each("tax*", ["nato", "fair tax", ""], R.phrase(["fair tax", "war"])),
        each("keep", "remove"),
        valuetype=each("glob", "regex"),
        case_insensitive=BOTH,
    ),
    R.char_keep(WORDS, R.dictionary({"a": "fair tax", "b": "war"})),
    R.char_remove(each(WORDS, []), "TAX", valuetype="fixed", case_insensitive=BOTH),
    R.char_keep(WORDS, "^T", valuetype="regex", case_insensitive=BOTH),
    R.char_keep(["united nations", "war"], TOKS.textstat_collocations()),
]

ERRORS = [
    SHORT.tokens_ngrams(0),
    SHORT.tokens_ngrams(2, -1),
    SHORT.tokens_wordstem(each("klingon", "English")),
    R.char_wordstem("two words"),
    SHORT.tokens_replace(["a", "b"], "x"),
    SHORT.tokens_split(""),
    SHORT.tokens_split("(", valuetype="regex"),
    SHORT.tokens_chunk(each(0, 2), overlap=2),
    SHORT.tokens_annotate(KEYS, marker=["a", "b", "c"]),
    SHORT.tokens_annotate({"a": "b"}),
    R.char_keep(WORDS, "a", selection="remove"),
    R.char_tolower([1, 2]),
]

DIFFERENCES = [
    Difference(
        "Segment marks",
        R.tokens("a b").tokens_remove("b", padding=True).tokens_segment("").ntoken(),
        R.named({"text1.1": 1, "text1.2": 1}),
    ),
    Difference(
        "Segment marks",
        R.tokens("a b c d").tokens_segment(R.phrase(["a b", "b c"]), extract_pattern=True).ntoken(),
        R.named({"text1.1": 0, "text1.2": 1}),
    ),
    Difference(
        "Dictionaries as plain patterns",
        R.char_keep(WORDS, R.dictionary({"a": ["tax", "war"]})),
        R.char_keep(WORDS, ["tax", "war"]),
    ),
    Difference(
        "Dictionaries as plain patterns",
        SHORT.tokens_replace(R.dictionary({"k": ["a", "b"], "l": "e"}), ["x", "y"]),
        SHORT.tokens_replace(["a", "b", "e"], ["x", "x", "y"]),
    ),
]
