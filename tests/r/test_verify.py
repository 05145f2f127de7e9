"""verify() on models that each build of R saved, and those models' way back to R."""

import subprocess
from dataclasses import replace
from functools import cache
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import polisemi as ps
from polisemi.cli import main
from polisemi.models.lda import refit, traces
from polisemi.models.lda.sampler import RNGS
from validation import live

FOLDER = Path(__file__).with_name("saved_models")
SEED = 42


@cache
def saved(rng="gcc"):
    return ps.read_rds(FOLDER / f"{rng}.rds")


@pytest.fixture
def fits(monkeypatch):
    """Record the rng of each whole fit."""
    rngs, sample = [], refit.sample
    monkeypatch.setattr(refit, "sample", lambda *a, **k: rngs.append(k["rng"]) or sample(*a, **k))
    return rngs


@pytest.mark.parametrize("rng", RNGS)
@pytest.mark.parametrize("name", ["plain", "seeded", "adjusted"])
def test_each_build_is_reproduced_in_one_fit(rng, name, fits):
    result = ps.verify(saved(rng)[name], seed=SEED)
    assert (bool(result), result.rng, result.causes, fits) == (True, rng, (), [rng])


@pytest.mark.parametrize("name", ["sequential", "applied", "updated"])
def test_other_kinds_of_fit(name):
    assert ps.verify(saved()[name], seed=SEED).rng == "gcc"
    assert ps.verify(saved()[name], seed=ps.RStream(SEED))


def test_another_seed_still_tells_the_build(fits):
    result = ps.verify(saved("gcc16")["plain"], seed=1)
    assert (bool(result), result.rng, fits) == (False, "gcc16", ["gcc16"])
    assert result.causes[0].startswith("Another seed")
    assert {d.part for d in result.comparison.differences} == {"phi", "theta", "words"}


def test_what_is_known_sooner_takes_no_fit(fits):
    plain = saved()["plain"]
    assert "epsilon" in ps.verify(saved()["adjusted"], seed=1).causes[0]
    assert 'rng="gcc"' in ps.verify(plain, seed=SEED, rng="clang").causes[0]
    edited = replace(plain, words=plain.words * 2)
    assert "changed after the fit" in ps.verify(edited, seed=SEED).causes[0]
    assert (
        "older version"
        in ps.verify(replace(plain, version="0.9.1", last_iter=105), seed=1).causes[0]
    )
    assert fits == []


def test_a_threaded_fit_and_an_older_version_are_named():
    shifted = replace(saved()["plain"], last_iter=110)  # so that no engine's draws fit
    assert "threaded" in ps.verify(replace(shifted, batch_size=0.1), seed=SEED).causes[0]
    assert "seededlda 1.2.0" in ps.verify(replace(shifted, version="1.2.0"), seed=SEED).causes[0]


def test_versions_before_one_ran_no_extra_sweeps():
    early = replace(saved()["plain"], version="0.8.1", max_iter=110, last_iter=110)
    assert ps.verify(early, seed=SEED)


@pytest.mark.parametrize("name", ["theta", "phi"])
def test_edited_estimates_are_found(name):
    model = saved()["plain"]
    table = getattr(model, name).copy()
    table.iloc[1, 1] *= 1.0001
    result = ps.verify(replace(model, **{name: table}), seed=SEED)
    assert not result
    assert "changed after the fit" in result.causes[0]


@settings(max_examples=20)
@given(st.integers(1, 5), st.sampled_from([0.1, 1, 0.01]), st.booleans(), st.integers(1, 300))
def test_the_earlier_model_is_recovered(k, beta, update, nfeat):
    x = saved()["plain"].data
    first = ps.textmodel_lda(x, k, beta=beta, max_iter=100, seed=1)
    new = x[:60, : nfeat + 20]
    second = ps.textmodel_lda(new, model=first, update_model=update, max_iter=100, seed=2)
    expected = first.words.loc[second.words.index]
    np.testing.assert_array_equal(traces.earlier_words(second), expected)
    assert not traces.earlier_words(first).any()
    assert ps.verify(second)


def test_newsmap_and_wordmap():
    y = saved()["y"]
    assert ps.verify(saved()["newsmap"], y=y)
    assert "Another smooth" in repr(ps.verify(saved()["wordmap"], y=y))
    assert ps.verify(saved()["wordmap"], y=y, smooth=0.3)
    other = ps.dfm_lookup(saved()["newsmap"].data, ps.dictionary({"economy": "law*"}))
    assert "Another y" in ps.verify(saved()["newsmap"], y=other).causes[0]


def test_what_is_missing_is_named():
    with pytest.raises(ValueError, match="does not store the seed"):
        ps.verify(saved()["plain"])
    with pytest.raises(ValueError, match="does not store its classes"):
        ps.verify(saved()["newsmap"])
    with pytest.raises(TypeError, match="got Dfm"):
        ps.verify(saved()["y"], seed=1)


@pytest.mark.parametrize(
    ("name", "options", "status", "said"),
    [
        ("seeded", ["--seed", "42"], 0, 'Reproduced exactly with rng="gcc"'),
        ("seeded", ["--seed", "41", "--rng", "gcc"], 3, "Another seed"),
        ("wordmap", ["--y", "y.rds", "--smooth", "0.3"], 0, "Reproduced exactly"),
        ("seeded", [], 1, "Error: R does not store the seed"),
    ],
)
def test_command(name, options, status, said, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    ps.write_rds(saved()[name], "model.rds")
    ps.write_rds(saved()["y"], "y.rds")
    with pytest.raises(SystemExit) as stopped:
        main(["verify", "model.rds", *options])
    assert stopped.value.code == status
    assert said in "".join(capsys.readouterr())


def made_here():
    x, y, quick = saved()["plain"].data, saved()["y"], {"max_iter": 100, "seed": 1}
    seeds = ps.dictionary({"economy": "tax1*", "defense": "war1*"})
    plain = ps.textmodel_lda(x, 3, adjust_alpha=0.5, rng="clang", **quick)
    return {
        "plain": plain,
        "seeded": ps.textmodel_seededlda(
            x, seeds, weight=[0.1, 0.2], residual=2, old=True, **quick
        ),
        "sequential": ps.textmodel_seqlda(x, 2, **quick),
        "applied": ps.textmodel_lda(x[:9], model=plain, **quick),
        "newsmap": ps.textmodel_newsmap(x, y),
        "wordmap": ps.textmodel_wordmap(x, y, boolean=True, residual=True, entropy="local"),
    }


def test_models_made_here_come_back_from_a_file(tmp_path):
    ps.write_rds(models := made_here(), tmp_path / "models.rds")
    assert ps.read_rds(tmp_path / "models.rds") == models


USES = """
suppressMessages({library(quanteda); library(seededlda); library(newsmap); library(wordmap)})
stopifnot(identical(readRDS(commandArgs(TRUE)), readRDS("back.rds")))
uses <- function(m) {
  capture.output(print(m))
  set.seed(1)
  if (!inherits(m, "textmodel_lda")) {
    return(list(predict(m), coef(m), as.list(as.dictionary(m)), summary(m)$labels))
  }
  suppressWarnings(list(
    topics(m), as.data.frame(terms(m)), sizes(m), divergence(m), perplexity(m),
    textmodel_lda(m$data, model = m, max_iter = 100)$k
  ))
}
ours <- readRDS("ours.rds")
saveRDS(list(models = ours, uses = lapply(ours, uses)), "used.rds")
"""


def test_r_gets_its_models_back_and_can_use_ours(tmp_path):
    if not {"seededlda", "newsmap", "wordmap"} <= {name.split()[0] for name in live.versions()}:
        pytest.skip("needs seededlda, newsmap and wordmap in R")
    ps.write_rds(saved(), tmp_path / "back.rds")
    ps.write_rds(models := made_here(), tmp_path / "ours.rds")
    (tmp_path / "uses.R").write_text(USES, "utf-8")
    subprocess.run(["Rscript", "uses.R", FOLDER / "gcc.rds"], cwd=tmp_path, check=True)

    def uses(m):
        if isinstance(m, ps.NewsmapModel):
            words = ps.as_list(ps.as_dictionary(m))
            return [ps.predict(m, seed=1), ps.coef(m), words, ps.summary(m)["labels"]]
        measures = ps.sizes(m), ps.divergence(m), ps.perplexity(m)
        return [ps.topics(m, seed=1), ps.terms(m), *measures, m.k]

    used = ps.read_rds(tmp_path / "used.rds")
    assert used["models"] == models
    assert ps.compare(used["uses"], {name: uses(m) for name, m in models.items()})


@pytest.mark.parametrize("remove_padding", [True, False])
def test_a_seeded_model_of_padded_texts_is_reproduced(remove_padding, tmp_path):
    x = ps.dfm(ps.tokens(["tax, tax and bank!", "war; army, war"], remove_punct=True, padding=True))
    seeds = ps.dictionary({"economy": "tax", "defence": "war"})
    model = ps.textmodel_seededlda(x, seeds, max_iter=100, remove_padding=remove_padding, seed=1)
    assert ("" in model.phi.columns) is not remove_padding
    ps.write_rds(model, tmp_path / "model.rds")
    assert ps.verify(tmp_path / "model.rds")
