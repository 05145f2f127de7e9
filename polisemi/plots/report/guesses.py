"""The docvars that a report goes by if the user names none."""

import re
from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from polisemi.compute.arrays import Positions
from polisemi.plots.docvars import as_numbers, as_times, distinct

_SAMPLE = 20_000  # rows that a docvar is chosen on
_CONVINCING = 0.8  # the share of its filled cells that must be times
_LONGEST_NAME = 60
_TIME_WORDS = re.compile(
    r"\b(date|day|month|year|yr|time|datum|jahr|année|annee|año|ano|anno|fecha|data|jaar|år)\b"
)
_PERIOD_WORDS = re.compile(r"\b(session|congress|parliament|legislature|term|period|wave|week)\b")
_GROUP_WORDS = (
    re.compile(r"\b(party|partei|parti|partido|partito|partij|fraktion|faction|group)\b"),
    re.compile(r"\b(country|land|pays|país|pais|state|region|source|outlet|speaker|author)\b"),
)
_ID_WORDS = re.compile(r"\b(id|no|number|file|filename|path|url|title)\b")


def likely_time(docvars: pd.DataFrame) -> str | None:
    """Return the docvar that best tells when a text is from, if any does and it varies."""
    ranks = {}
    for name, words, codes, values in _candidates(docvars):
        try:
            times = as_times(name, values, codes, _CONVINCING)[0].dropna()
        except ValueError:
            continue
        named, dated = bool(_TIME_WORDS.search(words)), times.dtype.kind == "M"
        if times.nunique() < 2:
            continue
        if dated or times.isin(range(1000 if named else 1700, 2101)).all():
            if named or not _ID_WORDS.search(words):
                ranks[name] = 2 * (not named) + (not dated)
        elif _PERIOD_WORDS.search(words):
            ranks[name] = 4
    return min(ranks, key=ranks.__getitem__, default=None)


def likely_group(docvars: pd.DataFrame, documents: int, time: str | None) -> str | None:
    """Return the docvar that best sorts this many documents into groups, if any does."""
    ranks = {}
    for name, words, codes, values in _candidates(docvars):
        if name == time or values.nunique() < 2 or _TIME_WORDS.search(words):
            continue
        named = next((i for i, hint in enumerate(_GROUP_WORDS) if hint.search(words)), None)
        if named is None and (
            values.nunique() > min(documents, len(codes)) / 2
            or values.astype(str).str.len().median() > _LONGEST_NAME
            or _ID_WORDS.search(words)
            or as_numbers(values) is not None
        ):
            continue
        ranks[name] = (len(_GROUP_WORDS) if named is None else named, values.nunique())
    return min(ranks, key=ranks.__getitem__, default=None)


def _candidates(docvars: pd.DataFrame) -> Iterator[tuple[str, str, Positions, "pd.Series[Any]"]]:
    """Yield each mostly filled docvar's name, the words of that name, and a sample of it."""
    sample = docvars.iloc[:: len(docvars) // _SAMPLE + 1]
    for name in docvars:
        try:
            codes, values = distinct(sample, "by", str(name))
        except TypeError, ValueError:
            continue
        if np.append(values.notna(), False)[codes].mean() >= 0.5:
            words = re.sub(r"_|(?<=[a-z])(?=[A-Z])", " ", str(name)).lower()
            yield str(name), words, codes, values
