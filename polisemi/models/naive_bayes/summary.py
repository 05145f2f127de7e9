"""The summary of a naive Bayes model, as R prints it."""

from typing import Any

from polisemi.display import printing

_DIGITS = 4


class Summary(dict[str, Any]):
    """The "call", the "class.priors" and the first "estimated.feature.scores"."""

    def __repr__(self) -> str:
        priors, scores = self["class.priors"], self["estimated.feature.scores"]
        columns = [printing.format_numbers(row, _DIGITS) for row in scores.to_numpy().tolist()]
        parts = [
            f"Call:\n{self['call']}\n",
            f"Class Priors:\n(showing first {len(priors)} elements)",
            *_named(list(priors.index), printing.format_numbers(priors.tolist(), _DIGITS)),
            "\nEstimated Feature Scores:",
            *printing.table(None, list(scores.columns), list(scores.index), columns),
        ]
        return "\n".join(parts)


def _named(names: list[str], cells: list[str]) -> list[str]:
    """Return the lines of a vector with names, whose columns all have one width."""
    texts = [list(map(printing.escaped, names)), cells]
    size = max(printing.width(text) for row in texts for text in row)
    step = max(1, printing.WIDTH // (size + 1))
    return [
        "".join(f"{' ' * (size - printing.width(text))}{text} " for text in row[i : i + step])
        for i in range(0, len(names), step)
        for row in texts
    ]
