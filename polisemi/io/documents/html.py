"""The text that a browser shows of an HTML page."""

import re
from collections.abc import Mapping

from polisemi.io.documents.common import BREAK, as_paragraphs, library
from polisemi.io.sources import File
from polisemi.storage.files import decode

# What stands between an element and its neighbours, by the HTML standard's default styles.
_BLOCK, _GAP, _HIDDEN = "block", "gap", "hidden"
_TAGS = {
    _BLOCK: "address article aside blockquote caption center dd details dialog dir div dl dt "
    "fieldset figcaption figure footer form h1 h2 h3 h4 h5 h6 header hgroup hr legend li listing "
    "main menu nav ol optgroup option p plaintext pre search section summary table tr ul xmp",
    _GAP: "button embed img input label marquee object select td textarea th",
    _HIDDEN: "annotation annotation-xml audio canvas datalist iframe noembed noframes noscript rp "
    "rt script style svg template title video xml",
}
_KINDS = {tag: kind for kind, tags in _TAGS.items() for tag in tags.split()}
_KEEPS_LINES = {"listing", "plaintext", "pre", "textarea", "xmp"}
_STYLES = {
    _HIDDEN: re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden", re.IGNORECASE),
    _BLOCK: re.compile(r"display\s*:\s*(block|flex|grid|list-item|table(?!-cell))", re.IGNORECASE),
    _GAP: re.compile(r"display\s*:\s*table-cell", re.IGNORECASE),
}
_CHARSET = re.compile(rb"<(?:meta|\?xml)\b[^<>]*(?:charset|encoding)\s*=\s*[\"']?([-\w]+)", re.I)


def html_text(file: File, encoding: str) -> str:
    """Return the paragraphs. A page that is not in `encoding` may name its own."""
    data = file.read()
    try:
        page = decode(data, encoding, file)
    except ValueError:
        if not (declared := _CHARSET.search(data, 0, 8192)):
            raise
        name = declared[1].decode().lower()
        page = decode(data, "cp1252" if name == "iso-8859-1" else name, file)  # as browsers do
    parser = library("lxml.etree", file).HTMLParser(target=_Reader(), huge_tree=True)
    parser.feed(page or " ")
    return str(parser.close())


class _Reader:
    """Takes lxml's events. No tree is built, so tags that are never closed nest to any depth."""

    def __init__(self) -> None:
        self._paragraphs: list[list[str]] = [[]]
        self._open: list[tuple[str | None, bool]] = [(None, False)]  # kinds, and if lines are kept

    def start(self, tag: str, attributes: Mapping[str, str]) -> None:
        around, keeps_lines = self._open[-1]
        kind = _HIDDEN if around == _HIDDEN else _kind(tag, attributes)
        self._open.append((kind, keeps_lines or tag in _KEEPS_LINES))
        self._separate(kind)
        if tag == "br":
            self.data(BREAK)

    def end(self, tag: str) -> None:
        self._separate(self._open.pop()[0])

    def data(self, text: str) -> None:
        kind, keeps_lines = self._open[-1]
        if kind != _HIDDEN:
            self._paragraphs[-1].append(text.replace("\n", BREAK) if keeps_lines else text)

    def close(self) -> str:
        return as_paragraphs(map("".join, self._paragraphs))

    def _separate(self, kind: str | None) -> None:
        if kind == _BLOCK:
            self._paragraphs.append([])
        elif kind == _GAP:
            self._paragraphs[-1].append(" ")


def _kind(tag: str, attributes: Mapping[str, str]) -> str | None:
    kind = _KINDS.get(tag)
    if kind == _HIDDEN or not attributes or tag in ("html", "body"):  # scripts reveal those two
        return kind
    if attributes.get("hidden", "until-found") != "until-found":
        return _HIDDEN
    style = attributes.get("style")
    return next((k for k, words in _STYLES.items() if style and words.search(style)), kind)
