"""findThoughts() and make_dt(): the documents of each topic."""

from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd

from polisemi._corpus.object import Corpus
from polisemi.compute.arrays import highest
from polisemi.interface import check
from polisemi.interface.calls import public
from polisemi.interface.messages import plural
from polisemi.interface.r_lists import RResult
from polisemi.models.stm.model import StmModel, TopicNumbers, check_stm, topic_numbers
from polisemi.objects.subset import answer


class Thoughts(RResult):
    """The result of `findThoughts()`: for each topic the "index" from 1, and any "docs"."""

    r_class = ("findThoughts",)

    def __repr__(self) -> str:
        return " ".join(
            f"\n {topic}: \n \t " + "\n \t".join(map(str, check.vector(found)))
            for topic, found in self.get("docs", self["index"]).items()
        )


@public
def make_dt(model: StmModel, meta: pd.DataFrame | None = None) -> pd.DataFrame:
    """Return a table of each document's "docnum" and shares "Topic1" ... R: stm's `make.dt()`.

    Args:
        model: A structural topic model.
        meta: More columns, with a row for each document.

    >>> x = ps.dfm(ps.tokens(["tax tax budget", "war war army", "farm farm wheat"] * 3))
    >>> list(ps.make_dt(ps.stm(x, K=3, verbose=False)))
    ['docnum', 'Topic1', 'Topic2', 'Topic3']
    """
    theta = check_stm(model).theta.to_numpy()
    table = pd.DataFrame(theta, columns=[f"Topic{i + 1}" for i in range(model.k)])
    table.insert(0, "docnum", np.arange(len(table)) + 1)
    return pd.concat([table, model.documents.with_variables(meta).variables], axis=1)


@public
def findThoughts(
    model: StmModel,
    texts: Corpus | Iterable[str] | None = None,
    topics: TopicNumbers = None,
    n: int = 3,
    *,
    thresh: float | None = None,
    where: str | Iterable[bool] | None = None,
    meta: pd.DataFrame | None = None,
) -> Thoughts:
    """Return the documents that have most of each topic. R: stm's `findThoughts()`.

    Args:
        model: A structural topic model.
        texts: A text for each of its documents. A corpus may have more, which are found by name.
        topics: The topics, counted from 1. By default all.
        n: The most documents to give for each.
        thresh: The least share of the topic that they must have.
        where: A pandas query on the columns of `make_dt()`, such as "party == 'Green'", or
            True or False for each document.
        meta: The other columns of that query. By default the model's docvars.

    >>> texts = ["tax tax budget", "war war army", "farm farm wheat"] * 3
    >>> model = ps.stm(ps.dfm(ps.tokens(texts)), K=3, verbose=False)
    >>> sorted(ps.findThoughts(model, texts, n=1).docs.values())
    [['farm farm wheat'], ['tax tax budget'], ['war war army']]
    """
    theta, n = check_stm(model).theta.to_numpy(), check.integer("n", n, 1)
    least, rows = (
        0 if thresh is None else check.number("thresh", thresh, 0, 1),
        np.arange(len(theta)),
    )
    if where is not None:
        table = make_dt(model, model.documents.variables if meta is None else meta)
        found: Any = where
        if isinstance(where, str):
            found = answer(where, table, f'"{where}"', "columns", table.columns)
        rows = rows[model.documents.mask("where", getattr(found, "array", found))]
    best = {}
    for number in topic_numbers(topics, model.k):
        own = rows[highest(theta[rows, number - 1], n)]
        best[f"Topic {number}"] = own[theta[own, number - 1] >= least]
    result = Thoughts(index={topic: own + 1 for topic, own in best.items()})
    if texts is not None:
        every = _texts(texts, model)
        result["docs"] = {topic: [every[i] for i in own] for topic, own in best.items()}
    return result


def _texts(texts: Iterable[str], model: StmModel) -> list[str]:
    names = model.documents.name_index
    named = texts.documents.name_index if isinstance(texts, Corpus) else names[:0]
    if model.data.features and named.is_unique and names.isin(named).all():
        return np.array(list(texts), dtype=object)[named.get_indexer(names)].tolist()  # type: ignore[no-any-return]
    if len(every := check.texts("texts", list(texts))) != len(names):
        raise ValueError(
            f"the model has {plural(len(names), 'document')}, and texts has {len(every):,}: leave "
            "out those that were dropped as empty, or pass the corpus"
        )
    return every
