"""label_tables()."""

import pandas as pd

from polisemi.interface.calls import public
from polisemi.methods.labelling.experts import coding_sheet
from polisemi.methods.labelling.result import TopicLabels, check_labels
from polisemi.methods.unit_table import laid_out, read_units, unit_table
from polisemi.stats.confusion import Labelling


@public
def label_tables(labels: TopicLabels, model: Labelling | None = None) -> dict[str, pd.DataFrame]:
    """Return the tables of `polisemi label`: "labels", "terms", "coding_sheet" and "topics".

    Args:
        labels: The result of `label_topics()`.
        model: The model that was labelled. Only then is there "topics", with a row for each unit.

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
    if model is not None and len(model.as_model().data):  # it may be saved without its texts
        units = read_units(unit_table(model))
        own = pd.DataFrame({"topic": units.topic.astype("str")}).merge(named, how="left")
        tables["topics"] = laid_out(units.documents, dict(own.items()))
    return tables
