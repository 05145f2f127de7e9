"""The first documents of a corpus or of tokens, as a table in a notebook."""

from collections.abc import Iterable
from itertools import islice

from polisemi.display.notebook import COLUMNS, ROWS, Column, table
from polisemi.objects.documents import Documents


def document_table(heading: str, documents: Documents, title: str, contents: Iterable[str]) -> str:
    """Return the first documents' names, contents and docvars."""
    variables = documents.variables.iloc[:ROWS, :COLUMNS]
    columns: list[Column] = [
        ("document", documents.names[:ROWS].to_pylist(), "start"),
        (title, islice(contents, ROWS), "start"),
        *((str(k), v, "end" if v.dtype.kind in "iuf" else "start") for k, v in variables.items()),
    ]
    hidden = documents.variables.shape[1] - COLUMNS
    return table(heading, columns, document=len(documents) - ROWS, docvar=hidden)
