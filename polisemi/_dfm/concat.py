"""concat()."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, overload

import numpy as np
import pandas as pd
import pyarrow as pa

from polisemi._corpus.object import Corpus
from polisemi._dfm.matrix import FeatureMatrix
from polisemi._tokens.object import Tokens
from polisemi.compute.arrays import offsets_of
from polisemi.interface import check
from polisemi.interface.calls import public
from polisemi.interface.messages import listing
from polisemi.interface.types import OneOrMore
from polisemi.objects.base import Collection, Described
from polisemi.objects.documents import Documents
from polisemi.objects.stacking import stacked
from polisemi.patterns.dictionary import Dictionary
from polisemi.patterns.entries import merged
from polisemi.patterns.rules import Rules
from polisemi.text.numbering import factorize


@overload
def concat[T: Described | pd.Series](x: T, /, *others: T) -> T: ...
@overload
def concat(x: OneOrMore[str] | None, /, *others: OneOrMore[str] | None) -> list[str]: ...
@public
def concat(x: object, /, *others: object) -> Any:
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
    parts: list[Any] = [x, *others]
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
    places, names = factorize(documents.names)
    if len(names) < len(documents):
        repeated = names.filter(np.bincount(places) > 1).to_pylist()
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
