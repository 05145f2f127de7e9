"""The section "Arguments"."""

import re

import numpy as np

from polisemi.r.scripts.deliberate.case import Case, Rule

_THRESHOLDS = ("min_termfreq", "max_termfreq", "min_docfreq", "max_docfreq")


def _r_ignored_a_name(c: Case, dropped: tuple[str, ...] = ()) -> bool:
    try:
        return c.like_r(without=dropped) and bool(dropped)
    except TypeError as error:
        unknown = re.findall(r'has no argument "(.+?)"', str(error))
        return unknown[0] not in dropped and _r_ignored_a_name(c, (*dropped, unknown[0]))


def _is_share(c: Case) -> bool:
    return any(c.we_refuse(f"{key}={c[key]} is not a count") and c[key] < 1 for key in _THRESHOLDS)


RULES: list[Rule] = [
    ("Argument names", "*", lambda c: c.we_refuse("has no argument") and _r_ignored_a_name(c)),
    ("Ignored options", "corpus_reshape", lambda c: c.like_r(use_docvars=True)),
    (
        "Ignored options",
        "tokens",
        lambda c: isinstance(c.first, list | dict) and c.like_r(padding=False, normalize=False),
    ),
    ("Shares given as counts", "dfm_trim tokens_trim textmodel_seededlda", _is_share),
    (
        "Weights without names",
        "dfm_weight",
        lambda c: (
            c.we_refuse("weights must be a dict")
            and not hasattr(c["weights"], "keys")
            and np.array_equal(c.theirs.matrix.data, c.first.matrix.data)
        ),
    ),
    (
        "Forced weights",
        "dfm_weight dfm_tfidf",
        lambda c: (
            c.r_fails("will not weight")
            and c["force"]
            and "logave" in (c["scheme"], c["scheme_tf"])
        ),
    ),
    (
        "Thresholds of inverse frequencies",
        "docfreq dfm_tfidf",
        lambda c: (c["scheme"] or c["scheme_df"]).startswith("inverse") and c.like_r(threshold=0),
    ),
]
