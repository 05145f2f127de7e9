"""readtext()."""

import os
import re
from collections.abc import Mapping, Sequence
from itertools import takewhile
from pathlib import Path
from typing import Any, Literal

import numpy as np
import pandas as pd
import pyarrow.compute as pc

from polisemi.compute.threads import threaded_map
from polisemi.interface import check
from polisemi.interface.calls import public
from polisemi.interface.messages import arg, listing, note, plural, warn, worded
from polisemi.interface.progress import progress
from polisemi.io.documents.nexis import is_from_nexis, nexis_articles
from polisemi.io.documents.read import DOCUMENT_SUFFIXES, NOTED_SUFFIXES, read_document
from polisemi.io.docvars import from_names, joined
from polisemi.io.sources import File, find_files, printable
from polisemi.io.tables import cells
from polisemi.io.tables.datasets import is_empty_parquet
from polisemi.io.tables.delimited import is_tabular
from polisemi.io.tables.header import distinct_names
from polisemi.io.tables.read import (
    TABLE_SUFFIXES,
    Table,
    is_script,
    load_table,
    stacked,
    unused_name,
)
from polisemi.io.tables.xml_tables import is_xpath, selected_text, xml_table
from polisemi.storage.files import PathLike, as_path, existing
from polisemi.text import strings

Field = str | int | None

_TEXT = ("text", "texts")
_SENTENCE = re.compile(r"\s.*[.!?]$|[。！？]|(\s\S+){5}|.{60}")
_WORTH_THREADS = 50_000  # rows


@public
def readtext(
    file: PathLike | Sequence[PathLike],
    *,
    ignore_missing_files: bool = False,
    text_field: Field = None,
    docid_field: Field = None,
    docvarsfrom: Literal["metadata", "filenames", "filepaths"] = "metadata",
    dvsep: str = "_",
    docvarnames: str | Sequence[str] | None = None,
    encoding: str | Sequence[str] | None = None,
    source: Literal["auto", "nexis", "twitter"] | None = None,
    cache: bool = True,
    verbosity: int = 1,
    sheet: str | int | None = None,
    footnotes: bool = False,
    docvars: PathLike | pd.DataFrame | None = None,
    by: str | Sequence[str] | Mapping[str, str] | None = None,
) -> pd.DataFrame:
    """Return texts from files, as a table of `doc_id`, `text` and docvars. R: `readtext()`.

    Pass the result to `corpus()`.

    Args:
        file: A file, a folder, a pattern such as "speeches/*.txt", a zip or tar archive, or a
            list of these. Each text, Word, RTF, PDF or HTML file is one document, and so is each
            row of a CSV, TSV, Excel, JSON, JSON Lines, XML, Parquet, Stata, SPSS or RDS table.
        ignore_missing_files: Pass over names that match no file.
        text_field: A table's column of texts, by name or from 1. By default "text", or else
            the only column that holds words. An XPath, such as "//p", makes each XML file one
            document.
        docid_field: Its column of document names. By default "doc_id", if it has one.
        docvarsfrom: "filenames" or "filepaths" also cuts those into docvars.
        dvsep: A regular expression for where to cut them.
        docvarnames: Names for the parts. By default docvar1, docvar2 ...
        encoding: The encoding of all files, or of each in the order of their names. By default
            UTF-8.
        source: "nexis" cuts exports from Nexis into their articles. R's "twitter" is not ported.
        cache: Has no effect, as in R for files on this computer. Web addresses are not read.
        verbosity: 0 hides the warnings about which files are read, 2 counts the documents, and
            3 names each file.
        sheet: A workbook's sheet, by name or from 1. By default all that have the text column.
        footnotes: Put the footnotes and endnotes of Word, RTF and OpenDocument after the text.
        docvars: A table, or the file of one, whose columns are added to the documents.
        by: The columns that match a document to its row there: names, or a dict from our names
            to the table's. By default `doc_id`, or else the names that both have.

    >>> _ = (folder / "NAM_1990.txt").write_text("We are free.", "utf-8")
    >>> ps.readtext(folder, docvarsfrom="filenames", docvarnames=["country", "year"])
             doc_id          text country  year
    0  NAM_1990.txt  We are free.     NAM  1990
    """
    if source == "twitter":
        raise ValueError(
            'source="twitter" is not ported: leave it out, and tweets are read as any JSON, with '
            "docvars such as user.name"
        )
    check.text("dvsep", dvsep, empty=False)
    verbosity = check.integer("verbosity", verbosity, 0, 3)
    labels = None if docvarnames is None else check.texts("docvarnames", docvarnames)
    if by is not None and docvars is None:
        fix = worded(t"give that table with {arg('docvars', ...)}")
        raise ValueError(worded(t"{arg('by', ...)} says how to join a table: {fix}"))
    if docvarsfrom == "metadata" and not labels:
        check.unused(worded(t"without {arg('docvarsfrom', 'filenames')}"), dvsep=dvsep != "_")
    files = _files(
        check.vector(file), ignore_missing_files, docvars, verbosity, is_xpath(text_field)
    )
    encodings = check.texts("encoding", "utf-8" if encoding is None else encoding)
    if len(encodings) not in (1, len(files)):
        raise ValueError(
            f"encoding must be one name, or one for each of {plural(len(files), 'file')}, "
            f"got {len(encodings)}"
        )
    # Excel saves tab-separated text as .txt.
    has_columns = len(files) == 1 and text_field not in (None, "text")
    tables = (*TABLE_SUFFIXES, ".txt") if has_columns else TABLE_SUFFIXES
    parts: list[str | pd.DataFrame] = []
    with progress("Reading files", len(files)) as advance:
        for i, found in enumerate(files):
            if verbosity == 3:
                note(f"Reading {found}")
            own = encodings[i % len(encodings)]
            if found.suffix == ".xml":
                parts.append(_read_xml(found, text_field, docid_field))
            elif source == "nexis" and found.suffix not in TABLE_SUFFIXES:
                parts.append(nexis_articles(found, read_document(found, own)))
            else:
                is_table = found.suffix in tables or is_script(found)
                text = "" if is_table else read_document(found, own, footnotes)
                if is_table or (found.suffix == ".txt" and is_tabular(text, len(files) == 1)):
                    parts.append(_read_table(found, text_field, docid_field, own, sheet))
                else:
                    parts.append(text)
            advance(1)
    _check_used(files, parts, source, text_field, docid_field, sheet, footnotes)
    if verbosity:
        _warn_of_whole_files(
            {f: p for f, p in zip(files, parts, strict=True) if isinstance(p, str)}
        )
    sizes = [1 if isinstance(part, str) else len(part) for part in parts]
    origin = np.repeat(np.arange(len(files)), sizes)
    result = _combined(files, parts, origin)
    if files and (docvarsfrom != "metadata" or labels):
        names = [printable(f.path if docvarsfrom == "filepaths" else f.path.stem) for f in files]
        for name, column in from_names(names, dvsep, labels).items():
            result[unused_name(str(name), list(result.columns))] = column.array.take(origin)
    if files and docvars is not None:
        result = joined(result, docvars, by, encodings[0] if len(encodings) == 1 else "utf-8")
    if verbosity >= 2:
        note(f"Read {plural(len(result), 'document')} from {plural(len(files), 'file')}.")
    return result


def _files(
    names: list[Any], ignore_missing: bool, docvars: Any, verbosity: int, xml: bool
) -> list[File]:
    if not (names or ignore_missing):
        raise ValueError("file must name at least one file")
    beside = existing(docvars) if isinstance(docvars, str | os.PathLike) else None
    files: list[File] = []
    for name in names:
        found = find_files(name)
        if beside and len(found) > 1:
            found = [f for f in found if not _is_same_file(Path(f.path), beside)]
        kept = readable(found, xml)
        if not kept and not ignore_missing:
            if as_path(name).exists() or found:
                raise ValueError(f"{name} holds no texts or tables: name those that you want read")
            raise FileNotFoundError(f"{name} does not exist: check the name and the folder")
        if verbosity and len(kept) < len(found):
            others = sorted({f.path.name for f in found} - {f.path.name for f in kept})
            warn(f"left out {listing(others, 3)} in {name}: name any that are texts too")
        files += [f for f in kept if not (f.root and is_empty_parquet(f))] or kept
    return [file for _, file in sorted({f.path.as_posix(): f for f in files}.items())]


def _is_same_file(path: Path, other: Path) -> bool:
    """On macOS, a name may be typed in any case, and `resolve()` does not correct it."""
    return path.name.lower() == other.name.lower() and path.exists() and path.samefile(other)


def readable(files: list[File], xml_first: bool = False) -> list[File]:
    """Of a folder's files, keep the documents, else the tables, else XML. Keep all named."""
    inside = {f.suffix for f in files if f.root}
    order = [(".xml",)] * xml_first + [DOCUMENT_SUFFIXES, TABLE_SUFFIXES, (".xml",)]
    kinds = next((k for k in order if inside & set(k)), ("",))
    return [f for f in files if f.root is None or f.suffix in kinds]


def _check_used(
    files: Sequence[File],
    parts: Sequence[str | pd.DataFrame],
    source: str | None,
    text_field: Field,
    docid_field: Field,
    sheet: Field,
    footnotes: bool,
) -> None:
    """Refuse the options that are for a kind of file that was not among those read."""
    if not files:
        return
    suffixes, is_nexis = {file.suffix for file in files}, source == "nexis"
    if suffixes.isdisjoint([*TABLE_SUFFIXES, ".xml"]) and (
        is_nexis or all(isinstance(part, str) for part in parts)
    ):
        check.unused(
            "where no file is a table",
            text_field=text_field not in (None, "text"),
            docid_field=docid_field not in (None, "doc_id"),
        )
    check.unused(
        "without a workbook", sheet=sheet is not None and suffixes.isdisjoint(TABLE_SUFFIXES)
    )
    check.unused("where every file is a table", source=is_nexis and suffixes <= {*TABLE_SUFFIXES})
    has_notes = not (is_nexis or suffixes.isdisjoint(NOTED_SUFFIXES))
    check.unused(
        "except with Word, RTF or OpenDocument texts", footnotes=footnotes and not has_notes
    )


def _warn_of_whole_files(texts: Mapping[File, str]) -> None:
    known = (*DOCUMENT_SUFFIXES, ".doc", ".xml")
    if unknown := [file.path.name for file in texts if file.suffix not in known]:
        warn(f"read {listing(unknown, 3)} as plain text, because the extension is not known")
    if exports := [file.path.name for file, text in texts.items() if is_from_nexis(text)]:
        nexis = arg("source", "nexis")
        warn(worded(t"read {listing(exports, 3)} whole: {nexis} takes out the articles"))


def _read_xml(file: File, text_field: Field, docid_field: Field) -> str | pd.DataFrame:
    if is_xpath(text_field):
        return selected_text(file, str(text_field))
    return texts_in(xml_table(file, text_field), text_field, docid_field)


def _read_table(
    file: File, text_field: Field, docid_field: Field, encoding: str, sheet: Field
) -> pd.DataFrame:
    fields = [text_field or _TEXT, docid_field or "doc_id"]
    table = load_table(
        file, [f for f in fields if isinstance(f, str | tuple)], encoding=encoding, sheet=sheet
    )
    return texts_in(table, text_field, docid_field)


def text_columns(table: Table, text_field: Field, docid_field: Field) -> tuple[int, int | None]:
    """Return the places of a table's texts and, if it has them, of their ids."""
    docid = None
    if docid_field is not None or table.has("doc_id"):
        docid = _place(table, "doc_id" if docid_field is None else docid_field, "docid_field")
    if text_field is None:
        return _text_place(table, docid), docid
    return _place(table, text_field, "text_field"), docid


def texts_in(table: Table, text_field: Field, docid_field: Field) -> pd.DataFrame:
    """Return a table's `doc_id` if it has one, its `text`, and its docvars."""
    file, (text, docid) = table.file, text_columns(table, text_field, docid_field)
    if not len(texts := _texts(table, text)):
        raise ValueError(f"{file} has a header but no rows")
    columns = {}
    if docid is not None:
        columns["doc_id"] = ids = cells.trimmed(table.column(docid))
        if (missing := ids.array.isna()).any():
            raise ValueError(
                f"{file}: row {int(missing.argmax()) + 1} below the header has no "
                f'"{table.header[docid]}": fill it in'
            )
    columns["text"] = texts
    others = [i for i in range(len(table.header)) if i not in (text, docid)]
    each: Any = threaded_map if len(texts) >= _WORTH_THREADS else map
    names = distinct_names([table.header[i] for i in others], ["doc_id", "text"])
    columns.update(zip(names, each(table.values, others), strict=True))
    return cells.side_by_side(columns)


def _place(table: Table, field: str | int, option: str) -> int:
    if isinstance(field, str):
        return table.find(field, option)
    return check.integer(option, field, 1, len(table.header)) - 1


def _text_place(table: Table, docid: int | None) -> int:
    if not table.has(_TEXT):
        places = (i for i in range(len(table.header)) if i != docid)
        wordy = [i for i in places if _holds_words(table.values(i))]
        if len(wordy) == 1 and table.values(wordy[0]).str.contains(r"[\s.!?]|[^\x00-\x7f]").any():
            if not _SENTENCE.search(name := table.header[wordy[0]]):
                return wordy[0]
            raise ValueError(
                worded(
                    t"{table.file} starts with {listing([name])}, which looks like a text: put a "
                    t'header such as "text" above it, or if it is one, name it with '
                    t"{arg('text_field')}"
                )
            )
    return table.find(_TEXT, "text_field")


def _holds_words(column: "pd.Series[Any]") -> bool:
    if pd.api.types.infer_dtype(column) not in ("string", "categorical"):
        return False
    return bool(cells.as_text(column).str.contains(r"[^-+\d\s.,:/]").any())


def _texts(table: Table, place: int) -> "pd.Series[Any]":
    column = table.column(place)
    if pd.api.types.infer_dtype(column) not in ("string", "categorical") and column.count():
        raise ValueError(
            worded(
                t'{table.file}: the column "{table.header[place]}" does not hold text: choose '
                t"one of {listing(table.header, 20)} with {arg('text_field')}"
            )
        )
    return cells.as_text(column)


def _combined(files: list[File], parts: list[str | pd.DataFrame], origin: Any) -> pd.DataFrame:
    """Put the files' documents in one table, and name those that have no id as R does."""
    if all(isinstance(part, str) for part in parts):
        doc_id, text = map(strings.from_python, (file_names(files), list(map(str, parts))))
        return pd.DataFrame({"doc_id": strings.to_column(doc_id), "text": strings.to_column(text)})
    result = stacked([pd.DataFrame({"text": [p]}) if isinstance(p, str) else p for p in parts])
    if len(parts) == 1 and result.columns[0] == "doc_id":
        return result
    ids = result.pop("doc_id") if "doc_id" in result else None
    if ids is None or ids.hasnans or not ids.is_unique:
        names = strings.from_python(file_names(files)).take(origin)
        if ids is not None and not ids.dropna().is_unique:
            ids = cells.as_series(names) + "/" + ids
        row = np.arange(len(origin)) - np.searchsorted(origin, origin) + 1
        numbered = strings.paste(names, row, separator=".")
        made = cells.as_series(pc.if_else(np.bincount(origin)[origin] > 1, numbered, names))
        ids = made if ids is None else ids.fillna(made)
    result.insert(0, "doc_id", ids)
    return result


def file_names(files: list[File]) -> list[str]:
    """Name files by as much of their paths as tells them apart."""
    names = [printable(file.path.name) for file in files]
    if len(set(names)) == len(names):
        return names
    paths = [Path(file.path).absolute() for file in files]
    levels = zip(*(path.parent.parts for path in paths), strict=False)
    shared = len(list(takewhile(lambda folders: len(set(folders)) == 1, levels)))
    return [printable("/".join(path.parts[shared:])) for path in paths]
