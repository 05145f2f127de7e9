"""Which documents a condition picks, for all the `*_subset` verbs."""

import re
from typing import Any

import numpy as np
import pandas as pd

from polisemi.core.arrays import Flags
from polisemi.core.documents import Documents
from polisemi.core.messages import caller, listing

_QUOTED = r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*"|`[^`]*`"""
_COMPARED_WITH_TEXT = re.compile(rf"([=!]=)\s*(?!`)({_QUOTED}|@\w++(?![.(\[]))|{_QUOTED}")


def picked(documents: Documents, subset: Any) -> Flags:
    """Evaluate a mask or a pandas query. Where the answer is missing, R leaves a document out."""
    if subset is None:
        return np.ones(len(documents), dtype=bool)
    if isinstance(subset, str):
        subset = _evaluate(documents, subset)
    return documents.mask("subset", subset)


def _evaluate(documents: Documents, query: str) -> Any:
    table = pd.DataFrame({name: _nullable(column) for name, column in documents.variables.items()})
    table = table.assign(docname_=documents.index, segid_=documents.segments)
    if "docid_" in query:
        table["docid_"] = documents.docid

    # pandas runs `party != "L"` as `not in`, which holds where party is missing. Comparing
    # with a column of "L" leaves the answer missing there.
    def repeated(value: Any) -> Any:
        return np.full(len(table), value, dtype=object) if isinstance(value, str) else value

    rewritten = _COMPARED_WITH_TEXT.sub(
        lambda found: f"{found[1]} @_repeated({found[2]})" if found[1] else found[0], query
    )
    frame, _ = caller()
    scope = {**frame.f_globals, **frame.f_locals, "_repeated": repeated}
    try:
        return table.eval(rewritten, engine="python", local_dict=scope)
    except Exception as error:
        raise ValueError(
            f'cannot evaluate "{query}": {error}. Write a pandas query, such as "year > 1990", '
            f"on the docvars ({listing(documents.variables.columns, 24) or 'there are none'})"
        ) from None


def _nullable(column: "pd.Series[Any]") -> "pd.Series[Any]":
    """Give a column with gaps a type whose comparisons pass the gaps on."""
    if not column.hasnans:
        return column
    if isinstance(column.dtype, pd.CategoricalDtype) and not column.dtype.ordered:
        column = column.astype(object)
    return column.convert_dtypes()
