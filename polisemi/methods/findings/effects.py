"""topic_effects()."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from polisemi.interface import check
from polisemi.interface.calls import public
from polisemi.interface.messages import listing, plural, warn
from polisemi.interface.types import PerDocument
from polisemi.methods.findings.codes import Sheets, read_codes
from polisemi.methods.findings.formula import Design
from polisemi.methods.findings.measures import (
    Measure,
    Weight,
    by_topic,
    clusters_of,
    distinct_rows,
)
from polisemi.methods.findings.regression import ShareRegression
from polisemi.methods.unit_table import HasTopics, unit_topics
from polisemi.models.formula.terms import Terms
from polisemi.objects.equality import EqualByFields


@dataclass(frozen=True, eq=False, repr=False)
class Effects(EqualByFields):
    """The result of `topic_effects()`.

    Attributes:
        coefficients: For each topic and term: estimate, se, df, low, high, p, and a note on any
            missing interval. An estimate of 0.02 is two percentage points.
        predicted: For each topic and each value of each variable: the share, low and high if all
            units had that value, and their own values of the other variables.
        formula: The formula.
        basis: Whether the outcome is labels or theta, and whether codes corrected it.
        units: How many units were used, of which `coded` were coded, in how many `clusters`.
        weight: What counted equally.
        level: The confidence level of the intervals.
    """

    coefficients: pd.DataFrame
    predicted: pd.DataFrame
    formula: str
    basis: str
    units: int
    coded: int
    clusters: int
    weight: str
    level: float

    def __repr__(self) -> str:
        notes = self.coefficients["note"]
        table = self.coefficients.drop(columns="note").to_string(
            index=False, max_rows=60, float_format="{:.3g}".format
        )
        return (
            f"Effects on shares ({self.basis}): {self.formula}\n{plural(self.units, 'unit')} in "
            f"{plural(self.clusters, 'cluster')}. Intervals are {self.level * 100:g}%.\n{table}"
        ) + "".join(f"\nNaN: {note}." for note in notes[notes != ""].unique())


@public
def topic_effects(
    x: HasTopics,
    formula: str,
    *,
    cluster: PerDocument | None = None,
    coded: Sheets | None = None,
    weight: Weight = "unit",
    level: float = 0.95,
) -> Effects:
    """Return a linear regression of each topic's share on docvars, as `Effects`.

    The outcome is whether a unit has the topic, or its theta in a topic model. Errors are
    clustered, and corrected for few clusters (CR2, as in R's clubSandwich). Intervals are for the
    coefficients in all such documents, of which these are taken as a sample. They are somewhat
    wider than t times the error, because a few documents often hold most of a topic.

    With `coded`, the outcome is corrected for the model's errors, as in design-based supervised
    learning. Intervals then allow for both the choice of documents and that of the coded units.

    Args:
        x: A classification, a categorical model or a table of units.
        formula: Such as "~ region * year". Terms may use arithmetic within `I()`, `factor()`,
            `relevel()`, `log()`, `sqrt()`, `center()`, `scale()`, `poly()` and splines (`bs()`).
            Dates count in years, except within `factor()`. Units that lack a value are left out.
        cluster: The docvar whose units are not independent. By default the document.
        coded: The sheet from `validation_sheet()`, or a list of the coders' copies.
        weight: What counts equally: each "unit", each "word" or each "document".
        level: The confidence level.

    >>> units = pd.DataFrame({"doc_id": list("aabbccdd"), "party": list("LLLLRRRR")})
    >>> units["topic"] = ["tax", "tax", "tax", None, "tax", None, None, None]
    >>> ps.topic_effects(units, "~ party").coefficients[["term", "estimate", "se"]].round(2)
              term  estimate    se
    0  (Intercept)      0.75  0.25
    1       partyR     -0.50  0.35
    """
    level, units = check.number("level", level, 0.5, 0.9999), unit_topics(x)
    variables = units.variables.rename(columns=str)
    terms = Terms(formula, variables.columns.tolist())
    measure = Measure.of(units, weight, None if coded is None else read_codes(units, coded))
    groups, rows = distinct_rows(variables[terms.variables])
    is_known = rows.notna().all(axis=1).to_numpy()
    if lost := int((~is_known[groups]).sum()):
        names = listing(rows.columns[rows.isna().any()])
        problem = f"{names} is missing for {plural(lost, 'unit')}"
        if lost == len(groups):
            raise ValueError(f"{problem}, which leaves none")
        warn(f"{problem}, which are left out")
    measure = replace(measure, weights=measure.weights * is_known[groups])
    counts = np.bincount(groups[measure.weights > 0], minlength=len(rows))
    rows = rows[counts > 0].reset_index(drop=True)
    groups = (np.cumsum(counts > 0) - 1).clip(0)[groups]
    design = Design(terms, rows, counts[counts > 0])
    fit = ShareRegression(measure, design.matrix, groups, clusters_of(units, cluster))

    coefficients = by_topic(
        pd.DataFrame({"term": design.names}), measure.topics, **fit.coefficients(level)
    )
    weights = np.bincount(groups, measure.weights)
    margins = {name: design.margins(name, weights) for name in terms.variables}
    margins = margins or {"": (np.array([""]), design.matrix)}
    points = [(name, value) for name, (values, _) in margins.items() for value in values.tolist()]
    predicted = by_topic(
        pd.DataFrame(points, columns=["variable", "value"], dtype=object).astype({"variable": str}),
        measure.topics,
        **fit.shares(np.vstack([means for _, means in margins.values()]), level),
    )
    return Effects(
        coefficients=topic_first(coefficients),
        predicted=topic_first(predicted),
        formula=formula,
        basis=measure.basis,
        units=int(counts.sum()),
        coded=0 if measure.codes is None else int((measure.weights[measure.codes.rows] > 0).sum()),
        clusters=len(np.unique(fit.cells.clusters)),
        weight=weight,
        level=level,
    )


def topic_first(table: pd.DataFrame) -> pd.DataFrame:
    """Sort a table by its topics, and put them in its first column."""
    table.insert(0, "topic", table.pop("topic"))
    return table.sort_values("topic", kind="stable", ignore_index=True)
