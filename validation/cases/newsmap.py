"""Newsmap: fitting, predicting and scoring."""

from validation.cases.inputs import COUNTS, SEEDS, SENTENCES, TOKS
from validation.chain import BOTH, R, each

LABELS = SENTENCES.tokens_lookup(SEEDS).dfm()
MODEL = COUNTS.textmodel_newsmap(LABELS)
WITH_UNUSED = SENTENCES.tokens_lookup(
    R.dictionary({"war": "war*", "never": "zebra", "once": "nursery", "god": "god"})
).dfm()
TINY = R.tokens(["tax tax war", "war army", "tax war god", "god"])
TINY_LABELS = TINY.tokens_lookup(R.dictionary({"t": "tax", "w": "war", "g": "god"})).dfm()
PREDICTED = ["a", "b", None, "b", "z", "a", "c"]
TRUE = ["a", "a", "b", "b", "c", None, "d"]

CASES = [
    COUNTS.textmodel_newsmap(LABELS, smooth=each(1, 0.1, 0), boolean=BOTH),
    COUNTS.textmodel_newsmap(
        WITH_UNUSED, drop_label=BOTH, entropy=each("none", "global", "local", "average")
    ),
    COUNTS.rows(list(range(40))).textmodel_newsmap(LABELS.rows(list(range(40))), verbose=False),
    TINY.dfm().textmodel_newsmap(TINY_LABELS, label=each("all", "max")),
    MODEL.predict(confidence=BOTH, rank=each(1, 2, 3)),
    MODEL.predict(type=each("top", "all"), rescale=BOTH, min_n=each(0, 5)),
    MODEL.predict(min_conf=0.3, confidence=BOTH),
    MODEL.predict(newdata=each(TOKS.dfm(), TINY.dfm()), type=each("top", "all")),
    COUNTS.textmodel_newsmap(LABELS, entropy="average").predict(type="all"),
    MODEL.coef(),
    MODEL.coef(n=each(0, 3, 999), select=each(None, ["faith", "economy"])),
    COUNTS.textmodel_newsmap(WITH_UNUSED, entropy="local").coef(5),
    COUNTS.afe(each(LABELS, WITH_UNUSED), smooth=each(1, 0.5, 0)),
    R.accuracy(PREDICTED, each(TRUE, R.factor(TRUE, ["d", "x", "c", "b", "a"]))),
    R.accuracy([1, 2, 10, 10], [10, 2, 1, 10]),
    MODEL.predict().accuracy(MODEL.predict(rescale=True)),
]
