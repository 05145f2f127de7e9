"""From a script or its record to the report."""

import tempfile
from collections.abc import Iterator
from pathlib import Path

from polisemi.interface import check
from polisemi.interface.messages import arg, worded
from polisemi.r.scripts.exports import DEFAULTS, VERSIONS
from polisemi.r.scripts.record import Record, is_record
from polisemi.r.scripts.replay import replay
from polisemi.r.scripts.report import ScriptVerification
from polisemi.r.scripts.running import record_script

_SCRIPTS = (".r", ".rmd", ".qmd", ".ipynb")


def is_script(path: Path) -> bool:
    """Tell a script or a record from a saved model."""
    if path.suffix.lower() == ".py":
        raise ValueError(worded(t"name the R script first, and {path} as {arg('against', ...)}"))
    return path.is_file() and (path.suffix.lower() in (*_SCRIPTS, ".record") or is_record(path))


def verify_script(path: Path, port: Path | None, keep: Path | None) -> ScriptVerification:
    """Check a record, or run a script and check that. `keep` is where to save its record."""
    with tempfile.TemporaryDirectory() as folder:
        if path.suffix.lower() in _SCRIPTS and not is_record(path):
            if keep and keep.exists() and not (keep.is_file() and is_record(keep)):
                raise FileExistsError(f"{keep} is there, and is no record: choose another name")
            record_script(path, path := keep or Path(folder, "script.record"))
        else:
            check.unused("with a record", record=keep is not None)
        record = Record(path)
        calls = tuple(replay(record))
        return ScriptVerification(record.script, _session(record), calls, tuple(_gaps(record)))


def _session(record: Record) -> dict[str, str]:
    found = {"R": f"{record.version} on {record.platform}"}
    for package, version in record.packages.items():
        ported = VERSIONS.get(package, version)
        found[package] = version if version == ported else f"{version} (polisemi follows {ported})"
    found |= {"ICU": record.icu} if record.icu else {}
    values: dict[str, dict[str, None]] = {}
    for number in dict.fromkeys(call.settings for call in record.calls):
        for key, value in record.value(number).items():
            values.setdefault(key, {})[value] = None
    for key, seen in values.items():
        if key not in DEFAULTS or [*seen] != [DEFAULTS[key]]:
            found[key.removeprefix("quanteda_")] = ", then ".join(seen)
    return found


def _gaps(record: Record) -> Iterator[str]:
    if record.error:
        where = f" at line {record.line}" if record.line else ""
        yield f"The script did not finish{where}: {record.error.strip()}"
    if record.forked:
        yield "Calls in forked processes, as in mclapply(), were not recorded."
