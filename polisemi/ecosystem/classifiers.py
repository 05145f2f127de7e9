"""The seeded models as scikit-learn's classifiers."""

from dataclasses import KW_ONLY, dataclass, fields, replace
from typing import Any, Self

import numpy as np
import pandas as pd
from scipy import sparse

from polisemi._dfm.coerce import as_dfm
from polisemi._dfm.create import dfm
from polisemi._dfm.lookup import dfm_lookup
from polisemi._dfm.object import Dfm
from polisemi._tokens.dictionary import as_dictionary
from polisemi.compute.arrays import Floats
from polisemi.ecosystem.base import BaseEstimator, ClassifierMixin, check_is_fitted
from polisemi.ecosystem.vectorizer import DfmVectorizer, own_stopwords
from polisemi.interface.messages import listing, quietly, warn
from polisemi.interface.old_pandas import AsOnPandas3
from polisemi.methods.recognition import is_auto
from polisemi.models.base import predict
from polisemi.models.hmm.fit import textmodel_seededhmm
from polisemi.models.lda.fit import textmodel_lda
from polisemi.models.lda.seeded import textmodel_seededlda
from polisemi.models.newsmap.fit import textmodel_newsmap
from polisemi.models.word_scores import ranked_classes

NO_TOPIC = ""  # scikit-learn's metrics cannot sort a missing value among strings


@dataclass(eq=False, repr=False)
class _Seeded(ClassifierMixin, BaseEstimator, AsOnPandas3):  # type: ignore[misc]
    """What the classifiers share. The fields of a subclass are options of its model."""

    dictionary: Any
    _: KW_ONLY
    levels: Any = 1
    language: str | None = "auto"

    def fit(self, X: Any, y: Any = None) -> Self:
        """Learn from the seeds. Labels in `y` are not used, so they can score the result."""
        own = {field.name for field in fields(self)} - {field.name for field in fields(_Seeded)}
        options = {name: getattr(self, name) for name in own}
        self.model_ = self._fitted(self._counts(X, fitting=True), options)
        self.classes_ = np.array(sorted(self._topics()), dtype=object)
        if len(self.classes_) == 1 and getattr(self, "exhaustive", True):
            warn(
                f"the only topic is {listing(self.classes_)}, so every document gets it: add "
                "topics, or if the dictionary is nested pass levels=2"
            )
        return self

    def predict(self, X: Any) -> Any:
        """Return each document's topic, or "" if it has none."""
        return self._best(self._checked_scores(X)).to_numpy(dtype=object, na_value=NO_TOPIC)

    def _best(self, scores: pd.DataFrame) -> Any:
        return ranked_classes(scores)

    def _fitted(self, x: Dfm, options: dict[str, Any]) -> Any:
        raise NotImplementedError

    def _topics(self) -> Any:
        return self.model_.model.index

    def _scores(self, x: Dfm) -> pd.DataFrame:
        """Return a column for each topic, with missing values where nothing is known."""
        scores: pd.DataFrame = predict(self.model_, x, type="all")
        return scores

    def _checked_scores(self, X: Any) -> pd.DataFrame:
        check_is_fitted(self)
        return self._scores(self._counts(X))

    def _by_class(self, X: Any, unknown: float) -> Floats:
        return self._checked_scores(X)[self.classes_].fillna(unknown).to_numpy()

    def _hits(self, x: Dfm) -> Dfm:
        return dfm_lookup(x, as_dictionary(self.dictionary), levels=self.levels)

    def _counts(self, X: Any, fitting: bool = False) -> Dfm:
        if fitting:
            self.language_ = self.language
        if (counts := self._counted(X)) is not None:
            if fitting and not (self.language is None or is_auto(self.language)):
                raise ValueError("language applies to texts, but X holds counts: leave it out")
            return counts
        language, removed = own_stopwords(X, getattr(self, "language_", self.language))
        if fitting:
            self.language_ = language
        cleaning = DfmVectorizer(
            remove_punct=True, remove_numbers=True, compound=self.dictionary, remove=removed or None
        )
        return dfm(cleaning.tokenize(X))

    def _counted(self, X: Any) -> Dfm | None:
        """Return `X` as a dfm, unless it holds texts."""
        if isinstance(X, Dfm):
            return X
        if hasattr(X, "dimnames"):
            counts = as_dfm(X)
            return replace(counts, documents=getattr(X, "documents", counts.documents))
        if isinstance(X, pd.DataFrame) and all(map(pd.api.types.is_numeric_dtype, X.dtypes)):
            return as_dfm(X.reset_index(drop=True))
        if sparse.issparse(X) or (isinstance(X, np.ndarray) and X.dtype.kind in "biuf"):
            raise TypeError(
                "the seeds are words, and the columns of X have no names: pass texts or a dfm, or "
                "put a DfmVectorizer just before this step of the pipeline"
            )
        return None

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.string, tags.target_tags.required = True, False
        return tags


class _Probable(_Seeded):
    def predict_proba(self, X: Any) -> Floats:
        """Return a column for each of `classes_`. They are equal where nothing is known."""
        check_is_fitted(self)
        return self._by_class(X, 1 / len(self.classes_))


@dataclass(eq=False, repr=False, kw_only=True)
class NewsmapClassifier(_Seeded):
    """`textmodel_newsmap()` as a scikit-learn classifier. It needs the extra `sklearn`.

    `X` is texts, a corpus, a dfm, or the output of a `DfmVectorizer`. Texts lose punctuation,
    numbers and stopwords, and the dictionary's phrases are compounded.

    Args:
        dictionary: Seed words for each topic, as a Dictionary or a dict.
        levels: The levels of keys that are the topics.
        language: The language whose stopwords to remove from texts, or None. By default that of
            the texts that are fitted.
        label: With `smooth`, `boolean` and `entropy`, as in `textmodel_newsmap()`.

    Attributes:
        model_: The fitted model.
        classes_: The topics, sorted.
        language_: The language of the fitted texts.

    >>> seeds = {"economy": "tax", "defense": "war"}
    >>> ps.NewsmapClassifier(seeds).fit(["tax budget", "army war"]).predict(["The army"]).tolist()
    ['defense']
    """

    label: str = "all"
    smooth: float = 1.0
    boolean: bool = False
    entropy: str = "none"

    def decision_function(self, X: Any) -> Floats:
        """Return a score for each of `classes_`, or of two, the second's less the first's."""
        scores = self._by_class(X, 0.0)
        return scores[:, 1] - scores[:, 0] if len(self.classes_) == 2 else scores

    def _fitted(self, x: Dfm, options: dict[str, Any]) -> Any:
        return textmodel_newsmap(x, self._hits(x), **options)


@dataclass(eq=False, repr=False, kw_only=True)
class SeededHmmClassifier(_Probable):
    """`textmodel_seededhmm()` as a scikit-learn classifier. It needs the extra `sklearn`.

    Sentences inform their neighbours if `X` is a corpus or a dfm, whose `docid()` tells their
    documents. The other arguments and the attributes are those of `NewsmapClassifier`.

    Where no topic fits, `predict()` gives "". What a row of `predict_proba()` lacks of 1 is the
    probability of that.

    Args:
        exhaustive: With the remaining arguments, as in `textmodel_seededhmm()`.

    >>> seeds = {"economy": "tax", "defense": "war"}
    >>> hmm = ps.SeededHmmClassifier(seeds).fit(["tax budget", "army war", "good day"])
    >>> hmm.predict(["War!", "Good day."]).tolist()
    ['defense', '']
    """

    exhaustive: bool = False
    ignore: Any = None
    stickiness: float | None = None
    label: str = "all"
    smooth: float = 6.0
    boolean: bool = False

    def _fitted(self, x: Dfm, options: dict[str, Any]) -> Any:
        return textmodel_seededhmm(x, self._hits(x), **options)

    def _scores(self, x: Dfm) -> pd.DataFrame:
        with quietly():  # new texts need not have every phrase
            hits = None if self.model_.exhaustive else self._hits(x)
        scores: pd.DataFrame = predict(self.model_, x, y=hits, type="all")
        return scores

    def _best(self, scores: pd.DataFrame) -> Any:
        return self.model_.topics_of(scores)


@dataclass(eq=False, repr=False, kw_only=True)
class SeededLdaClassifier(_Probable):
    """`textmodel_seededlda()` as a scikit-learn classifier. It needs the extra `sklearn`.

    New documents are sampled with the fitted topics, as by `textmodel_lda(x, model=)`. The other
    arguments and the attributes are those of `NewsmapClassifier`.

    Args:
        random_state: The `seed` of `textmodel_seededlda()`.
        residual: With the remaining arguments, as in `textmodel_seededlda()`.

    >>> lda = ps.SeededLdaClassifier({"economy": "tax", "defense": "war"}, random_state=1)
    >>> lda.fit(["tax tax budget", "war war army"]).predict(["tax tax"]).tolist()
    ['economy']
    """

    residual: int = 0
    weight: Any = 0.01
    max_iter: int = 2000
    auto_iter: bool = False
    alpha: Any = 0.5
    beta: Any = 0.1
    gamma: float = 0
    allow_unseeded: bool = False
    random_state: int | None = None

    def transform(self, X: Any) -> Floats:
        """Return the topics' shares, as features for a later step."""
        return self.predict_proba(X)

    def get_feature_names_out(self, input_features: Any = None) -> Any:
        """Return the topics, in the order of the columns of `transform()`."""
        check_is_fitted(self)
        return self.classes_.copy()

    def _fitted(self, x: Dfm, options: dict[str, Any]) -> Any:
        options["seed"] = options.pop("random_state")
        return textmodel_seededlda(x, as_dictionary(self.dictionary), levels=self.levels, **options)

    def _topics(self) -> Any:
        return self.model_.theta.columns

    def _scores(self, x: Dfm) -> pd.DataFrame:
        model = self.model_
        x = x.match_features(model.data.features)
        known = x.row_sums() > 0
        if not known.any():
            return pd.DataFrame(np.nan, x.documents.index, self._topics())
        if x != model.data:
            model = textmodel_lda(x, model=model, max_iter=self.max_iter, seed=model.seed)
        return pd.DataFrame(np.where(known[:, None], model.theta, np.nan), columns=self._topics())
