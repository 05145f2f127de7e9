"""Reading the names, variables and metadata of a corpus, tokens or dfm."""

import copy
from typing import Any, Literal, overload

import pandas as pd

from polisemi.frames.tables import has_class
from polisemi.interface import check
from polisemi.interface.calls import public
from polisemi.interface.messages import suggestion
from polisemi.interface.types import OneOrMore
from polisemi.objects.base import Collection, Described, Fitted, data_of
from polisemi.objects.documents import Documents


def _documents(x: object) -> Documents:
    if isinstance(own := data_of(x), Collection):
        return own.documents
    if isinstance(rows := getattr(x, "rows", None), Documents):  # an fcm, as in R
        return rows
    if isinstance(x, pd.DataFrame) and has_class(x, "spacyr_parsed"):
        return Documents.create(len(names := x["doc_id"].unique()), names)
    raise TypeError(f"x must be a Corpus, Tokens or Dfm, got {check.shown(x)}")


@public
def ndoc(x: Collection | Fitted) -> int:
    """Return the number of documents in a corpus, tokens, dfm or model. R: `ndoc()`.

    >>> ps.ndoc(ps.corpus(["Tax less.", "Spend more."]))
    2
    """
    return len(_documents(x))


@public
def docnames(x: Collection | Fitted) -> list[str]:
    """Return the names of the documents in a corpus, tokens, dfm or model. R: `docnames()`.

    >>> ps.docnames(ps.corpus(["Tax less.", "Spend more."]))
    ['text1', 'text2']
    """
    names: list[str] = _documents(x).names.to_pylist()
    return names


@public
def docid(x: Collection) -> "pd.Series[Any]":
    """Return the original document of each document, as a categorical Series. R: `docid()`.

    >>> ps.docid(ps.corpus_reshape(ps.corpus({"a": "Tax less. Spend more."}))).tolist()
    ['a', 'a']
    """
    documents = _documents(x)
    return pd.Series(documents.docid, index=documents.index, name="docid", copy=True)


@public
def segid(x: Collection) -> "pd.Series[int]":
    """Return each document's place in its original document, from 1. R: `segid()`.

    >>> ps.segid(ps.corpus_reshape(ps.corpus("Tax less. Spend more."))).tolist()
    [1, 2]
    """
    documents = _documents(x)
    return pd.Series(documents.segments.astype("int64"), documents.index, name="segid", copy=False)


@overload
def docvars(x: Collection, field: str) -> pd.Series: ...
@overload
def docvars(x: Collection, field: list[str] | pd.Index | None = None) -> pd.DataFrame: ...
@public
def docvars(x: Collection, field: OneOrMore[str] | None = None) -> Any:
    """Return the document variables. R: `docvars()`.

    Every result with a row for each document has this table's index. It holds the documents' names
    or, if their texts came from pandas with no names, the index that they had there.

    Args:
        x: A corpus, tokens or dfm.
        field: One name, for a Series; several names, or None for all, for a DataFrame.

    >>> ps.docvars(ps.corpus({"a": "Tax less."}, docvars={"year": [1990]}))
       year
    a  1990
    """
    documents = _documents(x)
    if field is None:
        return documents.docvars()
    known, fields = documents.fields, check.texts("field", field)
    for name in fields:
        if name not in known:
            raise KeyError(f'no docvar is named "{name}": {suggestion(name, known)}')
    table = documents.docvars(fields)
    return table[field].set_axis(documents.index) if isinstance(field, str) else table


@public
def meta(
    x: Described,
    field: str | None = None,
    *,
    type: Literal["system", "object", "user", "all"] = "user",
) -> Any:
    """Return an object's metadata as a dict, or one field of it. R: `meta()`.

    Args:
        x: A corpus, tokens, dfm or dictionary.
        field: The field to return. One that is not there gives None.
        type: "user" for your own notes, "object" for the object's settings, "system" for the
            versions that made it, or "all".

    >>> ps.meta(ps.tokens("Tax less."), "concatenator", type="object")
    '_'
    """
    if not isinstance(x, Described):
        raise TypeError(f"x must be a Corpus, Tokens, Dfm or Dictionary, got {check.shown(x)}")
    parts = {"system": x.metadata.system, "object": x.metadata.object, "user": x.metadata.user}
    if type == "all":
        return copy.deepcopy(parts)
    return copy.deepcopy(parts[type] if field is None else parts[type].get(field))
