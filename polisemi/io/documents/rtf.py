"""The text that a reader sees of a Rich Text file."""

import re
from collections.abc import Iterator

from polisemi.io.documents.common import BREAK, as_paragraphs, library
from polisemi.io.sources import File

# striprtf knows no hidden text and no notes, so a mark in the text tells it where each kind starts.
_SEEN, _NOTE, _HIDDEN, _END = "\x01\x02\x03\x04"
_CONTROL = re.compile(r"(?:\\\*\s*(?=\\footnote))?\\([a-z]+)(-?\d+)? ?|\\(.)|([{}])", re.DOTALL)
_ENDS = {"par", "cell", "nestcell", "row", "sect", "page", "\n", "\r"}
_UNSEEN = r"\*\unseen "  # RTF's way to skip the rest of a group
_REPLACED = {"line": "\x05", "column": " ", "_": "-", "listtext": _UNSEEN, "fldinst": _UNSEEN}


def rtf_text(file: File, footnotes: bool) -> str:
    """Return the paragraphs, and then if asked those of the footnotes and endnotes."""
    striprtf = library("striprtf.striprtf", file)
    source = file.read().decode("latin-1").removeprefix("\xef\xbb\xbf").lstrip()
    if not source.startswith(r"{\rtf"):
        raise ValueError(f"{file} is not a valid .rtf file: open it, and save it again")
    source = re.sub("[\0-\x05]", "", striprtf.remove_pict_groups(source))
    source = re.sub("[\x80-\xff]", lambda byte: rf"\'{ord(byte[0]):x}", source)
    try:
        text = striprtf.rtf_to_text("".join(_marked(source, file)))
        text.encode()  # which fails on half of a pair of surrogates
    except (UnicodeError, LookupError) as error:
        raise ValueError(f"{file} is not a valid .rtf file ({error}): save it as .docx") from None
    pieces = re.findall("([\x01-\x03])([^\x01-\x03]*)", _SEEN + text.replace("\x05", BREAK))
    kinds = _SEEN + _NOTE * footnotes
    parts = ("".join(piece for kind, piece in pieces if kind == wanted) for wanted in kinds)
    return as_paragraphs(_END.join(parts).split(_END))


def _marked(source: str, file: File) -> Iterator[str]:
    """Yield the source, with marks where the kind of text changes and where paragraphs end."""
    groups: list[frozenset[str]] = [frozenset()]  # the switches that are on in each open group
    done, kind = 0, _SEEN
    for found in _CONTROL.finditer(source):
        word, value, brace = found[1] or found[3], found[2], found[4]
        spelt = _END if word in _ENDS else _REPLACED.get(word, found[0])
        if brace == "{":
            groups.append(groups[-1])
        elif brace == "}":
            groups.pop()
        elif word == "plain":
            groups[-1] -= {"v", "deleted"}
        elif word in ("v", "deleted", "footnote"):
            groups[-1] = groups[-1] - {word} if value == "0" else groups[-1] | {word}
            spelt = "{}" + (_NOTE + _END) * (word == "footnote")
        before, kind = (
            kind,
            _HIDDEN if groups[-1] - {"footnote"} else _NOTE if groups[-1] else _SEEN,
        )
        # An empty group ends any control word that stands before.
        yield source[done : found.start()] + "{}" * (spelt in (" ", "-")) + spelt
        yield kind * (kind != before or word == "footnote")
        done = found.end()
        if len(groups) == 1:
            return
    raise ValueError(f"{file} is cut short: get a new copy")
