"""The scaling models beside a live quanteda.textmodels. The check on real speeches needs --data."""

import polisemi as ps
from validation import live, run
from validation.cases import scaling
from validation.chain import R
from validation.describe import describe, mismatch, tolerance

USES = [
    (scaling.WORDFISH, lambda x: x.predict(se_fit=True, interval="confidence")),
    (scaling.WORDFISH, lambda x: x.summary().printed_after("Estimated Document")),
    (scaling.WORDSCORES, lambda x: x.predict(interval="confidence", rescaling="mv")),
    (scaling.WORDSCORES, lambda x: x.summary().printed_after("Reference Document")),
    (scaling.AFFINITY, lambda x: x.printed_after("Training")),
    (scaling.AFFINITY, lambda x: x.predict().rstandard()),
    (scaling.AFFINITY, lambda x: x.predict().influence().summary()),
]


def test_live_textmodels_uses_our_scaling_models(tmp_path):
    live.require(name := "quanteda.textmodels")
    chains = []
    for i, (fit, use) in enumerate(USES):
        ps.write_rds(run.result(fit), tmp_path / f"{i}.rds")
        chains.append(use(R.read(str(tmp_path / f"{i}.rds"))))
    for (fit, use), theirs in zip(USES, live.answers(chains, name), strict=True):
        assert mismatch(run.answer(use(fit)), theirs) is None


def test_live_textmodels_uses_our_predictions_and_influences(tmp_path):
    live.require(name := "quanteda.textmodels")
    found = scaling.AFFINITY.predict()
    uses = [
        (found, lambda x: x.rstandard()),
        (found, lambda x: x.influence().summary()),
        (found.influence(), lambda x: x.summary()),
    ]
    chains = []
    for i, (result, use) in enumerate(uses):
        ps.write_rds(run.result(result), tmp_path / f"{i}.rds")
        chains.append(use(R.read(str(tmp_path / f"{i}.rds"))))
    for (result, use), theirs in zip(uses, live.answers(chains, name), strict=True):
        assert mismatch(run.answer(use(result)), theirs) is None


def test_real_budget_speeches_are_scaled_as_in_r(data, tmp_path):
    live.require("quanteda.textmodels")
    (texts,) = ps.read_rdata(data / "r_examples" / "data_corpus_irishbudget2010.rda").values()
    ps.write_rds(ps.dfm(ps.tokens(texts, remove_punct=True)), tmp_path / "x.rds")
    x, sides = R.read_rds(str(tmp_path / "x.rds")), [*[None] * 4, 1, -1, *[None] * 8]

    def chains(x):
        affinities = x.textmodel_affinity(sides).predict()
        return [
            x.textmodel_wordfish(dir=[6, 5]),
            x.textmodel_wordfish(dispersion="quasipoisson", dispersion_floor=0.5),
            x.textmodel_wordscores(sides, smooth=1).predict(interval="confidence", rescaling="lbg"),
            affinities,
            affinities.influence().field("rate"),
            affinities.influence().summary().field("median"),
        ]

    answers = live.answers(chains(R.read(str(tmp_path / "x.rds"))), "quanteda.textmodels")
    for chain, theirs in zip(chains(x), answers, strict=True):
        assert mismatch(describe(run.result(chain)), theirs, tolerance(chain)) is None
