"""dictionary(), which adds the reading of files to the making of dictionaries."""

import json
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from pkgutil import resolve_name
from typing import Any, Literal

from polisemi._tokens import dictionary as making
from polisemi.interface import check
from polisemi.interface.calls import public
from polisemi.interface.messages import arg, if_possible, listing, worded
from polisemi.interface.r_lists import RList, named_items
from polisemi.interface.types import Levels
from polisemi.patterns.dictionary import Dictionary
from polisemi.patterns.entries import Entry, parse
from polisemi.storage.files import PathLike, existing, read_text

type Format = Literal["YAML", "LIWC", "wordstat", "yoshikoder", "lexicoder"]
type Layout = Literal["columns", "rows", "cross", "valence"]  # of a table

# The module and the function for each format. A call loads only the one it needs.
_READERS = {
    "YAML": "yaml_format:read_yaml",
    "LIWC": "line_formats:read_liwc",
    "wordstat": "line_formats:read_wordstat",
    "yoshikoder": "yoshikoder_format:read_yoshikoder",
    "lexicoder": "line_formats:read_lexicoder",
}
_EXTENSIONS = {
    ".yml": "YAML",
    ".yaml": "YAML",
    ".dic": "LIWC",
    ".cat": "wordstat",
    ".ykd": "yoshikoder",
    ".lcd": "yoshikoder",
    ".lc3": "lexicoder",
}


@public
def dictionary(
    x: Mapping[str, Any] | RList | None = None,
    *,
    file: PathLike | None = None,
    format: Format | Layout | str | None = None,
    separator: str = " ",
    tolower: bool = True,
    tokenize: bool = False,
    levels: Levels = None,
    encoding: str = "utf-8",
    sheet: str | int | None = None,
) -> Dictionary:
    """Return a Dictionary of keys and patterns. R: `dictionary()`.

    Args:
        x: A dict whose values are patterns, lists of patterns, or further dicts.
        file: A file to read instead.
        format: "YAML" (.yml), "LIWC" (.dic), "wordstat" (.cat), "yoshikoder" (.ykd or .lcd,
            zipped or not) or "lexicoder" (.lc3). By default the file's extension decides, which
            may also be .dicx, .json, .rds, or that of a table such as .csv or .xlsx. Where a
            table's header leaves its layout in doubt, name that: "columns" has a column for each
            topic, "rows" has the topics in its first column, and "cross" has the words there,
            with a mark under each of their topics. "valence" has words and their weights, for
            `textstat_valence()`.
        separator: What stands between the words of a pattern in `x`.
        tolower: Lower the case of patterns. Keys keep theirs.
        tokenize: Split each pattern into words as `tokens()` would, for scripts with no spaces.
        levels: The levels of keys to keep, from 1. By default all.
        encoding: The file's encoding.
        sheet: A workbook's sheet, by name or from 1.

    >>> ps.dictionary({"economy": ["Tax*", "free trade"], "war": "arm*"})
    Dictionary object with 2 key entries.
    - [economy]:
      - tax*, free trade
    - [war]:
      - arm*
    """
    source: Mapping[str, Any] | RList | Entry
    if file is None:
        if format is not None or encoding != "utf-8" or sheet is not None:
            raise ValueError("format and encoding describe a file: pass file=, or leave them out")
        if not isinstance(x, Mapping | RList):
            raise TypeError(f"x must be a dict, got {check.shown(x)}: to read a file, pass file=")
        source = x
    elif x is None:
        source = _read(existing(file), format, encoding, sheet)
    else:
        raise ValueError("pass either x or file, not both")
    made = making.dictionary(
        source, separator=separator, tolower=tolower, tokenize=tokenize, levels=levels
    )
    if file is None or not isinstance(source, Dictionary):
        return made
    kept = {k: v for k, v in source.metadata.object.items() if k in ("polarity", "valence")}
    return replace(made, metadata=made.metadata.with_settings(**kept))


def _read(
    path: Path, format: str | None, encoding: str, sheet: str | int | None
) -> Entry | Dictionary:
    if path.is_dir():
        raise IsADirectoryError(f"{path} is a folder: pass the dictionary's own file")
    suffix = path.suffix.lower()
    if suffix in (*_EXTENSIONS, ".rds", ".json"):
        check.unused("except with a workbook", sheet=sheet is not None)
    known = {name.lower(): name for name in (*_READERS, *check.literals(Layout))}
    given = _EXTENSIONS.get(suffix) if format is None else known.get(str(format).lower(), format)
    if suffix == ".dicx" and given in (None, "LIWC"):
        given = "cross"
    if given is not None and check.choice("format", given, list(known.values())) in _READERS:
        reader = _READERS[given]
        entry: Entry = resolve_name(f"polisemi.io.dictionaries.{reader}")(path, encoding)
        return entry

    from polisemi.io.dictionaries.layouts import is_table
    from polisemi.io.dictionaries.tables import read_seed_table
    from polisemi.io.tables.read import TABLE_SUFFIXES

    if suffix not in (*TABLE_SUFFIXES, ".dicx", ".txt"):
        raise ValueError(
            worded(
                t"cannot tell the format of the dictionary {path} from its extension: "
                t"use {listing([*_EXTENSIONS, '.dicx', '.csv', '.xlsx'], 10)}"
                t"{if_possible(t', or pass {arg("format", ...)}')}"
            )
        )
    stored = None if given else _stored_object(path, encoding)
    if isinstance(stored, Dictionary):
        return stored
    if named_items(stored) is None or (isinstance(stored, dict) and is_table(stored)):
        stored = read_seed_table(path, given, encoding, sheet)
    return stored if isinstance(stored, Dictionary) else parse(stored)


def _stored_object(path: Path, encoding: str) -> Any:
    """Return what a JSON or R file holds, which may be nested keys rather than a table."""
    if path.suffix.lower() == ".rds":
        from polisemi.r.files import read_rds

        return read_rds(path)
    if path.suffix.lower() == ".json":
        with suppress(json.JSONDecodeError, RecursionError):  # which the table reader explains
            return json.loads(read_text(path, encoding), parse_int=str, parse_float=str)
    return None
