"""Cases on which R is plainly wrong. docs/differences.md explains each."""

from validation.cases.inputs import KEYS, NESTED, SPEECHES, TOKS
from validation.chain import Call, Difference, R

QUICK = {"max_iter": 100, "seed": 1}
CASED = R.tokens(["tax taxes bank", "War war army"]).dfm(tolower=False)
GAPPED = R.tokens(["none", "tax war war", "tax tax tax war"])
BOTH_KEYS = R.dictionary({"t": "tax", "w": "war"})
SENTENCES = R.corpus(R.named({"a": "One. Two.", "b": "Three. Four."})).corpus_reshape()
HINDI_TAG = "#\u092d\u093e\u0930\u0924"


def _seeds(words: dict[str, str], **options: object) -> Call:
    seeds = R.dictionary(words, tolower=False)
    return CASED.textmodel_seededlda(seeds, **QUICK, **options).field("seeds")


DIFFERENCES = [
    Difference(
        "Seed patterns",
        _seeds({"eco": "^tax", "mil": "army"}, valuetype="regex"),
        _seeds({"eco": "tax*", "mil": "army"}),
    ),
    Difference(
        "Seed patterns",
        _seeds({"eco": "tax*", "mil": "army"}, valuetype="fixed", allow_unseeded=True),
        _seeds({"eco": "zebra", "mil": "army"}, allow_unseeded=True),
    ),
    Difference("Topics without seeds", _seeds({"eco": "tax", "env": "climat*"}), None),
    Difference("Fractional counts", CASED.scaled(0.5).textmodel_lda(2, **QUICK), None),
    Difference(
        "YAML words",
        R.dictionary(file=R.yaml("NO: [Norway, Oslo]\nvote: [yes, no, aye]")),
        R.dictionary({"NO": ["Norway", "Oslo"], "vote": ["yes", "no", "aye"]}),
    ),
    Difference(
        "YAML words", R.dictionary(file=R.yaml("year: [1989]")), R.dictionary({"year": "1989"})
    ),
    Difference(
        "Dictionaries within lists",
        R.dictionary({"all": R.dictionary(NESTED)}),
        R.dictionary({"all": NESTED}),
    ),
    Difference("Lists without brackets", R.dictionary(file=R.yaml("eco: tax, bank")), None),
    Difference("Argument names", R.tokens("vote 12 $", remove_number=True), None),
    Difference("Argument names", R.tokens("vote !", remove_punctuation=True), None),
    Difference("Tags before marks", R.tokens(HINDI_TAG).as_character(), R.value(HINDI_TAG)),
    Difference("Tags before marks", R.tokens("#vote\u200e").as_character(), R.value("#vote")),
    Difference(
        "Signs in globs",
        R.as_tokens([["a+b", "aab", "wow!"]]).tokens_keep("*a+b*").types(),
        R.value("a+b"),
    ),
    Difference(
        "Signs in globs", R.as_tokens([["wow!"]]).tokens_keep("*!").types(), R.value("wow!")
    ),
    Difference(
        "Ignored options",
        SPEECHES.corpus_reshape(use_docvars=False),
        SPEECHES.with_docvars(None).corpus_reshape(),
    ),
    Difference(
        "Ignored options",
        R.tokens([["a", "!"]], remove_punct=True, padding=True),
        R.as_tokens([["a", "!"]]).tokens(remove_punct=True, padding=True),
    ),
    Difference(
        "Joining reordered sentences",
        SENTENCES.rows([2, 3, 0, 1]).corpus_reshape("documents").as_character(),
        R.named({"b": "Three.  Four.", "a": "One.  Two."}),
    ),
    Difference(
        "Appended keys",
        TOKS.tokens_lookup(KEYS, append_key=True).types(),
        TOKS.tokens_lookup(KEYS, append_key=True).rows([0, 1, 2, 3]).types(),
    ),
    Difference("Unused types", R.tokens("c").tokens_remove("c").types(), R.tokens("").types()),
    Difference(
        "Lookups that match nothing",
        CASED.dfm_lookup(R.dictionary({"k": "zebra"}), nomatch="rest").featnames(),
        R.value(["k", "rest"]),
    ),
    Difference(
        "Compounds of padding",
        R.tokens("a ! c", remove_punct=True, padding=True).tokens_compound("", window=1),
        R.tokens("a ! c", remove_punct=True, padding=True),
    ),
    Difference(
        "Joining reordered sentences",
        SENTENCES.corpus_reshape("documents").rows([1, 0]).corpus_trim().as_character(),
        R.named({"b": "Three.  Four.", "a": "One.  Two."}),
    ),
    Difference("Shares given as counts", CASED.dfm_trim(max_docfreq=0.9), None),
    Difference(
        'Newsmap\'s `label="max"`',
        GAPPED.dfm().textmodel_newsmap(GAPPED.tokens_lookup(BOTH_KEYS).dfm(), label="max"),
        GAPPED.dfm().textmodel_newsmap(R.tokens(["", "war", "tax"]).tokens_lookup(BOTH_KEYS).dfm()),
    ),
    Difference(
        "Newsmap's documents", GAPPED.dfm().textmodel_newsmap(GAPPED.dfm().rows([2, 1, 0])), None
    ),
]
