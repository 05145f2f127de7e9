"""read_results(): the table of units in a command's folder, or in a file."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import pandas as pd

from polisemi._corpus.create import corpus
from polisemi._corpus.group import corpus_group
from polisemi._corpus.object import Corpus
from polisemi.interface import check
from polisemi.interface.calls import public
from polisemi.interface.messages import arg, listing, suggestion, warn, worded
from polisemi.io.tables.cells import folded
from polisemi.io.tables.read import read_table
from polisemi.methods.spectrum.scopes import matching
from polisemi.methods.unit_table import has_topic, read_units, unit_table
from polisemi.stats.confusion import Labelling
from polisemi.storage.files import PathLike, as_path
from polisemi.storage.results import beside, scaled_in, settings_of, units_in

_PLACE = ["doc_id", "segment"]


@public
def read_results(
    path: PathLike,
    *,
    topic_field: str = "topic",
    topic: str | Sequence[str] | None = None,
    subset: str | None = None,
    groups: str | Sequence[str] = (),
    encoding: str = "utf-8",
    sheet: str | int | None = None,
) -> pd.DataFrame:
    """Return the table of units that a command wrote, for any function that takes such a table.

    From a folder it has every topic as a category, and the texts and scores that were saved. After
    `polisemi label` the topics are the labels' names, and those of one label are added up.

    Args:
        path: The folder of `polisemi classify`, `topics` or `label`, whatever its `--format`. Or a
            table with a column of topics, or a model in an RDS file.
        topic_field: The column of topics, which is renamed "topic".
        topic: Keep only the units that have this topic, or one of these.
        subset: Keep only those that meet this pandas query, such as "year > 1990".
        groups: Columns that must be there, and that name groups. Names in them that differ only in
            case or a final stop get their commonest spelling, as do the topics in a file.
        encoding: With `sheet`, as in `read_table()`.

    >>> _ = (folder / "coded.csv").write_text("Country;Topic\\nNA;war\\nUS;tax\\n")
    >>> ps.read_results(folder / "coded.csv", topic="war")
      Country topic
    0      NA   war
    """
    table = stored_units(path, topic_field, groups, encoding=encoding, sheet=sheet)
    if subset is not None:
        table = table[matching(table, "subset", subset)].reset_index(drop=True)
    if topic is not None:
        table = table[has_topic(table[topic_field], topic)].reset_index(drop=True)
    if table.empty:
        raise ValueError(f"{path} has no unit" + " that was asked for" * bool(subset or topic))
    return table.rename(columns={"topic": "topic_input"} | {topic_field: "topic"})


def stored_units(
    path: PathLike,
    topic_field: str,
    groups: str | Sequence[str],
    *,
    as_statements: bool = False,
    **reading: Any,
) -> pd.DataFrame:
    """Return all the units, with the topics under the name that they have.

    With `as_statements` they are what `spectrum()` takes from a model: passages are not added up,
    and whole texts, which would overflow a spreadsheet's cells, are left out.
    """
    source, groups = as_path(path), check.texts("groups", groups)
    file = units_file(source) if source.is_dir() else source
    of_model: Callable[[Any], pd.DataFrame] = unit_table
    if as_statements:  # every command imports this module, and few need a spectrum's
        from polisemi.methods.spectrum.build import statement_table

        of_model = partial(statement_table, topic=topic_field)
    is_cut = as_statements and file is not source and settings_of(file).get("unit") == "passages"
    model = beside(file, "model.rds") if is_cut and topic_field == "topic" else None
    if model or file.suffix.lower() == ".rds":
        table = _saved(model or file, of_model, **reading)
    else:
        wanted = [*groups, check.text("topic_field", topic_field), "doc_id", "text"]
        table = read_table(file, optional=list(dict.fromkeys(wanted)), **reading)
    if topic_field not in table:
        raise ValueError(
            worded(
                t'{file} has no column "{topic_field}": name that of the topics with '
                t"{arg('topic_field', ...)}, from {listing(table.columns, 24)}"
            )
        )
    if lacking := [name for name in groups if name not in table]:
        raise ValueError(
            f'{file} has no column "{lacking[0]}": {suggestion(lacking[0], table.columns)}'
        )
    if model:
        table = _labelled_in_order(table, file)
    elif source.is_dir():
        table = _with_the_rest(table, file, named=topic_field == "topic", texts=not as_statements)
    typed = [] if file.suffix.lower() == ".rds" else groups + [topic_field] * (file is source)
    return table.assign(**{name: one_spelling(table[name]) for name in typed})


def units_file(folder: Path) -> Path:
    """Return the table of topics in a folder of results."""
    if (file := units_in(folder)) is None:
        if scaled_in(folder):
            raise ValueError(
                f"{folder} has positions, and no topics: to check and correct those, run "
                "polisemi scale again with --coded"
            )
        raise ValueError(
            f"{folder} has no topics.csv that polisemi wrote: give the folder of classify, topics "
            "or label, or name a table"
        )
    return file


def results_corpus(table: pd.DataFrame, held: str | None, wanted: str | None) -> Corpus:
    """Return the texts in a table of `held` units: as they are, or joined to be cut anew."""
    if "text" not in table:
        raise ValueError("these results have no texts: run the command that made them again")
    if (scores := read_units(table).scores) is not None:
        table = table.drop(columns=scores.columns)
    table = table.drop(columns=["segment", "score"], errors="ignore").fillna({"text": ""})
    texts = corpus(table, unique_docnames=table["doc_id"].is_unique)
    if wanted == "rows" or table["doc_id"].is_unique:
        return texts
    if wanted == held and held in ("sentences", "paragraphs"):
        return replace(texts, metadata=texts.metadata.with_settings(unit=held))
    return corpus_group(texts, concatenator="\n\n" if held == "paragraphs" else " ")


def _saved(
    file: Path, of_model: Callable[[Any], pd.DataFrame], encoding: str, sheet: object
) -> pd.DataFrame:
    from polisemi.r.files import read_rds

    check.unused("with an RDS file", sheet=sheet, encoding=encoding != "utf-8")
    if isinstance(saved := read_rds(file), Labelling):
        return of_model(saved)
    return check.instance(file.name, saved, pd.DataFrame, "save a table of units, or a model")


def _with_the_rest(table: pd.DataFrame, file: Path, *, named: bool, texts: bool) -> pd.DataFrame:
    """Add what the other files of the same run say about the units and their topics."""
    scores = beside(file, f"scores{file.suffix}") or beside(file, "scores.parquet")
    for other, after in (
        (beside(file, "texts.parquet") if texts else None, "segment"),
        (scores, "score"),
    ):
        if other and {*_PLACE, after} <= set(table.columns):
            more = table[_PLACE].merge(
                read_table(other, ["doc_id"]), "left", _PLACE, validate="m:1"
            )
            table = _inserted(table, after, more.drop(columns=_PLACE))
    if not named or (terms := _topics_beside(file)) is None:
        return table
    topics = pd.unique(pd.concat([terms["topic"], table["topic"].dropna()]))
    table = table.assign(topic=pd.Categorical(table["topic"], topics))
    if "name" not in terms:
        return table
    names = {topic: topic for topic in topics} | dict(terms[["topic", "name"]].dropna().to_numpy())
    return _relabelled(table.drop(columns=["label", "name"], errors="ignore"), names)


def _labelled_in_order(table: pd.DataFrame, file: Path) -> pd.DataFrame:
    """Join a saved model's topics that have one label, which it numbers apart."""
    if (terms := _topics_beside(file)) is None or "name" not in terms:
        return table
    names = terms["name"].fillna(terms["topic"])
    return _relabelled(table, dict(zip(table["topic"].cat.categories, names, strict=True)))


def _topics_beside(file: Path) -> pd.DataFrame | None:
    """Return a row for each topic of the run, which after labelling has its name."""
    if not (terms := beside(file, f"terms{file.suffix}")):
        return None
    return read_table(terms, ["topic"], optional=["name"]).drop_duplicates("topic")


def _relabelled(table: pd.DataFrame, names: dict[str, str]) -> pd.DataFrame:
    """Call the topics by their labels. The shares or probabilities of one label are added up."""
    units = read_units(table)
    topic = pd.Categorical(table["topic"].map(names), list(dict.fromkeys(names.values())))
    if units.scores is None:
        return table.assign(topic=topic)
    together = units.scores.T.groupby(names.get, sort=False)
    scores = together.max() if units.scale == "scores" else together.sum(min_count=1)
    table = table.drop(columns=units.scores.columns).assign(topic=topic)
    return _inserted(table, "topic" if units.scale == "shares" else "score", scores.T)


def _inserted(table: pd.DataFrame, after: str, more: pd.DataFrame) -> pd.DataFrame:
    """Put columns after another. A docvar of the same name makes way."""
    table = table.rename(columns={name: f"{name}_input" for name in more})
    place = list(table.columns).index(after) + 1
    return pd.concat([table.iloc[:, :place], more, table.iloc[:, place:]], axis=1)


def one_spelling(column: "pd.Series[str]") -> "pd.Series[str]":
    """Give "Namibia", "NAMIBIA" and "Namibia." the commonest of their spellings."""
    names = column.value_counts().index.to_series()
    usual = names.groupby(folded(names)).transform("first")
    if (odd := usual[usual != names]).empty:
        return column
    warn(f'in "{column.name}", {listing(odd.index, 3)} count as {listing(odd, 3)}')
    return column.map(usual)
