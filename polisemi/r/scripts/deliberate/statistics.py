"""The sections "Statistics" and "Where R's answer varies"."""

import re
from typing import Any

import numpy as np
import pandas as pd

import polisemi as ps
from polisemi.r.scripts.deliberate.case import Case, Rule

VARIES = "Where R's answer varies"


def _equal_without(c: Case, column: str) -> bool:
    return c.equal(c.theirs.drop(columns=column), c.ours.drop(columns=column))


def _sorted(table: pd.DataFrame, *by: str) -> pd.DataFrame:
    return table.sort_values(list(by), kind="stable", ignore_index=True)


def _counted_twice(c: Case) -> object:
    times = pd.Series(c["size"]).value_counts()
    theirs, ours = (x.set_index("collocation") for x in (c.theirs, c.ours))
    counts = ours["count"] * ours["length"].map(times)
    return times.max() > 1 and (theirs["count"][ours.index] == counts).all()


def _long_collocations(c: Case) -> object:
    theirs, ours = (_sorted(x, "collocation") for x in (c.theirs, c.ours))
    is_long = ours["length"] > 8
    theirs.loc[is_long, ["lambda", "z"]] = ours.loc[is_long, ["lambda", "z"]]
    return is_long.any() and c.equal(theirs, ours)


def _by_original(c: Case) -> bool:
    is_regrouped = (np.diff(c.first.documents.id_codes) < 1).any() and "MSTTR" in c.ours
    return is_regrouped and (c.r_fails("replacement has") or _equal_without(c, "MSTTR"))


def _moving_windows(c: Case) -> bool:
    apart = ~np.isclose(c.theirs["MATTR"], c.ours["MATTR"], rtol=1e-9, atol=0, equal_nan=True)
    return (
        _equal_without(c, "MATTR")
        and apart.any()
        and all(
            " " in "".join(words) or (c["MATTR_window"] == 1 and "" in words)
            for words in c.first.take(np.flatnonzero(apart))
        )
    )


def _guessed_from_vowels(c: Case) -> bool:
    def flat(x: Any) -> list[Any]:
        rows: Any = x.values() if isinstance(x, dict) else [x] if np.isscalar(x) else x
        return [item for row in rows for item in np.atleast_1d(row).tolist()]

    apart = [
        (word, theirs)
        for word, theirs, ours in zip(*map(flat, (c.first, c.theirs, c.ours)), strict=True)
        if theirs != ours and not (pd.isna(theirs) and pd.isna(ours))
    ]
    return (
        c["syllable_dictionary"] is None
        and bool(apart)
        and all(
            (len(re.findall("[aeiouy]+", word.lower())) or None)
            == (None if pd.isna(count) else count)
            for word, count in apart
        )
    )


def _in_another_locale(c: Case) -> bool:
    """Tell whether groups differ only in an order that R's locale gave them."""
    if re.match("en|English", c.settings["locale"]):
        return False
    if isinstance(c.ours, pd.DataFrame):
        is_moved = [*c.theirs["group"]] != [*c.ours["group"]]
        return is_moved and c.equal(*(_sorted(x, "group") for x in (c.theirs, c.ours)))
    groups = c["groups"]
    groups = ps.docvars(c.first, groups) if isinstance(groups, str) else groups
    return pd.Series(groups).dtype != "category" and c.like_r(
        groups=pd.Categorical(groups, ps.docnames(c.theirs))
    )


RULES: list[Rule] = [
    ("Repeated sizes", "textstat_collocations", _counted_twice),
    ("Long collocations", "textstat_collocations", _long_collocations),
    (
        "Dense ranks",
        "textstat_frequency",
        lambda c: c["ties_method"] == "dense" and c.r_fails("should be one of"),
    ),
    (
        "Removing no rows",
        "textstat_select",
        lambda c: (
            c["selection"] == "remove"
            and len(c.theirs) == len(c.again(selection="keep")) == 0
            and c.equal(c.first, c.ours)
        ),
    ),
    ("Segments of sentences", "textstat_lexdiv", _by_original),
    ("Moving windows", "textstat_lexdiv", _moving_windows),
    (
        "Herdan's Vm",
        "textstat_lexdiv",
        lambda c: c.is_rs(
            c.ours.assign(Vm=c.ours["Vm"].mask(c.theirs["Vm"].isna() & (c.ours["Vm"] == 0)))
        ),
    ),
    ("Syllables of newer words", "nsyllable", _guessed_from_vowels),
    (
        "Syllables of tokens",
        "nsyllable",
        lambda c: ps.is_tokens(c.first) and c.like_r(syllable_dictionary=None),
    ),
    (VARIES, "corpus_group tokens_group dfm_group textstat_frequency", _in_another_locale),
]
