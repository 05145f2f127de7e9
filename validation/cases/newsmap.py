"""Newsmap and wordmap: fitting, predicting and scoring."""

import polisemi as ps
from polisemi.models.base import ModelSummary
from validation.cases.inputs import COUNTS, SEEDS, SENTENCES, TOKS
from validation.chain import BOTH, R, each
from validation.describe import describe

LABELS = SENTENCES.tokens_lookup(SEEDS).dfm()
MODEL = COUNTS.textmodel_newsmap(LABELS)
WITH_UNUSED = SENTENCES.tokens_lookup(
    R.dictionary({"war": "war*", "never": "zebra", "once": "nursery", "god": "god"})
).dfm()
TINY = R.tokens(["tax tax war", "war army", "tax war god", "god"])
TINY_LABELS = TINY.tokens_lookup(R.dictionary({"t": "tax", "w": "war", "g": "god"})).dfm()
PREDICTED = ["a", "b", None, "b", "z", "a", "c"]
TRUE = ["a", "a", "b", "b", "c", None, "d"]

WORDMAP = COUNTS.textmodel_wordmap(LABELS)
MODELS = each(MODEL, WORDMAP)
FEW = COUNTS.dfm_trim(min_termfreq=12)
EVEN = R.tokens(["tax", "war", "god", "", *["tax war god", "tax war", "war god"] * 4]).dfm()
EVEN_MODEL = EVEN.rows([0, 1, 2]).textmodel_newsmap(EVEN.rows([0, 1, 2]))
UNNAMED = R.frame({"t": [1, 0, 1, 0], "w": [0, 2, 1, 0]})
JOINED = R.tokens(["Free_Trade tax", "cold_war army"]).dfm(tolower=False)


@describe.register
def _(x: ps.WordmapModel) -> dict[str, object]:
    fields = {name: getattr(x, name) for name in ["model", "weight", "entropy", "feature"]}
    return describe(fields | {"boolean": x.boolean, "class": x.class_})


@describe.register
def _(x: ModelSummary) -> dict[str, object]:
    return describe({"fields": list(x), "printed": repr(x).partition("Labels:")[2]})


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
    R.accuracy(PREDICTED, TRUE).summary(),
    MODEL.predict().accuracy(MODEL.predict(rescale=True)).summary(),
    EVEN_MODEL.predict(EVEN, rank=each(1, 2, 3), confidence=BOTH, seed=each(1, 2)),
    # The second call shows how far the first one moved the stream.
    R.accuracy(
        EVEN_MODEL.predict(EVEN, min_conf=each(-9, 0.1), rank=each(1, 2), seed=R.stream(3)),
        EVEN_MODEL.predict(EVEN, seed=R.stream(3)),
    ),
    WORDMAP,
    TINY.dfm().textmodel_wordmap(each(TINY_LABELS.as_matrix(), UNNAMED)),
    TINY.dfm().textmodel_newsmap(each(TINY_LABELS.as_matrix(), UNNAMED)),
    FEW.textmodel_wordmap(LABELS, smooth=each(0, 0.5, 2), boolean=BOTH, old=BOTH),
    FEW.textmodel_wordmap(
        WITH_UNUSED, drop_label=BOTH, residual=BOTH, entropy=each("global", "local", "average")
    ),
    TINY.dfm().textmodel_wordmap(TINY_LABELS, label=each("all", "max"), residual=BOTH),
    FEW.textmodel_wordmap(LABELS, residual=True, residual_name="none", verbose=False),
    FEW.textmodel_wordmap(LABELS.dfm_keep("zebra"), residual=True),
    WORDMAP.predict(confidence=True, rank=each(1, 2), min_conf=0.3, seed=1),
    WORDMAP.predict(TOKS.dfm(), type="all", rescale=BOTH, min_n=each(0, 5)),
    WORDMAP.coef(n=5, select=each(None, "faith")),
    MODELS.summary(),
    EVEN.textmodel_wordmap(EVEN).summary(n=3),
    MODELS.as_list(),
    MODELS.as_list(n=3, select=["faith", "world"]),
    MODELS.as_dictionary(),
    MODELS.as_dictionary(n=30, select="world"),
    JOINED.textmodel_wordmap(JOINED).as_dictionary(separator=each(None, " ")),
]

ERRORS = [
    FEW.textmodel_wordmap(LABELS.rows([0, 1])),
    FEW.textmodel_wordmap(LABELS.dfm_keep("zebra")),
    FEW.dfm_keep("zebra").textmodel_wordmap(LABELS),
    FEW.textmodel_wordmap(LABELS, smooth=-1),
    MODELS.predict(rank=4),
    MODELS.coef(select="zebra"),
]
