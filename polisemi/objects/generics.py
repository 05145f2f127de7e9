"""Verbs that mean something for several kinds of object.

Their overloads name the classes of higher layers through the package, which loads none of them.
"""

from typing import TYPE_CHECKING, Any, Literal, Protocol, Unpack, overload

import pandas as pd

import polisemi as ps
from polisemi.interface import check
from polisemi.interface.calls import generic
from polisemi.interface.types import Categories, Levels, ModelLike, Tokenizer, TokenOptions

if TYPE_CHECKING:
    from scipy import sparse


class _Summarized[**P, R](Protocol):
    def summary(self, *args: P.args, **options: P.kwargs) -> R: ...


@overload
def as_list(x: ps.Tokens) -> dict[str, list[str]]: ...
@overload
def as_list(
    x: ps.Dictionary, *, flatten: bool = False, levels: Levels = None
) -> dict[str, Any]: ...
@overload
def as_list(
    x: ps.Proximities, *, sorted: bool = True, n: int | None = None, diag: bool = False
) -> dict[str, pd.Series]: ...
@overload
def as_list(x: ModelLike, n: int = 10, *, select: Categories = None) -> dict[str, list[str]]: ...
@generic
def as_list(x: object, *args: object, **options: object) -> dict[str, Any]:
    """Return the contents as a plain dict. R: `as.list()`.

    Args:
        x: Tokens give each document's name and list of strings. A Dictionary gives nested
            dicts of patterns; where a key has both, its own patterns are under "". Proximities
            give a Series for each column. A Newsmap or wordmap model gives each class's best
            features.
        flatten: For a Dictionary, join nested keys with dots.
        levels: With `flatten`, the levels of keys to keep, from 1.
        n: For a model, or for sorted proximities, how many to give.
        select: For a model, the classes to give.
        sorted: For proximities, put the highest values first.
        diag: For proximities, keep each item's value with itself.

    >>> ps.as_list(ps.tokens({"a": "Tax less."}))
    {'a': ['Tax', 'less', '.']}
    """
    raise TypeError(
        f"as_list() takes Tokens, a Dictionary, Proximities or Newsmap, got {check.shown(x)}"
    )


@overload
def as_character(x: ps.Corpus, *, use_names: Literal[True] = True) -> pd.Series: ...
@overload
def as_character(x: ps.Tokens, *, use_names: Literal[False] = False) -> list[str]: ...
@overload
def as_character(x: ps.Corpus | ps.Tokens, *, use_names: bool) -> Any: ...
@generic
def as_character(x: object, **options: object) -> Any:
    """Return the texts of a corpus, or all tokens in a row. R: `as.character()`.

    Args:
        x: A Corpus or Tokens.
        use_names: True gives a Series labelled by document, and False a list. The default is
            True for a corpus and False for tokens.

    >>> ps.as_character(ps.tokens(["Tax less.", "Spend"]))
    ['Tax', 'less', '.', 'Spend']
    """
    raise TypeError(f"as_character() takes a Corpus or Tokens, got {check.shown(x)}")


@overload
def summary(
    object: ps.Corpus,
    n: int = 100,
    *,
    tolower: bool = False,
    showmeta: bool = True,
    what: Tokenizer = "word",
    **options: Unpack[TokenOptions],
) -> pd.DataFrame: ...
@overload
def summary(object: pd.DataFrame) -> pd.Series: ...
@overload
def summary(object: ps.Classifier | ps.Classification) -> Any: ...
@overload
def summary[**P, R](object: _Summarized[P, R], *args: P.args, **options: P.kwargs) -> R: ...
@generic
def summary(object: object, *args: object, **options: object) -> Any:
    """Return an overview of a corpus, a model or the result of `accuracy()`. R: `summary()`.

    Args:
        object: A corpus gives a table of each document's types, tokens, sentences and docvars.
            A Newsmap or wordmap model gives its call, labels and size. An accuracy table gives
            the micro and macro averages of precision and recall.
        n: For a corpus, the number of documents to describe.
        **options: For a corpus, `tolower`, `showmeta` and the options of `tokens()`.

    >>> ps.summary(ps.corpus({"a": "Tax less. Tax fairly."}))
      Text  Types  Tokens  Sentences
    a    a      4       6          2
    """
    raise TypeError(f"summary() takes a Corpus, a model or a table, got {check.shown(object)}")


@overload
def as_matrix(x: ps.Dfm | ps.Fcm | sparse.sparray) -> pd.DataFrame: ...
@overload
def as_matrix(x: ps.Proximities, *, omitted: float | None = None) -> pd.DataFrame: ...
@generic
def as_matrix(x: object, **options: object) -> Any:
    """Return a dfm, an fcm, or similarities or distances as a dense DataFrame. R: `as.matrix()`.

    Args:
        x: A Dfm, an Fcm or Proximities; or a SciPy array, named by its `.dimnames` if it has any.
        omitted: For similarities with `min_simil`, what stands for the values left out.

    >>> ps.as_matrix(ps.dfm(ps.tokens("tax war tax")))
           tax  war
    text1  2.0  1.0
    """
    raise TypeError(f"as_matrix() takes a Dfm, an Fcm or proximities, got {check.shown(x)}")


@overload
def as_data_frame(x: ps.Kwic) -> pd.DataFrame: ...
@overload
def as_data_frame(
    x: ps.Proximities, *, diag: bool = False, upper: bool = False
) -> pd.DataFrame: ...
@generic
def as_data_frame(x: object, **options: object) -> Any:
    """Return similarities or distances as pairs, or a kwic as a table. R: `as.data.frame()`.

    As in R, pairs whose value is NaN are left out, and so are zeros unless `min_simil` kept them.

    Args:
        x: Proximities or a Kwic.
        diag: For proximities, keep each item's value with itself.
        upper: For proximities, give each pair in both orders.

    >>> ps.as_data_frame(ps.kwic(ps.tokens("We tax less"), "tax"))
      docname  from  to pre keyword  post pattern
    0   text1     2   2  We     tax  less     tax
    """
    raise TypeError(f"as_data_frame() does not take a {check.shown(x)}: for a dfm, use convert()")
