"""The section "Texts and tokens"."""

from collections.abc import Callable
from difflib import SequenceMatcher

import numpy as np
import pandas as pd
import regex

import polisemi as ps
from polisemi.r.scripts.deliberate.case import Case, Rule

_IOTAS = {"\u03b9", "\u0399", "\u0345", "\u1fbe"}
_MARK = r"[\p{M}\p{Cf}]"


def _alike_but_for_tokens(c: Case) -> bool:
    return c.equal(*([ps.docnames(x), ps.docvars(x)] for x in (c.theirs, c.ours)))


def _every_change(c: Case, is_known: Callable[[list[str], list[str]], object]) -> bool:
    """Tell whether tokens differ, and only in runs of R's and ours that `is_known` accepts."""
    changes = [
        (theirs[i:j], ours[k:m])
        for theirs, ours in zip(c.theirs, c.ours, strict=True)
        if theirs != ours
        for kind, i, j, k, m in SequenceMatcher(None, theirs, ours).get_opcodes()
        if kind != "equal"
    ]
    return bool(changes) and all(is_known(*pair) for pair in changes) and _alike_but_for_tokens(c)


def _same_letters(theirs: list[str], ours: list[str]) -> bool:
    return len({regex.sub(r"[^\p{L}\p{N}]", "", "".join(run)) for run in (theirs, ours)}) == 1


def _only_types_differ(c: Case) -> bool:
    """Tell whether R has the same tokens, and more types or another order of them."""
    is_more = len(c.theirs.types) >= len(c.ours.types) == len({*c.ours.types})
    return is_more and list(c.theirs) == list(c.ours) and _alike_but_for_tokens(c)


def _texts_swapped(c: Case) -> bool:
    is_reordered = (np.diff(c.first.documents.id_codes) < 0).any()
    return is_reordered and all(
        sorted(part(c.theirs)) == sorted(part(c.ours)) for part in (list, ps.docnames)
    )


def _tags_broken(c: Case) -> bool:
    text = "\n".join(ps.corpus(c.first))

    def meets_a_mark(token: str) -> object:
        is_tag = regex.match(r"[#@]|https?:|www\.", token)
        return is_tag and (
            regex.search(_MARK, token) or regex.search(regex.escape(token) + _MARK, text)
        )

    return _every_change(c, lambda r, ours: any(map(meets_a_mark, ours)) and _same_letters(r, ours))


def _private_marks(c: Case) -> bool:
    def unmarked(run: list[str]) -> bool:
        return not regex.search(r"\p{Co}", "".join(run))

    rows = (x.values() if isinstance(x, dict) else x for x in (c.theirs, c.ours))
    return not all(map(unmarked, rows_of_r := list(next(rows)))) and all(
        list(theirs) == list(ours)
        if unmarked(theirs)
        else regex.sub(r"\p{Co}", "", "".join(theirs)) == "".join(ours)
        for theirs, ours in zip(rows_of_r, next(rows), strict=True)
    )


def _codes_read(theirs: list[str], ours: list[str]) -> bool:
    read = "".join(ours).replace("_as_", "@").replace("_ht_", "#").replace("_hy_", "-")
    return "".join(theirs) == read != "".join(ours)


def _has_empty(pattern: object) -> bool:
    return "" in (pattern if isinstance(pattern, list) else [pattern])


def _matches_overlap(c: Case) -> bool:
    options = {key: c[key] for key in ("pattern", "valuetype", "case_insensitive")}
    found = ps.index(c.first, **options).sort_values(["docname", "from"])
    return bool((found["from"] <= found.groupby("docname")["to"].shift()).any())


def _lacks_unused(c: Case) -> bool:
    used = np.unique(c.theirs.ids)
    kept = [c.theirs.types[i - 1] for i in used[used > 0]]
    return not c["append_key"] and len(kept) < len(c.theirs.types) and {*kept} == {*c.ours.types}


RULES: list[Rule] = [
    ("Joining reordered sentences", "corpus_reshape corpus_trim", _texts_swapped),
    ("Tags before marks", "tokens", _tags_broken),
    ("Tokenizers' own marks", "tokenize_word4", _private_marks),
    (
        "Tokenizers' own marks",
        "tokens",
        lambda c: c["what"] == "word1" and _every_change(c, _codes_read),
    ),
    (
        "Greek iota",
        "tokens",
        lambda c: _every_change(c, lambda r, ours: not any(r) and ours and {*ours} <= _IOTAS),
    ),
    (
        "Compounds of padding",
        "tokens_compound",
        lambda c: (
            _has_empty(c["pattern"])
            and _every_change(c, lambda r, ours: "" in ours and _same_letters(r, ours))
        ),
    ),
    ("Unused types", "tokens tokens_*", lambda c: _only_types_differ(c) and _lacks_unused(c)),
    ("Appended keys", "tokens_lookup", lambda c: c["append_key"] and _only_types_differ(c)),
    (
        "Counts of parsed texts",
        "ntoken ntype nsentence",
        lambda c: (
            isinstance(c.first, pd.DataFrame)
            and len(c.ours) == len(c.theirs)
            and c.is_rs(c.ours[c.theirs.index])
        ),
    ),
    (
        "Segment marks",
        "tokens_segment",
        lambda c: (
            (c.r_fails("Invalid patterns") and _has_empty(c["pattern"]))
            or (c.r_fails("max_size") and c["extract_pattern"] and _matches_overlap(c))
        ),
    ),
    ("Verbose samples", "tokens_sample", lambda c: c.as_in_r["verbose"] and _only_types_differ(c)),
]
