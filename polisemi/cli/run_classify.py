"""The work of `polisemi classify`: read, classify, write and sum up."""

from dataclasses import replace
from pathlib import Path
from typing import Any

from polisemi._corpus.object import Corpus
from polisemi.cli.inputs import Format, Reading, read_dictionary
from polisemi.cli.outputs import check_out, write_results
from polisemi.core import printing
from polisemi.core.generics import as_list
from polisemi.core.messages import plural
from polisemi.methods.seeds.classification import Classification, Classifier
from polisemi.methods.seeds.classify import classify
from polisemi.models.base import predict
from polisemi.plots.docvars import check_docvars
from polisemi.plots.report.classification import report_classification
from polisemi.r.files import read_rds

_TOPICS_SHOWN = 25
_EXAMPLE_SEEDS = Path(__file__).parents[1] / "data" / "inaugural_seeds.yml"


def run(
    source: Path | None,
    seed_file: Path | None,
    model_file: Path | None,
    out: Path,
    format: Format,
    reading: Reading,
    options: dict[str, Any],
    splits: dict[str, Any],
) -> None:
    """Classify `source`, or the example corpus if there is none, and write the results to `out`."""
    names = [f"topics.{format}", f"terms.{format}", "report.html", "model.rds", "settings.json"]
    check_out(out, names, [source, seed_file, model_file, reading.docvars])
    origin = model_file or seed_file or _EXAMPLE_SEEDS
    saved = _read_classifier(model_file) if model_file else None
    seeds = saved.dictionary if saved else read_dictionary(origin)
    unit = (saved.settings if saved else options)["unit"]
    texts = reading.corpus(source, segments=unit == "rows") if source else _example()
    check_docvars(texts.documents.variables, **splits)

    result = predict(saved, texts, **options) if saved else classify(texts, seeds, **options)
    settings = {
        **(reading.settings(source) if source else {"input": "data_corpus_inaugural"}),
        **result.settings,
        "saved_model" if saved else "dictionary": origin.name,
        "seed_words": as_list(seeds),
    }
    report = report_classification(replace(result, settings=settings), **splits).html
    files = [result.topics, result.terms, report, result.classifier, settings]
    write_results(out, dict(zip(names, files, strict=True)))
    print(_summary(texts, result), f"Wrote {', '.join(names)} to {out}", sep="\n\n")


def _read_classifier(path: Path) -> Classifier:
    saved = read_rds(path)
    saved = saved.classifier if isinstance(saved, Classification) else saved
    if not isinstance(saved, Classifier):
        raise ValueError(
            f"{path} holds a {type(saved).__name__}, which does not say how to clean new texts: "
            "give --apply the model.rds that polisemi classify wrote"
        )
    return saved


def _example() -> Corpus:
    from polisemi.data.inaugural import data_corpus_inaugural

    return data_corpus_inaugural


def _summary(texts: Corpus, result: Classification) -> str:
    settings, total = result.settings, len(result.topics)
    documents = len(texts.documents.id_levels)
    counts = result.topics["topic"].value_counts(sort=False)
    shown = counts if len(counts) <= _TOPICS_SHOWN else counts.nlargest(_TOPICS_SHOWN)
    top = result.terms.groupby("topic")["term"].agg(lambda terms: ", ".join(terms[:6]))
    rows = [(str(topic), count, top.get(topic, "")) for topic, count in shown.items()]
    if len(shown) < len(counts):
        rows.append((f"({len(counts) - len(shown)} more)", counts.sum() - shown.sum(), ""))
    if unlabelled := total - counts.sum():
        rows.append(("(none)", unlabelled, "nothing to go on after cleaning"))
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
                f"  {name:<{size}}  {n:>{len(f'{total:,}')},}  {n / total:>4.0%}  {words}"
            )
            for name, n, words in rows
        ),
    ]
    return "\n".join(lines)
