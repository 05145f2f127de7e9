"""Checking a script's calls, from a record that R wrote and from ones that are forged here."""

import gzip
import shutil
import struct
import subprocess
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import polisemi as ps
from polisemi.cli import main
from polisemi.models.formula.language import parse
from polisemi.r.files import serialize
from polisemi.r.scripts.code import literal
from polisemi.r.scripts.exports import VERSIONS
from polisemi.r.scripts.judging import first_difference
from polisemi.r.scripts.queries import as_query
from polisemi.r.scripts.record import Record, _entries
from validation import live

HERE = Path(__file__).parent
RECORD = HERE / "calls.record"
TOKS = ps.tokens({"a": "tax war tax", "b": "aid", "c": "war war"}).assign(year=[1, 2, 3])


@pytest.fixture(scope="module")
def report():
    return ps.verify(RECORD)


def at(report, line):
    return [call for call in report.calls if (call.file, call.line) == ("calls.R", line)]


def test_every_call_of_a_script_is_equal(report):
    assert {call.verdict for call in report.calls} == {"equal"}
    assert (report.status, bool(report), report.gaps) == (0, True, ())
    assert str(report).endswith(f"{len(report.calls)} calls: {len(report.calls)} equal.")
    assert report.to_pandas()["line"].tolist() == [call.line for call in report.calls]
    assert report.session["language_stemmer"] == "english, then porter"


def test_each_step_of_a_pipe_has_its_own_line(report):
    assert [[call.function for call in at(report, line)] for line in range(16, 23)] == [
        ["corpus_reshape"],
        ["tokens"],
        ["stopwords", "tokens_remove"],
        ["tokens_remove"],
        [],
        ["tokens_compound"],
        ["dfm"],
    ]
    inside = [(call.line, call.function) for call in report.calls if call.file == "calls_helper.R"]
    assert inside == [(2, "tokens"), (2, "dfm"), (2, "topfeatures")] * 3
    assert "equal (3 times)" in str(report)


@pytest.mark.parametrize(
    ("line", "python"),
    [
        (13, "my_corp = ps.corpus_subset(corp, \"year > @first and party in ['L', 'R']\")"),
        (16, 'ps.corpus_reshape(corp, "sentences")'),
        (23, 'by_party = ps.dfm_group(counts, "party")'),
        (24, 'joined = ps.tokens_group(toks, "party")'),
        (25, 'corner = counts[1:6, ["tax", "war"]]'),
        (27, "corp[i - 1]"),
        (29, "stream = ps.RStream(7)\ndrawn = ps.dfm_sample(counts, 3, seed=stream)"),
        (32, "alone = ps.tokens_sample(toks, 2, seed=8)"),
        (33, "counts = counts.assign(size=ps.ntoken(counts))"),
        (35, 'stems = ps.tokens_wordstem(toks, language="porter")'),
        (37, 'from_file = ps.dictionary(file="calls_keys.yml")'),
    ],
)
def test_a_call_is_written_in_python(report, line, python):
    assert at(report, line)[-1].python == python


def test_the_pasted_calls_make_the_variables_that_r_made(report, monkeypatch):
    monkeypatch.chdir(HERE)
    record = Record(RECORD)
    theirs = {v.name.replace(".", "_"): record.value(v.value) for v in record.variables}
    names = {"ps": ps, "corp": theirs["corp"], "first": 1995}
    for call in report.calls:
        if call.file == "calls.R" and call.line > 12 and " = " in call.python:
            exec(call.python, names)
    shared = names.keys() & theirs.keys()
    assert len(shared) == len(theirs) - 3  # but for `texts` and the loop's two
    assert [name for name in shared if first_difference("", theirs[name], names[name])] == []


def test_a_record_names_no_user_or_folder():
    data = RECORD.read_bytes()
    whole = b"".join(gzip.decompress(data[at : at + size]) for _, at, size in _entries(RECORD))
    assert b"package-version" in whole
    assert b"directory" not in whole
    assert b"sysname" not in whole


@settings(max_examples=8)
@given(share=st.floats(0, 0.999))
def test_a_record_that_is_cut_short_is_never_equal(tmp_path_factory, share):
    data = RECORD.read_bytes()
    path = tmp_path_factory.mktemp("cut") / "calls.record"
    path.write_bytes(data[: 18 + int(share * (len(data) - 18))])
    found = ps.verify(path)
    assert found.status == 1
    assert "the record ends early" in found.gaps[0]


def forged(folder, name, arguments, result, error=None, **fields):
    """Write the record of one call."""
    values = [{"RNGkind": "Mersenne-Twister, Inversion, Rejection"}, result, *arguments.values()]
    call = {"event": "call", "name": name, "package": "quanteda", "file": "a.R", "line": 3}
    call |= {"count": len(arguments), "seconds": 0.5, "settings": 1, "error": error}
    call["arguments"] = [{"name": key, "value": 3 + i} for i, key in enumerate(arguments)]
    call["result"] = None if error else 2
    events = [{"event": "start", "script": "a.R"}, call | fields, {"event": "end", "error": None}]
    entries = [(b"V", value) for value in values] + [(b"E", event) for event in events]
    parts = [(letter, serialize(value)) for letter, value in entries]
    body = b"".join(struct.pack("<cd", letter, len(data)) + data for letter, data in parts)
    (path := folder / "a.record").write_bytes(b"polisemi record 1\n" + body)
    return path


def test_a_difference_is_shown_with_status_3(tmp_path, capsys):
    wrong = ps.dfm(TOKS)
    path = forged(tmp_path, "dfm", {"x": TOKS}, replace(wrong, matrix=wrong.matrix * 2))
    with pytest.raises(SystemExit) as ended:
        main(["verify", str(path)])
    assert ended.value.code == 3
    assert '# counts: 4 of 9 cells differ; "a", "tax": 4 vs 2' in capsys.readouterr().out


@pytest.mark.parametrize(
    ("name", "arguments", "error", "verdict", "status"),
    [
        ("tokens_restore", {"x": TOKS}, None, "not ported", 1),
        ("ndoc", {"x": TOKS}, "no", "different", 3),
        ("dfm_trim", {"x": TOKS}, None, "different", 3),
        ("dfm_trim", {"x": TOKS}, "no", "equal", 0),
        ("ndoc", {"x": TOKS, "tiny": True}, None, "deliberate", 3),
    ],
)
def test_only_a_checked_call_counts_as_equal(tmp_path, name, arguments, error, verdict, status):
    found = ps.verify(forged(tmp_path, name, arguments, 3, error))
    assert ([call.verdict for call in found.calls], found.status) == ([verdict], status)


def test_a_record_runs_no_code_and_touches_no_file(tmp_path):
    mark, keys = tmp_path / "mark", ps.dictionary({"a": "b"})
    (own := tmp_path / "own.yml").write_text("a: [b]", "utf-8")
    for name, arguments in [
        ("tokens_subset", {"x": TOKS, "subset": f"year.to_csv({str(mark)!r})"}),
        ("as.yaml", {"x": keys, "file": str(mark)}),
        ("write_rds", {"object": 1, "file": str(mark)}),
        ("dictionary", {"file": str(own)}),
    ]:
        found = ps.verify(forged(tmp_path, name, arguments, keys))
        assert found.calls[0].verdict in ("not checkable", "not ported")
    assert not mark.exists()


def test_a_records_text_stays_on_its_line(tmp_path):
    path = forged(tmp_path, "$<-", {"x": TOKS, "name": "a\n\x1b[2J", "value": 1}, TOKS, file="\x1b")
    assert "\x1b" not in str(ps.verify(path))
    assert ps.verify(path).calls[0].python == r'x.assign(**{"a\n\u001b[2J": 1})'


@given(i=st.lists(st.integers(0, 3), max_size=4), sign=st.sampled_from([1, -1]))
@settings(max_examples=20)
def test_positions_are_rs(tmp_path_factory, i, sign):
    left_out = sign < 0 and any(i)
    rows = [k for k in range(3) if k + 1 not in i] if left_out else [k - 1 for k in i if k]
    arguments = {"x": TOKS, "i": np.array(i, float) * sign}
    assert ps.verify(forged(tmp_path_factory.mktemp("i"), "[", arguments, TOKS[rows]))


@given(
    st.recursive(
        st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False) | st.text(),
        lambda items: st.lists(items, max_size=3) | st.dictionaries(st.text(), items, max_size=3),
    )
)
def test_a_literal_reads_back_as_its_value(value):
    assert eval(literal(value).text) == value == literal(value).run()


@pytest.mark.parametrize(
    ("condition", "rows"),
    [
        ("!(year > 1 & year != 3) | is.na(year)", ["a", "c"]),
        ("year %in% 2:3 & !year == 2", ["c"]),
        ("year %% 2 == 1", ["a", "c"]),
    ],
)
def test_a_condition_becomes_a_query(condition, rows):
    assert ps.docnames(ps.tokens_subset(TOKS, as_query(parse(condition), ["year"]))) == rows


def test_a_condition_that_pandas_lacks_is_left_to_a_mask():
    assert as_query(parse('grepl("a", party)'), ["party"]) is None


def test_other_files_are_never_run(tmp_path):
    shutil.copy(HERE / "calls.R", script := tmp_path / "calls.record")
    with pytest.raises(ValueError, match="was not written by polisemi::record"):
        ps.verify(script)
    with pytest.raises(ValueError, match="name the R script first"):
        ps.verify(__file__)
    with pytest.raises(FileExistsError, match="is no record"):
        ps.verify(HERE / "calls.R", record=script)


def test_the_versions_are_those_of_the_recorded_answers():
    recorded = {name.split()[0]: version for name, version in live.RECORDED_VERSIONS.items()}
    assert VERSIONS.items() <= recorded.items()
    watched = (HERE.parents[2] / "r-bridge/inst/recorder/watch.R").read_text("utf-8")
    assert [name for name in VERSIONS if f'"{name}"' not in watched] == []


def test_every_model_of_a_workspace_is_refitted(tmp_path):
    x, y = ps.dfm(TOKS), ps.dfm(ps.tokens_lookup(TOKS, ps.dictionary({"t": "tax", "w": "war"})))
    lda = ps.textmodel_lda(x, 2, max_iter=100, seed=1)
    objects = {"y": y, "fits": [ps.textmodel_newsmap(x, y), lda], "k": 2}
    ps.write_rdata(objects, path := tmp_path / "study.RData")
    found = ps.verify(path)
    assert (list(found.models), found.status) == (["fits[[1]]", "fits[[2]]"], 0)

    ps.write_rdata({"fits": objects["fits"]}, path)
    assert ps.verify(path).status == 1
    assert "fits[[1]]: Not checked: the model does not store its classes" in str(ps.verify(path))
    ps.write_rdata({"lda": replace(lda, theta=lda.theta / 2)}, path)
    assert ps.verify(path).status == 3
    ps.write_rdata({"x": x}, path)
    with pytest.raises(ValueError, match="holds no fitted model"):
        ps.verify(path)


def test_live_r_gives_the_calls_of_the_kept_record(report, monkeypatch):
    live.require("quanteda")
    monkeypatch.chdir(HERE)
    rows = [
        [(call.file, call.line, call.verdict, call.python) for call in found.calls]
        for found in (ps.verify("calls.R"), report)
    ]
    assert rows[0] == rows[1]


def test_live_r_reports_what_ran_and_stores_a_large_object_once(tmp_path):
    live.require("quanteda")
    (script := tmp_path / "a b.R").write_text(
        """library(quanteda)
        corp <- data_corpus_inaugural
        for (i in 1:5) { docvars(corp, paste0("v", i)) <- i; ndoc(corp) }
        if (sys.nframe() == 0) corpus_sample(corp, 1)
        closeAllConnections()
        stop("halfway")""",
        "utf-8",
    )
    found = ps.verify(script, record=(kept := tmp_path / "kept"))
    assert [call.verdict for call in found.calls] == ["equal"] * 11
    assert "no set.seed() came before" in found.calls[-1].notes[0]
    assert (found.status, found.gaps) == (1, ("The script did not finish at line 6: halfway",))
    texts = len(gzip.compress("".join(ps.data_corpus_inaugural).encode(), 1))
    assert kept.stat().st_size < 1.5 * texts  # and the one sampled speech


def test_live_r_names_no_user_or_folder_wherever_an_object_lies(tmp_path):
    live.require("quanteda")
    (script := tmp_path / "study.R").write_text(
        """library(quanteda)
        corp <- corpus(c(a = "tax war", b = "aid"))
        long <- c(as.list(1:1500), list(list(dfm(tokens(corp)))))
        noted <- structure(1:2, source = corp)
        table <- data.frame(n = 1:2, objects = I(list(corp, dictionary(list(a = "tax")))))
        code <- list(bquote(f(x = .(corp))[, 1]), pairlist(a = corp), as.expression(list(corp)))
        deep <- reformulate(paste0("v", 1:2000))
        eval(bquote(ndoc(identity(.(corp)))))""",
        "utf-8",
    )
    found = ps.verify(script, record=(kept := tmp_path / "kept"))
    assert found
    data = kept.read_bytes()
    entries = (data[at : at + size] for _, at, size in _entries(kept))
    zstd = pytest.importorskip("compression.zstd")
    whole = b"".join((gzip if part[0] == 0x1F else zstd).decompress(part) for part in entries)
    assert b"package-version" in whole
    assert b"directory" not in whole
    assert b"sysname" not in whole
    record = Record(kept)
    (long,) = (record.value(one.value) for one in record.variables if one.name == "long")
    assert ps.compare(long[1500][0], ps.dfm(ps.tokens({"a": "tax war", "b": "aid"})))


@pytest.mark.parametrize("package", ["quanteda", "stm"])
def test_live_r_runs_code_among_docvars_as_often_as_without_the_recorder(tmp_path, package):
    live.require(package)
    calls = {
        "quanteda": """
            corpus_subset(corp, seen(Year > 1790 & ntoken(toks) > 0))
            tokens_subset(toks, seen(ndoc(dfm_subset(x, seen(Year > 1790))) > 1:4))
            tokens_group(toks, seen(sample(c("a", "b", "a", "b"))))
            tokens_sample(toks, 1, by = seen(sample(c(1, 1, 2, 2))))
            dfm_sample(x, 1, by = seen(Year > 1795))
            dfm_group(x, seen(Party))
            topfeatures(x, 2, groups = seen(Party))
            try(dfm_subset(x, seen(stop("no"))), silent = TRUE)""",
        "stm": """
            model <- stm::stm(x, K = 2, init.type = "Random", max.em.its = 1, verbose = FALSE)
            stm::findThoughts(model, n = 1, where = seen(Year > 1795), meta = docvars(x))
            """,
    }
    (script := tmp_path / "study.R").write_text(
        f"""library(quanteda)
        set.seed(1)
        corp <- data_corpus_inaugural[1:4]
        x <- dfm(toks <- tokens(corp))
        runs <- 0
        seen <- function(value) {{ runs <<- runs + 1; value }}
        {calls[package]}
        cat(runs, runif(1), file = "{(told := tmp_path / "told").as_posix()}")""",
        "utf-8",
    )
    subprocess.run(["Rscript", script], check=True, capture_output=True)
    plain = told.read_text("utf-8")
    found = ps.verify(script)
    assert told.read_text("utf-8") == plain
    unequal = [call.detail for call in found.calls if call.verdict != "equal"]
    assert unequal == ['R could not evaluate seen(stop("no"))'] * (package == "quanteda")
    assert ("ntoken" in {call.function for call in found.calls}) == (package == "quanteda")
