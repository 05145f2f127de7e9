"""Readability and syllables."""

from validation.cases.inputs import AWKWARD, INAUGURAL, PADDED, TOKS
from validation.chain import BOTH, Difference, R, each

HELPERS = {"whole": lambda x: x}

# Our lists of familiar words agree with R's on these texts.
PLAIN = R.named(
    {
        "budget": "The well-known tax rose by 10% in 1990. Mr. Lee asked why!\n\nA heading\n\nno "
        "capital follows. Nobody answered, although the committee's negotiations continued.",
        "child": "The cat sat on the mat. It's running and jumped; the babies cried.",
        "one": "Peace",
        "marks": "1. ... ! See www.a.example or #tax, naïve Zürich — ½ €5.",
        "empty": "",
        "stops": "... !",
    }
)
ODD = R.corpus(
    R.named({k: v.replace("EU", "UK") for k, v in AWKWARD.items() if k not in ("marks", "bom")})
)
UNLISTED = ["Flesch", "SMOG", "FOG", "ARI", "Dickes.Steiwer", "Traenkle.Bailer.2", "Scrabble"]
WORDS = ["Peace", "sovereignty", "Brexiteers", "nth", "1990", "", "l'état", "fire", "RHYTHM", "a."]

CASES = [
    PLAIN.textstat_readability("all", remove_hyphens=BOTH, intermediate=True),
    PLAIN.textstat_readability(each("Bormuth", "Coleman.Liau", "Spache"), intermediate=BOTH),
    PLAIN.corpus().textstat_readability(
        min_sentence_length=each(0, 2, 7), max_sentence_length=each(None, 8)
    ),
    PLAIN.textstat_readability(min_sentence_length=None, max_sentence_length=None),
    ODD.textstat_readability(UNLISTED, intermediate=True),
    INAUGURAL.rows([1, 19, 39, 58]).textstat_readability(UNLISTED, min_sentence_length=each(1, 5)),
    R.nsyllable(WORDS, "en", use_names=BOTH),
    R.nsyllable(WORDS, syllable_dictionary=R.whole(R.named({"peace": 7, "nth": 1, "fire": 0}))),
    each(TOKS, PADDED).nsyllable(use_names=BOTH),
]

ERRORS = [
    PLAIN.textstat_readability("flesh"),
    TOKS.textstat_readability(),
    R.nsyllable(WORDS, "de"),
    R.nsyllable(WORDS, syllable_dictionary=R.named({"peace": 1.5})),
]

DIFFERENCES = [
    Difference("Syllables of newer words", R.nsyllable("EU"), R.nsyllable("UK")),
    Difference(
        "Syllables of tokens",
        R.tokens("peace now").nsyllable(syllable_dictionary=R.whole(R.named({"peace": 7}))),
        R.tokens("bababababababa now").nsyllable(),
    ),
]
