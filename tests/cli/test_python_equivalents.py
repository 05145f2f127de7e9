"""What a command writes, a public function returns."""

from pathlib import Path
from unittest import mock

import pandas as pd
import pytest

import polisemi as ps
from polisemi.cli import main
from polisemi.methods.seeds import chances

ROWS = ["The tax hit the budget and the bank.", "The army won the war with tanks."] * 20
SEEDS = ps.dictionary({"economy": "tax", "defense": "war"})


@pytest.fixture(autouse=True)
def _in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    ps.write_table(pd.DataFrame({"text": ROWS}), "texts.csv")
    Path("seeds.yml").write_text(ps.as_yaml(SEEDS), "utf-8")


def run(line):
    with pytest.raises(SystemExit) as ended:
        main(line.split())
    assert not ended.value.code


def assert_written(table, path):
    ps.write_table(table, "own.csv")
    assert Path("own.csv").read_bytes() == Path(path).read_bytes()


def test_topics():
    run("topics texts.csv --k 2 --stem --max-iter 100 --seed 1 --out out")
    found = ps.find_topics(ps.corpus(ROWS), 2, stem=True, max_iter=100, seed=1)
    for name in ("topics", "terms", "overview"):
        assert_written(getattr(found, name), f"out/{name}.csv")
    assert "armi" in ps.report_topics(found).html


def test_seeds():
    run("seeds texts.csv --dictionary seeds.yml --out out")
    review = ps.review_seeds(ps.corpus(ROWS), SEEDS)
    assert_written(review.suggestions, "out/suggestions.csv")
    assert "tanks" in ps.report_seeds(review).html


def test_a_review_fits_one_model_to_one_dictionary():
    with mock.patch.object(chances, "textmodel_seededhmm", wraps=ps.textmodel_seededhmm) as fit:
        review = ps.review_seeds(ps.corpus(ROWS), SEEDS, accept=True)
    assert fit.call_count == 1
    assert "tanks" in ps.as_list(review.improved)["defense"]


def test_the_report_of_a_pruned_lattice_counts_all_its_concepts():
    whole = ps.concept_lattice(ps.formal_context(ps.corpus(ROWS)))
    page = ps.report_lattice(ps.lattice_prune(whole, 2)).html
    assert f"It has {len(whole)} concepts, of which the diagram shows the 2 " in page
