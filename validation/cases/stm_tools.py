"""stm's corpora, and the functions of a model that R has fitted."""

from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

import polisemi as ps
from polisemi.interface.r_lists import RList
from validation.chain import BOTH, Difference, R, each


@cache
def _saved() -> Any:
    return ps.read_rds(Path(__file__).parents[2] / "tests" / "models" / "stm" / "saved.rds")


def _bare(x: Any, without: Any = ()) -> Any:
    if isinstance(x, pd.DataFrame) and "matrix" not in x.attrs.get("r_class", ()):
        x = dict(x.items())
    if isinstance(x, dict | RList):
        names = [name for name in x if name not in without] if isinstance(x, dict) else []
        items = [x[name] for name in names] if isinstance(x, dict) else x
        return {"names": names, "items": {str(i + 1): _bare(v) for i, v in enumerate(items)}}
    if np.ndim(x) == 2:
        return {"shape": list(np.shape(x)), "cells": np.asarray(x).ravel(order="F")}
    return x.tolist() if isinstance(x, pd.Series) else x


HELPERS = {
    "stm_saved": lambda name: _saved()[name],
    "stm_bare": _bare,
    "stm_rows": lambda x, rows: x[np.subtract(rows, 1)],
    "stm_tables": lambda x: repr(x).partition("Coefficients:")[2],
    "stm_printed": lambda x: repr(x).rstrip(),
}

PLAIN, MODEL, CONTENT, ADDITIVE = map(R.stm_saved, ("plain", "prevalence", "content", "additive"))
DOCUMENTS, VOCAB, META = map(R.stm_saved, ("documents", "vocab", "meta"))
EVERY = each(PLAIN, MODEL, CONTENT, ADDITIVE)
TEXTS = [
    "war tax Tax war",
    "",
    "army war zebra",
    "budget tax tax army",
    "solo",
    "tax war army army",
]
TINY = R.tokens(TEXTS).dfm().assign(year=[1, 2, 3, 4, 5, 6])
LISTED = TINY.asSTMCorpus()
FEW, WORDS, YEARS = (LISTED.field(name) for name in ("documents", "vocab", "data"))
HELD = R.make_heldout(DOCUMENTS, VOCAB, N=5, seed=1)
NAMES = [f"speech {i}" for i in range(48)]


def effect(formula: Any, model: Any = MODEL, **options: Any) -> Any:
    return R.estimateEffect(R.formula(formula), model, META, **{"nsims": 2, "seed": 1} | options)


def numbers(x: Any, *args: Any, **options: Any) -> Any:
    return x.textplot_estimateEffect(*args, omit_plot=True, seed=2, **options).stm_bare()


FITS = ["call", "formula", "data", "modelframe"]
CURVED = effect("c(3, 1) ~ party * length + s(year, 4) + era")
LOOK = {"xlim": [0, 1], "ylim": [0, 1], "xlab": "x", "ylab": "y", "main": "m", "linecol": "red"}

# These fit models, so they take their words from a fit, whose tolerance they then have.
FITTED = DOCUMENTS, R.stm(DOCUMENTS, VOCAB, 3, max_em_its=0, verbose=False).field("vocab")
QUICK = {"max_em_its": 3, "verbose": False}

CASES = [
    R.searchK(*FITTED, [3, 4], heldout_seed=1, **QUICK).field("results").stm_bare(),
    R.searchK(
        *FITTED,
        3,
        init_type="Random",
        N=9,
        proportion=0.3,
        M=4,
        cores=1,
        seed=R.stream(1),
        prevalence=R.formula("~ party"),
        data=META,
        **QUICK,
    )
    .field("results")
    .stm_bare(),
    R.selectModel(*FITTED, 3, runs=4, N=2, seed=1, **QUICK).stm_bare(["runout"]),
    R.selectModel(
        *FITTED,
        3,
        runs=3,
        init_type="Random",
        emtol=1e-4,
        frexw=0.7,
        net_max_em_its=1,
        netverbose=False,
        M=4,
        to_disk=False,
        seed=2,
        **QUICK,
    ).stm_bare(["runout"]),
    R.manyTopics(*FITTED, [3, 4], runs=8, init_type="Random", seed=1, **QUICK).stm_bare(["out"]),
    LISTED.stm_bare(),
    TINY.asSTMCorpus(data=R.frame({"a": [6, 5, 4, 3, 2, 1]})).stm_bare(["data"]),
    R.asSTMCorpus(FEW, WORDS, YEARS).stm_bare(),
    R.prepDocuments(
        FEW, WORDS, YEARS, lower_thresh=each(0, 1), upper_thresh=each(3.5, 9), verbose=False
    ).stm_bare(),
    R.prepDocuments(FEW, WORDS, YEARS, subsample=4, seed=each(1, 2)).stm_bare(),
    R.alignCorpus(
        R.value({"documents": FEW, "vocab": WORDS}), ["army", "navy", "tax", "war"], verbose=BOTH
    ).stm_bare(),
    R.make_heldout(FEW, WORDS, N=each(3, 5), proportion=each(0.5, 0.1), seed=3).stm_bare(),
    R.make_heldout(DOCUMENTS, VOCAB, seed=1).field("missing").stm_bare(),
    R.convertCorpus(FEW, WORDS, "lda").stm_bare(),
    R.convertCorpus(FEW, WORDS, type="Matrix").as_dfm().featnames(),
    R.convertCorpus(FEW, WORDS, type="Matrix").as_dfm().rowSums().stm_bare(),
    EVERY.eval_heldout(HELD.field("missing")).stm_bare(),
    EVERY.labelTopics().stm_bare(),
    EVERY.labelTopics(n=3, frexweight=0.2).stm_printed(),
    each(MODEL, ADDITIVE).labelTopics([3, 1], 2).stm_printed(),
    each(PLAIN, CONTENT).sageLabels(3).stm_bare(),
    each(PLAIN, ADDITIVE).sageLabels(n=2).stm_printed(),
    each(CONTENT, CONTENT.sageLabels()).findTopic(
        ["world", "peace"], n=5, type=each("prob", "frex", "lift", "score"), verbose=False
    ),
    MODEL.findThoughts().stm_bare(),
    MODEL.findThoughts(NAMES, [4, 2], 5, thresh=0.6).stm_bare(),
    MODEL.findThoughts(NAMES, n=2).stm_printed(),
    MODEL.findThoughts(
        where=R.query("party == 'left' & Topic1 < 0.5", "party == 'left' & Topic1 < 0.5"), meta=META
    ).stm_bare(),
    PLAIN.make_dt(META).stm_bare(),
    EVERY.semanticCoherence(DOCUMENTS, M=each(10, 3)).stm_bare(),
    R.exclusivity(MODEL).stm_bare(),
    R.exclusivity(PLAIN, M=4, frexw=0.2).stm_bare(),
    EVERY.checkResiduals(DOCUMENTS, tol=each(0.01, 1)).stm_bare(),
    MODEL.topicCorr("simple", cutoff=each(0.01, 0.3), verbose=False).stm_bare(),
    each(PLAIN, CONTENT)
    .thetaPosterior(2, type=each("Global", "Local"), documents=DOCUMENTS, seed=1)
    .stm_bare(),
    effect(
        "~ party + year",
        each(PLAIN, CONTENT),
        uncertainty=each("Global", "Local", "None"),
        documents=DOCUMENTS,
    ).stm_bare(FITS),
    effect("c(2) ~ era * length", prior=each(0.5, [1, 2, 3, 4, 5, 6])).stm_bare(FITS),
    effect("c(2) ~ party + I(party == 'left')", uncertainty="None").summary(seed=1).stm_tables(),
    CURVED.summary(seed=2).field("tables").stm_bare(),
    CURVED.summary(topics=1, nsim=20, seed=2).stm_tables(),
    effect(each("~ party", "~ year + length", "~ 0 + era", "~ poly(length, 3)"))
    .summary(seed=2)
    .stm_tables(),
    numbers(CURVED, each("party", "era"), verbose_labels=BOTH),
    numbers(CURVED, "party", MODEL, 1, labeltype=each("prob", "frex"), n=2, frexw=0.3, width=9),
    numbers(
        CURVED, "party", method="difference", cov_value1="left", cov_value2="Right", ci_level=0.8
    ),
    numbers(
        CURVED,
        "year",
        method="difference",
        cov_value1=1990,
        cov_value2=1900,
        nsims=7,
        labeltype="custom",
        custom_labels=["a", "b"],
    ),
    numbers(
        CURVED, "year", method="continuous", npoints=4, printlegend=BOTH, family="serif", **LOOK
    ),
    numbers(
        CURVED,
        "length",
        method="continuous",
        npoints=3,
        moderator="party",
        moderator_value=each("left", "Right"),
    ),
    numbers(CURVED, "party", moderator="length", moderator_value=2),
    R.makeDesignMatrix(
        R.formula("~ era + s(year, 4)"),
        META,
        R.frame({"era": ["late", "early"], "year": [1900, 2030]}),
        test=BOTH,
        sparse=BOTH,
    ).stm_bare(),
]

ERRORS = [
    effect("c(9) ~ party"),
    effect("~ absent"),
    effect("~ party", prior=-1),
    effect("1 ~ party").summary(topics=2),
    numbers(CURVED, "party", method=each("continuous", "difference")),
    numbers(CURVED, "party", moderator="year"),
    MODEL.thetaPosterior(type="Local"),
    MODEL.findThoughts(["one text"]),
    MODEL.labelTopics(n=0),
]

WEIGHTED = R.selectModel(*FITTED, 3, runs=2, N=1, init_type="Random", frexw=0.1, seed=1, **QUICK)
DIFFERENCES = [
    Difference(
        "Weight of exclusivity",
        WEIGHTED.field("exclusivity").stm_bare(),
        R.list(R.exclusivity(WEIGHTED.field("runout").field(1), frexw=0.1)).stm_bare(),
    ),
    Difference(
        "Labels of some topics",
        CONTENT.labelTopics(1).field("interaction").stm_bare(),
        R.stm_rows(CONTENT.labelTopics().field("interaction"), [1, 4]).stm_bare(),
    ),
    Difference(
        "Aligned vocabulary",
        R.alignCorpus(R.value({"documents": FEW, "vocab": WORDS}), ["army", "solo", "tax"]).field(
            "vocab"
        ),
        R.value(["army", "solo", "tax"]),
    ),
]
