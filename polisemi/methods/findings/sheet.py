"""validation_sheet()."""

from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from polisemi._corpus.object import Corpus
from polisemi.compute.arrays import Floats, Positions
from polisemi.interface import check
from polisemi.interface.calls import public
from polisemi.interface.messages import arg, if_possible, worded
from polisemi.methods.findings.chances import prior_chances
from polisemi.methods.findings.codes import NONE, topic_names
from polisemi.methods.findings.keys import Key, fingerprint, reading_order, text_mark
from polisemi.methods.unit_table import HasTopics, UnitTopics, texts_of, unit_topics
from polisemi.rng.rstream import Seed, open_stream
from polisemi.stats.sampled import draw
from polisemi.text import strings

_EVEN = 0.2  # the part of the sample that is spread evenly, in case the model is sure and wrong
_RAREST = 0.002  # rarer topics get no further attention


@public
def validation_sheet(
    x: HasTopics, n: int = 400, *, texts: Corpus | None = None, seed: Seed = None
) -> pd.DataFrame:
    """Return a sample of units for a person to code, which shows nothing of the model's labels.

    The columns are number, doc_id, segment, before, text, after, code and key. Fill `code` with a
    topic or "none", from the top: any first part is a valid sample. Then pass the sheet to
    `evaluate_topics()`, `topic_shares()` or `topic_effects()`. `write_sheet()` saves it for Excel.

    Units of which the model is unsure are drawn more often. Each row's `key` holds its unit and
    its probability, so the sheet also serves for any later model of the same units.

    Args:
        x: A classification, a categorical model or a table of units.
        n: How many units to draw, or all if there are fewer.
        texts: The corpus that a model came from, if `x` has no texts.
        seed: A number or an `RStream`, to draw the same sheet again.

    >>> units = pd.DataFrame({"doc_id": "a", "text": ["Tax.", "Hi."], "topic": ["economy", None]})
    >>> ps.validation_sheet(units, seed=1).sort_values("segment")[["text", "after", "code"]].values
    array([['Tax.', 'Hi.', nan],
           ['Hi.', '', nan]], dtype=object)
    """
    units = unit_topics(x)
    documents, own, topics = units.documents, units.texts, topic_names(units)
    if texts is not None:
        own = texts_of(documents, texts)
    if own is None:
        fix = if_possible(t": pass the corpus that it came from as {arg('texts', ...)}")
        raise ValueError(worded(t"the model has no texts for a coder to read{fix}"))
    n = min(check.integer("n", n, 1), len(documents))
    stream, recorded = open_stream(seed)
    generator = np.random.default_rng(stream.words(4))

    order = reading_order(documents)
    places, probabilities = draw_units(units, order, n, generator)
    codes = documents.id_codes[order]

    def text_at(step: int) -> Any:
        near = (places + step).clip(0, len(order) - 1)
        is_absent = (near != places + step) | (codes[near] != codes[places])
        return strings.to_column(own.take(pa.array(order[near], mask=is_absent))).fillna("")

    rows, shown = order[places], text_at(0)
    design = fingerprint(documents, order), int(generator.integers(2**16))
    keys = [
        Key(place, number, n, probability, *design, text_mark(text)).spelt()
        for number, (place, probability, text) in enumerate(
            zip(places, probabilities, shown, strict=True), start=1
        )
    ]
    sheet = pd.DataFrame(
        {
            "number": np.arange(1, n + 1),
            "doc_id": strings.to_column(documents.id_levels.take(codes[places])),
            "segment": documents.segments[rows],
            "before": text_at(-1),
            "text": shown,
            "after": text_at(1),
            "code": pd.Series(np.nan, range(n), dtype=object),
            "key": keys,
        }
    )
    sheet.attrs = {"codes": list(dict.fromkeys([*topics, NONE])), "seed": recorded}
    return sheet


def draw_units(
    units: UnitTopics, order: Positions, n: int, generator: np.random.Generator
) -> tuple[Positions, Floats]:
    """Return `n` places in the reading `order`, shuffled, and their probabilities."""
    codes, labels = units.documents.id_codes[order], units.topic.cat.codes.to_numpy()[order]
    nth = np.cumsum(np.diff(codes, prepend=codes[0]) != 0)
    shuffled = generator.permutation(nth[-1] + 1)[nth] + generator.random(len(order))
    # Draws are evenly spaced along this line, so each label and each document gets its due.
    line = np.argsort((labels + 1.0) * (nth[-1] + 1) + shuffled)
    drawn, probabilities = draw(_doubt(prior_chances(units))[order[line]], n, generator)
    return line[drawn], probabilities


def _doubt(chances: Floats) -> Floats:
    """Return the sizes that make the topics' variances, each relative to its own, least in sum."""
    topics = chances[:, :-1]
    shares = topics.mean(axis=0)
    doubt = np.sqrt((topics * (1 - topics)) @ (1 / (shares * (1 - shares) + _RAREST)))
    return np.asarray(_EVEN + (1 - _EVEN) * doubt / (doubt.mean() or 1))
