"""How often the 95% intervals of shares, effects and evaluations hold the truth.

Each coded set is classified in runs of three topics. Its own codes then fill in many sheets, and
its documents stand for all such documents, from which studies of 10 and 20 are drawn. Every topic
in every group is one figure. Its coverage is counted over 200 samples for corrected shares, 50
for most cases, 13 for corrected effects and 2 for refitting. That takes about 7 minutes.
--thorough draws five times as many, and --only picks cases.
"""

import re
import warnings
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from functools import cache, partial
from itertools import islice
from typing import Any

import numpy as np
import pandas as pd

import polisemi as ps
from benchmarks.harness import Setup, table
from benchmarks.hmm import coded_sets
from polisemi.methods.findings.codes import Codes
from polisemi.methods.findings.evaluation import evaluate_sheet
from polisemi.methods.findings.keys import reading_order
from polisemi.methods.findings.measures import Measure, weights_of
from polisemi.methods.findings.refit import refitted, word_features
from polisemi.methods.findings.regression import ShareRegression
from polisemi.methods.findings.shares import corrected_shares, uncorrected_shares
from polisemi.methods.findings.sheet import draw_units
from polisemi.methods.unit_table import UnitTopics, unit_topics
from polisemi.stats.agreement import agreement_counts, agreement_measures
from polisemi.stats.clustered import summing
from polisemi.stats.coded import topic_measures

_CODES, _LEVEL, _RARE = 400, 0.95, 0.02
_SLIPS = 0.1  # how often a simulated coder takes a topic for none

# The truth, the estimate, its low and high, and its variance under simple random sampling.
type Trial = tuple[Any, Any, Any, Any, Any]


class Study:
    """A classification with the code of every unit, as a column for each topic and for none."""

    def __init__(self, units: UnitTopics, codes: Any) -> None:
        self.units, self.codes, self.rng = units, codes, np.random.default_rng(1)
        self.order, self.documents = reading_order(units.documents), units.documents.id_codes
        self.labels = np.eye(codes.shape[1])[units.topic.cat.codes]
        self.features = cache(partial(word_features, units))
        self.weights = cache(partial(weights_of, units))

    def sheet(self, units: UnitTopics, filled: int = _CODES) -> Codes:
        places, probabilities = draw_units(units, self.order, _CODES, self.rng)
        rows = self.order[places[:filled]]
        return Codes(rows, probabilities[:filled] * filled / _CODES, *[self.codes[rows]] * 2)

    def shares(self, measure: Measure, parts: int = 1, truth: Any = None) -> Trial:
        """Estimate shares in so many equal parts of the corpus."""
        groups = np.arange(len(self.codes)) * parts // len(self.codes)
        found = corrected_shares(measure, measure.codes, groups, parts, _LEVEL)
        weights = summing(groups, parts, measure.weights)
        truth = weights @ (self.codes if truth is None else truth) / weights.sum(axis=1)[:, None]
        truth, count = truth[:, :-1], len(measure.codes.rows)
        variance = truth * (1 - truth) * parts * (1 / count - 1 / len(groups))
        return truth, found["share"], found["low"], found["high"], variance

    def with_codes(self, nth: int) -> Iterator[tuple[str, Any]]:
        """Yield each case that has a sheet, and a function that tries it once."""
        units, codes = self.units, self.sheet(self.units)
        measure = Measure.of(units, "unit", codes)

        def weighted(weight: str) -> Trial:
            return *self.shares(replace(measure, weights=self.weights(weight)))[:4], np.nan

        def of_own_sheet(units: UnitTopics, filled: int = _CODES) -> Trial:
            return self.shares(Measure.of(units, "unit", self.sheet(units, filled)))

        def of_two_coders() -> Trial:
            none, right = np.eye(self.codes.shape[1])[-1], self.codes[codes.rows]
            slips = self.rng.random((2, len(right), 1)) < _SLIPS
            votes = np.where(slips, none, right).sum(axis=0)
            both = Measure.of(units, "unit", replace(codes, votes=votes, counted=votes))
            return self.shares(both, truth=self.codes * (1 - _SLIPS))

        def kappa() -> Trial:
            slips = self.rng.random((2, len(self.codes), 1)) < _SLIPS
            votes = np.where(slips, np.eye(self.codes.shape[1])[-1], self.codes).sum(axis=0)
            truth = agreement_measures(agreement_counts(votes).sum(axis=0))[1]
            found = evaluate_sheet(units, replace(codes, votes=votes[codes.rows]), None, _LEVEL)
            return truth[:-2], *found.agreement[["kappa", "low", "high"]][:-2].to_numpy().T, np.nan

        def refit() -> Trial:
            return self.shares(Measure.of(refitted(units, codes, self.features()), "unit", codes))

        def accuracy() -> Trial:
            found = evaluate_sheet(units, codes, None, _LEVEL).topics
            counts = np.stack([self.codes * self.labels, self.labels, self.codes]).sum(axis=1)
            names = "precision", "recall", "f1"
            figures = [[found[name + end] for name in names] for end in ("", "_low", "_high")]
            return topic_measures(counts), *np.array(figures), np.nan

        yield "corrected shares", partial(self.shares, measure)
        if nth % 4:
            return
        yield "in 4 groups", partial(self.shares, measure, 4)
        yield "in 40 groups, with 10 codes each", partial(self.shares, measure, 40)
        yield "by word", partial(weighted, "word")
        yield "by document", partial(weighted, "document")
        yield "half of the sheet coded", partial(of_own_sheet, units, _CODES // 2)
        yield "50 rows coded", partial(of_own_sheet, units, 50)
        yield "two coders who slip", of_two_coders
        yield "labels without scores", partial(of_own_sheet, replace(units, scores=None))
        if nth % 100 == 0:
            yield "refitted", refit
        yield "precision, recall and F1", accuracy
        yield "kappa of two coders", kappa

    def of_documents(self, count: int, kind: str, spread: float = 0) -> Trial:
        """Draw documents, and estimate shares or the gap between the two halves of the corpus.

        With `spread`, a document's weight is multiplied by e to the power of a normal deviate.
        """
        sizes = np.bincount(self.documents)
        late = np.arange(len(sizes)) >= len(sizes) / 2
        drawn = np.concatenate(
            [self.rng.choice(np.flatnonzero(half), count // 2) for half in (~late, late)]
        )
        rows = np.concatenate([np.flatnonzero(self.documents == d) for d in drawn])
        clusters = np.repeat(range(count), sizes[drawn])
        weights = self.rng.lognormal(sigma=spread, size=count)[clusters]
        outcome = (self.codes if "corrected" in kind else self.labels)[:, :-1]
        measure = Measure([], outcome[rows], weights, "")
        if kind == "shares":
            found = uncorrected_shares(measure, clusters * 0, 1, clusters, _LEVEL)
            parts = 1 / np.bincount(late)[late[self.documents] * 1]
            truth = parts @ outcome / parts.sum()
            return truth, found["share"][0], found["low"][0], found["high"][0], np.nan
        if "corrected" in kind:
            documents = self.units.documents.take(rows)
            topic, scores = (
                x.iloc[rows].reset_index(drop=True) for x in (self.units.topic, self.units.scores)
            )
            units = UnitTopics(documents, topic, scores, self.units.scale)
            places, chances = draw_units(
                units, np.arange(len(rows)), min(_CODES, len(rows)), self.rng
            )
            measure = Measure.of(
                units, "unit", Codes(places, chances, *[self.codes[rows[places]]] * 2)
            )
        design = np.array([[1.0, 0], [1, 1]])
        fit = ShareRegression(measure, design, late[drawn][clusters] * 1, clusters)
        means = np.array([outcome[late[self.documents] == half].mean(axis=0) for half in (0, 1)])
        if "predicted" in kind:
            return means, *fit.shares(design, _LEVEL).values(), np.nan
        found = fit.coefficients(_LEVEL)
        return (
            means[1] - means[0],
            *(found[name][1] for name in ("estimate", "low", "high")),
            np.nan,
        )

    def with_few_documents(self, nth: int) -> Iterator[tuple[str, Any]]:
        """Yield each case in which the documents are a sample."""
        if nth % 4 or self.documents.max() + 1 == len(self.documents):  # bill titles stand alone
            return
        for count in 10, 20:
            trial = partial(self.of_documents, count)
            yield f"uncorrected shares, {count} documents", partial(trial, "shares")
            yield f"the same, {count} very unequal ones", partial(trial, "shares", 1)
            yield f"effects, {count} documents", partial(trial, "effects")
            yield f"effects, {count} very unequal ones", partial(trial, "effects", 1)
            yield f"predicted shares, {count} documents", partial(trial, "predicted")
            if nth % 16 == 0:
                yield f"corrected effects, {count} documents", partial(trial, "corrected")
                yield f"corrected predictions, {count}", partial(trial, "corrected predicted")


def studies(setup: Setup) -> Iterator[Study]:
    for coded in islice(coded_sets(setup.data), 7):  # the others are variants of these
        for result in coded.runs(3):
            topics = list(result.scores)
            golds = [gold.split(";") for gold in coded.frame["gold"]]
            codes = [next((topics.index(t) for t in gold if t in topics), -1) for gold in golds]
            yield Study(unit_topics(result), np.eye(len(topics) + 1)[codes])


def coverage(studies: Any, cases: Any, samples: int, only: str) -> pd.DataFrame:
    """Return a row for each figure of each case."""
    tables = []
    for study in studies:
        trials = defaultdict(list)
        for nth in range(samples):
            study.rng = np.random.default_rng(nth)
            for name, trial in cases(study, nth):
                if re.search(only, name):
                    study.rng = np.random.default_rng([nth, *name.encode()])
                    trials[name].append([x.ravel() for x in np.broadcast_arrays(*trial())])
        for name, found in trials.items():
            truth, estimate, low, high, variance = np.swapaxes(found, 0, 1)
            is_known = ~np.isnan(low + truth)
            is_held = (low - 1e-9 <= truth) & (truth <= high + 1e-9)
            figures = {
                "covered": is_held.sum(axis=0) / is_known.sum(axis=0),
                "by error": variance[0] / ((estimate - truth) ** 2).mean(axis=0),
                "by width": variance[0] * (2 * 1.96 / (high - low).mean(axis=0)) ** 2,
                "is_rare": np.resize(study.codes.mean(axis=0)[:-1] < _RARE, truth.shape[1]),
            }
            if len(found) < 20:
                figures["by error"] = np.nan
            tables.append(pd.DataFrame(figures).assign(case=name))
    return pd.concat(tables).dropna(subset="covered") if tables else pd.DataFrame({"case": []})


def summary(figures: pd.DataFrame) -> Iterator[list[Any]]:
    for name, own in figures.groupby("case", sort=False):
        covered, worth = own["covered"], own[["by error", "by width"]].median()
        shares = covered.mean(), covered[own["is_rare"]].mean(), covered.quantile(0.1)
        worth_text = ["" if np.isnan(x) else f"{x:.2f}" for x in worth]
        yield [name, len(own), *(f"{share:.1%}" for share in shares), *worth_text]


def run(setup: Setup) -> None:
    warnings.simplefilter("ignore", ps.PolisemiWarning)  # a seed may be absent from a set
    np.seterr(all="ignore")  # and a topic from a group
    every, samples = list(studies(setup)), 1000 if setup.thorough else 200
    header = ["case", "figures", "mean", "rare topics", "lowest tenth", "by error", "by width"]
    for title, cases in ("Codes", Study.with_codes), ("Documents", Study.with_few_documents):
        table(f"{title} as a sample", header, summary(coverage(every, cases, samples, setup.only)))
