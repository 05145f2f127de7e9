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
_FEW = 10  # of the model's words in a document


@dataclass(frozen=True, eq=False, repr=False)
class ScaledTexts(ScaledUnits):
    """The result of `scale_texts()`.

    Attributes:
        units: A row for each unit: doc_id, segment, text, its document's `position`, how far its
            own words `lean` to the upper end, and its docvars. With a topic, `text_before` and
            `text_after` hold its neighbours, whatever their topic.
        model: The fitted model, which is the part to save.
        documents: A row for each document: doc_id, position, the model's standard `error`, how
            many of the model's `words` it rests on, its number of units `n`, and its docvars.
        words: A row for each word: its `weight`, its `frequency`, and its `pull`, which is its
            distance from the mean weight times the root of its frequency. The highest is first.
        settings: Every choice that was made.
    """

    model: ScalingModel
    documents: pd.DataFrame
    words: pd.DataFrame
    settings: dict[str, Any]

    def _ends(self) -> tuple[float, float]:
        """Counts and wordscores are means of the given scores. Other scales have no ends."""
        name = {"counts": "seed_words", "wordscores": "reference_scores"}.get(
            self.settings["model"]
        )
        scores = self.settings[name].values() if name else super()._ends()
        return min(scores), max(scores)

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
        if caution := too_few_words(documents):
            lines += ["", caution]
        return "\n".join(map(printing.escaped, lines))


def too_few_words(documents: pd.DataFrame) -> str | None:
    """Return a sentence on the positions that one word more or less would move far, if any."""
    words = documents["words"][documents["position"].notna()]
    if not (few := (words < _FEW).sum()):
        return None
    return (
        f"The model has fewer than {_FEW} words to go on in {few:,} of "
        f"{plural(len(words), 'document')}, so chance has a large part in where it puts them."
    )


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
