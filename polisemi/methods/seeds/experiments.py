"""The four experiments of Watanabe and Zhou (2020), for any coded sentences."""

from typing import Any, Unpack

import numpy as np
import pandas as pd

from polisemi._dfm.coerce import Matrix
from polisemi._dfm.object import Dfm
from polisemi._tokens.object import Tokens
from polisemi.interface import check
from polisemi.interface.calls import forwards_to, public
from polisemi.interface.progress import progress
from polisemi.interface.types import Groups, OneOrMore, PerDocument
from polisemi.methods.seeds.coverage import SeedOptions, seed_coverage
from polisemi.methods.seeds.hits import Matching, SeedHits
from polisemi.methods.seeds.refit import Bench
from polisemi.methods.seeds.screen import candidate_hits, screened
from polisemi.methods.seeds.smooth import averaged_with_neighbours, scores_of, topics_for
from polisemi.methods.seeds.words import Candidates, warn_of_shared
from polisemi.patterns.dictionary import Dictionary
from polisemi.rng.rstream import Seed, open_stream
from polisemi.stats.coded import Coded, label_column, micro_f1, topic_measures
from polisemi.stats.confusion import Labelling
from polisemi.stats.units import units_of


@public
@forwards_to(seed_coverage, "by")
def experiment_coverage(
    x: Dfm,
    toks: Tokens,
    dictionary: Dictionary,
    labels: PerDocument,
    *,
    sizes: OneOrMore[int] = range(1, 8),
    runs: int = 20,
    seed: Seed = None,
    **options: Unpack[SeedOptions],
) -> pd.DataFrame:
    """Return the coverage, AFE and F1 of Newsmap with seeds drawn at random from each topic.

    This is experiment 1 of Watanabe and Zhou (2020), who find that F1 rises with coverage. The
    columns are size, run, seeds (the number in all), coverage, afe and f1, which is the micro F1
    of `evaluate_topics()`.

    Args:
        x: A dfm of features. Newsmap learns from all its documents, coded or not.
        toks: Tokens of the same documents.
        dictionary: The seeds to draw from.
        labels: A docvar's name, a coded label for each document, or a Series of some by name.
        sizes: How many seeds to draw for each topic. A topic with fewer gives them all.
        runs: How many dictionaries to draw of each size.
        seed: A number or an `RStream`, to repeat the draws. It is kept in `attrs["seed"]`.
        options: `levels`, `valuetype` and `case_insensitive`, as in `tokens_lookup()`.

    >>> toks = ps.tokens(["tax rise", "budget deficit", "war zone", "army base"])
    >>> seeds = ps.dictionary({"economy": ["tax", "budget"], "defense": ["war", "army"]})
    >>> labels = ["economy", "economy", "defense", "defense"]
    >>> runs = ps.experiment_coverage(ps.dfm(toks), toks, seeds, labels, sizes=[1, 2], seed=1)
    >>> runs.groupby("size").coverage.mean().to_dict()
    {1: 0.5, 2: 1.0}
    """
    sizes, runs = check.integers("sizes", sizes, 1), check.integer("runs", runs, 1)
    hits = SeedHits(toks, dictionary, Matching(**options))
    warn_of_shared(hits.seeds)
    bench = Bench(x, hits, labels)
    stream, recorded = open_stream(seed)
    by_topic = [hits.own[hits.topic_of == topic] for topic in range(len(hits.topics))]
    rows = []
    with progress("Drawing dictionaries", len(sizes) * runs) as advance:
        for size in sizes:
            for run in range(1, runs + 1):
                drawn = [seeds[stream.runif(len(seeds)).argsort()[:size]] for seeds in by_topic]
                rows.append({"size": size, "run": run} | bench.fit(np.concatenate(drawn)).figures())
                advance(1)
    return _seeded(pd.DataFrame(rows), recorded)


@public
@forwards_to(seed_coverage, "by")
def experiment_afe(
    x: Dfm,
    toks: Tokens,
    dictionary: Dictionary,
    candidates: Candidates,
    labels: PerDocument,
    *,
    runs: int = 100,
    seed: Seed = None,
    **options: Unpack[SeedOptions],
) -> pd.DataFrame:
    """Return the coverage, AFE and F1 of Newsmap as candidates are added in random order.

    This is experiment 2 of Watanabe and Zhou (2020), who find that F1 falls when AFE rises. A row
    is one step of one run: run, step, topic, seed, seeds, coverage, afe, f1, and the
    coverage_change, afe_change and f1_change that the step made.

    Args:
        x: With `toks`, `labels`, `seed` and the `options`, as in `experiment_coverage()`.
        dictionary: The seeds with which each run starts.
        candidates: The seeds to add, as in `screen_seeds()`.
        runs: How many orders to try.

    >>> toks = ps.tokens(["tax rise", "budget deficit", "war zone", "army base"])
    >>> seeds = ps.dictionary({"economy": "tax", "defense": "war"})
    >>> more = {"economy": "budget", "defense": "army"}
    >>> labels = ["economy", "economy", "defense", "defense"]
    >>> ps.experiment_afe(ps.dfm(toks), toks, seeds, more, labels, runs=1).coverage.tolist()
    [0.75, 1.0]
    """
    runs = check.integer("runs", runs, 1)
    hits = _with_candidates(toks, dictionary, candidates, options)
    bench = Bench(x, hits, labels)
    stream, recorded = open_stream(seed)
    start, rows = bench.fit(hits.own), []
    with progress("Adding seeds", runs * len(hits.candidates)) as advance:
        for run in range(1, runs + 1):
            fit, order = start.copy(), stream.runif(len(hits.candidates)).argsort()
            for step, added in enumerate(hits.candidates[order], start=1):
                topic, pattern = hits.seeds[added]
                place = {"run": run, "step": step, "topic": topic, "seed": pattern}
                rows.append(place | fit.add(added))
                advance(1)
    return _seeded(pd.DataFrame(rows), recorded)


@public
@forwards_to(seed_coverage, "by")
def experiment_selection(
    x: Dfm,
    toks: Tokens,
    dictionary: Dictionary,
    candidates: Candidates,
    labels: PerDocument,
    **options: Unpack[SeedOptions],
) -> dict[str, pd.DataFrame]:
    """Return the F1 of Newsmap with and without the candidates that AFE calls risky.

    This is experiment 3 of Watanabe and Zhou (2020), who do best without them. There are three
    tables. "sets" has the seeds, coverage, afe and f1 of the dictionary alone, the candidates
    alone, and the dictionary with all, the safe and the risky candidates. "topics" has each
    topic's F1 with those five. "candidates" is the table of `screen_seeds(exhaustive=True)`, with
    the coverage_change and f1_change that each candidate makes alone.

    Args:
        x: With `toks`, `labels` and the `options`, as in `experiment_coverage()`.
        dictionary: The seeds that define the topics.
        candidates: More seeds, as in `screen_seeds()`.

    >>> toks = ps.tokens(["tax rise", "budget deficit", "war zone", "army base"])
    >>> seeds = ps.dictionary({"economy": "tax", "defense": "war"})
    >>> more = {"economy": "budget", "defense": "army"}
    >>> labels = ["economy", "economy", "defense", "defense"]
    >>> ps.experiment_selection(ps.dfm(toks), toks, seeds, more, labels)["sets"].seeds.to_dict()
    {'dictionary': 2, 'candidates alone': 2, 'with all': 4, 'with safe': 4, 'with risky': 2}
    """
    hits = _with_candidates(toks, dictionary, candidates, options)
    bench = Bench(x, hits, labels)
    start, changes = bench.fit(hits.own), []
    table = screened(x, hits, None)
    with progress("Adding seeds", len(table)) as advance:
        for added in hits.candidates.tolist():
            changes.append(start.copy().add(added)["f1_change"])
            advance(1)
    risky = table.risky.to_numpy()
    fits = {
        "dictionary": start,
        "candidates alone": bench.fit(hits.candidates),
        "with all": bench.fit(np.append(hits.own, hits.candidates)),
        "with safe": bench.fit(np.append(hits.own, hits.candidates[~risky])),
        "with risky": bench.fit(np.append(hits.own, hits.candidates[risky])),
    }
    by_topic = {name: topic_measures(fit.counts)[2, 0] for name, fit in fits.items()}
    return {
        "sets": pd.DataFrame([fit.figures() for fit in fits.values()], list(fits)),
        "topics": pd.DataFrame(by_topic, hits.topics),
        "candidates": table.assign(f1_change=changes),
    }


@public
def experiment_smoothing(
    x: Labelling | Matrix,
    labels: PerDocument,
    *,
    m: OneOrMore[int] = 3,
    groups: Groups | None = None,
) -> dict[str, pd.DataFrame]:
    """Return the F1 of a model's scores before and after `smooth_topics()`.

    This is experiment 4 of Watanabe and Zhou (2020), who find that smoothing helps, and helps
    long speeches most. There are two tables. "overall" has m, raw, smoothed and change for each
    window. "documents" has them for each coded document too, with its number of sentences.

    Args:
        x: With `groups`, as in `smooth_topics()`.
        labels: A docvar's name, a coded label for each sentence, or a Series of some by name.
        m: One window size, or several.

    >>> scores = pd.DataFrame({"tax": [3, 0, 3], "war": [0, 1, 0]}, index=["a.1", "a.2", "a.3"])
    >>> ps.experiment_smoothing(scores, ["tax", "tax", "tax"], m=1)["documents"].round(2)
      document  sentences  m   raw  smoothed  change
    0        a          3  1  0.67       1.0    0.33
    """
    windows = check.integers("m", m, 0)
    scores, rows = scores_of(x)
    units = units_of(rows, groups)
    coded = Coded.of(label_column(labels, rows), [str(topic) for topic in scores.columns])
    of_row, present = pd.factorize(units.codes[coded.rows])
    names = {"document": units.names[present], "sentences": np.bincount(units.codes)[present]}

    def counts(table: pd.DataFrame) -> Any:
        predicted = np.asarray(topics_for(x, table).cat.codes, dtype=np.int64)
        return coded.counts(predicted[coded.rows], of_row, len(present))

    def compared(window: int, raw: Any, after: Any, **columns: Any) -> pd.DataFrame:
        figures = {"m": window, "raw": micro_f1(raw), "smoothed": micro_f1(after)}
        return pd.DataFrame(columns | figures).assign(change=lambda t: t.smoothed - t.raw)

    raw, overall, by_document = counts(scores), [], []
    for window in windows:
        after = counts(averaged_with_neighbours(scores, units, window))
        overall.append(compared(window, *(c.sum(axis=1, keepdims=True) for c in (raw, after))))
        by_document.append(compared(window, raw, after, **names))
    tables = {"overall": overall, "documents": by_document}
    return {name: pd.concat(parts, ignore_index=True) for name, parts in tables.items()}


def _with_candidates(
    toks: Tokens, dictionary: Dictionary, candidates: Any, options: SeedOptions
) -> SeedHits:
    hits = candidate_hits(toks, dictionary, candidates, Matching(**options))
    if not len(hits.candidates):
        raise ValueError("there are no candidates to try: suggest_seeds() finds some")
    return hits


def _seeded(table: pd.DataFrame, seed: int | None) -> pd.DataFrame:
    table.attrs["seed"] = seed
    return table
