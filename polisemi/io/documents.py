"""The text of a file that is one document: plain text, Word, OpenDocument, PDF or HTML."""

import io
import re
import zipfile
import zlib
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from polisemi.core.extras import import_extra
from polisemi.core.files import decode
from polisemi.core.messages import warn
from polisemi.io.sources import File, check_unpacked_size

_NOT_READ = {".doc": ".docx", ".rtf": ".docx", ".xml": "a table, or as text files"}
_BREAK = "\u2028"  # stands for a line break while other white space is collapsed


@dataclass(frozen=True)
class _Markup:
    """Which tags end a paragraph, which hide what they hold, and which stand for a character."""

    blocks: str
    hidden: str
    characters: Mapping[str, str]


_HTML = _Markup(
    "address article aside blockquote caption dd div dt figcaption footer form h1 h2 h3 h4 h5 h6 "
    "header hr li main nav option p pre section table tr",
    "head noscript rp rt script style svg template",
    {"br": _BREAK, "td": " ", "th": " "},
)
# Word keeps deleted text, the codes of fields, and a second copy of each text box.
_WORD = _Markup(
    "p",
    "Fallback align del instrText moveFrom pPr pctHeight pctWidth posOffset rt",
    {"br": _BREAK, "cr": _BREAK, "noBreakHyphen": "-", "ptab": " ", "tab": " "},
)
_OPEN_DOCUMENT = _Markup(
    "h p", "annotation note tracked-changes", {"line-break": _BREAK, "s": " ", "tab": " "}
)
_PACKED = {".docx": ("word/document.xml", _WORD), ".odt": ("content.xml", _OPEN_DOCUMENT)}
_PAGES = (".html", ".htm", ".xhtml")

DOCUMENT_SUFFIXES = (".txt", ".pdf", *_PAGES, *_PACKED)


def read_document(file: File, encoding: str) -> str:
    """Return the text, whose lines end in line feeds. As in R, the last line has none."""
    if file.suffix in _NOT_READ:
        raise ValueError(f"cannot read {file}: save it as {_NOT_READ[file.suffix]}")
    if file.suffix in _PACKED:
        return _from_package(file, *_PACKED[file.suffix])
    if file.suffix in _PAGES:
        parser = _library("lxml.etree", file).HTMLParser(target=_Paragraphs(_HTML), huge_tree=True)
        parser.feed(decode(file.read(), encoding, file) or " ")
        return str(parser.close())
    text = _from_pdf(file) if file.suffix == ".pdf" else decode(file.read(), encoding, file)
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    return text.removesuffix("\n")


def _library(name: str, file: File) -> Any:
    return import_extra(name, "documents", f"reading {file}")


class _Paragraphs:
    """Gathers the text from an lxml parser, with a blank line between paragraphs."""

    def __init__(self, markup: _Markup) -> None:
        self._blocks, self._hidden = set(markup.blocks.split()), set(markup.hidden.split())
        self._characters = markup.characters
        self._paragraphs: list[list[str]] = [[]]
        self._depth_hidden = 0
        self._keeps_lines = False

    def start(self, tag: str, attributes: Any) -> None:
        name = tag.rpartition("}")[2]
        if self._depth_hidden or name in self._hidden:
            self._depth_hidden += 1
        elif name in self._blocks:
            self._paragraphs.append([])
            self._keeps_lines |= name == "pre"
        else:
            self.data(self._characters.get(name, ""))

    def end(self, tag: str) -> None:
        if self._depth_hidden:
            self._depth_hidden -= 1
        elif tag.rpartition("}")[2] in self._blocks:
            self._paragraphs.append([])
            self._keeps_lines &= tag != "pre"

    def data(self, text: str) -> None:
        if not self._depth_hidden:
            self._paragraphs[-1].append(text.replace("\n", _BREAK) if self._keeps_lines else text)

    def close(self) -> str:
        paragraphs = (re.sub(r"[ \t\r\n]+", " ", "".join(p)).strip() for p in self._paragraphs)
        return re.sub(f" ?{_BREAK} ?", "\n", "\n\n".join(filter(None, paragraphs)))


def _from_package(file: File, member: str, markup: _Markup) -> str:
    etree = _library("lxml.etree", file)
    parser = etree.XMLParser(target=_Paragraphs(markup))
    try:
        with zipfile.ZipFile(io.BytesIO(file.read())) as package:
            check_unpacked_size(file.path, package.getinfo(member).file_size)
            with package.open(member) as stream:
                return str(etree.parse(stream, parser))
    except (zipfile.BadZipFile, zlib.error, KeyError, etree.XMLSyntaxError) as error:
        raise ValueError(
            f"{file} is not a valid {file.suffix} file ({error}): save it again, with no password"
        ) from None


def _from_pdf(file: File) -> str:
    pdfium = _library("pypdfium2", file)
    try:
        with pdfium.PdfDocument(file.read()) as document:
            text = "\n".join(page.get_textpage().get_text_range() for page in document)
    except pdfium.PdfiumError as error:
        raise ValueError(
            f"{file} is not a valid PDF file ({error}): save it again, with no password"
        ) from None
    if not text.strip():
        warn(f"{file} has no text: if it is a scan, run it through OCR first")
    # PDFium marks a hyphen at the end of a line. It stays if the word has one elsewhere.
    hyphenated = set(re.findall(r"\b\w+-\w+", text.lower()))

    def mended(found: re.Match[str]) -> str:
        whole = "-".join(found.groups())
        is_compound = whole.lower() in hyphenated or not found[2][0].islower()
        return whole if is_compound else "".join(found.groups())

    return re.sub(r"\b(\w+)\ufffe(\w+)", mended, text).replace("\ufffe", "-")
