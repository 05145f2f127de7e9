"""What the local R has. It is asked in a process of its own, so rpy2 is not needed."""

import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from polisemi.models.lda.fit import textmodel_lda
from polisemi.models.lda.sampler import RNGS
from polisemi.r.files import read_rds

_PROBE = Path(__file__).with_name("probe.R")
_PATIENCE = 120  # seconds


class Unusable(OSError):
    """A program is there, but it fails."""


@dataclass(frozen=True)
class Installation:
    """An R, and those of the packages asked about that it has."""

    version: str
    home: str
    packages: Mapping[str, str]  # the version of each that loads
    broken: Mapping[str, str]  # the error of each that does not work
    icu: str | None  # stringi's
    rng: str | None  # that repeats seededlda's fits


def find_rscript() -> str | None:
    """Return the Rscript of the R that rpy2 would start: that of R_HOME, or else on the PATH."""
    home = os.environ.get("R_HOME")
    in_home = shutil.which("Rscript", path=Path(home, "bin")) if home else None
    return in_home or shutil.which("Rscript")


def inspect_r(rscript: str, packages: Sequence[str]) -> Installation:
    """Ask an R about itself and about `packages`, or raise `Unusable`."""
    with tempfile.TemporaryDirectory() as folder:
        answer = Path(folder, "found.rds")
        _run(rscript, str(_PROBE), str(answer), *packages)
        if not answer.exists():
            raise Unusable("it ended without running the script")
        found = read_rds(answer)
    return Installation(
        version=found["version"],
        home=found["home"],
        packages=dict(found["packages"]),
        broken=dict(found["broken"]),
        icu=found.get("icu"),
        rng=matching_rng(found["sample"]) if "sample" in found else None,
    )


def matching_rng(sample: Mapping[str, Any]) -> str | None:
    """Return the `rng=` that gives the "theta" of R's fit to "data" with seed 1 and 100 sweeps."""
    theta = sample["theta"].to_numpy()
    for rng in RNGS:
        ours = textmodel_lda(sample["data"], theta.shape[1], max_iter=100, seed=1, rng=rng)
        if np.allclose(ours.theta, theta, rtol=1e-9, atol=0):
            return rng
    return None


def start_rpy2() -> None:
    """Start R through rpy2, or raise `Unusable`. A clash of libraries can end the process."""
    _run(sys.executable, "-c", "import polisemi as ps; ps.from_r(ps.to_r(1))")


def _run(*command: str) -> None:
    try:
        done = subprocess.run(
            command,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
            errors="replace",
            timeout=_PATIENCE,
        )
    except subprocess.TimeoutExpired:
        raise Unusable(f"it gave no answer in {_PATIENCE} seconds") from None
    except OSError as error:
        raise Unusable(str(error)) from None
    if done.returncode:
        lines = [line for line in done.stderr.splitlines() if line and line != "Execution halted"]
        raise Unusable(lines[-1].strip() if lines else f"it ended with status {done.returncode}")
