"""Reading a corpus from a table or from text files."""

import os
from pathlib import Path

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from polisemi._corpus.create import corpus
from polisemi._corpus.object import Corpus
from polisemi.core.files import PathLike, existing, read_text
from polisemi.core.messages import listing
from polisemi.core.progress import progress
from polisemi.core.tables import index_as_columns
from polisemi.io.delimited import header_key, read_delimited


def read_corpus(
    source: PathLike,
    *,
    text_field: str = "text",
    docid_field: str | None = None,
    encoding: str = "utf-8",
) -> Corpus:
    """Return the texts in a CSV or Parquet table, a text file, or a folder of text files."""
    path = existing(source)
    suffix = path.suffix.lower()
    if path.is_dir() and suffix != ".parquet":
        return _from_files(path, _text_files(path), encoding)
    if suffix == ".txt":
        return _from_files(path.parent, [path], encoding)
    if suffix in (".csv", ".tsv"):
        table = read_delimited(path, text_field, encoding)
    elif suffix in (".parquet", ".pq"):
        table = _read_parquet(path)
    else:
        raise ValueError(
            f"cannot read {path}: give a .csv, .tsv, .parquet or .txt file, or a folder"
        )
    return _from_table(path, table, text_field, docid_field)


def _text_files(folder: Path) -> list[Path]:
    files = [
        path
        for path in folder.rglob("*")
        if path.suffix.lower() == ".txt"
        and path.is_file()
        and not any(part.startswith((".", "~$")) for part in path.relative_to(folder).parts)
    ]
    if not files:
        raise ValueError(
            f"the folder {folder} has no .txt files: for a table, name the file itself"
        )
    return sorted(files, key=Path.as_posix)


def _from_files(folder: Path, files: list[Path], encoding: str) -> Corpus:
    texts = {}
    with progress("Reading files", len(files)) as advance:
        for path in files:
            name = path.relative_to(folder).as_posix()  # whose bytes may not be UTF-8
            texts[os.fsencode(name).decode("utf-8", "backslashreplace")] = read_text(path, encoding)
            advance(1)
    return corpus(texts)


def _read_parquet(path: Path) -> pd.DataFrame:
    try:
        stored = pq.read_table(path)
        stored.validate(full=True)  # the reader does not check UTF-8
        table: pd.DataFrame = stored.to_pandas(integer_object_nulls=True)
    except (pa.ArrowException, OSError) as error:
        raise ValueError(f"{path} is not a valid Parquet file ({error}): export it again") from None
    return index_as_columns(table) if any(table.index.names) else table


def _from_table(
    path: Path, table: pd.DataFrame, text_field: str, docid_field: str | None
) -> Corpus:
    if table.columns.empty:
        raise ValueError(f"{path} is empty")
    text = _column(path, table, text_field, "--text-field")
    if table.empty:
        raise ValueError(f"{path} has a header but no rows")
    if docid_field is None and "doc_id" not in map(header_key, table.columns):
        return corpus(table, text_field=text)
    docid = _column(path, table, docid_field or "doc_id", "--docid-field")
    if table[docid].hasnans:
        row = int(table[docid].isna().to_numpy().argmax()) + 1
        raise ValueError(f'{path}: row {row} below the header has no "{docid}": fill it in')
    if len(repeated := table[docid][table[docid].duplicated()].unique()):
        raise ValueError(
            f'{path}: the column "{docid}" repeats {listing(repeated)}. Give each row its own id, '
            "name another column with --docid-field, or rename this one to keep it as a docvar"
        )
    return corpus(table, text_field=text, docid_field=docid)


def _column(path: Path, table: pd.DataFrame, name: str, option: str) -> str:
    """Find a column, whatever the case and spacing of its name."""
    found = [column for column in table.columns if column == name]
    found = found or [column for column in table.columns if header_key(column) == header_key(name)]
    if len(found) != 1:
        problem = f'{"several columns" if found else "no column"} named "{name}"'
        choices = listing(found or table.columns, 20)
        raise ValueError(f"{path} has {problem}: choose one of {choices} with {option}")
    return str(found[0])
