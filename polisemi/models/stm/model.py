"""A fitted structural topic model."""

from dataclasses import dataclass, field, replace
from typing import Any, Literal, Self

import numpy as np
import pandas as pd
from scipy import sparse

import polisemi
from polisemi._dfm.coerce import bare_dfm
from polisemi._dfm.object import Dfm, check_dfm
from polisemi.compute.arrays import Floats, Positions
from polisemi.interface import check
from polisemi.interface.calls import public
from polisemi.interface.r_lists import RFormula
from polisemi.interface.types import OneOrMore, Prediction
from polisemi.models.base import Call
from polisemi.models.declaration import Declaration, RClass
from polisemi.models.formula.language import Apply, Name, deparse
from polisemi.models.stm.corpus import StmDocuments, aligned_counts
from polisemi.models.topic_model import TopicModel

R_VERSION = "1.3.7"
type InitType = Literal["Spectral", "LDA", "Random", "Custom"]
type TopicNumbers = OneOrMore[int] | None  # counted from 1, as in R


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class StmModel(TopicModel):
    """The result of `stm()`. Its lists are dicts under R's names: `model.beta["logbeta"][0]`.

    Attributes:
        theta: The share of each topic (columns) in each document (rows).
        phi: The probability of each feature (columns) in each topic (rows). With a content
            covariate, it is the mean over the documents' groups.
        mu: The prior mean of `eta` for each document (columns), and its coefficients "gamma".
        sigma: The covariance of `eta` around that mean, whose inverse is `invsigma`.
        beta: In "logbeta" a matrix of topics by features for each group, and any "kappa".
        eta: The log odds of each topic (columns) against the last, in each document (rows).
        settings: The arguments of the fit, with the "dim" of the data and the "covariates".
        convergence: The "bound" after each iteration, and whether the fit has "converged".
        data: The counts and docvars. R keeps neither: see `with_documents()`.
    """

    declaration = Declaration(
        fitted_by=("stm",),
        in_r=RClass(
            package="stm",
            version=R_VERSION,
            classes=("STM",),
            fields="mu sigma beta settings vocab convergence theta eta invsigma time version",
            plain=("theta", "version"),
            optional=("time", "version"),
            extras=("beyond_r",),
        ),
        on_partitions=True,
        by_document=("theta",),
        # Nudging R's starting log beta by 1e-13 moves its theta by 0.004 after 37 iterations.
        tolerance=0.02,
        refit="polisemi.models.stm.refit:refit",
    )

    mu: dict[str, Any]
    sigma: Floats
    beta: dict[str, Any]
    settings: dict[str, Any] = field(compare=False)
    vocab: list[str]
    convergence: dict[str, Any] = field(compare=False)
    eta: Floats
    invsigma: Floats
    time: float | None = field(default=None, compare=False)

    @classmethod
    def of(cls, data: Dfm, call: Call, **parts: object) -> Self:
        """Make the model of a fit's mu, sigma, beta, settings, convergence, eta and time.

        They have R's names and shapes. A formula is an `RFormula`, as in `Terms.code`.
        """
        fields: dict[str, Any] = parts
        fields["theta"] = pd.DataFrame(shares_of(fields["eta"]))
        fields |= {"invsigma": np.linalg.inv(fields["sigma"]), "version": R_VERSION}
        fields["vocab"] = list(data.features)
        given = {name.replace("_", "."): value for name, value in call.arguments.items()}
        in_r = Apply(call.function, (Name("x"), *given.values()), (None, *given))
        fields["settings"] = {**fields["settings"], "call": RFormula(deparse(in_r))}
        return cls._completed(fields, data, call, None)

    @classmethod
    def from_fields(cls, fields: dict[str, Any]) -> Self | None:
        own = fields.pop("beyond_r", None) or {}
        if not {"mu", "sigma", "beta", "settings", "vocab", "theta", "eta"} <= fields.keys():
            return None  # stripped to save space
        (count, k), fields["vocab"] = fields["theta"].shape, check.texts("vocab", fields["vocab"])
        if any(np.shape(part) != (k, len(fields["vocab"])) for part in _logbeta(fields["beta"])):
            raise ValueError("the size of beta")
        if np.shape(fields["eta"]) != (count, k - 1) or np.shape(fields["sigma"]) != (k - 1, k - 1):
            raise ValueError("the size of eta or sigma")
        if (data := own.get("data")) is None:
            data = bare_dfm(sparse.csr_array((count, 0)), None, [])
        if len(check_dfm(data, "its data")) != count:
            raise ValueError("the size of theta")
        call = fields.pop("call")
        fields.setdefault("convergence", {})
        return cls._completed(fields, data, own.get("call", call), own.get("topics"))

    @classmethod
    def _completed(cls, fields: dict[str, Any], data: Dfm, call: Call, names: Any) -> Self:
        """Add what every topic model has, and R's lacks."""
        k, logbeta, settings = (
            fields["theta"].shape[1],
            _logbeta(fields["beta"]),
            fields["settings"],
        )
        topics = pd.Index(_numbered(k) if names is None else list(names))
        groups = _groups(settings)
        if len(groups) != len(data) or not set(groups) <= set(range(len(logbeta))):
            raise ValueError("betaindex")
        phi = np.tensordot(_group_shares(settings, len(logbeta)), np.exp(logbeta), 1)
        fields["theta"] = pd.DataFrame(fields["theta"].to_numpy(), data.documents.index, topics)
        fields["phi"] = pd.DataFrame(phi, topics, pd.Index(fields["vocab"]))
        seed = settings.get("seed")
        return cls(**fields, data=data, call=call, k=k, seed=None if seed is None else int(seed))

    @property
    def beyond_r(self) -> dict[str, Any] | None:
        """What is saved that R's model lacks."""
        own: dict[str, Any] = {"data": self.data} if self.data.features else {}
        if self.call != Call("stm", {}):
            own["call"] = self.call
        if (names := self.phi.index.tolist()) != _numbered(self.k):
            own["topics"] = names
        return own or None

    @property
    def logbeta(self) -> Floats:
        """The log probabilities of features, by group, topic and feature."""
        return np.array(_logbeta(self.beta))

    @property
    def kappa(self) -> Floats:
        """What each topic, then each group, then each pair of those adds to the log rates."""
        return np.array(_items(self.beta["kappa"]["params"]))

    @property
    def groups(self) -> Positions:
        """Each document's level of the content covariate, counted from 0."""
        return _groups(self.settings)

    @property
    def group_shares(self) -> Floats:
        """The share of documents at each level of the content covariate."""
        return _group_shares(self.settings, len(self.beta["logbeta"]))

    @property
    def levels(self) -> list[str]:
        """The levels of the content covariate, if there is one."""
        levels = self.settings["covariates"].get("yvarlevels")
        return [] if levels is None else check.vector(levels)

    @property
    def is_applied(self) -> bool:
        """Whether the documents are others than it was fitted to, or gone."""
        return "sigma" in self.settings["covariates"]

    @property
    def word_counts(self) -> Floats:
        """How often each feature occurred."""
        return np.asarray(self.settings["dim"]["wcounts"]["x"], dtype=np.float64)

    @public
    def with_documents(self, documents: StmDocuments, meta: pd.DataFrame | None = None) -> Self:
        """Return a model from R with the documents that it was fitted to, and their docvars.

        Args:
            documents: The dfm, or the documents in stm's form.
            meta: The docvars, in place of a dfm's own.
        """
        data = self.counts_of(documents)
        data = data if meta is None else data.with_docvars(meta)
        if not np.array_equal(data.column_sums(), self.word_counts):
            raise ValueError("these documents have other counts than those the model was fitted to")
        return replace(self, data=data, theta=self.theta.set_axis(data.documents.index))

    def counts_of(self, documents: StmDocuments | None) -> Dfm:
        """Return the model's own counts, or the same from `documents`."""
        if documents is None:
            return self.counts()
        return aligned_counts(documents, self.vocab, len(self.data))

    def counts(self) -> Dfm:
        if len(self.data) and not self.data.features:
            raise ValueError(
                "R does not save the documents, whose words this needs: add them with "
                "model.with_documents(documents, meta)"
            )
        return super().counts()

    def unit_lengths(self) -> Floats:
        """Return the documents' tokens. Where R has not saved them, each has their mean."""
        if self.data.features or not len(self.data):
            return self.data.row_sums()
        return np.full(len(self.data), self.word_counts.sum() / len(self.data))

    def average_prior(self) -> tuple[Floats, Floats]:
        """Return the mean and covariance of `eta` for a document whose covariates are unknown."""
        mu, eta, covariates = np.asarray(self.mu["mu"]).T, self.eta, self.settings["covariates"]
        if len(mu) == 1:
            return mu[0], np.asarray(covariates.get("sigma", self.sigma))
        given, overall = eta - mu, eta - mu.mean(axis=0)
        return mu.mean(axis=0), self.sigma + (overall.T @ overall - given.T @ given) / len(eta)

    def without_documents(self) -> Self:
        (mean, sigma), settings = self.average_prior(), self.settings
        kept = {"shares": self.group_shares, "sigma": sigma}  # the priors of new documents
        settings["covariates"] |= {"X": None, "betaindex": np.empty(0), **kept}
        mu = self.mu | {"mu": mean[:, None]}
        return replace(super().without_documents(), mu=mu, settings=settings, eta=self.eta[:0])

    @public
    def applied(self, newdata: Dfm) -> Self:
        """Return the model with other documents, fitted by their words and not their covariates."""
        x = check_dfm(getattr(newdata, "compute", lambda: newdata)(), "newdata")
        theta = polisemi.fitNewDocuments(self, x, verbose=False)["theta"]
        settings = (bare := self.without_documents()).settings
        settings["covariates"]["betaindex"] = np.ones(len(x))
        return replace(
            bare,
            data=x.match_features(self.vocab),
            theta=pd.DataFrame(theta, x.documents.index, self.phi.index),
            eta=np.log(theta[:, :-1] / theta[:, -1:]),
            settings=settings,
        )

    @public
    def predict(  # type: ignore[override]
        self, newdata: Dfm | None = None, *, type: Prediction = "top"
    ) -> Any:
        """Return each document's topic or shares. New ones are fitted by `fitNewDocuments()`."""
        return super().predict(newdata, type=type)

    def summary(self, n: int = 7) -> Any:
        """Return `labelTopics()`, under a line on the model's size."""
        labels = polisemi.labelTopics(self, n=n)
        labels.heading = f"{self!r}\n"
        return labels

    def __repr__(self) -> str:
        return (
            f"A topic model with {self.k} topics, {len(self.data)} documents and a "
            f"{len(self.vocab)} word dictionary."
        )


def _numbered(k: int) -> list[str]:
    return [f"topic{i + 1}" for i in range(k)]


def _logbeta(beta: dict[str, Any]) -> list[Any]:
    return _items(beta["logbeta"])


def _items(parts: Any) -> list[Any]:
    """Return the items of a list, which R names in some models."""
    return list(parts.values() if isinstance(parts, dict) else parts)


def _groups(settings: dict[str, Any]) -> Positions:
    return np.asarray(settings["covariates"]["betaindex"], dtype=np.int64).ravel() - 1


def _group_shares(settings: dict[str, Any], count: int) -> Floats:
    if "shares" in settings["covariates"]:  # kept by without_documents()
        return np.ravel(settings["covariates"]["shares"])
    return np.bincount(groups := _groups(settings), minlength=count) / len(groups)


def shares_of(eta: Floats) -> Floats:
    """Return the shares of all topics from their log odds against the last, along the last axis."""
    odds = np.concatenate([eta, np.zeros((*eta.shape[:-1], 1))], axis=-1)
    odds = np.exp(odds - odds.max(axis=-1, keepdims=True))
    return np.asarray(odds / odds.sum(axis=-1, keepdims=True))


def topic_numbers(topics: TopicNumbers, k: int) -> Positions:
    """Check for some of `k` topics. None stands for all."""
    numbers = range(1, k + 1) if topics is None else check.vector(topics)
    if not numbers:
        raise ValueError("topics must have at least one number, or be None")
    return np.array([check.integer("topics, counted from 1,", number, 1, k) for number in numbers])


def check_stm(x: object, name: str = "model") -> StmModel:
    """Check for a structural topic model."""
    return check.instance(name, x, StmModel, "fit one with stm(), or read one that R saved")
