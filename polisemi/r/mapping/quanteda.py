"""quanteda's corpus, tokens, dfm, fcm and dictionary."""

from dataclasses import replace
from itertools import chain

import numpy as np
from scipy import sparse

from polisemi._corpus.object import Corpus
from polisemi._dfm import fcm_object
from polisemi._dfm import object as dfm_object
from polisemi._dfm.fcm_object import Fcm
from polisemi._dfm.object import Dfm
from polisemi._tokens import object as tokens_object
from polisemi._tokens.object import Tokens
from polisemi.compute.arrays import offsets_of
from polisemi.patterns.dictionary import Dictionary
from polisemi.patterns.entries import Entry, merged
from polisemi.r.format.nodes import (
    NULL,
    IntegerRows,
    InvalidData,
    Node,
    Type,
    character,
    named_list,
    numbers,
)
from polisemi.r.mapping.columns import texts
from polisemi.r.mapping.description import (
    documents_node,
    metadata_node,
    to_documents,
    to_metadata,
    to_notes,
)
from polisemi.r.mapping.frames import frame_node
from polisemi.r.mapping.layout import by_row
from polisemi.r.mapping.matrices import Names, s4_class, sparse_node, to_sparse
from polisemi.r.mapping.values import decodes, unpatched
from polisemi.text import strings


def _names(node: Node, attribute: str = "names") -> strings.Strings | None:
    names = node.attributes.get(attribute, NULL)
    return texts(names) if names.type is Type.CHARACTER else None


def _words(names: strings.Strings | None, count: int = 0) -> tuple[str, ...]:
    if names is None:
        return tuple(f"feat{i + 1}" for i in range(count))
    return tuple(names.fill_null("NA").to_pylist())


@decodes("corpus")
def _to_corpus(node: Node) -> Corpus:
    metadata = to_metadata(node, {"unit": "documents"})
    contents, docvars, names = node, node.attributes.get("docvars", NULL), _names(node)
    if fields := node.fields():  # before quanteda 2, a list around a table
        docvars = fields.get("documents") or fields.get("attribs", NULL)
        contents, names = (docvars.fields() or {}).get("texts", NULL), _names(docvars, "row.names")
        unit = to_notes(fields.get("settings", NULL)).get("units")
        notes = {k: v for k, v in to_notes(fields.get("metadata", NULL)).items() if v is not None}
        metadata = replace(metadata, user=notes)
        metadata = metadata.with_settings(unit=unit) if isinstance(unit, str) else metadata
    found = texts(contents).fill_null("")
    return Corpus(
        texts=found, documents=to_documents(docvars, names, len(found)), metadata=metadata
    )


@unpatched.register
def _from_corpus(x: Corpus) -> Node:
    attributes = {
        "names": Node(Type.CHARACTER, x.documents.names),
        "class": character("corpus", "character"),
        "docvars": documents_node(x.documents),
        "meta": metadata_node(x.metadata),
    }
    return Node(Type.CHARACTER, x.texts, attributes)


@decodes("tokens")
def _to_tokens(node: Node) -> Tokens:
    if node.type is Type.POINTER:
        raise InvalidData("it holds a tokens_xptr, which R saves empty: in R, save as.tokens(x)")
    types = _words(texts(node.attributes.get("types", character())))
    rows = _rows(node)
    if not 0 <= rows.values.min(initial=0) <= rows.values.max(initial=0) <= len(types):
        raise InvalidData("it is malformed (a token's id is not that of a type)")
    return Tokens(
        ids=rows.values.astype(np.int32, copy=False),
        offsets=rows.offsets,
        types=types,
        tidy=False,
        documents=to_documents(node.attributes.get("docvars", NULL), _names(node), len(rows)),
        metadata=to_metadata(node, tokens_object.SETTINGS, ngram="ngrams"),
    )


def _rows(node: Node) -> IntegerRows:
    if isinstance(node.value, IntegerRows):
        return node.value
    if node.type is not Type.LIST or {n.type for n in node.value} - {Type.INTEGER, Type.DOUBLE}:
        raise InvalidData("it is malformed (tokens are not vectors of ids)")
    rows = [item.value for item in node.value]
    values = np.concatenate([np.empty(0, dtype=np.int32), *rows])
    return IntegerRows(values, offsets_of([len(row) for row in rows]))


@unpatched.register
def _from_tokens(x: Tokens) -> Node:
    attributes = {
        "names": Node(Type.CHARACTER, x.documents.names),
        "class": character("tokens"),
        "types": character(*x.types),
        "padding": numbers(Type.LOGICAL, [True]),
        "docvars": documents_node(x.documents),
        "meta": metadata_node(x.metadata),
    }
    return Node(Type.LIST, IntegerRows(x.ids, x.offsets), attributes)


def _to_counts(node: Node) -> tuple[sparse.csc_array, Names]:
    matrix, names = to_sparse(node)
    if names[0] is None and matrix.shape[0] > 2**20:  # no array in the file bounds the rows
        raise InvalidData("it is malformed (a matrix of counts has no row names)")
    return matrix, names


@decodes("dfm", "dfmSparse")
def to_dfm(node: Node) -> Dfm:
    """Read a dfm."""
    matrix, (names, features) = _to_counts(node)
    old_names = {"ngram": "ngrams", "weight_tf": "weightTf", "weight_df": "weightDf"}
    documents = to_documents(node.attributes.get("docvars", NULL), names, matrix.shape[0])
    if names is not None:  # R's docnames(), which dimnames<- changes without the docvars
        documents = replace(documents, names=names.fill_null("NA"))
    return Dfm(
        documents=documents,
        matrix=by_row(matrix),
        features=_words(features, matrix.shape[1]),
        metadata=to_metadata(node, dfm_object.SETTINGS, **old_names),
    )


@unpatched.register
def _from_dfm(x: Dfm) -> Node:
    names = {"docs": Node(Type.CHARACTER, x.documents.names), "features": character(*x.features)}
    slots = {"docvars": documents_node(x.documents), "meta": metadata_node(x.metadata)}
    return sparse_node(x.matrix, named_list(names), "dfm").with_attributes(slots)


@decodes("fcm")
def _to_fcm(node: Node) -> Fcm:
    matrix, (rows, columns) = _to_counts(node)
    return Fcm(
        row_features=_words(rows, matrix.shape[0]),
        features=_words(columns, matrix.shape[1]),
        matrix=by_row(matrix),
        metadata=to_metadata(node, fcm_object.SETTINGS),
    )


@unpatched.register
def _from_fcm(x: Fcm) -> Node:
    parts = [character(*x.row_features), character(*x.features)]
    names = Node(Type.LIST, parts, {"names": character("features", "features")})
    slots = {"docvars": frame_node([], 0), "meta": metadata_node(x.metadata, summary=False)}
    return sparse_node(x.matrix, names, "fcm").with_attributes(slots)


@decodes("dictionary2", "dictionary")
def to_dictionary(node: Node) -> Dictionary | None:
    """Read a dictionary. Other packages have classes of the older name, which are left plain."""
    if node.type is not Type.LIST or not node.is_s4:
        return None
    settings = {"valuetype": "glob", "separator": " "}
    metadata = to_metadata(node, settings, separator="concatenator")
    return Dictionary(root=Entry((), _entry(node).children), metadata=metadata)


def _entry(node: Node) -> Entry:
    if node.type is not Type.LIST:
        return Entry(() if node.type is Type.NULL else _words(texts(node)))
    names = node.texts("names")
    items = list(zip(chain(names, [""] * len(node.value)), map(_entry, node.value), strict=False))
    own = (pattern for name, entry in items if not name for pattern in entry.all_patterns())
    return Entry(tuple(own), merged(item for item in items if item[0]).children)


def _entry_node(entry: Entry) -> Node:
    items = {key: _entry_node(child) for key, child in entry.children.items()}
    if not items:
        return Node(Type.LIST, [character(*entry.patterns)])
    return named_list(items | ({"": character(*entry.patterns)} if entry.patterns else {}))


@unpatched.register
def _from_dictionary(x: Dictionary) -> Node:
    node = _entry_node(x.root) if len(x) else Node(Type.LIST, [], {"names": character()})
    meta = metadata_node(x.metadata, summary=False)
    slots = {"meta": meta, "class": s4_class("dictionary2", "quanteda")}
    return replace(node, is_s4=True).with_attributes(slots)
