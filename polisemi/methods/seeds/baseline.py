"""Keyword matching on a table of classified texts, to score beside the model."""

from typing import Any

import pandas as pd

from polisemi._tokens.compound import tokens_compound
from polisemi._tokens.create import tokens
from polisemi._tokens.dictionary import dictionary as dictionary_of
from polisemi.methods.language import cut_like_texts
from polisemi.methods.seeds.coverage import most_seeds
from polisemi.methods.seeds.hits import key_counts


def keyword_baseline(rows: pd.DataFrame, keyed: dict[str, list[str]]) -> "pd.Series[Any]":
    """Return the topic with most seeds in the `text` of each row that has a `label`."""
    seeds = cut_like_texts(dictionary_of(keyed))
    texts = rows["text"].where(rows["label"].notna()).fillna("").tolist()
    toks = tokens_compound(tokens(texts, remove_punct=True, remove_numbers=True), seeds)
    return most_seeds(key_counts(toks, seeds)).set_axis(rows.index)
