"""The Tokens object."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
import pandas as pd

from polisemi._tokens.rows import as_lists, first_places, gather, renumber
from polisemi.compute.arrays import Flags, Ids, Offsets, Positions
from polisemi.display import notebook, printing
from polisemi.interface import check
from polisemi.interface.calls import public, register
from polisemi.interface.messages import plural
from polisemi.objects.base import Collection, MadeOfWords
from polisemi.objects.documents import Documents
from polisemi.objects.equality import check_comparable
from polisemi.objects.generics import as_character, as_list
from polisemi.objects.immutable import replaced
from polisemi.objects.preview import document_table

SETTINGS = {
    "unit": "documents",
    "what": "word",
    "tokenizer": "tokenize_word",
    "ngram": 1,
    "skip": 0,
    "concatenator": "_",
}


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Tokens(Collection, MadeOfWords):
    """Documents as runs of tokens. Make one with `tokens()` or `as_tokens()`.

    Document `i` is `ids[offsets[i]:offsets[i + 1]]`. An id of 0 is padding, and any other stands
    for `types[id - 1]`. `x[i]` gives fewer documents, and iterating gives lists of strings.
    `"word" in x` tells whether any document has exactly that token.
    """

    ids: Ids
    offsets: Offsets
    types: tuple[str, ...]
    tidy: bool = True  # known to be as `rebuilt` leaves it

    def size_in_words(self) -> str:
        count = int(np.count_nonzero(self.ids))
        return f"{plural(count, 'token')} ({plural(len(self), 'document')})"

    def rebuilt(
        self,
        ids: Ids | None = None,
        offsets: Offsets | None = None,
        types: Sequence[str | None] | None = None,
    ) -> Self:
        """Return these documents with other contents, tidied as `renumber` describes."""
        ids, offsets, tidy_types = renumber(
            self.ids if ids is None else ids,
            self.offsets if offsets is None else offsets,
            self.types if types is None else types,
            self._places() if types is None else None,
        )
        return replaced(self, ids=ids, offsets=offsets, types=tidy_types, tidy=True)

    def _without(self, gone: Flags, padding: bool) -> Self:
        """Drop the tokens whose id is flagged, or leave padding in their place."""
        places = self._places()
        places[1:][gone] = padding
        ids, offsets, types = renumber(self.ids, self.offsets, self.types, places)
        return replaced(self, ids=ids, offsets=offsets, types=types, tidy=True)

    def _places(self) -> Ids:
        """Return `first_places()` of the types."""
        count = len(self.types) + 2
        return np.arange(count, dtype=np.int32) if self.tidy else first_places(self.types)

    def _take(self, rows: Positions, documents: Documents) -> Self:
        ids, offsets = gather(self.ids, self.offsets[rows], self.offsets[rows + 1])
        return replace(self, documents=documents).rebuilt(ids, offsets)

    def __iter__(self) -> Iterator[list[str]]:
        return as_lists(self.ids, self.offsets, ["", *self.types])

    def __reversed__(self) -> Iterator[list[str]]:
        return iter(self[::-1])

    def __contains__(self, token: object) -> bool:
        word = check.text('what stands before "in"', token)
        ids = [i for i, known in enumerate(("", *self.types)) if known == word]
        return bool(ids) and bool(np.isin(self.ids, ids).any())

    def __eq__(self, other: object) -> bool:
        check_comparable(self, other, 'test `"word" in x`, or compare as_character(x)')
        return (
            isinstance(other, Tokens)
            and self.types == other.types
            and np.array_equal(self.ids, other.ids)
            and np.array_equal(self.offsets, other.offsets)
            and self._same_description(other)
        )

    @public
    def format(
        self,
        *,
        max_ndoc: int = 6,
        max_ntoken: int = 12,
        show_summary: bool = True,
        quote: bool = True,
    ) -> str:
        """Return what R prints. A limit of -1 shows everything."""
        documents = self.documents
        lines = [printing.heading("Tokens", len(self), documents.variables.shape[1])] * show_summary
        if count := printing.limit("max_ndoc", max_ndoc, len(self)):
            for row, name in enumerate(documents.names[:count].to_pylist()):
                ids = self.ids[self.offsets[row] : self.offsets[row + 1]]
                size = printing.limit("max_ntoken", max_ntoken, len(ids))
                words = [self.types[i - 1] if i else "" for i in ids[:size]]
                more = [f"[ ... and {len(ids) - size:,} more ]"] * (size < len(ids))
                lines += [f"{name} :", *printing.string_vector(words, quote), *more, ""]
            lines += printing.omitted(("max_ndoc", len(self) - count, "document"))
        return "\n".join(lines).rstrip("\n")

    def _repr_html_(self) -> str:
        def first(start: int, stop: int) -> str:
            ids = self.ids[start:stop][: notebook.WORDS]
            words = [self.types[i - 1] if i else "" for i in ids]
            return notebook.first_words(words, stop - start, " | ")

        rows = map(first, self.offsets[:-1], self.offsets[1:], strict=True)
        return document_table(self.format(max_ndoc=0), self.documents, "tokens", rows)


def check_tokens(x: object) -> Tokens:
    """Check the first argument of a `tokens_*` verb."""
    return check.instance("x", x, Tokens, "make one with tokens()")


@register(as_list, Tokens)
def _as_list(x: Tokens) -> dict[str, list[str]]:
    return dict(zip(x.documents.names.to_pylist(), x, strict=True))


@register(as_character, Tokens)
def _as_character(x: Tokens, *, use_names: bool = False) -> Any:
    words = np.array(["", *x.types], dtype=object)[x.ids].tolist()
    if not use_names:
        return words
    lengths = zip(x.documents.names.to_pylist(), np.diff(x.offsets).tolist(), strict=True)
    names = [f"{name}{i + 1 if n > 1 else ''}" for name, n in lengths for i in range(n)]
    return pd.Series(words, index=names)
