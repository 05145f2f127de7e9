"""dfm()."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import count
from typing import TypedDict

import numpy as np

from polisemi._dfm.cells import NOWHERE, counted
from polisemi._dfm.matrix import FeatureMatrix
from polisemi._dfm.object import SETTINGS, Dfm
from polisemi._tokens.case import lowered
from polisemi._tokens.frequencies import countable
from polisemi._tokens.object import Tokens
from polisemi.compute.arrays import Positions
from polisemi.interface import check
from polisemi.interface.calls import public
from polisemi.interface.messages import note


class DfmOptions(TypedDict, total=False):
    """The options of `dfm()`."""

    tolower: bool
    remove_padding: bool
    verbose: bool


@public
def dfm(
    x: Tokens | Dfm, *, tolower: bool = True, remove_padding: bool = False, verbose: bool = False
) -> Dfm:
    """Return a document-feature matrix of counts. R: `dfm()`.

    Features are in order of first use, or in the dictionary's order after `tokens_lookup()`.

    Args:
        x: Tokens, or a dfm to apply the options to.
        tolower: Lower the case of the features.
        remove_padding: Do not count padding, which is otherwise the feature "".
        verbose: Report the size of the result.

    >>> ps.dfm(ps.tokens(["Tax and spend", "tax tax"]))
    Document-feature matrix of: 2 documents, 3 features (33.33% sparse) and 0 docvars.
           features
    docs    tax and spend
      text1   1   1     1
      text2   2   0     0
    """
    if isinstance(x, Dfm):
        result = compressed(x, lowered(x.features)) if tolower else x
        if remove_padding:
            result = result.take_features(np.flatnonzero([bool(f) for f in result.features]))
    else:
        check.instance("x", x, Tokens, "call tokens() first")
        result = _from_tokens(x, tolower, remove_padding)
    if verbose:
        note("dfm() made a {:,} x {:,} sparse matrix".format(*result.shape))
    return result


def compressed(x: Dfm, names: Sequence[str]) -> Dfm:
    """Rename and merge features as R's verbs do, which also resets the unit to "documents"."""
    if 0 in x.shape:
        return replace(x, features=tuple(names))
    return replace(renamed(x, names), metadata=x.metadata.with_settings(unit="documents"))


def renamed[M: FeatureMatrix](x: M, names: Sequence[str]) -> M:
    """Give the features new names, and add up those that then share one."""
    if len(set(names)) == len(names):
        return replace(x, features=tuple(names))
    columns, features = distinct(names)
    return x.sum_features(np.arange(len(names)), columns, features)


def distinct(names: Sequence[str]) -> tuple[Positions, list[str]]:
    """Return each name's place among the distinct ones, and those, in order of first use."""
    seen: dict[str, int] = {}
    firsts = np.fromiter(map(seen.setdefault, names, count()), np.int64, len(names))
    return np.cumsum(firsts == np.arange(len(names)))[firsts] - 1, list(seen)


def _from_tokens(x: Tokens, tolower: bool, remove_padding: bool) -> Dfm:
    # Keys keep their columns, even if unused or equal. Other types are in order of first use.
    are_keys = x.metadata.object["what"] == "dictionary"
    x = countable(x)
    types = lowered(x.types) if tolower else x.types
    columns, features = (np.arange(len(types)), list(types)) if are_keys else distinct(types)
    column_of = np.append(NOWHERE, columns)
    if not (remove_padding or x.ids.all()):
        column_of, features = column_of + 1, ["", *features]
    matrix = counted(x.ids, x.offsets, column_of, len(features))
    metadata = x.metadata.inherited(SETTINGS)
    return Dfm(matrix=matrix, features=tuple(features), documents=x.documents, metadata=metadata)
