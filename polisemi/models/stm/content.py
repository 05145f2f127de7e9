"""The M step for topics as sparse deviations, kappa, from the words' overall log frequencies.

Expected counts come as levels by topics by words. A deviation applies to some pairs of a level and
a topic, which are numbered level after level.
"""

from typing import Any

import numpy as np
from scipy import optimize, special

from polisemi.compute.arrays import Floats, Positions
from polisemi.interface.r_lists import RList
from polisemi.models.stm.lasso import Path, poisson_lasso
from polisemi.models.stm.settings import Settings

type Kappa = dict[str, Any]


def _deviations(settings: Settings, contrast: bool = False) -> list[Positions]:
    """Return the pairs of each topic, then of each level, and then each pair alone."""
    levels, k = settings["dim"]["A"], settings["dim"]["K"]
    pairs = np.arange(levels * k).reshape(levels, k)
    if levels == 1:
        return list(pairs.T)
    varying = pairs[int(contrast) :]
    alone: Any = varying.reshape(-1, 1) if settings["kappa"]["interactions"] else []
    return [*pairs.T, *varying, *alone]


def first_kappa(settings: Settings) -> Kappa:
    """Return no deviation at all, in R's form."""
    levels, k, totals = (settings["dim"][key] for key in ("A", "K", "wcounts"))
    m, deviations = np.log(totals["x"] / np.mean(totals["x"])), _deviations(settings)
    kinds = np.searchsorted([0, k, k + levels], np.arange(len(deviations)), "right")
    level, topic = np.divmod([pairs[0] for pairs in deviations], k)
    return {
        "m": m,
        "params": RList(np.zeros((len(deviations), len(m)))),
        "kappasum": RList(np.tile(m, (levels, k, 1))),
        "covar": {
            "k": np.where(kinds == 2, np.nan, topic + 1),
            "a": np.where(kinds == 1, np.nan, level + 1),
            "type": kinds.astype(float),
        },
    }


def by_lasso(counts: Floats, settings: Settings) -> tuple[Floats, Kappa]:
    """Return beta and kappa from a Poisson regression for each word (Taddy 2015)."""
    tau, is_fixed = settings["tau"], settings["kappa"]["fixedintercept"]
    deviations = _deviations(settings, settings["kappa"]["contrast"])
    totals, table = np.asarray(settings["dim"]["wcounts"]["x"]), counts.reshape(-1, counts.shape[2])
    m = np.log(totals / totals.sum()) if is_fixed else np.zeros(len(totals))
    floats = (float(tau[key]) for key in ("lambda.min.ratio", "enet", "ic.k", "tol"))
    path = Path._make([int(tau["nlambda"]), *floats, int(tau["maxit"]), not is_fixed])
    offsets = m[:, None] + np.log(table.sum(axis=1))
    coefficients, is_finished = poisson_lasso(deviations, table.T, offsets, path)
    if not is_finished:
        raise ValueError(
            f"the regression of content did not converge in {path.most_passes:,} passes: raise "
            'control={"tau.maxit": ...}'
        )
    m, params = m + coefficients[:, 0], np.ascontiguousarray(coefficients[:, 1:].T)
    odds = np.tile(m, (len(table), 1))
    for pairs, param in zip(deviations, params, strict=True):
        odds[pairs] += param
    named = {str(i): param for i, param in enumerate(params, 1)}
    return special.softmax(odds, axis=1).reshape(counts.shape), {"m": m, "params": named}


def by_jeffreys(counts: Floats, kappa: Kappa, settings: Settings) -> tuple[Floats, Kappa]:
    """Return the same under Jeffreys' prior, one deviation at a time (Eisenstein et al. 2011)."""
    table, rule = counts.reshape(-1, counts.shape[2]), settings["kappa"]["mstep"]
    params, odds = np.array(kappa["params"]), np.array(kappa["kappasum"]).reshape(table.shape)
    for _ in range(int(rule["maxit"])):
        was_zero = np.abs(params) < 0.001
        for pairs, param in zip(_deviations(settings), params, strict=True):
            others = odds[pairs] - param
            param[:] = _reweighted(param, np.exp(others), table[pairs], settings["tau"])
            odds[pairs] = others + param
        if np.mean(was_zero == (np.abs(params) < 0.001)) > rule["tol"]:
            break
    sums = odds.reshape(counts.shape)
    return special.softmax(sums, axis=2), kappa | {"params": RList(params), "kappasum": RList(sums)}


def _reweighted(param: Floats, others: Floats, counts: Floats, tau: dict[str, Any]) -> Floats:
    """Take turns between a deviation's mode under a normal prior, and that prior's variances."""
    by_word, by_pair = counts.sum(axis=0), counts.sum(axis=1)

    def objective(x: Floats, precision: Floats) -> tuple[float, Floats]:
        odds, pull = np.exp(x), precision * x
        sums = others @ odds
        value = by_pair @ np.log(sums) + (pull / 2 - by_word) @ x
        return float(value), by_pair / sums @ others * odds + pull - by_word

    as_in_r: Any = {"maxcor": 5, "ftol": 1e7 * np.finfo(float).eps, "gtol": 0, "maxiter": 1001}
    for _ in range(int(tau["maxit"])):
        precision = 1 / np.maximum(param**2, 1e-5) if param.any() else np.ones(len(param))
        former = param
        param = optimize.minimize(
            objective, param, (precision,), "L-BFGS-B", jac=True, options=as_in_r
        ).x
        if np.abs(param - former).mean() < tau["tol"]:
            break
    return param
