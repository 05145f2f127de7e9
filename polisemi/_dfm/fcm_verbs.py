"""Selecting, sorting and merging the features of an fcm, on both of its sides."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Unpack

import numpy as np
from scipy import sparse

from polisemi._dfm.cells import added_up, submatrix
from polisemi._dfm.create import distinct, renamed
from polisemi._dfm.fcm_object import Fcm, check_fcm
from polisemi._dfm.select import selected
from polisemi._tokens.case import lowered
from polisemi.compute.arrays import Positions, items_at, offsets_of
from polisemi.interface.calls import forwards_to, public
from polisemi.interface.types import Selection, SelectOptions, ValueType
from polisemi.objects.base import reported
from polisemi.patterns.matcher import outside_lengths
from polisemi.patterns.phrase import Pattern
from polisemi.text.collation import alphabetical


@public
def fcm_select(
    x: Fcm,
    pattern: Pattern | None = None,
    selection: Selection = "keep",
    *,
    valuetype: ValueType = "glob",
    case_insensitive: bool = True,
    min_nchar: int | None = None,
    max_nchar: int | None = None,
    verbose: bool = False,
) -> Fcm:
    """Return the rows and columns that match a pattern, or the others. R: `fcm_select()`.

    Args:
        x: An fcm.
        pattern: Words or a dictionary. A dictionary's phrases match compounds.
        selection: "keep" or "remove" the matches.
        valuetype: "glob", "regex" or "fixed".
        case_insensitive: Ignore case when matching.
        min_nchar: Remove features shorter than this.
        max_nchar: Remove features longer than this.
        verbose: Report the change in size.

    >>> ps.fcm_select(ps.fcm(ps.tokens("taxes hurt, tax cuts help")), "tax*").shape
    (2, 2)
    """
    concatenator = check_fcm(x).concatenator

    def pick(names: Sequence[str]) -> Positions:
        kept = selected(names, concatenator, pattern, selection, valuetype, case_insensitive)
        return np.flatnonzero(kept & ~outside_lengths(names, min_nchar, max_nchar))

    return reported(f"fcm_{selection}", x, _taken(x, pick), verbose)


def _taken(x: Fcm, pick: Callable[[Sequence[str]], Positions]) -> Fcm:
    columns = pick(x.features)
    names = items_at(x.features, columns)
    rows, row_names = columns, names
    if x.row_features != x.features:
        rows = pick(x.row_features)
        row_names = items_at(x.row_features, rows)
    matrix = submatrix(x.matrix, rows, columns)
    return replace(x, matrix=matrix, row_features=row_names, features=names)


@public
@forwards_to(fcm_select)
def fcm_keep(x: Fcm, pattern: Pattern | None = None, **options: Unpack[SelectOptions]) -> Fcm:
    """Return only the features that match. Options are `fcm_select`'s. R: `fcm_keep()`.

    >>> ps.featnames(ps.fcm_keep(ps.fcm(ps.tokens("we cut the tax")), ["tax", "cut"]))
    ['cut', 'tax']
    """
    return fcm_select(x, pattern, "keep", **options)


@public
@forwards_to(fcm_select)
def fcm_remove(x: Fcm, pattern: Pattern | None = None, **options: Unpack[SelectOptions]) -> Fcm:
    """Return the features that do not match. Options are `fcm_select`'s. R: `fcm_remove()`.

    >>> ps.featnames(ps.fcm_remove(ps.fcm(ps.tokens("we cut the tax")), ps.stopwords("en")))
    ['cut', 'tax']
    """
    return fcm_select(x, pattern, "remove", **options)


@public
def fcm_sort(x: Fcm) -> Fcm:
    """Return the fcm with its features in alphabetical order. R: `fcm_sort()`.

    A triangular fcm stays triangular.

    >>> ps.featnames(ps.fcm_sort(ps.fcm(ps.tokens("war tax aid"))))
    ['aid', 'tax', 'war']
    """
    if not (check_fcm(x).metadata.object["tri"] and x.row_features == x.features):
        return _taken(x, alphabetical)
    order = alphabetical(x.features)
    places = np.argsort(order).astype(np.int32)
    rows, columns = np.repeat(places, np.diff(x.matrix.indptr)), places.take(x.matrix.indices)
    cells = np.minimum(rows, columns), np.maximum(rows, columns)
    names = items_at(x.features, order)
    unsorted = sparse.coo_array((x.matrix.data, cells), shape=x.shape)
    unsorted.has_canonical_format = True  # which keeps SciPy from sorting, as we do that sooner
    each = np.arange(len(order) + 1)
    matrix = added_up(unsorted.tocsr(), each[:-1], each, zeros=True)
    return replace(x, matrix=matrix, row_features=names, features=names)


@public
def fcm_compress(x: Fcm) -> Fcm:
    """Return an fcm of documents with features of the same name added up. R: `fcm_compress()`.

    >>> x = ps.dfm(ps.tokens("tax war"))
    >>> ps.fcm_compress(ps.fcm(x[:, ["tax", "war", "tax"]])).shape
    (2, 2)
    """
    return _merged(x, list)


@public
def fcm_tolower(x: Fcm, *, keep_acronyms: bool = False, verbose: bool = False) -> Fcm:
    """Return the fcm with features in lower case, and equal ones added up. R: `fcm_tolower()`.

    Args:
        x: An fcm whose context is the document.
        keep_acronyms: Leave words such as "NATO" and "G7" as they are.
        verbose: Report the change in size.

    >>> ps.featnames(ps.fcm_tolower(ps.fcm(ps.tokens("Tax war tax"))))
    ['tax', 'war']
    """
    result = _merged(x, lambda names: lowered(names, keep_acronyms))
    return reported("fcm_tolower", x, result, verbose)


@public
def fcm_toupper(x: Fcm, *, verbose: bool = False) -> Fcm:
    """Return the fcm with features in upper case, and equal ones added up. R: `fcm_toupper()`.

    Args:
        x: An fcm whose context is the document.
        verbose: Report the change in size.

    >>> ps.featnames(ps.fcm_toupper(ps.fcm(ps.tokens("Tax war tax"))))
    ['TAX', 'WAR']
    """
    result = _merged(x, lambda names: [name.upper() for name in names])
    return reported("fcm_toupper", x, result, verbose)


def _merged(x: Fcm, rename: Callable[[Sequence[str]], Sequence[str]]) -> Fcm:
    if check_fcm(x).metadata.object["context"] != "document":
        raise ValueError(
            'features can be merged only in an fcm with context="document": '
            "change the tokens before fcm()"
        )
    x = renamed(x, rename(x.features))
    matrix, names = x.matrix, rename(x.row_features)
    if len(set(names)) < len(names):
        targets, names = distinct(names)
        bounds = offsets_of(np.bincount(targets))
        matrix = added_up(matrix, np.argsort(targets, kind="stable"), bounds)
    return replace(x, matrix=matrix, row_features=tuple(names))
