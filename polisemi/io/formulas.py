"""The apostrophe that keeps text in a CSV file from running as a formula."""

import pyarrow.compute as pc

from polisemi.core import strings
from polisemi.core.strings import Strings

_FORMULA = r"(?:\s*[-+=@]|[\t\r])"
_NUMBER = r"^[-+]?[0-9.,]*(?:[0-9][eE][-+]?[0-9]+)?%?$"


def defused(texts: Strings) -> Strings:
    """Put an apostrophe before formulas, and before text that `restored` would take one from."""
    risky = _starts_formula(texts, "'*")
    return pc.if_else(risky, strings.paste("'", texts), texts) if risky.true_count else texts


def restored(texts: Strings, ours: bool) -> Strings:
    """Undo `defused`, in a column that it can have made.

    Unless the file is laid out as `ours` are, an apostrophe that is closed again is a quotation.
    """
    if not pc.any(pc.starts_with(texts, "'")).as_py() or pc.any(_starts_formula(texts, "")).as_py():
        return texts
    marked = _starts_formula(texts, "'+")
    if not ours:
        marked = pc.and_not(marked, pc.match_substring_regex(texts, r"[^\s']'(\W|$)"))
    return pc.if_else(marked, pc.utf8_slice_codeunits(texts, 1), texts)


def _starts_formula(texts: Strings, before: str) -> Strings:
    return pc.and_not(
        pc.match_substring_regex(texts, f"^{before}{_FORMULA}"),
        pc.match_substring_regex(texts, _NUMBER),
    )
