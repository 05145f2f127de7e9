"""Telling the files that commands wrote to a folder from the user's own."""

import hashlib
import json
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path, PurePath
from typing import Any, NamedTuple

RECORD = ".polisemi-results.json"
_FORMATS = ("csv", "parquet", "xlsx")

# Version 0.1 kept no record. A key of its settings tells the command, and so the results' names.
_SETTINGS = ("settings.json", "evaluation.json")
_UNRECORDED = {
    "resamples": "overall by_topic confusion evaluation.html",
    "codebook": "word_lists labels terms coding_sheet topics agreement kappa seeds.yml model.rds",
    "shrunken": "positions references actors proximity shifts trend turning_points statements",
    "min_stability": "concepts mentions context.cxt lattice.dot lattice.html lattice.pdf "
    "lattice.png lattice.svg",
    "candidates": "seeds candidates suggestions dictionary.yml",
    "max_docfreq": "topics terms overview period_terms prevalence choose_k model.rds",
    "polisemi-version": "topics terms model.rds",
}


class Entry(NamedTuple):
    """A file that a command wrote, and the checksums of the results there that it was made from."""

    name: str
    command: str
    sha256: str
    sources: dict[str, str]


class Record:
    """What is known of a folder's results. `read` returns the bytes of a file there by its name."""

    def __init__(self, read: Callable[[str], bytes]) -> None:
        self.entries: list[Entry] = []
        # A damaged record claims nothing, so nothing is deleted on its word.
        with suppress(OSError, ValueError, TypeError, KeyError):
            entries = [Entry(**entry) for entry in json.loads(read(RECORD))]
            self.entries = [entry for entry in entries if PurePath(entry.name).name == entry.name]
        recorded = {entry.name for entry in self.entries}
        self.unrecorded: set[str] = set()
        for name in set(_SETTINGS) - recorded:
            with suppress(OSError, ValueError, TypeError, KeyError):
                self.unrecorded |= _unrecorded(name, json.loads(read(name))) - recorded
        self._read, self._recorded = read, recorded

    def __contains__(self, name: str) -> bool:
        """Tell whether the file of this name is a result, be it edited or not."""
        if name not in self._recorded:
            return name in self.unrecorded
        # The hidden record outlasts results that are deleted, and then a name proves nothing.
        if any(self._checksum(other) for other in self._recorded if other.endswith(_SETTINGS)):
            return True
        return self._checksum(name) in {entry.sha256 for entry in self.entries}

    def _checksum(self, name: str) -> str | None:
        with suppress(OSError, KeyError):
            return hashlib.sha256(self._read(name)).hexdigest()
        return None


def _unrecorded(name: str, settings: dict[str, object]) -> set[str]:
    if "polisemi-version" not in settings:
        return set()
    names = next(names for key, names in _UNRECORDED.items() if key in settings).split()
    tables = {f"{n}.{kind}" for n in names if "." not in n for kind in _FORMATS}
    others = {n for n in names if "." in n} | {name}
    return tables | others | ({"report.html"} if name == "settings.json" else set())


def record_in(folder: Path) -> Record:
    """Return the record of a folder on disk, which need not exist."""
    return Record(lambda name: (folder / name).read_bytes())


def result_in(folder: Path, *names: str) -> Path | None:
    """Return the newest of the results that have these names, if this is a folder with any."""
    record = record_in(folder)
    found = [folder / name for name in names if name in record and (folder / name).is_file()]
    return max(found, key=lambda file: file.stat().st_mtime, default=None)


def units_in(folder: Path) -> Path | None:
    """Return the table of topics that a command wrote to a folder, if there is one."""
    return result_in(folder, *(f"topics.{kind}" for kind in _FORMATS))


def scaled_in(folder: Path) -> Path | None:
    """Return the table of positions in a folder, unless it has newer topics."""
    names = (f"{name}.{kind}" for name in ("scaled", "topics") for kind in _FORMATS)
    newest = result_in(folder, *names)
    return newest if newest and newest.stem == "scaled" else None


def beside(result: Path, name: str) -> Path | None:
    """Return the file that the same run wrote as `name`, which a later command may have renamed."""
    record, folder = record_in(result.parent), result.parent
    commands = {entry.command for entry in record.entries if entry.name == result.name}
    own = [entry.name for entry in record.entries if entry.command in commands]
    names = [n for n in own if n.rpartition("-")[2] == name] if commands else [name]
    return next((folder / n for n in names if (folder / n).is_file()), None)


def settings_of(result: Path) -> dict[str, Any]:
    """Return the settings of the run that wrote a result, or nothing if they cannot be read."""
    with suppress(OSError, ValueError, TypeError):
        if file := beside(result, "settings.json"):
            return dict(json.loads(file.read_bytes()))
    return {}
