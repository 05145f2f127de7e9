"""tokens() with each of its options, and as_tokens()."""

from validation.cases.inputs import AWKWARD, INAUGURAL, PADDED, SPEECHES, TOKS
from validation.chain import BOTH, R, each

TEXTS = R.named(AWKWARD)
WORDS = {"a": ["pro-EU", "!", "", "a_b", "12", " ", "\u201cx\u201d"], "b": [], "c": ["-", "x--y"]}

CASES = [
    TEXTS.tokens(split_hyphens=BOTH, split_tags=BOTH, split_elisions=BOTH, remove_separators=BOTH),
    TEXTS.tokens(
        remove_punct=BOTH, remove_symbols=BOTH, remove_numbers=BOTH, remove_url=BOTH, padding=BOTH
    ),
    TEXTS.tokens(normalize=True, remove_punct=BOTH),
    TEXTS.tokens().tokens(split_hyphens=BOTH, remove_punct=BOTH, padding=True, normalize=BOTH),
    TEXTS.tokens().tokens_tolower(keep_acronyms=BOTH),
    TOKS.tokens_tolower(keep_acronyms=True),
    SPEECHES.tokens(include_docvars=BOTH, concatenator=each("_", " "), verbose=True),
    SPEECHES.corpus_reshape().tokens(),
    SPEECHES.tokens(xptr=True).as_list(),
    PADDED.tokens(split_hyphens=True, include_docvars=False),
    R.tokens(each([], "", " \t", ["", ""])).as_list(),
    R.as_tokens(
        each(WORDS, [["a"], ["b", "a"]]), concatenator=each("_", "+"), unique_docnames=BOTH
    ),
    R.tokens(WORDS, remove_punct=BOTH, split_hyphens=BOTH, concatenator="+"),
    TOKS.as_tokens(),
    PADDED.as_list(),
    PADDED.types(),
    PADDED.ntoken(remove_padding=BOTH),
    each(TOKS, SPEECHES, "One, two.").ntoken(remove_punct=BOTH),
    INAUGURAL.tokens(remove_punct=BOTH).ntoken(),
    R.ntoken("One, two. One, two.", what=each("sentence", "character", "fastestword")),
    R.ntype("One, two. One, two.", what=each("sentence", "character", "fastestword")),
    # Elisions, punctuation inside words, a name in Chinese, and links and tags.
    R.tokens("L'Espagne et l\u2019Italie, aujourd'hui", split_elisions=BOTH),
    R.tokens("vote:yes end.Next U.S. a_b co-op #tag @mp 3.5% \u20ac9", remove_punct=True),
    R.tokens("\u5370\u5ea6\u5c3c\u897f\u4e9a\u4e3e\u884c\u9009\u4e3e"),
    R.tokens("pro-EU @mp #vote2024 https://a.example/x?y=1 well\u2013known", what="word4"),
]
