"""A fitted keyATM or weighted LDA, which is R's keyATM_output."""

import copy
from dataclasses import dataclass, field, replace
from pkgutil import resolve_name
from typing import Any, Literal, Self

import numpy as np
import pandas as pd
from scipy import sparse

from polisemi._dfm.coerce import bare_dfm
from polisemi._dfm.object import Dfm, check_dfm
from polisemi.compute.arrays import Floats, Positions
from polisemi.frames.tables import classed
from polisemi.interface import check
from polisemi.interface.calls import public
from polisemi.interface.r_lists import RFormula
from polisemi.interface.types import Prediction, TopicNames
from polisemi.models.base import Call
from polisemi.models.declaration import Declaration, RClass
from polisemi.models.keyatm.intervals import Interval, Point
from polisemi.models.keyatm.new_documents import topic_counts, word_weights
from polisemi.models.topic_model import TopicModel, check_counts
from polisemi.objects.immutable import lent
from polisemi.rng.rstream import Seed, is_chosen, open_stream

R_VERSION = "0.5.4"  # of keyATM

type Variant = Literal["base", "covariates", "dynamic"]

CLASSES = {"base": ("base", "lda"), "covariates": ("cov", "ldacov"), "dynamic": ("hmm", "ldahmm")}


class Printed(str):
    """What R prints."""

    def __repr__(self) -> str:
        return str(self)


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class KeyatmModel(TopicModel):
    """The result of `keyATM()` or `weightedLDA()`. R's nested lists are dicts with R's names.

    Attributes:
        model: Which of the three models it is.
        theta: The share of each topic (columns) in each document (rows) that is not empty.
        phi: The probability of each word (columns) in each topic (rows).
        data: The dfm, with its empty documents. R keeps none, so a model from R has only the
            documents' names here, unless it was fitted with `keep = "W"`.
        keyword_k: With `no_keyword_topics`, how many topics have keywords, and how many have none.
            A weighted LDA has `number_of_topics` instead.
        keywords_raw: The keywords of each topic.
        topic_counts: The tokens of each topic, as `word_counts` and `doc_lens` are those of each
            word and document.
        model_fit: The "Log Likelihood" and "Perplexity" at each "Iteration" that measured them.
        pi: For each "Topic", its "count" of tokens, and the "Proportion" in percent that comes
            from its keywords' own distribution.
        values_iter: The draws at the iterations "used_iter", such as "alpha_iter".
        kept_values: The "doc_index_used", counted from 1, and what `keep` asked for.
    """

    declaration = Declaration(
        fitted_by=("keyATM", "weightedLDA"),
        in_r=RClass(
            package="keyATM",
            version=R_VERSION,
            classes=("keyATM_output", "{variant}", "list"),
            fields="keyword_k no_keyword_topics V N model theta phi topic_counts word_counts "
            "doc_lens vocab priors options keywords_raw model_fit pi values_iter information "
            "kept_values number_of_topics",
            optional=("keyword_k", "no_keyword_topics", "number_of_topics"),
            extras=("own_data",),
        ),
        refit="polisemi.models.keyatm.refit:refit",
    )

    model: Variant
    keyword_k: int | None = None
    no_keyword_topics: int | None = None
    number_of_topics: int | None = None
    topic_counts: Floats
    word_counts: "Floats | pd.Series[float]"
    doc_lens: Positions
    priors: dict[str, Any]
    options: dict[str, Any]
    keywords_raw: dict[str, list[str]]
    model_fit: pd.DataFrame | None = None
    pi: pd.DataFrame | None = None
    values_iter: dict[str, Any]
    information: dict[str, Any] = field(default_factory=dict, compare=False)
    kept_values: dict[str, Any]

    @classmethod
    def from_fields(cls, fields: dict[str, Any]) -> Self:
        """Make the model from R's fields, without V, N and vocab. A fit adds its dfm as "data".

        A tibble is a DataFrame, a matrix without names an array, and a formula a string.
        """
        fields = dict(fields)
        for name in ("topic_counts", "doc_lens"):
            fields[name] = np.atleast_1d(fields[name])
        keywords = dict(fields.get("keywords_raw") or {})
        fields["keywords_raw"] = {k: [v] if isinstance(v, str) else v for k, v in keywords.items()}
        _mark_r_types(fields)
        theta, phi = fields["theta"], fields["phi"]
        if theta.shape != (len(fields["doc_lens"]), len(phi)):
            raise ValueError("the size of theta")
        data = fields.pop("own_data", None)
        if (data := fields.setdefault("data", data)) is None:
            data = fields["data"] = _kept_dfm(fields)
        names = data.documents.index[_fitted_rows(data, len(theta))]
        seed = fields["options"].get("seed")
        known = {
            "theta": pd.DataFrame(theta.to_numpy(), names, phi.index),
            "k": len(phi),
            "seed": None if seed is None else int(seed),
            "call": Call("keyATM" if keywords else "weightedLDA", {"model": fields["model"]}),
            "version": fields.get("information", {}).get("version_keyATM", R_VERSION),
        }
        return cls(**fields | known)

    def kept(self, name: str) -> Any:
        """Return one of `kept_values`, or None. Reading them all takes long with "Z" or "S"."""
        return lent(vars(self)["kept_values"].get(name))

    @property
    def V(self) -> int:
        """The number of words."""
        return self.phi.shape[1]

    @property
    def N(self) -> int:
        """The number of documents that are not empty."""
        return len(self.doc_lens)

    @property
    def vocab(self) -> list[str]:
        """The words, in the order in which they first occur."""
        return self.phi.columns.tolist()

    @property
    def word_totals(self) -> Floats:
        """`word_counts` in the order of `vocab`. R sorts those of a weighted LDA by name."""
        counts = self.word_counts
        ordered = counts.reindex(self.phi.columns) if isinstance(counts, pd.Series) else counts
        return np.atleast_1d(np.asarray(ordered, np.float64))

    @property
    def variant(self) -> str:
        """R's class for this one of the six models."""
        return CLASSES[self.model][not self.keywords_raw]

    @property
    def own_data(self) -> Dfm | None:
        """The dfm, unless all that is known of it came from R."""
        if not self.data.features:
            return None
        is_from_r = "W" in self.kept_values and self.data == _kept_dfm(vars(self))
        return None if is_from_r else self.data

    @property
    def alpha(self) -> Floats:
        """The prior weight of each topic in the last draw, on average over the documents."""
        values = self.values_iter
        if "alpha_iter" in values:
            draws = values["alpha_iter"]
            last = draws[draws["Iteration"] == draws["Iteration"].max()]
            if "State" not in last:
                return np.asarray(last.sort_values("Topic")["alpha"], np.float64)
            by_state = last.pivot(index="State", columns="Topic", values="alpha")
            states = np.atleast_1d(values["R_iter_last"])[np.atleast_1d(values["time_index"]) - 1]
            return np.asarray(by_state.loc[states.astype(np.int64)].mean(), np.float64)
        if "alpha" in self.priors:
            return np.array(self.priors["alpha"], np.float64, ndmin=1)
        settings = self.kept("model_settings")
        if settings["covariates_model"] == "PG":  # whose prior is no Dirichlet
            return np.asarray(self.theta.mean(), np.float64)
        design = np.asarray(settings["covariates_data_use"], np.float64)
        return np.asarray(np.exp(design @ np.asarray(values["Lambda_iter"][-1]).T).mean(axis=0))

    @property
    def residual_categories(self) -> "pd.Index[Any]":
        return self.categories[self.k - (self.no_keyword_topics or 0) :]

    def unit_lengths(self) -> Floats:
        return self.data.row_sums() if self.data.features else np.asarray(self.doc_lens, np.float64)

    def all_scores(self) -> pd.DataFrame:
        """Return `theta`, with the prior's shares for the empty documents."""
        if len(self.data) == self.N:
            return self.theta
        shares = np.tile(self.alpha / self.alpha.sum(), (len(self.data), 1))
        shares[_fitted_rows(self.data, self.N)] = self.theta.to_numpy()
        return pd.DataFrame(shares, self.data.documents.index, self.categories)

    def applied(self, newdata: Dfm) -> Self:
        """Return the same topics with the expected shares of other documents, under `alpha`."""
        check_counts(check_dfm(newdata, "newdata"), may_be_empty=True)
        data, alpha = newdata.match_features(self.vocab), self.alpha
        rows = np.flatnonzero(lengths := data.row_sums())
        weights = word_weights(self.word_totals, self.options)
        shares = topic_counts(data.matrix, self.phi.to_numpy(), alpha, weights)[rows] + alpha
        shares /= shares.sum(axis=1, keepdims=True)
        return replace(
            self.without_documents(),
            data=data,
            theta=pd.DataFrame(shares, data.documents.index[rows], self.categories),
            doc_lens=lengths[rows].astype(np.int64),
            kept_values={"doc_index_used": rows + 1},
        )

    @public
    def predict(  # type: ignore[override]
        self,
        newdata: "Dfm | pd.DataFrame | Floats | None" = None,
        *,
        type: Prediction = "top",
        transform: bool = False,
        burn_in: int | None = None,
        parallel: bool = True,
        posterior_mean: bool = True,
        ci: float = 0.9,
        method: Interval = "hdi",
        point: Point = "mean",
        label: str | None = None,
        raw_values: bool = False,
        seed: Seed = None,
    ) -> Any:
        """Return each document's topic, or as in R the topics' shares at given covariates.

        Args:
            newdata: A dfm to classify, by default the model's own. Or, for the covariate model,
                rows like those of `covariates_get()`, to which all options but `type` apply.
            type: "top" for each document's topic, or "all" for its shares.
            transform: The rows are like the original covariates, and need the model's formula.
            burn_in: The iterations to leave out. By default the first half.
            parallel: As in R, it has no effect.
            posterior_mean: Pool each row's expected shares under each draw of the coefficients.
                If false, draw shares for each row, and pool their means.
            ci: The share of those values between "Lower" and "Upper".
            method: "hdi" for the shortest such interval, or "eti" for one with equal tails.
            point: Which average is the "Point".
            label: A text for a further column.
            raw_values: Return the pooled values themselves, with their "Iteration".
            seed: The number for R's `set.seed()`, or an `RStream`.
        """
        if newdata is None or isinstance(newdata, Dfm):
            given = Call.of(KeyatmModel.predict, locals()).arguments.keys() - {"type", "seed"}
            check.unused("without covariates", seed=is_chosen(seed), **dict.fromkeys(given, True))
            return super().predict(newdata, type=type)
        check.unused("with covariates", type=type != "top")
        covariates = resolve_name("polisemi.models.keyatm.covariates")  # which imports this module
        design = covariates.design_of(self, newdata, transform)
        draws = covariates.share_draws(self, design, burn_in, posterior_mean, open_stream(seed)[0])
        return draws if raw_values else covariates.share_table(draws, ci, method, point, label)

    def without_documents(self) -> Self:
        none = np.arange(0)
        return replace(
            self,
            data=self.data.take(none).with_docvars(None).match_features(self.vocab),
            theta=self.theta.take(none),
            doc_lens=none,
            priors=self.priors | {"alpha": self.alpha},
            values_iter={},
            kept_values={"doc_index_used": none},
            foreign=None,
        )

    def by_docname(self) -> Self:
        named = super().by_docname()
        rows = named.data.documents.index[_fitted_rows(self.data, self.N)]
        return self if named is self else replace(named, theta=self.theta.set_axis(rows))

    def with_topic_names(self, names: TopicNames) -> Self:
        renamed = super().with_topic_names(names)
        keywords = zip(renamed.categories, self.keywords_raw.values(), strict=False)
        return replace(renamed, keywords_raw=dict(keywords))

    def summary(self) -> Printed:  # type: ignore[override]
        """Return what R prints."""
        return Printed(f"keyATM_output object for the {self.model} model. ")

    def __repr__(self) -> str:
        sizes = f"{self.k:,} topics; {self.N:,} documents; {self.V:,} features."
        return f"{self.summary()}\n{self.call.function}(): {sizes}"


def check_keyatm(x: object, name: str = "x") -> KeyatmModel:
    """Check for a keyATM or a weighted LDA."""
    return check.instance(name, x, KeyatmModel, "fit one with keyATM() or weightedLDA()")


def _fitted_rows(data: Dfm, count: int) -> Positions:
    """Return the positions of the `count` documents that are not empty."""
    return np.arange(count) if len(data) == count else np.flatnonzero(data.row_sums())


def _kept_dfm(fields: dict[str, Any]) -> Dfm:
    """Return what R's model knows of its dfm."""
    theta, kept = fields["theta"], fields["kept_values"]
    names = theta.index.tolist()
    if isinstance(theta.index, pd.RangeIndex):
        names = [f"text{i}" for i in np.atleast_1d(kept["doc_index_used"])]
    if "W" not in kept:
        return bare_dfm(sparse.csr_array((len(theta), 0)), names, [])
    words, vocab = np.hstack(list(kept["W"])), fields["phi"].columns.tolist()
    cells = np.repeat(np.arange(len(theta)), fields["doc_lens"]), words
    counts = sparse.csr_array((np.ones(len(words)), cells), (len(theta), len(vocab)))
    return bare_dfm(counts, names, vocab)


def _mark_r_types(fields: dict[str, Any]) -> None:
    """Say which tables are tibbles or matrices in R, and which string is a formula."""
    values = fields["values_iter"] = copy.copy(fields["values_iter"] or {})
    for holder, name in (fields, "model_fit"), (fields, "pi"), (values, "alpha_iter"):
        if holder.get(name) is not None:
            holder[name] = classed(holder[name].copy(), "tbl_df", "tbl")
    kept = fields["kept_values"] = copy.copy(fields["kept_values"])
    if "model_settings" in kept:
        settings = kept["model_settings"] = copy.copy(kept["model_settings"])
        if isinstance(design := settings.get("covariates_data_use"), pd.DataFrame):
            settings["covariates_data_use"] = classed(design.copy(), "matrix")
        if isinstance(formula := settings.get("covariates_formula"), str):
            settings["covariates_formula"] = RFormula(formula)
