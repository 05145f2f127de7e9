"""Reading text from files, and writing files so that a failure loses nothing."""

import os
import secrets
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from polisemi.interface.messages import arg, if_possible, worded
from polisemi.interface.sealed import allow_path
from polisemi.storage.results import record_in

PathLike = str | os.PathLike[str]

# Names that R's file() and iconv() take, and Python does not.
_R_ENCODINGS = {
    **dict.fromkeys(("utf-8-bom", "native.enc", "unknown"), "utf-8"),
    **{f"ucs-{size}{end}": f"utf-{size * 8}{end}" for size in (2, 4) for end in ("", "le", "be")},
    "unicodelittle": "utf-16le",
    "unicodebig": "utf-16be",
    "latin-9": "latin9",
    "big-5": "big5",
    "windows-936": "gbk",
    "mac": "mac-roman",
    "ms-ansi": "cp1252",
}


def as_path(path: PathLike) -> Path:
    """Check for a path, and expand `~` in it."""
    if not isinstance(path, str | os.PathLike):
        from polisemi.interface import (
            check,  # which loads numpy, and a command's help must be quick
        )

        raise TypeError(f"expected the path of a file, got {check.shown(path)}")
    # Unlike Path's method, this leaves a name such as "~results" alone, as a shell does.
    return allow_path(Path(os.path.expanduser(path)))  # noqa: PTH111


def existing(path: PathLike) -> Path:
    """Check for the path of something that is there."""
    found = as_path(path)
    if not found.exists():
        raise FileNotFoundError(f"{path} does not exist: check the name and the folder")
    return found


def read_text(path: Path, encoding: str) -> str:
    """Return a file's text, without a byte order mark and with its line ends as they are."""
    return decode(path.read_bytes(), encoding, path)


def decode(data: bytes, encoding: str, path: object) -> str:
    """Return the text of bytes that came from `path`."""
    if encoding != "utf-8" and (file := Path(str(path))).name in record_in(file.parent):
        # A command's results are UTF-8, unless a spreadsheet has saved them since.
        with suppress(UnicodeDecodeError):
            return data.decode("utf-8-sig")
    try:
        text = data.decode(_R_ENCODINGS.get(encoding.lower(), encoding))
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise _undecodable(data, f"{path} is not valid {encoding.upper()} at line {line}") from None
    except LookupError:
        raise ValueError(f'encoding "{encoding}" is unknown: try "utf-8" or "cp1252"') from None
    if "\0" in text:
        raise _undecodable(data, f"{path} has NUL bytes, so it is not {encoding.upper()} text")
    return text.removeprefix("\ufeff")


def _undecodable(data: bytes, problem: str) -> ValueError:
    other = "utf-16" if b"\0" in data[:100] else "cp1252"
    naming = if_possible(t", or name its encoding ({arg('encoding', other)})")
    return ValueError(worded(t"{problem}: save it as UTF-8{naming}"))


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a path with the same extension, which replaces `path` if the block ends well."""
    target = path.resolve()
    if target.is_dir():
        raise IsADirectoryError(f"{path} is a folder: choose another name for the file")
    if not target.parent.is_dir():
        raise FileNotFoundError(f"cannot write {path}: its folder does not exist")
    draft = target.with_name(f".{secrets.token_hex(6)}.part{path.suffix}")
    # Set the mode before any data is there, so that a private file is never readable.
    draft.touch(target.stat().st_mode & 0o777 | 0o200 if target.exists() else 0o666)
    try:
        yield draft
        try:
            draft.replace(target)
        except PermissionError as error:  # Windows locks a file that is open in Excel
            fix = "close it in any program that has it open, or choose another name"
            raise PermissionError(f"cannot replace {path} ({error.strerror}): {fix}") from None
    finally:
        draft.unlink(missing_ok=True)
