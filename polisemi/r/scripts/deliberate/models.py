"""The section "Models": those that classify and scale."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

import polisemi as ps
from polisemi.r.scripts.deliberate.case import Case, Rule
from polisemi.r.scripts.deliberate.matrices import shares_of_rs_maxima
from polisemi.r.scripts.deliberate.statistics import VARIES

_MAPS = "textmodel_newsmap textmodel_wordmap"


def _other_maxima(c: Case) -> bool:
    y = c["y"].matrix.copy()
    y.data[shares_of_rs_maxima(c["y"]).matrix.data < 1] = 0
    y.eliminate_zeros()
    return c["label"] == "max" and c.like_r(y=replace(c["y"], matrix=y), label="all")


def _fit(result: Any) -> "pd.Series[float]":
    """Return the positions in any form of prediction."""
    return result.astype(np.float64) if isinstance(result, pd.Series) else _fit(result["fit"])


def _raw(c: Case) -> Any:
    """Return wordscores' positions before rescaling, with R's 0 for no scored word."""
    return c.first.predict(c["newdata"]).fillna(0)


def _shifted_errors(c: Case) -> bool:
    center = _raw(c).mean()
    shift = center - center * c.first.y.std() / _raw(c).std()
    return c["rescaling"] == "lbg" and c.is_rs(c.ours | {"se.fit": c.ours["se.fit"] + shift})


def _anchors_by_row(c: Case) -> bool:
    raw, y = _raw(c), c.first.y
    by_row = np.append(raw, np.full(len(y), np.nan))
    low, high = (by_row[np.flatnonzero(y == end)] for end in (y.min(), y.max()))
    size = max(len(low), len(high))
    spread = np.resize(np.resize(high, size) - np.resize(low, size), len(raw))
    rescaled = (raw - np.resize(low, len(raw))) * (y.max() - y.min()) / spread + y.min()
    is_other = c["newdata"] is not None or size > 1
    return c["rescaling"] == "mv" and is_other and c.equal(_fit(c.theirs), rescaled)


def _unscored_at_zero(c: Case) -> bool:
    raw, is_scored = _raw(c), _fit(c.ours).notna().to_numpy()
    if not isinstance(c.first, ps.WordscoresModel) or is_scored.all() or raw[~is_scored].any():
        return False
    if c["rescaling"] == "lbg":
        return c.equal(
            _fit(c.theirs), (raw - raw.mean()) * c.first.y.std() / raw.std() + raw.mean()
        )
    parts = (x.values() if isinstance(x, dict) else [x] for x in (c.theirs, c.ours))
    return all(c.equal(r[is_scored], ours[is_scored]) for r, ours in zip(*parts, strict=True))


def _wordfish_broke_down(c: Case) -> bool:
    """Tell whether R's estimates fit the counts worse than having no dimension does."""
    r, counts = c.theirs, c.theirs.data.matrix.toarray()
    logs = np.add.outer(*map(np.asarray, (r.alpha, r.psi))) + np.outer(r.theta, r.beta)
    plain = np.outer(counts.sum(axis=1), counts.sum(axis=0)) / counts.sum()
    with np.errstate(all="ignore"):
        gain = (counts * (logs - np.log(plain)) - np.exp(logs) + plain).sum()
    is_sound = gain > -counts.sum() and (r.phi > 0).all()
    return not is_sound and (c.error is None or c.we_refuse("did not converge"))


def _affinities_by_position(c: Case) -> bool:
    found = c.again(newdata=c["newdata"].with_featnames(c.first.p.index))
    return c.equal(*({**x, "newdata": None, "support": None} for x in (c.theirs, found)))


def _first_class_only(c: Case) -> bool:
    firsts = {key: np.ravel(c.ours[key])[0] for key in ("coefficients", "se")}
    return np.ndim(c["x"]) == 1 and c.is_rs(c.ours | firsts)


def _as_r_files_them(c: Case, model: Any) -> bool:
    weights = np.roll(model.weights, -1 if model.intercept else 0)
    return c.equal(c.theirs.weights.to_numpy(), weights)


def _svm_weights(c: Case) -> bool:
    if c["scale"] and c.theirs.weights.isna().any():
        return bool((c.ours.weights == 0).any())
    return c["intercept"] and _as_r_files_them(c, c.ours)


def _recycled_values(c: Case) -> bool:
    model = c.first
    side = (model.features if model.docs is None else model.docs).to_numpy()
    scaled = side * np.resize(model.sk, side.shape[::-1]).T
    cells = scaled.T if model.docs is None else scaled
    return model.margin != "both" and c.equal(c.theirs.matrix.toarray(), cells)


def _dimensions_of_rounding(c: Case) -> bool:
    r, nd, shorter = c.theirs, len(c.ours.sv), min(c.first.shape)
    if r is None:
        return (c["nd"] or int(3 * np.log(shorter))) > nd and c.r_fails("infinite or missing")
    first = {side: getattr(r, side).iloc[:, :nd] for side in ("rowcoord", "colcoord")}
    is_rounding = len(r.sv) > nd and not (r.sv[nd:] > 1e-7).any()
    return is_rounding and c.equal(replace(r, sv=r.sv[:nd], **first), c.ours)


def _terms_twice(c: Case) -> bool:
    r, repeated = c.theirs, c.theirs.beta.index.duplicated()
    counts = None if r.frequency is None else r.frequency[~repeated]
    return repeated.any() and c.equal(replace(r, beta=r.beta[~repeated], frequency=counts), c.ours)


def _polarity_of_rounding(c: Case) -> bool:
    sizes = np.sqrt((c.theirs.embedding**2).sum())
    is_blank = (sizes < 1e-9 * sizes.max())[c.theirs.beta.index].to_numpy()
    return is_blank.any() and c.equal(replace(c.theirs, beta=c.theirs.beta * ~is_blank), c.ours)


def _approximate_freedom(c: Case) -> bool:
    """Tell whether only the errors differ, and those of each curve by one factor that is near 1."""
    ratio = pd.Series(c.theirs["se.fit"].to_numpy() / c.ours["se.fit"].to_numpy())
    factor = ratio.groupby((c.ours["time"] == 0).cumsum()).transform("median")
    scaled = c.ours.assign(**{"se.fit": c.ours["se.fit"] * factor})
    return c["engine"] == "loess" and (factor - 1).abs().max() < 0.02 and c.is_rs(scaled)


def _errors_of_rounding(c: Case) -> bool:
    """Tell whether the curves are equal, and neither has errors that are more than rounding."""
    errors = np.append(c.theirs["se.fit"], c.ours["se.fit"])
    is_rounding = not (errors[np.isfinite(errors)] > 1e-9 * c.ours["fit"].abs().max()).any()
    return is_rounding and c.is_rs(c.ours.assign(**{"se.fit": c.theirs["se.fit"].to_numpy()}))


RULES: list[Rule] = [
    ('Newsmap\'s `label="max"`', _MAPS, _other_maxima),
    (
        "Newsmap's documents",
        f"{_MAPS} afe",
        lambda c: (
            c.we_refuse("same documents")
            and [*ps.docnames(c.first)] != [*ps.docnames(ps.as_dfm(c["y"]))]
        ),
    ),
    ("Rescaled errors", "predict", _shifted_errors),
    ("Anchors among new documents", "predict", _anchors_by_row),
    (
        "Logit positions",
        "predict",
        lambda c: c.first.scale == "logit" and c.r_fails("features cannot be NULL"),
    ),
    ("No scored word", "predict", _unscored_at_zero),
    (
        "One reference score",
        "textmodel_wordscores",
        lambda c: c.we_refuse("different scores") and np.ptp(c.theirs.wordscores) < 1e-12,
    ),
    ("Wordfish that breaks down", "textmodel_wordfish", _wordfish_broke_down),
    ("Affinities of a vector", "affinity", _first_class_only),
    ("Affinities by position", "predict", _affinities_by_position),
    (
        "Influence of every word",
        "influence",
        lambda c: c.r_fails("too many replacement") and all(c.first["support"]),
    ),
    (
        "Recycled classes",
        "textmodel_nb",
        lambda c: c.we_refuse("one value for each") and len(c["y"]) < len(c.first),
    ),
    ("Weights of an SVM", "textmodel_svmlin", _svm_weights),
    (
        "Costs of an SVM",
        "textmodel_svmlin",
        lambda c: (c["cp"], c["cn"]) != (1, 1) and _as_r_files_them(c, c.again(cp=1, cn=1)),
    ),
    ("Margins of an LSA", "as_dfm", _recycled_values),
    (
        "Features by position",
        "predict",
        lambda c: c.like_r(newdata=c["newdata"].with_featnames(c.first.features.index)),
    ),
    ("Too many dimensions", "textmodel_ca", _dimensions_of_rounding),
    (
        "Empty rows in CA",
        "textmodel_ca",
        lambda c: c.r_fails() and not (c.ours.rowmass.all() and c.ours.colmass.all()),
    ),
    ("Negative smoothing", "textmodel_nb", lambda c: c.we_refuse("smooth") and c["smooth"] < 0),
    ("Terms that match twice", "textmodel_lss as_textmodel_lss", _terms_twice),
    (
        "Removing a seed word",
        "bootstrap_lss optimize_lss",
        lambda c: (
            c["remove"] and c.like_r(replace(c.first, seeds_weighted=c.first.seeds_weighted.abs()))
        ),
    ),
    (
        "Rescaling one document",
        "predict",
        lambda c: c.we_refuse("rescaling needs two") and _fit(c.theirs).isna().all(),
    ),
    (VARIES, "textmodel_lss", _polarity_of_rounding),
    (
        "A curve that falls to zero",
        "smooth_lss",
        lambda c: c.we_refuse("too few dates") and (c.theirs["fit"] == 0).any(),
    ),
    (VARIES, "smooth_lss", _errors_of_rounding),
    ("Known limits", "smooth_lss", _approximate_freedom),
]
