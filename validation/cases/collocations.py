"""textstat_collocations(), and its table as a pattern."""

import math

from validation.cases.inputs import INAUGURAL, PADDED, SPEECHES, TOKS
from validation.chain import BOTH, Difference, R, each

TEXTS = [
    "Capital gains tax, capital gains tax rate and the capital gains tax rate cut.",
    "The UN Security Council and the un security council: a a a a b a a",
    "",
    "gains",
    "tax rate cut -- tax rate cut ... the 10 % tax rate, the 10 % tax",
]
WORDS = R.tokens(TEXTS)
GAPPED = WORDS.tokens_remove(["the", "and", "b"], padding=True)
ADDRESS = INAUGURAL.rows([43]).tokens()
FOUND = WORDS.textstat_collocations(size=[2, 3])

CASES = [
    each(WORDS, GAPPED).textstat_collocations(
        size=each(2, 3, 4, 5, [2, 3], [5, 2], [2, 3, 4, 5]), min_count=each(1, 2)
    ),
    WORDS.textstat_collocations(size=[2, 3], smoothing=each(0, 1, 0.25), tolower=BOTH),
    WORDS.textstat_collocations(method="lambda", min_count=each(0, 2.5, 3, 99)),
    WORDS.textstat_collocations(size=each(6, 8, [2, 7]), min_count=1),
    each(WORDS, R.corpus(TEXTS), TEXTS).textstat_collocations(
        remove_punct=True, remove_numbers=True, padding=BOTH
    ),
    R.corpus(TEXTS).textstat_collocations(recursive=BOTH),
    each(SPEECHES, TOKS, PADDED).textstat_collocations(min_count=1),
    R.tokens(each("", "one", ". , !")).textstat_collocations(min_count=1),
    R.as_tokens([["a", "?!", "b", "a", "b", "a b", "a"]]).textstat_collocations(min_count=1),
    ADDRESS.textstat_collocations(size=[2, 3, 4, 5]),
    ADDRESS.tokens_remove(R.stopwords("en"), padding=True).textstat_collocations(size=[2, 3]),
    FOUND.table_attribute("types"),
    FOUND.table_classes(),
    each(FOUND, WORDS, WORDS.dfm().textstat_frequency()).is_collocations(),
    FOUND.phrase(),
    WORDS.tokens_compound(each(FOUND, FOUND.phrase(), FOUND.head(2)), join=BOTH),
    WORDS.tokens_compound(FOUND.textstat_select("*tax*")),
    WORDS.tokens_select(FOUND, each("keep", "remove")),
]

ERRORS = [
    WORDS.textstat_collocations(size=each(1, [1, 2])),
    WORDS.textstat_collocations(method="dice"),
    WORDS.dfm().textstat_collocations(),
]

DIFFERENCES = [
    Difference(
        "Repeated sizes",
        WORDS.textstat_collocations(size=[2, 2]),
        WORDS.textstat_collocations(size=2),
    ),
    Difference(  # of the 512 cells, one is 3, two are 2 and the rest are 1
        "Long collocations",
        R.tokens(["a b c d e f g h i"] * 2 + ["a z z z z z z z z", "z z z z z z z z i"])
        .textstat_collocations(size=9, smoothing=1)
        .table_column("lambda"),
        R.value(math.log(3 * 2 * 2)),
    ),
]
