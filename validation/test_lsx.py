"""LSX uses our models as its own, and gives our numbers on real data. These need it installed."""

import pytest

import polisemi as ps
from validation import live, run
from validation.cases.lss import FITTED, MODEL, NEW, SEEDS
from validation.chain import R
from validation.describe import describe, mismatch, tolerance

pytestmark = pytest.mark.filterwarnings("ignore:.* cannot be scored")


def test_lsx_uses_our_models_as_its_own(tmp_path):
    live.require("LSX")
    uses = [
        (FITTED, lambda x: x.predict(se_fit=True, density=True)),
        (FITTED, lambda x: x.summary().printed_after("Seeds:")),
        (FITTED, lambda x: x.bootstrap_lss("k", "coef", from_=2, by=2)),
        (FITTED, lambda x: x.textplot_components(2).clusters_drawn()),
        (FITTED, lambda x: x.textplot_terms(seed=1).drawn()),
        (MODEL, lambda x: x.as_textmodel_lss(SEEDS, slice=3).predict(NEW)),
    ]
    chains = []
    for i, (chain, use) in enumerate(uses):
        ps.write_rds(run.result(chain), tmp_path / f"{i}.rds")
        chains += [use(R.read(str(tmp_path / f"{i}.rds"))), use(chain)]
    answers = live.answers(chains, "LSX")
    for ours, theirs in zip(answers[::2], answers[1::2], strict=True):
        assert "error" not in theirs
        assert mismatch(ours, theirs, tolerance(FITTED)) is None


def test_lsx_gives_our_scale_of_real_reviews(data, tmp_path):
    live.require("LSX")
    (reviews,) = ps.read_rdata(data / "r_examples" / "data_corpus_moviereviews.rda").values()
    toks = ps.tokens(ps.corpus_reshape(reviews[::5]), remove_punct=True)
    x = ps.dfm_trim(ps.dfm_remove(ps.dfm(toks), ps.stopwords("en")), min_termfreq=5)
    ps.write_rds(x, tmp_path / "x.rds")
    fit = R.read(str(tmp_path / "x.rds")).textmodel_lss(
        R.seedwords("sentiment"), k=50, include_data=True
    )
    live.answers([fit.saveRDS(str(tmp_path / "model.rds"))])
    assert (verified := ps.verify(tmp_path / "model.rds")), verified


def test_lsx_predicts_as_we_do_with_its_russian_model(data, tmp_path):
    live.require("LSX")
    path = data / "r_examples" / "data_textmodel_lss_russianprotests.rda"
    ((name, model),) = ps.read_rdata(path).items()
    words = model.beta.index.tolist()
    texts = [" ".join(words[i :: 50 + i]) for i in range(20)]
    ps.write_rdata({name: model}, tmp_path / "again.rda")
    saved, again = (R.read(str(file)).field(name) for file in (path, tmp_path / "again.rda"))
    predicted, printed, is_same = live.answers(
        [
            saved.predict(R.tokens(texts).dfm(), se_fit=True),
            saved.summary().field("beta").unclass(),
            saved.identical(again),
        ],
        "LSX",
    )
    ours = ps.predict(model, ps.dfm(ps.tokens(texts)), se_fit=True)
    assert mismatch(describe(ours), predicted) is None
    assert mismatch(describe(ps.summary(model)["beta"]), printed) is None
    assert is_same == {"values": [True]}
