"""The text that a reader sees of an OpenDocument file."""

from collections.abc import Iterator
from typing import Any

from polisemi.io.documents.common import BREAK, as_paragraphs, attribute, name_of, opened
from polisemi.io.sources import File

_CHARACTERS = {"line-break": BREAK, "s": " ", "tab": " "}
_UNSEEN = {
    *("annotation", "binary-data", "desc", "note", "object", "ruby-text", "script"),
    "tracked-changes",
}
_ALTERNATIVE_TITLE = "{urn:oasis:names:tc:opendocument:xmlns:svg-compatible:1.0}title"


def opendocument_text(file: File, footnotes: bool) -> str:
    """Return the paragraphs, and then if asked those of the footnotes and endnotes."""
    with opened(file) as package:
        content = package.xml("content.xml")
        named = [package.xml("styles.xml")] if "styles.xml" in package else []
        reader = _Reader([*named, content])
        paragraphs = list(reader.paragraphs(content.find("{*}body")))
        notes = [p for note in reader.notes for p in reader.paragraphs(note)] if footnotes else []
    return as_paragraphs([*paragraphs, *notes])


class _Reader:
    def __init__(self, parts: list[Any]) -> None:
        self.notes: list[Any] = []
        self._hiding: set[str | None] = set()
        for style in (style for part in parts for style in part.iterfind("*/{*}style")):
            display = attribute(style.find("{*}text-properties"), "display")
            inherits = attribute(style, "parent-style-name") in self._hiding
            if display == "none" or (inherits and display is None):
                self._hiding.add(attribute(style, "name") or "")

    def paragraphs(self, parent: Any) -> Iterator[str]:
        for node in () if parent is None else filter(self._is_seen, parent):
            if name_of(node) in ("h", "p"):
                frames: list[Any] = []
                yield "".join(self._inline(node, frames))
                for frame in frames:
                    yield from self.paragraphs(frame)
            else:
                yield from self.paragraphs(node)

    def _inline(self, parent: Any, frames: list[Any]) -> Iterator[str]:
        """Yield a paragraph's text, and gather the boxes that would cut a sentence in two."""
        yield parent.text or ""
        for node in parent:
            if (name := name_of(node)) == "note":
                self.notes += node.findall("{*}note-body")
            elif "drawing:1.0}" in node.tag and name != "a":
                frames.append(node)
            elif self._is_seen(node):
                yield _CHARACTERS.get(name, "")
                yield from self._inline(node, frames)
            yield node.tail or ""

    def _is_seen(self, node: Any) -> bool:
        return not (
            name_of(node) in _UNSEEN
            or node.tag == _ALTERNATIVE_TITLE
            or attribute(node, "style-name") in self._hiding
            or attribute(node, "display") == "none"
            or attribute(node, "is-hidden") == "true"
        )
