"""Writing a command's results, and wording the library's advice for the command line."""

import json
import os
import re
import warnings
from collections.abc import Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

# What a user of a command can do in place of a step in Python.
_STEPS = {
    r"is a phrase, so call .* before dfm\(\)": "never occurs: add seeds",
    r"pass another residual_name": "rename the dictionary's key",
    r'encoding="cp1252", or --encoding in a command': "--encoding cp1252",
}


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


def write_results(out: Path, files: Mapping[str, Any]) -> None:
    """Write files to the folder `out`, so that none is replaced until all are written.

    Each value is written as its name says: a DataFrame as .csv, .parquet or .xlsx, any object as
    .rds, a dict as .json (settings.json also gets the versions), and a chart as a picture or a
    page. A string is written as it is, and a function is called with the path to write to.
    """
    from polisemi.core.files import replacing

    out = out.expanduser()
    out.mkdir(parents=True, exist_ok=True)
    with ExitStack() as stack:
        for name, value in files.items():
            (out / name).parent.mkdir(parents=True, exist_ok=True)
            if name == "settings.json":
                from polisemi.core.metadata import Metadata

                value = {**value, **Metadata().system}
            _write(value, stack.enter_context(replacing(out / name)))


def _write(value: Any, path: Path) -> None:
    if isinstance(value, str):
        path.write_text(value, "utf-8", newline="")
    elif path.suffix == ".rds":
        from polisemi.r.files import write_rds

        write_rds(value, path)
    elif callable(value):
        value(path)
    elif isinstance(value, Mapping):
        text = json.dumps(value, indent=2, ensure_ascii=False, default=_plain)
        path.write_text(text + "\n", "utf-8", "backslashreplace")
    elif path.suffix in (".csv", ".parquet", ".xlsx"):
        from polisemi.io.write import write_table

        write_table(value, path)
    else:
        from polisemi.plots.save import save_plot

        save_plot(value, path)


def _plain(value: Any) -> Any:
    if isinstance(value, Path):
        return value.name
    return value.tolist() if hasattr(value, "tolist") else str(value)


@contextmanager
def advice_as_options(flags: Mapping[str, str]) -> Iterator[None]:
    """Reword errors and warnings, so that they name options where the library names arguments."""
    show = warnings.showwarning

    def show_reworded(message: Warning | str, *details: Any, **more: Any) -> None:
        show(_reworded(str(message), flags), *details, **more)

    warnings.showwarning = show_reworded
    try:
        yield
    except (ValueError, TypeError) as error:
        if (message := _reworded(str(error), flags)) == str(error):
            raise
        raise ValueError(message) from error
    finally:
        warnings.showwarning = show


def _reworded(message: str, flags: Mapping[str, str]) -> str:
    """Turn min_termfreq, seed=1 and flag=True into options, but not words, quotes or paths."""
    for pattern, step in _STEPS.items():
        message = re.sub(pattern, step, message)

    def option(found: re.Match[str]) -> str:
        name, equals, value = found.groups()
        is_argument = name in flags and (equals or "_" in name or name in ("dvsep", "docvarnames"))
        if not is_argument:
            return found[0]
        return flags[name] + (f" {value.strip(chr(34))}" if value and value != "True" else "")

    argument = r'(?<![-\w/\\.])([a-z_]+)(?:(=)("[^"]*"|\w+(?:\.\d+)?)?|(?![\w/\\]|\.\w))'
    return re.sub(rf'"[^"]*"|{argument}', option, message)
