"""The arguments of `polisemi classify`."""

from enum import StrEnum
from inspect import signature
from pathlib import Path
from typing import Annotated, Any

from typer import BadParameter, Option

from polisemi.cli.inputs import (
    Format,
    FormatOption,
    Language,
    Level,
    MinTermfreq,
    OptionalDictionaryFile,
    OptionalInput,
    OptionalOut,
    Reading,
    Rng,
    Seed,
    Unit,
    UnitOption,
    command,
    language_or_none,
)

_LDA = "Seeded LDA"
_REPORT = "The report"
_DASK = "On Dask"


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
    model: Annotated[
        _Model | None, Option(help="The classifier.", show_default="seededhmm")
    ] = None,
    smooth: Annotated[
        bool, Option("--smooth", help="Watanabe and Zhou's method: Newsmap, smoothed by context.")
    ] = False,
    window: Annotated[int, Option(min=1, help="Sentences on each side, for --smooth.")] = 3,
    embeddings: Annotated[
        str | None,
        Option(metavar="MODEL", help='Sentence embeddings: "default", a name or a folder.'),
    ] = None,
    apply: Annotated[
        Path | None, Option(metavar="FILE", help="Use the model.rds of an earlier run.")
    ] = None,
    unit: UnitOption = Unit.sentences,
    language: Language = "en",
    min_termfreq: MinTermfreq = None,
    level: Level = 1,
    format: FormatOption = Format.csv,
    by: Annotated[
        str | None, Option(metavar="NAME", help="The docvar to compare.", rich_help_panel=_REPORT)
    ] = None,
    time: Annotated[
        str | None, Option(metavar="NAME", help="The docvar of dates.", rich_help_panel=_REPORT)
    ] = None,
    reading: Reading,
    seed: Seed = None,
    residual: Annotated[int, Option(min=0, help="Topics without seeds.", rich_help_panel=_LDA)] = 0,
    max_iter: Annotated[int, Option(min=100, help="Sweeps.", rich_help_panel=_LDA)] = 2000,
    rng: Annotated[Rng, Option(help="The build of R to match.", rich_help_panel=_LDA)] = Rng.gcc,
    allow_unseeded: Annotated[
        bool,
        Option(
            "--allow-unseeded", help="Keep topics whose seeds never occur.", rich_help_panel=_LDA
        ),
    ] = False,
    workers: Annotated[
        int | None, Option(min=1, help="Start this many worker processes.", rich_help_panel=_DASK)
    ] = None,
    worker_memory: Annotated[
        str | None,
        Option(metavar="SIZE", help="The limit for each, such as 2GB.", rich_help_panel=_DASK),
    ] = None,
    scheduler: Annotated[
        str | None, Option(metavar="ADDRESS", help="Or join a cluster.", rich_help_panel=_DASK)
    ] = None,
    partitions: Annotated[
        int | None,
        Option(
            min=1, help="Parts to cut INPUT into.", show_default="by size", rich_help_panel=_DASK
        ),
    ] = None,
) -> None:
    """Give each sentence a topic, learnt from a few seed words for each.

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
        "rng": rng.value,
    }
    if apply:
        defaults = signature(classify).parameters
        given = (options | {"dictionary": dictionary}).items()
        if fixed := [name for name, value in given if value != defaults[name].default]:
            flags = ", ".join(f"--{name.replace('_', '-')}" for name in fixed)
            raise BadParameter(f"a saved model has its own settings: leave out {flags}")
        options = {}
    options |= {"seed": seed, "embeddings": True if embeddings == "default" else embeddings}

    from polisemi.cli.run_classify import Cluster, run

    out = out or Path("polisemi-example")
    splits, cluster = (
        {"by": by, "time": time},
        Cluster(workers, worker_memory, scheduler, partitions),
    )
    run(source, dictionary, apply, out, format, reading, options, splits, cluster)
