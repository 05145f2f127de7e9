"""The work of `polisemi classify`: read, classify, write and sum up."""

import json
import os
import re
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from polisemi._corpus.object import Corpus
from polisemi._tokens.dictionary import dictionary
from polisemi.core import printing
from polisemi.core.files import replacing
from polisemi.core.generics import as_list
from polisemi.core.messages import plural
from polisemi.core.progress import insist_on_progress
from polisemi.io.texts import read_corpus
from polisemi.io.write import write_csv
from polisemi.methods.seeds.classify import Classification, classify

_FILES = ("topics.csv", "terms.csv", "settings.json")
_TOPICS_SHOWN = 25


def run(
    source: Path | None,
    seed_file: Path | None,
    out: Path,
    reading: dict[str, Any],
    options: dict[str, Any],
) -> None:
    """Classify `source`, or the example corpus if there is none, and write the results to `out`."""
    out = out.expanduser()
    _check_destination(out, source)
    seed_file = seed_file or Path(__file__).parents[1] / "data" / "inaugural_seeds.yml"
    seeds = _read_seeds(seed_file)
    with insist_on_progress():
        texts = read_corpus(source, **reading) if source else _example()
        try:
            result = classify(texts, seeds, **options)
        except ValueError as error:
            raise ValueError(_as_options(str(error))) from None
        # Names without folders, so that sharing the results does not share the user's paths.
        settings = {
            "input": source.resolve().name if source else "data_corpus_inaugural",
            **(reading if source else {}),
            **result.settings,
            "dictionary": seed_file.name,
            "seed_words": as_list(seeds),
            **texts.metadata.system,
        }
        _write(out, result, settings)
    print(_summary(texts, result, out))


def _read_seeds(path: Path) -> Any:
    try:
        return dictionary(file=path)
    except ValueError as error:
        # --encoding is for INPUT, and the command has no way to name a format.
        raise ValueError(
            re.sub(r", or (name its encoding|pass format).*", "", str(error))
        ) from None


def _example() -> Corpus:
    from polisemi.data.inaugural import data_corpus_inaugural

    return data_corpus_inaugural


def _check_destination(out: Path, source: Path | None) -> None:
    """Find out before the long work whether its results can be saved."""
    nearest = next(folder for folder in (out, *out.absolute().parents) if folder.exists())
    if not nearest.is_dir():
        raise NotADirectoryError(f"{nearest} is a file: give --out a folder")
    if not os.access(nearest, os.W_OK | os.X_OK):
        raise PermissionError(f"cannot write to {nearest}: give --out another folder")
    if source and source.expanduser().resolve() in [(out / name).resolve() for name in _FILES]:
        raise ValueError(f"the results would overwrite {source}: give --out another folder")


def _as_options(message: str) -> str:
    """Reword a library message's advice for the command line."""
    message = re.sub(r"is a phrase, so call .* before dfm\(\)", "never occurs: add seeds", message)
    message = message.replace("pass another residual_name", "rename the dictionary's key")
    message = message.replace("allow_unseeded=True", "--allow-unseeded")
    return message.replace("min_termfreq", "--min-termfreq")


def _write(out: Path, result: Classification, settings: dict[str, Any]) -> None:
    out.mkdir(parents=True, exist_ok=True)
    with ExitStack() as stack:  # no file is replaced until all are written
        topics, terms, record = (stack.enter_context(replacing(out / name)) for name in _FILES)
        write_csv(result.topics, topics)
        write_csv(result.terms, terms)
        record.write_text(json.dumps(settings, indent=2, ensure_ascii=False) + "\n", "utf-8")


def _summary(texts: Corpus, result: Classification, out: Path) -> str:
    settings, total = result.settings, len(result.topics)
    counts = result.topics["topic"].value_counts(sort=False)
    shown = counts if len(counts) <= _TOPICS_SHOWN else counts.nlargest(_TOPICS_SHOWN)
    top = result.terms.groupby("topic")["term"].agg(lambda terms: ", ".join(terms[:6]))
    rows = [(str(topic), count, top.get(topic, "")) for topic, count in shown.items()]
    if len(shown) < len(counts):
        rows.append((f"({len(counts) - len(shown)} more)", counts.sum() - shown.sum(), ""))
    if unlabelled := total - counts.sum():
        rows.append(("(none)", unlabelled, "no word left after cleaning"))
    size = max(len(name) for name, _, _ in rows)
    seed = f", seed {settings['seed']}" if "seed" in settings else ""
    lines = [
        f"Classified {plural(total, settings['unit'][:-1])} of {plural(len(texts), 'document')} "
        f"({settings['model']}{seed}; {plural(len(result.model.data.features), 'word')} "
        f"with a frequency of {settings['min_termfreq']} or more).",
        "",
        *(
            printing.escaped(
                f"  {name:<{size}}  {n:>{len(f'{total:,}')},}  {n / total:>4.0%}  {words}"
            )
            for name, n, words in rows
        ),
        "",
        f"Wrote {', '.join(_FILES)} to {out}",
    ]
    return "\n".join(lines)
