"""textmodel_lr()."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from threading import Event
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from polisemi._dfm.checks import check_training
from polisemi._dfm.object import Dfm, check_dfm
from polisemi.compute.arrays import Flags, Floats, Positions
from polisemi.compute.threads import team, thread_count
from polisemi.interface import check
from polisemi.interface.calls import public
from polisemi.interface.messages import arg, listing, plural, warn, worded
from polisemi.interface.progress import progress
from polisemi.interface.types import PerDocument
from polisemi.models.base import Call
from polisemi.models.lr.folds import Measure, losses, mean_and_error
from polisemi.models.lr.glmnet import cv_glmnet, glmnet_fit
from polisemi.models.lr.model import LogisticModel
from polisemi.models.lr.path import Fit, Path, Problem
from polisemi.models.supervised import given_classes
from polisemi.objects.grouping import per_document
from polisemi.rng.draws import draw_from
from polisemi.rng.rstream import Seed, open_stream


@public
def textmodel_lr(
    x: Dfm,
    y: PerDocument,
    *,
    nfolds: int = 10,
    foldid: Sequence[int] | Positions | None = None,
    type_measure: Measure = "default",
    alpha: float = 1,
    lambda_: Sequence[float] | Floats | None = None,
    nlambda: int = 100,
    lambda_min_ratio: float | None = None,
    weights: PerDocument | None = None,
    standardize: bool = True,
    intercept: bool = True,
    thresh: float = 1e-7,
    seed: Seed = None,
) -> LogisticModel:
    """Return a penalized logistic regression. R: `quanteda.textmodels::textmodel_lr()`.

    Cross-validation chooses the penalty. The options are those that R passes to `cv.glmnet()`.

    Args:
        x: A dfm, which may be weighted.
        y: Each document's class, or the name of a docvar that has them. Documents whose class is
            missing are not learnt from, and `predict()` classifies them with the rest.
        nfolds: The number of folds, into which documents are drawn at random.
        foldid: In their place, the fold of each document that has a class, counting from 1.
        type_measure: The loss of the documents that are held out. The default is "deviance".
        alpha: 1 is the lasso, 0 is ridge regression, and an elastic net lies between.
        lambda_: R's `lambda`, the penalties to try. By default `nlambda` of them, from the lowest
            that leaves no feature down to `lambda_min_ratio` times that.
        lambda_min_ratio: By default 0.01 with fewer documents than features, or else 0.0001.
        weights: How much each document counts, or the name of a docvar that says so.
        standardize: Penalize each coefficient as if its feature had a variance of 1.
        intercept: Fit one.
        thresh: A fit ends when no step gains this share of the deviance.
        seed: R's `set.seed(seed)` just before the call, or an `RStream`, which gives R's folds. By
            default one is drawn, and kept as the model's `seed`.

    >>> x = ps.dfm(ps.tokens(["tax budget", "a tax", "army war", "a war"] * 5))
    >>> model = ps.textmodel_lr(x, ["economy", "economy", "defense", "defense"] * 5, seed=1)
    >>> ps.predict(model, ps.dfm(ps.tokens("war"))).tolist()
    ['defense']
    """
    call = Call.of(textmodel_lr, locals() | {"y": None, "weights": None})
    check_training(check_dfm(x), signed=True)
    given = given_classes(x, y).cat.remove_unused_categories()
    classes, known = given.cat.categories.tolist(), given.notna().to_numpy()
    codes = np.asarray(given.cat.codes, np.int64)[known]
    if not known.all() or not x.matrix.count_nonzero(axis=0).all():
        x = x[:, x.matrix[known].count_nonzero(axis=0) > 0]
        check_training(x, signed=True)
    amounts = _weights(x, weights)
    number = None
    if foldid is None:
        stream, number = open_stream(seed)
        order = draw_from(stream, len(codes), len(codes))
        foldid = order % check.integer("nfolds", nfolds, 3) + 1
    folds = _Folds(_checked_folds(foldid, len(codes)), codes, amounts[known])
    folds.check(classes, type_measure)

    outcomes = (codes == np.arange(len(classes))[:, None]).astype(np.float64)
    problem = Problem(
        counts=x.matrix[known].tocsc(),
        outcomes=outcomes[1:] if len(classes) == 2 else outcomes,
        alpha=check.number("alpha", alpha, 0, 1),
        lambdas=None if lambda_ is None else _penalties(lambda_),
        nlambda=check.integer("nlambda", nlambda, 3, 10_000),
        min_ratio=lambda_min_ratio
        and check.number("lambda_min_ratio", lambda_min_ratio, 1e-6, 0.99),
        standardize=standardize,
        intercept=intercept,
        thresh=check.number("thresh", thresh, 1e-20, 1),
    )
    (whole, fits), *parts = _paths(problem, folds)
    fit = glmnet_fit(
        fits,
        list(x.features),
        classes,
        nulldev=whole.null_deviance * folds.weights.sum(),
        npasses=whole.passes,
        nobs=len(codes),
    )
    mean, error = folds.assess([steps for _, steps in parts], fit["lambda"], type_measure)
    used = {"foldid": folds.ids, "lambda_": problem.lambdas, "weights": amounts}
    fitted = cv_glmnet(fit, mean, error, type_measure)
    if not fit["df"][fit["lambda"] == fitted["lambda.1se"]].any():
        warn("no feature clearly predicts the classes: at lambda.1se, all documents get the same")
    return LogisticModel(
        data=x,
        y=given,
        lrfitted=fitted,
        seed=number,
        vectors={name: value for name, value in used.items() if value is not None},
        call=call,
        version=None,
    )


@dataclass(frozen=True)
class _Folds:
    """The fold, the class and the weight of each document that has a class."""

    ids: Positions
    codes: Positions
    weights: Floats

    def held_out(self) -> list[Flags]:
        return [self.ids == fold for fold in np.unique(self.ids[self.weights > 0])]

    def check(self, classes: list[str], measure: Measure) -> None:
        def sizes(rows: Any) -> Positions:
            return np.bincount(self.codes[rows & (self.weights > 0)], minlength=len(classes))

        names, folds = pd.Index(classes), self.held_out()
        if len(folds) < 3:
            raise ValueError(f"cross-validation needs at least 3 folds, got {len(folds)}")
        if len(few := names[np.min([sizes(~fold) for fold in folds], axis=0) < 2]):
            raise ValueError(
                f"too few documents have the class {listing(few)} to leave two outside each fold: "
                "code more, or merge or drop the class"
            )
        if len(few := names[sizes(True) < 8]):
            warn(f"fewer than 8 documents have the class {listing(few)}, so it is poorly learnt")
        if measure == "auc" and (len(classes) > 2 or not np.all([sizes(f) for f in folds])):
            raise ValueError(
                'type_measure="auc" needs two classes, and both in every fold: use "deviance"'
            )

    def assess(
        self, paths: list[list[Fit]], lambdas: Floats, measure: Measure
    ) -> tuple[Floats, Floats]:
        """Return the mean loss at each penalty, and its standard error."""
        parts, folds = [], self.held_out()
        for fits, rows in zip(paths, folds, strict=True):
            own, links = np.array([f.penalty for f in fits]), np.array([f.links for f in fits])
            parts.append(losses(measure, own, links, lambdas, self.codes[rows], self.weights[rows]))
        grouped = measure == "auc" or len(self.ids) >= 3 * len(folds)
        return mean_and_error(parts, [self.weights[rows] for rows in folds], grouped)


def _paths(problem: Problem, folds: _Folds) -> list[tuple[Path, list[Fit]]]:
    """Fit all the documents, and then all but each fold."""
    parts, stop = [np.zeros(len(folds.ids), np.bool_), *folds.held_out()], Event()
    steps = problem.nlambda if problem.lambdas is None else len(problem.lambdas)
    with (
        progress("Cross-validating", steps * len(parts)) as advance,
        team(min(thread_count(), len(parts))) as run,
    ):
        try:
            paths = run(partial(_walk, problem, folds.weights, stop, advance), parts)
        finally:
            stop.set()  # so that Ctrl-C need not wait for whole paths
    if min(len(fits) for _, fits in paths) < 2 or not paths[0][1][0].penalty:
        raise ValueError("no feature tells the classes apart, or the fit did not converge")
    if failed := sum(not path.converged for path, _ in paths):
        which = plural(failed, "fit")
        warn(worded(t"{which} did not converge at the lowest penalties: raise {arg('thresh')}"))
    return paths


def _walk(
    problem: Problem, weights: Floats, stop: Event, advance: Callable[[int], None], held: Flags
) -> tuple[Path, list[Fit]]:
    """Keep the predictions for those `held` out, or with none, the coefficients."""
    path, fits = Path(problem, np.where(held, 0, weights)), []
    for fit in path:
        kept: Any = None if held.any() else sparse.csr_array(fit.coefficients)
        own: dict[str, Any] = {"intercepts": fit.intercepts.copy(), "links": fit.links[:, held]}
        fits.append(fit._replace(coefficients=kept, **own))
        advance(1)
        if stop.is_set():
            break
    return path, fits


def _weights(x: Dfm, weights: PerDocument | None) -> Floats:
    if weights is None:
        return np.ones(len(x))
    column = per_document(x.documents, "weights", weights)
    values = column.to_numpy(np.float64, na_value=np.nan) if column.dtype.kind in "biuf" else None
    if values is None or not ((values >= 0) & (values < np.inf)).all():
        raise ValueError("weights must be numbers from 0 up, with none missing")
    if not values.any():
        raise ValueError("weights must not all be 0")
    return values


def _checked_folds(foldid: Any, count: int) -> Positions:
    ids = np.array(check.integers("foldid", foldid, 1))
    if len(ids) != count:
        raise ValueError(f"foldid must cover the {count} documents with a class, got {len(ids)}")
    return ids


def _penalties(given: Any) -> Floats:
    values = {check.number("lambda_", value, 0, 1e30) for value in check.vector(given)}
    if len(values) < 2:
        raise ValueError("lambda_ must have at least two penalties to choose between")
    return np.array(sorted(values, reverse=True))
