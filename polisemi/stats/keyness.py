"""textstat_keyness()."""

from typing import Literal

import numpy as np
import pandas as pd
from scipy import special

from polisemi._dfm.object import Dfm
from polisemi._dfm.totals import column_sums_within
from polisemi.compute.arrays import Flags, Floats
from polisemi.interface.calls import public
from polisemi.interface.messages import plural, warn
from polisemi.stats.fisher import fisher_tests
from polisemi.stats.tables import Picks, best_first, check_filled, check_no_tfidf, picked, textstat

type Measure = Literal["chi2", "exact", "lr", "pmi"]
type Correction = Literal["default", "yates", "williams", "none"]

_COLUMNS = {"chi2": "chi2", "exact": "exact", "lr": "G2", "pmi": "pmi"}
_EPSILON = 1e-9  # R adds it inside each logarithm


@public
def textstat_keyness(
    x: Dfm,
    target: Picks = 1,
    *,
    measure: Measure = "chi2",
    sort: bool = True,
    correction: Correction = "default",
) -> pd.DataFrame:
    """Return how typical each feature is of some documents. R: `textstat_keyness()`.

    The target is compared with all other documents. Each feature has a score, its `p` value, and
    its counts `n_target` and `n_reference`.

    Args:
        x: A dfm of counts.
        target: Documents by name, by position from 1, or as a mask.
        measure: "chi2", "exact" for the odds ratio of Fisher's test, "lr" for the likelihood
            ratio G2, or "pmi" for pointwise mutual information.
        sort: Put the highest scores first.
        correction: For "chi2" and "lr": "yates", "williams" or "none". The "default" is Yates's,
            which applies only where an expected count is below 5.

    >>> x = ps.dfm(ps.tokens({"left": "wage wage wage tax", "right": "tax tax tax war"}))
    >>> ps.textstat_keyness(x, "left").round(2)
      feature  chi2     p  n_target  n_reference
    0    wage  2.13  0.14       3.0          0.0
    1     war -0.00  1.00       0.0          1.0
    2     tax -0.50  0.48       1.0          3.0
    """
    check_no_tfidf(check_filled(x), "pass the counts from before dfm_tfidf()")
    chosen = _target(x, target)
    if measure in ("exact", "pmi") and correction in ("yates", "williams"):
        warn(f'correction has no effect with measure="{measure}"')

    a, b = column_sums_within(x.matrix, [chosen, ~chosen])
    c, d = a.sum() - a, b.sum() - b
    if measure == "exact":
        scores, p = fisher_tests(np.column_stack([a, b, c, d]))
    else:
        with np.errstate(divide="ignore", invalid="ignore"):
            scores = _SCORES[measure](a, b, c, d, correction)
        p = 1 - special.erf(np.sqrt(abs(scores) / 2))  # chi-squared with one degree of freedom

    features = x.column_names
    order = best_first(scores, features) if sort else np.arange(len(a))
    columns = {
        "feature": features,
        _COLUMNS[measure]: scores,
        "p": p,
        "n_target": a,
        "n_reference": b,
    }
    rows = {name: column.take(order) for name, column in columns.items()}
    return textstat("keyness", rows, groups=_labels(x, chosen))


def _target(x: Dfm, target: Picks) -> Flags:
    if len(x) < 2:
        raise ValueError(f"x must have documents to compare, got {plural(len(x), 'document')}")
    if isinstance(target, pd.Series) and target.dtype.kind == "b":
        target = x.documents.mask("target", target)
    chosen = np.zeros(len(x), dtype=np.bool_)
    chosen[picked("target", target, x.documents.names, "document")] = True
    if chosen.all() or not chosen.any():
        raise ValueError(
            f"target must be some of the documents, got {'all' if chosen.any() else 'none'}"
        )
    return chosen


def _labels(x: Dfm, chosen: Flags) -> list[str]:
    """Name the two sides, which a plot shows."""
    names = x.documents.names
    return [
        names.filter(chosen)[0].as_py() if chosen.sum() == 1 else "target",
        names.filter(~chosen)[0].as_py() if len(x) == 2 else "reference",
    ]


# A feature's table has its counts `a` in the target and `b` in the reference, and those of all
# other features, `c` and `d`. The formulas keep R's order of operations, so ties rank alike.


def _chi2(a: Floats, b: Floats, c: Floats, d: Floats, correction: str) -> Floats:
    total = a + b + c + d
    gap = abs(a * d - b * c) - total * _yates(a, b, c, d, correction)
    margins = (a + b) * (c + d) * (a + c) * (b + d) * _sign(a, b, c, d)
    return total * gap**2 / (margins / _williams(a, b, c, d, correction))


def _likelihood_ratio(a: Floats, b: Floats, c: Floats, d: Floats, correction: str) -> Floats:
    total = a + b + c + d
    shift = _yates(a, b, c, d, correction) * np.where(a * d - b * c > 0, 1, -1)
    e, f, g, h = a - shift, b + shift, c + shift, d - shift
    cells = (e, e + f, e + g), (f, e + f, f + h), (g, e + g, g + h), (h, f + h, g + h)
    half = sum(n * _log_ratio(n, row * column / total) for n, row, column in cells)
    return 2 * half * _sign(a, b, c, d) / _williams(a, b, c, d, correction)


def _pmi(a: Floats, b: Floats, c: Floats, d: Floats, correction: str) -> Floats:
    return _log_ratio(a, _expected(a, b, c, d))


_SCORES = {"chi2": _chi2, "lr": _likelihood_ratio, "pmi": _pmi}


def _expected(a: Floats, b: Floats, c: Floats, d: Floats) -> Floats:
    return (a + b) * (a + c) / (a + b + c + d)


def _sign(a: Floats, b: Floats, c: Floats, d: Floats) -> Floats:
    return np.where(a > _expected(a, b, c, d), 1.0, -1.0)


def _log_ratio(observed: Floats, expected: Floats) -> Floats:
    return special.xlogy(1, observed / expected + _EPSILON)  # the C library's log, as in R


def _yates(a: Floats, b: Floats, c: Floats, d: Floats, correction: str) -> Floats | float:
    if correction not in ("default", "yates"):
        return 0.0
    total = a + b + c + d
    least_expected = np.minimum(a + b, c + d) * np.minimum(a + c, b + d) / total
    return np.where((abs(a * d - b * c) >= total / 2) & (least_expected < 5), 0.5, 0.0)


def _williams(a: Floats, b: Floats, c: Floats, d: Floats, correction: str) -> Floats | float:
    if correction != "williams":
        return 1.0
    total = a + b + c + d
    rows, columns = total / (a + b) + total / (c + d) - 1, total / (a + c) + total / (b + d) - 1
    return np.where(a * b * c * d == 0, 1.0, 1 + rows * columns / (6 * total))
