"""Tables for a paper, in LaTeX and Word."""

import docx
import numpy as np
import pandas as pd
import pytest

import polisemi as ps

TABLE = pd.DataFrame(
    {
        "r&d_1": [r"[5%] $x^2 \input{a}", "*<b>|--\x00\n\n#~", None],
        "share": [0.12345, -0.02, np.nan],
        "year": [1990, 1991, 1992],
        "n": pd.array([12345, None, 3], "Int64"),
    }
)


def test_latex_has_rounded_numbers_and_no_command_from_the_text(tmp_path):
    ps.write_table(TABLE, tmp_path / "t.tex")
    assert (tmp_path / "t.tex").read_text("utf-8").splitlines() == [
        r"\begin{tabular}{lrrr}",
        r"\toprule",
        r"r\&d\_1 & share & year & n \\",
        r"\midrule",
        r"{[}5\%] \$x\textasciicircum 2 \textbackslash input\{a\} & 0.123 & 1990 & 12,345 \\",
        r"{*}\textless{}b\textgreater{}\textbar{}-{}- \#\textasciitilde  & $-$0.020 & 1991 &  \\",
        r" &  & 1992 & 3 \\",
        r"\bottomrule",
        r"\end{tabular}",
    ]


def test_long_text_wraps_and_many_rows_break_across_pages(tmp_path):
    ps.write_table(pd.DataFrame({"text": ["word " * 40] * 41, "n": 1}), tmp_path / "t.tex")
    assert (tmp_path / "t.tex").read_text("utf-8").startswith(r"\begin{longtable}{p{0.9")


def test_word_has_the_text_as_it_is(tmp_path):
    ps.write_table(TABLE.set_index("year"), tmp_path / "t.docx")
    (table,) = docx.Document(str(tmp_path / "t.docx")).tables
    assert [[cell.text for cell in row.cells] for row in table.rows] == [
        ["year", "r&d_1", "share", "n"],
        ["1990", r"[5%] $x^2 \input{a}", "0.123", "12,345"],
        ["1991", "*<b>|-- #~", "-0.020", ""],
        ["1992", "", "", "3"],
    ]


@pytest.mark.parametrize("name", ["t.tex", "t.docx"])
def test_a_table_too_large_for_a_paper_is_refused(tmp_path, name):
    with pytest.raises(ValueError, match="got 30,000 rows of 2: take a part"):
        ps.write_table(pd.DataFrame(np.ones((30_000, 2))), tmp_path / name)
    assert not list(tmp_path.iterdir())
