"""R's own methods on the models that we write, and real corpora against a live R."""

import pytest

import polisemi as ps
from validation import live, run
from validation.cases.decomposition import CA, LSA, TINY
from validation.cases.linear import BINOMIAL, MULTINOMIAL, OTHER, SHIFTED
from validation.chain import R
from validation.describe import mismatch

PACKAGE = "quanteda.textmodels"
REGRESSION = [
    lambda x: x.predict(OTHER, type="probability"),
    lambda x: x.predict(s="lambda.min").spelt(),
    lambda x: x.coef(),
    lambda x: x.summary(n=5).printed_after("Lambda Min:"),
    lambda x: x.printed_after("training documents"),
]
USES = [
    *((model, use) for model in (BINOMIAL, MULTINOMIAL) for use in REGRESSION),
    (SHIFTED, lambda x: x.predict().spelt()),
    (SHIFTED, lambda x: x.coef()),
    (LSA, lambda x: x.predict()),
    (LSA, lambda x: x.predict(TINY.rows([1, 2]))),
    (LSA, lambda x: x.as_dfm().as_matrix()),
    (LSA, lambda x: x.coef(doc_dim=2)),
    (CA, lambda x: x.coef(feat_dim=2)),
]


def test_live_quanteda_textmodels_gives_our_answers_from_our_files(tmp_path):
    live.require(PACKAGE)
    theirs, ours = [], []
    for i, (chain, use) in enumerate(USES):
        ps.write_rds(run.result(chain), path := tmp_path / f"{i}.rds")
        theirs.append(use(R.read(str(path))))
        ours.append(run.answer(use(chain)))
    answers = live.answers(theirs, PACKAGE)
    assert not [answer for answer in answers if "error" in answer]
    assert [found for pair in zip(ours, answers, strict=True) if (found := mismatch(*pair))] == []


@pytest.mark.parametrize(
    ("name", "function", "options"),
    [
        ("irishbudget2010", "textmodel_ca", {}),
        ("dailnoconf1991", "textmodel_ca", {"sparse": True, "smooth": 0.1}),
        ("moviereviews", "textmodel_lsa", {"nd": 20, "margin": "documents"}),
        ("moviereviews", "textmodel_lr", {"y": "sentiment", "nfolds": 3, "seed": 1}),
        ("moviereviews", "textmodel_svmlin", {"y": "sentiment", "intercept": False}),
    ],
)
def test_real_corpus(data, tmp_path, name, function, options):
    live.require(PACKAGE)
    [corpus] = ps.read_rdata(data / "r_examples" / f"data_corpus_{name}.rda").values()
    x = ps.dfm_trim(
        ps.dfm(ps.tokens(corpus, remove_punct=True)), min_docfreq=0.03 * len(corpus) // 1 + 2
    )
    ps.write_rds(x, tmp_path / "x.rds", compress=False)
    there = R.read(str(tmp_path / "x.rds"))
    given = options | ({"y": there.docvars(options["y"])} if "y" in options else {})
    fit = getattr(there, function)(**given)
    live.answers([fit.saveRDS(str(tmp_path / "model.rds"), compress=False)])
    seed = {"seed": options["seed"]} if "seed" in options else {}
    assert (verified := ps.verify(tmp_path / "model.rds", data=x, **seed)), verified
