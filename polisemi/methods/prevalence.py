"""prevalence()."""

import pandas as pd

from polisemi.interface.calls import public
from polisemi.interface.types import PerDocument
from polisemi.methods.unit_table import HasTopics, unit_topics
from polisemi.models import periods as when


@public
def prevalence(
    x: HasTopics, time: PerDocument | None = None, *, interval: when.Interval = None
) -> pd.DataFrame:
    """Return each topic's (columns) mean share of the documents of each period (rows).

    For a topic model this is what R's stm calls topical prevalence, and documents with no tokens
    are left out. Otherwise it is the share of all units that have the topic.

    Args:
        x: A fitted model, the result of `classify()`, or a table of units.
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
    units = unit_topics(x)
    if time is None and (time := getattr(units.model, "time", None)) is None:
        raise ValueError("a static model has no periods: pass time, such as a docvar's name")
    times = when.document_times(units, time)
    codes, periods = when.distinct(when.floored(times, interval))
    return pd.DataFrame(units.mean_shares(codes, len(periods)), periods, units.topic.cat.categories)
