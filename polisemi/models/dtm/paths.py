"""period_terms() and word_path(), which show how a dynamic model's topics change."""

from typing import Any

import pandas as pd

from polisemi.core import check
from polisemi.core.calls import public
from polisemi.core.messages import closest, listing
from polisemi.models.base import selected
from polisemi.models.dtm.model import DtmModel, check_dtm
from polisemi.models.topic_model import ranked_terms


@public
def period_terms(x: DtmModel, n: int = 10, *, select: Any = None) -> pd.DataFrame:
    """Return each topic's most likely features in each period, as in Blei and Lafferty (2006).

    The columns are topic, period, rank, term and probability.

    Args:
        x: A dynamic topic model.
        n: How many features to give for each topic and period.
        select: The topics to give. By default all.

    >>> x = ps.dfm(ps.tokens(["tariff " * 30 + "deficit", "tariff " + "deficit " * 30]))
    >>> ps.period_terms(ps.textmodel_dtm(x, 1, time=[1900, 2000], seed=1), 1).round(1)
        topic  period  rank     term  probability
    0  topic1    1900     1   tariff          0.9
    1  topic1    2000     1  deficit          0.9
    """
    tables = []
    for topic in selected(check_dtm(x).phi.index, select):
        phi = pd.DataFrame(x.phi_by_period[:, topic].astype(float), x.periods, x.phi.columns)
        tables.append(ranked_terms(phi, n, "period"))
        tables[-1].insert(0, "topic", x.phi.index[topic])
    return pd.concat(tables, ignore_index=True)


@public
def word_path(x: DtmModel, words: Any, topic: str) -> pd.DataFrame:
    """Return the probability of words (columns) in a topic in each period (rows).

    These are the curves of Blei and Lafferty (2006).

    Args:
        x: A dynamic topic model.
        words: One or more of the model's features.
        topic: The name of a topic.

    >>> x = ps.dfm(ps.tokens(["tariff " * 30 + "deficit", "tariff " + "deficit " * 30]))
    >>> model = ps.textmodel_dtm(x, 1, time=[1900, 2000], seed=1)
    >>> ps.word_path(model, "tariff", "topic1").round(1)
            tariff
    period
    1900       0.9
    2000       0.1
    """
    (place,) = selected(check_dtm(x).phi.index, check.text("topic", topic))
    if not (words := list(dict.fromkeys(check.texts("words", words)))):
        raise ValueError("words must name at least one feature")
    features = x.phi.columns.tolist()
    if unknown := [word for word in words if word not in x.phi.columns]:
        near = closest(unknown[0], features)
        fix = f'did you mean "{near}"?' if near else "spell words as the dfm does"
        raise ValueError(f"the model has no feature {listing(unknown)}: {fix}")
    columns = [features.index(word) for word in words]
    return pd.DataFrame(x.phi_by_period[:, place, columns].astype(float), x.periods, words)
