"""How near shrunken positions are to the truth, and how often intervals and turns are right."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial

import numpy as np
import pandas as pd

import polisemi as ps
from benchmarks.harness import Setup, table

HEADER = ["covered", "if independent", "raw error", "shrunken error", "if independent"]
DOCUMENTS = (2, 5, 10, 20)
# Each actor's true shares, and the counts of its documents as actors x documents x themes.
type World = Callable[[np.random.Generator, int], tuple[np.ndarray, np.ndarray]]


def run(setup: Setup) -> None:
    worlds = {"simulated": _simulated, "UN speeches": partial(_drawn, _speeches(setup))}
    table(
        "Coverage of 95% intervals, and root mean squared errors, in 20 samples of every actor",
        ["actors", "documents of each", *HEADER],
        (
            [name, size, *_mean(_trials(world, size))]
            for name, world in worlds.items()
            for size in DOCUMENTS
        ),
    )
    table(
        "Turning points in 49 years of which the first 10 have few documents, 200 times",
        ["shift in a share", "exactly right"],
        ([shift, _turns(shift)] for shift in (0.0, 0.1, 0.2)),
    )


def _statements(counts: np.ndarray, name: str = "country") -> pd.DataFrame:
    owner, document, topic = (
        np.repeat(i.ravel(), counts.ravel()) for i in np.indices(counts.shape)
    )
    topic = pd.Categorical(topic, range(counts.shape[2]))
    return pd.DataFrame({"country": 0, name: owner, "doc_id": document, "topic": topic})


def _documents(rng: np.random.Generator, truth: np.ndarray, size: int) -> np.ndarray:
    """Documents have 15 statements on average, and any two of those correlate by 1/6."""
    shares = np.array([rng.dirichlet(5 * own, size) for own in truth])
    return rng.multinomial(rng.geometric(1 / 15, shares.shape[:2]), shares)


def _simulated(rng: np.random.Generator, size: int) -> tuple[np.ndarray, np.ndarray]:
    truth = rng.dirichlet([3, 2, 1], 100)
    return truth, _documents(rng, truth, size)


def _speeches(setup: Setup) -> list[np.ndarray]:
    """Return the counts in the speeches of 1970-2018 of each fourth state that gave 40 or more."""
    frame = pd.read_parquet(setup.speeches(1970, 2018))
    given = frame["country"].value_counts().sort_index()
    frame = frame[frame["country"].isin(given.index[given >= 40][::4])]
    seeds = ps.dictionary(file=setup.data / "dictionaries" / "un_knowledge.yml")
    units = ps.classify(ps.corpus(frame), seeds).topics
    counts = pd.crosstab([units["country"], units["doc_id"]], units["topic"])
    counts = counts[counts.sum(axis=1) > 0]
    return [own.to_numpy() for _, own in counts.groupby("country", observed=True)]


def _drawn(
    states: list[np.ndarray], rng: np.random.Generator, size: int
) -> tuple[np.ndarray, np.ndarray]:
    """All of a state's speeches are the truth, and some are drawn with replacement."""
    truth = np.array([own.sum(axis=0) / own.sum() for own in states])
    return truth, np.array([rng.choice(own, size) for own in states])


def _trials(world: World, size: int) -> Iterator[list[float]]:
    rng = np.random.default_rng(1)
    for _ in range(20):
        shares, counts = world(rng, size)
        result, truth = ps.spectrum(_statements(counts)), shares.ravel()
        both = result.intervals(), replace(result, documents=None).intervals()
        covered = [((x["lower"] <= truth) & (truth <= x["upper"])).mean() for x in both]
        estimates = both[0]["position"], *(x["shrunken"] for x in both)
        yield covered + [((estimate - truth) ** 2).mean() for estimate in estimates]


def _mean(trials: Iterator[list[float]]) -> list[str]:
    means = np.mean(list(trials), axis=0)
    return [f"{share:.1%}" for share in means[:2]] + [f"{x**0.5:.3f}" for x in means[2:]]


def _turns(shift: float) -> str:
    rng, right = np.random.default_rng(1), 0
    means = np.where(np.arange(49) < 22, 0.4, 0.4 + shift)
    for _ in range(200):
        counts = _documents(rng, np.column_stack([means, 1 - means]), 40)
        counts[:10, 2:] = 0
        turns = ps.spectrum(_statements(counts, "year")).turning_points()
        right += turns.index.tolist() == [22] * (shift > 0)
    return f"{right / 200:.1%}"
