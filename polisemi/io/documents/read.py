"""Choosing the reader of a document."""

from collections.abc import Callable

from polisemi.io.documents.html import html_text
from polisemi.io.documents.opendocument import opendocument_text
from polisemi.io.documents.pdf import pdf_text
from polisemi.io.documents.rtf import rtf_text
from polisemi.io.documents.word import word_text
from polisemi.io.sources import File
from polisemi.storage.files import decode

_WITH_NOTES: dict[str, Callable[[File, bool], str]] = {
    **dict.fromkeys((".docx", ".docm"), word_text),
    ".odt": opendocument_text,
    ".rtf": rtf_text,
}
_PAGES = (".html", ".htm", ".xhtml")

NOTED_SUFFIXES = (".doc", *_WITH_NOTES)
DOCUMENT_SUFFIXES = (".txt", ".pdf", *_PAGES, *_WITH_NOTES)


def read_document(file: File, encoding: str, footnotes: bool = False) -> str:
    """Return the text, whose lines end in line feeds. As in R, the last line has none."""
    if file.suffix == ".doc":
        if not file.read().startswith(rb"{\rtf"):  # which news databases give that name
            raise ValueError(f"cannot read {file}: save it as .docx")
        return rtf_text(file, footnotes)
    if file.suffix in _WITH_NOTES:
        return _WITH_NOTES[file.suffix](file, footnotes)
    if file.suffix in _PAGES:
        return html_text(file, encoding)
    if file.suffix == ".pdf":
        return pdf_text(file)
    text = decode(file.read(), encoding, file)
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    return text.removesuffix("\n")
