"""stm's results cross to R and back, and the effects of its paper are R's. These need R."""

from pathlib import Path

import numpy as np

import polisemi as ps
from validation import live
from validation.cases.stm_tools import HELPERS
from validation.chain import R
from validation.describe import describe, mismatch
from validation.test_files import check_identical, copy_through_python

SAVED = Path(__file__).parents[1] / "tests" / "models" / "stm" / "saved.rds"


def check_equal(pairs):
    """Check each of our results against a chain."""
    answers = live.answers([chain.stm_bare() for _, chain in pairs], "stm")
    found = (
        mismatch(describe(HELPERS["stm_bare"](ours)), theirs)
        for (ours, _), theirs in zip(pairs, answers, strict=True)
    )
    assert [
        (str(chain), wrong) for (_, chain), wrong in zip(pairs, found, strict=True) if wrong
    ] == []


def test_live_stm_saved_results_come_back_identical(tmp_path):
    live.require("stm")
    copy_through_python(SAVED, tmp_path / "again.rds")
    check_identical([(SAVED, tmp_path / "again.rds")])


def test_live_stm_prints_and_plots_our_results(tmp_path):
    live.require("stm")
    saved = ps.read_rds(SAVED)
    corpus, quick = (
        (saved["documents"], saved["vocab"]),
        {"max_em_its": 3, "verbose": False, "seed": 1},
    )
    model = ps.stm(
        *corpus, 3, prevalence="~ s(year, 4)", content="~ party", data=saved["meta"], **quick
    )
    effect = ps.estimateEffect("~ party * s(year, 4) + era", model, nsims=2, seed=1)
    results = {
        "model": model,
        "effect": effect,
        "summary": ps.summary(effect, seed=1),
        "labels": ps.labelTopics(model),
        "sage": ps.sageLabels(model),
        "thoughts": ps.findThoughts(model, list(saved["documents"])),
        "corr": ps.topicCorr(model),
        "search": ps.searchK(*corpus, [3, 4], **quick),
        "select": ps.selectModel(*corpus, 3, runs=3, N=2, **quick),
    }
    ps.write_rds(results, tmp_path / "ours.rds")
    there = {name: R.read(str(tmp_path / "ours.rds")).field(name) for name in results}
    options = {
        "method": "continuous",
        "moderator": "party",
        "moderator_value": "left",
        "omit_plot": True,
        "seed": 2,
    }
    check_equal(
        [
            *(
                (repr(results[n]).rstrip(), there[n].stm_printed())
                for n in ("model", "labels", "sage", "thoughts")
            ),
            *((True, there[name].stm_drawn()) for name in ("model", "corr", "search", "select")),
            (HELPERS["stm_tables"](results["summary"]), there["summary"].stm_tables()),
            (results["summary"].tables, there["effect"].summary(seed=1).field("tables")),
            (repr(results["labels"]).rstrip(), there["model"].summary().stm_printed()),
            (
                ps.textplot_estimateEffect(effect, "year", **options),
                there["effect"].textplot_estimateEffect("year", **options),
            ),
            (
                effect.parameters,
                R.estimateEffect(
                    there["effect"].field("formula"),
                    there["model"],
                    R.stm_saved("meta"),
                    nsims=2,
                    seed=1,
                ).field("parameters"),
            ),
        ]
    )


def test_real_effects_of_anxiety_on_views_of_immigration(data):
    live.require("stm")
    paths = {name: data / "r_examples" / f"{name}.RData" for name in ("gadarianFit", "gadarian")}
    model, meta = (ps.read_rdata(path)[name] for name, path in paths.items())
    fit, table = (R.read(str(path)).field(name) for name, path in paths.items())
    formula = "1:3 ~ treatment * pid_rep"
    ours, theirs = (
        ps.estimateEffect(formula, model, meta, seed=1),
        R.estimateEffect(R.formula(formula), fit, table, seed=1),
    )
    options = {
        "method": "difference",
        "cov_value1": 1,
        "cov_value2": 0,
        "omit_plot": True,
        "seed": 2,
    }
    change = ps.textplot_estimateEffect(ours, "treatment", **options)
    check_equal(
        [
            (ps.labelTopics(model, n=20), fit.labelTopics(n=20)),
            (ps.exclusivity(model), R.exclusivity(fit)),
            (ps.summary(ours, seed=2).tables, theirs.summary(seed=2).field("tables")),
            (change, theirs.textplot_estimateEffect("treatment", **options)),
        ]
    )
    # Those who were made to worry wrote more of jobs and taxes, the second topic.
    assert ps.terms(model, 3)["topic2"].tolist() == ["job", "illeg", "tax"]
    assert change["cis"][1][0] > 0


def test_real_effects_of_ideology_on_blogs(data, tmp_path):
    live.require("stm")
    path = data / "r_examples" / "poliblog5k.RData"
    names = [f"poliblog5k.{part}" for part in ("docs", "voc", "meta")]
    documents, vocab, meta = map(ps.read_rdata(path).get, names)
    model = ps.stm(documents, vocab, 20, prevalence="~ rating + s(day)", data=meta, verbose=False)
    ps.write_rds(model, tmp_path / "model.rds", compress=False)
    fit = R.read(str(tmp_path / "model.rds"))
    docs, _, table = (R.read(str(path)).field(name) for name in names)
    formula, options = "~ rating + s(day)", {"nsims": 3, "seed": 1}
    ours, theirs = (
        ps.estimateEffect(formula, model, **options),
        R.estimateEffect(R.formula(formula), fit, table, **options),
    )
    change = {
        "method": "difference",
        "cov_value1": "Liberal",
        "cov_value2": "Conservative",
        "omit_plot": True,
        "seed": 2,
    }
    liberal = ps.textplot_estimateEffect(ours, "rating", **change)
    check_equal(
        [
            (ps.labelTopics(model), fit.labelTopics()),
            (ps.exclusivity(model), R.exclusivity(fit)),
            (ps.semanticCoherence(model), fit.semanticCoherence(docs)),
            (ps.checkResiduals(model), fit.checkResiduals(docs)),
            (liberal, theirs.textplot_estimateEffect("rating", **change)),
        ]
    )
    # As in the paper, liberal blogs wrote more about the Bush presidency.
    (bush,) = np.flatnonzero(ps.labelTopics(model, n=1).prob[:, 0] == "bush")
    assert liberal["cis"][bush][0] > 0
