"""The articles in an export from Nexis or Nexis Uni."""

import re
from itertools import pairwise

import pandas as pd

from polisemi.io.sources import File, printable

_COLUMNS = ["text", "pub", "edition", "date", "byline", "length", "section", "head"]
_START = re.compile(r"\d+ of \d+ DOCUMENTS?|Do[ck]ument \d+ (von|de) \d+")
_END = re.compile("End of Document|Ende des Dokuments|Fin du document")
_BODY = ("Body", "Text", "Corps")
_AFTER_BODY = ("Classification", "Graphic", "Klassifizierung", "Grafik")
_LABELS = {
    "byline": "byline autor auteur author",
    "length": "length länge longueur",
    "section": "section rubrik rubrique",
    "edition": "edition ausgabe",
    "above": "dateline highlight source story origine-depeche",
    "end": "load-date date-chargement graphic grafik graphique correction-date",
    "below": "update language sprache langue publication-type pub-type type-publication url "
    "journal-code zeitungs-code document-type subject correction",
}
_FIELDS = {label: field for field, labels in _LABELS.items() for label in labels.split()}
_LABELLED = re.compile(r"([-\w]+) ?:\s+(.*)", re.DOTALL)
_YEAR = re.compile(r"\b(1[89]|20)\d\d\b")
_COPYRIGHT = re.compile(r"Copyright\s+(©\s*)?\d{4}\b")


def nexis_articles(file: File, text: str) -> pd.DataFrame:
    """Return the text and R's docvars of each article in the text of an export."""
    paragraphs = [p for part in re.split(r"\n\s*\n", text) if (p := " ".join(part.split()))]
    if starts := [i for i, p in enumerate(paragraphs) if _START.fullmatch(p)]:
        rows = [_classic(paragraphs[a + 1 : b]) for a, b in pairwise([*starts, len(paragraphs)])]
    else:
        ends = [i for i, p in enumerate(paragraphs) if _END.fullmatch(p)]
        rows = [_uni(paragraphs[a + 1 : b]) for a, b in pairwise([-1, *ends])]
        if ends and set(_BODY) & set(paragraphs[ends[-1] :]):
            raise ValueError(f"{file} ends within an article: export it again")
    is_cover = file.root and "Job Number:" in text[:500]  # an archive has one beside the articles
    if not (rows or is_cover):
        raise ValueError(
            f'{file} has no "1 of 9 DOCUMENTS" or "End of Document", so it is no export of whole '
            "articles from Nexis: export them as Word, RTF, HTML or text, or leave this file out"
        )
    table = pd.DataFrame(rows, columns=_COLUMNS, dtype="str").fillna("")
    table["length"] = table["length"].str.replace(r"\D", "", regex=True)
    day = table["date"].str.extract(r"^(.*?\b\d{4})\b", expand=False)  # which plots read as a time
    return table.assign(file=printable(file.path.name), day=day)


def is_from_nexis(text: str) -> bool:
    """Tell an export by its ends, which is quick."""
    return text.endswith("\nEnd of Document") or " DOCUMENTS\n" in text[:3000]


def _field(paragraph: str, *, capitals: bool = False) -> tuple[str | None, str]:
    """Return the kind and the value of a paragraph such as "LENGTH: 93 words"."""
    found = _LABELLED.fullmatch(paragraph)
    if not found or (capitals and not found[1].isupper()):
        return None, paragraph
    return _FIELDS.get(found[1].lower()), found[2]


def _classic(paragraphs: list[str]) -> dict[str, str]:
    """Read the paper, the date and the headline, then fields, the body, and more fields."""
    fields = [_field(paragraph, capitals=True) for paragraph in paragraphs]
    kinds = [kind for kind, _ in fields]
    labelled = (i for i, kind in enumerate(kinds[:8]) if kind not in (None, "end", "below"))
    start = next(labelled, 3)
    top = [p for p in paragraphs[:start] if not _COPYRIGHT.match(p)]
    dated = next((i for i, p in enumerate(top[:3]) if i and _YEAR.search(p)), None)
    if dated is None:  # where a logo stands for the paper's name, the date is first
        dated = 0 if top and _YEAR.search(top[0]) else 1
    row = {
        "pub": " ".join(top[:dated]),
        "date": " ".join(top[dated : dated + 1]),
        "head": " ".join(top[dated + 1 :]),
    }
    while start < len(kinds) and kinds[start] not in (None, "end", "below"):
        row.setdefault(str(kinds[start]), fields[start][1])
        start += 1
    stop = next((i for i in range(start, len(kinds)) if kinds[i] == "end"), len(kinds))
    # An article's own paragraph may start with "UPDATE:", so these count only at its foot.
    while stop > start and (kinds[stop - 1] == "below" or _COPYRIGHT.match(paragraphs[stop - 1])):
        stop -= 1
    return row | {"text": "\n\n".join(paragraphs[start:stop])}


def _uni(paragraphs: list[str]) -> dict[str, str]:
    """Read the headline, the paper and the date, then fields, "Body", and what follows that."""
    start = next((i for i, p in enumerate(paragraphs) if p in _BODY), len(paragraphs))
    top, body = paragraphs[:start], paragraphs[start + 1 :]
    fields = [_field(paragraph) for paragraph in top]
    # A cover may come first, so count back from the copyright or the first field.
    marks = (
        i
        for i, (kind, _) in enumerate(fields)
        if i >= 3 and (kind in ("byline", "length", "section") or _COPYRIGHT.match(top[i]))
    )
    end = next(marks, len(top))
    dates = [i for i in range(max(end - 3, 2), end) if _YEAR.search(top[i])]
    dated = dates[-1] if dates else max(end - 1, 2)
    row = dict(zip(("head", "pub", "date"), top[dated - 2 :], strict=False))
    row |= {"edition": " ".join(top[dated + 1 : end])}
    row |= {kind: value for kind, value in fields[end:] if kind}
    below = (i for i, p in enumerate(body) if p in _AFTER_BODY or p.startswith("Load-Date:"))
    return row | {"text": "\n\n".join(body[: next(below, len(body))])}
