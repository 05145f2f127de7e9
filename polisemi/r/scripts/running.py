"""Running a user's script in their R, under the recorder."""

import subprocess
import sys
from pathlib import Path

from polisemi.r.installation import find_rscript
from polisemi.storage.files import replacing

RECORDER = Path(__file__).with_name("recorder") / "main.R"


def record_script(script: Path, record: Path) -> None:
    """Run a script, and write its record. What it prints goes to standard error."""
    if (rscript := find_rscript()) is None:
        raise OSError(
            f"R is needed to run {script.name}, and Rscript is neither on the PATH nor in R_HOME. "
            f'Or run polisemi::record("{script.name}") where R is, and verify its record'
        )
    with replacing(record) as draft:
        command = [rscript, *map(str, (RECORDER, script.absolute(), draft))]
        with subprocess.Popen(
            command,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
            errors="replace",
        ) as process:
            try:
                sys.stderr.writelines(process.stdout or ())
            except BaseException:
                process.kill()
                raise
        if not draft.stat().st_size:
            raise OSError(f"R ended with status {process.returncode} before it ran {script.name}")
