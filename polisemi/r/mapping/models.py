"""Fitted models of seededlda, newsmap and wordmap."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np
import pandas as pd

from polisemi._dfm.create import dfm
from polisemi._dfm.object import Dfm
from polisemi._tokens.coerce import as_tokens
from polisemi.models.base import Call
from polisemi.models.lda.model import LdaModel
from polisemi.models.newsmap.model import NewsmapModel
from polisemi.models.newsmap.wordmap import WordmapModel
from polisemi.r.format.nodes import NULL, InvalidData, Node, Type, character, named_list, pairlist
from polisemi.r.mapping.description import to_version, version_node
from polisemi.r.mapping.matrices import dense_node, labelled, sparse_node, to_array, to_sparse
from polisemi.r.mapping.quanteda import to_dfm, to_dictionary
from polisemi.r.mapping.saved import own_fields, own_node
from polisemi.r.mapping.values import decode, decodes, encode, labels, unpatched
from polisemi.stats import accuracy  # noqa: F401 (summary() of a table that is read from R)


@contextmanager
def _fields_of(node: Node, kind: str) -> Iterator[dict[str, Node]]:
    """Yield a model's fields, and turn a missing or odd one into a clear error."""
    try:
        yield {k: item for k, item in (node.fields() or {}).items() if item.type is not Type.NULL}
    except InvalidData:
        raise
    except (KeyError, TypeError, ValueError) as error:
        raise InvalidData(f"it is malformed (a {kind} model lacks or garbles {error})") from None


def _table(node: Node, rows: Any = None, columns: Any = None) -> pd.DataFrame:
    """Read a numeric matrix. Older models left the names off some, so they can be given."""
    if node.type is Type.S4:
        matrix, _ = to_sparse(node)
        if matrix.shape != (len(rows), len(columns)):
            raise ValueError("the size of a matrix")
        return pd.DataFrame(matrix.toarray(), rows, columns, copy=False)
    table = to_array(node) if node.type is Type.DOUBLE else None
    if not isinstance(table, pd.DataFrame):
        raise ValueError("a matrix with names")
    return table


def _sparse(table: pd.DataFrame) -> Node:
    return sparse_node(table.to_numpy(), [labels(table.index), labels(table.columns)])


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
    return Call(name if name.startswith("textmodel_") else default, scalars)


def _call_node(call: Call) -> Node:
    arguments = [(name, encode(value)) for name, value in call.arguments.items()]
    head = [(None, Node(Type.SYMBOL, call.function)), ("x", Node(Type.SYMBOL, "x"))]
    return pairlist([*head, *arguments], Type.CALL)


@decodes("textmodel_lda")
def _to_lda(node: Node) -> LdaModel | None:
    with _fields_of(node, "seededlda") as fields:
        if not {"data", "words"} <= fields.keys():
            return None  # stripped to save space, or too old to be used: left as a dict
        phi, theta, data = _table(fields["phi"]), _table(fields["theta"]), to_dfm(fields["data"])
        topics, k = phi.index, len(phi)
        if not k or theta.shape != (len(data), k) or phi.shape[1] != data.shape[1]:
            raise ValueError("the sizes of theta and phi")

        def single(name: str, kind: type, default: Any = None) -> Any:
            return _single(fields[name], kind) if name in fields else default

        def per_topic(name: str) -> Any:
            values = np.asarray(decode(fields[name]) if name in fields else 0, dtype=np.float64)
            return np.broadcast_to(values, k).copy()

        own = own_fields(fields["polisemi"]) if "polisemi" in fields else {}
        weight = decode(fields.get("weight", NULL))
        return LdaModel(
            k=k,
            max_iter=single("max_iter", int, 2000),
            last_iter=single("last_iter", int, 0),
            auto_iter=single("auto_iter", bool, False),
            adjust_alpha=single("adjust_alpha", float, 0.0),
            alpha=per_topic("alpha"),
            beta=per_topic("beta"),
            epsilon=per_topic("epsilon"),
            gamma=single("gamma", float, 0.0),
            phi=phi,
            theta=theta,
            words=_table(fields["words"], phi.columns, topics),
            data=data,
            batch_size=single("batch_size", float, 1.0),
            call=_to_call(fields.get("call", NULL), "textmodel_lda"),
            version=to_version(fields.get("version", NULL)),
            dictionary=to_dictionary(fields.get("dictionary", NULL)),
            valuetype=single("valuetype", str),
            case_insensitive=single("case_insensitive", bool),
            seeds=_table(fields["seeds"], topics, phi.columns) if "seeds" in fields else None,
            residual=single("residual", int),
            weight=weight if isinstance(weight, float | None) else np.asarray(weight, np.float64),
            rng=own.get("rng"),
            seed=own.get("seed"),
            stream=own.get("stream"),
        )


@unpatched.register
def _from_lda(x: LdaModel) -> Node:
    settings = "k max_iter last_iter auto_iter adjust_alpha alpha beta epsilon gamma"
    fields = {name: encode(getattr(x, name)) for name in settings.split()}
    fields |= {
        "phi": dense_node(x.phi),
        "theta": dense_node(x.by_docname().theta),
        "words": _sparse(x.words),
        "data": encode(x.data),
        "batch_size": encode(x.batch_size),
        "concatenator": character(x.concatenator),
        "call": _call_node(x.call),
        "version": version_node(x.version),
    }
    if x.seeds is not None:
        fields |= {name: encode(getattr(x, name)) for name in ("dictionary", "valuetype")}
        fields |= {"case_insensitive": encode(x.case_insensitive), "seeds": _sparse(x.seeds)}
        fields |= {"residual": encode(x.residual), "weight": encode(x.weight)}
    if x.rng is not None:
        fields["polisemi"] = own_node(
            "LdaModel", {"rng": x.rng, "seed": x.seed, "stream": x.stream}
        )
    return named_list(fields, "textmodel_lda", "textmodel", "list")


@decodes("textmodel_newsmap", "textmodel_wordmap")
def _to_newsmap(node: Node) -> NewsmapModel:
    package = "wordmap" if "textmodel_wordmap" in node.classes else "newsmap"
    with _fields_of(node, package) as fields:
        model = fields["model"]
        if model.type is Type.S4:
            matrix, names = to_sparse(model)
            if names[0] is None or names[1] is None:
                raise ValueError("the names of its matrix")
            scores = labelled(matrix.toarray(), names)
        else:
            scores = _table(model)
        weight = _table(fields["weight"]) if "weight" in fields else None
        if weight is not None and weight.shape != scores.shape:
            raise ValueError("the size of its weights")
        result = NewsmapModel(
            model=scores,
            weight=weight,
            entropy=_single(fields.get("entropy", character("none")), str),
            data=to_dfm(fields["data"]) if "data" in fields else _no_documents(fields),
            call=_to_call(fields.get("call", NULL), f"textmodel_{package}"),
            version=to_version(fields.get("version", NULL)),
        )
        if package == "newsmap":
            return result
        boolean = "boolean" in fields and _single(fields["boolean"], bool)
        return WordmapModel(**vars(result), boolean=boolean)


def _no_documents(fields: dict[str, Node]) -> Dfm:
    """Stand in for the data of a model that was stripped of it, and can still classify."""
    concatenator = _single(fields.get("concatenator", character("_")), str)
    return dfm(as_tokens([], concatenator=concatenator))


@unpatched.register
def _from_newsmap(x: NewsmapModel) -> Node:
    return named_list(_newsmap_fields(x), "textmodel_newsmap")


@unpatched.register
def _from_wordmap(x: WordmapModel) -> Node:
    fields = _newsmap_fields(x) | {"class": labels(x.model.index), "boolean": encode(x.boolean)}
    order = "model data weight feature class concatenator entropy boolean call version"
    return named_list({name: fields[name] for name in order.split()}, "textmodel_wordmap")


def _newsmap_fields(x: NewsmapModel) -> dict[str, Node]:
    return {
        "model": dense_node(x.model),
        "entropy": character(x.entropy),
        "data": encode(x.data),
        "weight": NULL if x.weight is None else dense_node(x.weight),
        "feature": labels(x.model.columns),
        "concatenator": character(x.concatenator),
        "call": _call_node(x.call),
        "version": version_node(x.version),
    }
