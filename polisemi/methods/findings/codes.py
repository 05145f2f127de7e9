"""Reading the codes in a validation sheet, and checking that they are still a fair sample."""

import re
import unicodedata
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from polisemi.compute.arrays import Floats, Positions
from polisemi.display.labels import label
from polisemi.frames.foreign import from_foreign
from polisemi.interface import check
from polisemi.interface.calls import public
from polisemi.interface.messages import listing, suggestion
from polisemi.methods.findings.design import drawn_rows, own_rows, probabilities_when_coded
from polisemi.methods.unit_table import HasTopics, UnitTopics, unit_topics
from polisemi.stats.clustered import summing
from polisemi.stats.coded import BLANKS, means_none
from polisemi.stats.confusion import classes_of

type Sheets = pd.DataFrame | Iterable[pd.DataFrame]
"""A coded sheet from `validation_sheet()`, or each coder's copy of it."""

NONE = "none"
_CODE_COLUMN = re.compile(r"code([\W_\d].*)?|coder[\W_]*\d+")
_FINAL_COLUMN = re.compile(r"(code[\W_]+)?final([\W_]+code)?")


@dataclass(frozen=True)
class Codes:
    """The coded units. Tables have a column for each topic, and a last one for none.

    Attributes:
        rows: Their positions among all units.
        probabilities: The chance that each had of being coded.
        votes: How many coders chose each topic.
        counted: The same, or else the final decision.
    """

    rows: Positions
    probabilities: Floats
    votes: Floats
    counted: Floats

    @property
    def shares(self) -> Floats:
        """What each unit counts for in each topic. Coders who disagree share it."""
        return np.asarray(self.counted / self.counted.sum(axis=1, keepdims=True))


@public
def coded_units(x: HasTopics, coded: Sheets) -> pd.DataFrame:
    """Return the coded units of a sheet beside the model's topics, with their probabilities.

    The columns are doc_id, segment, text, topic, code and probability, which is a unit's chance of
    being coded. A unit has a row for each of its coders, or one for its final code. Use it to read
    the model's mistakes, or in other software for samples.

    Args:
        x: A classification, a categorical model or a table of units.
        coded: The sheet from `validation_sheet()`, or a list of the coders' copies.

    >>> units = pd.DataFrame({"doc_id": list("abcd"), "text": "Tax.", "topic": "economy"})
    >>> sheet = ps.validation_sheet(units, 2, seed=1).assign(code=["None", " Economy"])
    >>> ps.coded_units(units, sheet).sort_values("code")[["code", "probability"]].values.tolist()
    [['economy', 0.5], ['none', 0.5]]
    """
    units = unit_topics(x)
    codes = read_codes(units, coded)
    counts = codes.counted
    nth, code = np.divmod(
        np.repeat(range(counts.size), counts.astype(int).ravel()), counts.shape[1]
    )
    rows, documents = codes.rows[nth], units.documents
    table = pd.DataFrame({"doc_id": documents.docid[rows], "segment": documents.segments[rows]})
    if units.texts is not None:
        table["text"] = units.texts.take(rows).to_pylist()
    return table.assign(
        topic=units.topic.array[rows],
        code=np.array([*topic_names(units), NONE])[code],
        probability=codes.probabilities[nth],
    )


def topic_names(units: UnitTopics) -> list[str]:
    """Return the topics as text."""
    if not len(units.topic) or not (names := classes_of(units.topic, unused=True)):
        raise ValueError("no unit has a topic, so there is nothing to estimate")
    return names


def is_sheet(x: object) -> bool:
    """Tell a table, or a list of them, from a vector of labels."""
    first = x[0] if isinstance(x, list | tuple) and x else x
    return isinstance(from_foreign(first), pd.DataFrame)


def code_columns(names: Iterable[Any]) -> list[Any]:
    """Return the columns that coders fill in: code, code_ann, Code 2 ..."""
    return [name for name in names if _CODE_COLUMN.fullmatch(_folded(str(name)))]


def read_codes(units: UnitTopics, coded: Sheets) -> Codes:
    """Check a `coded` argument against the units that it was drawn from."""
    topics = topic_names(units)

    def chosen(sheet: pd.DataFrame, column: str) -> Floats:
        return np.asarray(_choices(sheet, column, topics)[:, None] == np.arange(len(topics) + 1))

    rows, probabilities, votes, final = tallied(units, coded, chosen, listing([*topics, NONE]))
    counted = np.where(final.any(axis=1, keepdims=True), np.sign(final), votes)
    return Codes(rows, probabilities, votes, counted)


def tallied(
    units: UnitTopics, coded: Sheets, read: Callable[[pd.DataFrame, str], Floats], wanted: str
) -> tuple[Positions, Floats, Floats, Floats]:
    """Return the coded units, their probabilities, and the sums of their codes and final codes.

    `read` turns a column into a row of counts for each cell, which are all 0 where it is blank.
    `wanted` tells a coder what to fill in.
    """
    sheet = _one_table(coded)
    finals = list(filter(_FINAL_COLUMN.fullmatch, sheet.columns))
    columns = [name for name in code_columns(sheet) if name not in finals]
    if not columns + finals:
        raise ValueError(
            f'the sheet has no column "code", but {listing(sheet.columns)}: call the coders\' '
            'columns "code", "code_ann" and so on'
        )
    counts = np.stack([read(sheet, name) for name in columns + finals], axis=1)
    if not (is_coded := counts.any(axis=(1, 2))).any():
        raise ValueError(f'the sheet has no codes yet: fill its column "code" with {wanted}')
    sheet, blank, counts = sheet[is_coded], sheet[~is_coded], counts[is_coded]
    found = drawn_rows(units, sheet) if "key" in sheet else own_rows(units, sheet)
    rows, first, nth = np.unique(found["row"], return_index=True, return_inverse=True)
    total = summing(nth, len(rows))
    votes, final = (total @ part.sum(axis=1) for part in np.hsplit(counts, [len(columns)]))
    return rows, probabilities_when_coded(units, found.iloc[first], blank), votes, final


def cells_named(sheet: pd.DataFrame, column: str, code: str, is_meant: Any) -> str:
    """Return where in a sheet a code stands, for a message."""
    where = sheet.get("number", sheet.index.to_series() + 1)[is_meant].map(label)
    coder = f', in the coder\'s column "{column}",' * (column != "code")
    return f'the code "{code}" of number {listing(where, 3).replace('"', "")}{coder}'


def _one_table(coded: Any) -> pd.DataFrame:
    is_one = isinstance(coded := from_foreign(coded), pd.DataFrame)
    sheets: list[pd.DataFrame] = [coded] if is_one else list(map(from_foreign, check.vector(coded)))
    if not sheets or not all(isinstance(sheet, pd.DataFrame) for sheet in sheets):
        raise TypeError(
            f"coded must be a sheet from validation_sheet(), or a list of them, got "
            f"{check.shown(coded)}: read a file with read_sheet()"
        )
    sheets = [sheet.reset_index([*{*sheet.index.names} - {None, *sheet}]) for sheet in sheets]
    sheets = [sheet.rename(columns=lambda name: _folded(str(name))) for sheet in sheets]
    for names in (sheet.columns for sheet in sheets if sheet.columns.has_duplicates):
        raise ValueError(f"the sheet has several columns {listing(names[names.duplicated()], 1)}")
    return pd.concat([sheet.astype(object) for sheet in sheets], ignore_index=True)


def _folded(text: str) -> str:
    """Undo what coders and spreadsheets do: other case and spacing, and 6.0 or 6 for 06."""
    text = " ".join(unicodedata.normalize("NFKC", text).casefold().replace("_", " ").split())
    text = re.sub(r"(?<=[a-z]) (?=\d)", "", text)  # "topic 1"
    return re.sub(r"^0*(\d+)([.,]0+)?$", r"\1", text).replace(" ", "_")


def _choices(sheet: pd.DataFrame, column: str, topics: list[str]) -> Positions:
    """Return each row's place among the topics and none, or -1 where it is not coded."""
    nth, typed = pd.factorize(sheet[column].map(label, na_action="ignore"))
    folded, places = list(map(_folded, topics)), []
    for i, code in enumerate(map(str.strip, typed)):
        if code in topics:
            places.append(topics.index(code))
        elif folded.count(_folded(code)) == 1:
            places.append(folded.index(_folded(code)))
        elif means_none(" ".join(code.split())):
            places.append(len(topics))
        elif not code or code in BLANKS:
            places.append(-1)
        else:
            problem = cells_named(sheet, column, code, nth == i)
            fix = suggestion(code, [*topics, NONE])
            if sum(part in folded for part in map(_folded, re.split(r"[;,/+&|]", code))) > 1:
                fix = "give each unit only its main topic"
            raise ValueError(f"{problem} is not a topic: {fix}")
    return np.array([*places, -1])[nth]
