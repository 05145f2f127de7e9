"""r_data(), which loads a data set from an R package: installed, unpacked or archived."""

import bz2
import lzma
import os
import re
import tarfile
import tempfile
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path, PurePosixPath
from typing import Any

from polisemi.interface import check
from polisemi.interface.calls import public
from polisemi.interface.messages import suggestion
from polisemi.r.files import read_rdata, read_rds, unserialize
from polisemi.r.format.source import MAX_BYTES
from polisemi.r.live import installed_data
from polisemi.storage.files import PathLike, existing

_PACKAGE_NAME = re.compile(r"[A-Za-z][A-Za-z0-9.]*")
_ARCHIVES = (".tar.gz", ".tgz", ".zip")
_WORKSPACES = (".rda", ".rdata")
_RAW_XZ = [{"id": lzma.FILTER_LZMA2, "preset": 6}]


@public
def r_data(name: str, package: PathLike) -> Any:
    """Return a data set from an R package. R: `data()`.

    Args:
        name: The data set, such as "data_corpus_irishbudget2010".
        package: The name of a package in your R library, which needs the extra `r`. Or the path
            of a package's folder or archive, as source or as built, which needs no R.

    >>> list(ps.r_data("data_dictionary_LSD2015", package="quanteda"))  # doctest: +SKIP
    ['negative', 'positive', 'neg_positive', 'neg_negative']
    """
    name = check.text("name", name, empty=False)
    if not isinstance(package, os.PathLike):
        is_archive = check.text("package", package).lower().endswith(_ARCHIVES)
        is_name = _PACKAGE_NAME.fullmatch(package) and not is_archive
        if is_name and not Path(package, "DESCRIPTION").is_file():
            try:
                return installed_data(name, package)
            except ImportError as error:
                instead = "Without R, pass the path of the package's folder or archive"
                raise ImportError(f"{error}. {instead}") from error.__cause__
        if not (is_archive or Path(package).name != package or os.path.lexists(package)):
            raise ValueError(
                "package must be the name of an R package, or the path of its folder or archive, "
                f"got {check.shown(package)}"
            )
    if (path := existing(package)).suffix.lower() in _WORKSPACES and path.is_file():
        raise ValueError(f"{path} is one data file, and no package: read it with read_rdata()")
    with _data_folder(path) as folder:
        known: list[str] = []
        if (folder / "Rdata.rdx").is_file():
            index = read_rds(folder / "Rdata.rdx")
            if name in (known := list(index["variables"])):
                return _from_database(folder / "Rdata.rdb", index, name)
        files = [file for file in sorted(folder.iterdir()) if file.suffix.lower() in _WORKSPACES]
        # Several objects may share a file, which is then likely to start their names.
        for file in sorted(files, key=lambda file: (file.stem != name, file.stem not in name)):
            if name in (found := read_rdata(file)):
                return found[name]
            known += found
    raise ValueError(f'{path} has no data set "{name}": {suggestion(name, known)}')


@contextmanager
def _data_folder(path: Path) -> Iterator[Path]:
    if path.is_dir():
        yield path / "data" if (path / "data").is_dir() else path
        return
    with tempfile.TemporaryDirectory() as folder:
        room = MAX_BYTES
        try:
            for name, size, read in _members(path):
                if len(parts := PurePosixPath(name).parts) == 3 and parts[1] == "data":
                    if (room := room - size) < 0:
                        raise ValueError(f"{path} holds over {MAX_BYTES:,} bytes of data")
                    Path(folder, Path(parts[2]).name).write_bytes(read())
        except (tarfile.TarError, zipfile.BadZipFile, EOFError, zlib.error) as error:
            raise ValueError(f"{path} is not a whole .tar.gz or .zip of an R package") from error
        yield Path(folder)


def _members(path: Path) -> Iterator[tuple[str, int, Any]]:
    """Yield each file's name and size, and a function that reads it."""
    if zipfile.is_zipfile(path):
        with zipfile.ZipFile(path) as zipped:
            for entry in zipped.infolist():
                if not entry.is_dir():
                    yield entry.filename, entry.file_size, zipped.open(entry).read
        return
    with tarfile.open(path) as packed:
        for member in packed:
            if member.isfile() and (stream := packed.extractfile(member)):
                yield member.name, member.size, stream.read


def _from_database(path: Path, index: dict[str, Any], name: str) -> Any:
    """Read one object of an installed package: its length, perhaps a method, and packed bytes."""
    start, size = index["variables"][name]
    with path.open("rb") as stream:
        stream.seek(start)
        data = stream.read(size)
    if not index["compressed"]:
        return unserialize(data, MAX_BYTES)
    method, packed = (b"1", data[4:]) if index["compressed"] == 1 else (data[4:5], data[5:])
    if method == b"0":
        return unserialize(packed, MAX_BYTES)
    unpackers: dict[bytes, Any] = {
        b"1": zlib.decompressobj(),
        b"2": bz2.BZ2Decompressor(),
        b"Z": lzma.LZMADecompressor(lzma.FORMAT_RAW, filters=_RAW_XZ),
    }
    try:
        unpacked = unpackers[method].decompress(packed, min(int.from_bytes(data[:4]), MAX_BYTES))
    except (KeyError, OSError, lzma.LZMAError, zlib.error) as error:
        raise ValueError(f"{path} is damaged: install the package again") from error
    return unserialize(unpacked, MAX_BYTES)
