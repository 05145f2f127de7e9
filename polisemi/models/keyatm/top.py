"""top_words(), top_topics() and top_docs()."""

from collections.abc import Mapping
from typing import Any, Literal, overload

import numpy as np
import pandas as pd

from polisemi.compute.arrays import Floats, highest
from polisemi.frames.tables import word_table
from polisemi.interface import check
from polisemi.interface.calls import public
from polisemi.models.categorical import top_terms
from polisemi.models.keyatm.model import KeyatmModel, check_keyatm
from polisemi.models.keyatm.strata import StrataTopicWord
from polisemi.text.strings import index_of

type Measure = Literal["probability", "lift"]


@overload
def top_words(
    x: KeyatmModel, n: int | None = ..., *, measure: Measure = ..., show_keyword: bool = ...
) -> pd.DataFrame: ...
@overload
def top_words(
    x: StrataTopicWord, n: int | None = ..., *, measure: Measure = ..., show_keyword: bool = ...
) -> dict[str, pd.DataFrame]: ...
@public
def top_words(
    x: KeyatmModel | StrataTopicWord,
    n: int | None = 10,
    *,
    measure: Measure = "probability",
    show_keyword: bool = True,
) -> Any:
    """Return each topic's best words, in a column for each. R: keyATM's `top_words()`.

    Args:
        x: A keyATM, or the result of `by_strata_TopicWord()` for a table for each stratum.
        n: How many words to give. As in R, None gives as many as there are documents.
        measure: "lift" divides a word's probability in the topic by its share of all tokens.
        show_keyword: Mark a topic's own keywords with [✓], and another's with its number.

    >>> x = ps.dfm(ps.tokens(["tax budget", "tax jobs", "war army", "army navy"]))
    >>> keywords = {"economy": "tax", "defense": "army"}
    >>> model = ps.keyATM(x, "base", 1, keywords, options={"iterations": 20})
    >>> ps.top_words(model, 1, show_keyword=False).columns.tolist()
    ['1_economy', '2_defense', 'Other_1']
    """
    if isinstance(x, StrataTopicWord):
        strata = {name: (own["phi"], own["word_counts"]) for name, own in x.phi.items()}
    else:
        strata = {"": (check_keyatm(x).phi, x.word_totals)}
    count, keywords = _count(n, x), x.keywords_raw if show_keyword else {}
    tables = {name: _words(*own, count, measure, keywords) for name, own in strata.items()}
    return tables if isinstance(x, StrataTopicWord) else tables[""]


def _words(
    phi: pd.DataFrame, totals: Floats, n: int, measure: Measure, keywords: Mapping[str, list[str]]
) -> pd.DataFrame:
    table = top_terms(phi.div(totals / totals.sum()) if measure == "lift" else phi, n)
    lists = list(keywords.values())
    numbered = {w: f"{w} [{i + 1}]" for i in reversed(range(len(lists))) for w in lists[i]}
    if lists:
        columns = table.to_numpy().T.tolist()
        for place, column in enumerate(columns):
            marks = numbered | {w: f"{w} [✓]" for own in lists[place : place + 1] for w in own}
            column[:] = [marks.get(word, word) for word in column]
        table = pd.DataFrame(np.array(columns, object).T, columns=table.columns)
    return table.reindex(range(n))


@public
def top_topics(x: KeyatmModel, n: int = 2) -> pd.DataFrame:
    """Return each document's largest topics, from "Rank1" on. R: keyATM's `top_topics()`.

    Args:
        x: A keyATM. Its empty documents have no row.
        n: How many topics to give.

    >>> x = ps.dfm(ps.tokens(["tax budget", "tax jobs", "war army", "army navy"]))
    >>> keywords = {"economy": "tax", "defense": "army"}
    >>> model = ps.keyATM(x, "base", 1, keywords, options={"iterations": 20})
    >>> ps.top_topics(model).shape
    (4, 2)
    """
    theta = check_keyatm(x).theta
    best = np.argsort(-theta.to_numpy(), kind="stable")[:, : check.integer("n", n, 1)]
    ranks = index_of([f"Rank{i + 1}" for i in range(best.shape[1])])
    return word_table(theta.columns, best.T, ranks)


@public
def top_docs(x: KeyatmModel, n: int | None = 10) -> pd.DataFrame:
    """Return the documents that have most of each topic (columns). R: keyATM's `top_docs()`.

    Args:
        x: A keyATM. A document is given as its row of `x.theta`, counted from 1.
        n: How many documents to give, or None for all.

    >>> x = ps.dfm(ps.tokens(["tax budget", "tax jobs", "war army", "army navy"]))
    >>> keywords = {"economy": "tax", "defense": "army"}
    >>> model = ps.keyATM(x, "base", 1, keywords, options={"iterations": 20})
    >>> ps.top_docs(model, 2).shape
    (2, 3)
    """
    theta, count = check_keyatm(x).theta, _count(n, x)
    best = np.array([highest(shares, count) for shares in theta.to_numpy().T])
    table = pd.DataFrame(best.T + 1, columns=theta.columns.rename(None))
    return table if count <= len(theta) else table.astype("Int64").reindex(range(count))


def _count(n: int | None, x: KeyatmModel | StrataTopicWord) -> int:
    return len(x.theta) if n is None else check.integer("n", n, 1, 10**7)
