"""readtext(): R's answers, folders and archives, and docvars."""

import gzip
import json
import os
import shutil
import zipfile
from pathlib import Path

import pandas as pd
import pytest

import polisemi as ps
from polisemi.io import sources

R = json.loads((Path(__file__).parent / "text_files" / "readtext.json").read_text("utf-8"))
SPEECHES = {"un/NAM_01_1990.txt": "Free.", "un/USA_02_1991.txt": "Trade."}
NAMES = {"docvarsfrom": "filenames", "docvarnames": ["country", "session", "year"]}


@pytest.fixture(autouse=True)
def _in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def put(files):
    for name, content in files.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_bytes(content.encode() if isinstance(content, str) else content)


def rows(table):
    return json.loads(table.to_json(orient="records"))


def texts(*args, **options):
    return dict(ps.readtext(*args, **options)[["doc_id", "text"]].to_numpy())


@pytest.mark.parametrize("case", R["cases"], ids=lambda case: str(case["call"]))
def test_the_answer_is_rs(case):
    put(R["files"])
    if case["call"]["file"] == "un/*.txt":  # which in R passes over .TXT
        Path("un/ZWE_46_1991.TXT").unlink()
    result = ps.readtext(**case["call"])
    assert list(result) == list(case["answer"][0])
    # R leaves the doubled quotes of CSV doubled, and loses the folders of files with one name.
    expected = repr(case["answer"]).replace('""', '"')
    for folder in ("left", "right"):
        expected = expected.replace("'/2019.txt", f"'{folder}/2019.txt", 1)
    assert repr(rows(result)) == expected


def test_a_folder_is_read_without_its_junk():
    junk = ["._b.txt", ".DS_Store-to-UTF-8.txt", "~$b.docx", "__MACOSX/b.txt", "Thumbs.db"]
    put({"in/b.TXT": "War.", "in/1990/a.txt": "\ufeffTax."} | {f"in/{n}": b"\xff" for n in junk})
    put({"in/out/settings.json": '{"polisemi-version": "1"}', "in/out/report.html": "Results"})
    shutil.make_archive("in", "zip", "in")
    for name in ("in", "in/", "in/*", "in/**/*.[tT]*", Path("in").absolute(), "in/../in"):
        assert texts(name) == {"a.txt": "Tax.", "b.TXT": "War."}


@pytest.mark.parametrize("kind", ["zip", "tar", "gztar", "bztar"])
def test_an_archive_is_a_folder(kind):
    put(SPEECHES | {"un/._NAM_01_1990.txt": b"\xff", "__MACOSX/un/a.txt": b"\xff"})
    archive = shutil.make_archive("all", kind, ".", "un")
    assert ps.readtext(archive, **NAMES).equals(ps.readtext("un", **NAMES))


def test_a_compressed_table_is_a_table():
    put({"a.csv.gz": gzip.compress(b"text\nTax.\n")})
    assert texts("a.csv.gz") == {"a.csv": "Tax."}


def test_an_archive_is_read_in_memory_and_within_a_limit(monkeypatch):
    with zipfile.ZipFile("a.zip", "w") as archive:
        archive.writestr("../Köln.txt", "Tax.")
    assert texts("a.zip") == {"Köln.txt": "Tax."}
    assert os.listdir() == ["a.zip"]  # noqa: PTH208
    monkeypatch.setattr(sources, "MAX_UNPACKED", 3)
    with pytest.raises(ValueError, match="unpacks to more than the limit"):
        ps.readtext("a.zip")


def test_other_files_beside_documents_are_named_and_left_out():
    put(SPEECHES | {"un/notes.csv": "text\nNotes.\n", "un/photo.png": b"\x89"})
    with pytest.warns(ps.PolisemiWarning, match='left out "notes.csv", "photo.png"'):
        assert len(ps.readtext("un")) == 2
    assert len(ps.readtext(["un", "un/notes.csv"], verbosity=0)) == 3


def test_a_name_that_looks_like_a_pattern_is_itself():
    put({"a[1].txt": "Tax.", "a1.txt": "War."})
    assert texts("a[1].txt") == {"a[1].txt": "Tax."}


def test_a_named_encoding_is_used():
    put({"a.txt": b"K\xf6ln\n", "b.txt": "Köln", "c.csv": "text\nKöln".encode("utf-16")})
    with pytest.raises(ValueError, match=r"a\.txt is not valid UTF-8 at line 1.*encoding"):
        ps.readtext("*.txt")
    assert set(texts("*", encoding=["latin1", "utf-8", "utf-16"]).values()) == {"Köln"}


def test_the_only_column_of_prose_is_the_text():
    put({"a.csv": "id,date,speech\n1,2020-01-01,Tax less.\n"})
    assert rows(ps.readtext("a.csv")) == [
        {"doc_id": "a.csv", "text": "Tax less.", "id": 1, "date": "2020-01-01"}
    ]


def test_text_field_finds_the_table():
    put({"a.txt": "n\tbody\n1\tTax\n", "b.json": '{"body": "War", "tags": [{"n": 1}]}'})
    assert texts("a.txt", text_field="body") == {"a.txt": "Tax"}
    assert texts("*", text_field="body") == {"a.txt": "n\tbody\n1\tTax", "b.json": "War"}


def test_tables_meet_whatever_their_headers_look_like():
    put(
        {
            "in/a.csv": "doc_id,text,Year\n1,Tax,1990\n",
            "in/b.csv": "year;Doc ID;Text \n1991;1;War\n",
        }
    )
    assert rows(ps.readtext("in")) == [
        {"doc_id": "a.csv/1", "text": "Tax", "Year": 1990},
        {"doc_id": "b.csv/1", "text": "War", "Year": 1991},
    ]


def test_file_names_keep_namibia_and_women():
    put({"NA_F.txt": "a", "US_F.txt": "b"})
    table = ps.readtext("*.txt", docvarnames=["iso", "sex"])
    assert table[["iso", "sex"]].to_numpy().tolist() == [["NA", "F"], ["US", "F"]]


@pytest.mark.parametrize(
    ("table", "by"),
    [
        ("country,year,seats\nUSA,1991,7\nNAM,1990,3\nNAM,1991,9\n", None),
        (
            "Speakers\n\nISO Code;Session;seats\nNAM ;01;3\nUSA;2;7\nUSA;2;7\n",
            {"country": "iso_code", "session": "session"},
        ),
        ("File,seats\nUSA_02_1991,7\nNAM_01_1990,3\n", None),
        ("seats,doc_id\n7,USA_02_1991.txt\n3,NAM_01_1990.txt\n", "doc_id"),
    ],
)
def test_docvars_from_a_table(table, by):
    put(SPEECHES | {"un/speakers.csv": table})
    result = ps.readtext("un", **NAMES, docvars="un/speakers.csv", by=by)
    assert result.equals(ps.readtext("un/*.txt", **NAMES).assign(seats=[3, 7]))


def test_a_join_never_adds_loses_or_guesses():
    put(SPEECHES)
    table = pd.DataFrame({"country": ["NAM", "NAM"], "name": ["Ann", "Bo"], "seats": [3, 3]})
    with pytest.warns(ps.PolisemiWarning) as caught:
        result = ps.readtext("un", **NAMES, docvars=table)
    assert "no row for 1 document" in str(caught[0].message)
    assert 'disagree for "NAM"' in str(caught[1].message)
    assert rows(result[["name", "seats"]]) == [{"name": None, "seats": n} for n in (3, None)]


@pytest.mark.parametrize(
    ("files", "name", "options", "message"),
    [
        ({}, "absent/*.txt", {}, "does not exist"),
        ({"in/a.png": "x"}, "in", {}, "in holds no texts or tables"),
        ({"a.csv": "title,body\nA b,C d\n"}, "a.csv", {}, 'one of "title", "body" with text_field'),
        ({"a.csv": "text,text\nA,B\n"}, "a.csv", {}, "several columns named"),
        ({"a.csv": "text\n"}, "a.csv", {}, "a header but no rows"),
        ({"a.csv": "doc_id,text\n,A\n"}, "a.csv", {}, 'row 1 below the header has no "doc_id"'),
        ({"a.json": '[{"text": 1}]'}, "a.json", {}, "does not hold text"),
        ({"a.zip": "x"}, "a.zip", {}, "cannot unpack a.zip"),
        ({"a.docx": "x"}, "a.docx", {}, "not a valid .docx file"),
        ({"a.pdf": "x"}, "a.pdf", {}, "not a valid PDF file"),
        ({"a.doc": "x"}, "a.doc", {}, "save it as .docx"),
        ({"a_b.txt": "", "c.txt": ""}, "*.txt", NAMES, '"a_b" has 2 parts between "_", but "c"'),
        ({"a_b.txt": ""}, "*.txt", NAMES, "at most 2 different names"),
        (SPEECHES, "un", {"encoding": ["a", "b", "c"]}, "one for each of 2 files"),
        (SPEECHES, "un", {"docvars": pd.DataFrame({"a": [1]})}, "name those to match with by="),
        (SPEECHES, "un", {"docvars": pd.DataFrame({"doc_id": [1]})}, "no row of the table"),
    ],
)
def test_bad_input_is_explained(files, name, options, message):
    put(files)
    with pytest.raises((ValueError, FileNotFoundError), match=message):
        ps.readtext(name, **options)


def test_the_un_files_equal_their_table(data):
    folder, by = data / "ungdc", {"country": "ISO Code", "year": "Year"}
    table = ps.readtext(
        folder / "raw_sample", **NAMES, docvars=folder / "Speakers_by_session.xlsx", by=by
    )
    known = pd.read_parquet(folder / "ungdc.parquet").merge(table, on=["country", "year"])
    assert len(table) == len(known) == 20
    assert [t.lstrip("\ufeff").split() for t in known["text_x"]] == [
        t.split() for t in known["text_y"]
    ]
    assert table["Session"].equals(table["session"])


def test_a_pattern_takes_any_case_of_extension_and_no_backups(tmp_path):
    for name in ("a.TXT", "b.txt", "b.txt~"):
        (tmp_path / name).write_text("Order!")
    for pattern in ("*.txt", "*.TXT", "*", ""):
        assert ps.readtext(tmp_path / pattern)["doc_id"].tolist() == ["a.TXT", "b.txt"]


@pytest.mark.parametrize("first", ["No war.", "we want to pay much less tax", "戦争に反対。"])
def test_a_first_text_is_not_taken_for_a_header(tmp_path, first):
    (path := tmp_path / "bare.csv").write_text(f"{first},1990\nMore of it.,1991\n", "utf-8")
    with pytest.raises(ValueError, match="looks like a text: put a header"):
        ps.readtext(path)
    assert ps.readtext(path, text_field=1)["text"].tolist() == ["More of it."]


def test_the_source_and_cache_of_r(tmp_path):
    (path := tmp_path / "tweets.json").write_text('{"text": "Vote!", "user": {"name": "Ana"}}')
    table = ps.readtext(path, source="auto", cache=False)
    assert table.iloc[0].tolist() == ["tweets.json", "Vote!", "Ana"]
    with pytest.raises(ValueError, match='source="twitter" is not ported: '):
        ps.readtext(path, source="twitter")


def test_parquet_folders_with_a_missing_key_or_an_empty_part(tmp_path):
    table = pd.DataFrame({"doc_id": list("abc"), "text": list("xyz"), "party": ["L", None, "R"]})
    table.to_parquet(tmp_path / "by_party.parquet", partition_cols=["party"])
    found = ps.readtext(tmp_path / "by_party.parquet").sort_values("doc_id", ignore_index=True)
    pd.testing.assert_frame_equal(found.astype("str"), table)

    (parts := tmp_path / "parts").mkdir()
    for i, rows in enumerate([table[:0], table[:2], table[2:]]):
        rows.to_parquet(parts / f"part-{i}.parquet", index=False)
    pd.testing.assert_frame_equal(ps.readtext(parts), table)
