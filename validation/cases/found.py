"""One case for each kind of mismatch that random chains or real corpora have turned up."""

import numpy as np

import polisemi as ps
from validation.cases.inputs import KEYS, TOKS
from validation.chain import BOTH, Difference, R, each

LINES = R.tokens("the tax\nrose a\nb tab\n ta\n", what="fastestword")
NAMES = [
    "Whig",
    "none",
    "C\xf4te",
    "Cuba",
    "Costa",
    "_x",
    "a b",
    "ab",
    "10",
    "9",
    "\u0141\xf3d\u017a",
]
HALVED = R.tokens(["a a a a b b", "b b"]).dfm().scaled(0.5)
HELPERS = {
    "log1p": np.log1p,
    "by_both": lambda x, *names: (ps.dfm_group if isinstance(x, ps.Dfm) else ps.tokens_group)(
        x, names
    ),
}

CASES = [
    # Wildcards and line ends inside tokens.
    LINES.tokens_keep(each("*a*", "*o*", "t*e", "*b*", "a?b", "ta?", "ta*", "*b")).as_character(),
    # Types are tidied even if nothing is split.
    TOKS.tokens_lookup(KEYS).tokens_split("~"),
    # Runs of two or three Myanmar, Lao or Khmer characters.
    R.tokens(
        "\u101c\u1010\u1030 \u1005\u105e\u1005 \u101a\u1019\u103a \u1007\u1000 "
        "a\u1007\u1000\u102f. \u0e81\u0ea1\u0eb2 \u0e81\u0e81 \u1780\u1780 \u1780\u1793\u17c5",
        what=each("word", "word1"),
    ),
    # Alphabetical order of text with capitals, accents and signs.
    R.accuracy(NAMES, NAMES),
    R.tokens(NAMES).assign(group=NAMES).dfm().textstat_frequency(groups=R.docvar("group")),
    R.dictionary(
        file=R.yaml("%\n1\tk\n%\nb\t1\nB*\t1\na\t1\n\xe9\t1\n"), format="LIWC", tolower=False
    ),
    # R's own functions on a dfm.
    TOKS.dfm().sum(),
    each(TOKS.dfm().max(), TOKS.dfm().min()),
    TOKS.dfm().dfm_tfidf().round(2).as_matrix(),
    TOKS.dfm().log1p().as_matrix(),
    TOKS.dfm().cells([0, 1], [0, 1]).with_featnames(["p", "p"]),
    TOKS.dfm().by_both("iso", "party").as_matrix(),
    R.data("data_corpus_inaugural").tokens().by_both("Party", "President").ntoken(),
    # The margin of a boolean fcm.
    R.tokens(["a a b ! a", "b b"], remove_punct=True, padding=BOTH).fcm(count="boolean", tri=BOTH),
]

DIFFERENCES = [
    Difference(
        "Forced weights",
        HALVED.dfm_weight("logcount").dfm_weight("logave", force=True).as_matrix(),
        HALVED.dfm_weight("logcount").as_matrix().as_dfm().dfm_weight("logave").as_matrix(),
    ),
]
