"""Logistic regression and the linear SVM: fitting, predicting and printing."""

import polisemi as ps
from validation.chain import BOTH, Difference, R, each
from validation.describe import describe


def _sentences(speeches: list[int], least: int) -> tuple[object, object]:
    x = R.data("data_corpus_inaugural").rows(speeches).corpus_reshape().tokens().dfm()
    return x.dfm_trim(min_termfreq=least), x.docvars("President")


TWO, OF_TWO = _sentences([43, 57], 12)
THREE, OF_THREE = _sentences([43, 47, 57], 25)
SHORT = {"nfolds": 4, "nlambda": 12, "lambda_min_ratio": 0.05, "seed": 1}
BINOMIAL = TWO.textmodel_lr(OF_TWO.spelt(), **SHORT)
MULTINOMIAL = THREE.textmodel_lr(OF_THREE.spelt(), **SHORT)
MODELS = each(BINOMIAL, MULTINOMIAL)

TEXTS = ["tax tax budget now", "war army now", "tax war", "", "army army navy", "budget navy"]
TINY = R.tokens(TEXTS).dfm()
OTHER = R.tokens(["navy tax tax zebra", "we the people", "war war"]).dfm()
CLASSES = ["eco", "def", None, "eco", "def", "eco"]
SVM = TINY.textmodel_svmlin(CLASSES, intercept=False)


@describe.register
def _(x: ps.LogisticModel) -> dict[str, object]:
    # Where a path stalls depends on rounding, so its last steps are left out.
    path = {name: list(x.lrfitted[name])[:50] for name in ["lambda", "cvm", "cvsd"]}
    path |= {name: x.lrfitted[name] for name in ["lambda.min", "lambda.1se"]}
    names = {name: getattr(x, name) for name in ["algorithm", "type", "classnames"]}
    fitted = {"features": list(x.data.features), "probability": x.predict(type="probability")[:9]}
    return describe(names | path | fitted)


@describe.register
def _(x: ps.SvmlinModel) -> dict[str, object]:
    return describe({"y": x.y, "weights": x.weights, "intercept": x.intercept})


HELPERS = {
    "spelt": lambda x: x.astype(str),
    "realigned": lambda x: x,
    "cycled": lambda x, values: (values * len(x))[: len(x)],
}


def _binomial(**options: object) -> object:
    return TWO.textmodel_lr(OF_TWO.spelt(), **SHORT | options)


CASES = [
    TWO.textmodel_lr(OF_TWO.spelt(), seed=each(1, 2)),
    THREE.textmodel_lr(OF_THREE.spelt(), seed=1, nfolds=3),
    _binomial(type_measure=each("deviance", "class", "auc", "mse", "mae")),
    THREE.textmodel_lr(OF_THREE.spelt(), type_measure=each("class", "mse", "mae"), **SHORT),
    _binomial(alpha=each(0, 0.5)),
    _binomial(standardize=BOTH, intercept=BOTH),
    _binomial(foldid=TWO.cycled([1, 2, 3]), lambda_=[0.01, 0.2, 0.05], thresh=1e-10),
    _binomial(weights=TWO.cycled([1, 2, 0.5])),
    _binomial(nfolds=60),
    TWO.textmodel_lr(TWO.cycled(each([10, 2, None], [True, False, False])), **SHORT),
    MODELS.predict().spelt(),
    MODELS.predict(OTHER, type="probability", force=True, s=each("lambda.1se", "lambda.min", 0.03)),
    MODELS.coef(),
    MODELS.printed_after("training documents"),
    MODELS.summary(n=0).field(each("lambda min", "lambda 1se")),
    TINY.textmodel_svmlin(each(CLASSES, [2, 10, 10, None, 2, 2]), intercept=False, center=BOTH),
    TINY.textmodel_svmlin(
        CLASSES, intercept=BOTH, lambda_=each(1, 0.01, 30), cp=1, cn=1
    ).realigned(),
    TINY.dfm_remove("now").textmodel_svmlin(list("abbaba"), intercept=False, scale=False),
    TINY.dfm_select(["tax", "war", "army"]).textmodel_svmlin(CLASSES, intercept=False, scale=True),
    TWO.textmodel_svmlin(OF_TWO).realigned().predict().spelt(),
    SVM.predict(OTHER, type="class", force=True).spelt(),
    SVM.coef(),
    SVM.summary(n=each(3, 30)).printed_after("Estimated Feature Scores:"),
]

ERRORS = [
    TINY.textmodel_lr(each(["a"] * 6, list("aaaaab"))),
    _binomial(nfolds=2),
    _binomial(lambda_=[0.1]),
    BINOMIAL.predict(OTHER, force=False),
    TINY.textmodel_svmlin(each(["a"] * 6, list("abcabc"))),
    SVM.predict(OTHER),
    SVM.predict(type="probability"),
]

SHIFTED = TINY.textmodel_svmlin(CLASSES)
DIFFERENCES = [
    Difference("Weights of an SVM", SHIFTED, SHIFTED.realigned()),
    Difference(
        "Costs of an SVM",
        TINY.textmodel_svmlin(CLASSES, intercept=False, cp=4, cn=4),
        TINY.textmodel_svmlin(CLASSES, intercept=False, lambda_=0.25),
    ),
]
