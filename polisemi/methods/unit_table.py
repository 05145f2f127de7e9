"""The one table that passes between methods: a row for each unit, with its topic or scores."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd
import pyarrow.compute as pc

from polisemi._corpus.object import Corpus
from polisemi.compute.arrays import Floats
from polisemi.display.labels import label
from polisemi.frames.foreign import from_foreign
from polisemi.interface import check
from polisemi.interface.calls import public
from polisemi.interface.messages import arg, listing, suggestion, worded
from polisemi.methods.themes import is_for_documents
from polisemi.models.base import Model
from polisemi.models.categorical import CategoricalModel, Scale, check_categorical
from polisemi.models.kinds import DecompositionModel, ScalingModel
from polisemi.models.ranking import top_categories
from polisemi.models.topic_model import check_topic_model
from polisemi.objects.documents import Documents
from polisemi.stats.coded import means_none
from polisemi.stats.confusion import Labelling
from polisemi.stats.units import documents_of, is_unit_table
from polisemi.text import strings

type HasTopics = Labelling | pd.DataFrame
"""A categorical model, the result of `classify()`, or a table of units."""

type _Found = tuple[pd.DataFrame, Scale] | tuple[None, None]

_OWN_COLUMNS = ("doc_id", "segment", "text", "topic", "score")
_AS_SCORES = {name: f"{name}_score" for name in _OWN_COLUMNS}  # for topics that are called so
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
        return None if self.model is None else self.model.unit_lengths()

    @property
    def variables(self) -> pd.DataFrame:
        """The columns that units can be split by: doc_id and the docvars."""
        variables = self.documents.variables
        return variables if "doc_id" in variables else variables.assign(doc_id=self.documents.docid)

    def best(self, scores: pd.DataFrame) -> "pd.Series[Any]":
        """Return each row's best topic. A unit that was given none despite its scores has none."""
        found = top_categories(scores)
        if self.scores is None or not scores.index.equals(self.documents.index):
            return found
        return found.mask((self.topic.isna() & self.scores.notna().any(axis=1)).to_numpy())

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
    return is_unit_table(x) or isinstance(x, Labelling)


def has_topic(column: "pd.Series[Any]", topic: str | Sequence[str]) -> "pd.Series[bool]":
    """Mark the units that have one of the topics that a user named."""
    column = column.astype("category").cat.rename_categories(str)
    names = column.cat.categories
    for name in (wanted := check.texts("topic", topic)):
        if name not in names:
            fix = suggestion(name, names)
            raise ValueError(worded(t"{arg('topic', name)} names no topic: {fix}"))
    return column.isin(wanted)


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
    if table.empty:
        raise ValueError(f"{name} has no rows: check how it was read or filtered")
    if table.columns.has_duplicates:
        repeated = listing(table.columns[table.columns.duplicated()])
        raise ValueError(f"{name} has several columns called {repeated}: keep one of each")
    documents, table = documents_of(table), table.reset_index(drop=True)
    topic = table["topic"].astype("category")
    # Unless they stand where unit_table() puts its own, "text" and "score" are docvars.
    place = table.columns.tolist().index("topic") + 1
    before, after = table.columns[:place], table.iloc[:, place:]
    if after.columns[:2].tolist() == ["label", "name"]:  # as label_tables() adds them
        after = after.iloc[:, 2:]
    has_score = after.columns[:1].tolist() == ["score"]
    topics = set(map(label, topic.cat.categories))
    after = after.rename(columns={column: own for own, column in _AS_SCORES.items()})
    scores, scale = _scores(after, topics) if has_score else _shares(after, topics)
    if scores is None and not has_score:  # the columns may have been moved
        scores, scale = _shares(table.loc[:, table.columns.isin(topics)], topics)
    taken = ["doc_id", "segment", "topic", *["score"] * has_score, *{"text"} & set(before)]
    if scores is not None:
        topic = topic.cat.rename_categories(label).cat.set_categories(scores.columns)
        taken += scores.rename(columns=_AS_SCORES).columns.tolist()
    elif topic.cat.categories.dtype.kind == "f":  # as pandas reads whole numbers with gaps
        topic = topic.cat.rename_categories(label)
    else:  # as people write that a unit has no topic
        spelt = {name: str(name).strip() for name in topic.cat.categories}
        unlabelled = [name for name, text in spelt.items() if not text or means_none(text)]
        topic = topic.cat.remove_categories(unlabelled) if unlabelled else topic
    variables = table.drop(columns=taken, errors="ignore")
    # A docvar that is called as one of the table's own columns was renamed. Both names are good.
    for own in _OWN_COLUMNS[1:]:
        if f"{own}_input" in variables:
            variables[own] = variables[f"{own}_input"]
    texts = None
    if "text" in table:
        texts = strings.from_pandas(table["text"].astype(strings.PANDAS_STRING).fillna(""))
    return UnitTopics(replace(documents, variables=variables), topic, scores, scale, texts)


def _numbers(table: pd.DataFrame, topics: set[str]) -> tuple[pd.DataFrame, int]:
    """Return the first columns that hold numbers, and how many it takes to have every topic."""
    numbers = table.loc[:, np.logical_and.accumulate([kind.kind == "f" for kind in table.dtypes])]
    is_whole = topics and topics <= set(numbers)
    return numbers, np.flatnonzero(numbers.columns.isin(topics))[-1] + 1 if is_whole else 0


def _scores(table: pd.DataFrame, topics: set[str]) -> _Found:
    """A classifier's scores follow its "score", which is one of them. A docvar's are not."""
    numbers, count = _numbers(table.iloc[:, 1:], topics)
    if not count:
        return None, None
    scores = numbers.iloc[:, :count]
    if scores.sub(table.iloc[:, 0], axis=0).abs().min(axis=1).gt(_ROUNDING).any():
        return None, None
    are_chances = not ((scores < 0).any(axis=None) or scores.sum(axis=1).max() > 1 + _ROUNDING)
    return scores, "probabilities" if are_chances else "scores"


def _shares(table: pd.DataFrame, topics: set[str]) -> _Found:
    """Shares add up to 1, which tells a topic that no row has from a docvar after them."""
    numbers, count = _numbers(table, topics)
    if not count:
        return None, None
    totals = numbers.dropna(subset=numbers.columns[0]).cumsum(axis=1).iloc[:, count - 1 :]
    errors = (totals - 1).abs().max(skipna=False).fillna(np.inf).to_numpy()
    if errors.min() > _ROUNDING:
        return None, None
    return numbers.iloc[:, : count + errors.argmin()], "shares"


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
        own = texts_of(documents, texts)
    text = {} if own is None else {"text": strings.to_column(own)}
    return laid_out(documents, text | dict(table.items()))


def texts_of(documents: Documents, texts: Corpus) -> strings.Strings:
    """Check a `texts` argument, and return the texts of a model's documents."""
    check.instance("texts", texts, Corpus, "pass the corpus that the model came from")
    return texts[documents.name_index].texts


def _results(units: UnitTopics, with_scores: bool) -> pd.DataFrame:
    scores = pd.DataFrame(units.scores)
    first = pd.DataFrame({"topic": units.topic})
    if units.scale != "shares":
        first["score"] = score_of(units.topic, scores)
    if units.scale != "shares" and not with_scores:
        return first
    return first.join(scores.rename(columns=_AS_SCORES))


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
        free = str(name)
        if free in _OWN_COLUMNS and variables[name].equals(variables.get(f"{free}_input", _NONE)):
            continue  # read_units() gave it both names
        while free in columns or (free != name and free in variables):
            free += "_input"
        columns[free] = variables[name]
    table = pd.DataFrame(columns)
    return documents.table(table) if are_whole(documents) else table


def are_whole(documents: Documents) -> bool:
    """Tell whether units are documents, and not parts of them."""
    return bool(documents.names.equals(documents.named_by_docid().names))
