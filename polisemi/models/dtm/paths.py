"""period_terms() and word_path(), which show how a dynamic model's topics change."""

import numpy as np
import pandas as pd
from scipy import special

from polisemi.compute.arrays import Positions, highest
from polisemi.interface import check
from polisemi.interface.calls import public
from polisemi.interface.messages import closest, listing
from polisemi.interface.types import Categories, OneOrMore
from polisemi.models.categorical import selected, term_table
from polisemi.models.dtm.model import DtmModel, check_dtm

_DRIFTING = 6


@public
def period_terms(x: DtmModel, n: int = 10, *, select: Categories = None) -> pd.DataFrame:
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
        tables.append(term_table(phi, n, "probability").rename(columns={"topic": "period"}))
        tables[-1].insert(0, "topic", x.phi.index[topic])
    return pd.concat(tables, ignore_index=True)


@public
def word_path(x: DtmModel, topic: str, words: OneOrMore[str] | None = None) -> pd.DataFrame:
    """Return the probability of words (columns) in a topic in each period (rows).

    These are the curves of Blei and Lafferty (2006).

    Args:
        x: A dynamic topic model.
        topic: The name of a topic.
        words: One or more of the model's features. By default the six that drift most, by their
            part in the periods' Kullback-Leibler divergence from their mean.

    >>> x = ps.dfm(ps.tokens(["tariff " * 30 + "deficit", "tariff " + "deficit " * 30]))
    >>> model = ps.textmodel_dtm(x, 1, time=[1900, 2000], seed=1)
    >>> ps.word_path(model, "topic1", "tariff").round(1)
            tariff
    period
    1900       0.9
    2000       0.1
    """
    (place,) = selected(check_dtm(x).phi.index, check.text("topic", topic))
    table = x.phi_by_period[:, place].astype(float)
    if words is None:
        columns = highest(special.rel_entr(table, table.mean(axis=0)).sum(axis=0), _DRIFTING)
    else:
        columns = _columns(x.phi.columns.tolist(), check.texts("words", words))
    return pd.DataFrame(table[:, columns], x.periods, x.phi.columns[columns])


def _columns(features: list[str], words: list[str]) -> Positions:
    if not words:
        raise ValueError("words must name at least one feature, or be None")
    places = {feature: place for place, feature in enumerate(features)}
    if unknown := [word for word in words if word not in places]:
        near = closest(unknown[0], features)
        fix = f'did you mean "{near}"?' if near else "spell words as the dfm does"
        raise ValueError(f"the model has no feature {listing(unknown)}: {fix}")
    return np.array([places[word] for word in dict.fromkeys(words)])
