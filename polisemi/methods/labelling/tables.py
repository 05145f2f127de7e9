"""label_tables()."""

import pandas as pd

from polisemi.interface.calls import public
from polisemi.methods.labelling.experts import coding_sheet
from polisemi.methods.labelling.result import TopicLabels, check_labels
from polisemi.methods.unit_table import HasTopics, unit_table
from polisemi.stats.confusion import Labelling


@public
def label_tables(labels: TopicLabels, x: HasTopics | None = None) -> dict[str, pd.DataFrame]:
    """Return the tables of `polisemi label`: "labels", "terms", "coding_sheet" and "topics".

    Args:
        labels: The result of `label_topics()`.
        x: The model that was labelled, or its table of units. "topics" is that table with each
            unit's label and its name, and is left out otherwise.

    >>> book = ps.codebook({"Health": "hospitals and doctors", "Defense": "the army at war"})
    >>> ps.label_tables(ps.label_topics({"a": ["doctor", "hospital"]}, book))["terms"]
      topic   label    name  rank      term
    0     a  Health  Health     1    doctor
    1     a  Health  Health     2  hospital
    """
    table = check_labels(labels).table
    named = table[["topic", "label", "name"]]
    rows = [
        (topic, rank, term)
        for topic, words in labels.words.items()
        for rank, term in enumerate(words, start=1)
    ]
    tables = {
        "labels": table.assign(words=[", ".join(words) for words in labels.words.values()]),
        "terms": named.merge(pd.DataFrame(rows, columns=["topic", "rank", "term"])),
        "coding_sheet": coding_sheet(labels),
    }
    if isinstance(x, Labelling):  # which may have been saved without its texts
        x = unit_table(x) if len(x.as_model().documents) else None
    if x is not None:
        units = x.rename(columns={name: f"{name}_input" for name in ("label", "name")})
        found = named.set_index("topic").reindex(units["topic"].astype("str"))
        for offset, name in enumerate(found, start=list(units).index("topic") + 1):
            units.insert(offset, name, found[name].array)
        tables["topics"] = units
    return tables
