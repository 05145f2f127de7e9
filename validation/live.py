"""Running chains in the R that is on the PATH."""

import json
import os
import subprocess
import tempfile
from functools import cache
from pathlib import Path
from typing import Any

import pytest

from polisemi.r import installation
from validation.chain import Call, as_json

_R_PACKAGES = (
    "quanteda",
    "stopwords",
    "quanteda.textstats",
    "seededlda",
    "newsmap",
    "wordmap",
    "quanteda.textmodels",
)
_SCRIPT = str(Path(__file__).with_name("run.R"))
VERSIONS_FILE = Path(__file__).with_name("answers") / "versions.json"
RECORDED_VERSIONS: dict[str, str] = json.loads(VERSIONS_FILE.read_text("utf-8"))
PACKAGES = [name for name in RECORDED_VERSIONS if name not in ("R", "ICU", "stopwords")]


def answers(chains: list[Call]) -> list[Any]:
    """Return R's description of each chain's result."""
    with tempfile.TemporaryDirectory() as folder:
        given, got = Path(folder, "chains.json"), Path(folder, "answers.jsonl")
        given.write_text(json.dumps(as_json(chains)))
        subprocess.run([str(installation.find_rscript()), _SCRIPT, given, got], check=True)
        return [json.loads(line) for line in got.read_bytes().splitlines()]


@cache
def versions() -> dict[str, str]:
    """Return the versions of R and of its packages, named as `chain.package` names them."""
    if (rscript := installation.find_rscript()) is None:
        return {}
    r = installation.inspect_r(rscript, [*_R_PACKAGES, "jsonlite", "stringi"])
    if not {"quanteda", "jsonlite"} <= r.packages.keys():
        return {}
    found = {"R": r.version, "ICU": str(r.icu)}
    for name in filter(r.packages.__contains__, _R_PACKAGES):
        found[f"{name} ({r.rng})" if name == "seededlda" else name] = r.packages[name]
    return found


def require(name: str) -> None:
    """Skip a test unless R has this package at its recorded version. In CI, quanteda must be."""
    found, wanted = versions().get(name), RECORDED_VERSIONS[name]
    if found != wanted:
        required = name == "quanteda" and os.environ.get("POLISEMI_REQUIRE_R")
        (pytest.fail if required else pytest.skip)(f"needs {name} {wanted} in R, found {found}")
