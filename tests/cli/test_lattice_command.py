"""`polisemi lattice`."""

import json
import sys

import pandas as pd
import pytest

import polisemi as ps
from polisemi.cli import main
from polisemi.cli.outputs import Output

CXT = "B\n\n2\n3\n\nUK\nCôte\ntax\nwar\n7\nX..\nXX.\n"


def written(folder, name, text):
    (folder / name).write_bytes(text.encode())
    return folder / name


def command(*arguments):
    with pytest.raises(SystemExit) as stopped:
        main(["lattice", *map(str, arguments)])
    return stopped.value.code


def test_the_command_gives_what_the_functions_give(tmp_path):
    texts = ps.data_corpus_inaugural[-8:]
    pd.DataFrame({"doc_id": ps.docnames(texts), "text": list(texts)}).to_csv(tmp_path / "in.csv")
    out = tmp_path / "out"
    assert command(tmp_path / "in.csv", "--out", out, "--top", 10, "--keep", 12) == 0
    context = ps.formal_context(texts, top=10)
    assert ps.read_cxt(out / "context.cxt").to_pandas().equals(context.to_pandas())
    expected = ps.lattice_prune(ps.concept_lattice(context), 12).concepts
    assert pd.read_csv(out / "concepts.csv")["support"].tolist() == expected["support"].tolist()
    assert json.loads((out / "settings.json").read_text("utf-8"))["top"] == 10
    for name in ("lattice.html", "report.html"):
        assert ", ".join(ps.docnames(texts)) in (out / name).read_text("utf-8")
    assert "<title>lattice</title>" in (out / "lattice.html").read_text("utf-8")
    assert (out / "lattice.png").read_bytes()[1:4] == b"PNG"
    assert (out / "lattice.pdf").read_bytes()[:4] == b"%PDF"


def test_the_command_leaves_out_a_huge_context(tmp_path, monkeypatch, capsys):
    monkeypatch.setattr(sys.modules["polisemi.cli.lattice"], "_MOST_CELLS", 5)
    texts = written(tmp_path, "in.csv", "text\ntax war\ntax aid\n")
    Output(tmp_path / "out", "lattice", [], []).write({"context.cxt": "of an earlier run"})
    assert command(texts, "--out", tmp_path / "out") == 0
    assert not (tmp_path / "out" / "context.cxt").exists()
    assert "context.cxt is left out" in capsys.readouterr().err


def test_the_command_with_mentions_and_spellings(tmp_path):
    texts = written(tmp_path, "in.csv", "doc_id,text\n1,a\n2,b\n")
    mentions = written(tmp_path, "m.csv", "Doc ID;Entity\n1;EU\n2;European Union\n2;<i>x</i>\n")
    merge = written(tmp_path, "m.yml", "EU: [European Union]\n")
    options = "--kind", "entities", "--mentions", mentions, "--merge", merge
    assert command(texts, "--out", tmp_path / "out", *options) == 0
    assert ps.read_cxt(tmp_path / "out" / "context.cxt").attributes == ("EU", "<i>x</i>")
    assert "<i>" not in (tmp_path / "out" / "report.html").read_text("utf-8")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--max-concepts", 1], "raise --min-support"),
        (["--top", 5], "--top applies to texts"),
        (["--min-support", 5], "no concepts"),
    ],
)
def test_the_command_writes_nothing_after_an_error(tmp_path, capsys, options, message):
    assert command(written(tmp_path, "a.cxt", CXT), "--out", tmp_path / "out", *options) == 1
    assert message in capsys.readouterr().err
    assert not (tmp_path / "out").exists()
