"""How well each scaling method recovers crowd-coded positions, and how often intervals hold.

The texts are the economic, social and immigration sentences of UK manifestos, as coded for Benoit,
Conway, Lauderdale, Laver and Mikhaylov (2016). A manifesto's true position is the mean of its
sentences' scores. Sheets are filled in from those scores, 200 times for each case, or with
--thorough 1,000 times. --only picks tables: methods, sheets or documents.
"""

import re
import warnings
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

import polisemi as ps
from benchmarks.harness import Setup, table
from polisemi.methods.findings.keys import reading_order
from polisemi.methods.findings.measures import groups_of, weights_of
from polisemi.methods.findings.sheet import draw_evenly
from polisemi.methods.positions.anchors import as_patterns, seed_matches, seed_scores
from polisemi.methods.positions.groups import corrected, uncorrected
from polisemi.methods.positions.scores import Scores, guessed, predictors
from polisemi.methods.unit_positions import unit_positions

_LEVEL = 0.95
# Two lists for each dimension, of the upper pole's words and then the lower's. A language model
# wrote them once, before any of them was scored.
_SEEDS = {
    "economic": (
        (
            "tax_cut* enterprise competition market* choice private incentive* deregulat* "
            "privatis* business*",
            "poverty inequality fair* public_services union* workers unemploy* redistribut* "
            "welfare invest*",
        ),
        (
            "entrepreneur* profit* ownership bureaucra* burden* waste* taxpayer* inflation "
            "shareholder* red_tape",
            "poor* minimum_wage justice equal* pension* nationalis* low_paid need* protect* "
            "community",
        ),
    ),
    "social": (
        (
            "crime police prison* tough* punish* marriage tradition* discipline criminal* "
            "offender*",
            "rights equality discriminat* libert* freedom* minorit* diversity gay women "
            "rehabilitat*",
        ),
        (
            "order sentenc* family families security terroris* victim* nation* yob* strong*",
            "human_rights tolerance racial racism equal open* disab* lesbian* privacy democra*",
        ),
    ),
    "immigration": (
        (
            "illegal* deport* control* limit* stop* border* cap bogus mass uncontrolled",
            "refugee* welcom* rights fair* contribut* persecution protect* diversity humane "
            "sanctuary",
        ),
        (
            "restrict* reduc* expel* remov* abuse* foreign* halt tough* overcrowd* criminal*",
            "asylum support* citizenship amnesty respect* benefit* safe* famil* children integrat*",
        ),
    ),
}
_REFERENCES = {  # from the lowest to the highest
    "economic": ["Lab_1992", "LD_1992", "Con_1992"],
    "social": ["LD_1992", "Lab_1992", "Con_1992"],
    "immigration": ["Greens_2010", "Lab_2010", "BNP_2010"],
}


def coded_sets(setup: Setup) -> dict[str, pd.DataFrame]:
    both = pd.read_parquet(setup.data / "coded/uk_economic_social.parquet")
    third = pd.read_parquet(setup.data / "coded/uk_immigration.parquet")
    every = pd.concat([both, third]).dropna(subset="position").rename(columns={"position": "crowd"})
    return {name: every[every["gold"] == name.title()].reset_index(drop=True) for name in _SEEDS}


def texts_of(coded: pd.DataFrame) -> ps.Corpus:
    return ps.corpus(coded.drop(columns=["gold", "crowd"]), unique_docnames=False)


def poles_of(name: str, nth: int) -> dict[str, list[str]]:
    upper, lower = ([w.replace("_", " ") for w in words.split()] for words in _SEEDS[name][nth])
    return {"upper": upper, "lower": lower}


def learnt(texts: ps.Corpus, poles: dict[str, list[str]]) -> Any:
    """Add to the seeds' count what all words say of it, as learnt from the other documents.

    Of the variants that were tried on the economic sentences, this was best with both lists.
    """
    seeds = seed_scores(poles, None)
    prepared = ps.prepare_texts(texts, as_patterns(seeds), unit="rows", min_termfreq=2)
    counts, matches = ps.dfm_group(prepared.dfm).to_pandas(), seed_matches(seeds, prepared)
    polarity = matches.index.to_series().map(seeds).groupby(matches.to_numpy()).mean()
    rates, usual = counts.div(counts.sum(axis=1), axis=0), counts.sum() / counts.sum().sum()
    seeded = _standard(rates @ (polarity / np.sqrt(counts.sum())).fillna(0))
    profiles = (rates - rates.mean()) / np.sqrt(usual)
    alike = profiles @ profiles.T
    return seeded + _standard(alike @ seeded - np.diag(alike) * seeded)


def _standard(x: Any) -> Any:
    return (x - x.mean()) / x.std()


def methods(name: str, coded: pd.DataFrame) -> Iterator[tuple[str, float]]:
    texts, truth = texts_of(coded), coded.groupby("doc_id")["crowd"].mean()
    known = truth[_REFERENCES[name]]

    def scaled(*model: Any, **options: Any) -> float:
        documents = ps.scale_texts(texts, *model, **options).documents
        return truth.corr(documents.set_index("doc_id")["position"])

    whole = ps.dfm_group(ps.prepare_texts(texts, unit="rows").dfm)
    yield "wordfish", abs(scaled("wordfish"))
    yield (
        "correspondence analysis",
        abs(truth.corr(ps.textmodel_ca(whole).coordinates().iloc[:, 0])),
    )
    yield "wordscores", scaled(reference=known)
    ends = {known.index[0]: "a", known.index[-1]: "b"}
    affinity = ps.textmodel_affinity(whole, [ends.get(doc) for doc in ps.docnames(whole)])
    yield "affinity", abs(truth.corr(affinity.positions()["position"].drop(known.index)))
    if name == "economic":  # the other texts lack these words
        yield "LSS, stock ideology seeds", scaled("lss", seeds=ps.seedwords("ideology"))
    for nth in 0, 1:
        poles = poles_of(name, nth)
        yield f"LSS, seed list {nth + 1}", scaled("lss", seeds=poles)
        yield f"counts, seed list {nth + 1}", scaled("counts", seeds=poles)
        yield f"counts and learnt words, seed list {nth + 1}", truth.corr(learnt(texts, poles))


def sheets(coded: pd.DataFrame, samples: int) -> Iterator[tuple[str, list[str]]]:
    """Correct wordfish, which here is little better than no model."""
    x = unit_positions(ps.scale_texts(texts_of(coded)))
    units, crowd, rng = x.units, coded["crowd"].to_numpy(), np.random.default_rng(1)
    features, order = predictors(x), reading_order(units.documents)
    weights, everyone = weights_of(units, "document"), np.ones(len(crowd))
    some = rng.random(len(crowd)) < np.where(crowd > 0, 0.6, 0.8)  # not at random
    cases = {
        "400 codes": (400, everyone, ["doc_id", "party", "year"]),
        "100 codes": (100, everyone, ["doc_id"]),
        "400 codes, over a quarter of them none": (400, some * 1.0, ["doc_id"]),
    }
    for case, (filled, placed, splits) in cases.items():
        groups, trials = {by: groups_of(units, by, ())[0] for by in splits}, defaultdict(list)
        for _ in range(samples):
            places, chances = draw_evenly(everyone.astype(int) - 1, units, order, 400, rng)
            rows = order[places[:filled]]
            scores = Scores(rows, chances[:filled] * filled / 400, placed[rows], crowd[rows])
            guesses = guessed(x, scores, features)
            for by, own in groups.items():
                found = corrected(scores, guesses, weights, own, _LEVEL)
                counted = weights * placed
                truth = np.bincount(own, counted * crowd) / np.bincount(own, counted)
                trials[by].append(pd.DataFrame(found).assign(truth=truth))
        for by, own in trials.items():
            r = np.array([trial["position"].corr(trial["truth"]) for trial in own])
            every = pd.concat(own).dropna(subset="low")
            held = every["truth"].between(every["low"], every["high"]).groupby(level=0).mean()
            reach = (every["high"] - every["position"]).median()
            figures = [f"{r.mean():.3f}", f"{np.quantile(r, 0.1):.2f}", f"{reach:.2f}"]
            yield f"{case}, by {by}", [*figures, f"{held.mean():.1%}", f"{held.min():.1%}"]


def documents(setup: Setup, samples: int) -> Iterator[list[str]]:
    """Draw groups of a few UN speeches, whose positions are those from a fit to all of them."""
    years = [("year", "in", [2015, 2016, 2017])]
    speeches = pd.read_parquet(setup.data / "ungdc/ungdc.parquet", filters=years)
    texts = ps.corpus(speeches[["doc_id", "text"]])
    poles = {"upper": ["terror*", "secur*", "war*"], "lower": ["develop*", "poverty", "climate"]}
    rng = np.random.default_rng(1)
    for name, seeds in ("wordfish", None), ("counts", poles):
        every = ps.scale_texts(texts, seeds=seeds, unit="documents").documents["position"].dropna()
        covered = []
        for size in 2, 3, 5, 10, 20:
            drawn = rng.choice(every.to_numpy(), size * samples)
            each = np.arange(len(drawn))
            found = uncorrected(drawn, np.ones(len(drawn)), each // size, each, _LEVEL)
            covered.append(
                np.mean((found["low"] <= every.mean()) & (every.mean() <= found["high"]))
            )
        yield [name, *(f"{share:.1%}" for share in covered)]


def run(setup: Setup) -> None:
    warnings.simplefilter("ignore", ps.PolisemiWarning)  # a seed may be absent from a set
    sets, samples = coded_sets(setup), 1000 if setup.thorough else 200
    if re.search(setup.only, "methods"):
        found = pd.DataFrame({name: dict(methods(name, coded)) for name, coded in sets.items()})
        table("Correlation with the crowd", ["method", *sets], found.reset_index().values.tolist())
    if re.search(setup.only, "sheets"):
        header = ["case", "correlation", "lowest tenth", "half-width", "covered", "worst group"]
        for name in "economic", "social":
            table(name, header, ([case, *rest] for case, rest in sheets(sets[name], samples)))
    if re.search(setup.only, "documents"):
        header = ["documents in a group", "2", "3", "5", "10", "20"]
        table("Coverage without a sheet", header, documents(setup, 20 * samples))
