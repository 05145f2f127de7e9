"""corpus_segment() and char_segment()."""

from dataclasses import replace
from itertools import chain
from typing import Any

import numpy as np
import pandas as pd
import regex

from polisemi._corpus.create import corpus
from polisemi._corpus.object import Corpus, check_corpus
from polisemi.interface import check
from polisemi.interface.calls import public
from polisemi.interface.types import OneOrMore, PatternPosition, Texts, ValueType
from polisemi.objects.characters import unpack
from polisemi.objects.generics import as_character
from polisemi.patterns.icu_regex import compile_icu
from polisemi.text import strings

_CUT = "\ud800"  # half of a surrogate pair, which no text can hold
_LOOKS_AROUND = regex.compile(r"(?<!\[)\^|\$|\\[AbBGzZX]|\(\?<?[=!]")
_WILDCARDS = {"*": r"\P{White_Space}*", "?": r"\P{White_Space}"}


@public
def corpus_segment(
    x: Corpus,
    pattern: OneOrMore[str] = "##*",
    *,
    valuetype: ValueType = "glob",
    case_insensitive: bool = True,
    extract_pattern: bool = True,
    pattern_position: PatternPosition = "before",
    use_docvars: bool = True,
) -> Corpus:
    """Return the texts cut at each match of a pattern, such as a heading. R: `corpus_segment()`.

    Args:
        x: A corpus.
        pattern: One pattern or several, found anywhere in a text.
        valuetype: "glob" (whose * and ? stop at white space), "regex" or "fixed".
        case_insensitive: Ignore case. The match of a fixed pattern takes the pattern's spelling.
        extract_pattern: Move the matches into the docvar "pattern", and drop text that has none.
        pattern_position: A match stands "before" its segment, or "after" it.
        use_docvars: Give each segment its document's variables.

    >>> parts = ps.corpus_segment(ps.corpus("##LEE Tax less. ##ABE Spend more."))
    >>> list(parts), ps.docvars(parts, "pattern").tolist()
    (['Tax less.', 'Spend more.'], ['##LEE', '##ABE'])
    """
    check_corpus(x)
    marks = _Marks(pattern, valuetype, case_insensitive, pattern_position == "before")

    texts, matches = [], []
    counts: list[int] = []
    for batch in strings.in_batches(x.texts, "Segmenting"):
        tidy = strings.trim(strings.unix_line_ends(batch)).to_pylist()
        if extract_pattern:
            pairs = [marks.extract(text) for text in tidy]
            matches += [match for row in pairs for match, _ in row]
            rows = [[rest for _, rest in row] for row in pairs]
        else:
            rows = [marks.split(text) for text in tidy]
        texts.append(strings.trim(strings.from_python([part for row in rows for part in row])))
        counts += map(len, rows)

    documents = (x if use_docvars else x.with_docvars(None)).documents
    documents = documents.take(np.repeat(np.arange(len(x)), counts), drop_docid=False)
    if extract_pattern:
        documents = documents.assign({"pattern": pd.array(matches, dtype=strings.PANDAS_STRING)})
    metadata = x.metadata.with_settings(unit="segments")
    return replace(x, texts=strings.concatenate(texts), documents=documents, metadata=metadata)


@public
def char_segment(
    x: Texts,
    pattern: OneOrMore[str] = "##*",
    *,
    valuetype: ValueType = "glob",
    case_insensitive: bool = True,
    remove_pattern: bool = True,
    pattern_position: PatternPosition = "before",
) -> Any:
    """Return strings cut at each match: a Series if named, or else a list. R: `char_segment()`.

    Args:
        x: A string, or a list, dict or Series of them.
        pattern: One pattern or several, found anywhere in a text.
        valuetype: "glob" (whose * and ? stop at white space), "regex" or "fixed".
        case_insensitive: Ignore case when matching.
        remove_pattern: Drop the matches, and text that has none.
        pattern_position: A match stands "before" its segment, or "after" it.

    >>> ps.char_segment("Tax less; spend more;", ";", pattern_position="after")
    ['Tax less', 'spend more']
    """
    texts, names = unpack(x)
    parts = corpus_segment(
        corpus(texts, docnames=names, unique_docnames=False),
        pattern,
        valuetype=valuetype,
        case_insensitive=case_insensitive,
        extract_pattern=remove_pattern,
        pattern_position=pattern_position,
    )
    return as_character(parts, use_names=names is not None)


class _Marks:
    """The patterns that open or close segments.

    As in R, each cuts the text in turn, and is then looked for again in each segment.
    """

    def __init__(self, pattern: Any, valuetype: str, case_insensitive: bool, before: bool) -> None:
        given = [check.text("pattern", p, empty=False) for p in check.texts("pattern", pattern)]
        if not given:
            raise ValueError("pattern must hold at least one string")
        if valuetype == "glob" and not _WILDCARDS.keys() & set("".join(given)):
            valuetype = "fixed"
        self._before = before
        self._patterns = [_compiled(p, valuetype, case_insensitive) for p in given]
        kept = [p.replace("\\", r"\\") if valuetype == "fixed" else r"\g<0>" for p in given]
        self._templates = [_CUT + match if before else match + _CUT for match in kept]
        self._spelling = given[0] if valuetype == "fixed" else None
        # A lone pattern is found at the same places again, unless it looks beyond its match.
        self._one_search = (
            len(given) == 1
            and not (valuetype == "regex" and _LOOKS_AROUND.search(given[0]))
            and not self._patterns[0].match("")
        )

    def split(self, text: str) -> list[str]:
        for pattern, template in zip(self._patterns, self._templates, strict=True):
            text = pattern.sub(template, text)
        return [part for part in text.split(_CUT) if part]

    def extract(self, text: str) -> list[tuple[str, str]]:
        """Return the match and the rest of each segment that has a match."""
        if not self._one_search:
            return [pair for pair in map(self._search_again, self.split(text)) if pair]
        spans = [found.span() for found in self._patterns[0].finditer(text)]
        edges = [0, *chain.from_iterable(spans), len(text)]
        gaps = [text[start:stop] for start, stop in zip(edges[::2], edges[1::2], strict=True)]
        matches = [self._spelling or text[start:stop] for start, stop in spans]
        return list(zip(matches, gaps[1:] if self._before else gaps[:-1], strict=True))

    def _search_again(self, segment: str) -> tuple[str, str] | None:
        start, stop = len(segment), -1
        for pattern in self._patterns:
            if self._before:
                found = pattern.search(segment)
            else:
                found = [None, *pattern.finditer(segment)][-1]
            if found:
                start, stop = min(start, found.start()), max(stop, found.end())
        if stop < 0:
            return None
        return segment[start:stop], segment[stop:] if self._before else segment[:start]


def _compiled(pattern: str, valuetype: str, case_insensitive: bool) -> regex.Pattern[str]:
    if valuetype == "regex":
        return compile_icu(pattern, case_insensitive)
    wildcards = _WILDCARDS if valuetype == "glob" else {}
    source = "".join(wildcards.get(sign) or regex.escape(sign) for sign in pattern)
    return regex.compile(source, regex.IGNORECASE if case_insensitive else 0)
