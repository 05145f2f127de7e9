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
from validation.chain import APART, EXPORTS, Call, as_json, package

_R_PACKAGES = ("stopwords", *EXPORTS)
_SCRIPT = str(Path(__file__).with_name("run.R"))
VERSIONS_FILE = Path(__file__).with_name("answers") / "versions.json"
RECORDED_VERSIONS: dict[str, str] = json.loads(VERSIONS_FILE.read_text("utf-8"))
PACKAGES = [name for name in RECORDED_VERSIONS if name not in ("R", "ICU", "stopwords")]


def answers(chains: list[Call], within: str | None = None) -> list[Any]:
    """Return R's description of each chain's result.

    `within` names the package that they need, where their calls do not show it.
    """
    owners = [within or package(chain) for chain in chains]
    groups = [(owner,) if owner in APART else () for owner in owners]
    found = {
        group: iter(_run([c for c, g in zip(chains, groups, strict=True) if g == group], group))
        for group in dict.fromkeys(groups)
    }
    return [next(found[group]) for group in groups]


def _run(chains: list[Call], attached: tuple[str, ...]) -> list[Any]:
    with tempfile.TemporaryDirectory() as folder:
        given, got = Path(folder, "chains.json"), Path(folder, "answers.jsonl")
        given.write_text(json.dumps(as_json(chains)))
        rscript = str(installation.find_rscript())
        subprocess.run([rscript, _SCRIPT, given, got, *attached], check=True)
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
