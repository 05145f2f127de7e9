"""The work of `polisemi classify`: read, classify, write and sum up."""

from contextlib import AbstractContextManager, nullcontext
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, cast

import pandas as pd

from polisemi._corpus.object import Corpus
from polisemi.cli.inputs import Reading, read_dictionary
from polisemi.cli.outputs import Output
from polisemi.display import printing
from polisemi.interface.messages import NONE_OF_THESE, note, plural
from polisemi.interface.parts import (
    is_partitioned,
    map_partitions,
    reduce_partitions,
    sum_partitions,
)
from polisemi.methods.seeds.classification import Classification, Classifier, count_documents
from polisemi.methods.seeds.classify import classify
from polisemi.models.verbs import predict
from polisemi.objects.generics import as_list
from polisemi.plots.docvars import check_docvars
from polisemi.plots.report.classification import report_classification, report_outline

if TYPE_CHECKING:
    from polisemi.scale.partitioned import Partitioned

_TOPICS_SHOWN = 25
_MOST_GATHERED = 2**28  # bytes of classified text that the driver takes in for a report
_MOST_CHECKED = 10**6  # documents whose docvars it looks at
_EXAMPLE_SEEDS = Path(__file__).parents[1] / "data" / "inaugural_seeds.yml"


class Cluster(NamedTuple):
    """The options that put the work on Dask."""

    workers: int | None
    memory: str | None
    scheduler: str | None
    partitions: int | None

    def open(self) -> AbstractContextManager[Any]:
        """Start or join the cluster, and yield its client. With no cluster, yield None."""
        if not self.workers and self.scheduler is None:
            return nullcontext()
        from polisemi.scale.cluster import joined_cluster, local_cluster

        if self.scheduler is not None:
            return joined_cluster(self.scheduler)
        return local_cluster(cast("int", self.workers), self.memory)


def run(
    source: Path | None,
    seed_file: Path | None,
    model_file: Path | None,
    out: Path,
    tables: list[str],
    reading: Reading,
    options: dict[str, Any],
    splits: dict[str, Any],
    cluster: Cluster,
) -> None:
    """Classify `source`, or the example corpus if there is none, and write the results to `out`."""
    names = [*tables, "report.html", "model.rds", "settings.json"]
    output = Output(out, "classify", names, [source, seed_file, model_file, reading.docvars])
    origin = model_file or seed_file or _EXAMPLE_SEEDS
    saved = _read_classifier(model_file) if model_file else None
    seeds = saved.dictionary if saved else read_dictionary(origin)
    unit = (saved.settings if saved else options)["unit"]
    with cluster.open() as client:
        if client is None:
            texts = reading.corpus(source, unit)
        else:
            texts = _partitioned(source, reading, unit, cluster.partitions)
        _check_splits(texts, splits)

        result = predict(saved, texts, **options) if saved else classify(texts, seeds, **options)
        settings = {
            **reading.settings(source),
            **result.settings,
            "saved_model" if saved else "dictionary": origin.name,
            "seed_words": as_list(seeds),
        }
        if client is not None and "seed" in settings:  # a sampler's draws depend on them
            settings["partitions"] = len(cast("Partitioned", texts).sizes)
        report = partial(_save_report, replace(result, settings=settings), splits)
        scores = [map_partitions(_score_table, result.topics, result.scores) for _ in tables[2:]]
        files = [result.topics, result.terms, *scores, report, result.classifier, settings]
        wrote = output.write(dict(zip(names, files, strict=True)))
        print(_summary(result), wrote, sep="\n\n")


def _partitioned(source: Path | None, reading: Reading, unit: str, count: int | None) -> Any:
    """Let the workers read Parquet. Anything else is read here, and sent to them."""
    from polisemi.scale.create import partition
    from polisemi.scale.parquet import parquet_tables

    fields: dict[str, Any] = {"text_field": reading.text_field, "docid_field": reading.docid_field}
    if not (source and reading == Reading(**fields) and parquet_tables(source)):
        return partition(reading.corpus(source, unit), count)
    return partition(source, count, unique_docnames=unit != "rows", **fields)


def _check_splits(texts: Corpus, splits: dict[str, Any]) -> None:
    """Find out before the long work whether the report can be split by these docvars."""
    if any(name is not None for name in splits.values()):
        samples = map_partitions(_docvars, texts, len(texts) // _MOST_CHECKED + 1)
        check_docvars(reduce_partitions(samples, lambda *both: pd.concat(both)), **splits)


def _docvars(texts: Corpus, step: int) -> pd.DataFrame:
    return texts.documents.variables.iloc[::step]


def _score_table(topics: pd.DataFrame, scores: Any) -> pd.DataFrame:
    places = topics[["doc_id", "segment"]]
    names = {name: f"{name}_score" for name in places}
    return pd.concat([places, scores.set_axis(places.index).rename(columns=names)], axis=1)


def _save_report(result: Classification, splits: dict[str, Any], path: Path) -> None:
    if is_partitioned(result.topics):
        if sum_partitions(_size, result.topics) > _MOST_GATHERED:
            note("The texts are too many for a full report: report.html has topics and seeds only.")
            return report_outline(result).save(path)
        topics, keywords = (
            cast("Partitioned", t).compute() for t in (result.topics, result.keywords)
        )
        result = replace(result, topics=topics, keywords=keywords)
    return report_classification(result, **splits).save(path)


def _size(table: pd.DataFrame) -> int:
    return int(table.memory_usage(deep=True).sum())


def _read_classifier(path: Path) -> Classifier:
    from polisemi.r.files import read_rds

    saved = read_rds(path)
    saved = saved.classifier if isinstance(saved, Classification) else saved
    if not isinstance(saved, Classifier):
        raise ValueError(
            f"{path} holds a {type(saved).__name__}, which does not say how to clean new texts: "
            "give --apply the model.rds that polisemi classify wrote"
        )
    return saved


def _summary(result: Classification) -> str:
    settings, total = result.settings, len(result.topics)
    documents, counts = count_documents(result.topics), result.counts
    shown = counts if len(counts) <= _TOPICS_SHOWN else counts.nlargest(_TOPICS_SHOWN)
    top = result.terms.groupby("topic")["term"].agg(lambda terms: ", ".join(terms[:6]))
    rows = [(str(topic), count, top.get(topic, "")) for topic, count in shown.items()]
    if len(shown) < len(counts):
        rows.append((f"({len(counts) - len(shown)} more)", counts.sum() - shown.sum(), ""))
    if unlabelled := total - counts.sum():
        rows.append((NONE_OF_THESE, unlabelled, ""))
    size = max(len(name) for name, _, _ in rows)
    seed = f", seed {settings['seed']}" if "seed" in settings else ""
    model = settings["model"] + ", smoothed" * bool(settings["smooth"])
    lines = [
        f"Classified {plural(total, settings['unit'][:-1])} of {plural(documents, 'document')} "
        f"({model}{seed}; {plural(len(result.model.data.features), 'word')} "
        f"with a frequency of {settings['min_termfreq']} or more).",
        "",
        *(
            printing.escaped(
                f"  {name:<{size}}  {n:>{len(f'{total:,}')},}  {n / total:>6.1%}  {words}"
            )
            for name, n, words in rows
        ),
    ]
    return "\n".join(lines)
