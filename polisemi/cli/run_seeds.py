"""The work of `polisemi seeds`: read, review, write and sum up."""

from pathlib import Path
from typing import Any

from polisemi.cli.inputs import Reading, read_dictionary
from polisemi.cli.outputs import Output
from polisemi.display import printing
from polisemi.interface.messages import plural
from polisemi.methods.seeds.review import Review, review_seeds
from polisemi.methods.seeds.words import first_few
from polisemi.objects.generics import as_list
from polisemi.patterns.as_yaml import as_yaml
from polisemi.plots.report.seeds import NEXT_STEP, report_seeds

_TOPICS_SHOWN = 25


def run(
    source: Path,
    seed_file: Path,
    candidate_file: Path | None,
    out: Path,
    suffix: str,
    reading: Reading,
    options: dict[str, Any],
) -> None:
    """Review the seeds with these `options` of `review_seeds()`, and write the results to `out`."""
    tables = [f"{name}.{suffix}" for name in ("seeds", "candidates", "suggestions")]
    names = ["dictionary.yml", *tables, "report.html", "settings.json"]
    output = Output(out, "seeds", names, [source, seed_file, candidate_file, reading.docvars])
    known = read_dictionary(seed_file)
    more = None if candidate_file is None else read_dictionary(candidate_file)
    review = review_seeds(reading.corpus(source, options["unit"]), known, more, **options)
    settings = reading.settings(source) | review.settings
    settings |= {"dictionary": seed_file.name, "seed_words": as_list(known)}
    settings["candidates"] = candidate_file and candidate_file.name
    results = [review.seeds, review.candidates, review.suggestions]
    files = [
        as_yaml(review.improved),
        *results,
        lambda path: report_seeds(review, settings).save(path),
        settings,
    ]
    wrote = output.write(dict(zip(names, files, strict=True)))
    print(*map(printing.escaped, _summary(review)), "", wrote, sep="\n")


def _summary(x: Review) -> list[str]:
    """Return the lines that tell, for each topic, what was added, refused and suggested."""
    before, after = x.totals.to_dict("records")
    table, unit = x.candidates, x.settings["unit"]
    verb = "covers" if before["seeds"] == 1 else "cover"
    lines = [
        f"The dictionary's {plural(before['seeds'], 'seed')} {verb} {before['coverage']:.1%} of "
        f"{plural(x.units, unit[:-1])}, with an AFE of {before['afe']:z.3f}.",
        f"With {table.added.sum():,} of {plural(len(table), 'candidate')} added, that is "
        f"{after['coverage']:.1%} and {after['afe']:z.3f}."
        if len(table)
        else "There were no candidates to add, so it is unchanged.",
    ]
    waiting = x.suggestions[~x.suggestions.seed.isin(table.seed)]
    kinds = {"added": table[table.added], "risky": table[table.risky], "suggested": waiting}
    for topic in x.topics.topic[:_TOPICS_SHOWN]:
        words = {kind: rows.seed[rows.topic == topic].tolist() for kind, rows in kinds.items()}
        said = [f"  {kind}: {first_few(seeds)}" for kind, seeds in words.items() if seeds]
        lines += ["", topic, *said] if said else []
    return lines + (["", NEXT_STEP] if len(waiting) else [])
