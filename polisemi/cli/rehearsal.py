"""Common work on a few texts, done only so that the kernels that it needs are compiled.

hatch_build.py runs it, and so can a user: `python -m polisemi.cli.rehearsal`. Whatever is added
here makes every install longer, and whatever is left out is compiled when it is first needed.
"""

import gc
import io
import os
import shlex
import shutil
import tempfile
import warnings
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from contextlib import chdir, redirect_stderr, redirect_stdout
from functools import partial
from importlib.resources import files
from multiprocessing import get_context
from pathlib import Path

import polisemi as ps
from polisemi.cli import app
from polisemi.compute import jit
from polisemi.compute.threads import thread_count

_PROCESSES = 4  # each takes about 500 MB


def _commands(*lines: str) -> None:
    speeches = ps.tail(ps.data_corpus_inaugural, 8)
    ps.write_table(ps.convert(speeches, "data.frame"), "texts.csv")
    shutil.copyfile(str(files("polisemi.data") / "inaugural_seeds.yml"), "seeds.yml")
    Path("poles.yml").write_text("home: [job*, famil*]\nabroad: [world, peace]\n", "utf-8")
    for line in lines:
        app(shlex.split(line), standalone_mode=False)


def _script() -> None:
    """Call what R's tutorials start with, and no command does."""
    toks = ps.tokens(ps.corpus_reshape(ps.tail(ps.data_corpus_inaugural, 2)), remove_punct=True)
    toks = ps.tokens_remove(toks, ps.stopwords("en"), padding=True)
    ps.kwic(toks, "america*")
    ps.tokens_compound(toks, ps.textstat_collocations(toks))
    ps.tokens_ngrams(ps.tokens_keep(toks, "america*", window=5))
    ps.fcm(toks, context="window")
    x = ps.dfm(toks, remove_padding=True)
    ps.fcm(x)
    ps.textstat_simil(x)
    ps.textstat_simil(x, method="cosine")
    ps.textstat_dist(x)
    ps.textstat_keyness(ps.dfm_group(x))
    ps.dfm_tfidf(ps.dfm_sample(x, seed=1))


_SEEDED = "texts.csv --dictionary seeds.yml --min-termfreq 2"
_FEW = "--max-iter 100 --seed 1"

# Each runs in one process. The longest come first, and neighbours share few kernels.
_SCENES: list[Callable[[], None]] = [
    partial(
        _commands,
        f"classify {_SEEDED} --out a",
        f"classify {_SEEDED} --exhaustive --out a",
        f"classify {_SEEDED} --model newsmap --out b",
        f"seeds {_SEEDED} --out c",
        "sample a --n 20 --seed 1 --out d",
        "shares a --by Party --out e",
        "spectrum a --actor President --out f",
    ),
    partial(
        _commands,
        "topics texts.csv --k 5 --model stm --covariates ~Party --max-iter 2 --out a",
    ),
    partial(_commands, "lattice texts.csv --top 8 --out a"),
    partial(
        _commands,
        f"classify {_SEEDED} --model seededlda {_FEW} --out a",
        f"topics texts.csv --k 5 {_FEW} --out b",
        "verify b/model.rds --seed 1",
        f"topics texts.csv --k 10 {_FEW} --out c",
        f"topics texts.csv --k 20 {_FEW} --out d",
        "label d --codebook seeds.yml --out e",
    ),
    partial(_commands, f"classify {_SEEDED} --model keyatm {_FEW} --out a"),
    partial(_commands, "topics texts.csv --k 10 --time Year --max-iter 2 --out a"),
    partial(
        _commands,
        "scale texts.csv --out a",
        "scale texts.csv --seeds poles.yml --out b",
    ),
    _script,
]


def _play(scene: Callable[[], None]) -> None:
    jit.ALLOWANCE = -1  # users' texts are longer than these
    gc.set_threshold(100_000)  # the compiler makes many objects that last
    with (
        tempfile.TemporaryDirectory() as folder,
        chdir(folder),
        redirect_stdout(io.StringIO()),
        redirect_stderr(io.StringIO()),
        warnings.catch_warnings(action="ignore"),
    ):
        scene()


def rehearse() -> None:
    """Play every scene, several at once. One that fails does not keep the others from playing."""
    os.environ["OPENBLAS_NUM_THREADS"] = "1"  # its idle threads would spin
    with ProcessPoolExecutor(min(thread_count(), _PROCESSES), get_context("spawn")) as pool:
        played = [pool.submit(_play, scene) for scene in _SCENES]
    for scene in played:
        scene.result()


if __name__ == "__main__":
    rehearse()
