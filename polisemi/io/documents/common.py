"""What the readers of documents share."""

import io
import zipfile
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import lru_cache
from typing import Any

from polisemi.interface.extras import import_extra
from polisemi.io.sources import File

BREAK = "\u2028"  # stands for a line break while other white space is collapsed
MAX_PART = 2**28  # bytes of one part of a package, whose tree takes ten times that


def library(name: str, file: File) -> Any:
    """Import a module of the extra `documents`."""
    return import_extra(name, "documents", f"reading {file}")


def as_paragraphs(paragraphs: Iterable[str]) -> str:
    """Join paragraphs by blank lines, with the spaces that a reader sees and no soft hyphens."""
    text = "\0".join(paragraphs).replace("\xad", "")
    for space in "\t\r\n":  # replace() is many times quicker than a pattern
        text = text.replace(space, " ")
    while "  " in text:
        text = text.replace("  ", " ")
    text = "\n\n".join(filter(None, map(str.strip, text.split("\0"))))
    return text.replace(f" {BREAK}", BREAK).replace(f"{BREAK} ", BREAK).replace(BREAK, "\n")


def name_of(node: Any) -> str:
    """Return an element's name without its namespace."""
    return _local(node.tag)


@lru_cache(maxsize=1024)
def _local(name: str) -> str:
    return str(name).rpartition("}")[2]


def attribute(node: Any, name: str) -> str | None:
    """Return an attribute in whatever namespace, since Word's strict files have their own."""
    found = () if node is None else node.items()
    return next((value for key, value in found if _local(key) == name), None)


def parse_xml(data: bytes, file: File) -> Any:
    """Return the root, without comments. lxml loads no entity from outside, and limits depth."""
    etree = library("lxml.etree", file)
    return etree.fromstring(data, etree.XMLParser(remove_comments=True, remove_pis=True))


class Package:
    """The parts of a Word or OpenDocument file, which is a zip archive."""

    def __init__(self, file: File) -> None:
        self.file = file
        self._archive = zipfile.ZipFile(io.BytesIO(file.read()))
        self._parts = {self._key(part.filename): part for part in self._archive.infolist()}

    def __contains__(self, name: str) -> bool:
        return self._key(name) in self._parts

    def read(self, name: str) -> bytes:
        """Return a part's bytes."""
        if (part := self._parts[self._key(name)]).file_size > MAX_PART:
            raise ValueError(
                f"{self.file} unpacks to more than the limit of {MAX_PART >> 20} MB: split it"
            )
        if part.header_offset < 0:
            raise zipfile.BadZipFile("its start is missing")
        return self._archive.read(part)

    def xml(self, name: str) -> Any:
        """Return a part's root element."""
        return parse_xml(self.read(name), self.file)

    @staticmethod
    def _key(name: str) -> str:
        return name.replace("\\", "/").lstrip("/").lower()


@contextmanager
def opened(file: File) -> Iterator[Package]:
    """Open a package, and explain whatever shows it to be damaged."""
    damage = zipfile.BadZipFile, zlib.error, EOFError, KeyError, OverflowError, UnicodeError
    try:
        yield Package(file)
    except (*damage, SyntaxError, RuntimeError) as error:  # lxml's, and zip's for passwords
        raise ValueError(
            f"{file} is not a valid {file.suffix} file ({error}): save it again, with no password"
        ) from None
