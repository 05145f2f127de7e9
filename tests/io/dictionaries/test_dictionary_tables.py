"""Dictionaries from tables."""

import csv
import io
import json
from pathlib import Path

import openpyxl
import pytest

import polisemi as ps

SEEDS = {"Economy": ["tax*", "free trade", "debt"], "NO": ["oslo"]}


@pytest.fixture(autouse=True)
def _in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def saved(content, name="a.csv"):
    Path(name).write_bytes(content.encode() if isinstance(content, str) else content)
    return name


def delimited(rows, separator):
    text = io.StringIO()
    csv.writer(text, delimiter=separator, lineterminator="\n").writerows(rows)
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
        ("word,score\ngood,3\nbad,1\n", '"score" holds marks or weights'),
        ("area,tax,war\neconomy,1,0\ndefence,0,1\n", '"tax" holds marks or weights'),
    ],
)
def test_unclear_seeds_are_refused(content, message):
    with pytest.raises(ValueError, match=message):
        ps.dictionary(file=saved(content))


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
