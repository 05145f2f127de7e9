"""Fits to the data of Roberts, Stewart and Tingley (2019), beside a live R. These need --data."""

import numpy as np
import pytest

import polisemi as ps
from validation import live
from validation.chain import R


def beside_r(folder, documents, vocab, meta, k, formula, **options):
    live.require("stm")
    ours = ps.stm(documents, vocab, k, prevalence=formula, data=meta, verbose=False, **options)
    ps.write_rds({"documents": documents, "vocab": vocab, "meta": meta}, folder / "given.rds")
    given = R.read(str(folder / "given.rds"))
    options |= {"prevalence": R.formula(formula), "data": given.field("meta"), "verbose": False}
    there = R.stm(given.field("documents"), given.field("vocab"), k, **options)
    live.answers([there.saveRDS(str(folder / "model.rds"))])
    theirs = ps.read_rds(folder / "model.rds")
    assert np.abs(ours.theta.to_numpy() - theirs.theta.to_numpy()).max() < 0.02
    assert ours.convergence["bound"][-1] > theirs.convergence["bound"][-1] * (1 + 1e-5)


def test_real_blogs(data, tmp_path):
    blogs = ps.read_rdata(data / "r_examples" / "poliblog5k.RData")
    given = (blogs[f"poliblog5k.{part}"] for part in ("docs", "voc", "meta"))
    beside_r(tmp_path, *given, 20, "~ rating + s(day)", max_em_its=75)


@pytest.mark.filterwarnings("ignore:dropped")
def test_real_survey(data, tmp_path):
    table = ps.read_rdata(data / "r_examples" / "gadarian.RData")["gadarian"]
    toks = ps.tokens(ps.corpus(table, text_field="open.ended.response"), remove_punct=True)
    x = ps.dfm(ps.tokens_wordstem(ps.tokens_remove(toks, ps.stopwords("en"))))
    given = ps.asSTMCorpus(ps.dfm_trim(x, min_docfreq=2)).values()
    beside_r(tmp_path, *given, 3, "~ treatment * pid_rep", init_type="LDA", seed=2)
