"""textmodel_wordmap(), Newsmap's successor."""

import sys
from dataclasses import dataclass
from typing import Any, Literal

from polisemi._dfm.coerce import Matrix
from polisemi._dfm.object import Dfm
from polisemi.compute.arrays import Floats
from polisemi.interface import check
from polisemi.interface.calls import public
from polisemi.interface.messages import warn
from polisemi.models.base import Call
from polisemi.models.declaration import Declaration, RClass
from polisemi.models.kinds import CountsWords
from polisemi.models.newsmap.model import NewsmapModel
from polisemi.models.newsmap.training import Classes, Entropy, Training, as_classes

R_VERSION = "0.9.5"  # of wordmap


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class WordmapModel(CountsWords, NewsmapModel):
    """The result of `textmodel_wordmap()`. It answers the same verbs as a `NewsmapModel`."""

    declaration = Declaration(
        fitted_by=("textmodel_wordmap",),
        in_r=RClass(
            package="wordmap",
            version=R_VERSION,
            classes=("textmodel_wordmap",),
            fields="model data weight feature class concatenator entropy boolean call version",
            renamed={"class": "class_"},
        ),
        on_partitions=True,
        arguments=("entropy", "boolean"),
    )

    boolean: bool = False

    def fit_arguments(self, y: Matrix | None) -> dict[str, Any]:
        is_added = (last := self.class_[-1]) not in as_classes(self.data, y).features
        residual = {"residual": is_added, "residual_name": last if is_added else "other"}
        return super().fit_arguments(y) | residual

    def word_frequencies(self) -> Floats:
        return self.data.match_features(self.feature).column_sums()

    @property
    def class_(self) -> list[str]:
        """The classes that the model knows. R: `model$class`."""
        return self.model.index.tolist()


@public
def textmodel_wordmap(
    x: Dfm,
    y: Classes,
    *,
    label: Literal["all", "max"] = "all",
    smooth: float = 0.01,
    boolean: bool = False,
    drop_label: bool = True,
    entropy: Entropy = "none",
    residual: bool = False,
    residual_name: str = "other",
    old: bool = False,
    verbose: bool = False,
) -> WordmapModel:
    """Return a Newsmap model whose smoothing follows each class's size. R: `textmodel_wordmap()`.

    Arguments that are not listed here are those of `textmodel_newsmap()`.

    Args:
        x: A dfm of features.
        y: A dfm, table or matrix of classes for the same documents.
        smooth: What is added to every count, as a share of the class's mean count.
        residual: Add a class for the documents that have none.
        residual_name: That class's name. R: `options(wordmap_residual_name = )`.
        old: Add `smooth` itself to every count, as Newsmap does.

    >>> toks = ps.tokens(["tax budget", "army war", "good morning"])
    >>> y = ps.dfm(ps.tokens_lookup(toks, ps.dictionary({"economy": "tax", "defense": "war"})))
    >>> ps.predict(ps.textmodel_wordmap(ps.dfm(toks), y, residual=True)).tolist()
    ['economy', 'defense', 'other']
    """
    call = Call.of(textmodel_wordmap, locals())
    check.text("residual_name", residual_name, empty=False)
    check.unused("without residual=True", residual_name=residual_name != "other" and not residual)
    if check.number("smooth", smooth, 0) >= 1 and not old:
        warn(
            f"smooth is a share of the mean count, so {smooth:g} is a lot: "
            "for the smooth of Newsmap and of wordmap before 0.9.2, pass old=True"
        )

    def smoothed(counts: Floats, inside: Floats) -> Floats:
        if old:
            return counts + smooth
        added: Floats = inside.mean(axis=1, keepdims=True) * smooth
        return counts + added + sys.float_info.epsilon

    y, other = as_classes(x, y), residual_name if residual else None
    training = Training.of(
        x, y, label=label, boolean=boolean, drop_label=drop_label, residual=other
    )
    fields = training.fit(smoothed, entropy, verbose)
    return WordmapModel(**fields, boolean=bool(boolean), data=x, call=call, version=R_VERSION)
