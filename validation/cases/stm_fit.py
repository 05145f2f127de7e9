"""Fitting structural topic models. tests/models/stm/test_fit.py holds single steps more closely."""

from typing import Any

import numpy as np

import polisemi as ps
from polisemi.interface.r_lists import RList
from validation.chain import BOTH, Difference, R, each


def _cells(part: Any) -> Any:
    parts = part if isinstance(part, RList) else [] if part is None else [part]
    return np.concatenate([[], *(np.ravel(item, order="F") for item in parts)])


def _flat(x: dict[str, Any]) -> dict[str, Any]:
    return {name: cells for name, part in x.items() if len(cells := _cells(part))}


def _is_aligned(x: Any, documents: Any) -> bool:
    return bool(np.abs(ps.fitNewDocuments(x, documents)["theta"] - x.theta.to_numpy()).max() < 0.1)


HELPERS = {
    "stm_warmed": lambda x: x,
    "stm_estimates": lambda x: _flat(
        {
            "theta": x.theta,
            "sigma": x.sigma,
            "gamma": x.mu["gamma"],
            "first": np.exp(x.logbeta[0]),
        }
    ),
    "stm_iterations": lambda x: {name: x.convergence[name] for name in ("its", "converged")},
    "stm_logbeta": lambda x: x.beta["logbeta"],
    "stm_matrix": lambda x, rows: np.reshape(x, (rows, -1)),
    "stm_documents": lambda x: RList(ps.asSTMCorpus(x)["documents"].values()),
    "stm_is_aligned": _is_aligned,
    "stm_flat": _flat,
}

SPEECHES = R.data("data_corpus_inaugural").corpus_subset(R.query("Year > 1960", "Year > 1960"))
X = (
    SPEECHES.tokens(remove_punct=True)
    .tokens_remove(R.stopwords("en"))
    .dfm()
    .dfm_trim(min_termfreq=45)
)
PARTY = list("DDRRDRRRDDRRDDRDR")
BY_YEAR = R.formula("~ s(Year, 4)")
LISTED, VOCAB = X.stm_documents(), X.asSTMCorpus().field("vocab")
META = X.docvars()


def fit(x: Any = X, **options: Any) -> Any:
    return x.stm(**{"K": 3, "max_em_its": 3, "verbose": False} | options)


def estimates(x: Any = X, **options: Any) -> Any:
    return fit(x, **options).stm_estimates()


WARM = X.stm_warmed()
MODEL = fit(WARM, prevalence=BY_YEAR, content=PARTY, max_em_its=1)
NEW = R.stm_documents(X.rows([1, 2]))
ONE = R.stm_matrix([1, 3, 4, 2], 2), [0, 0], [0.5, -1]
BETA = R.stm_matrix([0.7, 0.2, 0.1, 0.1, 0.8, 0.1, 0.2, 0.2, 0.6], 3)
SIGMA = R.stm_matrix([2, 0.5, 0.5, 1], 2)

CASES = [
    estimates(max_em_its=each(0, 1)),
    estimates(prevalence=each(BY_YEAR, R.formula("~ 1")), sigma_prior=each(0, 0.5)),
    estimates(prevalence=R.stm_matrix([i * i % 7 for i in range(34)], 17)),
    R.stm(LISTED, VOCAB, 3, prevalence=BY_YEAR, data=META, verbose=False).stm_estimates(),
    fit(max_em_its=each(2, 100), emtol=each(1e-3, 0), reportevery=2).stm_iterations(),
    fit(max_em_its=50, control={"allow.neg.change": False}).stm_iterations(),
    estimates(init_type=each("LDA", "Random"), seed=7),
    estimates(init_type="LDA", seed=1, control={"nits": 9, "burnin": 3, "alpha": 1, "eta": 0.1}),
    estimates(init_type="Custom", control={"custom.beta": fit().stm_logbeta()}),
    estimates(control=each({"recoverEG": False}, {"maxV": 15})),
    estimates(seed=2, control={"SpectralRP": True, "rp.p": 50, "rp.s": 0.2, "rp.d.group.size": 9}),
    estimates(prevalence=BY_YEAR, model=fit(prevalence=BY_YEAR), max_em_its=5),
    estimates(
        prevalence=BY_YEAR,
        gamma_prior="L1",
        control=each({"gamma.ic.k": 0.5}, {"gamma.enet": 0.5, "gamma.ic.k": 0.5}),
    ),
    estimates(WARM, content=PARTY, interactions=BOTH),
    estimates(WARM, LDAbeta=False),
    estimates(
        WARM,
        content=PARTY,
        interactions=False,
        control=each(
            {"contrast": True, "fixedintercept": False, "kappa.enet": 0.5},
            {"nlambda": 40, "lambda.min.ratio": 0.01, "ic.k": 4, "tau.tol": 1e-6},
        ),
    ),
    estimates(
        content=PARTY,
        kappa_prior="Jeffreys",
        max_em_its=1,
        control={"tau.maxit": 3, "kappa.mstepmaxit": 2, "kappa.msteptol": 1},
    ),
    MODEL.fitNewDocuments(
        NEW, prevalencePrior=each("Average", "None"), returnPosterior=True, verbose=False
    ).stm_flat(),
    MODEL.fitNewDocuments(
        LISTED,
        newData=META,
        origData=META,
        prevalence=BY_YEAR,
        betaIndex=PARTY,
        prevalencePrior=each("Average", "Covariate"),
        contentPrior="Covariate",
        returnPriors=True,
        test=False,
        verbose=False,
    ).stm_flat(),
    MODEL.fitNewDocuments(
        LISTED,
        META,
        prevalencePrior="Covariate",
        designMatrix=R.stm_matrix([i % 3 for i in range(85)], 17),
        verbose=False,
    ).stm_flat(),
    R.optimizeDocument(*ONE, BETA, SIGMA, posterior=BOTH, method="BFGS").stm_flat(),
    R.optimizeDocument(
        *ONE, BETA, sigmainv=SIGMA, sigmaentropy=1, control=each({"maxit": 2}, {"reltol": 0.01})
    ).stm_flat(),
]

ERRORS = [
    fit(K=each(1, 1000)),
    fit(sigma_prior=2),
    fit(control=each({"unknown": 1}, {"maxV": 1000})),
    fit(prevalence=R.formula("~ Year"), gamma_prior="L1"),
    fit(prevalence=BY_YEAR, control={"gamma.maxits": 1}),
    fit(content=R.formula("~ Party + Year")),
    fit(model=fit()),
    R.optimizeDocument(*ONE, BETA),
]

SHORT = (
    SPEECHES.rows([1, 2])
    .corpus_reshape()
    .tokens(remove_punct=True)
    .dfm()
    .dfm_trim(min_termfreq=6)
    .dfm_subset(min_ntoken=1)
)

DIFFERENCES = [
    Difference(
        "Chaotic start in stm",
        estimates(SHORT, max_em_its=1),
        estimates(SHORT, max_em_its=1, control={"recoverEG": False}),
    ),
    Difference(
        "Groups in stm",
        fit(ngroups=2, seed=1).stm_is_aligned(LISTED),
        fit().stm_is_aligned(LISTED),
    ),
]
