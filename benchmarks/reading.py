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
    frame.to_stata(path, version=118, write_index=False, convert_strl=["text"])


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
    sentences = ps.convert(ps.corpus_reshape(speeches))
    whole = ps.convert(speeches)
    rows = []
    for shape, frame in ("speeches", whole), ("sentences", sentences):
        for kind, (save, pandas, arrow) in FORMATS.items():
            # Excel's cells and SPSS's variables are too short for the longest texts.
            limit = {"xlsx": 32_000, "sav": 32_000 if shape == "speeches" else 250}.get(kind)
            part = frame[frame["text"].str.encode("utf-8").str.len() < limit] if limit else frame
            if kind == "folder" and shape == "sentences":
                part = part[:10_000]
            path = setup.scratch / f"{shape}.{kind}"
            if not path.exists():
                save(part.sort_values("doc_id") if kind == "folder" else part, path)
            words = [sorted(read(path)["text"].str.strip()) for read in (ps.readtext, pandas)]
            agree(len(words[0]) == len(words[1]) == len(part), f"the rows of {path.name}")
            agree(words[0] == sorted(part["text"].str.strip()), f"the texts of {path.name}")
            readers = {"ours": ps.readtext, "pandas": pandas} | ({"arrow": arrow} if arrow else {})
            times = setup.medians(**{k: partial(_timed, read, path) for k, read in readers.items()})
            ours, *bare = (figures["seconds"] for figures in times.values())
            shown = [cell for s in bare for cell in (f"{s:.3f}", ours / s)] + [""] * 2
            rows.append([kind, f"{len(part):,} {shape}", f"{ours:.3f}", *shown[:4]])
    header = ["format", "rows", "readtext", "pandas", "ratio", "pyarrow", "ratio"]
    table("Reading, in seconds. A ratio is readtext's time over the other's", header, rows)


def _timed(read: Reader, path: Path) -> Figures:
    started = time.perf_counter()
    read(path)
    return {"seconds": time.perf_counter() - started}
