"""evaluate_file(): a table of topics against its coded labels, which may be in another table."""

from contextlib import suppress
from itertools import chain
from pathlib import Path
from typing import Any

import pandas as pd

from polisemi.interface import check
from polisemi.interface.calls import public
from polisemi.interface.messages import arg, listing, plural, quietly, warn, worded
from polisemi.interface.types import OneOrMore
from polisemi.io.dictionaries.read import dictionary as dictionary_of
from polisemi.io.results import read_results, units_file
from polisemi.io.sheets import read_sheet
from polisemi.io.tables.cells import folded
from polisemi.io.tables.header import header_key
from polisemi.io.tables.read import read_table
from polisemi.methods.findings.codes import code_columns, read_codes
from polisemi.methods.findings.evaluation import evaluate_topics
from polisemi.methods.findings.keys import Key
from polisemi.methods.findings.refit import refit_topics
from polisemi.methods.seeds.baseline import keyword_baseline
from polisemi.methods.unit_table import unit_topics
from polisemi.patterns.dictionary import Dictionary, check_dictionary
from polisemi.rng.rstream import Seed
from polisemi.stats.coded import BLANKS, UnrelatedLabels, key_lists, likeliest_keys, means_none
from polisemi.stats.confusion import classes_of
from polisemi.stats.evaluation import Evaluation
from polisemi.storage.files import PathLike, as_path
from polisemi.storage.results import settings_of

_PLACES = ["segment", "text"]


@public
def evaluate_file(
    path: PathLike,
    labels: str | None = None,
    *,
    coded: OneOrMore[PathLike] | None = None,
    refit: bool = False,
    dictionary: Dictionary | None = None,
    prefix: str = "",
    topic_field: str = "topic",
    docid_field: str = "doc_id",
    resamples: int = 1000,
    seed: Seed = None,
    encoding: str = "utf-8",
    sheet: str | int | None = None,
) -> Evaluation:
    """Return `evaluate_topics()` of topics and labels in files, as `polisemi evaluate` does.

    A label that differs from a topic only in how it was typed counts as that topic. With seeds
    and texts, keyword matching is scored too.

    Args:
        path: A table of topics, or the folder to which a command wrote one.
        labels: The column of coded labels. A validation sheet needs none.
        coded: The table that has that column, if not `path`. It may be a sample, and is joined by
            whichever of doc_id, segment and text it has. Or a validation sheet, or a list of the
            coders' copies, whose units are weighted for the way in which they were drawn.
        refit: Score the topics of `refit_topics()` on that sheet.
        dictionary: The seeds. By default those that `polisemi classify` recorded beside `path`.
        prefix: Put this before each label, to make 6 the topic t6.
        topic_field: The column of predicted topics.
        docid_field: The column of documents.
        resamples: With `seed`, as in `evaluate_topics()`.
        encoding: With `sheet`, how to read the labels' file.

    >>> _ = (folder / "topics.csv").write_text("topic,code\\nwar,War\\ntax,war\\n")
    >>> print(ps.evaluate_file(folder / "topics.csv", "code").overall.estimate["accuracy"])
    0.5
    """
    source = units_file(as_path(path)) if as_path(path).is_dir() else Path(path)
    files = [] if coded is None else list(map(Path, check.vector(coded)))
    reading: dict[str, Any] = {"encoding": encoding, "sheet": sheet}
    if files and (
        labels is None or _has_keys(read_table(files[0], [labels], optional=["key"], **reading))
    ):
        codes = read_sheet(files, **reading)
        check.unused("with a validation sheet", prefix=prefix, docid_field=docid_field != "doc_id")
        units = read_results(path, topic_field=topic_field)
        options = {"resamples": resamples, "seed": seed}
        return _evaluate_sheet(units, codes, labels, refit, dictionary, source, options)
    if labels is None:
        raise ValueError(
            worded(
                t"name the column of coded labels with {arg('labels', ...)}, or a coded validation "
                t"sheet with {arg('coded', ...)}"
            )
        )
    check.unused("without a validation sheet", refit=refit)
    if files[1:]:
        raise ValueError("only copies of a validation sheet can be joined: name one coded table")
    other = files[0] if files else None
    rows = read_coded(
        source, other, labels, topic=topic_field, docid=docid_field, encoding=encoding, sheet=sheet
    )
    recorded, ignored = own_seeds(source, rows["topic"])
    seeds = recorded if dictionary is None else check_dictionary(dictionary)
    rows = as_topics(rows, seeds, check.text("prefix", prefix))
    topics = keywords = None
    if seeds is not None:
        keyed = likeliest_keys(seeds, [*rows["topic"].unique(), *rows["label"].unique()])
        topics = [key for key in keyed if key not in ignored]
        keywords = keyword_baseline(rows, keyed) if keyed and "text" in rows else None
    try:
        return evaluate_topics(
            rows["topic"],
            rows["label"],
            dictionary=topics,
            keywords=keywords,
            groups=rows.get("doc_id"),
            resamples=resamples,
            seed=seed,
        )
    except UnrelatedLabels as error:
        fix = worded(t"add what they lack with {arg('prefix', ...)}")
        raise ValueError(worded(t"{error}, or {fix}")) from None


def _has_keys(table: pd.DataFrame) -> bool:
    """Tell a validation sheet, whose figures would be biased if it were scored as it is."""
    return "key" in table and any(map(Key.read, table["key"].dropna()))


def _evaluate_sheet(
    units: pd.DataFrame,
    codes: pd.DataFrame,
    labels: str | None,
    refit: bool,
    seeds: Dictionary | None,
    source: Path,
    options: dict[str, Any],
) -> Evaluation:
    if labels is not None:
        found = [name for name in codes if header_key(name) == header_key(labels)]
        if not found:
            raise ValueError(f'the sheet has no column "{labels}", but {listing(codes.columns)}')
        codes = codes.drop(columns=code_columns(codes)).assign(code=codes[found[0]])
    topics = classes_of(units["topic"], unused=True)
    seeds = own_seeds(source, units["topic"])[0] if seeds is None else check_dictionary(seeds)
    keywords = None
    if seeds is not None and "text" in units and (keyed := likeliest_keys(seeds, topics)):
        with quietly():  # the evaluation has the same warnings
            rows = units.index[read_codes(unit_topics(units), codes).rows]
        keywords = keyword_baseline(units.loc[rows].assign(label=""), keyed).reindex(units.index)
    scored = refit_topics(units, codes) if refit else units
    return evaluate_topics(
        scored, codes, keywords=None if keywords is None else keywords.array, **options
    )


def read_coded(
    source: Path, coded: Path | None, labels: str, *, topic: str, docid: str, **reading: Any
) -> pd.DataFrame:
    """Return the topic and the label of each row of `source`, and its doc_id and text if any.

    `reading` has the options of `read_table()` for the file with the labels.
    """
    required, optional = ([], [docid]) if docid == "doc_id" else ([docid], [])
    if coded is None:
        if labels.strip().lower() == topic.lower():
            raise ValueError(
                f'"{labels}" is the column of predicted topics: name that of the coded labels, '
                f'which classify calls "{topic}_input" if the texts came with a "{topic}"'
            )
        table = read_table(
            source, [topic, labels, *required], optional=[*optional, "text"], **reading
        )
        return _renamed(table, topic=topic, label=labels, doc_id=docid, text="text")

    places = {name: name for name in _PLACES}
    topics = read_table(source, [topic, *required], optional=[*optional, *_PLACES])
    given = read_table(coded, [labels], optional=list({docid, "doc_id", *_PLACES}), **reading)
    topics = _renamed(topics, topic=topic, doc_id=docid, **places)
    given = _renamed(given, label=labels, doc_id=docid if docid in given else "doc_id", **places)
    return topics.assign(label=_joined(topics, given, source.name, coded.name))


def own_seeds(source: Path, topics: "pd.Series[str]") -> tuple[Dictionary | None, list[str]]:
    """Return the seeds and ignored keys that `polisemi classify` recorded beside these topics."""
    with suppress(ValueError, KeyError, TypeError):
        settings = settings_of(as_path(source))
        keyed = dictionary_of(settings["seed_words"]).flat(settings["level"])
        if topics.isin(keyed).any() or topics.isna().all():
            return dictionary_of(keyed), [key for key in settings.get("ignore", []) if key in keyed]
    return None, []


def as_topics(rows: pd.DataFrame, dictionary: Dictionary | None, prefix: str) -> pd.DataFrame:
    """Spell labels as the topics or keys from which they differ only in how they were typed."""
    keys = [] if dictionary is None else list(chain(*key_lists(dictionary)))
    # "NA" is also Namibia. It is a topic where the table leaves other cells empty.
    real = keys + (rows["topic"].dropna().unique().tolist() if rows["topic"].hasnans else [])
    blanks = [name for name in BLANKS if name not in real]
    topics, labels = (rows[name].mask(rows[name].isin(blanks)) for name in ("topic", "label"))
    names = pd.Series([*topics.dropna().unique(), *keys], dtype=str).drop_duplicates()
    names = names.set_axis(folded(_plain(names)))
    typed, plain = prefix + labels, prefix + _plain(labels)
    known = folded(plain).map(names[~names.index.duplicated(keep=False)]).astype(str)
    is_none = labels.isin(list(filter(means_none, labels.dropna().unique())))
    spelt = typed.where(typed.isin(names), known.fillna(labels.where(is_none, plain)))
    return rows.assign(topic=topics, label=spelt)


def _plain(column: "pd.Series[str]") -> "pd.Series[str]":
    """Undo what editors and spreadsheets do: other forms of a letter, and 6.0 for 6."""
    return column.str.normalize("NFKC").str.replace(r"^([0-9]+)\.0+$", r"\1", regex=True)


def _renamed(table: pd.DataFrame, **columns: str) -> pd.DataFrame:
    return pd.DataFrame({new: table[old] for new, old in columns.items() if old in table})


def _joined(topics: pd.DataFrame, given: pd.DataFrame, ours: str, theirs: str) -> Any:
    """Return the label of each row of `topics`, found by the columns that tell the rows apart."""
    shared = [name for name in ("doc_id", *_PLACES) if name in topics and name in given]
    keys = [name for name in shared if given.empty or given[name].notna().any()]
    if not {"doc_id", "text"} & set(keys):
        raise ValueError(
            f"{ours} and {theirs} share no column to join by: give {theirs} the doc_id and the "
            "segment, or the text, of each row"
        )
    left, right = _keys(topics, keys), _keys(given, keys).assign(label=given["label"])
    if "doc_id" in keys and "segment" not in keys:
        if "segment" in topics and not right.doc_id.isin(left.doc_id).any():
            left["doc_id"] += "." + topics["segment"]  # names such as "speech.3"
        parts = left[left.doc_id.duplicated(keep=False)]
        if len(parts) and right.doc_id.is_unique and not _matched(parts, right, keys).any():
            keys = ["doc_id"]  # the texts were coded whole, and classified in parts
    if "text" in keys and "segment" not in keys:  # equal texts are paired in order
        keys = [*keys, "nth"]
        left, right = (t.assign(nth=t.groupby(keys[:-1]).cumcount()) for t in (left, right))

    right = right.dropna(subset="label").drop_duplicates([*keys, "label"])
    if (repeated := right.duplicated(keys)).any():
        raise ValueError(
            f"{theirs} has several labels for {_named(right[repeated], keys)}: keep one each, or "
            "add a column segment or text that tells the rows apart"
        )
    if len(lost := right[~_matched(left, right, keys)]):
        by = " and ".join(key for key in keys if key != "nth")
        problem = f"{plural(len(lost), 'row')} of {theirs} that {ours} lacks, going by {by}"
        if len(lost) == len(right):
            raise ValueError(f"found only {problem}: {_named(lost, keys)}. Code the same units")
        warn(f"left out {problem}: {_named(lost, keys)}")
    labels = left.merge(right[[*keys, "label"]], how="left", on=keys)["label"]
    if keys == ["doc_id"] and left.doc_id[labels.notna().to_numpy()].duplicated().any():
        warn(
            f"{theirs} has one label for each document, so each of its rows is scored against that"
        )
    return labels.array


def _keys(table: pd.DataFrame, keys: list[str]) -> pd.DataFrame:
    found = pd.DataFrame({key: _plain(table[key].fillna("")) for key in keys})
    if "text" in keys:  # spreadsheets and sentence splitting both change white space
        found["text"] = found["text"].str.replace("[\\s\ufeff]+", "", regex=True)
        found["shown"] = table["text"].fillna("").str.slice(0, 30)
    return found


def _matched(left: pd.DataFrame, right: pd.DataFrame, keys: list[str]) -> Any:
    return pd.MultiIndex.from_frame(right[keys]).isin(pd.MultiIndex.from_frame(left[keys]))


def _named(rows: pd.DataFrame, keys: list[str]) -> str:
    columns = [{"text": "shown"}.get(key, key) for key in keys if key != "nth"]
    return listing([" ".join(row) for row in rows[columns].to_numpy()], 3)
