"""Making dictionaries, and taking them apart."""

from validation.cases.inputs import KEYS, NESTED
from validation.chain import BOTH, R, each

MIXED = {
    "a": {"": ["Own", "own"], "b": [" x ", "y", "y"], "c": {"b": "z"}},
    "d": {"b": "w"},
    "e": [],
}
YAML = """\
# A comment
economy:
  - Tax*
  - "*ism"
  - free_trade
world:
  east: [Japan, 'Viet Nam']
  west:
    - [Caf\u00e9]
    - note: [nested]
single: word
empty:
shared: &shared [a, b]
again: *shared
"""

WORD_TABLE = R.frame(
    {
        "word": ["Gain", "loss", "free_trade", "Gain", "tie"],
        "sentiment": ["pos", "neg", "pos", "pos", None],
    }
)
UNSPLIT = R.dictionary({"a": {"b": ["\u65e5\u672c\u7d4c\u6e08*", "pro-eu"], "": "yes,no"}})

CASES = [
    R.dictionary(each(NESTED, MIXED), tolower=BOTH),
    R.dictionary(NESTED, levels=each(1, 2, 3, [1, 2], [2, 3], [1, 3])),
    R.dictionary(MIXED, levels=each(1, 2, [2, 3])),
    R.dictionary({"a": ["x_y", "p q"]}, separator="_"),
    R.dictionary(R.dictionary(NESTED, tolower=False)),
    R.dictionary(
        {"id": ["\u5370\u5ea6\u5c3c\u897f\u4e9a*", "*\u65e5\u672c\u7d4c\u6e08?", "a,b"]},
        tokenize=True,
    ),
    R.dictionary(file=R.yaml(YAML), tolower=BOTH, separator=each(" ", "_")),
    R.dictionary(file=R.yaml(YAML), format="YAML", encoding="utf-8", levels=2),
    KEYS.as_list(),
    each(KEYS, R.dictionary(MIXED)).as_list(flatten=True, levels=each(1, 2, [1, 2, 3], [1, 3])),
    KEYS.rows(each(0, [2, 1], ["conflict", "world"])),
    KEYS.field(each("world", "Economy")),
    KEYS.rows(each([2], [True, False, True, False])),
    KEYS.with_meta({"title": "Keys"}).rows(0).meta(),
    KEYS.with_meta({"title": "Keys"}).field("world").meta(),
    R.dictionary(MIXED).field(each("a", "d", "e")),
    each(KEYS, R.dictionary(MIXED)).flatten_dictionary(),
    each(KEYS, R.dictionary(MIXED)).flatten_dictionary(each(1, 2, [1, 3], 9)),
    R.dictionary({"a": {"b": "x", "c": ["x", "y"]}}).flatten_dictionary(levels=1),
    R.as_dictionary(each(KEYS, NESTED)),
    R.as_dictionary({"a": "X_Y"}, separator="_", tolower=BOTH),
    WORD_TABLE.as_dictionary(),
    WORD_TABLE.as_dictionary(format="tidytext", separator="_", tolower=BOTH),
    R.frame(
        {
            "word": ["a", "b", "c"],
            "sentiment": R.factor(["pos", "neg", "pos"], ["pos", "unused", "neg"]),
        }
    ).as_dictionary(),
    R.frame({"word": [1, 2, 3], "sentiment": [10, -1, 2.5]}).as_dictionary(),
    R.frame(
        {"word": ["a", "b"], "sentiment": [True, False], "lexicon": ["x", "y"]}
    ).as_dictionary(),
    UNSPLIT.dictionary_tokenize(),
    UNSPLIT.dictionary_tokenize(what=each("word", "fastestword")),
    UNSPLIT.dictionary_tokenize(split_hyphens=True, remove_punct=BOTH),
]

ERRORS = [
    R.as_dictionary("tax"),
    R.frame({"word": ["a"], "value": [1]}).as_dictionary(),
    R.frame({"word": ["a"], "sentiment": [None]}).as_dictionary(),
    WORD_TABLE.as_dictionary(format="wide"),
    KEYS.dictionary_tokenize(),
    KEYS.flatten_dictionary(0),
    R.flatten_dictionary(NESTED),
]
