"""The section "Matrices"."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

import polisemi as ps
from polisemi._dfm.fcm_object import Fcm
from polisemi._dfm.object import Dfm
from polisemi.r.scripts.deliberate.case import Case, Rule


def has_fractions(c: Case) -> bool:
    """Tell whether we refused counts that are indeed not whole."""
    given = (x for x in c.as_in_r.values() if isinstance(x, Dfm))
    return c.we_refuse("needs whole counts") and any((x.matrix.data % 1).any() for x in given)


def shares_of_rs_maxima(x: Dfm) -> Dfm:
    """Divide the nth document by the largest count of the nth that is not empty."""
    sizes = np.diff(x.matrix.indptr)
    maxima = np.full(len(x), np.nan)
    maxima[: np.count_nonzero(sizes)] = x.matrix.max(axis=1).toarray().ravel()[sizes > 0]
    shares = x.matrix.astype(float)
    shares.data /= np.repeat(maxima, sizes)
    return replace(x, matrix=shares)


def _same_cells(c: Case, theirs: Any, ours: Any) -> bool:
    return c.equal(*(sparse.csr_array(getattr(x, "matrix", x)) for x in (theirs, ours)))


def _nothing_matches(c: Case) -> bool:
    rest = c.ours[:, [c["nomatch"]]]
    return rest.matrix.nnz == c.ours.matrix.nnz and c.is_rs(rest)


def _largest_counts(c: Case) -> bool:
    shares = shares_of_rs_maxima(c.first).matrix
    if c["scheme"] == "augmented":
        shares.data = c["k"] + (1 - c["k"]) * shares.data
    is_gapped = not np.diff(shares.indptr).all() and c["scheme"] in ("propmax", "augmented")
    return is_gapped and _same_cells(c, c.theirs, shares)


def _grouped_docvars(c: Case) -> bool:
    given, ours, theirs = map(ps.docvars, (c.first, c.ours, c.theirs))

    def looks_even(column: "pd.Series[Any]") -> bool:
        spelt = [f"{v:.6f}" if isinstance(v, float) else v for v in column.dropna()]
        is_na = column.isna().any() and "NA" in spelt
        return is_na or len({*spelt}) < column.nunique()

    kept = theirs.columns.difference(ours.columns)
    return all(looks_even(given[name]) for name in kept) and c.equal(
        c.theirs.assign(**dict.fromkeys(kept)), c.ours
    )


def _names_lost(c: Case) -> bool:
    lost = {ours for r, ours in zip(c.theirs.features, c.ours.features, strict=True) if r != ours}
    later = [argument.name for argument in c.call.arguments[2:]]
    return lost <= {*later} and c.equal(c.theirs.with_featnames(c.ours.features), c.ours)


def _rows_by_position(c: Case) -> bool:
    names = ps.docnames(c.first)
    parts = (code.run() for code in c.translation.args)
    return c.like_r(
        *(
            x.with_docnames(names) if isinstance(x, Dfm) and {*ps.docnames(x)} == {*names} else x
            for x in parts
        )
    )


def _first_of_each_name(c: Case) -> bool:
    parts = (code.run() for code in c.translation.args)
    return c.like_r(
        *(x.take_features(np.flatnonzero(~pd.Index(x.features).duplicated())) for x in parts)
    )


def _keys_in_windows(c: Case) -> bool:
    """R counts by the order in which types occur, and names them by the order of the keys."""
    counted = c.again(c.first.take(np.arange(len(c.first))))
    size = counted.shape[0]
    return (
        c["context"] == "window"
        and counted.features != c.theirs.features == c.ours.features
        and c.theirs.matrix.nnz == counted.matrix.nnz
        and _same_cells(c, c.theirs.matrix[:size, :size], counted)
    )


RULES: list[Rule] = [
    ("Lookups that match nothing", "dfm_lookup", _nothing_matches),
    ("Largest counts", "dfm_weight", _largest_counts),
    ("Grouped docvars", "corpus_group tokens_group dfm_group", _grouped_docvars),
    ("Names of bound columns", "cbind", _names_lost),
    ("Bound documents in another order", "cbind", _rows_by_position),
    (
        "Numbers as names",
        "as_dfm",
        lambda c: (
            c.first["doc_id"].dtype.kind in "if"
            and _same_cells(c, ps.dfm_remove(c.theirs, "doc_id"), c.ours)
        ),
    ),
    ("Bound features of one name", "rbind", _first_of_each_name),
    ("Keys in windows", "fcm", _keys_in_windows),
    (
        "Top features of an fcm",
        "topfeatures",
        lambda c: isinstance(c.first, Fcm) and c.r_fails(),
    ),
    ("Fractional counts for topic models", "convert", has_fractions),
]
