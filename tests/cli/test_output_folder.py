"""The output folder loses nothing, and holds one set of results for each command."""

import gc
import json
import os
import shutil
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import pandas as pd
import pytest

import polisemi as ps
from polisemi.cli import main
from polisemi.cli.outputs import Output
from polisemi.storage.results import RECORD

OUT = Path("out")
posix = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux's signals and limits")


@pytest.fixture(autouse=True)
def _in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def run(files, command="classify", inputs=(), out=OUT):
    return Output(out, command, files, map(Path, inputs)).write(files)


def classify(text="1", format="csv", **options):
    return run({f"topics.{format}": text, "report.html": text, "settings.json": {}}, **options)


def held(folder=OUT):
    """Return what each visible file holds, but for the settings."""
    names = (path for path in folder.iterdir() if path.name[0] != "." and path.suffix != ".json")
    return {path.name: path.read_text("utf-8") for path in names}


def python(code, *arguments):
    start = "import os, sys, time\nfrom pathlib import Path\nfrom polisemi.cli.outputs import *\n"
    return subprocess.Popen(
        [sys.executable, "-c", start + code, *arguments], stdout=-1, stderr=-1, text=True
    )


@pytest.mark.parametrize(
    ("out", "source", "message"),
    [
        ("in/a.csv", "b.csv", "is a file"),
        ("in", "in/a.csv", "would overwrite"),
        ("in", "in/*.csv", "would overwrite"),
        ("in", "*/a.*", "would overwrite"),
        ("in/../in", "in", "would mix with the texts"),
    ],
)
def test_out_is_checked_first(out, source, message):
    run({"a.csv": "text"}, out=Path("in"))
    with pytest.raises((OSError, ValueError), match=message):
        Output(Path(out), "classify", ["a.csv"], [None, Path(source)])


def test_a_rerun_leaves_one_set_and_the_users_other_files():
    classify()
    (OUT / "notes.csv").write_text("mine")
    (OUT / "report.html").chmod(0o600)
    classify("2", "parquet")
    assert held() == {"topics.parquet": "2", "report.html": "2", "notes.csv": "mine"}
    assert (OUT / "report.html").stat().st_mode & 0o77 == 0 or os.name == "nt"
    assert (
        json.loads((OUT / "settings.json").read_text("utf-8"))["polisemi-version"] == ps.__version__
    )


def test_the_users_own_file_survives():
    OUT.mkdir()
    (OUT / "topics.csv").write_text("mine")
    with pytest.raises(ValueError, match=r"topics\.csv is not a result"):
        classify()
    assert os.listdir(OUT) == ["topics.csv"]  # noqa: PTH208


@pytest.mark.parametrize("format", ["csv", "xlsx"])
def test_an_edit_survives(format):
    classify()
    (OUT / "topics.csv").write_text("coded")
    with pytest.raises(ValueError, match=r"topics\.csv was edited"):
        classify("2", format)
    assert held() == {"topics.csv": "coded", "report.html": "1"}
    classify("2", format, inputs=[shutil.copy(OUT / "topics.csv", "copy.csv")])
    assert held() == {f"topics.{format}": "2", "report.html": "2"}


def test_an_edit_during_the_run_survives_with_the_new_results():
    classify()
    output = Output(OUT, "classify", ["topics.csv"], [])
    (OUT / "topics.csv").write_text("coded")
    output.write({"topics.csv": "2"})
    classify("3")
    assert held() == {"earlier-topics.csv": "coded", "topics.csv": "3", "report.html": "3"}


def test_a_result_that_is_read_stays():
    run({"context.cxt": "1", "concepts.csv": "1"}, "lattice")
    run({"concepts.csv": "2"}, "lattice", ["out/context.cxt"])
    assert held() == {"context.cxt": "1", "concepts.csv": "2"}
    run({"context.cxt": "3"}, "lattice")
    assert held() == {"context.cxt": "3"}


def test_an_evaluation_stays_until_its_topics_change():
    classify()
    run({"overall.csv": "e"}, "evaluate", ["out/topics.csv"])
    classify()
    assert held()["overall.csv"] == "e"
    classify("2")
    classify("3")
    assert held() == {"topics.csv": "3", "report.html": "3", "outdated-overall.csv": "e"}
    run({"overall.csv": "f"}, "evaluate", ["out/topics.csv"])
    assert held() == {"topics.csv": "3", "report.html": "3", "overall.csv": "f"}


def test_commands_that_share_names_keep_each_others_results():
    for text in "123":
        classify(text)
        run({"report.html": "s", "settings.json": {}}, "spectrum", ["out/topics.csv"])
        assert held() == {"topics.csv": text, "classify-report.html": text, "report.html": "s"}


@pytest.mark.parametrize("record", [None, "", '[{"name": 1}]'])
def test_results_with_no_record_are_kept_aside(record):
    classify()
    (OUT / RECORD).unlink() if record is None else (OUT / RECORD).write_text(record, "utf-8")
    run({"overall.csv": "e"}, "evaluate", ["out/topics.csv"])
    classify("2", "xlsx")
    classify("3", "xlsx")
    earlier = {"earlier-topics.csv": "1", "earlier-report.html": "1", "overall.csv": "e"}
    assert held() == {"topics.xlsx": "3", "report.html": "3", **earlier}


def test_a_record_cannot_claim_files_outside_its_folder():
    run({"a.csv": "1"})
    Path("a.csv").write_text("1")
    (OUT / RECORD).write_text((OUT / RECORD).read_text("utf-8").replace("a.csv", "../a.csv"))
    run({"b.csv": "2"})
    assert Path("a.csv").exists()


@pytest.mark.parametrize("recorded", [True, False])
def test_results_hide_no_texts_and_are_none(recorded):
    for year in ("2019", "2020"):
        Path("all", year).mkdir(parents=True)
        Path("all", year, f"{year}.txt").write_text("Tax.")
    classify(inputs=["all"], out=Path("all/2020"))
    if not recorded:
        Path("all/2020", RECORD).unlink()
    for name in ("all", "all/*", "all/*/*", shutil.make_archive("all", "zip", "all")):
        assert ps.readtext(name)["doc_id"].tolist() == ["2019.txt", "2020.txt"]
    assert ps.readtext("all/2020")["text"].tolist() == ["Tax."]
    assert ps.readtext("all/*/report.html")["text"].tolist() == ["1"]


def test_a_text_may_take_the_name_of_a_deleted_result():
    classify()
    (OUT / "settings.json").unlink()
    (OUT / "report.html").write_text("Mine.")
    assert ps.readtext(OUT)["text"].tolist() == ["Mine."]


def test_results_are_read_as_utf8_until_a_spreadsheet_saves_them():
    classify(pd.DataFrame({"text": ["Café"]}).to_csv(index=False))
    assert ps.read_table("out/topics.csv", encoding="cp1252")["text"].tolist() == ["Café"]
    (OUT / "topics.csv").write_text("text\nThé\n", "cp1252")
    assert ps.read_table("out/topics.csv", encoding="cp1252")["text"].tolist() == ["Thé"]


def test_a_tilde_that_names_no_user_is_part_of_the_name():
    classify(out=Path("~results"))
    assert held(Path("~results"))["topics.csv"] == "1"


def test_a_file_that_cannot_be_replaced_leaves_the_earlier_set(monkeypatch):
    classify()
    rename = Path.rename

    def held_open(path, target):
        if path == OUT / "report.html":
            raise PermissionError("in use")
        return rename(path, target)

    with monkeypatch.context() as patch:
        patch.setattr(Path, "rename", held_open)
        with pytest.raises(PermissionError):
            classify("2")
    assert held() == {"topics.csv": "1", "report.html": "1"}


def test_a_page_that_fails_does_not_cost_the_tables():
    classify()
    with pytest.raises(OSError, match=r"cannot make report\.html: .*Wrote topics\.csv"):
        run({"report.html": lambda path: 1 / 0, "topics.csv": "2"})
    assert held() == {"topics.csv": "2"}


@posix
@pytest.mark.parametrize(
    ("stop", "event", "left"),
    [
        ("SIGTERM", "open", {"topics.csv": "1", "report.html": "1"}),
        ("SIGINT", "open", {"topics.csv": "1", "report.html": "1"}),
        ("SIGTERM", "os.rename", {"topics.xlsx": "2", "report.html": "2"}),
        ("SIGKILL", "os.rename", {"topics.xlsx": "2"}),
    ],
)
def test_a_signal_leaves_no_mixed_set(stop, event, left):
    classify()
    code = """
import signal
def hook(event, details):
    if event == sys.argv[2] and str(details[0]).endswith("drafts/report.html"):
        signal.raise_signal(getattr(signal, sys.argv[1]))
signal.signal(signal.SIGINT, signal.default_int_handler)
sys.addaudithook(hook)
Output(Path("out"), "classify", [], []).write({"topics.xlsx": "2", "report.html": "2"})
"""
    with python(code, stop, event) as process:
        assert process.wait() != 0
    assert held() == left
    assert stop == "SIGKILL" or not list(OUT.glob(".*drafts"))
    classify("3")
    assert held() == {"topics.csv": "3", "report.html": "3"}


def test_racing_runs_leave_one_set():
    code = """
files = dict.fromkeys([f"topics.{sys.argv[1]}", "report.html"], sys.argv[1])
Output(Path("out"), "classify", files, [])
Path(sys.argv[1]).touch()
while not (Path("csv").exists() and Path("xlsx").exists()):
    time.sleep(0.001)
for _ in range(12):
    Output(Path("out"), "classify", files, []).write(files)
"""
    for process in [python(code, format) for format in ("csv", "xlsx")]:
        assert process.communicate(timeout=120) == ("", "")
    last = held()["report.html"]
    assert held() == {f"topics.{last}": last, "report.html": last}


@posix
def test_a_limit_on_addresses_costs_only_the_charts():
    Path("a.csv").write_text("topic,code\ntax,tax\nwar,tax\nwar,war\n")
    code = """
import resource, polisemi.cli
resource.setrlimit(resource.RLIMIT_AS, (2**35, 2**35))
polisemi.cli.main("evaluate a.csv --labels code --resamples 0 --out out".split())
"""
    with python(code) as process:
        assert "has no charts" in process.communicate()[1]
    assert process.returncode == 0
    assert "chart is missing" in held()["evaluation.html"]
    assert "tax" in held()["by_topic.csv"]


@pytest.mark.filterwarnings("ignore::pytest.PytestUnraisableExceptionWarning")
def test_a_failed_workbook_is_one_line(monkeypatch, capsys):
    def full(*_, **__):
        raise OSError(28, "No space left on device")

    Path("a.csv").write_text("topic,code\ntax,tax\nwar,war\n")
    monkeypatch.setattr("xlsxwriter.workbook.ZipFile", full)
    with suppress(SystemExit):
        main(["evaluate", "a.csv", "--labels", "code", "--out", "out", "--format", "xlsx"])
    assert "overall.xlsx (No space left on device)" in capsys.readouterr().err
    assert held() == {}
    gc.collect()  # xlsxwriter has left a file open
