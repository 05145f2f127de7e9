"""Polarity and valence."""

import polisemi as ps
from validation.chain import R, each

HELPERS = {"formula_named": lambda name: getattr(ps, name), "only_column": lambda x: x.tolist()}

TEXTS = R.named(
    {
        "mixed": "Good, great, GOOD news, but not good enough and not bad; a fair result.",
        "sad": "Bad badly-run terrible  times",
        "none": "Nothing to see here.",
        "empty": "",
        "both": "good bad",
    }
)
KEYS = R.dictionary(
    {
        "up": ["good", "great*", "fair"],
        "down": ["bad*", "terrible"],
        "not up": "not good",
        "not down": "not bad",
        "flat": ["fair", "result"],
    }
)
TWO = KEYS.with_polarity({"pos": "up", "neg": "down"})
FIVE = KEYS.with_polarity({"neg": ["down", "not up"], "pos": ["up", "not down"], "neut": "flat"})
NESTED = R.dictionary({"up": {"a": "good", "b": "great"}, "down": "bad"}).with_polarity(
    {"pos": "up", "neg": "down"}
)
BY_KEY = KEYS.with_valence({"up": 1, "down": -1, "not up": -1, "flat": 0})
BY_WORD = KEYS.with_valence(
    {
        "up": [1.5, 1 / 3, 2],
        "down": R.named({"terrible": -4, "bad": -0.25}),
        "not down": 0.5,
        "flat": [2, 1e-7],
    }
)
TOKS = TEXTS.tokens()
PADDED = TOKS.tokens_remove(["news", "a"], padding=True)
INPUTS = each(TEXTS, TEXTS.corpus(), TOKS, PADDED, TOKS.dfm(), TOKS.dfm().dfm_weight("prop"))
FORMULAS = each(*map(R.formula_named, ["sent_logit", "sent_abspropdiff", "sent_relpropdiff"]))
POLES = R.tokens(["pos pos neg other", "neg", "other"]).dfm()

CASES = [
    INPUTS.textstat_polarity(each(TWO, FIVE), fun=FORMULAS),
    TOKS.textstat_polarity(each(NESTED, TWO), smooth=each(1, 0.1)),
    INPUTS.textstat_valence(each(BY_KEY, BY_WORD), normalization=each("dictionary", "all", "none")),
    TOKS.textstat_valence(each(BY_WORD.rows([0, 1]), KEYS.with_valence(R.named({"up": 2})))),
    each(KEYS, TWO, FIVE, TWO.with_polarity(None)).polarity(),
    each(KEYS, BY_KEY, BY_WORD, BY_KEY.with_valence(None)).valence(),
    each(FIVE, BY_WORD, TWO.with_valence({"up": 1})).printed(),
    POLES.sent_logit(smooth=each(0.5, 2)).only_column(),
    POLES.sent_abspropdiff().only_column(),
    POLES.sent_relpropdiff().only_column(),
]


ERRORS = [
    TOKS.textstat_polarity(each(KEYS, BY_KEY, TWO.rows([0]))),
    TOKS.textstat_valence(each(KEYS, TWO, BY_KEY.rows([3]))),
    KEYS.with_polarity(each({"pos": "up", "neg": "under"}, {"pos": "up", "minus": "down"})),
    KEYS.with_valence(each({"over": 1}, {"up": [1, 2]}, {"up": "high"})),
    NESTED.with_valence({"down": 1}),
]
