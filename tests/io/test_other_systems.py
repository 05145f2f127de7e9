"""What the paths and locks of Windows and macOS would do to files, brought about on any system."""

import zipfile
from pathlib import Path, PureWindowsPath

import pandas as pd
import pytest

import polisemi as ps
from polisemi.io import sources


@pytest.fixture(autouse=True)
def _in_a_new_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_an_archive_keeps_names_that_windows_takes_for_one_or_for_a_drive():
    class OnWindows(PureWindowsPath):
        def read_bytes(self):
            return Path("a.zip").read_bytes()

    names = ["US.txt", "us.txt", "c:1990.txt", "/root.txt"]
    with zipfile.ZipFile("a.zip", "w") as archive:
        for name in names:
            archive.writestr(name, name)
    path = OnWindows("D:/texts/a.zip")
    found = sources._own_members(path, sources._zip_members(path, path))
    assert [file.read().decode() for file in found] == names


def test_a_table_of_docvars_is_no_text_in_whatever_case_it_is_named():
    Path("texts").mkdir()
    Path("texts/UK.csv").write_text("text,iso\nTax less.,UK\n", "utf-8")
    Path("texts/Parties.csv").write_text("iso,party\nUK,Labour\n", "utf-8")
    Path("parties.csv").hardlink_to("texts/Parties.csv")  # one file under two spellings
    table = ps.readtext("texts", docvars="parties.csv", by="iso")
    assert table[["text", "party"]].to_numpy().tolist() == [["Tax less.", "Labour"]]


def test_a_file_that_is_open_in_excel_is_named_and_kept(monkeypatch):
    def refuse(*_):
        raise PermissionError(13, "Access is denied")

    Path("topics.csv").write_text("earlier", "utf-8")
    monkeypatch.setattr(Path, "replace", refuse)
    with pytest.raises(PermissionError, match=r"cannot replace topics\.csv .*close it"):
        ps.write_table(pd.DataFrame({"n": [1]}), "topics.csv")
    assert [(f.name, f.read_text("utf-8")) for f in Path().iterdir()] == [("topics.csv", "earlier")]
