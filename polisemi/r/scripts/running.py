"""Running a user's script in their R, under the recorder, and its port in Python."""

import os
import pickle
import subprocess
import sys
from collections.abc import Collection, Mapping, Sequence
from pathlib import Path

import polisemi
from polisemi.r.installation import find_rscript
from polisemi.r.scripts.host import OUTCOME, TASK, Outcome
from polisemi.r.scripts.notebooks import Cell
from polisemi.storage.files import replacing

RECORDER = Path(__file__).with_name("recorder") / "main.R"
# The port gets the polisemi that checks it, however that was found.
_HOST = """import sys
sys.path.insert(0, sys.argv[1])
import polisemi
del sys.path[0]
from polisemi.r.scripts.host import main
main(sys.argv[2])"""


def record_script(script: Path, record: Path) -> None:
    """Run a script, and write its record. What it prints goes to standard error."""
    if (rscript := find_rscript()) is None:
        raise OSError(
            f"R is needed to run {script.name}, and Rscript is neither on the PATH nor in R_HOME. "
            f'Or run polisemi::record("{script.name}") where R is, and verify its record'
        )
    with replacing(record) as draft:
        status = _run([rscript, *map(str, (RECORDER, script.absolute(), draft))])
        if not draft.stat().st_size:
            raise OSError(f"R ended with status {status} before it ran {script.name}")


def run_port(path: Path, cells: Sequence[Cell], names: Collection[str], folder: Path) -> Outcome:
    """Run a port in a Python of its own, which leaves the variables of those names in `folder`."""
    (folder / TASK).write_bytes(pickle.dumps((path.absolute(), cells, names)))
    # A plot's window would wait for ever.
    settings = os.environ | {"PYTHONIOENCODING": "utf-8", "MPLBACKEND": "agg"}
    home = str(Path(polisemi.__file__).parents[1])
    status = _run([sys.executable, "-P", "-u", "-c", _HOST, home, str(folder)], settings)
    if not (folder / OUTCOME).exists():
        return Outcome(error=f"Python ended with status {status}")
    outcome: Outcome = pickle.loads((folder / OUTCOME).read_bytes())
    return outcome


def _run(command: list[str], settings: Mapping[str, str] | None = None) -> int:
    with subprocess.Popen(
        command,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        env=settings,
        encoding="utf-8",
        errors="replace",
    ) as process:
        try:
            sys.stderr.writelines(process.stdout or ())
        except BaseException:
            process.kill()
            raise
    return process.returncode
