"""Kernels are compiled only when needed, and their cache is right and works wherever it can."""

import json
import os
import pickle
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import polisemi
from polisemi._tokens import rows
from polisemi.compute import compiler, jit

PIPELINE = """
import sys, polisemi as ps
texts = ps.corpus(["Human rights matter. We cut the tax.", "Peace now, not war!"] * 5)
seeds = ps.dictionary({"law": "human rights", "peace": ["peac*", "war"]})
toks = ps.tokens_compound(ps.tokens(ps.corpus_reshape(texts), remove_punct=True), seeds)
x = ps.dfm_sort(ps.dfm_trim(ps.dfm(ps.tokens_ngrams(toks, [1, 2])), min_termfreq=2))
found = ps.dfm_sample(ps.dfm(ps.tokens_lookup(toks, seeds)), seed=1)
print(x, found, ps.kwic(toks, "tax"), ps.textstat_collocations(toks), ps.nscrabble("tax"))
print("numba" in sys.modules)
"""

# The kernel `outer` takes a constant and a kernel from other files.
FILES = {
    "inner.py": "from polisemi.compute.jit import kernel\n@kernel\ndef inner(n): return n + 1\n",
    "constant.py": "FACTOR = 10\n",
    "outer.py": (
        "from polisemi.compute.jit import kernel\nfrom polisemi.constant import FACTOR\n"
        "from polisemi.inner import inner\n@kernel\ndef outer(n): return FACTOR * inner(n)\n"
    ),
}
CALL = """
import json, sys, polisemi
polisemi.__path__.append(sys.argv[1])
from polisemi.outer import outer
result = outer(1)
print(json.dumps([result, bool(outer.compiled.stats.cache_hits), "numba.np.linalg" in sys.modules]))
"""


def python(code, *arguments, **environment):
    kept = {name: value for name, value in os.environ.items() if name != "NUMBA_CACHE_DIR"}
    command = [sys.executable, "-B", "-c", code, *arguments]
    root = Path(polisemi.__file__).parents[1]
    done = subprocess.run(command, env=kept | environment, cwd=root, capture_output=True, text=True)
    assert not done.stderr
    return done.stdout


@pytest.fixture
def installed(tmp_path):
    for name, text in FILES.items():
        (tmp_path / name).write_text(text, "utf-8")
    return tmp_path


def call(folder, **environment):
    """Return the result, whether it came from the cache, and whether the compiler was loaded."""
    return tuple(json.loads(python(CALL, folder, **environment)))


def test_ten_short_texts_need_no_compiler(capsys):
    exec(PIPELINE)
    assert python(PIPELINE) == capsys.readouterr().out.removesuffix("True\n") + "False\n"


def test_a_linear_kernel_is_compiled_once_its_allowance_is_spent(monkeypatch):
    monkeypatch.setattr(jit, "ALLOWANCE", 1000)
    size = jit.linear_kernel(lambda items: len(items))
    assert [size(np.zeros(300)) for _ in range(2)] == [300, 300]
    assert "compiled" not in vars(size)
    assert size(np.zeros(300)) == 300
    assert size.compiled.signatures


def test_the_cache_notices_changes_in_other_files(installed):
    assert call(installed) == (20, False, True)
    assert call(installed) == (20, True, False)
    (installed / "inner.py").write_text(FILES["inner.py"].replace("+ 1", "+ 2"))
    assert call(installed)[:2] == (30, False)
    (installed / "constant.py").write_text("FACTOR = 100\n")
    assert call(installed)[:2] == (300, False)
    for factor in (2, 3):
        (installed / "constant.py").write_text(f"import numpy\nFACTOR = numpy.int32({factor})\n")
        assert call(installed)[:2] == (3 * factor, False)


@pytest.mark.skipif(sys.platform != "linux", reason="moves the user's cache by XDG_CACHE_HOME")
def test_a_read_only_install_uses_the_cache_of_the_user_or_none(installed):
    blocked = installed / "__pycache__"
    blocked.touch()  # a file in the folder's place, since permissions do not bind root
    home = {"XDG_CACHE_HOME": str(installed / "home")}
    assert [call(installed, **home)[:2] for _ in range(2)] == [(20, False), (20, True)]
    assert call(installed, XDG_CACHE_HOME=str(blocked))[:2] == (20, False)


def test_a_kernel_is_pickled_by_name():
    assert pickle.loads(pickle.dumps(rows._gather)) is rows._gather


@pytest.fixture
def add(tmp_path, monkeypatch):
    """Write a kernel into a folder. Return what a new process gets, and whether from a file."""

    def call(step, folder="here"):
        (source := tmp_path / folder / "add.py").parent.mkdir(exist_ok=True)
        source.write_text(f"def add(n): return n + {step}\n", "utf-8")
        compiler._source.cache_clear()
        exec(compile(source.read_text("utf-8"), source, "exec"), scope := {"__name__": __name__})
        compiled = compiler.compile_on_call(scope["add"])
        return compiled(0), bool(compiled.stats.cache_hits)

    monkeypatch.setattr("numba.config.CACHE_DIR", str(tmp_path / "cache"))
    monkeypatch.setattr(compiler, "PRECOMPILED", tmp_path / "precompiled")
    return call


def test_a_damaged_or_stale_cache_is_compiled_again(add, tmp_path):
    assert add(1000) == (1000, False)
    (file,) = tmp_path.rglob("*.nbc")
    whole = file.read_bytes()
    for damaged in (b"", whole[:-100], whole[:-100] + bytes([whole[-100] ^ 1]) + whole[-99:]):
        file.write_bytes(damaged)
        assert [add(1000), add(1000)] == [(1000, False), (1000, True)]
    assert add(2000) == (2000, False)
    assert list(file.parent.iterdir()) == [file]


def test_a_kernel_from_the_build_is_used_only_where_it_fits(add, tmp_path, monkeypatch):
    add(1, "built")
    next((tmp_path / "cache").iterdir()).rename(compiler.PRECOMPILED)
    assert add(1, "installed") == (1, True)
    assert add(2, "edited") == (2, False)
    with monkeypatch.context() as patch:
        patch.setattr("numba.__version__", "0.1")
        assert add(1, "upgraded") == (1, False)
    (file,) = compiler.PRECOMPILED.iterdir()
    label, (system, _, features), code = pickle.loads(file.read_bytes())
    file.write_bytes(pickle.dumps((label, (system, "future", features + ",+new"), code)))
    assert [add(1, "older"), add(1, "older")] == [(1, False), (1, True)]


@pytest.mark.parametrize(
    ("system", "features", "fits"),
    [
        ("x86_64-linux", "+avx,+avx2,-avx512f", True),
        ("x86_64-linux", "+avx,-avx2,-avx512f", True),
        ("x86_64-linux", "+avx,+avx2,+avx512f", False),
        ("x86_64-linux", "+avx", False),  # the processor's name may imply others
        ("x86_64-linux", "", False),
        ("x86_64-windows", "+avx,+avx2,-avx512f", False),
    ],
)
def test_code_for_another_processor_needs_all_its_instructions(system, features, fits):
    here = "x86_64-linux", "ours", "+avx,+avx2,-avx512f"
    assert compiler.runs_on((system, "theirs", features), here) is fits
