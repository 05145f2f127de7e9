"""The reader and the writer of tables, and dictionaries from tables."""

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
SEEDS = {"Economy": ["tax*", "free trade", "debt"], "NO": ["oslo"]}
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


def test_json_keeps_long_ids_and_flattens_fields():
    records = [{"id": 2**62 + 1, "user": {"name": "Ann"}}, {"id": None, "user": None}]
    table = ps.read_table(saved(json.dumps({"count": 2, "results": records}), "a.json"))
    assert table.iloc[0].to_dict() == {"id": 2**62 + 1, "user.name": "Ann"}


@pytest.mark.parametrize(
    "last", [{}, {"n": 0.5}, {"new": 1}, {"day": 1}, {"n": 2**70}, {"a": {"b": 1}}]
)
def test_json_lines_are_read_as_an_array_is(last):
    records = [{"n": 1, "day": "2020-01-31", "ok": True, "none": None}] * 3 + [last]
    table = ps.read_table(saved(json.dumps(records, indent=2), "a.json"))
    assert len(table) == 4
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


def test_a_corpus_as_json_escapes_what_json_must():
    texts = ['\\"</p>\\n', "".join(map(chr, range(1, 128))), "", "\u044f\n<"] * 3
    x = ps.corpus(texts)
    rows = [{"doc_id": name, "text": text} for name, text in zip(ps.docnames(x), x, strict=True)]
    plain = json.dumps(rows, ensure_ascii=False, separators=(",", ":"))
    assert ps.convert(x, "json") == plain.replace("</", "<\\/")
    assert json.loads(ps.convert(x, "json", pretty=True)) == rows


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
    assert [path.read_text() for path in Path().iterdir()] == ["older"]


def test_an_index_of_names_is_written():
    ps.write_table(pd.DataFrame({"tax": [0.5]}, ["a"]), "a.csv")
    assert Path("a.csv").read_text() == '"index","tax"\n"a",0.5\n'


@pytest.mark.parametrize(
    "content",
    [
        "Economy,NO\nTax*,Oslo\nfree  trade,\ndebt ,\n",
        "My seeds\n\nEconomy;NO\ntax*;oslo\nfree trade\ndebt\n",
        '"","Economy","NO"\n"1","tax*","oslo"\n"2","free trade",NA\n"3","debt",NA\n',
        "Economy,NO\ntax*,oslo\n\ufeffEconomy,NO\nfree trade,\nEconomy,NO\ndebt,\n",
        "topic,word\nEconomy,tax*\nNO,oslo\nEconomy,free trade\nEconomy ,debt\n",
        "topic,word\nEconomy,tax*\nECONOMY,free trade\neconomy.,debt\nNO,oslo\n",
        "Economy,NO,Notes\ntax*,oslo,checked\nfree trade,,\ndebt,,\n",
        "Seed words,Note,Topic\ntax*,,Economy\nfree trade,hm,\ndebt,,\noslo,,NO\n",
        'Category,Keywords\nEconomy,"tax*, free trade; debt"\nNO,oslo\n',
        "topic,word 1,word 2,word 3\nEconomy,tax*,free trade,debt\nNO,oslo\n",
        "topic,words,,\nEconomy,tax*,free trade,debt\nNO,oslo,,\n",
    ],
)
def test_seeds_from_a_spreadsheet(content):
    assert ps.dictionary(file=saved(content)) == ps.dictionary(SEEDS)
    rows = csv.reader(io.StringIO(content), delimiter=";" if "NO\ntax*;" in content else ",")
    assert ps.dictionary(file=workbook(A=rows)) == ps.dictionary(SEEDS)


def test_a_header_in_german_is_not_taken_for_topics():
    content = "Politikfeld,Stichwort,Anmerkung\nWirtschaft,Steuer,neu\nArmee,Krieg,alt\n"
    with pytest.raises(ValueError, match="a row for each word"):
        ps.dictionary(file=saved(content))


def test_seeds_from_json_and_r():
    seeds = ps.dictionary(SEEDS)
    ps.write_rds(seeds, "a.rds")
    records = [{"topic": topic, "words": words} for topic, words in SEEDS.items()]
    for name in "a.rds", saved(json.dumps(SEEDS), "a.json"), saved(json.dumps(records), "b.json"):
        assert ps.dictionary(file=name) == seeds


@pytest.mark.parametrize(
    ("name", "content", "layout"),
    [
        ("a.csv", "issue,keywords\nanger,rage\njoy,calm\n", None),
        ("a.csv", "Feld,Liste\nanger,rage\njoy,calm\n", "rows"),
        ("a.csv", "anger,joy\nrage,calm\n", "columns"),
        ("a.csv", "topic,word\nanger,rage\n\ufefftopic,word\njoy,calm\n", None),
        ("a.csv", "word,sentiment,value\ncalm,anger,0\ncalm,joy,1\nrage,anger,1\nrage,joy,0", None),
        (
            "a.csv",
            "word,topic,is\ncalm,anger,FALSE\ncalm,joy,TRUE\nrage,anger,TRUE\nrage,joy,FALSE",
            None,
        ),
        ("a.csv", "topic,word,weight\nanger,rage,\njoy,calm,1\n", None),
        ("a.csv", "word,sentiment,value\nrage,anger,0\ncalm,joy,1\n", None),
        ("a.csv", "topic,word,keep\nanger,rage,x\nanger,red,\njoy,calm,x\n", None),
        ("a.csv", "topic,word,weight,checked\nanger,rage,,x\nanger,red,0,\njoy,calm,2,\n", None),
        ("a.csv", "topic,word,value,keep\nanger,rage,-1,\njoy,calm,0,\n", None),
        ("a.txt", "rage\tanger\t1\nrage\tjoy\t0\ncalm\tanger\t0\ncalm\tjoy\t1\n", None),
        ("a.dicx", "DicTerm,anger,joy\ncalm,,X\nrage,X,\n", None),
        ("a.dicx", "Entry,anger,joy\ncalm,,1\nrage,1,\n", "LIWC"),
        ("a.csv", "English Word,anger,joy\ncalm,0,1\nrage,1,0\n", None),
        ("a.csv", "Vokabel,anger,joy\ncalm,0,1\nrage,1,0\n", "cross"),
    ],
)
def test_a_word_is_only_in_the_topics_that_its_table_gives(name, content, layout):
    seeds = ps.dictionary(file=saved(content, name), format=layout)
    assert ps.as_list(seeds) == {"anger": ["rage"], "joy": ["calm"]}


def test_weights_in_a_cross_table_are_not_used():
    with pytest.warns(ps.PolisemiWarning, match='weights of "joy"'):
        seeds = ps.dictionary(file=saved("DicTerm,joy\n;),0.5\nsad,0\n", "a.dicx"))
    assert ps.as_list(seeds) == {"joy": [";)"]}
    with pytest.raises(ValueError, match="a number above 0"):
        ps.dictionary(file=saved("DicTerm,joy\nsad,-1\n", "a.dicx"))


def test_a_topics_name_may_be_its_first_word():
    seeds = ps.dictionary(file=saved("tax,war\ntax,war\nlevy,\n"))
    assert ps.as_list(seeds) == {"tax": ["tax", "levy"], "war": ["war"]}


@pytest.mark.parametrize(
    "content",
    [
        "eu:\n  - europe\n  - #brexit\n",
        "eu:\r\n  - é\r\n  - #brexit # new\r\n",
        "eu: #brexit\n",
        "eu: [europe, #brexit]\n",
        "eu: [europe, #brexit,\n  union]\n",
        "eu: [#brexit,\n  union]\n",
        "eu:\n  - @brexit\n",
        "eu:\n  - !brexit\n",
        "eu:\n  - &brexit\n",
    ],
)
def test_a_pattern_that_yaml_would_drop_is_refused(content):
    with pytest.raises(ValueError, match=r"starts with [#@!&] in quotes"):
        ps.dictionary(file=saved(content, "a.yml"))


def test_yaml_may_have_comments_and_quoted_hashtags():
    content = (
        "eu: #top\n  - '#brexit' #new\n  # - old\n  #- older\n  - [a, # b\n    c]\nnone: # yet"
    )
    seeds = ps.dictionary(file=saved(content, "a.yml"))
    assert ps.as_list(seeds) == {"eu": ["#brexit", "a", "c"], "none": []}


@pytest.mark.parametrize(
    "content",
    [
        "farms,sea,war\ncrop,ship,army\ncow,,gun\n",
        "farms,sea,war\ncrop*,ship,arm*\ncow,port,gun\n",
        "farms,sea,security\ncrop,ship,army\ncow,port,gun\n",
    ],
)
def test_uneven_ends_wildcards_or_a_usual_topic_show_three_topics(content):
    assert list(ps.dictionary(file=saved(content))) == content.split()[0].split(",")


def test_a_column_of_notes_is_no_topic():
    seeds = ps.dictionary(file=saved("theme,word,note\nfarms,crop,new\nsea,ship,old\n"))
    assert ps.as_list(seeds) == {"farms": ["crop"], "sea": ["ship"]}


def test_subtopics_nest():
    seeds = ps.dictionary(file=saved("topic,subtopic,word\na,b,x\n,,y\nc,,z\n"))
    assert ps.as_list(seeds) == {"a": {"b": ["x", "y"]}, "c": ["z"]}


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("Thema,Wort\na,tax\na,debt\nb,war\nb,army\n", '"Thema" repeats its words'),
        ("a,tax\na,debt\nb,war\nb,army\n", '"a" repeats its words'),
        ("topic,notes\na,b\n", 'no column named "word"'),
        ("topic,word\n,tax\n", 'the first row has no "topic"'),
        ("a,,b\nx,y,z\n", '"y" have no topic'),
        ("a,b\n", "a header but no words"),
        ("Feld,Liste\neconomy,tax\ndefence,war\n", 'may be "Feld", "Liste", or "economy"'),
        ("area,cues\nfarms,crop\n,cow\nsea,ship\n,fish\n", 'may be "area", "cues"'),
        ("farms,crop\nsea,ship\n", 'may be "farms", "crop", or "sea"'),
        ("area,a1,a2\nfarms,crop,cow\nsea,ship,\n", "the topics may be"),
        ("area,one,two\neconomy,debt,bank\nhealth,ill,nurse\n", "the topics may be"),
        ("economy,tax\ndefence,war\n", "the topics may be"),
        ("policy,vocab,source\nfarms,crop,me\nsea,ship,you\n", "the topics may be"),
        ('Feld,Liste\nfarms,"crop, cow"\nsea,\n', "the topics may be"),
        ("aihe,sana,huomio\ntalous,vero,uusi\nsota,ase,vanha\n", 'may be "aihe", "sana", "huomio"'),
        ("aihe,sana,huomio\ntalous,vero*,uusi\nsota,ase,\n", "the topics may be"),
        ("aihe,sana,huomio\ntalous,vero,\n,velka,uusi\nsota,ase,\n", "the topics may be"),
        ("sana,aihe,huomio,kuka\nvero*,talous,,AB\nase,sota,uusi,\n", "the topics may be"),
        ("word,score\ngood,3\nbad,-2\n", '"score" holds marks or weights'),
        ("area,tax,war\neconomy,1,0\ndefence,0,1\n", '"tax" holds marks or weights'),
    ],
)
def test_unclear_seeds_are_refused(content, message):
    with pytest.raises(ValueError, match=message):
        ps.dictionary(file=saved(content))


@pytest.mark.parametrize("ending", ["\n", "\r\n"])
def test_a_file_is_cut_only_between_rows(ending, monkeypatch):
    monkeypatch.setattr("polisemi.io.tables.delimited._PIECE_BYTES", 5)
    texts = ["one\ntwo\nthree", 'a "b"\n"c"\n', "plain words", '"\n"', "last, one"]
    content = delimited([["n", "text"], *enumerate(texts)]) + "\n" * 20
    assert ps.readtext(saved(content.replace("\n", ending)))["text"].tolist() == texts


@pytest.mark.parametrize("title", ["Seeds", "Seed words", "Topics"])
@pytest.mark.parametrize("separator", ",;\t")
def test_a_title_above_seed_words_is_no_header(title, separator):
    wide = [["economy", "defense"], ["tax", "war"], ["debt", "army"]]
    long = [["Topics", "Seeds"], ["economy", "tax debt"], ["defense", "war"]]
    for rows, expected in [
        (wide, {"economy": ["tax", "debt"], "defense": ["war", "army"]}),
        (long, {"economy": ["tax debt"], "defense": ["war"]}),
    ]:
        name = saved(f"{title}\n\n{delimited(rows, separator)}")
        assert ps.as_list(ps.dictionary(file=name)) == expected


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
