"""What keyATM does with keywords, and with models that R has fitted."""

from functools import cache
from pathlib import Path
from statistics import mean, stdev

import polisemi as ps
from validation.chain import BOTH, Difference, R, each

_FITTED = Path(__file__).parents[2] / "tests" / "models" / "keyatm" / "fitted.rds"
_fitted = cache(lambda: ps.read_rds(_FITTED))

HELPERS = {
    "fitted_keyatm": lambda name: _fitted()[name],
    "printout": lambda x, name: str(getattr(ps, name)(x)),
    "renumbered": lambda x: x,
    "last_row": lambda x: x.iloc[-1].tolist(),
    "with_column": lambda x, name, value: x.assign(**{name: value}),
}

DOCS, BASE, COV, PG, HMM, HMM_LAST, LDA, LDA_COV, LDA_HMM = map(
    R.fitted_keyatm, ["docs", "base", "cov", "pg", "hmm", "hmm_last", "lda", "ldacov", "ldahmm"]
)
MODELS = each(BASE, COV, HMM_LAST, LDA)
METHODS, POINTS = each("hdi", "eti"), each("mean", "median")
WORDS = {"economy": ["wages", "tax", "jobs", "zebra"], "defense": ["war", "army", "tax"]}
GLOBS = R.dictionary({"a": ["t*", "?ar"], "b": ["army navy", "zebra", "budget"]})
RIGHT = COV.covariates_get().with_column("partyright", 1)
RAW = R.frame({"party": R.factor(["left", "right"] * 4, ["left", "right"])})
RAW = RAW.with_column("year", [1, 1, 2, 2, 3, 3, 4, 5])
STRATA = COV.by_strata_DocTopic("partyright", ["left", "right"])
HALVES = list("yyxxyyxx")
GROUPED = BASE.by_strata_TopicWord(DOCS, each(HALVES, [2, 1, 1, 1, 2, 2, 1, 2]))
YEARS = [1990, 1990, 1991, 1991, 1995, 1995, 2000, 2000]

CASES = [
    R.read_keywords(docs=DOCS, dictionary=GLOBS, split=BOTH),
    R.read_keywords(dictionary=GLOBS).field("b"),
    R.read_keywords(
        R.yaml("a: [T*, war]\nb: [army_navy]"), DOCS, format="YAML", tolower=BOTH, separator="_"
    ),
    R.refine_keywords(WORDS | {"none": ["zebra"]}, DOCS),
    DOCS.visualize_keywords(each(WORDS, list(WORDS.values())), label_size=2).values_fig(),
    MODELS.top_words(n=each(3, 15, None), show_keyword=BOTH),
    each(BASE, COV).top_words(measure="lift"),
    MODELS.top_topics(n=each(2.0, 9.0)),
    MODELS.top_docs(n=each(2, 10, None)),
    MODELS.semantic_coherence(DOCS, n=each(2, 10)),
    MODELS.printout("summary"),
    GROUPED.top_words(n=4, measure=each("probability", "lift"), show_keyword=BOTH),
    BASE.by_strata_TopicWord(DOCS, HALVES).field("phi"),
    each(COV, LDA_COV).covariates_get(),
    each(COV, LDA_COV).covariates_info(),
    COV.predict(RIGHT, method=METHODS, point=POINTS, ci=each(0.5, 0.999), label="right"),
    COV.predict(RIGHT, burn_in=36, raw_values=True, parallel=False),
    COV.predict(RAW, transform=True),
    COV.predict(RIGHT, posterior_mean=False, raw_values=BOTH, seed=1).renumbered(),
    R.value(dict.fromkeys("ab", COV.predict(RIGHT, posterior_mean=False, seed=R.stream(2)))),
    PG.predict(RIGHT, burn_in=0, posterior_mean=BOTH, seed=1),
    COV.by_strata_DocTopic("partyright", ["left", "right"], parallel=False).printed(),
    R.read_keywords(R.yaml("a: [tax]"), DOCS, encoding="UTF-8"),
    STRATA.summary(),
    COV.by_strata_DocTopic(
        "year",
        ["early", "late"],
        [-1, 1.5],
        posterior_mean=BOTH,
        burn_in=9,
        ci=0.8,
        method="eti",
        point="median",
    ).summary(),
    STRATA.plot_strata_doctopic(
        show_topic=each(None, [3, 1]),
        by=each("topic", "covariate"),
        var_name="Party",
        width=0.2,
        show_point=False,
    ).values_fig(),
    each(BASE, HMM).plot_alpha(start=35, show_topic=each(None, 2), scales="free").values_fig(),
    each(BASE, LDA).plot_modelfit(start=each(1, 15)).values_fig(),
    BASE.plot_pi(
        show_topic=each(None, 2), start=3, ci=0.7, method=METHODS, point=POINTS
    ).values_fig(),
    COV.plot_pi(show_topic=each(None, 2)).values_fig(),
    BASE.plot_topicprop(n=2, order=each("proportion", "topicid"), xmax=1).values_fig(),
    BASE.plot_topicprop(
        show_topic=[3, 1], label_topic=["c", "a"], show_topwords=False
    ).values_fig(),
    HMM.plot_timetrend(ci=0.7, method=METHODS, point=POINTS, show_point=False).values_fig(),
    each(HMM, HMM_LAST, LDA_HMM)
    .plot_timetrend(show_topic=[2, 1], time_index_label=YEARS, xlab="Year", scales="free")
    .values_fig(),
]

ERRORS = [
    R.read_keywords(docs=DOCS),
    R.refine_keywords({"none": ["zebra"]}, DOCS),
    DOCS.visualize_keywords(WORDS, prune=False),
    DOCS.visualize_keywords({"none": ["zebra"]}),
    COV.by_strata_TopicWord(DOCS, list("yxyxyxyx")),
    BASE.by_strata_TopicWord(DOCS, ["x", "y"]),
    BASE.covariates_get(),
    BASE.predict(RIGHT),
    COV.by_strata_DocTopic("party", ["left", "right"]),
    COV.by_strata_DocTopic("partyright", ["left"]),
    each(COV, LDA).plot_alpha(),
    BASE.plot_pi(show_topic=3),
    BASE.plot_timetrend(),
]

_TIMES = [1, 1, 2, 2, 3, 3, 4, 5]
_LATER = [(year + 1 - mean(_TIMES)) / stdev(_TIMES) for year in _TIMES]

DIFFERENCES = [
    Difference(
        "A topic that a stratum lacks",
        BASE.by_strata_TopicWord(DOCS, list("yxyxyxyx"))
        .field("phi")
        .field("x")
        .field("phi")
        .last_row(),
        R.value([1 / 8] * 8),
    ),
    Difference(
        "Lift in a weighted LDA",
        LDA.top_words(measure="lift"),
        LDA.with_counts_by_vocab().top_words(measure="lift"),
    ),
    Difference(
        "New covariates of keyATM",
        COV.predict(RAW.with_column("year", [year + 1 for year in _TIMES]), transform=True),
        COV.predict(COV.covariates_get().with_column("year", _LATER)),
    ),
    Difference(
        "Burn-in with Pólya-Gamma", PG.predict(RIGHT), PG.without_first_draws(3).predict(RIGHT)
    ),
    Difference(
        "keyATM's TopicID",
        LDA_COV.predict(LDA_COV.covariates_get()).field("TopicID"),
        R.value([1, 10, *range(2, 10)]),
    ),
    Difference(
        "Intervals in a plot of strata",
        STRATA.plot_strata_doctopic(ci=0.5, method="eti", point="median").values_fig(),
        COV.by_strata_DocTopic(
            "partyright", ["left", "right"], ci=0.5, method="eti", point="median"
        )
        .plot_strata_doctopic()
        .values_fig(),
    ),
]
