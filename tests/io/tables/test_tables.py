"""The reader and the writer of tables."""

import csv
import io
import json
from pathlib import Path

import openpyxl
import pandas as pd
import pyreadstat
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

import polisemi as ps

ROWS = [
    ["doc_id", "text", "iso", "year", "share"],
    ["007", "Taxes hurt; the army won, at last.", "NA", 1990, 0.5],
    ["8", 'Free trade.\n\nWar is "costly".', None, None, 1.25],
]
FRAME = pd.DataFrame(ROWS[1:], columns=ROWS[0]).astype({"year": "Int64"})
QUICK = settings(max_examples=40, suppress_health_check=[HealthCheck.function_scoped_fixture])


@pytest.fixture(autouse=True)
def _in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def saved(content, name="a.csv"):
    Path(name).write_bytes(content.encode() if isinstance(content, str) else content)
    return name


def delimited(rows=ROWS, separator=",", **options):
    text = io.StringIO()
    csv.writer(text, delimiter=separator, lineterminator="\n", **options).writerows(rows)
    return text.getvalue()


def workbook(merged=None, **sheets):
    book = openpyxl.Workbook()
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    if merged:
        sheet.merge_cells(merged)
    book.save("a.xlsx")
    return "a.xlsx"


def check_same(table):
    pd.testing.assert_frame_equal(table, FRAME)


@pytest.mark.parametrize(
    "content",
    [
        delimited(),
        "\ufeff" + delimited(),
        delimited().replace("\n", "\r\n"),
        delimited().replace("\n", "\r"),
        delimited().rstrip(),
        delimited(quoting=csv.QUOTE_ALL),
        delimited(separator=";").replace("0.5", "0,5").replace("1.25", "1,25"),
        delimited(separator="\t"),
        delimited(separator="|"),
        "sep=;\n" + delimited(separator=";"),
        "Speeches, 2020\n\n,,\n" + delimited() + ",,,,\n \n\n",
        "Text\n" + delimited(),
        delimited().replace("doc_id,text", "Doc ID, Text "),
        delimited([[None, *row, None] for row in ROWS]),
        delimited([*ROWS[:2], ROWS[0], ROWS[2]]),
        f"```csv\n{delimited()}```\n",
        delimited().replace(",,1.25", ",NA,1.25"),
    ],
)
def test_ways_to_save_csv_give_the_same(content):
    check_same(ps.readtext(saved(content, "A.CSV")))
    check_same(ps.read_table("A.CSV", ["doc_id", "text"]))


@pytest.mark.parametrize(
    ("name", "save"),
    [
        ("a.parquet", FRAME.to_parquet),
        ("a.parquet", FRAME.set_index("doc_id").to_parquet),
        ("a.parquet", FRAME.set_index("doc_id").rename_axis(None).to_parquet),
        ("a.parquet", FRAME.set_axis([5, 3]).to_parquet),
        ("a.json", FRAME.to_json),
        ("a.json", lambda name: FRAME.to_json(name, orient="records")),
        ("a.json", lambda name: FRAME.to_json(name, orient="split")),
        ("a.json", lambda name: FRAME.to_json(name, orient="table", index=False)),
        ("a.json", lambda name: FRAME.set_index("doc_id").to_json(name, orient="index")),
        ("a.jsonl", lambda name: FRAME.to_json(name, orient="records", lines=True)),
        (
            "a.dta",
            lambda name: FRAME.fillna({"iso": ""}).to_stata(name, version=118, write_index=False),
        ),
        ("a.sav", lambda name: pyreadstat.write_sav(FRAME.astype({"year": float}), name)),
        ("a.rds", lambda name: ps.write_rds(FRAME, name)),
        ("a.rds", lambda name: ps.write_rds(ps.corpus(FRAME), name)),
        ("a.xlsx", lambda name: FRAME.to_excel(name, index=False, startrow=2, startcol=1)),
        *[(f"a.{kind}", lambda n: ps.write_table(FRAME, n)) for kind in ("csv", "xlsx", "parquet")],
    ],
)
def test_every_format_gives_the_same(name, save):
    save(name)
    check_same(ps.readtext(name).astype({"year": "Int64"}))


def test_rs_missing_values_are_not_namibia():
    as_r_writes = '"text","iso","n"\n"a","NA",1\n"b",NA,NA\n'
    assert ps.read_table(saved(as_r_writes))["iso"].fillna("?").tolist() == ["NA", "?"]
    assert ps.read_table(saved('"text","iso"\n"a",NA\n"b",US\n'))["iso"].tolist() == ["NA", "US"]


@pytest.mark.parametrize("separator", [",", ";"])
def test_a_title_may_hold_a_comma(separator):
    name = saved("Speeches, 2020\n" + delimited([["id", "body"], [1, "a, b"], [2, "c"]], separator))
    assert ps.readtext(name, text_field="body")["text"].tolist() == ["a, b", "c"]


def test_labelled_codes_become_their_labels():
    table = pd.DataFrame({"text": ["a", "b", "c"], "party": [2, 1, 9]})
    for name, write in ("a.dta", pyreadstat.write_dta), ("a.sav", pyreadstat.write_sav):
        write(table, name, variable_value_labels={"party": {1: "Left", 2: "Right"}})
        assert ps.read_table(name)["party"].tolist() == ["Right", "Left", "9"]


@pytest.mark.parametrize("last", ["Tax.", 'a},{"text":"b', "a}, {b", None])
def test_a_long_json_array_is_read_as_it_was_written(last):
    texts = ["War and peace. " * 20] * 400 + [last]
    records = [{"text": text, "day": "2020-01-01", "n": i} for i, text in enumerate(texts)]
    table = ps.read_table(saved(json.dumps(records), "a.json"))
    pd.testing.assert_frame_equal(table, pd.DataFrame(records))


def test_json_keeps_long_ids_and_flattens_fields():
    records = [{"id": 2**62 + 1, "user": {"name": "Ann"}}, {"id": None, "user": None}]
    table = ps.read_table(saved(json.dumps({"count": 2, "results": records}), "a.json"))
    assert table.iloc[0].to_dict() == {"id": 2**62 + 1, "user.name": "Ann"}


@pytest.mark.parametrize(
    "last", [{}, {"n": 0.5}, {"new": 1}, {"day": 1}, {"n": 2**70}, {"a": {"b": 1}}]
)
def test_json_lines_are_read_as_an_array_is(last):
    records = [{"n": 1, "day": "2020-01-31", "ok": True, "none": None}] * 2000 + [last]
    table = ps.read_table(saved(json.dumps(records, indent=2), "a.json"))
    assert len(table) == 2001
    for ending in ("\n", "\r\n"):
        assert ps.read_table(saved(ending.join(map(json.dumps, records)), "a.jsonl")).equals(table)


@pytest.mark.parametrize("ending", [", null]", ", 1]", '], "more": [1]', "]} {", ",]", ""])
def test_a_bad_ending_of_json_is_refused(ending):
    with pytest.raises(ValueError, match=r"must hold records|not valid JSON"):
        ps.read_table(saved(json.dumps([{"text": "a"}])[:-1] + ending, "a.json"))


def test_a_row_may_be_longer_than_a_piece_and_a_table_longer_than_a_part(monkeypatch):
    monkeypatch.setattr("polisemi.io.tables.write._ROWS_AT_ONCE", 2)
    texts = ["=1", 'a,\n"b"' * 400_000, None, "'Tis", "'=2", "12 men", "-1"]
    table = pd.DataFrame({"text": texts, "kind": pd.Categorical(texts), "n": range(7)})
    ps.write_table(table, "a.csv")
    assert ps.read_table("a.csv").equals(table.astype({"kind": "str"}))


@pytest.mark.parametrize("first", ["NA", " #DIV/0! ", "n/a", "-Inf", "1 234e3", "\ufeff1", "", "."])
def test_numbers_may_start_with_anything_that_is_one_or_is_missing(first):
    table = ps.read_table(saved(f"text,n\na,{first}\nb,2.5\n"))
    assert table["n"][1] == 2.5


def test_sheets():
    name = workbook(
        Notes=[["About", "this"], ["Made", 2020]], A=[["Title"], [], *ROWS[:2]], B=ROWS[::2]
    )
    check_same(ps.readtext(name))
    assert ps.readtext(name, sheet="b")["doc_id"].tolist() == ["8"]
    with pytest.raises(ValueError, match='different tables in the sheets "Notes", "A", "B"'):
        ps.read_table(name)


def test_columns_that_are_asked_for_are_text_or_numbers():
    name = workbook("A2:A3", A=[["Code ", "Weight"], [6.0, "0,5"], [None, 2]])
    saved("code;weight\n6;0,5\n 6;2\n")
    for path in (name, "a.csv"):
        table = ps.read_table(
            path, [("topic", "code")], optional=["weight", "x"], numbers=["weight"]
        )
        assert table.to_dict("list") == {"topic": ["6", "6"], "weight": [0.5, 2.0]}
    with pytest.raises(ValueError, match='row 2 below the header has "x"'):
        ps.read_table(saved("w\n1\nx\n"), ["w"], numbers=["w"])


@pytest.mark.parametrize(
    "cells",
    [
        ["007", "8"],
        ["NA", "NA"],
        ["1.1", "1.10"],
        ["1,234", "12"],
        ["1" * 19, "2"],
        ["1E3", "2"],
        ["F", "T"],
    ],
)
def test_what_a_number_would_spoil_stays_text(cells):
    assert ps.read_table(saved(delimited([["a"], *zip(cells)])))["a"].tolist() == cells


@pytest.mark.parametrize(
    "cell", ["1234.5", "1234,5", "1,234.5", "1.234,5", "1\xa0234,5", "1.2345e3"]
)
def test_numbers_as_people_write_them(cell):
    table = ps.read_table(saved(delimited([["a"], ["n/a"], [cell], ["#DIV/0!"], [2]])))
    assert table["a"].fillna(0).tolist() == [0, 1234.5, 0, 2]


def test_quotes_in_plain_tab_separated_text_stay_text():
    name = saved('doc_id\ttext\n1\t"Tax, he said\n2\tWar\n3\tand "tax"\n', "a.tsv")
    assert ps.readtext(name)["text"].tolist() == ['"Tax, he said', "War", 'and "tax"']


def test_a_table_that_was_read_can_be_edited():
    table = ps.readtext(saved("text,year,share\nTax,1990,0.5\nWar,1991,0.25\n"))
    table.loc[0, ["text", "year", "share"]] = "Peace", 1989, 0.75
    assert table.iloc[0, 1:].tolist() == ["Peace", 1989, 0.75]


def test_a_cell_may_hold_a_book():
    book = 'A "long", long\nspeech. ' * 500_000
    assert ps.readtext(saved(delimited([["text", "n"], [book, 1], ["b", 2]])))["text"][0] == book


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.csv", "", "a.csv is empty"),
        ("a.csv", "id,kind\n1,tax\n2,text\n", 'no column named "text": rename one of "id", "kind"'),
        ("a.csv", "id,text\n1,Tax, war\n", "line 2: 3 cells under a header of 2"),
        ("a.csv", "id,text\n1,Tax\nand war\n", "line 3: 1 cell under a header of 2"),
        ("a.csv", 'id,text\n1,"Tax\n2,War\n', "line 2: a quoted cell does not end"),
        ("a.csv", 'id,text\n1,"Tax\n2,"War\n', "line 2: a quoted cell does not end"),
        ("a.csv", b"text\n" + b"a\n" * 60_000 + b"K\xf6ln\n", "not valid UTF-8 at line 60002"),
        ("a.json", '[{"text": "a"},\n]', "not valid JSON at line"),
        ("a.json", "[1]", "must hold records"),
        ("a.json", '[{"text": "\\ud83d"}]', "half a character"),
        ("a.parquet", "text", "not a valid Parquet file"),
        ("a.xlsx", "text", "not a valid workbook"),
        ("a.dta", "text", "cannot read a.dta"),
        ("a.sav", "text", "cannot read a.sav"),
        ("a.rds", "text", "cannot read a.rds"),
        ("a.png", "text", "cannot tell the format"),
    ],
    ids=lambda value: repr(value)[:40],
)
def test_a_bad_table_is_explained(name, content, message):
    with pytest.raises(ValueError, match=message):
        ps.read_table(saved(content, name), ["text"])


@QUICK
@given(
    st.lists(st.text("=+-@'\" \t\r\n,;1aé\f", min_size=1), min_size=1),
    st.sampled_from(["csv", "parquet"]),
)
def test_what_is_written_is_read_back(texts, kind):
    ps.write_table(pd.DataFrame({"text": texts, "=n": 1}), f"a.{kind}")
    assert ps.readtext(f"a.{kind}").iloc[:, 1:].to_dict("list") == {
        "text": texts,
        "=n": [1] * len(texts),
    }


@QUICK
@given(st.lists(st.text('a"\n,;\t|', min_size=1), min_size=1), st.sampled_from(",;\t|"))
def test_any_standard_file_is_read_as_python_wrote_it(texts, separator):
    name = saved(delimited([["n", "text"], *enumerate(texts)], separator))
    assert ps.readtext(name)["text"].tolist() == texts


def test_a_users_own_apostrophes_stay():
    for texts in ["'- Order!' he said."], ["'=a", "=b"], ["'Tis so."]:
        assert ps.readtext(saved(delimited([["text"], *zip(texts)])))["text"].tolist() == texts


def test_excel_gets_text_as_text():
    texts = ["=1+1", "{=A1}", "http://example.org", "007", "<r>a</r>", str(2**60)]
    ps.write_table(pd.DataFrame({"=a": [*texts[:-1], 2**60]}), "a.xlsx")
    cells = [row[0] for row in openpyxl.load_workbook("a.xlsx").active.rows]
    assert [(c.value, c.data_type, c.hyperlink) for c in cells] == [
        (t, "s", None) for t in ["=a", *texts]
    ]


@pytest.mark.parametrize(
    ("column", "message"),
    [(range(1_048_576), "1,048,576 rows"), (["😀" * 16_384], "32,768 characters")],
)
def test_what_excel_cannot_hold_is_refused(column, message):
    saved("older", "a.xlsx")
    with pytest.raises(ValueError, match=message):
        ps.write_table(pd.DataFrame({"a": column}), "a.xlsx")
    assert [path.read_text("utf-8") for path in Path().iterdir()] == ["older"]


def test_an_index_of_names_is_written():
    ps.write_table(pd.DataFrame({"tax": [0.5]}, ["a"]), "a.csv")
    assert Path("a.csv").read_text("utf-8") == '"index","tax"\n"a",0.5\n'


@pytest.mark.parametrize("ending", ["\n", "\r\n"])
def test_a_file_is_cut_only_between_rows(ending, monkeypatch):
    monkeypatch.setattr("polisemi.io.tables.standard_csv.PIECE_BYTES", 5)
    texts = ["one\ntwo\nthree", 'a "b"\n"c"\n', "plain words", '"\n"', "last, one"]
    content = delimited([["n", "text"], *enumerate(texts)]) + "\n" * 20
    assert ps.readtext(saved(content.replace("\n", ending)))["text"].tolist() == texts


def test_zeros_that_a_number_format_shows_are_kept():
    book = openpyxl.Workbook()
    book.active["A1"] = "A cover"
    sheet = book.create_sheet("Data")
    for row, values in enumerate([["zip", "text", "n"], [501, "a b", 7], [12345, "c d", 8]], 3):
        for column, value in enumerate(values, 26):
            sheet.cell(row, column, value)
    for cell in ("Z3", "Z4", "Z5", "Z90"):
        sheet[cell].number_format = "00000"
    book.save("a.xlsx")
    table = ps.readtext("a.xlsx")
    assert (table["zip"].tolist(), table["n"].tolist()) == (["00501", "12345"], [7, 8])
