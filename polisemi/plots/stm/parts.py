"""What the plots of a structural topic model share."""

from collections.abc import Iterable, Sequence
from typing import Any

import altair as alt

from polisemi.interface import check
from polisemi.models.stm.labels import commas, kappa_words, top_words
from polisemi.models.stm.model import StmModel
from polisemi.plots import options, style

type Limits = Sequence[float] | None


def names_of(model: StmModel, numbers: Iterable[int]) -> list[str]:
    """Return "Topic 1" and so on, or the names that the topics were given."""
    names = model.categories
    return [f"Topic {n}" if names[n - 1] == f"topic{n}" else str(names[n - 1]) for n in numbers]


def words_of(model: StmModel, numbers: Iterable[int], kind: str, n: int, frexw: float) -> list[str]:
    """Return each topic's label. With a content covariate it has the words of its kappa."""
    n, weight = check.integer("n", n, 1), check.number("frexw", frexw, 0, 1)
    if len(logbeta := model.logbeta) > 1:
        check.unused("with a content covariate", labeltype=kind != "prob")
        words = kappa_words(model, n)
    else:
        words = top_words(model, logbeta[0], kind, n, weight)
    return [commas(words[number - 1]) for number in numbers]


def one_each(name: str, values: object, count: int) -> list[str]:
    """Check for `count` labels."""
    if len(labels := [str(value) for value in check.vector(values)]) != count:
        raise ValueError(f"{name} must have {count} labels, got {len(labels)}")
    return labels


def scale(name: str, limits: Limits, **otherwise: Any) -> alt.Scale:
    """Return the scale of an axis that runs between two limits, if there are any."""
    if limits is None:
        return alt.Scale(**otherwise)
    if len(ends := [check.number(name, end) for end in check.vector(limits)]) != 2:
        raise ValueError(f"{name} must be two numbers, got {len(ends)}")
    return alt.Scale(domain=ends, nice=False, zero=False)


def finish(plot: Any, main: str | None, family: str | None, note: str | None = None) -> style.Chart:
    """Give a chart its title and its font."""
    result: style.Chart = style.finish(plot, main or None, note)
    result.config.font = options.font("family", family or None)
    return result
