"""textstat_polarity() and textstat_valence(), which score texts with a dictionary."""

from collections.abc import Callable
from copy import deepcopy
from typing import Any, Literal

import numpy as np
import pandas as pd
from scipy import sparse

from polisemi._corpus.object import Corpus
from polisemi._dfm.create import dfm
from polisemi._dfm.lookup import dfm_lookup
from polisemi._dfm.object import Dfm, check_dfm
from polisemi._tokens.create import tokens
from polisemi._tokens.dictionary import dictionary as make_dictionary
from polisemi._tokens.lookup import tokens_lookup
from polisemi._tokens.object import Tokens
from polisemi.compute.arrays import Floats
from polisemi.frames.tables import table_of
from polisemi.interface import check
from polisemi.interface.calls import public
from polisemi.interface.messages import listing, warn
from polisemi.interface.types import Texts
from polisemi.patterns.dictionary import Dictionary, check_dictionary
from polisemi.patterns.weights import checked_poles

type Scored = Corpus | Tokens | Dfm | Texts

_MOST = 0.9  # of a dictionary's words, for a key to be a whole scale


@public
def polarity(x: Dictionary) -> dict[str, str | list[str]] | None:
    """Return the keys at each pole, as `x.with_polarity()` set them. R: `polarity()`.

    >>> moods = ps.dictionary({"hope": "hop*", "fear": "fear*"})
    >>> ps.polarity(moods.with_polarity({"pos": "hope", "neg": "fear"}))
    {'pos': 'hope', 'neg': 'fear'}
    """
    return deepcopy(check_dictionary(x).metadata.object.get("polarity"))


@public
def valence(x: Dictionary) -> "dict[str, pd.Series[float]] | None":
    """Return each key's weights by pattern, as `x.with_valence()` set them. R: `valence()`.

    >>> moods = ps.dictionary({"hope": ["hope", "trust"]}).with_valence({"hope": [2, 1]})
    >>> ps.valence(moods)["hope"].to_dict()
    {'hope': 2, 'trust': 1}
    """
    return deepcopy(check_dictionary(x).metadata.object.get("valence"))


@public
def sent_logit(x: Dfm, smooth: float = 0.5) -> "pd.Series[float]":
    """Return the log of the ratio of the features "pos" and "neg". R: `sent_logit()`.

    Args:
        x: A dfm with those features.
        smooth: What is added to both counts.

    >>> ps.sent_logit(ps.dfm(ps.tokens("pos pos neg")), 0).round(3).tolist()
    [0.693]
    """
    more = check.number("smooth", smooth, 0)
    return _formula(x, lambda pos, neg: np.log(pos + more) - np.log(neg + more))


@public
def sent_abspropdiff(x: Dfm) -> "pd.Series[float]":
    """Return "pos" less "neg", as a share of all features. R: `sent_abspropdiff()`.

    >>> ps.sent_abspropdiff(ps.dfm(ps.tokens("pos pos neg other"))).tolist()
    [0.25]
    """
    return _formula(x, lambda pos, neg: (pos - neg) / x.row_sums())


@public
def sent_relpropdiff(x: Dfm) -> "pd.Series[float]":
    """Return "pos" less "neg", as a share of their sum. R: `sent_relpropdiff()`.

    >>> ps.sent_relpropdiff(ps.dfm(ps.tokens("pos pos pos neg other"))).tolist()
    [0.5]
    """
    return _formula(x, lambda pos, neg: (pos - neg) / (pos + neg))


def _formula(x: Dfm, formula: Callable[[Floats, Floats], Floats]) -> "pd.Series[float]":
    if not {"pos", "neg"} <= {*check_dfm(x).features}:
        raise ValueError('x needs the features "pos" and "neg": see textstat_polarity()')
    with np.errstate(all="ignore"):
        return x.documents.series(formula(*np.asarray(x[:, ["pos", "neg"]]).T))


@public
def textstat_polarity(
    x: Scored, dictionary: Dictionary, fun: Callable[..., Any] = sent_logit, **options: object
) -> pd.DataFrame:
    """Return each text's sentiment from its counts at two poles. R: `textstat_polarity()`.

    Args:
        x: Strings, a corpus, tokens or a dfm. Of a phrase and a word within it, such as "not
            good" and "good", only the phrase counts. A dfm has no phrases.
        dictionary: A Dictionary with poles: see its `with_polarity()`.
        fun: `sent_logit`, `sent_abspropdiff`, `sent_relpropdiff`, or your own function of a dfm
            with the features "pos", "neg", perhaps "neut", and "other".
        **options: Further arguments of `fun`.

    >>> moods = ps.dictionary({"up": "good", "down": ["bad", "not good"]})
    >>> moods = moods.with_polarity({"pos": "up", "neg": "down"})
    >>> ps.textstat_polarity(["Good, good", "Not good"], moods, ps.sent_relpropdiff)
          doc_id  sentiment
    text1  text1        1.0
    text2  text2       -1.0
    """
    poles = checked_poles(check_dictionary(dictionary).root, polarity(dictionary) or {})
    if not {"pos", "neg"} <= poles.keys():
        fix = 'dictionary.with_polarity({"pos": keys, "neg": keys})'
        raise ValueError(f"the dictionary does not say which keys are its poles: use {fix}")
    if not callable(fun):
        raise TypeError(f"fun must be a function such as sent_logit, got {check.shown(fun)}")
    order: list[str] = [pole for pole in ("pos", "neg", "neut") if pole in poles]
    words = {pole: dictionary[check.vector(poles[pole])].patterns() for pole in order}
    counts = _counts(x, words, again=True)
    found = fun(counts, **options)
    if isinstance(found, pd.Series):  # NumPy's probing for attributes would hash all its labels
        found = found.to_numpy()
    scores = np.asarray(found.toarray() if sparse.issparse(found) else found, np.float64)
    if scores.size != len(counts):
        raise ValueError(f"fun must give one number for each document, got {scores.size:,}")
    if len(undefined := np.flatnonzero(np.isnan(scores))):
        names = listing(counts.documents.names.take(undefined).to_pylist())
        warn(f"the sentiment of {names} is missing, for want of words at either pole")
    return _table(counts, scores.ravel())


@public
def textstat_valence(
    x: Scored,
    dictionary: Dictionary,
    normalization: Literal["dictionary", "all", "none"] = "dictionary",
) -> pd.DataFrame:
    """Return each text's sentiment from the weights of its words. R: `textstat_valence()`.

    A text with no weighted word has 0, as in R. On a scale from 1 to 9, leave such texts out.

    Args:
        x: As in `textstat_polarity()`.
        dictionary: A Dictionary with weights: see its `with_valence()`, or read a table of words
            and numbers with `dictionary(file=, format="valence")`.
        normalization: Divide the sum by the number of "dictionary" words, or of "all" tokens.

    >>> moods = ps.dictionary({"mood": ["great", "bad"]}).with_valence({"mood": [3, -2]})
    >>> ps.textstat_valence("A great start to a bad year", moods)
          doc_id  sentiment
    text1  text1        0.5
    """
    words: dict[str, list[str]] = {}
    # Picking keys keeps the weights of the others.
    scales = {key: own for key, own in (valence(dictionary) or {}).items() if key in dictionary}
    for weights in scales.values():
        for word, weight in zip(weights.index.tolist(), weights.tolist(), strict=True):
            words.setdefault(f"{weight + 0:.15g}", []).append(word)
    if not words:
        raise ValueError(
            "the dictionary has no weights: use dictionary.with_valence(), or read its table with "
            'format="valence"'
        )
    distinct = len(set().union(*words.values()))
    if len(ample := [key for key, own in scales.items() if len(own) > _MOST * distinct]) > 1:
        warn(
            f"the keys {listing(ample, 3)} weight the same words, so their scales are mixed: "
            f'pick one, as in dictionary[["{ample[0]}"]]'
        )
    counts = _counts(x, words)
    totals = counts.matrix @ np.array([*map(float, words), 0])
    weighted = counts.matrix @ np.array([*[1.0] * len(words), 0])
    sizes = {"dictionary": weighted, "all": counts.row_sums(), "none": 1}[normalization]
    return _table(counts, totals / np.where(sizes, sizes, 1))


def _counts(x: Any, words: dict[str, list[str]], again: bool = False) -> Dfm:
    """Count the matches of each key, and then the "other" tokens."""
    keys = make_dictionary(words)
    if isinstance(x, Dfm):
        counts = dfm_lookup(x, keys, nomatch="other")
    else:
        x = x if isinstance(x, Tokens) and not again else tokens(x)
        counts = dfm(tokens_lookup(x, keys, nomatch="other", nested_scope="dictionary"))
    return counts.match_features([*words, "other"])


def _table(x: Dfm, scores: Floats) -> pd.DataFrame:
    return x.documents.table(table_of({"doc_id": x.documents.names, "sentiment": scores}))
