"""The section "Models": LDA, stm and keyATM."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

import polisemi as ps
from polisemi.models.keyatm.covariates import design_of
from polisemi.models.keyatm.refit import refit
from polisemi.models.stm.em import fitted
from polisemi.r.scripts.deliberate.case import Case, Rule
from polisemi.r.scripts.deliberate.matrices import has_fractions
from polisemi.rng.rstream import RStream

_SAMPLING = "textmodel_lda textmodel_seededlda textmodel_seqlda perplexity divergence"
_AS_R_SAMPLES: dict[str, Any] = {
    "batch_size": 1,
    "valuetype": "glob",
    "case_insensitive": True,
    "allow_unseeded": True,
    "remove_padding": False,
}


def _samples_like_r(c: Case) -> bool:
    found = c.again(**{k: v for k, v in _AS_R_SAMPLES.items() if k in c.translation.parameters})
    if isinstance(found, ps.LdaModel):  # R keeps the arguments that it ignored
        ignored = "batch_size", "valuetype", "case_insensitive"
        found = replace(found, **{key: getattr(c.theirs, key) for key in ignored})
    return c.is_rs(found)


def has_chaotic_start(c: Case) -> bool:
    """Tell whether stm() left R's start here, as it found that rounding would decide it."""
    if not (isinstance(c.ours, ps.StmModel) and isinstance(c.theirs, ps.StmModel)):
        return False
    asked, used = (x.settings["init"].get("recoverEG") for x in (c.theirs, c.ours))
    is_alike = c.theirs.vocab == c.ours.vocab and c.theirs.theta.shape == c.ours.theta.shape
    return c.calls("stm") and is_alike and bool(asked) and not used and c["model"] is None


def _start_was_solved(c: Case) -> bool:
    return has_chaotic_start(c) and c.like_r(control={**(c["control"] or {}), "recoverEG": True})


def _rows_in_groups(c: Case) -> bool:
    ours, stream = c.ours, RStream(c.ours.seed)
    return c["ngroups"] > 1 and c.is_rs(
        fitted(ours.counts(), ours.settings, ours.call, stream, c["model"], mixes_rows=True)
    )


def _zeros_are_identical(c: Case) -> bool:
    """Tell whether R's sum has only the pairs of topics that give every word a chance."""
    phi = c.first.phi if c["select"] is None else c.first.phi.loc[np.atleast_1d(c["select"])]
    whole = phi.index[(phi > 0).all(axis=1)].tolist()
    if len(whole) == len(phi):
        return False
    floor = c["min_size"] ** 2 * c["regularize"]
    return c.like_r(select=whole) if len(whole) > 1 else c.is_rs(floor)


def _large_covariates(c: Case) -> object:
    theirs, ours = map(ps.covariates_get, (c.theirs, c.ours))
    changed = theirs.loc[:, ~np.isclose(theirs, ours).all(axis=0)]
    is_large = ((changed**2).mean() > 10**2) | (changed.abs().max() > 300)
    scaled = (changed - changed.mean()) / changed.std()
    return is_large.any() and is_large.all() and np.allclose(scaled, ours[changed.columns])


def _alpha_beyond_r(c: Case) -> bool:
    """Tell whether the chain, with R's own covariates, tried an alpha that R cannot handle."""
    is_alike = np.allclose(ps.covariates_get(c.theirs), ps.covariates_get(c.ours))
    return is_alike and "Rounding in R" in "".join(refit(c.theirs, ps.compare, c.first).causes)


def _never_occurs(c: Case) -> bool:
    lists = c["keywords"].values() if hasattr(c["keywords"], "values") else c["keywords"]
    words = {word for own in lists for word in np.atleast_1d(own).tolist()}
    return c.r_fails("key must be not be") and not words <= {*c.ours.vocab}


def _joined_at_breaks(c: Case) -> bool:
    theirs, ours = c.theirs["wd_names"], c.ours["wd_names"]
    return {word for joined in theirs for word in joined.split()} == {*ours} != {*theirs}


def _stratum_lacks_a_topic(c: Case) -> bool:
    pairs = [(own["phi"], c.ours.phi[name]["phi"]) for name, own in c.theirs["phi"].items()]
    return any(r.isna().all(axis=1).any() for r, _ in pairs) and all(
        c.equal(r.fillna(ours), ours) for r, ours in pairs
    )


def _own_mean_and_spread(c: Case) -> bool:
    used, new = ps.covariates_get(c.first), design_of(c.first, c["newdata"], True)
    scaled = used.columns[np.isclose(used.mean(), 0) & np.isclose(used.std(), 1)]
    new[scaled] = (new[scaled] - new[scaled].mean()) / new[scaled].std()
    return bool(c["transform"]) and c.like_r(newdata=new, transform=False)


def _first_draws(c: Case) -> bool:
    settings, iterations = c.first.kept_values["model_settings"], c.first.values_iter["used_iter"]
    burnt = np.sum(iterations <= (max(iterations) // 2 if c["burn_in"] is None else c["burn_in"]))
    draws = settings["PG_params"]
    later = draws | {
        key: [None] * burnt + list(draws[key]) for key in ("Lambda_list", "Sigma_list")
    }
    kept = c.first.kept_values | {"model_settings": settings | {"PG_params": later}}
    return c.like_r(replace(c.first, kept_values=kept))


def _new_vocabulary(c: Case) -> bool:
    is_new = list(c.theirs["vocab"]) == list(c.first["vocab"]) != c.ours["vocab"]
    return is_new and c.is_rs(c.ours | {"vocab": c.theirs["vocab"]})


RULES: list[Rule] = [
    ("Chaotic start in stm", "stm", _start_was_solved),
    ("Groups in stm", "stm", _rows_in_groups),
    ("Shared seeds", "textmodel_seededlda", lambda c: c.r_fails("unused argument (uniform")),
    ("Divergence with zeros", "divergence", _zeros_are_identical),
    (
        "Perplexity of one topic",
        "perplexity",
        lambda c: c.first.k == 1 and c.r_fails("at least two dimensions"),
    ),
    (
        "Seed patterns",
        "textmodel_seededlda",
        lambda c: (c["valuetype"], c["case_insensitive"]) != ("glob", True) and _samples_like_r(c),
    ),
    (
        "Topics without seeds",
        "textmodel_seededlda",
        lambda c: c.we_refuse("allow_unseeded") and _samples_like_r(c),
    ),
    (
        "Padding as a seed",
        "textmodel_seededlda",
        lambda c: "" in c.first.features and _samples_like_r(c),
    ),
    ("Batches on one thread", _SAMPLING, lambda c: c["batch_size"] < 1 and _samples_like_r(c)),
    ("Fractional counts", _SAMPLING, has_fractions),
    ("A keyword that never occurs", "keyATM", _never_occurs),
    (
        "An empty topic in keyATM",
        "keyATM weightedLDA",
        lambda c: np.size(c.theirs.topic_counts) < c.ours.k and c.theirs.vocab == c.ours.vocab,
    ),
    ("Large covariates in keyATM", "keyATM weightedLDA", _large_covariates),
    ("Large covariates in keyATM", "keyATM weightedLDA", _alpha_beyond_r),
    (
        "Skipped states in keyATM",
        "keyATM weightedLDA",
        lambda c: (
            len({*c.theirs.values_iter["R_iter_last"]})
            < len({*c.ours.values_iter["R_iter_last"]})
            == c["model_settings"]["num_states"]
        ),
    ),
    ("Line breaks in keyATM's texts", "keyATM_read", _joined_at_breaks),
    (
        "Lift in a weighted LDA",
        "top_words",
        lambda c: (
            c["measure"] == "lift"
            and c.like_r(
                replace(c.first, word_counts=pd.Series([*c.first.word_counts], c.first.vocab))
            )
        ),
    ),
    ("A topic that a stratum lacks", "by_strata_TopicWord", _stratum_lacks_a_topic),
    ("New covariates of keyATM", "predict", _own_mean_and_spread),
    ("Burn-in with Pólya-Gamma", "predict by_strata_DocTopic", _first_draws),
    (
        "keyATM's TopicID",
        "predict",
        lambda c: c.first.k >= 10 and c.is_rs(c.ours.assign(TopicID=range(1, c.first.k + 1))),
    ),
    (
        "Labels of some topics",
        "labelTopics",
        lambda c: (
            c["topics"] is not None
            and c.equal(
                *({**x, "interaction": np.shape(x["interaction"])} for x in (c.theirs, c.ours))
            )
        ),
    ),
    ("Weight of exclusivity", "selectModel manyTopics", lambda c: c.like_r(frexw=0.7)),
    ("Aligned vocabulary", "alignCorpus", _new_vocabulary),
]
