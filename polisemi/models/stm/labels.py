"""labelTopics(), sageLabels() and findTopic(): the words that describe each topic."""

from collections.abc import Iterable
from typing import Any, Literal

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from polisemi.compute.arrays import Floats, Positions, highest
from polisemi.frames.tables import classed
from polisemi.interface import check
from polisemi.interface.calls import public
from polisemi.interface.messages import note, plural
from polisemi.interface.r_lists import RList, RResult
from polisemi.interface.types import OneOrMore
from polisemi.models.quality import harmonic_rank, shrunk
from polisemi.models.stm.model import StmModel, TopicNumbers, check_stm, topic_numbers

type LabelType = Literal["prob", "frex", "lift", "score"]
type Words = NDArray[np.object_]

_TITLES = {"prob": "Highest Prob", "frex": "FREX", "lift": "Lift", "score": "Score"}
_FAINT = 1e-3  # a smaller kappa does not describe a topic


def commas(words: Iterable[str]) -> str:
    """Join the words of a label, without its blanks."""
    return ", ".join(filter(None, words))


class LabelTopics(RResult):
    """The result of `labelTopics()`: matrices of words with a row for each topic."""

    r_class = ("labelTopics",)
    heading = ""

    def __repr__(self) -> str:
        return self.heading + self._text()

    def _text(self) -> str:
        numbers = [int(number) for number in check.vector(self["topicnums"])]
        if "topics" not in self:
            return "\n".join(
                f"Topic {number} Top Words:\n"
                + "\n".join(f" \t {t}: {commas(self[k][number - 1])} " for k, t in _TITLES.items())
                for number in numbers
            )
        rows = {k: list(map(commas, np.asarray(v))) for k, v in self.items() if k != "topicnums"}
        groups = self["covariate"].index
        lines = ["Topic Words:"]
        lines += [f"Topic {n}: {words} " for n, words in zip(numbers, rows["topics"], strict=True)]
        lines += ["", "Covariate Words:"]
        lines += [
            f"Group {g}: {words} " for g, words in zip(groups, rows["covariate"], strict=True)
        ]
        if "interaction" in rows:
            lines += ["", "Topic-Covariate Interactions:"]
            for i, number in enumerate(numbers):
                own = zip(groups, rows["interaction"][i :: len(numbers)], strict=False)
                lines += [*(f"Topic {number}, Group {g}: {words} " for g, words in own), ""]
        return "\n ".join(lines)


class SageLabels(RResult):
    """The result of `sageLabels()`: matrices of words with a row for each topic."""

    r_class = ("sageLabels",)

    def __repr__(self) -> str:
        def marginal(labels: Any, i: int, indent: str, suffix: str) -> list[str]:
            return [
                f"{indent}Marginal {title}: {commas(labels[key + suffix][i])} "
                for key, title in _TITLES.items()
            ]

        lines = []
        for i in range(int(self["K"])):
            lines += [f"Topic {i + 1}: ", *marginal(self["marginal"], i, " \t ", ""), " "]
            for title, key in ("Topic Kappa", "kappa"), ("Kappa with Baseline", "kappa.m"):
                words = () if self[key] is None else np.asarray(self[key])[i]
                lines.append(f" \t {title}: {commas(words)} ")
            lines.append(" ")
            levels = [] if self["covnames"] is None else check.vector(self["covnames"])
            for level, labels in zip(levels, self["cov.betas"], strict=False):
                lines += [f" \t Covariate {level}: ", *marginal(labels, i, " \t \t ", "labels")]
        return "\n".join(lines)


def top_words(model: StmModel, logbeta: Floats, kind: str, n: int, weight: float = 0.5) -> Words:
    """Return the `n` best words of each row, by one kind of label."""
    counts, scores = model.word_counts, logbeta
    if kind == "frex":
        # In R's order of steps, since rounding decides which shares near 1 are tied.
        top = logbeta.max(axis=0)
        others = np.exp(logbeta - top)
        others[logbeta.argmax(axis=0), np.arange(len(top))] = 0
        shares = np.exp(logbeta - (top + np.log1p(others.sum(axis=0))))
        with np.errstate(divide="ignore"):
            scores = harmonic_rank(logbeta, np.log(shrunk(shares, counts)), weight)
    elif kind == "lift":
        scores = logbeta - (np.log(counts) - np.log(counts.sum()))
    elif kind == "score":
        with np.errstate(invalid="ignore"):
            scores = np.exp(logbeta) * (logbeta - logbeta.mean(axis=0))
    return np.array(model.vocab, dtype=object)[_best(scores, n)]


def _best(scores: Floats, n: int) -> Positions:
    return np.array([highest(row, n) for row in scores])


def kappa_words(model: StmModel, n: int, with_baseline: bool = False) -> Words:
    """Return the words that each topic, each group and each pair of those makes most likely."""
    kappa = model.kappa
    best = _best(kappa + np.asarray(model.beta["kappa"]["m"]) if with_baseline else kappa, n)
    words = np.array(model.vocab, dtype=object)[best]
    return np.where(np.take_along_axis(kappa, best, axis=1) > _FAINT, words, "")


@public
def labelTopics(
    model: StmModel, topics: TopicNumbers = None, n: int = 7, *, frexweight: float = 0.5
) -> LabelTopics:
    """Return the words that describe each topic. R: stm's `labelTopics()`.

    They are the best by "prob", "frex", "lift" and "score", for every topic. With a content
    covariate they are those that the "topics", each "covariate" level and each "interaction" raise.

    Args:
        model: A structural topic model.
        topics: The topics to print, counted from 1. By default all.
        n: How many words to give.
        frexweight: From 0 to 1, the weight of frequency in FREX. The rest goes to exclusivity.

    >>> x = ps.dfm(ps.tokens(["tax tax budget", "war war army", "farm farm wheat"] * 3))
    >>> sorted(ps.labelTopics(ps.stm(x, K=3, verbose=False), n=1).prob[:, 0])
    ['farm', 'tax', 'war']
    """
    numbers, n = topic_numbers(topics, check_stm(model).k), check.integer("n", n, 1)
    weight, logbeta = check.number("frexweight", frexweight, 0, 1), model.logbeta
    if len(logbeta) == 1:
        labels = {kind: top_words(model, logbeta[0], kind, n, weight) for kind in _TITLES}
        return LabelTopics(labels, topicnums=numbers)
    words, k, count = kappa_words(model, n), model.k, len(logbeta)
    groups = classed(pd.DataFrame(words[k : k + count], model.levels), "matrix")
    result = LabelTopics(topics=words[numbers - 1], covariate=groups)
    if len(pairs := words[k + count :]):
        result["interaction"] = np.vstack([part[numbers - 1] for part in np.split(pairs, count)])
    result["topicnums"] = numbers
    return result


@public
def sageLabels(model: StmModel, n: int = 7) -> SageLabels:
    """Return each topic's words overall and in each group. R: stm's `sageLabels()`.

    The first are in "marginal", and those at each level of the content covariate in "cov.betas".

    Args:
        model: A structural topic model.
        n: How many words to give.

    >>> x = ps.dfm(ps.tokens(["tax tax budget", "war war army", "farm farm wheat"] * 3))
    >>> sorted(ps.sageLabels(ps.stm(x, K=3, verbose=False), 1).marginal["prob"][:, 0])
    ['farm', 'tax', 'war']
    """
    n, overall = check.integer("n", n, 1), _marginal(check_stm(model))
    kinds, has_kappa = ("frex", "lift", "score", "prob"), model.beta.get("kappa") is not None
    return SageLabels(
        {
            "marginal": {kind: top_words(model, overall, kind, n) for kind in kinds},
            "kappa": kappa_words(model, n)[: model.k] if has_kappa else None,
            "kappa.m": kappa_words(model, n, True)[: model.k] if has_kappa else None,
            "cov.betas": RList(
                {f"{kind}labels": top_words(model, own, kind, n) for kind in _TITLES}
                for own in model.logbeta
            ),
            "K": model.k,
            "n": n,
            "covnames": model.levels or None,
        }
    )


def _marginal(model: StmModel) -> Floats:
    with np.errstate(divide="ignore"):
        return np.log(model.phi.to_numpy())


@public
def findTopic(
    x: StmModel | SageLabels,
    list: OneOrMore[str],
    *,
    n: int = 20,
    type: LabelType = "prob",
    verbose: bool = True,
) -> Positions:
    """Return the numbers of the topics whose labels have most of some words. R: `findTopic()`.

    Args:
        x: A structural topic model, or its `sageLabels()`.
        list: The words. If no label has any, no number is returned.
        n: How many words a label has.
        type: How they are chosen, as in `labelTopics()`.
        verbose: Say how many of the words were found.

    >>> x = ps.dfm(ps.tokens(["tax tax budget", "war war army", "farm farm wheat"] * 3))
    >>> len(ps.findTopic(ps.stm(x, K=3, verbose=False), "war", n=1, verbose=False))
    1
    """
    if isinstance(x, SageLabels):
        labels = x["marginal"][type]
    else:
        labels = top_words(x, _marginal(check_stm(x, "x")), type, check.integer("n", n, 1))
    counts = np.array([np.isin(check.texts("list", list), row).sum() for row in labels])
    found = np.flatnonzero(counts == max(counts.max(), 1)) + 1
    if verbose:
        note(f"Found {plural(int(counts.max()), 'word')} in {plural(len(found), 'topic')}.")
    return found
