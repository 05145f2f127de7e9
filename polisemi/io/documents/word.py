"""The text that a reader sees of a Word file, with its tracked changes accepted."""

import email
import posixpath
import re
from collections.abc import Iterator
from functools import cache
from pathlib import PurePath
from string import ascii_letters
from typing import Any
from urllib.parse import unquote

from polisemi.io.documents.common import BREAK, Package, as_paragraphs, attribute, name_of, opened
from polisemi.io.documents.html import html_text
from polisemi.io.documents.rtf import rtf_text
from polisemi.io.sources import File

_CHARACTERS = {"br": BREAK, "cr": BREAK, "noBreakHyphen": "-", "ptab": " ", "tab": " "}
_UNSEEN = {"del", "moveFrom", "pPr", "rPr", "rt", "sdtPr", "sectPr", "tblPr", "tcPr"}
_SYMBOL_FONT = dict(
    zip(
        (ascii_letters + "\xa3\xae\xb0\xb1\xb3\xb4\xb7\xb9\xbb").encode("latin-1"),
        "αβχδεφγηιϕκλμνοπθρστυϖωξψζΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖ≤→°±≥×•≠≈",
        strict=True,
    )
)
_MOST_NESTED = 4  # files within files, so that one that holds itself ends


def word_text(file: File, footnotes: bool, depth: int = 0) -> str:
    """Return the paragraphs, and then if asked those of the footnotes and endnotes."""
    with opened(file) as package:
        main = dict(_links(package, "").values()).get("officeDocument", "word/document.xml")
        reader = _Reader(package, main, footnotes, depth)
        if name_of(root := package.xml(main)) != "document":
            raise KeyError("it holds no Word document")
        paragraphs = list(reader.paragraphs(root))
        return as_paragraphs([*paragraphs, *(reader.notes() if footnotes else ())])


def _links(package: Package, part: str) -> dict[str, tuple[str, str]]:
    """Return the kind and the name of each part that `part` refers to, by its id."""
    folder, name = posixpath.split(part)
    listed = posixpath.join(folder, "_rels", f"{name}.rels")
    return {
        link.get("Id"): (
            link.get("Type", "").rpartition("/")[2],
            posixpath.normpath(posixpath.join(folder, unquote(link.get("Target", "")))),
        )
        for link in (package.xml(listed) if listed in package else ())
    }


class _Reader:
    """Takes only the elements that hold text, since many others hold codes and data."""

    def __init__(self, package: Package, main: str, footnotes: bool, depth: int) -> None:
        self._package, self._footnotes, self._depth = package, footnotes, depth
        self._links = _links(package, main)
        self._parts = {kind: name for kind, name in self._links.values() if name in package}
        styles = package.xml(self._parts["styles"]) if "styles" in self._parts else ()
        self._styles = {attribute(style, "styleId"): style for style in styles}
        self._style_hides = cache(self._style_hides_text)
        self._cited: dict[tuple[str, str | None], None] = {}
        self._in_code: list[bool] = []  # for each open field: whether its result is yet to come

    def paragraphs(self, parent: Any) -> Iterator[str]:
        """Yield the paragraphs within an element. Text boxes follow the one that they hang in."""
        carried = ""
        for node in _shown(parent):
            if (name := name_of(node)) == "p":
                boxes: list[Any] = []
                properties = _child(node, "pPr")
                hidden = self._style_hides(attribute(_child(properties, "pStyle"), "val"))
                carried += "".join(self._inline(node, hidden, boxes))
                self._in_code = [False] * len(self._in_code)  # lest a broken field hide the rest
                if not _runs_on(_child(properties, "rPr")):
                    yield carried
                    carried = ""
                for box in boxes:
                    yield from self.paragraphs(box)
                continue
            if name in ("tbl", "altChunk"):
                yield carried
                carried = ""
            yield from self._imported(node) if name == "altChunk" else self.paragraphs(node)
        yield carried

    def notes(self) -> Iterator[str]:
        """Yield the paragraphs of the notes that the text cites, in its order."""
        known = {
            (kind, attribute(note, "id")): note
            for kind in ("footnotes", "endnotes")
            if kind in self._parts
            for note in self._package.xml(self._parts[kind])
        }
        for cited in [key for key in self._cited if key in known]:
            yield from self.paragraphs(known[cited])

    def _inline(self, parent: Any, hidden: bool, boxes: list[Any]) -> Iterator[str]:
        for node in _shown(parent):
            name = name_of(node)
            if name == "r":
                yield from self._inline(node, self._hides(_child(node, "rPr"), hidden), boxes)
            elif name == "fldChar":
                self._pass_field_mark(attribute(node, "fldCharType"))
            elif name_of(parent) == "r" and (hidden or any(self._in_code)):
                continue
            elif name == "t":
                yield node.text or ""
            elif name in ("sym", "symEx"):
                yield _symbol(node)
            elif name in ("footnoteReference", "endnoteReference"):
                self._cited[name.replace("Reference", "s"), attribute(node, "id")] = None
            elif name in ("txbxContent", "txBody"):
                boxes.append(node)
            elif name in _CHARACTERS:
                yield _CHARACTERS[name]
            else:
                yield from self._inline(node, hidden, boxes)

    def _pass_field_mark(self, kind: str | None) -> None:
        if kind == "begin":
            self._in_code.append(True)
        elif self._in_code and kind == "separate":
            self._in_code[-1] = False
        elif self._in_code:
            self._in_code.pop()

    def _hides(self, properties: Any, by_paragraph: bool) -> bool:
        if properties is None:
            return by_paragraph
        if (own := _switch(_child(properties, "vanish"))) is not None:
            return own
        # Where both styles hide, they cancel out.
        return by_paragraph != self._style_hides(attribute(_child(properties, "rStyle"), "val"))

    def _style_hides_text(self, name: str | None) -> bool:
        seen: set[str | None] = {None}
        while name not in seen and (style := self._styles.get(name)) is not None:
            if (own := _switch(style.find("{*}rPr/{*}vanish"))) is not None:
                return own
            seen, name = {*seen, name}, attribute(style.find("{*}basedOn"), "val")
        return False

    def _imported(self, chunk: Any) -> Iterator[str]:
        """Yield the paragraphs of a file that Word merges in when it opens this one."""
        name = self._links[attribute(chunk, "id") or ""][1]
        data, encoding = self._package.read(name), "utf-8"
        file = File(PurePath(self._package.file.path, name.lstrip("/")), lambda: data)
        if data.startswith(b"PK") and self._depth < _MOST_NESTED:
            text = word_text(file, self._footnotes, self._depth + 1)
        elif data.startswith(rb"{\rtf"):
            text = rtf_text(file, self._footnotes)
        elif file.suffix == ".txt":
            text = data.decode("utf-8-sig", "replace").replace("\r\n", "\n").replace("\n", "\n\n")
        else:
            if file.suffix in (".mht", ".mhtml"):
                for part in email.message_from_bytes(data).walk():
                    if part.get_content_type() == "text/html":
                        data = bytes(part.get_payload(decode=True))
                        encoding = part.get_content_charset(encoding)
                        break
            text = html_text(file, encoding)
        return (paragraph.replace("\n", BREAK) for paragraph in text.split("\n\n"))


def _shown(parent: Any) -> Iterator[Any]:
    """Yield the children that count, and of alternatives for other versions of Word, the first."""
    for node in parent:
        if (name := name_of(node)) == "AlternateContent":
            yield from _shown(node[0]) if len(node) else ()
        elif name not in _UNSEEN:
            yield node


def _child(parent: Any, name: str) -> Any:
    return None if parent is None else next(parent.iterchildren(f"{{*}}{name}"), None)


def _runs_on(mark: Any) -> bool:
    """Tell whether a paragraph's mark is deleted, which joins it to the next."""
    return mark is not None and any(name_of(node) in ("del", "moveFrom") for node in mark)


def _switch(node: Any) -> bool | None:
    return None if node is None else attribute(node, "val") not in ("0", "false", "off")


def _symbol(node: Any) -> str:
    """Return the character, or a space for a picture from a font such as Wingdings."""
    if not re.fullmatch("[0-9A-Fa-f]{1,8}", digits := attribute(node, "char") or ""):
        return " "
    code = int(digits, 16)
    if attribute(node, "font") == "Symbol" and code >> 8 in (0, 0xF0):
        return _SYMBOL_FONT.get(code & 0xFF, " ")
    return " " if 0xD800 <= code <= 0xF8FF or code > 0x10FFFF else chr(code)
