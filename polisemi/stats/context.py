"""textstat_context() and char_context()."""

import numpy as np
import pandas as pd

from polisemi._dfm.coerce import as_dfm
from polisemi._dfm.create import dfm
from polisemi._tokens.ngrams import tokens_ngrams
from polisemi._tokens.object import Tokens, check_tokens
from polisemi._tokens.select import tokens_select
from polisemi.interface import check
from polisemi.interface.calls import public
from polisemi.interface.messages import warn
from polisemi.interface.types import MatchOptions, OneOrMore, ValueType
from polisemi.patterns.phrase import Pattern
from polisemi.stats.keyness import Correction, Measure, textstat_keyness


@public
def textstat_context(
    x: Tokens,
    pattern: Pattern,
    *,
    valuetype: ValueType = "glob",
    case_insensitive: bool = True,
    window: int | tuple[int, int] = 10,
    min_count: int = 10,
    remove_pattern: bool = True,
    n: OneOrMore[int] = 1,
    skip: OneOrMore[int] = 0,
    measure: Measure = "chi2",
    sort: bool = True,
    correction: Correction = "default",
) -> pd.DataFrame:
    """Return how typical each word is of a pattern's surroundings. R: `LSX::textstat_context()`.

    The table is that of `textstat_keyness()`, whose options are the last three. Its counts are
    `n_inside` and `n_outside` the windows.

    Args:
        x: Tokens.
        pattern: The words, phrases or dictionary to look around.
        valuetype: "glob", "regex" or "fixed".
        case_insensitive: Ignore case when matching.
        window: How many tokens on each side count as near, or a pair for before and after.
        min_count: Leave out words that are near less often than this.
        remove_pattern: Leave out the matches themselves.
        n: Count runs of so many words, as `tokens_ngrams()` makes them with `skip`.

    >>> toks = ps.tokens(ps.data_corpus_inaugural, remove_punct=True)
    >>> ps.textstat_context(toks, "war")["feature"].head(2).tolist()
    ['peace', 'civil']
    """
    least, sizes = check.number("min_count", min_count, 0), check.integers("n", n, 1)
    matching = MatchOptions(valuetype=valuetype, case_insensitive=case_insensitive)
    inside = tokens_select(check_tokens(x), pattern, "keep", window=window, **matching)
    outside = tokens_select(x, pattern, "remove", window=window, **matching)
    if remove_pattern:
        inside = tokens_select(inside, pattern, "remove", **matching)

    def counted(toks: Tokens) -> "pd.Series[float]":
        counts = dfm(tokens_ngrams(toks, sizes, skip) if max(sizes) > 1 else toks)
        return counts.by_feature(counts.column_sums()).drop("", errors="ignore")

    near, far = counted(inside), counted(outside)
    if not near.any():
        warn("no word is near a match of the pattern: check that it matches any token")
        near, far, least = pd.Series({"none": 1.0}), pd.Series({"none": 0.0}), np.inf
    words = near.index.append(far.index).unique()
    table = np.vstack([side.reindex(words, fill_value=0) for side in (near, far)])
    both = as_dfm(table, featnames=words.tolist())
    result = textstat_keyness(both, measure=measure, sort=sort, correction=correction)
    names = {"n_target": "n_inside", "n_reference": "n_outside"}
    return result[result["n_target"] >= least].rename(columns=names)


@public
def char_context(
    x: Tokens,
    pattern: Pattern,
    *,
    valuetype: ValueType = "glob",
    case_insensitive: bool = True,
    window: int | tuple[int, int] = 10,
    min_count: int = 10,
    remove_pattern: bool = True,
    p: float = 0.001,
    n: OneOrMore[int] = 1,
    skip: OneOrMore[int] = 0,
) -> list[str]:
    """Return the words that gather around a pattern, the surest first. R: `LSX::char_context()`.

    They serve as the `terms` of `textmodel_lss()`. The other arguments are `textstat_context`'s.

    Args:
        p: Keep the words whose p-value is below this.

    >>> ps.char_context(ps.tokens(ps.data_corpus_inaugural, remove_punct=True), "war")[:2]
    ['peace', 'civil']
    """
    p = check.number("p", p, 0, 1)
    table = textstat_context(
        x,
        pattern,
        valuetype=valuetype,
        case_insensitive=case_insensitive,
        window=window,
        min_count=min_count,
        remove_pattern=remove_pattern,
        n=n,
        skip=skip,
    )
    return table["feature"][(table["chi2"] > 0) & (table["p"] < p)].tolist()
