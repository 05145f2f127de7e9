"""fitNewDocuments() and optimizeDocument()."""

from collections.abc import Mapping
from typing import Any, Literal

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy import sparse

from polisemi._dfm.object import Dfm
from polisemi.compute.arrays import Floats, Positions
from polisemi.display.labels import as_factor
from polisemi.interface import check
from polisemi.interface.calls import public
from polisemi.interface.messages import listing, plural, suggestion
from polisemi.interface.progress import insist_on_progress, progress
from polisemi.interface.r_lists import RList
from polisemi.interface.types import PerDocument
from polisemi.models.formula.design import Design
from polisemi.models.stm import estep
from polisemi.models.stm.corpus import StmDocuments, cells_of
from polisemi.models.stm.fit import gathered
from polisemi.models.stm.model import StmModel, check_stm, shares_of
from polisemi.models.stm.vectors import padded_copy
from polisemi.models.topic_model import check_counts
from polisemi.objects.grouping import per_document

_AT_ONCE = 2000  # documents between two reports of progress


@public
def fitNewDocuments(
    model: StmModel,
    documents: StmDocuments,
    newData: pd.DataFrame | None = None,
    origData: pd.DataFrame | None = None,
    *,
    prevalence: str | None = None,
    betaIndex: PerDocument | None = None,
    prevalencePrior: Literal["Average", "Covariate", "None"] = "Average",
    contentPrior: Literal["Average", "Covariate"] = "Average",
    returnPosterior: bool = False,
    returnPriors: bool = False,
    designMatrix: ArrayLike | None = None,
    test: bool = True,
    verbose: bool = True,
) -> dict[str, Any]:
    """Return the "theta" of documents that the model has not seen. R: `fitNewDocuments()`.

    Args:
        model: The result of `stm()`.
        documents: A dfm with any features, or documents in stm's form with the model's words.
        newData: Their covariates. By default a dfm's docvars.
        origData: The covariates of the fit, which give the formula its knots and levels. By default
            the model's docvars.
        prevalence: The formula, if the model does not have it.
        betaIndex: Each document's level of the content covariate, or the docvar that has them.
        prevalencePrior: A document is expected to be like the model's "Average" one, or like those
            with its "Covariate" values. With "None" its words decide almost alone.
        contentPrior: The topics are worded as on "Average", or as at its level of the "Covariate".
        returnPosterior: Also give "eta", its covariance "nu", the topics of each word's tokens
            "phi", and the "bound".
        returnPriors: Also give the "beta", "betaindex", "mu" and "sigma" that were used.
        designMatrix: The covariates as a matrix, in place of `newData`.
        test: Check that the formula and `origData` give the model's own covariates.
        verbose: Report progress even where there is no terminal.

    >>> x = ps.dfm_trim(ps.dfm(ps.tokens(ps.data_corpus_inaugural[-12:])), min_termfreq=20)
    >>> ps.fitNewDocuments(ps.stm(x, K=3, verbose=False), x[:2])["theta"].shape
    (2, 3)
    """
    model, documents = check_stm(model), gathered(documents)
    if isinstance(documents, Dfm):
        check_counts(documents, may_be_empty=True)
        counts = documents.match_features(model.vocab).matrix.sorted_indices()
        newData = documents.documents.docvars() if newData is None else newData
        if betaIndex is not None:
            betaIndex = per_document(documents.documents, "betaIndex", betaIndex)
    else:
        counts = _listed(documents, len(model.vocab))
    n, k = counts.shape[0], model.k

    if prevalencePrior == "Covariate":
        if model.mu.get("gamma") is None:
            raise ValueError(
                'the model has no prevalence covariates: use prevalencePrior="Average"'
            )
        if designMatrix is None:
            designMatrix = _design(model, newData, origData, prevalence, test)
        gamma = np.asarray(model.mu["gamma"])
        mu, sigma = _numbers("the covariates", designMatrix, n, len(gamma)) @ gamma, model.sigma
    elif prevalencePrior == "None":
        mu, sigma = np.zeros((n, k - 1)), 1000 * np.eye(k - 1)
    else:
        mu, sigma = model.average_prior()
    beta, levels = model.phi.to_numpy()[None], np.zeros(n, np.int64)
    if contentPrior == "Covariate":
        beta, levels = np.exp(model.logbeta), _levels(model, betaIndex, n)

    cells, priors = estep.by_level(counts, levels, len(beta)), estep.Priors.of(beta, sigma)
    means, parts = np.broadcast_to(mu, (n, k - 1)), []
    step = 1 if returnPosterior else _AT_ONCE  # only the sum of a call's covariances is kept
    with insist_on_progress(verbose), progress("Fitting documents", n) as advance:
        for start in range(0, max(n, 1), step):
            own = means[start : start + step]
            some = cells[start : start + step]
            parts.append(_found(some, own, np.zeros_like(own), priors, returnPosterior))
            advance(len(own))
    eta = np.concatenate([part.eta for part in parts])
    theta = shares_of(eta)
    result: dict[str, Any] = {"theta": theta, "eta": RList(), "nu": RList(), "phi": RList()}
    result |= {"bound": None, "beta": RList(), "betaindex": None, "mu": None, "sigma": None}
    if returnPosterior:
        result["phi"] = RList(_phi(cells[i : i + 1], theta[i], priors) for i in range(n))
        result["nu"] = RList(part.covariance() for part in parts)
        result |= {"eta": eta, "bound": np.concatenate([part.bounds for part in parts])}
    if returnPriors:
        result |= {"beta": RList(beta), "betaindex": levels + 1, "mu": mu.T, "sigma": sigma}
    return result


@public
def optimizeDocument(
    document: ArrayLike,
    eta: ArrayLike,
    mu: ArrayLike,
    beta: ArrayLike,
    sigma: ArrayLike | None = None,
    *,
    sigmainv: ArrayLike | None = None,
    sigmaentropy: float | None = None,
    method: Literal["BFGS"] = "BFGS",
    control: Mapping[str, float] | None = None,
    posterior: bool = True,
) -> dict[str, Any]:
    """Return a document's mode "lambda", and its "phi", "nu" and "bound". R: `optimizeDocument()`.

    Args:
        document: A matrix of words' numbers from 1, over their counts.
        eta: Where the search starts: the log odds of each topic against the last.
        mu: Their prior mean.
        beta: The probability of each word (columns) in each topic (rows).
        sigma: Their prior covariance.
        sigmainv: In place of `sigma`, its inverse.
        sigmaentropy: With that, half the logarithm of its determinant.
        method: Of R's optimisers, the one that `stm()` uses.
        control: Its "maxit" and "reltol".
        posterior: If false, only "lambda" is found.

    >>> found = ps.optimizeDocument([[1, 2], [9, 1]], [0], [0], [[0.9, 0.1], [0.1, 0.9]], [[1]])
    >>> found["lambda"].round(2)
    array([[1.24]])
    """
    if np.ndim(beta) != 2 or len(np.asarray(beta)) < 2:
        raise ValueError("beta must be a matrix with a row for each of two topics or more")
    topics = _numbers("beta", beta, *np.shape(beta))
    if (topics < 0).any():
        raise ValueError("beta must hold probabilities, and not their logarithms")
    n, counts = len(topics) - 1, _listed([document], topics.shape[1])
    if sigma is not None:
        priors = estep.Priors.of(topics[None], _numbers("sigma", sigma, n, n))
    elif sigmainv is not None and sigmaentropy is not None:
        entropy = check.number("sigmaentropy", sigmaentropy)
        priors = estep.Priors(padded_copy(topics.T), _numbers("sigmainv", sigmainv, n, n), entropy)
    else:
        raise TypeError("optimizeDocument() needs sigma, or both sigmainv and sigmaentropy")
    if np.linalg.eigvalsh(priors.precision)[0] <= 0:
        raise ValueError("sigma must be positive definite")
    limits = {"maxit": 500 if control is None else 100, "reltol": estep.RELTOL}
    for name, value in (control or {}).items():
        if name not in limits:
            raise ValueError(f'control has no option "{name}": {suggestion(name, limits)}')
        limits[name] = check.number(name, value, 0, 2**31)
    priors = priors._replace(maxit=int(limits["maxit"]), reltol=limits["reltol"])
    mean, start = _numbers("mu", np.ravel(mu), 1, n), _numbers("eta", np.ravel(eta), 1, n)
    found = _found(counts, mean, start, priors, posterior)
    if not posterior:
        return {"lambda": found.eta[0], "phi": None, "nu": None, "bound": None}
    phi = _phi(counts, shares_of(found.eta)[0], priors)
    return {"lambda": found.eta.T, "phi": phi, "nu": found.covariance(), "bound": found.bounds[0]}


def _listed(documents: Any, width: int) -> sparse.csr_array:
    counts = cells_of(documents, width)
    if not (np.isfinite(counts.data) & (counts.data >= 0)).all():
        raise ValueError("a document's counts must be finite, and not negative")
    return counts


def _numbers(name: str, value: Any, rows: int, columns: int) -> Floats:
    matrix = np.atleast_2d(value.toarray() if sparse.issparse(value) else np.asarray(value, float))
    if matrix.shape != (rows, columns) or not np.isfinite(matrix).all():
        size = " by ".join(map(str, matrix.shape))
        raise ValueError(f"{name} must be {rows} by {columns} finite numbers, got {size}")
    return matrix


def _found(
    counts: sparse.csr_array, mu: Floats, eta: Floats, priors: estep.Priors, with_spread: bool
) -> estep.Posteriors:
    found = estep.posteriors(counts, None, mu, eta, priors, with_spread=with_spread)
    if not np.isfinite(found.bounds).all():
        raise ValueError("a document has a word that no topic can give: remove that word")
    return found


def _phi(document: sparse.csr_array, theta: Floats, priors: estep.Priors) -> Floats:
    """Return the tokens of each of a document's words (columns) in each topic."""
    joint = (priors.beta[document.indices, : len(theta)] * theta).T
    return np.asarray(joint * document.data / joint.sum(axis=0))


def _design(
    model: StmModel, new: pd.DataFrame | None, old: pd.DataFrame | None, formula: Any, test: bool
) -> Floats:
    covariates = model.settings["covariates"]
    if not isinstance(formula := formula or covariates.get("formula"), str):
        raise ValueError("the model has no formula: pass prevalence, or designMatrix")
    old = model.data.documents.docvars() if old is None else old
    if new is None or old.empty:
        raise ValueError('prevalencePrior="Covariate" needs newData and origData, or designMatrix')
    design, own = Design(formula, old), covariates.get("X")
    if test and own is not None:
        own = own.toarray() if sparse.issparse(own) else np.asarray(own)
        if own.shape != design.matrix.shape or not np.allclose(own, design.matrix):
            raise ValueError("origData and the formula do not give the covariates of the model")
    return design.of(new)


def _levels(model: StmModel, given: Any, count: int) -> Positions:
    if given is None or not model.levels:
        raise ValueError('contentPrior="Covariate" needs betaIndex, and a model with content')
    codes, names = as_factor(pd.Series(given))
    if len(codes) != count or (codes < 0).any():
        raise ValueError(f"betaIndex needs a level for each of {plural(count, 'document')}")
    places = pd.Index(model.levels).get_indexer(pd.Index(names.to_pylist()))[codes]
    if (places < 0).any():
        unknown = listing(names.take(np.unique(codes[places < 0])).to_pylist())
        raise ValueError(f"betaIndex has {unknown}, but the levels are {listing(model.levels)}")
    return places.astype(np.int64)
