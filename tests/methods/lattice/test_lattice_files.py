"""Contexts and lattices in files, their diagrams, and the command."""

import json
import re
import sys
from itertools import combinations, pairwise
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest
import vl_convert
from hypothesis import given, settings
from hypothesis import strategies as st

import polisemi as ps
from polisemi.cli import main
from polisemi.cli.outputs import Output
from polisemi.methods.lattice.labels import reduced_labels
from polisemi.plots.lattice.layers import place

CXT = "B\n\n2\n3\n\nUK\nCôte\ntax\nwar\n7\nX..\nXX.\n"
TABLE = pd.DataFrame([[1, 0, 0], [1, 1, 0]], ["UK", "Côte"], ["tax", "war", "7"])
AWKWARD = ['say "no"', "<b>a</b> &lt;", "back\\N", "=1+1", "NA", "007", "a;b,c", "</script>"]


def written(folder, name, text):
    (folder / name).write_bytes(text.encode())
    return folder / name


def random_lattice(seed, names, n):
    cells = np.random.default_rng(seed).random((25, len(names))) < 0.35
    return ps.lattice_prune(ps.concept_lattice(pd.DataFrame(cells, columns=names)), n)


@pytest.mark.parametrize(
    "text",
    [
        CXT,
        "\ufeff" + CXT.replace("\n", "\r\n"),
        CXT.replace("\n", "\r"),
        CXT.replace("\n", " \n") + "\n\n",
        CXT.replace("X", "x").rstrip(),
        CXT.replace("B\n\n", "B\nA title\n"),
        CXT.replace("B\n\n", "B\n2020\n"),
        CXT.replace("B\n\n", "B\n"),
        CXT.replace("3\n\n", "3\n"),
        CXT.replace("\n\n", "\n"),
        CXT.replace("tax", "\ntax").replace("X..", "\nX.."),
        CXT.replace("ô", "o\u0302"),
    ],
)
def test_cxt_as_people_save_it(tmp_path, text):
    assert ps.read_cxt(written(tmp_path, "a.cxt", text)) == ps.formal_context(TABLE)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", 'line 1: expected the "B"'),
        ("name,tax\n", 'line 1: expected the "B"'),
        ("B\n", "line 3: expected the number of objects, but the file has ended"),
        (CXT.replace("2", "two"), "line 3: expected the number of objects, but found 'two'"),
        (CXT.replace("3", "-3"), "line 4: expected the number of attributes"),
        (CXT.replace("X..", "X."), "line 11: expected a row of 3 marks"),
        (CXT.replace("XX.", "X?."), r"line 12: .* found 'X\?\.'"),
        (CXT.replace("XX.\n", ""), "line 12: expected 1 more line"),
        (CXT.replace("XX.\n", "").replace("tax", "\ntax"), "line 11: expected a row"),
        (CXT + "...\n", "line 13: expected the end of the file"),
        (CXT.replace("2", "99999999999"), "line 13: .*announce 99,999,999,999 objects"),
    ],
)
def test_malformed_cxt_gives_the_line(tmp_path, text, message):
    with pytest.raises(ValueError, match=message):
        ps.read_cxt(written(tmp_path, "a.cxt", text))


def test_cxt_keeps_an_empty_name(tmp_path):
    table = TABLE.rename(index={"Côte": ""})
    ps.write_cxt(table, tmp_path / "a.cxt")
    assert ps.read_cxt(tmp_path / "a.cxt") == ps.formal_context(table)


def test_cxt_is_written_as_concept_explorer_writes_it(tmp_path):
    ps.write_cxt(TABLE, tmp_path / "a.cxt")
    assert (tmp_path / "a.cxt").read_bytes() == CXT.encode()
    with pytest.raises(ValueError, match="has a line break"):
        ps.write_cxt(TABLE.rename(index={"UK": "U\nK"}), tmp_path / "a.cxt")
    assert (tmp_path / "a.cxt").read_bytes() == CXT.encode()


@pytest.mark.parametrize("suffix", [".cxt", ".csv", ".xlsx", ".parquet"])
@pytest.mark.parametrize(
    "table",
    [
        pd.DataFrame(np.eye(len(AWKWARD)), AWKWARD, AWKWARD),
        pd.DataFrame([[1], [0], [1]], ["a", "b", "a"], ["x"]),
        TABLE.iloc[:0],
        TABLE.iloc[:, :0],
    ],
)
def test_contexts_come_back(tmp_path, suffix, table):
    ps.write_context(table, tmp_path / f"a{suffix}")
    assert ps.read_context(tmp_path / f"a{suffix}") == ps.formal_context(table)


@pytest.mark.parametrize(
    "text",
    [
        "tax,country,war,7,Notes\nX,UK,,,ask again\nX,Côte,X,,\n",
        ";tax;war;7\nUK;X;;\nCôte;x;X;\n",
        ",tax,war,7\r\nUK,True,False,False\r\nCôte,True,True,False\r\n",
        "My survey\n\nname\ttax\twar\t7\nUK\tyes\tno\tno\n\nCôte \t1\t1\t0\n",
    ],
)
def test_cross_tables(tmp_path, text):
    assert ps.read_context(written(tmp_path, "a.csv", text)) == ps.formal_context(TABLE)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("name,tax\n,-\nUK,1\n", 'row 1 below the header has no name under "name"'),
        ("name,tax\nUK,3\n", '"UK" has \'3\' under "tax"'),
        ("tax,war\n1,0\n0,1\n", "first column must name the objects"),
        ("tax,war\n1,0\n0,1\n1,1\n", "first column must name the objects"),
    ],
)
def test_bad_cross_tables(tmp_path, text, message):
    with pytest.raises(ValueError, match=message):
        ps.read_context(written(tmp_path, "a.csv", text))


def test_labels_stay_text(tmp_path):
    lattice = ps.concept_lattice(pd.DataFrame(np.eye(len(AWKWARD)), AWKWARD, AWKWARD))
    for name in ("a.dot", "a.csv"):
        ps.write_lattice(lattice, tmp_path / name)
    dot = (tmp_path / "a.dot").read_text("utf-8")
    assert len(re.findall(r'^  \d+ \[label="(?:[^"\\]|\\[n"\\])*"\];$', dot, re.M)) == len(lattice)
    assert r'"back\\N\n[1]\nback\\N"' in dot
    assert "<b>a</b> &amp;lt;" in dot
    assert re.findall(r"(\d+) -> (\d+)", dot) == [
        tuple(r) for r in lattice.covers.astype(str).values
    ]
    assert "'=1+1" in pd.read_csv(tmp_path / "a.csv")["intent"].tolist()

    ps.save_plot(ps.textplot_lattice(lattice), tmp_path / "a.svg")
    texts = ElementTree.parse(tmp_path / "a.svg").iter("{http://www.w3.org/2000/svg}text")
    assert {text.text.replace("\u2060", "") for text in texts} >= set(AWKWARD)


@settings(max_examples=20)
@given(st.integers(0, 1000), st.integers(1, 40))
def test_reduced_labels_give_back_each_concept(seed, n):
    lattice = random_lattice(seed, list("abcdefg"), n)
    labels, concepts = reduced_labels(lattice), lattice.concepts
    extents = concepts["extent"].map(set)
    for row in concepts.itertuples():
        above = labels["attributes"][[other > extents[row.Index] for other in extents]]
        below = labels["objects"][[other < extents[row.Index] for other in extents]]
        assert set(labels["attributes"][row.Index]) == set(row.intent).difference(*above)
        assert set(labels["objects"][row.Index]) == set(row.extent).difference(*below)


@settings(max_examples=10)
@given(st.integers(0, 1000), st.integers(1, 40))
def test_boxes_are_apart_and_edges_pass_between_them(seed, n):
    lattice = random_lattice(seed, list("abcdefghijkl"), n)
    widths, heights = np.random.default_rng(seed).uniform(20, 200, (2, len(lattice)))
    edges = lattice.covers.to_numpy()
    placed = place(widths, heights, edges)
    for i, j in combinations(range(len(lattice)), 2):
        beside = abs(placed.x[i] - placed.x[j]) > (widths[i] + widths[j]) / 2
        assert beside or abs(placed.y[i] - placed.y[j]) > (heights[i] + heights[j]) / 2
    for ends, route in zip(edges, placed.routes, strict=True):
        assert all(a[1] < b[1] for a, b in pairwise(route))
        x, y = np.concatenate([np.linspace(a, b, 20) for a, b in pairwise(route)]).T[:, :, None]
        inside = (abs(x - placed.x) < widths / 2) & (abs(y - placed.y) < heights / 2 - 1e-6)
        assert set(np.flatnonzero(inside.any(axis=0))) == set(ends)


def test_the_renderer_finds_room_for_every_label():
    names = [
        "WWW MMM @@@",
        "Organization for Security and Co-operation",
        "Россия",
        "Ærø",
        *"abcdef",
    ]
    chart = ps.textplot_lattice(random_lattice(1, names, 30))
    svg = ElementTree.fromstring(vl_convert.vegalite_to_svg(chart.to_dict()))
    texts = " ".join(text.text for text in svg.iter("{http://www.w3.org/2000/svg}text"))
    assert "…" not in texts  # with which it would cut a label to the width that was allowed
    assert all(word in texts for name in names for word in name.split()[:3])


def test_what_cannot_be_drawn():
    table = pd.DataFrame(~np.eye(8, dtype=bool))
    with pytest.raises(ValueError, match=r"up to 200 concepts.*256.*lattice_prune"):
        ps.textplot_lattice(ps.concept_lattice(table))
    with pytest.raises(ValueError, match="no concepts: lower min_support"):
        ps.textplot_lattice(ps.concept_lattice(table, 9))
    assert ps.textplot_lattice(ps.concept_lattice(pd.DataFrame())).to_dict()["height"] > 0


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
