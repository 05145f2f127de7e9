"""LSX: latent semantic scaling, context words, and scores over time."""

import numpy as np
import pandas as pd

import polisemi as ps
from validation.chain import BOTH, Difference, R, each
from validation.describe import describe

WORDS = (
    R.data("data_corpus_inaugural")
    .rows([2, 3, 6])
    .corpus_reshape()
    .tokens(remove_punct=True)
    .tokens_remove(R.stopwords("en"))
)
X = WORDS.dfm().dfm_trim(min_termfreq=8)
POLES = R.named({"peace": 1, "nation*": 0.5, "zebra": 1, "war": -1, "foreign": -2})
TERMS = ["gov*", "peace", "people", "c*"]
FITTED = X.textmodel_lss(POLES, TERMS, 6, include_data=True)
NEW = R.tokens(["good good war", "tax fine fair fair", "", "zebra", "bad", "war zebra army"]).dfm()

VECTORS = R.word_vectors(["good", "goods", "fine", "fair", "bad", "war", "army", "tax"], 6)
SEEDS = R.named({"good*": 1, "fair": 1, "bad": -1, "war": -1})
MODEL = VECTORS.as_textmodel_lss(SEEDS)
ONE_POLE = VECTORS.as_textmodel_lss(["good*", "fair"], ["f*", "war", "tax"])
SCORES = R.named({"good": 0.5, "war": -1.25, "fair": 0.5, "tax": 0}).as_textmodel_lss()
GROUPS = {"up": ["good*", "fair play", "good*"], "down": ["bad"], "more": {"a": "x", "b": ["y z"]}}
SIMILARITIES = each(
    "cosine", "correlation", "jaccard", "ejaccard", "dice", "edice", "hamann", "simple matching"
)
TEXT = R.data("data_corpus_inaugural").rows([6, 7]).tokens(remove_punct=True, padding=True)
DATED = R.dated_scores(90)


@describe.register
def _(x: ps.LssModel) -> dict[str, object]:
    fields = [
        "beta",
        "k",
        "slice",
        "frequency",
        "seeds_weighted",
        "similarity",
        "concatenator",
        "type",
    ]
    sizes = None if x.embedding is None else (x.embedding**2).sum()
    parts = {name: getattr(x, name) for name in fields}
    return describe(parts | {"sizes": sizes, "data": list(x.data.shape)})


def _word_vectors(words: list[str], k: int) -> pd.DataFrame:
    cells = np.sin(np.arange(1.0, k * len(words) + 1) ** 2).round(2)
    return pd.DataFrame(np.where(abs(cells) < 0.3, 0, cells).reshape(-1, k).T, columns=words)


def _dated_scores(n: int) -> pd.DataFrame:
    i = np.arange(1, n + 1)
    days = pd.Timestamp("2019-12-31") + pd.to_timedelta(i * i % 397, "D")
    fit = np.where(i == 7, np.nan, np.sin(i * i % 397 / 50) + np.cos(i))
    sides = {"party": np.where(i % 2, "b", "a"), "early": i <= n / 2}
    return pd.DataFrame({"date": days, "day": days, "fit": fit, "twice": 2 * fit} | sides)


def _crowded_scores(n: int, days: int) -> pd.DataFrame:
    i = np.arange(1, n + 1)
    day = (i + i // 7 * (i % 3)) % days
    dates = pd.Timestamp("2020-01-01") + pd.to_timedelta(day, "D")
    return pd.DataFrame({"date": dates, "fit": 1 + np.sin(day / 5) + np.cos(i)})


HELPERS = {
    "crowded_scores": _crowded_scores,
    "word_vectors": _word_vectors,
    "dated_scores": _dated_scores,
    "curve": lambda x, digits=12: x.assign(date=x["date"].dt.strftime("%Y-%m-%d")).round(digits),
    "marked_svd": lambda x: x,
    "polarity_without": lambda x, word: x[word],
    "clusters_drawn": lambda x: [int(row["cluster"]) for row in x.data["values"]],
}

CASES = [
    X.textmodel_lss(POLES, k=5),
    X.textmodel_lss(each(POLES, ["peace", "n*"], R.dictionary({"a": "peace"})), TERMS, 5),
    X.textmodel_lss(POLES, R.named({"war": 2, "people": 0.5, "peace": 0}), 5),
    X.textmodel_lss(POLES, TERMS, 6, slice=each(3, [2, 4, 5]), nested_weight=BOTH),
    X.textmodel_lss(POLES, TERMS, 5, weight=each("prop", "logcount", "boolean")),
    X.textmodel_lss(POLES, TERMS, 5, simil_method=each("ejaccard", "edice"), engine="RSpectra"),
    X.textmodel_lss(
        POLES, TERMS, 5, include_data=BOTH, group_data=BOTH, cache=False, verbose=False
    ),
    FITTED.predict(),
    FITTED.coef(),
    FITTED.as_textmodel_lss(R.named({"people": 1, "war": -1}), TERMS, slice=4),
    VECTORS.as_textmodel_lss(SEEDS, simil_method=SIMILARITIES),
    VECTORS.as_textmodel_lss(SEEDS, "f*", slice=each(4, [1, 6]), nested_weight=BOTH, verbose=False),
    VECTORS.as_textmodel_lss(R.named({"good*": 1, "good": 2, "war": 0, "bad": -1})),
    SCORES,
    MODEL.predict(NEW, se_fit=BOTH, rescale=BOTH, min_n=each(0, 3)),
    each(MODEL, ONE_POLE, SCORES).predict(NEW, se_fit=BOTH, density=True),
    MODEL.predict(NEW.dfm_weight("logcount"), se_fit=True),
    each(MODEL, ONE_POLE).summary(n=each(3, 30)).printed_after("Seeds:"),
    each(FITTED.summary(n=4).printed_after("Seeds:"), SCORES.coef()),
    R.seedwords(each("sentiment", "ideology", "pos-neg", "left-right")),
    R.as_seedwords(each(GROUPS, R.dictionary(GROUPS))),
    R.dictionary(GROUPS).as_seedwords(each("more", [1, 3], None), "down", concatenator="+"),
    R.as_seedwords([["a", "b"], ["c"]], 2, None),
    MODEL.bootstrap_lss("seeds", each("terms", "coef"), from_=1, by=1, verbose=False),
    ONE_POLE.bootstrap_lss(mode="coef", from_=1, by=1, remove=BOTH),
    MODEL.bootstrap_lss("k", each("terms", "coef"), from_=2, to=each(5, None), by=2),
    MODEL.bootstrap_lss(mode="coef", from_=1, by=1, slice=4, simil_method="correlation"),
    MODEL.bootstrap_lss("k", "coef", from_=3, by=3, nested_weight=False),
    MODEL.bootstrap_lss(
        each("seeds", "k"), "predict", from_=3, by=3, newdata=NEW, rescale=BOTH, min_n=3
    ),
    MODEL.optimize_lss(what=each("seeds", "k"), from_=2, by=1, newdata=NEW),
    R.word_vectors(["good", "fair", "bad"], 100).as_textmodel_lss(SEEDS).cohesion(each(10, 2.5)),
    R.word_vectors(["good", "goods", "fair", "bad", "war"], 30)
    .as_textmodel_lss(SEEDS)
    .marked_svd()
    .textplot_components(
        4,
        method=each(
            "ward.D2", "ward.D", "single", "complete", "average", "mcquitty", "median", "centroid"
        ),
        scale="relative",
    )
    .clusters_drawn(),
    TEXT.textstat_context("war*", min_count=4, remove_pattern=BOTH, window=each(10, [2, 6])),
    TEXT.textstat_context("^Unit", valuetype="regex", case_insensitive=False, min_count=5),
    TEXT.textstat_context(R.phrase("united states"), min_count=2, n=each(2, [1, 2]), skip=[0, 1]),
    TEXT.textstat_context("war", min_count=5, measure="lr", sort=False, correction="williams"),
    TEXT.textstat_context("zebra"),
    TEXT.char_context("war*", min_count=2, p=each(0.001, 0.1), remove_pattern=BOTH, window=5),
    TEXT.char_context(
        "States", valuetype="fixed", case_insensitive=False, min_count=2, n=2, skip=0
    ),
    DATED.smooth_lss(span=each(0.2, 0.75, 1.5), by="month", degree=each(1, 2)).curve(),
    DATED.smooth_lss(span=0.3, by="2 months", engine="locfit", degree=1).curve(),
    DATED.smooth_lss(
        span=0.3, from_="2019-10-01", to="2021-05-01", by="2 months", engine="locfit"
    ).curve(4),
    DATED.smooth_lss("twice", "day", span=0.5, by=each("quarter", "10 weeks", 100, "year")).curve(),
    DATED.smooth_lss(
        span=0.5, from_="2019-12-30", to="2020-01-06", degree=1, engine=each("loess", "locfit")
    ).curve(),
    DATED.smooth_lss(span=0.5, from_="2020-01-31", to="2020-06-01", by="month").curve(),
    DATED.smooth_lss(span=0.8, groups=each("party", ["party", "early"]), by="quarter").curve(),
    # Some local fits have fewer dates than their polynomial has terms.
    R.crowded_scores(1000, 31).smooth_lss(degree=each(1, 2)).curve(8),
    R.crowded_scores(1000, 31).smooth_lss(engine="locfit").curve(4),
    R.crowded_scores(300, 5).smooth_lss(span=0.3).curve(8),
    R.crowded_scores(40, 60).smooth_lss().curve(8),
]

ERRORS = [
    X.textmodel_lss(each("zebra", "PEACE"), k=5),
    X.textmodel_lss(POLES, k=each(1, 1000)),
    X.textmodel_lss(POLES, k=5, slice=6),
    X.textmodel_lss(POLES, each(R.named({"war": -1}), R.named({"zebra": 1})), 5),
    MODEL.predict(),
    MODEL.predict(NEW, min_n=-1),
    SCORES.as_textmodel_lss(SEEDS),
    R.as_seedwords("good"),
    R.seedwords("color"),
    X.textstat_context("war"),
    DATED.smooth_lss(each("party", "score")),
    DATED.smooth_lss(date_var="fit"),
    DATED.smooth_lss(span=0.01),
    R.crowded_scores(300, 12).smooth_lss(span=0.09),
]

DIFFERENCES = [
    Difference(
        "Terms that match twice",
        VECTORS.as_textmodel_lss(SEEDS, ["f*", "fair", "war"]).predict(NEW, rescale=False),
        VECTORS.as_textmodel_lss(SEEDS, ["f*", "war"]).predict(NEW, rescale=False),
    ),
    Difference(
        "Removing a seed word",
        MODEL.bootstrap_lss(mode="coef", from_=1, by=1, remove=True).polarity_without("fair"),
        VECTORS.as_textmodel_lss(R.named({"good": 1, "goods": 1, "bad": -1, "war": -1})).field(
            "beta"
        ),
    ),
    Difference("Rescaling one document", MODEL.predict(NEW.rows([0])), None),
    Difference(
        "A curve that falls to zero",
        R.crowded_scores(300, 12).smooth_lss(span=0.09, degree=1).curve(8),
        None,
    ),
]
