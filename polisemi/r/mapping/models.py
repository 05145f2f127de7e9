"""Models that have a class in R, as their declarations describe them."""

import copy
import dataclasses
from functools import partial
from types import UnionType
from typing import Any, get_args

import numpy as np
import pandas as pd

from polisemi._dfm.object import Dfm
from polisemi.frames.tables import has_class
from polisemi.interface.r_lists import ClassedDict, RList
from polisemi.models.base import Call, Model, declared
from polisemi.models.declaration import RClass
from polisemi.patterns.dictionary import Dictionary
from polisemi.r.format.nodes import NULL, InvalidData, Node, Type, character, named_list, pairlist
from polisemi.r.mapping.description import to_version, version_node
from polisemi.r.mapping.formulas import to_formula
from polisemi.r.mapping.frames import to_frame
from polisemi.r.mapping.matrices import labelled, sparse_node, to_array, to_sparse
from polisemi.r.mapping.quanteda import to_dfm, to_dictionary
from polisemi.r.mapping.saved import own_fields, own_node
from polisemi.r.mapping.values import (
    RObject,
    decode,
    decodes,
    encode,
    is_numbering,
    labels,
    unpatched,
)
from polisemi.stats import accuracy  # noqa: F401 (summary() of a table that is read from R)


def _to_model(kind: type[Model], in_r: RClass, node: Node) -> Model | None:
    """Read the fields that the class has, each as its type asks."""
    found = {k: item for k, item in (node.fields() or {}).items() if item.type is not Type.NULL}
    types = {field.name: field.type for field in dataclasses.fields(kind)}
    try:
        fields = {
            name: _to_field(found[key], types[name], key in in_r.plain)
            for key in found.keys() & {*in_r.fields.split(), *in_r.renamed}
            if (name := in_r.renamed.get(key, key)) in types.keys() - {"call", "version"}
        }
        if "data" not in fields and "concatenator" in found:
            fields["concatenator"] = _single(found["concatenator"], str)
        if "polisemi" in found:
            fields |= {k: v for k, v in own_fields(found["polisemi"]).items() if k in in_r.extras}
        fields["call"] = _to_call(found.get("call", NULL), kind.declaration.fitted_by[0])
        version = found.get("version", NULL)
        fields["version"] = decode(version) if "version" in in_r.plain else to_version(version)
        return kind.from_fields(fields)
    except InvalidData:
        raise
    except (KeyError, TypeError, ValueError) as error:
        problem = f"a {in_r.package} model lacks or garbles {error}"
        raise InvalidData(f"it is malformed ({problem})") from None


def _to_field(node: Node, annotation: Any, is_plain: bool = False) -> Any:
    types = set(get_args(annotation)) if isinstance(annotation, UnionType) else {annotation}
    if is_plain and pd.DataFrame in types:
        return pd.DataFrame(to_array(node))
    for kind, read in {Dfm: to_dfm, Dictionary: to_dictionary, pd.DataFrame: _table}.items():
        if kind in types:
            return read(node)
    single = types & {bool, int, float, str}
    return _single(node, single.pop()) if len(single) == 1 else with_formulas(decode(node))


def with_formulas(value: Any) -> Any:
    """Make strings of the formulas in a list, at any depth."""
    if isinstance(value, dict):
        value.update({name: with_formulas(item) for name, item in value.items()})
    is_formula = isinstance(value, RObject) and value.node.classes == ["formula"]
    return to_formula(value.node) if is_formula else value


def _with_matrices(value: Any) -> Any:
    """Make matrices of the tables in a list, at any depth, that are marked as such."""
    if isinstance(value, dict):
        value = copy.copy(value)
        value.update({name: _with_matrices(item) for name, item in value.items()})
    if isinstance(value, RList):
        value = copy.copy(value)
        value[:] = map(_with_matrices, value)
    if not (isinstance(value, pd.DataFrame) and has_class(value, "matrix")):
        return value
    return RObject(_matrix_node(value))


def _matrix_node(table: pd.DataFrame) -> Node:
    names = [NULL if is_numbering(axis) else labels(axis) for axis in table.axes]
    return encode(table.to_numpy()).with_attributes({"dimnames": Node(Type.LIST, names)})


@unpatched.register
def _from_classed(value: ClassedDict) -> Node:
    node = unpatched(_with_matrices(dict(value)))
    return node.with_attributes({"class": character(*value.r_class)})


def _table(node: Node) -> pd.DataFrame:
    if "data.frame" in node.classes:
        return to_frame(node)
    if node.type is Type.S4:
        matrix, names = to_sparse(node)
        return labelled(matrix.toarray(), names)
    table = to_array(node) if node.type is Type.DOUBLE else None
    if not isinstance(table, pd.DataFrame):
        raise ValueError("a matrix with names")
    return table


def _single(node: Node, kind: type) -> Any:
    """Read the first item of a vector."""
    value = decode(Node(node.type, node.value))
    return kind(
        next(iter(value), None) if isinstance(value, list | np.ndarray | pd.Series) else value
    )


def _to_call(node: Node, default: str) -> Call:
    cells = node.value.cells if node.type is Type.CALL else []
    name = cells[0].value.value if cells and cells[0].value.type is Type.SYMBOL else default
    plain = (Type.LOGICAL, Type.INTEGER, Type.DOUBLE, Type.CHARACTER)
    given = {c.tag.value: decode(c.value) for c in cells[1:] if c.tag and c.value.type in plain}
    scalars: dict[str, Any] = {
        str(key): int(value) if isinstance(value, float) and value.is_integer() else value
        for key, value in given.items()
        if np.isscalar(value)
    }
    name = str(scalars.pop(".name", name)).replace("as.", "as_")  # as call_polisemi() has it
    return Call(name if name.startswith(("textmodel_", "as_textmodel_")) else default, scalars)


def _call_node(call: Call) -> Node:
    arguments = [(name, encode(value)) for name, value in call.arguments.items()]
    head = [(None, Node(Type.SYMBOL, call.function)), ("x", Node(Type.SYMBOL, "x"))]
    return pairlist([*head, *arguments], Type.CALL)


def _from_model(in_r: RClass, model: Model) -> Node:
    model, fields = model.by_docname(), {}
    for key in in_r.fields.split():
        value = getattr(model, in_r.renamed.get(key, key))
        if key in in_r.plain and value is not None:
            value = value.reset_index(drop=True) if isinstance(value, pd.Series) else value
            fields[key] = encode(value.to_numpy() if isinstance(value, pd.DataFrame) else value)
        elif key == "version" and key not in in_r.plain:
            fields[key] = version_node(value)
        elif isinstance(value, Call):
            fields[key] = _call_node(value)
        elif value is model.data and not any(value.shape):  # it was not kept
            fields[key] = NULL
        elif key in in_r.sparse and value is not None:
            fields[key] = sparse_node(value.to_numpy(), list(map(labels, value.axes)))
        elif isinstance(value, pd.DataFrame) and not has_class(value, "tbl_df"):
            fields[key] = _matrix_node(value)
        elif isinstance(value, dict):
            fields[key] = encode(_with_matrices(value))
        elif value is not None or key not in in_r.optional:
            fields[key] = labels(pd.Index(value)) if isinstance(value, list) else encode(value)
    extras = {name: getattr(model, name) for name in in_r.extras}
    if any(value is not None for value in extras.values()):
        fields["polisemi"] = own_node(type(model).__name__, extras)
    classes = (getattr(model, c[1:-1]) if c.startswith("{") else c for c in in_r.classes)
    return named_list(fields, *classes)


for _kind in declared():
    if _in_r := _kind.declaration.in_r:
        decodes(_in_r.classes[0])(partial(_to_model, _kind, _in_r))
        unpatched.register(_kind, partial(_from_model, _in_r))
