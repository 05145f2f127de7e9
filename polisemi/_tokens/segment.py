"""tokens_segment()."""

import numpy as np

from polisemi._tokens.chunk import cut_up
from polisemi._tokens.matches import TypePatterns, find_matches
from polisemi._tokens.object import Tokens, check_tokens
from polisemi._tokens.rows import as_text
from polisemi.interface.calls import public
from polisemi.interface.types import PatternPosition, ValueType
from polisemi.objects.base import reported
from polisemi.patterns.phrase import Pattern, sequences
from polisemi.text import strings


@public
def tokens_segment(
    x: Tokens,
    pattern: Pattern,
    *,
    valuetype: ValueType = "glob",
    case_insensitive: bool = True,
    extract_pattern: bool = False,
    pattern_position: PatternPosition = "before",
    use_docvars: bool = True,
    verbose: bool = False,
) -> Tokens:
    """Return the documents cut at each match of a pattern. Empty ones go. R: `tokens_segment()`.

    Args:
        x: Tokens.
        pattern: Words, `phrase()`s or a dictionary.
        valuetype: "glob", "regex" or "fixed".
        case_insensitive: Ignore case when matching.
        extract_pattern: Move the matches into the docvar "pattern".
        pattern_position: A match stands "before" its segment, or "after" it.
        use_docvars: Give each segment its document's variables.
        verbose: Report the change in size.

    >>> toks = ps.tokens({"a": "Tax less; spend more"})
    >>> ps.as_list(ps.tokens_segment(toks, ";", pattern_position="after"))
    {'a.1': ['Tax', 'less', ';'], 'a.2': ['spend', 'more']}
    """
    check_tokens(x)
    before = pattern_position == "before"
    wanted = TypePatterns.of(x, sequences(pattern, x.concatenator), valuetype, case_insensitive)
    found = find_matches(x, wanted).distinct()

    # An empty match at each document's edge stands for the tokens that no real one claims.
    if before:
        places, edges = np.searchsorted(found.rows, np.arange(len(x))), x.offsets[:-1]
    else:
        places, edges = np.searchsorted(found.rows, np.arange(len(x)), "right"), x.offsets[1:]
    rows = np.insert(found.rows, places, np.arange(len(x)))
    opens, closes = np.insert(found.starts, places, edges), np.insert(found.stops, places, edges)
    reach = np.maximum.accumulate(closes)
    if before:
        starts, stops = reach if extract_pattern else opens, np.append(opens, len(x.ids))[1:]
    else:
        starts, stops = np.append(0, reach)[:-1], opens if extract_pattern else reach
    kept = (closes > opens) | (stops > starts)

    source = x if use_docvars else x.with_docvars(None)
    result = cut_up(source, rows[kept], starts[kept], np.maximum(starts, stops)[kept], "segments")
    if extract_pattern:
        words = strings.from_python(["", *x.types])
        matches = as_text(x.ids, words, opens[kept], closes[kept], " ")
        result = result.assign(pattern=strings.to_column(matches))
    return reported("tokens_segment", x, result, verbose)
