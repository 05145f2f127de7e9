"""coding_sheet() and expert_agreement(): checking labels against people."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from polisemi.interface import check
from polisemi.interface.calls import public
from polisemi.interface.messages import plural, suggestion
from polisemi.interface.types import OneOrMore
from polisemi.methods.labelling.cells import (
    Names,
    column_cells,
    find_column,
    find_topic,
    label_finder,
    optional_cells,
    refuse,
)
from polisemi.methods.labelling.label import TopicWords
from polisemi.methods.labelling.result import TopicLabels, check_labels
from polisemi.methods.labelling.word_lists import word_lists
from polisemi.objects.equality import EqualByFields
from polisemi.stats.agreement import fleiss_kappa

NO_LABEL = "none"
FIRST_COLUMNS = ("first", "first choice", "1st", "1st choice")
_OTHER_COLUMNS = (("second", "second choice", "2nd", "2nd choice"), ("coder", "expert", "rater"))


@dataclass(frozen=True, eq=False, repr=False)
class Agreement(EqualByFields):
    """The result of `expert_agreement()`.

    Attributes:
        topics: A row for each topic: its label; the experts' commonest first choice, with ties
            joined by ";"; whether the label is that choice, as match; the number of coders; the
            shares whose first and whose second choice is the label; and the kappa of the
            experts' choice, averaged over a tie.
        labels: A row for each label that was a first choice: label, name, choices and kappa.
        kappa: Fleiss' kappa of the first choices. It is NaN with a single coder.
        first: The share of all answers whose first choice is the topic's label.
        second: The share in which it is only the second choice.
    """

    topics: pd.DataFrame
    labels: pd.DataFrame
    kappa: float
    first: float
    second: float

    def __repr__(self) -> str:
        coded = plural(int((self.topics["coders"] > 0).sum()), "topic")
        matched = self.topics["match"].sum()
        kappa = "undefined" if np.isnan(self.kappa) else f"{self.kappa:.2f}"
        return (
            f"The label is the experts' commonest choice for {matched} of {coded}.\n"
            f"It is the first choice in {self.first:.0%} of answers, "
            f"and the second in {self.second:.0%}.\n"
            f"Fleiss' kappa among the experts is {kappa}."
        )


@public
def coding_sheet(topics: TopicWords | TopicLabels, *, n: int = 20) -> pd.DataFrame:
    """Return a form on which an expert labels each topic, as in Herzog et al. (2018).

    It shows each topic's words and no label. The expert fills in "coder", and a "first" and
    perhaps a "second" choice: a label, its name, or "none". `expert_agreement()` reads it back.

    Args:
        topics: As in `label_topics()`, or its result, which keeps 20 words of each topic.
        n: How many words to show.

    >>> ps.coding_sheet({"a": ["doctor", "hospital"]})
      topic             words coder first second
    0     a  doctor, hospital
    """
    n = check.integer("n", n, 1)
    lists = word_lists(topics.words if isinstance(topics, TopicLabels) else topics, n)
    words = [", ".join(found) for found in lists.values()]
    return pd.DataFrame(
        {"topic": list(lists), "words": words, "coder": "", "first": "", "second": ""}
    )


@public
def expert_agreement(
    labels: TopicLabels,
    sheets: OneOrMore[pd.DataFrame] | Mapping[str, pd.DataFrame],
    *,
    overridden: bool = False,
) -> Agreement:
    """Return how far experts agree with the labels and with each other, as in Herzog et al. (2018).

    A topic that an expert left blank does not count for that expert.

    Args:
        labels: The result of `label_topics()`.
        sheets: Filled-in tables from `coding_sheet()`: a list of them, a dict of them by coder,
            or one table with all their rows.
        overridden: Check the labels with their overrides, instead of the automatic ones.

    >>> book = ps.codebook({"Health": "hospitals and doctors", "Defense": "the army at war"})
    >>> labels = ps.label_topics({"a": ["doctor", "hospital"], "b": ["war", "army"]}, book)
    >>> sheet = ps.coding_sheet(labels).assign(first=["Health", "Defense"])
    >>> ps.expert_agreement(labels, [sheet, sheet.assign(first="Health", second="Defense")])
    The label is the experts' commonest choice for 2 of 2 topics.
    It is the first choice in 75% of answers, and the second in 25%.
    Fleiss' kappa among the experts is -0.33.
    """
    check_labels(labels)
    own = labels.table.set_index("topic")["label" if overridden else "automatic"]
    answers = _answers(labels, sheets)
    given = own.fillna(_no_label(labels))
    expected = answers["topic"].map(given)
    agrees = pd.DataFrame({"first": answers["first"] == expected})
    agrees["second"] = (answers["second"] == expected) & ~agrees["first"]

    votes = pd.crosstab(answers["topic"], answers["first"]).reindex(own.index, fill_value=0)
    votes = votes[[c for c in dict.fromkeys([*labels.label_names, *votes]) if c in votes]]
    several = votes.sum(axis=1).max() > 1
    kappas = (
        fleiss_kappa(votes, counts=True, by_label=True)
        if several
        else pd.Series(np.nan, votes.columns)
    )
    commonest = [list(row.index[(row == row.max()) & (row > 0)]) for _, row in votes.iterrows()]
    topics = pd.DataFrame(
        {
            "label": own,
            "experts": pd.array([";".join(best) or None for best in commonest], dtype="str"),
            "match": [label in best for label, best in zip(given, commonest, strict=True)],
            "coders": votes.sum(axis=1),
        }
    ).join(agrees.groupby(answers["topic"]).mean())
    by_label = {
        "label": list(votes),
        "name": [labels.label_names.get(str(label), label) for label in votes],
        "choices": votes.sum().to_numpy(),
        "kappa": kappas.to_numpy(),
    }
    return Agreement(
        topics=topics.assign(kappa=[kappas[best].mean() for best in commonest]).reset_index(),
        labels=pd.DataFrame(by_label),
        kappa=fleiss_kappa(votes, counts=True) if several else np.nan,
        first=float(agrees["first"].mean()),
        second=float(agrees["second"].mean()),
    )


def _no_label(labels: TopicLabels) -> str:
    """Return "none", as the codebook spells it if it has such a label."""
    return label_finder(labels.label_names).get(NO_LABEL) or NO_LABEL


def _answers(labels: TopicLabels, sheets: Any) -> pd.DataFrame:
    """Return the topic, first and second choice of each row that was filled in."""
    if isinstance(sheets, pd.DataFrame) or not (
        check.is_vector(sheets) or isinstance(sheets, Mapping)
    ):
        sheets = [sheets]
    named = sheets.items() if isinstance(sheets, Mapping) else enumerate(sheets, start=1)
    topics = Names(labels.words)
    choices = label_finder(labels.label_names, [*labels.overrides.values(), _no_label(labels)])

    def choice(typed: str, where: str) -> str:
        if typed and choices.get(typed) is None:
            fix = suggestion(typed, [*dict.fromkeys(labels.label_names.values()), NO_LABEL])
            raise ValueError(
                f'{where} has "{typed}", which is not one label of the codebook: {fix}'
            )
        return choices.get(typed) or ""

    rows: dict[tuple[Any, str], tuple[str, str, str]] = {}
    for name, sheet in named:
        if not isinstance(sheet, pd.DataFrame):
            raise refuse("each sheet", sheet, "a table")
        where = f"the sheet {check.shown(name)}"
        first = column_cells(sheet, find_column(sheet, *FIRST_COLUMNS) or "first", where)
        first, second, coders = (
            list(map(choices.filled, cells))
            for cells in (first, *(optional_cells(sheet, *names) for names in _OTHER_COLUMNS))
        )
        if not any(first):
            raise ValueError(f'{where} has no answers: fill in its column "first"')
        if len(signed := set(filter(None, coders))) == 1:  # a person signs a sheet only once
            coders = [*signed] * len(coders)
        cells = column_cells(sheet, "topic", where), coders, first, second
        for typed, coder, *answer in zip(*cells, strict=True):
            if not any(answer):
                continue
            topic = find_topic(topics, typed, f"{where} names")
            place = f'topic "{topic}" in {where}'
            if not answer[0]:
                raise ValueError(f"{place} has a second choice and no first: move it")
            if (key := (coder or (name,), topic)) in rows:
                who = f'"{coder}"' if coder else "one coder"
                raise ValueError(
                    f'{place} was coded twice by {who}: name each expert under "coder"'
                )
            rows[key] = (topic, choice(answer[0], place), choice(answer[1], place))
    if not rows:
        raise ValueError("sheets must hold at least one filled-in coding sheet")
    return pd.DataFrame(list(rows.values()), columns=["topic", "first", "second"])
