"""The layout of every topics.csv."""

from collections.abc import Mapping
from typing import Any

import pandas as pd

from polisemi.objects.documents import Documents


def unit_table(documents: Documents, results: Mapping[Any, Any]) -> pd.DataFrame:
    """Return doc_id, segment, the `results`, then the docvars, with "_input" after a taken name.

    Whole documents have the index of `docvars()`, and parts of documents are numbered.
    """
    columns: dict[str, Any] = {"doc_id": documents.docid, "segment": documents.segments}
    columns |= {name: getattr(values, "array", values) for name, values in results.items()}
    variables = documents.variables
    for name in variables:
        label = str(name)
        while label in columns or (label != name and label in variables):
            label += "_input"
        columns[label] = variables[name]
    table = pd.DataFrame(columns)
    are_whole = documents.names.equals(documents.named_by_docid().names)
    return documents.table(table) if are_whole else table
