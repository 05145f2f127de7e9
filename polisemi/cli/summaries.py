"""What commands print of results whose own printing is one line."""

from typing import TYPE_CHECKING

import pandas as pd

from polisemi.display import printing
from polisemi.interface.messages import NONE_OF_THESE, plural

if TYPE_CHECKING:  # each command loads only its own method
    from polisemi.methods.lattice.lattice import ConceptLattice
    from polisemi.methods.seeds.classification import Classification
    from polisemi.methods.spectrum.result import Spectrum

_TOPICS_SHOWN, _CONCEPTS_SHOWN = 25, 10


def classified(result: Classification) -> str:
    """Return the size and the top terms of each topic."""
    from polisemi.methods.seeds.classification import count_documents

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
    whose = "" if settings["unit"] == "documents" else f"of {plural(documents, 'document')} "
    lines = [
        f"Classified {plural(total, settings['unit'][:-1])} {whose}"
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


def most_stable(drawn: ConceptLattice) -> str:
    """Return the concepts that are most worth a look."""
    from polisemi.methods.lattice.labels import abridged

    concepts = drawn.concepts
    concepts = concepts[concepts["intent"].map(bool) & (concepts["support"] > 0)]
    best = concepts.nlargest(_CONCEPTS_SHOWN, "log_stability")
    best["intent"] = best["intent"].map(drawn.context.described)
    rows = [
        f"  {support:>7,}  {logarithm:>13.2f}  {printing.escaped(', '.join(abridged(intent, 8)))}"
        for intent, support, logarithm in best[["intent", "support", "log_stability"]].to_numpy()
    ]
    title = f"The {plural(len(rows), 'most stable concept')} with objects and attributes:"
    return "\n".join([title, "  support  log stability  attributes", *rows])


def placed(result: Spectrum, tables: dict[str, pd.DataFrame]) -> str:
    """Return the overall position in each period, and the turning points."""
    overall = result.overall.unstack() if result.periods else result.overall.to_frame("").T
    shares = overall.rename_axis(index=None, columns=None).map("{:.0%}".format)
    used = f"{len(tables['statements']):,} of {plural(len(result.data), 'statement')}"
    lines = [
        f"Placed {plural(result.labels['actor'].nunique(), 'actor')} by {used}. "
        "The overall position:",
        "",
        *shares.to_string(max_rows=20, max_cols=8).splitlines(),
    ]
    if len(turns := tables["turning_points"]["time"].unique()):
        lines += ["", f"Turning points: {', '.join(map(str, turns))}"]
    return "\n".join(map(printing.escaped, lines))
