"""The arguments of `polisemi classify`."""

from enum import StrEnum
from inspect import signature
from pathlib import Path
from typing import Annotated, Any

from typer import BadParameter, Option

from polisemi.cli.advice import flag
from polisemi.cli.command import command
from polisemi.cli.inputs import Reading
from polisemi.cli.options import (
    Format,
    FormatOption,
    Language,
    Level,
    MinTermfreq,
    OptionalDictionaryFile,
    OptionalInput,
    OptionalOut,
    Rng,
    Seed,
    Unit,
    UnitOption,
    language_or_none,
    panel,
)
from polisemi.cli.outputs import EXAMPLE_OUT

_LDA = "Seeded LDA"
_lda, _report, _dask = map(panel, [_LDA, "The report", "On Dask"])


class _Model(StrEnum):
    seededhmm = "seededhmm"
    newsmap = "newsmap"
    seededlda = "seededlda"


@command
def classify(
    source: OptionalInput = None,
    *,
    dictionary: OptionalDictionaryFile = None,
    out: OptionalOut = None,
    example: Annotated[
        bool, Option("--example", help="Classify the bundled US inaugural addresses.")
    ] = False,
    exhaustive: Annotated[
        bool, Option("--exhaustive", help="Assume that every unit has one of the topics.")
    ] = False,
    ignore: Annotated[
        list[str] | None,
        Option(metavar="KEY", help="A key whose seeds mark what is not wanted. It may repeat."),
    ] = None,
    model: Annotated[
        _Model | None, Option(help="The classifier.", show_default="seededhmm")
    ] = None,
    smooth: Annotated[
        bool, Option("--smooth", help="Newsmap, smoothed by context as by Watanabe and Zhou.")
    ] = False,
    window: Annotated[
        int | None, Option(min=1, help="Sentences on each side, for --smooth.", show_default="3")
    ] = None,
    embeddings: Annotated[
        str | None,
        Option(metavar="MODEL", help='Sentence embeddings: "default", a name or a folder.'),
    ] = None,
    apply: Annotated[
        Path | None, Option(metavar="FILE", help="Use the model.rds of an earlier run.")
    ] = None,
    unit: UnitOption = Unit.sentences,
    language: Language = "auto",
    min_termfreq: MinTermfreq = None,
    level: Level = None,
    format: FormatOption = Format.csv,
    scores: Annotated[
        bool, Option("--scores", help="Also write each unit's score for every topic.")
    ] = False,
    by: Annotated[str | None, _report("The docvar to compare.", "NAME")] = None,
    time: Annotated[str | None, _report("The docvar of dates.", "NAME")] = None,
    reading: Reading,
    seed: Seed = None,
    residual: Annotated[
        int | None, _lda("Topics without seeds.", default="to make 12", min=0)
    ] = None,
    max_iter: Annotated[int | None, _lda("Sweeps.", default="2000", min=100)] = None,
    rng: Annotated[Rng | None, _lda("The build of R to match.", default="gcc")] = None,
    allow_unseeded: Annotated[
        bool,
        Option(
            "--allow-unseeded", help="Keep topics whose seeds never occur.", rich_help_panel=_LDA
        ),
    ] = False,
    workers: Annotated[int | None, _dask("Start this many worker processes.", min=1)] = None,
    worker_memory: Annotated[str | None, _dask("The limit for each, such as 2GB.", "SIZE")] = None,
    scheduler: Annotated[str | None, _dask("Or join a cluster.", "ADDRESS")] = None,
    partitions: Annotated[
        int | None, _dask("Parts to cut INPUT into.", default="by size", min=1)
    ] = None,
) -> None:
    """Find the sentences of each topic, learnt from a few seed words for each.

    Writes topics.csv, terms.csv, report.html, model.rds and settings.json to DIR.
    """
    if example and source is not None:
        raise BadParameter("give either INPUT or --example, not both")
    needed = {"INPUT": source, "--dictionary": dictionary or apply, "--out": out}
    if not example and (missing := [name for name, value in needed.items() if value is None]):
        raise BadParameter(f"{' and '.join(missing)} must be given, unless you try --example")
    if workers and scheduler is not None:
        raise BadParameter("give either --workers or --scheduler, not both")
    if worker_memory is not None and not workers:
        raise BadParameter("--worker-memory limits the workers of --workers: give that too")
    if partitions and not workers and scheduler is None:
        raise BadParameter("--partitions needs --workers or --scheduler")
    options: dict[str, Any] = {
        "exhaustive": exhaustive,
        "ignore": ignore or None,
        "model": model and model.value,
        "smooth": smooth,
        "window": window,
        "unit": unit.value,
        "language": language_or_none(language),
        "min_termfreq": min_termfreq,
        "level": level,
        "residual": residual,
        "max_iter": max_iter,
        "allow_unseeded": allow_unseeded,
        "rng": rng and rng.value,
    }
    if apply:
        defaults = signature(classify).parameters
        given = (options | {"dictionary": dictionary}).items()
        if fixed := [name for name, value in given if value != defaults[name].default]:
            flags = ", ".join(map(flag, fixed))
            raise BadParameter(f"a saved model has its own settings: leave out {flags}")
        options = {}
    options |= {"seed": seed, "embeddings": True if embeddings == "default" else embeddings}

    from polisemi.cli.run_classify import Cluster, run

    splits = {"by": by, "time": time}
    cluster = Cluster(workers, worker_memory, scheduler, partitions)
    tables = [f"{name}.{format}" for name in ("topics", "terms", *["scores"] * scores)]
    run(source, dictionary, apply, out or EXAMPLE_OUT, tables, reading, options, splits, cluster)
