"""entity_mentions(): the persons, organisations and places that texts name."""

import re
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any, Literal

import numpy as np
import pandas as pd
from scipy import sparse

from polisemi._corpus.object import Corpus, check_corpus
from polisemi._tokens.dictionary import dictionary
from polisemi.interface import check
from polisemi.interface.calls import public
from polisemi.interface.extras import import_extra
from polisemi.interface.messages import listing
from polisemi.interface.progress import progress
from polisemi.interface.types import OneOrMore, TextUnit
from polisemi.methods.lattice.counts import Counts
from polisemi.methods.lattice.units import mentioning, usual_unit
from polisemi.methods.passages import cut
from polisemi.patterns.dictionary import Dictionary
from polisemi.patterns.matcher import Matcher
from polisemi.text import strings

type EntityFinder = str | Callable[[str], Iterable[object]]
"""The name of a spaCy model, a loaded one, or a function from a text to its entities."""

DEFAULT_MODEL = "en_core_web_sm"
TYPES = ("PERSON", "PER", "ORG", "GPE", "LOC")  # spaCy's models for other languages say PER

_UNUSED = ["tagger", "morphologizer", "parser", "senter", "attribute_ruler", "lemmatizer"]
_PIECE = re.compile(r"(?s).{1,20000}$|.{1,20000}[.!?]\s|.{1,20000}\s|.{1,20000}")
_TRIMMINGS = re.compile(r"^[Tt]he |(?<=\w)'s?$")


@public
def entity_mentions(
    x: Corpus,
    entities: EntityFinder = DEFAULT_MODEL,
    *,
    unit: TextUnit | Literal["rows"] | None = None,
    about: OneOrMore[str] | None = None,
    types: OneOrMore[str] = TYPES,
) -> pd.DataFrame:
    """Return a row for each mention of a person, organisation or place: doc_id, entity and type.

    Finding entities is slow, so keep this table, correct it if need be, and pass it to
    `formal_context()` as `entities`. Paper: Novokreshchenova et al. (2010), section 4.

    Args:
        x: A corpus.
        entities: The name or folder of a spaCy model (the extra `ner`), a loaded one, or a
            function from a text to its entities, as names or as pairs of name and type.
        unit: What doc_id names, as in `formal_context()`. By default paragraphs.
        about: Read only the units in which one of these words or phrases occurs.
        types: Which of spaCy's types to keep. Whatever a function gives is kept.

    >>> texts = ps.corpus({"a": "We met NATO and the EU."})
    >>> ps.entity_mentions(texts, lambda text: [w for w in text[:-1].split() if w.isupper()])
      doc_id entity type
    0      a   NATO  NaN
    1      a     EU  NaN
    """
    types = check.texts("types", types)
    if isinstance(entities, str):
        entities = _load(entities)
    if not callable(entities):
        raise TypeError(
            f"entities must be a spaCy model, its name or a function, got {check.shown(entities)}"
        )
    units = mentioning(cut(check_corpus(x), unit or usual_unit(x, "paragraphs")), about)
    is_spacy = "spacy" in sys.modules and isinstance(entities, sys.modules["spacy"].Language)
    check.unused(
        "with a function, whose entities are all kept", types=not is_spacy and tuple(types) != TYPES
    )
    rows = []
    with progress("Finding entities", len(units)) as advance:
        found = _by_spacy(entities, units) if is_spacy else enumerate(map(entities, units))
        names, done = units.documents.names.to_pylist(), 0
        for row, result in found:
            rows += [(names[row], *mention) for mention in _pairs(result, types) if mention[0]]
            advance(row - done)
            done = row
    return pd.DataFrame(rows, columns=["doc_id", "entity", "type"], dtype=strings.PANDAS_STRING)


def mention_counts(
    mentions: pd.DataFrame, names: "pd.Index[str]", merge: dict[str, list[str]], remove: list[str]
) -> Counts:
    """Return how often each of these documents mentions each entity."""
    mentions = mentions.dropna(subset="entity")
    spellings, spelt = pd.factorize(mentions["entity"].astype(str))
    keyed = {"": remove} | merge
    merged = pd.Series(_merged(list(map(_plain, spelt)), keyed), dtype=object)
    codes, entities = pd.factorize(merged.mask(merged == ""))
    rows, columns = names.get_indexer(mentioned_documents(mentions)), codes[spellings]
    kept = (rows >= 0) & (columns >= 0)
    cells = np.ones(kept.sum()), (rows[kept], columns[kept])
    matrix = sparse.csr_array(cells, shape=(len(names), len(entities)))
    return Counts(matrix, names.tolist(), entities.tolist())


def mentioned_documents(mentions: pd.DataFrame) -> "pd.Index[str]":
    """Check a table of mentions, and return its documents as names."""
    if not {"doc_id", "entity"} <= set(mentions.columns):
        raise ValueError(
            'a table of mentions needs the columns "doc_id" and "entity", '
            f"but has {listing(mentions.columns)}"
        )
    if mentions["doc_id"].hasnans:
        raise ValueError("a mention has no doc_id: fill it in, or remove the row")
    return pd.Index(mentions["doc_id"].astype(str))


def _load(model: str) -> Any:
    download = f"python -m spacy download {model}"
    spacy = import_extra("spacy", "ner", "finding entities", then=download)
    try:
        return spacy.load(model, exclude=_UNUSED)
    except OSError as error:
        if "[E050]" not in str(error):
            raise
        raise OSError(f'spaCy\'s model "{model}" is not installed: run {download}') from None


def _by_spacy(model: Any, units: Corpus) -> Iterator[tuple[int, Any]]:
    """Yield documents with their rows. Line breaks mislead spaCy, and long texts exhaust memory."""
    pieces = (
        (piece, row)
        for row, text in enumerate(units)
        for piece in _PIECE.findall(" ".join(text.split()))
    )
    return ((row, document) for document, row in model.pipe(pieces, as_tuples=True, batch_size=16))


def _pairs(result: Any, types: list[str]) -> Iterator[tuple[str, str | None]]:
    if not isinstance(result, Iterable) or isinstance(result, str):
        raise TypeError(f"entities must return a list of names, got {check.shown(result)}")
    for item in getattr(result, "ents", result):
        if hasattr(item, "label_"):
            if item.label_ in types:
                yield _bare(item.text), item.label_
        elif isinstance(item, str):
            yield item, None
        elif isinstance(item, tuple | list) and len(item) == 2:
            yield str(item[0]), str(item[1])
        else:
            raise TypeError(
                f"entities must return names, or pairs of name and type, got {check.shown(item)}"
            )


def _plain(name: str) -> str:
    return strings.nfc(" ".join(name.split())).replace("’", "'")


def _bare(name: str) -> str:
    return _TRIMMINGS.sub("", _plain(name))


def merge_keys(merge: Any) -> dict[str, list[str]]:
    """Check a `merge` argument, and return the spellings under each name."""
    if merge is None:
        return {}
    if not isinstance(merge, Mapping):
        raise TypeError(
            'merge must be a dictionary such as {"EU": ["European Union"]}, '
            f"got {check.shown(merge)}"
        )
    return (merge if isinstance(merge, Dictionary) else dictionary(merge)).flat()


def _merged(names: list[str], keyed: dict[str, list[str]]) -> list[str]:
    """Give each name the first key that it matches as a whole. A key also matches itself."""
    matcher, merged = Matcher(list(map(_bare, names)), "glob", True), list(names)
    for key, patterns in reversed(keyed.items()):
        for pattern in (key, *patterns):
            for position in matcher.find(_bare(pattern)):
                merged[position] = key
    return merged
