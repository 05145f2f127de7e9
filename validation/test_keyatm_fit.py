"""keyATM against a live R: resuming each other's fits, and with --data, its package's example."""

import numpy as np
import pytest

import polisemi as ps
from validation import live, run
from validation.cases import keyatm_fit as cases
from validation.chain import R
from validation.describe import mismatch


@pytest.mark.parametrize(
    ("model", "settings"),
    [("base", {}), ("covariates", cases.COVARIATES), ("dynamic", cases.DYNAMIC)],
)
def test_live_keyATM_resumes_our_fit_and_we_resume_its(tmp_path, model, settings):
    live.require("keyATM")

    def step(name):
        options = cases.STORING | {"resume": str(tmp_path / name)}
        given = {"model_settings": settings} if settings else {}
        return cases.DOCS.keyATM(model, 1, cases.KEYWORDS, options=options, **given).keyatm_values()

    run.result(step("ours"))
    theirs, _ = live.answers([step("ours"), step("theirs")])
    assert "error" not in theirs
    assert mismatch(run.answer(step("theirs")), theirs) is None


@pytest.mark.parametrize("model", ["base", "covariates", "dynamic"])
def test_real_bills_give_the_theta_of_keyATM(data, tmp_path, model):
    live.require("keyATM")
    bills = ps.read_rdata(data / "r_examples" / "keyATM_data_bills.rda")["keyATM_data_bills"]
    settings = {
        "base": {"slice_max": 100},
        "covariates": {"covariates_data": bills["cov"], "covariates_formula": "~ RepParty"},
        "dynamic": {"time_index": bills["time_index"] - 100, "num_states": 5},
    }[model]
    options = {"seed": 7, "iterations": 100}
    ours = ps.keyATM(
        bills["doc_dfm"], model, 5, bills["keywords"], model_settings=settings, options=options
    )
    ps.write_rds(ours, tmp_path / "ours.rds")
    given = R.read(str(tmp_path / "ours.rds")).field("kept_values").field("model_settings")
    source = R.read(str(data / "r_examples" / "keyATM_data_bills.rda")).field("keyATM_data_bills")
    docs = source.field("doc_dfm").keyATM_read()
    fit = docs.keyATM(model, 5, source.field("keywords"), model_settings=given, options=options)
    live.answers([fit.saveRDS(str(tmp_path / "theirs.rds"))])
    np.testing.assert_allclose(ours.theta, ps.read_rds(tmp_path / "theirs.rds").theta, rtol=1e-9)
    assert ps.verify(tmp_path / "theirs.rds", data=bills["doc_dfm"])
