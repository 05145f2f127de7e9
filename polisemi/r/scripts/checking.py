"""From a script or its record to the report."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice
from pathlib import Path

from polisemi.interface import check
from polisemi.interface.calls import public
from polisemi.interface.types import OneOrMore
from polisemi.r.scripts.exports import DEFAULTS, VERSIONS
from polisemi.r.scripts.notebooks import read_port
from polisemi.r.scripts.port import verify_port
from polisemi.r.scripts.record import SCRIPTS, Record, is_record
from polisemi.r.scripts.replay import replay
from polisemi.r.scripts.report import CheckedCall, ScriptVerification, printable
from polisemi.r.scripts.running import record_script
from polisemi.storage.files import PathLike, existing


def verify_script(path: Path, port: Path | None, keep: Path | None) -> ScriptVerification:
    """Check a record, or run a script and check that. `keep` is where to save its record."""
    cells = read_port(port) if port else []  # before R has spent any time
    with _recorded(path, keep) as record:
        calls = tuple(replay(record))
        found = verify_port(record, port, cells, lambda count: calls) if port else None
        return ScriptVerification(record.script, _session(record), calls, (*_gaps(record),), found)


@public
def assert_port_equals(port: PathLike, record: PathLike, *, ignore: OneOrMore[str] = ()) -> None:
    """Raise AssertionError, with the report, unless a port's variables equal those of an R script.

    The port is run in a Python of its own, and R is not needed. It also fails if either script
    stopped early, or if nothing or not all that they share could be compared.

    Args:
        port: A .py, .ipynb, .qmd or .Rmd file.
        record: What `polisemi::record()` or `verify(record=)` wrote.
        ignore: The names of variables that are not to be compared.

    >>> ps.assert_port_equals("port.py", "study.record")  # doctest: +SKIP
    """
    __tracebackhide__ = True  # pytest then shows the user's own line
    path, port = existing(record), existing(port)
    if not is_record(path):
        raise ValueError(
            f"{path.name} is no record: name the port first, and then what polisemi::record() or "
            "`polisemi verify --record` wrote"
        )
    recorded = Record(path)

    def replayed(count: int) -> list[CheckedCall]:
        return list(islice(replay(recorded), count))

    names = {ignore} if isinstance(ignore, str) else set(ignore)
    found = verify_port(recorded, port, read_port(port), replayed, names)
    if not found:
        heading = f"{port.name} against {recorded.script}:"
        lines = heading, *_gaps(recorded), *found.lines(recorded.script)
        raise AssertionError("\n".join(map(printable, lines)))


@contextmanager
def _recorded(path: Path, keep: Path | None) -> Iterator[Record]:
    with tempfile.TemporaryDirectory() as folder:
        if path.suffix.lower() in SCRIPTS and not is_record(path):
            if keep and keep.exists() and not (keep.is_file() and is_record(keep)):
                raise FileExistsError(f"{keep} is there, and is no record: choose another name")
            record_script(path, path := keep or Path(folder, "script.record"))
        else:
            check.unused("with a record", record=keep is not None)
        yield Record(path)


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
        where += f" of {record.file}" if record.file not in (None, record.script) else ""
        yield f"The script did not finish{where}: {record.error.strip()}"
    if record.forked:
        yield "Calls in forked processes, as in mclapply(), were not recorded."
