"""The Corpus object."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any, Self, cast

import regex

from polisemi.compute.arrays import Positions
from polisemi.display import printing
from polisemi.interface import check
from polisemi.interface.calls import public, register
from polisemi.objects.base import Collection
from polisemi.objects.documents import Documents
from polisemi.objects.equality import check_comparable
from polisemi.objects.generics import as_character
from polisemi.objects.preview import document_table
from polisemi.text import strings
from polisemi.text.strings import Strings

_INVISIBLE = regex.compile(r"\p{C}+")


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Corpus(Collection):
    """Texts with their names, variables and metadata. Make one with `corpus()`.

    `x[i]` is a smaller corpus, and iterating gives the texts.
    """

    texts: Strings

    def _take(self, rows: Positions, documents: Documents) -> Self:
        return replace(self, texts=self.texts.take(rows), documents=documents)

    def __iter__(self) -> Iterator[str]:
        return (text.as_py() for text in self.texts)

    def __reversed__(self) -> Iterator[str]:
        return iter(self[::-1])

    def __contains__(self, item: object) -> bool:
        raise TypeError(
            '"in" could mean a name, a word or a whole text of a corpus: '
            "look in docnames(x), tokens(x) or list(x)"
        )

    def __eq__(self, other: object) -> bool:
        check_comparable(self, other, "compare as_character(x)")
        return (
            isinstance(other, Corpus)
            and self.texts.equals(other.texts)
            and self._same_description(other)
        )

    @public
    def format(self, *, max_ndoc: int = 6, max_nchar: int = 60, show_summary: bool = True) -> str:
        """Return what R prints. A limit of -1 shows everything."""
        documents = self.documents
        lines = [printing.heading("Corpus", len(self), documents.variables.shape[1])] * show_summary
        if count := printing.limit("max_ndoc", max_ndoc, len(self)):
            for name, text in zip(documents.names[:count].to_pylist(), self, strict=False):
                text = _INVISIBLE.sub(" ", text)
                size = printing.limit("max_nchar", max_nchar, len(text))
                lines += [f"{name} :", f'"{text[:size]}{"..." * (size < len(text))}"', ""]
            lines += printing.omitted(("max_ndoc", len(self) - count, "document"))
        return "\n".join(lines).rstrip("\n")

    def _repr_html_(self) -> str:
        return document_table(self.format(max_ndoc=0), self.documents, "text", self)


def check_corpus(x: object) -> Corpus:
    """Check the first argument of a `corpus_*` verb."""
    check.instance("x", x, Corpus, "make one with corpus()")
    return cast("Corpus", x)


@register(as_character, Corpus)
def _as_character(x: Corpus, *, use_names: bool = True) -> Any:
    if not use_names:
        return x.texts.to_pylist()
    return x.documents.series(strings.to_column(x.texts))
