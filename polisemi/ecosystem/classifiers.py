"""Categorical models as scikit-learn's classifiers."""

from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, fields, replace
from inspect import signature
from typing import Any, Literal, Self

import numpy as np
import pandas as pd
from scipy import sparse

from polisemi._dfm.coerce import as_dfm
from polisemi._dfm.create import dfm
from polisemi._dfm.lookup import dfm_lookup
from polisemi._dfm.object import Dfm
from polisemi._tokens.dictionary import as_dictionary
from polisemi.compute.arrays import Floats
from polisemi.display.labels import label
from polisemi.ecosystem.base import (
    BaseEstimator,
    ClassifierMixin,
    available_if,
    check_is_fitted,
    column_or_1d,
)
from polisemi.ecosystem.vectorizer import DfmVectorizer, Documents, own_stopwords
from polisemi.interface import check
from polisemi.interface.messages import listing, quietly, warn
from polisemi.interface.old_pandas import AsOnPandas3
from polisemi.interface.types import Levels, OneOrMore, PerDocument
from polisemi.methods.recognition import is_auto
from polisemi.methods.seeds.coverage import most_seeds
from polisemi.models.categorical import CategoricalModel, check_categorical
from polisemi.models.hmm.fit import textmodel_seededhmm
from polisemi.models.lda.seeded import textmodel_seededlda
from polisemi.models.newsmap.fit import textmodel_newsmap
from polisemi.models.newsmap.training import Entropy
from polisemi.models.ranking import ranked_classes

_SPELT = {"random_state": "seed"}
NO_TOPIC = ""  # scikit-learn's metrics cannot sort a missing value among strings


class _Classifier(ClassifierMixin, BaseEstimator, AsOnPandas3):  # type: ignore[misc]
    """What the classifiers share: they fit with `_function()`, and ask the model for the rest."""

    def _function(self) -> Callable[..., CategoricalModel]:
        raise NotImplementedError

    def _options(self) -> dict[str, Any]:
        own = {field.name for field in fields(self)} - {field.name for field in fields(_Seeded)}
        return {_SPELT.get(name, name): getattr(self, name) for name in own}

    def fit(self, X: Documents, y: Iterable[Hashable] | None = None) -> Self:
        """Learn from the seeds if there are any, and then `y` is not used. Or else from `y`."""
        function, options, x = self._function(), self._options(), self._counts(X, fitting=True)
        takes, given = signature(function).parameters, {}
        if "y" in takes and self.dictionary is None:
            if y is None:
                raise ValueError("this model learns from classes: pass y to fit(), or a dictionary")
            options["y"] = pd.Categorical(column_or_1d(y))
            # Models name their classes by strings, and scikit-learn's users by anything.
            given = {label(value): value for value in options["y"].categories}
        elif "y" in takes:
            hits = self._hits(x)
            takes_one = takes["y"].annotation is PerDocument
            options["y"] = most_seeds(hits).cat.remove_unused_categories() if takes_one else hits
        elif "dictionary" in takes:
            options |= {"dictionary": as_dictionary(self.dictionary), "levels": self.levels}
        else:
            check.unused("with this model", dictionary=self.dictionary is not None)
        self.model_ = check_categorical(function(x, **options), "the result of model")
        self._named = {given.get(name, name): name for name in self.model_.categories}
        classes = sorted(self._named, key=lambda key: (isinstance(key, str), key))
        self.classes_ = np.array(classes, dtype=object if isinstance(classes[-1], str) else None)
        if len(self.classes_) == 1 and self.model_.exhaustive:
            warn(
                f"the only topic is {listing(self.classes_)}, so every document gets it: add "
                "topics, or if the dictionary is nested pass levels=2"
            )
        return self

    def predict(self, X: Documents) -> Any:
        """Return each document's topic, or "" if it has none."""
        scores, has_numbers = self._scores(X), self.classes_.dtype.kind in "biuf"
        # Numbers have no room for "", so they give the likeliest class whatever its chances.
        best = ranked_classes if self.model_.exhaustive or has_numbers else self.model_.best
        found = best(scores.fillna(0) if has_numbers else scores)
        found = found.cat.rename_categories({name: key for key, name in self._named.items()})
        return found.astype(object).fillna(NO_TOPIC).to_numpy(self.classes_.dtype)

    def _scores(self, X: Any) -> pd.DataFrame:
        """Return a column for each topic, with missing values where nothing is known."""
        check_is_fitted(self)
        x, model, seeds = self._counts(X), self.model_, {}
        if model.scale == "shares":  # whose sampler needs words, and has seen its own documents
            x = x.match_features(model.data.features)
            if x == model.data:
                return model.unit_scores()
            if not x.matrix.nnz:
                return pd.DataFrame(np.nan, x.documents.index, model.categories)
        if "y" in model.inputs and self.dictionary is not None:
            with quietly():  # new texts need not have every phrase
                seeds["y"] = self._hits(x)
        return model.applied(x, **seeds).unit_scores()

    def _by_class(self, X: Any, unknown: float) -> Floats:
        scores = self._scores(X)
        return scores[[self._named[key] for key in self.classes_]].fillna(unknown).to_numpy()

    def _has_probabilities(self) -> bool:
        kind = getattr(self, "model_", None) or signature(self._function()).return_annotation
        return bool(kind.scale != "scores")

    @available_if(lambda self: self._has_probabilities())  # type: ignore[untyped-decorator]
    def predict_proba(self, X: Documents) -> Floats:
        """Return a column for each of `classes_`. They are equal where nothing is known."""
        check_is_fitted(self)
        return self._by_class(X, 1 / len(self.classes_))

    @available_if(lambda self: not self._has_probabilities())  # type: ignore[untyped-decorator]
    def decision_function(self, X: Documents) -> Floats:
        """Return a score for each of `classes_`, or of two, the second's less the first's."""
        scores = self._by_class(X, 0.0)
        return scores[:, 1] - scores[:, 0] if len(self.classes_) == 2 else scores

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
                "models know words by name, and the columns of X have no names: pass texts or a "
                "dfm, or put a DfmVectorizer just before this step of the pipeline"
            )
        return None

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.string, tags.target_tags.required = True, False
        return tags


@dataclass(eq=False, repr=False)
class ModelClassifier(_Classifier):
    """Any model of topics or classes as a scikit-learn classifier. It needs the extra `sklearn`.

    `X` and the attributes are as for `NewsmapClassifier`. A model whose scores are probabilities
    or shares has `predict_proba()`, and any other has `decision_function()`.

    Args:
        model: The function that fits it, such as `textmodel_wordmap`.
        options: That function's options. A search varies one as `options__smooth`.
        dictionary: Seed words to learn from. Without them, it learns from `y` if it takes that.
        levels: With `language`, as for `NewsmapClassifier`.

    >>> wordmap = ps.ModelClassifier(ps.textmodel_wordmap, {"smooth": 0.1})
    >>> wordmap.fit(["tax budget", "army war"], ["economy", "defense"]).predict(["army"]).tolist()
    ['defense']
    """

    model: Callable[..., CategoricalModel]
    options: dict[str, Any] | None = None
    _: KW_ONLY
    dictionary: Mapping[str, object] | None = None
    levels: Levels = 1
    language: str | None = "auto"

    def _function(self) -> Callable[..., CategoricalModel]:
        if not callable(self.model):
            raise TypeError(
                "model must be a function that fits topics or classes, such as textmodel_nb, got "
                f"{check.shown(self.model)}"
            )
        return self.model

    def _options(self) -> dict[str, Any]:
        return dict(self.options or {})

    def set_params(self, **params: object) -> Self:
        """Set arguments, or one of the options as `options__name`."""
        nested = [name for name in params if name.startswith("options__")]
        options = {name.removeprefix("options__"): params.pop(name) for name in nested}
        super().set_params(**params)
        self.options = self._options() | options if options else self.options
        return self


@dataclass(eq=False, repr=False)
class _Seeded(_Classifier):
    """The fields of a subclass are options of its model."""

    dictionary: Mapping[str, object]
    _: KW_ONLY
    levels: Levels = 1
    language: str | None = "auto"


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

    label: Literal["all", "max"] = "all"
    smooth: float = 1.0
    boolean: bool = False
    entropy: Entropy = "none"

    def _function(self) -> Callable[..., CategoricalModel]:
        return textmodel_newsmap


@dataclass(eq=False, repr=False, kw_only=True)
class SeededHmmClassifier(_Seeded):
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
    ignore: OneOrMore[str] | None = None
    stickiness: float | None = None
    label: Literal["all", "max"] = "all"
    smooth: float = 6.0
    boolean: bool = False

    def _function(self) -> Callable[..., CategoricalModel]:
        return textmodel_seededhmm


@dataclass(eq=False, repr=False, kw_only=True)
class SeededLdaClassifier(_Seeded):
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
    weight: float | Sequence[float] = 0.01
    max_iter: int = 2000
    auto_iter: bool = False
    alpha: float | Sequence[float] = 0.5
    beta: float | Sequence[float] = 0.1
    gamma: float = 0
    allow_unseeded: bool = False
    random_state: int | None = None

    def transform(self, X: Documents) -> Floats:
        """Return the topics' shares, as features for a later step."""
        return np.asarray(self.predict_proba(X))

    def get_feature_names_out(self, input_features: Iterable[str] | None = None) -> Any:
        """Return the topics, in the order of the columns of `transform()`."""
        check_is_fitted(self)
        return self.classes_.copy()

    def _function(self) -> Callable[..., CategoricalModel]:
        return textmodel_seededlda
