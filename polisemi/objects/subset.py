"""Which documents a condition picks, for all the `*_subset` verbs."""

from collections.abc import Callable, Collection
from typing import Any

import numpy as np
import pandas as pd

from polisemi.compute.arrays import Flags
from polisemi.frames.query import evaluate
from polisemi.interface import check
from polisemi.interface.messages import caller, listing
from polisemi.interface.sealed import allow_query
from polisemi.objects.documents import Documents


def picked(documents: Documents, subset: Any) -> Flags:
    """Evaluate a mask or a pandas query. Where the answer is missing, R leaves a document out."""
    if subset is None:
        return np.ones(len(documents), dtype=bool)
    if isinstance(subset, str):
        subset = _evaluate(documents, subset)
        subset = subset.array if isinstance(subset, pd.Series) else subset  # by position
    return documents.mask("subset", subset)


def sized(count: Callable[[], Any], min_ntoken: Any, max_ntoken: Any) -> Flags | bool:
    """Flag the documents whose size is within the limits. `count` is called if there are any."""
    if min_ntoken is None and max_ntoken is None:
        return True
    low = -np.inf if min_ntoken is None else check.number("min_ntoken", min_ntoken, 0)
    high = np.inf if max_ntoken is None else check.number("max_ntoken", max_ntoken, 0)
    sizes = np.asarray(count())
    return np.asarray((sizes >= np.trunc(low)) & (sizes <= high))


def answer(query: str, table: pd.DataFrame, subject: str, noun: str, names: Collection[Any]) -> Any:
    """Evaluate a user's query, in which `@name` is one of the caller's variables.

    An error calls the query `subject`, and offers the `names` of the table's `noun`.
    """
    allow_query()
    frame, _ = caller()
    try:
        return evaluate(query, table, {**frame.f_globals, **frame.f_locals})
    except Exception as error:
        reason = "invalid syntax" if isinstance(error, SyntaxError) else error
        raise ValueError(
            f'cannot evaluate {subject}: {reason}. Write a pandas query, such as "year == 1990" or '
            f"\"party == 'Green'\", on the {noun} ({listing(names, 24) or 'there are none'})"
        ) from None


def _evaluate(documents: Documents, query: str) -> Any:
    table = documents.variables.assign(docname_=documents.name_index, segid_=documents.segments)
    if "docid_" in query:
        table["docid_"] = documents.docid
    return answer(query, table, f'"{query}"', "docvars", documents.fields)
