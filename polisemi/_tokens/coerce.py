"""as_tokens(), for words that another tool has cut."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from itertools import chain, count
from typing import Any, Literal

import numpy as np
import pandas as pd

from polisemi._corpus.object import Corpus
from polisemi._tokens.object import SETTINGS, Tokens
from polisemi._tokens.rows import renumber
from polisemi.compute.arrays import Ids, Offsets, offsets_of
from polisemi.display.labels import label
from polisemi.interface import check
from polisemi.interface.calls import public
from polisemi.interface.messages import listing
from polisemi.interface.r_lists import named_items
from polisemi.objects.documents import Documents
from polisemi.objects.metadata import Metadata

type WordLists = Iterable[Iterable[object] | None] | Mapping[str, Iterable[object]]


@public
def as_tokens(
    x: WordLists | pd.DataFrame,
    *,
    concatenator: str | None = None,
    unique_docnames: bool = True,
    use_lemma: bool = False,
    include_pos: Literal["none", "pos", "tag"] = "none",
) -> Tokens:
    """Return words that another tool has cut as Tokens, unchanged. R: `as.tokens()`.

    Args:
        x: A list, dict or Series with a list of strings for each document, or with spaCy's
            documents or sentences, whose white space is left out. Or a table with a row for each
            word and the columns "doc_id" and "token", as spacyr's `spacy_parse()` makes.
        concatenator: What stands between the words of a compound, by default "_". It also
            stands before a part of speech, where the default is "/".
        unique_docnames: If False, documents with one name are segments: name.1, name.2 ...
        use_lemma: Take spaCy's lemmas, or the column "lemma", in place of the words.
        include_pos: Add spaCy's coarse ("pos") or fine ("tag") part of speech to each word, or
            the column of that name.

    >>> ps.types(ps.as_tokens({"a": ["New York", "votes"], "b": ["votes"]}))
    ['New York', 'votes']
    """
    if isinstance(x, Tokens):
        return x
    glue = "/" if concatenator is None else check.text("concatenator", concatenator)
    if isinstance(x, pd.DataFrame):
        columns = ["lemma" if use_lemma else "token", *[include_pos] * (include_pos != "none")]
        return as_tokens(_parsed(x, columns, glue))
    fields = ["lemma_" if use_lemma else "text", *[f"{include_pos}_"] * (include_pos != "none")]
    names: Any = None
    if is_spacy(x):
        x = [x]
    elif (items := named_items(x)) is not None:
        names, x = [name for name, _ in items], [words for _, words in items]
    if isinstance(x, Corpus) or not check.is_vector(x):
        raise TypeError(f"x must hold lists of words, got {check.shown(x)}: call tokens() on texts")
    rows = [_words(document, fields, glue) for document in x]
    ids, offsets, types = numbered(rows)
    if isinstance(x, pd.Series):
        documents = Documents.of_rows(x.index, unique=unique_docnames)
    else:
        documents = Documents.create(len(rows), names, unique=unique_docnames)
    return Tokens(
        ids=ids,
        offsets=offsets,
        types=types,
        documents=documents,
        metadata=Metadata(
            object=SETTINGS | {"concatenator": "_" if concatenator is None else glue}
        ),
    )


def _parsed(table: pd.DataFrame, columns: list[str], glue: str) -> dict[str, list[str]]:
    """Gather the words of each document from a table with a row for each word."""
    if absent := [name for name in ("doc_id", *columns) if name not in table]:
        raise TypeError(
            f"a table must have a row for each word, as spacyr's do, but lacks the columns "
            f"{listing(absent)}: if it holds texts, call corpus() and tokens()"
        )
    codes, names = pd.factorize(table["doc_id"])
    if (codes < 0).any():
        raise ValueError('the column "doc_id" has missing values: drop those rows with dropna()')
    documents: list[list[str]] = [[] for _ in names]
    for code, *parts in zip(codes.tolist(), *(_spelt(table[c]) for c in columns), strict=True):
        documents[code].append(glue.join(parts))
    spelt = Documents.create(len(names), names).names.to_pylist()
    return dict(zip(spelt, documents, strict=True))


def _spelt(words: pd.Series[Any]) -> list[str]:
    """Return R's `as.character()` of a vector. Anything but single values is left to be refused."""
    codes, distinct = pd.factorize(words)
    spelt = [label(word) if pd.api.types.is_scalar(word) else word for word in distinct]
    return list(map([*spelt, "NA"].__getitem__, codes.tolist()))


def is_spacy(x: object) -> bool:
    """Tell a Doc or a Span, without importing spaCy."""
    return hasattr(type(x), "text_with_ws") and check.is_vector(x)


def _words(document: Any, fields: list[str], glue: str) -> list[str]:
    """Return one document's words. Of spaCy's, the `fields` of each token are joined."""
    if isinstance(document, list) and fields == ["text"]:
        return document
    if not is_spacy(document):
        if fields != ["text"]:
            raise TypeError(
                f"use_lemma and include_pos need spaCy's documents, got {check.shown(document)}"
            )
        if isinstance(document, np.ndarray | pd.Series):  # as R's vectors are read
            return _spelt(pd.Series(document))
        if isinstance(document, int | float):
            return [] if document != document else [label(document)]
        return [] if document is None else check.vector(document)
    kept = [token for token in document if not token.is_space]
    columns = [[getattr(token, field) for token in kept] for field in fields]
    for field, column in zip(fields, columns, strict=True):
        if not all(column):
            raise ValueError(
                f"spaCy has given no {field[:-1]} to {kept[column.index('')].text!r}: "
                "load a pipeline that has a tagger and a lemmatizer"
            )
    return list(map(glue.join, zip(*columns, strict=True)))


def numbered(rows: list[list[str]]) -> tuple[Ids, Offsets, tuple[str, ...]]:
    """Return ids, offsets and types for lists of words, leaving out empty words."""
    offsets = offsets_of(list(map(len, rows)))
    numbers = defaultdict[str, int](count(1).__next__)
    ids = np.fromiter(map(numbers.__getitem__, chain.from_iterable(rows)), np.int32, offsets[-1])
    types = [word or None for word in check.texts("each document", list(numbers))]
    return renumber(ids, offsets, types)
