"""The M step for prevalence: regressions of the documents' eta on their covariates."""

import warnings

import numpy as np

from polisemi.compute.arrays import Floats
from polisemi.interface.extras import import_extra


class Pooled:
    """Variational ridge regressions, each with a half-Cauchy prior on its coefficients' scale.

    The first column is not shrunk. With it projected out and the rest rotated to be orthogonal,
    every matrix of R's updates is diagonal, and all topics take them at once.
    """

    def __init__(self, x: Floats, maxits: int) -> None:
        self._first, self._maxits = x[:, 0], maxits
        self._means = self._first @ x[:, 1:] / (self._first @ self._first)
        rest = x[:, 1:] - np.outer(self._first, self._means)
        self._axes = np.linalg.svd(np.linalg.qr(rest, mode="r"))[2].T
        self._rotated = rest @ self._axes
        self._spreads = (self._rotated**2).sum(axis=0)[:, None]

    def __call__(self, eta: Floats) -> Floats:
        """Return gamma, as covariates by topics."""
        (n, k), size, spreads = eta.shape, len(self._means) + 1, self._spreads
        mean = self._first @ eta / (self._first @ self._first)
        centred = eta - np.outer(self._first, mean)
        squares, products = (centred**2).sum(axis=0), self._rotated.T @ centred
        noise, shrinkage, rate = np.ones(k), np.full(k, float(size)), np.ones(k)  # two precisions
        gamma, is_open = np.zeros((size, k)), np.ones(k, bool)
        for _ in range(self._maxits - 1):
            variances = 1 / (noise * spreads + shrinkage)
            slopes = noise * variances * products
            errors = squares - (slopes * (2 * products - spreads * slopes)).sum(axis=0)
            doubt = 1 / noise + (spreads * variances).sum(axis=0)
            noise = (1 + n) / 2 / ((errors + doubt) / 2 + rate)
            rate = 1 / (noise + 1)
            shrinkage = size / (4 / (shrinkage + 1) + (slopes**2 + variances).sum(axis=0))
            slopes = self._axes @ slopes
            latest = np.vstack([mean - self._means @ slopes, slopes])
            change = np.abs(latest - gamma).sum(axis=0)
            gamma[:, is_open] = latest[:, is_open]
            is_open &= change > 1e-4
            if not is_open.any():
                return gamma
        raise ValueError(
            f"the regression of prevalence did not converge in {self._maxits} iterations: raise "
            'control={"gamma.maxits": ...}, or use gamma_prior="L1"'
        )


class Lasso:
    """The group lasso of glmnet's `family = "mgaussian"`, on its path of penalties.

    The penalty is chosen by the residual sum of squares plus `cost` for each coefficient.
    """

    def __init__(self, x: Floats, l1_ratio: float, cost: float) -> None:
        self._library = import_extra("sklearn.linear_model", "sklearn", 'gamma_prior="L1"')
        self._l1_ratio, self._cost = l1_ratio, cost
        self._means, self._scales = x[:, 1:].mean(axis=0), x[:, 1:].std(axis=0)
        self._scales[np.ptp(x[:, 1:], axis=0) == 0] = np.inf
        # The same problem with no more rows than columns.
        self._basis, self._x = np.linalg.qr((x[:, 1:] - self._means) / self._scales)

    def __call__(self, eta: Floats) -> Floats:
        """Return gamma, as covariates by topics."""
        n, centred = len(eta), eta - eta.mean(axis=0)
        y, null = self._basis.T @ centred, (centred**2).sum()
        top = np.linalg.norm(self._x.T @ y, axis=1).max() / max(self._l1_ratio, 1e-3)
        penalties = top / len(y) * np.geomspace(1, 0.01 if n < len(self._means) else 1e-4, 100)
        with warnings.catch_warnings(action="ignore"):  # that the last digits did not settle
            path = self._library.enet_path(
                self._x, y, l1_ratio=self._l1_ratio, alphas=penalties, precompute=False, tol=1e-9
            )[1].T.reshape(len(penalties), len(self._means), -1)
        path[0] = 0
        errors = null - (y**2).sum() + ((y - self._x @ path) ** 2).sum(axis=(1, 2))
        # glmnet ends the path once it gains little, or has explained nearly all.
        is_end = (errors[3:-1] - errors[4:] < 1e-5 * errors[4:]) | (errors[4:] < 0.001 * null)
        scores = errors + self._cost * np.count_nonzero(path, axis=(1, 2))
        slopes = (
            path[scores[: 5 + np.append(is_end, True).argmax()].argmin()] / self._scales[:, None]
        )
        return np.vstack([eta.mean(axis=0) - self._means @ slopes, slopes])
