"""influence(), and its summary."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from polisemi.compute.arrays import row_numbers
from polisemi.interface import check
from polisemi.interface.calls import public, register
from polisemi.interface.r_lists import RResult
from polisemi.interface.types import Picks
from polisemi.models.affinity.estimate import labelled, supported
from polisemi.models.affinity.prediction import AffinityPrediction, rates_of
from polisemi.models.summary import table_lines
from polisemi.objects.generics import summary


class InfluenceSummary(RResult):
    """Each "word"'s influence over the "count" of documents that have it, as R's list.

    The parts are its "mean", "median", "sd" and "max", the "direction" of that maximum, the word's
    median "rate" in those documents, and whether it is in the "support".
    """

    r_class = ("summary.influence.predict.textmodel_affinity",)

    def to_pandas(self) -> pd.DataFrame:
        """Return a table with a row for each word."""
        columns = {name: pd.Series(part).array for name, part in self.items()}
        return pd.DataFrame(columns).set_index("word").rename_axis(None)

    def format(self, n: int | None = 30) -> str:
        """Return what R prints: the `n` words of the highest median influence, or all."""
        table = self.to_pandas().sort_values("median", ascending=False, kind="stable")
        table = table[["count", "median", "max", "direction"]]
        if n is None:
            return "\n".join(table_lines(table, 7))
        table = table.head(check.integer("n", n, 1))
        return "\n".join([f"Top {len(table)} influential words:\n", *table_lines(table, 7)])

    def __repr__(self) -> str:
        return self.format()


class Influence(RResult):
    """The result of `influence()`, as R's list.

    "norm" is a dfm of the influences. For each of its cells, word by word, there is the word's
    "count" and "rate", and as "mode" which of the "levels" it favours most, counted from 1.
    """

    r_class = ("influence.predict.textmodel_affinity",)

    def summary(self) -> InfluenceSummary:
        """Return the statistics of each word's influence."""
        return summarized(self)

    def __repr__(self) -> str:
        return repr(self.summary())


register(summary, Influence)(Influence.summary)


@public
def influence(model: AffinityPrediction, *, subset: Picks | None = None) -> Influence:
    """Return how far each document's affinities would move without each word. R: `influence()`.

    Args:
        model: What `predict()` returns for an affinity model.
        subset: The documents, by name, mask or position from 0. By default those that the model
            did not learn from.

    >>> x = ps.dfm(ps.tokens(["tax tax war", "war war tax", "tax tax tax war"]))
    >>> ps.summary(ps.influence(ps.predict(ps.textmodel_affinity(x, ["a", "b", None]))))["count"]
    array([1, 1])
    """
    p, data = rates_of("model", model), model["newdata"]
    x = data.take(~np.atleast_1d(np.asarray(model["train"], bool)) if subset is None else subset)
    if not len(x):
        raise ValueError(
            "there is no document to look at: pass subset=, or predict other documents"
        )
    picked = data.documents.name_index.get_indexer(x.documents.name_index)
    counts = supported(x.matrix, model["support"])
    cells = counts.tocsc()
    columns = row_numbers(cells.indptr)
    rows, rates = picked[cells.indices], p.to_numpy()[columns]
    rates /= np.vecdot(rates, np.asarray(model["coefficients"])[rows])[:, None]
    moves = np.column_stack([np.vecdot(rates, cov.T[rows]) for cov in np.asarray(model["cov"])])
    leverage = cells.data * np.vecdot(rates, moves)
    norms = np.abs(cells.data / (1 - leverage)) * np.abs(moves).sum(axis=1) / 2
    norm = sparse.csc_array((norms, cells.indices, cells.indptr), cells.shape)
    return Influence(
        norm=replace(x, matrix=norm.tocsr()),
        count=cells.data,
        rate=cells.data / counts.sum(axis=1)[cells.indices],
        mode=moves.argmax(axis=1) + 1,
        levels=p.columns.tolist(),
        subset=np.isin(np.arange(len(data)), picked),
        support=model["support"],
    )


def summarized(x: Mapping[str, Any]) -> InfluenceSummary:
    """Return the summary of influences."""
    matrix, _, features = labelled("norm", x["norm"])
    norm = matrix.tocsc()
    words, cells = (
        pd.RangeIndex(norm.shape[1]),
        pd.DataFrame({"norm": norm.data, "rate": x["rate"]}),
    )
    by_word = cells.groupby(row_numbers(norm.indptr))
    found = by_word["norm"].agg(["count", "mean", "median", "std", "max"]).fillna(0)
    found = found.rename(columns={"std": "sd"}).reindex(words, fill_value=0)
    highest = by_word["norm"].idxmax()
    codes = np.full(len(words), -1)
    codes[highest.index] = np.asarray(x["mode"])[highest] - 1
    return InfluenceSummary(
        word=features.tolist(),
        **{str(name): column.to_numpy() for name, column in found.items()},
        direction=pd.Categorical.from_codes(codes, x["levels"]),
        rate=by_word["rate"].median().reindex(words, fill_value=0).to_numpy(),
        support=x["support"],
    )
