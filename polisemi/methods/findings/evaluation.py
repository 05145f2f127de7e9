"""evaluate_topics(), which weights a validation sheet for the way in which it was drawn."""

from collections.abc import Hashable, Iterable
from typing import Any, cast

import numpy as np
import pandas as pd

from polisemi.compute.arrays import Floats
from polisemi.interface import check
from polisemi.interface.calls import public
from polisemi.methods.findings.codes import Codes, Sheets, is_sheet, read_codes, topic_names
from polisemi.methods.unit_table import HasTopics, UnitTopics, unit_topics
from polisemi.rng.rstream import Seed, is_chosen
from polisemi.stats import sampled
from polisemi.stats.agreement import agreement_counts, agreement_measures
from polisemi.stats.coded import overall_measures, topic_measures
from polisemi.stats.confusion import codes_of
from polisemi.stats.evaluation import NO_ANSWER, Evaluation, evaluate_labels, tables_of_figures


@public
def evaluate_topics(
    x: HasTopics | Iterable[Hashable],
    y: Iterable[Hashable] | Sheets,
    *,
    dictionary: Iterable[str] | None = None,
    keywords: Iterable[Hashable] | None = None,
    groups: Iterable[Hashable] | None = None,
    resamples: int = 1000,
    level: float = 0.95,
    seed: Seed = None,
) -> Evaluation:
    """Return precision, recall and F1 against coded labels, with intervals, as an `Evaluation`.

    These are the measures of Watanabe and Zhou (2020). Every coded row counts, unlike in R's
    `accuracy()`. A topic that is missed lowers recall, and one that is given to a row coded "none",
    or with any other label, lowers precision. A row with no coded label counts nowhere.
    Macro averages are over the topics that were coded.

    With a validation sheet, each unit is weighted by its chance of being coded, and the intervals
    are for the figures that coding every unit would give. With other labels, they are for all such
    documents: percentiles from resampling whole documents, of which there must be several.

    Args:
        x: Predicted topics, or a model, a classification or a table of units that has them.
        y: Coded labels, in the same order. If both are Series with names, they are paired by
            name, and `y` may be a sample. Or a sheet from `validation_sheet()`, or a list of the
            coders' copies, for which `x` must be more than a vector.
        dictionary: The dictionary, or a list of its topics. Any other label then counts as none.
            Without it, such a label is a topic that was missed. A warning names them either way.
        keywords: The topics that `keyword_topics()` gives the rows of `x`, to score beside them.
        groups: The document of each row of `x`. By default names such as "speech.1" tell it, on
            `x` or else on `y`. Without such names each row is a document.
        resamples: How many times to resample, or 0 for no intervals.
        level: The confidence level.
        seed: A number or an `RStream`, to repeat the intervals.

    >>> result = ps.evaluate_topics(["war", "tax", "tax", None], ["war", "war", "tax", "tax"])
    >>> result.confusion
         tax  war  (none)
    tax    1    0       1
    war    1    1       0
    >>> result.overall.estimate[["accuracy", "micro_precision"]].round(2).tolist()
    [0.5, 0.67]
    """
    level = check.number("level", level, 0, 1)
    if not is_sheet(y):
        return evaluate_labels(x, y, dictionary, keywords, groups, resamples, level, seed)
    check.unused(
        "with a validation sheet",
        dictionary=dictionary is not None,
        groups=groups is not None,
        resamples=resamples != 1000,
        seed=is_chosen(seed),
    )
    units = unit_topics(cast("HasTopics", x))
    return evaluate_sheet(units, read_codes(units, cast("Sheets", y)), keywords, level)


def evaluate_sheet(units: UnitTopics, codes: Codes, keywords: Any, level: float) -> Evaluation:
    """Score the coded units, each of which stands for those that were not drawn."""
    topics, probabilities = topic_names(units), codes.probabilities
    one = np.eye(len(topics) + 1)
    guessed = one[units.topic.cat.codes.to_numpy()[codes.rows]]
    counts = _counts(codes.shares, guessed)

    # What the sample may lack: for each topic a hit, a false alarm and a miss.
    none = np.broadcast_to(one[-1], one.shape)
    given, other = (sampled.unseen(probabilities, x)[:, None, None] for x in (guessed, 1 - guessed))
    kinds = [given * _counts(one, one), (given * _counts(none, one))[:-1]]
    lacking = np.concatenate([*kinds, (other * _counts(one, none))[:-1]])

    def measured(measures: Any) -> Floats:
        def of_each(totals: Floats) -> Floats:
            return np.asarray(measures(totals.swapaxes(0, 1)).swapaxes(0, 1))

        return sampled.measured(of_each, counts, probabilities, lacking, level).swapaxes(0, 1)

    weights = 1 / probabilities * len(units.topic) / (1 / probabilities).sum()
    totals, baseline = np.tensordot(weights, counts, 1)[:, None], None
    if keywords is not None:
        matched = codes_of(units.documents.column("keywords", keywords), topics)[codes.rows]
        baseline = np.tensordot(weights, _counts(codes.shares, one[matched]), 1)[:, None]
    overall, by_topic = tables_of_figures(
        topics, totals, measured(overall_measures), measured(topic_measures), baseline
    )
    by_topic.insert(0, "codes", (codes.counted[:, :-1] > 0).sum(axis=0))
    cells = ((codes.shares.T * weights) @ guessed).round().astype(int)
    return Evaluation(
        overall=overall,
        topics=by_topic,
        confusion=pd.DataFrame(cells, [*topics, NO_ANSWER], [*topics, NO_ANSWER]),
        documents=len(np.unique(units.documents.id_codes[codes.rows])),
        level=level,
        seed=None,
        codes=len(codes.rows),
        agreement=_agreement(codes, topics, level),
    )


def _counts(coded: Floats, guessed: Floats) -> Floats:
    """Return right, predicted and coded (second axis) for each unit and topic."""
    return np.stack([coded * guessed, guessed, coded], axis=1)


def _agreement(codes: Codes, topics: list[str], level: float) -> pd.DataFrame | None:
    if not (is_shared := codes.votes.sum(axis=1) > 1).any():
        return None
    votes, probabilities = codes.votes[is_shared], codes.probabilities[is_shared]
    # Coders are compared in all units, of which those that several coded are a smaller sample.
    probabilities = probabilities * is_shared.mean()
    one = np.eye(len(topics) + 1)
    sizes = sampled.unseen(probabilities, np.sign(votes))[:, None, None]
    lacking = np.concatenate([sizes * agreement_counts(x) for x in (2 * one, one + one[-1])])

    def measures(totals: Floats) -> Floats:
        observed, kappa = agreement_measures(totals)
        return np.stack([observed, (kappa + 1) / 2], axis=1)  # which then lies from 0 to 1

    found = sampled.measured(measures, agreement_counts(votes), probabilities, lacking, level)
    kappa, low, high = found[:, 1] * 2 - 1
    table = pd.DataFrame(
        {"agreement": found[0, 0], "kappa": kappa, "low": low, "high": high},
        [*topics, NO_ANSWER, "(all)"],
    )
    table.insert(0, "codes", [*(votes > 0).sum(axis=0), len(votes)])
    return table
