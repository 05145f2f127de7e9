"""Which findings of Watanabe and Zhou (2020) hold on the two sets of coded sentences.

`python -m benchmarks.seed_study DATA FOLDER` also draws the pictures of docs/seeds.md.
"""

import sys
import warnings
from collections.abc import Iterator
from itertools import batched
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

import polisemi as ps
from benchmarks import cap
from benchmarks.harness import Setup, table

CANDIDATES = Path(__file__).with_name("cap_candidates.yml")
DPI = 110


def run(setup: Setup) -> None:
    study(setup.data)


def study(data: Path, pictures: Path | None = None) -> None:
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", ".*matched nothing")  # "nhs" is only in the manifestos
        sets = cap.load(data)
        results = {name: _experiments(coded) for name, coded in sets.items()}
        figures = pd.DataFrame({name: _figures(sets[name], **results[name]) for name in sets})
    table("The paper's experiments", ["", *sets], figures.reset_index().to_numpy().tolist())
    header = ["texts", "topics", "as it is", "all candidates", "safe by AFE", "safe", "suggestions"]
    rows = (row for name, coded in sets.items() for row in _grown(name, coded))
    with warnings.catch_warnings(action="ignore", category=ps.PolisemiWarning):
        table("The seeded HMM's mean F1, with more seeds", header, rows)
    if pictures:
        first = next(iter(results.values()))
        ps.save_plot(ps.textplot_coverage(first["drawn"]), pictures / "seed-coverage.png", dpi=DPI)
        _draw_un_speeches(data, pictures)


def _draw_un_speeches(data: Path, pictures: Path) -> None:
    speeches = pd.read_parquet(data / "ungdc" / "ungdc.parquet").query("1991 <= year <= 2017")
    seeds = ps.dictionary(file=data / "dictionaries" / "un_topics_watanabe_zhou.yml")
    result = ps.classify(ps.corpus(speeches), seeds, model="newsmap", exhaustive=True)
    ukraine = speeches.query("country == 'UKR' and year == 1993").doc_id.item()
    ps.save_plot(ps.textplot_speech(result.model, ukraine), pictures / "seed-speech.png", dpi=DPI)
    sentences = result.topics.assign(topic=ps.smooth_topics(result.model, type="top").array)
    members = ["CHN", "FRA", "GBR", "RUS", "USA"]
    mosaic = ps.textplot_mosaic(sentences, "country", "year", breaks=2002, select=members)
    ps.save_plot(mosaic, pictures / "seed-mosaic.png", dpi=DPI)


def _experiments(coded: cap.Coded) -> dict[str, Any]:
    given = coded.dfm, coded.tokens, coded.dictionary
    candidates = ps.dictionary(file=CANDIDATES)
    model = ps.textmodel_newsmap(coded.dfm, coded.y)
    return {
        "drawn": ps.experiment_coverage(*given, coded.labels, seed=1),
        "steps": ps.experiment_afe(*given, candidates, coded.labels, seed=1),
        "selection": ps.experiment_selection(*given, candidates, coded.labels),
        "smoothing": ps.experiment_smoothing(model, coded.labels, m=range(1, 8)),
    }


def _figures(
    coded: cap.Coded,
    drawn: pd.DataFrame,
    steps: pd.DataFrame,
    selection: dict[str, pd.DataFrame],
    smoothing: dict[str, pd.DataFrame],
) -> dict[str, Any]:
    by_size, falls = drawn.groupby("size").f1.mean(), steps.f1_change < 0
    overall = smoothing["overall"].set_index("m")
    documents = smoothing["documents"].query("m == 3")
    alone = selection["candidates"]
    figures = {
        **_micro_f1(coded),
        "1: r of coverage and F1": drawn.coverage.corr(drawn.f1),
        **{f"1: F1 with {size} for each topic": by_size[size] for size in (1, 4, 7)},
        "2: r of the changes in AFE and F1": steps.afe_change.corr(steps.f1_change),
        "2: F1 falls, if AFE rises": falls[steps.afe_change > 0].mean(),
        "2: F1 falls, if AFE falls": falls[steps.afe_change < 0].mean(),
        "3: risky candidates": f"{alone.risky.sum()} of {len(alone)}",
        **{f"3: F1, {name}": f1 for name, f1 in selection["sets"].f1.items()},
        "4: F1 before smoothing": overall.raw[3],
        "4: F1 with m = 3": overall.smoothed[3],
        "4: the best m": f"{overall.smoothed.idxmax()} ({overall.smoothed.max():.3f})",
        "4: documents that improve": f"{(documents.change > 0).sum()} of {len(documents)}",
        "4: r of length and gain": documents.sentences.corr(documents.change),
    }
    return {name: v if isinstance(v, str) else f"{v:.3f}" for name, v in figures.items()}


def _micro_f1(coded: cap.Coded) -> dict[str, float]:
    methods = {
        "keywords": ps.keyword_topics(coded.tokens, coded.dictionary),
        "Newsmap": ps.predict(ps.textmodel_newsmap(coded.dfm, coded.y)),
    }
    return {
        f"F1 of {name}": ps.evaluate_topics(topics, coded.labels, resamples=0).overall.estimate[
            "micro_f1"
        ]
        for name, topics in methods.items()
    }


def _grown(name: str, coded: cap.Coded) -> Iterator[list[Any]]:
    """Add candidates and suggestions, unread, to runs of a few topics."""
    more = ps.as_list(ps.dictionary(file=CANDIDATES))
    for size in (1, 3, 20):
        runs = list(map(dict, batched(ps.as_list(coded.dictionary).items(), size, strict=False)))
        figures = [
            _with_more(coded, ps.dictionary(run), {k: more[k] for k in run if k in more})
            for run in runs
        ]
        yield [name, size, *map("{:.3f}".format, np.average(figures, 0, list(map(len, runs))))]


def _with_more(coded: cap.Coded, seeds: ps.Dictionary, more: dict[str, list[str]]) -> list[float]:
    given = coded.dfm, coded.tokens, seeds
    found, suggested = ps.screen_seeds(*given, more), ps.suggest_seeds(*given, lines=0)
    added = found[:0], found, found[found.afe_change <= 0], found[~found.risky], suggested
    hits = (ps.dfm(ps.tokens_lookup(coded.tokens, ps.add_seeds(seeds, rows))) for rows in added)
    return [coded.f1(ps.predict(ps.textmodel_seededhmm(coded.dfm, y))) for y in hits]


if __name__ == "__main__":
    study(*map(Path, sys.argv[1:]))
