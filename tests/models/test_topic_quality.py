"""The measures of topics, against the answers of stm and ldatuning in topic_quality/."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import polisemi as ps
from benchmarks import drift

ANSWERS = json.loads((Path(__file__).parent / "topic_quality" / "answers.json").read_text("utf-8"))


def close(expected):
    return pytest.approx(expected, rel=1e-9)


@pytest.fixture(scope="module", params=ANSWERS["models"], ids=lambda r: f"k={r['k']}")
def case(request):
    r = request.param
    x = (
        ps.corpus_reshape(ps.data_corpus_inaugural[40:59], "paragraphs")
        .pipe(ps.tokens, remove_punct=True)
        .pipe(ps.tokens_remove, ps.stopwords("en"))
        .pipe(ps.dfm)
        .pipe(ps.dfm_trim, min_termfreq=r["min_termfreq"])
        .pipe(ps.dfm_subset, min_ntoken=1)
    )
    return ps.textmodel_lda(x, r["k"], max_iter=100, seed=1), r


@pytest.fixture(scope="module")
def generated():
    rng = np.random.default_rng(1)
    counts, periods = drift.written(drift.walking(0, rng), 20, rng)
    return ps.as_dfm(counts).assign(period=periods)


def test_coherence_and_exclusivity_are_stms(case):
    model, r = case
    assert ps.semantic_coherence(model).tolist() == close(r["coherence"])
    assert ps.semantic_coherence(model, 25).tolist() == close(r["coherence_25"])
    shuffled = ps.dfm_sort(model.data)
    assert ps.semantic_coherence(model, newdata=shuffled).tolist() == close(r["coherence"])
    assert ps.exclusivity(model).tolist() == close(r["exclusivity"])
    assert ps.exclusivity(model, 25, weight=0.4).tolist() == close(r["exclusivity_25_0.4"])


@pytest.mark.parametrize(
    ("name", "options"),
    [("frex", {}), ("frex_0.2", {"weight": 0.2}), ("frex_unshrunk", {"shrink": False})],
)
def test_frex_terms_are_stms(case, name, options):
    model, r = case
    assert ps.frex_terms(model, **options).T.to_numpy().tolist() == r[name]


def test_the_table_has_each_packages_measures(case):
    model, r = case
    table = ps.choose_k(model.data, model.k, holdout=0, max_iter=100, seed=1)
    assert table.equals(ps.choose_k([model]))
    assert table.iloc[0].to_dict() == close(
        {
            "k": model.k,
            "coherence": np.mean(r["coherence"]),
            "exclusivity": np.mean(r["exclusivity"]),
            "cao": r["cao"],
            "deveaud": r["deveaud"],
            "divergence": ps.divergence(model),
            "perplexity": ps.perplexity(model),
        }
    )


@pytest.mark.parametrize("options", [{"max_iter": 200}, {"time": "period"}])
def test_held_out_perplexity_finds_the_true_k(generated, options):
    table = ps.choose_k(generated, [8, 2, drift.TOPICS], seed=1, **options)
    assert table["k"].tolist() == [2, drift.TOPICS, 8]
    assert table["perplexity"].idxmin() == 1


def test_the_table_repeats_from_the_seed_that_it_drew(generated):
    table = ps.choose_k(generated, [2], max_iter=100)
    assert table.equals(ps.choose_k(generated, [2], max_iter=100, seed=table.attrs["seed"]))


def test_bad_input(generated):
    one = ps.textmodel_lda(generated, 1, max_iter=100, seed=1)
    for call, message in [
        (lambda: ps.choose_k(generated), "k must give"),
        (lambda: ps.choose_k(generated, [1, 2]), "k must be between 2"),
        (lambda: ps.choose_k([one]), "at least two"),
        (lambda: ps.choose_k([one], [2]), "only the models"),
        (lambda: ps.choose_k(ps.tokens("a b"), [2]), "make one with dfm"),
        (lambda: ps.semantic_coherence(generated), "must be a fitted model"),
        (lambda: ps.textplot_choose_k(pd.DataFrame({"cao": [1]})), 'no column "k"'),
    ]:
        with pytest.raises((ValueError, TypeError), match=message):
            call()


def test_plots_show_the_tables_values():
    table = pd.DataFrame({"k": [2, 4], "cao": [0.5, 0.2], "deveaud": [3.0, 1.0]})
    spec = ps.textplot_choose_k(table).to_dict()
    (rows,) = spec["datasets"].values()
    assert [(row["k"], row["value"]) for row in rows if row["best"]] == [(4, 0.2), (2, 3.0)]
