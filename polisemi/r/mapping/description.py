"""The docvars and metadata of quanteda's objects, in today's layout and in older ones."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
import pyarrow.compute as pc

from polisemi.display.labels import made_unique
from polisemi.objects.documents import SYSTEM_FIELDS, Documents
from polisemi.objects.metadata import Metadata
from polisemi.r.format.nodes import NULL, InvalidData, Node, Type, character, named_list, numbers
from polisemi.r.mapping.columns import factor
from polisemi.r.mapping.frames import columns_of, frame_node, to_frame
from polisemi.r.mapping.values import decode, encode, naming
from polisemi.text import strings

_OLD_FIELDS = ("texts", "_document", "_docid", "_segid")  # before quanteda 2
_NO_SUMMARY = named_list({"hash": character(), "data": NULL})
_VERSIONS = {"package-version": (), "r-version": ("R_system_version",)}


def to_documents(docvars: Node, names: strings.Strings | None, count: int) -> Documents:
    """Read the docvars of `count` documents. Older objects have their `names` elsewhere."""
    table = to_frame(docvars).reset_index(drop=True) if "data.frame" in docvars.classes else None
    if table is None or table.columns.empty:
        table = pd.DataFrame(index=pd.RangeIndex(count))
    if len(table) != count or (names is not None and len(names) != count):
        raise InvalidData("it is malformed (docvars or names do not match the documents)")
    if not table.columns.is_unique:
        table.columns = pd.Index(made_unique(list(table.columns)))
    if all(name in table for name in SYSTEM_FIELDS):
        names, docid, segid = _texts(table["docname_"]), table["docid_"], table["segid_"]
    else:
        names = Documents.create(count).names if names is None else names.fill_null("NA")
        docid = table.get("_document", pd.Series(strings.to_index(names)))
        segid = table.get("_segid", pd.Series(np.ones(count, dtype=np.int32)))
        table = table.drop(columns=list(_OLD_FIELDS), errors="ignore")
    if isinstance(docid.dtype, pd.CategoricalDtype) and not docid.hasnans:
        levels = strings.from_pandas(docid.cat.categories)
        codes = np.asarray(docid.cat.codes, dtype=np.int32)
    else:
        encoded = pc.dictionary_encode(_texts(docid))
        levels, codes = encoded.dictionary, encoded.indices.to_numpy()
    if segid.dtype.kind not in "iuf":
        raise InvalidData("it is malformed (segid is not numeric)")
    segments = np.nan_to_num(segid.to_numpy(np.float64, na_value=1)).clip(0, 2**31 - 1)
    variables = table.drop(columns=list(SYSTEM_FIELDS), errors="ignore")
    return Documents(names, levels, codes, segments.astype(np.int32), variables)


def _texts(column: "pd.Series[Any]") -> strings.Strings:
    return strings.from_pandas(column.astype(strings.PANDAS_STRING)).fill_null("NA")


def documents_node(documents: Documents) -> Node:
    """Make the docvars."""
    system = (
        Node(Type.CHARACTER, documents.names),
        factor(documents.id_codes, documents.id_levels),
        numbers(Type.INTEGER, documents.segments),
    )
    with naming("docvars"):
        columns = [*zip(SYSTEM_FIELDS, system, strict=True), *columns_of(documents.variables)]
    return frame_node(columns, len(documents))


def to_metadata(node: Node, defaults: Mapping[str, Any], **old_names: str) -> Metadata:
    """Read an object's metadata. Before quanteda 2, each setting was an attribute of its own."""
    parts = node.attributes.get("meta", NULL).fields() or {}
    stored = {name: node.attributes.get(old_names.get(name, name)) for name in defaults}
    if "object" in parts:
        stored = {**(parts["object"].fields() or {})}
    summary = (stored.get("summary") or NULL).fields() or {}
    if summary.get("data", NULL).type is Type.NULL:
        stored.pop("summary", None)
    settings = dict(defaults) | {k: _plain(item) for k, item in stored.items() if item is not None}
    for name, default in defaults.items():
        if isinstance(default, str | dict) and not isinstance(settings[name], type(default)):
            settings[name] = default
        elif isinstance(default, dict) and "object" not in parts:
            old = {"K": "k"}
            settings[name] = default | {old.get(k, k): v for k, v in settings[name].items()}
    return Metadata(
        to_notes(parts.get("system", NULL)), settings, to_notes(parts.get("user", NULL))
    )


def to_notes(node: Node) -> dict[str, Any]:
    """Read the user's metadata, or the system's."""
    if node.type is Type.CHARACTER:
        return dict(zip(node.texts("names"), decode(replace(node, attributes={})), strict=False))
    return {name: _plain(item) for name, item in (node.fields() or {}).items()}


def _plain(node: Node) -> Any:
    if "numeric_version" in node.classes and (text := to_version(node)):
        return text
    value = decode(node)
    return value.tolist() if type(value) is np.ndarray and value.ndim == 1 and value.size else value


def metadata_node(metadata: Metadata, *, summary: bool = True) -> Node:
    """Make the `meta` attribute."""
    system = {
        name: version_node(value, *_VERSIONS[name]) if name in _VERSIONS else encode(value)
        for name, value in metadata.system.items()
    }
    settings = {name: encode(value) for name, value in metadata.object.items()}
    if summary:
        settings.setdefault("summary", _NO_SUMMARY)
    with naming("meta"):
        user = encode(metadata.user or [])  # quanteda's empty list has no names
    return named_list({"system": named_list(system), "object": named_list(settings), "user": user})


def to_version(node: Node) -> str | None:
    """Spell a package's version."""
    parts = list(node.value) if node.type is Type.LIST else []
    if len(parts) != 1 or parts[0].type is not Type.INTEGER:
        return None
    return ".".join(map(str, parts[0].value))


def version_node(version: Any, *classes: str) -> Node:
    """Make a package's version."""
    if not (isinstance(version, str) and all(part.isdecimal() for part in version.split("."))):
        return encode(version)
    parts = numbers(Type.INTEGER, [int(part) for part in version.split(".")])
    kind = character(*classes, "package_version", "numeric_version")
    return Node(Type.LIST, [parts], {"class": kind})
