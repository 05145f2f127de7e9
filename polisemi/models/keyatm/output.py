"""What a finished run reports, as R's keyATM_output has it."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from polisemi.compute.arrays import Floats, Positions
from polisemi.interface.r_lists import RList
from polisemi.models.keyatm.model import R_VERSION, KeyatmModel
from polisemi.models.keyatm.run import Run
from polisemi.models.keyatm.start import keyword_numbers


def output(run: Run, keep: Sequence[str]) -> KeyatmModel:
    """Return the model of a run's last draw, with those of its `FIELDS` that are to be kept."""
    text, keyword_k = run.text, len(run.keywords)
    label = "Other" if keyword_k else "Topic"
    names = [*run.keywords, *(f"{label}_{i + 1}" for i in range(run.no_keyword_topics))]
    topic_counts, word_counts = np.bincount(run.topics, minlength=run.k), np.bincount(text.words)
    keywords, pi = keyword_numbers(run.keywords, text.vocab), None
    tokens = run.topics, text.words, run.switched
    phi, share = topic_words(*tokens, keywords, run.priors, run.k, word_counts)
    if keyword_k:
        pi = pd.DataFrame(
            {"Topic": np.arange(run.k) + 1, "count": topic_counts, "Proportion": share * 100}
        )
    sizes: dict[str, Any] = {"keyword_k": keyword_k, "no_keyword_topics": run.no_keyword_topics}
    fields = {
        "model": run.model,
        "data": text.data,
        "theta": pd.DataFrame(_theta(run, run.document_tokens(run.topics), -1)),
        "phi": pd.DataFrame(phi, names, text.vocab),
        "topic_counts": topic_counts,
        "word_counts": word_counts if keyword_k else pd.Series(word_counts, text.vocab, np.float64),
        "doc_lens": np.diff(text.starts),
        "priors": run.priors,
        "options": run.options,
        "keywords_raw": run.keywords,
        "model_fit": pd.DataFrame(
            np.array(run.model_fit), columns=["Iteration", "Log Likelihood", "Perplexity"]
        ),
        "pi": pi,
        "values_iter": _values_iter(run),
        "information": {"version_keyATM": R_VERSION},
        "kept_values": _kept_values(run, keep),
    }
    return KeyatmModel.from_fields(fields | (sizes if keyword_k else {"number_of_topics": run.k}))


def topic_words(
    topics: Positions,
    words: Positions,
    switched: Any,
    keywords: list[Positions],
    priors: dict[str, Any],
    k: int,
    totals: Positions,
) -> tuple[Floats, Floats]:
    """Return phi for these tokens, and the part of each topic that its keywords' own source has."""

    def shares(chosen: Any, prior: Any) -> Floats:
        cells = topics[chosen] * len(totals) + words[chosen]
        counts = np.bincount(cells, minlength=k * len(totals)).reshape(k, -1) + prior
        return np.asarray(counts / counts.sum(axis=1, keepdims=True))

    phi, share = shares(switched == 0, priors["beta"] * (totals > 0)), np.zeros(k)
    if not keywords:
        return phi, share
    gamma, keyed = priors["gamma"], np.bincount(topics, switched, k)
    weights = gamma.sum(axis=1) + np.bincount(topics, minlength=k)
    np.divide(gamma[:, 0] + keyed, weights, share, where=gamma[:, 0] > 0)
    prior = np.zeros(len(totals))  # R smooths a topic's keywords with those of all topics
    prior[np.concatenate(keywords)] = priors["beta_s"]
    return phi * (1 - share[:, None]) + shares(switched == 1, prior) * share[:, None], share


def _theta(run: Run, tokens: Floats, draw: int) -> Floats:
    """Return the expected shares of documents that have these tokens, under a stored draw."""
    stored, settings = run.stored, run.settings
    if run.model == "covariates":
        design = np.asarray(settings["covariates_data_use"])
        alpha = np.exp(np.einsum("dc,kc->dk", design, stored["Lambda_iter"][draw]))
    elif run.model == "dynamic":  # where R gives every topic the alpha of the first
        states = np.array(stored["R_iter"][draw], np.int64, ndmin=1)[settings["time_index"] - 1]
        alpha = np.asarray(stored["alpha_iter"][draw])[states, :1]
    else:
        alpha = stored["alpha_iter"][draw] if "alpha_iter" in stored else run.priors["alpha"]
    weights = np.asarray(tokens + alpha)
    return np.asarray(weights / weights.sum(axis=1, keepdims=True))


def _values_iter(run: Run) -> dict[str, Any]:
    stored, values = run.stored, dict[str, Any]()
    if run.options["store_theta"]:
        values["theta_iter"] = RList(_theta(run, n, i) for i, n in enumerate(stored["Z_tables"]))
    used = values["used_iter"] = np.array(run.used_iter, np.int64)
    if "alpha_iter" in stored:
        alpha = np.array(stored["alpha_iter"], np.float64).reshape(len(used), -1, run.k)
        if run.model == "dynamic":
            draw, topic, state = np.indices(alpha.swapaxes(1, 2).shape).reshape(3, -1)
            columns = {"State": state + 1}
        else:
            topic, draw, state = np.indices((run.k, len(used), 1)).reshape(3, -1)
            columns = {}
        columns |= {"Iteration": used[draw], "Topic": topic + 1, "alpha": alpha[draw, state, topic]}
        values["alpha_iter"] = pd.DataFrame(columns)
    if run.model == "dynamic":
        values["time_index"] = run.settings["time_index"]
    if "pi_vectors" in stored:
        values["pi_iter"] = stored["pi_vectors"]
    if run.model == "covariates":
        values["Lambda_iter"] = stored["Lambda_iter"]
    if run.model == "dynamic":
        values["R_iter_last"] = stored["R_iter"][-1] + 1
    return values


def _kept_values(run: Run, keep: Sequence[str]) -> dict[str, Any]:
    always = {"covariates": ["model_settings", "stored_values"], "dynamic": ["model_settings"]}
    kept = {"doc_index_used": run.stored["doc_index"]}
    kept |= {name: run.part(name) for name in [*always.get(run.model, []), *keep]}
    if "model" in kept:
        kept["model"] = run.variant
    if "stored_values" in kept:
        kept["stored_values"].pop("Z_tables", None)  # which theta_iter stands for
    return kept
