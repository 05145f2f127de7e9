"""What `topic_shares()` gives, in the form that plots and reports draw."""

import re
from typing import Any, NamedTuple

import numpy as np

from polisemi.compute.arrays import Floats, Positions
from polisemi.methods.findings.shares import topic_shares
from polisemi.methods.unit_table import HasTopics
from polisemi.models.categorical import CategoricalModel
from polisemi.objects.generics import as_list

INTERVALS = "95% intervals, clustered by document"
UNCORRECTED = "Not corrected for the model's errors"
ONE_DOCUMENT = "A share that rests on one document has no interval"

_NUMBERED = re.compile(r"(topic|other)\d+")


class Shares(NamedTuple):
    """Each topic's (columns) share of each level (rows), and its interval. Any may be missing."""

    share: Floats
    low: Floats
    high: Floats

    @classmethod
    def of(cls, x: HasTopics, codes: Positions | None = None, levels: int = 1) -> "Shares":
        """Split the units by their `codes`, of which -1 is in no level."""
        table = topic_shares(x, codes)
        rows = 0 if codes is None else table["group"].to_numpy()
        figures = np.full((3, levels + 1, len(table["topic"].cat.categories)), np.nan)
        figures[:, rows, table["topic"].cat.codes] = table[list(cls._fields)].to_numpy().T
        return cls(*figures[:, :-1])

    def only(self, topics: Any) -> "Shares":
        """Keep the topics in these places."""
        return Shares(*(figure[:, topics] for figure in self))

    @property
    def lacks_interval(self) -> bool:
        """Whether a share rests on one document."""
        return bool((np.isnan(self.low) & ~np.isnan(self.share)).any())

    @property
    def reach(self) -> float:
        """How high an axis goes. The intervals of a few documents would flatten every line."""
        highest = np.nanmax(self.share, initial=0)
        return float(min(np.nanmax(self.high, initial=highest), 2 * highest)) or 0.01


def with_words(model: CategoricalModel | None, topics: list[str], n: int = 3) -> list[str]:
    """Return topics' names. One that is only a number gets its words: "topic1: tax, budget"."""
    if model is None or not any(map(_NUMBERED.fullmatch, topics)):
        return topics
    words = as_list(model, n)
    return [
        f"{name}: {', '.join(words[name])}" if _NUMBERED.fullmatch(name) else name
        for name in topics
    ]
