"""`polisemi doctor` with a real R, with a broken one, and with none."""

import os
import shutil
import sys
from dataclasses import replace

import numpy as np
import pytest
from icu4py import icu_version

import polisemi as ps
from polisemi.cli import main
from polisemi.models.lda.sampler import RNGS
from polisemi.r import diagnosis, installation

R = installation.Installation(
    version="4.5.1",
    home="/usr/lib/R",
    packages={"quanteda": "4.4.0", "seededlda": "1.4.4"},
    broken={},
    icu=icu_version,
    rng="gcc16",
)


def findings(**changes):
    return {found.subject: found for found in diagnosis.describe(replace(R, **changes))}


@pytest.fixture
def report(capsys):
    def run():
        with pytest.raises(SystemExit) as stopped:
            main(["doctor"])
        assert stopped.value.code == 0
        return " ".join(capsys.readouterr().out.split())

    return run


@pytest.fixture
def empty_path(monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.delenv("R_HOME", raising=False)
    return tmp_path


@pytest.fixture
def rscript():
    if not shutil.which("Rscript"):
        (pytest.fail if os.environ.get("POLISEMI_REQUIRE_R") else pytest.skip)("needs R")
    return installation.find_rscript()


def test_with_no_r(empty_path, report):
    text = report()
    assert f"ICU {icu_version}" in text
    assert "R not found -> " in text
    assert "set R_HOME" in text


@pytest.mark.skipif(sys.platform == "win32", reason="the stand-in for R is a shell script")
@pytest.mark.parametrize(
    ("script", "message"),
    [
        ("echo 'libR.so is missing' >&2; exit 1", "libR.so is missing"),
        ("exit 3", "it ended with status 3"),
        ("exit 0", "it ended without running the script"),
    ],
)
def test_with_a_broken_r(empty_path, report, script, message):
    (empty_path / "Rscript").write_text(f"#!/bin/sh\n{script}\n")
    (empty_path / "Rscript").chmod(0o755)
    assert f"Rscript fails: {message} -> " in report()


def test_with_a_real_r(rscript, report):
    r = installation.inspect_r(rscript, ["stats", "no.such", "quanteda", "stringi"])
    assert r.packages["stats"] == r.version
    assert "no.such" not in {**r.packages, **r.broken}
    assert (r.icu is not None) == ("stringi" in r.packages)
    assert f"R {r.version}, in {r.home} quanteda {r.packages.get('quanteda', 'not')}" in report()


def test_a_package_that_does_not_load(rscript, tmp_path, monkeypatch):
    (tmp_path / "damaged").mkdir()
    (tmp_path / "damaged" / "DESCRIPTION").write_text("Package: damaged\nVersion: 1.0\n")
    monkeypatch.setenv("R_LIBS", str(tmp_path))
    r = installation.inspect_r(rscript, ["damaged"])
    assert (list(r.packages), list(r.broken)) == ([], ["damaged"])


def test_what_is_in_order_needs_no_fix():
    found = findings()
    assert [found[name].fix for name in ("R", "quanteda", "seededlda", "ICU", "rng")] == [None] * 5
    assert 'rng="gcc16"' in found["rng"].found


def test_each_fault_has_its_fix():
    found = findings(
        packages={"quanteda": "4.3.1", "seededlda": "1.4.4"},
        broken={"wordmap": "there is no\n package called 'proxyC'"},
        icu="66.1",
        rng=None,
    )
    assert "quanteda 4.4" in found["quanteda"].fix
    assert found["newsmap"].fix == 'in R, run install.packages("newsmap")'
    assert found["wordmap"].found == "fails: there is no package called 'proxyC'"
    assert "R CMD INSTALL r-bridge" in found["R's polisemi"].fix
    assert f"built with ICU {icu_version.split('.')[0]}" in found["ICU"].fix
    assert "none of" in found["rng"].found


@pytest.mark.parametrize("rng", RNGS)
def test_the_sample_tells_the_builds_apart(rng):
    counts = np.outer(range(1, 13), range(1, 10)) % 5  # as in probe.R
    data = ps.dfm(ps.as_tokens([np.repeat(list("abcdefghi"), row).tolist() for row in counts]))
    theta = ps.textmodel_lda(data, 3, max_iter=100, seed=1, rng=rng).theta
    assert installation.matching_rng({"data": data, "theta": theta}) == rng
    assert installation.matching_rng({"data": data, "theta": theta[::-1]}) is None
