"""`polisemi label`, from files in to files out."""

import json
from pathlib import Path

import pandas as pd
import pytest

import polisemi as ps
from polisemi.cli import main

CODEBOOK = """\
code,name,description
01,Health,"Hospitals, doctors and nurses"
02,<b>War</b>,"The army, its weapons"
03,=Farms,Crops
"""
TERMS = "topic,rank,term,probability\nx,1,army,0.5\nx,2,weapon,0.2\ny,1,nurse,0.4\nz,1,null,0.1\n"


@pytest.fixture
def label(tmp_path, monkeypatch, capsys):
    """Run the command. Return labels.csv, or the error."""
    monkeypatch.chdir(tmp_path)
    Path("book.csv").write_text(CODEBOOK, "utf-8")
    Path("terms.csv").write_text(TERMS, "utf-8")

    def label(*options, out="out", codebook="book.csv"):
        with pytest.raises(SystemExit) as stopped:
            main(["label", "--codebook", codebook, "--out", out, *options])
        if stopped.value.code:
            return capsys.readouterr().err
        return read(f"{out}/labels.csv") if Path(out, "labels.csv").exists() else None

    return label


def read(path):
    return pd.read_csv(path, dtype=str, keep_default_na=False)


def test_terms_overrides_and_experts(label):
    table = label("terms.csv")
    assert table["label"].tolist() == ["02", "01", ""]
    assert table["words"].tolist() == ["army, weapon", "nurse", "null"]
    assert json.loads(Path("out/settings.json").read_text("utf-8"))["unused"] == ["03"]
    assert "<b>War" not in Path("out/report.html").read_text("utf-8")

    # A spreadsheet drops the zeros of the codes, and may save with semicolons.
    table = pd.read_csv("out/labels.csv").assign(override=[None, None, 3])
    table.to_csv("edited.csv", sep=";", decimal=",", index=False, encoding="utf-8-sig")
    Path("sheets").mkdir()
    form = read("out/coding_sheet.csv")
    form.assign(first=["2", "health", "none"]).to_csv("sheets/ann.csv", index=False)
    form.assign(first="1", second="2").to_csv("sheets/bo.csv", index=False)
    table = label("terms.csv", "--overrides", "edited.csv", "--experts", "sheets")
    assert table["override"].tolist() == ["", "", "03"]
    assert read("out/terms.csv")["name"].tolist()[-1] == "'=Farms"
    assert pd.read_csv("out/agreement.csv")["first"].tolist() == [0.5, 1, 0.5]
    assert read("out/kappa.csv")["label"].tolist() == ["01", "02", "none"]


def test_a_model_gets_its_labels(label):
    x = ps.dfm(ps.tokens(["army weapon", "nurse doctor", ""]))
    seeds = ps.dictionary({"a": "army", "b": "nurse"})
    ps.write_rds(ps.textmodel_seededlda(x, seeds, max_iter=100, weight=0.9, seed=1), "model.rds")
    label("model.rds")
    assert read("out/topics.csv")["label"].tolist() == ["02", "01", ""]
    assert list(ps.terms(ps.read_rds("out/model.rds"))) == ["<b>War</b>", "Health"]


def test_a_codebook_alone_gives_seeds(label):
    Path("book.yml").write_text("Health: doctors and nurses\nWar: [army]\n")
    assert label(codebook="book.yml") is None
    assert ps.dictionary(file="out/seeds.yml")["War"] == ["army", "armi"]


@pytest.mark.parametrize(("name", "column"), [("labels", "override"), ("coding_sheet", "first")])
def test_what_was_typed_is_not_overwritten(label, name, column):
    label("terms.csv")
    read(path := f"out/{name}.csv").assign(**{column: "01"}).to_csv(path, index=False)
    assert "was edited" in label("terms.csv")
    assert set(read(path)[column]) == {"01"}


def test_errors_name_options_and_write_nothing(label):
    Path("other.csv").write_text("a,b,c\nx,army,nurse\n")
    assert "give --label from" in label("terms.csv", codebook="other.csv")
    assert "give --text from" in label("terms.csv", "--label", "a", codebook="other.csv")
    Path("edits.csv").write_text("topic,label\nq,Health\n")
    assert 'unknown topic "q"' in label("terms.csv", "--overrides", "edits.csv")
    assert "would overwrite" in label("terms.csv", out=".")
    assert not Path("out").exists()


def test_units_keep_their_places_and_docvars(label):
    texts = ps.corpus(["The army fights. A nurse heals."], docvars={"name": ["Ann"]})
    result = ps.classify(texts, ps.dictionary({"a": "army", "b": "nurse"}), model="newsmap")
    ps.write_rds(result.model, "model.rds")
    label("model.rds")
    rows = read("out/topics.csv")[["doc_id", "segment", "label", "name_input"]]
    assert rows.values.tolist() == [["text1", "1", "02", "Ann"], ["text1", "2", "01", "Ann"]]

    ps.write_rds(result.classifier, "model.rds")  # which has no texts
    assert label("model.rds", out="bare")["label"].tolist() == ["02", "01"]
    assert not Path("bare/topics.csv").exists()
