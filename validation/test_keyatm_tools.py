"""keyATM's tools in a live R: on our models, and on R's models of the bills that it ships."""

from dataclasses import replace

import polisemi as ps
from validation import live, run
from validation.cases.keyatm_tools import BASE, COV, DOCS, HALVES, HMM, LDA_HMM, RAW
from validation.chain import R
from validation.describe import mismatch

OURS = [
    (BASE, lambda x: x.printout("summary")),
    (BASE, lambda x: x.top_words()),
    (BASE, lambda x: x.plot_pi().values_fig()),
    (BASE, lambda x: x.by_strata_TopicWord(DOCS, HALVES).top_words()),
    (COV, lambda x: x.covariates_info()),
    (COV, lambda x: x.predict(RAW, transform=True)),
    (COV, lambda x: x.plot_topicprop().values_fig()),
    (HMM, lambda x: x.plot_alpha().values_fig()),
    (HMM, lambda x: x.plot_timetrend().values_fig()),
    (LDA_HMM, lambda x: x.plot_modelfit().values_fig()),
]


def test_live_keyATM_uses_our_models_as_its_own(tmp_path):
    live.require("keyATM")
    chains = []
    for i, (model, use) in enumerate(OURS):
        ps.write_rds(replace(run.result(model), foreign=None), tmp_path / f"{i}.rds")
        chains += [use(R.read(str(tmp_path / f"{i}.rds"))), use(model)]
    answers = live.answers(chains, "keyATM")
    assert answers[::2] == answers[1::2]
    assert not any("error" in answer for answer in answers)


def test_keyATM_tools_on_the_bills(data, tmp_path):
    live.require("keyATM")
    bills = R.read(str(data / "r_examples" / "keyATM_data_bills.rda")).field("keyATM_data_bills")
    docs, options = bills.field("doc_dfm").keyATM_read(), {"seed": 7, "iterations": 10}
    options |= {"thinning": 1, "store_theta": True}
    by = {"covariates_data": bills.field("cov"), "covariates_formula": R.formula("~ RepParty")}
    time = {"time_index": [1 + i // 10 for i in range(140)], "num_states": 3}
    objects = {"docs": docs} | {
        name: docs.keyATM(name, 2, bills.field("keywords"), how, options=options, keep=["Z", "S"])
        for name, how in {"covariates": by, "dynamic": time}.items()
    }
    objects["keywords"] = bills.field("keywords")
    paths = {name: str(tmp_path / f"{name}.rds") for name in objects}
    live.answers([x.saveRDS(paths[name]) for name, x in objects.items()], "keyATM")

    def uses(docs, covariates, dynamic, keywords):
        return [
            docs.visualize_keywords(keywords).values_fig(),
            covariates.top_words(),
            covariates.top_docs(),
            covariates.top_topics(),
            covariates.semantic_coherence(docs, n=3),
            covariates.by_strata_DocTopic("RepParty", ["D", "R"], posterior_mean=False)
            .plot_strata_doctopic()
            .values_fig()
            .field("Point"),
            dynamic.plot_timetrend(method="eti").values_fig(),
            dynamic.plot_topicprop().values_fig(),
            dynamic.by_strata_TopicWord(docs, ["a", "b"] * 70).top_words(),
        ]

    theirs = live.answers(uses(*map(R.read, paths.values())), "keyATM")
    assert not any("error" in answer for answer in theirs)
    ours = map(run.answer, uses(*map(R.read_rds, paths.values())))
    assert list(filter(None, map(mismatch, ours, theirs, strict=True))) == []
