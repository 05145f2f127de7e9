"""The layout of every topics.csv."""

from collections.abc import Mapping
from typing import Any

import pandas as pd

from polisemi.core.documents import Documents


def unit_table(documents: Documents, results: Mapping[Any, Any]) -> pd.DataFrame:
    """Return doc_id, segment, the `results`, then the docvars, with "_input" after a taken name."""
    columns: dict[str, Any] = {"doc_id": documents.docid, "segment": documents.segments}
    columns |= {name: getattr(values, "array", values) for name, values in results.items()}
    for name in documents.variables:
        label = str(name)
        while label in columns or (label != name and label in documents.variables):
            label += "_input"
        columns[label] = documents.variables[name]
    return pd.DataFrame(columns)
