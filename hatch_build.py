"""The build backend: hatchling, and a hook that puts compiled kernels into the wheel.

An editable install compiles nothing, and nor does a build with POLISEMI_PRECOMPILE=0.
"""

import os
import shutil
import subprocess
import sys
import sysconfig
import tempfile
import tomllib
from importlib.metadata import distributions
from pathlib import Path
from typing import Any

import hatchling.build
from hatchling.builders.hooks.plugin.interface import BuildHookInterface
from packaging.requirements import Requirement
from packaging.version import Version

_WANTED = os.environ.get("POLISEMI_PRECOMPILE") != "0"


def __getattr__(name: str) -> Any:
    return getattr(hatchling.build, name)


def get_requires_for_build_wheel(config_settings: Any = None) -> list[str]:
    """Ask for the package's own dependencies. hatchling's option would when editable, too."""
    required = hatchling.build.get_requires_for_build_wheel(config_settings)
    if _WANTED:
        project = tomllib.loads(Path("pyproject.toml").read_text("utf-8"))["project"]
        required += map(_as_installed, project["dependencies"])
    return required


def _as_installed(dependency: str) -> str:
    """Name the user's numba if pip will keep it, because no other can load what one compiled."""
    requirement = Requirement(dependency)
    if requirement.name == "numba":
        for found in distributions(name="numba", path=[sysconfig.get_path("platlib")]):
            release = Version(found.version).base_version
            if release == found.version and release in requirement.specifier:
                return f"numba=={release}"
    return dependency


class Precompile(BuildHookInterface):
    """Runs polisemi/cli/rehearsal.py, and adds whatever it compiles to the wheel."""

    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        self._scratch = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
        if version != "standard" or not _WANTED:
            return
        folder = Path(self._scratch.name)
        # A copy, so that nothing is read from an earlier run, or left in the source.
        made = shutil.ignore_patterns("__pycache__", "precompiled")
        shutil.copytree(Path(self.root, "polisemi"), folder / "polisemi", ignore=made)
        # pip's isolation is in PYTHONPATH, and it installs no bytecode.
        path = os.pathsep.join(filter(None, [str(folder), os.environ.get("PYTHONPATH")]))
        settings = {"PYTHONPATH": path, "PYTHONDONTWRITEBYTECODE": ""}
        environment = os.environ | settings | {"NUMBA_CACHE_DIR": str(folder / "kernels")}
        self.app.display_info("Compiling polisemi's loops. POLISEMI_PRECOMPILE=0 skips this.")
        command = [sys.executable, "-m", "polisemi.cli.rehearsal"]
        strict = bool(os.environ.get("POLISEMI_REQUIRE_PRECOMPILE"))  # as in CI
        if subprocess.run(command, cwd=folder, env=environment, check=strict).returncode:
            self.app.display_warning("Some loops are left to be compiled when they are needed.")
        for file in folder.glob("kernels/*/*.nbc"):
            build_data["force_include"][str(file)] = f"polisemi/compute/precompiled/{file.name}"

    def finalize(self, version: str, build_data: dict[str, Any], artifact_path: str) -> None:
        self._scratch.cleanup()
