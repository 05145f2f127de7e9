"""Docvars from the names of files, and from a table joined by key."""

from collections.abc import Mapping, Sequence
from typing import Any

import pandas as pd

from polisemi.frames.tables import index_as_columns
from polisemi.interface import check
from polisemi.interface.messages import arg, listing, plural, suggestion, warn, worded
from polisemi.io.sources import one_file
from polisemi.io.tables import cells
from polisemi.io.tables.header import distinct_names, header_key, places
from polisemi.io.tables.read import load_table
from polisemi.patterns.icu_regex import compile_icu
from polisemi.storage.files import PathLike
from polisemi.text import strings

_FILE_COLUMN = ("doc_id", "file", "filename")


def from_names(names: list[str], dvsep: str, docvarnames: list[str] | None) -> pd.DataFrame:
    """Cut each name at the regular expression `dvsep`, and return a column for each part."""
    separator = compile_icu(dvsep)
    parts = [separator.sub("\0", name).removesuffix("\0").split("\0") for name in names]
    count = len(parts[0])
    for name, own in zip(names, parts, strict=True):
        if len(own) != count:
            raise ValueError(
                worded(
                    t'"{names[0]}" has {plural(count, "part")} between "{dvsep}", but "{name}" has '
                    t"{len(own)}: rename the files, or change {arg('dvsep')}"
                )
            )
    labels = list(docvarnames or [])
    if len(labels) > count or len(set(labels)) < len(labels):
        raise ValueError(
            worded(
                t"{arg('docvarnames')} names the parts of file names, so it takes at most "
                t"{plural(count, 'different name')}, for {listing(parts[0])}, got "
                t"{listing(labels)}: change them, or {arg('dvsep')}"
            )
        )
    if docvarnames is not None and len(labels) < count:
        named = f"{len(labels)} of the {count} parts of {listing(names[:1])}"
        warn(worded(t"{arg('docvarnames')} names only {named}"))
    labels += [f"docvar{i + 1}" for i in range(len(labels), count)]
    columns = (cells.as_series(strings.from_python(column)) for column in zip(*parts, strict=True))
    # The 01 of GBR_01_1946.txt is only there to sort the files.
    values = [cells.typed(column, keep_codes=False) for column in columns]
    return pd.DataFrame(dict(zip(labels, values, strict=True)))


def joined(
    texts: pd.DataFrame, docvars: PathLike | pd.DataFrame, by: Any, encoding: str
) -> pd.DataFrame:
    """Add the columns of the row of `docvars` that has each document's key."""
    pairs = (
        dict(by)
        if isinstance(by, Mapping)
        else {n: n for n in check.texts("by", [] if by is None else by)}
    )
    own = [name for name in texts.columns if name != "text"]
    table, label = _table(docvars, list(pairs.values()) or own, encoding)
    theirs = list(table.columns)
    keys = {_column(own, a, "the texts"): _column(theirs, b, label) for a, b in pairs.items()}
    keys = keys or _shared(own, theirs, label)
    left, right = _keys(texts, table, keys)
    found = left.isin(right[right.notna()])
    if not found.any():
        raise ValueError(
            worded(
                t"no row of {label} matches a document: the documents have {_shown(left)} in "
                t"{listing(keys)}, and the table has {_shown(right)} in {listing(keys.values())}. "
                t"Name other columns with {arg('by', ...)}, from {listing(theirs, 20)}"
            )
        )
    if not found.all():
        absent = texts["doc_id"][~found].tolist()
        warn(f"{label} has no row for {plural(len(absent), 'document')}: {listing(absent, 3)}")
    rest = table.drop(columns=list(keys.values())).set_axis(right)[
        right.isin(left[found]).to_numpy()
    ]
    rest = _one_row_each(rest, label)
    rest = (rest if found.all() else cells.nullable(rest)).reindex(left)
    names = distinct_names(map(str, rest.columns), texts.columns)
    return pd.concat([texts, rest.set_axis(names, axis=1).set_axis(texts.index)], axis=1)


def _table(
    docvars: PathLike | pd.DataFrame, wanted: Sequence[str], encoding: str
) -> tuple[pd.DataFrame, str]:
    if isinstance(docvars, pd.DataFrame):
        named = any(docvars.index.names)
        frame = index_as_columns(docvars) if named else docvars.reset_index(drop=True)
        return frame.rename(columns=str), "the table of docvars"
    table = load_table(one_file(docvars), wanted, encoding=encoding)
    return table.typed(), str(table.file)


def _column(names: list[str], name: str, where: str) -> str:
    if not (found := places(names, check.text("a key", name))):
        raise ValueError(f'the key "{name}" is not a column of {where}: {suggestion(name, names)}')
    return names[found[0]]


def _shared(own: list[str], theirs: list[str], label: str) -> dict[str, str]:
    if found := places(theirs, _FILE_COLUMN):
        return {"doc_id": theirs[found[0]]}
    spelt = {header_key(name): name for name in theirs}
    if shared := {name: spelt[header_key(name)] for name in own if header_key(name) in spelt}:
        return shared
    raise ValueError(
        worded(
            t"the texts have the columns {listing(own)}, and {label} has {listing(theirs, 20)}: "
            t"name those to match with {arg('by', ...)}"
        )
    )


def _keys(
    texts: pd.DataFrame, table: pd.DataFrame, keys: dict[str, str]
) -> tuple["pd.Series[Any]", "pd.Series[Any]"]:
    """Spell the key of each document, and of each row, as one string."""
    sides: list[list[Any]] = [[], []]
    for a, b in keys.items():
        left, right = (cells.trimmed(c).str.normalize("NFC") for c in (texts[a], table[b]))
        if texts[a].dtype.kind in "iuf" or table[b].dtype.kind in "iuf":  # so 01 is 1
            left, right = (
                side.str.replace(r"^0+(\d)", r"\1", regex=True) for side in (left, right)
            )
        if a == "doc_id":  # a table may name files without their folders or extensions
            for pattern in (r"\.\w+$", r"^.*/", r"^.*/|\.\w+$"):
                shorter = left.str.replace(pattern, "", regex=True)
                left = shorter if shorter.isin(right).sum() > left.isin(right).sum() else left
        sides[0].append(left)
        sides[1].append(right)
    left, right = (side[0].str.cat(side[1:], sep=" | ") if side[1:] else side[0] for side in sides)
    return left, right


def _shown(keys: "pd.Series[Any]") -> str:
    return listing(keys.dropna().unique()[:2]) or "nothing"


def _one_row_each(rows: pd.DataFrame, label: str) -> pd.DataFrame:
    """Merge the rows of one key. Where they disagree, no value is known."""
    if rows.index.is_unique:
        return rows
    groups = rows.groupby(level=0)
    clashes = groups.nunique() > 1
    if (keys := clashes.index[clashes.any(axis=1)]).size:
        warn(
            f"{label} has rows that disagree for {listing(keys, 3)}, so "
            f"{listing(clashes.columns[clashes.any()])} are missing there: keep one row for each"
        )
    return groups.first().mask(clashes)
