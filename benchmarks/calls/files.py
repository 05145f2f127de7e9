"""R's files, live R, convert(), and the files of dictionaries, tables and contexts.

R needs the package tm. Live R is timed only if POLISEMI_RPY2_PYTHON names a Python that has
polisemi and rpy2, or if this one has.
"""

import lzma
import os
import sys
from collections.abc import Callable
from importlib.util import find_spec
from pathlib import Path
from typing import Any
from xml.sax.saxutils import quoteattr

import pandas as pd

import polisemi as ps
from benchmarks.calls import Call, alone, beside_r
from benchmarks.corpora import INPUTS

RPY2_PYTHON = os.environ.get("POLISEMI_RPY2_PYTHON") or (find_spec("rpy2") and sys.executable)
LIVE_JOB = Path(__file__).parents[1] / "jobs" / "live.py"
RECORD = Path(__file__).parents[2] / "tests" / "r" / "scripts" / "ported" / "study.record"

_SIZES = ("short", "un", "un10")
_BUT_TENFOLD = tuple(name for name in INPUTS if name != "un10")  # for what takes gigabytes there
_DICTIONARIES = ("un", "ja", "ru", "patterns")


def saved_as(write: Callable[[Any, Path], Any], x: Any, path: Path, **options: Any) -> str:
    write(x, path, **options)
    return str(path)


def write_port(code: str, path: Path) -> None:
    path.write_text(code, "utf-8")


def write_seeds(keys: dict[str, list[str]], path: Path) -> None:
    """Write a flat dictionary in the format that the extension stands for."""
    pairs = [(key, word) for key, words in keys.items() for word in words]
    if path.suffix == ".dic":
        numbers = {key: i for i, key in enumerate(keys, 1)}
        lines = ["%", *(f"{i}\t{key}" for key, i in numbers.items()), "%"]
        lines += [f"{word}\t{numbers[key]}" for key, word in pairs]
    elif path.suffix == ".csv":
        lines = ["topic,word", *(f'{key},"{word}"' for key, word in pairs)]
    else:
        opening, entry, closing = {
            ".cat": ("{}", "\t{} (1)", ""),
            ".lc3": ("+{}", "{}", ""),
            ".ykd": ("<cnode name={}>", "<pnode name={}/>", "</cnode>"),
        }[path.suffix]
        spelt = quoteattr if path.suffix == ".ykd" else str
        lines = []
        for key, words in keys.items():
            lines += [opening.format(spelt(key)), *map(entry.format, map(spelt, words)), closing]
        if path.suffix == ".ykd":
            lines = ['<dictionary><cnode name="all">', *lines, "</cnode></dictionary>"]
    path.write_text("\n".join([*filter(None, lines), ""]), "utf-8")


def write_one_block(x: Any, path: Path) -> None:
    """Save with xz as R does, which only one thread can read."""
    ps.write_rds(x, path, compress=False)
    path.write_bytes(lzma.compress(path.read_bytes(), check=lzma.CHECK_CRC32))


def write_texts(table: pd.DataFrame, path: Path) -> None:
    path.mkdir(exist_ok=True)
    for doc_id, text in zip(table.doc_id, table.text, strict=True):
        (path / f"{doc_id}.txt").write_text(text, "utf-8")


def read_texts(path: str) -> pd.DataFrame:
    files = sorted(Path(path).iterdir())
    texts = [file.read_text("utf-8") for file in files]
    return pd.DataFrame({"doc_id": [file.name for file in files], "text": texts})


def write_labelled(table: pd.DataFrame, path: Path) -> None:
    import pyreadstat

    (pyreadstat.write_dta if path.suffix == ".dta" else pyreadstat.write_sav)(table, path)


def short_rows(sentences: ps.Corpus) -> pd.DataFrame:
    """Return a few rows that fit the cells of Excel, Stata and SPSS."""
    table = ps.convert(sentences[: max(len(sentences) // 100, 1000)])
    return table[table.text.str.encode("utf-8").str.len() < 250]


_PACKED = {"none": "words", "gzip": "some", "bzip2": "some"}
_SEED_FILES = ("dic", "cat", "ykd", "lc3", "csv")
_REAL_DICTIONARIES = ("newsmap_english.yml", "mfd2.0.dic", "RID.CAT", "laver-garry.ykd")
# For each file: the table, how it is written and with what options, and pandas' call.
_TABLES = {
    "speeches.csv": ("frame", "pd.DataFrame.to_csv", "index=False", "read_csv({})"),
    "sentences.csv": ("unit_rows", "pd.DataFrame.to_csv", "index=False", "read_csv({})"),
    "sentences.tsv": (
        "unit_rows",
        "pd.DataFrame.to_csv",
        "index=False, sep='\t'",
        "read_table({})",
    ),
    "sentences.parquet": ("unit_rows", "pd.DataFrame.to_parquet", "", "read_parquet({})"),
    "some.json": ("some_rows", "pd.DataFrame.to_json", "orient='records'", "read_json({})"),
    "some.jsonl": (
        *("some_rows", "pd.DataFrame.to_json", "orient='records', lines=True"),
        "read_json({}, lines=True)",
    ),
    "few.xlsx": ("few_rows", "write_table", "", "read_excel({}, engine='calamine')"),
    "few.dta": ("few_rows", "write_labelled", "", "read_stata({})"),
    "few.sav": ("few_rows", "write_labelled", "", "read_spss({})"),
}


def _name(file: str) -> str:
    return file.replace(".", "_")


OBJECTS = {
    "unit_rows": "convert(units)",
    "some_rows": "tenth(unit_rows)",
    "few_rows": "short_rows(sentences)",
    "narrow_x": "few_x[:, :3000]",
    "rds_xz": "saved_as(write_one_block, some[:20_000], folder / 'saved.xz')",
    "some_copy": "read_rds(rds_gzip)",
    "x_copy": "read_rds(rds_x)",
    "rds_x": "saved_as(write_rds, x, folder / 'saved_x.rds', compress=False)",
    "rds_few": "saved_as(write_rds, few, folder / 'saved_few.rds')",
    "rds_rows": "saved_as(write_rds, few_rows, folder / 'saved_rows.rds')",
    "rdata_file": "saved_as(write_rdata, {'counts': dfm_some}, folder / 'saved.RData')",
    "scratch_file": "str(folder / 'written')",
    "text_folder": "saved_as(write_texts, convert(few[:500]), folder / 'text_files')",
    "refit_y": "dfm(tokens_lookup(some, seeds))",
    "saved_newsmap": "textmodel_newsmap(dfm_some, refit_y)",
    "saved_lda": "textmodel_lda(tenth(dfm_some), 6, max_iter=100, seed=1)",
    "port_file": "saved_as(write_port, 'n_docs = 6', folder / 'port.py')",
    "port_record": repr(str(RECORD)),
    "cross_table": "formal_context(dfm_weight(top_x, 'boolean')[:, :50])",
    "cross_lattice": "concept_lattice(dfm_weight(top_x, 'boolean')[:, -6:])",
    "cross_cxt": "saved_as(write_cxt, cross_table, folder / 'cross.cxt')",
    "cross_csv": "saved_as(write_context, cross_table, folder / 'cross.csv')",
    **{
        f"rds_{how}": f"saved_as(write_rds, {x}, folder / 'saved.{how}', compress='{how}')"
        for how, x in _PACKED.items()
    },
    **{
        f"seeds_{kind}": f"saved_as(write_seeds, seed_lists, folder / 'saved_seeds.{kind}')"
        for kind in _SEED_FILES
    },
    **{
        _name(file): f"saved_as({write}, {table}, folder / 'saved_{file}', {options})"
        for file, (table, write, options, _) in _TABLES.items()
    },
}


def _saving(x: str, how: str, **options: Any) -> Call:
    in_r = "FALSE" if how == "none" else f'"{how}"'
    return Call(
        f'write_rds({x}, scratch_file, compress="{how}")',
        r=f"saveRDS({x}, scratch_file, compress={in_r})",
        label=f"write_rds({x}, {how})",
        **options,
    )


def _live(job: str, label: str) -> Call:
    code = f"run(RPY2_PYTHON, LIVE_JOB, '{job}', '{{}}', folder / 'speeches.parquet')"
    peer = f"rpy2: {code.format('rpy2')}"
    return Call(
        code.format("polisemi"),
        peer=peer,
        label=f"{label}, in a script",
        inputs=("un",) if RPY2_PYTHON else (),
    )


CALLS = [
    *(_saving(x, "none") for x in ("words", "x", "units")),
    _saving("few", "gzip"),
    _saving("some", "gzip"),
    _saving("some", "bzip2", inputs=_SIZES),
    _saving("some", "xz", inputs=_SIZES[:2]),
    Call(
        "write_rdata({'dfm_some': dfm_some}, scratch_file)",
        r="save(dfm_some, file=scratch_file)",
        label="write_rdata(dfm_some)",
    ),
    *(
        Call(f"read_rds(rds_{name})", r=f"readRDS(rds_{name})", inputs=inputs)
        for names, inputs in [("none x few rows gzip", tuple(INPUTS)), ("bzip2 xz", _SIZES)]
        for name in names.split()
    ),
    Call("read_rdata(rdata_file)", r="load(rdata_file, new.env())", agrees=False),
    Call("compare(x, x_copy)", r="all.equal(x, x_copy)", agrees=False, inputs=_BUT_TENFOLD),
    Call("compare(some, some_copy)", r="all.equal(some, some_copy)", agrees=False),
    *alone("""
        verify(saved_newsmap, y=refit_y)
        verify(saved_lda)
    """),
    Call("assert_port_equals(port_file, port_record)", inputs=("short",)),
    _live("table", "to_r and from_r"),
    _live("data", "r_data and r_converter"),
    *beside_r("""
        convert(units, "data.frame")
        convert(few, "json")
        convert(top_x, "data.frame")
        convert(top_x, "matrix")
        convert(top_x, "austin")
        convert(dfm_some, "lda")
        convert(dfm_some, "stm")
    """),
    *beside_r(
        """
        convert(dfm_some, "tm")
        convert(dfm_some, "topicmodels")
        """,
        agrees=False,
    ),
    *alone("""
        convert(top_x, "lsa")
        convert(x, "scipy")
        convert(x, "arrow")
        convert(x, "gensim")
    """),
    Call(
        'convert(narrow_x, "pandas")',
        peer="pandas: pd.DataFrame.sparse.from_spmatrix(narrow_x.matrix).fillna(0)",
        agrees=False,
        inputs=("short", "un"),
    ),
    Call(
        "dictionary(file=folder / 'seeds.yml')",
        r="dictionary(file=file.path(folder, 'seeds.yml'))",
        inputs=_DICTIONARIES,
    ),
    *beside_r(
        "\n".join(f"dictionary(file=seeds_{kind})" for kind in _SEED_FILES[:-1]),
        inputs=("short", "patterns"),
    ),
    Call("dictionary(file=seeds_csv)", inputs=("short", *_DICTIONARIES)),
    *(
        Call(
            f"dictionary(file=data / 'dictionaries' / '{file}')",
            r=f"dictionary(file=file.path(data, 'dictionaries', '{file}'))",
            label=f"dictionary(file={file})",
            inputs=("short",),
        )
        for file in _REAL_DICTIONARIES
    ),
    *(
        Call(
            f"readtext({_name(file)})",
            peer=f"pandas: pd.{read.format(_name(file))}",
            inputs=_BUT_TENFOLD if file.startswith("sentences") else tuple(INPUTS),
        )
        for file, (*_, read) in _TABLES.items()
    ),
    Call("readtext(text_folder)", peer="pathlib: read_texts(text_folder)"),
    Call(
        "read_table(sentences_csv)", peer="pandas: pd.read_csv(sentences_csv)", inputs=_BUT_TENFOLD
    ),
    *(
        Call(
            f"write_table({table}, folder / 'written.{kind}')",
            peer=f"pandas: {table}.to_{method}(folder / 'written.{kind}', index=False)",
            label=f"write_table({table}, {kind})",
        )
        for table, kind, method in [
            ("some_rows", "csv", "csv"),
            ("some_rows", "parquet", "parquet"),
            ("few_rows", "xlsx", "excel"),
        ]
    ),
    *alone("""
        read_cxt(cross_cxt)
        read_context(cross_csv)
        write_cxt(cross_table, scratch_file)
        write_context(cross_table, folder / 'written.csv')
        write_lattice(cross_lattice, folder / 'written.csv')
        write_lattice(cross_lattice, folder / 'written.dot')
    """),
]
