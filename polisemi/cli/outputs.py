"""The one owner of a command's output folder."""

import hashlib
import json
import os
import shutil
from collections.abc import Iterable, Mapping
from contextlib import nullcontext
from itertools import count
from pathlib import Path
from typing import Any, get_args

import polisemi as ps
from polisemi.cli.options import Format
from polisemi.cli.stops import postponing_stops, raising_stops
from polisemi.interface.messages import listing, note
from polisemi.storage.files import as_path, replacing
from polisemi.storage.results import RECORD, Entry, Record, record_in, result_in, units_in

EXAMPLE_OUT = Path("polisemi-example")

_LOCK, _DRAFTS = ".polisemi-lock", ".polisemi-drafts"
_FORMATS = get_args(Format)
_DRAWN = (".html", ".pdf", ".png", ".svg")


class Output:
    """The folder for a command's results, of which it keeps one set for each command.

    Making one finds out, before the long work, whether files of these `names` can be written there.
    `inputs` are all the files and folders that the command reads. None is ever overwritten.
    A name with no extension is that of a table, in this `format`.
    """

    def __init__(
        self,
        out: Path,
        command: str,
        names: Iterable[str],
        inputs: Iterable[Path | None],
        format: Format = "csv",
    ) -> None:
        self._out, self._folder, self._command, self._format = out, as_path(out), command, format
        names = list(map(self._file_name, names))
        given = [file for path in inputs if path for file in _read_from(as_path(path))]
        self._inputs = [match for path in given for match in _matches(path)]
        nearest = next(f for f in (self._folder, *self._folder.absolute().parents) if f.exists())
        if not nearest.is_dir():
            raise NotADirectoryError(f"{nearest} is a file: give --out a folder")
        if not os.access(nearest, os.W_OK | os.X_OK):
            raise PermissionError(f"cannot write to {nearest}: give --out another folder")
        self._sources: dict[str, str] = {}
        if not self._folder.exists():
            return
        for source in given:
            if source.is_dir() and source.samefile(self._folder):
                raise ValueError(f"the results would mix with the texts in {source}: change --out")
        # The lock keeps us from seeing another run's files half in place.
        with self._locked() if (self._folder / _LOCK).exists() else nullcontext():
            self._check(names)

    def write(self, files: Mapping[str, Any]) -> str:
        """Replace this command's earlier results, once all the new ones are written.

        Each value is written as its name says: a DataFrame as .csv, .parquet or .xlsx, any object
        as .rds, and a dict as .json, with the versions. A string is written as it is, and a
        function is called with the path to write to. If that fails for a page or a picture, the
        rest is saved before the error is raised. None is not written. Returns a line for the user.
        """
        files = {self._file_name(name): value for name, value in files.items() if value is not None}
        self._folder.mkdir(parents=True, exist_ok=True)
        drafts, failed = self._folder / _DRAFTS, {}
        with self._locked(), raising_stops():
            shutil.rmtree(drafts, ignore_errors=True)  # those of a run that was killed
            try:
                drafts.mkdir()
                for name, value in files.items():
                    try:
                        _write(value, drafts / name, self._folder / name)
                    except Exception as error:
                        if name.endswith(_DRAWN) and callable(value):
                            failed[name] = error
                        elif isinstance(error, OSError):
                            raise OSError(
                                f"cannot write {self._out / name} ({error.strerror or error}), so "
                                "no result was replaced: make room, or give --out another folder"
                            ) from error
                        else:
                            raise
                written = [name for name in files if name not in failed]
                self._replace(drafts, written, list(files))
            finally:
                shutil.rmtree(drafts, ignore_errors=True)
        wrote = f"Wrote {', '.join(written)} to {self._out}"
        for cause in failed.values():
            raise OSError(f"cannot make {', '.join(failed)}: {cause}. {wrote}") from cause
        return wrote

    def _file_name(self, name: str) -> str:
        return name if "." in name else f"{name}.{self._format}"

    def _check(self, names: list[str]) -> None:
        record = record_in(self._folder)
        for path in (self._folder / name for name in names):
            if path.is_dir():
                raise IsADirectoryError(f"{path} is a folder: move it, or change --out")
            if self._is_input(path.name):
                raise ValueError(f"the results would overwrite {path}: give --out another folder")
        old = self._unrecorded(record, names)
        for name in self._in_the_way(record, names):
            if name not in old and not self._is_replaceable(record, name):
                why = "was edited" if name in record else "is not a result of polisemi"
                raise ValueError(
                    f"{self._folder / name} {why}, and the new results would replace it: move or "
                    "delete it, or give --out another folder"
                )
        read = {entry.name for entry in record.entries if self._is_input(entry.name)}
        self._sources = {name: _checksum(self._folder / name) for name in read}

    def _replace(self, drafts: Path, written: list[str], names: list[str]) -> None:
        """Put the drafts in place of the earlier set, and move aside whatever must not be lost."""
        record, folder = record_in(self._folder), self._folder
        new = [Entry(n, self._command, _checksum(drafts / n), self._sources) for n in written]
        others = [
            entry
            for entry in record.entries
            if (entry.command != self._command or self._is_input(entry.name))
            and (folder / entry.name).exists()
        ]
        theirs = {entry.name: entry.command for entry in others}
        in_the_way = self._in_the_way(record, names)
        spent = [n for n in in_the_way if n not in theirs and self._is_replaceable(record, n)]
        now = dict.fromkeys(spent) | {entry.name: entry.sha256 for entry in new}
        # A sheet that this very run has used still fits, whatever model it was drawn from.
        in_use = {entry.command for entry in others if self._is_input(entry.name)} & {"sample"}
        outdated = {
            entry.name
            for entry in others
            if entry.command not in (self._command, *in_use)
            and any(now.get(name, was) != was for name, was in entry.sources.items())
        }
        moved: dict[str, str] = {}
        for name in sorted({*in_the_way, *self._unrecorded(record, names), *outdated} - {*spent}):
            prefix = "outdated" if name in outdated else theirs.get(name, "earlier")
            free = (f"{prefix}{n if n > 1 else ''}-{name}" for n in count(1))
            moved[name] = next(n for n in free if not os.path.lexists(folder / n))
        # Edited results stay listed, so that they are not read as texts, but no command owns them.
        others += [Entry(n, "", "", {}) for n in moved if n in record and n not in theirs]
        kept = [
            entry._replace(
                name=moved.get(entry.name, entry.name),
                sources={} if entry.name in outdated else entry.sources,
            )
            for entry in others
        ]
        steps = [
            *((folder / name, drafts / f"old-{name}") for name in spent),
            *((folder / name, folder / other) for name, other in moved.items()),
            *((drafts / name, folder / name) for name in written),
        ]
        with postponing_stops():
            # Should the process be killed now, the next run knows the files of both sets.
            self._save([*record.entries, *(e for e in kept + new if e not in record.entries)])
            try:
                _rename_all(steps)
            except OSError:
                self._save(record.entries)
                raise
            self._save(kept + new)
        if moved:
            note(f"Kept {listing(moved)} in {self._out} as {listing(moved.values())}.")

    def _in_the_way(self, record: Record, names: list[str]) -> list[str]:
        """Return the files that have these names, or are this command's earlier results."""
        earlier = [entry.name for entry in record.entries if entry.command == self._command]
        return self._present([*names, *earlier])

    def _unrecorded(self, record: Record, names: list[str]) -> list[str]:
        """Return such results of a run that left no record, and so may or may not be edited."""
        tables = [Path(name) for name in names if Path(name).suffix[1:] in _FORMATS]
        names = [*names, *(f"{table.stem}.{format}" for table in tables for format in _FORMATS)]
        return self._present(name for name in names if name in record.unrecorded)

    def _present(self, names: Iterable[str]) -> list[str]:
        there = (name for name in dict.fromkeys(names) if os.path.lexists(self._folder / name))
        return [name for name in there if not self._is_input(name)]

    def _is_input(self, name: str) -> bool:
        path = self._folder / name
        return path.exists() and any(path.samefile(p) for p in self._inputs if p.exists())

    def _is_replaceable(self, record: Record, name: str) -> bool:
        """Tell whether a result is as it was written, or else has a copy among the inputs."""
        path = self._folder / name
        known = {entry.sha256 for entry in record.entries if entry.name == name}
        if not (known and path.is_file()):
            return False
        size, found = path.stat().st_size, _checksum(path)
        alike = (p for p in self._inputs if p.is_file() and p.stat().st_size == size)
        return found in known or found in map(_checksum, alike)

    def _save(self, entries: list[Entry]) -> None:
        with replacing(self._folder / RECORD) as draft:
            draft.write_text(json.dumps([entry._asdict() for entry in entries], indent=1), "utf-8")

    def _locked(self) -> Any:
        from filelock import FileLock

        return FileLock(self._folder / _LOCK, mode=0o666)  # a lab may share the folder


def _read_from(path: Path) -> list[Path]:
    """Of a folder of results, a later command reads one that stands for its run."""
    result = units_in(path) or result_in(path, "dictionary.yml", "seeds.yml")
    return [result or path]


def _matches(path: Path) -> Iterable[Path]:
    if path.exists():
        return [path]
    from polisemi.io.sources import matching

    return matching(path)


def _checksum(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _rename_all(steps: list[tuple[Path, Path]]) -> None:
    """Rename all the files or none. Windows refuses one that is open in Excel."""
    for done, (old, new) in enumerate(steps):
        try:
            old.rename(new)
        except OSError:
            for before, after in reversed(steps[:done]):
                after.rename(before)
            raise


def _write(value: Any, path: Path, earlier: Path) -> None:
    if earlier.is_file():  # a private file stays private
        path.touch(earlier.stat().st_mode & 0o777 | 0o200)
    if isinstance(value, str):
        path.write_text(value, "utf-8", newline="")
    elif path.suffix == ".rds":
        ps.write_rds(value, path)
    elif callable(value):
        value(path)
    elif isinstance(value, Mapping):
        from polisemi.objects.metadata import Metadata

        value = {**value, **Metadata().system}
        text = json.dumps(value, indent=2, ensure_ascii=False, default=_plain)
        path.write_text(text + "\n", "utf-8", "backslashreplace", newline="")
    else:
        ps.write_table(value, path)


def _plain(value: Any) -> Any:
    if isinstance(value, Path):
        return value.name
    return value.tolist() if hasattr(value, "tolist") else str(value)
