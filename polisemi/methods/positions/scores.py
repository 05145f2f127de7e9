"""The scores that people gave the units of a sheet, and what they predict for the other units."""

import re
import unicodedata
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.sparse.linalg import lsqr

from polisemi.compute.arrays import Floats, Positions
from polisemi.display.labels import label
from polisemi.methods.findings.chances import FOLDS, folds_of
from polisemi.methods.findings.codes import Sheets, cells_named, tallied
from polisemi.methods.findings.refit import unit_words
from polisemi.methods.unit_positions import UnitPositions
from polisemi.stats.coded import BLANKS, means_none

_NUMBER = re.compile(r"[-+]?(\d{1,9}\.?\d*|\.\d+)(e-\d+)?")
_WANTED = 'a number, such as -2 to 2, or "none" if the unit takes no position'
_OFFERED = 2  # the sheet's own scores reach this far, and are never a slip
_NARROWEST = 3  # the least width that a coder's scale is taken to have
_WORDS, _MODEL = 0.7, 0.2  # how far a word, and a standard deviation of the model, may move a guess


@dataclass(frozen=True)
class Scores:
    """The coded units.

    Attributes:
        rows: Their places among all units.
        probabilities: The chance that each had of being coded.
        placed: The share of its coders who gave it a number, and not "none".
        score: The mean of those numbers, or else 0.
    """

    rows: Positions
    probabilities: Floats
    placed: Floats
    score: Floats


def read_scores(x: UnitPositions, coded: Sheets) -> Scores:
    """Check a `coded` argument against the units that it was drawn from."""
    rows, probabilities, votes, final = tallied(x.units, coded, _counts, _WANTED)
    coders, numbers, total = np.where(final[:, :1] > 0, final, votes).T
    if not numbers.any():
        raise ValueError('every code of the sheet is "none", so no position can be estimated')
    return Scores(rows, probabilities, numbers / coders, total / numbers.clip(1))


def _counts(sheet: pd.DataFrame, column: str) -> Floats:
    """Return for each cell whether it is filled in, whether with a number, and that number."""
    typed = sheet[column].map(label, na_action="ignore").fillna("").astype(str).str.strip()
    is_filled = ~typed.isin(["", *BLANKS]).to_numpy()
    is_none = np.array([means_none(" ".join(code.split())) for code in typed], bool)
    numbers = np.array(list(map(_number, typed)), np.float64)
    for code in typed[is_filled & ~is_none & np.isnan(numbers)]:
        problem = cells_named(sheet, column, code, typed == code)
        raise ValueError(f"{problem} is not a score: write {_WANTED}")
    if (is_number := ~np.isnan(numbers)).any():
        low = np.quantile(numbers[is_number], 0.05, method="higher")
        high = np.quantile(numbers[is_number], 0.95, method="lower")
        beyond = np.maximum(low - numbers, numbers - high) * (np.abs(numbers) > _OFFERED)
        # A few scores cannot show how wide the scale is.
        for code in typed[(beyond >= max(high - low, _NARROWEST)) & (is_number.sum() >= 20)]:
            raise ValueError(
                f"{cells_named(sheet, column, code, typed == code)} is far from the others, which "
                f'run from about {low:g} to {high:g}: correct it, or write "none" for no position'
            )
    return np.column_stack([is_filled, is_number, np.nan_to_num(numbers)])


def _number(code: str) -> float:
    """Read "+1", "- 1", "1,5", and a minus that was made a dash or guarded by an apostrophe."""
    plain = unicodedata.normalize("NFKC", code).removeprefix("'").replace(",", ".")
    plain = re.sub(r"^([-+])\s+", r"\1", re.sub(r"^[\u2010-\u2015\u2212]", "-", plain))
    return float(plain) if _NUMBER.fullmatch(plain) else np.nan


def predictors(x: UnitPositions) -> Any:
    """Return each unit's position, its lean and, if it has a text, its words."""
    own = pd.DataFrame({"position": x.position, "lean": x.lean})
    parts = [sparse.csr_array(_MODEL * ((own - own.mean()) / own.std()).fillna(0).to_numpy())]
    parts += [] if x.units.texts is None else [_WORDS * unit_words(x.units)]
    return sparse.hstack(parts, format="csr")


def guessed(x: UnitPositions, scores: Scores, features: Any) -> Floats:
    """Return each unit's score as a ridge regression on the `predictors()` expects it.

    No estimate rests on the guesses being right. They are cross-fitted, as the chances of topics
    are, so that the errors on coded units are as large as on the rest.
    """
    folds, centre = folds_of(x.units), np.average(scores.score, weights=scores.placed)
    guesses, coded = np.full(len(folds), centre), features[scores.rows]
    for fold in range(FOLDS):
        own, train = folds == fold, (folds[scores.rows] != fold) & (scores.placed > 0)
        if train.any():
            known, gaps = coded[train], scores.score[train] - centre
            guesses[own] += features[own] @ lsqr(known, gaps, damp=1, atol=1e-9, btol=1e-9)[0]
    return guesses
