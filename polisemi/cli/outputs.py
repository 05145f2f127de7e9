"""Writing a command's results."""

import json
import os
from collections.abc import Iterable, Mapping
from contextlib import ExitStack
from pathlib import Path
from typing import Any

EXAMPLE_OUT = Path("polisemi-example")


def check_out(out: Path, names: Iterable[str], inputs: Iterable[Path | None]) -> None:
    """Find out before the long work whether files of these names can be written to `out`.

    `inputs` are all the files and folders that the command reads. None is ever overwritten.
    """
    from polisemi.io.sources import matching

    out = out.expanduser()
    nearest = next(folder for folder in (out, *out.absolute().parents) if folder.exists())
    if not nearest.is_dir():
        raise NotADirectoryError(f"{nearest} is a file: give --out a folder")
    if not os.access(nearest, os.W_OK | os.X_OK):
        raise PermissionError(f"cannot write to {nearest}: give --out another folder")
    if not out.exists():
        return
    there = [out / name for name in names if (out / name).exists()]
    if folder := next(filter(Path.is_dir, there), None):
        raise IsADirectoryError(f"{folder} is a folder: move it, or give --out another folder")
    for source in (path.expanduser() for path in inputs if path):
        if source.is_dir() and source.samefile(out):
            raise ValueError(f"the results would mix with the texts in {source}: change --out")
        for match in [source] if source.exists() else matching(source):
            if any(map(match.samefile, there)):
                raise ValueError(f"the results would overwrite {match}: give --out another folder")


def write_results(out: Path, files: Mapping[str, Any]) -> str:
    """Write files to the folder `out`, so that none is replaced until all are written.

    Each value is written as its name says: a DataFrame as .csv, .parquet or .xlsx, any object as
    .rds, and a dict as .json, with the versions. A string is written as it is, and a function is
    called with the path to write to. Returns the line that tells the user so.
    """
    from polisemi.core.files import replacing

    folder = out.expanduser()
    folder.mkdir(parents=True, exist_ok=True)
    with ExitStack() as stack:
        for name, value in files.items():
            _write(value, stack.enter_context(replacing(folder / name)))
    return f"Wrote {', '.join(files)} to {out}"


def _write(value: Any, path: Path) -> None:
    if isinstance(value, str):
        path.write_text(value, "utf-8", newline="")
    elif path.suffix == ".rds":
        from polisemi.r.files import write_rds

        write_rds(value, path)
    elif callable(value):
        value(path)
    elif isinstance(value, Mapping):
        from polisemi.core.metadata import Metadata

        value = {**value, **Metadata().system}
        text = json.dumps(value, indent=2, ensure_ascii=False, default=_plain)
        path.write_text(text + "\n", "utf-8", "backslashreplace")
    else:
        from polisemi.io.write import write_table

        write_table(value, path)


def _plain(value: Any) -> Any:
    if isinstance(value, Path):
        return value.name
    return value.tolist() if hasattr(value, "tolist") else str(value)
