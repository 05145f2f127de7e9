"""Dictionaries in Yoshikoder's XML, plain or zipped."""

import zipfile
import zlib
from pathlib import Path
from xml.parsers import expat

from polisemi.patterns.entries import MAX_DEPTH, Entry, merged
from polisemi.storage.files import decode
from polisemi.text.strings import strip

MAX_BYTES = 50_000_000  # of XML, unzipped


def read_yoshikoder(path: Path, encoding: str) -> Entry:
    """Read `cnode` elements as keys, and `pnode` elements as their patterns."""
    if zipfile.is_zipfile(path):
        name, data = _unzipped(path)
    else:
        with path.open("rb") as stream:
            name, data = str(path), stream.read(MAX_BYTES + 1)
    if len(data) > MAX_BYTES:
        raise ValueError(f"{path} holds more than {MAX_BYTES:,} bytes of XML: split it")
    root = _Builder(name).parse(decode(data, encoding, name))
    if not root.children:
        raise ValueError(f'{path} has no dictionary keys: write each as <cnode name="economy">')
    return root


def _unzipped(path: Path) -> tuple[str, bytes]:
    fix = "unzip it, and pass the dictionary's own file"
    try:
        with zipfile.ZipFile(path) as archive:
            files = [
                item
                for item in archive.infolist()
                if not item.is_dir() and not Path(item.filename).name.startswith(".")
            ]
            if len(files) != 1:
                raise ValueError(f"{path} must hold one file, but holds {len(files)}: {fix}")
            # zipfile cannot bound the output of the other methods.
            if files[0].compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                raise ValueError(f"{path} is compressed by an unusual method: {fix}")
            with archive.open(files[0]) as stream:
                return f"{path} ({files[0].filename})", stream.read(MAX_BYTES + 1)
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, OSError) as error:
        raise ValueError(f"{path} cannot be unzipped ({error}): {fix}") from None


class _Builder:
    """Builds entries from the parser's events. Without a DOCTYPE there are no entities."""

    def __init__(self, source: str) -> None:
        self._source = source
        self._parser = expat.ParserCreate()
        self._parser.StartDoctypeDeclHandler = self._doctype
        self._parser.StartElementHandler = self._start
        self._parser.EndElementHandler = self._end
        self._tags: list[str] = []
        self._keys: list[tuple[str, list[str], list[tuple[str, Entry]]]] = [("", [], [])]

    def parse(self, text: str) -> Entry:
        try:
            self._parser.Parse(text, True)
        except expat.ExpatError as error:
            raise ValueError(
                f"{self._source} is not valid XML at line {error.lineno} "
                f"({expat.ErrorString(error.code)}): start with the first tag, close every tag "
                'and quote, and write "&" as "&amp;"'
            ) from None
        return merged(self._keys[0][2])

    def _doctype(self, *_: object) -> None:
        raise self._refusal("a DOCTYPE can declare entities, so it is not read: remove it")

    def _start(self, tag: str, attributes: dict[str, str]) -> None:
        parent = self._tags[-1] if self._tags else None
        self._tags.append(tag)
        if len(self._tags) > MAX_DEPTH:
            raise self._refusal(f"elements can nest at most {MAX_DEPTH} levels: nest them less")
        if parent is None and tag != "dictionary":
            raise self._refusal(f"the outer element is <{tag}>: Yoshikoder's is <dictionary>")
        if tag not in ("cnode", "pnode"):
            return
        if parent != "cnode" and (tag, parent) != ("cnode", "dictionary"):
            raise self._refusal(f"<{tag}> stands in <{parent}>: move it into a <cnode>")
        name = attributes.get("name")
        if name is None or (tag == "cnode" and not name):
            raise self._refusal(f'<{tag}> has no name: write <{tag} name="...">')
        if tag == "cnode":
            self._keys.append((name, [], []))
        else:
            self._keys[-1][1].append(strip(name))

    def _end(self, tag: str) -> None:
        self._tags.pop()
        if tag == "cnode":
            name, patterns, below = self._keys.pop()
            entry = Entry(tuple(dict.fromkeys(patterns)), merged(below).children)
            self._keys[-1][2].append((name, entry))

    def _refusal(self, reason: str) -> ValueError:
        return ValueError(f"{self._source}, line {self._parser.CurrentLineNumber}: {reason}")
