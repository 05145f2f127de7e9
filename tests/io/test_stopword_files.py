"""Lists of stopwords, as people save them."""

import pandas as pd
import pytest

import polisemi as ps


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.txt", "\ufeffMr\r\n\r\n hon \r\n#tag\r\nmr\r\n"),
        ("a.txt", "mr hon #tag"),
        ("a.txt", "# My list\n'mr', \"hon\",\n#tag  | a hashtag\n"),
        ("a.csv", "mr\nhon\n#tag\n"),
        ("a.csv", "My list\n\nWord;lexicon\nmr;own\nhon;own\n#tag;own\n"),
        ("a.csv", '"","x"\n"1","mr"\n"2","hon"\n"3","#tag"\n'),
    ],
)
def test_layouts_give_the_same_words(tmp_path, name, text):
    (tmp_path / name).write_bytes(text.encode())
    assert ps.read_stopwords(tmp_path / name) == ["mr", "hon", "#tag"]


@pytest.mark.parametrize("column", [{"Stopwords": ["mr", "hon"]}, {"mr": ["hon"]}])
def test_a_sheet_may_have_a_header(tmp_path, column):
    ps.write_table(pd.DataFrame(column), tmp_path / "a.xlsx")
    assert ps.read_stopwords(tmp_path / "a.xlsx") == ["mr", "hon"]


def test_an_empty_list_is_refused(tmp_path):
    (tmp_path / "a.txt").write_bytes(b"# none yet\n")
    with pytest.raises(ValueError, match="has no words"):
        ps.read_stopwords(tmp_path / "a.txt")
