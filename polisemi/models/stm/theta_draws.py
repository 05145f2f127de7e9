"""thetaPosterior(): draws of each document's shares of the topics."""

from collections.abc import Callable
from typing import Any, Literal

import numpy as np

import polisemi as ps
from polisemi.compute.arrays import Floats
from polisemi.interface import check
from polisemi.interface.calls import public
from polisemi.interface.progress import progress
from polisemi.interface.r_lists import RList
from polisemi.models.stm.corpus import StmDocuments
from polisemi.models.stm.model import StmModel, check_stm, shares_of
from polisemi.rng.distributions import rnorm
from polisemi.rng.rstream import RStream, Seed, open_stream


def sampler(
    model: StmModel, kind: str, documents: StmDocuments | None
) -> Callable[[RStream, int], Floats]:
    """Return a function that draws so many shares, by document, draw and topic."""
    if not len(model.data):
        model.counts()  # which explains that there are none
    # The fit's sigma tells the mean covariance of only its own documents.
    is_local = kind == "Local" or model.is_applied
    modes, roots = _local(model, documents) if is_local else _global(model)
    count, width = modes.shape

    def draw(stream: RStream, nsims: int) -> Floats:
        noise = rnorm(stream, count * width * nsims).reshape(count, width, nsims).swapaxes(1, 2)
        steps = noise.reshape(-1, width) @ roots if roots.ndim == 2 else noise @ roots
        return shares_of(steps.reshape(count, nsims, width) + modes[:, None])

    return draw


def _global(model: StmModel) -> tuple[Floats, Floats]:
    """The documents' mean covariance is what their modes leave unexplained of sigma."""
    apart = model.eta - np.asarray(model.mu["mu"]).T
    if (root := _root(model.sigma - apart.T @ apart / len(apart))) is None:
        raise ValueError(
            "the model's sigma does not give a global uncertainty, as happens with a sigma_prior "
            'or before the first iteration: choose "Local"'
        )
    return model.eta, root


def _local(model: StmModel, documents: StmDocuments | None) -> tuple[Floats, Floats]:
    """Each document's covariance is the inverse of the curvature at its mode."""
    counts, modes = model.counts_of(documents).matrix, model.eta.copy()
    beta, groups = np.exp(model.logbeta).swapaxes(1, 2).copy(), model.groups
    priors, precision = np.broadcast_to(np.asarray(model.mu["mu"]).T, modes.shape), model.invsigma
    if model.is_applied:  # as these documents were fitted
        beta, precision = model.phi.to_numpy().T[None], np.linalg.inv(model.average_prior()[1])
    roots = np.empty((len(modes), *precision.shape))
    offsets, words, cells = counts.indptr, counts.indices, counts.data
    with progress("Finding each document's uncertainty", len(modes)) as advance:
        for i, eta in enumerate(modes):
            own = slice(offsets[i], offsets[i + 1])
            document = _Document(beta[groups[i], words[own]], cells[own], priors[i], precision)
            if (root := _root(np.linalg.inv(document.curvature(eta)))) is None:
                found = document.optimized(eta)  # the last M step has moved its mode
                modes[i] = np.ravel(found["lambda"])
                root = np.linalg.cholesky(found["nu"], upper=True)
            roots[i] = root
            advance(1)
    return modes, roots


def _root(covariance: Floats) -> Floats | None:
    try:
        return np.linalg.cholesky(covariance, upper=True)
    except np.linalg.LinAlgError:
        return None


class _Document:
    """One document's posterior. `beta` has a row for each of its words."""

    def __init__(self, beta: Floats, counts: Floats, prior: Floats, precision: Floats) -> None:
        self.beta, self.counts, self.prior, self.precision = beta, counts, prior, precision

    def curvature(self, eta: Floats) -> Floats:
        theta, tokens = shares_of(eta), self.counts.sum()
        parts = self.beta * theta / (self.beta @ theta)[:, None]
        whole = (parts.T * self.counts) @ parts - tokens * np.outer(theta, theta)
        whole += np.diag(tokens * theta - self.counts @ parts)
        return np.asarray(whole[:-1, :-1] + self.precision)

    def optimized(self, eta: Floats) -> dict[str, Any]:
        cells = [np.arange(len(self.counts)) + 1, self.counts]
        prior = {"sigmainv": self.precision, "sigmaentropy": 0.0}
        return ps.optimizeDocument(cells, eta, self.prior, self.beta.T, **prior)  # type: ignore[arg-type]


@public
def thetaPosterior(
    model: StmModel,
    nsims: int = 100,
    *,
    type: Literal["Global", "Local"] = "Global",
    documents: StmDocuments | None = None,
    seed: Seed = None,
) -> list[Floats]:
    """Return for each document a matrix of draws by topics. R: stm's `thetaPosterior()`.

    Args:
        model: A structural topic model.
        nsims: How many draws.
        type: "Global" gives all documents their mean covariance, and "Local" each its own. Those
            that a model was `applied()` to always have their own.
        documents: For "Local", those that the model was fitted to, if R fitted it.
        seed: A number or an `RStream`.

    >>> x = ps.dfm(ps.tokens(["tax tax budget", "war war army", "farm farm wheat"] * 3))
    >>> ps.thetaPosterior(ps.stm(x, K=3, verbose=False), 5, seed=1)[0].shape
    (5, 3)
    """
    draw = sampler(check_stm(model), type, documents)
    return RList(draw(open_stream(seed)[0], check.integer("nsims", nsims, 1)))
