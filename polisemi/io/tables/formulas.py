"""The apostrophe that keeps text in a CSV file from running as a formula."""

from collections.abc import Callable

import numpy as np
import pyarrow.compute as pc

from polisemi.io.tables.cells import edge_bytes, whole
from polisemi.text import strings
from polisemi.text.strings import Strings

_FORMULA = r"(?:\s*[-+=@]|[\t\r])"
_NUMBER = r"^[-+]?[0-9.,]*(?:[0-9][eE][-+]?[0-9]+)?%?$"


def defused(texts: Strings) -> Strings:
    """Put an apostrophe before formulas, and before text that `restored` would take one from."""

    def marked(few: Strings) -> Strings:
        return pc.if_else(_starts_formula(few, "'*"), strings.paste("'", few), few)

    return _where_risky(texts, marked) if edge_bytes(texts).min(initial=255) < ord("A") else texts


def restored(texts: Strings, ours: bool) -> Strings:
    """Undo `defused`, in a column that it can have made.

    Unless the file is laid out as `ours` are, an apostrophe that is closed again is a quotation.
    """

    def unmarked(few: Strings) -> Strings:
        if _starts_formula(few, "").true_count:
            return few
        marked = _starts_formula(few, "'+")
        if not ours:
            marked = pc.and_not(marked, pc.match_substring_regex(few, r"[^\s']'(\W|$)"))
        return pc.if_else(marked, pc.utf8_slice_codeunits(few, 1), few)

    if not len(places := np.flatnonzero(edge_bytes(texts) == ord("'"))):
        return texts
    quoted = whole(texts.take(places))
    return _where_risky(texts, unmarked) if _starts_formula(quoted, "'+").true_count else texts


def _where_risky(texts: Strings, change: Callable[[Strings], Strings]) -> Strings:
    """Change only the texts that sort before "A", as all do that start a formula or hide one."""
    risky = pc.less(texts, "A")
    if not len(few := whole(texts.filter(risky))) or (changed := change(few)).equals(few):
        return texts
    return pc.replace_with_mask(whole(texts), whole(risky), changed)


def _starts_formula(texts: Strings, before: str) -> Strings:
    return pc.and_not(
        pc.match_substring_regex(texts, f"^{before}{_FORMULA}"),
        pc.match_substring_regex(texts, _NUMBER),
    )
