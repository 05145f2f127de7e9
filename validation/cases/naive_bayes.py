"""Naive Bayes: fitting, predicting and printing."""

import polisemi as ps
from validation.cases.inputs import SPEECHES
from validation.chain import BOTH, Difference, R, each
from validation.describe import describe

TEXTS = ["tax tax budget now", "war army now", "tax war", "", "army army navy fortifications"]
TINY = R.tokens(TEXTS).dfm()
CLASSES = ["eco", "Def", None, "eco", "def"]
MODEL = TINY.textmodel_nb(CLASSES)
OTHER = R.tokens(["navy tax zebra", "", "zebra", "now now"]).dfm()
LONG = R.data("data_corpus_inaugural").rows(list(range(8))).tokens().dfm().dfm_trim(min_termfreq=25)
PRESIDENTS = LONG.textmodel_nb(LONG.docvars("President"))
PRIORS, DISTRIBUTIONS = each("uniform", "docfreq", "termfreq"), each("multinomial", "Bernoulli")
TYPES = each("class", "probability", "logposterior")
LABELS = each(
    CLASSES,
    [2, 10, 10, None, 2.5],
    [True, False, True, None, False],
    R.factor(["b", "a", "a", "a", "b"], ["z", "b", "a"]),
)


@describe.register
def _(x: ps.NaiveBayesModel) -> dict[str, object]:
    return describe({f: getattr(x, f) for f in ["y", "distribution", "smooth", "priors", "param"]})


HELPERS = {"printed_after": lambda x, start: repr(x).partition(start)[2]}

CASES = [
    TINY.textmodel_nb(CLASSES, smooth=each(1, 0.5, 0), prior=PRIORS, distribution=DISTRIBUTIONS),
    TINY.textmodel_nb(LABELS, prior=PRIORS, distribution=DISTRIBUTIONS),
    TINY.dfm_tfidf().textmodel_nb(CLASSES, distribution=DISTRIBUTIONS),
    TINY.textmodel_nb(LABELS, prior=PRIORS, distribution=DISTRIBUTIONS).predict(type=TYPES),
    TINY.textmodel_nb(["a", "b", None, "a", "b"], smooth=0, distribution=DISTRIBUTIONS).predict(
        type=TYPES
    ),
    LONG.textmodel_nb(LONG.docvars("President"), distribution=DISTRIBUTIONS).predict(type=TYPES),
    MODEL.predict(OTHER, type=TYPES, force=True),
    MODEL.predict(OTHER.dfm_match(TINY.featnames()), force=BOTH),
    MODEL.coef(),
    each(MODEL, PRESIDENTS).summary().printed_after("Class Priors:"),
    PRESIDENTS.summary(n=each(1, 9, -60)).printed_after("Class Priors:"),
]

ERRORS = [
    TINY.textmodel_nb(each(["a"] * 5, ["a", None, None, None, None])),
    TINY.dfm_remove("*").textmodel_nb(CLASSES),
    TINY.textmodel_nb(CLASSES, prior="flat"),
    SPEECHES.textmodel_nb(CLASSES),
    MODEL.predict(OTHER),
    MODEL.predict(type="response"),
]

DIFFERENCES = [
    Difference("Recycled classes", TINY.textmodel_nb(["a", "b"]), None),
    Difference("Negative smoothing", TINY.textmodel_nb(CLASSES, smooth=-1), None),
]
