"""classify() on coded units, every one of which is scored, beside keyword matching.

A dictionary is cut into runs of a few topics, and the whole set is classified once for each run.
With --thorough, embeddings, seeded LDA and keyATM are scored too, which takes about 20 minutes.
keyATM is the slowest, so it gets only the runs of a whole dictionary.
"""

import re
import warnings
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import batched
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

import polisemi as ps
from benchmarks import cap
from benchmarks.harness import Setup, table

# Model-written from the names of the two areas, before any scoring.
_AREAS = {
    "Economic": ["econom*", "tax*", "jobs", "industr*", "business*", "unemploy*", "spending"],
    "Social": ["crim*", "police", "famil*", "immigra*", "rights", "equal*", "discriminat*"],
}


@dataclass(frozen=True)
class CodedSet:
    name: str
    frame: pd.DataFrame  # doc_id, text, and gold with ";" between a unit's topics
    seeds: dict[str, list[str]]
    sizes: tuple[int, ...]

    @property
    def corpus(self) -> ps.Corpus:
        return ps.corpus(self.frame[["doc_id", "text"]], unique_docnames=False)

    def coded(self, topic: str) -> Any:
        return np.array([topic in gold.split(";") for gold in self.frame["gold"]])

    def runs(self, size: int, **options: Any) -> list[ps.Classification]:
        parts = map(dict, batched(self.seeds.items(), size, strict=False))
        return [ps.classify(self.corpus, ps.dictionary(p), unit="rows", **options) for p in parts]

    def scored(self, labels: "list[pd.Series[Any]]") -> str:
        """Return the mean F1, and the geometric mean of the factor by which shares are off."""
        pairs = [((t == k).to_numpy(), self.coded(k)) for t in labels for k in t.cat.categories]
        right, given, coded = np.array(
            [[(a & b).sum(), a.sum(), b.sum()] for a, b in pairs if b.any()]
        ).T
        error = np.exp(np.abs(np.log(np.maximum(given, 1) / coded)).mean())
        return f"{np.mean(2 * right / (given + coded)):.3f}, {error:.2f}"


def coded_sets(data: Path) -> Iterator[CodedSet]:
    def words(path: str) -> dict[str, list[str]]:
        return ps.as_list(ps.dictionary(file=data / path))

    def policies(file: str) -> pd.DataFrame:
        frame = pd.read_parquet(data / "cap" / file).rename(columns={"ID": "doc_id"})
        return frame.assign(gold="t" + frame["major"].astype(str))

    def other(name: str) -> pd.DataFrame:
        return pd.read_parquet(data / "coded" / f"{name}.parquet")

    seeds = words("cap/cap_seeds.yml")
    for name, file in cap.SETS.items():
        yield CodedSet(name, policies(file), seeds, (1, 3, 6, 20))
    yield CodedSet(
        "UK immigration", other("uk_immigration"), words("coded/uk_immigration.yml"), (1,)
    )
    for name in ("tv", "boots"):
        aspects = words(f"coded/reviews_{name}.yml")
        yield CodedSet(f"Reviews, {name}", other(f"reviews_{name}"), aspects, (8,))
    yield CodedSet("Bill titles", policies("us_congress_bills.parquet"), seeds, (3, 20))
    yield CodedSet("UK economic and social", other("uk_economic_social"), _AREAS, (2,))
    manifestos, addresses = map(policies, cap.SETS.values())
    yield CodedSet(
        "UK manifestos, two seeds each", manifestos, {k: v[:2] for k, v in seeds.items()}, (3,)
    )
    shuffled = addresses.sample(frac=1, random_state=1).reset_index(drop=True)
    yield CodedSet("State of the Union, shuffled", shuffled, seeds, (3,))


def run(setup: Setup) -> None:
    warnings.simplefilter("ignore", ps.PolisemiWarning)  # a seed may be absent from a set
    sets = [coded for coded in coded_sets(setup.data) if re.search(setup.only, coded.name)]
    header = ["texts", "topics", "keywords", "default", "exhaustive", "Newsmap", "smoothed"]
    header += ["seeded LDA", "with embeddings", "keyATM"] * setup.thorough
    table("F1, share error", header, (row for s in sets for row in _rows(s, setup.thorough)))
    bins = ["below .1", ".1 to .3", ".3 to .5", ".5 to .7", "above .7"]
    table("Mean probability, share coded so", ["texts", *bins], map(_calibration, sets))


def _rows(coded: CodedSet, thorough: bool) -> Iterator[list[Any]]:
    variants: list[dict[str, Any]] = [{"exhaustive": True}, {"model": "newsmap"}, {"smooth": True}]
    if thorough:
        lda = {"model": "seededlda", "seed": 1, "allow_unseeded": True}
        variants += [lda, {"embeddings": ps.embed(coded.corpus)}]
    for size in coded.sizes:
        default = coded.runs(size)
        results = [default, *(coded.runs(size, **options) for options in variants)]
        figures = [coded.scored([result.topics["topic"] for result in runs]) for runs in results]
        figures += [_keyatm(coded) if size >= len(coded.seeds) else ""] if thorough else []
        yield [coded.name, size, coded.scored([result.keywords for result in default]), *figures]


def _keyatm(coded: CodedSet) -> str:
    (result,) = coded.runs(len(coded.seeds), model="keyatm", seed=1)
    return coded.scored([result.topics["topic"]])


def _calibration(coded: CodedSet) -> list[str]:
    """Bin every pair of a unit and a topic by its probability, with runs of three topics."""
    scores = pd.concat([result.scores for result in coded.runs(3)], axis=1)
    truth = np.column_stack(list(map(coded.coded, scores)))
    pairs = pd.DataFrame({"chance": scores.to_numpy().ravel(), "true": truth.ravel()})
    means = pairs.groupby(np.digitize(pairs["chance"], [0.1, 0.3, 0.5, 0.7])).mean()
    return [coded.name, *(f"{a:.2f}, {b:.2f}" for a, b in means.reindex(range(5)).to_numpy())]
