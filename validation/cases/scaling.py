"""Wordscores, wordfish and the affinity model."""

from typing import Any

import numpy as np

import polisemi as ps
from polisemi.models.affinity.influence import Influence, InfluenceSummary
from polisemi.models.affinity.prediction import AffinityPrediction
from validation.chain import BOTH, Difference, R, each
from validation.describe import describe

RECENT = R.data("data_corpus_inaugural").rows(list(range(50, 58)))
X = RECENT.tokens(remove_punct=True).dfm().dfm_trim(min_termfreq=45)
TEXTS = ["tax tax cuts now", "public services now now", "tax services war", "cuts cuts tax public"]
TINY = R.tokens(TEXTS).dfm()
GAPS = R.tokens([TEXTS[0], "", *TEXTS[1:], "zebra"]).dfm().rows([0, 1, 2, 3, 4])
OTHER = R.tokens(["now tax zebra tax", "public now", "services cuts cuts"]).dfm()
INTERVALS = each("none", "confidence")

SCORES = [-1.5, None, 2, None, 0.25, None, None, None]
POLES = [1, -1, None, None]
WORDSCORES = X.textmodel_wordscores(SCORES)
SMALL_SCORES = TINY.textmodel_wordscores(POLES)
PAIR = X.rows([0, 1])

LOGIT = PAIR.textmodel_wordscores([1, -1], scale="logit", smooth=1)
WITH_EMPTY = GAPS.textmodel_wordscores([1, None, -1, None, None])

WORDFISH = X.textmodel_wordfish()

CLASSES = ["b", None, "a", "a", None, "C", None, None]
AFFINITY = X.textmodel_affinity(CLASSES, exclude="the")
SIDES = ["right", "left", None, None]
SMALL_AFFINITY = TINY.textmodel_affinity(SIDES)
PREDICTED = each(AFFINITY, SMALL_AFFINITY).predict()
THREE = TINY.rows([0, 1, 3])
RATES = TINY.rows([0, 1]).dfm_weight("prop").by_feature()
RESAMPLES = RECENT.rows([0, 1, 2]).corpus_reshape().tokens().dfm().dfm_trim(min_termfreq=60)


@describe.register
def _(x: ps.WordfishModel) -> dict[str, object]:
    fields = "docs features dir dispersion priors theta beta psi alpha phi se_theta"
    return describe({name: getattr(x, name) for name in fields.split()})


@describe.register
def _(x: ps.WordscoresModel) -> dict[str, object]:
    return describe({"wordscores": x.wordscores, "y": x.y, "scale": x.scale})


@describe.register
def _(x: ps.AffinityModel) -> dict[str, object]:
    return describe({"smooth": x.smooth, "p": x.p, "support": x.support})


def _affinities(x: Any) -> dict[str, Any]:
    parts = {name: x[name] for name in ["coefficients", "se", "cov", "smooth", "support"]}
    return parts | {"cov": x["cov"].ravel("F")}


@describe.register
def _(x: AffinityPrediction) -> dict[str, object]:
    return describe(_affinities(x) | {"train": x["train"], "level": x["level"]})


@describe.register
def _(x: Influence) -> dict[str, object]:
    parts = {name: x[name] for name in ["count", "rate", "mode", "levels", "support"]}
    return describe({"norm": ps.as_matrix(x["norm"])} | parts)


@describe.register
def _(x: InfluenceSummary) -> dict[str, object]:
    return describe(dict(x, direction=x.to_pandas()["direction"]))


HELPERS = {
    "affinities": _affinities,
    "one_column": lambda x: np.array(x)[:, None],
    "by_feature": lambda x: ps.as_matrix(x).T,
    "spread": lambda x: x.to_numpy().ravel("F"),
}

CASES = [
    X.textmodel_wordscores(SCORES, smooth=each(0, 0.5)),
    TINY.textmodel_wordscores(POLES, smooth=each(0, 1)),
    TINY.dfm_tfidf().textmodel_wordscores(POLES),
    GAPS.textmodel_wordscores([1, 5, -1, None, None], smooth=each(0, 1)),
    PAIR.textmodel_wordscores(each([-1, 1], [7, 2]), scale="logit", smooth=each(0, 0.5)),
    TINY.rows([0, 1]).textmodel_wordscores([1, -1], scale="logit"),
    WORDSCORES.predict(se_fit=BOTH, interval=INTERVALS, rescaling=each("none", "mv")),
    WORDSCORES.predict(interval=INTERVALS, rescaling="lbg"),
    WORDSCORES.predict(interval="confidence", level=0.8, rescaling=each("none", "lbg", "mv")),
    SMALL_SCORES.predict(OTHER, interval=INTERVALS, rescaling=each("none", "lbg")),
    WORDSCORES.predict(X, force=BOTH),
    each(WORDSCORES, SMALL_SCORES).coef(),
    each(WORDSCORES, SMALL_SCORES).printed_after("Scale:"),
    each(WORDSCORES, SMALL_SCORES).summary(n=each(30, 3)).printed_after("Reference Document"),
    each(X, TINY, GAPS, X.dfm_weight("logcount"), PAIR).textmodel_wordfish(),
    X.textmodel_wordfish(dir=each([2, 1], [3, 8]), residual_floor=0.1),
    X.textmodel_wordfish(priors=each([2, 3, 1, 2], [1, 1, 0.1, 5]), abs_err=BOTH),
    X.textmodel_wordfish(tol=each([1, 1e-8], [1e-3, 0.1])),
    X.textmodel_wordfish(
        dispersion="quasipoisson",
        dispersion_level=each("feature", "overall"),
        dispersion_floor=each(0, 0.9),
    ),
    X.textmodel_wordfish(dispersion="quasipoisson", dispersion_floor=1, abs_err=True),
    WORDFISH.predict(se_fit=BOTH, interval=INTERVALS, level=each(0.95, 0.5)),
    WORDFISH.coef(margin=each("both", "documents", "features")),
    WORDFISH.printed_after("Dispersion:"),
    WORDFISH.summary(n=each(30, 2)).printed_after("Estimated Document"),
    X.textmodel_affinity(CLASSES, ref_smooth=each(0.5, 0), smooth=each(0.5, [1, 2, 3])),
    TINY.textmodel_affinity(SIDES, exclude=each("now", ["tax", "zebra"], [1, 3]), verbose=False),
    TINY.textmodel_affinity(SIDES, exclude=[True, False, False, False, True, False]),
    X.textmodel_affinity(CLASSES, smooth=each(0.5, 0.01, [1, 2, 3])).predict(level=0.9),
    TINY.textmodel_affinity(SIDES, ref_smooth=each(0, 2), exclude=each(None, "now")).predict(),
    GAPS.textmodel_affinity(["a", None, "b", None, None]).predict(),
    X.textmodel_affinity(CLASSES, smooth=each(0, [0, 1, 1])).predict().coef(),
    SMALL_AFFINITY.predict(OTHER.dfm_match(TINY.featnames())),
    RESAMPLES.bootstrap_dfm(3, seed=1).textmodel_affinity(["a", "b", None]).field("se").spread(),
    RATES.affinity(TINY.by_feature(), smooth=each(0.5, [1, 0.1]), verbose=False).affinities(),
    each(AFFINITY, SMALL_AFFINITY).printed_after("Training"),
    PREDICTED.residuals(type=each("response", "pearson")),
    PREDICTED.rstandard(),
    PREDICTED.influence(),
    PREDICTED.influence().summary(),
    PREDICTED.influence().printed(),
    AFFINITY.predict().influence().summary().printed(n=4),
    SMALL_AFFINITY.predict().influence(subset=[True, False, True, False]),
]

ERRORS = [
    TINY.textmodel_wordscores(each([1, 2], ["a", "b", "a", "b"])),
    TINY.rows([0]).textmodel_wordscores([1]),
    TINY.textmodel_wordscores([1, 2, 3, 4], scale=each("logit", "probit")),
    SMALL_SCORES.predict(OTHER, force=False),
    SMALL_SCORES.predict(rescaling="z"),
    TINY.dfm_remove("*").textmodel_wordfish(),
    TINY.textmodel_wordfish(priors=[1, 2]),
    TINY.textmodel_wordfish(tol=1),
    TINY.textmodel_wordfish(dir=[1, 9]),
    TINY.textmodel_wordfish(dispersion_floor=2),
    TINY.textmodel_affinity(["a", "b"]),
    TINY.textmodel_affinity(SIDES, smooth=each(-1, [1, 1, 1])),
    RATES.affinity(OTHER.dfm_remove("now").by_feature()),
]

DIFFERENCES = [
    Difference(
        "Rescaled errors",
        WORDSCORES.predict(se_fit=True, rescaling="lbg"),
        WORDSCORES.predict(interval="confidence", rescaling="lbg").interval_errors(),
    ),
    Difference(
        "Anchors among new documents",
        SMALL_SCORES.predict(TINY.rows([2, 3]), rescaling="mv"),
        SMALL_SCORES.predict(rescaling="mv").tail_of(2),
    ),
    Difference(
        "Logit positions",
        LOGIT.predict(X, se_fit=True),
        LOGIT.with_named_scores().predict(X, se_fit=True),
    ),
    Difference("No scored word", WITH_EMPTY.predict(), WITH_EMPTY.predict().missing_at(2)),
    Difference(
        "Wordfish that breaks down",
        X.textmodel_wordfish(dispersion="quasipoisson", abs_err=True),
        None,
    ),
    Difference(
        "Influence of every word",
        THREE.dfm_remove("war").textmodel_affinity(SIDES[:3]).predict().influence().field("rate"),
        THREE.textmodel_affinity(SIDES[:3]).predict().influence().field("rate"),
    ),
    Difference("One reference score", TINY.textmodel_wordscores([1, 1, None, None]), None),
    Difference(
        "Affinities of a vector",
        RATES.affinity([2, 1, 1, 0, 3, 0]).field("coefficients").spread(),
        RATES.affinity(R.one_column([2, 1, 1, 0, 3, 0])).field("coefficients").spread(),
    ),
    Difference(
        "Affinities by position",
        SMALL_AFFINITY.predict(TINY.cells([0, 1, 2, 3], [5, 4, 3, 2, 1, 0])).coef(),
        SMALL_AFFINITY.predict().coef(),
    ),
]
