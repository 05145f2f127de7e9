"""How near shrunken positions are to the truth, and how often intervals and turns are right."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from scipy import stats

import polisemi as ps
from benchmarks.harness import Setup, table
from examples import middle_east as study
from polisemi.methods.spectrum.shrinkage import shrink
from polisemi.methods.spectrum.turns import turning_points

LEVELS = (0.8, 0.95)
HEADER = ["raw error", "shrunken error", *(f"in {level:.0%} interval" for level in LEVELS)]
WORLDS = {
    "200 actors, Dirichlet(3, 2)": lambda rng: rng.dirichlet([3, 2], 200),
    "200 actors, Dirichlet(1, 2, 3, 0.5)": lambda rng: rng.dirichlet([1, 2, 3, 0.5], 200),
    "10 actors, Dirichlet(3, 2)": lambda rng: rng.dirichlet([3, 2], 10),
    "two blocs, Dirichlet(8, 2) and (2, 8)": lambda rng: np.concatenate(
        [rng.dirichlet([8, 2], 100), rng.dirichlet([2, 8], 100)]
    ),
}


def run(setup: Setup) -> None:
    table(
        "Simulated actors with 5 statements on average, 500 times: root mean squared error",
        ["truth", *HEADER],
        ([name, *_mean(_simulated(world))] for name, world in WORLDS.items()),
    )
    table(
        "Turning points in 49 years of 200 statements, with noise between years, 1,000 times",
        ["shift in a share", "exactly right"],
        ([shift, _turns(shift)] for shift in (0.0, 0.1, 0.2)),
    )
    x = study.passages(setup.speeches(1970, 2018))
    *_, four = study.spectra(study.second_stage(study.first_stage(x, 1), x, 1))
    table(
        "The Middle East's four themes: one random half against the other, 100 times",
        ["period", "halves of", *HEADER],
        (
            [period, unit, *_mean(_halves(four.during(period), unit))]
            for period in (study.EARLY, study.LATE)
            for unit in ("passages", "speeches")
        ),
    )


def _mean(trials: Iterator[list[float]]) -> list[str]:
    raw, shrunken, *covered = np.mean(list(trials), axis=0)
    return [f"{raw**0.5:.3f}", f"{shrunken**0.5:.3f}", *(f"{share:.1%}" for share in covered)]


def _errors(counts: np.ndarray, shrunken: np.ndarray, truth: np.ndarray) -> list[float]:
    raw = counts / counts.sum(axis=1, keepdims=True)
    return [np.mean((estimate - truth) ** 2) for estimate in (raw, shrunken)]


def _simulated(world: Any) -> Iterator[list[float]]:
    rng = np.random.default_rng(1)
    for _ in range(500):
        truth = world(rng)
        counts = rng.multinomial(rng.geometric(1 / 5, len(truth)), truth)
        fit = shrink(counts)
        covered = [np.mean((lo <= truth) & (truth <= hi)) for lo, hi in map(fit.bounds, LEVELS)]
        yield _errors(counts, fit.shares, truth) + covered


def _halves(whole: ps.Spectrum, unit: str) -> Iterator[list[float]]:
    rng, rows = np.random.default_rng(1), whole.statements()
    speeches = rows.groupby(["country", "year"]).ngroup().to_numpy()
    units = speeches if unit == "speeches" else np.arange(len(rows))
    for _ in range(100):
        picked = (rng.random(units.max() + 1) < 0.5)[units]
        seen, held = (
            ps.spectrum(rows, topic="theme", subset=half).counts for half in (picked, ~picked)
        )
        fit, both = shrink(seen.to_numpy()), seen.index.isin(held.index)
        other = held.loc[seen.index[both]].to_numpy()
        sizes = other.sum(axis=1, keepdims=True)
        # The other half is a sample too, so it is placed in the counts that the interval
        # predicts. A random point within its step keeps whole numbers from flattering that.
        predicted = stats.betabinom(sizes, *(shape[both] for shape in fit.betas()))
        places = predicted.cdf(other) - rng.random(other.shape) * predicted.pmf(other)
        covered = [np.mean(abs(places - 0.5) <= level / 2) for level in LEVELS]
        yield _errors(seen.to_numpy()[both], fit.shares[both], other / sizes) + covered


def _turns(shift: float) -> str:
    rng, right = np.random.default_rng(1), 0
    means = np.where(np.arange(49) < 22, 0.4, 0.4 + shift)
    for _ in range(1000):
        first = rng.binomial(200, rng.normal(means, 0.04))
        right += turning_points(np.column_stack([first, 200 - first]), 3) == [22] * (shift > 0)
    return f"{right / 1000:.1%}"
