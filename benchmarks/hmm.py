"""The seeded HMM on coded sentences: accuracy and calibration."""

import warnings
from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

import polisemi as ps
from benchmarks import cap
from benchmarks.harness import Setup, table

_DRAWS = 10


def run(setup: Setup) -> None:
    warnings.simplefilter("ignore", ps.PolisemiWarning)  # a small dictionary may miss a topic
    sets = cap.load(setup.data)
    seeds = next(iter(sets.values())).dictionary
    frames = {name: pd.read_parquet(setup.data / "cap" / file) for name, file in cap.SETS.items()}
    for name, frame in frames.items():
        order = np.random.default_rng(1).permutation(len(frame))
        sets[f"{name}, shuffled"] = cap.coded(frame.iloc[order].reset_index(drop=True), seeds)
    bills = pd.read_parquet(setup.data / "cap" / "us_congress_bills.parquet")
    sets["Bill titles"] = cap.coded(bills.rename(columns={"ID": "doc_id"}), seeds)

    header = ["texts", "Newsmap", "smoothed", "HMM", "stickiness", "mean probability", "error"]
    table("Accuracy and calibration", header, (_scores(*item) for item in sets.items()))
    header = ["texts", "topics", "seeds for each", "smoothed", "HMM", "least lead"]
    table(f"Means of {_DRAWS} smaller dictionaries", header, _subsets(frames, seeds))
    header = ["texts", "of the texts", "of the features", "mean probability", "error"]
    table("Accuracy with embeddings", header, (_embedded(name, sets[name]) for name in frames))


def _fitted(coded: cap.Coded) -> tuple[float, float, Any]:
    """Return the accuracy of Newsmap, plain and smoothed, and the HMM."""
    newsmap = ps.textmodel_newsmap(coded.dfm, y := coded.y)
    plain, smooth = ps.predict(newsmap), ps.smooth_topics(newsmap, type="top")
    return coded.accuracy(plain), coded.accuracy(smooth), ps.textmodel_seededhmm(coded.dfm, y)


def _shown(*shares: float) -> list[str]:
    return [f"{share:.3f}" for share in shares]


def _scores(name: str, coded: cap.Coded) -> list[Any]:
    plain, smooth, model = _fitted(coded)
    accuracies = _shown(plain, smooth, coded.accuracy(ps.predict(model)))
    return [name, *accuracies, model.stickiness, *_calibration(coded, model)]


def _calibration(coded: cap.Coded, model: Any) -> list[str]:
    """Return the top topic's mean probability, and the expected calibration error in ten bins."""
    topic, chance = ps.predict(model, confidence=True).values()
    known = coded.labels.notna() & topic.notna()
    excess = (chance - (topic.astype(object) == coded.labels.astype(object)))[known]
    gaps = excess.groupby(chance[known] // 0.1).sum().abs()
    return _shown(chance[known].mean(), gaps.sum() / known.sum())


def _subsets(frames: dict[str, pd.DataFrame], seeds: ps.Dictionary) -> Iterator[list[Any]]:
    rng, words = np.random.default_rng(2), ps.as_list(seeds)
    for name, frame in frames.items():
        for k, size in (20, 4), (20, 3), (20, 2), (20, 1), (6, 4), (3, 4), (2, 4):
            pairs = []
            for _ in range(_DRAWS):
                keys = rng.permutation(list(words))[:k].tolist()
                drawn = {key: rng.permutation(words[key])[:size].tolist() for key in keys}
                _, smooth, model = _fitted(coded := cap.coded(frame, ps.dictionary(drawn)))
                pairs.append((smooth, coded.accuracy(ps.predict(model))))
            yield [name, k, size, *_shown(*np.mean(pairs, axis=0), np.diff(pairs).min())]


def _embedded(name: str, coded: cap.Coded) -> list[str]:
    models = [
        ps.textmodel_seededhmm(coded.dfm, coded.y, embeddings=True, texts=texts)
        for texts in (coded.corpus, None)
    ]
    accuracies = _shown(*(coded.accuracy(ps.predict(model)) for model in models))
    return [name, *accuracies, *_calibration(coded, models[0])]
