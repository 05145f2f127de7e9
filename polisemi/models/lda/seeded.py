"""textmodel_seededlda()."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Unpack

import numpy as np
import pandas as pd
from scipy import sparse

from polisemi._dfm.lookup import find_features
from polisemi._dfm.object import Dfm, check_dfm
from polisemi._dfm.select import dfm_remove
from polisemi._dfm.trim import TrimOptions, dfm_trim
from polisemi.compute.arrays import Floats
from polisemi.interface import check
from polisemi.interface.calls import forwards_to, public
from polisemi.interface.messages import arg, if_possible, listing, plural, warn, worded
from polisemi.interface.types import Levels, Rng, ValueType
from polisemi.models.base import Call
from polisemi.models.lda.fit import MAX_TOPICS, Sampling, fit, per_topic
from polisemi.models.lda.model import LdaModel
from polisemi.patterns.dictionary import Dictionary, check_dictionary
from polisemi.rng.rstream import Seed


@public
@forwards_to(dfm_trim)
def textmodel_seededlda(
    x: Dfm,
    dictionary: Dictionary,
    *,
    levels: Levels = 1,
    valuetype: ValueType = "glob",
    case_insensitive: bool = True,
    residual: int = 0,
    weight: float | Sequence[float] = 0.01,
    max_iter: int = 2000,
    auto_iter: bool = False,
    alpha: float | Sequence[float] = 0.5,
    beta: float | Sequence[float] = 0.1,
    gamma: float = 0,
    adjust_alpha: float = 0.0,
    batch_size: float = 1.0,
    uniform: bool = True,
    old: bool = False,
    residual_name: str = "other",
    allow_unseeded: bool = False,
    remove_padding: bool = True,
    seed: Seed = None,
    rng: Rng = "gcc",
    verbose: bool = False,
    **trim: Unpack[TrimOptions],
) -> LdaModel:
    """Return an LDA model with a topic for each dictionary key. R: `textmodel_seededlda()`.

    Arguments that are not listed here are those of `textmodel_lda()`.

    Args:
        x: A dfm of whole counts.
        dictionary: Seed words. Compound its phrases with `tokens_compound()` before `dfm()`.
        levels: The levels of keys that are topics, from 1.
        valuetype: "glob", "regex" or "fixed".
        case_insensitive: Ignore case when matching.
        residual: The number of further topics without seeds.
        weight: From 0 to 1, for all keys or for each. A seed starts with its frequency times
            `weight` times 100 in its topic.
        uniform: False divides a seed's weight among the topics that share it, as seededlda did
            until version 1.1.
        old: Give every seed the same start, the number of tokens in `x` times `weight`.
        residual_name: The name of the residual topics, which are numbered if there are several.
            R: `options(seededlda_residual_name = )`.
        allow_unseeded: Fit, as R does, even if none of a topic's seeds occur.
        remove_padding: Leave out the feature "", which counts removed tokens. False gives R's
            numbers, in which it is a seed of every topic, as heavy as all other words together.
        **trim: Options of `dfm_trim()`, which limit the features that can be seeds.

    >>> x = ps.dfm(ps.tokens(["tax tax budget", "war war army"]))
    >>> seeds = ps.dictionary({"economy": "tax*", "defense": "war"})
    >>> ps.textmodel_seededlda(x, seeds, seed=1).theta.round(2)
           economy  defense
    text1     0.88     0.12
    text2     0.12     0.88
    """
    call = Call.of(textmodel_seededlda, locals())
    check_dfm(x)
    check.text("residual_name", residual_name, empty=False)
    check.unused("without residual topics", residual_name=residual_name != "other" and not residual)
    keyed = check_dictionary(dictionary).flat(levels)
    residual = int(residual) if isinstance(residual, bool) else residual  # as older scripts pass it
    labels = _labels(list(keyed), check.integer("residual", residual, 0, MAX_TOPICS), residual_name)
    weights = per_topic("weight", weight, len(keyed), high=1)
    if remove_padding and "" in x.features:
        x = dfm_remove(x, "", valuetype="fixed")

    counts, unmatched = _seed_counts(x, dfm_trim(x, **trim), keyed, valuetype, case_insensitive)
    _report(keyed, unmatched, allow_unseeded)
    seeds = np.zeros((len(labels), len(x.features)))
    if old:
        seeds[: len(keyed)] = (counts > 0) * x.column_sums().sum() * weights[:, None]
    else:
        sharing = 1 if uniform else np.maximum((counts > 0).sum(axis=0), 1)
        seeds[: len(keyed)] = counts / sharing * weights[:, None] * 100

    sampling = Sampling(
        max_iter, auto_iter, alpha, beta, gamma, adjust_alpha, batch_size, seed, rng, verbose
    )
    model = fit(x, labels, sampling, call, seeds=sparse.csr_array(seeds.T))
    return replace(
        model,
        dictionary=dictionary,
        valuetype=valuetype,
        case_insensitive=bool(case_insensitive),
        seeds=pd.DataFrame(seeds, labels, model.phi.columns, copy=False),
        residual=int(residual),
        weight=weights if check.is_vector(weight) else float(weights[0]),
    )


def _labels(keys: list[str], residual: int, name: str) -> list[str]:
    if not keys:
        raise ValueError("the dictionary has no keys at these levels: lower levels")
    others = [name] if residual == 1 else [f"{name}{i + 1}" for i in range(residual)]
    if taken := set(keys) & set(others):
        fix = if_possible(t"pass another {arg('residual_name')}", "rename the dictionary's key")
        raise ValueError(worded(t"{listing(taken)} names a residual topic: {fix}"))
    check.integer("the number of topics", len(keys) + residual, 1, MAX_TOPICS)
    return keys + others


def _seed_counts(
    x: Dfm, eligible: Dfm, keyed: dict[str, list[str]], valuetype: str, case_insensitive: bool
) -> tuple[Floats, set[str]]:
    """Return the frequency of each key's seeds among all features, and the patterns not found."""
    allowed = set(eligible.features)
    totals = x.column_sums() * [feature in allowed for feature in x.features]
    found = find_features(
        x, (p for words in keyed.values() for p in words), valuetype, case_insensitive
    )
    counts = np.zeros((len(keyed), len(x.features)))
    for row, patterns in zip(counts, keyed.values(), strict=True):
        columns = [column for pattern in patterns for column in found[pattern]]
        row[columns] = totals[columns]
    if "" in x.features:  # R selects the seeds with padding, which counts all the other words
        padding = x.features.index("")
        counts[:, padding] += totals.sum() - counts.sum(axis=1)
    return counts, {pattern for pattern, columns in found.items() if not totals[columns].any()}


def _report(keyed: dict[str, list[str]], unmatched: set[str], allow_unseeded: bool) -> None:
    """Refuse topics that have no seed in the dfm, and warn of single seeds that are not there."""
    unseeded = [key for key, patterns in keyed.items() if unmatched.issuperset(patterns)]
    refused = bool(unseeded) and not allow_unseeded
    keys = unseeded if refused else keyed
    missing = list(dict.fromkeys(p for key in keys for p in keyed[key] if p and p in unmatched))
    phrases = [pattern for pattern in missing if " " in pattern]
    compounded = any(" " in p and p not in unmatched for words in keyed.values() for p in words)
    hint = ""
    if phrases and not compounded:
        step = "is a phrase, so call tokens_compound(toks, dictionary) before dfm()"
        hint = worded(t'"{phrases[0]}" {if_possible(step, "never occurs: add seeds")}')
    if refused:
        subject = "topic {} has" if len(unseeded) == 1 else "topics {} have"
        fix = hint or f"add seeds that occur{f' beside {listing(missing)}' if missing else ''}"
        raise ValueError(
            worded(
                t"{subject.format(listing(unseeded))} no seed in the dfm: {fix}, "
                t"or pass {arg('allow_unseeded', True)} to fit without, as R does"
            )
        )
    if missing:
        found = f"{plural(len(missing), 'seed')} matched nothing in the dfm: {listing(missing)}"
        warn(worded(t"{found}. {hint}") if hint else found)
