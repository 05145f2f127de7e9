"""textstat_lexdiv()."""

from collections.abc import Callable, Sequence
from functools import cached_property
from typing import Any, Literal

import numpy as np
import pandas as pd
from scipy import sparse

from polisemi._dfm.create import dfm
from polisemi._dfm.object import Dfm
from polisemi._tokens.counts import ntoken, ntype
from polisemi._tokens.create import tokens
from polisemi._tokens.object import Tokens
from polisemi.compute.arrays import Floats, row_numbers
from polisemi.frames.tables import classed
from polisemi.interface import check
from polisemi.interface.calls import public
from polisemi.patterns.matcher import Matcher
from polisemi.stats.moving_ttr import mean_ttr
from polisemi.stats.tables import by_document, check_base, check_filled, of_kinds

type Measure = Literal[
    "TTR", "C", "R", "CTTR", "U", "S", "K", "I", "D", "Vm", "Maas", "MATTR", "MSTTR", "all"
]


class _Counts:
    """Each document's number of tokens `n` and of types `v`, and what follows from them."""

    def __init__(self, x: Dfm, base: float) -> None:
        self._matrix, self._base = x.matrix, base
        self.n: Floats = np.asarray(ntoken(x), dtype=np.float64)
        self.v: Floats = np.asarray(ntype(x), dtype=np.float64)

    def log(self, values: Floats) -> Floats:
        exact = {10.0: np.log10, 2.0: np.log2}.get(self._base)  # so that log(base) is 1
        return np.asarray(exact(values) if exact else np.log(values) / np.log(self._base))

    @cached_property
    def _spectrum(self) -> sparse.csr_array:
        """How many types occur once, twice and so on in each document."""
        counts = np.nan_to_num(self._matrix.data).clip(0).astype(np.int64)
        parts = (counts > 0).astype(np.float64), counts, self._matrix.indptr.copy()
        spectrum = sparse.csr_array(parts, shape=(len(self.n), counts.max(initial=0) + 1))
        spectrum.sum_duplicates()
        spectrum.eliminate_zeros()
        return spectrum

    def over_types(self, term: Callable[[Floats, Floats], Floats]) -> Floats:
        """Add up `term(a type's count, n)` over each document's types."""
        rows = row_numbers(self._spectrum.indptr)
        terms = self._spectrum.data * term(self._spectrum.indices.astype(np.float64), self.n[rows])
        return np.bincount(rows, terms, len(self.n)).astype(np.float64)

    def concentration(self) -> Floats:
        """Return the sum of the types' squared shares, which an empty document lacks."""
        return np.where(self.n > 0, self.over_types(lambda i, n: (i / n) ** 2), np.nan)


def _yules_i(x: _Counts) -> Floats:
    values = x.v**2 / (x.over_types(lambda i, _: i**2) - x.v)
    return np.where(np.isinf(values), 0.0, values)


def _maas_v0(x: _Counts, log: Callable[[Floats], Floats]) -> Floats:
    return log(x.v) / np.sqrt(1 - (log(x.v) / log(x.n)) ** 2)


_FROM_COUNTS: dict[str, Callable[[_Counts], Floats]] = {
    "TTR": lambda x: x.v / x.n,
    "C": lambda x: x.log(x.v) / x.log(x.n),
    "R": lambda x: x.v / np.sqrt(x.n),
    "CTTR": lambda x: x.v / np.sqrt(2 * x.n),
    "U": lambda x: x.log(x.n) ** 2 / (x.log(x.n) - x.log(x.v)),
    "S": lambda x: x.log(x.log(x.v)) / x.log(x.log(x.n)),
    "K": lambda x: 1e4 * (x.concentration() - 1 / x.n),
    "I": _yules_i,
    "D": lambda x: x.over_types(lambda i, n: i / n * ((i - 1) / (n - 1))),
    "Vm": lambda x: np.sqrt(np.maximum(x.concentration() - 1 / x.v, 0)),
    "Maas": lambda x: np.sqrt((x.log(x.n) - x.log(x.v)) / x.log(x.n) ** 2),
}
_FROM_ORDER = ("MATTR", "MSTTR")


@public
def textstat_lexdiv(
    x: Tokens | Dfm,
    measure: Measure | Sequence[Measure] = "TTR",
    *,
    remove_numbers: bool = True,
    remove_punct: bool = True,
    remove_symbols: bool = True,
    remove_hyphens: bool = False,
    log_base: float = 10,
    MATTR_window: int = 100,
    MSTTR_segment: int = 100,
) -> pd.DataFrame:
    """Return measures of each document's lexical diversity. R: `textstat_lexdiv()`.

    URLs are always left out, and tokens are counted in lower case.

    Args:
        x: Tokens or a dfm.
        measure: "all", or any of the type-token ratio "TTR", Herdan's "C", Guiraud's "R",
            Carroll's "CTTR", Dugast's "U", Summer's "S", Yule's "K" and "I", Simpson's "D",
            Herdan's "Vm", and "Maas", which adds lgV0 and lgeV0. Tokens also have the mean TTR
            of a moving window, "MATTR", and that of whole segments, "MSTTR".
        remove_numbers: Leave out numbers.
        remove_punct: Leave out punctuation marks.
        remove_symbols: Leave out symbols.
        remove_hyphens: Cut words at their hyphens.
        log_base: The base of the logarithms.
        MATTR_window: The tokens in a window, or those of the shortest document if it has fewer.
        MSTTR_segment: The tokens in a segment, likewise.

    >>> ps.textstat_lexdiv(ps.tokens("To be, or not to be."), ["TTR", "MATTR"], MATTR_window=5)
          document       TTR  MATTR
    text1    text1  0.666667    0.8
    """
    if not isinstance(x, Tokens | Dfm):
        raise TypeError(f"x must be Tokens or a Dfm, got {check.shown(x)}: call tokens() first")
    measures = _measures(measure, isinstance(x, Tokens))
    removals: dict[str, Any] = {
        "remove_numbers": remove_numbers,
        "remove_punct": remove_punct,
        "remove_symbols": remove_symbols,
    }
    check.flags(**removals)
    base = check_base("log_base", log_base)
    columns: dict[str, Floats] = {}
    if isinstance(x, Tokens):
        words = tokens(x, split_hyphens=remove_hyphens, remove_url=True, **removals)
        if "MATTR" in measures:
            columns["MATTR"] = mean_ttr(words, "MATTR_window", MATTR_window, moving=True)
        if "MSTTR" in measures:
            columns["MSTTR"] = mean_ttr(words, "MSTTR_segment", MSTTR_segment, moving=False)
        x = dfm(words)
    else:
        x = _split_at_hyphens(check_filled(x)) if remove_hyphens else x
        unwanted = of_kinds(
            x.features, punct=remove_punct, symbols=remove_symbols, numbers=remove_numbers, url=True
        )
        x = check_filled(x.take_features(np.flatnonzero(~unwanted)))

    counts = _Counts(x, base)
    with np.errstate(divide="ignore", invalid="ignore"):
        columns = {m: columns[m] if m in columns else _FROM_COUNTS[m](counts) for m in measures}
        if "Maas" in measures:
            columns |= {"lgV0": _maas_v0(counts, np.log10), "lgeV0": _maas_v0(counts, np.log)}
    return classed(by_document(x.documents, columns), "lexdiv", "textstat")


def _measures(measure: object, has_order: bool) -> list[str]:
    if not (names := [check.choice("measure", name, Measure) for name in check.vector(measure)]):
        raise ValueError("measure must name at least one measure")
    if not has_order and set(names) & set(_FROM_ORDER):
        raise ValueError("MATTR and MSTTR need the order of the words: pass tokens, not a dfm")
    return [*_FROM_COUNTS, *_FROM_ORDER * has_order] if "all" in names else names


def _split_at_hyphens(x: Dfm) -> Dfm:
    """Count each hyphenated feature under its parts."""
    parts = [[feature] for feature in x.features]
    if found := Matcher(x.features, "regex", False).find(r"^.+\p{Pd}.+$"):
        pieces = tokens([x.features[i] for i in found], split_hyphens=True)
        for i, words in zip(found, pieces, strict=True):
            parts[i] = words
    columns: dict[str, int] = {}
    targets = [columns.setdefault(word, len(columns)) for words in parts for word in words]
    sources = np.repeat(np.arange(len(parts)), [len(words) for words in parts])
    return x.sum_features(sources, targets, list(columns))
