"""Finding the files behind names, folders, wildcards and archives."""

import bz2
import glob
import gzip
import io
import lzma
import os
import re
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache, cached_property, partial
from pathlib import Path, PurePath
from typing import Any, Literal

import pyarrow as pa

from polisemi.storage.files import PathLike, as_path, existing
from polisemi.storage.results import Record, record_in
from polisemi.text.strings import nfc

MAX_UNPACKED = 2**32  # bytes from one archive

_TAR = re.compile(r"\.(tar(\.(gz|bz2?|xz))?|tgz)$", re.IGNORECASE)
_JUNK = re.compile(r"\.(?!\.?$)|~\$|(.*~|__MACOSX|Thumbs\.db|desktop\.ini|Icon\r)$", re.I)
_ZIP_NAME_IS_UTF8 = 0x800


@dataclass(frozen=True, eq=False)
class File:
    """A file on disk or in an archive. `root` is the folder or archive that it was found in."""

    path: PurePath
    read: Callable[[], bytes]
    root: PurePath | None = None
    is_plain: bool = False  # on disk, and not compressed

    def for_arrow(self) -> Any:
        """Return the contents in Arrow's memory, which is also quicker to fill than `bytes`."""
        if not (self.is_plain and (path := Path(self.path)).is_file()):
            return for_arrow(self.read())
        with path.open("rb") as stream:
            buffer = pa.allocate_buffer(os.fstat(stream.fileno()).st_size)
            return buffer[: stream.readinto(buffer)]

    @cached_property
    def suffix(self) -> str:
        return self.path.suffix.lower()

    def __str__(self) -> str:
        return str(self.path)


def one_file(path: PathLike) -> File:
    """Check for one file, which may be compressed."""
    found = existing(path)
    if found.is_dir() and not _is_dataset(found):
        raise IsADirectoryError(f"{found} is a folder: name the table's own file")
    return _on_disk(found, None)


def find_files(name: PathLike) -> list[File]:
    """Return the files that a name stands for, less the hidden ones. There may be none."""
    if isinstance(name, str) and re.match(r"(https?|ftp):/", name):
        raise ValueError(f"{name} is not on this computer: download it, and give the file's name")
    path = as_path(name)
    if path.exists():
        return list(_expanded(path, None))
    fixed = Path(*path.parts[: next((i for i, p in enumerate(path.parts) if _is_wild(p)), 0)])
    matches = [match for match in matching(path) if not _is_junk(match.relative_to(fixed))]
    record = cache(record_in)
    # A pattern that fits only results, such as runs/*/topics.csv, asks for them.
    kept = [match for match in matches if match.name not in record(match.parent)] or matches
    return list({str(file): file for match in kept for file in _expanded(match, None)}.values())


def matching(pattern: Path) -> Iterator[Path]:
    """Yield the paths that fit a pattern. The case of its extension does not count."""
    spelt = str(pattern)
    if _is_wild(pattern.stem) and (suffix := pattern.suffix[1:]).isalnum():
        spelt = spelt.removesuffix(suffix) + "".join(f"[{c.lower()}{c.upper()}]" for c in suffix)
    # The pattern may hold `..` or a drive, which Path.glob() does not take.
    return map(Path, glob.iglob(spelt, recursive=True))  # noqa: PTH207


def printable(path: PurePath | str) -> str:
    """Spell a path alike on every system, even if its bytes are not UTF-8."""
    name = path if isinstance(path, str) else path.as_posix()
    return name if name.isascii() else nfc(os.fsencode(name).decode("utf-8", "backslashreplace"))


def for_arrow(data: Any) -> Any:
    """Copy bytes for Arrow, whose threads abort an exiting Python if they still hold its own."""
    buffer = pa.allocate_buffer(len(data))
    pa.FixedSizeBufferWriter(buffer).write(data)
    return buffer


def _is_wild(part: str) -> bool:
    return glob.escape(part) != part


def _is_junk(path: PurePath) -> bool:
    return any(_JUNK.match(part) for part in path.parts)


def _is_dataset(folder: Path) -> bool:
    return folder.suffix.lower() == ".parquet"


def _expanded(path: Path, root: Path | None, above: tuple[Path, ...] = ()) -> Iterator[File]:
    if path.is_dir() and not _is_dataset(path):
        if (real := path.resolve()) in above:
            return
        results = record_in(path)
        for entry in list(os.scandir(path)):
            if _JUNK.match(entry.name) or entry.name in results:
                continue
            inner = path / entry.name
            if entry.is_dir() or entry.name.lower().endswith(_PACKED):
                yield from _expanded(inner, root or path, (*above, real))
            else:
                yield _plain(inner, root or path)
    elif path.suffix.lower() == ".zip":
        yield from _own_members(path, _zip_members(path, root or path))
    elif _TAR.search(path.name):
        yield from _own_members(path, _tar_members(path, root or path))
    else:
        yield _on_disk(path, root)


def _own_members(archive: Path, members: Iterator[File]) -> Iterator[File]:
    """Leave out an archive's hidden files, and the results of commands."""
    files = {str(file): file for file in members}  # on Windows, paths are equal in any case
    record = cache(lambda folder: Record(lambda name: files[str(folder / name)].read()))
    for file in files.values():
        path = file.path
        if not (_is_junk(path.relative_to(archive)) or path.name in record(path.parent)):
            yield file


@contextmanager
def _open_zst(path: Path, mode: Literal["rb"]) -> Iterator[Any]:
    from compression import zstd  # which some builds of Python lack

    widest: dict[int, int] = {zstd.DecompressionParameter.window_log_max: 31}  # as Reddit's dumps
    try:
        with zstd.open(path, mode, options=widest) as stream:
            yield stream
    except zstd.ZstdError as error:
        raise OSError(error) from None


_UNPACKERS: dict[str, Callable[..., Any]] = {
    ".gz": gzip.open,
    ".bz2": bz2.open,
    ".xz": lzma.open,
    ".zst": _open_zst,
}


_PACKED = (".zip", ".tar", ".tgz", ".tar.bz", *_UNPACKERS)


def _plain(path: Path, root: Path | None) -> File:
    return File(path, path.read_bytes, root, is_plain=True)


def _on_disk(path: Path, root: Path | None) -> File:
    if path.suffix.lower() not in _UNPACKERS:
        return _plain(path, root)

    def read() -> bytes:
        data = io.BytesIO()
        with _unpacking(path), _UNPACKERS[path.suffix.lower()](path, "rb") as stream:
            while piece := stream.read(2**24):
                data.write(piece)
                check_unpacked_size(path, data.tell())
        return data.getvalue()

    inner = path.with_suffix("")
    is_dump = path.suffix.lower() == ".zst" and not inner.suffix  # such as RC_2020-01.zst
    return File(path.with_suffix(".jsonl") if is_dump else inner, read, root)


def _inside(archive: PurePath, name: str) -> PurePath:
    return archive / f"./{name}"  # or else "/a.txt" would be a root, and "a:b.txt" a drive


def _zip_members(path: Path, root: Path) -> Iterator[File]:
    with _unpacking(path):
        archive = zipfile.ZipFile(io.BytesIO(path.read_bytes()))

    def read(member: zipfile.ZipInfo) -> bytes:
        with _unpacking(path):
            return archive.read(member)

    check_unpacked_size(path, sum(member.file_size for member in archive.infolist()))
    for member in archive.infolist():
        name = member.filename.replace("\\", "/")
        if not member.flag_bits & _ZIP_NAME_IS_UTF8:  # macOS writes UTF-8 without saying so
            spelt = name.encode("cp437", "replace").decode("utf-8", "replace")
            name = name if "\ufffd" in spelt else spelt
        if not name.endswith("/"):
            yield File(_inside(path, name), partial(read, member), root)


def _tar_members(path: Path, root: Path) -> Iterator[File]:
    with _unpacking(path), tarfile.open(path) as archive:
        size = 0
        for member in archive:  # a compressed archive can only be read in its own order
            check_unpacked_size(path, size := size + member.size)
            stream = archive.extractfile(member) if member.isfile() else None
            if stream:
                yield File(_inside(path, member.name), partial(bytes, stream.read()), root)


def check_unpacked_size(path: PurePath, size: int) -> None:
    if size > MAX_UNPACKED:
        raise ValueError(
            f"{path} unpacks to more than the limit of {MAX_UNPACKED / 2**30:.0f} GB: "
            "unpack it yourself, and name the result"
        )


@contextmanager
def _unpacking(path: Path) -> Iterator[None]:
    damage = zipfile.BadZipFile, tarfile.TarError, zlib.error, lzma.LZMAError, EOFError, OSError
    try:
        yield
    except (*damage, RuntimeError) as error:  # the last is for passwords and unknown methods
        raise ValueError(
            f"cannot unpack {path} ({error}): unpack it yourself, or get a new copy"
        ) from None
