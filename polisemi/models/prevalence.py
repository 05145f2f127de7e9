"""prevalence()."""

from typing import Any

import pandas as pd

from polisemi.interface.calls import public
from polisemi.models import periods as when
from polisemi.models.topic_model import TopicModel, check_topic_model


@public
def prevalence(x: TopicModel, time: Any = None, *, interval: when.Interval = None) -> pd.DataFrame:
    """Return each topic's (columns) mean share of the documents of each period (rows).

    Documents with no tokens are left out. This is what R's stm calls topical prevalence.

    Args:
        x: A topic model.
        time: A docvar's name, or a value for each document, as for `textmodel_dtm()`. By default
            a dynamic model's own periods.
        interval: Makes longer periods, as for `textmodel_dtm()`.

    >>> x = ps.dfm(ps.tokens(["tax " * 20, "war " * 20, "tax " * 20]))
    >>> model = ps.textmodel_seededlda(x, ps.dictionary({"tax": "tax", "war": "war"}), seed=1)
    >>> ps.prevalence(model, [1900, 1900, 2000]).round(1)
            tax  war
    period
    1900    0.5  0.5
    2000    1.0  0.0
    """
    check_topic_model(x)
    if time is None and (time := getattr(x, "time", None)) is None:
        raise ValueError("a static model has no periods: pass time, such as a docvar's name")
    times = when.document_times(x.data, time)
    codes, periods = when.distinct(when.floored(times, interval))
    filled = x.data.row_sums() > 0
    means = x.theta[filled].groupby(codes[filled]).mean()
    return means.reindex(range(len(periods))).set_axis(periods)
