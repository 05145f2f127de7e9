"""An option that the chosen mode does not use is an error."""

from pathlib import Path

import pytest

import polisemi as ps
from polisemi.cli import main

TEXTS = ps.corpus(["tax tax budget", "war war army"])
X = ps.dfm(ps.tokens(TEXTS))
SEEDS = ps.dictionary({"economy": "tax", "defense": "war"})
Y = ps.dfm_lookup(X, SEEDS)


@pytest.fixture(scope="module")
def lda():
    return ps.textmodel_lda(X, 2, max_iter=100, seed=1)


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("a.txt").write_text("The tax rose.")
    Path("a.csv").write_text("text,topic,label\ntax,a,a\nwar,b,b\n")
    Path("a.yml").write_text("economy: [tax]\ndefense: [war]\n")
    Path("a.cxt").write_text("B\n\n1\n1\n\nobject\nattribute\nX\n")


CALLS = [
    ("seed", lambda lda: ps.choose_k([lda], seed=1)),
    ("holdout", lambda lda: ps.choose_k([lda], holdout=0.3)),
    ("max_iter", lambda lda: ps.perplexity(lda, max_iter=100)),
    ("seed", lambda lda: ps.divergence(lda, seed=1)),
    ("weight", lambda lda: ps.subtopics(lda, "topic1", 2, weight=0.5)),
    ("seed", lambda lda: ps.formal_context(lda, seed=1)),
    ("seed", lambda _: ps.formal_context(TEXTS, seed=1)),
    ("types", lambda _: ps.entity_mentions(TEXTS, str.split, types="ORG")),
    ("residual_name", lambda _: ps.textmodel_seededlda(X, SEEDS, residual_name="rest")),
    ("residual_name", lambda _: ps.textmodel_wordmap(X, Y, residual_name="rest")),
    ("seed", lambda _: ps.verify(ps.textmodel_newsmap(X, Y), y=Y, seed=1)),
    ("level", lambda _: ps.evaluate_topics(["a"], ["a"], resamples=0, level=0.9)),
    (
        "embedding_model",
        lambda _: ps.label_topics(SEEDS, ps.codebook(SEEDS), embedding_model="a/b"),
    ),
    ("new_labels", lambda _: ps.label_topics(SEEDS, ps.codebook(SEEDS), new_labels="a")),
    ("language", lambda _: ps.NewsmapClassifier(SEEDS, language="de").fit(X)),
    ("dpi", lambda lda: ps.save_plot(ps.textplot_terms(lda), "a.svg", dpi=600)),
    ("sheet", lambda _: ps.dictionary(file="a.yml", sheet=1)),
    ("sheet", lambda _: ps.read_context("a.cxt", sheet=1)),
    ("sheet", lambda _: ps.readtext("a.txt", sheet=1)),
    ("docid_field", lambda _: ps.readtext("a.txt", docid_field="id")),
    ("footnotes", lambda _: ps.readtext("a.txt", footnotes=True)),
]


@pytest.mark.parametrize(("name", "call"), CALLS)
def test_in_python(lda, name, call):
    with pytest.raises(ValueError, match=f"^{name}.*leave it out"):
        call(lda)


def test_a_scripts_stream_may_go_to_any_call(lda):
    stream = ps.RStream(1)
    assert ps.formal_context(TEXTS, seed=stream) == ps.formal_context(TEXTS)
    assert ps.perplexity(lda, seed=stream) == ps.perplexity(lda)


@pytest.mark.parametrize(
    ("command", "option"),
    [
        ("lattice a.csv --out out", "--seed 1"),
        ("lattice a.cxt --out out", "--seed 1"),
        ("lattice a.cxt --out out", "--text-field body"),
        ("lattice --example", "--encoding cp1252"),
        ("topics a.csv --out out", "--dvsep -"),
        ("topics a.csv --out out", "--nexis"),
        ("topics a.txt --out out", "--sheet one"),
        ("label --codebook a.yml --out out", "--method jaccard"),
        ("label --codebook a.yml --out out", "--min-score 0"),
        ("label --codebook a.yml --out out", "--sheet one"),
        ("label a.csv --codebook a.yml --out out", "--new-labels a"),
        ("seeds a.csv --dictionary a.yml --out out --suggest 0", "--accept"),
        ("evaluate a.csv --labels label", "--format xlsx"),
        ("evaluate a.csv --labels label --resamples 0", "--seed 1"),
    ],
)
def test_in_commands(command, option, capsys, monkeypatch):
    monkeypatch.setenv("NO_COLOR", "1")
    with pytest.raises(SystemExit, match=r"[12]"):
        main([*command.split(), *option.split()])
    assert option.split()[0] in capsys.readouterr().err
