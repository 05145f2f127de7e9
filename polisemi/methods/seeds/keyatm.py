"""keyATM as `classify()` fits it: a dictionary's matches are the keywords."""

from dataclasses import replace
from typing import Any

import numpy as np

import polisemi as ps
from polisemi._dfm.lookup import find_features
from polisemi._dfm.object import Dfm
from polisemi.interface import check
from polisemi.interface.messages import listing, warn
from polisemi.models.keyatm.model import KeyatmModel
from polisemi.patterns.dictionary import Dictionary
from polisemi.rng.rstream import Seed, is_chosen

_HEAD = 20


def seeded_keyatm(
    x: Dfm,
    dictionary: Dictionary,
    *,
    levels: int,
    residual: int,
    residual_name: str,
    max_iter: int,
    estimate_alpha: bool,
    seed: Seed = None,
) -> KeyatmModel:
    """Return the base model. All but `estimate_alpha` are as in `textmodel_seededlda()`."""
    keyed = dictionary.flat(levels)
    found = find_features(x, (seed for seeds in keyed.values() for seed in seeds), "glob", True)
    keywords = {
        key: [x.features[i] for i in sorted({i for word in seeds for i in found[word]})]
        for key, seeds in keyed.items()
    }
    if unseeded := [key for key, words in keywords.items() if not words]:
        raise ValueError(f"no seed of {listing(unseeded)} occurs in the texts: add seeds that do")
    residual = check.integer("residual", residual, 0)
    options: Any = {"iterations": check.integer("max_iter", max_iter, 1)}
    options["estimate_alpha"] = estimate_alpha
    if is_chosen(seed):
        options["seed"], seed = seed, None
    rows = np.flatnonzero(x.row_sums())  # a unit with no word left needs no warning
    model = ps.keyATM(x.take(rows), "base", residual, keywords, options=options, seed=seed)
    heads = {key: set(model.phi.iloc[i].nlargest(_HEAD).index) for i, key in enumerate(keywords)}
    if astray := [key for key, words in keywords.items() if heads[key].isdisjoint(words)]:
        warn(
            f"no seed of {listing(astray)} is among its {_HEAD} likeliest words, so keyATM may "
            "have given it another subject: add frequent seeds, or use the default model"
        )
    model = replace(model, data=x, kept_values={"doc_index_used": rows + 1})
    return model.with_topic_names([*keyed, *(f"{residual_name}{i + 1}" for i in range(residual))])
