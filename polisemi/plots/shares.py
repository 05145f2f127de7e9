"""How the topics of a classification are shared out. This module loads no plotting library."""

from typing import Any

import numpy as np
import pandas as pd

from polisemi.compute.arrays import Floats, Positions
from polisemi.methods.seeds.classification import Classification

_OWN_COLUMNS = ["segment", "text", "topic", "score"]


def docvars_of(x: Classification) -> pd.DataFrame:
    """Return the columns that the classified units can be split by."""
    variables = x.topics.drop(columns=_OWN_COLUMNS)
    # The table renames a docvar that is called as one of its own columns. Both names are good.
    renamed = [name for name in _OWN_COLUMNS if f"{name}_input" in variables]
    return variables.assign(**{name: variables[f"{name}_input"] for name in renamed})


def shares(topic: "pd.Series[Any]", codes: Positions, levels: int) -> Floats:
    """Return the share of each level's units (rows) that have each topic (columns).

    Units with no topic count in the total, and those whose code is -1 nowhere.
    """
    width = len(topic.cat.categories) + 1
    cells = (codes.astype(np.int64) + 1) * width + topic.cat.codes.to_numpy() + 1
    counts = np.bincount(cells, minlength=(levels + 1) * width).reshape(-1, width)[1:]
    with np.errstate(invalid="ignore"):
        return np.asarray(counts[:, 1:] / counts.sum(axis=1, keepdims=True))
