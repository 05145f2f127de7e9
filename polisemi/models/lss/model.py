"""A fitted model of latent semantic scaling, and its predictions."""

from dataclasses import dataclass, field
from typing import Any, Literal, Self, overload

import numpy as np
import pandas as pd

from polisemi._dfm.checks import check_amounts
from polisemi._dfm.coerce import Matrix
from polisemi._dfm.object import Dfm, check_dfm
from polisemi._dfm.select import dfm_select
from polisemi.compute.arrays import Floats, Positions
from polisemi.interface import check
from polisemi.interface.calls import public
from polisemi.interface.messages import arg, listing, plural, warn, worded
from polisemi.models.declaration import Declaration, RClass
from polisemi.models.kinds import ScalingModel
from polisemi.models.lss.seeds import Seeds, patterns_of
from polisemi.models.summary import Summary

VERSION = "1.5.2"  # of LSX

type _Given = Seeds | None  # behind an alias, whatever R saved is read as what it is


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class LssModel(ScalingModel):
    """The result of `textmodel_lss()` or `as_textmodel_lss()`.

    Its `data` is empty unless it was fitted with `include_data=True`. A model that was made from
    polarity scores alone has only `beta` and `terms`.

    Attributes:
        beta: Each term's polarity.
        slice: The dimensions that were used, counted from 1.
        frequency: Each term's count in the dfm.
        terms: As it was given, and so is `seeds`.
        seeds_weighted: The weight of each feature that a seed matched.
        embedding: The vectors of the terms and seed words (columns).
        similarity: That of each pair of seed words.
    """

    declaration = Declaration(
        fitted_by=("textmodel_lss",),
        in_r=RClass(
            package="LSX",
            version=VERSION,
            classes=("textmodel_lss",),
            fields="data beta beta_type k slice frequency terms seeds seeds_weighted embedding "
            "similarity concatenator type spatial call version",
        ),
        arguments=("seeds", "terms", "k", "slice"),
        # R's solver stops at 1e-10. On 159,944 sentences, its scores were within 5e-13 of ours.
        tolerance=1e-9,
    )

    beta: "pd.Series[float]"
    beta_type: str = "similarity"
    k: int | None = None
    slice: Positions | None = None
    frequency: "pd.Series[float] | None" = None
    terms: _Given = None
    seeds: _Given = None
    seeds_weighted: "pd.Series[float] | None" = None
    # Its signs are arbitrary in R, and all that it says otherwise is in `beta` and `similarity`.
    embedding: pd.DataFrame | None = field(default=None, compare=False)
    similarity: pd.DataFrame | None = None
    type: str | None = None
    spatial: bool = True

    @classmethod
    def from_fields(cls, fields: dict[str, Any]) -> Self | None:
        if fields.get("type") == "doc2vec":  # which scores its own documents, and no words
            return None
        if not isinstance(fields["beta"], pd.Series):
            raise ValueError("'beta'")
        if "slice" in fields:
            fields["slice"] = np.atleast_1d(fields["slice"]).astype(np.int64)
        return super().from_fields(fields)

    def fit_arguments(self, y: Matrix | None) -> dict[str, Any]:
        usual = {"weight": "count", "simil_method": "cosine", "engine": "RSpectra"}
        fixed = {"cache": False, "include_data": True, "group_data": False, "verbose": False}
        return usual | super().fit_arguments(y) | fixed

    def doubts(self, y: Matrix | None) -> list[str]:
        causes = {
            "Other documents: with group_data, it keeps groups of those that it was fitted to.": (
                self.call.arguments.get("group_data")
            ),
            "Other vectors: they were not made from its dfm by this call.": self.type != "svd",
            "Another engine: R's irlba and rsvd only approximate the vectors.": (
                self.call.arguments.get("engine") in ("irlba", "rsvd")
            ),
        }
        return [cause for cause, applies in causes.items() if applies]

    def word_weights(self) -> "pd.Series[float]":
        return self.beta

    def word_frequencies(self) -> Floats:
        if self.frequency is None:
            return super().word_frequencies()
        counts = self.frequency[~self.frequency.index.duplicated()]
        return np.asarray(counts.reindex(self.beta.index).fillna(0), np.float64)

    def coef(self) -> "pd.Series[float]":
        """Return each term's polarity, from the highest to the lowest."""
        return self.beta.dropna().sort_values(ascending=False, kind="stable")

    def positions(self, newdata: Dfm | None = None) -> pd.DataFrame:
        """Return scores that do not depend on which other documents are in `newdata`.

        They are standardized by the model's own documents, if it has kept them.
        """
        x = self._documents(newdata)
        scores, errors, _ = self._scored(x, 0)
        if len(self.data) > 1:
            own = scores if x is self.data else self._scored(self.data, 0)[0]
            center, spread = _standard(own)
            scores, errors = (scores - center) / spread, errors / spread
        return pd.DataFrame({"position": scores, "error": errors}, x.documents.index)

    @overload
    def predict(
        self,
        newdata: Dfm | None = None,
        *,
        se_fit: Literal[False] = False,
        density: Literal[False] = False,
        rescale: bool = True,
        min_n: int = 0,
    ) -> "pd.Series[float]": ...
    @overload
    def predict(
        self,
        newdata: Dfm | None = None,
        *,
        se_fit: bool = False,
        density: bool = False,
        rescale: bool = True,
        min_n: int = 0,
    ) -> dict[str, "pd.Series[float]"]: ...
    @public
    def predict(
        self,
        newdata: Dfm | None = None,
        *,
        se_fit: bool = False,
        density: bool = False,
        rescale: bool = True,
        min_n: int = 0,
    ) -> Any:
        """Return the mean polarity of each document's terms, which is NaN if it has none.

        Args:
            newdata: A dfm. By default the model's own, if it has kept it.
            se_fit: Return a dict of the "fit", its standard error "se.fit" and the count "n".
            density: Return a dict that has the "density": the share of tokens that are terms.
            rescale: Standardize the scores across these documents.
            min_n: Divide by at least this many terms, which draws short documents towards 0.
        """
        x = self._documents(newdata)
        scores, errors, counts = self._scored(x, check.integer("min_n", min_n, 0))
        if rescale:
            center, spread = _standard(scores)
            scores, errors = (scores - center) / spread, errors / spread
        if unscored := x.documents.names.filter(counts == 0).to_pylist():
            warn(
                f"{plural(len(unscored), 'document')} with none of the model's terms cannot be "
                f"scored: {listing(unscored, 3)}"
            )
        parts = {"fit": scores} | ({"se.fit": errors, "n": counts} if se_fit else {})
        if density:
            kept = x if self.terms is None else dfm_select(x, patterns_of(self.terms))
            with np.errstate(invalid="ignore"):
                parts["density"] = kept.row_sums() / x.row_sums()
        result = {name: x.documents.series(values) for name, values in parts.items()}
        return result if se_fit or density else result["fit"]

    @public
    def summary(self, n: int = 30) -> Summary:
        """Return the call, the seeds, and the `n` terms with the highest polarity."""
        parts: dict[str, Any] = {"call": str(self.call)}
        if self.seeds is not None:
            is_weighted = isinstance(self.seeds, pd.Series)
            parts["seeds"] = self.seeds if is_weighted else patterns_of(self.seeds)
        parts["beta"] = self.coef().head(check.integer("n", n))
        if self.data.features:
            parts["data.dimension"] = list(self.data.shape)
        return Summary(parts, heads=["beta"])

    def _documents(self, newdata: Dfm | None) -> Dfm:
        if newdata is not None:
            check_amounts(check_dfm(newdata, "newdata"), "newdata")
            return newdata
        if not self.data.features:
            fix = t"pass {arg('newdata', ...)}, or fit it with {arg('include_data', True)}"
            raise ValueError(worded(t"the model has not kept its dfm: {worded(fix)}"))
        return self.data

    def _scored(self, x: Dfm, min_n: int) -> tuple[Floats, Floats, Floats]:
        """Return each document's mean polarity, its standard error, and the divisor."""
        beta = self.beta.dropna()
        powers = pd.DataFrame({0: 1.0, 1: beta, 2: beta**2})
        if not beta.index.is_unique:  # R's model has a term once for each pattern that matched it
            powers = powers.groupby(level=0).sum()
        sums = x.matrix @ powers.reindex(list(x.features), fill_value=0.0).to_numpy()
        counts = np.where(sums[:, 0] == 0, 0, np.maximum(sums[:, 0], min_n))
        with np.errstate(invalid="ignore"):
            scores = sums[:, 1] / counts
            variances = np.maximum(sums[:, 2] / counts - scores**2, 0)
            if (largest := np.nanmax(variances, initial=0)) > 0:  # R keeps 7 digits of that one
                variances = variances.round(max(0, round(7 - np.log10(largest))))
            return scores, np.where(counts > 1, np.sqrt(variances / counts), np.nan), counts


def _standard(scores: Floats) -> tuple[float, float]:
    known = scores[~np.isnan(scores)]
    if len(known) < 2 or np.ptp(known) <= 1e-14 * np.abs(known).max():
        raise ValueError(
            worded(
                t"rescaling needs two documents with different scores, and {len(known)} have any: "
                t"check that the dfm has the model's terms, or pass {arg('rescale', False)}"
            )
        )
    return float(known.mean()), float(known.std(ddof=1))


def with_vectors(x: object) -> tuple[pd.DataFrame, "pd.Series[float]"]:
    """Check for a model that has word vectors. Return those, and the weights of its seed words."""
    model = check.instance("x", x, LssModel, "call textmodel_lss() first")
    if model.embedding is None or model.seeds_weighted is None:
        raise ValueError("the model has only polarity scores, and no word vectors: fit it again")
    return model.embedding, model.seeds_weighted
