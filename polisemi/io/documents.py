"""The text of a file that is one document."""

from polisemi.core.files import decode
from polisemi.io.sources import File

DOCUMENT_SUFFIXES = (".txt",)


def read_document(file: File, encoding: str) -> str:
    """Return the text, whose lines end in line feeds. As in R, the last line has none."""
    text = decode(file.read(), encoding, file)
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    return text.removesuffix("\n")
