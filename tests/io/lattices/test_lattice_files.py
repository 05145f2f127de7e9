"""Contexts and lattices in files."""

import re
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest

import polisemi as ps

CXT = "B\n\n2\n3\n\nUK\nCôte\ntax\nwar\n7\nX..\nXX.\n"
TABLE = pd.DataFrame([[1, 0, 0], [1, 1, 0]], ["UK", "Côte"], ["tax", "war", "7"])
AWKWARD = ['say "no"', "<b>a</b> &lt;", "back\\N", "=1+1", "NA", "007", "a;b,c", "</script>"]


def written(folder, name, text):
    (folder / name).write_bytes(text.encode())
    return folder / name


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
