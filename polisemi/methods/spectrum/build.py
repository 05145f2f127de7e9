"""spectrum()."""

from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
import pandas as pd

from polisemi._corpus.object import Corpus
from polisemi.frames.foreign import from_foreign
from polisemi.interface import check
from polisemi.interface.calls import public
from polisemi.interface.messages import listing
from polisemi.interface.types import OneOrMore, Subset
from polisemi.methods.spectrum import periods, scopes
from polisemi.methods.spectrum.documents import documents_of
from polisemi.methods.spectrum.result import Spectrum
from polisemi.methods.unit_table import HasTopics, texts_of, unit_table, unit_topics
from polisemi.models.categorical import check_categorical
from polisemi.objects.immutable import lent
from polisemi.stats.confusion import Labelling
from polisemi.text import strings

_NAMIBIA = ': pandas reads Namibia\'s "NA" as missing, unless you pass keep_default_na=False'


@public
def spectrum(
    frame: HasTopics,
    actor: str | list[str] = "country",
    topic: str = "topic",
    themes: Mapping[str, OneOrMore[str]] | Iterable[str] | None = None,
    period: str | Mapping[str, object] | None = None,
    *,
    time: str = "year",
    subset: Subset = None,
    cluster: str | list[str] | None = None,
    texts: Corpus | None = None,
) -> Spectrum:
    """Return each actor's position among themes: the share of its statements on each.

    A spectrum shows what actors emphasise, not where they stand. Two opponents who talk about the
    same things have the same position.

    The method is that of Miller, Zhitomirsky-Geffet and Mitrani. Statements in no theme are left
    out, so each position sums to 1, and an actor that has only such statements has no position.

    Args:
        frame: A table with a row for each statement, a fitted model, or what `classify()` gives.
        actor: The column or docvar that tells who made a statement, or a list of several.
        topic: The column of subtopics. A model brings its own.
        themes: Each theme's name, with its subtopic or a list of them. A list makes a theme of
            each subtopic in it, and by default every subtopic is one.
        period: A column whose values are the periods, or a dict of named periods, which may
            overlap. Each is `(first, last)` of `time`, both included and None for an open end;
            text such as "1970-1991"; a year, or a range or set of them; or a pandas query on any
            columns. A list of `(first, last)` names the periods by their ends.
        time: The column of years, other numbers or dates, for named periods and for `.trend()`.
        subset: A pandas query or a mask that picks the statements to use.
        cluster: The column or columns that tell a statement's document, for intervals and shrunken
            positions. By default a model's own documents, "doc_id", or row names such as
            "speech.1". Without those, what an actor says at one `time` is one document.
        texts: With a model, the corpus that it came from, so that `.statements()` gives texts.

    >>> frame = pd.DataFrame({"country": list("AAAB"), "topic": ["talks", "war", "truce", "war"]})
    >>> result = ps.spectrum(frame, themes={"peace": ["talks", "truce"], "conflict": "war"})
    >>> result.overall.to_dict()
    {'peace': 0.5, 'conflict': 0.5}
    """
    check.text("time", time)
    table = statement_table(frame, check.text("topic", topic), texts)
    actors, actor_names = scopes.groups(table, "actor", actor)
    subtopics = scopes.column(table, "topic", topic)
    if table.empty:
        raise ValueError("the table has no rows: check that the right one was read")
    theme_codes, themes = scopes.themed(subtopics, themes)
    scope = None if subset is None else scopes.matching(table, "subset", subset)
    rows = np.flatnonzero(theme_codes >= 0 if scope is None else scope & (theme_codes >= 0))
    is_iso2 = "NA" not in actor_names and all(len(str(name)) == 2 for name in actor_names[:20])
    rows = scopes.known(rows, actors, actor, _NAMIBIA * is_iso2)
    if not len(rows):
        where = "" if scope is None else " in the subset"
        raise ValueError(f"no statement{where} has an actor and a theme of {listing(themes)}")
    if time != "year":
        scopes.column(table, "time", time)

    documents = documents_of(table, cluster, time, rows)
    in_period: Any = 0
    if period is not None:
        rows, in_period, names = periods.members(table, period, time, rows, scope)
    keys = actors[rows].astype(np.int64) + in_period * len(actor_names)
    position, found = pd.factorize(keys, sort=True)
    labels = pd.DataFrame({"actor": actor_names[found % len(actor_names)]})
    if period is not None:
        labels.insert(0, "period", names[found // len(actor_names)])
    cells = position * len(themes) + theme_codes[rows]
    return Spectrum(
        data=table,
        themes=themes,
        time=time,
        labels=labels,
        rows=rows,
        cells=cells,
        documents=None if documents is None else documents[rows],
    )


def statement_table(x: Any, topic: str, texts: Corpus | None = None) -> pd.DataFrame:
    """Return a row for each statement. A model gives its docvars, `topic` and doc_id."""
    if not isinstance(x, Labelling):
        if texts is not None:
            raise ValueError("texts goes with a model: a table keeps its own columns")
        fix = "pass a table of labelled statements, or a fitted model"
        return check.instance("frame", lent(from_foreign(x)), pd.DataFrame, fix)
    model = check_categorical(x)  # which reads a classification's table only once
    units = unit_topics(model)
    if units.texts is not None:  # a classification
        if texts is not None:
            raise ValueError("texts goes with a model: a classification has its own")
        return unit_table(model)
    table = units.documents.docvars()
    if topic in table.columns:
        table = table.rename(columns={topic: f"{topic}_input"})  # as classify() keeps it
    table[topic] = units.topic.array
    if "doc_id" not in table:
        table["doc_id"] = units.variables["doc_id"].array
    if texts is not None:
        found = texts_of(units.documents, texts)
        table["text"] = pd.array(found, dtype=strings.PANDAS_STRING)
    return table
