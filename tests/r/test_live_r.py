"""Objects cross to a running R and back, through rpy2 and through the R package."""

import doctest
import os
import re
import shutil
import signal
import subprocess
import sys
import time
from importlib.util import find_spec
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import polisemi as ps

ROOT = Path(__file__).parents[2]
OBJECTS = {
    "corpus": "corp",
    "tokens": "tokens_remove(tokens(corp), 'the', padding = TRUE)",
    "dfm": "dfm(tokens(corp))",
    "weighted": "dfm_tfidf(dfm(tokens(corp)))",
    "fcm": "fcm(tokens(corp), context = 'window')",
    "dictionary": "dictionary(list(a = list(b = 'tax*', c = 'public debt'), d = 'war'))",
    "table": "docvars(corp)",
    "list": "list(texts = corp, counts = ntoken(tokens(corp)), more = list(1L, NULL))",
}
# Runs the cells that it is given, as a notebook would.
NOTEBOOK = """
import sys
from IPython.core.interactiveshell import InteractiveShell
shell = InteractiveShell.instance()
for cell in sys.argv[1:]:
    shell.run_cell(cell).raise_error()
"""


def needs(found, what):
    if not found:
        (pytest.fail if os.environ.get("POLISEMI_REQUIRE_R") else pytest.skip)(f"needs {what}")


def run(*command, **options):
    done = subprocess.run(command, capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def has_r_packages(*names):
    code = "quit(status = !all(vapply(commandArgs(TRUE), requireNamespace, NA)))"
    command = ["Rscript", "-e", code, *names]
    return shutil.which("Rscript") and not subprocess.run(command, capture_output=True).returncode


@pytest.fixture(scope="module")
def r():
    needs(find_spec("rpy2") and has_r_packages("quanteda"), "rpy2, and R with quanteda")
    from rpy2.robjects import r

    r("""
        suppressPackageStartupMessages(library(quanteda))
        corp <- corpus(
          c(a = "Tax the Z\\u00fcrich banks.", b = "", c = "The war on tax"),
          docvars = data.frame(
            n = c(3L, NA, 1L), iso = c("NA", NA, "CH"), party = factor(c("L", NA, "R")),
            day = as.Date(c("2020-03-01", NA, "1999-12-31"))
          )
        )
    """)
    return r


@pytest.fixture(scope="module")
def with_bridge(tmp_path_factory):
    """The environment of a process whose R has the package, and calls this Python."""
    needs(has_r_packages("quanteda", "reticulate"), "R with quanteda and reticulate")
    library = tmp_path_factory.mktemp("library")
    run("R", "CMD", "INSTALL", f"--library={library}", ROOT / "r-bridge")
    libraries = os.pathsep.join(filter(None, [str(library), os.environ.get("R_LIBS")]))
    return os.environ | {"R_LIBS": libraries, "RETICULATE_PYTHON": sys.executable}


@pytest.fixture(scope="module")
def counts():
    toks = ps.tokens(["tax tax budget", "war war army", "tax war"])
    seeds = ps.dictionary({"economy": "tax", "defense": "war"})
    return ps.dfm(toks), ps.dfm(ps.tokens_lookup(toks, seeds)), seeds


@pytest.mark.parametrize("code", OBJECTS.values(), ids=OBJECTS)
def test_r_gets_back_what_it_sent(r, code):
    original = r(code)
    assert r["identical"](ps.to_r(ps.from_r(original)), original)[0]


def test_python_gets_back_what_it_sent(r, counts):
    x, y, seeds = counts
    models = [ps.textmodel_seededlda(x, seeds, seed=1), ps.textmodel_newsmap(x, y)]
    for value in (x, seeds, ps.tokens("a b"), ps.corpus("a b"), *models, "é", 2, None, b"\0\1"):
        assert ps.from_r(ps.to_r(value)) == value


def test_a_stream_goes_on_where_it_was(r):
    stream = ps.RStream(7)
    stream.runif(3)
    with ps.r_converter().context():
        back = r["identity"](stream)
    assert back.runif(2).tolist() == list(r("set.seed(7); runif(5)"))[3:]


def test_tokens_behind_a_pointer_cross(r):
    assert ps.as_list(ps.from_r(r("tokens('a b', xptr = TRUE)"))) == {"text1": ["a", "b"]}


def test_a_call_crosses_without_being_run(r):
    r("globalenv()")["back"] = ps.to_r(ps.from_r(r("quote(stop('ran'))")))
    assert r("identical(back, quote(stop('ran')))")[0]


def test_from_r_refuses_code(r):
    with pytest.raises(TypeError, match="must be an rpy2 object"):
        ps.from_r("corp")


def test_converter_in_calls(r, counts):
    from rpy2.robjects import ListVector, StrVector
    from rpy2.robjects.packages import importr

    x, _, seeds = counts
    lda = ps.textmodel_seededlda(x, seeds, seed=1)
    with ps.r_converter().context():
        quanteda = importr("quanteda")
        assert ps.featnames(quanteda.dfm_keep(x, ["tax", "army"])) == ["tax", "army"]
        assert isinstance(quanteda.fcm(x), ps.Fcm)
        assert quanteda.ntoken(x).to_dict() == {"text1": 3, "text2": 3, "text3": 2}
        assert r["identity"]({"model": lda, "x": x}) == {"model": lda, "x": x}
        assert np.array_equal(r("function(m) m$theta")(lda), lda.theta)
        assert r("docvars(corp)")["n"].tolist() == [3, pd.NA, 1]
        assert isinstance(quanteda.featnames(x), StrVector)
        assert isinstance(r("lm(dist ~ speed, cars)"), ListVector)
    assert not isinstance(r("corp"), ps.Corpus)


def test_notebook_cells(r):
    printed = run(
        sys.executable,
        "-c",
        NOTEBOOK,
        "%load_ext rpy2.ipython\nimport polisemi as ps\nx = ps.tokens('a b')\nc = ps.r_converter()",
        "%%R -c c -i x -o y\ny <- quanteda::dfm(x)",
        "%load_ext polisemi.r.live",
        "%%R -i y -o z,n\nz <- quanteda::fcm(y); n <- c(1, 2)",
        "print(type(y).__name__, type(z).__name__, type(n).__name__)",
    )
    assert printed.split()[-3:] == ["Dfm", "Fcm", "ndarray"]


def test_r_data(r):
    sentiment = ps.r_data("data_dictionary_LSD2015", package="quanteda")
    assert r["identical"](ps.to_r(sentiment), r("data_dictionary_LSD2015"))[0]
    assert ps.r_data("beaver2", "datasets").shape == (100, 4)  # it shares a file with beaver1
    assert "beaver2" not in r("ls()")


@pytest.mark.parametrize(
    ("name", "package", "message"),
    [
        ("data_dictionary_LSD", "quanteda", 'did you mean "data_dictionary_LSD2015"'),
        ("cars", "no.such", r'install.packages\("no.such"\)'),
        ('cars"); ran <<- 1; ("', "datasets", "has no data set"),
        ("../cars", "datasets", "has no data set"),
        ("cars", 'datasets"); ran <<- 1; ("', "must be the name of an R package"),
        ("cars", "stats4", "there are none"),
    ],
)
def test_r_data_refuses(r, name, package, message):
    with pytest.raises(ValueError, match=message):
        ps.r_data(name, package)
    assert not r("exists('ran')")[0]


@pytest.mark.parametrize("name", ["to_r", "from_r", "r_data", "r_converter"])
def test_docstring_example(r, name):
    text = getattr(ps, name).__doc__.replace("# doctest: +SKIP", "")
    example = doctest.DocTestParser().get_doctest(text, {"ps": ps}, name, None, 0)
    failed, attempted = doctest.DocTestRunner().run(example)
    assert attempted
    assert not failed


def test_without_rpy2_the_error_gives_the_fix(monkeypatch):
    for name in ("rpy2", "rpy2.robjects"):
        monkeypatch.setitem(sys.modules, name, None)
    for attempt in (lambda: ps.to_r(1), lambda: ps.r_data("cars", "datasets"), ps.r_converter):
        with pytest.raises(ImportError, match=r"needs rpy2: .*pip install"):
            attempt()


def test_without_r_the_error_gives_the_fix(r, tmp_path):
    env = {name: value for name, value in os.environ.items() if name != "R_HOME"}
    command = [sys.executable, "-c", "import polisemi as ps; ps.to_r(1)"]
    done = subprocess.run(command, env=env | {"PATH": str(tmp_path)}, capture_output=True)
    assert re.search(rb"ImportError: rpy2 could not start R.*set R_HOME", done.stderr)


def test_ctrl_c_stops_a_fit_from_r(with_bridge):
    code = """
        x <- quanteda::dfm(quanteda::tokens(quanteda::data_corpus_inaugural))
        small <- function() polisemi::textmodel_lda(x[1:2, ], 2, max_iter = 100)$k
        invisible(small())
        tryCatch(
          {
            cat("started\\n")
            polisemi::textmodel_lda(x, 2, max_iter = 1e8)
          },
          interrupt = function(condition) cat("interrupted", small())
        )
    """
    command = ["Rscript", "-e", code]
    with subprocess.Popen(command, env=with_bridge, stdout=subprocess.PIPE, text=True) as process:
        try:
            assert process.stdout.readline() == "started\n"
            time.sleep(2)  # so that the signal finds the sampler running
            process.send_signal(signal.SIGINT)
            assert process.communicate(timeout=120)[0].strip() == "interrupted 2"
        finally:
            process.kill()


def test_mixed_lab_page(r, with_bridge, tmp_path):
    page = (ROOT / "docs" / "mixed-lab.md").read_text("utf-8")
    blocks = re.findall(r"```(r|python|ipython)\n(.*?)```", page, re.DOTALL)
    cells = [code for language, code in blocks if language == "ipython"]
    programs = {"r": ["Rscript", "-e"], "python": [sys.executable, "-c"]}
    commands = [[*programs[language], code] for language, code in blocks if language in programs]
    for command in [*commands, [sys.executable, "-c", NOTEBOOK, *cells]]:
        shown = re.findall(r"^# ?>(.*)", "\n".join(command), re.MULTILINE)
        assert run(*command, env=with_bridge, cwd=tmp_path).split() == " ".join(shown).split()
