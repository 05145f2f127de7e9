"""The other tokenizers, and the verbs that cut, trim and count the texts of a corpus."""

from validation.cases.inputs import AWKWARD, INAUGURAL, PADDED, SPEECHES, TOKS
from validation.chain import BOTH, Difference, R, each

TEXTS = R.named(AWKWARD)
PLAIN = R.named({name: text for name, text in AWKWARD.items() if name != "bom"})
FEW = ["a  b\n!\n c ", "", " One. Two.\n\n Three-4 #x", "\u0600 1 a \u0301b\ufe0f"]
OLD = each("word1", "word2")
TAGGED = R.frame(
    {
        "text": [
            "Preamble ##INTRO We met.  ##Doc1 Mr. Lee: tax less!\n\n##doc2 ##END",
            "",
            "No tags; MR. Abe: spend more. Why? ",
            "##ONLY one",
        ],
        "doc_id": ["a", "empty", "b", "c"],
        "year": [1, 2, 3, 4],
    }
).corpus()
SIDES = each("before", "after")
ADDRESS = INAUGURAL.rows([1]).with_meta({"title": "One address"})
UNITS = each("sentences", "paragraphs", "documents")

CASES = [
    TEXTS.tokens(what=OLD, split_hyphens=BOTH, split_tags=BOTH),
    TEXTS.tokens(what=each(OLD, "word3"), remove_separators=False),
    TEXTS.tokens(what=OLD, remove_punct=True, remove_url=True, padding=True),
    each(TEXTS, FEW).tokens(
        what=each("sentence", "character", "fasterword", "fastestword"), remove_punct=BOTH
    ),
    each(TEXTS, FEW).tokens(what=each("character", "fastestword"), remove_separators=False),
    R.tokens(each([], ""), what=each(OLD, "sentence", "character", "fastestword")).as_list(),
    SPEECHES.tokens(what="sentence"),
    # An older tokenizer cuts links, tags and dashes otherwise.
    R.tokens("pro-EU @mp #vote2024 https://a.example/x?y=1 well\u2013known", what="word1"),
    each(PLAIN, FEW).tokenize_word1(split_hyphens=True, verbose=True),
    each(PLAIN, FEW).tokenize_word2(split_hyphens=False, verbose=False),
    R.tokenize_word3(FEW, split_hyphens=True, verbose=False),
    PLAIN.tokenize_word4(split_hyphens=BOTH, split_tags=True, split_elisions=True, verbose=False),
    each(PLAIN, FEW, SPEECHES).tokenize_sentence(verbose=False),
    each(PLAIN, FEW, SPEECHES).tokenize_paragraph(verbose=False),
    each(TEXTS, FEW).tokenize_character(),
    each(TEXTS, FEW).tokenize_fasterword(),
    each(TEXTS, FEW).tokenize_fastestword(),
    R.normalize_characters(
        ["\u201cit\u2019s\u201d \u2018a\u201b\u201f", "a\u2010\u2014\u2015\u2212b"]
    ),
    TAGGED.corpus_segment(extract_pattern=BOTH, pattern_position=SIDES, use_docvars=BOTH),
    TAGGED.corpus_segment(
        each("mr.", ["##doc?", "*:"], [";", "!", "?"], "zebra"),
        valuetype=each("glob", "fixed"),
        case_insensitive=BOTH,
        pattern_position=SIDES,
    ),
    TAGGED.corpus_segment(
        each(r"\p{P}", r"\b[A-Z][a-z]+:", [r"##\w+", r"\n+"], r"(?<=\.) "),
        valuetype="regex",
        extract_pattern=BOTH,
        pattern_position=SIDES,
    ),
    TAGGED.corpus_segment().corpus_reshape(each("sentences", "documents")),
    TAGGED.corpus_reshape().corpus_segment(":", extract_pattern=False),
    R.char_segment(
        each(["a; b;", "", "c"], R.named({"x": "a; B; c", "y": "d;"})),
        each(";", "b"),
        valuetype="fixed",
        case_insensitive=False,
        remove_pattern=BOTH,
        pattern_position=SIDES,
    ),
    SPEECHES.corpus_trim(UNITS, min_ntoken=each(0, 1, 5, 99), max_ntoken=each(None, 8)),
    SPEECHES.corpus_trim(UNITS, exclude_pattern=r"^Human|\d{4}"),
    SPEECHES.corpus_reshape().corpus_trim(each("sentences", "documents"), min_ntoken=5),
    R.corpus([]).corpus_trim().ndoc(),
    R.corpus("See https://a.example/x? This one is long enough to stay.").corpus_trim(
        min_ntoken=each(4, 5)
    ),
    R.frame({"doc_id": [True, False], "text": ["Yes.", "No."]}).corpus().corpus_reshape(),
    *(TEXTS.corpus().corpus_trim("documents", min_ntoken=n).docnames() for n in range(1, 18)),
    R.char_trim(
        ["Page 1. We cut the tax. A b c d e f.", "No."],
        UNITS,
        min_ntoken=2,
        max_ntoken=5,
        exclude_pattern="Page",
    ),
    SPEECHES.corpus_chunk(each(0, 1, 4, 100), truncate=BOTH, use_docvars=BOTH, verbose=True),
    TEXTS.corpus().corpus_chunk(each(2, 3, 5)),
    ADDRESS.corpus_chunk(each(7, 20, 50)),
    SPEECHES.as_corpus(),
    SPEECHES.char_toupper(),
    SPEECHES.summary(each(100, 2, -1), tolower=BOTH, showmeta=BOTH),
    SPEECHES.summary(remove_punct=True, padding=BOTH),
    SPEECHES.summary(what="character"),
    INAUGURAL.summary(n=5),
    each(SPEECHES, TEXTS, FEW, SPEECHES.tokens(what="sentence")).nsentence(),
    each(PADDED, PADDED.dfm()).ntype(remove_padding=BOTH),
    each(TOKS, SPEECHES, "One, two, two.").ntype(remove_punct=BOTH),
    SPEECHES.tokens(concatenator=each("_", " ")).concatenator(),
]

ERRORS = [
    SPEECHES.tokens(what="paragraph"),
    TAGGED.corpus_segment("(", valuetype="regex"),
    SPEECHES.corpus_trim(min_ntoken=-1),
    SPEECHES.corpus_trim(exclude_pattern="("),
    SPEECHES.corpus_chunk(-1),
    R.as_corpus("text"),
    TOKS.nsentence(),
    SPEECHES.concatenator(),
]

DIFFERENCES = [
    Difference(
        "Greek iota",
        R.tokens("\u039f\u0399", what="character").as_character(),
        R.value(["\u039f", "\u0399"]),
    ),
    Difference(
        "Tokenizers' own marks",
        R.tokenize_word4("a #b"),
        R.value([["a", " ", "#b"]]),
    ),
    Difference(
        "Tokenizers' own marks",
        R.tokens("such_as_this", what="word1").as_character(),
        R.value("such_as_this"),
    ),
]
