"""The text of a PDF, with the words that its lines and pages broke made whole."""

import re
import unicodedata
from collections import Counter
from itertools import pairwise

from polisemi.interface.messages import warn
from polisemi.io.documents.common import library
from polisemi.io.documents.hyphens import mend_words
from polisemi.io.sources import File

_CJK = "[\u3001-\u30ff\u3400-\u9fff\uf900-\ufaff\uff01-\uff9f\U00020000-\U000323af]"
_CJK_BREAK = re.compile(f"\n(?<={_CJK}\n)(?={_CJK})")
_BROKEN = re.compile(rf"(\w[-\u2010\xad] *|{_CJK})$")
_ABOVE_NOTE = re.compile(r"[^\W\d]-\n\d{1,3}\b")
_PAGE_NUMBER = re.compile(r"\W*(\w+\.? )?(0|[ivx]+)( ?(/|\w+) ?0)?\W*")
_EDGE = 3  # lines at the top or the foot of a page that may be furniture
_FULL_LINE = 15  # characters
_LIGATURE = re.compile("[\ufb00-\ufb06]")


def pdf_text(file: File) -> str:
    """Return the lines of all pages."""
    pdfium = library("pypdfium2", file)
    try:
        with pdfium.PdfDocument(file.read()) as document:
            texts = [page.get_textpage().get_text_range() for page in document]
    except pdfium.PdfiumError as error:
        raise ValueError(
            f"{file} is not a valid PDF file ({error}): save it again, with no password"
        ) from None
    if not any(map(str.strip, texts)):
        warn(f"{file} has no text: if it is a scan, run it through OCR first")
    # PDFium puts this mark in place of a hyphen and the end of its line.
    pages = [text.replace("\ufffe", "-\n").splitlines() or [""] for text in texts]
    _bridge_furniture(pages)
    text = "\n".join(line for page in pages for line in page)
    text = _LIGATURE.sub(lambda found: unicodedata.normalize("NFKC", found[0]), text)
    return mend_words(_CJK_BREAK.sub(_unless_heading, text)).removesuffix("\n")


def _bridge_furniture(pages: list[list[str]]) -> None:
    """Where a page ends inside a word, move the next page's first line up to that word."""

    def general(line: str) -> str:
        return re.sub(r"\d+", "0", line.strip())

    repeats = Counter(
        line for page in pages for line in set(map(general, page[:_EDGE] + page[-_EDGE:]))
    )

    def is_body(line: str) -> bool:
        line = general(line)
        return bool(line) and repeats[line] < 2 and not _PAGE_NUMBER.fullmatch(line)

    for page, following in pairwise(pages):
        ends = [i for i in range(len(page))[-_EDGE - 1 :] if is_body(page[i])]
        starts = [i for i in range(len(following))[: 2 * _EDGE] if is_body(following[i])]
        if not (ends and starts):
            continue
        end, start = ends[-1], starts[0]
        # A running head may stand on only one page, and footnotes may follow the broken word.
        for i in starts[1:2]:
            if following[start][0].isupper() and 2 * len(following[start]) < len(following[i]):
                start = i if following[i][0].islower() else start
        if following[start][0].islower() and not _BROKEN.search(page[end]):
            above = (i for i in range(end) if _ABOVE_NOTE.search(f"{page[i]}\n{page[i + 1]}"))
            end = max(above, default=end) if page[end].rstrip().endswith(".") else end
        if _BROKEN.search(page[end]):
            page.insert(end + 1, following.pop(start))


def _unless_heading(found: re.Match[str]) -> str:
    """Chinese and Japanese wrap anywhere, so only a line that stops well short means to end."""
    text, at = found.string, found.start()
    length = at - text.rfind("\n", 0, at) - 1
    following = text[at + 1 : at + 200].partition("\n")[0]
    return "\n" if len(following) >= max(1.5 * length, _FULL_LINE) else ""
