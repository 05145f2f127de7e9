"""The one table that passes between methods: a row for each unit, with its topic or scores."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd
import pyarrow.compute as pc

from polisemi._corpus.object import Corpus
from polisemi.compute.arrays import Floats
from polisemi.frames.foreign import from_foreign
from polisemi.interface import check
from polisemi.interface.calls import public
from polisemi.interface.messages import listing
from polisemi.methods.themes import is_for_documents
from polisemi.models.base import Model
from polisemi.models.categorical import CategoricalModel, Scale, check_categorical
from polisemi.models.kinds import DecompositionModel, ScalingModel
from polisemi.models.topic_model import check_topic_model
from polisemi.objects.documents import Documents
from polisemi.stats.confusion import Labelling
from polisemi.stats.units import units_by_name
from polisemi.text import strings

type HasTopics = Labelling | pd.DataFrame
"""A categorical model, the result of `classify()`, or a table of units."""

_OWN_COLUMNS = ("doc_id", "segment", "text", "topic", "score")
_NONE = pd.Series()
_ROUNDING = 0.01  # by which shares that were saved with few digits may miss 1


@dataclass(frozen=True)
class UnitTopics:
    """What a table of units says, in the form that methods work on. Rows are numbered from 0.

    Attributes:
        topic: Each unit's topic, as a categorical that is missing where it has none.
        scores: Each unit's score for each topic, if they are known, and their `scale`.
        texts: The units' texts, if they are known.
        model: What gave the topics, unless they came as a table.
    """

    documents: Documents
    topic: "pd.Series[Any]"
    scores: pd.DataFrame | None = None
    scale: Scale | None = None
    texts: strings.Strings | None = None
    model: CategoricalModel | None = None

    @property
    def lengths(self) -> Floats | None:
        """The words of each unit's text, or else its tokens in the model's dfm."""
        if self.texts is not None:
            trimmed = pc.utf8_trim_whitespace(self.texts)
            return np.asarray(pc.list_value_length(pc.utf8_split_whitespace(trimmed)), np.float64)
        return None if self.model is None else self.model.data.row_sums()

    @property
    def variables(self) -> pd.DataFrame:
        """The columns that units can be split by: doc_id and the docvars."""
        variables = self.documents.variables
        return variables if "doc_id" in variables else variables.assign(doc_id=self.documents.docid)

    def mean_shares(self, codes: Any, levels: int) -> Floats:
        """Return each topic's (columns) share of each level's (rows) units, which `codes` give.

        Under mixed membership that is the mean share in the units that have words. Otherwise units
        with no topic count in the total.
        """
        mixed = self.scores if self.scale == "shares" else None
        return mean_shares(pd.get_dummies(self.topic) if mixed is None else mixed, codes, levels)


def mean_shares(table: pd.DataFrame, codes: Any, levels: int) -> Floats:
    """Return the mean of each level's rows. A row whose code is -1 counts nowhere."""
    return table.groupby(np.asarray(codes)).mean().reindex(range(levels)).to_numpy(np.float64)


def has_topics_by_unit(x: object) -> bool:
    """Tell a model, a classification or a table of units from other tables and objects."""
    is_table = isinstance(x, pd.DataFrame) and {"doc_id", "topic"} <= set(x.columns)
    return is_table or isinstance(x, Labelling)


def unit_topics(x: HasTopics, name: str = "x") -> UnitTopics:
    """Check an argument that must give units with topics."""
    if isinstance(x := from_foreign(x), pd.DataFrame):
        return read_units(x, name)
    if not isinstance(x, Labelling):
        raise TypeError(
            f"{name} must be a fitted model, the result of classify() or a table of units, got "
            f"{check.shown(x)}"
        )
    model = check_categorical(x)
    if not len(documents := model.documents):
        raise ValueError("the model was saved without its documents: apply it to some first")
    topic = model.unit_labels().reset_index(drop=True)
    scores = model.unit_scores().reset_index(drop=True)
    return UnitTopics(documents, topic, scores, model.scale, getattr(model, "texts", None), model)


def read_units(table: pd.DataFrame, name: str = "x") -> UnitTopics:
    """Take a table apart. All that it needs is the column "topic"."""
    if "topic" not in table:
        raise ValueError(
            f'{name} needs a column "topic", as from unit_table(), but has {listing(table.columns)}'
        )
    index, table = table.index, table.reset_index(drop=True)
    topic = table["topic"].astype("category")
    columns, scale = _score_columns(table, topic.cat.categories)
    if columns:
        topic = topic.cat.rename_categories(str).cat.set_categories(columns)
    variables = table.drop(columns=[*_OWN_COLUMNS, *columns], errors="ignore")
    # A docvar that is called as one of the table's own columns was renamed. Both names are good.
    for own in _OWN_COLUMNS[1:]:
        if f"{own}_input" in variables:
            variables[own] = variables[f"{own}_input"]
    documents = replace(_documents(table, index), variables=variables)
    texts = table["text"].astype(strings.PANDAS_STRING) if "text" in table else None
    return UnitTopics(
        documents,
        topic,
        table[columns] if columns else None,
        scale if columns else None,
        None if texts is None else strings.from_pandas(texts.fillna("")),
    )


def _score_columns(table: pd.DataFrame, topics: "pd.Index[Any]") -> tuple[list[str], Scale]:
    """Shares come right after "topic", and add up to 1. Other scores come after "score"."""
    after = table.iloc[:, list(table.columns).index("score" if "score" in table else "topic") + 1 :]
    is_number = np.logical_and.accumulate([kind.kind == "f" for kind in after.dtypes])
    numbers, names = after.loc[:, is_number], set(map(str, topics))
    if "score" in table:
        scores = numbers.loc[:, numbers.columns.isin(names)]
        values = scores.fillna(0).to_numpy()
        are_chances = (values >= 0).all() and (values.sum(axis=1) <= 1 + _ROUNDING).all()
        columns, scale = list(scores), "probabilities" if are_chances else "scores"
    else:
        totals = numbers.dropna(how="all").cumsum(axis=1)
        are_whole = ((totals - 1).abs() <= _ROUNDING).all().to_numpy()
        columns, scale = list(numbers)[: np.flatnonzero(are_whole).max(initial=-1) + 1], "shares"
    return columns if names <= set(columns) else [], scale  # type: ignore[return-value]


def _documents(table: pd.DataFrame, index: "pd.Index[Any]") -> Documents:
    """Without doc_id, names such as "speech.1" tell the documents, or else each row is one."""
    segments: Any
    if "doc_id" in table:
        if table["doc_id"].hasnans:
            raise ValueError("doc_id is missing in some rows: give each unit its document")
        (codes, names), segments = pd.factorize(table["doc_id"]), table.get("segment")
    elif (units := units_by_name(index)) is not None:
        codes, names, segments = units.codes, units.names, np.argsort(units.order)
    else:
        return Documents.create(len(table))
    levels = strings.from_pandas(pd.Index(np.asarray(names)).astype(strings.PANDAS_STRING))
    ids = codes.astype(np.int32)
    is_numbered = segments is not None and segments.dtype.kind in "iu"
    places = np.asarray(segments if is_numbered else np.arange(len(table)), np.int32)
    documents = Documents(levels.take(ids), levels, ids, places, pd.DataFrame())
    if "doc_id" in table and is_numbered:  # the numbers stay, if only some units are there
        parts = strings.paste(documents.names, places, separator=".")
        return documents if (places == 1).all() else replace(documents, names=parts, split=True)
    numbered = documents.numbered()
    return numbered.named_by_docid() if len(levels) == len(table) else numbered


@public
def unit_table(
    x: Model | Labelling, *, texts: Corpus | None = None, scores: bool = False
) -> pd.DataFrame:
    """Return a row for each unit of a model: doc_id, segment, its results, and its docvars.

    The results of a classifier are the topic and its score. A topic model has the topic and a
    column of shares for each. Functions that take a model for its topics take this table too, and
    commands write it as `topics.csv`. A docvar whose name is taken gets "_input" after it.

    Args:
        x: A fitted model, or the result of `classify()`.
        texts: The corpus that a model came from, for a column "text".
        scores: Add a column with each topic's score to a classifier's results.

    >>> toks = ps.tokens(ps.corpus(["tax budget", "army war"]).assign(party=["left", "right"]))
    >>> seeds = ps.dictionary({"economy": "tax", "defense": "war"})
    >>> ps.unit_table(ps.textmodel_seededlda(ps.dfm(toks), seeds, seed=1)).columns.tolist()
    ['doc_id', 'segment', 'topic', 'economy', 'defense', 'party']
    """
    if isinstance(x, ScalingModel | DecompositionModel):
        table = x.positions() if isinstance(x, ScalingModel) else x.coordinates()
        documents, own = x.data.documents, None
    else:
        units = unit_topics(check_categorical(x))
        if units.scale == "shares" and is_for_documents(check_topic_model(x).data):
            units = _by_document(units)
        documents, own, table = units.documents, units.texts, _results(units, scores)
    if texts is not None:
        check.instance("texts", texts, Corpus, "pass the corpus that the model came from")
        own = texts[documents.name_index].texts
    text = {} if own is None else {"text": strings.to_column(own)}
    return laid_out(documents, text | dict(table.items()))


def _results(units: UnitTopics, with_scores: bool) -> pd.DataFrame:
    scores = pd.DataFrame(units.scores)
    first = pd.DataFrame({"topic": units.topic})
    if units.scale != "shares":
        first["score"] = score_of(units.topic, scores)
    if units.scale != "shares" and not with_scores:
        return first
    return first.join(scores.rename(columns={name: f"{name}_score" for name in _OWN_COLUMNS}))


def score_of(topic: "pd.Series[Any]", scores: pd.DataFrame) -> Floats:
    """Return each unit's score for the topic that it has."""
    codes = topic.cat.codes.to_numpy()
    return np.where(codes < 0, np.nan, scores.to_numpy()[np.arange(len(codes)), codes])


def _by_document(units: UnitTopics) -> UnitTopics:
    """Add up the passages of each document."""
    model = check_topic_model(units.model)
    codes, _ = pd.factorize(units.documents.id_codes)
    documents = units.documents.take(np.unique(codes, return_index=True)[1]).named_by_docid()
    tokens = pd.DataFrame(model.unit_tokens()).groupby(codes).sum().to_numpy()
    is_empty = tokens.sum(axis=1) == 0
    shares = pd.DataFrame(model.shares_of(tokens), columns=model.categories)
    best = np.where(is_empty, -1, shares.to_numpy().argmax(axis=1))
    shares.loc[is_empty] = np.nan
    topic = pd.Series(pd.Categorical.from_codes(best, model.categories))
    return UnitTopics(documents, topic, shares, "shares")


def laid_out(documents: Documents, results: Mapping[Any, Any]) -> pd.DataFrame:
    """Return doc_id, segment, the `results`, then the docvars, with "_input" after a taken name.

    Whole documents have the index of `docvars()`, and parts of documents are numbered.
    """
    columns: dict[str, Any] = {"doc_id": documents.docid, "segment": documents.segments}
    columns |= {name: getattr(values, "array", values) for name, values in results.items()}
    variables = documents.variables
    for name in variables:
        label = str(name)
        if label in _OWN_COLUMNS and variables[name].equals(variables.get(f"{label}_input", _NONE)):
            continue  # read_units() gave it both names
        while label in columns or (label != name and label in variables):
            label += "_input"
        columns[label] = variables[name]
    table = pd.DataFrame(columns)
    are_whole = documents.names.equals(documents.named_by_docid().names)
    return documents.table(table) if are_whole else table
