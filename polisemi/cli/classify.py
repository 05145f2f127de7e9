"""`polisemi classify`."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Annotated, Literal

from typer import BadParameter, Option

import polisemi as ps
from polisemi.cli.cluster import Cluster
from polisemi.cli.command import command
from polisemi.cli.inputs import Cleaning, Reading, read_classifier, read_dictionary
from polisemi.cli.options import (
    FormatOption,
    Level,
    OptionalDictionaryFile,
    OptionalInput,
    OptionalOut,
    Rng,
    Seed,
    UnitOption,
    panel,
)
from polisemi.cli.outputs import EXAMPLE_OUT, Output

_EXAMPLE_SEEDS = Path(__file__).parents[1] / "data" / "inaugural_seeds.yml"
_LDA = "Seeded LDA and keyATM"
_lda, _report = panel(_LDA), panel("The report")


@dataclass(frozen=True, kw_only=True)
class _Fitting(Cleaning):
    """The arguments of `classify()` that a saved model brings along."""

    exhaustive: Annotated[
        bool, Option("--exhaustive", help="Assume that every unit has one of the topics.")
    ] = False
    ignore: Annotated[
        list[str] | None,
        Option(metavar="KEY", help="A key whose seeds mark what is not wanted. It may repeat."),
    ] = None
    model: Annotated[
        Literal["seededhmm", "newsmap", "seededlda", "keyatm"] | None,
        Option(help="The classifier.", show_default="seededhmm"),
    ] = None
    smooth: Annotated[
        bool, Option("--smooth", help="Newsmap, smoothed by context as by Watanabe and Zhou.")
    ] = False
    window: Annotated[
        int | None, Option(min=1, help="Sentences on each side, for --smooth.", show_default="3")
    ] = None
    unit: UnitOption = "sentences"
    level: Level = None
    residual: Annotated[int | None, _lda("Topics without seeds.", None, "to make 12", min=0)] = None
    max_iter: Annotated[
        int | None, _lda("Sweeps.", default="2000, or 1500 for keyATM", min=100)
    ] = None
    rng: Annotated[Rng | None, _lda("LDA: the build of R to match.", default="gcc")] = None
    allow_unseeded: Annotated[
        bool,
        Option(
            "--allow-unseeded", help="LDA: keep topics with no seed found.", rich_help_panel=_LDA
        ),
    ] = False


@command
def classify(
    source: OptionalInput = None,
    *,
    dictionary: OptionalDictionaryFile = None,
    out: OptionalOut = None,
    example: Annotated[
        bool, Option("--example", help="Classify the bundled US inaugural addresses.")
    ] = False,
    fitting: _Fitting,
    embeddings: Annotated[
        str | None,
        Option(metavar="MODEL", help='Sentence embeddings: "default", a name or a folder.'),
    ] = None,
    apply: Annotated[
        Path | None,
        Option(metavar="FILE", help="Use the model of an earlier run: its folder or model.rds."),
    ] = None,
    format: FormatOption = "csv",
    scores: Annotated[
        bool, Option("--scores", help="Write every topic's scores in --format, not as Parquet.")
    ] = False,
    by: Annotated[str | None, _report("The groups to compare.", "COLUMN")] = None,
    time: Annotated[str | None, _report("Years or dates.", "COLUMN")] = None,
    reading: Reading,
    seed: Seed = None,
    cluster: Cluster,
) -> None:
    """Find the sentences of each topic, learnt from a few seed words for each.

    Writes topics.csv, terms.csv, scores.parquet, report.html, model.rds and settings.json to DIR.
    """
    if example and source is not None:
        raise BadParameter("give either INPUT or --example, not both")
    needed = {"INPUT": source, "--dictionary": dictionary or apply, "--out": out}
    if not example and (missing := [name for name, value in needed.items() if value is None]):
        raise BadParameter(f"{' and '.join(missing)} must be given, unless you try --example")
    if apply and (fixed := fitting.flags() + ["--dictionary"] * bool(dictionary)):
        raise BadParameter(f"a saved model has its own settings: leave out {', '.join(fixed)}")
    scores_name = "scores" if scores else "scores.parquet"  # which sample and shares need
    names = ["topics", "terms", scores_name, "report.html", "model.rds", "settings.json"]
    inputs = [source, dictionary, apply, reading.docvars, fitting.stopwords]
    output = Output(out or EXAMPLE_OUT, "classify", names, inputs, format)

    from polisemi.cli.summaries import classified
    from polisemi.methods.seeds.classification import score_table
    from polisemi.plots.report.classification import check_splits

    origin = apply or dictionary or _EXAMPLE_SEEDS
    saved = read_classifier(apply) if apply else None
    seeds = saved.dictionary if saved else read_dictionary(origin)
    vectors = True if embeddings == "default" else embeddings
    with cluster.texts(source, reading, saved.settings["unit"] if saved else fitting.unit) as texts:
        check_splits(texts, by=by, time=time)
        if saved:
            result = ps.predict(saved, texts, seed=seed, embeddings=vectors)
        else:
            result = ps.classify(texts, seeds, seed=seed, embeddings=vectors, **fitting.arguments())
        settings = reading.settings(source) | result.settings
        settings["saved_model" if saved else "dictionary"] = origin.name
        settings["seed_words"] = ps.as_list(seeds)
        if cluster.given() and "seed" in settings:  # a sampler's draws depend on them
            settings["partitions"] = len(texts.sizes)
        shown = replace(result, settings=settings)
        files = {
            "topics": result.topics,
            "terms": result.terms,
            scores_name: score_table(result),
            "report.html": lambda path: ps.report_classification(shown, by=by, time=time).save(
                path
            ),
            "model.rds": result.classifier,
            "settings.json": settings,
        }
        wrote = output.write(files)
        print(classified(result), wrote, sep="\n\n")
