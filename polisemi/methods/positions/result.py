"""The result of scale_texts(), and the words at each end of a scale."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from polisemi._dfm.object import Dfm
from polisemi.display import printing
from polisemi.interface.messages import plural
from polisemi.methods.positions.correlates import position_correlates
from polisemi.methods.unit_positions import ScaledUnits
from polisemi.models.kinds import ScalingModel

_WORDS_SHOWN, _VARIABLES_SHOWN = 10, 3


@dataclass(frozen=True, eq=False, repr=False)
class ScaledTexts(ScaledUnits):
    """The result of `scale_texts()`.

    Attributes:
        units: A row for each unit: doc_id, segment, text, its document's `position`, how far its
            own words `lean` to the upper end, and its docvars.
        model: The fitted model, which is the part to save.
        documents: A row for each document: doc_id, position, the model's standard `error`, its
            number of units `n`, and its docvars.
        words: A row for each word: its `weight`, its `frequency`, and its `pull`, which is its
            distance from the mean weight times the root of its frequency. The highest is first.
        settings: Every choice that was made.
    """

    model: ScalingModel
    documents: pd.DataFrame
    words: pd.DataFrame
    settings: dict[str, Any]

    def __repr__(self) -> str:
        documents, follows = self.documents, position_correlates(self).head(_VARIABLES_SHOWN)
        lower, upper = pole_words(self.words, _WORDS_SHOWN)
        lines = [
            f"Scaled {plural(documents['position'].count(), 'document')} "
            f"({self.settings['model']}; {plural(len(self.units), 'unit')}, "
            f"{plural(len(self.words), 'word')}).",
            "",
            f"  lower end: {', '.join(lower)}",
            f"  upper end: {', '.join(upper)}",
        ]
        if len(follows):
            shares = follows["variable"] + follows["explained"].map(" {:.0%}".format)
            lines.append(f"  variance explained by: {', '.join(shares)}")
        return "\n".join(map(printing.escaped, lines))


def word_table(model: ScalingModel, x: Dfm) -> pd.DataFrame:
    """Return the model's words that are in `x`. Rare ones have extreme weights, but little pull."""
    words: pd.DataFrame = model.word_weights().rename_axis("word").reset_index(name="weight")
    words["frequency"] = words["word"].map(pd.Series(x.column_sums(), x.features))
    words = pd.DataFrame(words[(words["frequency"] > 0) & np.isfinite(words["weight"])])
    if words.empty:
        raise ValueError("the texts have none of the model's words: clean them as its own were")
    centre = np.average(words["weight"], weights=words["frequency"])
    words["pull"] = (words["weight"] - centre) * np.sqrt(words["frequency"])
    return words.sort_values("pull", ascending=False, kind="stable", ignore_index=True)


def pole_words(words: pd.DataFrame, count: int) -> tuple[list[str], list[str]]:
    """Return the words that pull most to the lower end, and to the upper."""
    lower, upper = words["word"][words["pull"] < 0][::-1], words["word"][words["pull"] > 0]
    return lower.head(count).tolist(), upper.head(count).tolist()
