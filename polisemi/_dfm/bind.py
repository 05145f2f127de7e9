"""rbind(), cbind() and concat()."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import chain
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from scipy import sparse

from polisemi._corpus.object import Corpus
from polisemi._dfm.coerce import as_dfm
from polisemi._dfm.create import renamed
from polisemi._dfm.matrix import FeatureMatrix
from polisemi._dfm.object import Dfm, check_dfm
from polisemi._tokens.object import Tokens
from polisemi.core import check
from polisemi.core.arrays import offsets_of
from polisemi.core.calls import public
from polisemi.core.documents import Documents, has_names
from polisemi.core.messages import listing, warn
from polisemi.core.objects import Collection, Described
from polisemi.core.stacking import stacked
from polisemi.patterns.dictionary import Dictionary
from polisemi.patterns.entries import merged
from polisemi.patterns.rules import Rules


@public
def rbind(x: Dfm, /, *others: Dfm) -> Dfm:
    """Return one dfm with the documents of all, and the features of any. R: `rbind()`.

    Args:
        x: The first dfm, whose metadata is kept.
        *others: More dfms. Documents of the same name stay apart: see `dfm_compress()`.

    >>> ps.rbind(ps.dfm(ps.tokens({"a": "tax"})), ps.dfm(ps.tokens({"b": "war"}))).to_pandas()
       tax  war
    a  1.0  0.0
    b  0.0  1.0
    """
    if isinstance(x, list | tuple):
        raise TypeError("rbind() takes each dfm as an argument: for a list, call rbind(*dfms)")
    parts = [check_dfm(part, "each argument") for part in (x, *others)]
    if not others:
        return x
    features = tuple(dict.fromkeys(name for part in parts for name in part.features))
    matrix = sparse.vstack([_widened(part, features) for part in parts], format="csr")
    documents = stacked([part.documents for part in parts])
    return replace(x, matrix=matrix, features=features, documents=documents)


def _widened(x: Dfm, features: Sequence[str]) -> sparse.csr_array:
    return renamed(x, x.features).match_features(features).matrix


@public
def cbind(*parts: Any, **columns: Any) -> Dfm:
    """Return one dfm with the columns of all the arguments. R: `cbind()`.

    Rows go by position. The first argument gives the names, docvars and metadata.

    Args:
        *parts: Dfms, tables or 2-D arrays of numbers, numbers for each document, or one number for
            all. At least one must be a dfm. Features of the same name stay apart.
        **columns: More numbers, each under its feature's name.

    >>> ps.cbind(ps.dfm(ps.tokens(["tax", "tax tax"])), year=[1990, 2001]).to_pandas()
           tax    year
    text1  1.0  1990.0
    text2  2.0  2001.0
    """
    given = [*((None, part) for part in parts), *columns.items()]
    model = next((part for _, part in given if isinstance(part, Dfm)), None)
    if model is None:
        raise TypeError("cbind() needs at least one dfm: make one with dfm() or as_dfm()")
    first, *rest = dfms = [_as_columns(part, name, model) for name, part in given]
    if len(sizes := dict.fromkeys(map(len, dfms))) > 1:
        raise ValueError(
            f"cbind() needs equal numbers of rows, got {' and '.join(map(str, sizes))}"
        )
    if not all(x.documents.names.equals(first.documents.names) for x in rest):
        warn("the documents' names differ: rows are paired by position, and keep the first names")
    owners = Counter(chain.from_iterable(dict.fromkeys(x.features) for x in dfms))
    if shared := [name for name, count in owners.items() if count > 1]:
        warn(f"the features {listing(shared)} now repeat: dfm_compress() adds them up")
    matrix = sparse.hstack([x.matrix for x in dfms], format="csr")
    return replace(first, matrix=matrix, features=tuple(chain(*(x.features for x in dfms))))


def _as_columns(part: Any, name: str | None, model: Dfm) -> Dfm:
    if len(getattr(part, "shape", ())) == 2:
        x = as_dfm(part)
        is_named = isinstance(part, pd.DataFrame) and has_names(part.index)
        if is_named or isinstance(part, Dfm) or len(x) != len(model):
            return x
    else:
        column = model.documents.column(name or "a vector", part)
        x = as_dfm(column.to_frame(name or getattr(part, "name", None) or "feat1"))
    return replace(x, documents=model.documents.with_variables(None))


@public
def concat(x: Any, /, *others: Any) -> Any:
    """Return several objects of one kind as one. R: `c()`, and `+` for corpora and tokens.

    Docvars are joined, with gaps where an object lacks one. As in R, the user's metadata is
    dropped. For what R's own `concat()` returns, see `concatenator()`.

    Args:
        x: A corpus, tokens, a dictionary, or strings.
        *others: More of the same kind. Documents need distinct names. Equal keys are merged.

    >>> ps.docnames(ps.concat(ps.corpus({"a": "Tax less."}), ps.corpus({"b": "Spend."})))
    ['a', 'b']
    >>> ps.concat(["tax", "war"], "aid")
    ['tax', 'war', 'aid']
    """
    parts = [x, *others]
    kinds = dict.fromkeys(type(part).__name__ for part in parts)
    if any(isinstance(part, FeatureMatrix) for part in parts):
        raise TypeError("concat() does not join matrices: use rbind() or cbind()")
    if len(kinds) > 1 and any(isinstance(part, Described) for part in parts):
        raise TypeError(f"concat() joins objects of one kind, got {listing(kinds)}")
    if isinstance(x, Tokens):
        return _joined_tokens(parts)
    if isinstance(x, Described) and not others:
        return x
    if isinstance(x, Corpus):
        texts = pa.concat_arrays([part.texts for part in parts])
        return replace(x, texts=texts, documents=_distinct_documents(parts)).with_meta({})
    if isinstance(x, Dictionary):
        root = merged(item for part in parts for item in part.root.children.items())
        rules = Rules.joined(part.rules for part in parts).settings()
        return replace(x, root=root, metadata=x.metadata.with_settings(**rules)).with_meta({})
    if all(isinstance(part, pd.Series) for part in parts):
        return pd.concat(parts)
    return [item for part in parts if part is not None for item in check.vector(part)]


def _distinct_documents(parts: Sequence[Collection]) -> Documents:
    documents = stacked([part.documents for part in parts])
    counts = pc.value_counts(documents.names)
    if len(counts) < len(documents):
        repeated = counts.field(0).filter(pc.greater(counts.field(1), 1)).to_pylist()
        raise ValueError(
            f"document names must be unique, but {listing(repeated)} repeat: "
            "rename them with .with_docnames()"
        )
    return documents


def _joined_tokens(parts: Sequence[Tokens]) -> Tokens:
    x = parts[0]
    settings = [part.metadata.object for part in parts]
    for name in ("what", "concatenator"):
        if len(values := dict.fromkeys(own[name] for own in settings)) > 1:
            raise ValueError(f"cannot join tokens that differ in {name}: {listing(values)}")
    changes: dict[str, Any] = {"unit": "documents"}
    for name in ("ngram", "skip"):
        sizes = sorted({int(n) for own in settings for n in check.vector(own[name])})
        changes[name] = sizes if len(sizes) > 1 else sizes[0]
    metadata = x.metadata.with_settings(**changes).with_notes(None)
    result = replace(x, documents=_distinct_documents(parts), metadata=metadata)

    types: list[str] = []
    ids = []
    for part in parts:
        ids.append(part.ids + np.int32(len(types)) * (part.ids > 0) if types else part.ids)
        types += part.types
    offsets = offsets_of(np.concatenate([np.diff(part.offsets) for part in parts]))
    return result.rebuilt(np.concatenate(ids), offsets, types)
