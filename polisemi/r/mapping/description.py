"""The docvars and metadata of quanteda's objects, in today's layout and in older ones."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from polisemi.compute.arrays import Ids
from polisemi.display.labels import made_unique
from polisemi.objects.documents import SYSTEM_FIELDS, Documents
from polisemi.objects.metadata import Metadata
from polisemi.r.format.nodes import NULL, InvalidData, Node, Type, character, named_list, numbers
from polisemi.r.mapping.columns import factor, levels_and_codes, texts
from polisemi.r.mapping.frames import column_of, columns_of, frame_node, names_and_index, table_of
from polisemi.r.mapping.values import decode, encode, naming
from polisemi.text import strings

_OLD_FIELDS = ("texts", "_document", "_docid", "_segid")  # before quanteda 2
_NO_SUMMARY = named_list({"hash": character(), "data": NULL})
_VERSIONS = {"package-version": (), "r-version": ("R_system_version",)}


def to_documents(docvars: Node, names: strings.Strings | None, count: int) -> Documents:
    """Read the docvars of `count` documents. Older objects have their `names` elsewhere."""
    fields, count_there = list[str](), count
    if "data.frame" in docvars.classes:
        fields, index = names_and_index(docvars)
        count_there = len(index) if fields else count
    if count_there != count or (names is not None and len(names) != count):
        raise InvalidData("it is malformed (docvars or names do not match the documents)")
    nodes = dict(zip(made_unique(fields), docvars.value if fields else (), strict=True))
    if all(name in nodes for name in SYSTEM_FIELDS):
        names = _texts(nodes["docname_"], count)
        docid, segid = nodes["docid_"], nodes.get("segid_")
    else:
        names = Documents.create(count).names if names is None else names.fill_null("NA")
        docid, segid = nodes.get("_document", Node(Type.CHARACTER, names)), nodes.get("_segid")
        nodes = {name: node for name, node in nodes.items() if name not in _OLD_FIELDS}
    nodes = {name: node for name, node in nodes.items() if name not in SYSTEM_FIELDS}
    variables = table_of(list(nodes), nodes.values(), count)
    return Documents(names, *_ids(docid, count), _segments(segid, count), variables)


def _is_bare(node: Node, kind: Type, count: int) -> bool:
    return node.type is kind and not (node.attributes or node.is_s4) and len(node.value) == count


def _texts(node: Node, count: int) -> strings.Strings:
    if _is_bare(node, Type.CHARACTER, count):
        found = texts(node)
    else:
        column = pd.Series(column_of(node, count), copy=False)
        found = strings.from_pandas(column.astype(strings.PANDAS_STRING))
    return found.fill_null("NA") if found.null_count else found


def _ids(docid: Node, count: int) -> tuple[strings.Strings, Ids]:
    if docid.type is Type.INTEGER and "factor" in docid.classes and len(docid.value) == count:
        levels, codes = levels_and_codes(docid)
        if len((distinct := levels.dictionary_encode()).dictionary) < len(levels):
            codes = np.append(distinct.indices.fill_null(-1), np.int32(-1))[codes]  # as R allows
        if codes.min(initial=0) >= 0:
            return distinct.dictionary, codes
    encoded = _texts(docid, count).dictionary_encode()
    return encoded.dictionary, encoded.indices.to_numpy()


def _segments(segid: Node | None, count: int) -> Ids:
    if segid and _is_bare(segid, Type.INTEGER, count) and segid.value.min(initial=0) >= 0:
        return np.array(segid.value)  # a copy, as a view of the file's bytes could be unlocked
    column = np.ones(count) if segid is None else column_of(segid, count)
    if column.dtype.kind not in "iuf":
        raise InvalidData("it is malformed (segid is not numeric)")
    known = np.where(pd.isna(column), 1, np.asarray(column, np.float64))
    return np.asarray(np.fmax(known, 0).clip(max=2**31 - 1), np.int32)


def documents_node(documents: Documents) -> Node:
    """Make the docvars."""
    system = (
        Node(Type.CHARACTER, documents.names),
        factor(documents.id_codes, documents.id_levels),
        numbers(Type.INTEGER, documents.segments),
    )
    with naming("docvars"):
        columns = [*zip(SYSTEM_FIELDS, system, strict=True), *columns_of(documents.columns())]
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
    notes: dict[str, Any] = {}
    for name, item in zip(
        node.texts("names"), node.value if node.type is Type.LIST else (), strict=False
    ):
        if name and name not in notes:  # of a name that repeats, R's `$` takes the first
            notes[name] = _plain(item)
    return notes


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
