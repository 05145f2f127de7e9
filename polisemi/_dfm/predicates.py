"""is_corpus() and its like."""

from typing import TypeGuard

from polisemi._corpus.object import Corpus
from polisemi._dfm.fcm_object import Fcm
from polisemi._dfm.matrix import FeatureMatrix
from polisemi._tokens.object import Tokens
from polisemi.interface.calls import public
from polisemi.objects.generics import as_matrix as as_matrix
from polisemi.patterns.dictionary import Dictionary


@public
def is_corpus(x: object) -> TypeGuard[Corpus]:
    """Return whether `x` is a corpus. R: `is.corpus()`.

    >>> ps.is_corpus(ps.corpus("Tax less."))
    True
    """
    return isinstance(x, Corpus)


@public
def is_tokens(x: object) -> TypeGuard[Tokens]:
    """Return whether `x` is a Tokens object. R: `is.tokens()`.

    >>> ps.is_tokens(ps.tokens("Tax less."))
    True
    """
    return isinstance(x, Tokens)


@public
def is_dfm(x: object) -> TypeGuard[FeatureMatrix]:
    """Return whether `x` is a dfm, which as in R includes an fcm. R: `is.dfm()`.

    >>> ps.is_dfm(ps.dfm(ps.tokens("Tax less.")))
    True
    """
    return isinstance(x, FeatureMatrix)


@public
def is_fcm(x: object) -> TypeGuard[Fcm]:
    """Return whether `x` is an fcm. R: `is.fcm()`.

    >>> ps.is_fcm(ps.fcm(ps.tokens("Tax less.")))
    True
    """
    return isinstance(x, Fcm)


@public
def is_dictionary(x: object) -> TypeGuard[Dictionary]:
    """Return whether `x` is a dictionary. R: `is.dictionary()`.

    >>> ps.is_dictionary(ps.dictionary({"economy": "tax*"}))
    True
    """
    return isinstance(x, Dictionary)
