"""Notebooks run as knitr and Jupyter run them, on both sides."""

import json
import os
import shutil

import pytest

import polisemi as ps
from polisemi.r.scripts.host import run_cells
from polisemi.r.scripts.notebooks import read_port
from polisemi.r.scripts.record import Record
from polisemi.r.scripts.running import record_script

# The parameters have the values that knitr 1.52 gives them.
BOTH = """---
title: "Tax: a study"
params:
  k: 3  # topics
  run: no
  words: [tax, "war, peace"]
  day: !r format(as.Date("2020-01-02"))
  share:
    value: 0.5
    choices:
    - 0.5
execute:
  eval: false
---
```{r setup-1, eval=TRUE}
given <- params
```
```{python}
#| eval: true
given = {"k": 3, "run": False, "words": ["tax", "war, peace"], "day": "2020-01-02", "share": 0.5}
```
```{r}
off <- 1
```
```{python}
off = 1
```
Some text, and `r inline <- 2`.
```{r, eval=params$run}
off <- 2
```
1. An item.

    ```{r}
    #| eval: true
    #| error: true
    stop("goes on")
    word <- readLines("word.txt", encoding = "UTF-8")
    ```

```{r eval=TRUE, child="parts/child.Rmd"}
```
```{python, eval=TRUE}
%time word = open("word.txt", encoding="utf-8").read().strip()
display(word)
last = "ete"
```
{{< include parts/last.qmd >}}
"""


@pytest.fixture
def r():
    if not shutil.which("Rscript"):
        (pytest.fail if os.environ.get("POLISEMI_REQUIRE_R") else pytest.skip)("needs R")


def jupyter(path, language, *cells, **tags):
    def cell(number, code):
        about = {"tags": [tag.replace("_", "-") for tag, at in tags.items() if at == number]}
        kind = "markdown" if code.startswith("# ") else "code"
        return {"cell_type": kind, "metadata": about, "source": code.splitlines(keepends=True)}

    listed = [cell(*pair) for pair in enumerate(cells, 1)]
    about = {"kernelspec": {"language": language}}
    path.write_text(json.dumps({"metadata": about, "cells": listed}), "utf-8")
    return path


def ran(path):
    space = {}
    outcome = run_cells(read_port(path), space)
    return {name: value for name, value in space.items() if name[0] != "_"}, outcome


def test_live_one_document_is_both_the_script_and_its_port(r, tmp_path):
    (tmp_path / "parts").mkdir()
    (tmp_path / "word.txt").write_text("tax\n", "utf-8")
    for name, code in ("child.Rmd", "kid <- 1"), ("last.qmd", "last <- '\\u00e9t\\u00e9'"):
        (tmp_path / "parts" / name).write_text(f"```{{r, eval=TRUE}}\n{code}\n```\n", "utf-8")
    (path := tmp_path / "both.qmd").write_text(BOTH, "utf-8-sig", newline="\r\n")
    result = ps.verify(path, against=path)
    assert [(v.name, v.file, v.line, v.verdict) for v in result.port.variables] == [
        ("given", "both.qmd", 16, "equal"),
        ("inline", "both.qmd", 28, "only in R"),
        ("word", "both.qmd", 38, "equal"),
        ("kid", "child.Rmd", 2, "only in R"),
        ("last", "last.qmd", 2, "different"),
    ]
    assert not result.gaps


def test_live_cells_of_r_are_named(r, tmp_path):
    cells = "# Title", "stop('goes on')", "off <- 1", "\ny <- dir(pattern = 'ipynb')\nstop('ends')"
    path = jupyter(tmp_path / "a.ipynb", "R", *cells, raises_exception=2, skip_execution=3)
    record_script(path, tmp_path / "a.record")
    record = Record(tmp_path / "a.record")
    found = [(v.name, v.file, v.line, record.value(v.value)) for v in record.variables]
    assert found == [("y", "cell 4", 2, "a.ipynb")]
    assert (record.file, record.line, record.error) == ("cell 4", 3, "ends")

    record_script(jupyter(path, "python", "x = 1"), tmp_path / "a.record")
    assert "a.ipynb has python code and no R code" in Record(tmp_path / "a.record").error


def test_magics_run_no_shell_and_leave_python_alone(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    cells = (
        "%matplotlib inline\n!touch it's \\\n  made\nif True:\n    !touch made",
        "len?\npip install x",
        "%%bash\ntouch made",
        "%%time\na = (7\n% 4\n!= 0)\nb = '''\n!kept\n'''",
        "%time c = 1\nd = %time c + 1\ne = !touch made\n%timeit c = 5",
        "# Text",
        "off = 1",
        "1 / 0",
        "f = 1\nmissing\nf = 2",
    )
    path = jupyter(tmp_path / "a.ipynb", "python", *cells, skip_execution=7, raises_exception=8)
    space, outcome = ran(path)
    assert space == {"a": True, "b": "\n!kept\n", "c": 1, "d": 2, "e": None, "f": 1}
    assert (outcome.place, outcome.unfinished) == ("cell 9, line 2", {"f"})
    assert list(tmp_path.iterdir()) == [path]


def test_chunks_of_python_follow_their_options_and_keep_their_lines(tmp_path):
    (tmp_path / "part.qmd").write_text("```{python}\nb = 2\n```", "utf-8")
    text = """```{python error=TRUE}
a = 1
1 / 0
```
```python
off = 1
```
```{python}
#| fig-cap: "error: none"
#| eval: false
off = 2
```
{{< include part.qmd >}}
```{r}
knitr::opts_chunk$set(fig.dim = c(1, 2), eval = FALSE)
```
```{python}
off = 3
```
> ```{python, eval=T}
> missing
> ```
"""
    (path := tmp_path / "a.Rmd").write_text(text, "utf-8-sig", newline="\r\n")
    space, outcome = ran(path)
    assert (space, outcome.place) == ({"a": 1, "b": 2}, "a.Rmd, line 21")


@pytest.mark.parametrize(
    ("name", "text", "told"),
    [
        ("a.Rmd", "```{r}\nx <- 1\n```\n", "a.Rmd has R code and no Python code"),
        ("a.ipynb", '{"metadata": {"kernelspec": {"language": "R"}}, "cells": []}', "has R code"),
        ("a.ipynb", "[1", "not a notebook"),
        ("a.qmd", "{{< include a.qmd >}}", "includes itself"),
        ("a.R", "x <- 1", "takes a .py"),
    ],
)
def test_a_port_that_is_not_python_is_refused_before_r_runs(tmp_path, name, text, told):
    (tmp_path / name).write_text(text, "utf-8")
    (tmp_path / "study.R").write_text("stop()", "utf-8")
    with pytest.raises(ValueError, match=told):
        ps.verify(tmp_path / "study.R", against=tmp_path / name)
