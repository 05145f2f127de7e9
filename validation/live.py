"""Running chains in the R that is on the PATH."""

import json
import os
import shutil
import subprocess
import tempfile
from functools import cache
from pathlib import Path
from typing import Any

import pytest

from polisemi.models.lda.sampler import RNGS
from validation import run
from validation.chain import Call, R, as_json
from validation.describe import mismatch

_SCRIPT = str(Path(__file__).with_name("run.R"))
VERSIONS_FILE = Path(__file__).with_name("answers") / "versions.json"
RECORDED_VERSIONS: dict[str, str] = json.loads(VERSIONS_FILE.read_text())
PACKAGES = [name for name in RECORDED_VERSIONS if name not in ("R", "ICU", "stopwords")]


def answers(chains: list[Call]) -> list[Any]:
    """Return R's description of each chain's result."""
    with tempfile.TemporaryDirectory() as folder:
        given, got = Path(folder, "chains.json"), Path(folder, "answers.jsonl")
        given.write_text(json.dumps(as_json(chains)))
        subprocess.run(["Rscript", _SCRIPT, given, got], check=True)
        return [json.loads(line) for line in got.read_bytes().splitlines()]


@cache
def versions() -> dict[str, str]:
    """Return the versions of R and of its packages, named as `chain.package` names them."""
    if not shutil.which("Rscript"):
        return {}
    report = subprocess.run(["Rscript", _SCRIPT], capture_output=True, text=True)
    found = json.loads(report.stdout) if report.returncode == 0 else {}
    if "seededlda" in found:
        found[f"seededlda ({_build()})"] = found.pop("seededlda")
    return found


def require(name: str) -> None:
    """Skip a test unless R has this package at its recorded version. In CI, quanteda must be."""
    found, wanted = versions().get(name), RECORDED_VERSIONS[name]
    if found != wanted:
        required = name == "quanteda" and os.environ.get("POLISEMI_REQUIRE_R")
        (pytest.fail if required else pytest.skip)(f"needs {name} {wanted} in R, found {found}")


def _build() -> str:
    """Tell which C++ library seededlda was built with, from a small fit."""
    counts = R.tokens(["a b c a b", "c d e d e", "a e b d c"]).dfm()
    fits = {rng: counts.textmodel_lda(3, max_iter=100, seed=1, rng=rng) for rng in RNGS}
    (theirs,) = answers([fits["gcc"]])
    return next(
        (rng for rng, fit in fits.items() if not mismatch(run.answer(fit), theirs)), "other"
    )
