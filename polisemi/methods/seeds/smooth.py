"""smooth_topics(): the contextual smoothing of Watanabe and Zhou (2020)."""

from typing import Any

import numpy as np
import pandas as pd

from polisemi._dfm.coerce import Matrix
from polisemi._dfm.object import Dfm
from polisemi.compute.arrays import Floats, Positions, read_only
from polisemi.compute.jit import kernel
from polisemi.interface import check
from polisemi.interface.calls import public
from polisemi.interface.messages import listing, warn
from polisemi.interface.types import Groups, Prediction
from polisemi.methods.unit_table import has_topics_by_unit, unit_topics
from polisemi.models.categorical import check_categorical
from polisemi.models.ranking import top_categories
from polisemi.objects.documents import Documents
from polisemi.stats.confusion import Labelling
from polisemi.stats.units import Units, units_of

_BATCH = 2**22  # rows to add up between chances for Ctrl-C


@public
def smooth_topics(
    x: Labelling | Matrix, m: int = 3, *, groups: Groups | None = None, type: Prediction = "all"
) -> Any:
    """Return each sentence's topic scores, averaged with those of its neighbours in its document.

    This is the contextual smoothing of Watanabe and Zhou (2020). It equals R's
    `kernapply(scores, kernel("daniell", m))` on each document, wherever that has an answer.
    R has none for the first and last `m` sentences, for a document shorter than the window, or
    for one in which a sentence has no score. There, the mean is of those sentences in the
    window that exist and have a score, and is missing only if there are none.

    Args:
        x: A fitted model, the result of `classify()`, a table of units, or a DataFrame, array or
            dfm of scores with a column for each topic, such as `predict(model, type="all")`.
        m: How many sentences count on each side.
        groups: The document of each sentence, as a vector or a docvar's name. Its sentences are
            then taken in the order of the rows. By default they follow `docid()` and `segid()`,
            which a DataFrame gives by row names such as "speech.1", or by names that rows share.
        type: "all" for a DataFrame of scores, or "top" for the best topic, as a categorical
            Series. The first of equal scores wins, but where all are equal there is no topic.
            Nor has a unit that a cutoff, an ignored key or a table of units left without one.

    >>> scores = pd.DataFrame(
    ...     {"tax": [3, 0, 3, 0], "war": [0, 1, 0, 2]}, index=["a.1", "a.2", "a.3", "b.1"]
    ... )
    >>> ps.smooth_topics(scores, 1).tax.tolist()
    [1.5, 2.0, 1.5, 0.0]
    >>> ps.smooth_topics(scores, 1, type="top").tolist()
    ['tax', 'tax', 'tax', 'war']
    """
    m = check.integer("m", m, 0)
    scores, rows = scores_of(x)
    table = averaged_with_neighbours(scores, units_of(rows, groups), m)
    return table if type == "all" else topics_for(x, table)


def topics_for(x: Any, scores: pd.DataFrame) -> "pd.Series[Any]":
    """Return the best topics, or none where the model `x` would give none for such scores."""
    if isinstance(x, Labelling):
        return check_categorical(x).best(scores)
    return unit_topics(x).best(scores) if has_topics_by_unit(x) else top_categories(scores)


def averaged_with_neighbours(scores: pd.DataFrame, units: Units, m: int) -> pd.DataFrame:
    """Return the means over windows of `m` rows on each side, within each document."""
    if m:
        warn_if_unsplit(len(scores), len(units.names))
    means = window_means(scores.to_numpy(dtype=np.float64, na_value=np.nan), units, m)
    return pd.DataFrame(means, scores.index, scores.columns, copy=False)


def warn_if_unsplit(rows: int, documents: int) -> None:
    """Warn that smoothing can do nothing, if each row is a document."""
    if rows == documents > 1:
        warn(
            "no document has more than one row, so nothing was smoothed: split the texts with "
            "corpus_reshape(), or name each row's document with groups="
        )


def scores_of(x: Any) -> "tuple[pd.DataFrame, Documents | pd.Index[Any]]":
    """Return the scores that a model, a dfm or a table holds, and what describes their rows."""
    if isinstance(x, Dfm):
        return pd.DataFrame(x.matrix.toarray(), x.documents.index, list(x.features)), x.documents
    if has_topics_by_unit(x):
        if (units := unit_topics(x)).scores is None:
            raise ValueError("the table has no scores: make it with unit_table(x, scores=True)")
        scores = units.scores if units.model is None else units.model.all_scores()
        return scores.set_axis(units.documents.index), units.documents
    if isinstance(x, np.ndarray) and x.ndim == 2:
        x = pd.DataFrame(x)
    if not isinstance(x, pd.DataFrame):
        raise TypeError(
            f"x must be a model, or a DataFrame or dfm of scores, got {check.shown(x)}: "
            'predict(model, type="all") gives the scores'
        )
    if others := [name for name, kind in x.dtypes.items() if kind.kind not in "biuf"]:
        raise TypeError(f"x must hold only scores, but {listing(others)} are not numbers")
    if x.columns.empty or x.columns.has_duplicates:
        raise ValueError(f"x needs one column for each topic, got [{listing(x.columns)}]")
    return x, x.index


def window_means(values: Floats, units: Units, m: int) -> Floats:
    """Average the values that are not missing, over `m` rows on each side in one document."""
    means = np.empty(values.shape)
    values, documents = read_only(values, np.float64), units.codes[units.order]
    m = min(m, len(values))
    step = max(_BATCH // (2 * m + 1), 1)
    for start in range(0, len(values), step):
        stop = min(start + step, len(values))
        _average(values, units.order, documents, m, start, stop, means)
    return means


@kernel
def _average(
    values: Floats,
    order: Positions,
    documents: Positions,
    m: int,
    start: int,
    stop: int,
    out: Floats,
) -> None:
    """Each window is added up afresh: running sums would round equal scores differently."""
    for place in range(start, stop):
        first = last = place
        while first > place - m and first > 0 and documents[first - 1] == documents[place]:
            first -= 1
        while (
            last < place + m and last < len(order) - 1 and documents[last + 1] == documents[place]
        ):
            last += 1
        for column in range(values.shape[1]):
            total, count = 0.0, 0
            for other in range(first, last + 1):
                value = values[order[other], column]
                if not np.isnan(value):
                    total += value
                    count += 1
            out[order[place], column] = total / count if count else np.nan
