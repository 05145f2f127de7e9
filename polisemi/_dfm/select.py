"""dfm_select(), dfm_keep() and dfm_remove()."""

from collections.abc import Sequence
from typing import Unpack

import numpy as np

from polisemi._dfm.object import Dfm, check_dfm
from polisemi.compute.arrays import Flags
from polisemi.interface.calls import forwards_to, public
from polisemi.interface.types import Selection, SelectOptions, ValueType
from polisemi.objects.base import reported
from polisemi.patterns.matcher import Matcher, outside_lengths
from polisemi.patterns.phrase import Pattern, sequences


class DfmSelectOptions(SelectOptions, total=False):
    """The options of `dfm_select()`."""

    padding: bool


@public
def dfm_select(
    x: Dfm,
    pattern: Pattern | None = None,
    selection: Selection = "keep",
    *,
    valuetype: ValueType = "glob",
    case_insensitive: bool = True,
    min_nchar: int | None = None,
    max_nchar: int | None = None,
    padding: bool = False,
    verbose: bool = False,
) -> Dfm:
    """Return the features that match a pattern, or those that do not. R: `dfm_select()`.

    Args:
        x: A dfm.
        pattern: Words or a dictionary. A dictionary's phrases match compounds.
        selection: "keep" or "remove" the matches.
        valuetype: "glob", "regex" or "fixed".
        case_insensitive: Ignore case when matching.
        min_nchar: Remove features shorter than this.
        max_nchar: Remove features longer than this.
        padding: Count what is removed under the feature "".
        verbose: Report the change in size.

    >>> ps.featnames(ps.dfm_select(ps.dfm(ps.tokens("Taxes hurt, tax cuts help")), "tax*"))
    ['taxes', 'tax']
    """
    features = check_dfm(x).features
    kept = selected(features, x.concatenator, pattern, selection, valuetype, case_insensitive)
    kept &= ~outside_lengths(features, min_nchar, max_nchar)
    if padding and x.column_sums()[~kept].any():
        kept[0] &= x.features[0] != ""
        names = ["", *(name for name, wanted in zip(x.features, kept, strict=True) if wanted)]
        result = x.sum_features(np.arange(len(kept)), np.cumsum(kept) * kept, names)
    else:
        result = x.take_features(np.flatnonzero(kept))
    return reported(f"dfm_{selection}", x, result, verbose)


def selected(
    features: Sequence[str],
    concatenator: str,
    pattern: Pattern | None,
    selection: Selection,
    valuetype: ValueType,
    case_insensitive: bool,
) -> Flags:
    """Flag the features that a selection leaves. With no pattern, that is all of them."""
    find = Matcher(features, valuetype, case_insensitive).find
    keep = selection == "keep"
    kept = np.full(len(features), pattern is None or not keep)
    if pattern is not None:
        singles = (words[0] for words in sequences(pattern, concatenator) if len(words) == 1)
        kept[[i for word in singles for i in find(word)]] = keep
    return kept


@public
@forwards_to(dfm_select)
def dfm_keep(x: Dfm, pattern: Pattern | None = None, **options: Unpack[DfmSelectOptions]) -> Dfm:
    """Return only the features that match. Options are `dfm_select`'s. R: `dfm_keep()`.

    >>> ps.featnames(ps.dfm_keep(ps.dfm(ps.tokens("We cut the tax")), min_nchar=3))
    ['cut', 'the', 'tax']
    """
    return dfm_select(x, pattern, "keep", **options)


@public
@forwards_to(dfm_select)
def dfm_remove(x: Dfm, pattern: Pattern | None = None, **options: Unpack[DfmSelectOptions]) -> Dfm:
    """Return the features that do not match. Options are `dfm_select`'s. R: `dfm_remove()`.

    >>> ps.featnames(ps.dfm_remove(ps.dfm(ps.tokens("We cut the tax")), ps.stopwords("en")))
    ['cut', 'tax']
    """
    return dfm_select(x, pattern, "remove", **options)
