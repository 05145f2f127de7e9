"""Reading the UN speeches in each format, beside the bare call of pandas or pyarrow."""

import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import pandas as pd
import pyarrow.csv
import pyarrow.json
import pyarrow.parquet
import pyreadstat

import polisemi as ps
from benchmarks.harness import Figures, Setup, agree, table

Reader = Callable[[Path], Any]


def _arrow_csv(separator: str) -> Reader:
    options = pyarrow.csv.ParseOptions(delimiter=separator, newlines_in_values=True)
    return lambda path: pyarrow.csv.read_csv(path, parse_options=options).to_pandas()


def _save_stata(frame: pd.DataFrame, path: Path) -> None:
    frame.to_stata(path, version=118, write_index=False)


def _save_texts(frame: pd.DataFrame, path: Path) -> None:
    path.mkdir()
    for name, text in zip(frame["doc_id"], frame["text"], strict=True):
        (path / f"{name}.txt").write_text(text, "utf-8")


def _read_texts(path: Path) -> pd.DataFrame:
    return pd.DataFrame({"text": [file.read_text("utf-8") for file in sorted(path.iterdir())]})


# How each format is saved, pandas' call, and pyarrow's.
FORMATS: dict[str, tuple[Callable[[pd.DataFrame, Path], Any], Reader, Reader | None]] = {
    "csv": (lambda frame, path: frame.to_csv(path, index=False), pd.read_csv, _arrow_csv(",")),
    "tsv": (
        lambda frame, path: frame.to_csv(path, sep="\t", index=False),
        pd.read_table,
        _arrow_csv("\t"),
    ),
    "parquet": (
        pd.DataFrame.to_parquet,
        pd.read_parquet,
        lambda path: pyarrow.parquet.read_table(path).to_pandas(),
    ),
    "json": (lambda frame, path: frame.to_json(path, orient="records"), pd.read_json, None),
    "jsonl": (
        lambda frame, path: frame.to_json(path, orient="records", lines=True),
        partial(pd.read_json, lines=True),
        lambda path: pyarrow.json.read_json(path).to_pandas(),
    ),
    "xlsx": (ps.write_table, partial(pd.read_excel, engine="calamine"), None),
    "dta": (_save_stata, pd.read_stata, None),
    "sav": (
        lambda frame, path: pyreadstat.write_sav(frame, path, row_compress=True),
        pd.read_spss,
        None,
    ),
    "folder": (_save_texts, _read_texts, None),
}


def run(setup: Setup) -> None:
    speeches = ps.corpus(pd.read_parquet(setup.speeches(2005, 2017)))
    shapes = {"speeches": speeches, "sentences": ps.corpus_reshape(speeches)}
    frames = {shape: ps.convert(texts).sort_values("doc_id") for shape, texts in shapes.items()}
    rows = (_row(setup, kind, shape, frames[shape]) for shape in frames for kind in FORMATS)
    header = ["format", "rows", "readtext", "pandas", "ratio", "pyarrow", "ratio"]
    table("Reading, in seconds. A ratio is readtext's time over the other's", header, rows)


def _row(setup: Setup, kind: str, shape: str, frame: pd.DataFrame) -> list[Any]:
    save, pandas, arrow = FORMATS[kind]
    if kind in ("xlsx", "dta", "sav", "folder"):  # whose cells are short, or which are slow to save
        sizes = frame["text"].str.encode("utf-8").str.len()
        frame = frame[sizes < (32_000 if shape == "speeches" else 250)][:30_000]
    if not (path := setup.scratch / f"{shape}.{kind}").exists():
        save(frame, path)
    texts = ps.readtext(path)["text"].str.strip()
    agree(sorted(texts) == sorted(frame["text"].str.strip()), f"the texts of {path.name}")
    readers = {"ours": ps.readtext, "pandas": pandas} | ({"arrow": arrow} if arrow else {})
    for read in readers.values():  # which also loads each library
        agree(len(read(path)) == len(frame), f"the rows of {path.name}")
    times = setup.medians(**{name: partial(_timed, read, path) for name, read in readers.items()})
    ours, *bare = (figures["seconds"] for figures in times.values())
    others = [cell for seconds in bare for cell in (f"{seconds:.3f}", ours / seconds)]
    return [kind, f"{len(frame):,} {shape}", f"{ours:.3f}", *[*others, "", ""][:4]]


def _timed(read: Reader, path: Path) -> Figures:
    started = time.perf_counter()
    read(path)
    return {"seconds": time.perf_counter() - started}
