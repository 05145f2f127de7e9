"""The Middle East study of Miller, Zhitomirsky-Geffet and Mitrani, from text, over five seeds.

    python examples/middle_east.py DATA [--pictures FOLDER]

DATA has ungdc/ungdc.parquet, the UN General Debate corpus of Jankin, Baturo and Dasandi. The
numbers of topics and the second stage's alpha are the paper's. The authors gave their subtopics
titles by reading them. Here fixed, model-written word lists do that alike for every seed.
"""

import argparse
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pandas as pd
from scipy.optimize import linear_sum_assignment

import polisemi as ps

SEEDS = (1, 2, 3, 4, 5)
TOPICS, SUBTOPICS, ALPHA = 17, 12, 0.084
SAMPLE = 20_000  # passages for the first stage, which only has to find the Middle East
PERIODS = {"1970-1991": (1970, 1991), "1992-2018": (1992, 2018), "1970-2018": (1970, 2018)}
EARLY, LATE, _ = PERIODS

MIDDLE_EAST = ["israel", "palestinian", "arab", "middle", "lebanon"]
TITLES = {
    "IP peace": "palestinians israelis two-state negotiations process agreements sides quartet",
    "IP conflict": (
        "occupation occupied zionist settlements aggression jerusalem racist expansionist"
    ),
    "ME peace": "settlement lasting comprehensive durable withdrawal conference boundaries parties",
    "ME conflict": "war tension crisis threat explosive dangerous escalation conflict",
}
LOCAL, REGIONAL = ["IP peace", "IP conflict"], ["ME peace", "ME conflict"]
WEST, EAST = ["USA", "GBR"], ["RUS", "CHN"]  # the corpus files the Soviet Union under RUS


def passages(speeches: Path) -> ps.Dfm:
    """Return the word counts of the speeches' paragraph-sized passages."""
    frame = pd.read_parquet(speeches, filters=[("year", ">=", 1970), ("year", "<=", 2018)])
    return (
        ps.corpus_passages(ps.corpus(frame))
        .pipe(ps.tokens, remove_punct=True, remove_numbers=True, remove_symbols=True)
        .pipe(ps.tokens_remove, ps.stopwords("en", "smart"), min_nchar=3)
        .pipe(ps.dfm)
        .pipe(ps.dfm_trim, min_termfreq=20)
    )


def first_stage(x: ps.Dfm, seed: int) -> ps.LdaModel:
    """Return the general topics of a sample, applied to all passages."""
    sample = ps.dfm_sample(x, min(SAMPLE, len(x)), seed=seed)
    fitted = ps.textmodel_lda(sample, TOPICS, alpha=1 / TOPICS, max_iter=200, seed=seed)
    return ps.textmodel_lda(x, model=fitted, max_iter=100, batch_size=0.01, seed=seed)


def middle_east(phi: pd.DataFrame) -> Any:
    """Return the topic that uses the region's names most."""
    return phi[MIDDLE_EAST].sum(axis=1).idxmax()


def second_stage(first: ps.LdaModel, seed: int, seeded: bool = False) -> ps.LdaModel:
    """Return the subtopics of the Middle East. If `seeded`, four start from the titles' words."""
    options: dict[str, Any] = {"k": SUBTOPICS}
    if seeded:
        words = ps.dictionary({title: words.split() for title, words in TITLES.items()})
        options = {"dictionary": words, "residual": SUBTOPICS - len(TITLES)}
    options |= {"alpha": ALPHA, "max_iter": 300, "min_termfreq": 5, "seed": seed}
    return ps.subtopics(first, middle_east(first.phi), **options)


def titled(model: ps.LdaModel) -> dict[str, str]:
    """Give each title a subtopic of its own, so that they hold most of the titles' words."""
    if model.dictionary is not None:
        return {title: title for title in TITLES}
    held = model.words.div(model.words.sum(axis=1), axis=0)
    scores = pd.DataFrame({t: held.reindex(words.split()).mean() for t, words in TITLES.items()})
    _, best = linear_sum_assignment(scores.T, maximize=True)
    return dict(zip(TITLES, scores.index[best], strict=True))


def spectra(model: ps.LdaModel) -> Iterator[ps.Spectrum]:
    """Yield the paper's three spectra: local, regional, and of all four themes."""
    subtopic = titled(model)
    for titles in (LOCAL, REGIONAL, TITLES):
        yield ps.spectrum(model, themes={t: subtopic[t] for t in titles}, period=PERIODS)


def highlighted(four: ps.Spectrum) -> dict[str, list[str]]:
    """Return the paper's groups of states."""
    groups = {
        "Israel, Palestine": ["ISR", "PSE"],
        "P5": [*WEST, "FRA", *EAST],
        "Other G7": ["CAN", "DEU", "ITA", "JPN"],
    }
    activity = four.during("1970-2018").counts.sum(axis=1)
    others = activity.drop([state for group in groups.values() for state in group])
    return groups | {"15 most active": others.nlargest(15).index.tolist()}


def findings(model: ps.LdaModel) -> dict[str, str]:
    """Measure each of the paper's claims, in the early period and then in the late one."""
    local, regional, four = spectra(model)
    peace = local.positions["IP peace"].unstack()
    turns = local.turning_points()["IP peace"]
    states = [state for group in highlighted(four).values() for state in group]
    israel = four.proximity(actors=states).xs("ISR", level="actor").drop(columns="ISR")

    def both(values: "pd.Series[float]", form: str = ".2f") -> str:
        return f"{values[EARLY]:{form}} → {values[LATE]:{form}}"

    return {
        "local peace": both(local.overall.xs("IP peace", level="theme")),
        "turns": ", ".join(f"{year}{'+' if rise > 0 else '-'}" for year, rise in turns.items()),
        "regional peace": both(regional.overall.xs("ME peace", level="theme")),
        "west less east": both(peace[WEST].mean(axis=1) - peace[EAST].mean(axis=1)),
        "Israel-US cosine": both(israel["USA"]),
        "rank of US": both(israel.rank(axis=1, ascending=False)["USA"], ".0f"),
    }


def draw(model: ps.LdaModel, folder: Path) -> None:
    """Save the paper's Figures 2 to 4."""
    local, _, four = spectra(model)
    shown = {"groups": highlighted(four), "period": [EARLY, LATE]}
    charts = {
        "trend": ps.textplot_spectrum_trend(four),
        "positions": ps.textplot_spectrum(local, **shown),
        "proximity": ps.textplot_spectrum_proximity(four, **shown),
    }
    folder.mkdir(parents=True, exist_ok=True)
    for name, chart in charts.items():
        ps.save_plot(chart, folder / f"spectrum-{name}.png", dpi=110)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("data", type=Path, help="the folder that has ungdc/ungdc.parquet")
    parser.add_argument("--pictures", type=Path, help="a folder for the first seed's figures")
    args = parser.parse_args()
    if not (speeches := args.data / "ungdc" / "ungdc.parquet").is_file():
        parser.error(f"{speeches} does not exist")

    x, rows = passages(speeches), {}
    for seed in SEEDS:
        first = first_stage(x, seed)
        for kind in ("unseeded", "seeded"):
            model = second_stage(first, seed, seeded=kind == "seeded")
            print(f"\nSeed {seed}, {kind}: {len(model.data):,} of {len(x):,} passages")
            for title, subtopic in titled(model).items():
                print(f"  {title:<12}", *ps.terms(model)[subtopic], flush=True)
            rows[kind, seed] = findings(model)
            if args.pictures and len(rows) == 1:
                draw(model, args.pictures)
    print(f"\n{EARLY} → {LATE}\n{pd.DataFrame(rows).T.sort_index().to_string()}")


if __name__ == "__main__":
    main()
