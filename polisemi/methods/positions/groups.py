"""group_positions() and evaluate_positions()."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from scipy import special

from polisemi.compute.arrays import Floats, Positions
from polisemi.interface import check
from polisemi.interface.calls import public
from polisemi.interface.messages import arg, worded
from polisemi.interface.types import Groups, PerDocument
from polisemi.methods.findings.codes import Sheets
from polisemi.methods.findings.measures import (
    CORRECTED,
    ONE_CLUSTER,
    Weight,
    clusters_of,
    groups_of,
    weights_of,
)
from polisemi.methods.positions.scores import Scores, guessed, predictors, read_scores
from polisemi.methods.unit_positions import HasPositions, UnitPositions, unit_positions
from polisemi.stats import clustered, sampled

COLUMNS = ("position", "low", "high", "n", "clusters", "coded", "uncorrected", "basis", "note")
UNCORRECTED = "model, not validated"
FEWEST_CODED = 5  # units of a group, for it to test the model
_FEWEST_GROUPS = 4  # for a correlation


@public
def group_positions(
    x: HasPositions,
    by: Groups | None = None,
    *,
    coded: Sheets | None = None,
    weight: Weight = "document",
    cluster: PerDocument | None = None,
    level: float = 0.95,
) -> pd.DataFrame:
    """Return the mean position of each group, with an interval.

    The columns are those of `by`, then position, low, high, and n, the number of units. Then come
    the number of `clusters`, or that of `coded` units and the model's `uncorrected` position. Last
    are the `basis` of the positions, and a `note` on any missing interval.

    Without `coded`, positions are the model's. The interval is for their mean in all such
    documents, with the words' weights as they are. It does not say what the scale measures.

    With `coded`, positions are on the coders' scale, whatever the model's was. The interval is then
    for the mean that scoring every unit of these very documents would give.

    Args:
        x: A scaling model, the result of `scale_texts()`, or a table of units with a "position".
        by: One or more groupings to cross. Each is a docvar, or a value for each unit.
        coded: The sheet from `validation_sheet()`, or a list of the coders' copies.
        weight: What counts equally: each "document", each "unit" or each "word".
        cluster: The docvar whose units are not independent. By default the document.
        level: The confidence level.

    >>> units = pd.DataFrame({"party": list("AABB"), "position": [-1.0, -0.8, 0.4, 0.8]})
    >>> ps.group_positions(units, "party")[["party", "position", "clusters"]].round(2)
      party  position  clusters
    0     A      -0.9         2
    1     B       0.6         2
    """
    if coded is not None:
        reason = "with codes, as the interval is then for these very documents"
        check.unused(reason, cluster=cluster is not None)
    return Evidence.of(unit_positions(x), coded).table(by, weight, cluster, level)


@public
def evaluate_positions(
    x: HasPositions, coded: Sheets, by: Groups = "doc_id", *, weight: Weight = "document"
) -> pd.DataFrame:
    """Return the model's correlation with the coders, over `n` units and over `n` groups.

    It is negative if their scales run in opposite directions. Groups count if five of their units
    are scored, and it takes four such groups. Chance in the sample lowers their correlation.

    Args:
        x: A scaling model, the result of `scale_texts()`, or a table of units with a "position".
        coded: The sheet from `validation_sheet()`, or a list of the coders' copies.
        by: With `weight`, as in `group_positions()`.

    >>> units = pd.DataFrame({"doc_id": list("abcd"), "text": "Tax.", "position": [1, 2, 3, 4]})
    >>> sheet = ps.validation_sheet(units).sort_values("doc_id").assign(code=[-2, 0, 0, 2])
    >>> print(ps.evaluate_positions(units, sheet).loc["units", "correlation"].round(2))
    0.95
    """
    return Evidence.of(unit_positions(x), coded).agreement(by, weight)


@dataclass(frozen=True)
class Evidence:
    """The model's positions and, if there is a sheet, its scores and each unit's guessed score."""

    x: UnitPositions
    coded: tuple[Scores, Floats] | None = None

    @classmethod
    def of(cls, x: UnitPositions, coded: Sheets | None) -> "Evidence":
        if coded is None:
            return cls(x)
        scores = read_scores(x, coded)
        return cls(x, (scores, guessed(x, scores, predictors(x))))

    def table(
        self, by: Any, weight: Weight = "document", cluster: Any = None, level: float = 0.95
    ) -> pd.DataFrame:
        """Return what `group_positions()` does."""
        level, units = check.number("level", level, 0.5, 0.9999), self.x.units
        groups, rows = groups_of(units, by, COLUMNS)
        weights = weights_of(units, weight, ~np.isnan(self.x.position))
        clusters = clusters_of(units, cluster)
        figures = uncorrected(self.x.position, weights, groups, clusters, level)
        if self.coded is None:
            self._check_whole(groups)
            figures |= {end: figures[end].clip(*self.x.ends) for end in ("low", "high")}
        else:
            weights, own = weights_of(units, weight), figures["position"]
            figures = corrected(*self.coded, weights, groups, level) | {"uncorrected": own}
        figures["n"] = np.bincount(groups[weights > 0], minlength=len(rows))
        table = rows.assign(**{name: figures[name] for name in COLUMNS if name in figures})
        table.attrs = {"level": level, "weight": weight}
        return table

    def agreement(self, by: Any, weight: Weight = "document") -> pd.DataFrame:
        """Return what `evaluate_positions()` does."""
        if self.coded is None:
            raise TypeError("coded must be a sheet from validation_sheet(), got None")
        scores, table = self.coded[0], self.table(by, weight).dropna(subset="uncorrected")
        table, lean = table[table["coded"] >= FEWEST_CODED], self.x.lean[scores.rows]
        weights = weights_of(self.x.units, weight)[scores.rows] / scores.probabilities
        used = (weights := weights * scores.placed * ~np.isnan(lean)) > 0
        found = {
            "units": _correlation(lean[used], scores.score[used], weights[used]),
            "groups": _correlation(table["uncorrected"], table["position"], None),
        }
        return pd.DataFrame(found.values(), list(found), ["n", "correlation"])

    def _check_whole(self, groups: Positions) -> None:
        """Refuse to give the parts of a document, such as two speakers, the whole's position."""
        units = pd.DataFrame({"group": groups, "position": self.x.position, "lean": self.x.lean})
        kinds = units.groupby(self.x.units.documents.id_codes).nunique()
        if kinds["group"].max() > 1 and kinds["position"].max() == 1 < kinds["lean"].max():
            raise ValueError(
                worded(
                    t"{arg('by')} varies within documents, but each was scaled as a whole: give "
                    t"each group's part of a document its own doc_id, and scale them again"
                )
            )


def uncorrected(
    positions: Floats, weights: Floats, groups: Positions, clusters: Positions, level: float
) -> dict[str, Any]:
    """Return the figures of each group, by column. Units with no position must weigh nothing."""
    size = int(groups.max()) + 1
    cells = clustered.cells_of(np.nan_to_num(positions)[:, None], groups, clusters, weights)
    means, counts = clustered.group_means(cells, size), np.bincount(cells.groups, minlength=size)
    low, high = (end[:, 0] for end in clustered.limits(means, level))
    # As when a few documents have only the seeds of one pole, which is no sign of certainty.
    are_tied = high - low <= clustered.ROUNDING * np.abs(positions[weights > 0]).max(initial=0)
    low, high = (np.where(are_tied, np.nan, end) for end in (low, high))
    notes = ["no unit with a position", ONE_CLUSTER, "no interval: all documents are tied"]
    note = np.select([counts == 0, counts == 1, are_tied], notes, "")
    figures = {"position": means.estimate[:, 0], "low": low, "high": high, "clusters": counts}
    return figures | {"basis": UNCORRECTED, "note": note}


def corrected(
    scores: Scores, guesses: Floats, weights: Floats, groups: Positions, level: float
) -> dict[str, Any]:
    """Take from each group's mean score as much as its sample was expected to be untypical."""
    size, own, placed = int(groups.max()) + 1, groups[scores.rows], scores.placed
    sampling = weights[scores.rows], scores.probabilities, own, size

    def means(values: Floats) -> tuple[Floats, Floats]:
        found, variance, _ = sampled.means(values[:, None], *sampling)
        return found[:, 0], variance[:, 0]

    with np.errstate(divide="ignore", invalid="ignore"):
        expected = np.bincount(groups, weights * guesses) / np.bincount(groups, weights)
        share = means(placed)[0]  # units that are coded "none" are no part of the mean
        untypical = share[own] * np.nan_to_num(guesses[scores.rows] - expected[own])
        position = means(placed * scores.score - untypical)[0] / share
        errors = placed * np.nan_to_num(scores.score - position[own]) - untypical
        variance = means(errors)[1] / share**2

        part = weights[scores.rows] / scores.probabilities * placed
        part = np.nan_to_num(part / np.bincount(own, part, size)[own])
        counts, df = np.bincount(own[part > 0], minlength=size), 1 / np.bincount(own, part**2, size)
        # A group's few units often lack the large errors, so the spread within all groups is the
        # least that counts. One error of the guesses is added, in case no group has two units.
        missed = np.average((scores.score - guesses[scores.rows]) ** 2, weights=placed)
        spread = (errors[part > 0] @ errors[part > 0] + missed) / ((counts - 1).clip(0).sum() + 1)
        unseen = np.bincount(own, part**2 * (1 - scores.probabilities), size)
        error = np.sqrt(np.maximum(variance, spread * unseen))
        is_known = np.where(unseen > 0, (counts > 1) & (spread > clustered.ROUNDING), counts > 0)
        reach = np.where(is_known, special.stdtrit(df, (1 + level) / 2) * error, np.nan)
    notes = [
        "no scored unit, and so no position",
        "no interval: too few scored units to show their spread",
    ]
    figures = {"position": position, "low": position - reach, "high": position + reach}
    note = np.select([counts == 0, ~is_known], notes, "")
    return figures | {"coded": counts, "basis": CORRECTED, "note": note}


def _correlation(x: Any, y: Any, weights: Floats | None) -> tuple[int, float]:
    if len(x) < _FEWEST_GROUPS or not (np.ptp(x) and np.ptp(y)):
        return len(x), np.nan
    moments = np.cov(x, y, aweights=weights)
    return len(x), moments[0, 1] / np.sqrt(moments[0, 0] * moments[1, 1])
